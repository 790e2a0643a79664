//! Exact odds for one group of characters.

use astragal_odds::{Limits, TooLarge, solve};
use astragal_rules::Blind;

use super::arrears::Arrears;
use super::measure::{Reader, Totals};
use super::strand::Strand;

pub struct Solved {
    pub totals: Totals,
    pub cut_off: f64,
}

/// Years of ageing are millions of states whole. But a score that no rule reads can't affect anything else, so its
/// rolls are put off until the end. Which scores those are is found by trying.
pub fn exactly(strand: &Strand, reader: &Reader, limits: Limits) -> Result<Solved, TooLarge> {
    let ageing = &reader.rules.ageing;
    let scores = reader.subjects.iter().flatten().flat_map(|subject| ageing.scores(&subject.role.profile.sheet));
    let mut unread: Vec<_> = scores.filter(|_| ageing.dice.odds().is_some()).collect();
    loop {
        let (blind, mut arrears, mut totals) =
            (Blind::to(unread.iter().copied()), Arrears::default(), Totals::default());
        let solution = solve(&strand.blind_to(&blind), limits, strand.watch)?;
        for (scene, probability) in &solution.ends {
            reader.tally(scene, *probability, &blind, &mut arrears, &mut totals);
        }
        if unread.extract_if(.., |score| blind.missed(*score)).count() == 0 {
            return Ok(Solved { totals, cut_off: solution.cut_off });
        }
    }
}
