//! A journey: legs of marching at one pace, with camps between them.

use astragal_rules::amount::Distance;
use astragal_rules::routine::Sleep;
use astragal_rules::travel::{Leg, Terrain};
use astragal_rules::{Condition, Note, Result, Routine, Status, ensure};

use super::passage::Company;
use super::stores::Larder;
use super::{Director, phrase, pick};
use crate::action::{Travel, Want};
use crate::stage::Halt;
use crate::world::Id;

/// What holds for a whole journey.
struct Journey {
    company: Company,
    /// In millimetres.
    length: i64,
    going: usize,
    /// Something other than the tracked weather has made the going worse.
    hampered: bool,
    daily: i64,
}

impl Director<'_> {
    pub(super) fn travel(&mut self, travel: &mut Travel) -> Result<()> {
        let rules = &self.rules.travel;
        let distance: Distance = phrase(&mut travel.distance).parse()?;
        ensure!(distance.millimetres > 0, "a journey needs some distance");

        let terrain =
            travel.terrain.as_mut().map_or(Ok(rules.usual.0), |typed| pick(typed, "terrain", &rules.terrains))?;
        let hampered = travel.careful || travel.bad_weather || travel.poor_sight;
        let going = rules.terrains.position(terrain).unwrap_or(0) + usize::from(hampered);
        let Terrain { interval, daily } = rules.going(going);
        let mut company = self.company(&mut travel.passing)?;
        let worse = if hampered { ", made one step worse" } else { "" };
        self.announce(
            &company,
            format!("{distance} of {terrain} going{worse} (a roll every {interval}, {daily} a day)"),
        );
        self.saddle_up(&mut company);
        self.muster(&company)?;
        for (id, member) in &mut self.world.members {
            member.hurried = company.ids.contains(id) && !travel.careful;
        }

        let journey = Journey { company, length: distance.millimetres, going, hampered, daily: daily.millimetres };
        let (mut behind, mut halt) = (0, None);
        // Those who set out after bedtime mean to march through it.
        let mut by_night = true;
        while behind < journey.length && halt.is_none() {
            let night = self.rules.routine.night_at(self.world.now).0;
            by_night &= night;
            if !travel.push && (self.fresh_for(&journey) == 0 || (night && !by_night)) {
                by_night = false;
                halt = self.camp(&journey.company)?;
            } else {
                let leg = self.next_leg(&journey, behind);
                halt = self.march(&journey, leg, night)?;
                behind += leg.covered(self.world.now).millimetres;
            }
        }
        self.tell(match behind < journey.length {
            true => format!(
                "Covered {}, with {} to go.",
                Distance { millimetres: behind },
                Distance { millimetres: journey.length - behind }
            ),
            false => format!("Arrived after {}.", self.rules.units.words(self.world.now - self.began)),
        });
        self.finish(halt.filter(|_| behind < journey.length));
        Ok(())
    }

    /// Brings along the mounts of those who ride, and says who must walk.
    fn saddle_up(&mut self, company: &mut Company) {
        for rider in company.ids.clone() {
            match (self.world.mount_of(rider), self.sheet(rider).mount) {
                (Some(mount), _) => company.ids.push(mount),
                (None, Some(mount)) => {
                    self.tell(format!("{} walks, with no {mount} fit to ride.", self.world.name(rider)))
                }
                (None, None) => {}
            }
        }
        company.ids.sort_unstable();
        company.ids.dedup();
    }

    /// Says who must be carried. Only `--no-stop` and a forecast go on with nobody to carry them.
    fn muster(&mut self, company: &Company) -> Result<()> {
        let goes = |id: &&Id| {
            let member = &self.world.members[id];
            member.status == Status::Up && (!member.lame || self.world.mount_of(**id).is_some())
        };
        let (going, carried): (Vec<Id>, Vec<Id>) = company.ids.iter().partition(goes);
        let anyone = !going.is_empty() || self.world.members.is_empty();
        ensure!(anyone || !self.stops, "nobody is fit to travel; --no-stop has them carried");
        for id in going {
            let role = self.role(id, self.world.routine(id, self.rules));
            if role.look(self.rules, self.world.now, &Condition::default(), |me| me.is_overloaded()) {
                self.tell(format!("{} has more than a full load, which nobody can carry far.", self.world.name(id)));
            }
        }
        if !carried.is_empty() {
            self.tell(format!("Carried, with no rolls while unfit to walk: {}.", self.named(&carried)));
        }
        Ok(())
    }

    /// How far the weariest of them can go before passing the daily maximum.
    fn fresh_for(&self, journey: &Journey) -> i64 {
        let left = journey.company.ids.iter().map(|id| self.world.members[id].marched.left(journey.daily));
        left.min().unwrap_or(journey.daily)
    }

    /// A leg ends at the journey's end, the daily maximum, bedtime or dawn.
    fn next_leg(&self, journey: &Journey, behind: i64) -> Leg {
        let (now, fresh, days_march) = (self.world.now, self.fresh_for(journey), self.rules.travel.days_march.0);
        let most = (journey.length - behind).min(if fresh > 0 { fresh } else { i64::MAX });
        let time_left = self.rules.routine.night_at(now).1 - now;
        let reach = (time_left * journey.daily / days_march).max(1);
        let (millimetres, seconds) = match most > reach {
            true => (reach, time_left),
            false => (most, (most as u128 * days_march as u128).div_ceil(journey.daily as u128) as i64),
        };
        Leg {
            start: now,
            seconds,
            length: Distance { millimetres },
            behind: Distance { millimetres: behind },
            going: journey.going,
            weather_tells: !journey.hampered,
            forced: fresh == 0,
        }
    }

    fn march(&mut self, journey: &Journey, leg: Leg, night: bool) -> Result<Option<Halt>> {
        let company = &journey.company;
        let duties = company.duties(|id| Routine {
            sleep: if night || company.lacks(Want::Sleep) { Sleep::Denied } else { Sleep::Awake },
            mounted: self.world.mount_of(id).is_some(),
            outdoors: true,
            leg: Some(leg),
            ..company.routine(self.rules.routine.march)
        });
        let halt = self.spend(leg.start + leg.seconds, &duties, Larder::Split)?;
        let covered = leg.covered(self.world.now).millimetres;
        for id in &company.ids {
            self.member(*id).marched.fill(covered, journey.daily);
        }
        Ok(halt)
    }

    fn camp(&mut self, company: &Company) -> Result<Option<Halt>> {
        let (routines, now) = (&self.rules.routine, self.world.now);
        let (night, edge) = routines.night_at(now);
        let until = self.rules.travel.breaks_camp.after(if night { now } else { edge });
        let text = format!("Camp is made until {}.", self.when(until));
        self.stage.tell(now, Note { routine: true, ..Note::news(text) });
        let halt = self.spend(until, &company.duties(|_| company.routine(routines.camp)), Larder::Split)?;
        // A new day's march begins even for those who were kept from sleep.
        for id in company.ids.iter().filter(|_| self.world.now == until).collect::<Vec<_>>() {
            self.member(*id).marched.empty();
        }
        Ok(halt)
    }
}
