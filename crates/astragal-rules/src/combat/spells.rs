//! Spells in a fight: the turns that they take, and those that tactics cast.

use astragal_dice::chance::{Chance, Log, SubRule};

use super::body::Body;
use super::bout::Flags;
use super::play::Play;
use super::ties::Bond;
use super::{Arena, Bout, Report};
use crate::formula::ratio;
use crate::magic::{self, Purpose, Ready};
use crate::name::counted;
use crate::{DONE, JointCue, Name, Outcome, seen};

impl Bout {
    /// The first of their ready spells that is worth a turn, with a foe in view.
    pub(super) fn spell_for(&self, arena: &Arena, seat: usize, foe: usize) -> Option<u8> {
        let (body, metres) = (&self.fighters[seat].body, i64::from(self.distance(seat, foe)));
        let is_wanted = |spell: &Ready| match spell.purpose {
            Purpose::Prepares => true,
            Purpose::Heals => body.health <= arena.fighters[seat].tactics.heals,
            Purpose::Harms => {
                let bears = |me: crate::Figure| {
                    let name = spell.casting.aim.spell;
                    me.effects().any(|(it, _)| it.label == name) || me.is_proof(arena.name(seat), name)
                };
                metres * 1000 <= spell.reach.millimetres && !self.fighters[foe].body.look(arena, bears)
            }
        };
        body.kit
            .spells
            .iter()
            .position(is_wanted)
            .filter(|_| body.up && !self.is_late_for_magic(arena))
            .map(|at| at as u8)
    }

    pub(super) fn held_spell(&self, arena: &Arena, seat: usize) -> Option<Name> {
        self.bonds(arena).find_map(|(by, _, bond)| match bond {
            Bond::Holding(spell) if by == seat => Some(spell),
            _ => None,
        })
    }

    /// Who may yet cast in this round's magic phase, in the order that they would.
    pub(super) fn phase_in_words(&self, arena: &Arena) -> Option<String> {
        let (turns, phase) = (&arena.combat().turns, arena.combat().turns.magic_phase()?);
        let may = |seat: &usize| {
            arena.fighters[*seat].times_spells && self.slot(arena, *seat).is_some() && self.distraction(*seat).is_none()
        };
        let mut casters: Vec<_> = (0..self.fighters.len()).filter(may).collect();
        let rank = |seat: usize| {
            self.fighters[seat]
                .body
                .look(arena, |me| turns.spells.as_ref().map(|it| it.rank.of(me, &[ratio(1)]) * turns.sense()))
        };
        casters.sort_by_key(|seat| (rank(*seat), -self.rank(arena, *seat).1));
        let names: Vec<_> = casters.into_iter().map(|seat| arena.name(seat).as_str()).collect();
        (!names.is_empty() && !self.is_late_for_magic(arena))
            .then(|| format!("It is the {phase}, for any `cast` by {}. ", names.join(", then ")))
    }
}

/// One of a caster's ready spells, on themselves or on a foe.
struct Conjure;

impl SubRule for Conjure {
    type Rules = Arena;
    type Key = (u8, Body, Option<Body>);
    type Outcome = (Body, Option<Body>);
    type Note = Report;

    fn run(
        arena: &Arena,
        (spell, caster, foe): &Self::Key,
        _: &str,
        chance: &mut impl Chance,
        log: &mut impl Log<Report>,
    ) -> Self::Outcome {
        let casting = caster.kit.spells[usize::from(*spell)].casting.clone();
        caster.join(arena, foe.as_ref(), &JointCue::Magic(magic::JointCue::Cast(casting.into())), chance, log)
    }
}

impl<C: Chance, L: Log<Report>> Play<'_, C, L> {
    /// Gives a turn to something that takes so many in a row; whether that was the last.
    pub(super) fn work_at(&mut self, seat: usize, turns: u8) -> bool {
        let done = self.of(seat).stance.casting.saturating_add(1);
        self.use_whole_turn(seat);
        if done < turns {
            self.stance(seat).casting = done;
            self.tell(seat, |me| {
                (
                    format!("{me} is casting, and must `cast` for {} more.", counted(turns - done, "turn")),
                    seen!("{} is casting.", me),
                )
            });
        }
        done >= turns
    }

    /// Gives a turn to making a spell ready, which takes so many, or to keeping the one that is.
    pub(super) fn hold(&mut self, seat: usize, new: Option<(Name, u8)>) -> Outcome {
        let (arena, held) = (self.arena, self.bout.held_spell(self.arena, seat));
        let Some((spell, turns)) = new.or(held.map(|spell| (spell, 1))) else {
            return self.refuse(seat, "has no spell ready; name one to hold");
        };
        if let Some(why) = self.bout.distraction(seat) {
            return self.refuse(seat, why);
        }
        let is_kept = self.release(seat, Some(spell));
        if self.work_at(seat, if is_kept { 1 } else { turns }) {
            self.bout.tie(arena, seat, seat, Bond::Holding(spell));
            self.tell(seat, |me| (format!("{me} holds {spell} ready."), seen!("{} holds a spell ready.", me)));
        }
        DONE
    }

    /// They stop holding a spell, if that is the one that they hold; whether it is.
    pub(super) fn release(&mut self, seat: usize, spell: Option<Name>) -> bool {
        let held = self.bout.held_spell(self.arena, seat).filter(|held| Some(*held) == spell);
        held.map(|spell| self.bout.untie(self.arena, seat, seat, Bond::Holding(spell))).is_some()
    }

    pub(super) fn lose_spell(&mut self, seat: usize) {
        if let Some(spell) = self.bout.held_spell(self.arena, seat) {
            self.release(seat, Some(spell));
            self.tell(seat, |me| {
                (format!("{me} no longer holds {spell} ready."), seen!("{} no longer holds a spell ready.", me))
            });
        }
    }

    pub(super) fn conjure(&mut self, seat: usize, spell: u8, foe: usize) {
        let kit = self.of(seat).body.kit.clone();
        let Ready { purpose, turns, .. } = kit.spells[usize::from(spell)];
        self.set(seat, Flags::CAST, self.arena.combat().turns.magic_phase().is_some());
        if !self.work_at(seat, turns) {
            return;
        }
        let foe = (purpose == Purpose::Harms).then_some(foe);
        let key = (spell, self.body_now(seat), foe.map(|foe| self.body_now(foe)));
        let (own, theirs) = self.chance.tabulated::<Conjure>(self.arena, key, "", self.log);
        for body in [own].into_iter().chain(theirs) {
            self.embody(body.seat, body);
        }
    }
}
