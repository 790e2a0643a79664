//! Ways of living, lodgings, and the sickness that poor ones breed.

use std::num::NonZeroU32;
use std::sync::Arc;

use astragal_dice::chance::{Chance, Log};
use schemars::JsonSchema;
use serde::Deserialize;

use super::places::SettlementName;
use super::{Economy, Place, Sum, Trace, Tuition, Week};
use crate::calendar::Span;
use crate::clock::Due;
use crate::condition::Mark;
use crate::hazards::course::Step;
use crate::hazards::disease::{Contagion, Stage};
use crate::name::either;
use crate::rules::Flaw;
use crate::table::row_name;
use crate::{Actor, Figure, Name, Note, Result, fault};

row_name!(LifestyleName, "@economy.lifestyles");
row_name!(LodgingName, "@economy.lodgings");

#[derive(Debug, Deserialize, JsonSchema)]
pub struct Lifestyle {
    /// What a week of this way of living costs.
    pub weekly: Sum,
    /// The Wealth whose class it is; someone of that Wealth lives so, and earns as much by working.
    pub wealth: Option<i32>,
    /// Where such people sleep unless told otherwise, which is paid for besides.
    pub lodging: Option<LodgingName>,
    /// What such people eat.
    pub food: Option<String>,
    /// What such people live in.
    pub housing: Option<String>,
    /// What such people wear.
    pub clothing: Option<String>,
}

#[derive(Debug, Deserialize, JsonSchema)]
pub struct Lodging {
    /// What a night costs.
    pub daily: Sum,
    /// The most that a week costs.
    pub weekly: Option<Sum>,
    /// The percent chance that a stay brings on a disease.
    #[serde(default)]
    pub sickly: u8,
    /// The sizes of place that have it; any, when left out.
    #[serde(default)]
    pub found_in: Vec<SettlementName>,
}

#[derive(Debug, Deserialize, JsonSchema)]
pub struct Upkeep {
    /// How someone lives who has no Wealth and has not chosen.
    pub usual: LifestyleName,
    /// The working days in a week; a week's figure is that many days'.
    pub paid_days: NonZeroU32,
    /// The weeks of income in a year.
    pub weeks_a_year: u32,
    /// Accounts are settled as the calendar's weeks end, and not by weeks from the day that tracking began.
    #[serde(default)]
    pub by_calendar: bool,
    /// The parts of the year in which one's own class neither earns nor costs anything.
    #[serde(default)]
    pub holidays: Vec<Name>,
    /// A lifestyle is spending money: it is not spent on the road, in the wilds or while resting in bed.
    #[serde(default)]
    pub spent_in_town: bool,
    /// The least and the most that frugal living saves, in percent.
    pub frugal: Option<(u8, u8)>,
    /// Where the beasts of someone who lodges are kept.
    pub stabling: Option<LodgingName>,
    /// What mending kit costs, for each experience check or roll that is earned.
    pub repairs: Option<Sum>,
    /// What sickly lodgings do.
    pub sickness: Option<Sickness>,
}

#[derive(Debug, Deserialize, JsonSchema)]
pub struct Sickness {
    /// How often a stay is rolled for, after its first morning.
    pub every: Span,
    /// What the chance is multiplied by for someone whom the same lodgings in the same place have made ill before.
    pub again: u8,
    /// The diseases that it may be; the first that the core has is taken, or else the core's own first.
    pub diseases: Vec<Name>,
    /// How bad it is, for a disease that has degrees; the mildest, if the core has no such degree.
    pub degree: Name,
}

/// How someone's money bears on their routine.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Keep {
    pub tracked: bool,
    pub lodging: Option<Name>,
    /// Tells the place where they lodge from any other.
    pub place: u32,
    pub tuition: Option<Tuition>,
    /// What they could not pay when it fell due.
    pub arrears: i64,
    /// There only while time passes with upkeep tracked.
    pub week: Option<Arc<Week>>,
}

