//! Fire and heat.

use astragal_dice::Dice;
use astragal_dice::chance::{Chance, Log};
use schemars::JsonSchema;
use serde::Deserialize;
use smallvec::SmallVec;

use super::kindling::Kindling;
use crate::clock::Due;
use crate::combat::Harm;
use crate::name::counted;
use crate::table::row_name;
use crate::wounds::{Manner, Site, worked};
use crate::{Actor, DONE, Figure, Name, Note, Outcome, Table, seen};

row_name!(FireName, "@hazards.fire.intensities");

#[derive(Debug, Deserialize, JsonSchema)]
pub struct Fires {
    /// The kinds of fire.
    pub intensities: Table<Intensity>,
    /// The die that is rolled to see whether gear catches as its wearer leaves a fire.
    pub ignition_die: Option<Dice>,
    /// The rounds that gear burns on for, once it has so caught.
    pub burns_for: Option<Dice>,
    /// Gear catches after a time in a fire and armour protects until then, in place of `ignition_die`.
    pub kindling: Option<Kindling>,
}

#[derive(Debug, Deserialize, JsonSchema)]
pub struct Intensity {
    /// The fire's damage to each location, each round.
    pub damage: Dice,
    /// The fire reaches every location, unless the game master says which.
    #[serde(default)]
    pub engulfs: bool,
    /// How many locations the fire reaches, unless the game master says which; one, if left out.
    pub reaches: Option<Dice>,
    /// How the fire may set gear alight as its wearer leaves it.
    pub ignites: Option<Ignition>,
    /// The rounds that the fire takes to kindle gear, where there is `kindling`.
    pub kindles_in: Option<Dice>,
    /// The locations that the fire spreads to in each round after it has kindled gear.
    #[serde(default)]
    pub spreads: u8,
    /// For a fire that clings, what it has died down to a round later; left out, it is over.
    pub wanes_to: Option<FireName>,
}

#[derive(Debug, Deserialize, JsonSchema)]
pub struct Ignition {
    /// The highest roll of the ignition die at which gear catches.
    pub up_to: i64,
    /// The kind of fire that the gear then burns as.
    pub burns_as: FireName,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Blaze {
    pub fire: Name,
    /// One is rolled, when there are none.
    pub locations: Vec<Name>,
    /// Whether their gear can catch.
    pub ignites: bool,
}

pub(super) type Sites = SmallVec<[Site; 8]>;

impl Figure<'_> {
    /// Where they are in a fire.
    pub(super) fn scorched(self) -> Sites {
        let site = |due| if let Due::Scorch { location, .. } = due { Some(location) } else { None };
        self.condition.timers.iter().filter_map(|timer| site(timer.due)).collect()
    }

    /// Some sites, and after them up to `more` of the nearest others.
    pub(super) fn spread_from(self, mut sites: Sites, more: usize) -> Sites {
        let (most, mut from) = (sites.len() + more, 0);
        while let Some(&Site::At(location)) = sites.get(from) {
            let near = self.body().names().filter(|other| self.touches(location, *other)).map(Site::At);
            let fresh: Sites = near.filter(|site| !sites.contains(site)).take(most - sites.len()).collect();
            sites.extend(fresh);
            from += 1;
        }
        sites
    }
}

