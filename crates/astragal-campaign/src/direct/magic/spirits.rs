//! Spirits: bringing them on, fighting them, and getting rid of them.

use astragal_dice::chance::Seeded;
use astragal_rules::magic::{self, Charm, MOST_POINTS, Spirits};
use astragal_rules::name::find;
use astragal_rules::sheet::capitalised;
use astragal_rules::{JointCue, Name, Result, Sheet, Status, creation, ensure, fault, seen};

use crate::action::{Bind, Possess, SpiritCombat};
use crate::direct::Director;
use crate::direct::passage::Duties;
use crate::world::Id;

impl<'a> Director<'a> {
    pub(super) fn spirit_combat(&mut self, combat: &mut SpiritCombat) -> Result<()> {
        let rule =
            self.rules.magic.spirit_combat.as_ref().ok_or_else(|| fault!("these rules have no spirit combat"))?;
        let pair = [self.one(&mut combat.first)?, self.one(&mut combat.second)?];
        ensure!(pair[0] != pair[1], "{} is on both sides", combat.first);
        for id in pair {
            ensure!(!self.stops || self.world.members[&id].status != Status::Dead, "{} is dead", self.world.name(id));
        }
        let [first, second] = pair.map(|id| self.world.name(id));
        self.stage.tell(self.world.now, seen!("Spirit combat: {} against {}.", first, second).into());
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

    fn spirits(&self) -> Result<&'a Spirits> {
        self.rules.magic.spirits.as_ref().ok_or_else(|| fault!("these rules neither bind spirits nor let them possess"))
    }

    /// The spirit on stage that is named, or else the only one; and its size.
    pub(in crate::direct) fn spirit(&self, typed: Option<&str>) -> Result<(Id, i32)> {
        let (rules, rule) = (self.rules, self.spirits()?);
        let spirits: Vec<_> = self.world.on_stage().filter(|id| rule.include(self.sheet(*id), rules)).collect();
        let id = match (typed, &spirits[..]) {
            (_, []) => return Err(fault!("no spirit is on stage; `add {}` brings one on", rule.species.0)),
            (Some(typed), _) => find("spirit", typed, spirits.iter().map(|id| (self.world.name(*id).as_str(), *id)))?,
            (None, [only]) => *only,
            (None, _) => return Err(fault!("say which spirit, with --name")),
        };
        let sheet = self.sheet(id);
        let size = sheet.characteristics.get(rule.size.0).copied();
        Ok((id, size.unwrap_or_else(|| rules.characters.species[sheet.species].average(rule.size.0))))
    }

    /// Brings on a spirit of some size, and otherwise average. One with no name of its own is numbered.
    pub(in crate::direct) fn summon(&mut self, name: Option<&str>, size: i32) -> Result<()> {
        let (rules, rule) = (self.rules, self.spirits()?);
        let usual = capitalised(rule.species.0.as_str());
        let mut sheet = Sheet { species: rule.species.0, npc: true, ..Sheet::new(name.unwrap_or(&usual), rules)? };
        let is_taken = name.is_some() && self.world.spelt(sheet.name.as_str()).is_some();
        ensure!(!is_taken, "{} is here already; give the spirit another --name", sheet.name);
        sheet.characteristics.insert(rule.size.0, size);
        let spirit = creation::foe(sheet, None::<&mut Seeded>, rules);
        for id in self.admit(&[spirit.sheet], name.is_none())? {
            self.tell(format!("{}: {}.", self.world.name(id), spirit.account.concat()));
        }
        Ok(())
    }

    /// Takes a spirit off the stage, and out of `who` or anyone else in the party.
    pub(in crate::direct) fn expel(&mut self, spirit: Id, who: Id, into: Option<Name>) -> Result<()> {
        ensure!(spirit != who, "{} is the spirit; name someone else", self.world.name(who));
        let others = self.world.party().filter(|id| ![spirit, who].contains(id));
        let parts: Vec<_> = [spirit].into_iter().chain(others).chain([who]).collect();
        self.join(&parts, JointCue::Magic(magic::JointCue::Expel { into }));
        self.dismiss(&[spirit]);
        Ok(())
    }

    pub(super) fn bind(&mut self, bind: &mut Bind) -> Result<()> {
        let (rule, who) = (self.spirits()?, self.one(&mut bind.who)?);
        let (spirit, size) = self.spirit(Some(&bind.spirit))?;
        let (name, sheet) = (self.world.name(spirit), self.sheet_mut(who));
        bind.spirit = name.to_string();
        let trap =
            sheet.gear.iter().find(|thing| rule.trap.is(thing.name.as_str().split(" (").next().unwrap_or_default()));
        let trap =
            trap.ok_or_else(|| fault!("{} has no {} to bind it into; `buy` gets one", bind.who, rule.trap))?.name;
        // A spirit's number is free again once it has left the stage.
        let taken = |charm: &Name| sheet.magic.charms.spelt(charm.as_str()).is_some();
        let names = (1..).map(|nth| if nth == 1 { name } else { Name::new(&format!("{name} ({nth})")) });
        let charm = names.into_iter().find(|charm| !taken(charm)).unwrap_or(name);
        sheet.keep(trap, sheet.count(trap) - 1);
        sheet.magic.charms.insert(charm, Charm { holds: rule.bound, points: size.clamp(1, MOST_POINTS), mind: 0 });
        self.expel(spirit, who, Some(charm))
    }

    pub(super) fn possess(&mut self, possess: &mut Possess) -> Result<()> {
        let ((spirit, _), host) = (self.spirit(Some(&possess.spirit))?, self.one(&mut possess.host)?);
        possess.spirit = self.world.name(spirit).to_string();
        ensure!(spirit != host, "{} cannot possess itself", possess.spirit);
        ensure!(!self.stops || self.world.members[&host].status != Status::Dead, "{} is dead", possess.host);
        self.join(&[spirit, host], JointCue::Magic(magic::JointCue::Possess));
        Ok(())
    }
}
