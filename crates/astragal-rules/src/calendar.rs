//! Time as whole seconds, and the calendar that names it.

use std::num::NonZeroU32;

use schemars::JsonSchema;
use serde::Deserialize;

use crate::amount::{measured, whole};
use crate::name::{counted, find};
use crate::rules::Flaw;
use crate::schema::single;
use crate::{Fault, Name, Result, Table, ensure, fault};

/// Seconds since the calendar's year 0 began.
pub type Time = i64;

/// Later than anything that falls due.
pub const NEVER: Time = Time::MAX;

pub const MINUTE: i64 = 60;
pub const HOUR: i64 = 60 * MINUTE;
pub const DAY: i64 = 24 * HOUR;

/// As a span of time, whatever the calendar.
const MONTH: i64 = 30 * DAY;

/// The longest span of time, in years.
pub const LONGEST: i64 = 200;

const LAST_YEAR: i32 = 100_000;
const LONGEST_YEAR: i64 = 10_000;

/// A pack's span of time, such as `"10round"` or `"1w"`, in seconds. It is never zero.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(try_from = "Seconds")]
pub struct Span(pub i64);

single!(Span, "a span", "string");

#[derive(Deserialize)]
#[serde(rename = "$span")]
struct Seconds(i64);

impl TryFrom<Seconds> for Span {
    type Error = Fault;

    fn try_from(Seconds(seconds): Seconds) -> Result<Self> {
        ensure!(seconds > 0, "this span must be at least a second");
        Ok(Self(seconds))
    }
}

/// A time of day, such as `"22:00"`, in seconds after midnight.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(try_from = "String")]
pub struct Hour(pub i64);

single!(Hour, "a time of day", "string");

impl TryFrom<String> for Hour {
    type Error = Fault;

    fn try_from(text: String) -> Result<Self> {
        let read = |(hours, minutes)| Some((whole(hours, 0..=23).ok()?, whole(minutes, 0..=59).ok()?));
        let (hours, minutes) = (text.split_once(':').and_then(read))
            .ok_or_else(|| fault!("\"{text}\" should be a time of day from 00:00 to 23:59"))?;
        Ok(Self(i64::from(hours) * HOUR + i64::from(minutes) * MINUTE))
    }
}

impl Hour {
    /// When this hour next comes, after `now`.
    pub fn after(self, now: Time) -> Time {
        now + (self.0 - now - 1).rem_euclid(DAY) + 1
    }
}

#[derive(Debug, Deserialize, JsonSchema)]
pub struct Calendar {
    /// The year in which a new campaign begins.
    pub first_year: u32,
    /// The time of day at which a new campaign begins.
    pub first_hour: Hour,
    /// What is written after the number of a year.
    pub era: String,
    /// The names of the days, which set the length of a week.
    pub weekdays: Vec<Name>,
    /// The parts of the year in order, which may be months.
    pub seasons: Table<Season>,
    /// How many parts of the year a span of `1season` is; one, if left out.
    pub season: Option<NonZeroU32>,
}

#[derive(Debug, Deserialize, JsonSchema)]
pub struct Season {
    /// The number of days in this part of the year.
    pub days: NonZeroU32,
    /// What follows the season's name in a date.
    #[serde(default)]
    pub suffix: String,
    /// The names of the season's weeks, if they have any.
    #[serde(default)]
    pub weeks: Vec<Name>,
}

/// A day of some year, as a birthday is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize, Deserialize)]
pub struct Day {
    pub season: Name,
    pub day: u32,
}

impl std::fmt::Display for Day {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(f, "{} {}", self.season, self.day)
    }
}

/// What someone typed of a date; the parts left out stay as they are.
#[derive(Default)]
struct Typed {
    day: Option<Day>,
    year: Option<i32>,
    hour: Option<Hour>,
}

impl Calendar {
    pub fn days_in_year(&self) -> i64 {
        self.seasons.rows().map(|season| i64::from(season.days.get())).sum()
    }

