//! What a load does to its bearer.

use std::borrow::Cow;
use std::cell::RefCell;

use astragal_dice::Ratio;
use schemars::JsonSchema;
use serde::Deserialize;
use smallvec::SmallVec;

use super::weigh::hands;
use super::{OfAllowance, OfLoad, Team, Weight};
use crate::amount::bounded;
use crate::effects::Target;
use crate::formula::{Formula, ratio, scope};
use crate::name::counted;
use crate::{Figure, Name, Rules, Sheet, Table};

scope!(OfPace, personal: true, "movement", "usual", "load", "allowance", "beast");

#[derive(Debug, Default, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Step {
    /// The most that the load may be at this step, without what a pack takes off it.
    pub up_to: Option<Formula<OfAllowance>>,
    /// What everything that is carried, packed or not, must come to less than at this step.
    pub under: Option<Formula<OfAllowance>>,
    /// What is left of `movement` at this step; `usual` is an ordinary person's.
    pub movement: Option<Formula<OfPace>>,
    /// Added to the attribute that sets the order of a fight, in a core that has one.
    pub initiative: Option<Formula<OfLoad>>,
    /// Added to physical skills at this step.
    pub skills: i32,
    /// The grades by which physical skills are harder at this step.
    pub harder: i32,
    /// Added to the chance of a parry at this step, besides what physical skills get.
    pub parry: i32,
    /// Added to the skill that dodges at this step, besides what physical skills get.
    pub dodge: i32,
    /// Added to the chance of any spell at this step.
    pub casting: i32,
    /// Someone at this step cannot charge or leap.
    pub clumsy: bool,
    /// Someone at this step cannot move and strike in one turn.
    pub slow: bool,
    /// Every blow at close quarters hits someone at this step.
    pub open: bool,
}

#[derive(Debug, Deserialize, JsonSchema)]
pub struct Gait {
    /// What the gait multiplies the mount's speed by, and its Fatigue Rolls on the road.
    pub times: std::num::NonZeroU32,
    /// Added to the rider's physical skills and spells at this gait.
    #[serde(default)]
    pub rider: i32,
}

/// A load, with all that follows from it worked out.
#[derive(Clone, Debug, PartialEq)]
pub struct Burden {
    pub weight: Weight,
    pub allowance: Ratio,
    /// What a Fatigue Roll is reckoned by.
    pub enc: Ratio,
    /// A position among the steps.
    pub step: usize,
    /// Added to the chance of any spell.
    pub casting: i32,
    /// What their gait multiplies their speed by.
    pub haste: u32,
    /// The same, with their breed's speed.
    pub speed: Ratio,
    /// They have no hands.
    pub beast: bool,
    pub(crate) initiative: i32,
    /// Added to physical skills for the gait of their mount, and to their own attacks for war training.
    pub(crate) jolt: i32,
    drill: i32,
    skills: Table<i32>,
    pub(crate) team: Team,
    /// The positions of the characteristics that all this rests on.
    reads: SmallVec<[usize; 4]>,
}

/// What a load adds to one skill, cause by cause, and the grades by which it makes it harder.
#[derive(Default)]
pub(crate) struct Toll {
    pub own: i32,
    pub dodge: i32,
    pub drill: i32,
    pub step: i32,
    pub jolt: i32,
    pub harder: i32,
}

impl Weight {
    /// What a formula about a load is given.
    pub(crate) fn given(&self, allowance: Ratio) -> [Ratio; 4] {
        [self.load, allowance, self.armour, self.metal]
    }
}

impl Burden {
    /// `written` are the characteristics on their sheet, and `now` gives those that they have.
    pub(crate) fn new(sheet: &Sheet, team: Team, written: &[i32], now: &dyn Fn(usize) -> i32, rules: &Rules) -> Self {
        let (load, reads) = (&rules.load, RefCell::new(SmallVec::new()));
        let score = |position| {
            if !reads.borrow().contains(&position) {
                reads.borrow_mut().push(position);
            }
            now(position)
        };
        let weight = Weight::of(sheet, team.riders, written, &score, rules);
        let (breed, beast) = (load.breed(sheet.species), hands(sheet, rules) == 0);
        let allowance = breed.allowance.map_or_else(|| load.allowance.exact(&[ratio(beast)], score), |own| own.0);
        let bound = |formula: &Formula<OfAllowance>| formula.exact(&[allowance], score);
        let fits = |step: &Step| {
            step.up_to.as_ref().is_none_or(|most| weight.load <= bound(most))
                && step.under.as_ref().is_none_or(|most| weight.total < bound(most))
        };
        let step = load.steps.rows().position(fits).unwrap_or(load.steps.len());
        let (row, given) = (load.steps.nth(step).1, weight.given(allowance));
        let whole = |formula: &Formula<OfLoad>| bounded(formula.exact(&given, score).round());

        let gait = |name: Option<Name>| load.gaits.get(name?);
        let drill = |species| bounded(i64::from(load.breed(species).training) * i64::from(load.training));
        let jolt = team.mount.and_then(|(species, name)| Some((gait(name)?.rider + drill(species)).min(0)));
        let (jolt, haste) = (jolt.unwrap_or(0), gait(sheet.gait).map_or(1, |gait| gait.times.get()));
        Self {
            enc: load.enc.exact(&given, score),
            casting: whole(&load.casting) + row.casting + jolt,
            initiative: row.initiative.as_ref().map_or(0, whole),
            skills: load.skills.iter().map(|(skill, adds)| (skill, whole(adds))).filter(|row| row.1 != 0).collect(),
            speed: ratio(haste) * breed.speed.map_or(Ratio::ONE, |speed| speed.0),
            drill: drill(sheet.species),
            reads: reads.take(),
            weight,
            allowance,
            step,
            haste,
            beast,
            jolt,
            team,
        }
    }

