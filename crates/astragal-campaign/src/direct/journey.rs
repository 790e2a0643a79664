//! A journey: legs of marching at one pace, with camps between them.

use astragal_dice::Ratio;
use astragal_rules::amount::Distance;
use astragal_rules::calendar::DAY;
use astragal_rules::routine::Sleep;
use astragal_rules::travel::{Leg, Terrain};
use astragal_rules::{Note, Result, Routine, Status, ensure};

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
    /// The seconds that a day's march takes.
    day: i64,
    haste: u32,
}

/// How fast a company goes, which is as fast as its slowest.
#[derive(Clone, Copy)]
struct Pace {
    /// The share of the day's march that their loads leave them, and whose load that is.
    share: (Ratio, Id),
    /// For their gait and breed, and for the gait alone.
    speed: Ratio,
    haste: u32,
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
        let ground @ Terrain { interval, daily } = rules.going(going);
        let mut company = self.company(&mut travel.passing)?;
        let worse = if hampered { ", made one step worse" } else { "" };
        self.announce(
            &company,
            format!("{distance} of {terrain} going{worse} (a roll every {interval}, {daily} a day)"),
        );
        self.saddle_up(&mut company);
        let Pace { share: (share, slowest), speed, haste } = self.muster(&company)?;
        let daily = ground.daily_at(share);
        let day = (Ratio::from(rules.days_march.0) / speed).ceil().clamp(1, rules.days_march.0.max(DAY));
        if share < Ratio::ONE {
            self.tell_of(&[slowest], format!("{}'s load holds them to {daily} a day.", self.world.name(slowest)));
        }
        if speed != Ratio::ONE {
            self.tell(format!("At their mounts' speed, a day's march takes {}.", self.rules.units.words(day)));
        }
        for (id, member) in &mut self.world.members {
            member.hurried = company.ids.contains(id) && !travel.careful;
        }

        let (length, daily) = (distance.millimetres, daily.millimetres);
        let journey = Journey { company, length, going, hampered, daily, day, haste };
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
                    self.tell_of(&[rider], format!("{} walks, with no {mount} fit to ride.", self.world.name(rider)))
                }
                (None, None) => {}
            }
        }
        company.ids.sort_unstable();
        company.ids.dedup();
    }

    /// Sets the pace, and says who must be carried. Only `--no-stop` and a forecast go on with nobody to carry them.
    fn muster(&mut self, company: &Company) -> Result<Pace> {
        let goes = |id: &&Id| {
            let member = &self.world.members[id];
            member.status == Status::Up && (!member.lame || self.world.mount_of(**id).is_some())
        };
        let (going, carried): (Vec<Id>, Vec<Id>) = company.ids.iter().partition(goes);
        let anyone = !going.is_empty() || self.world.members.is_empty();
        ensure!(anyone || !self.stops, "nobody is fit to travel; --no-stop has them carried");
        let mut paces = Vec::new();
        for id in going {
            let (role, name) = (self.role(id, self.world.routine(id, self.rules)), self.world.name(id));
            let (overloaded, share) = self.as_schooled(id, |me| (me.is_overloaded(), me.pace()));
            if overloaded {
                self.tell_of(&[id], format!("{name} has more than a full load, which nobody can carry far."));
            }
            if self.world.mount_of(id).is_none() {
                ensure!(share > Ratio::ZERO, "{name} cannot move under that load; `show {name}` says what to drop");
                let burden = &role.profile.burden;
                paces.push(Pace { share: (share, id), speed: burden.speed, haste: burden.haste });
            }
        }
        if !carried.is_empty() {
            self.tell_of(&carried, format!("Carried, with no rolls while unfit to walk: {}.", self.named(&carried)));
        }
        let slower = |a: Pace, b: Pace| Pace {
            share: a.share.min(b.share),
            speed: a.speed.min(b.speed),
            haste: a.haste.min(b.haste),
        };
        Ok(paces.into_iter().reduce(slower).unwrap_or(Pace { share: (Ratio::ONE, 0), speed: Ratio::ONE, haste: 1 }))
    }

    /// How far the weariest of them can go before passing the daily maximum.
    fn fresh_for(&self, journey: &Journey) -> i64 {
        let left = journey.company.ids.iter().map(|id| self.world.members[id].marched.left(journey.daily));
        left.min().unwrap_or(journey.daily)
    }

    /// A leg ends at the journey's end, the daily maximum, bedtime or dawn.
    fn next_leg(&self, journey: &Journey, behind: i64) -> Leg {
        let (now, fresh, days_march) = (self.world.now, self.fresh_for(journey), journey.day);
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
            haste: journey.haste,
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
