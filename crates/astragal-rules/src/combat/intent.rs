//! What a fighter's tactics make of a turn.

use astragal_dice::chance::{Chance, Log};

use super::bout::Flags;
use super::movement::Hurry;
use super::play::Play;
use super::tactics::Habit;
use super::{Arena, Attack, Bout, Manoeuvre, Report};

#[derive(Clone, Copy)]
pub(super) enum Intent {
    Attack {
        target: usize,
        weapon: u8,
    },
    Charge {
        target: usize,
        weapon: u8,
    },
    Hurry {
        target: usize,
        hurry: Hurry,
    },
    Leap {
        target: usize,
    },
    Breathe {
        target: usize,
        weapon: u8,
    },
    Cast {
        spell: u8,
        target: usize,
    },
    Tend {
        friend: usize,
    },
    /// By at most so many metres.
    Close(i32),
    Manoeuvre(Manoeuvre),
}

impl Bout {
    pub(super) fn intent(&self, arena: &Arena, seat: usize) -> Intent {
        let (fighter, entrant) = (&self.fighters[seat], &arena.fighters[seat]);
        let tactics = &entrant.tactics;
        let is_ridden = || self.riders(arena, seat).next().is_some();
        let beaten = |limit: Option<i32>| limit.is_some_and(|limit| fighter.acting().health <= limit && !is_ridden());
        let may = |act| self.forbids(arena, seat, act).is_none();
        let Some(target) = self.target(arena, seat) else { return Intent::Manoeuvre(Manoeuvre::Wait) };
        let distance = self.distance(seat, target);
        let cast = || Some(Intent::Cast { spell: self.spell_for(arena, seat, target)?, target });

        let act = if beaten(tactics.flees) && may(Manoeuvre::Flee) {
            Manoeuvre::Flee
        } else if beaten(tactics.yields.max(tactics.flees)) {
            Manoeuvre::Yield
        } else if fighter.has(Flags::PRONE) && may(Manoeuvre::Stand) {
            Manoeuvre::Stand
        } else if self.hindrance(seat).is_some() || (distance > 0 && is_ridden()) {
            Manoeuvre::Wait
        } else if let Some(friend) = (distance > 0 && entrant.tends).then(|| self.patient(arena, seat)).flatten() {
            return Intent::Tend { friend };
        } else if let Some(cast) = tactics.spells.as_ref().and_then(|_| cast()) {
            return cast;
        } else if let Some(weapon) = self.fresh_breath(arena, seat, distance) {
            return Intent::Breathe { target, weapon };
        } else if fighter.lacks_weapon() {
            Manoeuvre::Ready
        } else if (fighter.stance.hindrance() > 1 || fighter.has(Flags::GRIP_CAUGHT)) && may(Manoeuvre::Struggle) {
            Manoeuvre::Struggle
        } else if entrant.leaps && !self.fighters[target].is_prone() && self.bars_leap(arena, seat, target).is_none() {
            return Intent::Leap { target };
        } else if distance > 0 {
            return self.approach(arena, seat, target).or_else(cast).unwrap_or_else(|| self.close(arena, seat, target));
        } else {
            let blow = self.weapon_for(arena, seat, 0).map(|weapon| Intent::Attack { target, weapon });
            return blow.or_else(cast).unwrap_or(Intent::Manoeuvre(Manoeuvre::Wait));
        };
        Intent::Manoeuvre(act)
    }

    /// How they would attack a foe who is some way off, if they can this turn.
    fn approach(&self, arena: &Arena, seat: usize, target: usize) -> Option<Intent> {
        let close = self.weapon_for(arena, seat, 0);
        // Someone with a missile to hand uses it, unless their tactics name a weapon for close work.
        let named = arena.fighters[seat].tactics.weapon;
        let wants_close = named.zip(close).is_some_and(|(name, it)| name.is(arena.arms(seat, it).0.name.as_str()));
        let in_reach = self.gap(arena, seat, target) <= self.stride(arena, seat);
        let choice = self.choice(arena, seat, if wants_close { 0 } else { self.distance(seat, target) }, in_reach);
        let is_missile = |weapon: &u8| !arena.arms(seat, *weapon).1.ranges.is_empty();
        match (choice.filter(is_missile), self.charge(arena, seat, target)) {
            (shot, Some(weapon)) if shot.is_none() || arena.arms(seat, weapon).0.couched => {
                Some(Intent::Charge { target, weapon })
            }
            (Some(weapon), _) if self.must_load(arena, seat, weapon) => Some(Intent::Manoeuvre(Manoeuvre::Ready)),
            (Some(weapon), _) if self.would_aim(arena, seat, target, weapon) => Some(Intent::Manoeuvre(Manoeuvre::Aim)),
            _ => choice
                .map(|weapon| Intent::Attack { target, weapon })
                .or_else(|| close.and(self.hurry(arena, seat, target)).map(|hurry| Intent::Hurry { target, hurry })),
        }
    }

    /// The weapon that they would charge a foe with, if they would charge.
    fn charge(&self, arena: &Arena, seat: usize, target: usize) -> Option<u8> {
        let (charge, gap) = (arena.combat().movement.charge.as_ref()?, self.gap(arena, seat, target));
        let is_borne = self.steed(arena, seat).is_some() || self.can_dive(arena, seat, target);
        let is_wanted = match arena.fighters[seat].tactics.charges {
            Habit::Never => false,
            Habit::Always => true,
            Habit::Best => {
                i64::from(gap) * 1000 >= charge.run_up.millimetres && (is_borne || gap > self.stride(arena, seat))
            }
        };
        let is_open = gap <= self.reach(arena, seat, &charge.reach) && !self.is_clumsy(arena, seat);
        self.charging_weapon(arena, seat).filter(|_| is_wanted && is_open)
    }

