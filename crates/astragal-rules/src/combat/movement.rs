//! Where fighters stand, how far they can go, and what going there costs them.

use astragal_dice::chance::{Chance, Log};
use schemars::JsonSchema;
use serde::Deserialize;

use super::bout::Flags;
use super::play::Play;
use super::{Arena, Attack, Bout, OfMovement, OfRank, Report, SituationName};
use crate::amount::Distance;
use crate::characters::AttributeName;
use crate::formula::{Formula, ratio};
use crate::gear::ItemName;
use crate::name::counted;
use crate::{Name, Seen, Table, seen};

/// In metres.
#[derive(Debug, Deserialize, JsonSchema)]
pub struct Movement {
    /// The attribute that is a fighter's movement.
    pub attribute: AttributeName,
    /// The metres that a fighter covers in a turn of nothing else.
    pub run: Formula<OfMovement>,
    /// The actions that it takes to move further than a step or any of the paces; one, if left out.
    pub run_actions: Option<u8>,
    /// The metres that a fighter covers at no cost, in a turn that ends with a blow.
    pub step: Formula<OfMovement>,
    /// The metres that someone on the ground covers in a turn; none, if left out.
    pub crawl: Option<Formula<OfMovement>>,
    /// Longer moves that still end with a blow, but a later one, from the shortest up.
    #[serde(default)]
    pub paces: Table<Pace>,
    /// A run that ends in a blow.
    pub charge: Option<Charge>,
}

#[derive(Debug, Deserialize, JsonSchema)]
pub struct Pace {
    /// The most metres that a move at this pace covers.
    pub up_to: Formula<OfMovement>,
    /// What a fighter's `rank` becomes after a move at this pace.
    pub rank: Formula<OfRank>,
    /// The actions that a move at this pace takes up.
    #[serde(default)]
    pub actions: u8,
}

#[derive(Debug, Deserialize, JsonSchema)]
pub struct Charge {
    /// The metres that a charge can cover.
    pub reach: Formula<OfMovement>,
    /// The least ground over which tactics charge.
    #[serde(default)]
    pub run_up: Distance,
    /// The situation that a charge is rolled in.
    pub situation: SituationName,
    /// The steps by which a charge raises the weapon's size and the damage bonus.
    pub steps: u8,
    /// Further steps up the damage bonus, for a charger with more than two legs.
    #[serde(default)]
    pub many_legs: u8,
    /// A rider who charges has their mount's damage bonus, if that is the greater.
    #[serde(default)]
    pub mounts_bonus: bool,
    /// The weapons that are of use only in a mounted charge.
    #[serde(default)]
    pub couched: Vec<ItemName>,
    /// What a weapon lists in its `effects` if it can be set against a charge, to use the charger's bonus.
    pub set: Option<Name>,
}

/// A move at a pace that leaves time for a blow.
#[derive(Clone, Copy)]
pub(super) struct Hurry {
    pace: usize,
    /// The ranks by which it puts the blow off.
    delay: u8,
}

impl Bout {
    pub(super) fn distance(&self, a: usize, b: usize) -> i32 {
        self.fighters[a].stance.distance(&self.fighters[b].stance)
    }

    /// The metres that one must cover to get at another, which is more than anyone can if it would take wings.
    pub(super) fn gap(&self, arena: &Arena, seat: usize, foe: usize) -> i32 {
        let is_level = self.fighters[seat].stance.height == self.fighters[foe].stance.height;
        if is_level || self.flight(arena, seat).is_some() { self.distance(seat, foe) } else { i32::MAX }
    }

    /// How far a way of moving takes them, on whatever bears them.
    pub(super) fn reach(&self, arena: &Arena, seat: usize, way: &Formula<OfMovement>) -> i32 {
        let (fighter, steed) = (&self.fighters[seat], self.steed(arena, seat));
        let is_held = |seat: usize| self.fighters[seat].has(Flags::HELD);
        if is_held(seat)
            || steed.and_then(|it| it.seat).is_some_and(is_held)
            || !fighter.body.up
            || (fighter.is_prone() && steed.is_none())
        {
            return 0;
        }
        let aloft = (fighter.stance.height > 0).then(|| self.flying_speed(arena, seat)).flatten();
        way.given(&[ratio(aloft.unwrap_or_else(|| self.ground_speed(arena, seat)))]).clamp(0, i16::MAX.into())
    }

