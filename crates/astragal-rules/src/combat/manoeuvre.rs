//! What a fighter can do besides attack.

use astragal_dice::chance::{Chance, Log};

use super::bout::Flags;
use super::play::Play;
use super::{Arena, Bout, Report};
use crate::{DONE, Outcome, seen};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Manoeuvre {
    Stand,
    /// Pick up a weapon, or load one.
    Ready,
    /// Take a weapon for close work in hand, after shooting.
    Draw,
    Close,
    Withdraw,
    /// Take to the air, or go higher.
    Climb,
    Descend,
    /// Get free of a grip, a net, or a weapon that was left in them.
    Struggle,
    /// Pull on a weapon that has just entangled a foe.
    Trip,
    Outmanoeuvre,
    /// For the whole round.
    Aim,
    Brace,
    Ward,
    /// Throw oneself flat.
    Drop,
    /// Buy one more action, or for someone who is down, a last one.
    Luck,
    Wait,
    Flee,
    Yield,
}

impl Manoeuvre {
    pub const ALL: [(&str, Self); 18] = [
        ("stand", Self::Stand),
        ("ready", Self::Ready),
        ("draw", Self::Draw),
        ("close", Self::Close),
        ("withdraw", Self::Withdraw),
        ("climb", Self::Climb),
        ("descend", Self::Descend),
        ("struggle", Self::Struggle),
        ("trip", Self::Trip),
        ("outmanoeuvre", Self::Outmanoeuvre),
        ("aim", Self::Aim),
        ("brace", Self::Brace),
        ("ward", Self::Ward),
        ("drop", Self::Drop),
        ("luck", Self::Luck),
        ("wait", Self::Wait),
        ("flee", Self::Flee),
        ("yield", Self::Yield),
    ];

    /// Those that are always open would only lengthen every prompt.
    pub(super) fn is_worth_offering(self) -> bool {
        !matches!(self, Self::Flee | Self::Yield | Self::Brace | Self::Aim | Self::Withdraw | Self::Drop)
    }

    /// Whether it covers ground, and so can be told how much.
    pub fn is_a_move(self) -> bool {
        matches!(self, Self::Close | Self::Withdraw | Self::Climb | Self::Descend)
    }

    pub(super) fn takes_a_turn(self) -> bool {
        !matches!(self, Self::Ward | Self::Luck | Self::Yield)
    }
}

impl Bout {
    /// Why a manoeuvre makes no sense for them now, if it doesn't.
    pub(super) fn forbids(&self, arena: &Arena, seat: usize, act: Manoeuvre) -> Option<&'static str> {
        let (fighter, combat) = (&self.fighters[seat], arena.combat());
        let moves = || self.reach(arena, seat, &combat.movement.run) > 0;
        let has_shield = || {
            fighter.grip().has_free_hand
                && (0..)
                    .zip(&arena.fighters[seat].weapons)
                    .any(|(at, it)| it.arms.wards > 0 && self.can_use(arena, seat, at))
        };
        let luck = || self.has_luck(arena, seat);
        let (holds, why) = match act {
            Manoeuvre::Stand => (fighter.has(Flags::PRONE) && !fighter.body.lame, "is standing already, or cannot"),
            Manoeuvre::Ready => {
                (fighter.lacks_weapon() || fighter.stance.loading > 0, "has nothing to pick up or load")
            }
            Manoeuvre::Close => {
                let is_apart = |foe| self.distance(seat, foe) > 0 && self.can_near(arena, seat, foe);
                (
                    self.target(arena, seat).is_some_and(is_apart) && self.dash(arena, seat, 0) > 0,
                    "is as close as they can get, or cannot move",
                )
            }
            Manoeuvre::Climb => (self.flight(arena, seat).is_some() && !fighter.has(Flags::HELD), "cannot fly"),
            Manoeuvre::Descend => (fighter.stance.height > 0, "is on the ground already"),
            Manoeuvre::Withdraw => (self.dash(arena, seat, 0) > 0, "cannot move"),
            Manoeuvre::Flee => (moves(), "cannot move"),
            Manoeuvre::Struggle => (
                fighter.has(Flags::HELD | Flags::ENTANGLED) || fighter.stance.hampered > 0,
                "has nothing to get free of",
            ),
            Manoeuvre::Draw => {
                (combat.turns.draw_takes_a_turn && fighter.has(Flags::SHOOTING), "has no need to draw a weapon")
            }
            Manoeuvre::Trip => (self.tug(arena, seat).is_some(), "has not just entangled anyone who is standing"),
            Manoeuvre::Outmanoeuvre => (
                combat.special.is_some() && moves() && self.foes(arena, seat).count() > 1,
                "cannot outmanoeuvre anyone",
            ),
            Manoeuvre::Aim if combat.missiles.aiming == 0 => (false, "gains nothing by aiming under these rules"),
            Manoeuvre::Aim => (
                arena.fighters[seat].shoots && fighter.stance.turns == 0,
                "needs a missile weapon and the whole round to aim",
            ),
            Manoeuvre::Brace => (combat.knockback.is_some(), "has nothing to brace against"),
            Manoeuvre::Ward => {
                (!fighter.has(Flags::WARDING) && has_shield(), "has no shield to ward with, or is warding already")
            }
            Manoeuvre::Luck => (
                fighter.actions_left() == 0 && !fighter.has(Flags::LUCKY) && luck(),
                "cannot buy an action with luck now",
            ),
            Manoeuvre::Drop | Manoeuvre::Wait | Manoeuvre::Yield => (true, ""),
        };
        (!holds).then_some(why)
    }
}

