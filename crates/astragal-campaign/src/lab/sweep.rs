//! `odds --vary`: one question over a range of values.

use astragal_rules::load::{Layer, chapters};
use astragal_rules::name::same;
use astragal_rules::{Fault, Result, fault};
use serde::Serialize;

use super::Odds;
use super::gauge::{Gauge, Run, chosen};
use super::line::filled;
use super::range::{Goal, Test, Vary};
use super::twist::{Lab, Twist};
use crate::forecast::Basis;
use crate::grammar::{Command, Grammar};
use crate::rulebook::{RuleView, reach};

const MOST_SHOWN: usize = 4;
/// What the house rule for one value is called.
const VARY: &str = "--vary";

#[derive(Clone, Debug, Serialize)]
pub struct Sweep {
    pub varies: String,
    pub points: Vec<Point>,
    pub figures: Vec<Series>,
    /// How many of the figures, from the first, tell the story.
    pub shown: usize,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub goal: Option<Verdict>,
    pub assumes: Vec<String>,
    pub seconds: f64,
}

#[derive(Clone, Debug, Serialize)]
pub struct Point {
    pub value: String,
    #[serde(flatten)]
    pub basis: Basis,
}

/// One figure at each point; `None` where its character isn't there.
#[derive(Clone, Debug, Serialize)]
pub struct Series {
    #[serde(flatten)]
    pub gauge: Gauge,
    pub values: Vec<Option<f64>>,
    pub margins: Vec<Option<f64>>,
}

#[derive(Clone, Debug, Serialize)]
pub struct Verdict {
    #[serde(flatten)]
    pub gauge: Gauge,
    pub test: Test,
    pub target: f64,
    /// The first value that meets it; or if the sweep began by meeting it, the last.
    pub value: Option<String>,
    pub met_at_first: bool,
    pub met_at_last: bool,
    /// One of the last two points is within its margin of the target.
    pub within_margin: bool,
}

/// A house rule of one line.
fn house_rule(key: &str, value: &str) -> Layer {
    let is_toml = value.parse::<i64>().is_ok() || ["true", "false"].contains(&value) || value.starts_with(['[', '{']);
    let quoted = |text: &str| serde_json::Value::from(text).to_string();
    let key = key.split('.').map(quoted).collect::<Vec<_>>().join(".");
    let text = format!("{key} = {}", if is_toml { value.to_owned() } else { quoted(value) });
    Layer::House { file: VARY.to_owned(), text }
}

