//! What a forecast reads off each ending, and the running totals of it.

use std::collections::BTreeMap;

use astragal_odds::Tally;
use astragal_rules::clock::Due;
use astragal_rules::condition::Mark;
use astragal_rules::economy::Trace;
use astragal_rules::wounds::Site;
use astragal_rules::{Blind, Condition, Figure, Name, Outcome, Rules, Status};
use rustc_hash::FxHashMap;

use super::arrears::{Arrears, owed};
use super::strand::{Part, Scene};
use crate::world::{Id, Role, World};

#[derive(Clone, Copy, PartialEq)]
pub enum Measure {
    Result,
    Status,
    WentDown,
    Dying,
    Ill,
    /// A limb is lost, or useless for good.
    Maimed,
    Hp,
    Fatigue,
    /// They have paid all their upkeep and fees.
    PurseLasts,
    /// What they have, less what they owe; with the likeliest amount already told, as telling is slow.
    Means(i64, Name),
    Characteristic(Name),
    /// What a skill has lost by decay.
    Decay(Name),
}

/// A word comes with its place in the natural order of its kind.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Reading {
    Number(i32),
    Word(usize, &'static str),
    /// An amount of money, and how it is told.
    Money(i64, Name),
}

impl Reading {
    /// Levels run from best to worst, and the sides of a fight from first to neither.
    fn of(outcome: Outcome, rules: &Rules) -> Self {
        let levels = rules
            .checks
            .levels
            .iter()
            .map(|(name, level)| (name.as_str(), 100_usize.saturating_add_signed(-level.rank as isize)));
        let degrees = rules.hazards.disease.degrees.names().map(Name::as_str);
        let mut ranked = levels
            .chain(degrees.zip(1..))
            .chain(["first", "second", "draw", "standing", "yielded", "fled", "fallen"].into_iter().zip(1..));
        Self::Word(ranked.find(|(name, _)| *name == outcome).map_or(0, |(_, rank)| rank), outcome)
    }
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
            Self::Money(_, words) => words.fmt(f),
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
            Self::Maimed => "maimed".to_owned(),
            Self::Hp => "hp".to_owned(),
            Self::Fatigue => "fatigue".to_owned(),
            Self::PurseLasts => "purse_lasts".to_owned(),
            Self::Means(..) => "money_left".to_owned(),
            Self::Characteristic(name) => name.to_string(),
            Self::Decay(skill) => format!("decay of {skill}"),
        }
    }

    /// Whether it is reported even when nothing can change it.
    pub fn is_staple(self) -> bool {
        matches!(
            self,
            Self::Status | Self::WentDown | Self::Hp | Self::Fatigue | Self::Characteristic(_) | Self::PurseLasts
        )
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
            Self::Result => Reading::of(part.outcome, me.rules),
            Self::Status => me.status().into(),
            Self::WentDown => part.fell.into(),
            Self::Dying => me.is_dying().into(),
            Self::Ill => me.condition.awaits(|due| matches!(due, Due::Disease { .. })).into(),
            Self::Maimed => me.is_maimed().into(),
            Self::Hp => Reading::Number(me.hp()),
            Self::Fatigue => Reading::Word(me.classes_lost(), me.fatigue().0.as_str()),
            Self::PurseLasts => me.is_solvent().into(),
            Self::Means(usual, told) => match me.means() {
                means if means == usual => Reading::Money(means, told),
                means => Reading::Money(means, Name::new(&me.rules.economy.told(means))),
            },
            Self::Characteristic(name) => Reading::Number(me.score(name)),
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
        let pays = (role.routine.keep.tracked && world.payer(id, rules) == id) || role.routine.keep.tuition.is_some();
        let means = role.look(rules, world.now, &Condition::default(), |me| me.means());
        let measures = ([Result, Status, WentDown, Dying, Ill, Maimed, Hp, Fatigue].into_iter())
            .chain(pays.then_some(PurseLasts))
            .chain(
                (pays || !profile.sheet.purse.is_empty())
                    .then_some(Means(means, Name::new(&rules.economy.told(means)))),
            )
            .chain(characteristics.filter(|(_, score)| **score > 0).map(|(name, _)| Characteristic(name)))
            .chain(profile.sheet.skills.names().filter(|_| rules.ageing.decay.on).map(Decay));
        Self { id, in_party: world.members[&id].in_party(), measures: measures.collect(), role }
    }
}

