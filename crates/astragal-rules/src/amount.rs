//! Amounts as people write them: `12km`, `1h 30min`, `3 W 12 L`, `1.5`.

use std::fmt;

use astragal_dice::{Formula, Ratio};
use serde::de::{self, Visitor};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::name::{either, nearest, same};
use crate::schema::single;
use crate::{Fault, Result, ensure, fault};

/// The largest number that a sheet, a pack or an action may state.
pub const MOST: i32 = 1_000_000;

/// The longest distance, in metres.
pub const FARTHEST: i64 = 100_000_000;

/// Splits `1h 30min` into its numbers and their units.
pub fn measures(text: &str) -> Result<Vec<(Ratio, &str)>> {
    let numeral = |c: char| c.is_ascii_digit() || c == '.' || c == ',';
    let mut rest = text.trim();
    let mut parts = Vec::new();
    while !rest.is_empty() {
        let (number, after) = rest.split_at(rest.find(|c| !numeral(c)).unwrap_or(rest.len()));
        let (unit, after) = after.split_at(after.find(|c: char| c.is_ascii_digit()).unwrap_or(after.len()));
        ensure!(!number.is_empty(), "\"{text}\" should begin with a number that is not negative");
        parts.push((decimal(number)?, unit.trim().trim_end_matches([',', '.']).trim_end()));
        rest = after;
    }
    ensure!(!parts.is_empty(), "an amount is missing");
    Ok(parts)
}

fn decimal(text: &str) -> Result<Ratio> {
    ensure!(!text.contains(','), "\"{text}\" could be read two ways; use a point for decimals, and no commas");
    let number = Formula::parse(text, &[]).map_err(|_| fault!("\"{text}\" is not a number, or is too large"))?;
    Ok(number.value(|_| 0.into()))
}

/// A unit's spellings, the usual one first, and its size.
pub type Unit<'a> = (&'a [&'a str], i64);

/// Adds up an amount in the smallest of `units`, to the nearest whole one.
pub fn measured(text: &str, kind: &str, units: &[Unit]) -> Result<i64> {
    let mut total = Ratio::from(0);
    for (number, typed) in measures(text)? {
        let singular = typed.strip_suffix(['s', 'S']).filter(|stem| stem.len() > 1).unwrap_or(typed);
        let Some((_, size)) = units.iter().find(|(names, _)| names.iter().any(|name| same(name, singular))) else {
            let usual = either(units.iter().map(|(names, _)| names[0]));
            ensure!(!typed.is_empty(), "\"{text}\" needs a unit of {kind}: {usual}");
            let all: Vec<_> = units.iter().flat_map(|(names, _)| names.iter().copied()).collect();
            let near = nearest(typed, &all)
                .filter(|near| near.len() > 2)
                .map(|near| format!(" (did you mean \"{near}\"?)"))
                .unwrap_or_default();
            return Err(fault!("\"{typed}\" is not a unit of {kind}{near}; use {usual}"));
        };
        total = total + number * Ratio::from(*size);
    }
    Ok(total.round())
}

/// A whole number within `range`; a trailing `%` is allowed.
pub fn whole(text: &str, range: std::ops::RangeInclusive<i32>) -> Result<i32> {
    let number = text.trim().trim_end_matches('%').trim_end().parse().ok().filter(|number| range.contains(number));
    number.ok_or_else(|| fault!("\"{text}\" should be a whole number from {} to {}", range.start(), range.end()))
}

/// A length, to the millimetre.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct Distance {
    pub millimetres: i64,
}

single!(Distance, "a distance", "string");

impl Distance {
    pub fn metres(self) -> Ratio {
        Ratio::new(self.millimetres, 1000)
    }
}

impl std::str::FromStr for Distance {
    type Err = Fault;

    fn from_str(text: &str) -> Result<Self> {
        const UNITS: &[Unit] = &[
            (&["km", "kilometre", "kilometer"], 1_000_000),
            (&["m", "metre", "meter"], 1000),
            (&["mi", "mile"], 1_609_344),
            (&["ft", "foot", "feet"], 305),
        ];
        let millimetres = measured(text, "distance", UNITS)?;
        ensure!(millimetres <= FARTHEST * 1000, "{text} is past the limit of {} km", FARTHEST / 1000);
        Ok(Self { millimetres })
    }
}

impl TryFrom<String> for Distance {
    type Error = Fault;

    fn try_from(text: String) -> Result<Self> {
        text.parse()
    }
}

impl From<Distance> for String {
    fn from(distance: Distance) -> Self {
        format!("{}m", distance.metres())
    }
}

impl fmt::Display for Distance {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self.millimetres {
            ..1_000_000 => write!(f, "{} m", self.metres()),
            far => write!(f, "{} km", Ratio::new((far + 5000) / 10_000, 100)),
        }
    }
}

/// An exact quantity that may have a fraction, such as 1.5 ENC.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Quantity(pub Ratio);

single!(Quantity, "a number", ["number", "string"]);

impl Default for Quantity {
    fn default() -> Self {
        Self(0.into())
    }
}

impl std::str::FromStr for Quantity {
    type Err = Fault;

    fn from_str(text: &str) -> Result<Self> {
        let number = decimal(text.trim())?;
        ensure!(number >= 0.into() && number <= i64::from(MOST).into(), "\"{text}\" should be from 0 to {MOST}");
        Ok(Self(number))
    }
}

impl Serialize for Quantity {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(&self.0)
    }
}

impl<'de> Deserialize<'de> for Quantity {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        struct Number;

        impl Visitor<'_> for Number {
            type Value = Quantity;

            fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
                f.write_str("a number")
            }

            fn visit_str<E: de::Error>(self, text: &str) -> Result<Quantity, E> {
                text.parse().map_err(E::custom)
            }

            fn visit_i64<E: de::Error>(self, number: i64) -> Result<Quantity, E> {
                self.visit_str(&number.to_string())
            }

            fn visit_f64<E: de::Error>(self, number: f64) -> Result<Quantity, E> {
                self.visit_str(&number.to_string())
            }
        }

        deserializer.deserialize_any(Number)
    }
}

/// Brings a rolled or computed figure within [`MOST`], so that sums of them cannot overflow.
pub fn bounded(figure: i64) -> i32 {
    figure.clamp((-MOST).into(), MOST.into()) as i32
}
