//! Comparisons and sweeps in words.

use super::{Gauge, Shift, Unit, Verdict};
use crate::forecast::Basis;
use crate::view::odds::percent;

impl Gauge {
    /// "Orsa dead", or "Orsa hp (mean)".
    pub fn label(&self) -> String {
        format!("{self}{}", if self.unit == Unit::Mean { " (mean)" } else { "" })
    }

    pub fn amount(&self, value: f64) -> String {
        match self.unit {
            Unit::Chance => percent(value),
            Unit::Mean => format!("{value:.2}"),
        }
    }
}

impl Shift {
    pub fn difference_in_words(&self) -> String {
        match self.gauge.unit {
            Unit::Chance => format!("{:+.2} points", self.difference * 100.0),
            Unit::Mean => format!("{:+.2}", self.difference),
        }
    }
}

impl Verdict {
    pub fn in_words(&self, varies: &str) -> String {
        let target = match self.gauge.unit {
            Unit::Chance => format!("{}%", (self.target * 1e8).round() / 1e6),
            Unit::Mean => self.target.to_string(),
        };
        let answer = match (&self.value, self.met_at_first, self.met_at_last) {
            (None, ..) => format!("is not met by any {varies} here"),
            (Some(_), true, true) => format!("is met by every {varies} here"),
            (Some(value), true, false) => format!("holds as far as {varies} = {value}"),
            (Some(value), ..) => format!("is first met at {varies} = {value}"),
        };
        let doubt = if self.within_margin { " That is within the margin; more trials would settle it." } else { "" };
        format!("The goal, {} {} {target}, {answer}.{doubt}", self.gauge, self.test.sign())
    }
}

impl Basis {
    /// How some forecasts were made, going by the least sure.
    pub fn of_all(bases: &[Self]) -> String {
        let doubt = |basis: &Self| match basis {
            Self::Exact { cut_off } => *cut_off,
            Self::Simulated { margin, .. } => 1.0 + margin,
        };
        let Some(worst) = bases.iter().max_by(|a, b| doubt(a).total_cmp(&doubt(b))) else { return String::new() };
        let how = match (worst, bases.iter().any(|basis| matches!(basis, Self::Exact { .. }))) {
            (Self::Exact { .. }, _) => "",
            (_, true) => ", where it is not exact",
            (_, false) => ", with the same dice for each",
        };
        format!("{worst}{how}")
    }
}
