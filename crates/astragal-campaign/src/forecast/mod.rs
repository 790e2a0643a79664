//! The odds of actions, from the same director and the same rules that play them.

mod arrears;
mod exact;
mod measure;
mod plain;
mod report;
mod script;
mod strand;

use std::collections::BTreeMap;
use std::sync::Arc;
use std::time::Instant;

use astragal_dice::chance::Sampling;
use astragal_odds::{Limits, Procedure, Tally, Trials, Watch, run, simulate};
use astragal_rules::clock::Due;
use astragal_rules::combat::Arena;
use astragal_rules::{Blind, DONE, REFUSED, Result, Rules, UNABLE, ensure, fault};
use rayon::prelude::*;

use self::arrears::Arrears;
use self::exact::{Solved, exactly};
use self::measure::{Column, Count, Measure, Reader, Reading, Subject, Totals};
pub use self::plain::{dice, weather};
pub use self::report::{Basis, DiceOdds, FightOdds, Figure, Forecast, Odds, Party, is_negligible};
use self::script::{Course, Script};
use self::strand::{Part, Strand};
use crate::action::{Action, HarmAction};
use crate::direct::perform;
use crate::live::MOST_EVENTS;
use crate::plan::Step;
use crate::play::{Hitch, play};
use crate::world::{Id, State, World};

/// The work that an exact answer may take for each character: when it must be quick, and when it was asked for.
const QUICK: Limits = Limits { branches: 1_000_000, states: 100_000 };
const THOROUGH: Limits = Limits { branches: 200_000_000, states: 800_000 };

/// Enough for a margin under half a point.
const USUAL_TRIALS: u64 = 40_000;
const FEWEST_TRIALS: u64 = 100;
/// The steps that a simulation takes unless told how many trials, and the most that it may be told to.
const USUAL_STEPS: u64 = 6_000_000;
/// For a side figure, and for an answer in place of one that was stopped before it had any.
const FEW_STEPS: u64 = USUAL_STEPS / 16;
/// What each fighter in a fight to the end counts as.
const STEPS_A_FIGHTER: usize = 8;
const MOST_STEPS: u64 = 2_000_000_000;

#[derive(Clone, Copy, Debug, PartialEq, clap::ValueEnum)]
pub enum Method {
    Exact,
    Simulate,
}

#[derive(Clone, Debug, Default)]
pub struct Settings {
    /// Left out, it is exact where that is quick.
    pub method: Option<Method>,
    pub trials: Option<u64>,
    pub threads: Option<usize>,
    pub seed: u64,
    pub watch: Watch,
}

impl Settings {
    fn trials(&self, usual: u64) -> Trials {
        Trials { count: self.trials.unwrap_or(usual), seed: self.seed, threads: self.threads }
    }
}

fn timed(work: impl FnOnce() -> Result<Forecast>) -> Result<Forecast> {
    let started = Instant::now();
    work().map(|forecast| Forecast { seconds: started.elapsed().as_secs_f64(), ..forecast })
}

/// Some actions, written down and ready to be solved.
struct Question<'a> {
    rules: &'a Rules,
    before: &'a State,
    after: World,
    script: Script<'a>,
    assumes: Vec<String>,
}

/// The odds of how some actions would leave everyone.
pub fn actions(steps: &[Step], state: &State, rules: &Arc<Rules>, settings: &Settings) -> Result<Forecast> {
    timed(|| {
        let question = Question::new(steps, state, rules)?;
        let (totals, basis) = match settings.method {
            Some(Method::Simulate) => question.simulate(settings, USUAL_STEPS)?,
            Some(Method::Exact) => match question.solve(THOROUGH, settings) {
                Err(_) if settings.watch.is_stopped() => question.simulate(settings, USUAL_STEPS)?,
                solved => solved.map_err(|why| fault!("{why}; leave out --method exact"))?,
            },
            None if !question.script.fought_out().all(Arena::is_simple) => question.simulate(settings, USUAL_STEPS)?,
            None => question.solve(QUICK, settings).or_else(|_| question.simulate(settings, USUAL_STEPS))?,
        };
        let party = match basis {
            _ if question.after.party().count() < 2 => None,
            Basis::Exact { .. } if question.script.rolls_weather => {
                let (together, basis) = question.simulate(settings, FEW_STEPS)?;
                Some(party(&together, basis))
            }
            _ => Some(party(&totals, basis)),
        };
        let mut forecast = Forecast { party, ..question.report(&totals, basis) };
        if forecast.result.keys().all(|outcome| [REFUSED, UNABLE].contains(&outcome.as_str())) {
            forecast.text.extend(refusal(steps, state, rules, settings.seed));
        }
        Ok(forecast)
    })
}

