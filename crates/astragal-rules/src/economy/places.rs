//! Where things are bought: regions, which set prices, and settlements, which have a thing or don't.

use std::fmt;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::goods::GoodName;
use super::{CoinName, Economy, Ware};
use crate::amount::Quantity;
use crate::name::find;
use crate::rules::Flaw;
use crate::table::row_name;
use crate::{Name, Result};

row_name!(RegionName, "@economy.regions");
row_name!(RarityName, "@economy.rarities");
row_name!(SettlementName, "@economy.settlements");

#[derive(Debug, Default, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Region {
    /// The region's other names.
    pub also: Vec<Name>,
    /// The region that it lies in, and whose prices it shares.
    pub within: Option<RegionName>,
    /// The lands where its own goods count as coming from next door.
    pub near: Vec<RegionName>,
    /// What becomes of anything with metal in it, where metal is scarce.
    pub metal: Option<Remoteness>,
    /// The goods that pass for money there, at their full price.
    pub barter: Vec<GoodName>,
    /// The only coin that is taken there.
    pub coin: Option<CoinName>,
}

/// What it does to goods to be far from where they are made.
#[derive(Clone, Copy, Debug, Deserialize, JsonSchema)]
pub struct Remoteness {
    /// What the price is multiplied by.
    pub times: Quantity,
    /// How hard such goods are to find, at best.
    pub rarity: Option<RarityName>,
}

#[derive(Debug, Default, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Settlement {
    /// Nobody lives there, so there is no board or lodging, and nothing to spend money on.
    pub wild: bool,
}

/// Where the party stands. Until the game master says, everything is to be had at its listed price.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Place {
    pub name: Option<Name>,
    pub settlement: Option<Name>,
    pub region: Option<Name>,
}

/// "Horn Gate, a village in Prax"
impl fmt::Display for Place {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let size = self.settlement.map(|size| match size.as_str().ends_with('s') {
            true => format!("the {size}"),
            false => format!("a {size}"),
        });
        let lies = size.into_iter().chain(self.region.map(|it| it.to_string())).collect::<Vec<_>>().join(" in ");
        match (self.name, lies.is_empty()) {
            (Some(name), _) => write!(f, "{name}, {lies}"),
            (None, true) => f.write_str("no place in particular"),
            (None, false) => f.write_str(&lies),
        }
    }
}

impl Economy {
    pub(super) fn regions_flaw(&self) -> Option<Flaw> {
        let nested =
            |(_, region): &(Name, &Region)| region.within.is_some_and(|it| self.regions[it.0].within.is_some());
        let (name, _) = self.regions.iter().find(nested)?;
        Some((format!("economy.regions.{name}.within"), "must name a region that lies in no other".to_owned()))
    }

    pub fn region(&self, typed: &str) -> Result<Name> {
        crate::ensure!(!self.regions.is_empty(), "these rules have no regions; a house rule can add economy.regions");
        find("region", typed, super::ware::spellings(&self.regions, |region| &region.also))
    }

    /// The region whose prices hold in another.
    fn land(&self, region: Name) -> Name {
        self.regions[region].within.map_or(region, |land| land.0)
    }

    /// What makes a ware dearer or rarer at a place, each with its reason.
    pub(super) fn hardships(&self, ware: &Ware, place: Place) -> Vec<(Remoteness, String)> {
        let Some(here) = place.region.map(|region| self.land(region)) else { return Vec::new() };
        let good = ware.good.map(|good| &self.goods[good]);
        let metal = self.regions[here].metal.filter(|_| good.is_some_and(|good| good.metal));
        let home = ware.tags.from.or(good.and_then(|good| Some(good.from?.0))).map(|home| self.land(home));
        let imported = home.filter(|home| *home != here).and_then(|home| {
            let remoteness = if self.regions[home].near.contains(&RegionName(here)) { self.near } else { self.far };
            Some((remoteness?, format!("from {home} to {here}")))
        });
        metal.map(|metal| (metal, format!("metal in {here}"))).into_iter().chain(imported).collect()
    }

    /// How rare a ware is at a place: as rare as the rarest thing about it.
    pub fn rarity(&self, ware: &Ware, place: Place) -> Name {
        let rarities = (ware.good.and_then(|good| self.goods[good].rarity).into_iter())
            .chain(ware.qualities.iter().filter_map(|quality| self.qualities[*quality].rarity))
            .chain(self.combined.filter(|_| ware.qualities.len() > 1))
            .chain(self.hardships(ware, place).into_iter().filter_map(|(hardship, _)| hardship.rarity));
        self.rarities.nth(rarities.filter_map(|rarity| self.rarities.position(rarity.0)).max().unwrap_or(0)).0
    }

    /// The percent chance that a place has a ware.
    pub fn chance(&self, ware: &Ware, place: Place) -> u8 {
        let chances = &self.rarities[self.rarity(ware, place)];
        place.settlement.map_or(100, |size| chances.get(size).copied().unwrap_or(0).min(100))
    }

    pub fn is_wild(&self, place: Place) -> bool {
        place.settlement.is_some_and(|size| self.settlements[size].wild)
    }

    /// The only coin that a place takes, if it is so particular.
    pub fn coin_at(&self, place: Place) -> Option<Name> {
        Some(self.regions[place.region?].coin?.0)
    }

    /// The goods that pass for money at a place.
    pub fn barter_at(&self, place: Place) -> impl Iterator<Item = Name> {
        place.region.into_iter().flat_map(|region| &self.regions[region].barter).map(|good| good.0)
    }
}
