//! What `--vary` and `--until` say.

use std::str::FromStr;

use astragal_rules::{Fault, Result, ensure, fault};
use serde::Serialize;

use super::gauge::Unit;

const MOST_VALUES: usize = 200;
/// A range with no step of its own is given one that makes at most this many values.
const USUAL_VALUES: f64 = 25.0;

/// `CON=8..16`, `distance=10..50km:10` or `terrain=ideal,difficult`.
#[derive(Clone, Debug)]
pub struct Vary {
    pub name: String,
    values: Values,
}

#[derive(Clone, Debug)]
enum Values {
    List(Vec<String>),
    Range { from: f64, to: f64, step: Option<f64>, unit: String },
}

/// A number, and whatever follows it.
fn figure(text: &str) -> Option<(f64, &str)> {
    let text = text.trim();
    let end = text.find(|c: char| !c.is_ascii_digit() && !"+-.".contains(c)).unwrap_or(text.len());
    Some((text[..end].parse().ok().filter(|it: &f64| it.abs() < 1e12)?, &text[end..]))
}

/// Splits at the commas that are outside any brackets.
fn items(text: &str) -> Vec<String> {
    let mut depth = 0;
    let parts = text.split(|c| {
        depth += i32::from("([{".contains(c)) - i32::from(")]}".contains(c));
        c == ',' && depth == 0
    });
    parts.map(str::trim).filter(|part| !part.is_empty()).map(str::to_owned).collect()
}

impl Values {
    fn range(text: &str) -> Result<Option<Self>> {
        let (ends, step) = text.split_once(':').or(text.split_once(" by ")).map_or((text, None), |(a, b)| (a, Some(b)));
        let is_amount = |end: &str| figure(end).is_some_and(|(_, unit)| unit.chars().all(char::is_alphabetic));
        let dashed = ends.split_once('-').filter(|(from, to)| is_amount(from) && is_amount(to));
        let Some((from, to)) = ends.split_once("..").or(ends.split_once(" to ")).or(dashed) else { return Ok(None) };
        let read = |text| {
            figure(text).ok_or_else(|| fault!("\"{text}\" is not a number; write a range as 1..6 or 10..50km:10"))
        };
        let ((from, first), (to, last), step) = (read(from)?, read(to)?, step.map(read).transpose()?);
        let mut units = [first, last, step.map_or("", |(_, unit)| unit)].into_iter().filter(|unit| !unit.is_empty());
        let unit = units.next().unwrap_or_default();
        ensure!(units.all(|other| other == unit), "keep to one unit, as in 10..50km:10");
        ensure!(step.is_none_or(|(step, _)| step.abs() >= 1e-6), "the step must be more than 0");
        Ok(Some(Self::Range { from, to, step: step.map(|(step, _)| step.abs()), unit: unit.to_owned() }))
    }
}

impl FromStr for Vary {
    type Err = Fault;

    fn from_str(text: &str) -> Result<Self> {
        let shape =
            || fault!("write it as WHAT=VALUES, such as Orsa.CON=8..16, Bandit=1..6 or terrain=ideal,difficult");
        let (name, values) = text.split_once('=').ok_or_else(shape)?;
        let name = name.trim().trim_start_matches("--").trim_matches(['{', '}']).to_owned();
        let values = match &items(values)[..] {
            _ if name.is_empty() => return Err(shape()),
            [] => return Err(shape()),
            [one] => Values::range(one)?.unwrap_or(Values::List(vec![one.clone()])),
            several => Values::List(several.to_vec()),
        };
        Ok(Self { name, values })
    }
}

impl Vary {
    /// The values in order. With no step given, a long range takes strides, unless it is `searched`.
    pub fn values(&self, searched: bool) -> Result<Vec<String>> {
        let values: Vec<_> = match &self.values {
            Values::List(values) => values.clone(),
            Values::Range { from, to, step, unit } => {
                let span = (to - from).abs();
                let most = if searched { MOST_VALUES as f64 } else { USUAL_VALUES };
                let mut round = (0..13).flat_map(|power| [1.0, 2.0, 5.0].map(|it| it * 10_f64.powi(power)));
                let step = step.or_else(|| round.find(|step| span / step < most)).unwrap_or(span);
                let steps = (0..=MOST_VALUES).map(|at| at as f64 * step).take_while(|gone| *gone <= span + 1e-9);
                steps
                    .map(|gone| format!("{}{unit}", ((from + gone.copysign(to - from)) * 1e6).round() / 1e6 + 0.0))
                    .collect()
            }
        };
        ensure!(
            values.len() <= MOST_VALUES,
            "that is more than {MOST_VALUES} values; take longer steps, as in 0..1000:50"
        );
        Ok(values)
    }

    /// What stands for the value in a line.
    pub fn blank(&self) -> String {
        format!("{{{}}}", self.name)
    }
}

/// `dead < 5%`
#[derive(Clone, Debug)]
pub struct Goal {
    pub figure: String,
    pub test: Test,
    number: f64,
    is_percent: bool,
}

#[derive(Clone, Copy, Debug, Serialize)]
pub enum Test {
    #[serde(rename = "<=")]
    AtMost,
    #[serde(rename = ">=")]
    AtLeast,
    #[serde(rename = "<")]
    Under,
    #[serde(rename = ">")]
    Over,
}

impl Test {
    const ALL: [Self; 4] = [Self::AtMost, Self::AtLeast, Self::Under, Self::Over];

    pub fn sign(self) -> &'static str {
        ["<=", ">=", "<", ">"][self as usize]
    }

    pub fn holds(self, value: f64, target: f64) -> bool {
        // Exact odds are sums of rounded numbers, so 5% may come as a hair under.
        let is_equal = (value - target).abs() <= 1e-12 * target.abs();
        match self {
            Self::AtMost => is_equal || value < target,
            Self::AtLeast => is_equal || value > target,
            Self::Under => !is_equal && value < target,
            Self::Over => !is_equal && value > target,
        }
    }
}

impl FromStr for Goal {
    type Err = Fault;

    fn from_str(text: &str) -> Result<Self> {
        let read = |test: Test| {
            let (left, right) = text.split_once(test.sign())?;
            let (number, unit) = figure(right).filter(|(_, unit)| ["", "%"].contains(&unit.trim()))?;
            Some(Self { figure: left.trim().to_owned(), test, number, is_percent: !unit.is_empty() })
        };
        let goal = Test::ALL.into_iter().find_map(read);
        goal.ok_or_else(|| fault!("write a goal in quotes, such as \"dead < 5%\", \"wins >= 90%\" or \"Orsa hp > 6\""))
    }
}

impl Goal {
    /// The number that a gauge is held against.
    pub fn target(&self, unit: Unit) -> Result<f64> {
        let Self { figure, number, .. } = self;
        match (unit, self.is_percent) {
            (Unit::Chance, true) => Ok(number / 100.0),
            (Unit::Chance, false) if *number != 0.0 => {
                Err(fault!("{figure} is a chance, so give a percentage, such as 5%"))
            }
            (Unit::Mean, true) => Err(fault!("{figure} is a mean, so leave out the %")),
            _ => Ok(*number),
        }
    }
}
