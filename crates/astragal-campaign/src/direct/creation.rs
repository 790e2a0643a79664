//! Making characters and foes.

use astragal_rules::Result;

use super::Director;
use crate::action::CreationAction;

impl Director<'_> {
    pub(super) fn perform_creation(&mut self, action: &mut CreationAction) -> Result<()> {
        match *action {}
    }
}
