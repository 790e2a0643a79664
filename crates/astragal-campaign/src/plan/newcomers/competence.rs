//! Skills that `add` is given as a word, such as `Perception=expert`, and rolls for each newcomer.

use astragal_dice::chance::{Ask, Chance};
use astragal_rules::amount::bounded;
use astragal_rules::sheet::Field;
use astragal_rules::{Result, Sheet};

use super::{Add, Given, Stream};
use crate::action::{Action, CreationAction, Enrolment};
use crate::plan::Planner;

/// Their dice come from streams that no other part of the line reaches.
const COMPETENCE_STREAMS: u64 = 1 << 60;

impl Planner<'_> {
    pub(in crate::plan) fn add(&mut self, add: &Add, dice: &mut Given, asks: bool) -> Result<Action> {
        let (rules, mut plain, mut banded) = (self.rules.clone(), add.clone(), Vec::new());
        let bands = &rules.characters.competence;
        for pair in &mut plain.values {
            if let Some((key, value)) = pair.split_once('=')
                && let Some(band) = bands.spelt(value.trim())
                && let Ok(Field::Skill(skill)) = Sheet::new("anyone", &rules)?.field(key.trim(), &[], &rules)
            {
                banded.push((skill, &bands[band]));
                *pair = format!("{key}={}", bounded((bands[band].min() + bands[band].max() + 1) / 2).max(0));
            }
        }
        let mut enrolment = match self.add_as_written(&plain, dice, asks)? {
            action if banded.is_empty() || add.average => return Ok(action),
            Action::Creation(CreationAction::Enrol(enrolment)) => enrolment,
            Action::Add { sheet, count } => {
                let sheets = vec![*sheet; count.unwrap_or(1) as usize];
                Enrolment { sheets, numbered: count.is_some(), ..Enrolment::default() }
            }
            action => return Ok(action),
        };
        let stream = self.stream()?;
        let stream = Stream { number: COMPETENCE_STREAMS + stream.number, ..stream };
        let (_, made) = stream.roll((std::mem::take(dice), asks), self.door, |chance| {
            for sheet in &mut enrolment.sheets {
                for (skill, band) in &banded {
                    let rolled = chance.roll(Ask { who: sheet.name.as_str(), purpose: skill }, band);
                    sheet.skills.insert(*skill, bounded(rolled).max(0));
                }
            }
        })?;
        enrolment.each.resize(enrolment.sheets.len(), String::new());
        for (said, sheet) in enrolment.each.iter_mut().zip(&enrolment.sheets) {
            let skills = banded.iter().map(|(skill, _)| format!("{skill} {}", sheet.skills[*skill]));
            *said = (!said.is_empty()).then(|| said.clone()).into_iter().chain(skills).collect::<Vec<_>>().join(", ");
        }
        enrolment.rolls.extend(made);
        Ok(Action::Creation(CreationAction::Enrol(enrolment)))
    }
}