    pub(crate) fn flaw(&self) -> Option<Flaw> {
        let sound = !self.weekdays.is_empty() && (1..=LONGEST_YEAR).contains(&self.days_in_year());
        (!sound).then(|| ("calendar".into(), format!("needs some weekdays, and a year of 1 to {LONGEST_YEAR} days")))
    }

    pub fn year(&self) -> i64 {
        self.days_in_year() * DAY
    }

    /// When a new campaign begins.
    pub fn beginning(&self) -> Time {
        i64::from(self.first_year) * self.year() + self.first_hour.0
    }

    /// Seconds from the start of a year to the start of `day`.
    pub fn start_of(&self, day: Day) -> i64 {
        let before = self.seasons.iter().take_while(|(name, _)| *name != day.season);
        (before.map(|(_, season)| i64::from(season.days.get())).sum::<i64>() + i64::from(day.day) - 1) * DAY
    }

    pub fn day_of(&self, time: Time) -> Day {
        let into_year = time.rem_euclid(self.year());
        let firsts = self.seasons.names().map(|season| (season, self.start_of(Day { season, day: 1 })));
        let (season, start) =
            firsts.take_while(|(_, start)| *start <= into_year).last().expect("a season starts the year");
        Day { season, day: ((into_year - start) / DAY) as u32 + 1 }
    }

    /// "08:00, Freezeday of Disorder week, day 1 of Sea Season, 1621 ST"
    pub fn in_full(&self, time: Time) -> String {
        let day = self.day_of(time);
        let season = &self.seasons[day.season];
        let weekday = self.weekdays[time.div_euclid(DAY).rem_euclid(self.weekdays.len() as i64) as usize];
        let week = season.weeks.get((day.day as usize - 1) / self.weekdays.len());
        let week = week.map(|week| format!(" of {week} week")).unwrap_or_default();
        let year = format!("{} {}", time.div_euclid(self.year()), self.era);
        format!("{}, {weekday}{week}, day {} of {}{}, {}", clock(time), day.day, day.season, season.suffix, year.trim())
    }

    /// A time as briefly as is clear to someone at `now`: "16:00", "Sea 3, 16:00", "Sea 3 1622, 16:00".
    pub fn brief(&self, time: Time, now: Time) -> String {
        if time.div_euclid(DAY) == now.div_euclid(DAY) {
            clock(time)
        } else if time.div_euclid(self.year()) == now.div_euclid(self.year()) {
            format!("{}, {}", self.day_of(time), clock(time))
        } else {
            self.dated(time)
        }
    }

    /// "Sea 3 1622, 16:00"
    pub fn dated(&self, time: Time) -> String {
        format!("{} {}, {}", self.day_of(time), time.div_euclid(self.year()), clock(time))
    }

    /// Reads a day of the year, such as `Fire 12`.
    pub fn parse_day(&self, text: &str) -> Result<Day> {
        match self.read(text)? {
            Typed { day: Some(day), year: None, hour: None } => Ok(day),
            _ => Err(fault!("\"{text}\" should be a season and a day alone, such as \"{}\"", self.day_of(0))),
        }
    }

    /// Reads any of `Fire 12 1621 14:30`, taking what is left out from `now`.
    pub fn parse(&self, text: &str, now: Time) -> Result<Time> {
        let typed = self.read(text)?;
        let year = typed.year.map_or(now.div_euclid(self.year()), i64::from);
        let day = typed.day.unwrap_or_else(|| self.day_of(now));
        Ok(year * self.year() + self.start_of(day) + typed.hour.map_or(now.rem_euclid(DAY), |hour| hour.0))
    }

