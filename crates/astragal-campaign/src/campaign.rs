//! A campaign: its rules, its file, and the actions that change it.

use std::path::Path;
use std::sync::Arc;

use astragal_dice::chance::Trouble;
use astragal_rules::load::Layer;
use astragal_rules::{Fault, Note, Result, Rules, ensure, fault};

use crate::action::Action;
use crate::journal::{Entry, Event, Played, Standing};
use crate::plan::{Door, Step};
use crate::play::Hitch;
use crate::records::{RULES, record, records_of, state_of};
use crate::rulebook::Edition;
use crate::store::{Change, Records, Store, from_json, to_json};
use crate::view::recount;
use crate::world::{State, World};

/// A seed that nobody chose.
pub fn fresh_seed() -> Result<u64> {
    getrandom::u64().map_err(|error| fault!("the system has no randomness to give ({error}); use --seed"))
}

pub struct Campaign {
    pub(crate) store: Store,
    pub(crate) layers: Vec<Layer>,
    pub(crate) rules: Arc<Rules>,
}

/// The record of the layers that were in force until entry N has this key, with N after it.
const FORMER_RULES: &str = "rules/";

/// Takes out the records of the rules, which are no part of a state, if they are still `layers`.
pub(crate) fn without_rules(mut records: Records, layers: &[Layer]) -> Result<Records> {
    let unchanged = from_json::<Vec<Layer>>(record(&records, RULES)?)? == layers;
    ensure!(unchanged, "another program has just changed the rules; give the line again");
    records.retain(|key, _| key != RULES && !key.starts_with(FORMER_RULES));
    Ok(records)
}

impl Campaign {
    /// Starts a campaign in a new file, or with no path, in memory.
    pub fn create(path: Option<&Path>, layers: Vec<Layer>, seed: u64) -> Result<Self> {
        let rules = Arc::new(Rules::load(&layers)?);
        let mut records = records_of(&State {
            world: World::new(seed, &rules),
            conditions: Default::default(),
            melee: Default::default(),
        });
        records.insert(RULES.to_owned(), to_json(&layers));
        Ok(Self { store: Store::create(path, &records)?, layers, rules })
    }

    pub fn open(path: &Path) -> Result<Self> {
        let store = Store::open(path)?;
        let layers: Vec<Layer> = from_json(record(&store.read()?.records()?, RULES)?)?;
        Ok(Self { rules: Rules::load(&layers)?.into(), store, layers })
    }

    pub fn rules(&self) -> &Arc<Rules> {
        &self.rules
    }

    pub fn layers(&self) -> &[Layer] {
        &self.layers
    }

    pub(crate) fn edition(&self) -> Edition {
        Edition { layers: self.layers.clone(), rules: self.rules.clone() }
    }

    /// Takes up the rules that the file has now, whoever changed them last.
    pub fn refresh(&mut self) -> Result<()> {
        let layers: Vec<Layer> = from_json(record(&self.store.read()?.records()?, RULES)?)?;
        if layers != self.layers {
            (self.rules, self.layers) = (Rules::load(&layers)?.into(), layers);
        }
        Ok(())
    }

    /// The rules that were in force until each entry that changed them, oldest first, from entry `first` on.
    pub(crate) fn former_rules(&self, first: i64) -> Result<Vec<(i64, Rules)>> {
        let mut former = Vec::new();
        for (key, layers) in self.store.read()?.records()? {
            if let Some(until) = key.strip_prefix(FORMER_RULES).and_then(|it| it.parse().ok()).filter(|it| *it > first)
            {
                former.push((until, Rules::load(&from_json::<Vec<Layer>>(&layers)?)?));
            }
        }
        former.sort_by_key(|(until, _)| *until);
        Ok(former)
    }

    /// The state as the file has it now, whoever changed it last.
    pub fn state(&self) -> Result<State> {
        state_of(&without_rules(self.store.read()?.records()?, &self.layers)?)
    }

    /// Up to `count` entries of the journal, ending with number `last` or the newest.
    pub fn journal(&self, last: Option<i64>, count: i64) -> Result<Vec<Entry>> {
        self.store.read()?.entries(last.unwrap_or(i64::MAX), count)
    }

    /// The last action that still stands.
    pub fn last_done(&self) -> Result<Option<Entry>> {
        Ok(self.store.read()?.next_of(Standing::Done)?.map(|(entry, _)| entry))
    }

    /// Plays some steps, each as an entry of its own; all of them happen, or none. `seed` overrules the campaign's.
    pub fn play(&mut self, mut steps: Vec<Step>, seed: Option<u64>, door: &mut dyn Door) -> Result<Vec<Played>> {
        // A step that wants a roll is thrown away and played again, so the file is never locked while someone is asked.
        loop {
            let (at, trouble) = match self.try_steps(&steps, seed)? {
                Ok(played) => return Ok(played),
                Err(hitch) => hitch,
            };
            let step = &mut steps[at];
            let Trouble::Missing { who, purpose, dice } = trouble else { return Err(step.blame(Fault::new(trouble))) };
            step.dice.push(ask(door, &who, &purpose, &dice)?);
        }
    }

