//! Rolls that the game master calls for.

use astragal_rules::amount::whole;
use astragal_rules::checks::{self, Contest, Difficulty, Driving, Group, Task};
use astragal_rules::combat::{self, Object};
use astragal_rules::name::{find, same};
use astragal_rules::sheet::label;
use astragal_rules::wind::{self, Windage};
use astragal_rules::{Cue, JointCue, Name, Result, Rules, ensure, fault};

use super::harm::location;
use super::{Director, phrase, pick};
use crate::action::{Check, CheckAction, GroupRoll, Lift, Move, Oppose, Resist, Smash, Terms, Trust};
use crate::world::Id;

const HIGHEST_MULTIPLE: i32 = 100;
const HIGHEST_FIGURE: i32 = 10_000;

/// Reads `CONx5`, `CON x5%` or `CON*5`; `None` for anything that doesn't begin with a characteristic.
fn multiple(typed: &str, rules: &Rules) -> Result<Option<(Name, i32)>> {
    let spelt = |word: &str| rules.characteristic_spellings().find(|(name, _)| same(name, word)).map(|(_, name)| name);
    if let Some(name) = spelt(typed) {
        return Err(fault!("say how many times {name}, as in {name}x5"));
    }
    let Some((word, times)) = typed.rsplit_once(['x', 'X', '×', '*']) else { return Ok(None) };
    if !times.trim_start().starts_with(|c: char| c.is_ascii_digit()) {
        return Ok(None);
    }
    Ok(Some((find("characteristic", word, rules.characteristic_spellings())?, whole(times, 1..=HIGHEST_MULTIPLE)?)))
}

