//! The frame of every page.

use std::fmt::Display;

use maud::{DOCTYPE, Markup, Render, html};

use crate::pages;

/// A redrawing leaves open what the reader has opened, and nothing is kept in the browser's history.
const HTMX: &str = r#"{"history": false, "includeIndicatorCSS": false, "defaultTimeout": 180000,
    "morphIgnore": ["data-htmx-powered", "open"], "sse": {"reconnectMaxDelay": 4000}}"#;

/// A whole document, which listens for changes at `events` if it is given.
pub fn document(title: &str, events: Option<&str>, body: Markup) -> Markup {
    html! {
        (DOCTYPE)
        html lang="en" {
            head {
                meta charset="utf-8";
                meta name="viewport" content="width=device-width, initial-scale=1";
                meta name="htmx-config" content=(HTMX);
                title { (title) " · Astragal" }
                link rel="icon" href="/assets/icon.svg";
                link rel="stylesheet" href="/assets/table.css";
                link rel="stylesheet" href="/assets/screen.css";
                link rel="stylesheet" href="/assets/pages.css";
                // Deferred, htmx may start before its extension has come, and the page would never hear of a change.
                script src="/assets/htmx.js" {}
                script src="/assets/sse.js" {}
            }
            body {
                @if let Some(events) = events { div hx-sse:connect=(events) {} }
                (body)
                div #notice role="status" {}
            }
        }
    }
}

pub fn brand() -> Markup {
    html! { span.brand { img src="/assets/icon.svg" alt="" width="26" height="26"; span { "Astragal" } } }
}

/// One of the game master's pages, under the link to `section`.
pub fn page(title: &str, section: &str, content: Markup) -> Markup {
    let links = [("/", "Screen")].iter().chain(pages::LINKS).chain(&[("/players", "Players")]);
    let body = html! {
        a.skip href="#main" { "Skip to the page" }
        header.top {
            (brand())
            nav aria-label="Pages" {
                @for (path, name) in links { a href=(path) aria-current=[(*path == section).then_some("page")] { (name) } }
            }
        }
        main #main {
            div #owed hx-get="/owed" hx-trigger="changed from:body" hx-swap="innerMorph" hx-sync="queue last" aria-live="polite" {}
            (content)
            (drawer())
        }
    };
    document(title, Some("/events"), body)
}

/// A part of a page that is fetched again from `url`, and redrawn, whenever the campaign changes.
pub fn live(id: &str, url: &str, content: Markup) -> Markup {
    html! {
        div id=(id) hx-get=(url) hx-trigger="changed from:body" hx-select={ "#" (id) } hx-swap="outerMorph"
            hx-sync="queue last" hx-status:4xx="swap:innerHTML select:.fault" hx-status:5xx="swap:none" { (content) }
    }
}

/// A path with a query, in which any text stays text.
pub fn url(path: &str, query: &[(&str, &str)]) -> String {
    format!("{path}?{}", form_urlencoded::Serializer::new(String::new()).extend_pairs(query).finish())
}

/// What an [`opener`] fills.
pub fn drawer() -> Markup {
    html! {
        aside #drawer popover aria-label="Details" {
            button.close popovertarget="drawer" popovertargetaction="hide" aria-label="Close" { "×" }
            div #drawn aria-live="polite" {}
        }
    }
}

/// A button that opens the drawer on what `url` gives.
pub fn opener(class: &str, url: &str, label: impl Render) -> Markup {
    html! {
        button class=(class) type="button" popovertarget="drawer" popovertargetaction="show" hx-get=(url)
            hx-target="#drawn" { (label) }
    }
}

/// Links to the parts of a page, each with its label and whether it is the one that is open.
pub fn tabs(name: &str, links: impl IntoIterator<Item = (String, impl Display, bool)>) -> Markup {
    html! {
        nav.leaves aria-label=(name) {
            @for (url, label, open) in links {
                a href=(url) aria-current=[open.then_some("page")] { (label.to_string()) }
            }
        }
    }
}
