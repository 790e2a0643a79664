//! The game master's page for sharing the table and handing out seats.

use std::net::IpAddr;

use astragal_campaign::Answer;
use astragal_campaign::export::Document;
use astragal_rules::{Fault, Result, fault};
use axum::Router;
use axum::extract::State;
use axum::response::Response;
use axum::routing::{get, post};
use fast_qr::QRBuilder;
use fast_qr::convert::svg::SvgBuilder;
use maud::{Markup, PreEscaped, html};

use crate::answers::download;
use crate::form::{self, button_to, hidden, reply};
use crate::layout::{live, page};
use crate::order::Order;
use crate::seats::party;
use crate::server::local_addresses;
use crate::table::{Table, lock};
use crate::trouble::Served;

pub fn routes() -> Router<Table> {
    Router::new()
        .route("/players", get(players))
        .route("/players/share", post(share))
        .route("/players/invite", post(invite))
        .route("/players/revoke", post(revoke))
        .route("/recap.md", get(recap))
}

fn qr(link: &str) -> Result<Markup> {
    let code = QRBuilder::new(link).build().map_err(Fault::new)?;
    Ok(PreEscaped(SvgBuilder::default().to_str(&code)))
}

async fn players(State(table): State<Table>) -> Served {
    let (party, shared, addresses) =
        (table.read(|campaign| Ok(party(&campaign.state()?.world))).await?, table.shared_at(), local_addresses());
    let seats = lock(&table.seats).clone();
    let content = html! {
        h1 { "Players" }
        div.columns {
            section.panel #sharing {
                @if let Some(address) = shared {
                    h2 { "Open to the local network " span.tag.good { (address) } }
                    p { "Each player scans their own code once, and it holds until you revoke it. If a phone cannot join, see that it is on this Wi-Fi and not a guest network, and that no firewall or VPN is in the way." }
                    div #close { (button_to("/players/share", "Stop sharing", html! {})) }
                } @else {
                    h2 { "Only this computer can see the table" }
                    p { "Share it, and each player can follow their own character on a phone, and act for them. Seats from earlier evenings still hold. What goes over the network is not encrypted." }
                    @if addresses.is_empty() { p.hint { "This computer is on no network." } } @else {
                        div #open { (button_to("/players/share", "Share", form::select("Address", "address", &addresses))) }
                    }
                }
            }
            section.panel {
                h2 { "The story so far" }
                p { "The journal as the players heard it: no secret rolls, diagnoses, notes or foes' figures." }
                a.button href="/recap.md" { "Download the recap" }
            }
        }
        @if party.is_empty() { p.empty { "Once there is a party, each of them can have a seat here." } }
        div.cards {
            @for (id, name) in party {
                @let who = hidden("who", name);
                @if let Some(seat) = seats.iter().find(|seat| (seat.id, seat.name) == (id, name)) {
                    @let link = table.link(shared, &seat.token);
                    section.panel.seat id={ "seated-" (id) } {
                        h2 { (name.as_str()) }
                        @if shared.is_some() { div.qr role="img" aria-label={ "QR code for " (name.as_str()) } { (qr(&link)?) } }
                        p { a href=(link) target="_blank" { "Open their seat" } }
                        (button_to("/players/revoke", "Revoke", who))
                    }
                } @else {
                    section.panel.seat id={ "unseated-" (id) } {
                        h2 { (name.as_str()) } p.hint { "Nobody has this seat." }
                        (button_to("/players/invite", "Invite a player", who))
                    }
                }
            }
        }
    };
    Ok(page("Players", "/players", live("players", "/players", content)))
}

fn done(table: &Table, order: &Order, result: Served<()>) -> Response {
    table.announce();
    reply(order, result.map(|()| html! {}))
}

/// With no address, it stops sharing.
async fn share(State(table): State<Table>, order: Order) -> Response {
    let shared = async {
        let Some(typed) = order.field("address") else {
            table.stop_sharing();
            return Ok(());
        };
        let address = local_addresses().into_iter().find(|known| typed.parse::<IpAddr>().as_ref() == Ok(known));
        table.share(address.ok_or_else(|| fault!("this computer has no such address now; choose another"))?).await
    };
    done(&table, &order, shared.await)
}

async fn invite(State(table): State<Table>, order: Order) -> Response {
    let who = order.field("who").unwrap_or_default().to_owned();
    done(&table, &order, table.invite(move |name| name.as_str() == who).await)
}

async fn revoke(State(table): State<Table>, order: Order) -> Response {
    done(&table, &order, table.revoke(order.field("who").unwrap_or_default().to_owned()).await)
}

async fn recap(State(table): State<Table>) -> Served<Response> {
    match table.ask(Order::of(["export", "journal", "--players"])).await? {
        Answer::File(Document::Text { text, .. }) => Ok(download("recap.md", text)),
        _ => Err(fault!("there is no recap").into()),
    }
}
