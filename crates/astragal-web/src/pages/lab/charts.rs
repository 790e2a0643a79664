//! Findings as charts. Widths are in percentages and heights in pixels, so that the labels keep their size on a phone.

use astragal_campaign::forecast::{Basis, Forecast};
use astragal_campaign::lab::{Comparison, Series, Shift, Sweep, Unit};
use astragal_campaign::view::odds::percent;
use maud::{Markup, html};

use crate::answers;

/// How many figures of a comparison are shown, however little they move.
const HEADLINES: usize = 3;
const TOP: f64 = 12.0;
const HEIGHT: f64 = 200.0;
const GRID_LINES: usize = 4;
const MOST_LABELS: usize = 7;
const MOST_TOTALS: usize = 60;

fn across(share: f64) -> String {
    format!("{:.2}%", share * 100.0)
}

/// A bar as long as `value` is of `most`.
fn bar(class: &str, value: f64, most: f64) -> Markup {
    let share = if most > 0.0 { value.abs() / most } else { 0.0 };
    html! { svg class={ "length " (class) } aria-hidden="true" { rect width=(across(share)) height="100%" {} } }
}

fn footing(bases: &[Basis], assumes: &[String]) -> Markup {
    html! { p.hint { (Basis::of_all(bases)) "." @if !assumes.is_empty() { " Assumes: " (assumes.join("; ")) "." } } }
}

pub fn forecast(forecast: &Forecast) -> Markup {
    let Some(dice) = forecast.dice.as_ref().filter(|_| forecast.result.len() <= MOST_TOTALS) else {
        let tactics =
            forecast.fight.iter().flat_map(|fight| &fight.tactics).map(|(name, how)| format!("{name}: {how}"));
        return html! {
            (answers::forecast(forecast))
            @if forecast.fight.is_some() {
                details { summary { "Their tactics" } (answers::lines(&tactics.collect::<Vec<_>>())) }
            }
        };
    };
    let most = forecast.result.values().copied().fold(0.0, f64::max);
    html! {
        p { b { (dice.dice) } (format!(": mean {:.2}, deviation {:.2}", dice.mean, dice.deviation)) }
        table.totals {
            thead { tr { th.number { "Total" } th.number { "Chance" } td {} th.number { "At least" } } }
            @for (total, chance) in &forecast.result {
                tr {
                    th.number scope="row" { (total) } td.number { (percent(*chance)) }
                    td { (bar("after", *chance, most)) }
                    td.number { @if let Some(chance) = dice.at_least.get(total) { (percent(*chance)) } }
                }
            }
        }
    }
}

pub fn comparison(Comparison { rules, figures, shown, before, after, slips }: &Comparison) -> Markup {
    let row = |shift @ Shift { gauge, before, after, .. }: &Shift| {
        let most = if gauge.unit == Unit::Chance { 1.0 } else { before.abs().max(after.abs()) };
        html! {
            div.shift {
                p.row.spread {
                    span { (gauge.label()) }
                    span {
                        b { (shift.difference_in_words()) }
                        @if shift.within_margin { " " span.tag { "within the margin" } }
                    }
                }
                @for (when, value) in [("before", *before), ("after", *after)] {
                    (bar(when, value, most)) span.number { span.unseen { (when) } (gauge.amount(value)) }
                }
            }
        }
    };
    let (plain, slight): (Vec<_>, Vec<_>) =
        figures[..*shown].iter().enumerate().partition(|(at, shift)| *at < HEADLINES || !shift.within_margin);
    html! {
        div.danger { (answers::lines(slips)) }
        ul.key { li.before { "Before: " (rules[0]) } li.after { "After: " (rules[1]) } }
        @if *shown == 0 { p.empty { "It makes no difference to this." } }
        @for (_, shift) in plain { (row(shift)) }
        @if !slight.is_empty() {
            details.seldom { summary { (slight.len()) " more, within the margin" } @for (_, shift) in slight { (row(shift)) } }
        }
        (footing(&[before.basis, after.basis], &after.assumes))
    }
}

