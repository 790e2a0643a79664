//! What the players hear of each line. That is settled as it is played, since a foe or a disease may have left the
//! campaign by the time that anyone reads it.

use std::collections::BTreeSet;

use astragal_rules::calendar::Time;
use astragal_rules::sheet::capitalised;
use astragal_rules::{Name, Note, Rules, Seen};
use serde_json::Value;

use super::hush::mentions;
use crate::action::Action;
use crate::bazaar::Posting;
use crate::journal::{Event, Heard};
use crate::world::World;

/// A line as it was written, before anyone has heard it.
pub struct Said {
    pub at: Time,
    pub who: Option<Name>,
    pub note: Note,
    pub scope: Scope,
    pub posting: Option<Posting>,
}

/// Whose figures the writer of a line could see.
#[derive(Clone, Copy)]
pub enum Scope {
    /// Only those of the one whom it is about.
    Own,
    /// Those of anyone whom the action names.
    Action,
    /// Those of anyone in the fight.
    Fight,
    /// A foe's, for certain.
    Foe,
}

impl Said {
    pub fn new(at: Time, who: Option<Name>, note: Note, scope: Scope) -> Self {
        Self { at, who, note, scope, posting: None }
    }

    pub fn unheard(self) -> Event {
        Event { posting: self.posting, ..Event::new(self.at, self.who, self.note) }
    }
}

/// Whether an action has a name among its arguments, where the director has spelt it out.
pub(super) fn names(action: &Value, name: &str) -> bool {
    match action {
        Value::String(list) => list == name || list.split(',').any(|one| one == name),
        Value::Array(all) => all.iter().any(|one| names(one, name)),
        Value::Object(all) => all.values().any(|one| names(one, name)),
        _ => false,
    }
}

/// What the party is placed to notice of one action.
pub struct Earshot<'a> {
    world: &'a mut World,
    rules: &'a Rules,
    /// It is the game master's housekeeping, and nothing that happens in the story.
    backstage: bool,
    party: BTreeSet<&'static str>,
    fighters: BTreeSet<&'static str>,
    /// The foes who are not in a fight with any of the party.
    distant: BTreeSet<&'static str>,
    names_a_foe: bool,
    /// It is an order in a fight, which hands nobody's figures to a rule for one character.
    is_an_order: bool,
    fights_a_foe: bool,
}

impl<'a> Earshot<'a> {
    /// `spelt` is the action as the journal has it, and `fought` are those who had a part in a fight in it.
    pub fn new(action: &Action, spelt: &Value, fought: BTreeSet<Name>, world: &'a mut World, rules: &'a Rules) -> Self {
        use Action::{Add, Creation, FixWeather, Forget, Remind, Remove, Roll, Set, Track};
        let backstage = matches!(
            action,
            Add { .. } | Creation(_) | Set(_) | Remove(_) | Roll(_) | Remind(_) | Forget(_) | Track(_) | FixWeather(_)
        );
        let [party, foes] = [false, true].map(|npc| -> BTreeSet<_> {
            world.members.values().filter(|it| it.sheet.npc == npc).map(|it| it.sheet.name.as_str()).collect()
        });
        let fighters: BTreeSet<_> = fought.into_iter().chain(world.fighters()).map(Name::as_str).collect();
        Self {
            backstage,
            names_a_foe: !backstage && foes.iter().any(|foe| names(spelt, foe)),
            is_an_order: matches!(action, Action::Fight(_) | Action::Reinforce(_) | Action::Attack(_) | Action::Act(_)),
            fights_a_foe: !foes.is_disjoint(&fighters),
            distant: if party.is_disjoint(&fighters) { foes } else { &foes - &fighters },
            fighters,
            party,
            world,
            rules,
        }
    }

    pub fn hear(mut self, said: Vec<Said>) -> Vec<Event> {
        said.into_iter().map(|said| self.event(said)).collect()
    }

    fn event(&mut self, said: Said) -> Event {
        if self.backstage || said.note.secret || self.betrays_an_ambush(&said) {
            return said.unheard();
        }
        let is_ours = said.who.is_none_or(|who| self.party.contains(who.as_str()));
        let has_a_foe = match said.scope {
            Scope::Own => false,
            Scope::Action => self.names_a_foe && !(self.is_an_order && said.note.alone),
            Scope::Fight => self.fights_a_foe,
            Scope::Foe => true,
        };
        let seen = said.note.seen.as_ref().and_then(|seen| self.witness(said.who, seen));
        let seen = seen.or_else(|| said.posting.as_ref().filter(|_| has_a_foe).and_then(|it| self.payment(it)));
        let felt = said.note.felt.as_ref().filter(|_| !has_a_foe).map(|felt| self.told(felt));
        let heard = match &felt {
            _ if has_a_foe || !is_ours => seen.clone().map(Heard::Only),
            Some(felt) if *felt != said.note.text => Some(Heard::Only(felt.clone())),
            _ => Some(Heard::All),
        };
        // What has no figure in it shows to companions too.
        let seen = seen.or(felt);
        Event { heard, seen: seen.filter(|_| is_ours), ..said.unheard() }
    }

    /// Not even the rounds are counted out in a fight that the party does not know of.
    fn betrays_an_ambush(&self, said: &Said) -> bool {
        said.who.is_none()
            && self.world.is_ambush(self.fighters.iter().map(|name| Name::new(name)))
            && !self.party.iter().any(|name| mentions(&said.note.text, name))
    }

    /// What goes into or out of one of the party's purses, without who is at the other end.
    fn payment(&self, posting: &Posting) -> Option<String> {
        let (verb, amount) = (if posting.amount < 0 { "pays" } else { "gets" }, posting.amount.saturating_abs());
        let is_ours = self.party.contains(posting.who.as_str());
        is_ours.then(|| format!("{} {verb} {}.", posting.who, self.rules.economy.told(amount)))
    }

    fn is_unseen(&self, name: &str) -> bool {
        self.distant.contains(name) || self.world.is_lurking(name)
    }

    /// What the party sees of a deed, unless it is done out of their sight.
    fn witness(&mut self, who: Option<Name>, seen: &Seen) -> Option<String> {
        let touches_us = seen.names().any(|name| self.party.contains(name));
        if touches_us && who.is_some() {
            // One who has crept into a fight is seen once they have to do with any of the party.
            let shown: Vec<_> = seen.names().map(Name::new).filter(|name| self.world.is_foe(*name)).collect();
            self.world.hushed.retain(|name| !shown.contains(name));
        }
        let mut parts = who.map(Name::as_str).into_iter().chain(seen.names());
        (touches_us || !parts.any(|name| self.is_unseen(name))).then(|| self.told(seen))
    }

    fn told(&self, seen: &Seen) -> String {
        let mask = |name: &str| self.is_unseen(name).then_some("someone").or_else(|| self.world.mask(name, self.rules));
        let told = seen.told(mask).replace("the something unseen", "something unseen");
        if told.starts_with("some") { capitalised(&told) } else { told }
    }
}
