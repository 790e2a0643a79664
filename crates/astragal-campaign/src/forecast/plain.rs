//! The odds of things that happen to nobody: dice, and a day's weather.

use std::collections::BTreeMap;

use astragal_dice::Dice;
use astragal_dice::chance::{Ask, Chance, Enumerating, SubRule};
use astragal_odds::{Tally, simulate};
use astragal_rules::calendar::DAY;
use astragal_rules::weather::Outlook;
use astragal_rules::{Fault, Result, Rules, ensure};

use super::report::{Basis, DiceOdds, Forecast, Odds};
use super::{Method, Settings, USUAL_TRIALS, timed};
use crate::world::World;

fn odds<K: ToString>(weights: impl IntoIterator<Item = (K, f64)>) -> Odds {
    weights.into_iter().map(|(outcome, probability)| (outcome.to_string(), probability)).collect()
}

#[derive(Default)]
struct Counts(BTreeMap<i64, u64>);

impl Tally for Counts {
    fn merge(&mut self, other: Self) {
        other.0.into_iter().for_each(|(total, count)| *self.0.entry(total).or_default() += count);
    }
}

pub fn dice(dice: &Dice, settings: &Settings) -> Result<Forecast> {
    timed(|| {
        let exact = (settings.method != Some(Method::Simulate)).then(|| dice.distribution().ok()).flatten();
        let (basis, result, at_least, mean, deviation) = if let Some(exact) = exact {
            let basis = Basis::Exact { cut_off: exact.cut_off() };
            (basis, odds(exact.probabilities()), odds(exact.at_least()), exact.mean(), exact.deviation())
        } else {
            ensure!(settings.method != Some(Method::Exact), "{dice} is too large to solve exactly; leave out --method");
            let (Counts(counts), trials) =
                simulate(settings.trials(USUAL_TRIALS), &settings.watch, |chance, Counts(counts)| {
                    *counts.entry(chance.roll(Ask { who: "", purpose: &"roll" }, dice)).or_default() += 1;
                });
            let share = |count: u64| count as f64 / trials as f64;
            let expect =
                |of: &dyn Fn(f64) -> f64| counts.iter().map(|(total, n)| of(*total as f64) * share(*n)).sum::<f64>();
            let mean = expect(&|total| total);
            let at_least = counts
                .iter()
                .scan(trials, |left, (total, count)| Some((total, share(std::mem::replace(left, *left - count)))));
            let result = odds(counts.iter().map(|(total, count)| (total, share(*count))));
            (Basis::simulated(trials), result, odds(at_least), mean, expect(&|total| (total - mean).powi(2)).sqrt())
        };
        let dice = Some(DiceOdds { dice: dice.to_string(), mean, deviation, at_least });
        Ok(Forecast { dice, ..Forecast::new(basis, result) })
    })
}

/// The odds of a day's weather, as if nobody had looked ahead.
pub fn weather(day: i64, world: &World, rules: &Rules) -> Result<Forecast> {
    timed(|| {
        let outlook = Outlook { wind_matters: true, ..world.outlook(day, rules) };
        let (mut going, mut wind, mut rain) = (BTreeMap::new(), BTreeMap::new(), BTreeMap::new());
        let roll = |chance: &mut Enumerating| {
            let mut weather = Vec::new();
            (Outlook::run(rules, &outlook, "", chance, &mut weather), weather[0].rain)
        };
        let tally = |(sky, wet): (astragal_rules::weather::Sky, bool), probability| {
            *going.entry(if sky.foul { "foul" } else { "fair" }).or_default() += probability;
            *wind.entry(sky.wind).or_default() += probability;
            *rain.entry(if wet { "yes" } else { "no" }).or_default() += probability;
        };
        let cut_off = Enumerating::with_budget(super::QUICK.branches).for_each(roll, tally).map_err(Fault::new)?;
        let temperature = match outlook.fixed.temperature {
            Some(degrees) => odds([(degrees, 1.0)]),
            None => {
                odds(rules.weather.climates[outlook.climate].temperature.odds().unwrap_or_default().iter().copied())
            }
        };
        Ok(Forecast {
            weather: [("wind", odds(wind)), ("rain", odds(rain)), ("temperature", temperature)].into(),
            text: vec![format!("The going on {}.", rules.calendar.day_of(day * DAY))],
            ..Forecast::new(Basis::Exact { cut_off }, odds(going))
        })
    })
}
