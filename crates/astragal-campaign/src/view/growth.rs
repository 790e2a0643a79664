//! Someone's experience and training, as their sheet shows them.

use astragal_rules::Figure;
use serde::Serialize;

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct GrowthView {}

impl GrowthView {
    pub fn new(_: Figure) -> Self {
        Self {}
    }

    /// Labelled lines for a sheet.
    pub fn facts(&self) -> Vec<(&'static str, String)> {
        Vec::new()
    }
}
