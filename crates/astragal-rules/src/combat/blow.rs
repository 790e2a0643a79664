//! An attack, and what follows a hit.

use astragal_dice::chance::{Ask, Chance, Log};

use super::body::Body;
use super::bout::Flags;
use super::change::{Change, Hurting};
use super::play::Play;
use super::swing::{Guard, Swing};
use super::ties::Bond;
use super::{Attack, Report};
use crate::checks::{Graded, Standing};
use crate::condition::Mark;
use crate::formula::ratio;
use crate::wounds::{Manner, Site};
use crate::{Name, Outcome, seen};

impl<C: Chance, L: Log<Report>> Play<'_, C, L> {
    /// An attack that can be made, with all that comes of it. Its outcome is the level of the attack.
    pub fn attack(&mut self, attack: &Attack, weapon: u8) -> Outcome {
        let (arena, &Attack { by, at, .. }) = (self.arena, attack);
        let arms = arena.arms(by, weapon).1;
        let (from, metres, delay) = (self.of(by).stance.at, self.bout.distance(by, at), self.of(by).stance.delay);
        let charge = arena.combat().movement.charge.as_ref().filter(|_| attack.past);
        let onward = charge.map_or(0, |charge| self.bout.reach(arena, by, &charge.reach) - metres);
        if attack.charge {
            self.rush(attack, metres);
        } else if arms.ranges.is_empty() && metres > 0 {
            self.advance(by, at, i32::MAX);
        }
        // Foes of equal rank strike together, so this one keeps the blow that they were about to strike.
        let bout = &*self.bout;
        let together = || bout.slot(arena, at).is_some_and(|slot| Some(slot) == bout.slot(arena, by));
        let (owed, mut swing) =
            self.chance.once(|| (bout.fighters[at].before.is_none() && together(), bout.swing(arena, attack, weapon)));
        if owed {
            self.bout.fighters[at].before = Some(self.of(at).body.clone());
            self.set(at, Flags::OWED, true);
        }
        let sweep = |at: &usize| {
            let attack = Attack { at: *at, ..attack.clone() };
            (self.bout.swing(arena, &attack, weapon), attack)
        };
        let swept = if attack.also.is_empty() { Vec::new() } else { attack.also.iter().map(sweep).collect() };
        self.use_turn(by);
        if arena.traits(by).any(|it| it.holding_back != 0) {
            self.set(by, Flags::ATTACKED, true);
        }
        if swing.band.is_some() {
            let stance = self.stance(by);
            stance.loading = stance.loading.max(arms.load);
            if let Some(sheaf) = arena.arms(by, weapon).0.sheaf {
                stance.thrown[sheaf] = stance.thrown[sheaf].saturating_add(1);
            }
            stance.flags |= if arena.arms(by, weapon).0.flung { Flags::DISARMED } else { Flags::empty() };
            let (turns, is_own) = (&arena.combat().turns, arms.natural || arena.arms(by, weapon).0.flung);
            stance.flags.set(Flags::SHOOTING, turns.draw > 0 || (turns.draw_takes_a_turn && !is_own));
        }
        let roll = (!swept.is_empty()).then(|| self.roll_attack(attack, &swing, swing.chances[0]));
        let level = self.exchange(attack, &swing, roll);
        for (swing, attack) in &swept {
            self.exchange(attack, swing, roll);
        }
        // A spell's further missiles are rolled for, and can't be defended against.
        swing.guard = None;
        for _ in 0..swing.wield().edge.missiles {
            self.exchange(attack, &swing, None);
        }
        for (seat, change, wanted) in [(by, Change::Loose, swing.band.is_some()), (at, Change::Threaten, true)] {
            if wanted && self.of(seat).body.kit.has_effects {
                self.change(seat, change);
            }
        }
        if attack.retreating && self.of(by).is_in() {
            self.fall_back(by, self.bout.reach(arena, by, &arena.combat().movement.run));
        } else if onward > 0 && self.bout.reach(arena, by, &arena.combat().movement.run) > 0 {
            self.ride_past(by, from, onward);
        } else if swing.band.is_some() {
            self.nock(by, weapon, delay);
        }
        level.as_str()
    }

    /// `roll` is the attack's, if it has been made already.
    pub fn exchange(&mut self, attack: &Attack, swing: &Swing, roll: Option<Graded>) -> Name {
        let (level, defended) = match &self.arena.combat().special {
            Some(specials) => self.exchange_by_effects(attack, swing, roll, specials),
            None => self.exchange_by_matrix(attack, swing),
        };
        let (arena, &Attack { by, at, .. }) = (self.arena, attack);
        if defended.is_some() && self.of(at).body.up {
            self.pay_for_defence(attack, swing);
            let counts = arena.combat().further_defence != 0 && self.may_face_more(by, swing);
            self.stance(at).defences += u8::from(counts && self.of(at).stance.defences < 100);
        } else if arena.rules.checks.levels[level].succeeds {
            self.set(at, Flags::NO_DEFENCE, false);
        }
        if !arena.last {
            for (seat, level) in [(by, level)].into_iter().chain(defended.map(|level| (at, level))) {
                self.change(seat, Change::Learn { skill: swing.skill_of(arena, seat), level });
            }
        }
        level
    }

    /// Whether another blow may come from an attacker's side this round. Only a solver gains by knowing that none will.
    fn may_face_more(&self, by: usize, swing: &Swing) -> bool {
        let (arena, is_solved) = (self.arena, self.bout.rounds.is_none());
        let side = &arena.lines[arena.fighters[by].side];
        !is_solved || swing.band.is_some() || side.iter().any(|seat| self.bout.slot(arena, *seat).is_some())
    }

    /// A defence takes an action, but where a dodge lasts, one is enough for all of a foe's blows in the round.
    fn pay_for_defence(&mut self, &Attack { by, at, .. }: &Attack, swing: &Swing) {
        let arena = self.arena;
        let lasts = arena.combat().matrix.as_ref().is_some_and(|it| it.dodge_lasts)
            && swing.guard == Some(Guard::Dodge)
            && swing.band.is_none();
        if lasts && self.bout.is_tied(arena, at, by, Bond::Dodging) {
            return self.say(at, |me| format!("{me} is dodging already, so that takes no action."));
        }
        self.bout.fighters[at].spend();
        if lasts && self.bout.slot(arena, by).is_some() {
            self.bout.tie(arena, at, by, Bond::Dodging);
        }
    }

    pub fn hurting(&self, seat: usize, non_lethal: bool, dealt_by: Option<Standing>) -> Hurting {
        let lucky = self.arena.fighters[seat].tactics.spends_luck && !self.gambled.contains(&seat);
        Hurting { manner: Manner { non_lethal, uncapped: false, dealt_by }, lucky }
    }

    /// Their body is now this wounded one, which may have cost them the luck that they can spend on one action.
    pub fn take_hurt(&mut self, seat: usize, body: Body, hurting: Hurting) {
        let luck = hurting.lucky.then(|| self.arena.rules.checks.luck()).flatten().map(Mark::Spent);
        if luck.is_some_and(|spent| body.condition.mark(spent) != self.of(seat).body.condition.mark(spent)) {
            self.gambled.push(seat);
        }
        self.embody(seat, body);
    }

    /// Damage that has got past everything.
    pub fn wound(&mut self, seat: usize, site: Site, points: i32, non_lethal: bool, dealt_by: Option<Standing>) {
        if points <= 0 {
            return;
        }
        let (arena, hurting) = (self.arena, self.hurting(seat, non_lethal, dealt_by));
        let body = self.changed(seat, Change::Hurt(site, points, hurting));
        self.take_hurt(seat, body.clone(), hurting);
        let (Site::At(location), true) = (site, body.up && !body.kit.ignores_pain && arena.combat().special.is_some())
        else {
            return;
        };
        if let Some(dice) = arena.part(seat, location).stages.iter().find_map(|stage| stage.reels.as_ref())
            && body.look(arena, |me| me.stages(location, false).any(|stage| stage.reels.is_some()))
        {
            let turns =
                self.chance.roll(Ask { who: self.name(seat), purpose: &"turns reeling" }, dice).clamp(0, 100) as u8;
            self.stance(seat).reeling = self.of(seat).stance.reeling.max(turns);
            self.say(seat, |me| {
                (format!("{me} can only defend for {}.", crate::name::counted(turns, "turn")), seen!("{} reels.", me))
            });
        }
    }

    /// A blow of so much damage may drive them back, and off their feet.
    pub fn knock_back(&mut self, seat: usize, damage: i32) {
        let (arena, kit) = (self.arena, self.of(seat).body.kit.clone());
        let Some(rules) =
            arena.combat().knockback.as_ref().filter(|_| self.of(seat).is_in() && !self.of(seat).is_prone())
        else {
            return;
        };
        let damage = if self.of(seat).has(Flags::BRACED) { rules.braced.given(&[ratio(damage)]) } else { damage };
        let metres = kit.look(arena, |me| rules.metres.of(me, &[ratio(damage)]));
        if metres > 0 {
            let (chance, target) = kit.look(arena, |me| {
                let usual = me.multiple(&rules.footing, &[]);
                let tumbling = arena.combat().special.as_ref().and_then(|it| it.tumbling.as_ref());
                let tumble = tumbling.filter(|it| me.may_try(it.skill.0)).map(|it| {
                    let chance = me.skill_at(it.skill.0, 0, me.grade().harder(-i32::from(it.footing)));
                    (chance, format!("{} {chance}", it.skill.0))
                });
                tumble.filter(|(chance, _)| *chance > usual.chance()).unwrap_or((usual.chance(), usual.to_string()))
            });
            let roll = arena.rules.checks.attempt(
                self.chance,
                Ask { who: arena.fighters[seat].name.as_str(), purpose: &"footing" },
                chance,
                kit.handicap,
            );
            self.heed_roll(seat, roll.throw.sprung, None);
            self.set(seat, Flags::PRONE, !roll.made);
            self.shift(seat, if rules.drives { metres } else { 0 });
            self.say(seat, |me| {
                (
                    format!(
                        "{me} is knocked back {metres} m ({target}): {roll}{}.",
                        if roll.made { "" } else { ", and falls" }
                    ),
                    seen!("{} is knocked back{}.", me, (!roll.made).then_some(", and falls")),
                )
            });
        }
    }
}
