//! Being swallowed whole, and let out again.

use astragal_dice::chance::{Chance, Log};

use super::Landed;
use crate::combat::bout::Flags;
use crate::combat::change::Change;
use crate::combat::play::Play;
use crate::combat::swing::Swing;
use crate::combat::ties::Bond;
use crate::combat::{Arena, Bout, Report};
use crate::seen;

impl Bout {
    pub(in crate::combat) fn is_swallowed(&self, arena: &Arena, seat: usize) -> bool {
        self.bonds(arena).any(|(_, victim, bond)| victim == seat && bond == Bond::Swallowed)
    }
}

impl<C: Chance, L: Log<Report>> Play<'_, C, L> {
    /// Jaws that are large enough take in whom they have wounded.
    pub(super) fn swallow(&mut self, swing: &Swing, landed: Landed) {
        let (arena, by, at) = (self.arena, swing.by.seat, swing.at.seat);
        let Some((of, times)) = swing.arms(arena).swallows.filter(|_| landed.damage > 0) else { return };
        if !self.of(at).body.condition.dead && self.score(by, of) >= times.saturating_mul(self.score(at, of)) {
            let eater = self.name(by);
            self.tell(at, |me| seen!("{} is swallowed by {}, and has no air.", me, eater));
            self.bout.tie(arena, by, at, Bond::Swallowed);
            self.change(at, Change::Engulf(true));
        }
    }

    /// Nobody can get out by themselves, but they are let out of an eater who is down or has yielded.
    pub fn heed_swallowed(&mut self, eater: usize, victim: usize) {
        let is_inside = self.of(victim).body.look(self.arena, |me| me.is_engulfed());
        let is_beaten = !self.of(eater).body.up || self.of(eater).has(Flags::YIELDED);
        if is_beaten || !is_inside {
            self.bout.untie(self.arena, eater, victim, Bond::Swallowed);
        }
        if is_beaten && is_inside {
            let (name, at) = (self.name(eater), self.of(eater).stance.at);
            self.tell(victim, |me| seen!("{} is got out of {}.", me, name));
            self.stance(victim).at = at;
            self.change(victim, Change::Engulf(false));
        }
    }
}
