//! Poisons, their antidotes and their treatment.

use astragal_dice::Dice;
use astragal_dice::chance::{Chance, Log};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::OfPotency;
use super::course::{Course, Step};
use crate::calendar::Span;
use crate::characters::{ScoreName, SkillName};
use crate::checks::Stake;
use crate::clock::Due;
use crate::condition::Mark;
use crate::effects::{Effect, Target};
use crate::formula::{Formula, ratio};
use crate::name::either;
use crate::table::row_name;
use crate::{Actor, DONE, Figure, Name, Note, Outcome, Table, seen};

row_name!(PoisonName, "@hazards.poison.kinds");

#[derive(Debug, Deserialize, JsonSchema)]
pub struct Poisons {
    /// The score that a poison's POT must overcome on the resistance table.
    pub against: ScoreName,
    /// How long a poison takes to work, unless its kind says.
    pub onset: Span,
    /// The damage of a poison that overcomes its victim, unless its kind says.
    pub damage: Formula<OfPotency>,
    /// The damage of a poison that is resisted, unless its kind says.
    pub resisted: Formula<OfPotency>,
    /// The poisons.
    pub kinds: Table<Poison>,
    /// How antidotes work.
    pub antidote: Antidote,
    /// The skills whose best a healer rolls to treat poison.
    pub treated_by: Vec<SkillName>,
    /// The POT that is left, by the healer's level of success.
    pub treatment: Table<Formula<OfPotency>>,
}

#[derive(Debug, Deserialize, JsonSchema)]
pub struct Poison {
    /// A set course of symptoms, which the poison runs in place of doing damage.
    pub course: Option<Course>,
    /// How long this poison takes to work.
    pub onset: Option<Span>,
    /// This poison's damage when it overcomes its victim.
    pub damage: Option<Formula<OfPotency>>,
    /// This poison's damage when it is resisted.
    pub resisted: Option<Formula<OfPotency>>,
    /// A stupor that the poison leaves, besides any damage, on someone that it overcomes.
    pub leaves: Option<Stupor>,
    /// Other poisons whose antidotes work on this one in part.
    #[serde(default)]
    pub related: Vec<PoisonName>,
}

#[derive(Debug, Deserialize, JsonSchema)]
pub struct Stupor {
    /// The word for someone in the stupor, who cannot act.
    pub says: Name,
    /// How long the stupor lasts.
    pub lasts: Span,
}

#[derive(Debug, Deserialize, JsonSchema)]
pub struct Antidote {
    /// How long before the poison an antidote may be taken.
    pub lasts: Span,
    /// What is left of an antidote's POT when it is taken after the poison.
    pub late: Formula<OfPotency>,
    /// What is left of an antidote's POT against a related poison.
    pub related: Formula<OfPotency>,
}

#[derive(Clone, Debug)]
pub struct Dose {
    pub poison: Name,
    pub pot: i32,
    /// In seconds; the poison's own when left out.
    pub onset: Option<i64>,
    /// Where it goes in, for one with a course whose symptoms can keep to there.
    pub location: Option<Name>,
}

/// A poison that has yet to run its course.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Working {
    pub poison: Name,
    pub pot: i32,
    /// The POT that the best antidote takes off; antidotes don't add up.
    pub antidote: i16,
    /// The level of the best treatment.
    pub treated: Option<Name>,
    pub step: Step,
}

impl Working {
    fn eased_by(self, antidote: i32) -> Self {
        Self { antidote: self.antidote.max(antidote.clamp(0, i16::MAX.into()) as i16), ..self }
    }
}

impl Poisons {
    /// What an antidote for one poison is worth against another.
    fn antidote_against(&self, poison: Name, antidote: Name, pot: i32) -> i32 {
        match self.kinds[poison].related.contains(&PoisonName(antidote)) {
            _ if poison == antidote => pot,
            true => self.antidote.related.given(&[ratio(pot)]),
            false => 0,
        }
    }

    /// The POT that is left to take effect.
    pub fn left(&self, working: Working) -> i32 {
        let pot = (working.pot - i32::from(working.antidote)).max(0);
        working.treated.map_or(pot, |level| self.treatment[level].given(&[ratio(pot)]))
    }
}

