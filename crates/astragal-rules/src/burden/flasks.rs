//! Gear that does harm: flasks that are thrown or broken, and snares underfoot.

use astragal_dice::Dice;
use astragal_dice::chance::{Chance, Log};
use schemars::JsonSchema;
use serde::Deserialize;

use crate::checks::Multiple;
use crate::condition::Mark;
use crate::effects::{Effect, Target};
use crate::hazards::fire::FireName;
use crate::wounds::{Manner, Site, worked};
use crate::{Actor, DONE, Figure, Name, Note, Outcome, REFUSED, Troupe, seen};

#[derive(Debug, Deserialize, JsonSchema)]
pub struct Flask {
    /// The fire on whoever it bursts against.
    pub burns: FireName,
    /// The fire on those who stand close by.
    pub splash: Option<FireName>,
}

#[derive(Debug, Deserialize, JsonSchema)]
pub struct Breakage {
    /// The parts of the body at which a critical hit may break something.
    pub at: Vec<Name>,
    /// In rules without locations, the percentage of critical hits that land there.
    pub share: i64,
    /// The die that picks which thing there is struck; a face past the last thing breaks nothing.
    pub die: Dice,
}

#[derive(Debug, Deserialize, JsonSchema)]
pub struct Snare {
    /// The damage to a leg of whoever treads on it, which worn armour doesn't help.
    pub damage: Dice,
    /// The roll that saves someone who doesn't know that the snare is there.
    pub unaware: Multiple,
    /// The roll that saves someone who knows of the snare and runs across; one who walks needs none.
    pub running: Multiple,
}

#[derive(Clone, Debug)]
pub enum JointCue {
    /// The first part, who had so many, throws a flask at the last. Any between them are splashed.
    Throw { flask: Name, like: Name, had: u32 },
    /// The only part spends the round with their pack, and has no defence if they are `open`.
    Rummage { open: bool },
    /// The first part gives up a charm, which is no fuller for the next part, if there is one.
    Pass { charm: Name },
}

impl Figure<'_> {
    /// Whether a critical hit could break anything that they carry.
    pub fn is_brittle(self) -> bool {
        let sheet = &self.profile.sheet;
        sheet.gear.iter().filter_map(|thing| self.rules.load.place_of(thing, sheet)).any(|it| it.1.breaks.is_some())
    }

    /// How many of an item that they carry are in pieces.
    pub fn broken(self, item: Name) -> u32 {
        self.condition.mark(Mark::Broken(item)).unsigned_abs().min(self.profile.sheet.count(item))
    }
}

