//! Reading and writing the records and the journal. Whatever is read is checked, since SQLite does not notice a
//! changed byte inside a value.

use std::cell::Cell;
use std::ops::RangeInclusive;

use astragal_rules::Result;
use crc32fast::Hasher;
use rusqlite::{Params, TransactionBehavior, params};

use super::{Change, Records, Store, from_json, to_json};
use crate::journal::{Entry, Standing};

pub struct Transaction<'a> {
    store: &'a Store,
    inner: rusqlite::Transaction<'a>,
    /// The bytes that it has added to the journal.
    written: Cell<usize>,
}

/// An entry as the file has it.
pub(super) struct Row {
    number: i64,
    standing: Standing,
    /// The checksum of the entry before, so that two journals with the same last checksum are the same throughout.
    previous: u32,
    entry: String,
    /// Compressed, since a record is much the same before and after.
    changes: Vec<u8>,
}

impl Row {
    /// It leaves out the standing, which alone can change.
    fn checksum(&self) -> u32 {
        checksum([&self.number.to_le_bytes()[..], &self.previous.to_le_bytes(), self.entry.as_bytes(), &self.changes])
    }

    pub(super) fn size(&self) -> usize {
        self.entry.len() + self.changes.len()
    }

    fn entry(&self) -> Result<Entry> {
        Ok(Entry { standing: self.standing, ..from_json(&self.entry)? })
    }

    fn whole(&self) -> Result<(Entry, Vec<Change>)> {
        let changes = lz4_flex::block::decompress_size_prepended(&self.changes).unwrap_or_default();
        Ok((self.entry()?, from_json(&String::from_utf8_lossy(&changes))?))
    }
}

fn checksum<'a>(parts: impl IntoIterator<Item = &'a [u8]>) -> u32 {
    let mut hasher = Hasher::new();
    for part in parts {
        hasher.update(&(part.len() as u64).to_le_bytes());
        hasher.update(part);
    }
    hasher.finalize()
}

impl<'a> Transaction<'a> {
    pub(super) fn begin(store: &'a Store, behavior: TransactionBehavior) -> Result<Self> {
        let inner = rusqlite::Transaction::new_unchecked(&store.connection, behavior);
        Ok(Self { store, inner: inner.map_err(|error| store.trouble(error))?, written: Cell::new(0) })
    }

    pub(super) fn rows<T>(&self, sql: &str, values: impl Params) -> Result<Vec<T>>
    where
        T: for<'r> TryFrom<&'r rusqlite::Row<'r>, Error = rusqlite::Error>,
    {
        let query = self.inner.prepare_cached(sql);
        let rows = query.and_then(|mut query| query.query_map(values, |row| row.try_into())?.collect());
        rows.map_err(|error| self.store.trouble(error))
    }

    pub(super) fn execute(&self, sql: &str, values: impl Params) -> Result<()> {
        let done = self.inner.prepare_cached(sql).and_then(|mut statement| statement.execute(values));
        done.map(drop).map_err(|error| self.store.trouble(error))
    }

    fn figure(&self, sql: &str) -> Result<i64> {
        let figure = self.rows::<(i64,)>(sql, [])?.pop();
        figure.map(|(figure,)| figure).ok_or_else(|| self.store.damage("its seal is missing"))
    }

    /// The records, and the checksum that the seal should have. That covers the ends of the journal too.
    pub(super) fn unsealed(&self) -> Result<(Records, u32)> {
        let records: Records = self.rows("SELECT key, value FROM records", [])?.into_iter().collect();
        let numbers = self.numbers()?;
        let marks = [*numbers.start(), *numbers.end(), self.last_done()?].map(i64::to_le_bytes);
        let texts = records.iter().flat_map(|(key, value)| [key.as_bytes(), value.as_bytes()]);
        let checksum = checksum(texts.chain([marks.as_flattened()]));
        Ok((records, checksum))
    }

    pub fn records(&self) -> Result<Records> {
        let (records, checksum) = self.unsealed()?;
        let is_sound = self.figure("SELECT checksum FROM seal")? == i64::from(checksum);
        is_sound.then_some(records).ok_or_else(|| self.store.damage("its records are not as they were saved"))
    }

    /// The numbers of the entries.
    pub(super) fn numbers(&self) -> Result<RangeInclusive<i64>> {
        Ok(self.figure("SELECT coalesce(min(number), 1) FROM journal")?..=self.next_number()? - 1)
    }

    pub fn next_number(&self) -> Result<i64> {
        self.figure("SELECT coalesce(max(number), 0) + 1 FROM journal")
    }

    /// The number of the last entry that stands, or 0.
    pub(super) fn last_done(&self) -> Result<i64> {
        self.figure("SELECT last_done FROM seal")
    }

    pub(super) fn set_last_done(&self, number: i64) -> Result<()> {
        self.execute("UPDATE seal SET last_done = ?", [number])
    }

    /// The checksum of the journal up to an entry, if it has that entry.
    pub(super) fn checksum_at(&self, number: i64) -> Result<Option<u32>> {
        Ok(self.rows("SELECT checksum FROM journal WHERE number = ?", [number])?.pop().map(|(checksum,)| checksum))
    }

    fn spoilt(&self, number: i64) -> astragal_rules::Fault {
        self.store.damage(format_args!("entry {number} is not as it was saved"))
    }

    pub(super) fn standing(&self, number: i64) -> Result<Standing> {
        let word = self.rows::<(String,)>("SELECT standing FROM journal WHERE number = ?", [number])?.pop();
        word.and_then(|(word,)| serde_json::from_value(word.into()).ok()).ok_or_else(|| self.spoilt(number))
    }

