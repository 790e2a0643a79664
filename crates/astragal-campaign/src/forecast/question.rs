//! Some actions written down as a script, and the two ways of answering it.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use astragal_dice::chance::Sampling;
use astragal_odds::{Limits, Procedure, Tally, Watch, run, simulate};
use astragal_rules::clock::Due;
use astragal_rules::{Blind, DONE, Name, Result, Rules, ensure, fault};
use rayon::prelude::*;

use super::arrears::Arrears;
use super::exact::{Solved, exactly};
use super::measure::{Column, Count, Measure, Reader, Reading, Subject, Totals};
use super::report::{Basis, FightOdds, Figure, Forecast, Party};
use super::script::{Course, Script};
use super::strand::{Part, Strand};
use super::{FEW_STEPS, Settings};
use crate::action::{Action, HarmAction};
use crate::direct::perform;
use crate::live::MOST_EVENTS;
use crate::plan::Step;
use crate::world::{Id, State, World};

/// The limits on an exact answer are for a group of up to so many.
const SMALL_GROUP: usize = 4;
/// What each fighter in a fight to the end counts as.
const STEPS_A_FIGHTER: usize = 8;

pub struct Question<'a> {
    pub rules: &'a Arc<Rules>,
    pub before: &'a State,
    pub after: World,
    pub script: Script<'a>,
    assumes: Vec<String>,
    /// How many of the steps it takes to include every one that asks a market whose stock is not known yet,
    pub shopping: usize,
    /// and every one that spends money or a thing.
    pub paying: usize,
}

impl<'a> Question<'a> {
    pub fn new(steps: &[Step], before: &'a State, rules: &'a Arc<Rules>) -> Result<Self> {
        let mut after = before.world.clone();
        let (mut script, mut shopping, mut paying) = (Script::new(rules, &after), 0, 0);
        for (left, step) in (0..steps.len()).rev().zip(steps) {
            let (said, began) = (script.notes.len(), after.now);
            script.last_action = script.beats.len();
            let mut action = step.action.clone();
            // Nobody asks the odds of a fight's first moment.
            if let (Action::Fight(fight), 0) = (&mut action, left) {
                fight.auto = true;
            }
            perform(&mut action, rules, &mut after, &mut script, false).map_err(|fault| step.blame(fault))?;
            if std::mem::take(&mut script.supposes_stock) {
                shopping = steps.len() - left;
            }
            if std::mem::take(&mut script.spends) || (after.tracking.upkeep && after.now != began) {
                paying = steps.len() - left;
                script.paid.push(script.last_action..script.beats.len());
            }
            // What only sets the scene is not worth retelling.
            if left > 0 && after.now == began {
                script.notes.truncate(said);
            }
        }
        let course: Option<(_, Course)> = match steps.last().map(|step| &step.action) {
            Some(Action::Harm(HarmAction::Poison(_) | HarmAction::Antidote(_) | HarmAction::Treat(_))) => {
                Some(("the poison takes effect", |due| matches!(due, Due::Poison(_))))
            }
            Some(Action::Harm(HarmAction::Infect(_))) => {
                Some(("the disease runs its course, for up to a year, under the patient's standing activity", |due| {
                    matches!(due, Due::Disease { .. })
                }))
            }
            _ => None,
        };
        if let Some((_, kind)) = course {
            script.follow_through(&after, kind);
        }
        script.close();
        let time_passes = after.now != before.world.now;
        let shared = after.tracking.supplies || after.members.values().any(|member| member.sheet.mount.is_some());
        let assumes = [
            course.map(|(says, _)| says),
            (time_passes || course.is_some()).then_some("nobody gives care"),
            time_passes.then_some("nothing stops early, and the fallen are carried"),
            (time_passes && shared).then_some("shares of the stores and mounts stay as they are, whoever falls"),
            script.rolls_weather.then_some("the weather after today is unknown, unless fixed"),
            script.fought_out().next().map(|_| "the fallen stay out of a fight, and are counted as it leaves them"),
            steps.iter().any(|step| !step.dice.is_empty()).then_some("the dice written in the plan are not used"),
        ];
        let assumes = assumes.into_iter().flatten().map(str::to_owned).collect();
        Ok(Self { rules, before, after, script, assumes, shopping, paying })
    }

    /// Those whose upkeep another pays while time passes, and those who pay it.
    pub fn households(&self) -> BTreeSet<Name> {
        let (world, rules) = (&self.after, &**self.rules);
        let is_kept = |id: &Id| world.lifestyle(*id, rules).or(world.chosen_lodging(*id, rules)).is_some();
        let pairs = world.party().filter(|_| self.paying > 0 && world.tracking.upkeep).filter(is_kept);
        let pairs = pairs.map(|id| [id, world.payer(id, rules)]).filter(|[id, payer]| id != payer);
        pairs.flatten().map(|id| world.name(id)).collect()
    }

    /// Everyone in the script.
    pub fn cast(&self) -> Vec<Id> {
        let mut cast = self.script.groups(&self.after).concat();
        cast.sort_unstable();
        cast
    }