/// Something of which most characters have none in most endings, so that only the rest are recorded.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Count {
    /// To the location at this place in their body.
    Damage(usize, Name),
    Gain(Name),
    Spent(Name),
    /// Diseases caught in these lodgings.
    Sickened(Name),
}

impl Count {
    pub fn all_in<'a>(
        subject: &'a Subject,
        condition: &'a Condition,
        rules: &'a Rules,
    ) -> impl Iterator<Item = (Self, i32)> {
        let body = subject.role.profile.locations(rules);
        let wounds = condition.wounds.iter().filter_map(move |wound| match wound.site {
            Site::At(location) => Some((Self::Damage(body.position(location)?, location), wound.damage)),
            Site::General => None,
        });
        let marks = condition.marks.iter().filter_map(|&(mark, points)| match mark {
            Mark::Gained(score) if rules.characters.characteristics.get(score).is_none() => {
                Some((Self::Gain(score), points))
            }
            Mark::Spent(attribute) => Some((Self::Spent(attribute), points)),
            Mark::Trade(Trace::Sickened(lodging)) => Some((Self::Sickened(lodging), points)),
            _ => None,
        });
        wounds.chain(marks).filter(|(_, points)| *points != 0)
    }

    pub fn key(self) -> String {
        match self {
            Self::Damage(_, location) => format!("damage to {location}"),
            Self::Gain(skill) => format!("gain in {skill}"),
            Self::Spent(attribute) => format!("{attribute} spent"),
            Self::Sickened(lodging) => format!("diseases from {lodging}"),
        }
    }
}

/// The weight of each reading. There are few and the likeliest come early, so a scan beats a search.
#[derive(Clone, Default)]
pub struct Column(Vec<(Reading, f64)>);

impl Column {
    pub fn add(&mut self, reading: Reading, weight: f64) {
        match self.0.iter_mut().find(|(other, _)| *other == reading) {
            Some((_, total)) => *total += weight,
            None => self.0.push((reading, weight)),
        }
    }

    pub fn readings(&self) -> impl Iterator<Item = Reading> {
        self.0.iter().map(|(reading, _)| *reading)
    }

    pub fn weights(&mut self) -> impl Iterator<Item = &mut f64> {
        self.0.iter_mut().map(|(_, weight)| weight)
    }

    pub fn in_order(&self) -> BTreeMap<Reading, f64> {
        self.0.iter().copied().collect()
    }

    fn merge(&mut self, other: Self) {
        other.0.into_iter().for_each(|(reading, weight)| self.add(reading, weight));
    }
}

/// The weight of each reading of each measure of each subject.
#[derive(Default)]
pub struct Totals {
    pub subjects: BTreeMap<Id, Vec<Column>>,
    /// The weight of the endings in which none of the party went down, and in which none died.
    pub spared: [f64; 2],
    pub counts: FxHashMap<(Id, Count), Column>,
    /// How an order in a fight came out, and the rounds that it took.
    pub fought: Column,
    pub rounds: f64,
    /// The weight of the endings in which something that had been paid for was refused.
    pub balked: f64,
}

impl Totals {
    /// Turns counts of trials into shares.
    pub fn divide(&mut self, trials: u64) {
        let columns = self.subjects.values_mut().flatten().chain(self.counts.values_mut()).chain([&mut self.fought]);
        let weights = columns.flat_map(Column::weights).chain([&mut self.rounds, &mut self.balked]);
        weights.chain(&mut self.spared).for_each(|weight| *weight /= trials as f64);
    }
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

