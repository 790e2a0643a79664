//! The state of a campaign, in two halves: the world, which no dice touch, and each member's condition.

use std::collections::BTreeMap;
use std::sync::Arc;

use astragal_dice::chance::{Log, Seeded, Silent, SubRule};
use astragal_rules::calendar::{DAY, Time};
use astragal_rules::combat::{Arena, Entrant, Melee};
use astragal_rules::condition::Mark;
use astragal_rules::gear::Store;
use astragal_rules::meter::Meter;
use astragal_rules::name::find;
use astragal_rules::routine::Sleep;
use astragal_rules::sheet::PARTY;
use astragal_rules::weather::{Fixed, Outlook, Sky, Weather};
use astragal_rules::{
    Blind, Condition, Fault, Figure, Name, Profile, Result, Routine, Rules, Setting, Sheet, Status, ensure, fault,
};
use serde::{Deserialize, Serialize};

use crate::bazaar::books::{Account, Books, Schooling};

/// A member's number, which rises in the order that they were added and is never used twice.
pub type Id = u32;

#[derive(Clone, Debug, PartialEq)]
pub struct State {
    pub world: World,
    pub conditions: BTreeMap<Id, Condition>,
    /// How everyone stands in the fight, if one is on.
    pub melee: Melee,
}

/// What an action reads and changes without rolling. Given the world, each member's fate is their own.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct World {
    pub seed: u64,
    pub now: Time,
    pub tracking: Tracking,
    /// Each is stored as a record of its own.
    #[serde(skip)]
    pub members: BTreeMap<Id, Member>,
    pub next_id: Id,
    pub fight: Option<Fight>,
    /// In order of time.
    pub reminders: Vec<Reminder>,
    /// Later ones lie over earlier ones.
    pub weather: Vec<Spell>,
    /// The effects in force that were laid in secret.
    pub hushed: Vec<Name>,
    pub books: Books,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Tracking {
    pub weather: bool,
    pub supplies: bool,
    pub upkeep: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Member {
    pub sheet: Sheet,
    /// These four are as the last action left them. A forecast holds them fixed, whoever falls.
    pub status: Status,
    pub lame: bool,
    /// They are dying or out of hit points, even if awake.
    pub beaten: bool,
    /// They will die of their wounds unless tended.
    pub dying: bool,
    /// What they had learnt and lost when the last action left them, which sets their pace and how long a course takes.
    pub schooling: Vec<(Mark, i32)>,
    /// They are off stage, where no time passes for them.
    pub waiting: Option<Waiting>,
    pub standing: Option<Standing>,
    /// How much of a day's march they have done.
    pub marched: Meter,
    /// They are on the march, and not moving carefully.
    pub hurried: bool,
    /// Whether they went without each store when time last passed.
    pub lacking: [bool; 2],
    /// When their last ration of each store runs out, while there are any to draw.
    pub stocked: [Option<Time>; 2],
    /// When they put on their heavy armour and their helmet, if that was in play.
    pub donned: [Option<Time>; 2],
    pub account: Account,
}

/// A place in a group that has been prepared, and not yet called.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Waiting {
    pub group: Name,
    pub since: Time,
}

/// What someone does whenever they have nothing else to.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Standing {
    pub activity: Name,
    /// A skill, or any other words.
    pub at: Option<Name>,
    pub schooling: Option<Schooling>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Fight {
    pub sides: [Vec<Id>; 2],
    pub round: i64,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Reminder {
    pub at: Time,
    pub text: String,
    /// It is for a date, which it keeps if the date is set.
    pub dated: bool,
}

/// Weather that the game master has fixed for some days.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Spell {
    pub days: std::ops::Range<i64>,
    pub fixed: Fixed,
}

/// Someone's profile and what they are doing.
#[derive(Clone, Debug)]
pub struct Role {
    pub profile: Arc<Profile>,
    pub routine: Routine,
}

