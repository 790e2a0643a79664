//! All that a player is shown. It has no field for the seed, a note, a timer, a roll or anyone else's figures.

use astragal_rules::combat::Standing;
use astragal_rules::{Name, Result, Rules, Seen, Status, Table};
use serde::Serialize;

use super::magic::SpellView;
use super::overview::order;
use super::sheet::{Pool, Weapon, conditions, untried};
use super::story::{Passage, story};
use super::{DayView, LoadView, LocationView, SheetView};
use crate::Campaign;
use crate::bazaar::Market;
use crate::world::{Id, World};

#[derive(Clone, Debug, Serialize)]
pub struct SeatView {
    pub date: String,
    pub weather: Option<String>,
    pub name: Name,
    pub status: Status,
    /// Why they are down, as far as they can tell.
    pub why: Option<String>,
    pub hp: i32,
    pub max_hp: i32,
    pub locations: Table<LocationView>,
    pub fatigue: String,
    pub load: LoadView,
    /// Symptoms, and never their cause.
    pub conditions: Vec<String>,
    pub characteristics: Table<i32>,
    pub attributes: Table<Pool>,
    pub skills: Table<i32>,
    /// The other skills that they may try.
    pub untried: Table<i32>,
    /// But for those that were earned in secret.
    pub experience_checks: Vec<Name>,
    /// Their chance with each skill that cares for wounds.
    pub care: Table<i32>,
    pub spells: Table<SpellView>,
    /// Their cults and charms, each line with its label.
    pub holdings: Vec<(&'static str, String)>,
    pub weapons: Vec<Weapon>,
    pub damage_bonus: String,
    pub things: Vec<Thing>,
    pub money: String,
    /// The rest of the party.
    pub companions: Vec<Name>,
    /// Where they stand, if they can trade there now.
    pub market: Option<String>,
    pub turn: Option<Turn>,
    /// Newest first.
    pub story: Vec<Passage>,
}

#[derive(Clone, Debug, Serialize)]
pub struct Thing {
    pub name: Name,
    pub count: u32,
    /// With its count: "2 bundles of 20 arrows".
    pub in_words: String,
    pub kept: Kept,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Kept {
    Carried,
    /// In a pack or the like.
    Stowed,
    /// Armour.
    Worn,
    Doffed,
    /// A weapon, which they may have chosen to fight with.
    Sheathed,
    Wielded,
}

/// A fight, as one who is in it sees it.
#[derive(Clone, Debug, Default, Serialize)]
pub struct Turn {
    /// Who acts next, if the party can see them.
    pub next: Option<Name>,
    /// How they themselves are placed: prone, entangled and the like.
    pub state: Vec<String>,
    /// If that is they: whom they can attack or charge, with what, and what else they can do.
    pub targets: Vec<Name>,
    pub charges: Vec<Name>,
    pub weapons: Vec<Name>,
    pub acts: Vec<&'static str>,
}

/// Goods that are to be had where the party stands.
#[derive(Clone, Debug, Serialize)]
pub struct Ware {
    pub name: Name,
    pub sort: &'static str,
    pub price: String,
}

impl Ware {
    /// A service or a beast changes more than the buyer's sheet, so it goes through the game master.
    pub fn all(market: Market, rules: &Rules) -> Vec<Self> {
        let is_goods = |name| rules.economy.goods.get(name).is_some() && rules.species_for(name).is_none();
        let offers = market.offers.into_iter().filter(|it| it.available && it.price.is_some() && is_goods(it.name));
        offers.map(|it| Self { name: it.name, sort: it.sort, price: it.price_in_words }).collect()
    }
}

impl Turn {
    fn new(me: Name, order: &[Standing], world: &World) -> Option<Self> {
        let is_seen = |name: &Name| !world.is_lurking(name.as_str());
        let next = order.iter().find(|it| it.next).map(|it| it.name).filter(is_seen);
        let mine = order.iter().find(|it| it.name == me).filter(|_| !world.is_ambush(world.fighters()))?;
        let state = mine.state.clone();
        if !mine.next {
            return Some(Self { next, state, ..Self::default() });
        }
        let [targets, charges] =
            [&mine.targets, &mine.charges].map(|foes| foes.iter().copied().filter(is_seen).collect());
        Some(Self { next, state, targets, charges, weapons: mine.weapons.clone(), acts: mine.manoeuvres.clone() })
    }
}

fn things(id: Id, view: &SheetView, world: &World, rules: &Rules) -> Vec<Thing> {
    let (sheet, chosen) = (&world.members[&id].sheet, view.tactics.get(Name::new("weapon")));
    let things = sheet.gear.iter().filter(|thing| !rules.gear.item(thing.kind()).fights.natural).map(|thing| {
        let (name, is_armour) = (thing.name, rules.gear.item(thing.kind()).armour.is_some());
        let kept = match rules.gear.damage(thing) {
            _ if view.load.stows(name) => Kept::Stowed,
            _ if is_armour && thing.packed => Kept::Doffed,
            _ if is_armour => Kept::Worn,
            Some(_) if chosen.is_some_and(|chosen| name.is(chosen)) => Kept::Wielded,
            Some(_) => Kept::Sheathed,
            None => Kept::Carried,
        };
        Thing { name, count: thing.count, in_words: super::load::lot(name, thing.count, rules), kept }
    });
    things.collect()
}

impl SeatView {
    /// Nothing, unless that is still one of the party, under that name.
    pub fn new(campaign: &Campaign, id: Id, name: Name) -> Result<Option<Self>> {
        let (rules, state) = (campaign.rules(), campaign.state()?);
        let world = &state.world;
        if !world.members.get(&id).is_some_and(|member| member.sheet.name == name && !member.sheet.npc) {
            return Ok(None);
        }
        let (sheet, mask) = (SheetView::new(id, &state, rules), |name: &str| world.mask(name, rules));
        let (why, conditions, untried) = world.role(id, rules).look(rules, world.now, &state.conditions[&id], |me| {
            let why = me.why_down().filter(|_| !me.condition.dead).map(|why| Seen::from(why).told(mask));
            (why, conditions(me, Some(&mask)), untried(me))
        });
        let chance = |skill| Some((skill, *sheet.skills.get(skill).or(untried.get(skill))?));
        let care = rules.healing.skills.names().filter_map(chance).collect();
        let order = world.fight.as_ref().map(|fight| order(&fight.sides, &state, rules)).transpose()?;
        let place = world.books.place;
        let can_trade = place.settlement.is_some() && !rules.economy.is_wild(place) && order.is_none();
        let is_known = |score: &Name| !world.hides_check(id, *score);

        Ok(Some(Self {
            date: rules.calendar.in_full(world.now),
            weather: world.tracking.weather.then(|| DayView::new(world.today(), world, rules).text),
            things: things(id, &sheet, world, rules),
            name,
            status: sheet.status,
            why,
            hp: sheet.hp,
            max_hp: sheet.max_hp,
            locations: sheet.locations,
            fatigue: sheet.fatigue_in_words,
            load: sheet.load,
            conditions,
            characteristics: sheet.characteristics,
            attributes: sheet.attributes,
            skills: sheet.skills,
            untried,
            experience_checks: sheet.growth.experience_checks.into_iter().filter(is_known).collect(),
            care,
            holdings: sheet.magic.holdings(),
            spells: sheet.magic.spells,
            weapons: sheet.weapons,
            damage_bonus: sheet.damage_bonus,
            money: sheet.money_in_words,
            companions: world.party().filter(|other| *other != id).map(|other| world.name(other)).collect(),
            market: (can_trade && sheet.status == Status::Up).then(|| place.to_string()),
            turn: order.and_then(|order| Turn::new(name, &order, world)),
            story: story(name, world, campaign)?,
        }))
    }

    /// Whether they are up, and not waiting for their turn in a fight.
    pub fn is_free(&self) -> bool {
        self.status == Status::Up && self.turn.as_ref().is_none_or(|turn| turn.next == Some(self.name))
    }
}
