//! A day's weather.

use std::num::NonZeroU32;

use astragal_dice::Dice;
use astragal_dice::chance::{Ask, Chance, Log, SubRule};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::amount::bounded;
use crate::calendar::{DAY, Time};
use crate::formula::{Formula, ratio, scope};
use crate::survival::ExposureName;
use crate::wind::Winds;
use crate::{Name, Rules, Table};

scope!(OfWind, personal: false, "wind");

#[derive(Debug, Deserialize, JsonSchema)]
pub struct Climates {
    /// The weather of each part of the year, in order.
    pub climates: Table<Climate>,
    /// What a major storm makes of the wind.
    pub storm: Formula<OfWind>,
    /// The ways that the wind can blow, which are equally likely.
    pub directions: Vec<Name>,
    /// The bands of wind STR, from the least up.
    pub winds: Vec<Band>,
    /// The bands of cloud in percent, from the least up.
    pub clouds: Vec<Band>,
    /// The bands of temperature in °C, from the coldest up.
    pub temperatures: Vec<Band>,
    /// What the wind does to footing, missiles and sight.
    pub effects: Winds,
}

#[derive(Debug, Deserialize, JsonSchema)]
pub struct Climate {
    /// The climate's part of the year, out of all the climates' shares, so that it fits any calendar.
    pub share: NonZeroU32,
    /// The dice for a day's wind STR.
    pub wind: Dice,
    /// The dice for a day's temperature in °C.
    pub temperature: Dice,
    /// The percentage of days with a major storm.
    #[serde(default)]
    pub storms: i64,
}

/// A range of wind, cloud or temperature. The last of a list has no upper end.
#[derive(Debug, Deserialize, JsonSchema)]
pub struct Band {
    /// The top of the band; the last has none.
    pub up_to: Option<i32>,
    /// The words for weather in the band.
    pub says: Name,
    /// What falls, if it rains under this much cloud.
    pub rain: Option<Name>,
    /// This wind, or rain from this cloud, makes the going a step worse.
    #[serde(default)]
    pub foul: bool,
    /// What someone outdoors suffers at this temperature, for each level of shelter from none upward.
    #[serde(default)]
    pub exposure: Vec<ExposureName>,
}

fn band(bands: &[Band], value: i64) -> &Band {
    let last = &bands[bands.len() - 1];
    bands.iter().find(|band| band.up_to.is_some_and(|top| value <= top.into())).unwrap_or(last)
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Weather {
    pub wind: i32,
    pub direction: Name,
    pub storm: bool,
    pub cloud: i32,
    pub rain: bool,
    pub temperature: i32,
}

/// The parts of a day's weather that are settled; the rest is rolled.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Fixed {
    pub wind: Option<i32>,
    pub direction: Option<Name>,
    pub storm: Option<bool>,
    pub cloud: Option<i32>,
    pub rain: Option<bool>,
    pub temperature: Option<i32>,
}

impl From<Weather> for Fixed {
    fn from(Weather { wind, direction, storm, cloud, rain, temperature }: Weather) -> Self {
        let (wind, cloud, temperature) = (Some(wind), Some(cloud), Some(temperature));
        Self { wind, direction: Some(direction), storm: Some(storm), cloud, rain: Some(rain), temperature }
    }
}

impl Fixed {
    /// This, with what it leaves open taken from `under`.
    pub fn over(self, under: Self) -> Self {
        Self {
            wind: self.wind.or(under.wind),
            direction: self.direction.or(under.direction),
            storm: self.storm.or(under.storm),
            cloud: self.cloud.or(under.cloud),
            rain: self.rain.or(under.rain),
            temperature: self.temperature.or(under.temperature),
        }
    }
}

/// As much of the weather as the rules read, which is one of a few kinds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Sky {
    pub foul: bool,
    /// The first band of temperature that exposes people as the day's does.
    pub temperature: u8,
    /// Its STR, or 0 if nobody asked.
    pub wind: i32,
}

