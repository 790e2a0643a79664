//! The price list, and the ways in which a thing on it may be made.

use schemars::JsonSchema;
use serde::Deserialize;

use super::places::{RarityName, RegionName};
use super::{Economy, Sum, Ware};
use crate::amount::Quantity;
use crate::calendar::Span;
use crate::formula::{Formula, scope};
use crate::gear::head;
use crate::rules::Flaw;
use crate::table::row_name;
use crate::{Name, Rules};

row_name!(SortName, "@economy.sorts");
row_name!(GoodName, "@economy.goods");
row_name!(MetalName, "@economy.metals");
scope!(OfSize, personal: false, "size");
scope!(OfPrice, personal: false, "price");

/// How a word ends, and how its plural does; the first that fits holds.
const ENDINGS: [(&str, &str); 7] =
    [("ss", "sses"), ("s", "s"), ("ch", "ches"), ("sh", "shes"), ("x", "xes"), ("fe", "ves"), ("", "s")];

#[derive(Debug, Default, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Sort {
    /// The price of such goods follows the size of whoever they are for.
    pub fitted: bool,
    /// Nobody will buy such goods back.
    pub unsaleable: bool,
}

#[derive(Debug, Deserialize, JsonSchema)]
pub struct Good {
    /// What kind of thing it is, which says what qualities it can have.
    pub sort: SortName,
    /// What one costs, or the least that it does.
    pub price: Option<Sum>,
    /// The metal of which it is a raw lump of 1 ENC, which sets its price.
    pub raw: Option<MetalName>,
    /// The most that one costs, where the price is a range.
    pub up_to: Option<Sum>,
    /// A better one costs more, with no limit.
    #[serde(default)]
    pub or_more: bool,
    /// The good's other names.
    #[serde(default)]
    pub also: Vec<Name>,
    /// What several are called, where that is not the name with the usual ending.
    pub plural: Option<Name>,
    /// The items of gear that it may be, if not the one of its own name; the first that the core has is taken.
    #[serde(default)]
    pub item: Vec<Name>,
    /// What one weighs, if the core has no such item.
    #[serde(default)]
    pub enc: Quantity,
    /// It has metal in it.
    #[serde(default)]
    pub metal: bool,
    /// The region whose own product it is.
    pub from: Option<RegionName>,
    /// How hard it is to find; the commonest, when left out.
    pub rarity: Option<RarityName>,
    /// It is made to order, and takes this long.
    pub lead: Option<Span>,
    /// A thing that the buyer must own, or a standing activity that they must have.
    pub needs: Option<Name>,
    /// How long it stays fit to use.
    pub keeps: Option<Span>,
    /// It is a beast that joins the party, as the first of these species that the core has.
    #[serde(default)]
    pub species: Vec<Name>,
    /// The hit points of a beast, from its `price` in the usual coin.
    pub hp: Option<Formula<OfPrice>>,
}

#[derive(Debug, Deserialize, JsonSchema)]
pub struct Quality {
    /// The sorts of goods that can have the quality.
    pub of: Vec<SortName>,
    /// What the quality multiplies the price by.
    pub times: Quantity,
    /// The quality's other names.
    #[serde(default)]
    pub also: Vec<Name>,
    /// What it is a grade of; two qualities that share one of these cannot go together.
    #[serde(default)]
    pub grades: Vec<Name>,
    /// How hard the quality is to find, if harder than the plain thing.
    pub rarity: Option<RarityName>,
    /// What it multiplies the damage that breaks a weapon by.
    pub durability: Option<Quantity>,
    /// Added to a weapon's chance to hit.
    #[serde(default)]
    pub attack: i32,
    /// Added to a weapon's damage.
    #[serde(default)]
    pub damage: i32,
    /// Added to each die of a beast's characteristics, up to the die's best face.
    #[serde(default)]
    pub each_die: u8,
    /// What it multiplies the weight by.
    pub weight: Option<Quantity>,
    /// It makes armour over, to be worn as this item is; its name then comes after the armour's.
    pub worn_as: Option<Name>,
}

#[derive(Debug, Deserialize, JsonSchema)]
pub struct Metal {
    /// What 1 ENC of the metal is worth, raw.
    pub worth: Sum,
    /// What it multiplies the cost of the work by; nothing is made of a metal without this.
    pub working: Option<Quantity>,
    /// The metal's other names.
    #[serde(default)]
    pub also: Vec<Name>,
}

