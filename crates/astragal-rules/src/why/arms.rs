//! Weapons and spells.

use astragal_dice::Dice;

use super::{Part, Why};
use crate::combat::{Share, Weapon};
use crate::condition::Mark;
use crate::formula::ratio;
use crate::magic::{Aim, Casting, Edge, Trace};
use crate::name::listed;
use crate::{Figure, Name};

fn edge(me: Figure, weapon: &Weapon) -> Edge {
    me.edge(weapon.name, &weapon.dice, !weapon.arms.ranges.is_empty())
}

impl Why<'_> {
    /// The row of `gear.items` that a weapon has its figures from.
    fn kind(&self, weapon: &Weapon) -> Name {
        self.thing(weapon.name).map_or(weapon.name, |thing| thing.kind())
    }

    /// The chance with a weapon, before anything that tells on attacks or parries alone.
    fn chance(&self, weapon: &Weapon) -> i32 {
        self.me.skill_at(weapon.skill, weapon.hindrances(self.me).iter().sum(), self.me.rules.checks.standard())
    }

    fn wielded(&self, weapon: &Weapon, to: &str) -> Part {
        let (me, [weak, _]) = (self.me, weapon.hindrances(self.me));
        let (skill, weakened) = (me.skill(weapon.skill), me.skill_at(weapon.skill, weak, me.rules.checks.standard()));
        let parts = [
            Part::see(weapon.skill, skill, format_args!("skills.{}", weapon.skill)),
            (self.ruled("short of what it needs", weakened - skill, ("combat.too_weak", &[])))
                .under(self.cite("gear.items.*.fights.needs", &[self.kind(weapon)])),
            self.ruled("no better than they ride", self.chance(weapon) - weakened, ("combat.riding", &[])),
        ];
        Part::total(format_args!("{}: {to}", weapon.name), parts)
    }

    pub(super) fn attack(&self, weapon: &Weapon) -> Part {
        let (all, each) = (edge(self.me, weapon), self.each_effect(|me| edge(me, weapon)));
        let own = self.chance(weapon) + weapon.make.attack;
        let added = each.iter().map(|(effect, edge)| self.effect(*effect, edge.attack, "weapon.attack", &[]));
        let shares = each.iter().filter(|(_, edge)| edge.attack_percent != 0);
        let scaled = Part::played(listed(shares.clone().map(|(effect, _)| effect)), 0)
            .worked(format_args!("{:+}% of it", all.attack_percent))
            .moving(own + all.attack, all.attack_with(own))
            .under(shares.flat_map(|(effect, _)| self.effect(*effect, 0, "attack_percent", &[]).rules).collect());
        (self.wielded(weapon, "attack").and([Part::written("its make", weapon.make.attack)]).and(added).and([scaled]))
            .comes_to(all.attack_with(own).max(0), Some(0))
    }

    pub(super) fn parry(&self, weapon: &Weapon) -> Part {
        let (at, step) = self.me.step();
        let parts = [Part::written("its make", weapon.make.parry), self.of_step(at, step.parry, "parry")];
        let chance = self.chance(weapon) + weapon.make.parry + step.parry;
        self.wielded(weapon, "parry").and(parts).comes_to(chance.max(0), Some(0))
    }

    /// A blow's damage; and, since it is no dice, a thrown weapon's share of the damage bonus by itself.
    pub(super) fn damage(&self, weapon: &Weapon) -> Vec<Part> {
        let (me, name, each) = (self.me, weapon.name, self.each_effect(|me| edge(me, weapon)));
        let label = if weapon.make.with_bonus { "its own, with the bonus" } else { "its own" };
        let own = match self.thing(name).is_some_and(|thing| thing.damage.is_some()) {
            true => Part::written(label, weapon.dice.clone()),
            false => self.ruled(label, weapon.dice.clone(), ("gear.items.*.damage", &[self.kind(weapon)])),
        };
        let cited = |effect, keys: &[&str]| {
            keys.iter().flat_map(|key| self.effect(effect, 0, key, &[]).rules).collect::<Vec<_>>()
        };
        let dice = match edge(me, weapon).dice {
            Some(dice) => {
                let by = each.iter().filter(|(_, edge)| edge.dice.is_some()).map(|(effect, _)| *effect);
                let rules = by.clone().flat_map(|it| cited(it, &["weapon.dice", "weapon.times", "weapon.steps"]));
                Part::played(format_args!("under {}", listed(by)), dice).under(rules.collect()).given([own])
            }
            None => own,
        };
        let magic = each.iter().filter_map(|(effect, edge)| {
            Some(Part::played(effect, edge.damage.clone()?).under(cited(*effect, &["weapon.damage", "weapon.adds"])))
        });
        let damage = Part::total(format_args!("{name}: damage"), [dice]).and(magic);
        let bonus = Part::see("damage bonus", me.damage_bonus(), "damage bonus");
        match weapon.share(!weapon.arms.ranges.is_empty(), &me.rules.combat) {
            Share::Times(times) => vec![damage.and(std::iter::repeat_n(bonus, times.into()))],
            Share::Thrown(_) if me.damage_bonus() == Dice::constant(0) => vec![damage],
            Share::Thrown(_) => {
                let share = bonus.called(format_args!("{name}: besides, a share of the bonus"));
                vec![damage, share.under(self.cite("combat.missiles.thrown_bonus", &[]))]
            }
        }
    }

    pub(super) fn rank(&self, weapon: &Weapon) -> Part {
        let (me, turns, (class, level)) = (self.me, &self.me.rules.combat.turns, self.me.fatigue());
        let label = format!("{}: {}", weapon.name, turns.called);
        let bonus = || {
            let tired = self.ruled(class, level.initiative, ("fatigue.levels.*.initiative", &[class]));
            Part::total("bonus", turns.bonus.map(|name| self.most(name.0)).into_iter().chain([tired]))
        };
        let own = || match weapon.make.rank {
            Some(rank) => Part::written("weapon", rank),
            None if me.rules.gear.items.get(self.kind(weapon)).is_none() => {
                self.ruled("weapon", weapon.arms.rank, ("combat.unlisted.rank", &[]))
            }
            None => self.ruled("weapon", weapon.arms.rank, ("gear.items.*.fights.rank", &[self.kind(weapon)])),
        };
        let rank = match weapon.printed_rank(&me.rules.combat) {
            Some(printed) => Part::written(&label, printed),
            None => (self.whole(
                &label,
                ("combat.turns.rank", &[]),
                &turns.rank,
                &weapon.timing(me, self.chance(weapon), 0),
            ))
            .reading("bonus", bonus)
            .reading("weapon", own),
        };
        match &turns.die {
            Some(die) => {
                let die = self.ruled("rolled once a fight", die.clone(), ("combat.turns.die", &[]));
                Part::total(label, [rank.called("before the roll"), die])
            }
            None => rank,
        }
    }

    pub(super) fn casting(&self, spell: Name) -> Part {
        let (me, name, kind) = (self.me, self.me.rules.magic.spells[spell].kind, self.me.rules.magic.kind_of(spell));
        let chance = kind
            .chance
            .iter()
            .map(|it| self.whole(format_args!("{name} magic"), ("magic.kinds.*.chance", &[name]), it, &[]));
        let category = kind.category.map(|it| it.0).map(|category| {
            let formula = &me.rules.characters.categories[category];
            self.whole(format_args!("{category} modifier"), ("characters.categories.*", &[category]), formula, &[])
        });
        let aptitude = Part::total(format_args!("{spell}: chance"), chance.chain(category));
        let rated = |skill, added| me.skill_at(skill, added, me.rules.checks.standard());
        let weakest = Casting::of(Aim { spell, on: None }, 1)
            .skills(kind)
            .min_by_key(|skill| rated(*skill, if me.is_untried(*skill) { me.aptitude(kind) } else { 0 }));
        let start = match weakest {
            Some(skill) if me.is_untried(skill) => {
                let (own, all) = (me.aptitude(kind), rated(skill, me.aptitude(kind)));
                aptitude.and([Part::see("all that bears on it as a skill", all - own, format_args!("skills.{skill}"))])
            }
            Some(skill) => {
                Part::total(aptitude.label, [self.skill(skill).under(self.cite("magic.kinds.*.skill", &[name]))])
            }
            None => aptitude.comes_to(me.aptitude(kind).max(0), Some(0)),
        };
        start.and(self.burden_on_casting()).comes_to(me.casting_chance(spell), Some(0))
    }

    pub(super) fn spell_points(&self, spell: Name) -> Part {
        let (me, known) = (self.me, &self.sheet.magic);
        let held = known.charms.iter().filter(|(_, charm)| charm.holds == spell);
        (Part::total(format_args!("{spell}: points"), [Part::written("learnt", known.learnt(spell))]))
            .and(held.map(|(name, charm)| Part::written(name, charm.points)))
            .and([Part::played("used up", -me.condition.mark(Mark::Magic(Trace::Used(spell))))])
            .comes_to(me.castable(spell), Some(0))
    }

    pub(super) fn charm(&self, name: Name) -> Part {
        let charm = &self.sheet.magic.charms[name];
        let left = self.me.stores().find(|store| store.0 == name).map_or(charm.points, |store| store.2);
        Part::total(name, [Part::written(charm.holds, charm.points), Part::played("drawn", left - charm.points)])
    }

    pub(super) fn free_mind(&self) -> Option<Part> {
        let (magic, known) = (&self.me.rules.magic, &self.sheet.magic);
        let spells = known.spells.iter().map(|(spell, points)| {
            let (fills, given) = (&magic.kind_of(spell).fills, [ratio(*points)]);
            let part = self.whole(spell, ("magic.kinds.*.fills", &[magic.spells[spell].kind]), fills, &given);
            Part { value: (-fills.given(&given)).into(), ..part }
        });
        let mind = self.characteristic(magic.mind?.0).under(self.cite("magic.mind", &[]));
        let lent = known.charms.iter().map(|(name, charm)| Part::written(name, charm.mind));
        Some(Part::total("room for spells", [mind]).and(spells).and(lent).comes_to(self.me.free_mind()?, None))
    }
}
