//! What a stat block prints, whatever it was read from and before any rules are applied to it.

use astragal_dice::Dice;

/// The figures of one foe, or of several who differ only in some numbers.
#[derive(Clone, Debug, Default)]
pub struct Block {
    pub(crate) name: String,
    /// For several, where each has a name.
    pub(crate) names: Vec<String>,
    pub(crate) characteristics: Vec<(String, Score)>,
    pub(crate) hp: Option<Score>,
    pub(crate) attributes: Vec<(&'static str, Score)>,
    /// One for all, or one for each; and so is the armour.
    pub(crate) bonus: Vec<Dice>,
    pub(crate) strike_rank: Option<i32>,
    pub(crate) armour: Vec<Dice>,
    pub(crate) places: Vec<Place>,
    pub(crate) skills: Vec<(String, Score)>,
    /// Each skill that is a style of fighting, with the words that list its weapons.
    pub(crate) styles: Vec<(String, String)>,
    pub(crate) weapons: Vec<Weapon>,
    /// Each list with its label.
    pub(crate) lists: Vec<(List, String, Vec<String>)>,
    /// Keys of a character file, with their values.
    pub(crate) fields: Vec<(String, String)>,
    /// It says that they have no weapons, so their skills imply none.
    pub(crate) unarmed: bool,
    pub(crate) bodiless: bool,
    pub(crate) notes: Vec<String>,
    /// What was not understood.
    pub(crate) unread: Vec<String>,
    /// What could have been read another way.
    pub(crate) doubts: Vec<String>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum List {
    Spells,
    Traits,
    Gear,
}

/// A number, one for each of several people, or a formula with or without its average.
#[derive(Clone, Debug, Default)]
pub(crate) struct Score {
    pub each: Vec<i32>,
    /// Dice, which may name characteristics.
    pub formula: Option<String>,
    /// The number is only what is usual for their kind.
    pub is_average: bool,
    pub most: Option<i32>,
}

impl From<i32> for Score {
    fn from(number: i32) -> Self {
        Self { each: vec![number], ..Self::default() }
    }
}

/// A hit location.
#[derive(Clone, Debug, Default)]
pub(crate) struct Place {
    pub name: String,
    pub roll: Option<(i64, i64)>,
    pub missile: Option<(i64, i64)>,
    pub armour: Option<Score>,
    pub hp: Option<i32>,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Weapon {
    pub name: String,
    pub chance: Option<Score>,
    pub parry: Option<i32>,
    /// Added to its chances of attack and parry.
    pub handicap: i32,
    /// The skill that wields it, where the block names one.
    pub skill: Option<String>,
    /// As printed, perhaps with the bonus or a symbol for it.
    pub damage: Option<String>,
    /// The block says that it takes no bonus.
    pub flat: bool,
    pub strike_rank: Option<i32>,
    pub size: Option<i32>,
    pub ap: Option<i32>,
    pub hp: Option<i32>,
    /// One figure that is its armour points or its hit points, as the game has it.
    pub points: Option<i32>,
    pub natural: bool,
    pub shield: bool,
    /// In metres.
    pub ranges: Vec<i32>,
    /// Its effects, and anything else that is said of it.
    pub remarks: Vec<String>,
}

/// A weapon's size by its letter, from 1 for small; colossal counts as enormous.
pub(crate) fn size_of(word: &str) -> Option<i32> {
    const SIZES: [&str; 6] = ["small", "medium", "large", "huge", "enormous", "colossal"];
    let is = |size: &&str| size.eq_ignore_ascii_case(word) || size[..1].eq_ignore_ascii_case(word);
    SIZES.iter().position(is).map(|at| (at as i32 + 1).min(5))
}

/// The items of a list, split at commas and semicolons outside brackets.
pub(crate) fn items(list: &str) -> Vec<String> {
    let mut depth = 0;
    let splits = |c| {
        depth += i32::from(c == '(') - i32::from(c == ')');
        depth <= 0 && matches!(c, ',' | ';' | '\t')
    };
    let items = list.split(splits).map(|item| item.trim().trim_end_matches('.').replace('\n', " "));
    items.filter(|item| item.contains(char::is_alphanumeric)).collect()
}
