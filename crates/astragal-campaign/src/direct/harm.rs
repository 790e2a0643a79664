//! Wounds, hazards and care.

mod care;

use astragal_dice::Dice;
use astragal_rules::amount::{Distance, MOST};
use astragal_rules::calendar::NEVER;
use astragal_rules::checks::Wager;
use astragal_rules::effects;
use astragal_rules::fatigue::{Cause, Cure, Tiring};
use astragal_rules::hazards::acid::Splash;
use astragal_rules::hazards::air::Airless;
use astragal_rules::hazards::disease::Contagion;
use astragal_rules::hazards::fall::{Debris, Tumble};
use astragal_rules::hazards::fire::Blaze;
use astragal_rules::hazards::poison::Dose;
use astragal_rules::name::{find, same};
use astragal_rules::routine::{Activity, Sleep};
use astragal_rules::wounds::{Blow, Site};
use astragal_rules::{Cue, Name, Profile, Result, Routine, Rules, ensure, fault};

use super::stores::Larder;
use super::{Director, phrase, pick};
use crate::action::*;
use crate::plan::read_dice;
use crate::stage::Call;

/// Reads damage or healing.
pub(super) fn points(typed: &str) -> Result<Dice> {
    let dice = read_dice(typed, &[])?;
    ensure!((0..=MOST.into()).contains(&dice.max()), "\"{typed}\" should be from 0 to {MOST} points");
    Ok(dice)
}

pub(super) fn location(typed: &str, profile: &Profile, rules: &Rules) -> Result<Name> {
    let locations = profile.locations(rules);
    ensure!(!locations.is_empty(), "these rules have no hit locations; name none");
    locations.find(&format!("location of {}'s", profile.sheet.name), typed)
}

pub(super) fn site(typed: Option<&str>, profile: &Profile, rules: &Rules) -> Result<Option<Site>> {
    let site =
        |typed| if same(typed, "general") { Ok(Site::General) } else { location(typed, profile, rules).map(Site::At) };
    typed.map(site).transpose()
}

/// Reads a list of locations or `all`. With none typed, it is all or nothing as `whole` says.
fn locations(typed: Option<&str>, whole: bool, profile: &Profile, rules: &Rules) -> Result<Vec<Name>> {
    let body = profile.locations(rules).names();
    let Some(typed) = typed.filter(|typed| !same(typed, "all")) else {
        return Ok(body.filter(|_| whole || typed.is_some()).collect());
    };
    let named: Vec<_> = typed.split(',').map(|typed| location(typed, profile, rules)).collect::<Result<_>>()?;
    Ok(body.filter(|location| named.contains(location)).collect())
}

/// A cue, with any luck point that is to be spent on it.
fn lucky(wager: Option<Wager>, cue: Cue) -> Cue {
    match wager {
        Some(wager) => Cue::Lucky(wager, cue.into()),
        None => cue,
    }
}

