//! A campaign to try things on while the real one is in use.

use astragal_rules::Result;

use super::Store;
use crate::Campaign;

impl Campaign {
    /// A copy in memory. Of the journal it has only the last entry, so that its next action meets the same dice.
    pub fn rehearsal(&self) -> Result<Self> {
        let reading = self.store.read()?;
        let last: Vec<_> = reading.entries(i64::MAX, 1)?.into_iter().map(|entry| (entry, Vec::new())).collect();
        let store = Store::restore(None, &reading.records()?, &last)?;
        Ok(Self { store, layers: self.layers.clone(), rules: self.rules.clone() })
    }

    /// The number of the newest entry, which grows with every change, whoever makes it.
    pub fn newest(&self) -> Result<i64> {
        Ok(self.store.read()?.next_number()? - 1)
    }
}
