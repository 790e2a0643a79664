//! What a blow's chances come to, and the choice of defence.

use super::bout::Flags;
use super::kit::{Kit, Situated};
use super::swing::{Guard, Swing};
use super::ties::Bond;
use super::{Arena, Arms, Attack, Bout, Defence, Situation, SituationName};
use crate::formula::ratio;
use crate::wounds::Site;
use crate::{Figure, Name};

impl Arena {
    fn bit(&self, situation: Option<SituationName>, holds: bool) -> u64 {
        situation.filter(|_| holds).and_then(|name| self.combat().situations.position(name.0)).map_or(0, |at| 1 << at)
    }

    /// A bit for each of some rows of the situations.
    pub fn situations(&self, names: &[Name]) -> u64 {
        names.iter().fold(0, |bits, name| bits | self.bit(Some(SituationName(*name)), true))
    }

    /// The rows of the situations that some bits stand for, each with its bit.
    fn rows_of(&self, situations: u64) -> impl Iterator<Item = (u64, Name, &Situation)> {
        let rows = (0..u64::BITS - situations.leading_zeros()).zip(self.combat().situations.iter());
        rows.map(|(at, (name, row))| (1 << at, name, row)).filter(move |(bit, ..)| situations & bit != 0)
    }

    /// The situations that the game master has named for an attack.
    pub(super) fn named(&self, attack: &Attack) -> impl Iterator<Item = &Situation> {
        self.rows_of(attack.situations).map(|(.., row)| row)
    }

    /// Those of some situations in which a shot may stray.
    fn crowds(&self, situations: u64) -> u64 {
        self.rows_of(situations).filter(|(.., row)| row.strays).fold(0, |bits, (bit, ..)| bits | bit)
    }

    /// Whether an attack is a blind one, through cover that leaves nothing open.
    pub(super) fn is_blind(&self, attack: &Attack) -> bool {
        attack.cover > 0 && attack.exposed.is_empty() && self.combat().when.total_cover.is_some()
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
        for (_, name, row) in self.rows_of(situations) {
            let own = [self.combat().when.prone, self.combat().when.blinded].contains(&Some(SituationName(name)));
            let ignored = self.traits(kit.seat).any(|it| it.ignores.contains(&SituationName(name)));
            if (own || row.defence == defending) && !ignored {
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
            arena.situated(kit, skill, situations, [fighter.stance.hindrance(), 0], true)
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
            // Where a dodge throws them to the ground, it is the last resort, and none for a mount with a rider.
            Defence::Best if combat.special.is_some() && self.riders(arena, seat).next().is_some() => parry(),
            Defence::Best if combat.special.is_some() => parry().or_else(dodge),
            Defence::Best => [parry(), dodge()].into_iter().flatten().max_by_key(|(_, chance)| *chance),
        }
        .filter(|(_, chance)| *chance > 0)
    }

    /// The situations that the game master names for the attacker, which the defender doesn't share.
    fn named_own(&self, arena: &Arena) -> u64 {
        arena.bit(arena.combat().when.prone, true) | arena.bit(arena.combat().when.blinded, true)
    }

    /// A blow by one at another that simply lands.
    pub(super) fn unopposed(&self, by: usize, at: usize, weapon: u8) -> Swing {
        let [by, at] = [by, at].map(|seat| self.fighters[seat].body.kit.clone());
        Swing::unopposed(by, at, weapon)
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
        let crowds = if missile { arena.crowds(situations) } else { 0 };
        let situations = if attack.stray { situations & !crowds } else { situations };
        let blind = when.total_cover.filter(|_| arena.is_blind(attack)).unwrap_or(0);
        let aimed = if (by.has(Flags::AIMING) || attack.aimed) && missile { combat.missiles.aiming } else { 0 };
        let skill = arena.situated(
            kit,
            (held.skill, wield.added, wield.chance),
            situations,
            [by.stance.hindrance().saturating_add(blind), aimed],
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
            clear: (crowds != 0 && !attack.stray)
                .then(|| self.swing(arena, &Attack { stray: true, ..attack.clone() }, weapon).chances[0]),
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