impl Director<'_> {
    pub(super) fn perform_harm(&mut self, action: &mut HarmAction) -> Result<()> {
        match action {
            HarmAction::Wound(it) => self.wound(it),
            HarmAction::Tire(it) => self.tire(it),
            HarmAction::Toil(it) => self.toil(it),
            HarmAction::Smother(it) => self.smother(it),
            HarmAction::Aid(it) => self.aid(it),
            HarmAction::Fall(it) => self.fall(it),
            HarmAction::Asphyxiate(it) => self.asphyxiate(it),
            HarmAction::Burn(it) => self.burn(it),
            HarmAction::Acid(it) => self.acid(it),
            HarmAction::Poison(it) => self.poison(it),
            HarmAction::Infect(it) => self.infect(it),
            HarmAction::Effect(it) => self.effect(it),
            HarmAction::Heal(it) => self.heal(it),
            HarmAction::Antidote(it) => self.antidote(it),
            HarmAction::Treat(it) => self.treat(it),
            HarmAction::Cure(it) => self.cure(it),
            HarmAction::Restore(it) => self.restore(it),
            HarmAction::Repair(it) => self.repair(it),
            HarmAction::Tend(them) => self.cue_all(&mut them.who, Cue::Tend),
        }
    }

    fn wound(&mut self, wound: &mut Wound) -> Result<()> {
        let (rules, damage, bleeding) = (self.rules, points(&wound.damage)?, wound.bleeding);
        let soft = rules.wounds.non_lethal.sources.iter().map(|source| (source.as_str(), (true, None)));
        let weapons = rules.gear.items.iter().filter(|(_, item)| item.damage.is_some());
        let sparks = rules.hazards.fire.kindling.iter().flat_map(|kindling| kindling.sparks.names());
        let sources = soft
            .chain(weapons.map(|(name, _)| (name.as_str(), (false, None))))
            .chain(sparks.map(|name| (name.as_str(), (false, Some(name)))));
        let (soft, spark) =
            wound.with.as_ref().map(|with| find("weapon", with, sources)).transpose()?.unwrap_or_default();
        let (non_lethal, wager) = (wound.non_lethal || soft, self.luck(wound.luck)?);
        self.cue_each(&mut wound.who, |_, profile| {
            let site = site(wound.location.as_deref(), profile, rules)?;
            Ok(lucky(wager, Cue::Wound(Blow { damage: damage.clone(), site, non_lethal, bleeding, spark })))
        })
    }

    fn tire(&mut self, tire: &mut Tire) -> Result<()> {
        // Illness gives its classes back only when a disease ends, so it is not for the game master to impose.
        let causes =
            Cause::ALL.into_iter().filter(|(_, cause)| *cause != Cause::Illness).chain([("sleep", Cause::Sleep)]);
        let cause = tire.cause.as_ref().map_or(Ok(Cause::Other), |typed| find("cause", typed, causes))?;
        let (cure, until) = match (&tire.until, &tire.lasting) {
            (Some(cure), _) => (find("cure", cure, Cure::STATED)?, NEVER),
            (_, Some(span)) => (Cure::Time, self.after(span)?),
            _ => (self.rules.fatigue.cures.of(cause), NEVER),
        };
        let (rules, classes, roll) = (self.rules, tire.classes as u8, tire.roll || tire.skill.is_some());
        self.cue_each(&mut tire.who, |member, _| {
            let skill = tire.skill.as_ref().map(|typed| member.sheet.skill(typed, rules)).transpose()?;
            Ok(Cue::Tire(Tiring { cause, cure, classes, roll, skill, until }))
        })
    }

    fn toil(&mut self, toil: &mut Wait) -> Result<()> {
        let company = self.company(&mut toil.passing)?;
        let until = self.after(phrase(&mut toil.span))?;
        // It is the effort of a sprint, counted in hours.
        let activity = Activity { says: Name::new("toiling"), bout: false, strains: true, ..self.rules.routine.sprint };
        self.announce(&company, format!("{} for {}", activity.says, self.rules.units.words(until - self.world.now)));
        let duties = company.duties(|_| Routine { sleep: Sleep::Denied, ..company.routine(activity) });
        let halt = self.spend(until, &duties, Larder::Shared)?;
        self.finish(halt.filter(|halt| halt.at < until));
        Ok(())
    }

    fn fall(&mut self, fall: &mut Fall) -> Result<()> {
        let (rules, typed) = (self.rules, phrase(&mut fall.height));
        let heights = &rules.hazards.fall.heights;
        let drop: Distance = match typed.starts_with(char::is_alphabetic) {
            true => heights[pick(typed, "fall", heights)?],
            false => typed.parse()?,
        };
        let thrown: Distance = fall.thrown.as_deref().map(str::parse).transpose()?.unwrap_or_default();
        let height = Distance { millimetres: drop.millimetres + thrown.millimetres };
        let skill =
            fall.skill.as_mut().map(|typed| pick(typed, "skill for a fall", &rules.hazards.fall.skills)).transpose()?;
        let Fall { soft, stake, horizontal, object, .. } = *fall;
        let wager = self.luck(fall.luck)?;
        self.cue_each(&mut fall.who, |_, profile| {
            let location = fall.location.as_ref().map(|typed| location(typed, profile, rules)).transpose()?;
            let cue = match object {
                Some(size) => Cue::Struck(Debris { size, height, location }),
                None => Cue::Fall(Tumble { height, soft, stake, horizontal, skill, location }),
            };
            Ok(lucky(wager, cue))
        })
    }

    fn asphyxiate(&mut self, asphyxiate: &mut Asphyxiate) -> Result<()> {
        let media = &self.rules.hazards.air.media;
        let medium = pick(&mut asphyxiate.medium, "medium", media)?;
        let damage = match (&media[medium].damage, asphyxiate.pot) {
            (Some(dice), None) => dice.clone(),
            (None, Some(pot)) => Dice::constant(pot.into()),
            (Some(_), Some(_)) => return Err(fault!("{medium} has no POT; leave out --pot")),
            (None, None) => return Err(fault!("{medium} does its POT; give that with --pot")),
        };
        let airless = Airless { medium, damage, surprised: asphyxiate.surprised, exerting: asphyxiate.exerting };
        let victims = self.all(&mut asphyxiate.who)?;
        self.tell(format!("No air for {}: {medium}.", self.named(&victims)));
        let mut duties = self.round_duties(&victims);
        duties.values_mut().for_each(|routine| routine.airless = Some(airless.clone()));
        self.pass_rounds(asphyxiate.rounds, &duties)
    }

    fn burn(&mut self, burn: &mut Burn) -> Result<()> {
        let intensities = &self.rules.hazards.fire.intensities;
        let fire = pick(phrase(&mut burn.fire), "fire", intensities)?;
        let (rules, ignites) = (self.rules, !burn.no_ignition);
        let blaze = |profile: &Profile| {
            let locations = locations(burn.location.as_deref(), intensities[fire].engulfs, profile, rules);
            locations.map(|locations| Blaze { fire, locations, ignites })
        };
        if burn.brief {
            return self.cue_each(&mut burn.who, |_, profile| blaze(profile).map(Cue::Flash));
        }
        let victims = self.all(&mut burn.who)?;
        let mut duties = self.round_duties(&victims);
        for (id, routine) in &mut duties {
            routine.fire = Some(blaze(&self.profile(*id))?);
        }
        let halt = self.spend_rounds(burn.rounds, &duties)?;
        for (who, routine) in duties {
            let role = self.role(who, routine);
            self.stage.cue(Call { who, role, now: self.world.now, cue: Cue::LeaveFire });
        }
        self.finish(halt);
        Ok(())
    }

    fn acid(&mut self, acid: &mut Acid) -> Result<()> {
        let (rules, pot, immersed) = (self.rules, acid.pot, acid.immersed);
        self.cue_each(&mut acid.who, |member, profile| {
            let shields = member.sheet.gear.iter().filter(|thing| rules.gear.item(thing.kind()).shield > 0);
            let shield = shields
                .max_by_key(|thing| rules.gear.item(thing.kind()).shield)
                .map(|thing| thing.name)
                .filter(|_| acid.shield);
            ensure!(shield.is_some() == acid.shield, "{} has no shield", member.sheet.name);
            let locations = locations(acid.location.as_deref(), immersed, profile, rules)?;
            Ok(Cue::Acid(Splash { pot, immersed, locations, shield }))
        })
    }

    fn poison(&mut self, dose: &mut Poison) -> Result<()> {
        let poison = pick(phrase(&mut dose.poison), "poison", &self.rules.hazards.poison.kinds)?;
        let onset = dose.onset.as_ref().map(|span| self.rules.units.parse(span)).transpose()?;
        let usual = self.rules.hazards.poison.kinds[poison].course.as_ref().map(|course| course.potency);
        let pot = dose.pot.or(usual).ok_or_else(|| fault!("{poison} has no usual potency; give one with --pot"))?;
        let (rules, wager) = (self.rules, self.luck(dose.luck)?.map(Wager::Own));
        let signs = rules.hazards.poison.kinds[poison].course.iter().flat_map(|course| &course.signs);
        let is_local = signs.map(|sign| &rules.hazards.symptoms[sign.is.0]).any(|it| it.local || it.agonises);
        ensure!(is_local || dose.location.is_none(), "{poison} works on the whole body; leave out --location");
        ensure!(usual.is_some() || wager.is_none(), "the victim makes no roll against {poison}; leave out --luck");
        self.cue_each(&mut dose.who, |_, profile| {
            let location = dose.location.as_ref().map(|typed| location(typed, profile, rules)).transpose()?;
            Ok(lucky(wager, Cue::Poison(Dose { poison, pot, onset, location })))
        })
    }

    fn infect(&mut self, infect: &mut Infect) -> Result<()> {
        let diseases = &self.rules.hazards.disease;
        let disease = pick(phrase(&mut infect.disease), "disease", &diseases.kinds)?;
        match diseases.kinds[disease].course {
            Some(_) => ensure!(
                infect.degree.is_none() && infect.vicious.is_none(),
                "{disease} runs a set course, and has no degree or recovery roll; make it worse with --pot"
            ),
            None => ensure!(infect.pot.is_none(), "{disease} has no potency; make it worse with --vicious or --degree"),
        }
        let degree = infect.degree.as_mut().map(|typed| pick(typed, "degree", &diseases.degrees)).transpose()?;
        let (wager, vicious) = (self.luck(infect.luck)?.map(Wager::Own), infect.vicious.unwrap_or(0) as u8);
        self.cue_all(
            &mut infect.who,
            lucky(wager, Cue::Infect(Contagion { disease, vicious, degree, potency: infect.pot })),
        )
    }

    fn effect(&mut self, effect: &mut Effect) -> Result<()> {
        let (rules, typed) = (self.rules, phrase(&mut effect.effect));
        let until = effect.lasting.as_ref().map_or(Ok(NEVER), |span| self.after(span))?;
        self.cue_each(&mut effect.who, |member, _| {
            Ok(Cue::Effect {
                effect: effects::Effect::parse(typed, effect.name.as_deref(), &member.sheet, rules)?,
                until,
            })
        })
    }
}
