//! What the wind does to footing, missiles and sight.

use astragal_dice::chance::{Chance, Log};
use schemars::JsonSchema;
use serde::Deserialize;

use crate::checks::Multiple;
use crate::clock::Due;
use crate::effects::{Effect, Target};
use crate::formula::{Formula, ratio, scope};
use crate::weather::OfWind;
use crate::{Actor, Figure, Name, Note, Outcome};

scope!(InWind, personal: true, "flying");

#[derive(Debug, Deserialize, JsonSchema)]
pub struct Winds {
    /// The wind STR at which someone starts to find it hard to move; `flying` is 1 or 0.
    pub footing: Formula<InWind>,
    /// What strong winds call for, from the weakest; only the strongest that applies is rolled.
    pub gusts: Vec<Gust>,
    /// Taken off the chance of a missile beyond point-blank range.
    pub missiles: Formula<OfWind>,
    /// The most that blown dust or snow takes from sight, as a percentage of it.
    pub sight: Formula<OfWind>,
}

#[derive(Debug, Deserialize, JsonSchema)]
pub struct Gust {
    /// The least wind that is such a gust, in multiples of someone's footing.
    pub from: i32,
    /// The gust troubles any move, and not only a quick or complex one.
    #[serde(default)]
    pub any_move: bool,
    /// The rolls against the gust, from the least to the worst that can happen.
    pub rolls: Vec<Upset>,
}

#[derive(Debug, Deserialize, JsonSchema)]
pub struct Upset {
    /// The roll that withstands the wind.
    pub roll: Multiple,
    /// The word for someone who misses it.
    pub or_be: Name,
}

/// A try at moving in the wind.
#[derive(Clone, Debug)]
pub struct Move {
    /// Today's, when left out.
    pub wind: Option<i32>,
    pub quick: bool,
    pub flying: bool,
}

/// A way in which today's wind bears on a check.
#[derive(Clone, Copy, Debug)]
pub enum Windage {
    Missile,
    Sight,
}

const STEADY: Outcome = "steady";

impl Figure<'_> {
    fn wind(self) -> i32 {
        self.sky.map_or(0, |sky| sky.wind)
    }

    /// What the wind adds to a chance, which is never more than nothing.
    pub(crate) fn windage(self, windage: Windage, chance: i32) -> i32 {
        let (effects, wind) = (&self.rules.weather.effects, [ratio(self.wind())]);
        match windage {
            Windage::Missile => -effects.missiles.given(&wind),
            Windage::Sight => -(chance.saturating_mul(effects.sight.given(&wind)) / 100),
        }
    }
}

impl<C: Chance, L: Log<Note>> Actor<'_, C, L> {
    pub(crate) fn brave_wind(&mut self, &Move { wind, quick, flying }: &Move) -> Outcome {
        if let Some(unable) = self.unable() {
            return unable;
        }
        let effects = &self.rules.weather.effects;
        let wind = wind.unwrap_or_else(|| self.figure().wind());
        let footing = effects.footing.of(self.figure(), &[ratio(flying)]);
        let gust =
            effects.gusts.iter().rfind(|gust| wind >= gust.from.saturating_mul(footing) && (quick || gust.any_move));
        let mut outcome = STEADY;
        for Upset { roll, or_be } in gust.iter().flat_map(|gust| &gust.rolls) {
            let target = self.figure().multiple(roll, &[]);
            let roll = self.attempt(&format_args!("wind ({or_be})"), target.chance());
            self.note(|me| format!("{me}, against being {or_be} ({target}): {roll}."));
            if !roll.made {
                outcome = or_be.as_str();
            }
        }
        if outcome != STEADY {
            let effect = Effect { label: Name::new(outcome), target: Target::Nothing, amount: 0 };
            self.condition.schedule(self.next_round(), Due::Expire(effect));
        }
        self.tell(|me| format!("In a wind of STR {wind}, against a footing of {footing}, {me} is {outcome}."));
        outcome
    }
}
