//! An attack: its chances, the choice of defence, and what follows a hit.

use astragal_dice::chance::{Ask, Chance, Log};

use super::body::Body;
use super::bout::{Flags, Play};
use super::change::Change;
use super::kit::{Kit, Situated};
use super::swing::{Guard, Swing};
use super::ties::Bond;
use super::{Arena, Arms, Attack, Bout, Defence, Report, SituationName};
use crate::checks::{Graded, Standing};
use crate::condition::Mark;
use crate::formula::ratio;
use crate::wounds::{Manner, Site};
use crate::{Figure, Name, Outcome};

impl Arena {
    fn bit(&self, situation: Option<SituationName>, holds: bool) -> u64 {
        situation.filter(|_| holds).and_then(|name| self.combat().situations.position(name.0)).map_or(0, |at| 1 << at)
    }

    /// A bit for each of some rows of the situations.
    pub fn situations(&self, names: &[Name]) -> u64 {
        names.iter().fold(0, |bits, name| bits | self.bit(Some(SituationName(*name)), true))
    }

    /// A skill in some situations. `plain` is what it comes to in none.
    fn situated(
        &self,
        kit: &Kit,
        (skill, added, plain): (Name, i32, i32),
        situations: u64,
        [harder, aimed]: [u8; 2],
        defending: bool,
    ) -> i32 {
        if situations == 0 && harder == 0 {
            return plain;
        }
        let key = (skill, added, situations, [harder, aimed], defending);
        let change = *kit.situated.borrow_mut().entry(key).or_insert_with(|| self.change_in(kit, key));
        // The plain chance may have been scaled by a spell, and the situation changes it by as much as the skill.
        (plain + change).max(0)
    }

    fn change_in(&self, kit: &Kit, (skill, added, situations, [harder, aimed], defending): Situated) -> i32 {
        let checks = &self.rules.checks;
        let (mut add, mut grade) = (0, checks.standard());
        for (at, (name, row)) in self.combat().situations.iter().enumerate().filter(|(at, _)| situations >> at & 1 == 1)
        {
            let own = [self.combat().when.prone, self.combat().when.blinded].contains(&Some(SituationName(name)));
            let ignored = self.traits(kit.seat).any(|it| it.ignores.contains(&SituationName(name)));
            if (own || row.defence == defending) && !ignored && at < 64 {
                add += row.add;
                grade = row.grade.map_or(grade, |it| checks.hardest(grade, checks.grade(it.0)));
            }
        }
        grade = grade.harder(-i32::from(aimed)).max(grade.min(checks.standard()));
        let at = |me: Figure| me.skill_at(skill, added + add, checks.hardest(grade, me.grade()).harder(harder.into()));
        kit.look(self, |me| at(me) - me.skill_at(skill, added, checks.standard()))
    }
}

impl Bout {
    /// The situations that someone is in by themselves.
    fn own_situations(&self, arena: &Arena, seat: usize) -> u64 {
        let (fighter, when) = (&self.fighters[seat], &arena.combat().when);
        let prone = fighter.has(Flags::PRONE) || (fighter.acting().lame && self.is_flat(arena, seat));
        arena.bit(when.prone, prone) | arena.bit(when.blinded, fighter.stance.blinded > 0)
    }

    /// Whether they are on the ground, and not borne up by wings or a mount.
    fn is_flat(&self, arena: &Arena, seat: usize) -> bool {
        self.fighters[seat].is_prone() && self.fighters[seat].stance.height == 0 && self.steed(arena, seat).is_none()
    }