fn is_of_dose(mark: Mark, of: Name) -> bool {
    matches!(mark, Mark::Entered { poison, .. } | Mark::Wager(Stake::Against(poison, _)) if poison == of)
}

impl Figure<'_> {
    /// Where a poison went into them, if that was said.
    pub(super) fn entry_of(self, of: Name) -> Option<Name> {
        self.condition.marks.iter().find_map(|(mark, _)| match *mark {
            Mark::Entered { poison, location } if poison == of => Some(location),
            _ => None,
        })
    }
}

impl<C: Chance, L: Log<Note>> Actor<'_, C, L> {
    /// Drops what was kept about a poison, once none of it is left in them.
    pub(crate) fn forget_dose(&mut self, poison: Name) {
        if !self.condition.awaits(|due| matches!(due, Due::Poison(working) if working.poison == poison)) {
            self.condition.marks.retain(|(mark, _)| !is_of_dose(*mark, poison));
        }
    }

    pub(crate) fn take_poison(&mut self, &Dose { poison, pot, onset, location }: &Dose) -> Outcome {
        let rules = &self.rules.hazards.poison;
        let taken = self.condition.timers.iter().filter_map(|timer| match timer.due {
            Due::Antidote { poison: antidote, pot } => Some(rules.antidote_against(poison, antidote, pot)),
            _ => None,
        });
        let working =
            Working { poison, pot, antidote: 0, treated: None, step: Step::Onset }.eased_by(taken.max().unwrap_or(0));
        let kind = &rules.kinds[poison];
        let delay = onset.unwrap_or_else(|| match &kind.course {
            Some(course) => self.lapse(&format_args!("onset of {poison}"), &course.onset),
            None => kind.onset.unwrap_or(rules.onset).0,
        });
        self.tell_secretly(|me| {
            let when =
                format!("in {}, at {}", me.rules.units.words(delay), me.rules.calendar.brief(me.now + delay, me.now));
            let route = kind.course.as_ref().map(|course| format!(" ({})", course.route)).unwrap_or_default();
            format!(
                "{me} is exposed to {poison} of POT {pot}{route}. It takes effect {}.",
                if delay > 0 { &when } else { "at once" }
            )
        });
        // A second dose has the say on where, and on luck.
        self.condition.marks.retain(|(mark, _)| !is_of_dose(*mark, poison));
        let stake = self.figure().wager_now().map(|luck| Mark::Wager(Stake::Against(poison, luck)));
        let marks = [stake, location.map(|location| Mark::Entered { poison, location })];
        marks.into_iter().flatten().filter(|_| kind.course.is_some()).for_each(|mark| self.condition.set_mark(mark, 1));
        match delay {
            0 => self.suffer_poison(working),
            _ => self.condition.schedule(self.now + delay, Due::Poison(working)),
        }
        DONE
    }

    pub(crate) fn take_antidote(&mut self, antidote: Name, pot: i32) -> Outcome {
        let rules = &self.rules.hazards.poison;
        // It still counts at the last second of its time, and what is due at that second happens first.
        self.condition.schedule(self.after(rules.antidote.lasts) + 1, Due::Antidote { poison: antidote, pot });
        self.tell(|me| {
            Note::undiagnosed(
                format!("{me} takes an antidote to {antidote}, of POT {pot}."),
                seen!("{} takes an antidote.", me),
            )
        });
        self.ease_poisons(|working| {
            let worth = rules.antidote.late.given(&[ratio(rules.antidote_against(working.poison, antidote, pot))]);
            working.eased_by(worth)
        });
        DONE
    }

    /// Tries something on each poison that is working, and keeps it where it helps.
    fn ease_poisons(&mut self, ease: impl Fn(Working) -> Working) {
        let rules = &self.rules.hazards.poison;
        for (position, timer) in self.condition.timers.clone().into_iter().enumerate() {
            let Due::Poison(before) = timer.due else { continue };
            let after = ease(before);
            let (was, is) = (rules.left(before), rules.left(after));
            let helps = is < was || after.antidote > before.antidote;
            if helps {
                self.condition.timers[position].due = Due::Poison(after);
            }
            // A course has a timer for each step, and is spoken of once.
            if !matches!(before.step, Step::Onset | Step::End) {
                continue;
            }
            if helps {
                self.note_secretly(|me| format!("The {} in {me} falls from POT {was} to {is}.", before.poison));
            } else {
                self.note_secretly(|me| {
                    format!("The {} in {me} stays at POT {was}; only the best help counts.", before.poison)
                });
            }
        }
        self.condition.retime(|_| {});
        self.stop_spent_courses();
    }

    /// Rolls the best skill that they have for it, if they have one.
    pub(crate) fn treat_poison(&mut self) -> Option<Name> {
        let (me, skills) = (self.figure(), self.rules.hazards.poison.treated_by.iter().map(|skill| skill.0));
        let best = skills.clone().filter(|skill| me.may_try(*skill)).max_by_key(|skill| (me.skill(*skill), *skill));
        if best.is_none() {
            self.tell(|me| match skills.len() {
                0 => "No skill treats poison under these rules.".to_owned(),
                _ => format!("{me} has never learnt {}.", either(skills)),
            });
        }
        best.map(|skill| self.minister(skill))
    }

    pub(crate) fn be_treated(&mut self, level: Name) -> Outcome {
        let succeeds = self.rules.checks.levels[level].succeeds;
        let ill = self.condition.awaits(|due| matches!(due, Due::Disease { .. }));
        if succeeds {
            self.end_treatable();
        }
        if !ill && !self.condition.awaits(|due| matches!(due, Due::Poison(_))) {
            self.note_secretly(|me| format!("No poison is still to take effect in {me}."));
        }
        if let Some((level, _)) = super::at_level(&self.rules.hazards.poison.treatment, level, self.rules) {
            self.ease_poisons(|working| Working { treated: Some(level), ..working });
        }
        level.as_str()
    }

    pub(crate) fn suffer_poison(&mut self, working: Working) {
        let rules = &self.rules.hazards.poison;
        let (poison, kind, pot) = (working.poison, &rules.kinds[working.poison], rules.left(working));
        if working.step != Step::Onset {
            return self.run_course(Due::Poison(working));
        }
        if pot <= 0 {
            self.forget_dose(poison);
            return self.tell_secretly(|me| format!("The {poison} in {me} has been neutralised."));
        }
        if let Some(course) = &kind.course {
            match self.oppose_potency(poison, pot, course.against.0, false) {
                true => self.tell_secretly(|me| format!("{me} shakes off the {poison}.")),
                false => self.run_course(Due::Poison(working)),
            }
            return self.forget_dose(poison);
        }
        // The roll is the poison's, so the victim's fatigue raises its chance in place of adding to the face.
        let (against, handicap) = (rules.against.0, self.figure().weariness());
        let weakness = if self.rules.fatigue.weakens_resistance { handicap.add } else { 0 };
        let score = self.figure().score(against);
        let chance = self.rules.checks.overcomes(pot, score) + weakness;
        let purpose = format_args!("{poison} against {against}");
        let roll = self.rules.checks.attempt(self.chance, self.setting.ask(&purpose), chance, handicap.lifted());
        self.note_secretly(|me| {
            let weak =
                if weakness != 0 { format!(", with {weakness:+} for {}", handicap.class) } else { String::new() };
            let end = if roll.made { "overcome" } else { "resisted" };
            format!("{me}, {poison} (POT {pot} against {against} {score}: {chance}%{weak}): {}, {end}.", roll.throw)
        });

        let (own, usual) = if roll.made { (&kind.damage, &rules.damage) } else { (&kind.resisted, &rules.resisted) };
        let damage = own.as_ref().unwrap_or(usual).given(&[ratio(pot)]);
        if damage > 0 {
            self.suffer(&"poison", &Dice::constant(damage.into()));
        }
        if let Some(stupor) = kind.leaves.as_ref().filter(|_| roll.made) {
            self.come_under(
                Effect { label: stupor.says, target: Target::Helpless, amount: 0 },
                self.after(stupor.lasts),
            );
        }
    }
}
