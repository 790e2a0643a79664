//! What a fighter can do with a turn, and what their tactics pick.

use astragal_dice::chance::{Chance, Log};

use super::bout::{Flags, Play};
use super::tactics::Aim;
use super::{Arena, Attack, Bout, Manoeuvre, Report};
use crate::Name;
use crate::amount::Distance;
use crate::formula::{Formula, ratio};

impl Bout {
    pub(super) fn distance(&self, a: usize, b: usize) -> i32 {
        (i32::from(self.fighters[a].stance.at) - i32::from(self.fighters[b].stance.at)).abs()
    }

    /// The foes who are still fighting.
    pub(super) fn foes(&self, arena: &Arena, seat: usize) -> impl Iterator<Item = usize> + Clone {
        arena.lines[1 - arena.fighters[seat].side].iter().copied().filter(|other| self.fighters[*other].is_in())
    }

    pub(super) fn is_engaged(&self, arena: &Arena, seat: usize) -> bool {
        self.foes(arena, seat).any(|foe| self.distance(seat, foe) == 0)
    }

    /// Whether they have a weapon to hand, and the arms to use it.
    pub(super) fn can_use(&self, arena: &Arena, seat: usize, weapon: u8) -> bool {
        let (fighter, held) = (&self.fighters[seat], arena.arms(seat, weapon).0);
        let is_left = |sheaf: usize| held.arms.natural || u32::from(fighter.stance.thrown[sheaf]) < held.count;
        fighter.grip().usable[usize::from(weapon)] && held.sheaf.is_none_or(is_left)
    }

    pub(super) fn must_load(&self, arena: &Arena, seat: usize, weapon: u8) -> bool {
        self.fighters[seat].stance.loading > 0 && arena.arms(seat, weapon).1.load > 0
    }

    /// What they would attack with, given whether they can get to close quarters. Any missile beats bare hands.
    pub(super) fn choice(&self, arena: &Arena, seat: usize, distance: i32, in_reach: bool) -> Option<u8> {
        let close = self.weapon_for(arena, seat, 0).filter(|_| in_reach);
        let shot = || self.weapon_for(arena, seat, distance).filter(|_| distance > 0);
        close.filter(|weapon| !arena.is_bare(seat, *weapon)).or_else(shot).or(close)
    }

    /// Their best weapon for a foe at this distance, or the one that their tactics name.
    pub(super) fn weapon_for(&self, arena: &Arena, seat: usize, distance: i32) -> Option<u8> {
        if distance == 0 {
            return self.fighters[seat].grip().close;
        }
        let is_far = |most: &Distance| i64::from(distance) * 1000 <= most.millimetres;
        let reaches = |weapon: u8| arena.arms(seat, weapon).1.ranges.last().is_some_and(is_far);
        let mut preferred = self.fighters[seat].acting().kit.preferred.iter().copied();
        preferred.find(|weapon| reaches(*weapon) && self.can_use(arena, seat, *weapon))
    }

    /// The missile that sets their place in the order, if they have one that reaches and no foe at close quarters.
    #[inline]
    pub(super) fn missile_in_hand(&self, arena: &Arena, seat: usize) -> Option<u8> {
        if !arena.fighters[seat].shoots || self.is_engaged(arena, seat) {
            return None;
        }
        self.weapon_for(arena, seat, self.foes(arena, seat).map(|foe| self.distance(seat, foe)).min()?)
    }

    /// Whom their tactics would strike: one of the nearest foes.
    pub(super) fn target(&self, arena: &Arena, seat: usize) -> Option<usize> {
        let entrant = &arena.fighters[seat];
        let line = arena.lines[1 - entrant.side].len().max(1);
        let facing = entrant.file % line;
        let opposite = |foe: usize| arena.fighters[foe].file + if arena.fighters[foe].file < facing { line } else { 0 };
        self.foes(arena, seat).min_by_key(|foe| {
            let liking = match entrant.tactics.target {
                Aim::At(name) if name.is(arena.fighters[*foe].name.as_str()) => -1,
                Aim::Opposite | Aim::At(_) => opposite(*foe) as i32,
                Aim::First => 0,
                Aim::Weakest => self.fighters[*foe].body.health,
            };
            (self.distance(seat, *foe), liking)
        })
    }

