//! Automatic backups. The newest takes each entry as it is made, and once an hour a fresh one is begun.
//!
//! A journal only grows, so a backup is brought up to date by what it lacks, and a large one is made a piece at a time.
//! No action waits for a copy of the whole file, and every entry is checked each time that it is copied.

use std::path::Path;
use std::time::SystemTime;

use astragal_rules::{Result, fault};

use super::backups::{HOUR, seconds};
use super::draft::{remove, rollback_of, settle};
use super::{Backups, Change, Records, Store, Transaction};
use crate::journal::Standing;

/// The bytes of journal that an action copies into a backup, besides as many as it wrote.
const PIECE: usize = 1 << 20;

/// The fresh backup, until it has caught up.
const UNFINISHED: &str = "unfinished.backup";

/// The label of a backup that has what the campaign has not, as after a restore.
const DIVERGED: &str = "diverged";

impl Store {
    /// Opens a backup, if all of its journal is in the campaign's.
    fn behind(path: &Path, campaign: &Transaction) -> Option<Self> {
        let backup = Self::open(path).ok()?;
        let is_behind = || {
            let reading = backup.read()?;
            let newest = reading.records().and(reading.next_number())? - 1;
            Result::<_>::Ok(reading.checksum_at(newest)? == campaign.checksum_at(newest)?)
        };
        is_behind().ok()?.then_some(backup)
    }

    /// Begins to write to a backup, with less waiting for the disk than the campaign itself is worth.
    fn extend(&self) -> Result<Transaction<'_>> {
        self.batch("PRAGMA synchronous = FULL; PRAGMA fullfsync = OFF")?;
        self.lock()
    }
}

fn delete(backup: &Path) -> std::io::Result<()> {
    remove(backup).and_then(|()| remove(&rollback_of(backup)))
}

/// Copies what a backup lacks, up to about `allowance` bytes of it; whether it is then the same as the campaign.
fn catch_up(backup: &Transaction, campaign: &Transaction, mut allowance: usize) -> Result<bool> {
    // Undo works from the end, so nothing has changed below an entry that stands in both.
    for number in backup.numbers()?.rev() {
        match (backup.standing(number)?, campaign.standing(number)?) {
            (Standing::Done, Standing::Done) => break,
            (was, is) if was != is => backup.mark(number, is)?,
            _ => {}
        }
    }
    for number in backup.next_number()?..campaign.next_number()? {
        if allowance == 0 {
            return Ok(false);
        }
        let row = campaign.row(number)?;
        allowance = allowance.saturating_sub(row.size());
        backup.insert(&row)?;
    }
    backup.apply(&Change::between(&backup.unsealed()?.0, &campaign.records()?))?;
    backup.set_last_done(campaign.last_done()?).map(|()| true)
}

impl Backups {
    /// Backs up a campaign that has just grown by `written` bytes. Its lock keeps other programs out of the folder.
    pub(super) fn follow(&self, campaign: &Transaction, written: usize) -> Result<()> {
        let allowance = written.saturating_add(PIECE);
        let newest = self.rotating().into_iter().next();
        let update = || -> Result<bool> {
            let Some(store) = newest.as_ref().and_then(|it| Store::behind(&it.path, campaign)) else {
                return Ok(false);
            };
            let backup = store.extend()?;
            Ok(catch_up(&backup, campaign, allowance)? && backup.seal().map(|()| true)?)
        };

        let is_recent = newest.as_ref().is_some_and(|it| it.saved / HOUR == seconds(SystemTime::now()) / HOUR);
        if is_recent && !self.0.join(UNFINISHED).exists() && update().unwrap_or(false) {
            return Ok(());
        }
        match self.renew(campaign, allowance) {
            Ok(true) => self.thin(campaign),
            Ok(false) => update().map(drop),
            Err(fault) => update().and(Err(fault)),
        }
    }

    /// Begins a fresh backup or goes on with it; whether it is finished.
    fn renew(&self, campaign: &Transaction, allowance: usize) -> Result<bool> {
        let path = self.0.join(UNFINISHED);
        let cannot = |error| fault!("a backup cannot be made: {error}");
        let discard = || delete(&path).map_err(cannot);
        let begin = || {
            self.make_folder().and_then(|()| discard())?;
            std::fs::File::create_new(&path).map_err(cannot)?;
            Store::connect(&path, None)?.fill(&Records::new(), &[])
        };
        let add = |store: Store| {
            let backup = store.extend()?;
            let is_finished = catch_up(&backup, campaign, allowance)?;
            backup.seal().map(|()| is_finished)
        };
        let added = Store::behind(&path, campaign).map_or_else(begin, Ok).and_then(add);
        let is_finished = added.inspect_err(|_| drop(discard()))?;
        if is_finished {
            std::fs::rename(&path, self.path(self.next_number(), None)).map_err(cannot)?;
            settle(&path);
        }
        Ok(is_finished)
    }

    /// Deletes the spare backups, but none that has anything which the campaign lacks.
    fn thin(&self, campaign: &Transaction) -> Result<()> {
        self.spare().into_iter().try_for_each(|backup| {
            let is_covered = Store::behind(&backup.path, campaign).is_some();
            let aside = || std::fs::rename(&backup.path, self.path(backup.number, Some(DIVERGED)));
            let cleared = if is_covered { delete(&backup.path) } else { aside() };
            cleared.map_err(|error| fault!("backup {} cannot be cleared away: {error}", backup.number))
        })
    }
}
