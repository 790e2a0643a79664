//! Whole copies of a file: one to keep, and one to take a campaign's place.

use std::io;
use std::path::Path;

use astragal_rules::{Result, fault};
use rusqlite::ErrorCode;

use super::backups::REPLACED;
use super::draft::{Draft, cannot_make, rollback_of, settle};
use super::format::MIGRATIONS;
use super::{Backups, Store};

impl Store {
    /// Reads the whole file, to find any damage.
    fn check(&self) -> Result<()> {
        let (version, reading) = (self.version(MIGRATIONS.len())?, self.read()?);
        let verdict = self.connection.query_row("PRAGMA integrity_check(1)", [], |row| row.get::<_, String>(0));
        if verdict.map_err(|error| self.trouble(error))? != "ok" {
            return Err(self.damage("its pages do not fit together"));
        }
        // An older format is read only once it has been migrated.
        if version == MIGRATIONS.len() {
            reading.records()?;
            reading.numbers()?.try_for_each(|number| reading.row(number).map(drop))?;
        }
        Ok(())
    }

    /// A sound copy, which is yet to be given its name.
    fn draft<'a>(&self, goal: &'a Path) -> Result<Draft<'a>> {
        self.check()?;
        let draft = Draft::of(goal)?;
        let name = std::path::absolute(draft.path()).map_err(|error| cannot_make(goal, error))?;
        let copied = self.connection.execute("VACUUM INTO CAST(? AS TEXT)", [name.as_os_str().as_encoded_bytes()]);
        copied.map_err(|error| fault!("cannot make {}: {error}", goal.display()))?;
        draft.store()?.forget_settings().map(|()| draft)
    }

    /// Checks the whole file, and copies it to a new one.
    pub fn copy(&self, to: &Path) -> Result<()> {
        self.draft(to)?.publish()
    }

    /// Makes a backup that rotation leaves alone; its number.
    pub fn keep(&self, label: &str) -> Result<u32> {
        let backups = self.backups.as_ref().ok_or_else(|| fault!("{} has no backups of its own", self.name()))?;
        backups.make_folder()?;
        let number = backups.next_number();
        self.copy(&backups.path(number, Some(label))).map(|()| number)
    }

    /// Puts a copy of `backup` at `path`. Any file that was there goes among the backups, under the number returned.
    pub fn replace(path: &Path, backup: &Path) -> Result<Option<u32>> {
        let draft = Self::connect(backup, None)?.draft(path)?;
        let number = if path.exists() { Some(Self::supplant(path, draft)?) } else { draft.publish().map(|()| None)? };
        Self::open(path)?.back_up(usize::MAX);
        Ok(number)
    }

    fn supplant(path: &Path, draft: Draft) -> Result<u32> {
        // A commit under way is waited for. A file too damaged to lock has none, and Windows replaces no open file.
        let old = Self::connect(path, None).ok().filter(|_| cfg!(unix));
        if let Some(old) = &old
            && let Err(error) = old.connection.execute_batch("BEGIN EXCLUSIVE")
            && error.sqlite_error_code() == Some(ErrorCode::DatabaseBusy)
        {
            return Err(old.trouble(error));
        }

        let backups = Backups::of(path);
        backups.make_folder()?;
        let number = backups.next_number();
        let aside = backups.path(number, Some(REPLACED));
        let has_rollback = rollback_of(path).exists();
        let kept = preserve(path, &aside)
            .and_then(|()| if has_rollback { preserve(&rollback_of(path), &rollback_of(&aside)) } else { Ok(()) });
        kept.map_err(|error| cannot_make(&aside, error))?;
        settle(&aside);
        draft.supplant().map(|()| number)
    }
}

/// Keeps a file's very bytes under a second name. A link needs no room, and is not to be had on every disk.
fn preserve(from: &Path, to: &Path) -> io::Result<()> {
    std::fs::hard_link(from.canonicalize()?, to).or_else(|_| {
        let mut copy = std::fs::File::create_new(to)?;
        io::copy(&mut std::fs::File::open(from)?, &mut copy).and_then(|_| copy.sync_all())
    })
}