    /// How far a way of moving takes them.
    pub(super) fn reach(&self, seat: usize, way: &Formula<super::OfMovement>) -> i32 {
        let fighter = &self.fighters[seat];
        if fighter.is_prone() || fighter.has(Flags::HELD) {
            0
        } else {
            way.given(&[ratio(fighter.acting().kit.movement)]).max(0)
        }
    }

    /// How far they can go in a turn that ends with a blow.
    pub(super) fn stride(&self, arena: &Arena, seat: usize) -> i32 {
        if arena.load(&self.fighters[seat].body.kit).slow { 0 } else { self.reach(seat, &arena.combat().movement.step) }
    }

    /// Why they cannot attack with their next turn, if they can't.
    pub(super) fn hindrance(&self, seat: usize) -> Option<&'static str> {
        let fighter = &self.fighters[seat];
        let reasons = [
            (fighter.has(Flags::NO_ATTACK), "has lost this attack"),
            (fighter.has(Flags::HESITANT), "is not ready to attack this round"),
            (fighter.acting().kit.overloaded, "is too laden to fight"),
        ];
        reasons.into_iter().find(|(holds, _)| *holds).map(|(_, why)| why).or_else(|| self.distraction(seat))
    }

    /// Why they cannot so much as cast a spell with it, if they can't.
    pub(super) fn distraction(&self, seat: usize) -> Option<&'static str> {
        let fighter = &self.fighters[seat];
        let reasons = [
            (fighter.has(Flags::UNAWARE), "is taken by surprise"),
            (fighter.stance.reeling > 0, "is reeling, and can only defend"),
            (fighter.acting().kit.edge.cannot_attack, "can only defend"),
        ];
        reasons.into_iter().find(|(holds, _)| *holds).map(|(_, why)| why)
    }

    /// Whom they could attack with a turn.
    pub(super) fn targets(&self, arena: &Arena, seat: usize) -> Vec<Name> {
        if !self.fighters[seat].can_act() || self.hindrance(seat).is_some() {
            return Vec::new();
        }
        let step = self.stride(arena, seat);
        let armed = |foe: &usize| {
            let distance = self.distance(seat, *foe);
            self.weapon_for(arena, seat, distance).is_some_and(|weapon| !self.must_load(arena, seat, weapon))
                || distance <= step
        };
        self.foes(arena, seat).filter(armed).map(|foe| arena.fighters[foe].name).collect()
    }

    /// What else they could do with it, each with its word.
    pub(super) fn manoeuvres(&self, arena: &Arena, seat: usize) -> impl Iterator<Item = (&'static str, Manoeuvre)> {
        let is_open = move |act| self.fighters[seat].can_act() && self.forbids(arena, seat, act).is_none();
        Manoeuvre::ALL.into_iter().filter(move |(_, act)| is_open(*act))
    }

    /// What they could do with a turn, as the words of `attack` and `act`.
    pub(super) fn choices(&self, arena: &Arena, seat: usize) -> Vec<String> {
        let foes = crate::name::either(self.targets(arena, seat));
        let acts = self.manoeuvres(arena, seat).filter(|(_, act)| act.is_worth_offering());
        (!foes.is_empty())
            .then(|| format!("attack {foes}"))
            .into_iter()
            .chain(acts.map(|(word, _)| word.to_owned()))
            .collect()
    }

    /// What their tactics would do with a turn.
    fn intent(&self, arena: &Arena, seat: usize) -> Intent {
        let fighter = &self.fighters[seat];
        let tactics = &arena.fighters[seat].tactics;
        let beaten = |limit: Option<i32>| limit.is_some_and(|limit| fighter.acting().health <= limit);
        let may = |act| self.forbids(arena, seat, act).is_none();
        let Some(target) = self.target(arena, seat) else { return Intent::Manoeuvre(Manoeuvre::Wait) };
        let distance = self.distance(seat, target);
        let hindered = self.hindrance(seat).is_some();
        let cast = || Some(Intent::Cast { spell: self.spell_for(arena, seat, target)?, target });

        let act = if beaten(tactics.flees) && may(Manoeuvre::Flee) {
            Manoeuvre::Flee
        } else if beaten(tactics.yields.max(tactics.flees)) {
            Manoeuvre::Yield
        } else if fighter.has(Flags::PRONE) && may(Manoeuvre::Stand) {
            Manoeuvre::Stand
        } else if hindered {
            Manoeuvre::Wait
        } else if let Some(cast) = tactics.spells.as_ref().and_then(|_| cast()) {
            return cast;
        } else if let Some(weapon) = self.fresh_breath(arena, seat, distance) {
            return Intent::Breathe { target, weapon };
        } else if fighter.lacks_weapon() {
            Manoeuvre::Ready
        } else if fighter.stance.hampered > 1 && may(Manoeuvre::Struggle) {
            Manoeuvre::Struggle
        } else {
            // Someone with a missile to hand uses it, unless their tactics name a weapon for close work.
            let wants_close = tactics.weapon.is_some_and(|name| {
                self.weapon_for(arena, seat, 0).is_some_and(|it| name.is(arena.arms(seat, it).0.name.as_str()))
            });
            let in_reach = distance == 0 || distance <= self.stride(arena, seat);
            match self.choice(arena, seat, if wants_close { 0 } else { distance }, in_reach) {
                Some(weapon) if self.must_load(arena, seat, weapon) => Manoeuvre::Ready,
                Some(weapon) => return Intent::Attack { target, weapon },
                None => {
                    let act = if may(Manoeuvre::Close) { Manoeuvre::Close } else { Manoeuvre::Wait };
                    return cast().unwrap_or(Intent::Manoeuvre(act));
                }
            }
        };
        Intent::Manoeuvre(act)
    }
}

