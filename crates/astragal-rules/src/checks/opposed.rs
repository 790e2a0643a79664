//! Two rolls against each other: opposed, which has a winner, or differential, which counts levels.

use std::cmp::Ordering;

use astragal_dice::chance::{Chance, Log};

use super::task::Prospect;
use super::{Checks, Luck, Standing, Task};
use crate::name::counted;
use crate::{Name, Note, Outcome, Troupe, seen};

const SIDES: [Outcome; 2] = ["first", "second"];
const DRAW: Outcome = "draw";

/// Each side's part. The first is last, so that the outcome is reported as theirs.
const PARTS: [usize; 2] = [1, 0];

impl Checks {
    /// The chances of a contest, once any excess has been taken off them all.
    pub fn contested<const N: usize>(&self, chances: [i32; N]) -> [i32; N] {
        let excess =
            self.contest_ceiling.zip(chances.iter().max()).map_or(0, |(ceiling, best)| (best - ceiling).max(0));
        chances.map(|chance| (chance - excess).max(0))
    }

    /// By how many levels the first betters the second. It takes a success to gain any.
    pub fn differential(&self, levels: [Name; 2]) -> i32 {
        let [first, second] = levels.map(|level| &self.levels[level]);
        if first.succeeds || second.succeeds { first.rank - second.rank } else { 0 }
    }
}

impl<C: Chance, L: Log<(usize, Note)>> Troupe<'_, C, L> {
    pub(super) fn oppose(&mut self, tasks: &[Task; 2], differential: bool, luck: [Option<Luck>; 2]) -> Outcome {
        if let Some(unable) = self.with(PARTS[0], |actor| actor.unfit_for(&tasks[0])) {
            return unable;
        }
        self.with(PARTS[1], |actor| actor.strain_at(tasks[1].of));
        let checks = &self.parts[0].0.rules.checks;
        let (tries, faces) = match [0, 1].map(|side| self.figure(PARTS[side]).prospect(&tasks[side])) {
            [Prospect::Roll(first), Prospect::Roll(second)] => {
                self.roll_both(tasks, [first, second], luck, differential)
            }
            _ => (
                [0, 1].map(|side| self.with(PARTS[side], |actor| actor.try_task(&tasks[side], luck[side]))),
                Ordering::Equal,
            ),
        };
        let levels = tries.map(|(level, _)| level);
        let lead = checks.differential(levels);
        let by_face = checks.higher_roll_wins && !differential && checks.levels[levels[0]].succeeds;
        let winner = match lead.cmp(&0).then(if by_face { faces } else { Ordering::Equal }) {
            Ordering::Greater => Some(0),
            Ordering::Less => Some(1),
            Ordering::Equal => None,
        };
        self.with(PARTS[winner.unwrap_or(0)], |actor| {
            actor.tell(|me| match winner.map(|side| tasks[side].of) {
                Some(of) if differential => (
                    format!("{me}'s {of} is ahead by {}.", counted(lead.abs(), "level")),
                    seen!("{}'s {} is ahead.", me, of),
                )
                    .into(),
                Some(of) if lead == 0 => seen!("{}'s {} wins, with the higher roll.", me, of).into(),
                Some(of) => seen!("{}'s {} wins.", me, of).into(),
                None => Note::from(seen!("Neither has the better of it.")),
            })
        });
        for (side, (level, chance)) in tries.into_iter().enumerate() {
            self.with(PARTS[side], |actor| actor.conclude_alone(&tasks[side], chance, level));
        }
        match winner.map(|side| SIDES[side]) {
            Some(side) if differential => Name::new(&format!("{side} by {}", lead.abs())).as_str(),
            side => side.unwrap_or(DRAW),
        }
    }

    /// Each side's level and the chance that it was rolled at, and how the first die compares with the second.
    fn roll_both(
        &mut self,
        tasks: &[Task; 2],
        chances: [i32; 2],
        luck: [Option<Luck>; 2],
        differential: bool,
    ) -> ([(Name, Option<i32>); 2], Ordering) {
        let checks = &self.parts[0].0.rules.checks;
        let cut = checks.contested(chances);
        let scales = [0, 1].map(|side| checks.scale(cut[side], self.figure(PARTS[side]).handicap_for(&tasks[side])));
        let asks = [0, 1].map(|side| self.parts[PARTS[side]].0.ask(&tasks[side].of));
        // Where luck may come into it, the faces matter and not just their order.
        let is_lucky = luck != [None; 2];
        let read =
            |side: usize, face| (scales[side].level(face), scales[side].throw(face).sprung, is_lucky.then_some(face));
        let (first, second, mut faces) =
            self.chance.opposed(asks[0], |face| read(0, face), asks[1], |face| read(1, face));
        let mut rolls = [scales[0].grade(first.total), scales[1].grade(second.total)];
        for (side, (throw, level, _)) in rolls.into_iter().enumerate() {
            self.with(PARTS[side], |actor| {
                actor.tell(|me| {
                    let cut =
                        if cut[side] == chances[side] { String::new() } else { format!(", cut to {}", cut[side]) };
                    (
                        format!("{me}, {}{cut}: {throw}: {level}.", me.working(&tasks[side])),
                        seen!("{}, {}: {}.", me, tasks[side].of, level),
                    )
                })
            });
        }
        // Whoever is behind decides first.
        let order = if rolls[0].2 > rolls[1].2 { [1, 0] } else { [0, 1] };
        for side in order.into_iter().filter(|_| is_lucky) {
            let theirs = rolls[1 - side].2;
            let rival = if differential { Standing { face: 0, ..theirs } } else { theirs };
            let both = (rolls[side], Some(rival));
            rolls[side] = self.with(PARTS[side], |actor| actor.try_luck(&tasks[side], cut[side], both, luck[side]));
            faces = rolls[0].2.face.cmp(&rolls[1].2.face);
        }
        for side in [0, 1] {
            self.with(PARTS[side], |actor| actor.heed_roll(rolls[side].0, Some(tasks[side].of)));
        }
        ([0, 1].map(|side| (rolls[side].1, Some(cut[side]))), faces)
    }
}
