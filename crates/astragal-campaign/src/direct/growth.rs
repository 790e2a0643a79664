//! Experience, and the end of an evening's play.

use astragal_rules::checks::{Passions, Stirring};
use astragal_rules::growth::Cue as Growth;
use astragal_rules::name::{either, find};
use astragal_rules::sheet::label;
use astragal_rules::{Cue, Name, Result, Status, ensure, fault};

use super::{Director, phrase, pick};
use crate::action::{Adjourn, Award, GrowthAction, Improve, Passion, Tick};
use crate::world::Id;

impl Director<'_> {
    pub(super) fn perform_growth(&mut self, action: &mut GrowthAction) -> Result<()> {
        match action {
            GrowthAction::Adjourn(it) => self.adjourn(it),
            GrowthAction::Improve(it) => self.improve(it),
            GrowthAction::Tick(it) => self.tick(it),
            GrowthAction::Award(it) => self.award(it),
            GrowthAction::Passion(it) => self.stir(it),
        }?;
        let party: Vec<_> = self.world.party().filter(|_| self.world.tracking.upkeep).collect();
        party.into_iter().try_for_each(|id| self.pay_tab(id).map(drop))
    }

    /// Finds someone's scores in a list with commas, and spells them out.
    fn scores(&self, id: Id, words: &mut Vec<String>) -> Result<Vec<Name>> {
        let (typed, sheet) = (phrase(words), self.sheet(id));
        let scores = match sheet.skills.spelt(typed) {
            Some(skill) => vec![skill],
            None => typed.split(',').map(|word| sheet.score(word.trim(), self.rules)).collect::<Result<_>>()?,
        };
        *typed = scores.iter().map(|score| score.as_str()).collect::<Vec<_>>().join(",");
        Ok(scores)
    }

    fn allow_flat(&self, flat: bool) -> Result<()> {
        ensure!(
            !flat || self.rules.improvement.experience.flat.is_some(),
            "these rules have no flat gain; leave out --flat"
        );
        Ok(())
    }

    fn allow_awards(&self) -> Result<()> {
        ensure!(self.rules.improvement.rolls.is_some(), "these rules award no experience rolls; `tick` gives a check");
        Ok(())
    }

    fn adjourn(&mut self, &mut Adjourn { ref mut who, rolls, flat }: &mut Adjourn) -> Result<()> {
        self.allow_flat(flat)?;
        rolls.map_or(Ok(()), |_| self.allow_awards())?;
        let improvement = &self.rules.improvement;
        let rolls = rolls.or(improvement.rolls.as_ref().map(|rolls| rolls.usual)).unwrap_or(0);
        let named = who.as_mut().map(|typed| self.all(typed)).transpose()?;
        let living = self.world.on_stage().filter(|id| self.world.members[id].status != Status::Dead);
        for id in living.collect::<Vec<_>>() {
            let shares = named.as_ref().map_or(improvement.npcs || !self.sheet(id).npc, |named| named.contains(&id));
            self.cue(id, Cue::Growth(Growth::Adjourn { rolls: shares.then_some(rolls), flat }));
        }
        self.tell(format!("Play is adjourned. It is {}.", self.rules.calendar.in_full(self.world.now)));
        Ok(())
    }

    fn improve(&mut self, &mut Improve { ref mut who, ref mut skills, flat }: &mut Improve) -> Result<()> {
        self.allow_flat(flat)?;
        for id in self.all(who)? {
            let scores = match skills.is_empty() {
                true => vec![None],
                false => self.scores(id, skills)?.into_iter().map(Some).collect(),
            };
            scores.into_iter().for_each(|score| self.cue(id, Cue::Growth(Growth::Improve { score, flat })));
        }
        Ok(())
    }

    fn tick(&mut self, tick: &mut Tick) -> Result<()> {
        for id in self.all(&mut tick.who)? {
            for score in self.scores(id, &mut tick.skills)? {
                self.cue(id, Cue::Growth(Growth::Tick { score, on: !tick.off }));
            }
        }
        Ok(())
    }

    fn award(&mut self, award: &mut Award) -> Result<()> {
        self.allow_awards()?;
        self.cue_all(&mut award.who, Cue::Growth(Growth::Award(award.rolls)))
    }

    /// Writes a passion that they don't have yet on someone's sheet.
    fn write_passion(&mut self, id: Id, typed: &str, value: i32, passions: &Passions) -> Result<Name> {
        let (passion, sheet) = (label(typed)?, self.sheet_mut(id));
        ensure!(passions.include(passion), "a passion's name begins with {}", either(&passions.words));
        ensure!(sheet.skills.spelt(typed).is_none(), "{} has {passion} already; move it with --deepen", sheet.name);
        sheet.skills.insert(passion, value);
        Ok(passion)
    }

    fn stir(&mut self, action: &mut Passion) -> Result<()> {
        let passions = self.rules.checks.passions.as_ref().ok_or_else(|| fault!("these rules have no passions"))?;
        let (id, typed) = (self.one(&mut action.who)?, phrase(&mut action.passion));
        let (passion, stirring) = if let Some(about) = &mut action.about {
            let about = pick(about, "kind of passion", &passions.bases)?;
            (self.write_passion(id, typed, 0, passions)?, Stirring::Begin { about, bought: action.bought })
        } else {
            let theirs = self.sheet(id).skills.names().filter(|skill| passions.include(*skill));
            let passion = find("passion", typed, theirs.map(|name| (name.as_str(), name)))?;
            *typed = passion.to_string();
            let deepens = action.deepen.is_some();
            match (action.deepen.as_mut().or(action.wane.as_mut()), &action.flip) {
                (Some(strength), _) => {
                    let by = passions.shifts[pick(strength, "strength", &passions.shifts)?].clone();
                    (passion, Stirring::Shift { by, deepens })
                }
                (None, Some(opposite)) => {
                    let opposite = self.write_passion(id, opposite, self.sheet(id).skills[passion], passions)?;
                    self.sheet_mut(id).skills.remove(passion);
                    (opposite, Stirring::Flip { from: passion })
                }
                (None, None) => return Err(fault!("say what happens to it: --deepen, --wane or --flip")),
            }
        };
        self.cue(id, Cue::Growth(Growth::Passion(passion, stirring)));
        Ok(())
    }
}
