//! Odds in words.

use std::fmt;

use crate::forecast::{Basis, Figure, Forecast, Odds, is_negligible};
use astragal_rules::Name;

/// More numbers than this are told by their mean and range.
const MOST_LISTED: usize = 6;

/// A percentage that never shows a chance as none or as certain when it isn't.
pub fn percent(probability: f64) -> String {
    match probability * 100.0 {
        none if none <= 0.0 => "0%".to_owned(),
        all if all > 100.0 - 1e-10 => "100%".to_owned(),
        tiny if tiny < 0.005 => "<0.01%".to_owned(),
        most if most > 99.995 => ">99.99%".to_owned(),
        some => format!("{some:.2}%"),
    }
}

/// The mean, the middle 90% and the extremes, of outcomes that are too many numbers to list.
pub fn range(odds: &Odds) -> Option<String> {
    let numbers: Vec<(i64, f64)> =
        odds.iter().map(|(outcome, chance)| Some((outcome.parse().ok()?, *chance))).collect::<Option<_>>()?;
    let ((least, _), (most, _)) = numbers.first().zip(numbers.get(MOST_LISTED..)?.last())?;
    let mean: f64 = numbers.iter().map(|(number, chance)| *number as f64 * chance).sum();
    let [low, high] = [0.05, 0.95].map(|share| {
        let mut sum = 0.0;
        let reaches = |(_, chance): &&(i64, f64)| {
            sum += chance;
            sum >= share
        };
        numbers.iter().find(reaches).map_or(*most, |(number, _)| *number)
    });
    Some(format!("mean {mean:.1}; usually {low} to {high}; at the extremes {least} and {most}"))
}

/// "Normal 27.04%, Winded 48.48%", or for many numbers their [`range`].
pub fn spread(odds: &Odds) -> String {
    range(odds).unwrap_or_else(|| match odds.len() {
        1 => odds.keys().cloned().collect(),
        _ => odds
            .iter()
            .map(|(outcome, chance)| format!("{outcome} {}", percent(*chance)))
            .collect::<Vec<_>>()
            .join(", "),
    })
}

impl fmt::Display for Basis {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Exact { cut_off } if is_negligible(cut_off) => write!(f, "Exact"),
            Self::Exact { cut_off } => write!(f, "Exact, but for a chance of {cut_off:.0e} that was cut off"),
            Self::Simulated { trials, margin } => {
                write!(f, "Simulated: {trials} trials, within {:.2} points 19 times in 20", margin * 100.0)
            }
        }
    }
}

/// One thing that may change about someone.
pub struct Prospect<'a> {
    pub what: String,
    pub words: String,
    /// Its outcomes, unless the words stand for several figures.
    pub odds: Option<&'a Odds>,
}

impl Forecast {
    /// What is worth telling of each character about whom anything is. That a purse is sure to last is told only with
    /// `all_purses`.
    pub fn prospects(&self, all_purses: bool) -> Vec<(Name, Vec<Prospect<'_>>)> {
        let mut all = Vec::new();
        for (name, figures) in &self.characters {
            // Having gone down is news only where it differs from how they end.
            let ends_up = figures["status"].odds.get("up").unwrap_or(&0.0);
            let repeats =
                |key: &str, odds: &Odds| key == "went_down" && (odds.get("no").unwrap_or(&0.0) - ends_up).abs() < 1e-9;
            let is_news = |key: &str, it: &Figure| {
                it.moves || (key == "purse_lasts" && (all_purses || it.odds.contains_key("no")))
            };
            let moved = figures.iter().filter(|(key, it)| is_news(key, it) && !repeats(key, &it.odds));
            let (mut lines, mut hurt) = (Vec::new(), Vec::new());
            for (key, Figure { odds, .. }) in moved {
                match (key.strip_prefix("damage to "), odds.get("yes")) {
                    (Some(location), _) => {
                        hurt.push(format!("{location} {}", percent(1.0 - odds.get("0").unwrap_or(&0.0))))
                    }
                    (_, Some(yes)) => {
                        lines.push(Prospect { what: key.replace('_', " "), words: percent(*yes), odds: None })
                    }
                    _ => lines.push(Prospect { what: key.replace('_', " "), words: spread(odds), odds: Some(odds) }),
                }
            }
            lines.extend((!hurt.is_empty()).then(|| Prospect {
                what: "hurt in".into(),
                words: hurt.join(", "),
                odds: None,
            }));
            all.extend((!lines.is_empty()).then_some((*name, lines)));
        }
        all
    }
}