impl<C: Chance, L: Log<Note>> Actor<'_, C, L> {
    pub(crate) fn heed_fire(&mut self) {
        let blaze = self.routine.fire.as_ref();
        // A location that was in the fire last round is still in it, and its armour is hot already.
        let stays = |site| match (blaze, site) {
            (Some(blaze), Site::At(location)) => blaze.locations.is_empty() || blaze.locations.contains(&location),
            _ => blaze.is_some(),
        };
        self.condition.cancel(|due| matches!(due, Due::Scorch { location, .. } if !stays(location)));
        self.heed_kindling();
        let Some(blaze) = blaze else { return };
        let scorched = self.figure().scorched();
        let sites = if blaze.locations.is_empty() && !scorched.is_empty() { scorched } else { self.reached_by(blaze) };
        self.catch(&sites);
    }

    pub(super) fn reached_by(&mut self, blaze: &Blaze) -> Sites {
        if !blaze.locations.is_empty() {
            return blaze.locations.iter().copied().map(Site::At).collect();
        }
        let first = self.roll_location();
        let reaches = self.rules.hazards.fire.intensities[blaze.fire].reaches.as_ref();
        let count = reaches.map_or(1, |dice| self.points(&"locations in the fire", dice));
        self.figure().spread_from(std::iter::once(first).collect(), count.max(1) as usize - 1)
    }

    pub(super) fn catch(&mut self, sites: &[Site]) {
        for (turn, &site) in (0..=u8::MAX).zip(sites) {
            self.condition.cancel(|due| matches!(due, Due::Smoulder { location, .. } if location == site));
            if !self.condition.awaits(|due| matches!(due, Due::Scorch { location, .. } if location == site)) {
                self.condition.schedule(self.next_round(), Due::Scorch { turn, location: site, first: true });
            }
        }
    }

    pub(crate) fn scorch(&mut self, turn: u8, location: Site, first: bool) {
        if let Some(blaze) = &self.routine.fire {
            self.condition.schedule(self.next_round(), Due::Scorch { turn, location, first: false });
            let armoured = if self.rules.hazards.fire.kindling.is_some() { !self.figure().is_alight() } else { first };
            self.burn(blaze.fire, location, |me| if armoured { me.armour(location) } else { 0 });
        }
    }

    /// Takes a round of a fire at a site, less whatever `armour` stops; what was rolled.
    pub(super) fn burn(&mut self, fire: Name, site: Site, armour: impl FnOnce(&mut Self) -> i32) -> i32 {
        if self.figure().is_spared(Harm::Fire) {
            self.note(|me| format!("The {fire} does {me} no harm."));
            return 0;
        }
        let dice = &self.rules.hazards.fire.intensities[fire].damage;
        let rolled = self.points(&format_args!("fire damage ({site})"), dice);
        let stopped = self.figure().protection() + armour(self);
        self.note(|me| {
            let less = if stopped > 0 { format!(", less {stopped} for protection") } else { String::new() };
            (
                format!("{me} is burnt by the {fire} ({site}) for {}{less}.", worked(rolled, dice)),
                seen!("{} is burnt by the {}.", me, fire),
            )
        });
        if rolled > stopped {
            self.hurt(site, rolled - stopped, Manner::default());
        }
        rolled
    }

    pub(crate) fn leave_fire(&mut self) -> Outcome {
        let rules = &self.rules.hazards.fire;
        if self.figure().is_alight() {
            return self.burn_on(&self.figure().scorched());
        }
        let ignition = self.routine.fire.as_ref().filter(|blaze| blaze.ignites);
        let ignition = ignition.and_then(|blaze| rules.intensities[blaze.fire].ignites.as_ref());
        let (Some(ignition), Some(&location), Some(die), Some(burns_for)) =
            (ignition, self.figure().scorched().first(), &rules.ignition_die, &rules.burns_for)
        else {
            return DONE;
        };
        let roll = self.chance.band(self.ask(&"catching fire"), die, |face| face <= ignition.up_to);
        let working = || format!("{} or less on {die}: {}", ignition.up_to, roll.total);
        if !roll.outcome {
            self.note(|me| format!("{me}'s gear does not catch fire ({}).", working()));
            return DONE;
        }
        let (fire, rounds) = (ignition.burns_as.0, self.points(&"rounds alight", burns_for).clamp(1, 255) as u8);
        let engulfed = self.routine.fire.as_ref().is_some_and(|blaze| blaze.locations.len() == self.body().len());
        let location = if engulfed { self.roll_location() } else { location };
        self.condition.schedule(self.next_round(), Due::Smoulder { fire, location, rounds });
        self.tell(|me| {
            (
                format!(
                    "{me}'s gear catches fire ({}), and burns on as a {fire} for {}.",
                    working(),
                    counted(rounds, "round")
                ),
                seen!("{}'s gear catches fire.", me),
            )
        });
        "alight"
    }

    pub(crate) fn smoulder(&mut self, fire: Name, location: Site, rounds: u8) {
        if rounds == 0 {
            return self.gutter(fire, location);
        }
        self.burn(fire, location, |_| 0);
        match rounds - 1 {
            0 => self.wane(fire, location),
            rounds => self.condition.schedule(self.next_round(), Due::Smoulder { fire, location, rounds }),
        }
    }

    /// A fire that clings is spilt on them. Armour helps for its first round only.
    pub(crate) fn drench(&mut self, fire: Name, site: Site) {
        self.burn(fire, site, |me| me.armour(site));
        self.wane(fire, site);
    }

    fn wane(&mut self, fire: Name, location: Site) {
        match self.rules.hazards.fire.intensities[fire].wanes_to {
            _ if self.condition.dead => {}
            Some(FireName(fire)) => {
                self.condition.schedule(self.next_round(), Due::Smoulder { fire, location, rounds: 1 });
            }
            None => self.note(|me| seen!("{}'s gear has burnt out.", me)),
        }
    }
}
