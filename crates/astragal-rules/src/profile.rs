//! A sheet worked out under the rules: everything about someone that a rule reads and never changes.

use astragal_dice::{Dice, Ratio};
use smallvec::SmallVec;

use crate::amount::bounded;
use crate::burden::{Burden, Team};
use crate::gear::Possession;
use crate::wounds::{Kept, Location};
use crate::{Blind, Condition, Figure, Name, Routine, Rules, Setting, Sheet, Table};

#[derive(Clone, Debug, PartialEq)]
pub struct Profile {
    pub sheet: Sheet,
    /// In the pack's order, with the species' average for any that the sheet leaves out.
    pub characteristics: SmallVec<[i32; 8]>,
    pub body: Name,
    /// Their load, with their characteristics as written.
    pub burden: Burden,
    /// The armour that they have on.
    pub worn: Vec<Piece>,
    pub heavy_armour: bool,
    pub helmet: bool,
    pub shelter: u8,
    /// Positions among the pack's, since a fight asks for these at every blow.
    pub(crate) traits: Vec<usize>,
    plan: usize,
    /// Their hit points, and each location's figures, before anything has changed them.
    pub(crate) hit_points: Option<i32>,
    pub(crate) limbs: Table<Limb>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Limb {
    pub hp: i32,
    /// A position among the pack's parts.
    pub part: usize,
    /// The least damage that brings it to any stage.
    pub sound: i32,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Piece {
    pub item: Name,
    pub points: Dice,
    pub padding: i32,
    pub adds: bool,
    /// The parts of the body that it covers, or `None` for all.
    pub covers: Option<Vec<Name>>,
}

impl Profile {
    /// Someone on foot. `riders` is what they carry besides their own gear.
    pub fn new(sheet: Sheet, riders: Ratio, rules: &Rules) -> Self {
        Self::in_team(sheet, Team { riders, mount: None }, rules)
    }

    pub fn in_team(mut sheet: Sheet, team: Team, rules: &Rules) -> Self {
        sheet.refit_body(rules);
        let species = &rules.characters.species[sheet.species];
        let stated = |name| sheet.characteristics.get(name).copied().unwrap_or_else(|| species.average(name));
        let characteristics: SmallVec<_> = rules.characters.characteristics.names().map(stated).collect();
        let own_hp = species.hit_points.as_ref().map(|formula| formula.exact(&[], |at| characteristics[at]));
        sheet.hp = sheet.hp.or(own_hp.map(|hp| bounded(hp.round())));
        let burden = Burden::new(&sheet, team, &characteristics, &|position| characteristics[position], rules);
        let body = species.body.0;
        let worn: Vec<_> = sheet.gear.iter().filter_map(|thing| Piece::worn(thing, body, rules)).collect();
        let worn_items = || {
            sheet.gear.iter().filter(|thing| rules.gear.is_worn(thing, body)).map(|thing| rules.gear.item(thing.kind()))
        };
        let shelter = sheet.gear.iter().map(|thing| rules.gear.item(thing.kind()).shelter);
        let mut profile = Self {
            traits: rules.trait_positions(&sheet).collect(),
            plan: rules.wounds.bodies.position(body).unwrap_or(0),
            hit_points: None,
            limbs: Table::new(),
            burden,
            heavy_armour: worn_items().any(|item| item.heavy),
            helmet: worn_items().any(|item| item.helmet),
            shelter: shelter.fold(species.shelter, u8::max),
            sheet,
            characteristics,
            body,
            worn,
        };
        (profile.hit_points, profile.limbs) = profile.as_written(rules);
        profile
    }

    fn as_written(&self, rules: &Rules) -> (Option<i32>, Table<Limb>) {
        let (routine, blind) = (&Routine::new(rules.routine.wait), &Blind::default());
        let setting = Setting { rules, profile: self, routine, sky: None, now: 0, blind };
        let me = Figure { setting: &setting, condition: &Condition::default() };
        let limb = |(name, location): (Name, &Location)| {
            let (hp, part) = (me.location_max_hp(name), rules.wounds.parts.position(location.part.0)?);
            let first = rules.wounds.parts.nth(part).1.stages.iter().map(|stage| stage.at).min();
            Some((name, Limb { hp, part, sound: first.map_or(i32::MAX, |at| at.saturating_mul(hp)) }))
        };
        (Some(me.max_hp()), self.locations(rules).iter().filter_map(limb).collect())
    }

    /// Their locations, of which there are none where wounds are kept in a pool.
    pub fn locations<'r>(&'r self, rules: &'r Rules) -> &'r Table<Location> {
        static NONE: Table<Location> = Table::new();
        match rules.wounds.kept {
            Kept::Pool => &NONE,
            _ if self.sheet.locations.is_empty() => rules.wounds.bodies.nth(self.plan).1,
            _ => &self.sheet.locations,
        }
    }

    /// What they add to a mount's load.
    pub fn as_burden(&self, rules: &Rules) -> Ratio {
        let own = rules.load.creature.exact(&[self.burden.allowance], |position| self.characteristics[position]);
        own.max(Ratio::ZERO) + self.burden.weight.total
    }
}

impl Piece {
    /// The armour that a thing gives, unless it is packed or made for another kind of body.
    pub fn worn(thing: &Possession, body: Name, rules: &Rules) -> Option<Self> {
        let item = rules.gear.item(thing.kind());
        let points = thing.armour.as_ref().or(item.armour.as_ref())?;
        rules.gear.is_worn(thing, body).then(|| Self {
            item: thing.name,
            points: points.clone(),
            padding: item.padding,
            adds: item.adds,
            covers: rules.gear.fit(thing).map(|fit| fit.covers.iter().map(|part| part.0).collect()),
        })
    }
}
