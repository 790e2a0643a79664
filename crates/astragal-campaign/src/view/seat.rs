//! All that a player is shown. It has no field for the seed, a note, a timer, a roll or anyone else's figures.

use astragal_rules::combat::Standing as Place;
use astragal_rules::{Name, Result, Status, Table};
use serde::Serialize;

use super::magic::SpellView;
use super::overview::order;
use super::sheet::{Pool, Weapon, conditions};
use super::wording::{hushed, mentions, undiagnosed};
use super::{DayView, EntryView, LoadView, LocationView, SheetView};
use crate::Campaign;
use crate::amend::history;
use crate::journal::{Event, Standing};
use crate::world::Id;

/// How far back the story goes, in entries, and the most lines of one.
const ENTRIES: i64 = 30;
const LINES: usize = 30;

#[derive(Clone, Debug, Serialize)]
pub struct SeatView {
    pub date: String,
    pub weather: Option<String>,
    pub name: Name,
    pub status: Status,
    pub status_in_words: String,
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
    pub spells: Table<SpellView>,
    pub weapons: Vec<Weapon>,
    pub damage_bonus: String,
    pub gear: Table<String>,
    pub money: String,
    pub turn: Option<Turn>,
    /// Newest first.
    pub story: Vec<Passage>,
}

/// A fight, as one who is in it sees it.
#[derive(Clone, Debug, Serialize)]
pub struct Turn {
    /// Who acts next.
    pub next: Option<Name>,
    /// If that is they, whom they can attack and what else they can do.
    pub targets: Vec<Name>,
    pub acts: Vec<&'static str>,
}

#[derive(Clone, Debug, Serialize)]
pub struct Passage {
    pub entry: i64,
    pub date: String,
    pub text: Vec<String>,
}

impl Turn {
    fn new(me: Name, order: &[Place]) -> Option<Self> {
        let mine = order.iter().find(|place| place.name == me)?;
        let acts = mine.manoeuvres.iter().filter(|_| mine.next).copied().collect();
        let targets = mine.targets.iter().filter(|_| mine.next).copied().collect();
        Some(Self { next: order.iter().find(|place| place.next).map(|place| place.name), targets, acts })
    }
}

impl SeatView {
    /// Nothing, unless that is still one of the party, under that name.
    pub fn new(campaign: &Campaign, id: Id, name: Name) -> Result<Option<Self>> {
        let (rules, state) = (campaign.rules(), campaign.state()?);
        let world = &state.world;
        if !world.members.get(&id).is_some_and(|member| member.sheet.name == name && !member.sheet.npc) {
            return Ok(None);
        }
        let sheet = SheetView::new(id, &state, rules);
        let felt = world.role(id, rules).look(rules, world.now, &state.conditions[&id], |me| conditions(me, false));
        let order = world.fight.as_ref().map(|fight| order(&fight.sides, &state, rules)).transpose()?;

        let others: Vec<_> = world.members.values().filter(|it| !it.sheet.npc).map(|it| it.sheet.name).collect();
        let is_of = |event: &Event, who: Name| event.who == Some(who) || mentions(&event.text, who.as_str());
        let stands = campaign.journal(None, ENTRIES)?.into_iter().filter(|entry| entry.standing == Standing::Done);
        let story = history(stands).into_iter().rev().filter_map(|mut entry| {
            entry.events.retain(|event| is_of(event, name) || !others.iter().any(|other| is_of(event, *other)));
            if entry.events.len() > LINES {
                entry.events.retain(|event| !event.routine);
                entry.events.drain(..entry.events.len().saturating_sub(LINES));
            }
            let EntryView { entry, date, text } = EntryView::heard(entry, rules)?;
            Some(Passage { entry: entry.number, date, text })
        });

        Ok(Some(Self {
            date: rules.calendar.in_full(world.now),
            weather: world.tracking.weather.then(|| DayView::new(world.today(), world, rules).text),
            name,
            status: sheet.status,
            status_in_words: hushed(undiagnosed(&sheet.status_in_words(), rules), world),
            hp: sheet.hp,
            max_hp: sheet.max_hp,
            locations: sheet.locations,
            fatigue: sheet.fatigue_in_words,
            load: sheet.load,
            conditions: felt.iter().map(|condition| hushed(undiagnosed(condition, rules), world)).collect(),
            characteristics: sheet.characteristics,
            attributes: sheet.attributes,
            skills: sheet.skills,
            spells: sheet.magic.spells,
            weapons: sheet.weapons,
            damage_bonus: sheet.damage_bonus,
            gear: sheet.gear_in_words,
            money: sheet.money_in_words,
            turn: order.and_then(|order| Turn::new(name, &order)),
            story: story.collect(),
        }))
    }
}
