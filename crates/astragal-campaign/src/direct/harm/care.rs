//! Care for the wounded and the sick.

use astragal_rules::healing::{self, Care};
use astragal_rules::name::{find, listed};
use astragal_rules::sheet::label;
use astragal_rules::{Cue, JointCue, Result, ensure};

use super::{points, site};
use crate::action::{Aid, Antidote, Heal, Restore, Things, Treat};
use crate::direct::stores::Larder;
use crate::direct::{Director, phrase, pick};
use crate::world::Id;

impl Director<'_> {
    pub(super) fn aid(&mut self, aid: &mut Aid) -> Result<()> {
        let (healer, patient, rules) = (self.one(&mut aid.healer)?, self.one(&mut aid.patient)?, self.rules);
        ensure!(!rules.healing.skills.is_empty(), "no skill cares for wounds under these rules; use `heal` or `tend`");
        ensure!(aid.maims.is_none() || rules.healing.maiming.is_some(), "these rules maim nobody; leave out --maims");
        let skill =
            aid.skill.as_mut().map(|typed| pick(typed, "skill for wounds", &rules.healing.skills)).transpose()?;
        let site = site(aid.location.as_deref(), &self.profile(patient), rules)?;
        let aid = healing::Aid { skill, site, quick: aid.quick, luck: self.luck(aid.luck)?, maims: aid.maims };
        self.join_in_turn(&[healer, patient], JointCue::Care(healing::JointCue::Aid(aid)), 1, true)?;
        if self.world.fight.is_none() { self.take_time_over_care(healer, patient) } else { Ok(()) }
    }

    /// Any care takes a round, and some turns out to take far longer.
    fn take_time_over_care(&mut self, healer: Id, patient: Id) -> Result<()> {
        let (taken, units) = (self.stage.time_taken(healer), &self.rules.units);
        let is_dying = |id: &Id| *id != patient && self.world.members[id].dying;
        let dying = listed(self.world.party().filter(is_dying).map(|id| self.world.name(id)));
        ensure!(
            taken <= units.round || dying.is_empty() || !self.stops,
            "that would take {}, with {dying} dying meanwhile; give each a round with --quick, or go on with --no-stop",
            units.words(taken)
        );
        let (until, duties) = (self.world.now + taken.max(units.round), self.round_duties(&[healer]));
        // The care has had its result, so all its time passes whatever else befalls.
        let stops = std::mem::take(&mut self.stops);
        self.spend(until, &duties, Larder::Closed)?;
        self.stops = stops;
        if taken > units.round {
            self.finish(None);
        }
        Ok(())
    }

    pub(super) fn treat(&mut self, treat: &mut Treat) -> Result<()> {
        let (healer, patient) = (self.one(&mut treat.healer)?, self.one(&mut treat.patient)?);
        self.join_in_turn(&[healer, patient], JointCue::Care(healing::JointCue::TreatPoison), 1, true)
    }

    pub(super) fn antidote(&mut self, antidote: &mut Antidote) -> Result<()> {
        let poison = pick(phrase(&mut antidote.poison), "poison", &self.rules.hazards.poison.kinds)?;
        self.cue_all(&mut antidote.who, Cue::Antidote { poison, pot: antidote.pot })
    }

    pub(super) fn heal(&mut self, heal: &mut Heal) -> Result<()> {
        let (rules, points) = (self.rules, points(&heal.points)?);
        let usual = rules.healing.means.nth(0).0;
        let means =
            heal.by.as_mut().map_or(Ok(usual), |typed| pick(typed, "means of healing", &rules.healing.means))?;
        self.cue_each(&mut heal.who, |_, profile| {
            Ok(Cue::Heal(Care { points: points.clone(), site: site(heal.location.as_deref(), profile, rules)?, means }))
        })
    }

    pub(super) fn cure(&mut self, things: &mut Things) -> Result<()> {
        let typed = label(phrase(&mut things.what))?;
        self.cue_all(&mut things.who, Cue::Cure(typed))
    }

    pub(super) fn restore(&mut self, restore: &mut Restore) -> Result<()> {
        let characteristic = find("characteristic", &restore.characteristic, self.rules.characteristic_spellings())?;
        self.cue_all(&mut restore.who, Cue::Restore { characteristic, points: restore.points })
    }

    pub(super) fn repair(&mut self, things: &mut Things) -> Result<()> {
        let (rules, typed) = (self.rules, phrase(&mut things.what));
        self.cue_each(&mut things.who, |member, profile| {
            let names = profile.locations(rules).names().chain(member.sheet.gear.iter().map(|thing| thing.name));
            let kind = format!("item or location of {}'s", member.sheet.name);
            find(&kind, typed, names.map(|name| (name.as_str(), name))).map(Cue::Repair)
        })
    }
}
