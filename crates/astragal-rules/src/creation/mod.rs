//! Making characters.

use serde::Deserialize;

use crate::Rules;
use crate::rules::Flaw;

#[derive(Debug, Deserialize)]
pub struct Creation {}

impl Creation {
    pub(crate) fn flaw(&self, _: &Rules) -> Option<Flaw> {
        None
    }
}
