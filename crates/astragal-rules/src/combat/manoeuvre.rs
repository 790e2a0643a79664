//! What a fighter can do besides attack.

use astragal_dice::chance::{Chance, Log};

use super::bout::{Flags, Play};
use super::{Arena, Bout, Report};
use crate::{DONE, Outcome};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Manoeuvre {
    Stand,
    /// Pick up a weapon, or load one.
    Ready,
    Close,
    Withdraw,
    /// Get free of a grip, a net, or a weapon that was left in them.
    Struggle,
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
    pub const ALL: [(&str, Self); 14] = [
        ("stand", Self::Stand),
        ("ready", Self::Ready),
        ("close", Self::Close),
        ("withdraw", Self::Withdraw),
        ("struggle", Self::Struggle),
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

    pub(super) fn takes_a_turn(self) -> bool {
        !matches!(self, Self::Ward | Self::Luck | Self::Yield)
    }
}

impl Bout {
    /// Why a manoeuvre makes no sense for them now, if it doesn't.
    pub(super) fn forbids(&self, arena: &Arena, seat: usize, act: Manoeuvre) -> Option<&'static str> {
        let (fighter, combat) = (&self.fighters[seat], arena.combat());
        let moves = || self.reach(seat, &combat.movement.run) > 0;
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
                (!self.is_engaged(arena, seat) && moves(), "is at close quarters already, or cannot move")
            }
            Manoeuvre::Withdraw | Manoeuvre::Flee => (moves(), "cannot move"),
            Manoeuvre::Struggle => {
                (fighter.has(Flags::HELD) || fighter.stance.hampered > 0, "has nothing to get free of")
            }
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
    pub(super) fn try_manoeuvre(&mut self, seat: usize, act: Manoeuvre) -> Outcome {
        if let Some(why) = self.bout.forbids(self.arena, seat, act) {
            return self.refuse(seat, why);
        }
        self.manoeuvre(seat, act);
        DONE
    }

    pub fn manoeuvre(&mut self, seat: usize, act: Manoeuvre) {
        let arena = self.arena;
        let hindrance = self.bout.hindrance(seat);
        let run = self.bout.reach(seat, &arena.combat().movement.run);
        if act.takes_a_turn() {
            self.use_whole_turn(seat);
        }
        let says = match act {
            Manoeuvre::Stand | Manoeuvre::Withdraw | Manoeuvre::Flee | Manoeuvre::Struggle
                if !self.gets_free(seat, act) =>
            {
                return;
            }
            Manoeuvre::Stand => self.flag(seat, Flags::PRONE, false, "gets up"),
            Manoeuvre::Ready if self.of(seat).has(Flags::DISARMED) => {
                self.flag(seat, Flags::DISARMED, false, "picks up their weapon")
            }
            Manoeuvre::Ready => match self.bout.stuck(arena, seat) {
                Some(lodging) => return self.wrench(lodging),
                None => {
                    self.stance(seat).loading -= 1;
                    "loads"
                }
            },
            Manoeuvre::Drop => self.flag(seat, Flags::PRONE, true, "drops to the ground"),
            Manoeuvre::Close => {
                return self.bout.target(arena, seat).into_iter().for_each(|foe| self.advance(seat, foe, run));
            }
            Manoeuvre::Withdraw => return self.fall_back(seat, run),
            Manoeuvre::Struggle => {
                self.stance(seat).hampered = 0;
                self.set(seat, Flags::HELD, false);
                self.say(seat, |me| format!("{me} gets free."));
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
        self.say(seat, |me| format!("{me} {says}."));
    }

    fn flag(&mut self, seat: usize, flag: Flags, on: bool, says: &'static str) -> &'static str {
        self.set(seat, flag, on);
        says
    }

    fn give_up(&mut self, seat: usize, flags: Flags, says: &str) {
        // Someone who fell as they gave up has still fallen.
        let flags = flags | self.of(seat).stance.flags & Flags::FALLEN;
        self.bout.fighters[seat].before = None;
        *self.stance(seat) = super::bout::Stance { flags, at: self.of(seat).stance.at, ..Default::default() };
        self.tell(seat, |me| format!("{me} {says}."));
    }

    /// Moves up to so many metres toward a foe.
    pub fn advance(&mut self, seat: usize, foe: usize, most: i32) {
        let (from, to) = (i32::from(self.of(seat).stance.at), i32::from(self.of(foe).stance.at));
        self.stance(seat).at = (from + (to - from).clamp(-most, most)) as i16;
        let (left, foe) = (self.bout.distance(seat, foe), self.name(foe));
        self.say(seat, |me| {
            if left > 0 { format!("{me} closes to {left} m from {foe}.") } else { format!("{me} closes with {foe}.") }
        });
    }

    /// Moves so many metres toward their own side's rear.
    pub fn fall_back(&mut self, seat: usize, metres: i32) {
        let back = if self.arena.fighters[seat].side == 0 { -metres } else { metres };
        self.stance(seat).at =
            (i32::from(self.of(seat).stance.at) + back).clamp(i16::MIN.into(), i16::MAX.into()) as i16;
        self.say(seat, |me| format!("{me} is now {metres} m further back."));
    }
}
