//! Someone's spells and cults, as their sheet shows them.

use astragal_dice::Dice;
use astragal_rules::effects::Target;
use astragal_rules::{Figure, Name, Table};
use serde::Serialize;

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct MagicView {
    /// The room that is left for spells, and for shaping them.
    pub free_mind: Option<i32>,
    pub spells: Table<SpellView>,
    pub cults: Table<Name>,
    pub charms: Table<CharmView>,
    /// The weapons that have spells on them.
    pub enchanted: Table<EnchantedView>,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct SpellView {
    pub kind: Name,
    /// With any from matrices.
    pub points: i32,
    /// What has not been used up.
    pub left: i32,
    pub chance: i32,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct CharmView {
    pub holds: Name,
    pub points: i32,
    /// The magic points in a store.
    pub left: Option<i32>,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct EnchantedView {
    /// Added to the chance to hit.
    pub attack: i32,
    /// Before any bonus for strength.
    pub damage: Dice,
    /// Further missiles.
    pub missiles: u8,
}

impl EnchantedView {
    fn new(me: Figure, spell: Name, weapon: Name) -> Option<Self> {
        let (enchantment, item) =
            (me.rules.magic.spells.get(spell)?.lasting.weapon.as_ref()?, me.rules.gear.item(weapon));
        let described =
            me.profile.sheet.gear.iter().find(|thing| thing.name == weapon).and_then(|it| it.damage.as_ref());
        let own = described.or(item.damage.as_ref())?;
        let edge = me.edge(weapon, own, !enchantment.melee && !item.fights.ranges.is_empty());
        Some(Self { attack: edge.attack, damage: edge.damage_with(own), missiles: edge.missiles })
    }
}

/// "2 of 3", or just "3" when none is gone.
fn share(left: i32, all: i32) -> String {
    if left < all { format!("{left} of {all}") } else { all.to_string() }
}

fn line<T>(rows: &Table<T>, each: impl Fn(Name, &T) -> String) -> String {
    rows.iter().map(|(name, row)| each(name, row)).collect::<Vec<_>>().join(", ")
}

impl MagicView {
    pub fn new(me: Figure) -> Self {
        let known = &me.profile.sheet.magic;
        let spells = me.rules.magic.spells.iter().filter_map(|(name, spell)| {
            let points = known.learnt(name) + known.held(name);
            let view =
                || SpellView { kind: spell.kind, points, left: me.castable(name), chance: me.casting_chance(name) };
            (points > 0).then(|| (name, view()))
        });
        let charms = known.charms.iter().map(|(name, charm)| {
            let left = me.stores().find(|store| store.0 == name).map(|store| store.2);
            (name, CharmView { holds: charm.holds, points: charm.points, left })
        });
        let mut enchanted = Table::new();
        for (effect, _) in me.effects() {
            if let Target::Spell(Some(weapon)) = effect.target
                && let Some(view) = EnchantedView::new(me, effect.label, weapon)
            {
                enchanted.insert(weapon, view);
            }
        }
        Self {
            free_mind: me.free_mind(),
            spells: spells.collect(),
            cults: known.cults.clone(),
            charms: charms.collect(),
            enchanted,
        }
    }

    /// Labelled lines for a sheet.
    pub fn facts(&self) -> Vec<(&'static str, String)> {
        let mut spells = line(&self.spells, |name, it| match it.points {
            1 if it.left == 1 => format!("{name} ({}%)", it.chance),
            points => format!("{name} {} ({}%)", share(it.left, points), it.chance),
        });
        if let Some(free) = self.free_mind.filter(|_| !spells.is_empty()) {
            spells += &format!("; room for {} more", free.max(0));
        }
        let enchanted = |name, it: &EnchantedView| {
            let attack = if it.attack == 0 { String::new() } else { format!(" at {:+}%", it.attack) };
            let missiles = if it.missiles == 0 { String::new() } else { format!(" x{}", i32::from(it.missiles) + 1) };
            format!("{name} {}{missiles}{attack}", it.damage)
        };
        let facts = [vec![("Spells", spells)], self.holdings(), vec![("Enchanted", line(&self.enchanted, enchanted))]];
        facts.concat().into_iter().filter(|(_, text)| !text.is_empty()).collect()
    }

    /// Those of the lines that no secret spell can change.
    pub(super) fn holdings(&self) -> Vec<(&'static str, String)> {
        let charm =
            |name, it: &CharmView| format!("{name} ({} {})", it.holds, share(it.left.unwrap_or(it.points), it.points));
        let cults = line(&self.cults, |cult, rank| format!("{cult} ({rank})"));
        [("Cults", cults), ("Charms", line(&self.charms, charm))]
            .into_iter()
            .filter(|(_, text)| !text.is_empty())
            .collect()
    }
}