    pub(super) fn row(&self, number: i64) -> Result<Row> {
        let standing = self.standing(number)?;
        let sql = "SELECT previous, checksum, entry, changes FROM journal WHERE number = ?";
        let sound = self.rows(sql, [number])?.pop().and_then(|(previous, checksum, entry, changes): (_, u32, _, _)| {
            Some(Row { number, standing, previous, entry, changes }).filter(|row| row.checksum() == checksum)
        });
        sound.ok_or_else(|| self.spoilt(number))
    }

    pub(super) fn insert(&self, row: &Row) -> Result<()> {
        self.written.update(|written| written + row.size());
        let values = params![row.number, row.standing.word(), row.previous, row.checksum(), row.entry, row.changes];
        self.execute("INSERT INTO journal VALUES (?, ?, ?, ?, ?, ?)", values)
    }

    pub(super) fn apply(&self, changes: &[Change]) -> Result<()> {
        changes.iter().try_for_each(|Change { key, after, .. }| match after {
            Some(value) => self.execute("INSERT OR REPLACE INTO records VALUES (?, ?)", params![key, value]),
            None => self.execute("DELETE FROM records WHERE key = ?", [key]),
        })
    }

    pub(super) fn enter(&self, entry: &Entry, changes: &[Change]) -> Result<()> {
        let (number, standing) = (entry.number, entry.standing);
        let previous = self.checksum_at(number - 1)?.unwrap_or(0);
        let changes = lz4_flex::block::compress_prepend_size(to_json(&changes).as_bytes());
        self.insert(&Row { number, standing, previous, entry: to_json(entry), changes })?;
        if standing == Standing::Done { self.set_last_done(number) } else { Ok(()) }
    }

    /// Adds an entry to the journal, and makes its changes.
    pub fn append(&self, entry: &Entry, changes: &[Change]) -> Result<()> {
        self.enter(entry, changes)?;
        self.apply(changes)
    }

    pub fn history(&self) -> Result<Vec<(Entry, Vec<Change>)>> {
        self.numbers()?.map(|number| self.row(number)?.whole()).collect()
    }

    /// Up to `count` entries, ending with number `last`, oldest first.
    pub fn entries(&self, last: i64, count: i64) -> Result<Vec<Entry>> {
        let (first, newest) = self.numbers()?.into_inner();
        let last = last.clamp(0, newest.max(0));
        (first.max(last - count + 1)..=last).map(|number| self.row(number)?.entry()).collect()
    }

    /// The entries that stand and have any of some keys in them, oldest first. The rest are checked, but not parsed.
    pub fn standing_with(&self, keys: &[&str]) -> Result<Vec<Entry>> {
        let keys: Vec<_> = keys.iter().map(|key| format!("\"{key}\":")).collect();
        let has = |row: &Row| row.standing == Standing::Done && keys.iter().any(|key| row.entry.contains(key));
        let rows = self.numbers()?.map(|number| self.row(number));
        rows.filter(|row| row.as_ref().ok().is_none_or(has)).map(|row| row?.entry()).collect()
    }

    /// The first of some entries that has a standing.
    fn find(&self, standing: Standing, numbers: impl Iterator<Item = i64>) -> Result<Option<i64>> {
        let mut found = numbers.map(|number| Ok((self.standing(number)? == standing).then_some(number)));
        found.find_map(Result::transpose).transpose()
    }

    /// The entry that undo would take back, for [`Standing::Done`], or that redo would do again.
    pub fn next_of(&self, standing: Standing) -> Result<Option<(Entry, Vec<Change>)>> {
        let (done, (first, newest)) = (self.last_done()?, self.numbers()?.into_inner());
        self.find(standing, done.max(first)..=newest)?.map(|number| self.row(number)?.whole()).transpose()
    }

    /// The entries from number `first` on that still stand, with their changes, oldest first.
    pub fn standing_from(&self, first: i64) -> Result<Vec<(Entry, Vec<Change>)>> {
        let rows = (first.max(*self.numbers()?.start())..=self.last_done()?).map(|number| self.row(number));
        let stands = |row: &Result<Row>| !row.as_ref().is_ok_and(|row| row.standing != Standing::Done);
        rows.filter(stands).map(|row| row?.whole()).collect()
    }

    pub(super) fn mark(&self, number: i64, standing: Standing) -> Result<()> {
        self.execute("UPDATE journal SET standing = ? WHERE number = ?", params![standing.word(), number])
    }

    /// Undoes the last entry that stands, or redoes the first that is undone.
    pub fn set_standing(&self, number: i64, standing: Standing) -> Result<()> {
        self.mark(number, standing)?;
        self.set_last_done(self.find(Standing::Done, (*self.numbers()?.start()..=number).rev())?.unwrap_or(0))
    }

    /// Once something new is done, what was undone can't be redone.
    pub fn abandon_undone(&self) -> Result<()> {
        self.execute(
            "UPDATE journal SET standing = ? WHERE standing = ? AND number > ?",
            params![Standing::Abandoned.word(), Standing::Undone.word(), self.last_done()?],
        )
    }

    /// Commits, with nothing backed up.
    pub(super) fn seal(self) -> Result<()> {
        self.execute("UPDATE seal SET checksum = ?", [self.unsealed()?.1])?;
        self.inner.commit().map_err(|error| self.store.trouble(error))
    }

    pub fn commit(self) -> Result<()> {
        let (store, written) = (self.store, self.written.get());
        self.seal()?;
        store.back_up(written);
        Ok(())
    }
}
