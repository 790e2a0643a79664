//! The campaign file: the present state as named records, and a journal of how each changed.

mod rehearsal;

use std::collections::BTreeMap;
use std::path::Path;
use std::time::Duration;

use astragal_rules::{Fault, Result, ensure, fault};
use rusqlite::{Connection, OpenFlags, OptionalExtension, Row, TransactionBehavior, params};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::journal::{Entry, Standing};

/// "Astr", which marks a SQLite file as ours.
const APPLICATION: i32 = 0x4173_7472;

/// The script at each position takes a file from that format version to the next.
const MIGRATIONS: [&str; 1] = ["
    CREATE TABLE records (key TEXT PRIMARY KEY, value TEXT NOT NULL) WITHOUT ROWID;
    CREATE TABLE journal (
        number INTEGER PRIMARY KEY,
        standing TEXT NOT NULL,
        entry TEXT NOT NULL,
        changes TEXT NOT NULL
    );
    CREATE INDEX journal_by_standing ON journal (standing, number);
"];

/// JSON text by key.
pub type Records = BTreeMap<String, String>;

/// A record before and after an entry; `None` where there was none.
#[derive(Clone, Serialize, Deserialize)]
pub struct Change<T = String> {
    key: String,
    before: Option<T>,
    after: Option<T>,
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

fn trouble(error: rusqlite::Error) -> Fault {
    use rusqlite::ErrorCode::*;
    match error.sqlite_error_code() {
        Some(NotADatabase) => fault!("this is not a campaign file"),
        Some(DatabaseCorrupt) => fault!("the campaign file is damaged: {error}"),
        Some(DatabaseBusy) => fault!("another program is holding the campaign file; try again"),
        _ => fault!("the campaign file cannot be used: {error}"),
    }
}

pub struct Store(Connection);

impl Store {
    /// Makes a new file, or a campaign in memory. An existing file is never touched.
    pub fn create(path: Option<&Path>, records: &Records) -> Result<Self> {
        Self::restore(path, records, &[])
    }

    /// As [`Self::create`], for a campaign that has a past.
    pub fn restore(path: Option<&Path>, records: &Records, history: &History) -> Result<Self> {
        let Some(path) = path else {
            return Self::prepare(Connection::open_in_memory())?.fill(records, history);
        };
        std::fs::File::create_new(path).map_err(|error| match error.kind() {
            std::io::ErrorKind::AlreadyExists => fault!("{} exists already, and is never overwritten", path.display()),
            _ => fault!("cannot make {}: {error}", path.display()),
        })?;
        let made = Self::connect(path).and_then(|store| store.fill(records, history));
        made.inspect_err(|_| drop(std::fs::remove_file(path)))
    }

    pub fn open(path: &Path) -> Result<Self> {
        ensure!(path.is_file(), "there is no campaign at {}; `astragal new NAME` starts one", path.display());
        let open = || {
            let store = Self::connect(path)?;
            let pragma = |name| store.0.pragma_query_value(None, name, |row| row.get::<_, i32>(0)).map_err(trouble);
            ensure!(pragma("application_id")? == APPLICATION, "this is not a campaign file");
            let is_known = pragma("user_version")? <= MIGRATIONS.len() as i32;
            ensure!(is_known, "this campaign was saved by a newer Astragal; upgrade to open it");
            Ok(store)
        };
        open().map_err(|fault: Fault| fault!("{}: {fault}", path.display()))
    }

    fn connect(path: &Path) -> Result<Self> {
        // SQLite gives some names a meaning, such as ":memory:"; none of them is an absolute path.
        let path = std::path::absolute(path).map_err(Fault::new)?;
        Self::prepare(Connection::open_with_flags(
            path,
            OpenFlags::SQLITE_OPEN_READ_WRITE | OpenFlags::SQLITE_OPEN_NO_MUTEX,
        ))
    }

    fn prepare(connection: rusqlite::Result<Connection>) -> Result<Self> {
        let connection = connection.map_err(trouble)?;
        connection.busy_timeout(Duration::from_secs(10)).map_err(trouble)?;
        // SQLite's own rollback journal is kept, and not WAL, so that a copy of the one file is the whole campaign.
        connection.execute_batch("PRAGMA synchronous = EXTRA; PRAGMA fullfsync = ON;").map_err(trouble)?;
        Ok(Self(connection))
    }

    fn fill(mut self, records: &Records, history: &History) -> Result<Self> {
        let writing = self.write()?;
        let marks = format!("PRAGMA application_id = {APPLICATION}; PRAGMA user_version = {};", MIGRATIONS.len());
        writing.0.execute_batch(&(MIGRATIONS.concat() + &marks)).map_err(trouble)?;
        history.iter().try_for_each(|(entry, changes)| writing.enter(entry, changes))?;
        writing.apply(&Change::between(&Records::new(), records))?;
        writing.commit()?;
        Ok(self)
    }

    /// Begins to read one consistent state.
    pub fn read(&self) -> Result<Transaction<'_>> {
        self.0.unchecked_transaction().map(Transaction).map_err(trouble)
    }

    /// Begins to write, once any other writer is done. Nothing is kept without a commit.
    pub fn write(&mut self) -> Result<Transaction<'_>> {
        self.0.transaction_with_behavior(TransactionBehavior::Immediate).map(Transaction).map_err(trouble)
    }
}