#[derive(Clone, Copy)]
enum Intent {
    Attack { target: usize, weapon: u8 },
    Breathe { target: usize, weapon: u8 },
    Cast { spell: u8, target: usize },
    Manoeuvre(Manoeuvre),
}

impl<C: Chance, L: Log<Report>> Play<'_, C, L> {
    /// One turn, by their tactics.
    pub fn take_turn(&mut self, seat: usize) {
        match self.chance.once(|| self.bout.intent(self.arena, seat)) {
            Intent::Attack { target, weapon } => {
                self.attack(&Attack::plain(seat, target), weapon);
            }
            Intent::Breathe { target, weapon } => {
                let also = self.bout.in_the_cone(self.arena, seat).filter(|foe| *foe != target).collect();
                self.breathe(&Attack { also, ..Attack::plain(seat, target) }, weapon);
            }
            Intent::Cast { spell, target } => self.conjure(seat, spell, target),
            // Foes of equal rank who are both beaten give up together, as they would have struck together.
            Intent::Manoeuvre(act @ (Manoeuvre::Yield | Manoeuvre::Flee)) => {
                let (arena, bout) = (self.arena, &*self.bout);
                let peers = bout.foes(arena, seat).filter(|foe| bout.slot(arena, *foe) == bout.slot(arena, seat));
                let quits = |foe| match bout.intent(arena, foe) {
                    Intent::Manoeuvre(act @ (Manoeuvre::Yield | Manoeuvre::Flee)) => Some((foe, act)),
                    _ => None,
                };
                for (seat, act) in [(seat, act)].into_iter().chain(peers.filter_map(quits).collect::<Vec<_>>()) {
                    self.manoeuvre(seat, act);
                }
            }
            Intent::Manoeuvre(act) => self.manoeuvre(seat, act),
        }
    }

    /// Counts a turn as taken. A further part of a split attack costs no action.
    pub fn use_turn(&mut self, seat: usize) {
        let passes = self.arena.combat().turns.passes;
        let fighter = &mut self.bout.fighters[seat];
        if passes || fighter.stance.turns == 0 {
            fighter.spend();
        }
        let stance = &mut fighter.stance;
        stance.turns = stance.turns.saturating_add(1);
        stance.flags.remove(Flags::UNAWARE | Flags::NO_ATTACK | Flags::OWED | Flags::BRACED | Flags::AIMING);
        (stance.reeling, stance.blinded) = (stance.reeling.saturating_sub(1), stance.blinded.saturating_sub(1));
        stance.casting = 0;
        fighter.before = None;
    }

    /// As [`Self::use_turn`], for anything but an attack: it is all that they do, however they would have split one.
    pub fn use_whole_turn(&mut self, seat: usize) {
        self.use_turn(seat);
        if !self.arena.combat().turns.passes && self.arena.fighters[seat].tactics.splits {
            self.stance(seat).turns = u8::MAX;
        }
    }
}