#[derive(Debug, Deserialize, JsonSchema)]
pub struct Sizing {
    /// The characteristic that is someone's size.
    pub by: Name,
    /// What a size multiplies the price by.
    pub times: Formula<OfSize>,
}

impl Economy {
    pub(super) fn goods_flaw(&self) -> Option<Flaw> {
        let good = |(name, good): (Name, &Good)| {
            let unpriced = good.price.is_none() && good.raw.is_none();
            let flaw = unpriced.then(|| (format!("economy.goods.{name}"), "needs a price".to_owned()));
            flaw.or_else(|| self.sums_flaw(format_args!("goods.{name}"), good.price.iter().chain(&good.up_to)))
        };
        let metal = |(name, metal): (Name, &Metal)| self.sums_flaw(format_args!("metals.{name}"), [&metal.worth]);
        None.or_else(|| self.goods.iter().find_map(good))
            .or_else(|| self.metals.iter().find_map(metal))
            .or_else(|| self.regions_flaw())
    }

    /// What the list asks for a good.
    pub fn listed(&self, good: &Good) -> i64 {
        good.price.as_ref().or(good.raw.map(|metal| &self.metals[metal.0].worth)).map_or(0, |sum| self.sum(sum))
    }

    /// "60 L", "40 g to 80 g", "250 g or more"
    pub fn range(&self, good: &Good) -> String {
        let most = good.up_to.as_ref().map(|most| format!(" to {}", self.told(self.sum(most)))).unwrap_or_default();
        format!("{}{most}{}", self.told(self.listed(good)), if good.or_more { " or more" } else { "" })
    }
}

impl Rules {
    /// The core's item whose figures a good has.
    pub fn item_for(&self, good: Name) -> Option<Name> {
        let names = self.economy.goods[good].item.iter().copied().chain([good]);
        names.into_iter().find_map(|name| self.gear.spelt(name.as_str()))
    }

    /// The good that one of the core's items is sold as: the first with its figures.
    pub fn good_for(&self, item: Name) -> Option<Name> {
        self.economy.goods.names().find(|good| self.item_for(*good) == Some(item))
    }

    /// What a plain one of a good is called on a sheet.
    pub fn carried_as(&self, good: Name) -> Name {
        self.item_for(good).filter(|item| self.good_for(*item) == Some(good)).unwrap_or(good)
    }

    /// The species of a good that is a beast with a sheet of its own.
    pub fn species_for(&self, good: Name) -> Option<Name> {
        self.economy.goods[good].species.iter().find_map(|name| self.characters.species.spelt(name.as_str()))
    }

    /// So many of something on a sheet, in words: "1 dagger", "3 casks of wine", "2 bundles of 20 arrows".
    pub fn so_many(&self, count: u32, name: Name) -> String {
        let Some(Ok(ware)) = Ware::read(name.as_str(), self) else { return format!("{count} {name}") };
        let (good, item) = (ware.listing(&self.economy), self.gear.item(ware.item.unwrap_or(name)));
        match item.bundle {
            Some(pieces) if count == 1 => return format!("{pieces} {name}"),
            Some(pieces) => return format!("{count} bundles of {pieces} {name}"),
            None => {}
        }
        let (head, rest) = head(name.as_str());
        let is_stuff = item.store.is_some()
            || (item.armour.is_some() && !item.helmet)
            || good.is_some_and(|good| good.raw.is_some());
        let ending = |one: &str, many: &str| head.strip_suffix(one).map(|stem| format!("{stem}{many}"));
        let own = ware.good.zip(good.and_then(|good| good.plural));
        let usual = || ENDINGS.iter().find_map(|(one, many)| ending(one, many));
        let plural = own.and_then(|(one, many)| ending(one.as_str(), many.as_str())).or_else(usual);
        format!("{count} {}{rest}", plural.as_deref().filter(|_| count != 1 && !is_stuff).unwrap_or(head))
    }

    /// What spoils, by its name on a sheet, and how long it keeps.
    pub fn perishables(&self) -> impl Iterator<Item = (Name, Span)> {
        self.economy.goods.iter().filter_map(|(name, good)| good.keeps.map(|keeps| (self.carried_as(name), keeps)))
    }
}
