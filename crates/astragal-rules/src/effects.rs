//! Passing effects, whether spells or the game master's own, and the ending of anything that ails someone.

use std::fmt;

use astragal_dice::chance::{Chance, Log};
use serde::{Deserialize, Serialize};

use crate::amount::whole;
use crate::calendar::{NEVER, Time};
use crate::clock::Due;
use crate::fatigue::{Cure, Lost};
use crate::figure::Reason;
use crate::name::find;
use crate::sheet::label;
use crate::{Actor, DONE, Figure, Name, Note, Outcome, REFUSED, Result, Rules, Sheet, seen};

const STRONGEST: i32 = 1000;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Effect {
    /// What it is called, and ended by.
    pub label: Name,
    pub target: Target,
    pub amount: i32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Target {
    Skills,
    /// One characteristic, attribute or skill.
    Score(Name),
    /// Magical armour, everywhere.
    Protection,
    /// Their skills are at this grade, unless something makes them harder.
    Grade(Name),
    /// Their skills are so many grades harder.
    Harder,
    /// They are down.
    Helpless,
    /// They are down, and have no air.
    Engulfed,
    /// Pain hinders their use of a location, or of their whole body.
    Agony(Option<Name>),
    /// They cannot move a limb.
    Numb(Name),
    /// This caster's spells on the mind cannot reach them.
    Proof(Name),
    /// They can neither parry nor dodge.
    Defenceless,
    /// The label is a spell and the amount its points; this is the weapon, characteristic or location that it is on.
    Spell(Option<Name>),
    /// It is only a word on the sheet.
    Nothing,
}

impl Effect {
    /// Reads `skills -20`, `STR +3`, `scimitar +10`, `protection +2`, `helpless`, or any words without a number.
    pub fn parse(text: &str, called: Option<&str>, sheet: &Sheet, rules: &Rules) -> Result<Self> {
        let text = text.trim().replace('−', "-");
        let sized = text.find(|c: char| c.is_ascii_digit()).map(|digit| {
            let words = text[..digit].trim_end();
            text.split_at(words.strip_suffix(['+', '-']).map_or(digit, str::len))
        });
        let (target, amount) = match sized {
            None if text.eq_ignore_ascii_case("helpless") => (Target::Helpless, 0),
            None => (Target::Nothing, 0),
            Some((words, number)) => {
                let skills =
                    sheet.skills.names().chain(rules.characters.skills.names()).map(|name| (name.as_str(), name));
                let scores =
                    rules.characteristic_spellings().chain(skills).map(|(word, name)| (word, Target::Score(name)));
                let broad =
                    [("skills", Target::Skills), ("all skills", Target::Skills), ("protection", Target::Protection)];
                let target = find("skill, characteristic or effect", words, broad.into_iter().chain(scores))?;
                (target, whole(&number.replace(' ', ""), -STRONGEST..=STRONGEST)?)
            }
        };
        let unnamed = Self { label: label(&text)?, target, amount };
        Ok(Self { label: label(&called.map(str::to_owned).or(unnamed.does()).unwrap_or(text))?, ..unnamed })
    }

    fn does(self) -> Option<String> {
        let target = match self.target {
            Target::Skills => "skills",
            Target::Score(name) => name.as_str(),
            Target::Protection => "protection",
            Target::Grade(grade) => return Some(format!("skills {grade}")),
            Target::Harder => "grades harder",
            Target::Helpless => return Some("helpless".to_owned()),
            Target::Agony(None) => return Some("agony".to_owned()),
            Target::Agony(Some(location)) => return Some(format!("agony in the {location}")),
            Target::Numb(location) => return Some(format!("{location} paralysed")),
            Target::Proof(caster) => return Some(format!("against {caster}'s spells on the mind")),
            Target::Engulfed => return Some("helpless, and without air".to_owned()),
            Target::Defenceless => return Some("no defence".to_owned()),
            Target::Spell(_) | Target::Nothing => return None,
        };
        Some(format!("{target} {:+}", self.amount))
    }
}

impl fmt::Display for Effect {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        if let Target::Spell(on) = self.target {
            let points = if self.amount > 1 { format!(" {}", self.amount) } else { String::new() };
            return write!(f, "{}{points}{}", self.label, on.map(|on| format!(" ({on})")).unwrap_or_default());
        }
        match self.does().filter(|does| does != self.label.as_str()) {
            Some(does) => write!(f, "{} ({does})", self.label),
            None => self.label.fmt(f),
        }
    }
}

