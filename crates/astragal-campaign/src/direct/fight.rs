//! Time that is counted in rounds.

use astragal_rules::name::counted;
use astragal_rules::routine::Sleep;
use astragal_rules::{Cue, Result, Routine, Status, ensure, fault};

use super::Director;
use super::passage::Duties;
use super::stores::Larder;
use crate::action::{Fight, Round, Sprint};
use crate::stage::Halt;
use crate::world::{self, Id};

impl Director<'_> {
    pub(super) fn fight(&mut self, fight: &mut Fight) -> Result<()> {
        ensure!(self.world.fight.is_none(), "a fight is on already; end it with `peace`");
        let is_versus =
            |word: &String| ["vs", "vs.", "v", "versus"].iter().any(|versus| word.eq_ignore_ascii_case(versus));
        let [mut first, mut second] =
            <[_; 2]>::try_from(fight.sides.split(is_versus).map(|side| side.join(" ")).collect::<Vec<_>>())
                .map_err(|_| fault!("name two sides, as in `fight A,B vs C`"))?;
        let sides = [self.all(&mut first)?, self.all(&mut second)?];
        fight.sides = vec![first, "vs".to_owned(), second];
        if let Some(id) = sides[0].iter().find(|id| sides[1].contains(id)) {
            return Err(fault!("{} is on both sides", self.world.name(*id)));
        }
        let just_donned = self.any(&mut fight.just_donned)?;
        self.tell(format!("A fight starts: {} against {}.", self.named(&sides[0]), self.named(&sides[1])));
        let mut fighters = sides.concat();
        fighters.sort_unstable();
        self.world.fight = Some(world::Fight { sides, round: 1 });

        let lately = self.world.now - self.rules.fatigue.exertion.just_donned.0;
        for id in fighters {
            let member = self.member(id);
            member.hurried = false;
            let [armour_just_donned, helmet_just_donned] =
                member.donned.map(|at| just_donned.contains(&id) || at >= Some(lately));
            self.cue(id, Cue::Engage { armour_just_donned, helmet_just_donned });
        }
        Ok(())
    }

    pub(super) fn peace(&mut self) -> Result<()> {
        let fight = self.world.fight.take().ok_or_else(|| fault!("there is no fight to end"))?;
        self.tell(format!("The fight is over, after {}.", counted(fight.round - 1, "round")));
        Ok(())
    }

    pub(super) fn round(&mut self, round: &mut Round) -> Result<()> {
        let (resting, guarding) = (self.any(&mut round.resting)?, self.any(&mut round.guarding)?);
        let mut duties = Duties::new();
        for (ids, activity) in [(guarding, self.rules.routine.guard), (resting, self.rules.routine.pause)] {
            for (id, routine) in self.round_duties(&ids) {
                ensure!(self.world.is_fighting(id), "{} is not in a fight", self.world.name(id));
                duties.insert(id, Routine { activity, ..routine });
            }
        }
        self.pass_rounds(round.count, &duties)
    }

    pub(super) fn sprint(&mut self, sprint: &mut Sprint) -> Result<()> {
        let (runners, activity) = (self.all(&mut sprint.who)?, self.rules.routine.sprint);
        let runs = |id: &Id| self.world.members[id].status == Status::Up;
        ensure!(!self.stops || runners.iter().any(runs), "nobody named is fit to run");
        self.tell(format!("{}: {} for {}.", self.named(&runners), activity.says, counted(sprint.rounds, "round")));
        let mut duties = self.round_duties(&runners);
        duties.values_mut().for_each(|routine| routine.activity = activity);
        self.pass_rounds(sprint.rounds, &duties)
    }

    /// What some characters are doing when something keeps them awake for a few rounds.
    pub(super) fn round_duties(&self, ids: &[Id]) -> Duties {
        ids.iter().map(|id| (*id, Routine { sleep: Sleep::Awake, ..self.world.routine(*id, self.rules) })).collect()
    }

    pub(super) fn pass_rounds(&mut self, rounds: i32, duties: &Duties) -> Result<()> {
        self.spend_rounds(rounds, duties).map(|halt| self.finish(halt))
    }

    pub(super) fn spend_rounds(&mut self, rounds: i32, duties: &Duties) -> Result<Option<Halt>> {
        let until = self.world.now + i64::from(rounds) * self.rules.units.round;
        let halt = self.spend(until, duties, Larder::Closed)?;
        let passed = (self.world.now - self.began) / self.rules.units.round;
        if let Some(fight) = &mut self.world.fight {
            fight.round += passed;
        }
        Ok(halt.filter(|halt| halt.at < until))
    }
}
