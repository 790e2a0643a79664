//! Fire and heat.

use astragal_dice::Dice;
use astragal_dice::chance::{Chance, Log};
use serde::Deserialize;

use crate::clock::Due;
use crate::name::counted;
use crate::table::row_name;
use crate::wounds::{Manner, Site, worked};
use crate::{Actor, DONE, Name, Note, Outcome, Table};

row_name!(FireName, "@hazards.fire.intensities");

#[derive(Debug, Deserialize)]
pub struct Fires {
    pub intensities: Table<Intensity>,
    pub ignition_die: Dice,
    /// The rounds for which gear burns on.
    pub burns_for: Dice,
}

#[derive(Debug, Deserialize)]
pub struct Intensity {
    /// To each location, each round.
    pub damage: Dice,
    /// It reaches every location, unless the game master says which.
    #[serde(default)]
    pub engulfs: bool,
    pub ignites: Option<Ignition>,
}

#[derive(Debug, Deserialize)]
pub struct Ignition {
    pub up_to: i64,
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

impl<C: Chance, L: Log<Note>> Actor<'_, C, L> {
    pub(crate) fn heed_fire(&mut self) {
        let blaze = self.routine.fire.as_ref();
        // A location that was in the fire last round is still in it, and its armour is hot already.
        let stays = |site| match (blaze, site) {
            (Some(blaze), Site::At(location)) => blaze.locations.is_empty() || blaze.locations.contains(&location),
            _ => blaze.is_some(),
        };
        self.condition.cancel(|due| matches!(due, Due::Scorch { location, .. } if !stays(location)));
        let Some(blaze) = blaze else { return };
        if blaze.locations.is_empty() && !self.condition.awaits(|due| matches!(due, Due::Scorch { .. })) {
            let location = self.roll_location();
            self.catch(0, location);
        }
        for (turn, location) in (0..=u8::MAX).zip(&blaze.locations) {
            self.catch(turn, Site::At(*location));
        }
    }

    fn catch(&mut self, turn: u8, site: Site) {
        self.condition.cancel(|due| matches!(due, Due::Smoulder { location, .. } if location == site));
        if !self.condition.awaits(|due| matches!(due, Due::Scorch { location, .. } if location == site)) {
            self.condition.schedule(self.next_round(), Due::Scorch { turn, location: site, first: true });
        }
    }

    pub(crate) fn scorch(&mut self, turn: u8, location: Site, first: bool) {
        if let Some(blaze) = &self.routine.fire {
            self.condition.schedule(self.next_round(), Due::Scorch { turn, location, first: false });
            self.burn(blaze.fire, location, first);
        }
    }

    fn burn(&mut self, fire: Name, site: Site, armoured: bool) {
        let dice = &self.rules.hazards.fire.intensities[fire].damage;
        let rolled = self.points(&format_args!("fire damage ({site})"), dice);
        let stopped = self.figure().protection() + if armoured { self.armour(site) } else { 0 };
        self.note(|me| {
            let less = if stopped > 0 { format!(", less {stopped} for protection") } else { String::new() };
            format!("{me} is burnt by the {fire} ({site}) for {}{less}.", worked(rolled, dice))
        });
        if rolled > stopped {
            self.hurt(site, rolled - stopped, Manner::default());
        }
    }

    pub(crate) fn leave_fire(&mut self) -> Outcome {
        let rules = &self.rules.hazards.fire;
        let ignition = self.routine.fire.as_ref().filter(|blaze| blaze.ignites);
        let ignition = ignition.and_then(|blaze| rules.intensities[blaze.fire].ignites.as_ref());
        let site = self.condition.timers.iter().find_map(|timer| match timer.due {
            Due::Scorch { location, .. } => Some(location),
            _ => None,
        });
        let (Some(ignition), Some(location)) = (ignition, site) else { return DONE };
        let roll = self.chance.band(self.ask(&"catching fire"), &rules.ignition_die, |face| face <= ignition.up_to);
        let working = || format!("{} or less on {}: {}", ignition.up_to, rules.ignition_die, roll.total);
        if !roll.outcome {
            self.note(|me| format!("{me}'s gear does not catch fire ({}).", working()));
            return DONE;
        }
        let (fire, rounds) = (ignition.burns_as.0, self.points(&"rounds alight", &rules.burns_for).clamp(1, 255) as u8);
        let engulfed = self.routine.fire.as_ref().is_some_and(|blaze| blaze.locations.len() == self.body().len());
        let location = if engulfed { self.roll_location() } else { location };
        self.condition.schedule(self.next_round(), Due::Smoulder { fire, location, rounds });
        self.tell(|me| {
            format!(
                "{me}'s gear catches fire ({}), and burns on as a {fire} for {}.",
                working(),
                counted(rounds, "round")
            )
        });
        "alight"
    }

    pub(crate) fn smoulder(&mut self, fire: Name, location: Site, rounds: u8) {
        self.burn(fire, location, false);
        match rounds - 1 {
            0 => self.note(|me| format!("{me}'s gear has burnt out.")),
            rounds => self.condition.schedule(self.next_round(), Due::Smoulder { fire, location, rounds }),
        }
    }
}
