//! A pack's formulas, compiled against the names that each may use.

use std::marker::PhantomData;

use astragal_dice::Ratio;
use serde::{Deserialize, Deserializer, de};

use crate::Figure;
use crate::amount::bounded;
use crate::schema::{formula_of, single};

/// The names that a rule hands to a formula.
pub trait Scope {
    const GIVEN: &'static [&'static str];
    /// Whether the formula is about someone, and so may name their characteristics too.
    const PERSONAL: bool;
}

/// Declares a [`Scope`].
macro_rules! scope {
    ($type:ident, personal: $personal:literal $(, $given:literal)*) => {
        #[derive(Debug)]
        pub struct $type;

        impl $crate::formula::Scope for $type {
            const GIVEN: &'static [&'static str] = &[$($given),*];
            const PERSONAL: bool = $personal;
        }
    };
}
pub(crate) use scope;

scope!(Characteristics, personal: true);

#[derive(Debug)]
pub struct Formula<S = Characteristics>(astragal_dice::Formula, PhantomData<S>);

single!(Formula<S: Scope>, formula_of(S::GIVEN, S::PERSONAL), ["string", "number"]);

impl<S: Scope> Formula<S> {
    /// The exact value, from the scope's names in order and the characteristics by position.
    pub fn exact(&self, given: &[Ratio], characteristic: impl Fn(usize) -> i32) -> Ratio {
        debug_assert_eq!(given.len(), S::GIVEN.len());
        self.0.value(|slot| given.get(slot).copied().unwrap_or_else(|| ratio(characteristic(slot - given.len()))))
    }

    /// The value for someone as they are now, to the nearest whole number.
    pub fn of(&self, figure: Figure, given: &[Ratio]) -> i32 {
        bounded(self.exact(given, |position| figure.characteristic(position)).round())
    }

    /// Whether it has one of its scope's names in it.
    pub(crate) fn reads(&self, name: &str) -> bool {
        self.0.reads(|slot| S::GIVEN.get(slot) == Some(&name))
    }

    /// Its value, if it has no name in it.
    pub(crate) fn constant(&self) -> Option<Ratio> {
        (!self.0.reads(|_| true)).then(|| self.0.value(|_| ratio(0)))
    }

    /// The value of a formula that is about nobody, to the nearest whole number.
    pub fn given(&self, given: &[Ratio]) -> i32 {
        debug_assert!(!S::PERSONAL);
        bounded(self.exact(given, |_| 0).round())
    }
}

pub fn ratio(whole: impl Into<i64>) -> Ratio {
    Ratio::from(whole.into())
}

impl<'de, S: Scope> Deserialize<'de> for Formula<S> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        /// The loader answers this name with the formula's text, then the pack's characteristics.
        #[derive(Deserialize)]
        #[serde(rename = "$formula")]
        struct Written(Vec<String>);

        let Written(words) = Written::deserialize(deserializer)?;
        let (text, characteristics) = words.split_first().ok_or_else(|| de::Error::custom("expected a formula"))?;
        let characteristics = characteristics.iter().map(String::as_str).filter(|_| S::PERSONAL);
        let names: Vec<&str> = S::GIVEN.iter().copied().chain(characteristics).collect();
        let formula = astragal_dice::Formula::parse(text, &names).map_err(de::Error::custom)?;
        Ok(Self(formula, PhantomData))
    }
}
