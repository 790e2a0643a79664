//! What can be carried and worn.

use std::num::NonZeroU32;

use astragal_dice::{Dice, Ratio};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::amount::{MOST, Quantity, whole};
use crate::formula::Formula;
use crate::name::find;
use crate::table::row_name;
use crate::wounds::{BodyName, PartName};
use crate::{Name, Result, Table, fault};

row_name!(ItemName, "@gear.items");
row_name!(FitName, "@gear.fits");

#[derive(Debug, Deserialize, JsonSchema)]
pub struct Gear {
    /// The ways in which armour is worn.
    pub fits: Table<Fit>,
    /// Everything that can be carried, worn or fought with.
    pub items: Table<Item>,
}

/// A way of being worn.
#[derive(Debug, Deserialize, JsonSchema)]
pub struct Fit {
    /// The plan of body that such armour is made for.
    pub body: BodyName,
    /// The parts of the body that such armour covers.
    pub covers: Vec<PartName>,
    /// What the ENC of such armour is multiplied by for its wearer.
    pub size: Formula,
}

#[derive(Debug, Default, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Item {
    /// The item's other names.
    pub also: Vec<Name>,
    /// What one of the item weighs.
    pub enc: Quantity,
    /// How many pieces make one of the item, where it is bought, carried and used by the bundle.
    pub bundle: Option<NonZeroU32>,
    /// The dice of damage that make the item a weapon.
    pub damage: Option<Dice>,
    /// The points, or dice, that the item stops when it is worn.
    pub armour: Option<Dice>,
    /// How the armour is worn; over everything, if left out.
    pub fit: Option<FitName>,
    /// The item's armour adds to whatever else is worn, in place of standing by itself.
    pub adds: bool,
    /// The armour that counts in a vertical fall.
    pub padding: i32,
    /// The item is tiring to wear, as heavy armour.
    pub heavy: bool,
    /// The item is tiring to wear, as a helmet.
    pub helmet: bool,
    /// The armour points that make the item a shield.
    pub shield: i32,
    /// The item's level of protection from cold and heat; only the best that someone carries counts.
    pub shelter: u8,
    /// What one of the item provides.
    pub store: Option<Store>,
    /// The unenchanted metal that the item is made of, where that is not the usual one.
    pub metal: Option<Name>,
    /// The weapon has a haft or a shaft of wood, or shoots one, which a fire spell consumes.
    pub wooden: bool,
    /// The skill that wields the item, where that is not its own name.
    pub skill: Option<crate::characters::SkillName>,
    /// How the item fights, as a weapon or a shield.
    pub fights: crate::combat::Arms,
}

/// What one of an item provides: a litre, or a day's ration.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Store {
    /// A litre of water.
    Water,
    /// A day's ration.
    Food,
}

/// A line of someone's gear. Figures given here overrule the pack's, or describe a thing that it doesn't list.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Possession {
    /// What the thing is called.
    pub name: Name,
    /// How many of the thing there are.
    #[serde(default = "one")]
    pub count: u32,
    /// The thing is armour that is carried and not worn.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub packed: bool,
    /// The row of `load.places` that it is stowed in; with none, it is worn or to hand.
    #[serde(default, rename = "in", skip_serializing_if = "Option::is_none")]
    pub place: Option<Name>,
    /// The unenchanted metal that it is made of, where that is not the usual one.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub metal: Option<Name>,
    /// What one weighs, in place of the listed item's ENC.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub enc: Option<Quantity>,
    /// Its dice of damage, in place of the listed item's.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub damage: Option<Dice>,
    /// What it stops, in place of the listed item's armour.
    #[serde(default, alias = "armor", skip_serializing_if = "Option::is_none")]
    pub armour: Option<Dice>,
    /// The listed item whose figures it has, where its own name is another.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub like: Option<Name>,
    /// How it fights, where that differs from the listed item.
    #[serde(default, skip_serializing_if = "crate::combat::Make::is_plain")]
    pub fights: crate::combat::Make,
}

