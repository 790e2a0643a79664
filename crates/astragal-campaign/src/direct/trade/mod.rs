//! Money and goods changing hands.

use astragal_rules::Result;

use super::Director;
use crate::action::TradeAction;

impl Director<'_> {
    pub(super) fn perform_trade(&mut self, action: &mut TradeAction) -> Result<()> {
        match *action {}
    }
}
