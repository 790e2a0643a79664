//! Prices, markets and the ledger, laid out.

use astragal_campaign::bazaar::Quote;

use super::Page;

impl Page {
    pub(super) fn quote(&mut self, quote: &Quote) {
        match *quote {}
    }
}
