//! Where forms are sent: to be previewed, and to be played.

use std::collections::VecDeque;
use std::time::{Duration, Instant};

use astragal_campaign::grammar::{Command, Deed};
use astragal_campaign::rulebook::RulesQuery;
use astragal_campaign::{Answer, answer};
use axum::extract::State;
use axum::response::{IntoResponse, Response};
use maud::{Markup, html};

use crate::form::reply;
use crate::order::Order;
use crate::table::{Table, lock};
use crate::trouble::{Served, caveat};

const RECEIPTS_KEPT: usize = 256;
/// A second tap may come after the answer to the first, and so with a new stamp.
const DOUBLE_TAP: Duration = Duration::from_millis(400);

/// What has lately been played, so that a repeat is answered and not played again.
#[derive(Default)]
pub struct Receipts(VecDeque<Receipt>);

struct Receipt {
    stamp: String,
    words: Vec<String>,
    at: Instant,
    answer: Answer,
}

/// Whether it only asks, and may take long to answer.
fn is_study(command: &Command) -> bool {
    match command {
        Command::Rules { query } => !matches!(query, RulesQuery::Use(_)),
        other => matches!(other, Command::Odds(_)),
    }
}

impl Table {
    /// Answers any line. One that changes the campaign does so once for each value of the field `stamp`.
    pub async fn play(&self, mut order: Order) -> Served<Answer> {
        let ((line, typed), words, table) = (order.line()?, order.words()?, self.clone());
        if line.command.as_ref().is_some_and(is_study) {
            return self.ask(order).await;
        }
        self.hold(move |campaign| {
            let Receipts(receipts) = &mut *lock(&table.receipts);
            let (stamp, tapped) = (order.field("stamp").map(str::to_owned), order.field("reply").is_some());
            let repeats = |old: &&Receipt| {
                old.words == words && (Some(&old.stamp) == stamp.as_ref() || (tapped && old.at.elapsed() < DOUBLE_TAP))
            };
            if let Some(receipt) = receipts.iter().find(repeats) {
                return Ok(receipt.answer.clone());
            }
            let answer = match line.options.ask {
                true => table.await_dice(order, campaign),
                false => answer(line, typed, campaign, &mut order),
            }?;
            if let (Some(stamp), Answer::Played(_) | Answer::Plan { .. } | Answer::Said { .. }) = (stamp, &answer) {
                receipts.truncate(RECEIPTS_KEPT);
                receipts.push_front(Receipt { stamp, words, at: Instant::now(), answer: answer.clone() });
            }
            table.notice(campaign)?;
            Ok(answer)
        })
        .await
    }
}

pub async fn play(State(table): State<Table>, order: Order) -> Response {
    let played = table.play(order.clone()).await;
    // Only a path of our own will do: a browser reads `//` and `/\` as the start of another site.
    let next = order.field("next").filter(|next| next.starts_with('/') && !next[1..].starts_with(['/', '\\', '\t']));
    match (played, next) {
        (Ok(_), Some(next)) => [("hx-redirect", next.to_owned())].into_response(),
        (played, _) => reply(&order, played.map(|answer| table.show(&answer))),
    }
}

/// The odds of an action, or the answer to a question. A form that is half filled in is no error yet.
pub async fn preview(State(table): State<Table>, order: Order) -> Markup {
    if order.words().is_ok_and(|words| words.is_empty()) {
        return html! {};
    }
    let question = match order.line().map(|(line, _)| line.command) {
        Ok(Some(Command::Deed(Deed::Add(_) | Deed::Create(_)))) => return html! {},
        Ok(Some(Command::Deed(_))) => order.clone().without_rolls().after(["odds"]),
        Ok(Some(Command::Odds(_) | Command::Trade(_) | Command::Weather(_))) => order.clone(),
        Ok(_) => return html! {},
        Err(_) if order.field("line").is_some() => return html! {},
        Err(fault) if fault.message.contains("required arguments") => {
            return html! { p.hint { "The odds appear as you fill it in." } };
        }
        Err(fault) => return caveat(&fault, &order),
    };
    table.ask(question).await.map_or_else(|trouble| caveat(&trouble.fault, &order), |answer| table.show(&answer))
}