    /// The defence that they will make if they are hit, and its chance.
    pub(super) fn guard(&self, arena: &Arena, attack: &Attack, arms: &Arms) -> Option<(Guard, i32)> {
        let (seat, combat) = (attack.at, arena.combat());
        let (fighter, missile) = (&self.fighters[seat], !arms.ranges.is_empty());
        // Left to themselves, they keep an action for a turn that is still to come.
        let is_to_come =
            || fighter.stance.turns == 0 && (fighter.stance.delay == 0 || self.slot(arena, seat).is_some());
        let has_action =
            fighter.actions_left() > u8::from(attack.defence.is_none() && !combat.turns.passes && is_to_come());
        let is_dodging = !missile && self.is_tied(arena, seat, attack.by, Bond::Dodging);
        if !fighter.is_in() || fighter.has(Flags::UNAWARE | Flags::NO_DEFENCE) || !(has_action || is_dodging) {
            return None;
        }
        let kit = &fighter.body.kit;
        let is_under = !missile && self.steed(arena, attack.by).is_some() && self.steed(arena, seat).is_none();
        let situations = self.own_situations(arena, seat)
            | arena.bit(combat.when.foe_mounted, is_under)
            | (attack.situations | self.situations) & !self.named_own(arena);
        let chance = |skill| {
            arena.situated(kit, skill, situations, [fighter.stance.hampered, 0], true)
                + combat.further_defence * i32::from(fighter.stance.defences)
        };
        let parry = || {
            let item = fighter.grip().parry[usize::from(missile)]
                .filter(|_| has_action && !kit.edge.cannot_parry && !arms.breathed)?;
            let ((held, arms), wield) = (arena.arms(seat, item), &kit.wields[usize::from(item)]);
            let screens = missile && arms.screens > 0;
            Some((
                Guard::Parry(item),
                if screens {
                    arms.screens
                } else {
                    chance((held.skill, wield.added, wield.chance)) + held.make.parry + arena.load(kit).parry
                },
            ))
        };
        let dodge = || {
            (!missile || arms.thrown || combat.missiles.dodged)
                .then(|| (Guard::Dodge, chance((arena.fighters[seat].dodge, 0, kit.dodge))))
        };
        match attack.defence.unwrap_or(arena.fighters[seat].tactics.defence) {
            Defence::Parry => parry(),
            Defence::Dodge => dodge(),
            Defence::None => None,
            Defence::Best if is_dodging => dodge(),
            // Where a dodge throws them to the ground, it is the last resort.
            Defence::Best if combat.special.is_some() => parry().or_else(dodge),
            Defence::Best => [parry(), dodge()].into_iter().flatten().max_by_key(|(_, chance)| *chance),
        }
        .filter(|(_, chance)| *chance > 0)
    }

    /// The situations that the game master names for the attacker, which the defender doesn't share.
    fn named_own(&self, arena: &Arena) -> u64 {
        arena.bit(arena.combat().when.prone, true) | arena.bit(arena.combat().when.blinded, true)
    }

