//! Getting hit points back, by time or by care.

use astragal_dice::Dice;
use astragal_dice::chance::{Chance, Log};
use serde::{Deserialize, Serialize};

use crate::calendar::Span;
use crate::clock::Due;
use crate::condition::Mark;
use crate::wounds::{Site, worked};
use crate::{Actor, DONE, Figure, Name, Note, Outcome, REFUSED, Table};

#[derive(Debug, Deserialize)]
pub struct Healing {
    /// For each damaged location, and for general damage as one more wound.
    pub natural: Rate,
    /// For the part of non-lethal damage that comes back quickly.
    pub non_lethal: Rate,
    /// The ways of healing someone at once; the first is the usual one.
    pub means: Table<Means>,
}

#[derive(Debug, Deserialize)]
pub struct Rate {
    pub every: Span,
    pub resting: Dice,
    pub otherwise: Dice,
}

impl Rate {
    pub(crate) fn dice(&self, rested: bool) -> &Dice {
        if rested { &self.resting } else { &self.otherwise }
    }
}

#[derive(Debug, Deserialize)]
pub struct Means {
    /// It can heal damage to general hit points alone.
    #[serde(default)]
    pub general: bool,
    #[serde(default)]
    pub spell: bool,
}

/// How the time toward the next natural healing has been spent.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Week {
    /// Still in the fight that dealt the wound, which doesn't count against it.
    Fresh,
    Rested,
    Spoilt,
}

#[derive(Clone, Debug)]
pub struct Care {
    pub points: Dice,
    /// The worst wound that the means can reach, when left out.
    pub site: Option<Site>,
    pub means: Name,
}

impl Figure<'_> {
    /// "left arm 2 of 3; in all, 9 of 12 left"
    fn mended(self, site: Site) -> String {
        match site {
            Site::At(at) => {
                format!("{at} {} of {}; in all, {}", self.location_hp(at), self.location_max_hp(at), self.health())
            }
            Site::General => self.health(),
        }
    }
}

