//! Moving things and coins between the hands, the pack, a beast and home.

use astragal_rules::burden::{JointCue::Rummage, Reach};
use astragal_rules::gear::Possession;
use astragal_rules::name::{find, listed};
use astragal_rules::{JointCue, Name, Profile, Result, Status, ensure, fault};

use super::shift::Holder;
use crate::action::{Fetch, Stow};
use crate::direct::{Director, phrase};
use crate::world::Id;

const HOME: &str = "home";

#[derive(Clone, Copy, PartialEq)]
enum Where {
    Place(Name),
    Home,
    With(Id),
}

/// The things in a list with commas. A whole list that spells one thing's name is that thing.
fn lots<'a>(typed: &'a str, among: &[Possession]) -> Result<Vec<&'a str>> {
    if among.iter().any(|thing| thing.name.is(typed)) {
        return Ok(vec![typed]);
    }
    let lots: Vec<_> = typed.split(',').map(str::trim).filter(|lot| !lot.is_empty()).collect();
    ensure!(!lots.is_empty(), "name something to move");
    Ok(lots)
}

impl Director<'_> {
    /// Finds where things go or come from, and spells it out in the action.
    fn whereabouts(&self, typed: &mut String) -> Result<Where> {
        let rules = self.rules;
        let places = rules.load.places.names().map(|name| (name.as_str(), Where::Place(name)));
        let people = self.world.names().map(|(name, id)| (name, Where::With(id)));
        let all: Vec<_> = places.chain([(HOME, Where::Home)]).chain(people).collect();
        // A place may go by another name of the item that it is, as a pack by "backpack".
        let item = rules.gear.spelt(typed).filter(|item| rules.load.places.get(*item).is_some());
        let found = find("place or character", item.map_or(typed.as_str(), |it| it.as_str()), all.iter().copied())?;
        all.iter().filter(|row| row.1 == found).for_each(|row| *typed = row.0.to_owned());
        Ok(found)
    }

    pub(super) fn stow(&mut self, stow: &mut Stow) -> Result<()> {
        let to = stow.place.as_mut().map(|typed| self.whereabouts(typed)).transpose()?;
        let (typed, helpers) = (phrase(&mut stow.what), self.any(&mut stow.helped_by)?);
        for id in self.all(&mut stow.who)? {
            let (who, fighting) = (self.world.name(id), self.world.is_fighting(id));
            ensure!(to != Some(Where::With(id)), "{who} has that already; name a place or another character");
            ensure!(!fighting || to != Some(Where::Home), "{who} is in a fight; home must wait for `peace`");
            let helper = helpers.iter().copied().find(|helper| *helper != id);
            ensure!(!fighting || helper.is_some(), "stowing in a fight takes another's round too; add --helped-by WHO");
            let mut moved = Vec::new();
            for lot in lots(typed, &self.sheet(id).gear)? {
                moved.push(match to {
                    Some(Where::Home) => self.shift(lot, Holder::person(id), Holder::home(id))?,
                    Some(Where::With(other)) => self.shift(lot, Holder::person(id), Holder::person(other))?,
                    Some(Where::Place(place)) => self.put(id, lot, Some(place))?,
                    None => self.put(id, lot, None)?,
                });
            }
            for busy in [id].into_iter().chain(helper).filter(|_| fighting) {
                self.rummage(busy, false)?;
            }
            let moved = listed(moved);
            match to {
                Some(Where::Home) => self.tell_load(id, format!("leaves {moved} at home")),
                Some(Where::With(other)) => {
                    self.tell_load(id, format!("hands over {moved}"));
                    self.tell_load(other, "takes the load".to_owned());
                }
                _ => self.tell_load(id, format!("stows {moved}")),
            }
        }
        Ok(())
    }

    /// Stows a whole line of gear in a place, or in the first that will have it; what was done, in words.
    fn put(&mut self, id: Id, typed: &str, place: Option<Name>) -> Result<String> {
        let (load, (count, name)) = (&self.rules.load, Possession::counted(typed)?);
        let thing = self.owned(id, name)?.clone();
        ensure!(
            self.count_of(id, name, count)?.is_none_or(|count| count == thing.count),
            "{thing} are stowed together; leave out the count"
        );
        self.within_reach(id, &thing, Reach::Hand)?;
        let mut refusal = None;
        for name in load.places.names().filter(|name| place.is_none_or(|place| place == *name)) {
            let stowed = Possession { place: Some(name), packed: self.rules.gear.is_armour(&thing), ..thing.clone() };
            match self.room_for(id, &stowed, name) {
                Ok(remark) => {
                    self.rearrange(id, stowed);
                    return Ok(format!("{thing} {}{remark}", load.places[name].says));
                }
                Err(fault) => refusal = refusal.or(Some(fault)),
            }
        }
        Err(refusal.unwrap_or_else(|| fault!("these rules have no places; stow it --at home, or --on a beast")))
    }

    /// Refuses a place that won't take even one of a thing. It remarks on any that are left over.
    fn room_for(&self, id: Id, thing: &Possession, name: Name) -> Result<&'static str> {
        let (rules, sheet) = (self.rules, self.sheet(id));
        let (load, place, who) = (&rules.load, &rules.load.places[name], sheet.name);
        let (says, needs) = (place.says, place.needs.0);
        ensure!(place.is_on(sheet), "{who} has no {needs}; `carry {who} {needs}` gives one");
        ensure!(thing.kind() != needs && load.suits(place, thing, rules), "the {} cannot go {says}", thing.name);
        ensure!(
            place.reach < Reach::Never || !self.world.is_fighting(id),
            "nothing can be put {says} in a fight; it must wait for `peace`"
        );
        let fits = |count| {
            let mut sheet = sheet.clone();
            sheet.gear.retain(|other| other.name != thing.name);
            sheet.gear.push(Possession { count, ..thing.clone() });
            let things: u64 = load.stowed(name, &sheet).map(|thing| u64::from(thing.count)).sum();
            let used = Profile::new(sheet, 0.into(), rules).burden.weight.places;
            let holds = |name| used.get(name).zip(load.places[name].holds).is_none_or(|(used, most)| *used <= most.0);
            place.most.is_none_or(|most| things <= most.into())
                && holds(name)
                && place.shares.is_none_or(|other| holds(other.0))
        };
        ensure!(fits(1), "{who} has no room {says} for the {}; `fetch` something out first", thing.name);
        Ok(if fits(thing.count) { "" } else { " (not all fit, and the rest are carried loose)" })
    }

    pub(super) fn fetch(&mut self, fetch: &mut Fetch) -> Result<()> {
        let from = fetch.from.as_mut().map(|typed| self.whereabouts(typed)).transpose()?;
        let typed = phrase(&mut fetch.what);
        for id in self.all(&mut fetch.who)? {
            let (sheet, fighting) = (self.sheet(id).clone(), self.world.is_fighting(id));
            let (who, mut moved, mut slow) = (sheet.name, Vec::new(), false);
            let source = if let Some(Where::With(other)) = from { self.sheet(other).gear.clone() } else { Vec::new() };
            for lot in lots(typed, &[&sheet.gear[..], &sheet.stored, &source].concat())? {
                let own = self.owned(id, Possession::counted(lot)?.1).cloned();
                // What they have stowed on themselves comes first.
                let is_own = own
                    .as_ref()
                    .is_ok_and(|thing| thing.place.is_some() || (thing.packed && !self.rules.gear.is_armour(thing)));
                let store = || self.stores_of(id).into_iter().find(|holder| !is_own && self.has(*holder, lot));
                let has_home = own.is_err() && (!sheet.stored.is_empty() || !sheet.savings.is_empty());
                let found = || store().map(|it| if it.at_home { Where::Home } else { Where::With(it.id) });
                match from.or_else(found).or(has_home.then_some(Where::Home)) {
                    Some(Where::With(other)) if other != id => {
                        moved.push(format!(
                            "{} from {}",
                            self.shift(lot, Holder::person(other), Holder::person(id))?,
                            self.world.name(other)
                        ));
                        slow = true;
                    }
                    Some(Where::Home) => {
                        ensure!(!fighting, "{who} is in a fight; home must wait for `peace`");
                        moved.push(format!("{} from home", self.shift(lot, Holder::home(id), Holder::person(id))?));
                    }
                    _ => {
                        let (thing, load) = (own?, &self.rules.load);
                        let packed = thing.packed && self.rules.gear.is_armour(&thing);
                        ensure!(
                            thing.place.is_some() || thing.packed != packed,
                            "{who} has the {} to hand",
                            thing.name
                        );
                        self.within_reach(id, &thing, Reach::Round)?;
                        slow |= load.reach(&thing, &sheet) != Reach::Hand;
                        moved.push(thing.to_string());
                        self.rearrange(id, Possession { place: None, packed, ..thing });
                    }
                }
            }
            self.tell_load(id, format!("fetches {}", listed(moved)));
            if fighting && slow {
                self.rummage(id, true)?;
            }
        }
        Ok(())
    }

    /// Spends someone's turn in a fight on a pack.
    fn rummage(&mut self, id: Id, open: bool) -> Result<()> {
        ensure!(self.world.members[&id].status == Status::Up, "{} cannot act", self.world.name(id));
        self.join_in_turn(&[id], JointCue::Load(Rummage { open }), 1, false)
    }
}
