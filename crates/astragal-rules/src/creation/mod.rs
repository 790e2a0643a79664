//! Making characters and foes.
//!
//! Someone's [`Choices`] may leave out anything. A [`Build`] settles the rest by lot, is judged against the chapter as
//! a whole, and only then becomes a sheet.

mod build;
mod calling;
mod chapter;
mod choices;
mod foes;
mod judge;
mod lots;
mod outfit;
mod pools;
mod scores;
mod spend;

use astragal_dice::chance::Made;
use astragal_dice::{Dice, Faces};

pub use self::build::Build;
pub use self::calling::{Sort, Ware};
pub use self::chapter::*;
pub use self::choices::{Age, Choices};
pub use self::foes::foe;
pub use self::judge::{Breach, Rule};
pub use self::pools::{Pool, QUICK};
pub use self::scores::{Rolls, roll};
use crate::name::counted;
use crate::{Fault, Name, Result, Rules, Sheet};

/// How many times the lots are drawn in search of a build that keeps every rule.
const DRAWS: usize = 40;

/// A new character, and how they came to be.
pub struct Created {
    pub sheet: Sheet,
    /// Words to follow their name, and then lines of detail.
    pub account: Vec<String>,
    /// The dice that were thrown among the lots, such as those for age and money.
    pub rolls: Vec<Made>,
}

/// Completes some choices: legally if the lots can find a way, and else with as few breaches as they can.
pub fn draft<'r>(choices: &Choices, rolls: &Rolls, rules: &'r Rules, lots: &mut impl Faces) -> Build<'r> {
    let mut best = Build::new(choices, rolls, 0, rules, lots);
    let mut fewest = best.unwaived().len();
    for attempt in 1..DRAWS {
        if fewest == 0 {
            break;
        }
        let build = Build::new(choices, rolls, attempt, rules, lots);
        let count = build.unwaived().len();
        if count < fewest {
            (best, fewest) = (build, count);
        }
    }
    best
}

/// Makes a legal character, or names every rule that the choices break. A name by lot is one that is not `taken`.
pub fn create(
    choices: &Choices,
    rolls: &Rolls,
    taken: impl Fn(Name) -> bool,
    rules: &Rules,
    lots: &mut impl Faces,
) -> Result<Created> {
    let mut build = draft(choices, rolls, rules, lots);
    let breaches = build.unwaived();
    if let Some(first) = breaches.first() {
        let who = choices.name.map_or("this character", Name::as_str);
        let lines: String = breaches.iter().map(|breach| format!("\n  {breach}")).collect();
        let (faults, rule) = (counted(breaches.len() as i64, "fault"), first.rule);
        return Err(Fault::new(format!(
            "{who} has {faults}:{lines}\nThe game master can allow one by its name, as in --waive {rule}"
        )));
    }
    let name = choices.name.unwrap_or_else(|| rules.creation.names.draw(taken, lots));
    let sheet = build.sheet(name, lots)?;
    let made = |&(purpose, dice, total): &(&str, &Dice, i64)| {
        let (who, purpose, dice) = (name.to_string(), purpose.to_owned(), dice.to_string());
        Made { who, purpose, dice, total, entered: false, reused: false, faces: None }
    };
    Ok(Created {
        account: build.account(&sheet, choices, rolls),
        sheet,
        rolls: build.thrown.iter().map(made).collect(),
    })
}
