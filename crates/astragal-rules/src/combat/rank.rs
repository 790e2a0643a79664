//! Who acts when.

use astragal_dice::Dice;
use astragal_dice::chance::{Chance, Log};
use schemars::JsonSchema;
use serde::Deserialize;

use super::bout::{Fighting, Flags};
use super::play::Play;
use super::{Arena, Bout, OfRank, OfTurn, Report};
use crate::characters::AttributeName;
use crate::formula::{Formula, ratio, scope};
use crate::gear::ItemName;
use crate::{Name, seen};

scope!(OfSpell, personal: true, "points");

/// Who acts when, and how often.
#[derive(Debug, Deserialize, JsonSchema)]
pub struct Turns {
    /// A fighter's place in the order; `weapon` is its rank, and `armour` the thickest that is worn.
    pub rank: Formula<OfTurn>,
    /// What a place in the order is called, such as strike rank.
    pub called: Name,
    /// The attribute that, with any fatigue, is `bonus` in the formulas for the order.
    pub bonus: Option<AttributeName>,
    /// The die that each fighter rolls once in a fight, and adds to their rank.
    pub die: Option<Dice>,
    /// The lowest rank acts first, in place of the highest.
    #[serde(default)]
    pub lowest_first: bool,
    /// The last rank of a round; no blow can be put off past it.
    pub last: Option<i32>,
    /// What breaks a tie in rank, higher first; foes who are still equal strike together.
    pub tie: Formula<OfTurn>,
    /// The actions in a round, for attacks and defences alike; with no `action_points` either, no limit.
    pub actions: Option<u8>,
    /// The attribute that gives a fighter's actions in a round, in place of `actions`.
    pub action_points: Option<AttributeName>,
    /// Everyone gets another turn for as long as they have actions left, and not just the one.
    #[serde(default)]
    pub passes: bool,
    /// How a high skill may be split into several attacks.
    pub split: Option<Split>,
    /// Added to the rank of the surprised, who make no attack in the first round.
    #[serde(default)]
    pub surprise: i32,
    /// The ranks that it takes someone who has been shooting to draw a weapon for close work.
    #[serde(default)]
    pub draw: u8,
    /// Drawing it takes a turn.
    #[serde(default)]
    pub draw_takes_a_turn: bool,
    /// What it takes to pick up a weapon; one turn, if left out.
    pub pick_up: Option<PickUp>,
    /// Missiles that can be loosed more than once in a round.
    pub volley: Option<Volley>,
    /// When spells are cast; at the caster's usual rank, if left out.
    pub spells: Option<SpellTime>,
    /// A finished spell can be held ready, for an action each turn, and let go at any moment for none.
    #[serde(default)]
    pub holds_spells: bool,
}

/// A skill above `over` may be split into attacks of at least `least`, each `apart` ranks after the last.
#[derive(Debug, Deserialize, JsonSchema)]
pub struct Split {
    /// The skill above which attacks may be split.
    pub over: i32,
    /// The least chance that each part of a split attack has.
    pub least: std::num::NonZeroU32,
    /// The ranks between one part of a split attack and the next.
    pub apart: i32,
}

#[derive(Debug, Default, Deserialize, JsonSchema)]
#[serde(default)]
pub struct PickUp {
    /// The ranks by which picking up a weapon puts off the fighter's turn, if the round has room for that.
    pub ranks: u8,
    /// The turns in a row that picking up a weapon takes otherwise.
    pub turns: u8,
}

#[derive(Debug, Deserialize, JsonSchema)]
pub struct Volley {
    /// The missiles that are quick enough for it.
    pub weapons: Vec<ItemName>,
    /// The ranks from one shot to the next, by the missile's own `rank`; each shot takes an action.
    pub apart: Formula<OfRank>,
}

#[derive(Debug, Deserialize, JsonSchema)]
pub struct SpellTime {
    /// The rank at which a spell of so many `points` is cast.
    pub rank: Formula<OfSpell>,
    /// What the part of the round is called in which spells are cast, if they all come before any other turn.
    pub phase: Option<Name>,
}

impl Turns {
    /// Turns a rank as the table says it into one of which the least goes first, or back.
    pub(super) fn sense(&self) -> i32 {
        if self.lowest_first { 1 } else { -1 }
    }

    /// The latest that a blow can be put off to, as a rank of which the least goes first.
    fn latest(&self) -> i32 {
        self.last.map_or(i32::MAX, |last| last.saturating_mul(self.sense()))
    }

    pub(super) fn has_room_for(&self, rank: i32) -> bool {
        rank <= self.latest()
    }

    pub(super) fn magic_phase(&self) -> Option<Name> {
        self.spells.as_ref()?.phase
    }
}

/// When someone's next turn comes; the least goes first. It is one word, so that finding the first takes no branches.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Slot(u64);

impl Slot {
    /// Pass 0 is the magic phase. The lowest byte is left for a seat.
    fn new(pass: u8, rank: i32, tie: i32) -> Self {
        const HALF: i32 = 1 << 23;
        let field = |number: i32| (number.clamp(-HALF, HALF - 1) + HALF) as u64;
        Self(u64::from(pass) << 56 | field(rank) << 32 | field(-tie) << 8)
    }
}

impl Bout {
    /// How many attacks their skill is split into: as many as it allows, and the round has room for.
    pub(super) fn parts(&self, arena: &Arena, seat: usize, weapon: u8) -> u8 {
        let (turns, chance) =
            (&arena.combat().turns, self.fighters[seat].acting().kit.wields[usize::from(weapon)].chance);
        let split = turns.split.as_ref().filter(|split| chance > split.over && arena.fighters[seat].tactics.splits);
        split.map_or(1, |split| {
            let room = turns.latest().saturating_sub(self.rank(arena, seat).0) / split.apart.max(1);
            ((chance as u32 / split.least) as i32).min(room.saturating_add(1)).clamp(1, 10) as u8
        })
    }

