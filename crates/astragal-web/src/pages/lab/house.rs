//! The house-rule editor, which checks the rules as they are typed.

use astragal_campaign::plan::Door;
use astragal_campaign::rulebook::Leaf;
use astragal_campaign::{Answer, Campaign};
use astragal_rules::load::{self, Layer};
use astragal_rules::{Result, fault};
use axum::extract::State;
use axum::response::Response;
use maud::{Markup, html};

use crate::answers::lines;
use crate::form::{self, Form, field, hidden, select, text, words};
use crate::layout::{live, url};
use crate::order::Order;
use crate::pages::parts::{self, folded, panel};
use crate::table::Table;
use crate::trouble::{Served, complaint};

const NEW_FILE: &str = "house.toml";
const LEAST_LINES: usize = 14;
const MOST_DIFFERENCES: usize = 40;
const EXAMPLE: &str = "# State only what differs from the rules in force.\n\
    # Look a value up below, and write its key and a new value:\n\n# chapter.key = value";

pub fn packs() -> impl Iterator<Item = &'static str> {
    load::packs().map(|pack| pack.name)
}

pub fn editor(order: &Order, campaign: &Campaign) -> Markup {
    let own = campaign.layers().iter().filter_map(|layer| match layer {
        Layer::House { file, text } => Some((file.as_str(), text.as_str())),
        _ => None,
    });
    // The next price list would take away whatever was written into this one.
    let latest = own.clone().map(|(file, _)| file).rfind(|file| *file != crate::pages::market::PRICES);
    let file = order.field("file").or(latest).unwrap_or(NEW_FILE);
    let written = own.clone().find(|(name, _)| *name == file).map_or("", |(_, text)| text);
    let look_up = html! {
        (words(["rules", "show"]))
        (field("A chapter, or a key in one", html! {
            input name="word" list="chapters" required autocapitalize="off";
            (form::suggestions("chapters", load::chapters()))
        }))
    };
    html! {
        div.bench.writing {
            div {
                form.panel hx-post="/lab/use" hx-target="find .outcome" hx-sync="drop" autocomplete="off" {
                    h2 { (file) }
                    div.editor #house {
                        (hidden("file", file))
                        div #gutter aria-hidden="true" { (gutter(written, &[])) }
                        // A browser drops a line break that opens the text.
                        textarea name={ "text:" (file) } aria-label="House rules" wrap="off" spellcheck="false"
                            autocapitalize="off" placeholder=(EXAMPLE) hx-post="/lab/check"
                            hx-trigger="load, input delay:300ms, changed from:body"
                            hx-target="#verdict" hx-sync="this:replace" { "\n" (written) }
                    }
                    div.go {
                        button.primary { "Play by these rules" }
                    }
                    (form::more("Where the new rules lack a name that is on a sheet", html! {
                        div.wide #renames { (text("What missing names become", "renames", "old=new, old=new")) }
                    }))
                    (form::receipt("here"))
                }
                (folded("Look up the rules in force", Form::new("Look it up", look_up).preview(None)))
            }
            div.beside {
                section.panel { h2 { "What it changes" } div #verdict aria-live="polite" {} }
                (live("layers", "/lab?tab=rules", in_force(campaign.layers())))
            }
        }
    }
}

fn in_force(layers: &[Layer]) -> Markup {
    let pack = html! {
        (select("Pack", "pack", packs())) (text("What missing names become", "renames", "old=new, old=new"))
        p.hint { "A whole pack takes the place of all that is in force." }
    };
    let upload = html! {
        (words(["rules", "use"]))
        (field("House-rule file", html! { input type="file" name="word" accept=".toml" required; }))
    };
    html! {
        (panel("In force", html! {
            @let mut files = layers.iter().flat_map(Layer::files).peekable();
            @if files.peek().is_some() && files.all(|(file, _)| file != NEW_FILE) {
                p { a href=(url("/lab", &[("tab", "rules"), ("file", NEW_FILE)])) { "Start " (NEW_FILE) " beside these" } }
            }
            ul.agenda {
                @for (at, layer) in layers.iter().enumerate() {
                    @let name = layer.to_string();
                    li {
                        @if let Layer::House { .. } = layer {
                            a href=(url("/lab", &[("tab", "rules"), ("file", &name)])) { (name) }
                        } @else { (name) }
                        @if at > 0 {
                            @let label = html! { "Take away" span.unseen { " " (name) } };
                            (form::button(label, ["rules", "use", "--without", &name]))
                        }
                    }
                }
            }
        }))
        (folded("Use a pack or a file", html! {
            div.stack {
                (Form::new("Use the pack", pack).action("/lab/use").preview(None))
                (Form::new("Use the file", upload).preview(None))
            }
        }))
    }
}

/// The numbers beside the lines, which also give the editor its height.
fn gutter(text: &str, faulty: &[usize]) -> Markup {
    html! {
        @for line in 1..=(text.lines().count() + 2).max(LEAST_LINES) { div.faulty[faulty.contains(&line)] { (line) } }
    }
}

/// The name and the text of what is in the editor.
fn written(order: &Order) -> Result<(&str, String)> {
    let file = order.field("file").ok_or_else(|| fault!("name the file"))?;
    Ok((file, order.read(file.as_ref())?))
}

fn about(verb: &str, (file, text): &(&str, String)) -> Order {
    Order::of(["rules", verb, file]).with(&format!("text:{file}"), text)
}

pub async fn check(State(table): State<Table>, order: Order) -> Served {
    let written = written(&order)?;
    let (verdict, faulty) = match table.ask(about("check", &written)).await {
        Ok(Answer::Said { text }) => {
            let slips = text.get(1..).unwrap_or_default();
            (html! { div.danger { (lines(slips)) } (changes(table.ask(about("diff", &written)).await?)) }, Vec::new())
        }
        Ok(other) => (table.show(&other), Vec::new()),
        Err(trouble) => {
            let places = trouble.fault.all().filter_map(|fault| fault.place.as_ref());
            (
                complaint(&trouble.fault, &order),
                places.filter(|place| place.file == written.0).map(|place| place.line).collect(),
            )
        }
    };
    Ok(html! { (verdict) hx-partial hx-target="#gutter" { (gutter(&written.1, &faulty)) } })
}

fn changes(answer: Answer) -> Markup {
    let Answer::Rules(Leaf::Differences { differences, .. }) = answer else { return html! {} };
    html! {
        @if differences.is_empty() { p.hint { "Nothing: this is how the rules stand." } }
        ul.changes {
            @for change in differences.iter().take(MOST_DIFFERENCES) {
                li {
                    code { (change.key) } " "
                    @if let Some(before) = &change.before { del { (before) } " " }
                    ins { (change.after.as_deref().unwrap_or("gone")) }
                }
            }
        }
        @if differences.len() > MOST_DIFFERENCES { p { "And " (differences.len() - MOST_DIFFERENCES) " more." } }
    }
}

pub async fn take_up(State(table): State<Table>, order: Order) -> Response {
    let line = match order.field("pack") {
        Some(pack) => Ok(Order::of(["rules", "use", pack])),
        None => written(&order).map(|written| about("use", &written)),
    };
    parts::relay(table, &order, line.map(|line| renamed(line, &order)).map_err(Into::into)).await
}

/// A line with the renamings that a form lists.
pub fn renamed(line: Order, form: &Order) -> Order {
    form.field("renames").unwrap_or_default().split(',').fold(line, |line, pair| line.with("--rename", pair))
}
