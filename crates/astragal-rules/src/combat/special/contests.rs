//! Rolls that a foe can oppose.

use astragal_dice::chance::{Ask, Chance, Log};

use crate::characters::CharacteristicName;
use crate::checks::{Graded, Luck, Standing};
use crate::combat::body::Kit;
use crate::combat::bout::{Flags, Play};
use crate::combat::change::Change;
use crate::combat::{Manoeuvre, Report};
use crate::condition::Mark;
use crate::{Name, Outcome};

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
    fn contend(&mut self, seat: usize, skills: impl Iterator<Item = Name>, harder: i32) -> Option<Standing> {
        let ((chance, skill), checks) = (self.best(seat, skills, harder)?, &self.arena.rules.checks);
        let (ask, handicap) = (Ask { who: self.name(seat), purpose: &skill }, self.of(seat).body.kit.handicap);
        let (throw, level, roll) = checks.standing(self.chance, ask, chance, handicap);
        self.say(seat, |me| format!("{me}, {skill} {chance}: {throw}: {level}."));
        checks.levels[level].succeeds.then_some(roll)
    }

    /// Rolls an attack or a defence, and spends a point of luck on a failure if that is wanted and can be done.
    pub fn roll_blow(&mut self, kit: &Kit, purpose: &str, chance: i32, luck: Option<Luck>) -> Graded {
        let (arena, seat) = (self.arena, kit.seat);
        let (checks, ask) = (&arena.rules.checks, Ask { who: self.name(seat), purpose: &purpose });
        let has_some = |(_, points): &(Luck, Name)| self.of(seat).body.look(arena, |me| me.left(*points) > 0);
        let Some((luck, points)) = luck.zip(arena.combat().luck()).filter(has_some) else {
            return checks.standing(self.chance, ask, chance, kit.handicap);
        };
        let (first, second) = checks.with_luck(self.chance, ask, chance, kit.handicap, luck);
        if second.is_some() {
            self.say(seat, |me| {
                format!("{me} spends a point of luck on the {purpose}, which was {}: {}.", first.0, first.1)
            });
            self.change(seat, Change::Mark(Mark::Spent(points), 1));
        }
        second.unwrap_or(first)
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
        let [own, theirs] = [seat, foe].map(|seat| self.contend(seat, skills().map(|skill| skill.0), 0));
        // With neither roll made nobody stops them leaving, but they have not got up or loose.
        let free = own >= theirs && (own.is_some() || matches!(act, Manoeuvre::Withdraw | Manoeuvre::Flee));
        if !free {
            let foe = self.name(foe);
            self.say(seat, |me| format!("{me} is kept where they are by {foe}."));
        }
        free
    }

    pub fn score(&self, seat: usize, of: CharacteristicName) -> i32 {
        self.of(seat).body.kit.look(self.arena, |me| me.score(of.0))
    }

    /// One leaps at another, to bear them down.
    pub fn leap(&mut self, by: usize, at: usize) -> Outcome {
        let arena = self.arena;
        let Some(leap) = arena.combat().special.as_ref().and_then(|it| it.leap.as_ref()) else {
            return self.refuse(by, "cannot leap at anyone under these rules");
        };
        let ((size, times), foe) = (leap.limit, self.name(at));
        if self.score(at, size) > times.saturating_mul(self.score(by, size)) {
            return self.refuse(by, &format!("is too small to bring {foe} down"));
        }
        if self.of(by).is_prone() || self.bout.distance(by, at) > self.bout.reach(by, &arena.combat().movement.run) {
            return self.refuse(by, &format!("cannot get to {foe}"));
        }
        self.use_turn(by);
        self.stance(by).at = self.of(at).stance.at;
        let legs = self.of(at).body.look(arena, |me| me.body().names().filter(|it| me.part(*it).walks).count());
        let own = self.contend(by, std::iter::once(leap.skill.0), if legs > 2 { leap.many_legs.into() } else { 0 });
        let resists = own.is_some() && self.of(at).is_in() && !self.of(at).has(Flags::UNAWARE);
        if own <= resists.then(|| self.contend(at, leap.resist.iter().map(|skill| skill.0), 0)).flatten() {
            self.say(by, |me| format!("{me} leaps at {foe}, to no avail."));
            return "lost";
        }
        self.set(at, Flags::PRONE | Flags::HELD, true);
        self.say(by, |me| format!("{me} bears {foe} down, and holds them there."));
        let claws = self.bout.weapon_for(arena, by, 0).filter(|_| arena.traits(by).any(|it| it.pounces));
        claws.into_iter().for_each(|weapon| self.strike(by, at, weapon));
        "won"
    }

    /// Each foe who spends an action and beats them may still attack this round.
    pub fn outmanoeuvre(&mut self, seat: usize) {
        let dodge = self.arena.combat().dodge.0;
        let own = self.contend(seat, std::iter::once(dodge), 0);
        for foe in self.bout.foes(self.arena, seat).collect::<Vec<_>>() {
            let able = self.of(foe).actions_left() > 0;
            self.bout.fighters[foe].spend();
            if !able || self.contend(foe, std::iter::once(dodge), 0) <= own {
                self.set(foe, Flags::HESITANT, true);
                self.say(foe, |me| format!("{me} is outmanoeuvred, and cannot attack this round."));
            }
        }
    }
}
