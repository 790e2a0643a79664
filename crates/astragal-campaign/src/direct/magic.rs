//! Magic.

mod cast;
mod cults;
mod spirits;

use astragal_rules::magic::{self, Charm};
use astragal_rules::name::find;
use astragal_rules::{Cue, Name, Result, Rules, fault};

use super::{Director, phrase};
use crate::action::{Charge, MagicAction};
use crate::plan::read_dice;

/// Refuses a spell that comes only in a thing.
pub(super) fn ensure_castable(spell: Name, rules: &Rules) -> Result<()> {
    rules.magic.spells[spell]
        .comes_in
        .map_or(Ok(()), |thing| Err(fault!("{spell} comes only ready made; `buy` a {thing}, and `use` it")))
}

impl Director<'_> {
    pub(super) fn perform_magic(&mut self, action: &mut MagicAction) -> Result<()> {
        match action {
            MagicAction::Cast(it) => self.cast_spell(it),
            MagicAction::SpiritCombat(it) => self.spirit_combat(it),
            MagicAction::Bind(it) => self.bind(it),
            MagicAction::Possess(it) => self.possess(it),
            MagicAction::Use(it) => self.use_up(it),
            MagicAction::Intervene(them) => self.intervene(them),
            MagicAction::Pray(it) => self.pray(it),
            MagicAction::Join(it) => self.join_cult(it),
            MagicAction::Learn(it) => self.learn_spell(it),
            MagicAction::Charge(it) => self.charge_store(it),
            MagicAction::Drain(it) => {
                self.cue_all(&mut it.who, Cue::Magic(magic::Cue::Drain(read_dice(&it.points, &[])?)))
            }
        }
    }

    fn charge_store(&mut self, charge: &mut Charge) -> Result<()> {
        let (id, stores) = (self.one(&mut charge.who)?, &self.rules.magic.stores);
        let takes_charge = |charm: &Charm| stores.get(charm.holds).is_some_and(|store| store.refills.is_none());
        let profile = self.profile(id);
        let mut charms = profile.sheet.magic.charms.iter().filter(|(_, charm)| takes_charge(charm)).map(|it| it.0);
        let typed = phrase(&mut charge.charm);
        let charm = match typed.is_empty() {
            true => charms.next().ok_or_else(|| fault!("{} has no charm that can be charged", charge.who))?,
            false => find("charm that can be charged", typed, charms.map(|name| (name.as_str(), name)))?,
        };
        *typed = charm.to_string();
        self.cue(id, Cue::Magic(magic::Cue::Charge { charm, points: charge.points }));
        Ok(())
    }
}