pub fn sweep(sweep: &Sweep) -> Markup {
    let (shown, varies) = (&sweep.figures[..sweep.shown], &sweep.varies);
    let (chances, means): (Vec<_>, Vec<_>) =
        shown.iter().enumerate().partition(|(_, it)| it.gauge.unit == Unit::Chance);
    html! {
        @if let Some(goal) = &sweep.goal { h3 { (goal.in_words(varies)) } }
        @if shown.is_empty() {
            p.empty {
                @if sweep.points.len() == 1 { "That is only one value; give a range." }
                @else { "It makes no difference to this." }
            }
        } @else {
            @if !chances.is_empty() { (chart(sweep, &chances)) }
            @for mean in means { (chart(sweep, &[mean])) }
            div.scroll {
                table {
                    thead { tr { th { (varies) } @for series in shown { th.number { (series.gauge.label()) } } } }
                    @for (at, point) in sweep.points.iter().enumerate() {
                        tr {
                            th scope="row" { (point.value) }
                            @for series in shown {
                                td.number { @if let Some(value) = series.values[at] { (series.gauge.amount(value)) } }
                            }
                        }
                    }
                }
            }
        }
        (footing(&sweep.points.iter().map(|point| point.basis).collect::<Vec<_>>(), &sweep.assumes))
    }
}

/// The lowest of the grid's lines and the round step between them, such that they take in `least` and `most`.
fn grid(least: f64, most: f64) -> (f64, f64) {
    let power = 10_f64.powf(((most - least).max(1e-6) / GRID_LINES as f64).log10().floor());
    let steps =
        [1.0, 2.0, 2.5, 5.0, 10.0, 20.0].map(|times| times * power).map(|step| ((least / step).floor() * step, step));
    steps.into_iter().find(|(low, step)| low + step * GRID_LINES as f64 >= most - 1e-9).unwrap_or(steps[5])
}

/// Some figures of one unit, each with the number of its shade.
fn chart(sweep: &Sweep, figures: &[(usize, &Series)]) -> Markup {
    let is_chance = figures[0].1.gauge.unit == Unit::Chance;
    let goal =
        sweep.goal.as_ref().filter(|goal| figures.iter().any(|(_, it)| it.gauge == goal.gauge)).map(|goal| goal.target);
    let values = || figures.iter().flat_map(|(_, series)| series.values.iter().flatten().copied()).chain(goal);
    let (low, step) = grid(values().fold(0.0, f64::min), values().fold(0.0, f64::max));
    let x = |at: usize| across((at as f64 + 0.5) / sweep.points.len() as f64);
    let y = |value: f64| format!("{:.1}", TOP + HEIGHT * (1.0 - (value - low) / (step * GRID_LINES as f64)));
    let tick = |value: f64| {
        if is_chance { format!("{}%", (value * 1e8).round() / 1e6) } else { ((value * 1e6).round() / 1e6).to_string() }
    };
    html! {
        figure.chart {
            figcaption {
                ul.key { @for (shade, series) in figures { li class={ "line" (shade) } { (series.gauge.label()) } } }
            }
            svg height=(TOP + HEIGHT + 44.0) aria-hidden="true" {
                @for value in (0..=GRID_LINES).map(|line| low + step * line as f64) {
                    line.grid x1="0" x2="100%" y1=(y(value)) y2=(y(value)) {}
                    text.tick x="-6" y=(y(value)) { (tick(value)) }
                }
                @if let Some(goal) = goal { line.goal x1="0" x2="100%" y1=(y(goal)) y2=(y(goal)) {} }
                @for (at, point) in sweep.points.iter().enumerate().step_by(sweep.points.len().div_ceil(MOST_LABELS)) {
                    text x=(x(at)) y=(TOP + HEIGHT + 20.0) { (point.value) }
                }
                text x="50%" y=(TOP + HEIGHT + 38.0) { (sweep.varies) }
                @for (shade, series) in figures {
                    g class={ "line" (shade) } {
                        @let points = series.values.iter().enumerate().filter_map(|(at, value)| Some((at, (*value)?)));
                        @for (at, value) in points {
                            @if let Some(Some(next)) = series.values.get(at + 1) {
                                line x1=(x(at)) y1=(y(value)) x2=(x(at + 1)) y2=(y(*next)) {}
                            }
                            circle cx=(x(at)) cy=(y(value)) r="3.5" {
                                title { (sweep.points[at].value) ": " (series.gauge.amount(value)) }
                            }
                        }
                    }
                }
            }
        }
    }
}
