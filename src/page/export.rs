//! Files for other programs, as they are, and what an import would add.

use astragal_campaign::export::Document;

use super::Page;

impl Page {
    pub(super) fn document(&mut self, document: &Document) {
        match document {
            Document::Text { text, .. } => self.0.extend(text.chars().filter(|c| !c.is_control() || c.is_whitespace())),
            Document::Json(json) => self.0 += &format!("{json:#}\n"),
            Document::Preview { characters, text } => {
                characters.iter().for_each(|sheet| self.sheet(sheet));
                self.gap();
                self.lines("", text);
            }
        }
    }
}
