//! What the table remembers between evenings, such as its seats. No undo, export or backup has any of it.

use astragal_rules::Result;

use super::Store;
use crate::Campaign;

impl Campaign {
    pub fn setting(&self, key: &str) -> Result<Option<String>> {
        Ok(self.store.read()?.rows("SELECT value FROM settings WHERE key = ?", [key])?.pop().map(|(value,)| value))
    }

    pub fn set_setting(&mut self, key: &str, value: &str) -> Result<()> {
        let writing = self.store.write()?;
        writing.execute("INSERT OR REPLACE INTO settings VALUES (?, ?)", [key, value])?;
        writing.seal()
    }
}

impl Store {
    /// Wipes them from a copy, so that it cannot bring back a seat that has been revoked since.
    pub(super) fn forget_settings(&self) -> Result<()> {
        self.batch("PRAGMA secure_delete = ON; DELETE FROM settings")
    }
}
