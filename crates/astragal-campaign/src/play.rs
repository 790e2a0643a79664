//! Plays one step on a state, with no file involved.

use std::sync::Arc;

use astragal_dice::chance::{Entered, Seeded, Trouble};
use astragal_rules::calendar::Time;
use astragal_rules::combat::Melee;
use astragal_rules::{DONE, Fault, Note, REFUSED, Rules, UNABLE};

use crate::action::Action;
use crate::direct::perform;
use crate::journal::{Entry, Event, Standing};
use crate::live::{Live, Setbacks};
use crate::plan::Step;
use crate::view::{Earshot, hushable};
use crate::world::State;

/// Why a step was not played.
pub enum Hitch {
    Fault(Fault),
    /// The entered dice are at fault, or one more is wanted.
    Dice(Trouble),
}

impl From<Fault> for Hitch {
    fn from(fault: Fault) -> Self {
        Self::Fault(fault)
    }
}

impl Step {
    /// The table's dice for it, and after those, the stream of dice that belongs to journal entry `number`.
    pub(crate) fn chance(&self, seed: u64, number: i64) -> Entered {
        Entered::new(Seeded::new(seed, number as u64), self.dice.clone(), self.ask)
    }

    /// Its entry in the journal, with no rolls or events yet. `action` is as it was performed.
    pub(crate) fn entry(&self, number: i64, at: Time, action: &Action, result: serde_json::Value) -> Entry {
        Entry {
            number,
            standing: Standing::Done,
            at,
            line: self.line.clone(),
            note: self.note.clone(),
            stops: self.stops,
            replayed: Vec::new(),
            action: serde_json::to_value(action).expect("an action is plain data"),
            result,
            rolls: Vec::new(),
            events: Vec::new(),
        }
    }
}

/// Plays a step as journal entry `number`. After a hitch, `state` is not to be kept.
pub fn play(step: &Step, number: i64, dice: Entered, state: &mut State, rules: &Arc<Rules>) -> Result<Entry, Hitch> {
    play_noting(step, number, dice, state, rules, &mut Setbacks::default())
}

pub fn play_noting(
    step: &Step,
    number: i64,
    dice: Entered,
    state: &mut State,
    rules: &Arc<Rules>,
    setbacks: &mut Setbacks,
) -> Result<Entry, Hitch> {
    let State { world, conditions, melee } = state;
    let (at, mut action) = (world.now, step.action.clone());

    let before = hushable(world, conditions);
    let mut live = Live::new(rules, conditions, melee, dice, setbacks);
    perform(&mut action, rules, world, &mut live, step.stops)?;
    let Live { dice, said, fighters, outcomes, causes, total, stopped, prompt, .. } = live;
    if world.fight.is_none() {
        *melee = Melee::default();
    }

    // A plan goes on past someone who happens to be down; the game master, asking outright, has made a slip.
    let fruitless = |outcome: &&str| *outcome == REFUSED || (*outcome == UNABLE && step.place.is_none());
    if !outcomes.is_empty() && outcomes.iter().all(fruitless) {
        return Err(Fault::new(causes.join(" ")).into());
    }
    let rolls = [action.rolled(), &dice.finish().map_err(Hitch::Dice)?].concat();

    let after = hushable(world, conditions);
    world.hushed.extend(after.difference(&before).filter(|_| step.secret));
    let mut entry = step.entry(number, at, &action, Default::default());
    entry.events = match step.secret {
        true => said.into_iter().map(|said| Event { secret: true, ..said.unheard() }).collect(),
        false => Earshot::new(&action, &entry.action, fighters, world, rules).hear(said),
    };
    let prompt = prompt.filter(|_| world.fight.is_some()).map(|text| Note { secret: step.secret, ..Note::news(text) });
    entry.events.extend(prompt.map(|note| Event::new(world.now, None, note)));
    world.hushed.retain(|name| after.contains(name));
    take_stock(state, rules);
    let outcome = if stopped { "stopped" } else { outcomes.first().copied().unwrap_or(DONE) };
    Ok(Entry { rolls, result: total.map_or(outcome.into(), Into::into), ..entry })
}

/// Tells the world how everyone has been left.
pub fn take_stock(State { world, conditions, .. }: &mut State, rules: &Rules) {
    conditions.retain(|id, _| world.members.contains_key(id));
    for (id, condition) in conditions.iter() {
        let role = world.role(*id, rules);
        let left =
            role.look(rules, world.now, condition, |me| (me.status(), me.is_lame(), me.is_beaten(), me.is_dying()));
        world.members.entry(*id).and_modify(|member| (member.status, member.lame, member.beaten, member.dying) = left);
        world.members.entry(*id).and_modify(|member| member.remember(condition));
    }
}
