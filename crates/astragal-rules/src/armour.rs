//! What stands between someone and damage.

use astragal_dice::chance::{Chance, Log};

use crate::amount::bounded;
use crate::condition::Mark;
use crate::effects::Target;
use crate::profile::Piece;
use crate::wounds::{Kept, Location, Site};
use crate::{Actor, DONE, Figure, Name, Note, Outcome, REFUSED, Rules, Setting, Sheet};

impl Sheet {
    /// Whether they have any armour besides what they wear.
    pub fn has_hide(&self, rules: &Rules) -> bool {
        let species = &rules.characters.species[self.species];
        let at = |(name, location): (Name, &Location)| {
            let usual = || species.locations.get(name)?.hide;
            location.armour.or(self.armour).or_else(usual).unwrap_or(species.hide)
        };
        match rules.wounds.kept {
            Kept::Pool => self.armour.unwrap_or(species.hide) > 0,
            _ => self.body(rules).iter().map(at).any(|points| points > 0),
        }
    }
}

impl<'a> Setting<'a> {
    /// The best piece worn over a site; layers don't add up. Without locations, that is the best piece of all.
    pub fn piece_over(&self, site: Site) -> Option<&'a Piece> {
        let covers = |piece: &&Piece| match (site, &piece.covers) {
            (Site::At(location), Some(parts)) => parts.contains(&self.body()[location].part.0),
            _ => true,
        };
        self.profile
            .worn
            .iter()
            .filter(|piece| !piece.adds)
            .filter(covers)
            .max_by_key(|piece| piece.points.min() + piece.points.max())
    }

    /// Whether others can see a location.
    pub(crate) fn shows(&self, location: Name) -> bool {
        self.part(location).visible && self.piece_over(Site::At(location)).is_none()
    }
}

impl Figure<'_> {
    /// What pieces such as a helmet add to whatever else is worn.
    pub fn added_armour(self) -> i32 {
        self.profile.worn.iter().filter(|piece| piece.adds).map(|piece| bounded(piece.points.max())).sum()
    }

    /// Hide and scales, or the armour that their sheet states.
    pub fn natural_armour(self, site: Site) -> i32 {
        let scales = self.condition.marks.iter().filter_map(|(mark, _)| match *mark {
            Mark::Scaled { disease, location } if site == Site::At(location) => {
                self.rules.hazards.disease.kinds[disease].scales
            }
            _ => None,
        });
        let location = if let Site::At(location) = site { Some(location) } else { None };
        let own = location.and_then(|location| self.body().get(location)?.armour).or(self.profile.sheet.armour);
        let usual = || location.and_then(|location| self.species().locations.get(location)?.hide);
        own.or_else(usual).unwrap_or(self.species().hide) + scales.sum::<i32>()
    }

    pub fn corrosion(self, item: Name, site: Site) -> i32 {
        self.condition.mark(Mark::Corroded { item, site })
    }

    /// What armour gives in a vertical fall, unless it has been eaten away.
    pub(crate) fn padding(self, site: Site) -> i32 {
        let left = |piece: &Piece| bounded(piece.points.max()) - self.corrosion(piece.item, site);
        self.piece_over(site).map_or(0, |piece| piece.padding.min(left(piece)).max(0))
    }

    /// The thickest piece that tells on the order of a fight.
    pub fn hindering_armour(self) -> i32 {
        let (sheet, rules) = (&self.profile.sheet, self.rules);
        // A printed figure has the armour that was printed with it counted already.
        let is_printed = rules.combat.turns.bonus.is_some_and(|name| sheet.attributes.get(name.0).is_some());
        let is_listed = |item| sheet.gear.iter().any(|it| it.name == item && rules.gear.items.get(it.kind()).is_some());
        let counted = self.profile.worn.iter().filter(|piece| !is_printed || is_listed(piece.item));
        counted.map(|piece| bounded(piece.points.max())).max().unwrap_or(0)
    }

    /// Magical protection, which counts against every hazard.
    pub fn protection(self) -> i32 {
        self.boost(Target::Protection).max(0)
    }
}

impl<C: Chance, L: Log<Note>> Actor<'_, C, L> {
    /// What the piece worn over a site stops of one blow.
    pub(crate) fn worn_armour(&mut self, site: Site) -> i32 {
        self.piece_over(site).map_or(0, |piece| {
            let points = bounded(self.chance.roll(self.ask(&"armour"), &piece.points));
            (points - self.figure().corrosion(piece.item, site)).max(0)
        })
    }

    /// What their armour stops of one blow, worn and natural, without magic.
    pub(crate) fn armour(&mut self, site: Site) -> i32 {
        self.worn_armour(site) + self.figure().added_armour() + self.figure().natural_armour(site)
    }

    /// Mends a corroded item, or readies a scaled location for healing spells.
    pub(crate) fn repair(&mut self, what: Name) -> Outcome {
        let marks = self.condition.marks.len();
        self.condition.marks.retain(|(mark, _)| !matches!(mark, Mark::Corroded { item, .. } if *item == what));
        if self.figure().is_scaled(what) {
            self.condition.set_mark(Mark::Repaired(what), 1);
        } else if self.condition.marks.len() == marks {
            return self.decline(REFUSED, |me| format!("{me}'s {what} needs no repair."));
        }
        self.tell(|me| format!("{me}'s {what} is repaired."));
        DONE
    }
}
