//! Getting hit points back, by time or by care.

mod aid;
mod care;
mod lasting;
mod natural;

use astragal_dice::Dice;
use astragal_dice::chance::{Chance, Log};
use schemars::JsonSchema;
use serde::Deserialize;

pub use self::aid::{Aid, Craft};
pub use self::care::{Care, Means};
pub use self::lasting::Maiming;
pub use self::natural::{Natural, Week};
use crate::calendar::Span;
use crate::clock::Due;
use crate::rules::{Flaw, stray};
use crate::wounds::{Cut, Site};
use crate::{Actor, Figure, Note, Outcome, Rules, Table, Troupe};

#[derive(Debug, Deserialize, JsonSchema)]
pub struct Healing {
    /// Healing by time alone, for each damaged location and for general damage; left out, there is none.
    pub natural: Option<Natural>,
    /// What becomes of a location that has stalled, and is treated too late.
    pub maiming: Option<Maiming>,
    /// How the fleeting part of non-lethal damage comes back.
    pub non_lethal: Rate,
    /// The ways of healing someone at once; the first is the usual one.
    pub means: Table<Means>,
    /// The skills that care for wounds; any success also stops a wound from bleeding or killing.
    pub skills: Table<Craft>,
    /// A major wound may be tried again and again, but only the best by hand and the best by magic count.
    #[serde(default)]
    pub best_attempt: bool,
    /// A skill gives back hit points even in a fight, where otherwise there is only time to stop a wound worsening.
    pub in_a_fight: bool,
}

impl Healing {
    pub(crate) fn flaw(&self, rules: &Rules) -> Option<Flaw> {
        stray("healing.skills", &self.skills, &rules.characters.skills).or_else(|| {
            self.skills.iter().find_map(|(skill, craft)| {
                stray(&format!("healing.skills.{skill}.heals"), &craft.heals, &rules.checks.levels)
                    .or_else(|| stray(&format!("healing.skills.{skill}.harms"), &craft.harms, &rules.checks.levels))
            })
        })
    }
}

#[derive(Debug, Deserialize, JsonSchema)]
pub struct Rate {
    /// The time between recoveries.
    pub every: Span,
    /// The points that come back each time to someone who rests.
    pub resting: Dice,
    /// The points that come back each time to someone who does not rest.
    pub otherwise: Dice,
}

impl Rate {
    pub(crate) fn dice(&self, rested: bool) -> &Dice {
        if rested { &self.resting } else { &self.otherwise }
    }
}

impl Cut {
    pub fn unhealed(self) -> i32 {
        self.size - self.by_hand - self.by_magic
    }
}

impl Figure<'_> {
    /// "left arm 2 of 3; in all, 9 of 12 left"
    fn mended(self, site: Site) -> String {
        let Site::At(at) = site else { return self.health() };
        let there = format!("{at} {} of {}", self.location_hp(at), self.location_max_hp(at));
        match self.rules.wounds.kept {
            crate::wounds::Kept::Locations => there,
            _ => format!("{there}; in all, {}", self.health()),
        }
    }

    /// How many of its stages the damage at a site comes to.
    fn depth(self, site: Site) -> usize {
        let Site::At(location) = site else { return 0 };
        let (damage, hp) = (self.condition.wound(site).damage, self.location_max_hp(location));
        self.part(location).stages.iter().filter(|stage| damage >= stage.at.saturating_mul(hp)).count()
    }

    /// The damage at a site that no remembered blow accounts for, such as lost blood. It is the first to heal.
    fn loose_damage(self, site: Site) -> i32 {
        let cuts = self.condition.cuts.iter().filter(|cut| cut.site == site);
        cuts.fold(self.condition.wound(site).damage, |left, cut| left - cut.unhealed())
    }
}

impl<C: Chance, L: Log<Note>> Actor<'_, C, L> {
    /// Heals up to `points` at a site, lethal damage first; how many there were to heal.
    pub(crate) fn mend(&mut self, site: Site, points: i32) -> i32 {
        let was_scarring = self.figure().is_scarring(site);
        let points = self.undo_damage(site, points);
        if was_scarring && !self.figure().is_scarring(site) {
            self.scar(site);
        }
        points
    }

    /// As [`Self::mend`], as if they had never been dealt.
    pub(crate) fn undo_damage(&mut self, site: Site, points: i32) -> i32 {
        let mut wound = self.condition.wound(site);
        let points = points.min(wound.damage);
        wound.damage -= points;
        wound.soft = wound.soft.min(wound.damage);
        wound.fleeting = wound.fleeting.min(wound.soft);
        wound.blow = wound.blow.min(wound.damage);
        self.condition.set_wound(wound);
        self.close_cuts(site);
        self.heed_wound(site);
        if let Site::At(location) = site {
            let (bleeds, dies_in) = self.figure().perils(location);
            self.condition.cancel(|due| {
                (due == Due::Bleed(site) && !bleeds) || (due == Due::Succumb(location) && dies_in.is_none())
            });
        }
        self.heed_use(site);
        if !self.figure().is_wounded() {
            self.condition.cancel(|due| matches!(due, Due::Ooze | Due::Bleed(_)));
        }
        points
    }

    /// Shrinks the blows at a site to the damage that is left there, the smallest first.
    fn close_cuts(&mut self, site: Site) {
        let mut excess = (-self.figure().loose_damage(site)).max(0);
        self.condition.cuts.retain(|cut| {
            let closed = if cut.site == site { excess.min(cut.unhealed()) } else { 0 };
            (cut.size, excess) = (cut.size - closed, excess - closed);
            cut.unhealed() > 0
        });
        self.condition.cuts.sort_unstable();
    }
}

/// Care that the first part gives to the second.
#[derive(Clone, Debug)]
pub enum JointCue {
    Aid(Aid),
    TreatPoison,
}

impl<C: Chance, L: Log<(usize, Note)>> Troupe<'_, C, L> {
    pub(crate) fn take_care(&mut self, cue: &JointCue) -> Outcome {
        if let Some(unable) = self.with(0, |healer| healer.unable()) {
            return unable;
        }
        if self.figure(1).condition.dead {
            return self.with(1, |patient| patient.decline(crate::UNABLE, |me| format!("{me} is dead.")));
        }
        let contagions = self.figure(1).contagions();
        let outcome = match cue {
            JointCue::Aid(aid) => self.aid(aid),
            JointCue::TreatPoison => match self.with(0, |healer| healer.treat_poison()) {
                Some(level) => self.with(1, |patient| patient.be_treated(level)),
                None => crate::REFUSED,
            },
        };
        if outcome != crate::REFUSED && self.parts[0].1 != self.parts[1].1 {
            for cue in &contagions {
                self.with(0, |healer| healer.heed(cue));
            }
        }
        outcome
    }
}
