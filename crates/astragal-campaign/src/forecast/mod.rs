//! The odds of actions, from the same director and the same rules that play them.

mod arrears;
mod exact;
mod measure;
mod plain;
mod played;
mod question;
mod report;
mod script;
mod strand;

use std::sync::Arc;
use std::time::Instant;

use astragal_odds::{Limits, Trials, Watch};
use astragal_rules::combat::Arena;
use astragal_rules::{REFUSED, Result, Rules, UNABLE, ensure, fault};

use self::measure::{Measure, Totals};
pub use self::plain::{dice, weather};
use self::played::Playthrough;
use self::question::Question;
pub use self::report::{Basis, DiceOdds, FightOdds, Figure, Forecast, Odds, Party, is_negligible};
use crate::plan::Step;
use crate::play::{Hitch, play};
use crate::view::odds::percent;
use crate::world::State;

/// The work that an exact answer may take for each character: when it has little hope, when it must be quick, and when it
/// was asked for.
const BRIEF: Limits = Limits { branches: 60_000, states: 10_000 };
const QUICK: Limits = Limits { branches: 1_000_000, states: 100_000 };
const THOROUGH: Limits = Limits { branches: 200_000_000, states: 800_000 };

/// Enough for a margin under half a point.
const USUAL_TRIALS: u64 = 40_000;
const FEWEST_TRIALS: u64 = 100;
/// The steps that a simulation takes unless told how many trials, and the most that it may be told to.
const USUAL_STEPS: u64 = 6_000_000;
/// For a side figure, and for an answer in place of one that was stopped before it had any.
const FEW_STEPS: u64 = USUAL_STEPS / 16;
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

    /// The trials that take about `steps` in all at `cost` steps each, unless the settings say how many.
    fn trials_within(&self, steps: u64, cost: u64) -> Result<Trials> {
        let trials = self.trials((steps / cost.max(1)).clamp(FEWEST_TRIALS, USUAL_TRIALS));
        let most = MOST_STEPS / cost.max(1);
        ensure!(trials.count <= most, "{} trials of this would take too long; ask for at most {most}", trials.count);
        Ok(trials)
    }
}

fn timed(work: impl FnOnce() -> Result<Forecast>) -> Result<Forecast> {
    let started = Instant::now();
    work().map(|forecast| Forecast { seconds: started.elapsed().as_secs_f64(), ..forecast })
}

/// The odds of how some actions would leave everyone.
pub fn actions(steps: &[Step], state: &State, rules: &Arc<Rules>, settings: &Settings) -> Result<Forecast> {
    timed(|| {
        let question = Question::new(steps, state, rules)?;
        let is_exact = settings.method == Some(Method::Exact);
        if question.shopping > 0 {
            ensure!(!is_exact, "this goes by a market whose stock is still to be rolled; leave out --method exact");
            return Playthrough::new(&question, steps, settings)?.forecast();
        }
        let (mut forecast, astray) = scripted(&question, settings)?;
        if forecast.result.keys().all(|outcome| [REFUSED, UNABLE].contains(&outcome.as_str()))
            && let Some(why) = refusal(steps, state, rules, settings.seed)
        {
            // What is refused changes nothing, whatever the director had done toward it.
            let mut without = actions(&steps[..steps.len() - 1], state, rules, settings)?;
            for (name, figures) in &mut without.characters {
                let key = Measure::Result.key();
                figures.shift_remove(&key);
                figures.extend(forecast.characters.get_mut(name).and_then(|refused| refused.shift_remove_entry(&key)));
            }
            without.text.push(why);
            return Ok(Forecast { result: forecast.result, fight: None, ..without });
        }
        if !is_negligible(&astray) {
            // Whichever errs less is given: the script where it goes astray, or the playthrough by its margin.
            if !is_exact
                && let Ok(playthrough) = Playthrough::new(&question, steps, settings)
                && playthrough.margin() < astray
            {
                return playthrough.forecast();
            }
            let share = percent(astray);
            forecast.assumes.push(format!(
                "money and goods move as planned, though a death or a refusal would change that at most {share} of the time"
            ));
        }
        Ok(forecast)
    })
}

/// The odds by the script, and the most that the chance can be of money moving otherwise than the script has it.
fn scripted(question: &Question, settings: &Settings) -> Result<(Forecast, f64)> {
    let simulate = || question.simulate(settings, USUAL_STEPS);
    let (totals, basis) = match settings.method {
        Some(Method::Simulate) => simulate()?,
        Some(Method::Exact) => match question.solve(THOROUGH, settings) {
            Err(_) if settings.watch.is_stopped() => simulate()?,
            solved => solved.map_err(|why| fault!("{why}; leave out --method exact"))?,
        },
        None if !question.script.fought_out().all(Arena::is_simple) => simulate()?,
        None => {
            let limits = if question.script.fought_out().any(Arena::has_mishaps) { BRIEF } else { QUICK };
            question.solve(limits, settings).or_else(|_| simulate())?
        }
    };
    let mut forecast = question.report(&totals, basis);
    if matches!(basis, Basis::Exact { .. }) && question.script.rolls_weather && forecast.party.is_some() {
        let (together, basis) = question.simulate(settings, FEW_STEPS)?;
        forecast.party = Some(Party::new(&together, basis));
    }
    let dies = |name| forecast.characters.get(&name)?[&Measure::Status.key()].odds.get("dead");
    let bereaved: f64 = question.households().into_iter().filter_map(dies).sum();
    Ok((forecast, (totals.balked + bereaved).min(1.0)))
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

impl Party {
    fn new(totals: &Totals, basis: Basis) -> Self {
        let [anyone_goes_down, anyone_dies] =
            totals.spared.map(|spared| 1.0 - spared).map(|it| if it < 1e-13 { 0.0 } else { it });
        Self { basis, anyone_goes_down, anyone_dies }
    }
}
