//! The date, reminders, the weather, and what the clock keeps track of.

use astragal_rules::calendar::{DAY, Hour};
use astragal_rules::name::{counted, find};
use astragal_rules::overrule::Overrule;
use astragal_rules::weather::Fixed;
use astragal_rules::{Cue, Note, Result, ensure};

use super::{Director, phrase};
use crate::action::{Date, FixWeather, Forget, Remind, Switch, Track, Tracked};
use crate::world::{Reminder, Spell};

impl Director<'_> {
    pub(super) fn remind(&mut self, remind: &mut Remind) -> Result<()> {
        let (now, text) = (self.world.now, phrase(&mut remind.text).trim().to_owned());
        ensure!(!text.is_empty(), "a reminder needs some words");
        let at = match (&remind.after, &remind.at) {
            (Some(span), _) => self.after(span)?,
            (_, when) => {
                let when = when.clone().unwrap_or_default();
                // An hour alone means the next time that it comes.
                Hour::try_from(when.clone())
                    .map(|hour| hour.after(now))
                    .or_else(|_| self.rules.calendar.parse(&when, now))?
            }
        };
        ensure!(at > now, "{} is not in the future", self.rules.calendar.in_full(at));
        self.tell(format!("Reminder set for {}: {text}", self.when(at)));
        let reminders = &mut self.world.reminders;
        reminders.insert(
            reminders.partition_point(|other| other.at <= at),
            Reminder { at, text, dated: remind.at.is_some() },
        );
        Ok(())
    }

    pub(super) fn ring_reminders(&mut self) {
        let due = self.world.reminders.partition_point(|reminder| reminder.at <= self.world.now);
        for Reminder { at, text, .. } in self.world.reminders.drain(..due) {
            self.stage.tell(at, Note { secret: true, ..Note::news(format!("Reminder: {text}")) });
        }
    }

    pub(super) fn forget(&mut self, forget: &mut Forget) -> Result<()> {
        let reminders = self.world.reminders.iter().enumerate().map(|(at, reminder)| (reminder.text.as_str(), at));
        let at = find("reminder", phrase(&mut forget.text), reminders)?;
        let Reminder { text, .. } = self.world.reminders.remove(at);
        self.tell(format!("Forgotten: {text}"));
        Ok(())
    }

    /// Everything that is due keeps its distance from now; only what was given a date keeps it.
    pub(super) fn date(&mut self, date: &mut Date) -> Result<()> {
        let then = self.world.now;
        self.world.now = self.rules.calendar.parse(phrase(&mut date.when), then)?;
        let later = self.world.now - then;
        self.world.reminders.iter_mut().filter(|reminder| !reminder.dated).for_each(|reminder| reminder.at += later);
        self.world.reminders.sort_by_key(|reminder| reminder.at);
        self.world.books.shift(later);
        self.ring_reminders();
        for id in self.world.on_stage().collect::<Vec<_>>() {
            let member = self.member(id);
            member.stocked.iter_mut().chain(&mut member.donned).flatten().for_each(|time| *time += later);
            self.cue(id, Cue::Overrule(Overrule::Date(later)));
            self.heed_birthday(id);
        }
        self.tell(format!("It is {}. No time has passed for anyone.", self.rules.calendar.in_full(self.world.now)));
        Ok(())
    }

    pub(super) fn track(&mut self, &mut Track { what, switch }: &mut Track) -> Result<()> {
        if what == Tracked::Upkeep && !self.world.tracking.upkeep {
            self.world.books.opened = self.world.today();
        }
        let (tracking, on) = (&mut self.world.tracking, switch == Switch::On);
        let (flag, subject) = match what {
            Tracked::Weather => (&mut tracking.weather, "Weather is"),
            Tracked::Supplies => (&mut tracking.supplies, "Supplies are"),
            Tracked::Upkeep => (&mut tracking.upkeep, "Upkeep is"),
        };
        *flag = on;
        if !tracking.supplies {
            self.world.members.values_mut().for_each(|member| member.stocked = [None; 2]);
        }
        self.tell(format!("{subject} {}tracked.", if on { "" } else { "not " }));
        match (what, on) {
            (Tracked::Upkeep, true) => {
                self.world.party().collect::<Vec<_>>().into_iter().for_each(|id| self.tell_living(id))
            }
            (Tracked::Upkeep, false) => self.world.members.values_mut().for_each(|member| member.account.tally.clear()),
            _ => {}
        }
        Ok(())
    }

    pub(super) fn fix_weather(&mut self, fix: &mut FixWeather) -> Result<()> {
        let directions = self.rules.weather.directions.iter().map(|name| (name.as_str(), *name));
        let fixed = Fixed {
            wind: fix.wind,
            direction: fix.direction.as_ref().map(|typed| find("direction", typed, directions)).transpose()?,
            storm: (fix.storm || fix.wind.is_some()).then_some(fix.storm),
            cloud: fix.cloud,
            rain: (fix.rain || fix.dry).then_some(fix.rain),
            temperature: fix.temperature,
        };
        ensure!(
            fixed != Fixed::default(),
            "say what to fix: --wind, --direction, --storm, --cloud, --rain, --dry or --temperature"
        );
        let first = fix.after.as_ref().map_or(Ok(self.world.now), |span| self.after(span))?.div_euclid(DAY);
        let lasting = fix.lasting.as_ref().map_or(Ok(DAY), |span| self.rules.units.parse(span))?;
        let (days, today) = (((lasting + DAY - 1) / DAY).max(1), self.world.today());
        self.world.weather.retain(|spell| spell.days.end > today);
        self.world.weather.push(Spell { days: first..first + days, fixed });
        if !std::mem::replace(&mut self.world.tracking.weather, true) {
            self.tell("Weather is tracked from now on.".to_owned());
        }
        let (day, weather) = (self.rules.calendar.day_of(first * DAY), self.world.weather_on(first, self.rules));
        let text =
            format!("Weather fixed for {} from {day}: {}.", counted(days, "day"), weather.words(&self.rules.weather));
        self.stage.tell(self.world.now, Note { secret: first > today, ..Note::news(text) });
        Ok(())
    }
}
