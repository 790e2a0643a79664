//! An attack that the game master calls for, which may not be one that can be made.

use astragal_dice::chance::{Chance, Log};

use super::bout::Flags;
use super::movement::Hurry;
use super::play::Play;
use super::{Attack, Defence, HINDERED, Report};
use crate::{Outcome, UNABLE, seen};

/// They have moved, and a foe's turn now comes before their blow.
const DELAYED: Outcome = "delayed";

impl<C: Chance, L: Log<Report>> Play<'_, C, L> {
    pub(super) fn try_attack(&mut self, attack: &Attack) -> Outcome {
        let (arena, &Attack { by, at, .. }) = (self.arena, attack);
        if let Some(why) = self.bout.hindrance(by) {
            self.tell(by, |me| seen!("{} {}.", me, why));
            self.use_turn(by);
            return HINDERED;
        }
        let is_gone = |foe: &usize| self.of(*foe).has(Flags::FLED) || self.of(*foe).body.condition.dead;
        if let Some(foe) = attack.also.iter().copied().chain([at]).find(is_gone) {
            self.tell(foe, |foe| format!("{foe} is dead or gone."));
            return UNABLE;
        }
        if self.bout.is_swallowed(arena, at) {
            return self.refuse(at, "has been swallowed, and is out of reach");
        }
        if attack.charge && self.bout.is_clumsy(arena, by) {
            return self.refuse(by, "is too laden to charge or leap");
        }
        if attack.leap {
            return self.leap(attack);
        }
        let (movement, distance) = (&arena.combat().movement, self.bout.distance(by, at));
        let charge = movement.charge.as_ref().filter(|_| attack.charge);
        let gap = self.bout.gap(arena, by, at);
        let in_reach = gap <= charge.map_or(self.bout.stride(arena, by), |it| self.bout.reach(arena, by, &it.reach));
        let hurry = self.bout.hurry(arena, by, at).filter(|_| !in_reach && !attack.charge);
        let chosen = || match charge {
            Some(_) => self.bout.charging_weapon(arena, by),
            None => (self.bout.choice(arena, by, distance.max(1), in_reach))
                .or_else(|| hurry.and(self.bout.weapon_for(arena, by, 0))),
        };
        let Some(weapon) = attack.weapon.or_else(chosen) else {
            return self.refuse(by, &format!("has nothing that reaches {distance} m; `act` can close"));
        };
        let (held, arms) = arena.arms(by, weapon);
        let too_big =
            arms.overbears.is_some_and(|(of, times)| self.score(by, of) < times.saturating_mul(self.score(at, of)));
        // Whoever tramples does it as they move.
        let in_reach = in_reach || (arms.overbears.is_some() && gap <= self.bout.reach(arena, by, &movement.run));
        let is_wary = self.of(at).is_in() && !self.of(at).has(Flags::UNAWARE) && attack.defence != Some(Defence::None);
        let sweeps = arms.sweeps && arena.combat().special.is_some();
        let can_be_set = movement.charge.as_ref().and_then(|it| it.set).is_some_and(|set| arms.effects.contains(&set));
        let skirmishes = arena.traits(by).any(|it| it.skirmishes) && !arms.ranges.is_empty();
        match arms.ranges.last() {
            _ if held.stowed => self.refuse(by, &format!("has the {} put away; `fetch` gets it", held.name)),
            _ if arms.breathed => self.try_breath(attack, weapon),
            _ if held.couched && (!attack.charge || self.bout.steed(arena, by).is_none()) => {
                self.refuse(by, &format!("can use the {} only in a mounted charge", held.name))
            }
            Some(_) if attack.charge => self.refuse(by, &format!("cannot charge with the {}", held.name)),
            _ if attack.set && !can_be_set => {
                self.refuse(by, &format!("cannot set the {} against a charge", held.name))
            }
            _ if attack.retreating && (!skirmishes || self.bout.is_engaged(arena, by)) => self
                .refuse(by, "can shoot on the move only as a skirmisher, with a missile and no foe at close quarters"),
            _ if self.of(by).has(Flags::STUCK) && !self.bout.can_use(arena, by, weapon) => {
                self.refuse(by, "has their weapon stuck in a foe; `act` can ready it")
            }
            _ if arms.ambush && is_wary => self
                .refuse(by, &format!("can use the {} only on someone who is surprised or makes no defence", held.name)),
            _ if too_big => self.refuse(by, &format!("is too small to use the {} on {}", held.name, self.name(at))),
            _ if !attack.also.is_empty() && !sweeps => {
                self.refuse(by, &format!("cannot sweep with the {}; name one target", held.name))
            }
            _ if attack.also.iter().any(|other| self.bout.distance(at, *other) > 0) => {
                self.refuse(by, "can sweep only those who stand together")
            }
            _ if self.of(by).has(Flags::DISARMED) && !self.bout.can_use(arena, by, weapon) => {
                self.refuse(by, "has no weapon in hand; `act` can ready one")
            }
            _ if !self.bout.can_use(arena, by, weapon) => self.refuse(by, &format!("cannot use the {} now", held.name)),
            None if gap == i32::MAX => self.refuse(by, &format!("would need wings to get at {}", self.name(at))),
            None if !in_reach && hurry.is_none() => self.refuse(by, &format!("is {distance} m away; `act` can close")),
            Some(most) if i64::from(distance) * 1000 > most.millimetres => {
                self.refuse(by, &format!("is {distance} m away, past the {}'s range", held.name))
            }
            None if self.bout.must_draw(arena, by, weapon) => {
                self.refuse(by, &format!("must draw the {} first; `act` can draw", held.name))
            }
            Some(_) if self.bout.must_load(arena, by, weapon) => self.refuse(by, "must load first; `act` can ready"),
            _ => {
                if hurry.filter(|_| arms.ranges.is_empty()).is_some_and(|hurry| self.is_overtaken(by, at, hurry)) {
                    return DELAYED;
                }
                if self.of(by).has(Flags::DISARMED) {
                    self.say(by, |me| seen!("{} has dropped their weapon, and fights without it.", me));
                }
                let dive = attack.charge && self.bout.can_dive(arena, by, at);
                self.attack(&Attack { dive, ..attack.clone() }, weapon)
            }
        }
    }

    /// Hurries to a foe; whether that lets any foe act first who otherwise would not have.
    fn is_overtaken(&mut self, by: usize, at: usize, hurry: Hurry) -> bool {
        let (arena, was) = (self.arena, self.bout.slot(self.arena, by));
        let behind: Vec<_> = self.bout.foes(arena, by).filter(|foe| self.bout.slot(arena, *foe) >= was).collect();
        self.hurry(by, at, hurry);
        let now = self.bout.slot(arena, by);
        behind.into_iter().filter_map(|foe| self.bout.slot(arena, foe)).any(|theirs| Some(theirs) < now)
    }
}
