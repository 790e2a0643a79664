//! Magic.

mod cast;
mod cults;

use astragal_rules::magic::{self, Charm};
use astragal_rules::name::find;
use astragal_rules::{Cue, JointCue, Result, Status, ensure, fault};

use super::passage::Duties;
use super::{Director, phrase};
use crate::action::{Charge, MagicAction, SpiritCombat};
use crate::plan::read_dice;

impl Director<'_> {
    pub(super) fn perform_magic(&mut self, action: &mut MagicAction) -> Result<()> {
        match action {
            MagicAction::Cast(it) => self.cast_spell(it),
            MagicAction::SpiritCombat(it) => self.spirit_combat(it),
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

    fn spirit_combat(&mut self, combat: &mut SpiritCombat) -> Result<()> {
        let rule =
            self.rules.magic.spirit_combat.as_ref().ok_or_else(|| fault!("these rules have no spirit combat"))?;
        let pair = [self.one(&mut combat.first)?, self.one(&mut combat.second)?];
        ensure!(pair[0] != pair[1], "{} is on both sides", combat.first);
        for id in pair {
            ensure!(!self.stops || self.world.members[&id].status != Status::Dead, "{} is dead", self.world.name(id));
        }
        self.tell(format!("Spirit combat: {} against {}.", combat.first, combat.second));
        let rounds = 1..=combat.rounds.unwrap_or(rule.rounds.into());
        let rounds = rounds.map(|round| self.joint(&pair, JointCue::Magic(magic::JointCue::SpiritCombat { round })));
        let rounds = rounds.collect();
        let rounds = self.stage.contest(rounds);
        // In a fight its rounds are the fight's own.
        if self.world.fight.is_none() {
            self.spend_rounds(rounds as i32, &Duties::new())?;
        }
        Ok(())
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
