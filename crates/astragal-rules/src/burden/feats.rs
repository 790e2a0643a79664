//! How far someone jumps, swims or climbs under their load and armour.

use astragal_dice::Ratio;
use schemars::JsonSchema;
use serde::Deserialize;

use crate::amount::bounded;
use crate::formula::{Formula, ratio, scope};
use crate::wounds::Site;
use crate::{Figure, Name};

scope!(OfFeat, personal: true, "movement", "load", "allowance", "worn", "points");

#[derive(Debug, Deserialize, JsonSchema)]
pub struct Feat {
    /// What the log says before the metres, in words that follow the character's name.
    pub says: Name,
    /// The metres, by `movement` before any `load`; `worn` is the load of armour that is worn for free, and `points` its sum over all locations.
    pub metres: Formula<OfFeat>,
    /// What the log says when the metres come to nothing.
    pub none: Name,
}

impl Figure<'_> {
    pub(crate) fn feat(self, feat: &Feat) -> String {
        let (rules, burden, sheet) = (self.rules, self.burden(), &self.profile.sheet);
        let fresh = self.unladen(rules.combat.movement.attribute.0);
        let movement = self.fatigue().1.movement.as_ref().map_or(fresh, |tired| tired.given(&[ratio(fresh)]));

        let body = rules.characters.species[sheet.species].body.0;
        let free = sheet.gear.iter().filter(|thing| rules.load.worn_is_free && rules.gear.is_worn(thing, body));
        let worn = free.fold(Ratio::ZERO, |sum, it| sum + rules.gear.each(it, body, &self.profile.characteristics));
        let over = |site| Some((self.piece_over(site)?, site));
        let pieces = self.body().names().map(Site::At).filter_map(over);
        let points =
            pieces.map(|(piece, site)| (bounded(piece.points.max()) - self.corrosion(piece.item, site)).max(0));
        let points: i64 = points.map(i64::from).sum();

        match feat.metres.of(self, &[ratio(movement), burden.weight.load, burden.allowance, worn, ratio(points)]) {
            ..=0 => format!("{self} {}.", feat.none),
            metres => format!("{self} {} {metres} m.", feat.says),
        }
    }
}