    pub(super) fn ground_speed(&self, arena: &Arena, seat: usize) -> i32 {
        let of = |seat: usize| self.fighters[seat].acting().kit.movement;
        self.steed(arena, seat).map_or_else(|| of(seat), |steed| steed.seat.map_or(steed.movement, of))
    }

    fn is_slow(&self, arena: &Arena, seat: usize) -> bool {
        arena.load(&self.fighters[seat].body.kit).slow && self.steed(arena, seat).is_none()
    }

    /// How far they can go at no cost, in a turn that ends with a blow.
    pub(super) fn stride(&self, arena: &Arena, seat: usize) -> i32 {
        if self.is_slow(arena, seat) { 0 } else { self.reach(arena, seat, &arena.combat().movement.step) }
    }

    /// The move that would bring them to a foe in time to strike this round, if it takes more than a stride.
    pub(super) fn hurry(&self, arena: &Arena, seat: usize, foe: usize) -> Option<Hurry> {
        let (fighter, combat, gap) = (&self.fighters[seat], arena.combat(), self.gap(arena, seat, foe));
        let at = combat.movement.paces.rows().position(|pace| gap <= self.reach(arena, seat, &pace.up_to))?;
        let (pace, sense) = (combat.movement.paces.nth(at).1, combat.turns.sense());
        let rank = self.close_rank(arena, seat).0;
        let delay = (pace.rank.given(&[ratio(rank * sense)]) * sense - rank).clamp(1, u8::MAX.into());
        let is_fresh = (fighter.stance.turns, fighter.stance.delay) == (0, 0) && !self.is_slow(arena, seat);
        (is_fresh && pace.actions < fighter.actions_left() && combat.turns.has_room_for(rank + delay))
            .then_some(Hurry { pace: at, delay: delay as u8 })
    }

    /// Each distance that a turn of nothing else can cover, from the shortest, with the actions that it takes.
    fn dashes(&self, arena: &Arena, seat: usize) -> impl Iterator<Item = (i32, u8)> {
        let movement = &arena.combat().movement;
        let paces = movement.paces.rows().map(|pace| (&pace.up_to, pace.actions));
        let ways =
            [(&movement.step, 1)].into_iter().chain(paces).chain([(&movement.run, movement.run_actions.unwrap_or(1))]);
        ways.map(move |(way, actions)| (self.reach(arena, seat, way), actions.max(1)))
    }

    /// The farthest that they can go with a turn, and keep some actions if that lets them move at all.
    pub(super) fn dash(&self, arena: &Arena, seat: usize, kept: u8) -> i32 {
        let spare = self.fighters[seat].actions_left().saturating_sub(kept).max(1);
        let open = self.dashes(arena, seat).filter(|(_, actions)| *actions <= spare);
        open.map(|(metres, _)| metres).max().filter(|metres| *metres > 0).unwrap_or_else(|| self.crawl(arena, seat))
    }

    /// How far they can go with a turn if they are on the ground.
    fn crawl(&self, arena: &Arena, seat: usize) -> i32 {
        let fighter = &self.fighters[seat];
        let can = fighter.body.up && fighter.is_prone() && !fighter.has(Flags::HELD) && fighter.body.kit.movement > 0;
        let crawl = arena.combat().movement.crawl.as_ref().filter(|_| can);
        crawl.map_or(0, |crawl| crawl.given(&[ratio(fighter.body.kit.movement)]).clamp(0, i16::MAX.into()))
    }

    /// Whether moving would bring them any nearer to a foe.
    pub(super) fn can_near(&self, arena: &Arena, seat: usize, foe: usize) -> bool {
        self.fighters[seat].stance.at != self.fighters[foe].stance.at || self.gap(arena, seat, foe) < i32::MAX
    }
}