impl Lab<'_> {
    pub(super) fn sweep(&mut self, odds: &Odds, vary: &Vary) -> Result<Sweep> {
        let (mut values, mut runs, grammar) = (vary.values(odds.until.is_some())?, Vec::new(), &mut Grammar::default());
        let mut goal = None;
        for value in &values {
            let run = self.point(odds, vary, value, grammar);
            runs.push(run.map_err(|fault| at_point(fault, vary, value, grammar.slip_for(&odds.words, &vary.name)))?);
            goal = odds.until.as_ref().map(|until| judge(until, &runs, &values)).transpose()?;
            if goal.as_ref().is_some_and(|goal| goal.met_at_first != goal.met_at_last)
                || self.settings.watch.is_stopped()
            {
                break;
            }
        }
        values.truncate(runs.len());

        let last = &runs[runs.len() - 1];
        let mut asked: Vec<_> = goal.iter().map(|goal| goal.gauge.clone()).collect();
        for gauge in odds.show.iter().map(|typed| last.gauge(typed)) {
            asked.extend(Some(gauge?).filter(|gauge| !asked.contains(gauge)));
        }
        let (gauges, shown) = chosen(&runs, asked, !odds.show.is_empty(), MOST_SHOWN);
        let series = |gauge: Gauge| {
            let readings = runs.iter().map(|run| run.read(&gauge).map(|it| (it.value, it.margin)).unzip());
            let (values, margins) = readings.unzip();
            Series { gauge, values, margins }
        };
        Ok(Sweep {
            varies: vary.name.clone(),
            points: values
                .into_iter()
                .zip(&runs)
                .map(|(value, run)| Point { value, basis: run.forecast.basis })
                .collect(),
            figures: gauges.into_iter().map(series).collect(),
            shown,
            goal,
            assumes: last.forecast.assumes.clone(),
            seconds: runs.iter().map(|run| run.forecast.seconds).sum(),
        })
    }

    fn point(&mut self, odds: &Odds, vary: &Vary, value: &str, grammar: &mut Grammar) -> Result<Run> {
        let name = &vary.name;
        let in_blanks = Some(filled(&odds.words, vary, value)).filter(|words| *words != odds.words);
        if let Some(words) = in_blanks.or_else(|| grammar.with_argument(&odds.words, name, value)) {
            let Some(Command::Odds(odds)) = grammar.read(&words)?.command else {
                return Err(fault!("it is no question"));
            };
            return self.run(&odds, Twist::Filled { name, value });
        }
        match self.with_rule(name, value)? {
            Some(layers) => self.run(odds, Twist::Rules(&layers)),
            None => self.run(odds, Twist::Value { name, value }),
        }
    }

    /// The layers with a value for a key, if it is a key of the rules.
    fn with_rule(&mut self, key: &str, value: &str) -> Result<Option<Vec<Layer>>> {
        let Some((chapter, rest)) = key.split_once('.').filter(|(head, _)| chapters().any(|it| same(it, head))) else {
            return Ok(None);
        };
        let layers = self.venue.campaign()?.layers();
        // `gear.water` is on a sheet, and `gear.items.water.enc` in the rules.
        let is_carried = same(chapter, "gear") && !rest.contains('.') && RuleView::under(Some(key), layers).is_err();
        if !is_carried {
            reach(key, layers)?;
        }
        Ok((!is_carried).then(|| [layers, &[house_rule(key, value)]].concat()))
    }
}

/// Says which value a fault came with. `meant` is an argument of the action that the name may be a slip for.
fn at_point(fault: Fault, vary: &Vary, value: &str, meant: Option<String>) -> Fault {
    let message = format!("with {} = {value}, {}", vary.name, fault.message);
    match meant.filter(|_| fault.message.starts_with("no value on a sheet")) {
        Some(meant) => fault!("nothing to vary is called \"{}\"; did you mean \"{meant}\"?", vary.name),
        None if fault.place.as_ref().is_some_and(|place| place.file == VARY) => Fault::new(message),
        None => Fault { message, ..fault },
    }
}

fn judge(goal: &Goal, runs: &[Run], values: &[String]) -> Result<Verdict> {
    let gauge = runs[0].gauge(&goal.figure)?;
    let target = goal.target(gauge.unit)?;
    let readings: Vec<_> = runs.iter().map(|run| run.read(&gauge).unwrap_or_default()).collect();
    let met: Vec<_> = readings.iter().map(|reading| goal.test.holds(reading.value, target)).collect();
    Ok(Verdict {
        value: met.iter().rposition(|met| *met).map(|at| values[at].clone()),
        met_at_first: met[0],
        met_at_last: met[met.len() - 1],
        within_margin: readings.iter().rev().take(2).any(|it| (it.value - target).abs() < it.margin),
        gauge,
        test: goal.test,
        target,
    })
}

impl Sweep {
    pub(super) fn rows(&self) -> Vec<Vec<String>> {
        let labels = self.figures.iter().map(|series| series.gauge.to_string());
        let header = std::iter::once(self.varies.clone()).chain(labels).chain(["trials".to_owned()]).collect();
        let row = |(at, point): (usize, &Point)| {
            let numbers = self.figures.iter().map(|series| series.values[at].map(super::cell).unwrap_or_default());
            let trials =
                if let Basis::Simulated { trials, .. } = point.basis { trials.to_string() } else { String::new() };
            std::iter::once(point.value.clone()).chain(numbers).chain([trials]).collect()
        };
        std::iter::once(header).chain(self.points.iter().enumerate().map(row)).collect()
    }
}