impl<'a> Figure<'a> {
    /// Each effect on them, and when it ends.
    pub fn effects(self) -> impl Iterator<Item = (Effect, Time)> + 'a {
        self.condition
            .timers
            .iter()
            .filter_map(|timer| if let Due::Expire(effect) = timer.due { Some((effect, timer.at)) } else { None })
    }

    /// The names of what can be cured in them.
    pub fn afflictions(self) -> impl Iterator<Item = &'static str> + 'a {
        let imposed = self.condition.fatigue.iter().any(is_imposed).then_some(FATIGUE);
        self.condition.timers.iter().filter_map(|timer| affliction(timer.due)).chain(imposed)
    }

    pub(crate) fn boost(self, target: Target) -> i32 {
        let adds = |(effect, _): (Effect, Time)| match effect.target {
            Target::Spell(_) => self.in_force(effect).map_or(0, |spell| spell.adds(target)),
            other if other == target => effect.amount,
            _ => 0,
        };
        self.effects().map(adds).sum()
    }

    pub(crate) fn helpless(self) -> Option<Reason> {
        let sleep = self.rules.survival.sleep.as_ref();
        let asleep = sleep.filter(|_| self.condition.awaits(|due| due == Due::Wake)).map(|sleep| sleep.overcome);
        let fells = |(effect, _): &(Effect, Time)| matches!(effect.target, Target::Helpless | Target::Engulfed);
        let says = self.effects().find(fells).map(|(effect, _)| effect.label);
        says.or(asleep).map(|says| Reason { says, from: None })
    }
}

impl<C: Chance, L: Log<Note>> Actor<'_, C, L> {
    pub(crate) fn come_under(&mut self, effect: Effect, until: Time) -> Outcome {
        self.condition.schedule(until, Due::Expire(effect));
        let felt = |me: Figure| seen!("{}: {}.", me, Name::new(&effect.to_string()));
        self.tell(|me| match until {
            NEVER => Note::undiagnosed(format!("{me}: {effect}, until cured."), felt(me)),
            _ => Note::undiagnosed(
                format!("{me}: {effect}, until {}.", me.rules.calendar.brief(until, me.now)),
                felt(me),
            ),
        });
        DONE
    }

    pub(crate) fn expire(&mut self, effect: Effect) {
        // Until now it may have been all that kept a score that had aged at 0.
        if let Target::Score(score) | Target::Spell(Some(score)) = effect.target {
            self.blind.reads(score);
        }
        if let Some(spell) = self.figure().in_force(effect) {
            spell.does.scores.names().for_each(|score| self.blind.reads(score));
        }
        self.tell(|me| match effect.target {
            Target::Helpless if me.rules.wounds.knocks_out(effect.label) => Note {
                text: format!("{me} is no longer {}.", effect.label),
                ..seen!("{} is no longer {}.", me, effect.label).into()
            },
            _ => Note { text: format!("{me}: {effect} ends."), ..seen!("{}: {} ends.", me, effect.label).into() },
        });
        self.see_out(effect);
        self.feel_fatigue_again();
    }

    /// Ends whichever of their afflictions `typed` names.
    pub(crate) fn cure(&mut self, typed: Name) -> Outcome {
        let what = match find("affliction", typed.as_str(), self.figure().afflictions().map(|name| (name, name))) {
            Ok(what) => what,
            Err(fault) => return self.decline(REFUSED, |me| format!("For {me}, {fault}")),
        };
        if let Some(disease) = self.rules.hazards.disease.kinds.spelt(what) {
            self.throw_off(disease);
        }
        let ended: Vec<_> = self.figure().effects().map(|it| it.0).filter(|it| it.label.as_str() == what).collect();
        self.condition.cancel(|due| affliction(due) == Some(what));
        self.forget_dose(Name::new(what));
        if what == FATIGUE {
            self.regain(u8::MAX, is_imposed);
        }
        self.tell(|me| seen!("{} is rid of the {}.", me, what));
        ended.into_iter().for_each(|effect| self.see_out(effect));
        self.feel_fatigue_again();
        DONE
    }
}

const FATIGUE: &str = "fatigue";

fn is_imposed(lost: &Lost) -> bool {
    matches!(lost.cure, Cure::Nothing | Cure::Time)
}

/// What a timer is called, if `cure` can end it.
fn affliction(due: Due) -> Option<&'static str> {
    match due {
        Due::Disease { disease, .. } => Some(disease.as_str()),
        Due::Poison(working) => Some(working.poison.as_str()),
        Due::Expire(effect) => Some(effect.label.as_str()),
        Due::Magic(crate::magic::Due::Drowse { spell, .. }) => Some(spell.as_str()),
        Due::Smoulder { .. } => Some("fire"),
        Due::Refresh { .. } => Some(FATIGUE),
        _ => None,
    }
}
