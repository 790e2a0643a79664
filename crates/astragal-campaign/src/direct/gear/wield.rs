//! Gear that is used on others: flasks and snares.

use astragal_rules::burden::{self, Reach};
use astragal_rules::name::either;
use astragal_rules::{Cue, JointCue, Result, ensure, seen};

use crate::action::{Throw, Tread};
use crate::direct::{Director, phrase, pick};

impl Director<'_> {
    pub(super) fn throw(&mut self, throw: &mut Throw) -> Result<()> {
        let flasks = &self.rules.load.flasks;
        ensure!(!flasks.is_empty(), "these rules have no flasks to throw; `attack` throws a weapon");
        let (thrower, target) = (self.one(&mut throw.who)?, self.one(&mut throw.at)?);
        let thing = self.owned(thrower, phrase(&mut throw.what))?.clone();
        let (flask, like, had) = (thing.name, thing.kind(), thing.count);
        ensure!(flasks.get(like).is_some(), "`throw` is for {}; `attack` throws a weapon", either(flasks.names()));
        self.within_reach(thrower, &thing, Reach::Hand)?;
        let splashed = self.any(&mut throw.splash)?.into_iter().filter(|id| *id != target);
        let parts: Vec<_> = std::iter::once(thrower).chain(splashed).chain([target]).collect();
        self.join_in_turn(&parts, JointCue::Load(burden::JointCue::Throw { flask, like, had }), 1, false)?;
        self.sheet_mut(thrower).keep(flask, had - 1);
        Ok(())
    }

    pub(super) fn tread(&mut self, tread: &mut Tread) -> Result<()> {
        let snares = &self.rules.load.snares;
        ensure!(!snares.is_empty(), "these rules have nothing to tread on; use `wound`");
        let snare = pick(phrase(&mut tread.what), "snare", snares)?;
        let layers = self.any(&mut tread.laid_by)?;
        for &layer in &layers {
            self.within_reach(layer, self.owned(layer, snare.as_str())?, Reach::Hand)?;
            self.stage
                .tell(self.world.now, seen!("{} strews the ground with {}.", self.world.name(layer), snare).into());
        }
        let cue = burden::Cue::Tread { snare, aware: tread.aware, running: tread.running };
        self.cue_all(&mut tread.who, Cue::Load(cue))?;
        layers.into_iter().try_for_each(|layer| self.part_with(layer, snare.as_str(), Some(1)).map(drop))
    }
}
