//! A group of like dice and its rules.

use crate::limits::MAX_EXPLOSIONS;

/// Like dice, such as `4d6ro1!kh3`.
///
/// The rules apply in that order: a die's first throw may be rerolled, it may then explode, and it is kept or dropped
/// together with its explosions.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Pool {
    pub count: u16,
    pub sides: u32,
    pub reroll: Option<Reroll>,
    pub explodes: bool,
    pub keep: Option<Keep>,
}

/// The faces from `low` to `high` are thrown again: once, or until another shows.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Reroll {
    pub once: bool,
    pub low: u32,
    pub high: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Keep {
    pub highest: bool,
    pub count: u16,
}

/// The values from `low` to `high`, each of the same weight.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Band<W> {
    pub low: u32,
    pub high: u32,
    pub weight: W,
}

impl Reroll {
    pub fn covers(self, face: u32) -> bool {
        (self.low..=self.high).contains(&face)
    }

    pub fn width(self) -> u32 {
        self.high - self.low + 1
    }
}

impl Pool {
    pub fn plain(count: u16, sides: u32) -> Self {
        Self { count, sides, reroll: None, explodes: false, keep: None }
    }

    /// Whether each die is thrown just once.
    pub fn has_plain_dice(&self) -> bool {
        self.reroll.is_none() && !self.explodes
    }

    /// How many dice count toward the total.
    pub fn kept(&self) -> u16 {
        self.keep.map_or(self.count, |keep| keep.count)
    }

    /// The faces that one die can show once its rerolls are over, in ascending order.
    pub fn first_faces(&self) -> impl Iterator<Item = Band<u64>> {
        // With no reroll, an empty band past the last face leaves only the first of the three.
        let Reroll { once, low, high } =
            self.reroll.unwrap_or(Reroll { once: false, low: self.sides + 1, high: self.sides });
        let width = u64::from(high + 1 - low);
        let (rerolled, other) = if once { (width, width + u64::from(self.sides)) } else { (0, 1) };
        [(1, low - 1, other), (low, high, rerolled), (high + 1, self.sides, other)]
            .into_iter()
            .map(|(low, high, weight)| Band { low, high, weight })
            .filter(|band| band.low <= band.high && band.weight > 0)
    }

    /// Whether a die can really explode, which `1d6rr6!` cannot.
    pub fn can_explode(&self) -> bool {
        self.explodes && !self.never_shows(self.sides)
    }

    /// The least and the most that one die can come to.
    #[inline]
    pub fn die_bounds(&self) -> (u32, u32) {
        let (mut least, mut most) = (1, self.sides);
        if let Some(reroll) = self.reroll {
            least = if self.never_shows(least) { reroll.high + 1 } else { least };
            most = if self.never_shows(most) { reroll.low - 1 } else { most };
        }
        if self.can_explode() {
            least += u32::from(least == self.sides);
            most *= MAX_EXPLOSIONS + 1;
        }
        (least, most)
    }

    fn never_shows(&self, face: u32) -> bool {
        self.reroll.is_some_and(|reroll| !reroll.once && reroll.covers(face))
    }
}
