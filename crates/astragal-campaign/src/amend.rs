//! Correcting an earlier action, and playing the later ones again with the dice that they had.

use astragal_rules::name::counted;
use astragal_rules::{DONE, Fault, Note, Place, Result, UNABLE, ensure, fault};

use crate::Campaign;
use crate::campaign::without_rules;
use crate::journal::{Entry, Event, Played, Standing};
use crate::plan::Step;
use crate::play::{Hitch, play};
use crate::records::{records_of, state_of};
use crate::store::{Change, Transaction};
use crate::view::recount;

/// The most entries that one amendment plays again.
const FURTHEST: i64 = 1000;

/// The entries that stand from `number` on. An earlier amendment among them replaced a run of entries whole, so it
/// takes the start of that run too.
fn reach_back(journal: &Transaction, mut number: i64) -> Result<Vec<(Entry, Vec<Change>)>> {
    loop {
        ensure!(journal.next_number()? - number <= FURTHEST, "that is more than {FURTHEST} entries back; use `set`");
        let entries = journal.standing_from(number)?;
        match entries.iter().filter_map(|(entry, _)| Some(entry.replayed.first()?.number)).min() {
            Some(earlier) if earlier < number => number = earlier,
            _ => return Ok(entries),
        }
    }
}

/// What really happened, once each amendment has replaced the entries that it played again.
pub(crate) fn history(entries: impl Iterator<Item = Entry>) -> Vec<Entry> {
    entries.fold(Vec::new(), |mut history, entry| {
        match entry.replayed.first() {
            Some(first) => {
                history.retain(|old: &Entry| old.number < first.number);
                history.extend(entry.replayed);
            }
            None => history.push(entry),
        }
        history
    })
}

fn again(entry: &Entry) -> Result<Step> {
    let action = serde_json::from_value(entry.action.clone());
    let action = action.map_err(|_| fault!("entry {} is of a kind that cannot be played again", entry.number))?;
    // What came to nothing the first time may come to nothing again, as it would in a plan.
    let place = (entry.result == UNABLE).then(|| Place { file: "journal".to_owned(), line: entry.number as usize });
    Ok(Step {
        stops: entry.stops,
        secret: entry.is_secret(),
        note: entry.note.clone(),
        place,
        ..Step::new(action, entry.line.clone())
    })
}

impl Campaign {
    /// Plays `step` in place of entry `number`, and then everything since. It is one new entry, which undo takes back.
    pub fn amend(&mut self, number: i64, step: Step, line: String) -> Result<Played> {
        let rules = self.rules().clone();
        let writing = self.store.write()?;
        let (own, present) = (writing.next_number()?, without_rules(writing.records()?, &self.layers)?);
        let entries = reach_back(&writing, number)?;
        if let Some((change, _)) = entries.iter().rfind(|(entry, _)| entry.action.get("rules").is_some()) {
            let at = change.number;
            return Err(fault!(
                "entry {at} changed the rules, and only later ones can be amended; use `undo` or `set`"
            ));
        }
        let mut past = present.clone();
        entries.iter().rev().flat_map(|(_, changes)| changes).for_each(|change| change.take_back(&mut past));
        let history = history(entries.into_iter().map(|(entry, _)| entry));
        ensure!(
            history.iter().any(|entry| entry.number == number),
            "entry {number} is not an action that stands; `log` lists them"
        );

        let (mut state, mut replayed, mut text) = (state_of(&past)?, Vec::new(), Vec::new());
        for old in history {
            let amended = old.number == number;
            let step =
                if amended { Step { secret: step.secret || old.is_secret(), ..step.clone() } } else { again(&old)? };
            let (before, dice) = (state.clone(), step.chance(state.world.seed, own + ((old.number) << 32)));
            let new = play(&step, old.number, dice.reusing(old.rolls.clone(), amended), &mut state, &rules).map_err(
                |hitch| {
                    let why = match hitch {
                        Hitch::Fault(fault) => fault,
                        Hitch::Dice(trouble) => Fault::new(trouble),
                    };
                    if amended {
                        why
                    } else {
                        fault!("entry {} (`{}`) could then not be played: {why}", old.number, old.line)
                    }
                },
            )?;
            let said = |entry: &Entry| entry.events.iter().map(|event| event.text.clone()).collect::<Vec<_>>();
            if amended || said(&new) != said(&old) {
                let fresh = new.rolls.iter().filter(|roll| !roll.reused && !roll.entered).count() as i64;
                let fresh = if fresh > 0 { format!(", with {}", counted(fresh, "new roll")) } else { String::new() };
                text.push(format!("{} is now{fresh}: {}", new.number, new.line));
                text.extend(recount(&new, &before, &state, &rules).iter().map(|line| format!("  {line}")));
            }
            replayed.push(new);
        }
        let later = replayed.iter().filter(|entry| entry.number > number).count() as i64;
        text.push(format!("{} played again with the same dice.", counted(later, "later action")));

        let (at, rolls) = (state.world.now, replayed.iter().flat_map(|entry| entry.rolls.clone()).collect::<Vec<_>>());
        let secret = replayed.iter().flat_map(|entry| &entry.events).any(|event| event.secret);
        let events =
            text.iter().map(|text| Event::new(at, None, Note { secret, ..Note::news(text.clone()) })).collect();
        let (action, result) = (serde_json::json!({ "amend": number }), serde_json::Value::from(DONE));
        let entry = Entry {
            number: own,
            standing: Standing::Done,
            at,
            line,
            note: step.note,
            action,
            result,
            rolls: Vec::new(),
            events,
            stops: false,
            replayed,
        };
        writing.abandon_undone()?;
        writing.append(&entry, &Change::between(&present, &records_of(&state)))?;
        writing.commit()?;
        Ok(Played { result: entry.result, rolls, text, line: entry.line, entry: Some(own) })
    }
}
