//! A sheet worked out under the rules: everything about someone that a rule reads and never changes.

use astragal_dice::{Dice, Ratio};
use smallvec::SmallVec;

use crate::amount::bounded;
use crate::burden::{Burden, Team};
use crate::gear::Possession;
use crate::wounds::{Kept, Location, Site};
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
    /// In all and for each location, before anything has changed them.
    pub(crate) hit_points: Vec<(Site, i32)>,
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
            hit_points: Vec::new(),
            burden,
            heavy_armour: worn_items().any(|item| item.heavy),
            helmet: worn_items().any(|item| item.helmet),
            shelter: shelter.fold(species.shelter, u8::max),
            sheet,
            characteristics,
            body,
            worn,
        };
        profile.hit_points = profile.written_hit_points(rules);
        profile
    }

    fn written_hit_points(&self, rules: &Rules) -> Vec<(Site, i32)> {
        let (routine, blind) = (&Routine::new(rules.routine.wait), &Blind::default());
        let setting = Setting { rules, profile: self, routine, sky: None, now: 0, blind };
        let me = Figure { setting: &setting, condition: &Condition::default() };
        let locations = self.locations(rules).names().map(|name| (Site::At(name), me.location_max_hp(name)));
        std::iter::once((Site::General, me.max_hp())).chain(locations).collect()
    }

    /// Their locations, of which there are none where wounds are kept in a pool.
    pub fn locations<'r>(&'r self, rules: &'r Rules) -> &'r Table<Location> {
        static NONE: Table<Location> = Table::new();
        if rules.wounds.kept == Kept::Pool { &NONE } else { self.sheet.body(rules) }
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