impl Role {
    pub fn setting<'a>(&'a self, rules: &'a Rules, now: Time, blind: &'a Blind) -> Setting<'a> {
        Setting { rules, profile: &self.profile, routine: &self.routine, sky: None, now, blind }
    }

    /// Looks at them in a condition, outside any rule.
    pub fn look<T>(&self, rules: &Rules, now: Time, condition: &Condition, look: impl FnOnce(Figure) -> T) -> T {
        look(Figure { setting: &self.setting(rules, now, &Blind::default()), condition })
    }
}

impl Member {
    pub fn new(sheet: Sheet) -> Self {
        Self {
            sheet,
            status: Status::Up,
            lame: false,
            beaten: false,
            dying: false,
            schooling: Vec::new(),
            waiting: None,
            standing: None,
            marched: Meter::default(),
            hurried: false,
            lacking: [false; 2],
            stocked: [None; 2],
            donned: [None; 2],
            account: Account::default(),
        }
    }

    /// Keeps what the director may know of the condition that an action left them in.
    pub fn remember(&mut self, condition: &Condition) {
        let lasts =
            |mark: &Mark| matches!(mark, Mark::Gained(_) | Mark::Lost(_) | Mark::Sapped { .. } | Mark::Growth(_));
        self.schooling = condition.marks.iter().filter(|(mark, _)| lasts(mark)).copied().collect();
    }

    pub fn in_party(&self) -> bool {
        !self.sheet.npc && self.waiting.is_none() && self.status != Status::Dead
    }

    /// Their standing activity, in words: "training (Scimitar)".
    pub fn doing(&self, rules: &Rules) -> Option<String> {
        let Standing { activity, at, .. } = self.standing?;
        let says = rules.routine.standing[activity].says;
        Some(at.map_or(says.to_string(), |at| format!("{says} ({at})")))
    }
}

/// Weather takes its dice from streams that no journal entry's number reaches.
const WEATHER_STREAMS: u64 = 1 << 62;

impl World {
    pub fn new(seed: u64, rules: &Rules) -> Self {
        Self {
            seed,
            now: rules.calendar.beginning(),
            tracking: Tracking::default(),
            members: BTreeMap::new(),
            next_id: 1,
            fight: None,
            reminders: Vec::new(),
            weather: Vec::new(),
            hushed: Vec::new(),
            books: Books::default(),
        }
    }

    pub fn name(&self, id: Id) -> Name {
        self.members[&id].sheet.name
    }

    pub fn names(&self) -> impl Iterator<Item = (&'static str, Id)> {
        self.members.iter().map(|(id, member)| (member.sheet.name.as_str(), *id))
    }

    pub fn on_stage(&self) -> impl Iterator<Item = Id> {
        self.members.iter().filter(|(_, member)| member.waiting.is_none()).map(|(id, _)| *id)
    }

    pub fn party(&self) -> impl Iterator<Item = Id> {
        self.members.iter().filter(|(_, member)| member.in_party()).map(|(id, _)| *id)
    }

    pub fn find(&self, typed: &str) -> Result<Id> {
        find("character", typed, self.names())
    }

    /// Finds `Orsa`, `Orsa,Dunn`, `Bandit*` or `party`, in the order that they were added.
    pub fn find_all(&self, typed: &str) -> Result<Vec<Id>> {
        if let Some(id) = self.spelt(typed) {
            return Ok(vec![id]);
        }
        let mut found = Vec::new();
        for part in typed.split(',').map(str::trim).filter(|part| !part.is_empty()) {
            if PARTY.iter().any(|word| part.eq_ignore_ascii_case(word)) {
                found.extend(self.party());
            } else if let Some(start) = part.strip_suffix('*').map(str::to_lowercase) {
                found
                    .extend(self.names().filter(|(name, _)| name.to_lowercase().starts_with(&start)).map(|(_, id)| id));
            } else {
                let all_of_them = |fault: Fault| match fault.message.ends_with("more of it") {
                    true => fault!("{fault}, or \"{part}*\" for them all"),
                    false => fault,
                };
                found.push(self.find(part).map_err(all_of_them)?);
            }
        }
        ensure!(!found.is_empty(), "\"{typed}\" names nobody; `show` lists who is here");
        found.sort_unstable();
        found.dedup();
        Ok(found)
    }

