//! The game master's page for sharing the table and handing out seats.

use std::net::IpAddr;

use astragal_campaign::Answer;
use astragal_campaign::export::Document;
use astragal_campaign::world::Id;
use astragal_rules::{Fault, Name, Result, fault};
use axum::Router;
use axum::extract::State;
use axum::http::header::{CONTENT_DISPOSITION, CONTENT_TYPE};
use axum::response::IntoResponse;
use axum::routing::{get, post};
use fast_qr::QRBuilder;
use fast_qr::convert::svg::SvgBuilder;
use maud::{Markup, PreEscaped, html};

use crate::form::{self, button_to, hidden, outcome};
use crate::guard::Token;
use crate::layout::{live, page};
use crate::order::Order;
use crate::server::local_addresses;
use crate::table::{Table, lock};
use crate::trouble::{Served, complaint};

/// The right to see and act for one character.
#[derive(Clone)]
pub(crate) struct Seat {
    pub id: Id,
    pub name: Name,
    pub token: Token,
}

impl Table {
    pub(crate) fn seat_of(&self, token: &str) -> Option<Seat> {
        lock(&self.seats).iter().find(|seat| seat.token.is(token)).cloned()
    }

    pub(crate) fn is_seated(&self, name: &str) -> bool {
        lock(&self.seats).iter().any(|seat| seat.name.as_str() == name)
    }

    async fn party(&self) -> Served<Vec<(Id, Name)>> {
        let world = self.read(|campaign| Ok(campaign.state()?.world)).await?;
        Ok(world.members.iter().filter(|(_, it)| !it.sheet.npc).map(|(id, it)| (*id, it.sheet.name)).collect())
    }

    /// Gives a seat to each of the party who is `wanted` and has none.
    pub(crate) async fn seat(&self, wanted: impl Fn(Name) -> bool) -> Served<()> {
        let party = self.party().await?;
        let mut seats = lock(&self.seats);
        seats.retain(|seat| party.contains(&(seat.id, seat.name)));
        for (id, name) in party {
            if wanted(name) && seats.iter().all(|seat| seat.id != id) {
                seats.push(Seat { id, name, token: Token::new() });
            }
        }
        Ok(())
    }
}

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
    let (party, shared, addresses) = (table.party().await?, table.shared_at(), local_addresses());
    let seats = lock(&table.seats).clone();
    let content = html! {
        h1 { "Players" }
        div.columns {
            section.panel #sharing {
                @if let Some(address) = shared {
                    h2 { "Open to the local network " span.tag.good { (address) } }
                    p { "Each player scans their own code. If a phone cannot join, see that it is on this Wi-Fi and not a guest network, and that no firewall or VPN is in the way." }
                    div #close { (button_to("/players/share", "Stop sharing", html! {})) }
                } @else {
                    h2 { "Only this computer can see the table" }
                    p { "Share it, and each player can follow their own character on a phone, and roll for them. What goes over the network is not encrypted." }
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

fn done(table: &Table, order: &Order, result: Served<()>) -> Markup {
    table.announce();
    outcome(order, result.map_or_else(|trouble| complaint(&trouble.fault), |()| html! {}))
}

/// With no address, it stops sharing.
async fn share(State(table): State<Table>, order: Order) -> Markup {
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

async fn invite(State(table): State<Table>, order: Order) -> Markup {
    done(&table, &order, table.seat(|name| order.field("who") == Some(name.as_str())).await)
}

async fn revoke(State(table): State<Table>, order: Order) -> Markup {
    lock(&table.seats).retain(|seat| order.field("who") != Some(seat.name.as_str()));
    // A seat that a new name has ended must not come back if that is undone.
    done(&table, &order, table.seat(|_| false).await)
}

async fn recap(State(table): State<Table>) -> Served<impl IntoResponse> {
    let Answer::File(Document::Text { text, .. }) = table.ask(Order::of(["export", "journal", "--players"])).await?
    else {
        unreachable!("the journal is exported as text")
    };
    Ok(([(CONTENT_TYPE, "text/markdown; charset=utf-8"), (CONTENT_DISPOSITION, "attachment; filename=recap.md")], text))
}
