//! What a forecast reads off each ending, and the running totals of it.

use std::collections::BTreeMap;

use astragal_odds::Tally;
use astragal_rules::clock::Due;
use astragal_rules::condition::Mark;
use astragal_rules::wounds::Site;
use astragal_rules::{Blind, Figure, Name, Rules, Status};

use super::strand::{Part, Scene};
use crate::world::{Id, Role, World};

#[derive(Clone, Copy, PartialEq)]
pub enum Measure {
    Result,
    Status,
    WentDown,
    Dying,
    Ill,
    Hp,
    Fatigue,
    Characteristic(Name),
    /// Damage to a location.
    Damage(Name),
    /// What a skill has lost by decay.
    Decay(Name),
}

/// A word comes with its place in the natural order of its kind.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Reading {
    Number(i32),
    Word(usize, &'static str),
}

impl From<bool> for Reading {
    fn from(yes: bool) -> Self {
        Self::Word(yes.into(), if yes { "yes" } else { "no" })
    }
}

impl From<Status> for Reading {
    fn from(status: Status) -> Self {
        Self::Word(status as usize, status.word())
    }
}

impl std::fmt::Display for Reading {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        match self {
            Self::Number(number) => number.fmt(f),
            Self::Word(_, word) => word.fmt(f),
        }
    }
}

impl Measure {
    pub fn key(self) -> String {
        match self {
            Self::Result => "result".to_owned(),
            Self::Status => "status".to_owned(),
            Self::WentDown => "went_down".to_owned(),
            Self::Dying => "dying".to_owned(),
            Self::Ill => "ill".to_owned(),
            Self::Hp => "hp".to_owned(),
            Self::Fatigue => "fatigue".to_owned(),
            Self::Characteristic(name) => name.to_string(),
            Self::Damage(location) => format!("damage to {location}"),
            Self::Decay(skill) => format!("decay of {skill}"),
        }
    }

    /// Whether it is reported even when nothing can change it.
    pub fn is_staple(self) -> bool {
        matches!(self, Self::Status | Self::Hp | Self::Fatigue | Self::Characteristic(_))
    }

    /// The one score that it measures, if it measures one.
    pub fn score(self) -> Option<Name> {
        match self {
            Self::Characteristic(score) | Self::Decay(score) => Some(score),
            _ => None,
        }
    }

    pub fn read(self, me: Figure, part: &Part) -> Reading {
        match self {
            Self::Result => {
                let (levels, degrees) = (&me.rules.checks.levels, &me.rules.hazards.disease.degrees);
                let ranked = levels
                    .iter()
                    .map(|(name, level)| (name, level.from.is_some()))
                    .chain(degrees.names().map(|name| (name, false)));
                // A fumble is matched before a failure, but is read after it.
                let rank = ranked.enumerate().find(|(_, (name, _))| name.as_str() == part.outcome);
                Reading::Word(
                    rank.map_or(0, |(rank, (_, last))| 1 + if last { levels.len() } else { rank }),
                    part.outcome,
                )
            }
            Self::Status => me.status().into(),
            Self::WentDown => part.fell.into(),
            Self::Dying => me.is_dying().into(),
            Self::Ill => me.condition.awaits(|due| matches!(due, Due::Disease { .. })).into(),
            Self::Hp => Reading::Number(me.hp()),
            Self::Fatigue => Reading::Word(me.classes_lost(), me.fatigue().0.as_str()),
            Self::Characteristic(name) => Reading::Number(me.score(name)),
            Self::Damage(location) => Reading::Number(me.condition.wound(Site::At(location)).damage),
            Self::Decay(skill) => Reading::Number(me.condition.mark(Mark::Lost(skill))),
        }
    }
}

/// Someone whose fate is reported, as the script leaves them.
pub struct Subject {
    pub id: Id,
    pub role: Role,
    pub in_party: bool,
    pub measures: Vec<Measure>,
}

impl Subject {
    pub fn new(id: Id, world: &World, rules: &Rules) -> Self {
        use Measure::*;
        let role = world.role(id, rules);
        let profile = &role.profile;
        let characteristics = rules.characters.characteristics.names().zip(&profile.characteristics);
        let measures = ([Result, Status, WentDown, Dying, Ill, Hp, Fatigue].into_iter())
            .chain(characteristics.filter(|(_, score)| **score > 0).map(|(name, _)| Characteristic(name)))
            .chain(profile.locations(rules).names().map(Damage))
            .chain(profile.sheet.skills.names().filter(|_| rules.ageing.decay.on).map(Decay));
        Self { id, in_party: world.members[&id].in_party(), measures: measures.collect(), role }
    }
}

pub type Column = BTreeMap<Reading, f64>;

/// The weight of each reading of each measure of each subject.
#[derive(Default)]
pub struct Totals {
    pub subjects: BTreeMap<Id, Vec<Column>>,
    /// The weight of the endings in which none of the party went down, and in which none died.
    pub spared: [f64; 2],
}

/// Reads the endings of a strand.
pub struct Reader<'a> {
    pub rules: &'a Rules,
    pub world: &'a World,
    /// One for each part of a scene; `None` for a helper who has left the campaign.
    pub subjects: Vec<Option<Subject>>,
}

impl<'a> Reader<'a> {
    pub fn new(cast: &[Id], world: &'a World, rules: &'a Rules) -> Self {
        let subject = |id: &Id| world.members.contains_key(id).then(|| Subject::new(*id, world, rules));
        Self { rules, world, subjects: cast.iter().map(subject).collect() }
    }

    pub fn tally(&self, scene: &Scene, weight: f64, blind: &Blind, totals: &mut Totals) {
        let (mut spared, open) = ([true; 2], Blind::default());
        for (subject, part) in
            self.subjects.iter().zip(&scene.parts).filter_map(|(it, part)| Some((it.as_ref()?, part)))
        {
            let columns =
                totals.subjects.entry(subject.id).or_insert_with(|| vec![Column::new(); subject.measures.len()]);
            for (measure, column) in subject.measures.iter().zip(columns) {
                // Slices make up for what these two leave out; any other measure counts as a rule's reading does.
                let sliced = *measure == Measure::Status || measure.score().is_some();
                let setting = subject.role.setting(self.rules, self.world.now, if sliced { &open } else { blind });
                *column
                    .entry(measure.read(Figure { setting: &setting, condition: &part.condition }, part))
                    .or_default() += weight;
            }
            spared[0] &= !(subject.in_party && part.fell);
            spared[1] &= !(subject.in_party && part.condition.dead);
        }
        for (total, spared) in totals.spared.iter_mut().zip(spared) {
            *total += if spared { weight } else { 0.0 };
        }
    }
}

impl Tally for Totals {
    fn merge(&mut self, other: Self) {
        for (id, theirs) in other.subjects {
            let ours = self.subjects.entry(id).or_insert_with(|| vec![Column::new(); theirs.len()]);
            for (ours, theirs) in ours.iter_mut().zip(theirs) {
                theirs.into_iter().for_each(|(reading, weight)| *ours.entry(reading).or_default() += weight);
            }
        }
        self.spared = [0, 1].map(|at| self.spared[at] + other.spared[at]);
    }
}
