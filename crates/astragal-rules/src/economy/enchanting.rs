//! What it takes to enchant something.

use astragal_dice::Ratio;
use schemars::JsonSchema;
use serde::Deserialize;

use super::Sum;
use crate::amount::bounded;
use crate::calendar::Span;
use crate::formula::ratio;
use crate::table::row_name;
use crate::{Name, Table};

row_name!(ServiceName, "@economy.services");

#[derive(Debug, Deserialize, JsonSchema)]
pub struct Enchanting {
    /// What is put before the name of enchanted metal.
    pub says: Name,
    /// The characteristic that an enchanter gives up for good.
    pub sacrifice: Name,
    /// The service that prices each point that a hired enchanter gives up.
    pub service: ServiceName,
    /// The time that each point of an enchantment takes.
    pub takes: Span,
    /// The points given up for each point of a spell, by its kind; 1 for a kind left out.
    #[serde(default)]
    pub spells: Table<u8>,
    /// The ENC of metal that one point enchants.
    pub metal_per_point: std::num::NonZeroU32,
    /// What enchanting adds to the price of metal, for each ENC.
    pub metal_price: Sum,
}

impl Enchanting {
    /// The points that it takes to enchant so much metal.
    pub fn points_for(&self, enc: Ratio) -> i32 {
        bounded((enc / ratio(self.metal_per_point.get())).ceil()).max(1)
    }
}