/// Whether a number before these words is a size, as in "10 foot pole", and no count, as in "10 foot soldiers".
fn is_measure(words: &str) -> bool {
    const UNITS: [&str; 16] = [
        "foot", "feet", "ft", "inch", "yard", "metre", "meter", "m", "pint", "quart", "gallon", "litre", "liter",
        "pound", "lb", "oz",
    ];
    let is_unit = |word: &str| UNITS.iter().any(|unit| word.trim_end_matches('.').eq_ignore_ascii_case(unit));
    words.trim().split_once(' ').is_some_and(|(unit, thing)| is_unit(unit) && !head(thing).0.ends_with('s'))
}

fn one() -> u32 {
    1
}

impl Possession {
    pub fn new(name: Name, count: u32) -> Self {
        Self {
            name,
            count,
            packed: false,
            place: None,
            metal: None,
            enc: None,
            damage: None,
            armour: None,
            like: None,
            fights: Default::default(),
        }
    }

    /// The name under which the pack has its figures.
    pub fn kind(&self) -> Name {
        self.like.unwrap_or(self.name)
    }

    /// Splits the count from `12 water`, `water 12` or `water x12`.
    pub fn counted(text: &str) -> Result<(Option<u32>, &str)> {
        // A word such as "2H" or "3m" is part of a name.
        let numeral = |word: &str| {
            word.starts_with(|c: char| c.is_ascii_digit())
                && word.chars().all(|c| c.is_ascii_digit() || ".,".contains(c))
        };
        let text = text.trim();
        let last = text.rsplit_once(' ').map(|(name, count)| (count.trim_start_matches(['x', '×']), name));
        let first = text.split_once(' ').filter(|(_, rest)| !is_measure(rest));
        match first.into_iter().chain(last).find(|(count, _)| numeral(count)) {
            Some((count, name)) => Ok((Some(whole(count, 0..=MOST)? as u32), name.trim())),
            None => Ok((None, text)),
        }
    }

    /// Whether it has figures of its own, and so need not be in the pack.
    pub fn is_described(&self) -> bool {
        self.enc.is_some() || self.damage.is_some() || self.armour.is_some() || self.like.is_some()
    }
}

/// "rope", "2 water"
impl std::fmt::Display for Possession {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        if self.count == 1 { self.name.fmt(f) } else { write!(f, "{} {}", self.count, self.name) }
    }
}

/// Splits a name after the word that takes a plural's ending: "cask", " of wine".
pub(crate) fn head(name: &str) -> (&str, &str) {
    name.split_at([" of ", " ("].iter().filter_map(|word| name.find(word)).min().unwrap_or(name.len()))
}

/// What some words may be the plural of.
pub fn singulars(typed: &str) -> impl Iterator<Item = String> {
    const ENDINGS: [(&str, &str); 6] =
        [("s", ""), ("es", ""), ("ies", "y"), ("ves", "fe"), ("ves", "f"), ("ves", "ff")];
    let (head, rest) = head(typed.trim());
    ENDINGS.into_iter().filter_map(move |(many, one)| Some(format!("{}{one}{rest}", head.strip_suffix(many)?)))
}

impl Gear {
    fn spellings(&self) -> impl Iterator<Item = (&'static str, Name)> {
        let also = self.items.iter().flat_map(|(name, item)| item.also.iter().map(move |word| (word.as_str(), name)));
        self.items.names().map(|name| (name.as_str(), name)).chain(also)
    }

    /// The listed item that `typed` spells in full.
    pub fn spelt(&self, typed: &str) -> Option<Name> {
        self.spellings().find(|(word, _)| crate::name::same(word, typed)).map(|(_, name)| name)
    }

