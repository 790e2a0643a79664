//! Answers laid out for a page.

use astragal_campaign::Answer;
use astragal_campaign::forecast::{DiceOdds, Forecast, Odds};
use astragal_campaign::view::odds::{Prospect, percent, range, spread};
use astragal_rules::DONE;
use axum::http::header::{CONTENT_DISPOSITION, CONTENT_TYPE};
use axum::response::{IntoResponse, Response};
use maud::{Markup, html};

use crate::order::Order;
use crate::syntax::linked;
use crate::table::Table;

const MOST_BARS: usize = 60;
/// The shades that the stylesheet has for outcomes without a colour of their own.
const SHADES: usize = 6;

impl Table {
    /// Any answer. What has no layout of its own is shown as a terminal shows it.
    pub fn show(&self, answer: &Answer) -> Markup {
        match answer {
            Answer::Played(played) => lines(&played.text),
            Answer::Said { text } => lines(text),
            Answer::Plan { steps } => html! { @for step in steps { (lines(&step.text)) } },
            Answer::Forecast(odds) => forecast(odds),
            other => html! { pre.plain tabindex="0" { ((self.in_words)(other)) } },
        }
    }
}

pub fn lines(text: &[String]) -> Markup {
    html! { @if !text.is_empty() { ul.told { @for line in text { li { (linked(line, &Order::default())) } } } } }
}

pub fn forecast(forecast: &Forecast) -> Markup {
    let prospects = forecast.prospects(false);
    let has_result = forecast.characters.values().all(|figures| !figures.contains_key("result"))
        && !forecast.result.contains_key(DONE);
    html! {
        div.forecast {
            (lines(&forecast.text))
            @if let Some(dice) = &forecast.dice {
                (histogram(&forecast.result, dice))
            } @else if has_result || forecast.fight.is_some() {
                (shares(&forecast.result))
            } @else if prospects.is_empty() && forecast.text.is_empty() {
                p.hint { "Nobody's condition can change." }
            }
            @if let Some(fight) = &forecast.fight { p { (format!("It lasts {:.1} rounds on average.", fight.mean_rounds)) } }
            @if !forecast.weather.is_empty() {
                dl { @for (what, odds) in &forecast.weather { dt { (what) } dd { (spread(odds)) } } }
            }
            @if let Some(party) = forecast.party.filter(|party| party.anyone_goes_down > 0.0 && prospects.len() > 1) {
                p.danger {
                    "Someone goes down: " (percent(party.anyone_goes_down)) ". Someone dies: " (percent(party.anyone_dies)) "."
                }
            }
            div.prospects {
                @for (name, prospects) in &prospects {
                    section {
                        h4 { (name.as_str()) }
                        dl {
                            @for Prospect { what, words, odds } in prospects {
                                dt { (what) }
                                dd { @if let Some(odds) = odds.filter(|odds| odds.len() > 1) { (shares(odds)) } @else { (words) } }
                            }
                        }
                    }
                }
            }
            p.hint {
                (forecast.basis.to_string()) "."
                @if !forecast.assumes.is_empty() { " Assumes: " (forecast.assumes.join("; ")) "." }
            }
        }
    }
}

/// A bar that the outcomes share by their chances, and its key.
pub fn shares(odds: &Odds) -> Markup {
    if let Some(range) = range(odds) {
        return html! { (range) };
    }
    let starts = odds.values().scan(0.0, |sum, chance| Some(std::mem::replace(sum, *sum + chance)));
    let shade = |at: usize| format!("shade{}", at.min(SHADES - 1));
    html! {
        svg.shares viewBox="0 0 1 1" preserveAspectRatio="none" aria-hidden="true" {
            @for (at, ((outcome, chance), start)) in odds.iter().zip(starts).enumerate() {
                rect class=(shade(at)) data-outcome=(outcome) x=(start) width=(chance) height="1" {}
            }
        }
        ul.key {
            @for (at, (outcome, chance)) in odds.iter().enumerate() {
                li class=(shade(at)) data-outcome=(outcome) { (outcome) " " b { (percent(*chance)) } }
            }
        }
    }
}

fn histogram(odds: &Odds, dice: &DiceOdds) -> Markup {
    let totals: Vec<_> = odds.iter().collect();
    let runs = totals.chunks(totals.len().div_ceil(MOST_BARS).max(1));
    let bars: Vec<_> = runs.map(|run| (run[0].0, run.iter().map(|(_, chance)| **chance).sum::<f64>())).collect();
    let tallest = bars.iter().map(|(_, chance)| *chance).fold(0.0, f64::max);
    html! {
        svg.histogram viewBox=(format!("0 0 {} 1", bars.len())) preserveAspectRatio="none" aria-hidden="true" {
            @for (at, (total, chance)) in bars.iter().enumerate() {
                rect x=(at) y=(1.0 - chance / tallest) width="0.85" height=(chance / tallest) {
                    title { (total) ": " (percent(*chance)) }
                }
            }
        }
        p { b { (dice.dice) } ": " (spread(odds)) }
    }
}

/// Text for the browser to save.
pub fn download(name: &str, text: String) -> Response {
    let name: String = name.chars().map(|c| if c.is_ascii_alphanumeric() || c == '.' { c } else { '-' }).collect();
    let saved = format!("attachment; filename=\"{name}\"");
    ([(CONTENT_TYPE, "text/plain; charset=utf-8".to_owned()), (CONTENT_DISPOSITION, saved)], text).into_response()
}
