//! The pools of points, and the skills that each is open to.

use super::{Background, Build, Pick, Stage};
use crate::characters::Skill;
use crate::formula::ratio;
use crate::name::{either, listed};
use crate::sheet::label;
use crate::{Name, Result, Rules, Table, ensure};

/// The pool of the quick method.
pub const QUICK: &str = "quick";

/// The pack's skill behind one such as "Lore (plants)".
pub(super) fn stem(skill: Name) -> Name {
    skill.as_str().rsplit_once(" (").map_or(skill, |(stem, _)| Name::new(stem))
}

/// The pack's row for a skill, with or without a speciality.
pub(super) fn row(skill: Name, rules: &Rules) -> Option<&Skill> {
    rules.characters.skills.get(skill).or_else(|| rules.characters.skills.get(stem(skill)))
}

/// Reads one of the pack's skills, with any speciality in brackets.
pub(super) fn skill(typed: &str, rules: &Rules) -> Result<Name> {
    let skills = &rules.characters.skills;
    let Some((stem, rest)) = typed.split_once('(').filter(|_| skills.spelt(typed).is_none()) else {
        return skills.find("skill", typed);
    };
    let speciality = rest.trim().strip_suffix(')').unwrap_or_default().trim();
    ensure!(
        !speciality.is_empty() && !speciality.contains(['(', ')']),
        "\"{typed}\" should have its speciality in brackets, as in \"Lore (plants)\""
    );
    let skill = label(&format!("{} ({speciality})", skills.find("skill", stem.trim())?))?;
    let kinds = rules.creation.backgrounds.rows().flat_map(|stage| stage.kinds.rows());
    let mut known =
        kinds.flat_map(|kind| &kind.picks).flat_map(|pick| pick.of.clone()).chain(rules.creation.kits.names());
    Ok(known.find(|name| name.is(skill.as_str())).unwrap_or(skill))
}

#[derive(Clone, Copy)]
pub struct Pool<'r> {
    pub name: Name,
    /// `None` where each skill just gets the least.
    pub points: Option<i32>,
    pub least: i32,
    pub most: Option<i32>,
    /// Whose list it keeps to; the free pool has none.
    pub background: Option<&'r Background>,
}

impl Pick {
    pub(super) fn admits(&self, skill: Name) -> bool {
        self.of.iter().any(|entry| *entry == skill || *entry == stem(skill))
    }

    /// The skills in a pool that count as picks from this list.
    pub(super) fn taken(&self, spent: &Table<i32>) -> Vec<Name> {
        spent.names().filter(|skill| self.admits(*skill)).collect()
    }
}

impl<'r> Pool<'r> {
    fn of(name: Name, stage: &Stage, background: &'r Background) -> Self {
        let most = stage.most.or(stage.points.is_none().then_some(stage.least));
        Self { name, points: stage.points, least: stage.least, most, background: Some(background) }
    }

    /// Whether it raises anything, and doesn't only guide the lots.
    pub fn gives(&self) -> bool {
        self.points.unwrap_or(self.least) > 0
    }

    /// "100 points, 5 to 15 each, on Ride and Swim; 3 of Art or Lore"
    pub fn terms(&self) -> String {
        let points = self.points.map(|points| format!("{points} points"));
        let each = self.most.map(|most| match self.least {
            0 => format!("at most {most} each"),
            least if least == most => format!("{most} each"),
            least => format!("{least} to {most} each"),
        });
        let lists = self.background.map_or("any skill".to_owned(), |background| {
            let picks = background.picks.iter().map(|pick| format!("; {} of {}", pick.take, either(&pick.of)));
            listed(background.skills.iter().map(|skill| skill.0)) + &picks.collect::<String>()
        });
        points.into_iter().chain(each).chain([format!("on {lists}")]).collect::<Vec<_>>().join(", ")
    }
}

impl<'r> Build<'r> {
    /// Those of their backgrounds, unless the quick method stands in for them.
    pub fn background_pools(&self) -> Vec<Pool<'r>> {
        let backgrounds = self.backgrounds().filter(|_| !self.choices.quick);
        backgrounds.map(|(name, stage, background)| Pool::of(name, stage, background)).collect()
    }

    /// What age and their level give, less whatever of it has gone on magic.
    pub fn free_pool(&self) -> Pool<'r> {
        let (years, age) = (self.years(), [ratio(self.age)]);
        let by_age = if self.choices.quick { 0 } else { years.points.given(&age) };
        let on_magic = if self.calling().is_none_or(|calling| calling.apart) { 0 } else { self.magic_cost() };
        Pool {
            name: self.rules.creation.free.name,
            points: Some((by_age + self.choices.level(self.rules).points - on_magic).max(0)),
            least: 0,
            most: years.most.as_ref().map(|most| most.given(&age).max(0)),
            background: None,
        }
    }

    pub(super) fn is_professional(&self, skill: Name) -> bool {
        row(skill, self.rules).is_some_and(|row| row.professional)
    }

    /// Whether free points may go on a skill.
    pub fn is_open(&self, skill: Name) -> bool {
        let creation = &self.rules.creation;
        let shut = self.is_professional(skill) || creation.closed.iter().any(|it| it.0 == stem(skill));
        !shut
            || self.choices.points.iter().any(|(pool, spent)| pool != creation.free.name && spent.get(skill).is_some())
    }
}