impl<C: Chance, L: Log<Report>> Play<'_, C, L> {
    pub(super) fn try_manoeuvre(&mut self, seat: usize, act: Manoeuvre, most: Option<i32>) -> Outcome {
        if let Some(why) = self.bout.forbids(self.arena, seat, act) {
            return self.refuse(seat, why);
        }
        let farthest = self.farthest(seat, act);
        if most.is_some_and(|most| most > farthest) {
            return self.refuse(seat, &format!("can go {farthest} m at most"));
        }
        self.manoeuvre(seat, act, most);
        DONE
    }

    /// The metres that a manoeuvre can cover.
    fn farthest(&self, seat: usize, act: Manoeuvre) -> i32 {
        match act {
            Manoeuvre::Climb | Manoeuvre::Descend => self.bout.flying_speed(self.arena, seat).unwrap_or(0),
            Manoeuvre::Close | Manoeuvre::Withdraw => self.bout.dash(self.arena, seat, 0),
            _ => 0,
        }
    }

    /// A move goes as far as it can, or the `most` that it is told.
    pub fn manoeuvre(&mut self, seat: usize, act: Manoeuvre, most: Option<i32>) {
        let (arena, is_disarmed) = (self.arena, self.of(seat).has(Flags::DISARMED));
        if act == Manoeuvre::Ready && is_disarmed && self.snatch_up(seat) {
            return;
        }
        let (hindrance, stooped) = (self.bout.hindrance(seat), self.of(seat).stance.casting.saturating_add(1));
        let (run, tug) = (most.unwrap_or_else(|| self.farthest(seat, act)), self.bout.tug(arena, seat));
        if act.takes_a_turn() {
            self.use_whole_turn(seat);
        }
        let says = match act {
            Manoeuvre::Stand | Manoeuvre::Withdraw | Manoeuvre::Flee | Manoeuvre::Struggle | Manoeuvre::Climb
                if !self.gets_free(seat, act) =>
            {
                return;
            }
            Manoeuvre::Stand => self.flag(seat, Flags::PRONE, false, "gets up"),
            Manoeuvre::Ready
                if is_disarmed && arena.combat().turns.pick_up.as_ref().is_some_and(|it| stooped < it.turns) =>
            {
                self.stance(seat).casting = stooped;
                "stoops for their weapon"
            }
            Manoeuvre::Ready if is_disarmed => self.flag(seat, Flags::DISARMED, false, "picks up their weapon"),
            Manoeuvre::Ready => match self.bout.stuck(arena, seat) {
                Some(lodging) => return self.wrench(lodging),
                None => {
                    self.stance(seat).loading -= 1;
                    "loads"
                }
            },
            Manoeuvre::Draw => self.flag(seat, Flags::SHOOTING, false, "draws a weapon for close work"),
            Manoeuvre::Trip => return tug.into_iter().for_each(|(foe, roll)| self.pull_down(seat, foe, roll)),
            Manoeuvre::Drop => self.flag(seat, Flags::PRONE, true, "drops to the ground"),
            Manoeuvre::Close => {
                let Some(foe) = self.bout.target(arena, seat) else { return };
                self.pay_for(seat, run.min(self.bout.distance(seat, foe)));
                return self.advance(seat, foe, run);
            }
            Manoeuvre::Withdraw => {
                self.pay_for(seat, run);
                self.fall_back(seat, run);
                return self.let_go();
            }
            Manoeuvre::Climb => return self.climb(seat, run),
            Manoeuvre::Descend => return self.climb(seat, -run),
            Manoeuvre::Struggle => {
                self.work_free(seat);
                self.stance(seat).hampered = 0;
                self.say(seat, |me| seen!("{} gets free.", me));
                let lodged: Vec<_> = self.bout.lodgings(arena).filter(|it| it.foe == seat).collect();
                return lodged.into_iter().for_each(|lodging| self.pull_out(lodging));
            }
            Manoeuvre::Outmanoeuvre => return self.outmanoeuvre(seat),
            Manoeuvre::Aim => {
                self.stance(seat).spent = self.of(seat).body.kit.actions.unwrap_or(0);
                self.flag(seat, Flags::AIMING, true, "takes the round to aim")
            }
            Manoeuvre::Brace => self.flag(seat, Flags::BRACED, true, "braces"),
            Manoeuvre::Ward => self.flag(seat, Flags::WARDING, true, "wards with their shield"),
            Manoeuvre::Luck => {
                self.spend_luck(seat);
                self.flag(seat, Flags::LUCKY, true, "spends a point of luck on one more action")
            }
            Manoeuvre::Wait => hindrance.unwrap_or("waits"),
            Manoeuvre::Flee => return self.give_up(seat, Flags::FLED, "flees"),
            Manoeuvre::Yield => return self.give_up(seat, Flags::YIELDED, "yields"),
        };
        self.say(seat, |me| seen!("{} {}.", me, says));
    }

    fn flag(&mut self, seat: usize, flag: Flags, on: bool, says: &'static str) -> &'static str {
        self.set(seat, flag, on);
        says
    }

    fn give_up(&mut self, seat: usize, flags: Flags, says: &'static str) {
        for seat in self.bout.team(self.arena, seat) {
            // Someone who fell as they gave up has still fallen.
            let flags = flags | self.of(seat).stance.flags & Flags::FALLEN;
            self.bout.fighters[seat].before = None;
            *self.stance(seat) = super::bout::Stance { flags, at: self.of(seat).stance.at, ..Default::default() };
            self.tell(seat, |me| seen!("{} {}.", me, says));
        }
        self.let_go();
    }

    /// Whether picking up their weapon only puts their turn off, as it does if the rules and the round allow.
    fn snatch_up(&mut self, seat: usize) -> bool {
        let (arena, fighter) = (self.arena, self.of(seat));
        let ranks = arena.combat().turns.pick_up.as_ref().map_or(0, |it| it.ranks);
        let is_quick =
            fighter.stance.turns == 0 && self.bout.hindrance(seat).is_none() && self.put_off(seat, ranks.into());
        if is_quick {
            self.set(seat, Flags::DISARMED, false);
            let (called, rank) = self.bout.rank_as_said(arena, seat);
            self.say(seat, |me| {
                (
                    format!("{me} picks up their weapon, and acts on {called} {rank}."),
                    seen!("{} picks up their weapon.", me),
                )
            });
        }
        is_quick
    }
}
