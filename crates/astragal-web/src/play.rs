//! Where forms are sent: to be previewed, and to be played.

use std::collections::VecDeque;
use std::time::{Duration, Instant};

use astragal_campaign::grammar::{Command, Deed};
use astragal_campaign::rulebook::RulesQuery;
use astragal_campaign::{Answer, answer};
use astragal_rules::{Result, fault};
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

impl Receipts {
    /// Does some work, unless it has just been done for the same form.
    pub fn once(&mut self, order: &Order, work: impl FnOnce() -> Result<Answer>) -> Result<Answer> {
        let (words, stamp, tapped) = (order.words()?, order.field("stamp"), order.field("reply").is_some());
        let repeats = |old: &&Receipt| {
            old.words == words && (Some(old.stamp.as_str()) == stamp || (tapped && old.at.elapsed() < DOUBLE_TAP))
        };
        if let Some(receipt) = self.0.iter().find(repeats) {
            return Ok(receipt.answer.clone());
        }
        let answer = work()?;
        if let (Some(stamp), Answer::Played(_) | Answer::Plan { .. } | Answer::Said { .. }) = (stamp, &answer) {
            self.0.truncate(RECEIPTS_KEPT);
            self.0.push_front(Receipt { stamp: stamp.to_owned(), words, at: Instant::now(), answer: answer.clone() });
        }
        Ok(answer)
    }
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
    pub async fn play(&self, order: Order) -> Served<Answer> {
        let ((line, typed), table) = (order.line()?, self.clone());
        if matches!(line.command, Some(Command::Backup { .. })) {
            return Err(fault!("that is done on the Backups page, or in a terminal").into());
        }
        if line.command.as_ref().is_some_and(is_study) {
            return self.ask(order).await;
        }
        self.hold(move |campaign| {
            let answer = lock(&table.receipts).once(&order, || match line.options.ask {
                true => table.await_dice(order.clone(), campaign),
                false => answer(line, typed, campaign, &mut order.clone()),
            })?;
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
