//! The first page, when no campaign is open: the sample, a new one, or one of those in the folder.

use std::path::{Path, PathBuf};

use astragal_campaign::plan::Shut;
use astragal_campaign::{Campaign, answer, fresh_seed, rulebook, usual_layers};
use astragal_rules::load::packs;
use astragal_rules::{Result, ensure, fault};
use axum::extract::{Request, State};
use axum::middleware::Next;
use axum::response::{IntoResponse, Redirect, Response};
use maud::html;

use crate::form::{self, Form, button_to, hidden, reply};
use crate::layout::{brand, document};
use crate::order::Order;
use crate::table::{Table, aside};
use crate::trouble::Served;

const SAMPLE: &str = include_str!("../assets/sample.plan");
const LONGEST_NAME: usize = 60;

/// Sends a browser here from any page that needs a campaign.
pub async fn divert(State(table): State<Table>, request: Request, next: Next) -> Response {
    if table.is_open() { next.run(request).await } else { Redirect::to("/start").into_response() }
}

pub async fn page(State(table): State<Table>) -> Served<Response> {
    if table.is_open() {
        return Ok(Redirect::to("/").into_response());
    }
    let cores = packs().filter(|pack| pack.is_core()).map(|pack| Ok((pack.name, pack.about()?.follows)));
    let cores = cores.collect::<Result<Vec<_>>>()?;
    let new = html! {
        (hidden("how", "new"))
        (form::field("Name", html! { input name="name" required maxlength=(LONGEST_NAME) placeholder="The long road"; }))
        fieldset.cores.wide {
            legend { "Rules" }
            @for (at, (name, follows)) in cores.iter().enumerate() {
                label { input type="radio" name="rules" value=(name) checked[at == 0]; span { b { (name) } " " span.hint { (follows) } } }
            }
        }
    };
    let body = html! {
        main.porch {
            h1 { (brand()) }
            p.lede { "It keeps the books for your d100 campaign, and tells the odds of anything in it." }
            @if !table.found.is_empty() {
                section.panel {
                    h2 { "Carry on" }
                    div.row {
                        @for (at, file) in table.found.iter().enumerate() {
                            (button_to("/start", file.display().to_string(), html! { (hidden("how", "open")) (hidden("file", at)) }))
                        }
                    }
                }
            }
            section.panel #sample {
                h2 { "Try the sample" }
                p { "Three travellers and a mule are a morning's march into the hills, and bandits are waiting." }
                (Form::new("Open the sample", hidden("how", "sample")).action("/start").preview(None))
            }
            section.panel #new { h2 { "Start your own" } (Form::new("Start", new).action("/start").preview(None)) }
            p.hint { "A campaign is one file in " (table.folder.display().to_string()) ", saved as you go." }
        }
    };
    Ok(document("Welcome", None, body).into_response())
}

pub async fn start(State(table): State<Table>, order: Order) -> Response {
    let sent = order.clone();
    match aside(move || table.open(|| begin(&table, &sent))).await {
        Ok(()) => [("hx-redirect", "/")].into_response(),
        Err(trouble) => reply(&order, Err(trouble)),
    }
}

fn begin(table: &Table, order: &Order) -> Result<(Campaign, Option<PathBuf>)> {
    let file = match order.field("how") {
        Some("open") => {
            let file = order.field("file").and_then(|at| table.found.get(at.parse::<usize>().ok()?));
            table.folder.join(file.ok_or_else(|| fault!("choose one of the campaigns that are listed"))?)
        }
        Some("sample") => file(&table.folder, "sample")?,
        _ => file(&table.folder, order.field("name").unwrap_or_default())?,
    };
    let campaign = match order.field("how") {
        Some("open") => Campaign::open(&file)?,
        Some("sample") => {
            let mut campaign = Campaign::create(Some(&file), usual_layers()?, fresh_seed()?)?;
            let mut plan = Order::of(["run", "sample.plan"]).with("text:sample.plan", SAMPLE);
            let (line, typed) = plan.line()?;
            answer(line, typed, &mut campaign, &mut plan)?;
            campaign
        }
        _ => {
            let layers =
                order.field("rules").map_or_else(usual_layers, |it| rulebook::layers(it, Path::new(""), &Shut))?;
            Campaign::create(Some(&file), layers, fresh_seed()?)?
        }
    };
    Ok((campaign, Some(file)))
}

/// Only a name's letters and digits reach the disk, so it cannot lead out of the folder.
fn file(folder: &Path, name: &str) -> Result<PathBuf> {
    let words: Vec<_> = name.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty()).collect();
    let stem = words.join("-").to_lowercase();
    ensure!((1..=LONGEST_NAME).contains(&stem.chars().count()), "give it a name, of at most {LONGEST_NAME} letters");
    Ok(folder.join(stem + ".astragal"))
}