impl<C: Chance, L: Log<Note>> Actor<'_, C, L> {
    /// A critical hit has landed at a site, and may break what they carry there.
    pub fn jar(&mut self, site: Site) {
        if self.condition.dead || !self.figure().is_brittle() {
            return;
        }
        let (load, sheet) = (&self.setting.rules.load, &self.setting.profile.sheet);
        for (name, place) in load.places.iter() {
            let here = || load.stowed(name, sheet);
            let Some(breaks) = place.breaks.as_ref().filter(|_| here().next().is_some()) else { continue };
            let struck = match site {
                Site::At(location) => breaks.at.contains(&self.body()[location].part.0),
                Site::General if self.body().is_empty() => {
                    self.chance
                        .d100(self.ask(&format_args!("a hit on the {name}")), |face| face <= breaks.share)
                        .outcome
                }
                Site::General => false,
            };
            if !struck {
                continue;
            }
            let me = self.figure();
            let slots =
                here().flat_map(|thing| (0..thing.count).map(move |at| (at >= me.broken(thing.name)).then_some(thing)));
            let slots: Vec<_> = slots.take(place.most.map_or(breaks.die.max(), i64::from) as usize).collect();
            let slot =
                |face: i64| (*slots.get(usize::try_from(face - 1).ok()?)?).map(|thing| (thing.name, thing.kind()));
            let roll = self.chance.band(self.ask(&format_args!("the {name}")), &breaks.die, slot);
            let Some((item, like)) = roll.outcome else {
                self.note(|me| format!("Nothing in {me}'s {name} breaks ({}: {}).", breaks.die, roll.total));
                continue;
            };
            self.condition.add_mark(Mark::Broken(item), 1);
            self.tell(|me| {
                (
                    format!("The {item} in {me}'s {name} breaks ({}: {}).", breaks.die, roll.total),
                    seen!("The {} in {}'s {} breaks.", item, me, name),
                )
            });
            if let Some(flask) = load.flasks.get(like) {
                self.drench(flask.burns.0, site);
            }
        }
    }

    pub(super) fn tread(&mut self, name: Name, aware: bool, running: bool) -> Outcome {
        const SAFE: Outcome = "safe";
        if let Some(unable) = self.unable() {
            return unable;
        }
        if aware && !running {
            self.tell(|me| seen!("{} picks a way through the {}.", me, name));
            return SAFE;
        }
        let snare = &self.setting.rules.load.snares[name];
        let target = self.figure().multiple(if aware { &snare.running } else { &snare.unaware }, &[]);
        let roll = self.attempt(&format_args!("crossing the {name}"), target.chance());
        self.tell(|me| format!("{me}, crossing the {name} ({target}): {roll}."));
        if roll.made {
            return SAFE;
        }
        let legs: Vec<_> = self.body().names().filter(|location| self.part(*location).walks).collect();
        let site = match format!("1d{}", legs.len()).parse::<Dice>() {
            Ok(die) if !legs.is_empty() => Site::At(legs[self.points(&"which leg", &die) as usize - 1]),
            _ => self.roll_location(),
        };
        let rolled = self.points(&format_args!("damage from the {name}"), &snare.damage);
        let stopped = self.figure().natural_armour(site) + self.figure().protection();
        self.tell(|me| {
            let less = if stopped > 0 { format!(", less {stopped} for protection") } else { String::new() };
            let working = format!("{me} treads on the {name} for {}{less}.", worked(rolled, &snare.damage));
            (working, seen!("{} treads on the {}.", me, name))
        });
        if rolled > stopped {
            self.hurt(site, rolled - stopped, Manner::default());
        }
        "hurt"
    }

    /// Rolls to hit with a flask: the level, or why there is no throw.
    fn hurl(&mut self, flask: Name, had: u32) -> Result<Name, Outcome> {
        if let Some(unable) = self.unable() {
            return Err(unable);
        }
        let Some(skill) = self.rules.load.thrown_with.filter(|_| self.figure().broken(flask) < had) else {
            return Err(self.decline(REFUSED, |me| format!("{me}'s {flask} is broken; `drop` clears it away.")));
        };
        let (skill, percent) = (skill.0, self.figure().skill(skill.0));
        let (throw, level) = self.grade(skill, &skill, percent);
        self.tell(|me| {
            (
                format!("{me} throws the {flask}, {skill} {percent}: {throw}: {level}."),
                seen!("{} throws the {}: {}.", me, flask, level),
            )
        });
        self.practise(skill);
        self.learn_from(skill, level);
        Ok(level)
    }
}

impl<C: Chance, L: Log<(usize, Note)>> Troupe<'_, C, L> {
    pub fn take_load(&mut self, cue: &JointCue) -> Outcome {
        match *cue {
            JointCue::Throw { flask, like, had } => self.throw(flask, like, had),
            JointCue::Rummage { open } => self.with(0, |actor| {
                let effect = Effect { label: Name::new("rummaging"), target: Target::Defenceless, amount: 0 };
                actor.unable().unwrap_or_else(|| if open { actor.come_under(effect, actor.next_round()) } else { DONE })
            }),
            JointCue::Pass { charm } => {
                let mark = Mark::Magic(crate::magic::Trace::Drawn(charm));
                let mut drawn = 0;
                for part in 0..self.parts.len() {
                    self.with(part, |actor| {
                        let had = actor.condition.mark(mark);
                        actor.condition.set_mark(mark, std::mem::replace(&mut drawn, had));
                    });
                }
                DONE
            }
        }
    }

    fn throw(&mut self, name: Name, like: Name, had: u32) -> Outcome {
        let (rules, last) = (self.parts[0].0.rules, self.parts.len() - 1);
        let level = match self.with(0, |thrower| thrower.hurl(name, had)) {
            Ok(level) if rules.checks.levels[level].succeeds => level,
            Ok(level) => return level.as_str(),
            Err(outcome) => return outcome,
        };
        let flask = &rules.load.flasks[like];
        for (part, fire) in std::iter::once((last, Some(flask.burns))).chain((1..last).map(|part| (part, flask.splash)))
        {
            if let Some(fire) = fire.filter(|_| !self.figure(part).condition.dead) {
                self.with(part, |victim| {
                    let site = victim.roll_location_for(true);
                    victim.drench(fire.0, site);
                });
            }
        }
        level.as_str()
    }
}
