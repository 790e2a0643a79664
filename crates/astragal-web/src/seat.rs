//! A player's page. It is drawn from a `SeatView` alone, and a player sends choices from it, never a line.

use astragal_campaign::Answer;
use astragal_campaign::view::{SeatView, Turn};
use astragal_dice::Dice;
use astragal_rules::name::listed;
use astragal_rules::{Fault, Status, fault};
use axum::extract::State;
use axum::http::StatusCode;
use axum::routing::{get, post};
use axum::{Extension, Router};
use maud::{Markup, html};

use crate::answers::lines;
use crate::body::diagram;
use crate::form::{outcome, receipt};
use crate::layout::{document, live};
use crate::order::Order;
use crate::owed::{Call, total_form};
use crate::players::Seat;
use crate::screen::card::{burden, health};
use crate::table::Table;
use crate::trouble::{Served, Trouble, complaint};

pub fn routes() -> Router<Table> {
    Router::new()
        .route("/seat", get(page))
        .route("/seat/events", get(crate::live::events))
        .route("/seat/act", post(act))
        .route("/seat/roll", post(roll))
}

async fn view(table: &Table, &Seat { id, name, .. }: &Seat) -> Served<SeatView> {
    let view = table.read(move |campaign| SeatView::new(campaign, id, name)).await;
    // What went wrong is for the game master, who will meet it too.
    view.map_err(|_| Trouble::new(StatusCode::SERVICE_UNAVAILABLE, "the campaign cannot be read just now"))?
        .ok_or_else(|| Trouble::new(StatusCode::GONE, "this character has left the party; ask for a new seat"))
}

async fn page(State(table): State<Table>, Extension(seat): Extension<Seat>) -> Served {
    let view = view(&table, &seat).await?;
    let sheet = sheet(&view, &table.calls_on(seat.name.as_str()));
    Ok(document(seat.name.as_str(), Some("/seat/events"), html! { main.player { (live("seat", "/seat", sheet)) } }))
}

/// Buttons that each do something, with the player's own die if they have typed one.
fn choices(id: &str, me: &SeatView, buttons: Markup) -> Markup {
    // A field with a new id is drawn afresh, so a total is not used twice.
    let id = format!("{id}-{}", me.story.first().map_or(0, |passage| passage.entry));
    html! {
        form hx-post="/seat/act" hx-target="#notice" hx-sync="drop" autocomplete="off" {
            // Enter in the field would otherwise press the first button.
            button disabled hidden {}
            label.row.hint { "Your own d100, if you rolled one" input.total name="total" inputmode="numeric" id=(id); }
            div.rolls { (buttons) }
            (receipt("notice"))
        }
    }
}

fn sheet(me: &SeatView, calls: &[Call]) -> Markup {
    html! {
        header {
            h1 { (me.name.as_str()) }
            p.hint { (me.date) @if let Some(weather) = &me.weather { br; (weather) } }
        }
        div aria-live="assertive" {
            @for call in calls {
                section.owed.panel id={ "call-" (call.id) } {
                    h2 { "Roll " (call.dice) @if let Some(purpose) = &call.purpose { " for " (purpose) } }
                    (total_form("/seat/roll", &call.id, &call.dice))
                }
            }
        }
        section.card.panel.(me.status.word()) aria-label="How you are" {
            div.vitals {
                (diagram(&me.locations))
                div.facts {
                    (health(me.hp, me.max_hp))
                    p { "Fatigue: " (me.fatigue) }
                    (burden(&me.load))
                    @for (name, pool) in me.attributes.iter().filter(|(_, pool)| pool.now != pool.most) {
                        p { (name.as_str()) " " (pool.now) " / " (pool.most) }
                    }
                    p { "Purse: " (me.money) }
                }
            }
            div.tags {
                @if me.status != Status::Up { span.tag.bad { (me.status_in_words) } }
                @for condition in &me.conditions { span.tag.warn { (condition) } }
            }
        }
        @if let Some(turn) = &me.turn { (fight(me, turn)) }
        section.panel #skills {
            h2 { "Skills" }
            (choices("check", me, html! {
                @for (skill, chance) in me.skills.iter() { button name="check" value=(skill.as_str()) { (skill.as_str()) " " b { (chance) } } }
            }))
        }
        section.panel {
            h2 { "Sheet" }
            dl.scores { @for (name, score) in me.characteristics.iter() { div { dt { (name.as_str()) } dd { (score) } } } }
            dl.listing {
                dt { "Weapons" } dd { (listed(me.weapons.iter().map(|it| format!("{} {}", it.name, it.damage)))) }
                dt { "Damage bonus" } dd { (me.damage_bonus) }
                @for (name, pool) in me.attributes.iter() { dt { (name.as_str()) } dd { (pool.most) } }
                @if !me.spells.is_empty() {
                    dt { "Spells" } dd { (listed(me.spells.iter().map(|(name, it)| format!("{name} {} ({}%)", it.left, it.chance)))) }
                }
                dt { "Gear" } dd { (listed(me.gear.rows())) }
            }
        }
        section.panel #story {
            h2 { "What has happened" }
            @if me.story.is_empty() { p.hint { "Nothing yet." } }
            @for passage in &me.story { h3.hint { (passage.date) } (lines(&passage.text)) }
        }
    }
}

