//! The stage for forecasts: it rolls nothing, and writes down what would happen to whom.

use std::collections::BTreeSet;
use std::ops::Range;

use astragal_dice::Dice;
use astragal_rules::calendar::{DAY, Time};
use astragal_rules::clock::Due;
use astragal_rules::combat::{Arena, Order};
use astragal_rules::weather::Outlook;
use astragal_rules::{Note, Result, Rules};

use crate::bazaar::Posting;
use crate::bazaar::books::Visit;
use crate::stage::{Call, Halt, Joint, Stage, Stretch};
use crate::world::{Id, World};

/// Picks out the timers of something that is to be followed to its end.
pub type Course = fn(Due) -> bool;

pub enum Beat {
    Cue(Box<Call>),
    Joint(Box<Joint>),
    Fight(Box<(Arena, Order)>),
    /// The day's weather is rolled, or once the day is over, forgotten.
    Sky(Option<Outlook>),
    /// Time passes: all of it, or for each of them only while something of a kind is still due.
    Pass(Stretch, Option<Course>),
}

pub struct Script<'a> {
    rules: &'a Rules,
    pub beats: Vec<Beat>,
    /// The first beat of the last action, whose outcomes are the forecast's result.
    pub last_action: usize,
    /// What the director said.
    pub notes: Vec<(Time, String)>,
    /// The weather is known up to this day.
    today: i64,
    /// The day whose weather has been read, and the beat that rolls it.
    sky: Option<(i64, usize)>,
    pub rolls_weather: bool,
    /// The markets whose stock is known.
    markets: Vec<Visit>,
    /// Since they were last lowered, a ware has been supposed to be in another market, and money or a thing
    /// has been spent.
    pub supposes_stock: bool,
    pub spends: bool,
    /// The beats of each action that has spent any.
    pub paid: Vec<Range<usize>>,
}

impl<'a> Script<'a> {
    pub fn new(rules: &'a Rules, world: &World) -> Self {
        Self {
            rules,
            beats: Vec::new(),
            last_action: 0,
            notes: Vec::new(),
            today: world.today(),
            sky: None,
            rolls_weather: false,
            markets: world.known_markets(rules),
            supposes_stock: false,
            spends: false,
            paid: Vec::new(),
        }
    }

    /// Those whom the last action was done to, in order.
    pub fn subjects(&self) -> impl Iterator<Item = Id> {
        self.beats[self.last_action..].iter().filter_map(|beat| match beat {
            Beat::Cue(call) => Some(call.who),
            Beat::Joint(joint) => joint.parts.last().map(|(id, _)| *id),
            _ => None,
        })
    }

    /// Lets the last action's subjects go about their routine until nothing of a kind is due, for at most a year.
    pub fn follow_through(&mut self, world: &World, kind: Course) {
        let world = World { fight: None, ..world.clone() };
        let roles = self.subjects().collect::<BTreeSet<_>>().into_iter().map(|id| (id, world.role(id, self.rules)));
        let stretch = Stretch { from: world.now, until: world.now + self.rules.units.year, roles: roles.collect() };
        self.beats.push(Beat::Pass(stretch, Some(kind)));
    }

    /// The fights that are played to the end.
    pub fn fought_out(&self) -> impl DoubleEndedIterator<Item = &Arena> {
        self.beats.iter().filter_map(|beat| match beat {
            Beat::Fight(fight) if matches!(fight.1, Order::Auto) => Some(&fight.0),
            _ => None,
        })
    }

    /// Nothing more will be written.
    pub fn close(&mut self) {
        if let Some(Beat::Fight(fight)) = self.beats.last_mut() {
            fight.0.end_with(&fight.1);
        }
    }

    /// Sorts everyone into groups whose fates have no bearing on one another.
    pub fn groups(&self, world: &World) -> Vec<Vec<Id>> {
        let mut groups: Vec<_> = world.members.keys().map(|id| vec![*id]).collect();
        for beat in &self.beats {
            let mut joined: Vec<_> = match beat {
                Beat::Joint(joint) => joint.parts.iter().map(|(id, _)| *id).collect(),
                Beat::Fight(fight) if fight.0.ids().next().is_some() => fight.0.ids().collect(),
                _ => continue,
            };
            let pair = joined.clone();
            joined.extend(groups.extract_if(.., |group| pair.iter().any(|id| group.contains(id))).flatten());
            joined.sort_unstable();
            joined.dedup();
            groups.push(joined);
        }
        groups
    }
}

impl Stage for Script<'_> {
    fn cue(&mut self, call: Call) {
        self.beats.push(Beat::Cue(call.into()));
    }

    fn join(&mut self, joint: Joint) {
        self.spends |= joint.cue.uses_a_thing();
        self.beats.push(Beat::Joint(joint.into()));
    }

    /// A beat for each round lets the ways of reaching the same state merge. As a fight does, it takes no time.
    fn contest(&mut self, rounds: Vec<Joint>) -> i64 {
        rounds.into_iter().for_each(|joint| self.join(joint));
        0
    }

    /// How long a fight takes is up to the dice, so in a forecast it takes no time on the campaign's clock.
    fn fight(&mut self, arena: Arena, order: Order, _: Time) -> i64 {
        self.beats.push(Beat::Fight((arena, order).into()));
        0
    }

    fn pass(&mut self, mut stretch: Stretch, _: &[Id]) -> Result<Option<Halt>> {
        // Forgetting a day's weather at midnight lets the states that differed only in that merge again.
        if let Some((day, _)) = self.sky.take_if(|(day, _)| (*day + 1) * DAY <= stretch.until) {
            let midnight = ((day + 1) * DAY).max(stretch.from);
            self.beats.extend([Beat::Pass(Stretch { until: midnight, ..stretch.clone() }, None), Beat::Sky(None)]);
            stretch.from = midnight;
        }
        if stretch.from < stretch.until {
            self.beats.push(Beat::Pass(stretch, None));
        }
        Ok(None)
    }

    fn look_up(&mut self, world: &World, wind_matters: bool) {
        let day = world.today();
        let known = day == self.today;
        let outlook = if known { world.known_outlook(day, self.rules) } else { world.outlook(day, self.rules) };
        self.rolls_weather |= !known;
        match self.sky.filter(|(read, _)| *read == day).map(|(_, beat)| &mut self.beats[beat]) {
            Some(Beat::Sky(Some(rolled))) if rolled.fixed == outlook.fixed => rolled.wind_matters |= wind_matters,
            _ => {
                self.sky = Some((day, self.beats.len()));
                self.beats.push(Beat::Sky(Some(Outlook { wind_matters, ..outlook })));
            }
        }
    }

    fn supposes_stock(&mut self, market: Visit) -> bool {
        let is_unknown = !self.markets.contains(&market);
        self.supposes_stock |= is_unknown;
        is_unknown
    }

    fn post(&mut self, now: Time, note: Note, _: Posting) {
        self.spends = true;
        self.tell(now, note);
    }

    fn roll(&mut self, _: Time, _: &Dice) {}

    fn tell_time(&mut self, now: Time, time: &str) {
        self.notes.push((now, format!("It would then be {time}.")));
    }

    fn tell(&mut self, now: Time, note: Note) {
        self.notes.extend((!note.routine).then_some((now, note.text)));
    }
}