    /// The inner error is trouble with the dice of the step at that position.
    fn try_steps(&mut self, steps: &[Step], seed: Option<u64>) -> Result<Result<Vec<Played>, (usize, Trouble)>> {
        let mut edition = self.edition();
        let writing = self.store.write()?;
        let mut records = without_rules(writing.records()?, &self.layers)?;
        let mut state = state_of(&records)?;
        let mut played = Vec::new();
        for ((at, step), number) in steps.iter().enumerate().zip(writing.next_number()?..) {
            let (before, dice) = (state.clone(), step.chance(seed.unwrap_or(state.world.seed), number));
            let former = matches!(step.action, Action::Rules { .. }).then(|| to_json(&edition.layers));
            let entry = match edition.play(step, number, dice, &mut state) {
                Ok(entry) => entry,
                Err(Hitch::Fault(fault)) => return Err(step.blame(fault)),
                Err(Hitch::Dice(trouble)) => return Ok(Err((at, trouble))),
            };
            let after = records_of(&state);
            let mut changes = Change::between(&records, &after);
            if let Some(former) = former {
                let was = Records::from([(RULES.to_owned(), former.clone())]);
                let is = [(RULES.to_owned(), to_json(&edition.layers)), (format!("{FORMER_RULES}{number}"), former)];
                changes.extend(Change::between(&was, &is.into()));
            }
            writing.abandon_undone()?;
            writing.append(&entry, &changes)?;
            records = after;
            let text = recount(&entry, &before, &state, &edition.rules);
            played.push(Played {
                result: entry.result,
                rolls: entry.rolls,
                text,
                line: entry.line,
                entry: Some(number),
            });
        }
        writing.commit()?;
        (self.layers, self.rules) = (edition.layers, edition.rules);
        Ok(Ok(played))
    }

    pub fn undo(&mut self, count: u32) -> Result<Played> {
        self.reverse(count, Standing::Done, Standing::Undone, "undo")
    }

    pub fn redo(&mut self, count: u32) -> Result<Played> {
        self.reverse(count, Standing::Undone, Standing::Done, "redo")
    }

    /// Puts records back as an entry found or left them. That is an entry too: nothing leaves the journal.
    fn reverse(&mut self, count: u32, from: Standing, to: Standing, verb: &str) -> Result<Played> {
        let writing = self.store.write()?;
        let mut text = Vec::new();
        for done in 0..count {
            let next = writing.next_of(from)?;
            ensure!(next.is_some() || done == 0, "there is only {done} to {verb}, not {count}");
            let (entry, changes) = next.ok_or_else(|| fault!("there is nothing to {verb}"))?;
            let changes: Vec<_> =
                if to == Standing::Undone { changes.into_iter().map(Change::reversed).collect() } else { changes };
            let says =
                format!("{} {}: {}", if to == Standing::Undone { "Undid" } else { "Redid" }, entry.number, entry.line);
            let reversal = Entry {
                number: writing.next_number()?,
                standing: Standing::Reversal,
                line: verb.to_owned(),
                note: None,
                action: serde_json::json!({ verb: entry.number }),
                result: astragal_rules::DONE.into(),
                rolls: Vec::new(),
                stops: false,
                replayed: Vec::new(),
                events: vec![Event::new(entry.at, None, Note::news(says.clone()))],
                at: entry.at,
            };
            writing.set_standing(entry.number, to)?;
            writing.append(&reversal, &changes)?;
            text.push(says);
        }
        let entry = Some(writing.next_number()? - 1);
        writing.commit()?;
        self.refresh()?;
        Ok(Played { result: astragal_rules::DONE.into(), rolls: Vec::new(), text, line: verb.to_owned(), entry })
    }
}

/// Asks for a roll until the answer is one that the dice can give.
pub(crate) fn ask(door: &mut dyn Door, who: &str, purpose: &str, dice: &str) -> Result<Option<String>> {
    let whose = if who.is_empty() { String::new() } else { format!("{who}, ") };
    let question = format!("{whose}{purpose}, {dice}: ");
    let dice = crate::plan::read_dice(dice, &[])?;
    let mut prompt = question.clone();
    loop {
        let answer = door.ask(&prompt)?.trim().to_owned();
        match dice.read_total(&answer) {
            _ if answer.is_empty() || answer == "_" => return Ok(None),
            Ok(_) => return Ok(Some(answer)),
            Err(why) => prompt = format!("{why}\n{question}"),
        }
    }
}
