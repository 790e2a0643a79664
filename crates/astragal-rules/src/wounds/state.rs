//! What someone's wounds come to: hit points left, and what each location can still do.

use super::{Kept, Location, Part, Site, Stage, Threshold, Wound, Wounds};
use crate::clock::Due;
use crate::condition::Mark;
use crate::effects::Target;
use crate::figure::Reason;
use crate::formula::ratio;
use crate::{Figure, Name, Setting, Table};

impl Wounds {
    /// Whether a word is one for someone whom a wound has knocked out.
    pub(crate) fn knocks_out(&self, says: Name) -> bool {
        let mut ordeals = self.parts.rows().flat_map(|part| &part.stages).filter_map(|stage| stage.ordeal.as_ref());
        says == self.down.says || ordeals.any(|ordeal| ordeal.says == says)
    }
}

impl<'a> Setting<'a> {
    pub fn body(&self) -> &'a Table<Location> {
        self.profile.locations(self.rules)
    }

    /// The first location that can hold anything.
    pub(crate) fn weapon_arm(&self) -> Option<Name> {
        self.body().names().find(|location| self.part(*location).holds)
    }

    pub(crate) fn part(&self, location: Name) -> &'a Part {
        let parts = &self.rules.wounds.parts;
        self.profile
            .limbs
            .get(location)
            .map_or_else(|| &parts[self.body()[location].part.0], |limb| parts.nth(limb.part).1)
    }
}

impl<'a> Figure<'a> {
    pub fn max_hp(self) -> i32 {
        if let Some(hp) = self.profile.hit_points.filter(|_| self.is_as_written()) {
            return hp;
        }
        let formula = &self.rules.characters.hit_points;
        self.profile.sheet.hp.map_or_else(|| formula.of(self, &[]), |stated| stated + self.drift(formula)).max(0)
    }

