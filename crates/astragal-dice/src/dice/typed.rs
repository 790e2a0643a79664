//! Totals as players type them after rolling real dice.

use thiserror::Error;

use super::{Dice, totals};
use crate::error::excerpt;

/// Typed text that is not a total of the dice. It displays as a sentence that says what they can total.
#[derive(Clone, Debug, PartialEq, Eq, Error)]
#[error("{0}")]
pub struct BadTotal(String);

/// How many stretches of possible totals an error spells out.
const LISTED_RUNS: usize = 5;

impl Dice {
    /// Reads the total that a player typed for these dice.
    ///
    /// Percentile dice may be typed as they lie: `00` is 100, `30 7` is 37, `00 2` is 2 and `00 0` is 100. A lone d10
    /// showing `0` is 10. Tables differ on how the two dice combine, so show the player what was understood.
    pub fn read_total(&self, text: &str) -> Result<i64, BadTotal> {
        let text = text.trim();
        let total = match self.sides_if_single() {
            Some(100) => percentile(text),
            Some(10) => integer(text).map(|face| if face == 0 { 10 } else { face }),
            _ => integer(text),
        };
        total.filter(|&total| self.can_total(total)).ok_or_else(|| {
            let cause = if text.is_empty() {
                "nothing was typed".to_owned()
            } else {
                format!("`{}` is not possible", excerpt(text))
            };
            BadTotal(format!("{cause}; {self} gives {}", self.describe_totals()))
        })
    }

    fn describe_totals(&self) -> String {
        let (min, max) = (self.min(), self.max());
        if self.sides_if_single() == Some(100) {
            return "1 to 100, typed whole (37) or as the tens and the units (30 7)".to_owned();
        }
        match totals::list(&self.sum).as_deref() {
            _ if min == max => format!("only {min}"),
            None | Some([_]) => format!("{min} to {max}"),
            Some(runs) => {
                let name =
                    |&(low, high): &(i64, i64)| if low == high { low.to_string() } else { format!("{low} to {high}") };
                let (last, earlier) = runs.split_last().expect("dice have at least one total");
                let listed: Vec<_> = earlier.iter().take(LISTED_RUNS).map(name).collect();
                let end = if earlier.len() > LISTED_RUNS {
                    format!("and so on up to {max}")
                } else {
                    format!("or {}", name(last))
                };
                format!("{} {end}", listed.join(", "))
            }
        }
    }
}

fn integer(text: &str) -> Option<i64> {
    text.replace('−', "-").parse().ok()
}

fn percentile(text: &str) -> Option<i64> {
    let dice: Vec<_> = text.split([' ', '\t', ',']).filter(|die| !die.is_empty()).map(str::as_bytes).collect();
    let shown = match dice[..] {
        [b"00"] => 0,
        [[tens @ b'0'..=b'9', b'0'] | [tens @ b'0'..=b'9'], [units @ b'0'..=b'9']]
        | [[units @ b'0'..=b'9'], [tens @ b'0'..=b'9', b'0']] => i64::from((tens - b'0') * 10 + (units - b'0')),
        _ => return integer(text),
    };
    Some(if shown == 0 { 100 } else { shown })
}
