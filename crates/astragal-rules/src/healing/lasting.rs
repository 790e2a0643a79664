//! What a wound leaves behind: a scar, or a location that is maimed.

use astragal_dice::chance::{Chance, Log};
use schemars::JsonSchema;
use serde::Deserialize;

use crate::calendar::{DAY, NEVER, Span};
use crate::clock::Due;
use crate::effects::{Effect, Target};
use crate::formula::{Formula, ratio};
use crate::name::counted;
use crate::travel::OfSkill;
use crate::wounds::Site;
use crate::{Actor, Figure, Name, Note};

#[derive(Debug, Deserialize, JsonSchema)]
pub struct Maiming {
    /// The days within which a healer of some `skill` must treat the wound.
    pub days: Formula<OfSkill>,
    /// The time after which it is too late for any healer, and for magic.
    pub at_most: Span,
    /// The hit points that the location loses for good, unless the game master says.
    pub loses: i32,
    /// What that loss is called on the sheet.
    pub says: Name,
}

impl Figure<'_> {
    /// Whether they have lost a limb, or any of a location's hit points for good.
    pub fn is_maimed(self) -> bool {
        let says = self.rules.healing.maiming.as_ref().map(|maiming| maiming.says);
        self.condition.wounds.iter().any(|wound| wound.severed) || self.effects().any(|it| Some(it.0.label) == says)
    }

    pub(super) fn is_scarring(self, site: Site) -> bool {
        matches!(site, Site::At(at) if self.part(at).stages.iter().any(|it| it.scars) && self.stages(at, true).any(|it| it.scars))
    }
}

impl<C: Chance, L: Log<Note>> Actor<'_, C, L> {
    pub(super) fn scar(&mut self, site: Site) {
        let scar = Effect { label: Name::new(&format!("scar ({site})")), target: Target::Nothing, amount: 0 };
        if !self.condition.awaits(|due| due == Due::Expire(scar)) {
            self.condition.schedule(NEVER, Due::Expire(scar));
            self.tell(|me| format!("{me}'s {site} will always bear a scar."));
        }
    }

    /// Counts the time for which a location has gone untreated. Once it is too late, the timer stays and never rings.
    pub(super) fn heed_neglect(&mut self, site: Site) {
        if let (Some(maiming), Site::At(location)) = (&self.setting.rules.healing.maiming, site)
            && !self.routine.activity.bout
        {
            let waits = self.figure().awaits_treatment(site) && !self.condition.wound(site).severed;
            self.condition.keep(waits, self.after(maiming.at_most), Due::Neglect(location));
        }
    }

    /// A healer of some `skill` is about to treat a location.
    pub(super) fn heed_lateness(&mut self, site: Site, skill: i32, loses: Option<i32>) {
        let (Some(maiming), Site::At(location)) = (&self.setting.rules.healing.maiming, site) else { return };
        let timer = self.condition.timers.iter().find(|timer| timer.due == Due::Neglect(location) && timer.at < NEVER);
        let Some(waited) = timer.map(|timer| self.now + maiming.at_most.0 - timer.at) else { return };
        let days = maiming.days.given(&[ratio(skill)]).max(0);
        if waited > i64::from(days) * DAY {
            self.tell(|me| {
                format!(
                    "{me}'s {location} has waited over {}, which is too long for this healer.",
                    counted(days, "day")
                )
            });
            self.maim(location, loses);
        }
    }

    pub(crate) fn maim(&mut self, location: Name, loses: Option<i32>) {
        let Some(maiming) = &self.setting.rules.healing.maiming else { return };
        let points = loses.unwrap_or(maiming.loses).min(self.figure().location_max_hp(location) - 1).max(0);
        self.condition.cancel(|due| due == Due::Neglect(location));
        self.condition.schedule(NEVER, Due::Neglect(location));
        if points > 0 {
            let effect = Effect { label: maiming.says, target: Target::Score(location), amount: -points };
            self.condition.schedule(NEVER, Due::Expire(effect));
            self.tell(|me| {
                format!("{me}'s {location} is {}, and loses {} for good.", maiming.says, counted(points, "hit point"))
            });
        }
    }
}
