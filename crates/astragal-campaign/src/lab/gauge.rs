//! A forecast boiled down to single numbers, which can be set side by side.

use astragal_rules::name::{folded, same, unknown};
use astragal_rules::{DONE, Name, Result, Rules, fault};
use indexmap::IndexMap;
use serde::Serialize;

use crate::forecast::{Basis, Figure, Forecast, Odds};

/// The standard errors in a 95% interval.
const Z_95: f64 = 1.96;

/// What follows a level of fatigue in the name of its gauge.
const OR_WORSE: &str = " or worse";

/// What a game master may call a gauge, for the party and for one character.
const OTHER_WORDS: [(&str, &str, &str); 5] = [
    ("dead dies death die", "someone dies", "dead"),
    ("down wentdown goesdown", "someone goes down", "goes down"),
    ("win wins won first", "first wins", ""),
    ("lose loses lost second", "second wins", ""),
    ("success succeed", "succeeds", "succeeds"),
];

/// Gauges that begin so are shown only when asked for, since others tell nearly the same.
const DETAILS: [&str; 4] = ["damage to ", "second wins", "standing", "fallen"];

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Unit {
    /// A probability.
    Chance,
    Mean,
}

/// One thing that is measured.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize)]
pub struct Gauge {
    pub who: Option<Name>,
    pub what: String,
    pub unit: Unit,
}

impl std::fmt::Display for Gauge {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        match self.who {
            Some(who) => write!(f, "{who} {}", self.what),
            None => f.write_str(&self.what),
        }
    }
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Reading {
    pub value: f64,
    /// Half the width of its 95% interval; 0 if it is exact.
    pub margin: f64,
    /// The action can change it.
    pub moves: bool,
}

/// A forecast, with the reading of each gauge.
pub struct Run {
    pub forecast: Forecast,
    pub readings: IndexMap<Gauge, Reading>,
    /// Whom a gauge is about when nobody is named.
    hero: Option<Name>,
}

struct Meter<'a> {
    readings: &'a mut IndexMap<Gauge, Reading>,
    who: Option<Name>,
    basis: Basis,
    moves: bool,
}

impl Meter<'_> {
    fn record(&mut self, what: &str, unit: Unit, value: f64, variance: impl Fn(f64) -> f64) {
        let margin = match self.basis {
            Basis::Exact { .. } => 0.0,
            Basis::Simulated { trials, .. } => Z_95 * (variance(trials as f64) / trials as f64).sqrt(),
        };
        let gauge = Gauge { who: self.who, what: what.to_owned(), unit };
        self.readings.insert(gauge, Reading { value, margin, moves: self.moves });
    }

    fn chance(&mut self, what: &str, chance: f64) {
        // Two more hits and two more misses (Agresti and Coull) leave a margin for what never came up.
        let smoothed = |trials: f64| (chance * trials + 2.0) / (trials + 4.0);
        self.record(what, Unit::Chance, chance, |trials| smoothed(trials) * (1.0 - smoothed(trials)));
    }

    /// The chance of any of some outcomes.
    fn any<'o>(&mut self, what: &str, odds: &Odds, outcomes: impl IntoIterator<Item = &'o str>) {
        self.chance(what, outcomes.into_iter().filter_map(|outcome| odds.get(outcome)).fold(0.0, |sum, it| sum + it));
    }

    /// The mean of numbers, or else the chance of each word.
    fn spread(&mut self, what: &str, odds: &Odds, rules: Option<&Rules>) {
        let numbers: Option<Vec<(f64, f64)>> =
            odds.iter().map(|(it, chance)| Some((it.parse().ok()?, *chance))).collect();
        let levels = rules.map(|rules| &rules.checks.levels);
        if let Some(numbers) = numbers {
            let mean: f64 = numbers.iter().map(|(number, chance)| number * chance).sum();
            let variance = numbers.iter().map(|(number, chance)| (number - mean).powi(2) * chance).sum();
            self.record(what, Unit::Mean, mean, |_| variance);
        } else if odds.keys().all(|outcome| ["yes", "no"].contains(&outcome.as_str())) {
            self.any(what, odds, ["yes"]);
        } else if what != "result" {
            odds.iter().for_each(|(outcome, chance)| self.chance(&format!("{what} {outcome}"), *chance));
        } else {
            if let Some(levels) = levels.filter(|levels| levels.names().any(|name| odds.contains_key(name.as_str()))) {
                self.any("succeeds", odds, levels.iter().filter(|(_, it)| it.succeeds).map(|(name, _)| name.as_str()));
                levels.names().for_each(|level| self.any(level.as_str(), odds, [level.as_str()]));
            }
            odds.iter()
                .filter(|(outcome, _)| *outcome != DONE)
                .for_each(|(outcome, chance)| self.chance(outcome, *chance));
        }
    }

    fn character(&mut self, figures: &IndexMap<String, Figure>, rules: &Rules, with_result: bool) {
        let (status, went_down) = (&figures["status"], &figures["went_down"]);
        self.moves = status.moves || went_down.moves;
        self.any("dead", &status.odds, ["dead"]);
        self.any("goes down", &went_down.odds, ["yes"]);
        for (key, Figure { odds, moves }) in figures {
            self.moves = *moves;
            match key.as_str() {
                "status" | "went_down" => {}
                "result" if !with_result => {}
                "fatigue" => {
                    let ladder = || rules.fatigue.levels.names().map(Name::as_str);
                    for (at, level) in ladder().enumerate().skip(1) {
                        self.any(&format!("{level}{OR_WORSE}"), odds, ladder().skip(at));
                    }
                }
                _ => self.spread(&key.replace('_', " "), odds, Some(rules)),
            }
        }
        self.moves = false;
        ["dying", "ill", "maimed"]
            .into_iter()
            .filter(|key| !figures.contains_key(*key))
            .for_each(|key| self.chance(key, 0.0));
    }
}

