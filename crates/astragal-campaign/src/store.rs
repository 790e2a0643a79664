//! The campaign file: the present state as named records, and a journal of how each changed.

mod backups;
mod change;
mod draft;
mod format;
mod mirror;
mod rehearsal;
mod replace;
mod settings;
mod transaction;
mod trouble;

use std::cell::Cell;
use std::path::{Path, PathBuf};
use std::time::Duration;

use astragal_rules::{Fault, Result, ensure, fault};
use rusqlite::{Connection, OpenFlags, TransactionBehavior};

pub use self::backups::{Backup, Backups, campaign_of};
pub use self::change::{Change, History, Records, from_json, to_json};
use self::draft::Draft;
pub use self::transaction::Transaction;
use self::trouble::{name_of, trouble};

/// How long one program waits for another to finish with the file.
const PATIENCE: Duration = Duration::from_secs(10);

pub struct Store {
    connection: Connection,
    /// In memory there is none.
    file: Option<File>,
    /// A backup has none of its own.
    backups: Option<Backups>,
    /// Why the last change was not backed up.
    setback: Cell<Option<Fault>>,
}

struct File {
    path: PathBuf,
    /// What an error calls it.
    name: String,
    identity: Option<u64>,
}

/// What tells a file from another that takes its name. Only Unix lets that happen to a file that is open.
fn identity(path: &Path) -> Option<u64> {
    let metadata = path.metadata().ok()?;
    #[cfg(unix)]
    return Some(std::os::unix::fs::MetadataExt::ino(&metadata));
    #[cfg(not(unix))]
    return Some(metadata.is_file().into());
}

impl Store {
    /// Makes a new file, or a campaign in memory. An existing file is never touched.
    pub fn create(path: Option<&Path>, records: &Records) -> Result<Self> {
        Self::restore(path, records, &[])
    }

    /// As [`Self::create`], for a campaign that has a past.
    pub fn restore(path: Option<&Path>, records: &Records, history: &History) -> Result<Self> {
        let Some(path) = path else {
            let connection = Connection::open_in_memory().map_err(Fault::new)?;
            return Self { connection, file: None, backups: None, setback: Cell::default() }.fill(records, history);
        };
        let draft = Draft::of(path)?;
        draft.store()?.fill(records, history)?;
        draft.publish()?;
        let store = Self::open(path)?;
        store.back_up(usize::MAX);
        Ok(store)
    }

    /// Opens a campaign, or to be read only, one of its backups.
    pub fn open(path: &Path) -> Result<Self> {
        let backups = (!backups::is_backup(path)).then(|| Backups::of(path));
        if !path.is_file() {
            let cure = backups.and_then(|it| it.advice()).unwrap_or("`astragal new NAME` starts one".to_owned());
            return Err(fault!("there is no campaign at {}; {cure}", path.display()));
        }
        let store = Self::connect(path, backups)?;
        store.migrate(&format::MIGRATIONS)?;
        // With a write-ahead log, which another program may have turned on, a copy of the one file would not be whole.
        store.batch("PRAGMA journal_mode = DELETE")?;
        Ok(store)
    }

    fn connect(path: &Path, backups: Option<Backups>) -> Result<Self> {
        // SQLite gives some names a meaning, such as ":memory:"; none of them is an absolute path.
        let path = std::path::absolute(path).map_err(Fault::new)?;
        let (identity, flags) = (identity(&path), OpenFlags::SQLITE_OPEN_READ_WRITE | OpenFlags::SQLITE_OPEN_NO_MUTEX);
        let name = name_of(&path);
        let connection = Connection::open_with_flags(&path, flags)
            .and_then(|connection| connection.busy_timeout(PATIENCE).map(|()| connection))
            .map_err(|error| trouble(&error, &name, backups.as_ref()))?;
        let store = Self { connection, file: Some(File { path, name, identity }), backups, setback: Cell::default() };
        store.batch("PRAGMA synchronous = EXTRA; PRAGMA fullfsync = ON; PRAGMA cell_size_check = ON")?;
        Ok(store)
    }

    fn batch(&self, sql: &str) -> Result<()> {
        self.connection.execute_batch(sql).map_err(|error| self.trouble(error))
    }

    fn fill(self, records: &Records, history: &History) -> Result<Self> {
        let writing = self.begin(TransactionBehavior::Immediate)?;
        self.lay_out()?;
        history.iter().try_for_each(|(entry, changes)| writing.enter(entry, changes))?;
        writing.apply(&Change::between(&Records::new(), records))?;
        writing.commit()?;
        Ok(self)
    }

    fn begin(&self, behavior: TransactionBehavior) -> Result<Transaction<'_>> {
        // SQLite finds a rollback journal by name, and would play the new file's journal into the old file.
        let is_in_place = self.file.as_ref().is_none_or(|file| identity(&file.path) == file.identity);
        ensure!(is_in_place, "{} has been restored, moved or deleted since it was opened; start again", self.name());
        Transaction::begin(self, behavior)
    }

    /// Begins to read one consistent state.
    pub fn read(&self) -> Result<Transaction<'_>> {
        self.begin(TransactionBehavior::Deferred)
    }

    /// Begins to write, once any other writer is done. Nothing is kept without a commit.
    pub fn write(&mut self) -> Result<Transaction<'_>> {
        let is_backup = self.file.is_some() && self.backups.is_none();
        ensure!(!is_backup, "{} is a backup, which can only be read; `astragal restore` brings it back", self.name());
        self.lock()
    }

    /// Shuts out other writers. The records are checked first, since a commit would seal any damage in.
    fn lock(&self) -> Result<Transaction<'_>> {
        let writing = self.begin(TransactionBehavior::Immediate)?;
        writing.records()?;
        Ok(writing)
    }

    /// Brings the backups up to date, after `written` bytes of journal. What was committed stands even if this fails.
    fn back_up(&self, written: usize) {
        let Some(backups) = &self.backups else { return };
        self.setback.set(self.lock().and_then(|campaign| backups.follow(&campaign, written)).err());
    }

    /// What to tell the game master, if the last change is in no backup.
    pub fn warning(&self) -> Option<String> {
        self.setback.take().map(|fault| format!("Warning: this is saved, but the backups fall short: {fault}."))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn sqlite_is_set_to_survive_a_power_cut() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("hills");
        Store::create(Some(&path), &Records::new()).unwrap();
        Connection::open(&path).unwrap().execute_batch("PRAGMA journal_mode = WAL").unwrap();

        let Store { connection, .. } = Store::open(&path).unwrap();
        let sql = "SELECT journal_mode, synchronous FROM pragma_journal_mode, pragma_synchronous";
        let settings = connection.query_row(sql, [], |row| <(String, i32)>::try_from(row));
        assert_eq!(settings.unwrap(), ("delete".to_owned(), 3));
        assert!(connection.pragma_query_value(None, "fullfsync", |row| row.get::<_, bool>(0)).unwrap());
    }
}
