//! Healing at once, by hand or by magic.

use astragal_dice::Dice;
use astragal_dice::chance::{Chance, Log};
use schemars::JsonSchema;
use serde::Deserialize;

use crate::clock::Due;
use crate::condition::Mark;
use crate::wounds::{Cut, Site, worked};
use crate::{Actor, DONE, Figure, Name, Note, Outcome, REFUSED, seen};

#[derive(Debug, Default, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Means {
    /// The means can heal general damage, which is at no location.
    pub general: bool,
    /// The means is magic, and not done by hand.
    pub spell: bool,
    /// The fewest points of the means that stop a wound from bleeding or killing.
    pub staunches: i32,
    /// The means heals one blow's damage, and no more.
    pub one_wound: bool,
    /// The means heals all the damage at a site, whatever its points.
    pub whole: bool,
    /// How many stages a location may have reached for the means to heal it; any number, if left out.
    pub depths: Option<Vec<u8>>,
    /// The means lets a location that has stalled begin to mend.
    pub treats: bool,
}

#[derive(Clone, Debug)]
pub struct Care {
    pub points: Dice,
    /// The worst wound that the means can reach, when left out.
    pub site: Option<Site>,
    pub means: Name,
}

impl Figure<'_> {
    fn is_reached(self, site: Site, means: &Means) -> bool {
        // Without locations, every wound is in the one pool.
        site != Site::General || means.general || self.body().is_empty()
    }

    /// Whether a means gives back hit points at a site.
    pub(super) fn answers_to(self, site: Site, means: &Means) -> bool {
        let suits = |depths: &Vec<u8>| depths.iter().any(|depth| usize::from(*depth) == self.depth(site));
        self.is_reached(site, means) && means.depths.as_ref().is_none_or(suits)
    }

    /// Whether the wound at a site will get worse unless it is tended.
    pub(super) fn is_grave(self, site: Site) -> bool {
        self.condition.awaits(|due| worsens(due, site))
    }

    /// What so many points would heal of a blow.
    fn gain(self, cut: Cut, points: i32, means: &Means) -> i32 {
        let best = if means.spell { cut.by_magic } else { cut.by_hand };
        let beaten = if self.rules.healing.best_attempt && cut.major { best } else { 0 };
        (points - beaten).min(cut.unhealed()).max(0)
    }
}

fn worsens(due: Due, site: Site) -> bool {
    due == Due::Bleed(site) || matches!(due, Due::Succumb(location) if Site::At(location) == site)
}

