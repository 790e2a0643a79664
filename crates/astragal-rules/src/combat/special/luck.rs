//! Points of luck in a fight.

use astragal_dice::Dice;
use astragal_dice::chance::{Ask, Chance, Log};

use crate::amount::bounded;
use crate::checks::{Graded, Luck, Standing, Try};
use crate::combat::bout::Flags;
use crate::combat::change::Change;
use crate::combat::kit::Kit;
use crate::combat::play::Play;
use crate::combat::swing::Swing;
use crate::combat::{Arena, Attack, Bout, Gamble, Report};
use crate::condition::Mark;
use crate::{DONE, Outcome, seen};

impl Bout {
    pub(in crate::combat) fn has_luck(&self, arena: &Arena, seat: usize) -> bool {
        arena.rules.checks.luck().is_some_and(|luck| self.fighters[seat].body.look(arena, |me| me.left(luck) > 0))
    }
}

impl<C: Chance, L: Log<Report>> Play<'_, C, L> {
    fn may_gamble(&self, seat: usize) -> bool {
        !self.gambled.contains(&seat) && self.bout.has_luck(self.arena, seat)
    }

    pub fn spend_luck(&mut self, seat: usize) {
        self.gambled.push(seat);
        self.arena
            .rules
            .checks
            .luck()
            .into_iter()
            .for_each(|luck| self.change(seat, Change::Mark(Mark::Spent(luck), 1)));
    }

    pub fn roll_defence(&mut self, swing: &Swing, chance: i32, gamble: Option<Gamble>) -> Graded {
        let roll = self.roll_blow(&swing.at, "defence", chance, gamble);
        self.heed_blow(swing, swing.at.seat, roll)
    }

    fn heed_blow(&mut self, swing: &Swing, seat: usize, roll: Graded) -> Graded {
        self.heed_roll(seat, roll.0.sprung, Some(swing.skill_of(self.arena, seat)));
        roll
    }

    /// Rolls an attack or a defence, and spends a point of luck on a failure if that is wanted and can be done.
    fn roll_blow(&mut self, kit: &Kit, purpose: &str, chance: i32, gamble: Option<Gamble>) -> Graded {
        let (arena, seat) = (self.arena, kit.seat);
        let (checks, ask) = (&arena.rules.checks, Ask { who: self.name(seat), purpose: &purpose });
        let Some(Gamble::Own(luck)) = gamble.filter(|_| self.may_gamble(seat)) else {
            return checks.standing(self.chance, ask, chance, kit.handicap);
        };
        let first = checks.first_try(self.chance, ask, chance, kit.handicap);
        let Some(second) = checks.second_try(self.chance, ask, chance, (first, None), luck) else { return first };
        self.say(seat, |me| {
            format!("{me} spends a point of luck on the {purpose}, which was {}: {}.", first.0, first.1)
        });
        self.spend_luck(seat);
        second
    }

    /// Rolls to beat a foe's roll. If they lose and are `lucky`, the digits are swapped if that wins, and else it is
    /// rolled again; otherwise any standing wager holds.
    pub(super) fn resist(&mut self, seat: usize, ask: Ask, chance: i32, rival: Standing, lucky: bool) -> Try {
        let (checks, handicap) = (&self.arena.rules.checks, self.of(seat).body.kit.handicap.painless());
        let wager = self.of(seat).body.look(self.arena, |me| me.wager());
        if !(lucky || wager.is_some()) || !self.may_gamble(seat) {
            return checks.beat(self.chance, ask, chance, handicap, Some(rival));
        }
        let wins = |roll: &Graded| checks.levels[roll.1].succeeds && roll.2 > rival;
        let first = checks.first_try(self.chance, ask, chance, handicap);
        let mut again = |luck| checks.second_try(self.chance, ask, chance, (first, Some(rival)), luck);
        let second = match wager.filter(|_| !lucky) {
            Some(luck) => again(luck),
            None => again(Luck::Swap).filter(wins).or_else(|| again(Luck::Reroll)),
        };
        if second.is_some() {
            self.say(seat, |me| format!("{me} spends a point of luck on resisting, which was {}: lost.", first.0));
            self.spend_luck(seat);
        }
        let roll = second.unwrap_or(first);
        Try { throw: roll.0, made: wins(&roll) }
    }

    /// Rolls an attack, and again if its target spends luck on that.
    pub fn roll_attack(&mut self, attack: &Attack, swing: &Swing, chance: i32) -> Graded {
        let (throw, level, standing) = match (swing.clear, attack.luck[0]) {
            // By how much it misses will matter.
            (Some(_), None) => {
                let ask = Ask { who: self.name(attack.by), purpose: &"attack" };
                self.arena.rules.checks.first_try(self.chance, ask, chance, swing.by.handicap)
            }
            (_, luck) => self.roll_blow(&swing.by, "attack", chance, luck),
        };
        let hits = self.arena.rules.checks.levels[level].succeeds;
        if attack.luck[1] != Some(Gamble::Attack) || !hits || !self.may_gamble(attack.at) {
            return self.heed_blow(swing, attack.by, (throw, level, standing));
        }
        self.say(attack.at, |me| {
            format!("{me} spends a point of luck against the attack, which was {throw}: {level}.")
        });
        self.spend_luck(attack.at);
        let again = self.roll_blow(&swing.by, "attack", chance, None);
        self.heed_blow(swing, attack.by, again)
    }

    /// The weapon's own damage, once either side has spent luck on a roll that was worse for them than the average.
    pub(super) fn gamble_on_damage(&mut self, attack: &Attack, dice: &Dice, mut rolled: i32) -> i32 {
        for (side, (seat, sense)) in [(attack.by, -1), (attack.at, 1)].into_iter().enumerate() {
            let is_bad = (2 * i64::from(rolled) - dice.min() - dice.max()).signum() == sense;
            if attack.luck[side] == Some(Gamble::Damage) && is_bad && self.may_gamble(seat) {
                self.say(seat, |me| format!("{me} spends a point of luck on the damage, which was {rolled}."));
                self.spend_luck(seat);
                rolled = bounded(self.chance.roll(Ask { who: self.name(attack.by), purpose: &"damage" }, dice));
            }
        }
        rolled
    }

    /// Someone whom a wound has put down gets one more turn.
    pub fn buy_last_action(&mut self, seat: usize) -> Outcome {
        let fighter = self.of(seat);
        if fighter.body.condition.dead || fighter.body.damage == 0 || fighter.has(Flags::SPENT) {
            return self.refuse(seat, "can buy a last action only once, and only while down with a wound");
        }
        if !self.bout.has_luck(self.arena, seat) {
            return self.refuse(seat, "has no luck to buy a last action with");
        }
        self.spend_luck(seat);
        self.set(seat, Flags::OWED | Flags::SPENT, true);
        let fighter = &mut self.bout.fighters[seat];
        (fighter.stance.turns, fighter.stance.spent, fighter.before) = (0, 0, Some(fighter.body.clone()));
        self.tell(seat, |me| {
            (format!("{me} spends a point of luck on one last action."), seen!("{} rouses for one last action.", me))
        });
        DONE
    }
}
