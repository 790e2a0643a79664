//! What someone carries, and what it costs them.

mod advice;
mod feats;
mod flasks;
mod group;
mod toll;
mod weigh;

use astragal_dice::chance::{Chance, Log};
use schemars::JsonSchema;
use serde::Deserialize;

pub use self::advice::Relief;
pub use self::feats::Feat;
pub use self::flasks::{Breakage, Flask, JointCue, Snare};
pub use self::group::Group;
pub use self::toll::{Burden, Gait, Step};
pub use self::weigh::{Kind, Place, Reach, Team, Weight};
use crate::amount::Quantity;
use crate::characters::SkillName;
use crate::condition::Mark;
use crate::formula::{Formula, scope};
use crate::gear::Possession;
use crate::name::unknown;
use crate::rules::{Flaw, stray};
use crate::{Actor, DONE, Name, Note, Outcome, Rules, Table};

scope!(OfBearer, personal: true, "beast");
scope!(OfAllowance, personal: true, "allowance");
scope!(OfCoins, personal: false, "coins");
scope!(OfLoad, personal: true, "load", "allowance", "armour", "metal");

#[derive(Debug, Deserialize, JsonSchema)]
pub struct Load {
    /// What load is counted in.
    pub called: Name,
    /// What someone can carry with ease; `beast` is 1 for anything without hands.
    pub allowance: Formula<OfBearer>,
    /// What someone adds to the load of whoever carries them, besides their own load.
    pub creature: Formula<OfAllowance>,
    /// What so many `coins` in a purse add to the load.
    pub coins: Formula<OfCoins>,
    /// Armour is a load only while it is carried.
    #[serde(default)]
    pub worn_is_free: bool,
    /// Species that bear loads in their own way; any that the core lacks is passed over.
    #[serde(default)]
    pub species: Table<Breed>,
    /// Kinds of thing that count by a rule of their own, in place of their ENC.
    #[serde(default)]
    pub kinds: Table<Kind>,
    /// Where things can be stowed.
    pub places: Table<Place>,
    /// What is in each item that is a bundle of others.
    #[serde(default)]
    pub kits: Table<Vec<Possession>>,
    /// The degrees of load, from the lightest; someone is at the first that their load fits.
    pub steps: Table<Step>,
    /// The skills that a step or a gait bears on.
    pub physical: Group,
    /// The ENC that a Fatigue Roll and a full load are reckoned by.
    pub enc: Formula<OfLoad>,
    /// What load adds to each of these skills; `armour` is the load of the heavy armour that is worn.
    #[serde(default)]
    pub skills: Table<Formula<OfLoad>>,
    /// What load adds to the chance of any spell; `metal` is the load that is made of one of `metals`.
    pub casting: Formula<OfLoad>,
    /// The metals that hinder magic until they are enchanted.
    #[serde(default)]
    pub metals: Vec<Name>,
    /// The speeds at which a mount can go, from its usual gait up.
    #[serde(default)]
    pub gaits: Table<Gait>,
    /// What each level of war training adds to a mount's attacks, and takes off its rider's penalty for speed.
    #[serde(default)]
    pub training: i32,
    /// Items that burst when they are thrown or broken.
    #[serde(default)]
    pub flasks: Table<Flask>,
    /// The skill that throws flasks.
    pub thrown_with: Option<SkillName>,
    /// Items that are scattered to be trodden on.
    #[serde(default)]
    pub snares: Table<Snare>,
}

#[derive(Debug, Default, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Breed {
    /// What the species can carry with ease, in place of the usual allowance.
    pub allowance: Option<Quantity>,
    /// The species' armour is cut small, which a kind's `counts` can tell by `small`.
    pub small: bool,
    /// The species will carry goods, but no rider.
    pub unridden: bool,
    /// The species' level of war training.
    pub training: u8,
    /// What the species' movement, and its speed on the road, is multiplied by.
    pub speed: Option<Quantity>,
}

impl Load {
    pub fn breed(&self, species: Name) -> &Breed {
        static USUAL: std::sync::LazyLock<Breed> = std::sync::LazyLock::new(Breed::default);
        self.species.get(species).unwrap_or(&USUAL)
    }

    pub(crate) fn flaw(&self, rules: &Rules) -> Option<Flaw> {
        let items = &rules.gear.items;
        let flaw = |path: String, flaw: &str| Some((format!("load.{path}"), flaw.to_owned()));
        let astray = |path: String, name: Name, known: Vec<Name>| {
            let words: Vec<_> = known.iter().map(|name| name.as_str()).collect();
            flaw(path, &format!("is astray: {}", unknown("such row", name.as_str(), &words)))
        };
        if self.steps.rows().next_back().is_none_or(|last| last.up_to.is_some() || last.under.is_some()) {
            return flaw("steps".into(), "must end with a step that has no `up_to` or `under`");
        }
        if !self.flasks.is_empty() && self.thrown_with.is_none() {
            return flaw("flasks".into(), "needs load.thrown_with, the skill that throws them");
        }
        for (kit, thing) in self.kits.iter().flat_map(|(kit, things)| things.iter().map(move |thing| (kit, thing))) {
            if items.get(thing.kind()).is_none() && thing.enc.is_none() {
                return astray(format!("kits.{kit}"), thing.kind(), items.names().collect());
            }
            if let Some(place) = thing.place.filter(|place| self.places.get(*place).is_none()) {
                return astray(format!("kits.{kit}"), place, self.places.names().collect());
            }
        }
        for (name, place) in self.places.iter() {
            let mut named = place.takes.iter().chain(&place.refuses);
            if let Some(lost) = named.find(|it| self.kinds.get(**it).is_none() && items.get(**it).is_none()) {
                return astray(format!("places.{name}"), *lost, self.kinds.names().chain(items.names()).collect());
            }
        }
        None.or_else(|| stray("load.skills", &self.skills, &rules.characters.skills))
            .or_else(|| stray("load.kits", &self.kits, items))
            .or_else(|| stray("load.flasks", &self.flasks, items))
            .or_else(|| stray("load.snares", &self.snares, items))
    }
}

#[derive(Clone, Debug)]
pub enum Cue {
    /// Their load has changed, and they say what it now does to them, unless it is of the lightest.
    Feel,
    /// They have parted with some of an item that can break: so many `broken` ones first, and have so many `left`.
    Shed { item: Name, broken: u32, left: u32 },
    /// They cross a snare.
    Tread { snare: Name, aware: bool, running: bool },
}

impl<C: Chance, L: Log<Note>> Actor<'_, C, L> {
    pub(crate) fn take_load(&mut self, cue: &Cue) -> Outcome {
        match *cue {
            Cue::Feel if self.figure().burden().is_easy() => {}
            Cue::Feel => self.tell(|me| match me.load_effects() {
                effects if effects.is_empty() => format!("{me} is {}.", me.step().0),
                effects => format!("{me} is {}: {}.", me.step().0, effects.join(", ")),
            }),
            Cue::Shed { item, broken, left } => {
                let still = self.figure().broken(item).saturating_sub(broken).min(left);
                self.condition.set_mark(Mark::Broken(item), still as i32);
            }
            Cue::Tread { snare, aware, running } => return self.tread(snare, aware, running),
        }
        DONE
    }
}
