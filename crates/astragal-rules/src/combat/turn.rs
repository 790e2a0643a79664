//! What a fighter can do with a turn.

use astragal_dice::chance::{Chance, Log};

use super::bout::Flags;
use super::play::Play;
use super::tactics::Aim;
use super::{Arena, Bout, Manoeuvre, Report};
use crate::Name;
use crate::amount::Distance;

impl Bout {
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

    pub(super) fn must_draw(&self, arena: &Arena, seat: usize, weapon: u8) -> bool {
        let arms = arena.arms(seat, weapon).1;
        self.fighters[seat].has(Flags::SHOOTING)
            && arena.combat().turns.draw_takes_a_turn
            && arms.ranges.is_empty()
            && !arms.natural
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

    pub(super) fn is_clumsy(&self, arena: &Arena, seat: usize) -> bool {
        arena.load(&self.fighters[seat].body.kit).clumsy && self.steed(arena, seat).is_none()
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
                || self.gap(arena, seat, *foe) <= step
                || self.hurry(arena, seat, *foe).is_some()
        };
        self.foes(arena, seat).filter(armed).map(|foe| arena.fighters[foe].name).collect()
    }

    /// Whom only a charge would reach.
    pub(super) fn charges(&self, arena: &Arena, seat: usize) -> Vec<Name> {
        let may = self.fighters[seat].can_act() && self.hindrance(seat).is_none() && !self.is_clumsy(arena, seat);
        let Some(charge) = arena.combat().movement.charge.as_ref().filter(|_| may) else { return Vec::new() };
        let (reach, targets) = (self.reach(arena, seat, &charge.reach), self.targets(arena, seat));
        let reached = self.foes(arena, seat).filter(|foe| self.gap(arena, seat, *foe) <= reach);
        reached.map(|foe| arena.name(foe)).filter(|name| !targets.contains(name)).collect()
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
        let charged = crate::name::either(self.charges(arena, seat));
        let spell = arena.fighters[seat].times_spells.then(|| self.spell_in_mind(arena, seat)).flatten();
        let spell = spell.map(|at| self.fighters[seat].body.kit.spells[usize::from(at)].casting.aim.spell);
        let held = self.held_spell(arena, seat);
        (!foes.is_empty())
            .then(|| format!("attack {foes}"))
            .into_iter()
            .chain((!charged.is_empty()).then(|| format!("charge {charged}")))
            .chain(held.or(spell).map(|spell| format!("cast {spell}")))
            .chain(held.map(|_| "hold".to_owned()))
            .chain(acts.map(|(word, _)| word.to_owned()))
            .collect()
    }
}

impl<C: Chance, L: Log<Report>> Play<'_, C, L> {
    /// Counts a turn as taken. A further part of a split attack costs no action.
    pub fn use_turn(&mut self, seat: usize) {
        let passes = self.arena.combat().turns.passes;
        if !self.bout.ties.is_empty() {
            self.lose_spell(seat);
            self.bout.slacken(self.arena, seat);
        }
        let fighter = &mut self.bout.fighters[seat];
        if passes || fighter.stance.turns == 0 {
            fighter.spend();
        }
        let stance = &mut fighter.stance;
        stance.turns = stance.turns.saturating_add(1);
        stance.flags.remove(Flags::UNAWARE | Flags::NO_ATTACK | Flags::OWED | Flags::BRACED | Flags::AIMING);
        if !self.arena.combat().turns.draw_takes_a_turn {
            stance.flags.remove(Flags::SHOOTING);
        }
        // Only the further parts of a split attack still hang on it.
        stance.delay *= u8::from(self.arena.fighters[seat].tactics.splits);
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
