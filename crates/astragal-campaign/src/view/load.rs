//! What someone carries, where, and what it does to them.

use astragal_dice::Ratio;
use astragal_rules::gear::Possession;
use astragal_rules::name::listed;
use astragal_rules::{Figure, Name, Rules, Table};
use serde::Serialize;

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct LoadView {
    /// What load is counted in.
    pub called: Name,
    /// Without what their pack takes off them.
    pub borne: f64,
    pub total: f64,
    pub allowance: f64,
    /// The part of it that is coin.
    pub coins: f64,
    pub step: Name,
    pub effects: Vec<String>,
    /// It costs them movement.
    pub slows: bool,
    /// The next lighter step, and each set of things whose loss would reach it.
    pub lighter: Option<Name>,
    pub drop: Vec<Vec<String>>,
    /// Those in use.
    pub places: Table<PlaceView>,
    pub home: Table<u32>,
    #[serde(skip)]
    home_in_words: Vec<String>,
    /// The money at home, in the smallest coin.
    pub savings: i64,
    pub savings_in_words: String,
    pub gait: Option<Name>,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct PlaceView {
    pub says: Name,
    pub things: Table<u32>,
    #[serde(skip)]
    in_words: Vec<String>,
    pub used: f64,
    /// The most that it takes off them, if it takes any.
    pub holds: Option<f64>,
}

pub(super) fn figure(amount: Ratio) -> f64 {
    (amount * 1000.into()).round() as f64 / 1000.0
}

fn counts<'a>(things: impl Iterator<Item = &'a Possession>) -> Table<u32> {
    things.map(|thing| (thing.name, thing.count)).collect()
}

pub(super) fn lot(name: Name, count: u32, rules: &Rules) -> String {
    if count == 1 { name.to_string() } else { rules.so_many(count, name) }
}

fn lots(things: &Table<u32>, rules: &Rules) -> Vec<String> {
    things.iter().map(|(name, count)| lot(name, *count, rules)).collect()
}

impl LoadView {
    pub(super) fn new(me: Figure) -> Self {
        let (load, sheet, burden, relief) = (&me.rules.load, &me.profile.sheet, me.burden(), me.relief());
        let places = load.places.iter().filter_map(|(name, place)| {
            let things = counts(load.stowed(name, sheet));
            let used = burden.weight.places.get(name).copied().map_or(0.0, figure);
            let holds = place.holds.map(|holds| figure(holds.0));
            let in_words = lots(&things, me.rules);
            (!things.is_empty() || used > 0.0)
                .then_some((name, PlaceView { says: place.says, things, in_words, used, holds }))
        });
        let home = counts(sheet.stored.iter());
        Self {
            called: load.called,
            borne: figure(burden.weight.load),
            total: figure(burden.weight.total),
            allowance: figure(burden.allowance),
            coins: figure(burden.weight.coins),
            step: me.step().0,
            effects: me.load_effects(),
            slows: me.pace() < Ratio::ONE,
            lighter: relief.as_ref().map(|relief| relief.step),
            drop: relief.map(|relief| relief.ways).unwrap_or_default(),
            places: places.collect(),
            home_in_words: lots(&home, me.rules),
            home,
            savings: me.rules.economy.worth(&sheet.savings),
            savings_in_words: me.rules.economy.words(&sheet.savings),
            gait: sheet.gait,
        }
    }

    /// The load and its step, what it does, and what to drop.
    pub fn lines(&self) -> Vec<String> {
        let Self { called, borne, total, allowance, coins, step, .. } = self;
        let remarks = [
            (total != borne).then(|| format!("{total} with what is stowed")),
            (*coins > 0.0).then(|| format!("{coins} in coin")),
            Some(format!("allowance {allowance}")),
        ];
        let remarks = remarks.into_iter().flatten().collect::<Vec<_>>().join("; ");
        let ways = self.drop.iter().map(listed).collect::<Vec<_>>().join(", or ");
        let lines = [
            Some(format!(
                "{called} {borne} ({remarks}): {step}{}",
                self.gait.map(|it| format!(", at a {it}")).unwrap_or_default()
            )),
            (!self.effects.is_empty()).then(|| self.effects.join(", ")),
            self.lighter.filter(|_| !ways.is_empty()).map(|lighter| format!("to be {lighter}, drop {ways}")),
        ];
        lines.into_iter().flatten().collect()
    }

    pub fn stows(&self, thing: Name) -> bool {
        self.places.rows().any(|place| place.things.get(thing).is_some())
    }

    /// What is in each place, and at home.
    pub fn stowage(&self) -> Vec<String> {
        let places = self.places.rows().filter(|place| !place.things.is_empty()).map(|place| {
            let room = place.holds.map(|holds| format!(" ({} of {holds})", place.used)).unwrap_or_default();
            format!("{}{room}: {}", place.says, place.in_words.join(", "))
        });
        let home: Vec<_> = self
            .home_in_words
            .iter()
            .cloned()
            .chain((self.savings > 0).then(|| self.savings_in_words.clone()))
            .collect();
        places.chain((!home.is_empty()).then(|| format!("at home: {}", home.join(", ")))).collect()
    }
}