    pub(super) fn swing(&self, arena: &Arena, attack: &Attack, weapon: u8) -> Swing {
        let (by, foe, combat) = (&self.fighters[attack.by], &self.fighters[attack.at], arena.combat());
        let ((held, arms), kit) = (arena.arms(attack.by, weapon), &by.acting().kit);
        let (wield, when) = (&kit.wields[usize::from(weapon)], &combat.when);
        let charge = combat.movement.charge.as_ref().filter(|_| attack.charge);
        let (helpless, missile, steed) = (!foe.body.up, !arms.ranges.is_empty(), self.steed(arena, attack.by));
        let is_flat = !helpless && self.is_flat(arena, attack.at);
        let situations = attack.situations
            | self.situations
            | self.own_situations(arena, attack.by)
            | arena.bit(when.foe_helpless, helpless)
            | arena.bit(if missile { when.target_prone } else { when.foe_prone }, is_flat)
            | arena.bit(when.shooter_prone, missile && arms.drawn && self.is_flat(arena, attack.by))
            | arena.bit(when.foe_surprised, foe.has(Flags::UNAWARE))
            | arena.bit(charge.map(|charge| charge.situation), !attack.dive);
        let spared = steed.into_iter().flat_map(|_| arena.traits(attack.by)).flat_map(|it| &it.ignores_mounted);
        let situations = spared.fold(situations, |left, it| left & !arena.bit(Some(*it), true));
        let aimed = if (by.has(Flags::AIMING) || attack.aimed) && missile { combat.missiles.aiming } else { 0 };
        let skill = arena.situated(
            kit,
            (held.skill, wield.added, wield.chance),
            situations,
            [by.stance.hampered, aimed],
            false,
        );
        let mut chance = wield.edge.attack_with(skill + held.make.attack);
        chance /= i32::from(self.parts(arena, attack.by, weapon));

        let millimetres = i64::from(self.distance(attack.by, attack.at)) * 1000;
        let band = arms
            .ranges
            .iter()
            .position(|edge| millimetres <= edge.millimetres)
            .map(|band| band.min(combat.missiles.bands.len() - 1));
        if let Some(band) = band {
            chance = combat.missiles.bands[band].chance.given(&[ratio(chance)]);
            let wind = || arena.rules.weather.effects.missiles.given(&[ratio(self.wind)]);
            chance -= if millimetres > combat.missiles.point_blank.millimetres { wind() } else { 0 };
        }
        let sure = band.is_none() && (arena.load(&foe.body.kit).open || (helpless && when.helpless_is_hit));
        let guard = self.guard(arena, attack, arms).filter(|_| !sure);
        Swing {
            by: kit.clone(),
            at: foe.body.kit.clone(),
            weapon,
            guard: guard.map(|(guard, _)| guard),
            chances: [
                (chance + attack.modifier - foe.body.kit.edge.elusive).max(0),
                guard.map_or(0, |(_, chance)| chance),
            ],
            band: band.map(|band| band as u8),
            impetus: charge.map_or([0; 2], |charge| {
                [
                    charge.steps,
                    charge.steps.saturating_add(if !attack.dive && arena.has_many_legs(attack.by) {
                        charge.many_legs
                    } else {
                        0
                    }),
                ]
            }),
            set: attack.set,
            mounted: if attack.set { self.steed(arena, attack.at).is_some() } else { attack.charge && steed.is_some() },
            sure,
            cover: (
                attack.cover,
                attack.exposed.iter().fold(0, |open, it| open | arena.site_bit(attack.at, Site::At(*it))),
            ),
        }
    }
}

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
        let swept: Vec<_> = attack.also.iter().map(sweep).collect();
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
            stance.flags |= if arena.combat().turns.draw > 0 { Flags::SHOOTING } else { Flags::empty() };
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
    fn exchange(&mut self, attack: &Attack, swing: &Swing, roll: Option<Graded>) -> Name {
        let (level, defended) = match &self.arena.combat().special {
            Some(specials) => self.exchange_by_effects(attack, swing, roll, specials),
            None => self.exchange_by_matrix(attack, swing),
        };
        let (arena, &Attack { by, at, .. }) = (self.arena, attack);
        if defended.is_some() && self.of(at).body.up {
            self.pay_for_defence(attack, swing);
            self.stance(at).defences +=
                u8::from(arena.combat().further_defence != 0 && self.of(at).stance.defences < 100);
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

    /// Damage that has got past everything.
    pub fn wound(&mut self, seat: usize, site: Site, points: i32, non_lethal: bool, dealt_by: Option<Standing>) {
        if points <= 0 {
            return;
        }
        let (arena, lucky) =
            (self.arena, self.arena.fighters[seat].tactics.spends_luck && !self.gambled.contains(&seat));
        let manner = Manner { non_lethal, uncapped: false, dealt_by };
        let spent = |body: &Body| arena.rules.checks.luck().map(|luck| body.condition.mark(Mark::Spent(luck)));
        let before = spent(&self.of(seat).body);
        self.change(seat, Change::Hurt { site, points, manner, lucky });
        let body = self.of(seat).body.clone();
        self.gambled.extend((spent(&body) != before).then_some(seat));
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
            self.say(seat, |me| format!("{me} can only defend for {}.", crate::name::counted(turns, "turn")));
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
                format!(
                    "{me} is knocked back {metres} m ({target}): {roll}{}.",
                    if roll.made { "" } else { ", and falls" }
                )
            });
        }
    }
}
