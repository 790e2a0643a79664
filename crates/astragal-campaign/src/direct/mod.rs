//! Performs an action: changes the world, and tells a stage what happens to whom.
//!
//! The director never sees a die or a condition, which is what lets one action be played or forecast.

mod checks;
mod creation;
mod diary;
mod fight;
mod gear;
mod growth;
mod harm;
mod journey;
mod magic;
mod passage;
mod roster;
mod rounds;
mod set;
mod stores;
mod trade;

use std::collections::BTreeMap;
use std::sync::Arc;

use astragal_rules::calendar::Time;
use astragal_rules::name::listed;
use astragal_rules::{Cue, JointCue, Name, Note, Profile, Result, Routine, Rules, Sheet, Table};

pub use self::set::CONDITION_KEYS;
use crate::action::Action;
use crate::stage::{Call, Joint, Stage};
use crate::world::{Id, Member, Role, World};

pub struct Director<'a> {
    rules: &'a Rules,
    /// The same rules, for an arena to keep.
    shared: &'a Arc<Rules>,
    /// Those for whom the time that is passing has passed already, in a fight.
    excused: Vec<Id>,
    world: &'a mut World,
    stage: &'a mut dyn Stage,
    /// Whether time stops when someone goes down or a store runs out.
    stops: bool,
    began: Time,
    profiles: BTreeMap<Id, Arc<Profile>>,
}

/// After a fault, the world and the stage are in no state to keep.
pub fn perform(
    action: &mut Action,
    rules: &Arc<Rules>,
    world: &mut World,
    stage: &mut dyn Stage,
    stops: bool,
) -> Result<()> {
    let mut director = Director {
        rules,
        shared: rules,
        excused: Vec::new(),
        began: world.now,
        world,
        stage,
        stops,
        profiles: BTreeMap::new(),
    };
    match action {
        Action::Add { sheet, count } => director.add(sheet, *count),
        Action::Roll(dice) => {
            director.stage.roll(director.began, dice);
            Ok(())
        }
        Action::Rules { .. } => Err(astragal_rules::fault!("the rules cannot change in the midst of this")),
        Action::Set(set) => director.set(set),
        Action::Remove(them) => director.remove(them),
        Action::Gear(action) => director.perform_gear(action),
        Action::Trade(action) => director.perform_trade(action),
        Action::Checks(action) => director.perform_check(action),
        Action::Travel(travel) => director.travel(travel),
        Action::Wait(wait) => director.wait(wait),
        Action::Rest(rest) => director.rest(rest, false),
        Action::Sleep(rest) => director.rest(rest, true),
        Action::Assign(assign) => director.assign(assign),
        Action::Fight(fight) => director.fight(fight),
        Action::Reinforce(reinforce) => director.reinforce(reinforce),
        Action::Attack(attack) => director.attack(attack),
        Action::Act(act) => director.act(act),
        Action::Round(round) => director.round(round),
        Action::Peace => director.peace(),
        Action::Sprint(sprint) => director.sprint(sprint),
        Action::Harm(action) => director.perform_harm(action),
        Action::Creation(action) => director.perform_creation(action),
        Action::Magic(action) => director.perform_magic(action),
        Action::Growth(action) => director.perform_growth(action),
        Action::Remind(remind) => director.remind(remind),
        Action::Forget(forget) => director.forget(forget),
        Action::Date(date) => director.date(date),
        Action::Track(track) => director.track(track),
        Action::FixWeather(fix) => director.fix_weather(fix),
    }
}

/// Finds a row of a table, and spells it out in the action.
fn pick<T>(typed: &mut String, kind: &str, table: &Table<T>) -> Result<Name> {
    table.find(kind, typed).inspect(|name| *typed = name.to_string())
}

/// Joins words that were typed without quotes into the one value that they are.
fn phrase(words: &mut Vec<String>) -> &mut String {
    *words = vec![words.join(" ")];
    &mut words[0]
}