impl Economy {
    pub(super) fn living_flaw(&self) -> Option<Flaw> {
        let lifestyle =
            |(name, it): (Name, &Lifestyle)| self.sums_flaw(format_args!("lifestyles.{name}"), [&it.weekly]);
        let lodging = |(name, it): (Name, &Lodging)| {
            self.sums_flaw(format_args!("lodgings.{name}"), it.weekly.iter().chain([&it.daily]))
        };
        let wasteful = self.upkeep.frugal.is_some_and(|(least, most)| least > most || most > 100);
        None.or_else(|| self.lifestyles.iter().find_map(lifestyle))
            .or_else(|| self.lodgings.iter().find_map(lodging))
            .or_else(|| self.sums_flaw(format_args!("upkeep.repairs"), &self.upkeep.repairs))
            .or_else(|| wasteful.then(|| ("economy.upkeep.frugal".into(), "must rise, to at most 100".into())))
    }

    /// The lifestyle that goes with a Wealth.
    pub fn class(&self, wealth: i32) -> Result<Name> {
        let class = self.lifestyles.iter().find(|(_, lifestyle)| lifestyle.wealth == Some(wealth));
        class.map(|(name, _)| name).ok_or_else(|| match either(self.lifestyles.rows().filter_map(|it| it.wealth)) {
            none if none.is_empty() => fault!("these rules have no Wealth"),
            some => fault!("there is no Wealth {wealth}; choose from {some}"),
        })
    }

    /// What so many nights cost, where a week has `week` of them.
    pub fn bill(&self, lodging: Name, nights: i64, week: i64) -> i64 {
        let lodging = &self.lodgings[lodging];
        let most = lodging.weekly.as_ref().map_or(i64::MAX, |weekly| self.sum(weekly));
        let within_week = |nights: i64| self.sum(&lodging.daily).saturating_mul(nights).min(most);
        within_week(week).saturating_mul(nights / week).saturating_add(within_week(nights % week))
    }

    pub fn has_lodging(&self, lodging: Name, place: Place) -> bool {
        let sizes = &self.lodgings[lodging].found_in;
        let suits = |size| sizes.is_empty() || sizes.contains(&SettlementName(size));
        !self.is_wild(place) && place.settlement.is_none_or(suits)
    }

    /// These lodgings if a place has them, and otherwise the nearest in the list that it has, the poorer first.
    pub fn lodging_at(&self, lodging: Name, place: Place) -> Option<Name> {
        if self.has_lodging(lodging, place) {
            return Some(lodging);
        }
        let is_stall = |name: Name| self.upkeep.stabling.is_some_and(|it| it.0 == name);
        let others = self.lodgings.names().enumerate().filter(|(_, it)| is_stall(*it) == is_stall(lodging));
        let wanted = self.lodgings.position(lodging)?;
        let nearest = others.filter(|(_, it)| self.has_lodging(*it, place));
        nearest.min_by_key(|(at, _)| (*at > wanted, at.abs_diff(wanted))).map(|(_, name)| name)
    }

    pub fn repairs(&self, times: i64) -> i64 {
        self.upkeep.repairs.as_ref().map_or(0, |each| self.sum(each).saturating_mul(times))
    }
}

impl Figure<'_> {
    /// Whether they have been able to pay for their upkeep and their lessons.
    pub fn is_solvent(self) -> bool {
        let has_been_short =
            [Trace::TurnedAway, Trace::RanShort].iter().any(|it| self.condition.mark(Mark::Trade(*it)) > 0);
        self.means() >= 0 && (self.routine.keep.arrears == 0 || self.condition.estate().is_some()) && !has_been_short
    }

    /// What they would have left if they paid all that they owe, which may be less than nothing.
    pub fn means(self) -> i64 {
        if let Some(estate) = self.condition.estate() {
            return estate;
        }
        let (economy, tab) = (&self.rules.economy, self.condition.tab());
        let docked = self.condition.mark(Mark::Trade(Trace::Docked)).into();
        let debts = [tab.fees, economy.repairs(tab.repairs), docked, self.routine.keep.arrears];
        let sheet = &self.profile.sheet;
        debts
            .into_iter()
            .fold(economy.worth(&sheet.purse).saturating_add(economy.worth(&sheet.savings)), i64::saturating_sub)
    }
}

