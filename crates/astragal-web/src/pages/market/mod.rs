//! The market where the party stands, and everything else that is done with money.

mod books;
mod counter;
mod purses;

use astragal_campaign::bazaar::{Market, Quote, Stall};
use astragal_campaign::world::World;
use astragal_campaign::{Answer, Campaign};
use astragal_rules::sheet::capitalised;
use astragal_rules::{Name, Rules};
use axum::extract::State;
use maud::{Markup, html};

pub use self::books::{PRICES, ledger_file, read_list, take_list};
pub use self::counter::{counter, quote};
use super::parts::{self, folded};
use crate::form::{Form, choice, field, optional, text, words};
use crate::layout::{self, live, url};
use crate::order::Order;
use crate::table::Table;
use crate::trouble::{Served, caveat};

const TABS: [(&str, &str); 6] = [
    ("buy", "Buy"),
    ("sell", "Sell"),
    ("purses", "Pay and split"),
    ("upkeep", "Upkeep"),
    ("ledger", "Ledger"),
    ("list", "Your own prices"),
];

pub async fn page(State(table): State<Table>, order: Order) -> Served {
    let (tab, _) = TABS.into_iter().find(|(tab, _)| order.field("tab") == Some(tab)).unwrap_or(TABS[0]);
    let body = match tab {
        "buy" => search(),
        "ledger" => books::ledger(&table, &order).await?,
        "list" => books::price_list(),
        _ => {
            let draw = move |campaign: &Campaign| {
                let (world, rules) = (campaign.state()?.world, campaign.rules());
                Ok(match tab {
                    _ if world.party().next().is_none() => parts::nobody(),
                    "sell" => counter::belongings(&world, rules),
                    "purses" => purses::forms(&world, rules),
                    _ => purses::upkeep(&world, rules),
                })
            };
            table.read(draw).await?
        }
    };
    let head = table.read(|campaign| Ok(heading(&campaign.state()?.world, campaign.rules()))).await?;
    let links = TABS.map(|(name, label)| (url("/market", &[("tab", name)]), label, name == tab));
    let kept = ["who", "all"].map(|name| (name, order.field(name).unwrap_or_default()));
    let here = url("/market", &[("tab", tab), kept[0], kept[1]]);
    Ok(layout::page(
        "Market",
        "/market",
        live("market", &here, html! { (head) (layout::tabs("Market", links)) (body) }),
    ))
}

/// Those of the party who have purses of their own.
fn people(world: &World, rules: &Rules) -> Vec<Name> {
    world.party().filter(|id| world.is_person(*id, rules)).map(|id| world.name(id)).collect()
}

fn heading(world: &World, rules: &Rules) -> Markup {
    let (economy, place) = (&rules.economy, world.books.place);
    let sizes = economy.settlements.names().map(|size| (size.as_str(), size.as_str()));
    let arrive = html! {
        (words(["arrive"]))
        (choice("Size", "word", "", sizes.chain([("nowhere", "nowhere: the plain list")])))
        (optional("Region", "--in", "as before", economy.regions.names()))
        (text("Name", "--name", "if it has one"))
    };
    let sheets = world.party().map(|id| (id, &world.members[&id].sheet));
    let sheets = sheets.filter(|(id, sheet)| world.is_person(*id, rules) || !sheet.purse.is_empty());
    let coins = economy.coins.iter().map(|(name, coin)| format!("{name} ({}) {}", coin.mark, coin.worth));
    html! {
        div.halves.place {
            div {
                h1 { @if place.settlement.is_some() { (capitalised(&place.to_string())) } @else { "The price list" } }
                p.row.purses {
                    @for (_, sheet) in sheets {
                        span { (sheet.name.as_str()) " " b { (economy.words(&sheet.purse)) } }
                    }
                }
                p.hint { "Coins are worth: " (coins.collect::<Vec<_>>().join(", ")) "." }
            }
            (folded("Say where the party stands", Form::new("Arrive", arrive).preview(None)))
        }
    }
}

fn search() -> Markup {
    html! {
        form.fields.search #search role="search" hx-get="/market/stalls" hx-target="#stalls" hx-swap="innerMorph"
            hx-trigger="load, submit, input delay:150ms, changed from:body" hx-sync="replace" {
            (field("Look for", html! {
                input type="search" name="for" placeholder="a thing, a service, or a sort of them";
            }))
            label.switch { input type="checkbox" name="stocked" value="--in-stock"; "Only what is to be had" }
        }
        div #stalls hx-morph-skip {}
    }
}

pub async fn stalls(State(table): State<Table>, order: Order) -> Markup {
    let [stocked, wanted] = ["stocked", "for"].map(|name| order.field(name));
    let question = ["market", stocked.map_or("", |_| "--in-stock"), "--", wanted.unwrap_or_default()];
    match table.ask(Order::of(question)).await {
        Ok(Answer::Trade(Quote::Market(Market { offers, restocks, .. }))) => html! {
            @if offers.is_empty() { p.empty { "Nothing of the kind is in stock." } }
            div.stalls {
                @for stalls in offers.chunk_by(|a, b| a.sort == b.sort) {
                    section.panel { h2 { (capitalised(stalls[0].sort)) } @for offer in stalls { (stall(offer)) } }
                }
            }
            @if let Some(when) = restocks { p.hint { "New stock comes at " (when) "." } }
        },
        Ok(other) => table.show(&other),
        Err(trouble) => html! { div.empty { (caveat(&trouble.fault, &order)) } },
    }
}

fn stall(stall: &Stall) -> Markup {
    let label = html! {
        span {
            (stall.name.as_str())
            @if !stall.available { " " span.tag.bad { "none here" } }
            @if !stall.notes.is_empty() { " " span.hint { (stall.notes.join("; ")) } }
        }
        span.price { (stall.price_in_words) }
    };
    let class = if stall.available { "stall" } else { "stall gone" };
    layout::opener(class, &url("/market/counter", &[("what", stall.name.as_str())]), label)
}
