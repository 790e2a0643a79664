//! Care by skill: one character rolls, and another's wound is the better for it.

use astragal_dice::Dice;
use astragal_dice::chance::{Chance, Log};
use schemars::JsonSchema;
use serde::Deserialize;

use crate::calendar::Span;
use crate::checks::{Luck, Wager};
use crate::clock::Due;
use crate::condition::Mark;
use crate::effects::Target;
use crate::name::either;
use crate::table::row_name;
use crate::wounds::Site;
use crate::{Actor, Figure, Name, Note, Outcome, REFUSED, Table, Troupe, seen};

row_name!(MeansName, "@healing.means");

/// What a skill does for a wound. Any success also stops it from bleeding or killing.
#[derive(Debug, Deserialize, JsonSchema)]
pub struct Craft {
    /// The means of healing that the skill counts as.
    pub means: MeansName,
    /// The hit points that the skill gives back, by level of success.
    pub heals: Table<Dice>,
    /// The general damage that the skill does, by level of success.
    #[serde(default)]
    pub harms: Table<Dice>,
    /// The words for being down that a success brings someone round from.
    #[serde(default)]
    pub rouses: Vec<Name>,
    /// How long the skill takes to give hit points back, or to treat a wound; a round, if left out.
    pub takes: Option<Span>,
}

impl Craft {
    fn ends(&self, due: Due) -> bool {
        matches!(due, Due::Expire(effect) if effect.target == Target::Helpless && self.rouses.contains(&effect.label))
    }
}

#[derive(Clone, Debug, Default)]
pub struct Aid {
    /// The one that would do most, when left out.
    pub skill: Option<Name>,
    /// The neediest, when left out.
    pub site: Option<Site>,
    /// They give it only a round, as they would in a fight.
    pub quick: bool,
    pub luck: Option<Luck>,
    /// The hit points that a location loses if it is treated too late, in place of the usual.
    pub maims: Option<i32>,
}

/// What a skill could do at a site. The greater is the more pressing.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Task {
    grave: bool,
    treats: bool,
    heals: bool,
    chance: i32,
    damage: i32,
    site: Site,
    skill: Name,
    /// The position of the blow to be healed.
    cut: Option<usize>,
}

impl Figure<'_> {
    /// A professional skill is no use until it is learnt.
    pub(crate) fn may_try(self, skill: Name) -> bool {
        self.rules.characters.skills.get(skill).is_none_or(|row| !row.professional || self.learnt(skill) > 0)
    }

    /// What could be done for them at a site by someone with this chance, who may have no `leisure` to heal.
    fn task(self, skill: Name, chance: i32, site: Site, leisure: bool) -> Option<Task> {
        let healing = &self.rules.healing;
        let craft = &healing.skills[skill];
        let means = &healing.means[craft.means.0];
        let cuts = self.condition.cuts.iter().enumerate();
        let open = cuts.filter(|(_, cut)| cut.site == site && (!cut.tried || (healing.best_attempt && cut.major)));
        let cut = open.max_by_key(|(_, cut)| (!cut.tried, cut.unhealed())).map(|(at, _)| at);
        let cut = cut.filter(|_| leisure && self.answers_to(site, means));
        let (grave, treats) = (self.is_grave(site), leisure && means.treats && self.awaits_treatment(site));
        let helps =
            grave || treats || cut.is_some() || self.condition.awaits(|due| due == Due::Ooze || craft.ends(due));
        let damage = self.condition.wound(site).damage;
        helps.then_some(Task { grave, treats, heals: cut.is_some(), chance, damage, site, skill, cut })
    }
}

impl<C: Chance, L: Log<Note>> Actor<'_, C, L> {
    /// Rolls a skill for someone's sake.
    pub(crate) fn minister(&mut self, skill: Name) -> Name {
        let percent = self.figure().skill(skill);
        let (throw, level) = self.grade(skill, &skill, percent);
        self.tell(|me| (format!("{me}, {skill} {percent}: {throw}: {level}."), seen!("{}, {}: {}.", me, skill, level)));
        self.practise(skill);
        self.learn_from(skill, level);
        level
    }

    fn be_aided(&mut self, Task { site, skill, cut, treats, chance, .. }: Task, level: Name, maims: Option<i32>) {
        let craft = &self.rules.healing.skills[skill];
        if let Some(at) = cut {
            self.condition.cuts[at].tried = true;
        }
        if self.rules.checks.levels[level].succeeds {
            self.staunch(site);
            if treats {
                self.heed_lateness(site, chance, maims);
                self.treat(site);
            }
            if self.condition.cancel(|due| craft.ends(due)) {
                self.tell(|me| seen!("{} is brought round.", me));
            }
        }
        if let Some(dice) = craft.heals.get(level).filter(|_| cut.is_some()) {
            let rolled = self.points(&"healing", dice);
            self.heal(site, cut, rolled, dice, craft.means.0);
        }
        self.condition.cuts.sort_unstable();
        if let Some(dice) = craft.harms.get(level) {
            self.suffer(&format_args!("botched {skill}"), dice);
        }
    }
}

