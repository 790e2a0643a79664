//! Odds by playing the actions on copies of the campaign.
//!
//! A script is written before any dice are rolled, so it cannot follow money that hangs on them: a ware that a market
//! lacks, a paid casting that is refused, a keeper who outlives a mount. Play can, though far more slowly.

use std::collections::BTreeMap;

use astragal_dice::Faces;
use astragal_dice::chance::{Entered, Sampling, Seeded};
use astragal_odds::{Tally, Trials, margin, run, simulate};
use astragal_rules::condition::Mark;
use astragal_rules::economy::Trace;
use astragal_rules::{Blind, Name, REFUSED, Result};

use super::arrears::Arrears;
use super::measure::{Column, Reader, Subject, Totals};
use super::question::Question;
use super::report::{Basis, Forecast};
use super::strand::Strand;
use super::{Settings, USUAL_STEPS};
use crate::action::{Action, TradeAction};
use crate::bazaar::books::Visit;
use crate::live::Setbacks;
use crate::plan::Step;
use crate::play::play_noting;
use crate::view::odds::percent;
use crate::world::{Spell, State, World};

/// What a line or a roll of the journal costs, and an action besides, in the steps of a script.
const STEPS_A_LINE: u64 = 12;
const STEPS_AN_ACTION: u64 = 160;

pub struct Playthrough<'a> {
    /// The script of it all, which says what is reported.
    question: &'a Question<'a>,
    subjects: Vec<Subject>,
    steps: Vec<Step>,
    /// The campaign, with today's weather fixed, since each trial has a seed of its own.
    opening: State,
    markets: Vec<Visit>,
    settings: &'a Settings,
    trials: Trials,
}

#[derive(Default)]
struct Outcomes {
    totals: Totals,
    /// How often each step could not be done.
    refused: BTreeMap<usize, u64>,
}

impl Tally for Outcomes {
    fn merge(&mut self, other: Self) {
        self.totals.merge(other.totals);
        other.refused.into_iter().for_each(|(step, times)| *self.refused.entry(step).or_default() += times);
    }
}

impl<'a> Playthrough<'a> {
    pub fn new(question: &'a Question, steps: &[Step], settings: &'a Settings) -> Result<Self> {
        let (rules, after, mut opening) = (question.rules, &question.after, question.before.clone());
        let today = opening.world.today();
        let fixed = opening.world.known_outlook(today, rules).fixed;
        opening.world.weather.push(Spell { days: today..today + 1, fixed });
        let mut playthrough = Self {
            question,
            subjects: after.members.keys().map(|id| Subject::new(*id, after, rules)).collect(),
            steps: steps.iter().map(|step| Step { stops: false, ..step.clone() }).collect(),
            markets: opening.world.known_markets(rules),
            opening,
            settings,
            trials: settings.trials(1),
        };
        let cost = playthrough.trial(&mut Sampling::new(0, 0), &mut Outcomes::default(), true);
        playthrough.trials = settings.trials_within(USUAL_STEPS, cost)?;
        Ok(playthrough)
    }

    pub fn margin(&self) -> f64 {
        margin(self.trials.count)
    }

    pub fn forecast(&self) -> Result<Forecast> {
        let trial = |chance: &mut Sampling, outcomes: &mut Outcomes| _ = self.trial(chance, outcomes, false);
        let (Outcomes { mut totals, refused }, trials) = simulate(self.trials, &self.settings.watch, trial);
        // A beast that may not have been bought has no odds of its own.
        let is_sure = |column: &mut Column| column.weights().map(|it| *it).sum::<f64>() >= trials as f64;
        totals.subjects.retain(|_, columns| is_sure(&mut columns[0]));
        totals.divide(trials);
        let mut forecast = self.question.report(&totals, Basis::simulated(trials));
        for (step, times) in &refused {
            let Step { line, place, .. } = &self.steps[*step];
            let what = match place {
                Some(place) => format!("Line {}, `{line}`,", place.line),
                None if line.is_empty() => "It".to_owned(),
                None => format!("`{line}`"),
            };
            forecast
                .text
                .push(format!("{what} cannot be done {} of the time.", percent(*times as f64 / trials as f64)));
        }
        let goes_on = refused.keys().any(|step| step + 1 < self.steps.len());
        forecast.assumes.extend(goes_on.then(|| "what cannot be done is passed over".to_owned()));
        Ok(forecast)
    }

    /// Plays as many of the steps as a script cannot follow, and runs a script of the rest. Gives its cost, if asked.
    fn trial(&self, chance: &mut Sampling, outcomes: &mut Outcomes, costed: bool) -> u64 {
        let (rules, real_seed) = (self.question.rules, self.opening.world.seed);
        let seed = u64::from(chance.face(u32::MAX)) << 32 | u64::from(chance.face(u32::MAX));
        let (mut state, mut setbacks, mut result, mut cost) = (self.opening.clone(), Setbacks::default(), None, 0);
        let mut played = 0;
        let rest = loop {
            // The rest may call for something that was not bought.
            if played >= self.question.shopping.max(self.question.paying)
                && let Ok(rest) = Question::new(&self.steps[played..], &state, rules)
            {
                break rest;
            }
            let (step, mut next) = (&self.steps[played], state.clone());
            let is_known = matches!(step.action, Action::Trade(TradeAction::Buy(_)))
                && self.markets.contains(&state.world.market(rules));
            next.world.seed = if is_known { real_seed } else { seed };
            let dice = Entered::new(Seeded::new(seed, played as u64), Vec::new(), false);
            result = match play_noting(step, 0, dice, &mut next, rules, &mut setbacks) {
                Ok(entry) => {
                    cost += STEPS_AN_ACTION + STEPS_A_LINE * (entry.events.len() + entry.rolls.len()) as u64;
                    state = State { world: World { seed, ..next.world }, ..next };
                    entry.result.as_str().map(|result| Name::new(result).as_str())
                }
                Err(_) => {
                    *outcomes.refused.entry(played).or_default() += 1;
                    Some(REFUSED)
                }
            };
            played += 1;
        };

        let (cast, blind) = (rest.cast(), Blind::default());
        let strand = Strand::new(rules, &rest.script, &state, &cast, &self.settings.watch);
        let mut scene = run(&strand.blind_to(&blind), chance);
        for (id, part) in cast.iter().zip(&mut scene.parts) {
            part.fell |= setbacks.fell.contains(id);
            part.condition.add_mark(Mark::Trade(Trace::RanShort), setbacks.short.contains(id).into());
        }
        if played == self.steps.len() {
            scene.fought = result.map(|result| (result, 0));
        }
        // Those who join in one trial and not in another may differ in all but their names.
        let subject = |id| {
            let name = rest.after.members.get(id)?.sheet.name;
            let usual = self.subjects.iter().find(|subject| subject.role.profile.sheet.name == name)?;
            Some(Subject { role: rest.after.role(*id, rules), measures: usual.measures.clone(), ..*usual })
        };
        let reader = Reader { rules, world: &rest.after, subjects: cast.iter().map(subject).collect() };
        reader.tally(&scene, 1.0, &blind, &mut Arrears::default(), &mut outcomes.totals);
        cost + STEPS_AN_ACTION + costed.then(|| rest.cost(&strand).ok()).flatten().unwrap_or(0)
    }
}
