//! Spirits: combat with them, and what becomes of the loser.

use astragal_dice::chance::{Chance, Log};

use schemars::JsonSchema;
use serde::Deserialize;

use super::{Magic, Trace};
use crate::calendar::NEVER;
use crate::characters::{CharacteristicName, SpeciesName};
use crate::clock::Due;
use crate::combat::Ending;
use crate::condition::Mark;
use crate::effects::{Effect, Target};
use crate::name::counted;
use crate::rules::Flaw;
use crate::{DONE, Name, Note, Outcome, REFUSED, Rules, Sheet, Troupe, seen};

/// Both still have magic points.
pub const UNDECIDED: Outcome = "undecided";

#[derive(Debug, Deserialize, JsonSchema)]
pub struct Spirits {
    /// The species of a summoned spirit.
    pub species: SpeciesName,
    /// The spirit's characteristic that the points of a summoning or a banishing stand for.
    pub size: CharacteristicName,
    /// The service that brings a spirit on.
    pub summoned_by: Name,
    /// The service that drives a spirit away.
    pub banished_by: Name,
    /// The thing that a beaten spirit can be bound into.
    pub trap: Name,
    /// The row of `magic.stores` that a trap becomes, with a spirit in it.
    pub bound: Name,
}

impl Spirits {
    pub(super) fn flaw(&self, magic: &Magic) -> Option<Flaw> {
        magic
            .stores
            .get(self.bound)
            .is_none()
            .then(|| ("magic.spirits.bound".into(), "must be a row of magic.stores".into()))
    }

    /// Whether someone is a spirit.
    pub fn include(&self, sheet: &Sheet, rules: &Rules) -> bool {
        sheet.species == self.species.0 || rules.traits(sheet).any(|it| it.bodiless)
    }
}

fn possession(spirit: Name) -> Effect {
    Effect { label: Name::new(&format!("possessed by {spirit}")), target: Target::Nothing, amount: 0 }
}

impl<C: Chance, L: Log<(usize, Note)>> Troupe<'_, C, L> {
    /// Both attack at once, with the magic points that they had when the round began.
    pub(super) fn spirit_round(&mut self, round: i32) -> Outcome {
        let Some(rule) = &self.parts[0].0.rules.magic.spirit_combat else { return DONE };
        let points = self.spirits();
        if let Some(part) = points.iter().position(|points| *points == 0) {
            if round == 1 {
                self.with(part, |it| it.tell(|me| seen!("{} has no magic points to fight with.", me)));
            }
            return self.spirits_ending();
        }
        for (part, foe) in [(0, 1), (1, 0)] {
            let them = self.figure(foe);
            let (name, defence) = (them.profile.sheet.name, points[foe] + them.by_spells(|it| &it.screens));
            let drains = self.with(part, |attacker| {
                let wins = attacker.overcome(format_args!("round {round}"), points[part], name, defence);
                wins.then(|| attacker.points(&"magic points drained", &rule.drains))
            });
            let Some(drains) = drains else { continue };
            self.with(foe, |loser| {
                let lost = loser.lose_magic_points(drains);
                loser.tell(|me| {
                    let beaten =
                        if me.magic_points() == 0 { " Beaten, and open to possession or binding." } else { "" };
                    (
                        format!("{me} loses {}: {}.{beaten}", counted(lost, "magic point"), me.reserve()),
                        seen!("{} loses magic points.{}", me, beaten),
                    )
                });
            });
            if self.figure(foe).magic_points() == 0 {
                self.with(part, |winner| winner.learn_from_overcoming());
            }
        }
        self.spirits_ending()
    }

    /// The outcome where a part must have been beaten, and has not.
    fn unbeaten(&mut self, part: usize) -> Option<Outcome> {
        let why =
            |me: crate::Figure| format!("{me} has {}, and must first be beaten in `spirit-combat`.", me.reserve());
        (self.figure(part).magic_points() > 0).then(|| self.with(part, |it| it.decline(REFUSED, why)))
    }

    pub(super) fn possess(&mut self) -> Outcome {
        let effect = possession(self.parts[0].0.profile.sheet.name);
        if let Some(outcome) = self.with(0, |spirit| spirit.unable()).or_else(|| self.unbeaten(1)) {
            return outcome;
        }
        self.with(1, |host| {
            host.condition.keep(true, NEVER, Due::Expire(effect));
            host.tell(|me| seen!("{} is {}.", me, effect.label));
        });
        DONE
    }

    pub(super) fn expel(&mut self, into: Option<Name>) -> Outcome {
        let (spirit, last) = (self.parts[0].0.profile.sheet.name, self.parts.len() - 1);
        if let Some(charm) = into {
            // The trap has changed on their sheet already, which only a refusal takes back.
            if self.with(last, |binder| binder.unable()).or_else(|| self.unbeaten(0)).is_some() {
                return REFUSED;
            }
            self.with(last, |binder| {
                let points = binder.profile.sheet.magic.charms.get(charm).map_or(0, |charm| charm.points);
                binder.condition.set_mark(Mark::Magic(Trace::Drawn(charm)), points);
                binder.tell(|me| seen!("{} binds {}, and can draw on its magic points as they return.", me, spirit));
            });
        }
        for part in 1..=last {
            self.with(part, |host| {
                if host.condition.cancel(|due| due == Due::Expire(possession(spirit))) {
                    host.tell(|me| seen!("{} is free of {}.", me, spirit));
                }
            });
        }
        DONE
    }

    fn spirits(&self) -> [i32; 2] {
        [0, 1].map(|part| if self.figure(part).condition.dead { 0 } else { self.figure(part).magic_points() })
    }

    fn spirits_ending(&self) -> Outcome {
        Ending::of(self.spirits().map(|points| points > 0)).map_or(UNDECIDED, Ending::word)
    }
}
