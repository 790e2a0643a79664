//! "Where were we?"

use std::sync::Arc;

use astragal_dice::chance::Seeded;
use astragal_rules::calendar::{DAY, Time};
use astragal_rules::combat::{Bout, Standing};
use astragal_rules::formula::ratio;
use astragal_rules::gear::Store;
use astragal_rules::name::listed;
use astragal_rules::weather::Weather;
use astragal_rules::{Name, Result, Rules, ensure};
use serde::Serialize;

use super::SheetView;
use crate::Campaign;
use crate::world::{Id, State, Tracking, World};

const UPCOMING: usize = 24;

#[derive(Clone, Debug, Serialize)]
pub struct Overview {
    pub rules: String,
    pub date: String,
    /// Seconds since year 0.
    pub time: Time,
    /// Where the party stands, once that has been said.
    pub place: Option<String>,
    pub tracking: Tracking,
    pub weather: Option<DayView>,
    pub fight: Option<String>,
    /// The fighters, in the order that they act.
    pub order: Vec<Standing>,
    pub characters: Vec<SheetView>,
    /// Each who is off stage, and their group.
    pub waiting: Vec<(Name, Name)>,
    pub stores: Vec<Stock>,
    pub upcoming: Vec<Upcoming>,
    /// The last action that stands.
    pub last: Option<String>,
}

/// How much of a store the party carries, and needs each day.
#[derive(Clone, Debug, Serialize)]
pub struct Stock {
    pub store: Store,
    pub carried: u64,
    pub daily: u64,
}

#[derive(Clone, Debug, Serialize)]
pub struct Upcoming {
    pub time: Time,
    pub when: String,
    pub who: Option<Name>,
    pub what: String,
    pub secret: bool,
}

#[derive(Clone, Debug, Serialize)]
pub struct DayView {
    pub day: String,
    #[serde(flatten)]
    pub weather: Weather,
    pub text: String,
    pub foul: bool,
    /// Taken off the chance of a missile beyond point-blank range.
    pub missile_penalty: i32,
    /// The most that blown dust or snow takes from sight, as a percentage.
    pub sight_penalty: i32,
    /// What someone outdoors with no shelter suffers.
    pub exposure: Option<Name>,
}

impl DayView {
    pub(super) fn new(day: i64, world: &World, rules: &Rules) -> Self {
        let (weather, tables) = (world.weather_on(day, rules), &rules.weather);
        let (sky, wind) = (world.sky_on(day, rules), [ratio(weather.wind)]);
        Self {
            day: rules.calendar.day_of(day * DAY).to_string(),
            text: weather.words(tables),
            foul: sky.foul,
            missile_penalty: tables.effects.missiles.given(&wind),
            sight_penalty: tables.effects.sight.given(&wind),
            exposure: tables.temperatures[usize::from(sky.temperature)].exposure.first().map(|severity| severity.0),
            weather,
        }
    }

    /// What the weather does: "foul going, missiles -15".
    pub fn effects(&self) -> Vec<String> {
        let effects = [
            self.foul.then(|| "foul going".to_owned()),
            self.exposure.map(|severity| format!("{severity} exposure without shelter")),
            (self.missile_penalty > 0).then(|| format!("missiles -{}", self.missile_penalty)),
            (self.missile_penalty > 0).then(|| format!("sight up to -{}% in dust or snow", self.sight_penalty)),
        ];
        effects.into_iter().flatten().collect()
    }
}

/// The weather of each day from today, for a span of at most a year.
pub fn forecast_days(span: &str, world: &World, rules: &Rules) -> Result<Vec<DayView>> {
    ensure!(world.tracking.weather, "weather is not tracked; `track weather on` first");
    let span = rules.units.parse(span)?;
    ensure!(span <= rules.units.year, "the weather can be listed for at most a year");
    Ok((0..((span + DAY - 1) / DAY).max(1)).map(|ahead| DayView::new(world.today() + ahead, world, rules)).collect())
}

