//! Prices, markets and the ledger, laid out.

use astragal_campaign::bazaar::{Ledger, Market, Quote};
use astragal_rules::name::counted;

use super::{DIM, Page};

impl Page {
    pub(super) fn quote(&mut self, quote: &Quote) {
        match quote {
            Quote::Price(quotation) => self.lines("", &quotation.text),
            Quote::Market(market) => self.market(market),
            Quote::Ledger(ledger) => self.ledger(ledger),
            Quote::Csv { csv } => self.line(csv),
        }
    }

    fn market(&mut self, market: &Market) {
        self.heading(format_args!("On offer in {}", market.place));
        for stalls in market.offers.chunk_by(|a, b| a.sort == b.sort) {
            let rows = stalls.iter().map(|stall| {
                let stock = match (stall.available, stall.roll) {
                    (true, None) => String::new(),
                    (false, None) => "none".to_owned(),
                    (true, Some(roll)) => format!("in stock ({roll:02} against {}%)", stall.chance),
                    (false, Some(roll)) => format!("none ({:02} against {}%)", roll % 100, stall.chance),
                };
                vec![stall.name.to_string(), stall.price_in_words.clone(), stock, stall.notes.join("; ")]
            });
            self.gap();
            self.table("", &[stalls[0].sort, "", "", ""], &[1], rows);
        }
        if market.offers.is_empty() {
            self.line("Nothing of the kind is in stock.");
        }
        if let Some(when) = &market.restocks {
            self.gap();
            self.styled(DIM, format_args!("The answers stand until {when}."));
        }
    }

    fn ledger(&mut self, ledger: &Ledger) {
        if ledger.earlier > 0 {
            self.styled(DIM, format_args!("--all lists {}.", counted(ledger.earlier as i64, "earlier line")));
        }
        if !ledger.lines.is_empty() {
            let rows = ledger.lines.iter().map(|line| {
                let [amount, balance] = [&line.amount_in_words, &line.balance_in_words].map(String::clone);
                vec![line.date.clone(), line.posting.who.to_string(), line.posting.what.clone(), amount, balance]
            });
            self.table("", &["Date", "Who", "What", "Amount", "Balance"], &[3, 4], rows);
            self.gap();
        }
        self.lines("", &ledger.text);
    }
}
