//! The campaign's backups. Only a number from the list names one, so no path comes from a request.

use astragal_campaign::Answer;
use astragal_campaign::backup::Listed;
use astragal_rules::fault;
use astragal_rules::sheet::capitalised;
use axum::extract::State;
use axum::response::Response;
use maud::html;

use crate::form::{button_to, hidden, reply};
use crate::layout::{self, live};
use crate::order::Order;
use crate::table::Table;
use crate::trouble::Served;

async fn list(table: &Table) -> Vec<Listed> {
    match table.about_file(Order::of(["backup", "list"])).await {
        Ok(Answer::Backups { backups }) => backups,
        _ => Vec::new(),
    }
}

pub async fn page(State(table): State<Table>) -> Served {
    let backups = list(&table).await;
    let content = html! {
        div.row.spread.tools { h1 { "Backups" } (button_to("/backups", "Make one to keep", html! {})) }
        section.panel {
            p.hint {
                "Every action is backed up as it is played. Going back keeps the campaign as it is now among the backups. "
                "Players then need new seats."
            }
            @if backups.is_empty() { p.empty { "There are none yet." } }
            table.roll {
                @for Listed { number, saved, label, entry, text, .. } in &backups {
                    tr id={ "backup-" (number) } {
                        th scope="row" { "Backup " (number) }
                        td { (saved) @if let Some(label) = label { " " span.tag { (label) } } }
                        td { (capitalised(text)) }
                        td.number {
                            @let words = html! { "Go back" span.unseen { " to backup " (number) } };
                            @if entry.is_some() { (button_to("/backups", words, hidden("number", number))) }
                        }
                    }
                }
            }
        }
    };
    Ok(layout::page("Backups", "/backups", live("backups", "/backups", content)))
}

/// Goes back to the backup whose number is given, or else makes one.
pub async fn act(State(table): State<Table>, order: Order) -> Response {
    let done = async {
        let line = match order.field("number") {
            None => Order::of(["backup", "now"]),
            Some(number) if list(&table).await.iter().any(|it| it.number.to_string() == number) => {
                Order::of(["backup", "restore", number])
            }
            Some(_) => return Err(fault!("there is no such backup; choose one from the list").into()),
        };
        let answer = table.about_file(line.answering(&order)).await?;
        table.announce();
        let text = if let Answer::Said { text } = answer { text } else { Vec::new() };
        // The line that it has gone back to is quoted, and is no link to a form.
        Ok(html! { ul.told { @for line in text { li { (line.replace('`', "")) } } } })
    };
    reply(&order, done.await)
}
