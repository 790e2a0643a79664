//! Files for other programs, as they are.

use astragal_campaign::export::Document;

use super::Page;

impl Page {
    pub(super) fn document(&mut self, document: &Document) {
        match *document {}
    }
}
