//! Printed armour and initiative are totals, which have whatever is worn in them already.

use astragal_dice::Dice;
use astragal_dice::chance::Chance;
use astragal_rules::Figure;
use astragal_rules::formula::ratio;
use astragal_rules::gear::Possession;
use astragal_rules::wounds::{Location, Site};

use super::damage::gap;
use super::{Fitting, look};

/// Everywhere that a blow may land.
pub fn sites(me: Figure) -> Vec<Site> {
    if me.body().is_empty() { vec![Site::General] } else { me.body().names().map(Site::At).collect() }
}

/// All that stops a blow at a site.
pub fn protection(me: Figure, site: Site) -> Dice {
    let fixed = me.natural_armour(site) + me.added_armour();
    let worn = me.piece_over(site).map_or_else(|| Dice::constant(0), |piece| piece.points.clone());
    format!("{worn}+{fixed}").parse().unwrap_or(worn)
}

/// What worn armour takes off the attribute that turns go by.
pub fn hindrance(me: Figure) -> i32 {
    let rank = |armour| me.rules.combat.turns.rank.of(me, &[0, 0, 0, 0, armour].map(ratio));
    rank(0) - rank(me.hindering_armour())
}

impl<C: Chance> Fitting<'_, C> {
    /// Puts on the pack's armour in place of as much of the printed total, unless it would come to more than that.
    pub(super) fn dress(&mut self, pieces: impl Iterator<Item = Possession>) -> Option<()> {
        let rules = self.rules;
        let (sites, body) = look(&self.sheet, rules, |me| (sites(me), me.body().clone()));
        let totals =
            |sheet: &_| look(sheet, rules, |me| sites.iter().map(|it| protection(me, *it)).collect::<Vec<_>>());
        let mut dressed = self.sheet.clone();
        dressed.gear.retain(|thing| thing.armour.is_none());
        pieces.map(|piece| dressed.take(piece).ok()).collect::<Option<()>>()?;
        dressed.armour = Some(0);
        if !body.is_empty() {
            dressed.locations = body.iter().map(|(name, it)| (name, Location { armour: None, ..it.clone() })).collect();
        }
        let hide = |(printed, worn): (&Dice, Dice)| i32::try_from(gap(printed, &worn)?).ok().filter(|it| *it >= 0);
        let hides: Vec<_> = totals(&self.sheet).iter().zip(totals(&dressed)).map(hide).collect::<Option<_>>()?;
        if hides.iter().all(|hide| *hide == hides[0]) {
            dressed.armour = Some(hides[0]);
        } else {
            let own =
                body.iter().zip(hides).map(|((name, it), hide)| (name, Location { armour: Some(hide), ..it.clone() }));
            dressed.locations = own.collect();
        }
        self.sheet = dressed;
        Some(())
    }

    /// Keeps a printed initiative from being hindered a second time, and a rolled hide from hindering at all.
    pub(super) fn unhinder(&mut self) {
        let Some(name) = self.rules.combat.turns.bonus.map(|it| it.0) else { return };
        let (value, lost) = look(&self.sheet, self.rules, |me| (me.attribute(name), hindrance(me)));
        if self.sheet.attributes.get(name).is_some() {
            self.sheet.attributes.insert(name, value + lost);
        } else if lost != 0 && self.sheet.gear.iter().any(|thing| thing.armour.is_some()) {
            self.sheet.attributes.insert(name, value);
        }
    }
}