    /// Whoever has exactly this name.
    pub fn spelt(&self, typed: &str) -> Option<Id> {
        self.members.iter().find(|(_, member)| member.sheet.name.is(typed)).map(|(id, _)| *id)
    }

    /// How much of a store someone needs in a day.
    pub fn need(&self, id: Id, store: Store, rules: &Rules) -> u32 {
        let species = &rules.characters.species[self.members[&id].sheet.species];
        [species.water, species.food][store as usize]
    }

    pub fn is_fighting(&self, id: Id) -> bool {
        self.fight.iter().flat_map(|fight| &fight.sides).any(|side| side.contains(&id))
    }

    /// What someone does when no action says otherwise.
    pub fn routine(&self, id: Id, rules: &Rules) -> Routine {
        let mounted = self.mount_of(id).is_some();
        if self.is_fighting(id) {
            return self.fighting(id, rules);
        }
        let keep = self.keep(id, rules);
        let Some(Standing { activity, at, .. }) = self.members[&id].standing else {
            return Routine { mounted, keep, ..Routine::new(rules.routine.wait) };
        };
        let activity = rules.routine.standing[activity];
        Routine {
            skill: at.filter(|_| activity.practises && !self.lacks_teacher(id, rules)),
            keep,
            ..Routine::new(activity)
        }
    }

    pub fn role(&self, id: Id, rules: &Rules) -> Role {
        Role { profile: self.profile(id, rules).into(), routine: self.routine(id, rules) }
    }

    /// The fight between two sides, as it would be fought now.
    pub fn arena(&self, sides: &[Vec<Id>; 2], rules: &Arc<Rules>) -> Result<Arena> {
        let entrant = |(id, member): (&Id, &Member)| {
            let side = sides.iter().position(|side| side.contains(id))?;
            let routine = Routine { supplied: member.lacking.map(|lacks| !lacks), ..self.fighting(*id, rules) };
            Some(Entrant { id: *id, side, profile: self.profile(*id, rules).into(), routine })
        };
        Arena::new(rules.clone(), self.members.iter().filter_map(entrant).collect(), self.now)
    }

    fn fighting(&self, id: Id, rules: &Rules) -> Routine {
        Routine { sleep: Sleep::Awake, mounted: self.mount_of(id).is_some(), ..Routine::new(rules.routine.fight) }
    }

    pub fn today(&self) -> i64 {
        self.now.div_euclid(DAY)
    }

    /// What is settled of a day's weather before any of it is rolled.
    pub fn outlook(&self, day: i64, rules: &Rules) -> Outlook {
        let spells = self.weather.iter().filter(|spell| spell.days.contains(&day));
        let fixed = spells.fold(Fixed::default(), |under, spell| spell.fixed.over(under));
        Outlook { climate: rules.climate_at(day * DAY), fixed, wind_matters: false }
    }

    /// A day's weather, which is the same whenever it is asked for.
    pub fn weather_on(&self, day: i64, rules: &Rules) -> Weather {
        let mut rolled = Vec::new();
        self.roll_weather(day, rules, &mut rolled);
        rolled[0]
    }

    /// What the rules see of a day's weather.
    pub fn sky_on(&self, day: i64, rules: &Rules) -> Sky {
        self.roll_weather(day, rules, &mut Silent)
    }

    fn roll_weather(&self, day: i64, rules: &Rules, log: &mut impl Log<Weather>) -> Sky {
        let outlook = Outlook { wind_matters: true, ..self.outlook(day, rules) };
        Outlook::run(rules, &outlook, "", &mut Seeded::new(self.seed, WEATHER_STREAMS + day as u64), log)
    }

    /// A day's outlook with everything settled.
    pub fn known_outlook(&self, day: i64, rules: &Rules) -> Outlook {
        Outlook { fixed: self.weather_on(day, rules).into(), ..self.outlook(day, rules) }
    }
}