pub struct Transaction<'a>(rusqlite::Transaction<'a>);

impl Transaction<'_> {
    fn rows<T>(
        &self,
        sql: &str,
        values: impl rusqlite::Params,
        row: fn(&Row) -> rusqlite::Result<T>,
    ) -> Result<Vec<T>> {
        self.0.prepare_cached(sql).and_then(|mut query| query.query_map(values, row)?.collect()).map_err(trouble)
    }

    fn execute(&self, sql: &str, values: impl rusqlite::Params) -> Result<()> {
        self.0.prepare_cached(sql).and_then(|mut statement| statement.execute(values)).map(drop).map_err(trouble)
    }

    pub fn records(&self) -> Result<Records> {
        Ok(self.rows("SELECT key, value FROM records", [], |row| row.try_into())?.into_iter().collect())
    }

    pub fn next_number(&self) -> Result<i64> {
        self.0.query_row("SELECT coalesce(max(number), 0) + 1 FROM journal", [], |row| row.get(0)).map_err(trouble)
    }

    fn apply(&self, changes: &[Change]) -> Result<()> {
        changes.iter().try_for_each(|Change { key, after, .. }| match after {
            Some(value) => self.execute("INSERT OR REPLACE INTO records VALUES (?, ?)", params![key, value]),
            None => self.execute("DELETE FROM records WHERE key = ?", [key]),
        })
    }

    fn enter(&self, entry: &Entry, changes: &[Change]) -> Result<()> {
        let values = params![entry.number, entry.standing.word(), to_json(entry), to_json(&changes)];
        self.execute("INSERT INTO journal VALUES (?, ?, ?, ?)", values)
    }

    /// Adds an entry to the journal, and makes its changes.
    pub fn append(&self, entry: &Entry, changes: &[Change]) -> Result<()> {
        self.enter(entry, changes)?;
        self.apply(changes)
    }

    pub fn history(&self) -> Result<Vec<(Entry, Vec<Change>)>> {
        let changes = self.rows("SELECT changes FROM journal ORDER BY number", [], |row| row.get::<_, String>(0))?;
        let entries = self.entries(i64::MAX, i64::MAX)?.into_iter().zip(changes);
        entries.map(|(entry, changes)| Ok((entry, from_json(&changes)?))).collect()
    }

    /// Up to `count` entries, ending with number `last`, oldest first.
    pub fn entries(&self, last: i64, count: i64) -> Result<Vec<Entry>> {
        let sql = "SELECT standing, entry FROM journal WHERE number <= ? ORDER BY number DESC LIMIT ?";
        let rows: Vec<(String, String)> = self.rows(sql, [last, count], |row| row.try_into())?;
        let entry = |(standing, entry): &(String, String)| {
            Ok(Entry { standing: from_json(&to_json(standing))?, ..from_json(entry)? })
        };
        rows.iter().rev().map(entry).collect()
    }

    /// The entry that undo would take back, for [`Standing::Done`], or that redo would do again.
    pub fn next_of(&self, standing: Standing) -> Result<Option<(Entry, Vec<Change>)>> {
        let order = if standing == Standing::Done { "DESC" } else { "ASC" };
        let sql = format!("SELECT entry, changes FROM journal WHERE standing = ? ORDER BY number {order} LIMIT 1");
        let row = self.0.query_row(&sql, [standing.word()], |row| <(String, String)>::try_from(row));
        row.optional()
            .map_err(trouble)?
            .map(|(entry, changes)| Ok((from_json(&entry)?, from_json(&changes)?)))
            .transpose()
    }

    /// The entries from number `first` on that still stand, with their changes, oldest first.
    pub fn standing_from(&self, first: i64) -> Result<Vec<(Entry, Vec<Change>)>> {
        let sql = "SELECT entry, changes FROM journal WHERE standing = ? AND number >= ? ORDER BY number";
        let rows: Vec<(String, String)> =
            self.rows(sql, params![Standing::Done.word(), first], |row| row.try_into())?;
        rows.iter().map(|(entry, changes)| Ok((from_json(entry)?, from_json(changes)?))).collect()
    }

    pub fn set_standing(&self, number: i64, standing: Standing) -> Result<()> {
        self.execute("UPDATE journal SET standing = ? WHERE number = ?", params![standing.word(), number])
    }

    /// Once something new is done, what was undone can't be redone.
    pub fn abandon_undone(&self) -> Result<()> {
        self.execute(
            "UPDATE journal SET standing = ? WHERE standing = ?",
            [Standing::Abandoned.word(), Standing::Undone.word()],
        )
    }

    pub fn commit(self) -> Result<()> {
        self.0.commit().map_err(trouble)
    }
}