impl<C: Chance, L: Log<Note>> Actor<'_, C, L> {
    /// Keeps a site's timers in step with its damage.
    pub(crate) fn heed_wound(&mut self, site: Site) {
        let (wound, healing) = (self.condition.wound(site), &self.rules.healing);
        let heals = |due| matches!(due, Due::Heal { site: at, .. } if at == site);
        if wound.damage == 0 {
            self.condition.cancel(heals);
        } else if !self.condition.awaits(heals) && !self.routine.activity.bout {
            self.condition.schedule(self.after(healing.natural.every), Due::Heal { site, week: Week::Fresh });
        }
        self.condition.keep(wound.fleeting > 0, self.after(healing.non_lethal.every), Due::Rally(site));
    }

    /// A wound dealt in a fight starts to heal once the fight is over.
    pub(crate) fn heed_healing(&mut self) {
        for wound in self.condition.wounds.clone() {
            self.heed_wound(wound.site);
        }
    }

    fn reckon_weeks(&mut self, reckon: impl Fn(Week) -> Week) {
        self.condition.retime(|timer| {
            if let Due::Heal { week, .. } | Due::Convalesce { week, .. } = &mut timer.due {
                *week = reckon(*week);
            }
        });
    }

    /// Some time passes at the present activity.
    pub(crate) fn spend_week(&mut self) {
        let activity = self.routine.activity;
        self.reckon_weeks(|week| match week {
            Week::Fresh if activity.bout => Week::Fresh,
            Week::Fresh | Week::Rested if !activity.strains => Week::Rested,
            _ => Week::Spoilt,
        });
    }

    /// A fight starts, however short.
    pub(crate) fn spoil_week(&mut self) {
        self.reckon_weeks(|week| if week == Week::Fresh { week } else { Week::Spoilt });
    }

    /// Heals up to `points` at a site, lethal damage first; how many there were to heal.
    pub(crate) fn mend(&mut self, site: Site, points: i32) -> i32 {
        let mut wound = self.condition.wound(site);
        let points = points.min(wound.damage);
        wound.damage -= points;
        wound.soft = wound.soft.min(wound.damage);
        wound.fleeting = wound.fleeting.min(wound.soft);
        wound.blow = wound.blow.min(wound.damage);
        self.condition.set_wound(wound);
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

    pub(crate) fn heal_naturally(&mut self, site: Site, week: Week) {
        let rate = &self.rules.healing.natural;
        let dice = rate.dice(week != Week::Spoilt);
        let rolled = self.points(&format_args!("healing ({site})"), dice);
        self.condition.schedule(self.after(rate.every), Due::Heal { site, week: Week::Rested });
        let points = self.mend(site, rolled);
        let how = if week == Week::Spoilt { "not resting" } else { "resting" };
        self.note(|me| format!("{me}, {how}, heals {}: {}.", worked(points, dice), me.mended(site)));
    }

    pub(crate) fn rally(&mut self, site: Site) {
        let dice = self.rules.healing.non_lethal.dice(!self.routine.activity.strains);
        let rolled = self.points(&format_args!("non-lethal recovery ({site})"), dice);
        let mut wound = self.condition.wound(site);
        let points = rolled.min(wound.fleeting);
        wound.fleeting -= points;
        wound.soft -= points;
        self.condition.set_wound(wound);
        self.mend(site, points);
        self.note(|me| format!("{me} shakes off {}: {}.", worked(points, dice), me.mended(site)));
    }

    pub(crate) fn receive_care(&mut self, &Care { ref points, site, means: name }: &Care) -> Outcome {
        let means = &self.rules.healing.means[name];
        // Without locations, every wound is in the one pool.
        let reaches = |site| site != Site::General || means.general || self.body().is_empty();
        let wounds = self.condition.wounds.iter().filter(|wound| wound.damage > 0);
        let chosen = wounds.filter(|wound| site.is_none_or(|site| site == wound.site));
        let Some(site) =
            chosen.max_by_key(|wound| (reaches(wound.site), wound.lethal(), wound.damage)).map(|it| it.site)
        else {
            let wasted = site.is_none_or(|site| site == Site::General) && self.condition.wasted != [0; 2];
            let why = if wasted { ": only food and water give back what hunger and thirst took" } else { " there" };
            return self.decline(REFUSED, |me| format!("{me} has no wound to heal{why}."));
        };
        if !reaches(site) {
            return self.decline(REFUSED, |me| format!("Healing by {name} cannot touch {me}'s general damage."));
        }
        if let Site::At(location) = site {
            if means.spell && self.figure().is_scaled(location) && self.condition.mark(Mark::Repaired(location)) == 0 {
                return self.decline(REFUSED, |me| {
                    format!("{me}'s {location} is scaled, and must be repaired before a spell can heal it.")
                });
            }
            self.condition.cancel(|due| [Due::Bleed(site), Due::Succumb(location), Due::Ooze].contains(&due));
        }
        let rolled = self.points(&"healing", points);
        let healed = self.mend(site, rolled);
        self.tell(|me| format!("{me} is healed of {} by {name}: {}.", worked(healed, points), me.mended(site)));
        DONE
    }

    pub(crate) fn tend(&mut self) -> Outcome {
        match self.condition.cancel(|due| matches!(due, Due::Bleed(_) | Due::Succumb(_) | Due::Ooze)) {
            true => self.tell(|me| format!("{me}'s wounds are tended, and will get no worse.")),
            false => self.tell(|me| format!("{me} has no wound that needs tending.")),
        }
        DONE
    }
}

/// Care that the first part gives to the second.
#[derive(Clone, Debug)]
pub enum JointCue {
    TreatPoison,
}

impl<C: Chance, L: Log<(usize, Note)>> crate::Troupe<'_, C, L> {
    pub(crate) fn take_care(&mut self, cue: &JointCue) -> Outcome {
        match cue {
            JointCue::TreatPoison => {
                let level = self.with(0, |healer| healer.treat_poison());
                self.with(1, |patient| patient.be_treated(level))
            }
        }
    }
}