impl Director<'_> {
    pub(super) fn perform_check(&mut self, action: &mut CheckAction) -> Result<()> {
        match action {
            CheckAction::Check(it) => self.check(it),
            CheckAction::Oppose(it) => self.oppose(it),
            CheckAction::Luck(it) => self.trust(it),
            CheckAction::Resist(it) => self.resist(it),
            CheckAction::Lift(it) => self.lift(it),
            CheckAction::Smash(it) => self.smash(it),
            CheckAction::Move(it) => self.move_in_wind(it),
        }
    }

    /// Reads today's wind for a rule.
    fn heed_wind(&mut self) -> Result<()> {
        ensure!(self.world.tracking.weather, "weather is not tracked, so there is no wind; `track weather on` first");
        self.stage.look_up(self.world, true);
        Ok(())
    }

    /// What someone would do with a point of luck, where the rules have any.
    pub(super) fn luck<T>(&self, typed: Option<impl Into<T>>) -> Result<Option<T>> {
        ensure!(typed.is_none() || self.rules.checks.luck.is_some(), "these rules have no luck points");
        Ok(typed.map(Into::into))
    }

    fn trust(&mut self, trust: &mut Trust) -> Result<()> {
        ensure!(self.rules.checks.luck.is_some(), "these rules have no luck points");
        let luck = trust.luck.map(Into::into);
        self.cue_all(&mut trust.who, Cue::Trust(luck))
    }

    /// Reads what one character is to roll, and spells it out.
    fn task(&self, id: Id, what: &mut String, terms: &mut Terms) -> Result<Task> {
        let (rules, member) = (self.rules, &self.world.members[&id]);
        let checks = &rules.checks;
        let skill = |typed: &mut String| member.sheet.skill(typed, rules).inspect(|skill| *typed = skill.to_string());
        let (of, times) = match multiple(what, rules)? {
            Some((characteristic, times)) => (characteristic, Some(times)),
            None => (skill(what)?, None),
        };
        let mut difficulty = Difficulty::At(checks.standard());
        if let Some(typed) = &mut terms.grade {
            let (name, found) = checks.difficulty(typed)?;
            (*typed, difficulty) = (name.to_string(), found);
        }
        ensure!(terms.harder == 0 || !checks.grades.is_empty(), "these rules have no grades; use --modifier");
        let augment = terms.augment.as_mut().map(skill).transpose()?;
        if let Some(helper) = augment {
            let rule = checks.augment.as_ref().ok_or_else(|| fault!("these rules have no augments; use --modifier"))?;
            ensure!(helper != of, "{of} cannot augment itself");
            ensure!(
                rule.any_skill || checks.passions.iter().any(|passions| passions.include(helper)),
                "{helper} is not a passion; the house rule checks.augment.any_skill lets any skill augment"
            );
        }
        Ok(Task {
            of,
            times,
            difficulty,
            harder: terms.harder,
            cap: terms.cap.as_mut().map(skill).transpose()?,
            augment,
            modifier: terms.modifier,
            using: terms
                .using
                .as_deref()
                .map(|typed| location(typed, &self.world.profile(id, rules), rules))
                .transpose()?,
            hurried: member.hurried,
            windage: None,
            casual: false,
            penalty: None,
            driving: Driving::default(),
        })
    }

    /// Refuses flags that the skill's results have no use for.
    fn suit_results(&self, task: &Task, has_company: bool) -> Result<()> {
        let (of, particulars) = (task.of, self.rules.particulars(task.of));
        ensure!(
            (task.driving == Driving::default() && !has_company) || particulars.is_some_and(|it| it.drives()),
            "no result of {of} moves a vehicle; leave out --vehicle, --movement, --aboard and --dangerous"
        );
        ensure!(
            task.penalty.is_none() || particulars.is_some_and(|it| it.sways().next().is_some()),
            "no result of {of} brings a penalty; to change its own chance, use --modifier"
        );
        Ok(())
    }

    fn check(&mut self, check: &mut Check) -> Result<()> {
        let windage = check.missile.then_some(Windage::Missile).or(check.through_dust.then_some(Windage::Sight));
        if windage.is_some() {
            self.heed_wind()?;
        }
        let luck = self.luck(check.luck)?;
        let ids = self.all(&mut check.who)?;
        let lucky = self.any(&mut check.lucky)?;
        ensure!(lucky.iter().all(|id| ids.contains(id)), "--lucky names someone who does not roll");
        let vehicle = check.vehicle.as_mut().map(|typed| self.one(typed)).transpose()?;
        let mut company = self.any(&mut check.aboard)?;
        company.retain(|id| !ids.contains(id) && Some(*id) != vehicle);
        company.splice(..0, vehicle);

        let driving = Driving { movement: check.movement, dangerous: check.dangerous };
        let mut each = Vec::new();
        for id in &ids {
            let task = self.task(*id, phrase(&mut check.what), &mut check.terms)?;
            let task = Task { windage, casual: check.casual, penalty: check.penalty, driving, ..task };
            self.suit_results(&task, !company.is_empty())?;
            each.push(checks::Check { task, luck: luck.filter(|_| lucky.is_empty() || lucky.contains(id)) });
        }
        if let Some(group) = check.group.or(check.crowd.and(Some(GroupRoll::Proportional))) {
            let kind = match group {
                GroupRoll::Team => Group::Team,
                GroupRoll::Inverse => Group::Inverse,
                GroupRoll::Sorting => Group::Sorting,
                GroupRoll::Proportional => Group::Proportional(check.crowd),
            };
            let is_crowd = group == GroupRoll::Proportional;
            ensure!(is_crowd || check.crowd.is_none(), "--crowd goes with a proportional roll; leave out --group");
            ensure!(
                !is_crowd || !self.rules.checks.crowds.is_empty(),
                "these rules have no proportional rolls; try --group sorting"
            );

            self.join_in_check(&ids, checks::JointCue::Group { kind, checks: each });
        } else if company.is_empty() {
            ids.iter().zip(each).for_each(|(id, check)| self.cue(*id, Cue::Check(check)));
        } else {
            ensure!(ids.len() == 1, "a vehicle has one driver; put the others --aboard");
            ensure!(vehicle != Some(ids[0]), "the driver cannot be the vehicle; leave out --vehicle");
            let (check, has_vehicle) = (each.remove(0), vehicle.is_some());
            self.join_in_check(&[company, ids].concat(), checks::JointCue::Drive { check, has_vehicle });
        }
        Ok(())
    }

    fn join_in_check(&mut self, ids: &[Id], cue: checks::JointCue) {
        self.join(ids, JointCue::Check(cue));
    }

    fn oppose(&mut self, oppose: &mut Oppose) -> Result<()> {
        let ids = [self.one(&mut oppose.who)?, self.one(&mut oppose.foe)?];
        let first = self.task(ids[0], &mut oppose.what, &mut oppose.terms)?;
        if oppose.against.is_empty() {
            let usual = self.rules.particulars(first.of).and_then(|it| it.opposed_by);
            oppose.against.push(usual.map_or(oppose.what.clone(), |skill| skill.0.to_string()));
        }
        let (grade, cap, augment) = (oppose.foe_grade.take(), oppose.foe_cap.take(), oppose.foe_augment.take());
        let mut terms = Terms { modifier: oppose.foe_modifier, grade, cap, augment, ..Terms::default() };
        let second = self.task(ids[1], phrase(&mut oppose.against), &mut terms)?;
        let [first, second] = [(first, ids[1]), (second, ids[0])]
            .map(|(task, foe)| Task { harder: task.harder + self.rules.hiding(self.sheet(foe), task.of), ..task });
        (oppose.foe_grade, oppose.foe_cap, oppose.foe_augment) = (terms.grade, terms.cap, terms.augment);

        // Two of someone's own passions may pull against each other.
        ensure!(ids[0] != ids[1] || first.of != second.of, "{} cannot oppose itself; name another side", first.of);
        let driving = Driving { movement: None, dangerous: oppose.dangerous };
        let tasks = [first, second].map(|task| Task { casual: oppose.casual, driving, ..task });
        self.suit_results(&tasks[0], false)?;
        ensure!(
            tasks.iter().all(|task| task.difficulty != Difficulty::Automatic),
            "what needs no roll cannot be opposed; choose a harder grade"
        );
        let luck = [self.luck(oppose.luck)?, self.luck(oppose.foe_luck)?];
        let cue = checks::JointCue::Oppose { tasks: tasks.into(), differential: oppose.differential, luck };
        self.join_in_check(&[ids[1], ids[0]], cue);
        Ok(())
    }

    fn resist(&mut self, resist: &mut Resist) -> Result<()> {
        let rules = self.rules;
        let might = |typed: &mut String| {
            let attributes = rules.characters.attributes.names().map(|name| (name.as_str(), name));
            let found = find("characteristic", typed, rules.characteristic_spellings().chain(attributes));
            found.inspect(|name| *typed = name.to_string())
        };
        let active = might(&mut resist.characteristic)?;
        if !resist.against.contains(char::is_alphabetic) {
            ensure!(resist.with.is_none(), "a figure resists by itself; name a character, or leave out the last word");
            let against = whole(&resist.against, 0..=HIGHEST_FIGURE)?;
            return self.cue_all(&mut resist.who, Cue::Resist(Contest { of: active, against, strives: false }));
        }
        let passive = resist.with.as_mut().map_or(Ok(active), might)?;
        let foe = self.one(&mut resist.against)?;
        for id in self.all(&mut resist.who)? {
            ensure!(id != foe, "{} cannot resist themselves; name another, or a figure", resist.against);
            self.join_in_check(&[foe, id], checks::JointCue::Overcome { active, passive });
        }
        Ok(())
    }

    fn lift(&mut self, lift: &mut Lift) -> Result<()> {
        let of = self.rules.checks.lift.0;
        self.cue_all(&mut lift.who, Cue::Resist(Contest { of, against: lift.siz, strives: true }))
    }

    fn smash(&mut self, smash: &mut Smash) -> Result<()> {
        let rules = self.rules;
        let objects = rules.combat.objects.as_ref();
        let objects = objects.ok_or_else(|| fault!("these rules have no `combat.objects`; `resist` can try STR"))?;
        let (id, typed) = (self.one(&mut smash.who)?, phrase(&mut smash.object));
        let (name, object) = match (smash.ap, smash.hp) {
            (Some(ap), Some(hp)) => (label(typed)?, Object { ap, hp }),
            (ap, hp) => {
                let name = pick(typed, "object", &objects.kinds)
                    .map_err(|why| fault!("{why} (any other needs --ap and --hp)"))?;
                let usual = objects.kinds[name];
                (name, Object { ap: ap.unwrap_or(usual.ap), hp: hp.unwrap_or(usual.hp).max(1) })
            }
        };
        let weapon = self.profile(id).smasher(smash.with.as_deref(), rules)?;
        smash.with = smash.with.is_some().then(|| weapon.to_string());
        let blow = |blow| JointCue::Smash(combat::Smash { name, object, weapon, last: blow == smash.blows });
        let blows = (1..=smash.blows).map(|number| self.joint(&[id], blow(number))).collect();
        self.stage.contest(blows);
        Ok(())
    }

    fn move_in_wind(&mut self, &mut Move { ref mut who, quick, flying, wind }: &mut Move) -> Result<()> {
        if wind.is_none() {
            self.heed_wind()?;
        }
        self.cue_all(who, Cue::Move(wind::Move { wind, quick, flying }))
    }
}