    /// Their rank, the sooner the lower; and what breaks a tie, the sooner the higher.
    #[inline]
    pub(super) fn rank(&self, arena: &Arena, seat: usize) -> (i32, i32) {
        let fighter = &self.fighters[seat];
        let (rank, tie) = match self.missile_in_hand(arena, seat) {
            Some(weapon) => {
                let (rank, tie) = fighter.acting().kit.wields[usize::from(weapon)].rank;
                (rank + i32::from(fighter.stance.initiative) * arena.combat().turns.sense(), tie)
            }
            None => self.close_rank(arena, seat),
        };
        (rank + i32::from(fighter.stance.delay), tie)
    }

    /// The same with their weapon for close work, before any delay.
    #[inline]
    pub(super) fn close_rank(&self, arena: &Arena, seat: usize) -> (i32, i32) {
        let (fighter, turns) = (&self.fighters[seat], &arena.combat().turns);
        let (rank, tie) = fighter.grip().rank;
        let rank = rank + i32::from(fighter.stance.initiative) * turns.sense();
        if fighter.has(Flags::SHOOTING) {
            return ((rank + i32::from(turns.draw)).min(turns.latest()).max(rank), tie);
        }
        (rank, tie)
    }

    /// What a rank is called, and theirs as the table says it.
    pub(super) fn rank_as_said(&self, arena: &Arena, seat: usize) -> (Name, i32) {
        let turns = &arena.combat().turns;
        (turns.called, self.rank(arena, seat).0 * turns.sense())
    }

    /// When they next act this round, if they do.
    #[inline]
    pub(super) fn slot(&self, arena: &Arena, seat: usize) -> Option<Slot> {
        let (fighter, entrant, turns) = (&self.fighters[seat], &arena.fighters[seat], &arena.combat().turns);
        let taken = fighter.stance.turns;
        let is_again = !turns.passes && taken > 0;
        if !fighter.can_act() || (is_again && !fighter.acting().kit.may_split) {
            return None;
        }
        let (rank, tie) = self.rank(arena, seat);
        if is_again {
            let weapon = self.missile_in_hand(arena, seat).or(fighter.grip().close)?;
            let later = turns.split.as_ref()?.apart.saturating_mul(taken.into());
            return (taken < self.parts(arena, seat, weapon)).then(|| Slot::new(1, rank.saturating_add(later), tie));
        }
        if fighter.actions_left() == 0 || (fighter.stance.delay > 0 && !turns.has_room_for(rank)) {
            return None;
        }
        let pass = taken.saturating_add(1);
        match entrant.times_spells.then(|| self.spell_in_mind(arena, seat)).flatten() {
            Some(spell) => {
                let rank = fighter.body.kit.spell_ranks[usize::from(spell)] + i32::from(fighter.stance.delay);
                Some(Slot::new(if turns.magic_phase().is_some() { 0 } else { pass }, rank, tie))
            }
            None => Some(Slot::new(pass, rank, tie)),
        }
    }

    /// Whose turn it is; nobody's once the round is over.
    pub(super) fn next(&self, arena: &Arena) -> Option<usize> {
        let placed = |seat| self.slot(arena, seat).map_or(u64::MAX, |Slot(slot)| slot | seat as u64);
        (0..self.fighters.len())
            .map(placed)
            .min()
            .filter(|first| *first < u64::MAX)
            .map(|first| usize::from(first as u8))
    }

    /// Whether spells have a phase of their own, and something else has been done this round.
    pub(super) fn is_late_for_magic(&self, arena: &Arena) -> bool {
        let has_acted = |it: &Fighting| (it.stance.turns > 0 && !it.has(Flags::CAST)) || it.stance.delay > 0;
        arena.combat().turns.magic_phase().is_some() && self.fighters.iter().any(has_acted)
    }
}

impl<C: Chance, L: Log<Report>> Play<'_, C, L> {
    /// Puts their turn off by so many ranks, if the round has room for that; whether it has.
    pub fn put_off(&mut self, seat: usize, ranks: i32) -> bool {
        let delay = u8::try_from(ranks).ok().and_then(|ranks| self.of(seat).stance.delay.checked_add(ranks));
        let fits = ranks > 0 && self.arena.combat().turns.has_room_for(self.bout.rank(self.arena, seat).0 + ranks);
        delay.filter(|_| fits).map(|delay| self.stance(seat).delay = delay).is_some()
    }

    /// Someone who has loosed a quick missile, after some `delay`, gets another turn if there is time and an action.
    pub fn nock(&mut self, seat: usize, weapon: u8, delay: u8) {
        let (arena, fighter) = (self.arena, self.of(seat));
        let Some(volley) = arena.combat().turns.volley.as_ref().filter(|_| arena.arms(seat, weapon).0.quick) else {
            return;
        };
        let is_free = fighter.is_in() && fighter.actions_left() > 0 && self.bout.slot(arena, seat).is_none();
        let is_armed = self.bout.missile_in_hand(arena, seat) == Some(weapon) && fighter.stance.turns == 1;
        let own = fighter.body.kit.wields[usize::from(weapon)].rank.0 * arena.combat().turns.sense();
        let ranks = volley.apart.given(&[ratio(own)]).max(1) + i32::from(delay) - i32::from(fighter.stance.delay);
        if is_free && is_armed && self.put_off(seat, ranks) {
            self.stance(seat).turns = 0;
            let (called, rank) = self.bout.rank_as_said(arena, seat);
            self.say(seat, |me| {
                (format!("{me} can shoot again on {called} {rank}."), seen!("{} readies another shot.", me))
            });
        }
    }
}