impl Run {
    /// The odds of dice have no rules.
    pub fn new(forecast: Forecast, rules: Option<&Rules>, hero: Option<Name>) -> Self {
        let mut readings = IndexMap::new();
        let mut meter = Meter { readings: &mut readings, who: None, basis: forecast.basis, moves: true };
        match &forecast.fight {
            Some(_) => {
                meter.any("first wins", &forecast.result, ["first"]);
                meter.any("second wins", &forecast.result, ["second"]);
                meter.any("draw", &forecast.result, ["draw"]);
            }
            None => meter.spread(if forecast.dice.is_some() { "total" } else { "result" }, &forecast.result, rules),
        }
        forecast.weather.iter().for_each(|(what, odds)| meter.spread(what, odds, None));
        if let Some(party) = forecast.party {
            let mut meter = Meter { basis: party.basis, readings: meter.readings, ..meter };
            meter.chance("someone dies", party.anyone_dies);
            meter.chance("someone goes down", party.anyone_goes_down);
        }
        let several = forecast.characters.values().filter(|figures| figures.contains_key("result")).count() > 1;
        for ((name, figures), rules) in forecast.characters.iter().zip(rules.iter().cycle()) {
            meter.who = Some(*name);
            meter.character(figures, rules, several);
        }
        if let Some(fight) = &forecast.fight {
            // Only the mean is known, so the spread is taken to be as wide as if any round could be the last.
            let mut meter = Meter { who: None, moves: true, ..meter };
            meter.record("rounds", Unit::Mean, fight.mean_rounds, |_| fight.mean_rounds.powi(2));
        }
        Self { forecast, readings, hero }
    }

    /// A gauge's reading, which is 0 for what cannot happen, and `None` for a character or a level that isn't there.
    pub fn read(&self, gauge: &Gauge) -> Option<Reading> {
        let is_here = gauge.who.is_none_or(|who| self.forecast.characters.contains_key(&who));
        self.readings.get(gauge).copied().or((is_here && !gauge.what.ends_with(OR_WORSE)).then(Reading::default))
    }

    /// Finds `dead`, `first wins`, `Orsa dead` or `Orsa.hp`.
    pub fn gauge(&self, typed: &str) -> Result<Gauge> {
        let wanted = folded(&typed.replace('.', " "));
        let fits = |gauge: &&Gauge, word: &str| {
            let means = |(words, party, one): &(&str, &str, &str)| {
                words.split(' ').any(|it| it == word) && [party, one].contains(&&gauge.what.as_str())
            };
            match OTHER_WORDS.iter().any(|(words, ..)| words.split(' ').any(|it| it == word)) {
                true => OTHER_WORDS.iter().any(means),
                false => same(&gauge.what, word) || same(gauge.what.trim_end_matches(OR_WORSE), word),
            }
        };
        let gauges = || self.readings.keys();
        let named = gauges().find(|it| {
            it.who.is_some_and(|who| wanted.strip_prefix(&folded(who.as_str())).is_some_and(|word| fits(it, word)))
        });
        let alike: Vec<_> = gauges().filter(|gauge| fits(gauge, &wanted)).collect();
        let usual = alike.iter().find(|it| it.who.is_none() || it.who == self.hero || alike.len() == 1).copied();
        named.or(usual).cloned().ok_or_else(|| match alike.first() {
            Some(one) => fault!("say whose {typed} you mean, as in \"{one}\""),
            None => {
                let words = gauges().map(|gauge| gauge.what.trim_end_matches(OR_WORSE).to_owned());
                let labels: indexmap::IndexSet<_> = words.chain(gauges().map(Gauge::to_string)).collect();
                unknown("figure", typed, &labels.iter().map(String::as_str).collect::<Vec<_>>())
            }
        })
    }
}

/// The gauges that some runs have to tell of, and how many of them, from the first, tell the story: those that were
/// `asked` for, or else up to `most` on which the runs differ.
pub fn chosen(runs: &[Run], asked: Vec<Gauge>, only_those: bool, most: usize) -> (Vec<Gauge>, usize) {
    let moving = runs.iter().flat_map(|run| &run.readings).filter(|(_, it)| it.moves && it.value != 0.0);
    let moving: indexmap::IndexSet<_> = moving.map(|(gauge, _)| gauge).collect();
    // The last run's order is kept as far as it goes, since a gauge at 0 in the first would otherwise come last.
    let mut rest: Vec<_> = moving.into_iter().filter(|gauge| !asked.contains(gauge)).cloned().collect();
    rest.sort_by_key(|gauge| runs.last().and_then(|run| run.readings.get_index_of(gauge)).unwrap_or(usize::MAX));
    let tells = |gauge: &Gauge| {
        let mut values = runs.iter().filter_map(|run| run.read(gauge)).map(|reading| reading.value);
        let first = values.next().unwrap_or_default();
        !DETAILS.iter().any(|detail| gauge.what.starts_with(detail))
            && values.any(|value| (value - first).abs() > 1e-12)
    };
    let (telling, others): (Vec<_>, Vec<_>) = rest.into_iter().partition(tells);
    let shown = if only_those { asked.len() } else { (asked.len() + telling.len()).min(most) };
    ([asked, telling, others].concat(), shown)
}
