//! A forecast as it is given out.

use astragal_rules::Name;
use indexmap::IndexMap;
use serde::Serialize;

/// The probability of each outcome, in their natural order.
pub type Odds = IndexMap<String, f64>;

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[serde(tag = "method", rename_all = "lowercase")]
pub enum Basis {
    Exact {
        /// The probability of endings too unlikely to follow.
        #[serde(skip_serializing_if = "is_negligible")]
        cut_off: f64,
    },
    Simulated {
        trials: u64,
        /// The widest 95% interval of any figure, either way.
        margin: f64,
    },
}

/// Whether a probability is lost in the rounding of the others.
pub fn is_negligible(probability: &f64) -> bool {
    *probability < 1e-15
}

impl Basis {
    pub(super) fn simulated(trials: u64) -> Self {
        Self::Simulated { trials, margin: astragal_odds::margin(trials) }
    }
}

#[derive(Clone, Debug, Serialize)]
pub struct Forecast {
    #[serde(flatten)]
    pub basis: Basis,
    pub seconds: f64,
    pub result: Odds,
    pub characters: IndexMap<Name, IndexMap<String, Figure>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub party: Option<Party>,
    #[serde(flatten)]
    pub fight: Option<FightOdds>,
    #[serde(flatten)]
    pub dice: Option<DiceOdds>,
    #[serde(skip_serializing_if = "IndexMap::is_empty")]
    pub weather: IndexMap<&'static str, Odds>,
    /// What happens whatever the dice.
    pub text: Vec<String>,
    pub assumes: Vec<String>,
}

impl Forecast {
    pub(crate) fn of_finding(chance: f64, words: String) -> Self {
        let outcomes = [("found", chance), ("not found", 1.0 - chance)].into_iter().filter(|(_, chance)| *chance > 0.0);
        let result = outcomes.map(|(outcome, chance)| (outcome.to_owned(), chance)).collect();
        Self { text: vec![words], ..Self::new(Basis::Exact { cut_off: 0.0 }, result) }
    }

    pub(super) fn new(basis: Basis, result: Odds) -> Self {
        let (characters, weather) = Default::default();
        Self {
            basis,
            seconds: 0.0,
            result,
            characters,
            party: None,
            fight: None,
            dice: None,
            weather,
            text: vec![],
            assumes: vec![],
        }
    }
}

/// The odds of one thing about one character.
#[derive(Clone, Debug, Serialize)]
#[serde(transparent)]
pub struct Figure {
    pub odds: Odds,
    /// Whether it can end otherwise than it began.
    #[serde(skip)]
    pub moves: bool,
}

/// Figures for the party as a whole. Shared weather ties their fates together, so these may be simulated even where
/// each one's own are exact.
#[derive(Clone, Copy, Debug, Serialize)]
pub struct Party {
    #[serde(flatten)]
    pub basis: Basis,
    pub anyone_goes_down: f64,
    pub anyone_dies: f64,
}

#[derive(Clone, Debug, Serialize)]
pub struct FightOdds {
    pub mean_rounds: f64,
    pub tactics: IndexMap<Name, String>,
}

#[derive(Clone, Debug, Serialize)]
pub struct DiceOdds {
    /// How the dice were read.
    pub dice: String,
    pub mean: f64,
    pub deviation: f64,
    pub at_least: Odds,
}
