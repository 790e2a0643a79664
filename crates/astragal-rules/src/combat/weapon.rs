//! Weapons: the pack's figures for them, and the ones that a fighter has.

use astragal_dice::{Dice, Ratio};
use schemars::JsonSchema;
use serde::Deserialize;

use super::{Combat, OfBonus};
use crate::amount::{Distance, MOST};
use crate::burden::Reach;
use crate::characters::CharacteristicName;
use crate::formula::{Formula, ratio};
use crate::gear::{ItemName, Possession};
use crate::name::folded;
use crate::{Figure, Name, Profile, Rules, Table};

/// How many kinds of thrown weapon are counted apart; any more share the last count.
pub(super) const SHEAVES: usize = 4;

/// How a weapon or a shield fights.
#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Arms {
    /// The weapon's armour points: what a parry with it stops, or what it shrugs off when it is struck.
    pub ap: i32,
    /// The wear that breaks the weapon; its armour points, if left out.
    pub hp: i32,
    /// What the weapon counts as in the order of turns, where it is `weapon`.
    pub rank: i32,
    /// The weapon's size against a parry, from 1 for small; for a missile, its force.
    pub size: i32,
    /// The weapon's kinds of harm, such as impale or bleed.
    pub effects: Vec<Name>,
    /// The characteristics that it takes to wield the weapon well.
    pub needs: Table<i32>,
    /// The weapon takes both hands.
    pub two_handed: bool,
    /// The weapon is part of the body, and cannot be dropped.
    pub natural: bool,
    /// The far edge of each band of range; a weapon that has any is a missile.
    pub ranges: Vec<Distance>,
    /// The weapon is thrown, and is gone once it has been.
    pub thrown: bool,
    /// The weapon takes the whole damage bonus though it is a missile.
    pub drawn: bool,
    /// How many more times the damage bonus counts.
    pub further_bonuses: u8,
    /// A characteristic, and how many times the foe's score in it the wielder needs to use the weapon.
    pub overbears: Option<(CharacteristicName, i32)>,
    /// A characteristic, and how many times a wounded foe's score in it the wielder needs to swallow them.
    pub swallows: Option<(CharacteristicName, i32)>,
    /// The weapon is breathed over everyone in a cone.
    pub breathed: bool,
    /// Nothing can be parried with the weapon.
    pub cannot_parry: bool,
    /// The weapon is of use only on a foe who is surprised or makes no defence.
    pub ambush: bool,
    /// One roll with the weapon can strike several foes.
    pub sweeps: bool,
    /// The turns that the weapon takes to load.
    pub load: u8,
    /// How many locations a shield covers without a parry.
    pub wards: u8,
    /// The percent chance that a shield stops a missile.
    pub screens: i32,
}

/// How one weapon differs from the pack's figures for its kind.
#[derive(Clone, Debug, Default, PartialEq, serde::Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Make {
    /// The skill on the sheet that wields it, whose figure allows already for any want of strength.
    pub skill: Option<Name>,
    /// This weapon's armour points.
    pub ap: Option<i32>,
    /// The wear that breaks this weapon.
    pub hp: Option<i32>,
    /// What this weapon counts as in the order of turns.
    pub rank: Option<i32>,
    /// The strike rank that is printed for this weapon, in place of the derived one.
    pub strikes_at: Option<i32>,
    /// This weapon's size against a parry.
    pub size: Option<i32>,
    /// This weapon's kinds of harm.
    pub effects: Option<Vec<Name>>,
    /// The far edge of each of this weapon's bands of range.
    pub ranges: Option<Vec<Distance>>,
    /// This weapon is part of the body.
    pub natural: Option<bool>,
    /// This weapon's damage has the wielder's bonus in it already.
    pub with_bonus: bool,
    /// Added to the chance of an attack with this weapon.
    pub attack: i32,
    /// Added to the chance of a parry with this weapon.
    pub parry: i32,
}

impl Make {
    pub fn is_plain(&self) -> bool {
        *self == Self::default()
    }
}

impl Arms {
    /// The wear that breaks it.
    pub(super) fn lasts(&self) -> i32 {
        if self.hp > 0 { self.hp } else { self.ap }.max(1)
    }
}

