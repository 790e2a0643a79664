//! Experience and training.

use astragal_rules::Result;

use super::Director;
use crate::action::GrowthAction;

impl Director<'_> {
    pub(super) fn perform_growth(&mut self, action: &mut GrowthAction) -> Result<()> {
        match *action {}
    }
}