    pub fn tally(&self, scene: &Scene, weight: f64, blind: &Blind, arrears: &mut Arrears, totals: &mut Totals) {
        let mut spared = [weight; 2];
        for (subject, part) in
            self.subjects.iter().zip(&scene.parts).filter_map(|(it, part)| Some((it.as_ref()?, part)))
        {
            let columns =
                totals.subjects.entry(subject.id).or_insert_with(|| vec![Column::default(); subject.measures.len()]);
            let felled = self.tally_one(subject, part, weight, blind, arrears, columns);
            for (count, points) in Count::all_in(subject, &part.condition, self.rules) {
                totals.counts.entry((subject.id, count)).or_default().add(Reading::Number(points), weight);
            }
            if subject.in_party {
                spared[0] *= if part.fell { 0.0 } else { 1.0 - felled };
                spared[1] *= if part.condition.dead { 0.0 } else { 1.0 };
            }
        }
        totals.spared = [0, 1].map(|at| totals.spared[at] + spared[at]);
        totals.balked += if scene.balked { weight } else { 0.0 };
        if let Some((outcome, rounds)) = scene.fought {
            totals.fought.add(Reading::of(outcome, self.rules), weight);
            totals.rounds += weight * f64::from_bits(rounds);
        }
    }

    /// Returns the chance that the ageing rolls which were put off would put them down.
    fn tally_one(
        &self,
        subject: &Subject,
        part: &Part,
        weight: f64,
        blind: &Blind,
        arrears: &mut Arrears,
        columns: &mut [Column],
    ) -> f64 {
        let (rules, now) = (self.rules, self.world.now);
        let read =
            |measure: Measure, part: &Part| subject.role.look(rules, now, &part.condition, |me| measure.read(me, part));
        let mut add = |at: usize, reading, share: f64| {
            if share > 0.0 {
                columns[at].add(reading, weight * share);
            }
        };
        let status = read(Measure::Status, part);

        // Given how many rolls each is owed, the scores age independently.
        let mut felled = 0.0;
        for (score, rolls) in owed(&part.condition) {
            let at = subject.measures.iter().position(|measure| measure.score() == Some(score));
            let (mut aged, mut ruined) = (part.clone(), 0.0);
            for &(lost, chance) in arrears.losses(subject, score, rolls, &part.condition, rules) {
                aged.condition.set_mark(Mark::Lost(score), lost);
                at.into_iter().for_each(|at| add(at, read(subject.measures[at], &aged), chance));
                ruined += if !part.condition.dead && read(Measure::Status, &aged) != status { chance } else { 0.0 };
            }
            felled += (1.0 - felled) * ruined;
        }

        let setting = subject.role.setting(rules, now, blind);
        for (at, measure) in subject.measures.iter().enumerate() {
            let (usual, if_felled) = match (measure, measure.score()) {
                (_, Some(score)) if part.condition.mark(Mark::Owed(score)) > 0 => continue,
                (_, Some(_)) => (read(*measure, part), None),
                (Measure::Status, _) => (status, Some(Status::Down.into())),
                (Measure::WentDown, _) => (part.fell.into(), Some(true.into())),
                // Any other measure that needs a score counts as a rule's reading does.
                _ => (measure.read(Figure { setting: &setting, condition: &part.condition }, part), None),
            };
            add(at, usual, if_felled.map_or(1.0, |_| 1.0 - felled));
            if_felled.into_iter().for_each(|reading| add(at, reading, felled));
        }
        felled
    }
}

impl Tally for Totals {
    fn merge(&mut self, other: Self) {
        for (id, theirs) in other.subjects {
            let ours = self.subjects.entry(id).or_insert_with(|| vec![Column::default(); theirs.len()]);
            ours.iter_mut().zip(theirs).for_each(|(ours, theirs)| ours.merge(theirs));
        }
        other.counts.into_iter().for_each(|(key, theirs)| self.counts.entry(key).or_default().merge(theirs));
        self.fought.merge(other.fought);
        self.rounds += other.rounds;
        self.balked += other.balked;
        self.spared = [0, 1].map(|at| self.spared[at] + other.spared[at]);
    }
}
