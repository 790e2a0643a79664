//! Money, and what it buys: goods, services and a way of living.

mod coins;
mod enchanting;
mod goods;
mod living;
mod places;
mod price;
mod services;
mod tab;
mod tags;
mod ware;
mod week;

use astragal_dice::chance::{Ask, Chance, Log};
use astragal_dice::{Dice, Faces};
use schemars::JsonSchema;
use serde::Deserialize;

pub use self::coins::{Coin, CoinName, MOST_COINS, Purse, Sum};
pub use self::enchanting::Enchanting;
pub use self::goods::{Good, Metal, Quality, Sizing, Sort};
pub use self::living::{Keep, Lifestyle, Lodging, Upkeep};
pub use self::places::{Place, Region, Remoteness, Settlement};
pub use self::price::{Dealing, Price};
pub use self::services::{Brief, Service, Standing, Tuition};
pub use self::tab::{Tab, Trace};
pub use self::tags::Tags;
pub use self::ware::Ware;
pub use self::week::{Week, midnights, noons};
use crate::amount::{Quantity, bounded};
use crate::condition::Mark;
use crate::rules::{Flaw, stray};
use crate::{Actor, DONE, Name, Note, Outcome, Rules, Table};

/// It may lie over any core, so it names a core's items, species, spells and diseases loosely, and does without any
/// that the core lacks.
#[derive(Debug, Deserialize, JsonSchema)]
pub struct Economy {
    /// The coins, of which the smallest is worth 1.
    pub coins: Table<Coin>,
    /// The coin that prices are told in, and that a bare number here means.
    pub unit: CoinName,
    /// The coins that a new character has, where the core's own are not in use.
    #[serde(default)]
    pub purse: Table<Dice>,
    /// The share of its price that a thing fetches when it is sold.
    pub resale: Quantity,
    /// The kinds of goods, in the order that a market lists them.
    pub sorts: Table<Sort>,
    /// The price list.
    pub goods: Table<Good>,
    /// The ways in which a thing may be better or worse than usual.
    #[serde(default)]
    pub qualities: Table<Quality>,
    /// How rare a thing is that has more than one quality.
    pub combined: Option<places::RarityName>,
    /// What metal goods may be made of; the listed prices are for the first.
    #[serde(default)]
    pub metals: Table<Metal>,
    /// How the price of fitted goods follows their wearer's size.
    pub sizing: Option<Sizing>,
    /// The lands, each with its own prices and way of paying.
    #[serde(default)]
    pub regions: Table<Region>,
    /// What becomes of a region's own goods in the lands next to it.
    pub near: Option<Remoteness>,
    /// What becomes of a region's own goods in lands that are not next to it.
    pub far: Option<Remoteness>,
    /// The sizes of place; the first is meant when none is named.
    pub settlements: Table<Settlement>,
    /// From the commonest up, the percent chance that each size of place has such a thing; 0 for one left out.
    pub rarities: Table<Table<u8>>,
    /// How long a settlement's answer stands.
    pub restocks: crate::calendar::Span,
    /// Whatever is priced by a formula: teaching, magic, wages, rents and the price of a life.
    #[serde(default)]
    pub services: Table<Service>,
    /// What a buyer may be to whoever serves them.
    #[serde(default)]
    pub standings: Table<Standing>,
    /// What it takes to enchant something.
    pub enchanting: Option<Enchanting>,
    /// The ways of living, from the poorest up.
    pub lifestyles: Table<Lifestyle>,
    /// The places to sleep, for people and for beasts; where one is lacking, the nearest above it in the list is taken.
    #[serde(default)]
    pub lodgings: Table<Lodging>,
    /// How the clock settles the week's accounts.
    pub upkeep: Upkeep,
}

impl Economy {
    pub(crate) fn flaw(&self, _: &Rules) -> Option<Flaw> {
        let flaw = |path: &str, says: &str| Some((format!("economy.{path}"), says.to_owned()));
        if self.coins.rows().all(|coin| coin.worth.get() > 1) {
            return flaw("coins", "needs a coin that is worth 1, to make change with");
        }
        for (at, (name, coin)) in self.coins.iter().enumerate() {
            if let Some((other, _)) = self.coins.iter().take(at).find(|(_, it)| it.mark.is(coin.mark.as_str())) {
                return flaw(&format!("coins.{name}.mark"), &format!("is the {other}'s too; give each coin its own"));
            }
        }
        if self.settlements.is_empty() || self.rarities.is_empty() {
            return flaw("settlements", "and economy.rarities each need a row");
        }
        let rarity = |(name, chances)| stray(&format!("economy.rarities.{name}"), chances, &self.settlements);
        None.or_else(|| stray("economy.purse", &self.purse, &self.coins))
            .or_else(|| self.rarities.iter().find_map(rarity))
            .or_else(|| self.goods_flaw())
            .or_else(|| self.services_flaw())
            .or_else(|| self.living_flaw())
    }
}

#[derive(Clone, Debug)]
pub enum Cue {
    /// A beast that was written down as average has a characteristic rolled, with so much added to each die.
    Breed { characteristic: Name, added: u8 },
    /// So many points of a characteristic are given up for good.
    Sacrifice { characteristic: Name, points: i32 },
}

/// Dice that each show more than they fell on, though never more than their best face.
struct Favoured<'a, C> {
    chance: &'a mut C,
    ask: Ask<'a>,
    added: u8,
}

impl<C: Chance> Faces for Favoured<'_, C> {
    fn face(&mut self, sides: u32) -> u32 {
        let shown = |face| (face as u32 + u32::from(self.added)).min(sides);
        self.chance.band(self.ask, &Dice::die(sides), shown).outcome
    }
}

impl<C: Chance, L: Log<Note>> Actor<'_, C, L> {
    pub(crate) fn take_trade(&mut self, cue: &Cue) -> Outcome {
        match *cue {
            Cue::Breed { characteristic, added } => self.breed(characteristic, added),
            Cue::Sacrifice { characteristic, points } => self.sacrifice(characteristic, points).unwrap_or(DONE),
        }
    }

    fn breed(&mut self, characteristic: Name, added: u8) -> Outcome {
        let (species, ask) = (self.setting.species(), self.setting.ask(&characteristic));
        let dice = &species.characteristics[characteristic];
        let score = bounded(dice.total(&mut Favoured { chance: self.chance, ask, added })).max(1);
        self.condition.add_mark(Mark::Gained(characteristic), score - species.average(characteristic));
        self.tell(|me| match added {
            0 => format!("{me} has {characteristic} {score} ({dice})."),
            _ => format!("{me} has {characteristic} {score} ({dice}, +{added} on each die)."),
        });
        DONE
    }
}
