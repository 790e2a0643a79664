//! Percentile rolls: alone, against another, or as a group, and what follows from them.

mod check;
mod grades;
mod group;
mod levels;
mod luck;
mod multiples;
mod opposed;
mod passions;
mod resistance;
mod sequels;
mod task;
mod vehicles;

use astragal_dice::chance::{Chance, Log};
use schemars::JsonSchema;
use serde::Deserialize;

pub use self::check::Check;
pub use self::grades::{Difficulty, Grade, GradeName, Simplified};
pub use self::group::{Group, OfCrowd};
pub use self::levels::{AtChance, Graded, Handicap, Level, LevelName, Standing, Throw, Try};
pub use self::luck::{Luck, LuckPoints, Stake, Wager};
pub use self::multiples::{Multiple, Target};
pub use self::passions::{Passions, Stirring};
pub use self::resistance::{Contest, Opposed};
pub use self::sequels::Particulars;
pub use self::task::{Augment, Task};
pub use self::vehicles::{Driving, Vehicles};
use crate::characters::ScoreName;
use crate::formula::Formula;
use crate::rules::{Flaw, stray};
use crate::travel::OfSkill;
use crate::{Name, Note, Outcome, Rules, Table, Troupe};

#[derive(Debug, Deserialize, JsonSchema)]
pub struct Checks {
    /// The levels of success; a roll takes the first that it fits, or else the last.
    pub levels: Table<Level>,
    /// The faces of a d100 that fatigue is never added to.
    pub natural: Vec<i64>,
    /// The percent chance that an `active` figure overcomes a `passive` one.
    pub resistance: Formula<Opposed>,
    /// The score that is rolled to lift more than a full load.
    pub lift: ScoreName,
    /// What each grade of difficulty makes of a `skill`, from easiest to hardest.
    #[serde(default)]
    pub grades: Table<Formula<OfSkill>>,
    /// Other figures for the same grades, which a table may use in their place.
    pub simplified: Option<Simplified>,
    /// The grade of an ordinary task; the first, if left out.
    pub standard: Option<GradeName>,
    /// The word for a task that needs no roll; nothing eases a roll that far.
    pub automatic: Option<Name>,
    /// The grade from which a check is not even tried.
    pub hopeless: Option<GradeName>,
    /// In a contest, whatever the best skill has over this comes off everyone's.
    pub contest_ceiling: Option<i32>,
    /// Whether an opposed roll at equal levels goes to the higher die, in place of being drawn.
    pub higher_roll_wins: bool,
    /// How one skill lends a hand to another.
    pub augment: Option<Augment>,
    /// Luck points, which buy a second try at a roll.
    pub luck: Option<LuckPoints>,
    /// How many of a `crowd` succeed by one roll, at each level of success; none, for a level that is left out.
    #[serde(default)]
    pub crowds: Table<Formula<OfCrowd>>,
    /// Skills that measure a feeling, and that the story moves.
    pub passions: Option<Passions>,
    /// What a driver's roll does to a vehicle, and to those aboard.
    pub vehicles: Option<Vehicles>,
    /// What is particular to each skill: what opposes it, and what follows from each level.
    #[serde(default)]
    pub skills: Table<Particulars>,
    #[serde(skip)]
    ladders: levels::Ladders,
    #[serde(skip)]
    pub(crate) springs: Vec<crate::hooks::Spring>,
}

impl Checks {
    pub(crate) fn flaw(&self) -> Option<Flaw> {
        let is_open = |level: &Level| level.up_to.is_none() && level.from.is_none();
        if self.levels.rows().position(is_open) != Some(self.levels.len() - 1) {
            let flaw = "must end with its one level that has no range, for every other roll; place a new level with before = \"NAME\"";
            return Some(("checks.levels".into(), flaw.into()));
        }
        let mut skills = self.skills.iter();
        None.or_else(|| stray("checks.simplified.grades", &self.simplified.as_ref()?.grades, &self.grades))
            .or_else(|| stray("checks.passions.results", &self.passions.as_ref()?.results, &self.levels))
            .or_else(|| stray("checks.crowds", &self.crowds, &self.levels))
            .or_else(|| skills.find_map(|(skill, row)| row.flaw(skill, self)))
    }

    /// A skill that this chapter names, and the characters' chapter doesn't.
    pub(crate) fn stray_skill(&self, rules: &Rules) -> Option<Flaw> {
        stray("checks.skills", &self.skills, &rules.characters.skills)
    }
}

#[derive(Clone, Debug)]
pub enum JointCue {
    /// The second part, with the first task, against the first.
    Oppose { tasks: Box<[Task; 2]>, differential: bool, luck: [Option<Luck>; 2] },
    /// A check for each part.
    Group { kind: Group, checks: Vec<Check> },
    /// The second part tries to overcome the first, each with a characteristic or an attribute.
    Overcome { active: Name, passive: Name },
    /// The last part drives, and the others are aboard, but for a first that is the vehicle.
    Drive { check: Check, has_vehicle: bool },
}

impl<C: Chance, L: Log<(usize, Note)>> Troupe<'_, C, L> {
    pub(crate) fn take_check(&mut self, cue: &JointCue) -> Outcome {
        match cue {
            JointCue::Oppose { tasks, differential, luck } => self.oppose(tasks, *differential, *luck),
            JointCue::Group { kind, checks } => self.roll_as_group(*kind, checks),
            JointCue::Overcome { active, passive } => self.match_scores(*active, *passive),
            JointCue::Drive { check, has_vehicle } => self.drive(check, *has_vehicle),
        }
    }
}
