//! Manoeuvres that a foe can oppose.

use astragal_dice::chance::{Ask, Chance, Log};

use crate::Name;
use crate::checks::Standing;
use crate::combat::bout::{Flags, Play};
use crate::combat::{Manoeuvre, Report};

impl<C: Chance, L: Log<Report>> Play<'_, C, L> {
    /// Someone's best of some skills, at so many grades harder than they are, and its chance.
    pub(super) fn best(&self, seat: usize, skills: impl Iterator<Item = Name>, harder: i32) -> Option<(i32, Name)> {
        let harder = harder + i32::from(self.of(seat).stance.hampered);
        self.of(seat)
            .body
            .kit
            .look(self.arena, |me| skills.map(|skill| (me.skill_at(skill, 0, me.grade().harder(harder)), skill)).max())
    }

    /// Rolls their best of some skills; `None` unless it succeeds.
    fn contend(&mut self, seat: usize, skills: impl Iterator<Item = Name>) -> Option<Standing> {
        let ((chance, skill), checks) = (self.best(seat, skills, 0)?, &self.arena.rules.checks);
        let (ask, handicap) = (Ask { who: self.name(seat), purpose: &skill }, self.of(seat).body.kit.handicap);
        let (throw, level, roll) = checks.standing(self.chance, ask, chance, handicap);
        self.say(seat, |me| format!("{me}, {skill} {chance}: {throw}: {level}."));
        checks.levels[level].succeeds.then_some(roll)
    }

    /// Whether they can get up, away or loose. Where there are special effects, a foe at close quarters opposes that.
    pub fn gets_free(&mut self, seat: usize, act: Manoeuvre) -> bool {
        let arena = self.arena;
        let foe = self
            .bout
            .target(arena, seat)
            .filter(|foe| self.bout.distance(seat, *foe) == 0 && !self.of(*foe).is_prone());
        let (Some(specials), Some(foe)) = (&arena.combat().special, foe) else { return true };
        let skills = || match act {
            Manoeuvre::Stand | Manoeuvre::Struggle => specials.struggle.iter(),
            _ => std::slice::from_ref(&arena.combat().dodge).iter(),
        };
        let [own, theirs] = [seat, foe].map(|seat| self.contend(seat, skills().map(|skill| skill.0)));
        // With neither roll made, nobody stops them.
        let free = own >= theirs;
        if !free {
            let foe = self.name(foe);
            self.say(seat, |me| format!("{me} is kept where they are by {foe}."));
        }
        free
    }

    /// Each foe who spends an action and beats them may still attack this round.
    pub fn outmanoeuvre(&mut self, seat: usize) {
        let dodge = self.arena.combat().dodge.0;
        let own = self.contend(seat, std::iter::once(dodge));
        for foe in self.bout.foes(self.arena, seat).collect::<Vec<_>>() {
            let able = self.of(foe).actions_left() > 0;
            self.bout.fighters[foe].spend();
            if !able || self.contend(foe, std::iter::once(dodge)) <= own {
                self.set(foe, Flags::HESITANT, true);
                self.say(foe, |me| format!("{me} is outmanoeuvred, and cannot attack this round."));
            }
        }
    }
}
