//! An entry of the journal: what was done, with which dice, and what came of it.

use astragal_dice::chance::Made;
use astragal_rules::calendar::Time;
use astragal_rules::{Name, Note};
use serde::{Deserialize, Serialize};

/// A line of the journal.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Event {
    pub at: Time,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub who: Option<Name>,
    pub text: String,
    /// Left out of the summary of a long skip.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub routine: bool,
    /// For the game master alone.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub secret: bool,
    /// What the party hears of it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub heard: Option<Heard>,
    /// What one of the party is seen to do by the others, if that has fewer words.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub seen: Option<String>,
    /// The money that it tells of.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub posting: Option<crate::bazaar::Posting>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Heard {
    All,
    Only(String),
}

impl Event {
    /// A line that no player hears.
    pub(crate) fn new(at: Time, who: Option<Name>, Note { text, routine, secret, .. }: Note) -> Self {
        Self { at, who, text, routine, secret, heard: None, seen: None, posting: None }
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Entry {
    pub number: i64,
    pub standing: Standing,
    /// When it began, on the campaign's clock.
    pub at: Time,
    pub line: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub note: Option<String>,
    /// The [`crate::action::Action`]. It is kept as plain JSON, so that the past reads whatever the grammar becomes.
    pub action: serde_json::Value,
    pub result: serde_json::Value,
    pub rolls: Vec<Made>,
    pub events: Vec<Event>,
    /// Whether time was to stop if someone went down.
    pub stops: bool,
    /// For an amendment: the entries as they were played again, under their old numbers.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub replayed: Vec<Entry>,
}

impl Entry {
    /// Whether the players heard none of it.
    pub(crate) fn is_secret(&self) -> bool {
        !self.events.is_empty() && self.events.iter().all(|event| event.secret)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Standing {
    Done,
    /// Taken back, and redo can do it again.
    Undone,
    /// Taken back for good.
    Abandoned,
    /// An undo or a redo.
    Reversal,
}

impl Standing {
    pub fn word(self) -> &'static str {
        ["done", "undone", "abandoned", "reversal"][self as usize]
    }
}

/// An action as it is reported when it is done.
#[derive(Clone, Debug, Serialize)]
pub struct Played {
    pub result: serde_json::Value,
    pub rolls: Vec<Made>,
    pub text: Vec<String>,
    pub line: String,
    /// Its number in the journal, if it is in one.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub entry: Option<i64>,
}
