//! The spells that a fighter who is left to their tactics could cast.

use super::spell::Spell;
use super::{Aim, Casting, Magic};
use crate::amount::Distance;
use crate::combat::Arms;
use crate::{Figure, Name, Result, ensure};

/// A casting that they have the points and the skill for.
pub(crate) struct Ready {
    pub casting: Casting,
    pub purpose: Purpose,
    pub reach: Distance,
    /// The turns that it takes.
    pub turns: u8,
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Purpose {
    /// It is cast on oneself, and lasts.
    Prepares,
    Heals,
    Harms,
}

impl Spell {
    pub fn is_hostile(&self) -> bool {
        self.resisted.is_some() || self.instant.as_ref().is_some_and(|it| it.harms.is_some())
    }

    /// `None` for a spell that takes more thought than tactics have.
    fn purpose(&self) -> Option<Purpose> {
        let lasting = &self.lasting;
        match &self.instant {
            _ if self.says.is_some() || self.cloud.is_some() || self.by_day => None,
            _ if lasting.chosen.is_stated() || lasting.sleep.is_some() => None,
            _ if self.is_hostile() => Some(Purpose::Harms),
            Some(instant) => instant.heals.as_ref().map(|_| Purpose::Heals),
            None => Some(Purpose::Prepares),
        }
    }

    /// Whether it is of use in any fight, and has no drawback.
    fn is_staple(&self) -> bool {
        let lasting = &self.lasting;
        let helps = lasting.weapon.is_some() || lasting.protection.is_stated() || lasting.elusive.is_stated();
        helps && self.purpose() == Some(Purpose::Prepares)
    }
}

impl Magic {
    /// Finds a spell that tactics can cast.
    pub(crate) fn fit_for_tactics(&self, typed: &str) -> Result<Name> {
        let name = self.spells.find("spell", typed)?;
        ensure!(self.spells[name].purpose().is_some(), "tactics cannot choose when to cast {name}; use `cast`");
        Ok(name)
    }

    /// The points that a spell is cast with unless its caster says, by someone who knows so many.
    pub fn usual_points(&self, spell: Name, known: i32) -> i32 {
        let kind = self.kind_of(spell);
        self.spells[spell].points.unwrap_or(if kind.used_up || kind.arts.is_some() { 1 } else { known })
    }
}

impl Figure<'_> {
    /// Those of the `named` spells that they could cast to some purpose; with none named, the staples that they can
    /// spare. `weapons` are in order of liking.
    pub(crate) fn ready_spells<'w>(
        self,
        named: Option<&[Name]>,
        weapons: impl Iterator<Item = (Name, &'w Arms)> + Clone,
    ) -> Vec<Ready> {
        let magic = &self.rules.magic;
        let is_staple = |name: &Name| magic.spells[*name].is_staple() && !magic.kind_of(*name).used_up;
        let liked: Vec<_> = match named {
            Some(named) => named.iter().filter_map(|name| magic.fit_for_tactics(name.as_str()).ok()).collect(),
            None => magic.spells.names().filter(|name| self.castable(*name) > 0).filter(is_staple).collect(),
        };
        let ready = |name: Name| {
            let (spell, kind) = (&magic.spells[name], magic.kind_of(name));
            let purpose = spell.purpose().filter(|_| self.castable(name) > 0)?;
            let on = match &spell.lasting.weapon {
                // Only the first for close work, or the first missile, is worth a spell.
                Some(suits) => {
                    let first = weapons.clone().find(|(_, arms)| suits.serves(!arms.ranges.is_empty()));
                    Some(first.filter(|(_, arms)| suits.fits(arms))?.0)
                }
                None => None,
            };
            let casting = Casting::of(Aim { spell: name, on }, magic.usual_points(name, self.castable(name)));
            // Where the last point would put them down, they keep it.
            let kept = i32::from(magic.points.drained.is_some() && casting.cost(kind) > 0);
            let is_cast = purpose == Purpose::Prepares && self.effects().any(|(effect, _)| effect.label == name);
            (!is_cast && self.casting_chance(name) > 0 && self.obstacle(&casting, kept).is_none()).then(|| Ready {
                reach: self.reach(&casting),
                turns: casting.turns(self.profile, self.rules),
                casting,
                purpose,
            })
        };
        liked.into_iter().filter_map(ready).collect()
    }
}