/// What a day's weather is rolled from.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Outlook {
    pub climate: Name,
    pub fixed: Fixed,
    /// Some rule needs the wind's exact STR.
    pub wind_matters: bool,
}

impl Rules {
    pub fn climate_at(&self, time: Time) -> Name {
        let climates = &self.weather.climates;
        let shares: i64 = climates.rows().map(|climate| i64::from(climate.share.get())).sum();
        let days = self.calendar.days_in_year();
        let mut left = time.div_euclid(DAY).rem_euclid(days) * shares / days;
        let reached = climates.rows().position(|climate| {
            left -= i64::from(climate.share.get());
            left < 0
        });
        climates.nth(reached.unwrap_or(0)).0
    }
}

impl SubRule for Outlook {
    type Rules = Rules;
    type Key = Self;
    type Outcome = Sky;
    type Note = Weather;

    /// Every roll is made even where its result is fixed, so that fixing one part leaves the others as they were.
    fn run(rules: &Rules, outlook: &Self, who: &str, chance: &mut impl Chance, log: &mut impl Log<Weather>) -> Sky {
        let Self { climate, fixed, wind_matters } = *outlook;
        let (tables, ask) = (&rules.weather, Ask { who, purpose: &"weather" });
        let climate = &tables.climates[climate];

        let storm = chance.d100(ask, |face| fixed.storm.unwrap_or(face <= climate.storms)).outcome;
        let blown = |roll| if storm { tables.storm.given(&[ratio(roll)]) } else { bounded(roll) };
        let strength = |roll| fixed.wind.unwrap_or_else(|| blown(roll));
        let felt = |wind: i32| (band(&tables.winds, wind.into()).foul, if wind_matters { wind } else { 0 });
        let wind = chance.band(ask, &climate.wind, |roll| felt(strength(roll)));
        let quarter = chance.band(ask, &Dice::die(tables.directions.len() as u32), |_| ()).total;

        let cloud = chance.d100(ask, |face| fixed.cloud.map_or(face, i64::from)).outcome;
        let rain = chance.d100(ask, |face| fixed.rain.unwrap_or(face <= cloud)).outcome;

        let degrees = |roll| fixed.temperature.unwrap_or(bounded(roll));
        let alike = |degrees: i32| {
            let exposure = &band(&tables.temperatures, degrees.into()).exposure;
            tables.temperatures.iter().position(|band| band.exposure == *exposure).unwrap_or(0) as u8
        };
        let temperature = chance.band(ask, &climate.temperature, |roll| alike(degrees(roll)));

        log.note(|| Weather {
            wind: strength(wind.total),
            direction: fixed.direction.unwrap_or(tables.directions[quarter as usize - 1]),
            storm,
            cloud: bounded(cloud),
            rain,
            temperature: degrees(temperature.total),
        });
        let foul = wind.outcome.0 || (rain && band(&tables.clouds, cloud).foul);
        Sky { foul, temperature: temperature.outcome, wind: wind.outcome.1 }
    }
}

impl Weather {
    /// "14 °C (cool), overcast (85%), rain (51-75 mm), breeze (STR 9) blowing NE"
    pub fn words(&self, tables: &Climates) -> String {
        let cloud = band(&tables.clouds, self.cloud.into());
        let rain = if self.rain {
            format!(
                ", {} ({})",
                if self.temperature < 0 { "snow" } else { "rain" },
                cloud.rain.map_or("a trace", Name::as_str)
            )
        } else {
            String::new()
        };
        format!(
            "{} °C ({}), {} ({}% cloud){rain}, {}{} (STR {}) blowing {}",
            self.temperature,
            band(&tables.temperatures, self.temperature.into()).says,
            cloud.says,
            self.cloud,
            if self.storm { "a major storm: " } else { "" },
            band(&tables.winds, self.wind.into()).says,
            self.wind,
            self.direction,
        )
    }
}
