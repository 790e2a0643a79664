//! Rolls that the game master calls for.

use astragal_rules::amount::whole;
use astragal_rules::checks::{self, Contest};
use astragal_rules::name::{find, same};
use astragal_rules::wind::{self, Windage};
use astragal_rules::{Cue, Name, Result, Rules, ensure, fault};

use super::{Director, phrase};
use crate::action::{Check, CheckAction, Lift, Move, Resist};

const HIGHEST_MULTIPLE: i32 = 100;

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
            CheckAction::Resist(it) => self.resist(it),
            CheckAction::Lift(it) => self.lift(it),
            CheckAction::Move(it) => self.move_in_wind(it),
        }
    }

    /// Reads today's wind for a rule.
    fn heed_wind(&mut self) -> Result<()> {
        ensure!(self.world.tracking.weather, "weather is not tracked, so there is no wind; `track weather on` first");
        self.stage.look_up(self.world, true);
        Ok(())
    }

    fn check(&mut self, check: &mut Check) -> Result<()> {
        let (rules, typed, modifier) = (self.rules, phrase(&mut check.what), check.modifier);
        let multiple = multiple(typed, rules)?;
        let windage = check.missile.then_some(Windage::Missile).or(check.through_dust.then_some(Windage::Sight));
        if windage.is_some() {
            self.heed_wind()?;
        }
        self.cue_each(&mut check.who, |member, _| {
            let (of, times) = match multiple {
                Some((characteristic, times)) => (characteristic, Some(times)),
                None => (member.sheet.skill(typed, rules).inspect(|skill| *typed = skill.to_string())?, None),
            };
            Ok(Cue::Check(checks::Check { of, times, modifier, hurried: member.hurried, windage }))
        })
    }

    fn resist(&mut self, resist: &mut Resist) -> Result<()> {
        let of = find("characteristic", &resist.characteristic, self.rules.characteristic_spellings())?;
        self.cue_all(&mut resist.who, Cue::Resist(Contest { of, against: resist.against, strives: false }))
    }

    fn lift(&mut self, lift: &mut Lift) -> Result<()> {
        let of = self.rules.checks.lift.0;
        self.cue_all(&mut lift.who, Cue::Resist(Contest { of, against: lift.siz, strives: true }))
    }

    fn move_in_wind(&mut self, &mut Move { ref mut who, quick, flying, wind }: &mut Move) -> Result<()> {
        if wind.is_none() {
            self.heed_wind()?;
        }
        self.cue_all(who, Cue::Move(wind::Move { wind, quick, flying }))
    }
}