#[derive(Clone)]
pub(crate) struct Weapon {
    pub name: Name,
    pub dice: Dice,
    pub skill: Name,
    pub count: u32,
    pub arms: Arms,
    pub make: Make,
    /// If it is thrown or breathed, which of a stance's counts of uses is its own.
    pub sheaf: Option<usize>,
    pub is_shield: bool,
    pub non_lethal: bool,
    /// It is a weapon for close work, as it is when thrown.
    pub flung: bool,
    /// It must be fetched before it can be used.
    pub stowed: bool,
    /// It is of use only in a mounted charge.
    pub couched: bool,
    /// It can be loosed more than once in a round.
    pub quick: bool,
}

/// What a blow takes of its wielder's damage bonus.
pub(crate) enum Share<'a> {
    Times(u16),
    Thrown(&'a Formula<OfBonus>),
}

impl Weapon {
    pub fn all_of(profile: &Profile, rules: &Rules) -> Vec<Self> {
        let sheet = &profile.sheet;
        // A sheet that lists its own teeth and claws has no others.
        let is_new = |name: &Name| sheet.gear.iter().all(|it| it.kind() != *name && it.fights.natural != Some(true));
        let born = rules.characters.species[sheet.species].weapons.iter().map(|name| name.0).filter(is_new);
        let born: Vec<_> = born.map(|name| Possession::new(name, 1)).collect();
        let things = sheet.gear.iter().chain(&born);
        let mut weapons: Vec<_> = things.filter_map(|thing| Self::new(thing, profile, rules)).collect();
        let counted = weapons.iter_mut().filter(|weapon| weapon.arms.thrown || weapon.arms.breathed);
        counted.enumerate().for_each(|(sheaf, weapon)| weapon.sheaf = Some(sheaf.min(SHEAVES - 1)));

        if let Some(fling) = rules.traits(sheet).find_map(|it| it.throws.as_ref()) {
            let held = weapons
                .iter()
                .filter(|it| !it.is_shield && !it.couched && !it.arms.natural && it.arms.ranges.is_empty());
            let flung = held.map(|weapon| Self {
                name: Name::new(&format!("thrown {}", weapon.name)),
                arms: Arms { ranges: fling.ranges.clone(), thrown: true, drawn: true, ..weapon.arms.clone() },
                flung: true,
                ..weapon.clone()
            });
            weapons.extend(flung.collect::<Vec<_>>());
        }
        weapons.truncate(u8::MAX.into());
        weapons
    }

    fn new(thing: &Possession, profile: &Profile, rules: &Rules) -> Option<Self> {
        let (item, make) = (rules.gear.item(thing.kind()), &thing.fights);
        let is_person = profile.sheet.species == rules.characters.default_species.0;
        Some(Self {
            name: thing.name,
            dice: thing.damage.as_ref().or(item.damage.as_ref())?.clone(),
            skill: make.skill.unwrap_or_else(|| Self::skill(thing, profile, rules)),
            count: thing.count,
            arms: rules.arms(thing),
            make: make.clone(),
            sheaf: None,
            is_shield: item.shield > 0,
            non_lethal: is_person && rules.wounds.non_lethal.sources.contains(&thing.kind()),
            flung: false,
            stowed: rules.load.reach(thing, &profile.sheet) != Reach::Hand,
            couched: rules
                .combat
                .movement
                .charge
                .as_ref()
                .is_some_and(|it| it.couched.contains(&ItemName(thing.kind()))),
            quick: rules.combat.turns.volley.as_ref().is_some_and(|it| it.weapons.contains(&ItemName(thing.kind()))),
        })
    }

    /// The best on the sheet that has the weapon's name or is of its class; else the pack's.
    fn skill(thing: &Possession, profile: &Profile, rules: &Rules) -> Name {
        let class = rules.gear.item(thing.kind()).skill.or(rules.combat.weapon_skill).map(|skill| skill.0);
        let of_class = |skill: Name| {
            class.is_some_and(|class| skill.as_str().split('(').next().map(folded) == Some(folded(class.as_str())))
        };
        let fit = |skill: Name| [thing.name, thing.kind()].map(|name| skill.is(name.as_str()));
        let written = profile.sheet.skills.iter().filter(|(skill, _)| fit(*skill).contains(&true) || of_class(*skill));
        let written = written.max_by_key(|(skill, percent)| (fit(*skill), **percent)).map(|(skill, _)| skill);
        written.or(rules.characters.skills.spelt(thing.kind().as_str())).or(class).unwrap_or(thing.name)
    }

