//! Acid.

use astragal_dice::Dice;
use astragal_dice::chance::{Chance, Log};
use schemars::JsonSchema;
use serde::Deserialize;

use crate::condition::Mark;
use crate::formula::{Formula, ratio, scope};
use crate::wounds::{Manner, OfDamage, Site};
use crate::{Actor, DONE, Name, Note, Outcome};

scope!(Splashed, personal: false, "POT", "roll");

#[derive(Debug, Deserialize, JsonSchema)]
pub struct Acid {
    /// The die that is rolled for a splash of acid.
    pub die: Dice,
    /// The damage of a splash, by the `roll`; immersion does the whole POT.
    pub damage: Formula<Splashed>,
    /// The armour points that acid eats from what it strikes.
    pub corrodes: Formula<OfDamage>,
}

#[derive(Clone, Debug)]
pub struct Splash {
    pub pot: i32,
    pub immersed: bool,
    /// One is rolled, when there are none.
    pub locations: Vec<Name>,
    /// A shield that is in the way.
    pub shield: Option<Name>,
}

impl<C: Chance, L: Log<Note>> Actor<'_, C, L> {
    pub(crate) fn suffer_acid(&mut self, splash: &Splash) -> Outcome {
        let (rules, pot) = (&self.rules.hazards.acid, splash.pot);
        let mut damage = pot;
        if splash.immersed {
            self.tell(|me| format!("{me} is immersed in acid of POT {pot}, which does it all."));
        } else {
            let strength = |roll| rules.damage.given(&[ratio(pot), ratio(roll)]).max(0);
            let rolled = self.chance.band(self.ask(&"acid"), &rules.die, strength);
            damage = rolled.outcome;
            self.tell(|me| {
                format!("{me} is splashed with acid of POT {pot}: {} on {} does {damage}.", rolled.total, rules.die)
            });
        }
        let magic = self.figure().protection();
        if magic > 0 {
            damage = (damage - magic).max(0);
            self.note(|me| format!("{me}'s magic stops {magic}."));
        }
        if let Some(shield) = splash.shield {
            let kind = self.profile.sheet.gear.iter().find(|thing| thing.name == shield).map_or(shield, |it| it.kind());
            let points = self.rules.gear.item(kind).shield - self.figure().corrosion(shield, Site::General);
            damage = self.eat_through(shield, Site::General, points, damage);
        }
        let rolled = splash.locations.is_empty().then(|| self.roll_location());
        for site in splash.locations.iter().map(|location| Site::At(*location)).chain(rolled) {
            let mut left = damage;
            if let Some(piece) = self.piece_over(site) {
                let points = self.worn_armour(site);
                left = self.eat_through(piece.item, site, points, damage);
            }
            left -= self.figure().natural_armour(site);
            if left > 0 {
                self.hurt(site, left, Manner::default());
            }
        }
        DONE
    }

    /// Acid meets an item of so many armour points; what gets past it.
    fn eat_through(&mut self, item: Name, site: Site, points: i32, damage: i32) -> i32 {
        let eaten = self.rules.hazards.acid.corrodes.given(&[ratio(damage)]).clamp(0, points.max(0));
        let stopped = points.clamp(0, damage);
        self.condition.add_mark(Mark::Corroded { item, site }, eaten);
        self.note(|me| {
            let place = if site == Site::General { String::new() } else { format!(" over the {site}") };
            format!("{me}'s {item}{place} stops {stopped}, and loses {eaten} AP.")
        });
        damage - stopped
    }
}
