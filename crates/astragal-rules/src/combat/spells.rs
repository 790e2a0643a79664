//! Spells in a fight: the turns that they take, and those that tactics cast.

use astragal_dice::chance::{Chance, Log, SubRule};

use super::body::Body;
use super::bout::Play;
use super::change::Change;
use super::{Arena, Bout, Report};
use crate::magic::{self, Purpose, Ready};
use crate::name::counted;
use crate::{Blind, JointCue, Note, Troupe};

impl Bout {
    /// The first of their ready spells that is worth a turn, with a foe in view.
    pub(super) fn spell_for(&self, arena: &Arena, seat: usize, foe: usize) -> Option<u8> {
        let (body, metres) = (&self.fighters[seat].body, i64::from(self.distance(seat, foe)));
        let is_wanted = |spell: &Ready| match spell.purpose {
            Purpose::Prepares => true,
            Purpose::Heals => body.health <= arena.fighters[seat].tactics.heals,
            Purpose::Harms => {
                let bears = |me: crate::Figure| me.effects().any(|(it, _)| it.label == spell.casting.aim.spell);
                metres * 1000 <= spell.reach.millimetres && !self.fighters[foe].body.look(arena, bears)
            }
        };
        body.kit.spells.iter().position(is_wanted).filter(|_| body.up).map(|at| at as u8)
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
        let (blind, bodies) = (Blind::default(), [caster, foe.as_ref().unwrap_or(caster)]);
        let [mut own, mut theirs] = bodies.map(|body| body.condition.clone());
        let parts =
            [(arena.setting(caster.seat, &blind), 0), (arena.setting(bodies[1].seat, &blind), foe.is_some().into())];
        let casting = caster.kit.spells[usize::from(*spell)].casting.clone();
        let log = &mut Seated(bodies.map(|body| body.seat), log);
        Troupe { parts: &parts, conditions: &mut [&mut own, &mut theirs], chance, log }
            .take(&JointCue::Magic(magic::JointCue::Cast(casting.into())));
        let mut after = |body: &Body, condition| Body::of(arena, body.seat, condition, Some(&body.kit), chance);
        (after(caster, own), foe.as_ref().map(|foe| after(foe, theirs)))
    }
}

/// A fight's log, as the parts of a troupe write in it.
struct Seated<'a, L>([usize; 2], &'a mut L);

impl<L: Log<Report>> Log<(usize, Note)> for Seated<'_, L> {
    fn note(&mut self, note: impl FnOnce() -> (usize, Note)) {
        self.1.note(|| {
            let (part, note) = note();
            Report::Note(Some(self.0[part]), Note { routine: true, ..note })
        });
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
                format!("{me} is casting, and must `cast` for {} more.", counted(turns - done, "turn"))
            });
        }
        done >= turns
    }

    pub(super) fn conjure(&mut self, seat: usize, spell: u8, foe: usize) {
        let kit = self.of(seat).body.kit.clone();
        let Ready { purpose, turns, .. } = kit.spells[usize::from(spell)];
        if !self.work_at(seat, turns) {
            return;
        }
        let foe = (purpose == Purpose::Harms).then_some(foe);
        for seat in [seat].into_iter().chain(foe).filter(|seat| self.of(*seat).idle > 0).collect::<Vec<_>>() {
            self.change(seat, Change::CatchUp);
        }
        let key = (spell, self.of(seat).body.clone(), foe.map(|foe| self.of(foe).body.clone()));
        let (own, theirs) = self.chance.tabulated::<Conjure>(self.arena, key, "", self.log);
        for body in [own].into_iter().chain(theirs) {
            self.embody(body.seat, body);
        }
    }
}