    pub(super) fn is_easy(&self) -> bool {
        self.step == 0 && self.jolt == 0
    }
}

impl<'a> Figure<'a> {
    /// It is worked out afresh only if a characteristic that it rests on is not as written.
    pub fn burden(self) -> Cow<'a, Burden> {
        let profile = self.setting.profile;
        let holds = |position: &usize| self.characteristic(*position) == profile.characteristics[*position];
        if self.is_as_written() || profile.burden.reads.iter().all(holds) {
            return Cow::Borrowed(&profile.burden);
        }
        Cow::Owned(self.burden_of(&profile.sheet))
    }

    /// What they would bear with the things on another sheet.
    pub(crate) fn burden_of(self, sheet: &Sheet) -> Burden {
        let now = |position| self.characteristic(position);
        Burden::new(sheet, self.profile.burden.team, &self.profile.characteristics, &now, self.rules)
    }

    pub fn step(self) -> (Name, &'a Step) {
        self.setting.rules.load.steps.nth(self.burden().step)
    }

    /// Whether they can parry or dodge at all.
    pub fn defends(self) -> bool {
        self.effects().all(|(effect, _)| effect.target != Target::Defenceless)
    }

    /// What their load adds to a skill, and the grades by which it makes it harder.
    pub fn toll_on(self, skill: Name) -> (i32, i32) {
        let Toll { own, dodge, drill, step, jolt, harder } = self.tolls_on(skill);
        (own + dodge + drill + step + jolt, harder)
    }

    pub(crate) fn tolls_on(self, skill: Name) -> Toll {
        let (load, burden) = (&self.rules.load, self.burden());
        let step = load.steps.nth(burden.step).1;
        let toll = Toll {
            own: burden.skills.get(skill).copied().unwrap_or(0),
            dodge: if skill == self.rules.combat.dodge.0 { step.dodge } else { 0 },
            drill: if burden.drill != 0 && self.wields(skill) { burden.drill } else { 0 },
            ..Toll::default()
        };
        match (step.skills, burden.jolt, step.harder) {
            (0, 0, 0) => toll,
            (step, jolt, harder) if self.is_among(skill, &load.physical) => Toll { step, jolt, harder, ..toll },
            _ => toll,
        }
    }

    /// What their load makes of an attribute.
    pub(crate) fn laden(self, attribute: Name, unladen: i32) -> i32 {
        let combat = &self.rules.combat;
        if attribute == combat.movement.attribute.0 {
            bounded((ratio(self.slowed(unladen)) * self.burden().speed).round())
        } else if combat.turns.bonus.is_some_and(|bonus| bonus.0 == attribute) {
            unladen + self.burden().initiative
        } else {
            unladen
        }
    }

    /// No load gives movement to something that has none.
    pub(crate) fn slowed(self, movement: i32) -> i32 {
        let formula = self.step().1.movement.as_ref().filter(|_| movement > 0);
        formula.map_or(movement, |formula| formula.of(self, &self.pacing(movement)).max(0))
    }

    /// What a step's formula for movement is given.
    pub(crate) fn pacing(self, movement: i32) -> [Ratio; 5] {
        let (burden, characters) = (self.burden(), &self.rules.characters);
        let name = self.rules.combat.movement.attribute.0;
        let usual = characters.species[characters.default_species.0].attributes.get(name).copied();
        let usual = usual.unwrap_or_else(|| characters.attributes[name].of(self, &[]));
        [ratio(movement), ratio(usual), burden.weight.load, burden.allowance, ratio(burden.beast)]
    }

    /// The share of a day's march that their load leaves them.
    pub fn pace(self) -> Ratio {
        match self.unladen(self.rules.combat.movement.attribute.0) {
            ..=0 => Ratio::ONE,
            movement => (ratio(self.slowed(movement)) / ratio(movement)).min(Ratio::ONE),
        }
    }

    /// All that their load does to them, in words.
    pub fn load_effects(self) -> Vec<String> {
        let (burden, step, rules) = (self.burden(), self.step().1, self.rules);
        let (physical, movement) = (rules.load.physical.says, rules.combat.movement.attribute.0);
        let signed = |what: &dyn std::fmt::Display, by: i32| (by != 0).then(|| format!("{what} {by:+}"));
        let (unladen, laden) = (self.unladen(movement), self.attribute(movement));
        let unburdened = self.multiple(&rules.fatigue.roll, &[Ratio::ZERO, ratio(self.routine.mounted)]);
        let figures = [
            (laden != unladen).then(|| format!("{movement} {laden} in place of {unladen}")),
            (unburdened != self.fatigue_roll()).then(|| format!("Fatigue Roll {}", self.fatigue_roll())),
            rules.combat.turns.bonus.and_then(|bonus| signed(&bonus.0, burden.initiative)),
            signed(&format_args!("{physical} skills"), step.skills + burden.jolt),
            (step.harder != 0).then(|| format!("{physical} skills {} harder", counted(step.harder, "grade"))),
            signed(&"parry", step.parry),
            signed(&rules.combat.dodge.0, step.dodge),
            signed(&"attacks", burden.drill),
        ];
        let bars = [
            (step.clumsy, "no charge or leap"),
            (step.slow, "no move with a blow"),
            (step.open, "hit by every blow at close quarters"),
        ];
        (figures.into_iter().flatten())
            .chain(burden.skills.iter().filter_map(|(skill, by)| signed(&skill, *by)))
            .chain(signed(&"casting", burden.casting))
            .chain(bars.into_iter().filter(|bar| bar.0).map(|bar| bar.1.to_owned()))
            .collect()
    }
}