    /// What its skill loses for a wielder who is too weak for it, and for one who rides worse than they fight.
    pub fn hindrances(&self, me: Figure) -> [i32; 2] {
        let combat = &me.rules.combat;
        let lacking = if self.make.skill.is_none() { me.shortfall(&self.arms) } else { 0 };
        let riding = combat.riding.filter(|_| me.routine.mounted && !me.has_trait(|it| it.rides));
        [
            lacking.saturating_mul(combat.too_weak).clamp(-MOST, MOST),
            riding.map_or(0, |riding| (me.learnt(riding.0) - me.learnt(self.skill)).min(0)),
        ]
    }

    /// What the formulas for the order of a fight are given.
    pub fn timing(&self, me: Figure, chance: i32, chill: i32) -> [Ratio; 5] {
        let bonus = me.rules.combat.turns.bonus.map_or(0, |name| me.attribute(name.0));
        let armour = me.hindering_armour();
        let missile = !self.arms.ranges.is_empty();
        [bonus + me.fatigue().1.initiative + chill, self.arms.rank, missile.into(), chance, armour].map(ratio)
    }

    pub fn printed_rank(&self, combat: &Combat) -> Option<i32> {
        self.make.strikes_at.filter(|_| combat.turns.lowest_first)
    }

    pub fn share<'a>(&self, missile: bool, combat: &'a Combat) -> Share<'a> {
        match &combat.missiles.thrown_bonus {
            _ if self.make.with_bonus => Share::Times(0),
            _ if !missile || self.arms.drawn => Share::Times(1 + u16::from(self.arms.further_bonuses)),
            Some(thrown) if self.arms.thrown => Share::Thrown(thrown),
            _ => Share::Times(0),
        }
    }

    /// Whether tactics may pick it for an ordinary blow.
    pub fn is_ordinary(&self) -> bool {
        !self.arms.ambush && !self.flung && !self.stowed && !self.couched && !self.arms.breathed
    }
}

impl Figure<'_> {
    /// The points that they are short of what a weapon needs, once a second hand and any to spare are counted.
    pub fn shortfall(self, arms: &Arms) -> i32 {
        let (rules, sheet) = (self.rules, &self.profile.sheet);
        let is_shield =
            |it: &Possession| rules.gear.item(it.kind()).shield > 0 && rules.load.reach(it, sheet) == Reach::Hand;
        let has_a_hand = || !arms.two_handed && arms.ranges.is_empty() && !sheet.gear.iter().any(is_shield);
        let over = |name: Name| {
            let helped = rules.combat.second_hand.get(name).filter(|_| has_a_hand()).unwrap_or(&0);
            sheet.characteristics.get(name).map_or(0, |_| {
                self.score(name).saturating_add(*helped).saturating_sub(*arms.needs.get(name).unwrap_or(&0))
            })
        };
        let short = |name: Name| {
            let spare = rules
                .combat
                .spare
                .as_ref()
                .filter(|spare| spare.toward.0 == name && arms.needs.get(spare.of.0).is_some());
            let made_up = spare.map_or(0, |spare| over(spare.of.0).max(0) / i32::from(spare.each.get()));
            over(name).saturating_add(made_up).clamp(-MOST, 0).abs()
        };
        arms.needs.names().map(short).sum()
    }
}

impl Rules {
    /// How one weapon fights: as its kind does, but for its own make.
    pub fn arms(&self, thing: &Possession) -> Arms {
        let usual = self.gear.items.get(thing.kind()).map_or(&self.combat.unlisted, |item| &item.fights).clone();
        let make = thing.fights.clone();
        Arms {
            ap: make.ap.unwrap_or(usual.ap),
            hp: make.hp.unwrap_or(usual.hp),
            rank: make.rank.unwrap_or(usual.rank),
            size: make.size.unwrap_or(usual.size),
            effects: make.effects.unwrap_or(usual.effects),
            ranges: make.ranges.unwrap_or(usual.ranges),
            natural: make.natural.unwrap_or(usual.natural),
            ..usual
        }
    }
}
