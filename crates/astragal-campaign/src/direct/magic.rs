//! Magic.

use astragal_rules::Result;

use super::Director;
use crate::action::MagicAction;

impl Director<'_> {
    pub(super) fn perform_magic(&mut self, action: &mut MagicAction) -> Result<()> {
        match *action {}
    }
}