impl<C: Chance, L: Log<(usize, Note)>> Troupe<'_, C, L> {
    pub(super) fn aid(&mut self, aid: &Aid) -> Outcome {
        let wager = aid.luck.map(|luck| Wager::Own(luck).mark());
        wager.into_iter().for_each(|mark| self.with(0, |healer| healer.condition.set_mark(mark, 1)));
        let outcome = self.give_aid(aid);
        wager.into_iter().for_each(|mark| self.with(0, |healer| healer.condition.set_mark(mark, 0)));
        outcome
    }

    fn give_aid(&mut self, aid: &Aid) -> Outcome {
        let rules = self.parts[0].0.rules;
        let named = || rules.healing.skills.names().filter(|skill| aid.skill.is_none_or(|named| named == *skill));
        let skills: Vec<_> = named().filter(|skill| self.figure(0).may_try(*skill)).collect();
        if skills.is_empty() {
            return self.with(0, |it| it.decline(REFUSED, |me| format!("{me} has never learnt {}.", either(named()))));
        }
        if let Some((due, skill)) = self.figure(1).crisis(&skills).filter(|_| aid.site.is_none()) {
            return self.ease(due, skill);
        }
        match self.choose_task(&skills, aid) {
            Ok(task) => {
                let level = self.with(0, |healer| healer.minister(task.skill));
                self.with(1, |patient| patient.be_aided(task, level, aid.maims));
                self.take_time_over(task);
                level.as_str()
            }
            Err(why) => self.with(1, |patient| {
                patient.decline(REFUSED, |me| format!("{} can do nothing for {me}: {why}.", either(&skills)))
            }),
        }
    }

    /// A try that leaves the patient dying is broken off after its first round, to be made again.
    fn take_time_over(&mut self, task: Task) {
        let (patient, is_lengthy) = (self.figure(1), task.heals || task.treats);
        let takes = patient.rules.healing.skills[task.skill].takes;
        let Some(span) = takes.filter(|_| is_lengthy && !patient.is_dying() && !self.is_fighting()) else { return };
        self.with(0, |healer| {
            healer.condition.set_mark(Mark::Occupied, crate::amount::bounded(span.0));
            healer.tell(|me| format!("That takes {}.", me.rules.units.words(span.0)));
        });
    }

    fn is_fighting(&self) -> bool {
        self.parts.iter().any(|(setting, _)| setting.routine.activity.bout)
    }

    /// The most pressing thing that any of the skills could do, or why there is none.
    fn choose_task(&self, skills: &[Name], &Aid { site: named, quick, .. }: &Aid) -> Result<Task, &'static str> {
        let (healer, patient) = (self.figure(0), self.figure(1));
        let (healing, fighting) = (&healer.rules.healing, self.is_fighting());
        let unhurried = healing.in_a_fight || !(fighting || quick);
        // Nobody spends minutes on one wound while another is killing the patient.
        let has_worse =
            move |site| patient.condition.wounds.iter().any(|it| it.site != site && patient.is_grave(it.site));
        let leisure = move |skill, site| unhurried && (healing.skills[skill].takes.is_none() || !has_worse(site));
        let sites = patient.condition.wounds.iter().map(|wound| wound.site);
        let mut sites = sites.filter(|site| named.is_none_or(|named| named == *site));
        let tasks = sites.clone().flat_map(|site| {
            skills
                .iter()
                .filter_map(move |skill| patient.task(*skill, healer.skill(*skill), site, leisure(*skill, site)))
        });
        tasks.max().ok_or(match (sites.next(), unhurried) {
            (None, _) if named.is_some() => "there is no wound there",
            (None, _) => "they are not wounded",
            (_, false) if fighting => "in a fight there is only time to stop a wound worsening",
            (_, false) => "a round is only enough to stop a wound worsening; leave out --quick",
            (Some(site), _) if named.is_some() && has_worse(site) => "another wound is killing them; tend that first",
            _ => "each wound has had its one try, or is not of a kind that it heals",
        })
    }
}
