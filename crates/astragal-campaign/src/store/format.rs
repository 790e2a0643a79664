//! The layout of the file, and its versions.

use astragal_rules::{Result, ensure};
use rusqlite::TransactionBehavior;

use super::Store;

/// "Astr", which marks a SQLite file as ours.
const APPLICATION: i32 = 0x4173_7472;

/// The script at each position takes a file from that format version to the next.
pub(super) const MIGRATIONS: [&str; 1] = ["
    CREATE TABLE records (key TEXT PRIMARY KEY, value TEXT NOT NULL) WITHOUT ROWID;
    CREATE TABLE journal (
        number INTEGER PRIMARY KEY,
        standing TEXT NOT NULL,
        previous INTEGER NOT NULL,
        checksum INTEGER NOT NULL,
        entry TEXT NOT NULL,
        changes BLOB NOT NULL
    );
    CREATE TABLE settings (key TEXT PRIMARY KEY, value TEXT NOT NULL) WITHOUT ROWID;
    CREATE TABLE seal (last_done INTEGER NOT NULL, checksum INTEGER NOT NULL);
    INSERT INTO seal VALUES (0, 0);
"];

impl Store {
    pub(super) fn lay_out(&self) -> Result<()> {
        let marks = format!("PRAGMA application_id = {APPLICATION}; PRAGMA user_version = {};", MIGRATIONS.len());
        self.batch(&(MIGRATIONS.concat() + &marks))
    }

    /// The file's format version, if it is a campaign and that is at most `known`.
    pub(super) fn version(&self, known: usize) -> Result<usize> {
        let pragma = |name| {
            self.connection.pragma_query_value(None, name, |row| row.get::<_, i32>(0)).map_err(|it| self.trouble(it))
        };
        let version = pragma("user_version")?;
        if pragma("application_id")? != APPLICATION || version < 1 {
            return Err(self.with_advice("this is not a campaign file"));
        }
        if version as usize > known {
            let newer = format!("this campaign was saved by a newer Astragal, in format {version}; upgrade to open it");
            return Err(self.with_advice(&newer));
        }
        Ok(version as usize)
    }

    /// Brings an older file to the format that the last of `scripts` makes, once a copy of it is safe.
    pub(super) fn migrate(&self, scripts: &[&str]) -> Result<()> {
        let version = self.version(scripts.len())?;
        if version == scripts.len() {
            return Ok(());
        }
        let name = self.name();
        ensure!(self.backups.is_some(), "{name} is in an older format; `astragal restore` brings it back");
        self.keep(&format!("format-{version}"))?;
        let writing = self.begin(TransactionBehavior::Immediate)?;
        // Another program may have done it meanwhile.
        self.batch(&scripts[self.version(scripts.len())?..].concat())?;
        self.batch(&format!("PRAGMA user_version = {}", scripts.len()))?;
        writing.seal()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::store::{Backups, Records};

    #[test]
    fn an_older_file_is_copied_and_then_migrated_whole_or_not_at_all() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("hills");
        let records = |value: &str| Records::from([("world".to_owned(), value.to_owned())]);
        let store = Store::create(Some(&path), &records("old")).unwrap();
        let [present, next] = [0, 1].map(|later| MIGRATIONS.len() + later);
        let state = || (store.version(next).unwrap(), store.read().unwrap().records().unwrap());

        let script = "UPDATE records SET value = 'new';";
        assert!(store.migrate(&[&MIGRATIONS[..], &[script, "nonsense"]].concat()).is_err());
        assert_eq!(state(), (present, records("old")));
        store.migrate(&[&MIGRATIONS[..], &[script]].concat()).unwrap();
        assert_eq!(state(), (next, records("new")));

        let copy = Backups::of(&path).list().pop().unwrap();
        assert_eq!(copy.label, Some(format!("format-{present}")));
        assert_eq!(Store::open(&copy.path).unwrap().read().unwrap().records().unwrap(), records("old"));
    }
}