fn fight(me: &SeatView, turn: &Turn) -> Markup {
    html! {
        section.panel.owed[turn.next == Some(me.name)] #turn {
            @if turn.next == Some(me.name) {
                h2 { "Your turn" }
                (choices("blow", me, html! {
                    @for foe in &turn.targets { button.primary name="attack" value=(foe.as_str()) { "Attack " (foe.as_str()) } }
                    @for act in &turn.acts { button name="act" value=(act) { (act) } }
                }))
            } @else {
                h2 { "In a fight" }
                p { @if let Some(next) = turn.next { (next.as_str()) " acts next." } @else { "The round is over." } }
            }
        }
    }
}

/// The line for a choice, if their page offers it.
fn line(me: &SeatView, sent: &Order) -> Served<Order> {
    let turn = me.turn.iter();
    let checks = me.skills.names().map(|skill| ("check", skill.as_str()));
    let attacks = turn.clone().flat_map(|turn| &turn.targets).map(|foe| ("attack", foe.as_str()));
    let mut offered = checks.chain(attacks).chain(turn.flat_map(|turn| &turn.acts).map(|act| ("act", *act)));
    let (verb, what) = offered
        .find(|(verb, what)| sent.field(verb) == Some(what))
        .ok_or_else(|| Trouble::new(StatusCode::FORBIDDEN, "you cannot do that now"))?;
    let total = sent.field("total").filter(|_| verb != "act").unwrap_or_default();
    if !total.is_empty() {
        Dice::die(100).read_total(total).map_err(Fault::new)?;
    }
    let order = Order::of([verb, me.name.as_str(), what]).with("--dice", total);
    Ok(order.with("reply", "notice").with("stamp", sent.field("stamp").unwrap_or_default()))
}

/// What the player hears of an entry.
async fn heard(table: &Table, seat: &Seat, entry: Option<i64>) -> Served {
    let passage = view(table, seat).await?.story.into_iter().find(|passage| Some(passage.entry) == entry);
    Ok(lines(&passage.map(|passage| passage.text).unwrap_or_default()))
}

async fn act(State(table): State<Table>, Extension(seat): Extension<Seat>, sent: Order) -> (StatusCode, Markup) {
    let told = async {
        match table.play(line(&view(&table, &seat).await?, &sent)?).await {
            Ok(Answer::Played(played)) => heard(&table, &seat, played.entry).await,
            // The rules' reason may name a secret.
            _ => Err(fault!("that cannot be done now; ask the game master").into()),
        }
    };
    reply(&sent, told.await)
}

async fn roll(State(table): State<Table>, Extension(seat): Extension<Seat>, sent: Order) -> (StatusCode, Markup) {
    let told = async {
        view(&table, &seat).await?;
        let played = table.give_roll(&sent, Some(seat.name.as_str())).await?;
        heard(&table, &seat, played.and_then(|played| played.entry)).await
    };
    reply(&sent, told.await)
}

fn reply(sent: &Order, told: Served) -> (StatusCode, Markup) {
    match told {
        Ok(told) => (StatusCode::OK, outcome(sent, told)),
        Err(trouble) => (trouble.status, outcome(sent, complaint(&trouble.fault))),
    }
}
