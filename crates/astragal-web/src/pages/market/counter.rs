//! One purchase or sale, priced as its particulars are chosen.

use astragal_campaign::bazaar::Quote;
use astragal_campaign::world::World;
use astragal_campaign::{Answer, Campaign};
use astragal_rules::economy::{Service, Ware};
use astragal_rules::sheet::capitalised;
use astragal_rules::{Name, Rules};
use axum::extract::State;
use maud::{Markup, html};

use super::people;
use crate::answers::lines;
use crate::form::{Form, hidden, more, number, optional, select, switch, text, ticks, words};
use crate::layout::{self, url};
use crate::order::Order;
use crate::pages::parts::{self, panel};
use crate::table::Table;
use crate::trouble::{Served, complaint};

/// The flags of a deal, each with a value, that the list's price does not go by.
const UNPRICED: [&str; 4] = ["--price", "--with", "--name", "--spell"];

pub async fn counter(State(table): State<Table>, order: Order) -> Served {
    let draw = move |campaign: &Campaign| {
        let (world, rules, what) = (campaign.state()?.world, campaign.rules(), order.field("what").unwrap_or_default());
        let (economy, people) = (&rules.economy, people(&world, rules));
        let deal = |verb: &str, who: Markup, particulars: Markup| {
            let fields = html! {
                (words([verb])) (who) (number("How many", "word", 1)) (words([what])) (particulars)
                (text("At another price", "--price", "for each"))
            };
            Form::new(capitalised(verb), fields).preview(Some("/market/quote"))
        };
        let living = |flag| {
            let fields = html! {
                (words(["live"])) (select("Who", "word", &people)) (hidden(flag, what)) (hidden("asked", what))
            };
            Form::new("Live so", fields).preview(Some("/market/quote"))
        };
        let buyer = select("Who pays", "word", &people);
        let form = match (order.field("seller"), economy.services.spelt(what).map(|name| &economy.services[name])) {
            (Some(seller), _) => deal("sell", words([seller]), barter()),
            _ if economy.lodgings.spelt(what).is_some() => living("--lodging"),
            _ if economy.lifestyles.spelt(what).is_some() => living("word"),
            (_, Some(service)) => {
                deal(if service.every.is_some() { "hire" } else { "buy" }, buyer, terms(service, rules))
            }
            _ => deal("buy", buyer, making(what, rules)),
        };
        Ok(html! { h2 { (capitalised(what)) } @if people.is_empty() { (parts::nobody()) } @else { (form) } })
    };
    table.read(draw).await
}

fn barter() -> Markup {
    text("In barter for", "--with", "goods, in place of coin")
}

fn making(what: &str, rules: &Rules) -> Markup {
    let economy = &rules.economy;
    let ware = economy.goods.spelt(what).map(|good| Ware::of(good, rules));
    // The rules are asked which makes it comes in, by trying each.
    let takes = |make: &dyn Fn(&mut Ware) -> bool| ware.clone().is_some_and(|mut ware| make(&mut ware));
    let qualities = economy.qualities.names().filter(|it| takes(&|ware| ware.make_with(it.as_str(), economy).is_ok()));
    let metals = economy.metals.names().skip(1).filter(|it| takes(&|ware| ware.make_of(it.as_str(), economy).is_ok()));
    let metals: Vec<_> = metals.collect();
    let is_ranged =
        ware.as_ref().and_then(|ware| ware.listing(economy)).is_some_and(|good| good.up_to.is_some() || good.or_more);
    let seldom = html! {
        (optional("Made in", "--from", "wherever is usual", economy.regions.names()))
        @if economy.sizing.is_some() && ware.as_ref().is_some_and(|ware| economy.is_fitted(ware)) {
            (number("For a size of", "--siz", "the buyer’s"))
        }
        (barter())
        @if !metals.is_empty() && economy.enchanting.is_some() {
            (switch("Enchanted", "--enchanted"))
        }
        (switch("Anyway, whatever the market says", "--anyway"))
    };
    html! {
        (optional("Quality", "--quality", "ordinary", qualities))
        (optional("Metal", "--metal", "the usual", metals))
        @if is_ranged { (text("Listed at", "--worth", "the least")) }
        @if ware.and_then(|ware| rules.species_for(ware.good?)).is_some() { (text("Its name", "--name", "")) }
        (more("More", seldom))
    }
}

fn terms(service: &Service, rules: &Rules) -> Markup {
    html! {
        @for figure in service.goes_by() { (text(&capitalised(figure), &format!("--{figure}"), "")) }
        @if !service.holds.is_empty() { (select("Spell", "--spell", rules.magic.spells.names())) }
        (optional("Standing", "--as", "their own", service.standing.names()))
        (optional("Danger", "--danger", "–", service.danger.names()))
        @if !service.terms.is_empty() {
            div.wide { (ticks("Terms", "--terms,", service.terms.names().map(|it| (it, false)))) }
        }
        @if service.every.is_some() { (text("Name", "--name", "")) }
    }
}

/// The question of what a deal's goods cost, whoever pays.
fn pricing(deal: &Order) -> Order {
    if let Some(what) = deal.field("asked") {
        return Order::of(["price", what]);
    }
    let selling = (deal.field("word") == Some("sell")).then(|| "--sell".to_owned());
    let (mut kept, mut words) = (Vec::from_iter(selling), deal.words().unwrap_or_default().into_iter().skip(2));
    while let Some(word) = words.next() {
        match word.as_str() {
            flag if UNPRICED.contains(&flag) => drop(words.next()),
            "--anyway" => {}
            _ => kept.push(word),
        }
    }
    Order::of(kept).after(["price"])
}

/// What a deal would come to; or if it cannot be struck, the price and why not.
pub async fn quote(State(table): State<Table>, order: Order) -> Markup {
    let price = match table.ask(pricing(&order)).await {
        Ok(Answer::Trade(Quote::Price(quotation))) => quotation.text,
        _ => Vec::new(),
    };
    let is_living = order.field("asked").is_some();
    match table.ask(order.clone().after(["odds"])).await {
        // The deal tells of its own price, which may go by the buyer.
        Ok(Answer::Forecast(deal)) => html! {
            (lines(&deal.text)) div.hint { (lines(price.get(usize::from(!is_living)..).unwrap_or_default())) }
        },
        Ok(other) => table.show(&other),
        Err(trouble) => html! { (lines(&price)) (complaint(&trouble.fault, &order)) },
    }
}

/// What each of the party has to sell.
pub fn belongings(world: &World, rules: &Rules) -> Markup {
    let beasts =
        |keeper| world.party().filter(move |id| !world.is_person(*id, rules) && world.payer(*id, rules) == keeper);
    html! {
        div.stalls {
            @for id in world.party() {
                @let sheet = &world.members[&id].sheet;
                @let things = sheet.gear.iter().map(|thing| (thing.name, thing.count));
                @let others = sheet.magic.charms.names().chain(
                    beasts(id).filter(|it| *it != id).map(|it| world.name(it))
                );
                @let things: Vec<(Name, u32)> = things.chain(others.map(|name| (name, 1))).collect();
                (panel(sheet.name.as_str(), html! {
                    @if things.is_empty() { p.hint { "Nothing to sell." } }
                    @for (name, count) in things {
                        @let to = url("/market/counter", &[("what", name.as_str()), ("seller", sheet.name.as_str())]);
                        (layout::opener("stall", &to, html! {
                            span { (name.as_str()) } @if count > 1 { span.price { "×" (count) } }
                        }))
                    }
                }))
            }
        }
    }
}
