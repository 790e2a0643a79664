//! Hit locations and armour.

use astragal_dice::chance::Chance;
use astragal_rules::gear::Possession;
use astragal_rules::sheet::{HIGHEST_SCORE, label};
use astragal_rules::wounds::{Kept, Location, MOST_LOCATIONS, PartName};
use astragal_rules::{Name, Sheet, Table};

use super::{Fitting, look};
use crate::block::Place;
use crate::pattern::pattern;

const SHORT: [(&str, &str); 12] = [
    ("r", "right"),
    ("rt", "right"),
    ("l", "left"),
    ("lt", "left"),
    ("rh", "right hind"),
    ("lh", "left hind"),
    ("rf", "right fore"),
    ("lf", "left fore"),
    ("abd", "abdomen"),
    ("q", "quarters"),
    ("hindq", "hindquarters"),
    ("foreq", "forequarters"),
];

/// Words for a location, and the usual location that it is of one kind with. Any other is a limb, as a tail is.
const KINDS: [(&str, &str); 7] = [
    ("head skull neck", "head"),
    ("abdomen hindbody hindquarters hindquarter belly", "abdomen"),
    ("chest thorax cephalothorax torso body forebody forequarters forequarter trunk shell carapace", "chest"),
    ("wing", "right wing"),
    ("arm hand tentacle pincer claw", "right arm"),
    ("hind rear front fore middle foreleg hindleg", "right hind leg"),
    ("leg foot", "right leg"),
];

fn spelt_out(name: &str) -> String {
    let name = name.to_lowercase().replace(['.', '#'], " ");
    let word = |word| SHORT.iter().find(|(short, _)| *short == word).map_or(word, |(_, long)| *long);
    name.split_whitespace().map(word).collect::<Vec<_>>().join(" ")
}

