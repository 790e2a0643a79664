//! Rolls that a foe can oppose.

use astragal_dice::chance::{Ask, Chance, Log};

use super::{Braced, Landed, Won};
use crate::characters::CharacteristicName;
use crate::checks::Standing;
use crate::combat::bout::Flags;
use crate::combat::play::Play;
use crate::combat::ties::Lodging;
use crate::combat::{Arena, Attack, Bout, Manoeuvre, Report};
use crate::formula::{Formula, ratio};
use crate::{Name, Outcome, seen};

impl Bout {
    /// Whether one is big or strong enough, by a characteristic and a multiple of it, to shift another.
    pub(super) fn outweighs(
        &self,
        arena: &Arena,
        seats: [usize; 2],
        (of, times): (CharacteristicName, i32),
        braced: Option<&Formula<Braced>>,
    ) -> bool {
        let [own, theirs] = seats.map(|seat| self.fighters[seat].body.kit.look(arena, |me| me.score(of.0)));
        let braced = braced.filter(|_| self.fighters[seats[1]].has(Flags::BRACED));
        braced.map_or(theirs, |it| it.given(&[ratio(theirs)])) <= times.saturating_mul(own)
    }

    /// Why one cannot leap at another, in words that end with the other's name, if they can't.
    pub(in crate::combat) fn bars_leap(&self, arena: &Arena, by: usize, at: usize) -> Option<&'static str> {
        let leap = arena.combat().special.as_ref()?.leap.as_ref()?;
        let is_far = self.gap(arena, by, at) > self.reach(arena, by, &arena.combat().movement.run);
        let reasons = [
            (self.is_clumsy(arena, by), "is too laden to charge or leap at"),
            (!self.outweighs(arena, [by, at], leap.limit, leap.braced.as_ref()), "is too small to bring down"),
            (self.fighters[by].is_prone() || is_far, "cannot get to"),
        ];
        reasons.into_iter().find(|(holds, _)| *holds).map(|(_, why)| why)
    }
}