    /// Finds an item among the pack's and those of `owned`.
    pub fn find(&self, typed: &str, owned: &[Possession]) -> Result<Name> {
        let known = || owned.iter().map(|thing| (thing.name.as_str(), thing.name)).chain(self.spellings());
        let singular = singulars(typed).find_map(|one| self.spelt(&one));
        find("item", typed, known())
            .or_else(|fault| singular.ok_or(fault))
            .map_err(|fault| fault!("{fault} (For a thing of your own, give its enc.)"))
    }

    /// Finds one of some things, by its own name or that of the item that it is like. `kind` is for the fault.
    pub fn among<'a>(&self, kind: &str, typed: &str, things: &'a [Possession]) -> Result<&'a Possession> {
        let named = |typed| find(kind, typed, things.iter().map(|thing| (thing.name.as_str(), thing)));
        let called = |typed: &str| things.iter().find(|thing| thing.name.is(typed));
        let exact = called(typed).or_else(|| singulars(typed).find_map(|one| called(&one)));
        let listed = self.find(typed, things).ok();
        let mut alike = things.iter().filter(|thing| Some(thing.kind()) == listed);
        let only = alike.next().filter(|_| alike.next().is_none());
        let spelt = things.iter().find(|thing| Some(thing.name) == listed);
        exact.or(spelt).map_or_else(|| named(typed).or_else(|fault| only.ok_or(fault)), Ok)
    }

    /// Reads an item, with any count.
    pub fn possession(&self, text: &str, owned: &[Possession]) -> Result<Possession> {
        let (count, name) = Possession::counted(text)?;
        let name = self.find(name, owned)?;
        Ok(Possession::new(name, self.meant(name, count.unwrap_or(1))))
    }

    /// The whole bundles of an item that so many pieces take up.
    pub fn bundles(&self, item: Name, pieces: u32) -> u32 {
        self.item(item).bundle.map_or(pieces, |bundle| pieces.div_ceil(bundle.get()))
    }

    /// What a count of something on a sheet means. A sheet counts bundles, but a bundle's worth or more is of pieces.
    pub fn meant(&self, item: Name, count: u32) -> u32 {
        if self.item(item).bundle.is_some_and(|it| count >= it.get()) { self.bundles(item, count) } else { count }
    }

    /// The pack's figures for a thing; blank for one that it doesn't list.
    pub fn item(&self, name: Name) -> &Item {
        static UNLISTED: std::sync::LazyLock<Item> = std::sync::LazyLock::new(Item::default);
        self.items.get(name).unwrap_or(&UNLISTED)
    }

    /// A weapon's own dice.
    pub fn damage<'a>(&'a self, thing: &'a Possession) -> Option<&'a Dice> {
        thing.damage.as_ref().or(self.item(thing.kind()).damage.as_ref())
    }

    pub fn is_armour(&self, thing: &Possession) -> bool {
        thing.armour.is_some() || self.item(thing.kind()).armour.is_some()
    }

    pub fn fit(&self, thing: &Possession) -> Option<&Fit> {
        self.item(thing.kind()).fit.map(|fit| &self.fits[fit.0])
    }

    /// Whether it is armour that is neither put away nor made for another kind of body.
    pub fn is_worn(&self, thing: &Possession, body: Name) -> bool {
        !thing.packed
            && thing.place.is_none()
            && self.is_armour(thing)
            && self.fit(thing).is_none_or(|fit| fit.body.0 == body)
    }

    /// The ENC of one of a thing. Armour that states none is cut to its bearer, if it is for such a body.
    pub fn each(&self, thing: &Possession, body: Name, characteristics: &[i32]) -> Ratio {
        let fit = self.fit(thing).filter(|fit| fit.body.0 == body);
        let size = || fit.map_or(Ratio::ONE, |fit| fit.size.exact(&[], |position| characteristics[position]));
        thing.enc.map_or_else(|| self.item(thing.kind()).enc.0 * size(), |stated| stated.0)
    }
}