impl<C: Chance, L: Log<Note>> Actor<'_, C, L> {
    /// They have earned so many experience checks or rolls, and their kit is the worse for it; or had some taken back.
    pub(crate) fn wear_kit(&mut self, times: i32) {
        if self.routine.keep.tracked && self.rules.economy.upkeep.repairs.is_some() {
            let times = times.max(-self.condition.mark(Mark::Trade(Trace::Mended)));
            for trace in [Trace::Repairs, Trace::Mended] {
                let mark = Mark::Trade(trace);
                self.condition.set_mark(mark, self.condition.mark(mark).saturating_add(times));
            }
        }
    }

    /// Time is about to pass.
    pub(crate) fn heed_keep(&mut self) {
        self.heed_week();
        if self.routine.keep.tracked && !self.figure().is_solvent() {
            self.condition.set_mark(Mark::Trade(Trace::RanShort), 1);
        }
        // A brawl does not end a stay.
        if self.rules.economy.upkeep.sickness.is_none() || self.routine.activity.bout {
            return;
        }
        let here = self.routine.keep.lodging.filter(|name| self.rules.economy.lodgings[*name].sickly > 0);
        let stay = Mark::Trade(Trace::Staying(self.routine.keep.place));
        let goes_on = here.filter(|_| self.condition.mark(stay) > 0);
        self.condition.cancel(|due| matches!(due, Due::Lodging(other) if Some(other) != goes_on));
        self.condition.marks.retain(|(mark, _)| !matches!(mark, Mark::Trade(Trace::Staying(_))));
        if let Some(here) = here {
            self.condition.set_mark(stay, 1);
            self.condition.keep(true, self.rules.routine.waking.after(self.now), Due::Lodging(here));
        }
    }

    pub(crate) fn risk_lodging(&mut self, lodging: Name) {
        let rules = self.setting.rules;
        let (Some(rule), diseases) = (&rules.economy.upkeep.sickness, &rules.hazards.disease) else { return };
        let Some(sickly) = rules.economy.lodgings.get(lodging).map(|it| it.sickly) else { return };
        self.condition.schedule(self.after(rule.every), Due::Lodging(lodging));
        let named = rule.diseases.iter().find_map(|name| diseases.kinds.spelt(name.as_str()));
        let Some(disease) = named.or(diseases.kinds.names().next()) else { return };
        if self.condition.awaits(|due| matches!(due, Due::Disease { disease: had, .. } if had == disease)) {
            return;
        }
        let history = Mark::Trade(Trace::Tainted(lodging, self.routine.keep.place));
        let times = if self.condition.mark(history) > 0 { rule.again } else { 1 };
        let chance = i64::from(sickly) * i64::from(times);
        let roll = self.chance.d100(self.ask(&"sickly lodgings"), |face| face <= chance);
        let verdict = if roll.outcome { format!("catches {disease}") } else { "stays well".to_owned() };
        self.note_secretly(|me| {
            format!("{me} risks disease in the {lodging} ({chance}%): {:02}, {verdict}.", roll.total % 100)
        });
        if !roll.outcome {
            return;
        }
        // That roll was the chance to escape it, so the core's own is not made.
        self.condition.set_mark(history, 1);
        self.condition.add_mark(Mark::Trade(Trace::Sickened(lodging)), 1);
        if diseases.kinds[disease].course.is_some() {
            self.condition.schedule(self.now, Due::Disease { disease, stage: Stage::Course(Step::Onset) });
        } else {
            let degree = diseases.degrees.spelt(rule.degree.as_str()).or(diseases.degrees.names().next());
            self.infect(&Contagion { disease, vicious: 0, degree, potency: None });
        }
    }
}