/// Why an action cannot be done. A forecast keeps no log, so it is played once on a copy to hear the cause.
fn refusal(steps: &[Step], state: &State, rules: &Arc<Rules>, seed: u64) -> Option<String> {
    let mut state = state.clone();
    let hitch = (0..).zip(steps).find_map(|(number, step)| {
        let step = Step { stops: false, ..Step::new(step.action.clone(), String::new()) };
        play(&step, number, step.chance(seed, number), &mut state, rules).err()
    });
    match hitch? {
        Hitch::Fault(fault) => Some(format!("It cannot be done: {fault}")),
        Hitch::Dice(_) => None,
    }
}

fn party(totals: &Totals, basis: Basis) -> Party {
    let [anyone_goes_down, anyone_dies] =
        totals.spared.map(|spared| 1.0 - spared).map(|it| if it < 1e-13 { 0.0 } else { it });
    Party { basis, anyone_goes_down, anyone_dies }
}

impl<'a> Question<'a> {
    fn new(steps: &[Step], before: &'a State, rules: &'a Arc<Rules>) -> Result<Self> {
        let mut after = before.world.clone();
        let mut script = Script::new(rules, &after);
        for (left, step) in (0..steps.len()).rev().zip(steps) {
            let (said, began) = (script.notes.len(), after.now);
            script.last_action = script.beats.len();
            let mut action = step.action.clone();
            // Nobody asks the odds of a fight's first moment.
            if let (Action::Fight(fight), 0) = (&mut action, left) {
                fight.auto = true;
            }
            perform(&mut action, rules, &mut after, &mut script, false).map_err(|fault| step.blame(fault))?;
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
        Ok(Self { rules, before, after, script, assumes: assumes.into_iter().flatten().map(str::to_owned).collect() })
    }

    fn solve(&self, limits: Limits, settings: &Settings) -> Result<(Totals, Basis)> {
        let group = |cast: &Vec<Id>| {
            let strand = Strand::new(self.rules, &self.script, self.before, cast, &settings.watch);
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
    fn simulate(&self, settings: &Settings, steps: u64) -> Result<(Totals, Basis)> {
        if settings.watch.is_stopped() {
            return self.simulate(&Settings { trials: None, watch: Watch::default(), ..*settings }, FEW_STEPS);
        }
        let mut cast = self.script.groups(&self.after).concat();
        cast.sort_unstable();
        let strand = Strand::new(self.rules, &self.script, self.before, &cast, &settings.watch);
        let reader = Reader::new(&cast, &self.after, self.rules);

        let fights: usize = self.script.fought_out().map(|arena| arena.ids().count()).sum();
        let cost = pilot(&strand)? + (cast.len() * 4 + fights * STEPS_A_FIGHTER) as u64;
        let trials = settings.trials((steps / cost.max(1)).clamp(FEWEST_TRIALS, USUAL_TRIALS));
        let most = MOST_STEPS / cost.max(1);
        ensure!(trials.count <= most, "{} trials of this would take too long; ask for at most {most}", trials.count);
        let (mut totals, trials) = simulate(trials, &settings.watch, |chance, totals: &mut Totals| {
            let blind = Blind::default();
            reader.tally(&run(&strand.blind_to(&blind), chance), 1.0, &blind, &mut Arrears::default(), totals);
        });
        let columns =
            totals.subjects.values_mut().flatten().chain(totals.counts.values_mut()).chain([&mut totals.fought]);
        let weights = columns.flat_map(Column::weights).chain([&mut totals.rounds]);
        weights.chain(&mut totals.spared).for_each(|weight| *weight /= trials as f64);
        Ok((totals, Basis::simulated(trials)))
    }

    fn report(&self, totals: &Totals, basis: Basis) -> Forecast {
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
        let began = self.before.world.now;
        let stamp = |(at, text): &(_, String)| match *at == began || *at == self.after.now {
            true => text.clone(),
            false => format!("[{}] {text}", self.rules.calendar.brief(*at, began)),
        };
        Forecast { text: self.script.notes.iter().map(stamp).collect(), assumes: self.assumes.clone(), ..forecast }
    }
}

/// The steps in one run, which tell how many trials there is time for.
fn pilot(strand: &Strand) -> Result<u64> {
    let (blind, mut chance) = (Blind::default(), Sampling::new(0, 0));
    let procedure = strand.blind_to(&blind);
    let (mut scene, mut stage) = procedure.start();
    let mut steps = 0;
    while stage.is_some() {
        stage = procedure.step(&mut scene, &mut chance);
        steps += 1;
        ensure!(steps <= MOST_EVENTS as u64, "more than {MOST_EVENTS} things would fall due; ask about less time");
    }
    Ok(steps)
}
