//! `ledger`: where the money went. It is read back from the journal, so no record grows with it.

use std::collections::HashMap;

use astragal_dice::Ratio;
use astragal_rules::calendar::Time;
use astragal_rules::{Name, Result, Rules};
use clap::Args;
use indexmap::IndexMap;
use serde::{Deserialize, Serialize};

use crate::Campaign;
use crate::amend::history;
use crate::spreadsheet;
use crate::world::World;

/// The lines that are listed unless more are asked for.
const USUAL_LINES: u32 = 20;

/// Money that came to someone or left them. The journal keeps it with the event that tells of it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Posting {
    pub id: crate::world::Id,
    pub who: Name,
    /// What the ledger totals it under.
    pub heading: String,
    pub what: String,
    /// In the smallest coin, as is the balance that it left.
    pub amount: i64,
    pub balance: i64,
}

#[derive(Clone, Debug, Args)]
pub struct LedgerQuery {
    /// Whose money; everyone's, when left out
    pub who: Vec<String>,
    /// Only this far back
    #[arg(long, value_name = "SPAN")]
    pub since: Option<String>,
    /// How many lines to list; the totals count them all
    #[arg(long, default_value_t = USUAL_LINES, value_name = "N")]
    pub last: u32,
    /// List every line
    #[arg(long, conflicts_with = "last")]
    pub all: bool,
    /// Print every line as CSV, for a spreadsheet
    #[arg(long, conflicts_with = "last")]
    pub csv: bool,
}

#[derive(Clone, Debug, Serialize)]
pub struct Ledger {
    pub lines: Vec<Line>,
    /// How many lines come before those that are listed.
    pub earlier: usize,
    /// In the smallest coin, by heading.
    pub totals: IndexMap<String, i64>,
    pub net: i64,
    /// The totals and the net, in words.
    pub text: Vec<String>,
}

#[derive(Clone, Debug, Serialize)]
pub struct Line {
    pub entry: i64,
    pub time: Time,
    pub date: String,
    #[serde(flatten)]
    pub posting: Posting,
    pub amount_in_words: String,
    pub balance_in_words: String,
}

/// The last entry that changed the coins or the year, before which amounts and dates would be misread.
fn last_reform(campaign: &Campaign) -> Result<Option<i64>> {
    let measures = |rules: &Rules| {
        let coins: Vec<_> = rules.economy.coins.iter().map(|(name, coin)| (name, coin.worth)).collect();
        (coins, rules.calendar.days_in_year())
    };
    let former = campaign.former_rules(0)?;
    Ok(former.iter().rfind(|(_, rules)| measures(rules) != measures(campaign.rules())).map(|(entry, _)| *entry))
}

impl Ledger {
    pub(super) fn new(query: &LedgerQuery, campaign: &Campaign, world: &World) -> Result<Self> {
        let (rules, economy) = (campaign.rules(), &campaign.rules().economy);
        let ids = (!query.who.is_empty()).then(|| world.find_all(&query.who.join(" "))).transpose()?;
        let since = query.since.as_ref().map_or(Ok(Time::MIN), |span| Ok(world.now - rules.units.parse(span)?))?;
        let entries = campaign.store.read()?.standing_with(&["posting", "replayed"])?.into_iter();
        let start = last_reform(campaign)?;

        let (mut postings, mut balances) = (Vec::new(), HashMap::new());
        for entry in history(entries).into_iter().filter(|entry| Some(entry.number) > start) {
            for (time, posting) in entry.events.into_iter().filter_map(|event| Some((event.at, event.posting?))) {
                // A purse that was overruled, or left at home, is owned up to, so that the balances run true.
                let found = posting.balance - posting.amount;
                if let Some(left) = balances.insert(posting.id, posting.balance).filter(|left| *left != found) {
                    let (heading, what) = ("other".to_owned(), "changed by other means".to_owned());
                    let change = Posting { heading, what, amount: found - left, balance: found, ..posting.clone() };
                    postings.push((entry.number, time, change));
                }
                postings.push((entry.number, time, posting));
            }
        }
        postings.retain(|(_, time, it)| *time >= since && ids.as_ref().is_none_or(|ids| ids.contains(&it.id)));

        let mut totals = IndexMap::<_, i64>::new();
        for (.., posting) in &postings {
            let total = totals.entry(posting.heading.clone()).or_default();
            *total = total.saturating_add(posting.amount);
        }
        totals.sort_by_key(|_, total| *total);
        let net = totals.values().copied().fold(0, i64::saturating_add);
        let signed = |amount: i64| format!("{}{}", if amount > 0 { "+" } else { "" }, economy.told(amount));
        let sums = totals.iter().map(|(heading, total)| format!("{heading} {}", signed(*total))).collect::<Vec<_>>();
        let text = match postings.is_empty() {
            true => "No money has changed hands.".to_owned(),
            false => format!("In all {}: {}.", signed(net), sums.join(", ")),
        };

        let begins = start.map(|entry| {
            format!("The ledger begins after entry {entry}, where the rules changed; `log` has the rest.")
        });

        let earlier = if query.all || query.csv { 0 } else { postings.len().saturating_sub(query.last as usize) };
        let line = |(entry, time, posting): (_, _, Posting)| Line {
            entry,
            time,
            date: rules.calendar.dated(time),
            amount_in_words: signed(posting.amount),
            balance_in_words: economy.told(posting.balance),
            posting,
        };
        Ok(Self {
            lines: postings.into_iter().skip(earlier).map(line).collect(),
            earlier,
            totals,
            net,
            text: [text].into_iter().chain(begins).collect(),
        })
    }

    /// Amounts are given in the smallest coin, which is exact, and in the usual one.
    pub(super) fn csv(&self, rules: &Rules) -> Result<String> {
        let economy = &rules.economy;
        let (unit, smallest) = (economy.unit.0, economy.coins.iter().min_by_key(|(_, coin)| coin.worth).map(|it| it.0));
        let coins = [unit, smallest.unwrap_or(unit)];
        let columns = coins.iter().flat_map(|coin| ["amount", "balance"].map(|column| format!("{column} ({coin})")));
        let header = ["entry", "date", "who", "heading", "what"].map(str::to_owned).into_iter().chain(columns);
        let row = |Line { entry, date, posting, .. }: &Line| {
            let decimal = |amount: i64, coin| {
                let places = Ratio::new(amount, economy.value_of(coin)) * Ratio::from(10_000);
                Ratio::new(places.round(), 10_000).to_string()
            };
            let figures = coins.iter().flat_map(|coin| [posting.amount, posting.balance].map(|it| decimal(it, *coin)));
            let words = [entry.to_string(), date.clone(), posting.who.to_string(), posting.heading.clone()];
            words.into_iter().chain([posting.what.clone()]).chain(figures).collect::<Vec<_>>()
        };
        spreadsheet::csv([header.collect()].into_iter().chain(self.lines.iter().map(row)))
    }
}
