//! Grades of difficulty.

use schemars::JsonSchema;
use serde::Deserialize;

use super::Checks;
use crate::formula::{Formula, ratio};
use crate::name::find;
use crate::table::row_name;
use crate::travel::OfSkill;
use crate::{Name, Result, Table, ensure};

row_name!(GradeName, "@checks.grades");

/// Other figures for the same grades, which a table may use in their place.
#[derive(Debug, Deserialize, JsonSchema)]
pub struct Simplified {
    /// Whether the simplified grades are used.
    pub on: bool,
    /// What each simplified grade makes of a `skill`.
    pub grades: Table<Formula<OfSkill>>,
}

/// A position among the grades.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Grade(i32);

impl Grade {
    pub fn harder(self, steps: i32) -> Self {
        Self(self.0 + steps)
    }
}

/// How hard the game master says that a task is.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Difficulty {
    Automatic,
    At(Grade),
}

impl Checks {
    /// Finds a grade, or the word for needing no roll.
    pub fn difficulty(&self, typed: &str) -> Result<(Name, Difficulty)> {
        ensure!(!self.grades.is_empty(), "these rules have no grades of difficulty; use --modifier");
        let graded = self.grades.names().map(|name| (name, Difficulty::At(self.grade(name))));
        let all = self.automatic.map(|name| (name, Difficulty::Automatic)).into_iter().chain(graded);
        find("grade", typed, all.map(|row| (row.0.as_str(), row)))
    }

    pub fn grade(&self, name: Name) -> Grade {
        Grade(self.grades.position(name).unwrap_or(0) as i32)
    }

    pub fn standard(&self) -> Grade {
        self.standard.map_or(Grade(0), |name| self.grade(name.0))
    }

    /// Grades don't add up: the hardest holds, and the standard one is only the lack of any other.
    pub fn hardest(&self, a: Grade, b: Grade) -> Grade {
        if a == self.standard() || b == self.standard() { Grade(a.0 + b.0 - self.standard().0) } else { a.max(b) }
    }

    /// The name of a grade; one past either end of the ladder is that end.
    pub(crate) fn grade_name(&self, grade: Grade) -> Option<Name> {
        (!self.grades.is_empty()).then(|| self.grades.nth(grade.0.max(0) as usize).0)
    }

    /// What a skill comes to at a grade.
    pub fn graded(&self, skill: i32, grade: Grade) -> i32 {
        let Some(name) = self.grade_name(grade).filter(|_| grade != self.standard()) else { return skill.max(0) };
        let simplified = self.simplified.as_ref().filter(|it| it.on).and_then(|it| it.grades.get(name));
        simplified.unwrap_or(&self.grades[name]).given(&[ratio(skill.max(0))]).max(0)
    }
}