    pub fn solve(&self, limits: Limits, settings: &Settings) -> Result<(Totals, Basis)> {
        let group = |cast: &Vec<Id>| {
            let strand = Strand::new(self.rules, &self.script, self.before, cast, &settings.watch);
            // A state holds everyone's condition, so a crowd gets fewer of them.
            let crowding = cast.len().div_ceil(SMALL_GROUP).max(1);
            let limits = Limits { branches: limits.branches / crowding as u64, states: limits.states / crowding };
            exactly(&strand, &Reader::new(cast, &self.after, self.rules), limits)
        };
        let groups = self.script.groups(&self.after);
        let all = || groups.par_iter().map(group).collect::<Result<Vec<_>, _>>();
        let solved = match settings.threads {
            Some(threads) => rayon::ThreadPoolBuilder::new()
                .num_threads(threads)
                .build()
                .map_err(|why| fault!("{why}"))?
                .install(all),
            None => all(),
        };
        let (mut whole, mut worst) = (Totals { spared: [1.0; 2], ..Totals::default() }, 0.0);
        for Solved { totals, cut_off } in solved.map_err(|why| fault!("this is too large to solve exactly ({why})"))? {
            let spared = [0, 1].map(|at| whole.spared[at] * totals.spared[at]);
            whole.merge(totals);
            whole.spared = spared;
            worst = cut_off.max(worst);
        }
        Ok((whole, Basis::Exact { cut_off: worst }))
    }

    /// Plays everyone together, for about `steps` in all unless the settings say how many trials.
    pub fn simulate(&self, settings: &Settings, steps: u64) -> Result<(Totals, Basis)> {
        if settings.watch.is_stopped() {
            return self.simulate(&Settings { trials: None, watch: Watch::default(), ..*settings }, FEW_STEPS);
        }
        let cast = self.cast();
        let strand = Strand::new(self.rules, &self.script, self.before, &cast, &settings.watch);
        let reader = Reader::new(&cast, &self.after, self.rules);

        let trials = settings.trials_within(steps, self.cost(&strand)?)?;
        let (mut totals, trials) = simulate(trials, &settings.watch, |chance, totals: &mut Totals| {
            let blind = Blind::default();
            reader.tally(&run(&strand.blind_to(&blind), chance), 1.0, &blind, &mut Arrears::default(), totals);
        });
        totals.divide(trials);
        Ok((totals, Basis::simulated(trials)))
    }

    pub fn report(&self, totals: &Totals, basis: Basis) -> Forecast {
        let odds = |column: &Column| {
            column.in_order().iter().map(|(reading, weight)| (reading.to_string(), weight.min(1.0))).collect()
        };
        let mut forecast = Forecast::new(basis, [(DONE.to_owned(), 1.0)].into());
        let first = self.script.subjects().next();
        for (id, columns) in &totals.subjects {
            let subject = Subject::new(*id, &self.after, self.rules);
            let known = self.before.world.members.contains_key(id);
            let (role, opening) = (
                if known { self.before.world.role(*id, self.rules) } else { subject.role.clone() },
                Part::opening(*id, self.before),
            );
            let figures = forecast.characters.entry(self.after.name(*id)).or_default();
            for (measure, column) in subject.measures.iter().zip(columns) {
                let began =
                    role.look(self.rules, self.before.world.now, &opening.condition, |me| measure.read(me, &opening));
                let moves = column.readings().any(|reading| reading != began);
                if moves || measure.is_staple() {
                    figures.insert(measure.key(), Figure { odds: odds(column), moves });
                }
                if *measure == Measure::Result && first == Some(*id) {
                    forecast.result = odds(column);
                }
            }
            for ((_, count), column) in
                totals.counts.iter().filter(|((whose, _), _)| whose == id).collect::<BTreeMap<_, _>>()
            {
                let (mut column, began) =
                    (column.clone(), Count::all_in(&subject, &opening.condition, self.rules).find(|it| it.0 == *count));
                let none = 1.0 - column.weights().map(|weight| *weight).sum::<f64>();
                if none > 1e-12 {
                    column.add(Reading::Number(0), none);
                }
                if column.readings().any(|reading| reading != Reading::Number(began.map_or(0, |(_, points)| points))) {
                    figures.insert(count.key(), Figure { odds: odds(&column), moves: true });
                }
            }
        }
        if totals.fought.readings().next().is_some() {
            forecast.result = odds(&totals.fought);
        }
        let last_fight = self.script.fought_out().next_back().filter(|_| totals.rounds > 0.0);
        forecast.fight =
            last_fight.map(|arena| FightOdds { mean_rounds: totals.rounds, tactics: arena.tactics().collect() });
        forecast.party = (self.after.party().count() > 1).then(|| Party::new(totals, basis));
        let began = self.before.world.now;
        let stamp = |(at, text): &(_, String)| match *at == began || *at == self.after.now {
            true => text.clone(),
            false => format!("[{}] {text}", self.rules.calendar.brief(*at, began)),
        };
        Forecast { text: self.script.notes.iter().map(stamp).collect(), assumes: self.assumes.clone(), ..forecast }
    }

    /// The steps in one run, which tell how many trials there is time for.
    pub fn cost(&self, strand: &Strand) -> Result<u64> {
        let (blind, mut chance) = (Blind::default(), Sampling::new(0, 0));
        let procedure = strand.blind_to(&blind);
        let (mut scene, mut stage) = procedure.start();
        let mut steps = 0;
        while stage.is_some() {
            stage = procedure.step(&mut scene, &mut chance);
            steps += 1;
            ensure!(steps <= MOST_EVENTS, "more than {MOST_EVENTS} things would fall due; ask about less time");
        }
        let fighters: usize = self.script.fought_out().map(|arena| arena.ids().count()).sum();
        Ok((steps + scene.parts.len() * 4 + fighters * STEPS_A_FIGHTER) as u64)
    }
}
