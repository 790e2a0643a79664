//! A shot into a crowd that hits the wrong one.

use astragal_dice::Dice;
use astragal_dice::chance::{Ask, Chance, Log};

use crate::checks::Throw;
use crate::combat::play::Play;
use crate::combat::swing::Swing;
use crate::combat::{Attack, Report};
use crate::seen;

impl<C: Chance, L: Log<Report>> Play<'_, C, L> {
    /// A shot that has missed only for the crowd, and on which no luck was wagered, hits one of those by its target.
    pub(super) fn stray(&mut self, attack: &Attack, swing: &Swing, throw: Throw) {
        let (arena, &Attack { by, at, .. }) = (self.arena, attack);
        let (checks, is_plain) = (&arena.rules.checks, attack.luck[0].is_none() && !self.gambled.contains(&at));
        let roll = swing.clear.filter(|_| is_plain).map(|chance| checks.regraded(throw, chance));
        let Some(roll) = roll.filter(|(_, level, _)| checks.levels[*level].succeeds) else { return };
        let is_by =
            |seat: &usize| ![by, at].contains(seat) && self.of(*seat).is_in() && self.bout.distance(at, *seat) == 0;
        let crowd: Vec<_> = (0..self.bout.fighters.len()).filter(is_by).collect();
        let face = match crowd.len() {
            0 => return self.tell(by, |me| seen!("{}'s shot hits someone in the crowd.", me)),
            1 => 1,
            many => self.chance.roll(Ask { who: self.name(by), purpose: &"bystander" }, &Dice::die(many as u32)),
        };
        let attack = Attack { stray: true, ..Attack::plain(by, crowd[face as usize - 1]) };
        let other = self.name(attack.at);
        self.say(by, |me| seen!("{}'s shot strays toward {}.", me, other));
        self.exchange(&attack, &self.bout.swing(arena, &attack, swing.weapon), Some(roll));
    }
}
