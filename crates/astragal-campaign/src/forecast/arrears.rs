//! Ageing rolls that were put off, worked out one score at a time.

use std::collections::{BTreeMap, HashMap};

use astragal_dice::chance::{Enumerating, Silent};
use astragal_rules::condition::Mark;
use astragal_rules::{Actor, Blind, Condition, Name, Rules};

use super::measure::Subject;
use crate::world::Id;

/// The scores that have rolls put off, and how many each.
pub fn owed(condition: &Condition) -> impl Iterator<Item = (Name, usize)> {
    condition.marks.iter().filter_map(|(mark, rolls)| match mark {
        Mark::Owed(score) => Some((*score, *rolls as usize)),
        _ => None,
    })
}

/// The chance of each total of points lost.
type Losses = Vec<(i32, f64)>;

/// For someone's score and what it had lost already, the losses after each number of rolls.
#[derive(Default)]
pub struct Arrears(HashMap<(Id, Name, i32), Vec<Losses>>);

impl Arrears {
    pub fn losses(
        &mut self,
        subject: &Subject,
        score: Name,
        rolls: usize,
        condition: &Condition,
        rules: &Rules,
    ) -> &Losses {
        let lost = condition.mark(Mark::Lost(score));
        let by_rolls = self.0.entry((subject.id, score, lost)).or_insert_with(|| vec![vec![(lost, 1.0)]]);
        while by_rolls.len() <= rolls {
            by_rolls.push(one_more(&by_rolls[by_rolls.len() - 1], subject, score, rules));
        }
        &by_rolls[rolls]
    }
}

fn one_more(losses: &Losses, subject: &Subject, score: Name, rules: &Rules) -> Losses {
    let (mut next, mut enumerating, blind) = (BTreeMap::new(), Enumerating::default(), Blind::default());
    for &(lost, chance) in losses {
        let roll = |dice: &mut Enumerating| {
            let (setting, mut condition) = (subject.role.setting(rules, 0, &blind), Condition::default());
            condition.set_mark(Mark::Lost(score), lost);
            Actor { setting, condition: &mut condition, chance: dice, log: &mut Silent }.roll_ageing(score);
            condition.mark(Mark::Lost(score))
        };
        let counted = enumerating.for_each(roll, |lost, then| *next.entry(lost).or_default() += chance * then);
        counted.expect("rolls are put off only if their dice can be enumerated");
    }
    next.into_iter().collect()
}
