//! `odds --compare`: one question under two sets of rules.

use std::path::Path;

use astragal_rules::load::Layer;
use astragal_rules::{Result, ensure};
use serde::Serialize;

use super::Odds;
use super::gauge::{Gauge, chosen};
use super::twist::{Lab, Twist};
use crate::forecast::Forecast;
use crate::rulebook::{laid_over, layers, slips};

const MOST_SHOWN: usize = 30;

#[derive(Clone, Debug, Serialize)]
pub struct Comparison {
    /// The layers before and after.
    pub rules: [String; 2],
    /// New rows that may be slips for old ones.
    pub slips: Vec<String>,
    pub figures: Vec<Shift>,
    /// How many of the figures, from the first, tell the story.
    pub shown: usize,
    pub before: Forecast,
    pub after: Forecast,
}

/// How far one figure moves.
#[derive(Clone, Debug, Serialize)]
pub struct Shift {
    #[serde(flatten)]
    pub gauge: Gauge,
    pub before: f64,
    pub after: f64,
    pub difference: f64,
    /// Half the width of the difference's 95% interval, were the two simulated apart; their shared dice only narrow it.
    pub margin: f64,
    /// Chance alone could have made the difference.
    pub within_margin: bool,
}

impl Lab<'_> {
    pub(super) fn compare(&mut self, odds: &Odds, typed: &str) -> Result<Comparison> {
        let under = self.venue.campaign()?.layers().to_vec();
        let over = laid_over(&under, layers(typed, Path::new(""), self.door)?);
        let pack = under.first().map(Layer::to_string).unwrap_or_default();
        ensure!(over != under, "{typed} is in force already; to see the odds without it, use --compare {pack}");
        // A fault in the new rules is found before any time is spent.
        let after = self.run(odds, Twist::Rules(&over))?;
        let runs = [self.run(odds, Twist::None)?, after];

        let asked =
            odds.show.iter().map(|typed| runs[1].gauge(typed).or(runs[0].gauge(typed))).collect::<Result<_>>()?;
        let (gauges, shown) = chosen(&runs, asked, !odds.show.is_empty(), MOST_SHOWN);
        let in_both = |gauge: &Gauge| runs[0].read(gauge).zip(runs[1].read(gauge));
        let shown = gauges[..shown].iter().filter_map(in_both).count();
        let shift = |gauge: Gauge| {
            let (before, after) = in_both(&gauge)?;
            let (difference, margin) = (after.value - before.value, before.margin.hypot(after.margin));
            let within_margin = margin > 0.0 && difference.abs() <= margin;
            Some(Shift { gauge, before: before.value, after: after.value, difference, margin, within_margin })
        };
        let (figures, rules) =
            (gauges.into_iter().filter_map(shift).collect(), [&under, &over].map(|it| Layer::names(it)));
        let [before, after] = runs.map(|run| run.forecast);
        Ok(Comparison { rules, slips: slips(&under, &over)?, figures, shown, before, after })
    }
}

impl Comparison {
    pub(super) fn rows(&self) -> Vec<Vec<String>> {
        let header = ["figure", "before", "after", "difference", "margin"].map(str::to_owned).into();
        let row = |it: &Shift| {
            let numbers = [it.before, it.after, it.difference, it.margin].map(super::cell);
            std::iter::once(it.gauge.to_string()).chain(numbers).collect()
        };
        std::iter::once(header).chain(self.figures.iter().map(row)).collect()
    }
}
