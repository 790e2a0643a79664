//! Records, and how an entry changes them.

use std::collections::BTreeMap;

use astragal_rules::{Result, fault};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::journal::Entry;

/// JSON text by key.
pub type Records = BTreeMap<String, String>;

/// A record before and after an entry; `None` where there was none.
#[derive(Clone, Serialize, Deserialize)]
pub struct Change<T = String> {
    pub(super) key: String,
    before: Option<T>,
    pub(super) after: Option<T>,
}

impl<T> Change<T> {
    /// The same change, with its records in another form.
    pub fn map<U>(self, form: impl Fn(T) -> Result<U>) -> Result<Change<U>> {
        Ok(Change {
            key: self.key,
            before: self.before.map(&form).transpose()?,
            after: self.after.map(&form).transpose()?,
        })
    }
}

/// Every entry, oldest first, with its changes.
pub type History = [(Entry, Vec<Change>)];

impl Change {
    pub fn between(before: &Records, after: &Records) -> Vec<Self> {
        let keys = before.keys().chain(after.keys().filter(|key| !before.contains_key(*key)));
        let changed = keys.filter(|key| before.get(*key) != after.get(*key));
        changed
            .map(|key| Self { key: key.clone(), before: before.get(key).cloned(), after: after.get(key).cloned() })
            .collect()
    }

    /// Puts its record back as it was.
    pub fn take_back(&self, records: &mut Records) {
        match &self.before {
            Some(value) => records.insert(self.key.clone(), value.clone()),
            None => records.remove(&self.key),
        };
    }

    pub fn reversed(self) -> Self {
        Self { key: self.key, before: self.after, after: self.before }
    }
}

pub fn to_json(value: &impl Serialize) -> String {
    serde_json::to_string(value).expect("records are plain data")
}

pub fn from_json<T: DeserializeOwned>(text: &str) -> Result<T> {
    serde_json::from_str(text).map_err(|error| fault!("the campaign file is damaged: {error}"))
}