impl<C: Chance, L: Log<Report>> Play<'_, C, L> {
    /// Puts someone at a point and a height, along with whoever they ride or carry.
    pub fn place(&mut self, seat: usize, at: i32, height: i32) {
        let (at, height) = (at.clamp(i16::MIN.into(), i16::MAX.into()) as i16, height.clamp(0, i16::MAX.into()) as i16);
        for seat in self.bout.team(self.arena, seat) {
            (self.stance(seat).at, self.stance(seat).height) = (at, height);
        }
    }

    /// Moves up to so many metres toward someone.
    pub fn advance(&mut self, seat: usize, other: usize, most: i32) {
        let (from, to) = (self.of(seat).stance, self.of(other).stance);
        let toward =
            |from: i16, to: i16, most: i32| i32::from(from) + (i32::from(to) - i32::from(from)).clamp(-most, most);
        let climb = if self.bout.gap(self.arena, seat, other) < i32::MAX { most } else { 0 };
        self.place(seat, toward(from.at, to.at, most), toward(from.height, to.height, climb));
        let (left, other) = (self.bout.distance(seat, other), self.name(other));
        if left > 0 {
            self.say(seat, |me| {
                (format!("{me} closes to {left} m from {other}."), seen!("{} draws nearer to {}.", me, other))
            });
        } else {
            self.say(seat, |me| seen!("{} closes with {}.", me, other));
        }
    }

    /// Moves so many metres toward their own side's rear, or if that is less than nothing, away from it.
    pub fn shift(&mut self, seat: usize, metres: i32) {
        let (stance, back) = (self.of(seat).stance, if self.arena.fighters[seat].side == 0 { -metres } else { metres });
        self.place(seat, i32::from(stance.at) + back, stance.height.into());
    }

    pub fn fall_back(&mut self, seat: usize, metres: i32) {
        self.shift(seat, metres);
        self.say(seat, |me| (format!("{me} is now {metres} m further back."), seen!("{} is now further back.", me)));
    }

    /// Takes what a move of so many metres costs, beyond the action that any turn does.
    pub fn pay_for(&mut self, seat: usize, metres: i32) {
        let cost = self.bout.dashes(self.arena, seat).find(|(most, _)| metres <= *most).map_or(1, |(_, cost)| cost);
        if cost > 1 {
            (1..cost).for_each(|_| self.bout.fighters[seat].spend());
            self.say(seat, |me| format!("{me} gives {} to a move of {metres} m.", counted(cost, "action")));
        }
    }

    /// The run of so many metres with which a charge begins.
    pub fn rush(&mut self, &Attack { by, at, dive, .. }: &Attack, metres: i32) {
        let (to, foe) = (self.of(at).stance, self.name(at));
        let on = self.bout.steed(self.arena, by).map(|steed| steed.name);
        self.place(by, to.at.into(), to.height.into());
        self.stance(by).flags |= if dive { Flags::DIVED } else { Flags::empty() };
        self.say(by, |me| {
            let (how, on) = (if dive { "dives" } else { "charges" }, Seen::from(on.map(|it| seen!(", on {}", it))));
            let far = if metres > 0 { format!(" {metres} m") } else { String::new() };
            (format!("{me} {how}{far} at {foe}{on}."), seen!("{} {} at {}{}.", me, how, foe, on))
        });
    }

    /// A charge that began at one point carries on for so many metres.
    pub fn ride_past(&mut self, seat: usize, from: i16, metres: i32) {
        let now = self.of(seat).stance;
        match (i32::from(now.at) - i32::from(from)).signum() {
            0 => self.shift(seat, -metres),
            way => self.place(seat, i32::from(now.at) + way * metres, now.height.into()),
        }
        self.say(seat, |me| (format!("{me} carries on {metres} m past."), seen!("{} carries on past.", me)));
    }

    /// Comes up to a foe, and keeps the blow for a later rank.
    pub fn hurry(&mut self, seat: usize, foe: usize, Hurry { pace, delay }: Hurry) {
        let (arena, metres) = (self.arena, self.bout.distance(seat, foe));
        let ((name, pace), to) = (arena.combat().movement.paces.nth(pace), self.of(foe).stance);
        (0..pace.actions).for_each(|_| self.bout.fighters[seat].spend());
        self.place(seat, to.at.into(), to.height.into());
        self.stance(seat).delay = delay;
        let (foe, (called, rank)) = (self.name(foe), self.bout.rank_as_said(arena, seat));
        self.say(seat, |me| {
            (
                format!("{me} makes a {name} of {metres} m to {foe}, and strikes on {called} {rank}."),
                seen!("{} closes with {}.", me, foe),
            )
        });
    }
}
