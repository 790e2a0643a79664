//! Time that is counted in rounds.

use astragal_rules::combat::Order;
use astragal_rules::name::counted;
use astragal_rules::routine::Sleep;
use astragal_rules::{Result, Routine, Status, ensure};

use super::Director;
use super::passage::Duties;
use super::stores::Larder;
use crate::action::{Round, Sprint};
use crate::stage::Halt;
use crate::world::Id;

impl Director<'_> {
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
            self.order(|_| Ok(Order::Rounds(passed as i32)))?;
        }
        Ok(halt.filter(|halt| halt.at < until))
    }
}
