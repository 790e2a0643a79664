//! Exact odds for one group of characters.

use astragal_odds::{Limits, TooLarge, solve};
use astragal_rules::{Blind, Name, Status};
use rayon::prelude::*;

use super::measure::{Column, Measure, Reader, Reading, Subject, Totals};
use super::strand::Strand;

pub struct Solved {
    pub totals: Totals,
    pub cut_off: f64,
}

fn solve_blind(strand: &Strand, reader: &Reader, blind: &Blind, limits: Limits) -> Result<Solved, TooLarge> {
    let solution = solve(&strand.blind_to(blind), limits)?;
    let mut totals = Totals::default();
    solution.ends.iter().for_each(|(scene, probability)| reader.tally(scene, *probability, blind, &mut totals));
    Ok(Solved { totals, cut_off: solution.cut_off })
}

/// Years of ageing are millions of states whole. But a score that no rule reads can't affect anything else, so the
/// strand is solved once without any such score, and then once more with each.
pub fn exactly(strand: &Strand, reader: &Reader, limits: Limits) -> Result<Solved, TooLarge> {
    let [Some(subject)] = &reader.subjects[..] else { return solve_blind(strand, reader, &Blind::default(), limits) };
    let mut unread: Vec<Name> = reader.rules.ageing.scores(&subject.role.profile.sheet).collect();
    let mut base = loop {
        let blind = Blind::to(unread.iter().copied());
        let solved = solve_blind(strand, reader, &blind, limits)?;
        let read: Vec<_> = blind.skipped().filter_map(|(score, read)| read.then_some(score)).collect();
        if read.is_empty() {
            unread = blind.skipped().map(|(score, _)| score).collect();
            break solved;
        }
        unread.retain(|score| !read.contains(score));
    };

    let slice = |score: &Name| {
        let blind = Blind::to(unread.iter().copied().filter(|other| other != score));
        Ok((*score, solve_blind(strand, reader, &blind, limits)?.totals))
    };
    let slices: Vec<_> = unread.par_iter().map(slice).collect::<Result<_, TooLarge>>()?;
    splice(&mut base.totals, slices, subject);
    Ok(base)
}

/// Takes each score's odds from its slice. Losing all of one can put someone down; for those who live, the scores
/// age independently, so the chances of staying up multiply.
fn splice(base: &mut Totals, slices: Vec<(Name, Totals)>, subject: &Subject) {
    let Some(columns) = base.subjects.get_mut(&subject.id) else { return };
    for (at, measure) in subject.measures.iter().enumerate() {
        let mut theirs = slices.iter().map(|(score, totals)| (*score, &totals.subjects[&subject.id][at]));
        let (good, bad): (Reading, Reading) = match measure {
            Measure::Status => (Status::Up.into(), Status::Down.into()),
            Measure::WentDown => (false.into(), true.into()),
            _ => {
                if let Some((_, column)) = theirs.find(|(score, _)| Some(*score) == measure.score()) {
                    columns[at] = column.clone();
                }
                continue;
            }
        };
        let weight = |column: &Column, reading| column.get(&reading).copied().unwrap_or(0.0);
        let (was_good, was_bad) = (weight(&columns[at], good), weight(&columns[at], bad));
        let felling = theirs.filter(|(_, column)| was_good > 0.0 && weight(column, bad) > was_bad * (1.0 + 1e-12));
        let kept: f64 = felling.map(|(_, column)| weight(column, good) / was_good).product();
        if kept < 1.0 {
            columns[at].extend([(good, was_good * kept), (bad, was_bad + was_good * (1.0 - kept))]);
        }
        if *measure == Measure::WentDown && subject.in_party {
            base.spared[0] *= kept;
        }
    }
}
