//! A character in the making.

use astragal_dice::{Dice, Faces};

use super::lots::Lots;
use super::pools::row;
use super::{Age, Background, Calling, Choices, Rolls, Stage, Years};
use crate::amount::bounded;
use crate::formula::{Formula, ratio};
use crate::{Name, Rules};

/// Choices, with what they leave open settled.
#[derive(Clone)]
pub struct Build<'r> {
    pub rules: &'r Rules,
    pub choices: Choices,
    pub age: i32,
    /// The dice that the lots have thrown for them, each with its purpose and total.
    pub(super) thrown: Vec<(&'r str, &'r Dice, i64)>,
}

impl Years {
    pub fn ages(&self) -> std::ops::RangeInclusive<i32> {
        bounded(self.years.min())..=self.up_to.unwrap_or(bounded(self.years.max()))
    }
}

impl Background {
    pub(super) fn offers(&self, skill: Name) -> bool {
        self.skills.iter().any(|it| it.0 == skill) || self.picks.iter().any(|pick| pick.of.contains(&skill))
    }
}

impl<'r> Build<'r> {
    pub(super) fn new(
        choices: &Choices,
        rolls: &Rolls,
        attempt: usize,
        rules: &'r Rules,
        lots: &mut impl Faces,
    ) -> Self {
        let mut build = Self { rules, choices: choices.clone(), age: 0, thrown: Vec::new() };
        build.settle_backgrounds(lots);
        build.settle_calling(attempt, lots);
        build.settle_age(lots);
        build.settle_scores(rolls, lots);
        build.spend_backgrounds(lots);
        if choices.calling.is_none() && build.calling().and_then(|it| it.skill).is_some_and(|it| !build.has(it.0)) {
            build.choices.calling = None;
        }
        build.buy_magic(lots);
        build.spend_freely(lots);
        build.settle_passions(lots);
        build.settle_advantages(lots);
        build
    }

    fn settle_backgrounds(&mut self, lots: &mut impl Faces) {
        let implied = self.rules.creation.callings.rows().next().filter(|_| !self.choices.magic.is_empty());
        let wanted = self.calling().or(implied).and_then(|calling| calling.skill);
        for (name, stage) in self.rules.creation.backgrounds.iter() {
            let suits = |kind: &Name| wanted.is_some_and(|skill| stage.kinds[*kind].offers(skill.0));
            let chosen = self.choices.backgrounds.get(name).copied();
            let kind = chosen.or_else(|| lots.one(stage.kinds.names().filter(suits)));
            if let Some(kind) = kind.or_else(|| lots.one(stage.kinds.names())) {
                self.choices.backgrounds.insert(name, kind);
            }
        }
    }

    /// Someone who has spent points and named no calling gets the first that will do; anyone else gets one by lot.
    fn settle_calling(&mut self, attempt: usize, lots: &mut impl Faces) {
        let callings = &self.rules.creation.callings;
        if self.choices.calling.is_none() && !callings.is_empty() {
            self.choices.calling = match self.choices.points.is_empty() && self.choices.magic.is_empty() {
                true => lots.one(callings.names()),
                false => Some(callings.nth(attempt % callings.len()).0),
            };
        }
    }

    fn settle_age(&mut self, lots: &mut impl Faces) {
        let (ages, least) = (&self.rules.creation.ages, self.calling().map_or(0, |calling| calling.age));
        let time = match self.choices.age {
            Some(Age::Years(years)) => return self.age = years,
            Some(Age::Time(time)) => &ages[time],
            None => ages.rows().find(|time| *time.ages().end() >= least).unwrap_or(ages.nth(0).1),
        };
        self.age = self.throw("age", &time.years, lots).max(least.min(*time.ages().end()));
    }

    pub(super) fn throw(&mut self, purpose: &'r str, dice: &'r Dice, lots: &mut impl Faces) -> i32 {
        let total = dice.total(lots);
        self.thrown.extend(dice.as_constant().is_none().then_some((purpose, dice, total)));
        bounded(total)
    }

    fn settle_passions(&mut self, lots: &mut impl Faces) {
        let Some(passions) = self.rules.creation.passions.as_ref().filter(|_| self.choices.passions.is_empty()) else {
            return;
        };
        let lists = lots.shuffled(self.backgrounds().flat_map(|(.., background)| &background.passions));
        for list in lists.into_iter().take(passions.bonuses.len()) {
            if let Some((passion, object)) = lots.one(list.iter()) {
                self.choices.passions.insert(passion, *object);
            }
        }
    }

    fn settle_advantages(&mut self, lots: &mut impl Faces) {
        let (due, chosen) = (usize::from(self.choices.level(self.rules).advantages), &self.choices.advantages);
        let others = lots.shuffled(self.rules.creation.advantages.names().filter(|name| !chosen.contains(name)));
        let short = due.saturating_sub(chosen.len());
        self.choices.advantages.extend(others.into_iter().take(short));
    }

    /// Each kind of background, with its pool and the one that they have.
    pub(super) fn backgrounds(&self) -> impl Iterator<Item = (Name, &'r Stage, &'r Background)> + use<'r, '_> {
        let stages = self.rules.creation.backgrounds.iter();
        stages.filter_map(|(name, stage)| Some((name, stage, &stage.kinds[*self.choices.backgrounds.get(name)?])))
    }

    pub fn calling(&self) -> Option<&'r Calling> {
        self.choices.calling.map(|calling| &self.rules.creation.callings[calling])
    }

    /// The time of life that their age is in, or else the nearest.
    pub(super) fn years(&self) -> &'r Years {
        let ages = &self.rules.creation.ages;
        let distance = |time: &&Years| (time.ages().start() - self.age).max(self.age - time.ages().end()).max(0);
        ages.rows().min_by_key(distance).unwrap_or(ages.nth(0).1)
    }

    /// The points that age takes off their characteristics.
    pub fn decline(&self) -> i32 {
        self.years().decline.as_ref().map_or(0, |formula| formula.given(&[ratio(self.age)]).max(0))
    }

    /// A characteristic as it will be on the sheet.
    pub(super) fn score(&self, name: Name) -> i32 {
        let choices = &self.choices;
        let of = |table: &crate::Table<i32>| table.get(name).copied().unwrap_or(0);
        (of(&choices.characteristics) - of(&choices.decline) + of(&choices.magic)).max(0)
    }

    pub(super) fn figure(&self, formula: &Formula) -> i32 {
        let characteristics = &self.rules.characters.characteristics;
        bounded(formula.exact(&[], |at| self.score(characteristics.nth(at).0)).round())
    }

    /// What a skill starts at, once it is learnt.
    pub(super) fn base(&self, skill: Name) -> i32 {
        let characters = &self.rules.characters;
        let Some(row) = row(skill, self.rules) else { return 0 };
        self.figure(&row.base) + row.category.map_or(0, |category| self.figure(&characters.categories[category.0]))
    }

    /// Whether any pool has named a skill.
    pub(super) fn has(&self, skill: Name) -> bool {
        self.choices.points.rows().any(|spent| spent.get(skill).is_some())
    }

    /// A skill with the points of every pool.
    pub fn skill(&self, skill: Name) -> i32 {
        (self.base(skill) + self.choices.points.rows().filter_map(|spent| spent.get(skill)).sum::<i32>()).max(0)
    }
}