    /// Whether a round of aiming would help, with no foe able to get to them first. At its best it must also gain
    /// more than the shots that it forgoes, unless the missile is thrown and so cannot be spared.
    fn would_aim(&self, arena: &Arena, seat: usize, target: usize, weapon: u8) -> bool {
        let (fighter, habit) = (&self.fighters[seat], arena.fighters[seat].tactics.aims);
        if habit == Habit::Never || fighter.has(Flags::AIMING) || self.forbids(arena, seat, Manoeuvre::Aim).is_some() {
            return false;
        }
        let (movement, arms) = (&arena.combat().movement, arena.arms(seat, weapon).1);
        let actions = |seat: usize| i32::from(self.fighters[seat].body.kit.actions.unwrap_or(1));
        let is_far = |foe: usize| {
            let last = movement.charge.as_ref().map_or(&movement.step, |charge| &charge.reach);
            self.gap(arena, foe, seat)
                > actions(foe) * self.reach(arena, foe, &movement.run) + self.reach(arena, foe, last)
        };
        if !self.foes(arena, seat).all(is_far) {
            return false;
        }
        let shot = |aimed| self.swing(arena, &Attack { aimed, ..Attack::plain(seat, target) }, weapon).chances[0];
        let ([plain, aimed], turns) = ([false, true].map(|aimed| shot(aimed).min(100)), 1 + i32::from(arms.load));
        aimed > plain && (habit == Habit::Always || arms.thrown || aimed * turns > plain * (turns + actions(seat)))
    }

    /// Nobody runs so hard as to arrive with no defence before a foe who has yet to strike.
    fn close(&self, arena: &Arena, seat: usize, target: usize) -> Intent {
        if self.forbids(arena, seat, Manoeuvre::Close).is_some() {
            let is_held = self.fighters[seat].has(Flags::HELD);
            return Intent::Manoeuvre(if is_held { Manoeuvre::Struggle } else { Manoeuvre::Wait });
        }
        let left = self.distance(seat, target) - self.dash(arena, seat, 0);
        let is_risky = self.fighters[target].stance.turns == 0 && left <= self.dash(arena, target, 1);
        Intent::Close(self.dash(arena, seat, is_risky.into()))
    }

    /// The spell that their tactics would cast with their next turn.
    pub(super) fn spell_in_mind(&self, arena: &Arena, seat: usize) -> Option<u8> {
        let is_busy = arena.fighters[seat].tactics.spells.is_none() && self.is_engaged(arena, seat);
        if self.fighters[seat].body.kit.spells.is_empty() || is_busy {
            return None;
        }
        if let Intent::Cast { spell, .. } = self.intent(arena, seat) { Some(spell) } else { None }
    }
}

impl<C: Chance, L: Log<Report>> Play<'_, C, L> {
    /// One turn, by their tactics.
    pub fn take_turn(&mut self, seat: usize, intent: Intent) {
        let arena = self.arena;
        match intent {
            Intent::Attack { weapon, .. } | Intent::Charge { weapon, .. }
                if self.bout.must_draw(arena, seat, weapon) =>
            {
                self.manoeuvre(seat, Manoeuvre::Draw, None);
            }
            Intent::Attack { target, weapon } => drop(self.attack(&Attack::plain(seat, target), weapon)),
            Intent::Charge { target, weapon } => {
                let dive = self.bout.can_dive(arena, seat, target);
                self.attack(&Attack { charge: true, dive, ..Attack::plain(seat, target) }, weapon);
            }
            Intent::Hurry { target, hurry } => self.hurry(seat, target, hurry),
            Intent::Leap { target } => drop(self.leap(&Attack::plain(seat, target))),
            Intent::Breathe { target, weapon } => {
                let also = self.bout.in_the_cone(arena, seat).filter(|foe| *foe != target).collect();
                self.breathe(&Attack { also, ..Attack::plain(seat, target) }, weapon);
            }
            Intent::Cast { spell, target } => self.conjure(seat, spell, target),
            Intent::Tend { friend } => self.tend(seat, friend),
            Intent::Close(most) => self.manoeuvre(seat, Manoeuvre::Close, Some(most)),
            // Foes of equal rank who are both beaten give up together, as they would have struck together.
            Intent::Manoeuvre(act @ (Manoeuvre::Yield | Manoeuvre::Flee)) => {
                let bout = &*self.bout;
                let peers = bout.foes(arena, seat).filter(|foe| bout.slot(arena, *foe) == bout.slot(arena, seat));
                let quits = |foe| match bout.intent(arena, foe) {
                    Intent::Manoeuvre(act @ (Manoeuvre::Yield | Manoeuvre::Flee)) => Some((foe, act)),
                    _ => None,
                };
                for (seat, act) in [(seat, act)].into_iter().chain(peers.filter_map(quits).collect::<Vec<_>>()) {
                    self.manoeuvre(seat, act, None);
                }
            }
            Intent::Manoeuvre(act) => self.manoeuvre(seat, act, None),
        }
    }
}
