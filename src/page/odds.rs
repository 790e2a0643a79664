//! Forecasts: a histogram for dice, and a few lines for each character.

use astragal_campaign::forecast::{DiceOdds, Forecast, Odds};
use astragal_campaign::view::odds::{percent, spread};
use astragal_rules::DONE;

use super::{DIM, Page, each};

const BAR_WIDTH: f64 = 40.0;
const MOST_BARS: usize = 50;
/// A histogram too long to show whole leaves out tails as unlikely as this.
const TAIL: f64 = 0.000_05;

pub(super) fn bar(share: f64) -> String {
    let eighths = (share * BAR_WIDTH * 8.0).round() as usize;
    "█".repeat(eighths / 8) + ["", "▏", "▎", "▍", "▌", "▋", "▊", "▉"][eighths % 8]
}

impl Page {
    pub(super) fn forecast(&mut self, forecast: &Forecast) {
        self.lines("", &forecast.text);
        if let Some(dice) = &forecast.dice {
            self.histogram(&forecast.result, dice);
        } else if !forecast.weather.is_empty() {
            let rows = forecast.weather.iter().map(|(what, odds)| (*what, odds)).chain([("going", &forecast.result)]);
            self.table("  ", &[], &[], rows.map(|(what, odds)| vec![what.to_owned(), spread(odds)]));
        } else {
            if let Some(fight) = &forecast.fight {
                self.heading(format_args!(
                    "Wins: {}. It lasts {:.1} rounds on average.",
                    spread(&forecast.result),
                    fight.mean_rounds
                ));
            } else if forecast.characters.values().all(|figures| !figures.contains_key("result"))
                && !forecast.result.contains_key(DONE)
            {
                self.heading(spread(&forecast.result));
            }
            self.characters(forecast);
        }
        let involved =
            forecast.characters.values().filter(|figures| figures.values().any(|figure| figure.moves)).count();
        if let Some(party) = forecast.party.filter(|party| party.anyone_goes_down > 0.0 && involved > 1) {
            let (down, dead) = (percent(party.anyone_goes_down), percent(party.anyone_dies));
            let how = if party.basis == forecast.basis { String::new() } else { format!(" ({})", party.basis) };
            self.heading(format_args!("Someone goes down: {down}. Someone dies: {dead}.{how}"));
        }
        let tactics: Vec<_> = forecast.fight.iter().flat_map(|fight| &fight.tactics).collect();
        for alike in tactics.chunk_by(|a, b| a.1 == b.1) {
            self.styled(DIM, format_args!("{}: {}.", each(alike.iter().map(|(name, _)| name)), alike[0].1));
        }
        self.assumptions(forecast.basis, &forecast.assumes);
    }

    pub(super) fn assumptions(&mut self, basis: impl std::fmt::Display, assumes: &[String]) {
        let assumes = if assumes.is_empty() { String::new() } else { format!(" Assumes: {}.", assumes.join("; ")) };
        self.styled(DIM, format_args!("{basis}.{assumes}"));
    }

    fn characters(&mut self, forecast: &Forecast) {
        let mut rows = Vec::new();
        for (name, prospects) in forecast.prospects(true) {
            let names = std::iter::once(name.to_string()).chain(std::iter::repeat(String::new()));
            rows.extend(names.zip(prospects).map(|(name, prospect)| vec![name, prospect.what, prospect.words]));
        }
        if rows.is_empty() {
            self.line("Nobody's condition can change.");
        } else {
            self.table("", &[], &[], rows);
        }
    }

    fn histogram(&mut self, result: &Odds, dice: &DiceOdds) {
        self.heading(format_args!("{}: mean {:.2}, deviation {:.2}", dice.dice, dice.mean, dice.deviation));
        let mut totals: Vec<_> = result
            .iter()
            .zip(dice.at_least.values())
            .map(|((total, chance), at_least)| (total, *chance, *at_least))
            .collect();
        let count = totals.len();
        if count > 2 * MOST_BARS {
            totals.retain(|(_, chance, at_least)| *at_least >= TAIL && 1.0 - at_least + chance >= TAIL);
        }
        let width = if totals.len() > 2 * MOST_BARS { totals.len().div_ceil(MOST_BARS) } else { 1 };
        let bars = totals.chunks(width).map(|totals| {
            let (first, last) = (totals[0], totals[totals.len() - 1]);
            let label = if first.0 == last.0 { first.0.clone() } else { format!("{} to {}", first.0, last.0) };
            (label, totals.iter().map(|(_, chance, _)| chance).sum::<f64>(), first.2)
        });
        let tallest = bars.clone().map(|(_, chance, _)| chance).fold(0.0, f64::max);
        let rows = bars
            .map(|(label, chance, at_least)| vec![label, percent(chance), percent(at_least), bar(chance / tallest)]);
        self.table("", &["total", "chance", "at least", ""], &[0, 1, 2], rows);
        if totals.len() < count {
            self.styled(DIM, format_args!("{} rare totals are left out; --json has them all.", count - totals.len()));
        }
    }
}