impl Director<'_> {
    /// Finds one character, and spells them out in the action.
    fn one(&self, typed: &mut String) -> Result<Id> {
        self.world.find(typed).inspect(|id| *typed = self.world.name(*id).to_string())
    }

    /// Finds some characters, and spells them out in the action.
    fn all(&self, typed: &mut String) -> Result<Vec<Id>> {
        let ids = self.world.find_all(typed)?;
        *typed = ids.iter().map(|id| self.world.name(*id).as_str()).collect::<Vec<_>>().join(",");
        Ok(ids)
    }

    /// As [`Self::all`], for an argument that may be left out.
    fn any(&self, typed: &mut Option<String>) -> Result<Vec<Id>> {
        typed.as_mut().map_or(Ok(Vec::new()), |typed| self.all(typed))
    }

    /// "Orsa and Dunn"
    fn named(&self, ids: &[Id]) -> String {
        listed(ids.iter().map(|id| self.world.name(*id)))
    }

    fn member(&mut self, id: Id) -> &mut Member {
        self.world.members.get_mut(&id).expect("an id comes from the world")
    }

    fn sheet(&self, id: Id) -> &Sheet {
        &self.world.members[&id].sheet
    }

    fn sheet_mut(&mut self, id: Id) -> &mut Sheet {
        // A rider's sheet is part of their mount's load.
        match self.sheet(id).mount {
            Some(_) => self.profiles.clear(),
            None => drop(self.profiles.remove(&id)),
        }
        &mut self.member(id).sheet
    }

    fn profile(&mut self, id: Id) -> Arc<Profile> {
        self.profiles.entry(id).or_insert_with(|| self.world.profile(id, self.rules).into()).clone()
    }

    fn role(&mut self, id: Id, routine: Routine) -> Role {
        Role { profile: self.profile(id), routine }
    }

    fn call(&mut self, who: Id, cue: Cue) -> Call {
        Call { who, role: self.role(who, self.world.routine(who, self.rules)), now: self.world.now, cue }
    }

    fn cue(&mut self, who: Id, cue: Cue) {
        let call = self.call(who, cue);
        self.stage.cue(call);
    }

    /// Has one rule happen to several characters together; its outcome is reported for the last.
    fn join(&mut self, ids: &[Id], cue: JointCue) {
        let joint = self.joint(ids, cue);
        self.stage.join(joint);
    }

    fn joint(&mut self, ids: &[Id], cue: JointCue) -> Joint {
        let parts = ids.iter().map(|id| (*id, self.role(*id, self.world.routine(*id, self.rules)))).collect();
        Joint { parts, now: self.world.now, cue, in_turn: false }
    }

    /// Gives each of some characters the cue that is made for them.
    fn cue_each(&mut self, who: &mut String, mut cue: impl FnMut(&Member, &Profile) -> Result<Cue>) -> Result<()> {
        for id in self.all(who)? {
            let profile = self.profile(id);
            self.cue(id, cue(&self.world.members[&id], &profile)?);
        }
        Ok(())
    }

    fn cue_all(&mut self, who: &mut String, cue: Cue) -> Result<()> {
        self.cue_each(who, |_, _| Ok(cue.clone()))
    }

    fn tell(&mut self, text: String) {
        self.stage.tell(self.world.now, Note::news(text));
    }

    /// A line about some whom the action may not have named, which is secret if any of them is a foe.
    fn news_of(&self, ids: &[Id], text: String) -> Note {
        let is_foe = |id| self.world.members.get(id).is_some_and(|member| member.sheet.npc);
        Note { secret: ids.iter().any(is_foe), ..Note::news(text) }
    }

    fn tell_of(&mut self, ids: &[Id], text: String) {
        self.stage.tell(self.world.now, self.news_of(ids, text));
    }

    /// The time after a span that was typed.
    fn after(&self, span: &str) -> Result<Time> {
        Ok(self.world.now + self.rules.units.parse(span)?)
    }

    /// A time, as briefly as is clear from when the action began.
    fn when(&self, time: Time) -> String {
        self.rules.calendar.brief(time, self.began)
    }
}
