//! `backup`: the backups of a campaign's file, which need not open.

use std::path::{Path, PathBuf};

use astragal_rules::{Result, ensure, fault};
use clap::Subcommand;
use serde::Serialize;

use crate::Answer;
pub use crate::store::campaign_of;
use crate::store::{Backup, Backups, Store};

#[derive(Clone, Debug, Subcommand)]
pub enum BackupQuery {
    /// List the backups, as backup alone does: backup list
    List,
    /// Check the whole file, and make a backup that is never rotated away: backup now
    Now {
        /// Make this file instead, as on another disk
        #[arg(short, long, value_name = "FILE")]
        out: Option<PathBuf>,
    },
    /// Put a backup in the campaign's place, and keep the file that it replaces: restore latest
    Restore {
        /// Its number in the list, latest, or a file
        which: Option<PathBuf>,
    },
}

/// A backup as it is listed.
#[derive(Clone, Debug, Serialize)]
pub struct Listed {
    pub number: u32,
    pub file: String,
    /// How long ago.
    pub saved: String,
    /// Why it is never rotated away, if it is not.
    pub label: Option<String>,
    /// The number of its newest entry, if it opens.
    pub entry: Option<i64>,
    /// That entry in words, or why there is none.
    pub text: String,
}

impl From<Backup> for Listed {
    fn from(backup: Backup) -> Self {
        let (entry, text) = match backup.newest() {
            Ok(Some((number, line))) => (Some(number), format!("entry {number}: {line:.60}")),
            Ok(None) => (Some(0), "a new campaign".to_owned()),
            Err(fault) => (None, fault.message),
        };
        let (file, saved) = (backup.path.display().to_string(), backup.age());
        Self { number: backup.number, file, saved, label: backup.label, entry, text }
    }
}

pub(crate) fn answer(query: Option<BackupQuery>, campaign: &Path) -> Result<Answer> {
    let backups = Backups::of(campaign);
    let text = match query.unwrap_or(BackupQuery::List) {
        BackupQuery::List | BackupQuery::Restore { which: None } => {
            let all = backups.list();
            ensure!(!all.is_empty(), "{} has no backups yet; `backup now` makes one", campaign.display());
            return Ok(Answer::Backups { backups: all.into_iter().rev().map(Listed::from).collect() });
        }
        BackupQuery::Now { out: Some(out) } => {
            Store::open(campaign)?.copy(&out)?;
            vec![format!("The campaign is sound, and {} is a copy of it.", out.display())]
        }
        BackupQuery::Now { out: None } => {
            let number = Store::open(campaign)?.keep("kept")?;
            vec![format!("The campaign is sound, and backup {number} is a copy of it.")]
        }
        BackupQuery::Restore { which: Some(which) } => restore(campaign, &find(&which, &backups)?)?,
    };
    Ok(Answer::Said { text })
}

fn find(which: &Path, backups: &Backups) -> Result<PathBuf> {
    let (word, folder) = (which.to_string_lossy(), backups.folder().display());
    if word.eq_ignore_ascii_case("latest") {
        return backups.latest().map(|it| it.path).ok_or_else(|| fault!("{folder} has no backup that opens"));
    }
    let numbered = backups.list().into_iter().find(|backup| word.parse() == Ok(backup.number));
    let named = || [which.to_owned(), backups.folder().join(which)].into_iter().find(|path| path.is_file());
    numbered.map(|backup| backup.path).or_else(named).ok_or_else(|| {
        fault!("no backup is called \"{word}\"; `backup` lists them, and `restore WHO DEX` gives back a characteristic")
    })
}

fn restore(campaign: &Path, backup: &Path) -> Result<Vec<String>> {
    let replaced = Store::replace(campaign, backup)?;
    let newest = Store::open(campaign)?.read()?.entries(i64::MAX, 1)?.pop();
    let point = newest.map_or("its beginning".to_owned(), |entry| format!("entry {} (`{}`)", entry.number, entry.line));
    let kept = replaced.map(|number| format!("The file that it replaces is now backup {number}."));
    Ok([format!("Restored {} to {point}.", campaign.display())].into_iter().chain(kept).collect())
}
