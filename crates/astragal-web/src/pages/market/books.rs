//! The ledger, and a price list of the game master's own.

use astragal_campaign::Answer;
use astragal_campaign::bazaar::Quote;
use astragal_campaign::export::Document;
use astragal_campaign::plan::Door;
use astragal_rules::fault;
use axum::extract::State;
use axum::response::Response;
use maud::{Markup, html};

use crate::answers::{download, lines};
use crate::form::{self, Form, field, text};
use crate::layout::{self, url};
use crate::order::Order;
use crate::pages::parts::{self, panel};
use crate::table::Table;
use crate::trouble::{Served, caveat, complaint};

const LINES: &str = "60";
/// The house-rule file that a price list becomes.
pub const PRICES: &str = "prices.toml";

pub async fn ledger(table: &Table, order: &Order) -> Served {
    let who = order.field("who").unwrap_or_default();
    let extent: &[&str] = if order.field("all").is_some() { &["--all"] } else { &["--last", LINES] };
    let answer = table.ask(Order::of([&["ledger", who], extent].concat())).await?;
    let Answer::Trade(Quote::Ledger(ledger)) = answer else { return Ok(table.show(&answer)) };
    let people = table.read(|campaign| Ok(super::people(&campaign.state()?.world, campaign.rules()))).await?;
    let link =
        |(name, label): (String, String)| (url("/market", &[("tab", "ledger"), ("who", &name)]), label, name == who);
    Ok(html! {
        section.panel {
            div.row.spread {
                (layout::tabs("Whose money", form::or_none("Everyone", people).into_iter().map(link)))
                a.button href=(url("/market/ledger.csv", &[("who", who)])) { "For a spreadsheet" }
            }
            (lines(&ledger.text))
            @if !ledger.lines.is_empty() {
                table.ledger {
                    thead {
                        tr { th { "Date" } th { "Who" } th { "What" } th.number { "Amount" } th.number { "Balance" } }
                    }
                    @for line in ledger.lines.iter().rev() {
                        tr {
                            td.hint { (line.date) } td { (line.posting.who.as_str()) } td { (line.posting.what) }
                            td.number.gain[line.posting.amount > 0] { (line.amount_in_words) }
                            td.number { (line.balance_in_words) }
                        }
                    }
                }
            }
            @if ledger.earlier > 0 {
                p {
                    a href=(url("/market", &[("tab", "ledger"), ("who", who), ("all", "yes")])) {
                        "Show the earlier " (ledger.earlier)
                    }
                }
            }
        }
    })
}

pub async fn ledger_file(State(table): State<Table>, order: Order) -> Served<Response> {
    match table.ask(Order::of(["ledger", "--csv", order.field("who").unwrap_or_default()])).await? {
        Answer::Trade(Quote::Csv { csv }) => Ok(download("ledger.csv", csv)),
        _ => Err(fault!("there is no such ledger").into()),
    }
}

pub fn price_list() -> Markup {
    let fields = html! {
        div.wide {
            (field("Paste a table with a name and a price in each row", html! {
                textarea name="text:-" rows="8" spellcheck="false" placeholder="item, price, weight" {}
            }))
        }
        (field("Or upload a CSV file or a workbook", html! { input type="file" name="file"; }))
        (text("The coin of a bare number", "--coin", "the usual one"))
        (text("Column of prices", "--column", "its head, if there are several"))
        p.hint { "It becomes the house rule " (PRICES) ", in place of any earlier list. The laboratory can edit it." }
    };
    panel(
        "Load a price list",
        Form::new("Use these prices", fields).action("/market/list").preview(Some("/market/list/read")),
    )
}

/// The house rule that a form's list makes, and what there is to say about it.
async fn imported(table: &Table, order: &Order) -> Served<(String, Vec<String>)> {
    let is_pasted = order.bytes("-".as_ref()).is_ok_and(|paste| !paste.trim_ascii().is_empty());
    let file =
        order.field("file").or(is_pasted.then_some("-")).ok_or_else(|| fault!("paste or upload a list first"))?;
    match table.ask(order.clone().after(["import", file])).await? {
        Answer::File(Document::Text { text, remarks }) => Ok((text, remarks)),
        _ => Err(fault!("that is no price list").into()),
    }
}

pub async fn read_list(State(table): State<Table>, order: Order) -> Markup {
    match imported(&table, &order).await {
        Ok((text, remarks)) => html! { (lines(&remarks)) details { summary { "As a house rule" } pre { (text) } } },
        Err(trouble) if trouble.fault.place.is_some() => complaint(&trouble.fault, &order),
        Err(trouble) => caveat(&trouble.fault, &order),
    }
}

pub async fn take_list(State(table): State<Table>, order: Order) -> Response {
    let line = imported(&table, &order).await;
    let line = line.map(|(text, _)| Order::of(["rules", "use", PRICES]).with(&format!("text:{PRICES}"), text));
    parts::relay(table, &order, line).await
}