impl<C: Chance, L: Log<Report>> Play<'_, C, L> {
    /// Someone's best of some skills, at so many grades harder than they are, and its chance.
    pub(super) fn best(&self, seat: usize, skills: impl Iterator<Item = Name>, harder: i32) -> Option<(i32, Name)> {
        let harder = harder + i32::from(self.of(seat).stance.hindrance());
        self.of(seat)
            .body
            .kit
            .look(self.arena, |me| skills.map(|skill| (me.skill_at(skill, 0, me.grade().harder(harder)), skill)).max())
    }

    /// Rolls their best of some skills; `None` unless it succeeds.
    pub(super) fn contend(&mut self, seat: usize, skills: impl Iterator<Item = Name>, harder: i32) -> Option<Standing> {
        let (level, roll) = self.strive(seat, skills, harder)?;
        self.arena.rules.checks.levels[level].succeeds.then_some(roll)
    }

    fn strive(&mut self, seat: usize, skills: impl Iterator<Item = Name>, harder: i32) -> Option<(Name, Standing)> {
        let ((chance, skill), checks) = (self.best(seat, skills, harder)?, &self.arena.rules.checks);
        let (ask, handicap) = (Ask { who: self.name(seat), purpose: &skill }, self.of(seat).body.kit.handicap);
        let (throw, level, roll) = checks.standing(self.chance, ask, chance, handicap);
        self.say(seat, |me| {
            (format!("{me}, {skill} {chance}: {throw}: {level}."), seen!("{}, {}: {}.", me, skill, level))
        });
        self.heed_roll(seat, throw.sprung, Some(skill));
        Some((level, roll))
    }

    /// Whether they can get up, away or loose. Where there are special effects, a foe at close quarters opposes that.
    pub fn gets_free(&mut self, seat: usize, act: Manoeuvre) -> bool {
        let arena = self.arena;
        let foe = self
            .bout
            .target(arena, seat)
            .filter(|foe| self.bout.distance(seat, *foe) == 0 && !self.of(*foe).is_prone());
        let (Some(specials), Some(foe)) = (&arena.combat().special, foe) else { return true };
        let [own, theirs] = [seat, foe].map(|seat| match act {
            Manoeuvre::Stand | Manoeuvre::Struggle => {
                self.contend(seat, specials.struggle.iter().map(|skill| skill.0), 0)
            }
            _ => self.evade(seat),
        });
        // With neither roll made nobody stops them leaving, but they have not got up or loose.
        let free =
            own >= theirs && (own.is_some() || matches!(act, Manoeuvre::Withdraw | Manoeuvre::Flee | Manoeuvre::Climb));
        if !free {
            let foe = self.name(foe);
            self.say(seat, |me| seen!("{} is kept where they are by {}.", me, foe));
        }
        free
    }

    fn evade(&mut self, seat: usize) -> Option<Standing> {
        self.contend(seat, std::iter::once(self.arena.fighters[seat].dodge), 0)
    }

    /// Someone tries to pull their weapon out of a foe, who holds on to it if they can.
    pub fn wrench(&mut self, lodging: Lodging) {
        let arena = self.arena;
        let skill = || arena.combat().special.iter().map(|specials| specials.wrench.0);
        let own = self.contend(lodging.by, skill(), 0);
        if own
            > (own.is_some() && self.of(lodging.foe).is_in()).then(|| self.contend(lodging.foe, skill(), 0)).flatten()
        {
            self.pull_out(lodging);
        } else {
            self.say(lodging.by, |me| seen!("{}'s weapon is still stuck.", me));
        }
    }

    pub fn score(&self, seat: usize, of: CharacteristicName) -> i32 {
        self.of(seat).body.kit.look(self.arena, |me| me.score(of.0))
    }

    /// One leaps at another, to bear them down.
    pub fn leap(&mut self, attack: &Attack) -> Outcome {
        let (arena, &Attack { by, at, .. }) = (self.arena, attack);
        let Some((specials, leap)) = arena.combat().special.as_ref().and_then(|it| Some((it, it.leap.as_ref()?)))
        else {
            return self.refuse(by, "cannot leap at anyone under these rules");
        };
        let foe = self.name(at);
        if let Some(why) = self.bout.bars_leap(arena, by, at) {
            return self.refuse(by, &format!("{why} {foe}"));
        }
        self.use_turn(by);
        let to = self.of(at).stance;
        self.place(by, to.at.into(), to.height.into());
        let (levels, harder) = (&arena.rules.checks.levels, if arena.has_many_legs(at) { leap.many_legs } else { 0 });
        let unrolled = (specials.undefended.0, Standing { rank: levels[specials.undefended.0].rank, face: 0 });
        let own = self.strive(by, std::iter::once(leap.skill.0), harder.into()).unwrap_or(unrolled);
        let resists = levels[own.0].succeeds && self.of(at).is_in() && !self.of(at).has(Flags::UNAWARE);
        let theirs =
            resists.then(|| self.strive(at, leap.resist.iter().map(|skill| skill.0), 0)).flatten().unwrap_or(unrolled);
        let wins = levels[own.0].succeeds && own.1 > theirs.1;
        if wins {
            self.set(at, Flags::PRONE | Flags::HELD, true);
            self.say(by, |me| seen!("{} bears {} down, and holds them there.", me, foe));
            let claws = self.bout.weapon_for(arena, by, 0).filter(|_| arena.traits(by).any(|it| it.pounces));
            if let Some(weapon) = claws {
                let swing = self.bout.unopposed(by, at, weapon);
                self.land(attack, &swing, &Won::new([by, at], Some(weapon), own.1, true), None, own.1, specials);
            }
        } else {
            self.say(by, |me| seen!("{} leaps at {}, to no avail.", me, foe));
        }

        let (seats, [better, worse]) = if wins { ([by, at], [own, theirs]) } else { ([at, by], [theirs, own]) };
        if let Some(weapon) = self.bout.weapon_for(arena, by, 0).filter(|_| levels[better.0].succeeds) {
            let swing = self.bout.unopposed(by, at, weapon);
            let won = Won::new(seats, None, better.1, false);
            let won = self.pick(attack, &swing, won, better.1.rank - worse.1.rank, [better.0, worse.0]);
            self.follow_up(attack, &swing, &won, Landed::default(), specials);
        }
        if wins { "won" } else { "lost" }
    }

    /// Each foe who spends an action and beats them may still attack this round.
    pub fn outmanoeuvre(&mut self, seat: usize) {
        let own = self.evade(seat);
        for foe in self.bout.foes(self.arena, seat).collect::<Vec<_>>() {
            let able = self.of(foe).actions_left() > 0;
            self.bout.fighters[foe].spend();
            if !able || self.evade(foe) <= own {
                self.set(foe, Flags::HESITANT, true);
                self.say(foe, |me| seen!("{} is outmanoeuvred, and cannot attack this round.", me));
            }
        }
    }
}