impl Overview {
    pub fn new(campaign: &Campaign) -> Result<Self> {
        let (rules, state) = (campaign.rules(), campaign.state()?);
        let world = &state.world;
        let side = |ids: &[Id]| listed(ids.iter().map(|id| world.name(*id)));
        let fight = world.fight.as_ref();
        Ok(Self {
            rules: campaign.layers().iter().map(ToString::to_string).collect::<Vec<_>>().join(","),
            date: rules.calendar.in_full(world.now),
            time: world.now,
            place: world.books.place.settlement.map(|_| world.books.place.to_string()),
            tracking: world.tracking,
            weather: world.tracking.weather.then(|| DayView::new(world.today(), world, rules)),
            fight: fight.map(|fight| {
                format!("round {}, {} against {}", fight.round, side(&fight.sides[0]), side(&fight.sides[1]))
            }),
            order: fight.map(|fight| order(&fight.sides, &state, rules)).transpose()?.unwrap_or_default(),
            waiting: world
                .members
                .values()
                .filter_map(|member| Some((member.sheet.name, member.waiting?.group)))
                .collect(),
            characters: world.on_stage().map(|id| SheetView::new(id, &state, rules)).collect(),
            stores: Store::ALL.map(|store| Stock::new(store, world, rules)).into(),
            upcoming: upcoming(&state, rules),
            last: campaign.last_done()?.map(|entry| entry.line),
        })
    }
}

pub(super) fn order(sides: &[Vec<Id>; 2], state: &State, rules: &Arc<Rules>) -> Result<Vec<Standing>> {
    let mut arena = state.world.arena(sides, rules)?;
    state.world.saddle(&mut arena, rules);
    let conditions = arena.ids().map(|id| &state.conditions[&id]);
    Ok(Bout::enter(&arena, &state.melee, conditions, 0, &mut Seeded::new(0, 0)).standings(&arena))
}

impl Stock {
    fn new(store: Store, world: &World, rules: &Rules) -> Self {
        let gear = world.members.values().filter(|member| !member.sheet.npc).flat_map(|member| &member.sheet.gear);
        let carried =
            gear.filter(|thing| rules.gear.item(thing.kind()).store == Some(store)).map(|thing| u64::from(thing.count));
        Self {
            store,
            carried: carried.sum(),
            daily: world.party().map(|id| u64::from(world.need(id, store, rules))).sum(),
        }
    }
}

fn upcoming(state: &State, rules: &Rules) -> Vec<Upcoming> {
    let world = &state.world;
    let item =
        |time, who, what, secret| Upcoming { time, when: rules.calendar.brief(time, world.now), who, what, secret };
    let mut all: Vec<_> = world.reminders.iter().map(|it| item(it.at, None, it.text.clone(), true)).collect();
    let is_here = |(_, id, _): &(_, Id, _)| world.members.contains_key(id);
    let books = world.books.agenda(world.tracking.upkeep, rules).filter(is_here);
    all.extend(books.map(|(time, id, what)| item(time, Some(world.name(id)), what, false)));
    let week_ends = world.reckoning(world.now, rules);
    for (id, member) in world.members.iter().filter(|(_, member)| world.tracking.upkeep && member.in_party()) {
        let arrears = Some(member.account.arrears).filter(|owed| *owed > 0);
        let arrears = arrears.map(|owed| format!(", and arrears of {}", rules.economy.told(owed))).unwrap_or_default();
        let due = item(week_ends, Some(member.sheet.name), format!("pays the week's upkeep{arrears}"), false);
        all.extend((world.payer(*id, rules) == *id).then_some(due));
    }
    let ordered = all.len();
    for (id, condition) in state.conditions.iter().filter(|(id, _)| world.members[id].waiting.is_none()) {
        world.role(*id, rules).look(rules, world.now, condition, |me| {
            all.extend(
                me.agenda()
                    .map(|timer| item(timer.at, Some(world.name(*id)), timer.due.to_string(), timer.due.is_secret())),
            );
        });
    }
    // A birthday most of a year off is not news, but a reminder or an order is whenever it is for.
    all.extract_if(ordered.., |item| item.time - world.now > rules.units.season).for_each(drop);
    all.sort_by(|a, b| (a.time, &a.what).cmp(&(b.time, &b.what)));
    let mut theirs = 0;
    all.retain(|item| {
        theirs += usize::from(item.who.is_some());
        item.who.is_none() || theirs <= UPCOMING
    });
    all
}