impl<C: Chance> Fitting<'_, C> {
    /// Whether the block is of something that is not shaped like a person, or has only teeth and claws.
    pub(super) fn is_beast(&self) -> bool {
        let (block, usual) = (self.block, self.sheet.body(self.rules));
        let is_strange = |place: &Place| usual.spelt(&spelt_out(&place.name)).is_none();
        let has_hands = block.weapons.iter().any(|weapon| !super::weapons::is_beastly(&weapon.name));
        let has_arms = block.places.iter().any(|place| pattern!(r"arm\b").is_match(&place.name));
        let is_armed = !block.weapons.is_empty();
        (is_armed && !has_hands) || (block.places.iter().any(is_strange) && !(has_arms && has_hands))
    }

    pub(super) fn body(&mut self) {
        let armour = self.dice("armour", &self.block.armour);
        match armour.as_ref().map(|dice| (dice, dice.as_constant())) {
            Some((_, Some(points))) => self.sheet.armour = Some(points.clamp(0, HIGHEST_SCORE.into()) as i32),
            Some((dice, None)) if self.block.places.iter().all(|place| place.armour.is_none()) => {
                self.sheet.armour = Some(0);
                self.sheet
                    .gear
                    .push(Possession { armour: Some(dice.clone()), ..Possession::new(Name::new("armour"), 1) });
            }
            Some((dice, None)) => self.unused.push(format!("armour {dice}")),
            None => {}
        }
        if self.block.places.len() > MOST_LOCATIONS {
            self.unread
                .push(format!("{} hit locations, of which a body may have {MOST_LOCATIONS}", self.block.places.len()));
        } else if !self.block.places.is_empty() {
            self.sheet.locations = self.locations();
        }
        match self.rules.wounds.kept {
            Kept::Pool => self.pool_armour(),
            Kept::Locations => self.spread_hit_points(),
            Kept::Both => {}
        }
    }

    fn locations(&mut self) -> Table<Location> {
        let (wounds, places) = (&self.rules.wounds, &self.block.places);
        let mut rows: Vec<(Name, Location)> = Vec::new();
        for place in places {
            let spelt = spelt_out(&place.name);
            let usual = wounds.usual_location(&spelt);
            let Some(mut name) = usual.map(|(name, _)| name).or(label(&spelt).ok()) else { continue };
            if rows.iter().any(|(other, _)| *other == name) {
                name = Name::new(&format!("{name} {}", rows.len() + 1));
            }
            let location = Location {
                part: self.part_for(&spelt),
                roll: place.roll.unwrap_or_default(),
                missile: place.missile,
                joins: usual.map(|(_, it)| it.joins.clone()).unwrap_or_default(),
                hp: place.hp.filter(|hp| (1..=HIGHEST_SCORE).contains(hp)),
                armour: place.armour.as_ref().and_then(|score| self.number(&spelt, score)).map(|points| points.max(0)),
            };
            rows.push((name, location));
        }
        // A body of the pack's stands behind locations that have no rolls, or that are only some of its own.
        let has_all = |body: &&Table<Location>| rows.iter().all(|(name, _)| body.get(*name).is_some());
        let usual = std::iter::once(self.sheet.body(self.rules)).chain(wounds.bodies.rows()).find(has_all);
        let faces = wounds.location_die.min()..=wounds.location_die.max();
        let covers = |rows: &[(Name, Location)], missile| {
            faces.clone().all(|face| rows.iter().any(|it| it.1.takes(face, missile)))
        };
        if let Some(usual) = usual {
            let is_partial =
                places.iter().any(|it| it.roll.is_none()) || (rows.len() < usual.len() && !covers(&rows, false));
            if is_partial || rows.iter().all(|(name, it)| it.roll == usual[*name].roll && it.missile.is_none()) {
                let over = |(name, usual): (Name, &Location)| {
                    let own = rows.iter().find(|(other, _)| *other == name).map(|(_, own)| (own.hp, own.armour));
                    let (hp, armour) = own.unwrap_or_default();
                    (name, Location { hp, armour, ..usual.clone() })
                };
                return usual.iter().map(over).collect();
            }
        }
        self.mend_rolls(&mut rows);
        let has_missiles = covers(&rows, true);
        let names: Vec<_> = rows.iter().map(|(name, _)| *name).collect();
        let trunk = rows.iter().max_by_key(|(_, it)| it.hp).map(|(name, _)| *name);
        for (name, location) in &mut rows {
            location.missile = location.missile.filter(|_| has_missiles);
            location.joins.retain(|other| names.contains(other));
            location.joins.extend(trunk.filter(|trunk| location.joins.is_empty() && trunk != name));
        }
        rows.into_iter().collect()
    }

    fn part_for(&self, name: &str) -> PartName {
        let wounds = &self.rules.wounds;
        let whole = wounds.bodies.rows().find(|body| body.len() == 1).filter(|_| self.block.places.len() == 1);
        let has = |words: &str| words.split(' ').any(|word| name.split([' ', '-']).any(|own| own == word));
        let kind = KINDS.iter().find(|(words, _)| has(words)).map_or("tail", |(_, usual)| *usual);
        let own = wounds.usual_location(name).filter(|_| name != "body");
        let usual = whole.map(|body| body.nth(0)).or(own).or_else(|| wounds.usual_location(kind));
        usual.map_or(PartName(wounds.parts.nth(0).0), |(_, location)| location.part)
    }

    /// Gives each face of the die to one location, where the printed rolls overlap, leave gaps or are missing.
    fn mend_rolls(&mut self, rows: &mut [(Name, Location)]) {
        let (first, last) = (self.rules.wounds.location_die.min(), self.rules.wounds.location_die.max());
        let (count, printed) = (rows.len() as i64, rows.iter().all(|(_, it)| it.roll != (0, 0)));
        if printed {
            rows.sort_by_key(|(_, location)| location.roll);
        }
        let (mut next, mut changes) = (first, Vec::new());
        for ((name, location), at) in rows.iter_mut().zip(1..) {
            let end = if printed { location.roll.1 } else { first - 1 + (last - first + 1) * at / count };
            let roll = (next, if at == count { last } else { end.max(next).min(last - (count - at)) });
            if std::mem::replace(&mut location.roll, roll) != roll {
                changes.push(format!("{name} {}-{}", roll.0, roll.1));
            }
            next = next.max(roll.1 + 1);
        }
        if !changes.is_empty() {
            let why = if printed { "overlap or leave a gap" } else { "are not given" };
            self.remarks.push(format!("The rolls for locations {why}, so they are taken as: {}.", changes.join(", ")));
        }
    }

    /// Without locations, the armour that most blows would meet stands for all of it.
    fn pool_armour(&mut self) {
        let armoured = || self.sheet.locations.rows().filter_map(|it| Some((it.armour?, it.roll.1 - it.roll.0 + 1)));
        let faces = |points| armoured().filter(|(other, _)| *other == points).map(|(_, faces)| faces).sum::<i64>();
        if let Some(points) = armoured().map(|(points, _)| points).max_by_key(|points| (faces(*points), *points))
            && self.sheet.armour.is_none()
        {
            self.remarks
                .push(format!("These rules have no hit locations, so the armour is {points}, as on most of them."));
            self.sheet.armour = Some(points);
        }
    }

    /// Where only locations are wounded, a printed total tells by making each of them tougher or frailer.
    fn spread_hit_points(&mut self) {
        let (sheet, rules) = (&self.sheet, self.rules);
        let Some(total) = sheet.hp.filter(|_| sheet.locations.rows().all(|it| it.hp.is_none())) else { return };
        let scaled = look(&Sheet { hp: None, ..sheet.clone() }, rules, |me| {
            let scale = |hp: i32| (2 * i64::from(hp) * i64::from(total) / i64::from(me.max_hp().max(1)) + 1) / 2;
            let hp = |name| Some(scale(me.location_max_hp(name)).clamp(1, HIGHEST_SCORE.into()) as i32);
            let body = me.body().iter().map(|(name, it)| (name, Location { hp: hp(name), ..it.clone() }));
            (me.max_hp() != total && me.body().len() > 1).then(|| body.collect())
        });
        if let Some(scaled) = scaled {
            self.sheet.locations = scaled;
            self.remarks.push(format!("These rules wound locations only, so theirs are scaled to {total} hit points."));
        }
    }
}
