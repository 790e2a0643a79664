//! Someone's spells and cults, as their sheet shows them.

use astragal_rules::Figure;
use serde::Serialize;

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct MagicView {}

impl MagicView {
    pub fn new(_: Figure) -> Self {
        Self {}
    }

    /// Labelled lines for a sheet.
    pub fn facts(&self) -> Vec<(&'static str, String)> {
        Vec::new()
    }
}