    fn read(&self, text: &str) -> Result<Typed> {
        let mut typed = Typed::default();
        let (mut numbers, mut words) = (Vec::new(), Vec::new());
        for word in text.split([' ', ',']).filter(|word| !word.is_empty() && !word.eq_ignore_ascii_case(&self.era)) {
            if word.contains(':') {
                typed.hour = Some(word.to_owned().try_into()?);
            } else if word.starts_with(|c: char| c.is_ascii_digit()) {
                numbers.push(word);
            } else {
                words.push(word);
            }
        }
        let mut numbers = numbers.into_iter();
        if !words.is_empty() {
            let long: Vec<_> = self.seasons.iter().map(|(name, row)| (format!("{name}{}", row.suffix), name)).collect();
            let short = self.seasons.names().map(|name| (name.as_str(), name));
            let season =
                find("season", &words.join(" "), short.chain(long.iter().map(|(text, name)| (&**text, *name))))?;
            let day = numbers.next().ok_or_else(|| fault!("\"{text}\" needs a day, as in \"{season} 1\""))?;
            typed.day = Some(Day { season, day: whole(day, 1..=self.seasons[season].days.get() as i32)? as u32 });
        }
        typed.year = numbers.next().map(|year| whole(year, 0..=LAST_YEAR)).transpose()?;
        let stated = typed.day.is_some() || typed.year.is_some() || typed.hour.is_some();
        let example = format!("{} {} 08:00", self.day_of(0), self.first_year);
        ensure!(stated && numbers.next().is_none(), "\"{text}\" is not a date; write it as \"{example}\"");
        Ok(typed)
    }
}

/// "16:00", or "16:00:06" where the seconds matter.
pub fn clock(time: Time) -> String {
    let time = time.rem_euclid(DAY);
    let minute = format!("{:02}:{:02}", time / HOUR, time % HOUR / MINUTE);
    if time % MINUTE == 0 { minute } else { format!("{minute}:{:02}", time % MINUTE) }
}

/// The lengths, in seconds, of the units that differ from game to game.
#[derive(Clone, Copy, Debug, Default)]
pub struct Units {
    pub round: i64,
    pub week: i64,
    pub season: i64,
    pub year: i64,
}

impl Units {
    pub fn new(calendar: &Calendar, round: NonZeroU32) -> Self {
        let parts = calendar.seasons.rows().take(calendar.season.map_or(1, |parts| parts.get() as usize));
        let season = parts.map(|part| i64::from(part.days.get()) * DAY).sum();
        Self { round: round.get().into(), week: calendar.weekdays.len() as i64 * DAY, season, year: calendar.year() }
    }

    /// Reads `1round`, `2min`, `1h 30min` or `3 days` as seconds.
    pub fn parse(&self, text: &str) -> Result<i64> {
        let units: &[(&[&str], i64)] = &[
            (&["round", "r"], self.round),
            (&["s", "sec", "second"], 1),
            (&["min", "minute"], MINUTE),
            (&["h", "hr", "hour"], HOUR),
            (&["d", "day"], DAY),
            (&["w", "wk", "week"], self.week),
            (&["month"], MONTH),
            (&["season"], self.season),
            (&["y", "yr", "year"], self.year),
        ];
        self.within_limit(measured(text, "time", units)?)
    }

    pub fn within_limit(&self, seconds: i64) -> Result<i64> {
        ensure!(seconds <= LONGEST * self.year.max(DAY), "that is past the limit of {LONGEST} years");
        Ok(seconds)
    }

    /// A span in words, to its two largest units: "3 rounds", "1 week 2 days".
    pub fn words(&self, seconds: i64) -> String {
        if seconds < 2 * MINUTE && seconds != MINUTE && seconds % self.round == 0 {
            return counted(seconds / self.round, "round");
        }
        let units =
            [(self.year, "year"), (self.week, "week"), (DAY, "day"), (HOUR, "hour"), (MINUTE, "minute"), (1, "second")];
        let mut left = seconds;
        let parts = units.iter().skip_while(|(size, _)| *size > seconds).take(2).filter_map(|(size, unit)| {
            let count = left / size;
            left %= size;
            (count > 0).then(|| counted(count, unit))
        });
        parts.collect::<Vec<_>>().join(" ")
    }
}
