//! Fights.

use serde::Deserialize;

use crate::amount::Distance;
use crate::rules::Flaw;
use crate::{Figure, Name, Result, Rules, Table};

#[derive(Debug, Deserialize)]
pub struct Combat {
    pub traits: Table<Trait>,
}

/// Something that a creature or a style of fighting can do.
#[derive(Debug, Default, Deserialize)]
#[serde(default)]
pub struct Trait {
    pub ignores_pain: bool,
}

/// How a weapon or a shield fights.
#[derive(Debug, Default, Deserialize)]
#[serde(default)]
pub struct Arms {
    /// What a parry with it stops, and the damage that it takes to break.
    pub ap: i32,
    pub hp: i32,
    /// Added to its wielder's strike rank.
    pub rank: i32,
    /// From 1 for small; for a missile, its force.
    pub size: i32,
    /// Its kinds of harm, such as impale or bleed.
    pub effects: Vec<Name>,
    /// The characteristics that it takes to wield it well.
    pub needs: Table<i32>,
    pub two_handed: bool,
    /// It is part of the body, and cannot be dropped.
    pub natural: bool,
    /// The far edge of each band of range; a weapon that has any is a missile.
    pub ranges: Vec<Distance>,
    /// It is thrown, and is gone once it has been.
    pub thrown: bool,
    /// It takes the wielder's damage bonus though it is a missile.
    pub drawn: bool,
    /// The turns that it takes to load.
    pub load: u8,
    /// The locations that a shield covers without a parry.
    pub wards: u8,
    /// The chance that a shield stops a missile.
    pub screens: i32,
}

impl Combat {
    pub fn tactic(&self, typed: &str) -> Result<Name> {
        crate::sheet::label(typed)
    }

    pub fn choice(&self, _tactic: Name, typed: &str) -> Result<String> {
        Ok(typed.to_owned())
    }

    pub(crate) fn flaw(&self, _: &Rules) -> Option<Flaw> {
        None
    }
}

impl Figure<'_> {
    pub(crate) fn has_trait(self, which: impl Fn(&Trait) -> bool) -> bool {
        let names = self.species().traits.iter().chain(&self.profile.sheet.traits);
        names.filter_map(|name| self.rules.combat.traits.get(*name)).any(which)
    }
}