    fn pooled(self) -> impl Iterator<Item = &'a Wound> {
        let all = self.rules.wounds.kept != Kept::Locations;
        self.condition.wounds.iter().filter(move |wound| all || wound.site == Site::General)
    }

    pub fn damage(self) -> i32 {
        self.pooled().map(|wound| wound.damage).chain(self.condition.wasted).sum()
    }

    pub fn hp(self) -> i32 {
        self.max_hp() - self.damage()
    }

    /// "9 of 12 left"
    pub(crate) fn health(self) -> String {
        format!("{} of {} left", self.hp(), self.max_hp())
    }

    pub fn location_max_hp(self, location: Name) -> i32 {
        if let Some(limb) = self.profile.limbs.get(location).filter(|_| self.is_as_written()) {
            return limb.hp;
        }
        let printed = self.body()[location].hp.or_else(|| self.species().locations.get(location)?.hp);
        let derived = || self.part(location).hp.of(self, &[ratio(self.max_hp())]);
        (printed.unwrap_or_else(derived) + self.profile.sheet.toughness + self.boost(Target::Score(location))).max(1)
    }

    pub fn location_hp(self, location: Name) -> i32 {
        self.location_max_hp(location) - self.condition.wound(Site::At(location)).damage
    }

    /// The stages that a location has reached, counting only `lethal` damage or all of it.
    pub(crate) fn stages(self, location: Name, lethal: bool) -> impl DoubleEndedIterator<Item = &'a Stage> {
        let (wound, hp) = (self.condition.wound(Site::At(location)), self.location_max_hp(location));
        let damage = if lethal { wound.lethal() } else { wound.damage };
        self.part(location).stages.iter().filter(move |stage| match stage {
            Stage { severs: true, .. } => wound.severed,
            Stage { dead: true, .. } => wound.lethal() >= stage.at.saturating_mul(hp),
            // A lost limb is useless for good, but the shock of losing it passes as it heals.
            Stage { one_blow: true, .. } => wound.blow.min(damage) >= stage.at.saturating_mul(hp),
            _ => damage >= stage.at.saturating_mul(hp) || wound.severed,
        })
    }

    /// As [`Self::stages`], without the loss of a limb whose stump has begun to heal: that no longer fells or kills.
    fn acute(self, location: Name, lethal: bool) -> impl DoubleEndedIterator<Item = &'a Stage> {
        let is_raw = move |stage: &Stage| {
            self.condition.wound(Site::At(location)).damage >= stage.at.saturating_mul(self.location_max_hp(location))
        };
        let lives = !self.has_trait(|it| !it.animated_by.is_empty());
        self.stages(location, lethal).filter(move |stage| lives && (!stage.severs || is_raw(stage)))
    }

    /// The locations whose wounds may have reached a stage.
    fn wounded_locations(self) -> impl Iterator<Item = Name> {
        let as_written = !self.condition.wounds.is_empty() && self.is_as_written();
        self.condition.wounds.iter().filter_map(move |wound| {
            let Site::At(location) = wound.site else { return None };
            let is_slight =
                as_written && self.profile.limbs.get(location).is_some_and(|limb| wound.damage < limb.sound);
            // Just after a change of species, a wound may lie where the body has no location.
            ((wound.severed || !is_slight) && self.body().get(location).is_some()).then_some(location)
        })
    }

    /// The worst stage of the kind that `matters`, at any location.
    fn stricken(self, matters: impl Fn(&Stage) -> bool) -> Option<Reason> {
        self.wounded_locations().find_map(|location| {
            let stage = self.stages(location, false).rfind(|stage| matters(stage))?;
            Some(Reason { says: stage.says, from: Some(location) })
        })
    }

    /// What is wrong with a location, if anything: its own wound, or another that disables it.
    pub fn location_state(self, location: Name) -> Option<String> {
        let part = self.body()[location].part;
        let failed = if self.condition.mark(Mark::Useless(location)) > 0 { ", useless" } else { "" };
        let own = self.stages(location, false).next_back().map(|stage| format!("{}{failed}", stage.says));
        let numb = self.numb().any(|at| at == location).then(|| "paralysed".to_owned());
        let own = own.into_iter().chain(numb).reduce(|own, numb| format!("{own}, {numb}"));
        own.or_else(|| Some(format!("useless ({})", self.stricken(|stage| stage.disables.contains(&part))?.from?)))
    }

    pub fn is_lame(self) -> bool {
        self.stricken(|stage| stage.lame).is_some() || self.useless().any(|location| self.part(location).walks)
    }

    /// The locations that their own wounds, or paralysis, have put out of use.
    pub(crate) fn useless(self) -> impl Iterator<Item = Name> {
        let failed = move |location: &Name| self.condition.mark(Mark::Useless(*location)) > 0;
        let certain =
            move |location: &Name| self.stages(*location, false).any(|stage| stage.ordeal.is_none() || stage.severs);
        let is_lost = move |location: &Name| failed(location) || certain(location);
        self.wounded_locations().filter(is_lost).chain(self.numb().filter(move |location| !is_lost(location)))
    }

    /// The limbs that are paralysed.
    fn numb(self) -> impl Iterator<Item = Name> {
        let is_numb = move |at: &Name| self.effects().any(|(effect, _)| effect.target == Target::Numb(*at));
        let any = self.effects().any(|(effect, _)| matches!(effect.target, Target::Numb(_)));
        any.then(|| self.body().names().filter(is_numb)).into_iter().flatten()
    }

    pub(crate) fn is_wounded(self) -> bool {
        self.condition.wounds.iter().any(|wound| wound.damage > 0)
    }

    /// Whether a location's lethal damage is enough to bleed, and how soon it would kill.
    pub(crate) fn perils(self, location: Name) -> (bool, Option<i64>) {
        let dies_in = self
            .acute(location, true)
            .filter_map(|stage| {
                Some(stage.dies_in?.0 * i64::from(stage.lingers.as_ref().map_or(1, |it| it.of(self, &[]).max(1))))
            })
            .min();
        (self.stages(location, true).any(|stage| stage.bleeds.is_some()), dies_in)
    }

    /// Whether they will die of their wounds unless tended.
    pub fn is_dying(self) -> bool {
        let drains = || self.rules.fatigue.levels.rows().any(|level| level.dead);
        self.condition.awaits(|due| matches!(due, Due::Succumb(_) | Due::Bleed(_)) || (due == Due::Ooze && drains()))
    }

    /// Whether they are dying or have run out of hit points, though they may have come round.
    pub fn is_beaten(self) -> bool {
        self.is_dying() || self.past(&self.rules.wounds.down, self.damage()).is_some()
    }

    pub(super) fn past(self, threshold: &Threshold, damage: i32) -> Option<Reason> {
        // Someone with no hit points to begin with is none the worse for it.
        let max_hp = (damage > 0).then(|| self.max_hp())?;
        (max_hp - damage <= threshold.at.of(self, &[ratio(max_hp)]))
            .then_some(Reason { says: threshold.says, from: None })
    }

    pub(crate) fn felled_by_wounds(self) -> Option<Reason> {
        // Where there is shock, the total only knocks someone out for a time, unless it is about to kill them.
        let stays_down = self.rules.wounds.shock.is_none() || self.condition.awaits(|due| due == Due::Die);
        let felling = |location| {
            let stage = self.acute(location, false).rfind(|stage| stage.down)?;
            Some(Reason { says: stage.says, from: Some(location) })
        };
        self.past(&self.rules.wounds.down, self.damage())
            .filter(|_| stays_down)
            .or_else(|| self.wounded_locations().find_map(felling))
    }

    pub(crate) fn killed_by_wounds(self) -> Option<Reason> {
        let wounds = &self.rules.wounds;
        let soft: i32 = self.pooled().map(|wound| wound.soft).sum();
        let spared = if soft > 0 { soft - wounds.non_lethal.deadly.given(&[ratio(soft)]) } else { 0 };
        let destroyed = |location| {
            let animates = self.has_trait(|it| it.animated_by.contains(&self.body()[location].part.0));
            let stage = animates.then(|| self.stages(location, false).rfind(|stage| stage.down))??;
            Some(Reason { says: stage.says, from: Some(location) })
        };
        self.past(&wounds.dead, self.damage() - spared)
            .or_else(|| self.stricken(|stage| stage.dead))
            .or_else(|| self.wounded_locations().find_map(destroyed))
    }
}
