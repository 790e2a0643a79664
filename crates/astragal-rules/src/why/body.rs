//! Hit points, armour, the damage bonus and fatigue.

use astragal_dice::Dice;

use super::working::quoted;
use super::{Amount, Part, Why};
use crate::Name;
use crate::amount::bounded;
use crate::condition::Mark;
use crate::effects::Target;
use crate::fatigue::Cause;
use crate::formula::ratio;
use crate::gear::Store;
use crate::profile::Piece;
use crate::wounds::{Kept, Site};

impl Why<'_> {
    pub(super) fn max_hp(&self) -> Part {
        let (me, species) = (self.me, self.sheet.species);
        let (formula, key) = (&me.rules.characters.hit_points, ("characters.hit_points", &[][..]));
        let parts = match (self.sheet.hp, me.profile.sheet.hp) {
            (Some(stated), _) => vec![Part::written("as written", stated), self.drift("the formula", key, formula)],
            (None, Some(own)) => vec![
                self.ruled(format_args!("for a {species}"), own, ("characters.species.*.hit_points", &[species])),
                self.drift("the usual formula", key, formula),
            ],
            (None, None) => vec![self.whole("by the rule", key, formula, &[])],
        };
        Part::total("hit points at most", parts).comes_to(me.max_hp(), Some(0))
    }

    pub(super) fn hp(&self) -> Part {
        let me = self.me;
        let pooled =
            me.condition.wounds.iter().filter(|it| me.rules.wounds.kept != Kept::Locations || it.site == Site::General);
        let wounds = pooled.map(|wound| self.wound(wound.site));
        let wasted =
            Store::ALL.into_iter().zip(me.condition.wasted).map(|(store, lost)| Part::played(store.want(), -lost));
        Part::total("hit points", [self.max_hp().called("at most")]).and(wounds).and(wasted).comes_to(me.hp(), None)
    }

    fn wound(&self, site: Site) -> Part {
        let wound = self.me.condition.wound(site);
        let soft = if wound.soft > 0 { format!(" ({} non-lethal)", wound.soft) } else { String::new() };
        match site {
            Site::At(location) => Part::played(format_args!("damage to the {location}{soft}"), -wound.damage),
            Site::General => Part::played(format_args!("general damage{soft}"), -wound.damage),
        }
    }

    pub(super) fn location_max_hp(&self, location: Name) -> Part {
        let (me, species, row) = (self.me, self.sheet.species, &self.me.body()[location]);
        let start = match (row.hp, me.species().locations.get(location).and_then(|it| it.hp)) {
            (Some(hp), _) => self.of_location(location, "hp", hp),
            (None, Some(hp)) => self.ruled(
                format_args!("for a {species}"),
                hp,
                ("characters.species.*.locations.*.hp", &[species, location]),
            ),
            (None, None) => self
                .whole(
                    "by the rule",
                    ("wounds.parts.*.hp", &[row.part.0]),
                    &me.part(location).hp,
                    &[ratio(me.max_hp())],
                )
                .reading("max_hp", || self.max_hp()),
        };
        Part::total(
            format_args!("{location}: hit points at most"),
            [start, Part::written("toughness", self.sheet.toughness)],
        )
        .comes_to(me.location_max_hp(location), Some(1))
    }

    pub(super) fn location_hp(&self, location: Name) -> Part {
        let parts = [self.location_max_hp(location).called("at most"), self.wound(Site::At(location))];
        Part::total(format_args!("{location}: hit points"), parts).comes_to(self.me.location_hp(location), None)
    }

    /// A figure that a location states, in a body of their own or in their species'.
    fn of_location(&self, location: Name, key: &str, value: i32) -> Part {
        let body = self.me.profile.body;
        match self.sheet.locations.is_empty() {
            true => self.ruled(
                format_args!("for a {body} body"),
                value,
                (&format!("wounds.bodies.*.*.{key}"), &[body, location]),
            ),
            false => Part::written("as written", value),
        }
    }

    fn piece(&self, piece: &Piece, points: impl Into<Amount>) -> Part {
        match self.thing(piece.item).filter(|thing| thing.armour.is_none()) {
            Some(thing) => self.ruled(piece.item, points, ("gear.items.*.armour", &[thing.kind()])),
            None => Part::written(piece.item, points),
        }
    }

    pub(super) fn armour(&self, site: Site) -> Part {
        let me = self.me;
        let worn = me.piece_over(site).into_iter().flat_map(|piece| {
            let whole = piece.points.as_constant().map_or(i32::MAX, |points| bounded(points).max(0));
            [
                self.piece(piece, piece.points.clone()),
                Part::played("eaten away", -me.corrosion(piece.item, site).min(whole)),
            ]
        });
        let added =
            me.profile.worn.iter().filter(|it| it.adds).map(|piece| self.piece(piece, bounded(piece.points.max())));
        let parts: Vec<_> =
            worn.chain(added).chain(self.natural_armour(site)).filter(|it| it.value != Amount::ZERO).collect();
        let label = if let Site::At(location) = site { format!("{location}: armour") } else { "armour".to_owned() };
        match parts.is_empty() {
            true => Part::total(label, [Part::written("none is worn there", 0)]),
            false => Part::total(label, parts),
        }
    }

    fn natural_armour(&self, site: Site) -> Vec<Part> {
        let (me, species) = (self.me, self.sheet.species);
        let location = if let Site::At(location) = site { Some(location) } else { None };
        let own = location.and_then(|location| Some(self.of_location(location, "armour", me.body()[location].armour?)));
        let printed = location.and_then(|location| {
            let hide = me.species().locations.get(location)?.hide?;
            Some(self.ruled("hide", hide, ("characters.species.*.locations.*.hide", &[species, location])))
        });
        let hide = (own.or(self.sheet.armour.map(|points| Part::written("as written", points))).or(printed))
            .unwrap_or_else(|| self.ruled("hide", me.species().hide, ("characters.species.*.hide", &[species])));
        let scales = me.condition.marks.iter().filter_map(|(mark, _)| match *mark {
            Mark::Scaled { disease, location } if site == Site::At(location) => {
                let points = me.rules.hazards.disease.kinds[disease].scales?;
                Some(self.ruled(disease, points, ("hazards.disease.kinds.*.scales", &[disease])))
            }
            _ => None,
        });
        Part::total("", [hide]).and(scales).comes_to(me.natural_armour(site), None).parts
    }

    /// Magical armour, if they have any.
    pub(super) fn protection(&self) -> Option<Part> {
        let each = self.each_effect(|me| me.boost(Target::Protection)).into_iter().filter(|(_, adds)| *adds != 0);
        let parts: Vec<_> = each.map(|(effect, adds)| self.effect(effect, adds, "protection", &[])).collect();
        (!parts.is_empty())
            .then(|| Part::total("magical protection, besides", parts).comes_to(self.me.protection(), Some(0)))
    }

    pub(super) fn damage_bonus(&self) -> Part {
        let (me, table, bonus) = (self.me, &self.me.rules.characters.damage_bonus, self.me.damage_bonus());
        if self.sheet.damage_bonus.is_some() {
            return Part::written("damage bonus", bonus);
        }
        let build = table.by.of(me, &[]);
        let band = table.bands.iter().position(|band| build <= band.up_to);
        let rules = match band.zip(self.node(("characters.damage_bonus.bands", &[]))) {
            Some((at, _)) if table.bands[at].dice != bonus && bonus == Dice::constant(0) => Vec::new(),
            Some((at, (key, bands))) => quoted(format!("{key}[{}]", at + 1), &bands.items()[at]),
            None => self.cite("characters.damage_bonus.beyond", &[]),
        };
        let by = self.whole("looked up by", ("characters.damage_bonus.by", &[]), &table.by, &[]);
        Part::new("damage bonus", bonus).under(rules).given([by])
    }

    pub(super) fn fatigue(&self) -> Part {
        let me = self.me;
        let causes = me.condition.fatigue.iter().map(|lost| {
            Part::played(
                if lost.cause == Cause::Other { "imposed" } else { lost.cause.word() },
                i32::from(lost.classes),
            )
        });
        (Part::total("classes of fatigue", causes).comes_to(me.classes_lost() as i32, None))
            .worked(me.class())
            .under(self.cite("fatigue.levels.*", &[me.fatigue().0]))
    }

    pub(super) fn fatigue_roll(&self) -> Part {
        let (me, roll, burden) = (self.me, &self.me.rules.fatigue.roll, self.me.burden());
        let enc = || self.of_load("ENC", ("load.enc", &[]), &me.rules.load.enc, Self::exact);
        let given = [burden.enc, ratio(me.routine.mounted)];
        let times = self.whole("times", ("fatigue.roll.times", &[]), &roll.times, &given).reading("ENC", enc);
        (self.ruled("Fatigue Roll", me.fatigue_roll().chance(), ("fatigue.roll.of", &[])))
            .worked(me.fatigue_roll())
            .given([self.score(roll.of.0), times])
    }
}
