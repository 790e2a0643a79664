//! Forms that are previewed as they are filled in, and then played. [`crate::order`] says how to name their fields.

mod fields;

use std::fmt::Display;

use axum::response::{IntoResponse, Response};
use maud::{Markup, Render, html};

pub use self::fields::*;
use crate::guard::Token;
use crate::order::Order;
use crate::trouble::{Served, complaint};

pub struct Form {
    verb: String,
    fields: Markup,
    preview: Option<String>,
    action: String,
    rolls: bool,
}

impl Form {
    /// `verb` is on its button.
    pub fn new(verb: impl Display, fields: Markup) -> Self {
        Self { verb: verb.to_string(), fields, preview: Some("/preview".into()), action: "/play".into(), rolls: false }
    }

    /// Has another route preview it, or none.
    pub fn preview(self, path: Option<&str>) -> Self {
        Self { preview: path.map(str::to_owned), ..self }
    }

    /// Has another route answer it, which wraps its answer in [`outcome`].
    pub fn action(self, path: impl Display) -> Self {
        Self { action: path.to_string(), ..self }
    }

    /// Offers the choice of who rolls.
    pub fn rolls(self) -> Self {
        Self { rolls: true, ..self }
    }
}

impl Render for Form {
    fn render(&self) -> Markup {
        html! {
            form.deed hx-post=(self.action) hx-target="find .outcome" hx-sync="drop" enctype="multipart/form-data"
                autocomplete="off" {
                div.fields { (self.fields) }
                div.go {
                    @if self.rolls {
                        (field("Dice", html! {
                            select name="word" {
                                option value="" { "Astragal rolls" }
                                option value="--ask" { "We roll our own" }
                            }
                        }))
                    }
                    button.primary { (self.verb) }
                }
                (receipt("here"))
                @if let Some(preview) = &self.preview {
                    div.preview hx-post=(preview) hx-sync="replace" hx-morph-skip
                        hx-trigger="intersect once, input from:'closest form' delay:200ms, changed from:body delay:50ms" {}
                }
            }
        }
    }
}

/// One button that plays some words, and tells of it in the page's notice.
pub fn button(label: impl Render, words: impl IntoIterator<Item = impl Display>) -> Markup {
    button_to("/play", label, self::words(words))
}

/// One button that sends some hidden fields to a route. It aims at the notice, since a redrawing may take the button
/// away before its answer comes.
pub fn button_to(path: &str, label: impl Render, fields: Markup) -> Markup {
    html! {
        form.tap hx-post=(path) hx-target="#notice" hx-sync="drop" { (fields) button { (label) } (receipt("notice")) }
    }
}

/// Where the answer goes. It outlasts a redrawing of the page, and so does the stamp in it.
pub fn receipt(reply: &str) -> Markup {
    html! { (hidden("reply", reply)) div.outcome aria-live="polite" hx-morph-skip { (stamp()) } }
}

fn stamp() -> Markup {
    hidden("stamp", Token::new())
}

/// The answer to a form, with a stamp for its next use.
pub fn outcome(order: &Order, answer: Markup) -> Markup {
    html! {
        @if order.field("reply") == Some("notice") {
            hx-partial hx-target="find .outcome" { (stamp()) }
            hx-partial hx-target="#notice" {
                @if !answer.0.is_empty() {
                    div.slip { (answer) button.close hx-get="/assets/blank" hx-target="#notice" aria-label="Dismiss" { "×" } }
                }
            }
        } @else {
            (stamp()) (answer)
        }
    }
}

/// The answer to a form, or why it has none.
pub fn reply(order: &Order, answer: Served) -> Response {
    match answer {
        Ok(answer) => outcome(order, answer).into_response(),
        Err(trouble) => (trouble.status, outcome(order, complaint(&trouble.fault, order))).into_response(),
    }
}
