//! Why a number on a sheet is what it is.

use astragal_campaign::Answer;
use astragal_campaign::why::Explanation;
use astragal_rules::Name;
use astragal_rules::load::Basis;
use astragal_rules::sheet::capitalised;
use astragal_rules::why::{Part, Source};
use axum::extract::State;
use maud::{Markup, html};

use crate::form::{self, Form};
use crate::layout::{self, url};
use crate::order::Order;
use crate::table::Table;
use crate::trouble::Served;

pub async fn why(State(table): State<Table>, order: Order) -> Served {
    let [who, topic] = ["who", "of"].map(|name| order.field(name).unwrap_or_default());
    let answer = table.ask(Order::of(["why", "--", who, topic])).await?;
    let Answer::Why(Explanation::Figures { figures, .. }) = &answer else { return Ok(table.show(&answer)) };
    let grades: Vec<Name> = table.read(|campaign| Ok(campaign.rules().checks.grades.names().collect())).await?;
    let roll = |skill| {
        let fields = html! {
            (form::words(["check", who, skill]))
            (form::optional("Difficulty", "--grade", "as usual", &grades))
            (form::number("Modifier", "--modifier", 0))
            (form::switch("Nothing is at stake", "--casual"))
        };
        Form::new("Roll", fields).rolls()
    };
    Ok(html! {
        h2 { (who) }
        ul.reasons { @for figure in figures { (unfolded(who, figure, false)) } }
        @if let Some(skill) = topic.strip_prefix("skills.") { h3 { "Roll it" } (roll(skill)) }
    })
}

/// A figure over its parts. One that is `added` to those before it shows its sign.
fn unfolded(who: &str, part: &Part, added: bool) -> Markup {
    let value = part.words.clone().unwrap_or_else(|| part.value.to_string());
    let label = capitalised(&part.label);
    html! {
        li {
            div.term {
                span {
                    @if let Some(topic) = &part.ask {
                        (layout::opener("plain further", &url("/sheet/why", &[("who", who), ("of", topic)]), label))
                    }
                    @else { (label) }
                    @if let Some(from) = part.from {
                        " " span.hint { @if from == Source::Sheet { "on the sheet" } @else { "in play" } }
                    }
                    @if part.rules.iter().any(|rule| rule.basis == Basis::House) { " " span.tag.warn { "house rule" } }
                }
                b { @if added && !value.starts_with('-') { "+" } (value) }
            }
            @if let Some(working) = &part.working { div.hint { (working) } }
            @if !part.rules.is_empty() {
                details.hint {
                    summary { "The rule" }
                    @for rule in &part.rules {
                        div {
                            code { (rule.key) " = " (rule.value) }
                            " " (rule.basis.to_string()) ", " (rule.place.to_string())
                        }
                    }
                }
            }
            @if !part.parts.is_empty() {
                ul { @for (at, inner) in part.parts.iter().enumerate() { (unfolded(who, inner, at > 0)) } }
            }
            @if !part.given.is_empty() {
                ul.given aria-label="It rests on" { @for inner in &part.given { (unfolded(who, inner, false)) } }
            }
        }
    }
}