impl<C: Chance, L: Log<Note>> Actor<'_, C, L> {
    pub(crate) fn receive_care(&mut self, &Care { ref points, site, means: name }: &Care) -> Outcome {
        let (means, me) = (&self.rules.healing.means[name], self.figure());
        let wounds = me.condition.wounds.iter().filter(|it| it.damage > 0 && site.is_none_or(|site| site == it.site));
        let neediest = wounds.max_by_key(|wound| {
            let helps = me.answers_to(wound.site, means) || (means.treats && me.awaits_treatment(wound.site));
            (me.is_reached(wound.site, means), me.is_grave(wound.site), helps, wound.lethal(), wound.damage)
        });
        let Some(site) = neediest.map(|wound| wound.site) else {
            let wasted = site.is_none_or(|site| site == Site::General) && self.condition.wasted != [0; 2];
            let there = if site.is_some() { " there" } else { "" };
            let why = if wasted { ": only food and water give back what hunger and thirst took" } else { there };
            return self.decline(REFUSED, |me| format!("{me} has no wound to heal{why}."));
        };
        if !me.is_reached(site, means) {
            return self.decline(REFUSED, |me| format!("Healing by {name} cannot touch {me}'s general damage."));
        }
        if let Site::At(location) = site
            && means.spell
            && me.is_scaled(location)
            && me.condition.mark(Mark::Repaired(location)) == 0
        {
            return self.decline(REFUSED, |me| {
                format!("{me}'s {location} is scaled, and must be repaired before a spell can heal it.")
            });
        }
        let answers = me.answers_to(site, means);
        let whole = Dice::constant(self.condition.wound(site).damage.into());
        let dice = if means.whole { &whole } else { points };
        let rolled = answers.then(|| self.points(&"healing", dice));
        if rolled.is_none_or(|rolled| rolled >= means.staunches) {
            self.staunch(site);
        }
        if means.treats {
            self.treat(site);
        }
        match rolled {
            Some(rolled) => self.heal(site, self.best_use(site, rolled, means), rolled, dice, name),
            None => {
                self.tell(|me| format!("Healing by {name} gives back nothing to such a wound: {}.", me.mended(site)))
            }
        }
        DONE
    }

    /// The blow that a means which heals one is best spent on, unless it does more for the loose damage.
    fn best_use(&self, site: Site, points: i32, means: &Means) -> Option<usize> {
        let me = self.figure();
        let cuts = me.condition.cuts.iter().enumerate().filter(|(_, cut)| means.one_wound && cut.site == site);
        let (gain, .., position) = cuts.map(|(at, cut)| (me.gain(*cut, points, means), cut.major, at)).max()?;
        (gain >= me.loose_damage(site).min(points)).then_some(position)
    }

    /// Gives back what was `rolled`, to one blow if `cut` is its position.
    pub(super) fn heal(&mut self, site: Site, cut: Option<usize>, rolled: i32, dice: &Dice, name: Name) {
        let (means, me) = (&self.rules.healing.means[name], self.figure());
        let before = cut.map(|at| me.condition.cuts[at]);
        let points = match before {
            Some(cut) => me.gain(cut, rolled, means),
            None if means.one_wound => rolled.min(me.loose_damage(site)).max(0),
            None => rolled,
        };
        if let Some(cut) = cut.map(|at| &mut self.condition.cuts[at]) {
            *(if means.spell { &mut cut.by_magic } else { &mut cut.by_hand }) += points;
        }
        let healed = self.mend(site, points);
        self.tell(|me| {
            let short = before.filter(|cut| healed < rolled.min(cut.unhealed()));
            let best = short.map(|_| format!(" (of {rolled}; only what beats the best so far counts)"));
            (
                format!(
                    "{me} is healed of {} by {name}{}: {}.",
                    worked(healed, dice),
                    best.unwrap_or_default(),
                    me.mended(site)
                ),
                seen!("{} is {}.", me, if healed > 0 { "healed" } else { "no better" }),
            )
        });
    }

    /// Stops one wound from getting worse, and any loss of blood.
    pub(super) fn staunch(&mut self, site: Site) {
        let known = self.condition.timers.len();
        // Where each major wound bleeds by itself, each needs its own care.
        if let Some(at) = self.condition.timers.iter().position(|timer| timer.due == Due::Bleed(site)) {
            self.condition.timers.remove(at);
        }
        self.condition.cancel(|due| due == Due::Ooze || (due != Due::Bleed(site) && worsens(due, site)));
        if self.condition.timers.len() < known {
            self.tell(|me| match site {
                Site::At(location) => seen!("{}'s {} is tended, and will get no worse.", me, location),
                Site::General if me.is_grave(site) => seen!("One of {}'s wounds stops bleeding.", me),
                Site::General => seen!("{}'s bleeding stops.", me),
            });
        }
    }

    /// Lets a location that has stalled begin to mend.
    pub(super) fn treat(&mut self, site: Site) {
        if let Site::At(location) = site
            && self.figure().awaits_treatment(site)
        {
            self.condition.set_mark(Mark::Treated(location), self.condition.wound(site).damage);
            self.heed_wound(site);
            self.tell(|me| seen!("{}'s {} is treated, and can begin to mend.", me, location));
        }
    }

    pub(crate) fn tend(&mut self) -> Outcome {
        match self.condition.cancel(|due| matches!(due, Due::Bleed(_) | Due::Succumb(_) | Due::Ooze)) {
            true => self.tell(|me| seen!("{}'s wounds are tended, and will get no worse.", me)),
            false => self.tell(|me| format!("{me} has no wound that needs tending.")),
        }
        DONE
    }
}
