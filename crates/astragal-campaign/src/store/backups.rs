//! The folder of backups beside a campaign, and which of them are kept.

use std::path::{Path, PathBuf};
use std::time::SystemTime;

use astragal_rules::name::counted;
use astragal_rules::{Result, fault};

use super::Store;
use super::draft::suffixed;
use super::trouble::name_of;

const FOLDER: &str = "-backups";
const EXTENSION: &str = "backup";

pub(super) const HOUR: u64 = 3600;
const DAY: u64 = 24 * HOUR;

/// Besides the newest, rotation keeps the last backup of so many periods of play, for each length of period.
const KEPT: [(u64, usize); 3] = [(HOUR, 3), (DAY, 4), (30 * DAY, 4)];

/// The label of a campaign file that a restore set aside.
pub(super) const REPLACED: &str = "replaced";

pub struct Backups(pub(super) PathBuf);

#[derive(Clone, Debug)]
pub struct Backup {
    pub path: PathBuf,
    /// It rises with each that is made.
    pub number: u32,
    /// Why it is out of the rotation, and so never changed or deleted.
    pub label: Option<String>,
    /// In seconds since 1970.
    pub(super) saved: u64,
}

pub(super) fn is_backup(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension == EXTENSION)
}

/// The campaign whose backups a folder holds, if it is that kind of folder.
pub fn campaign_of(folder: &Path) -> Option<PathBuf> {
    folder.to_str()?.strip_suffix(FOLDER).filter(|name| name.ends_with(".astragal")).map(PathBuf::from)
}

pub(super) fn seconds(time: SystemTime) -> u64 {
    time.duration_since(SystemTime::UNIX_EPOCH).map_or(0, |since| since.as_secs())
}

impl Backup {
    fn at(path: PathBuf) -> Option<Self> {
        let name = path.file_stem().filter(|_| is_backup(&path))?.to_str()?;
        let (number, label) = name.split_once('-').map_or((name, None), |(number, label)| (number, Some(label)));
        let (number, label) = (number.parse().ok()?, label.map(str::to_owned));
        Some(Self { number, label, saved: seconds(path.metadata().ok()?.modified().ok()?), path })
    }

    /// How long ago it was saved, in words.
    pub fn age(&self) -> String {
        let age = seconds(SystemTime::now()).saturating_sub(self.saved);
        let unit = [(DAY, "day"), (HOUR, "hour"), (60, "minute")].into_iter().find(|(length, _)| age >= *length);
        unit.map_or("just now".to_owned(), |(length, unit)| format!("{} ago", counted((age / length) as i64, unit)))
    }

    /// The number and the line of its newest entry, if it has any. It is a fault if the backup cannot be opened.
    pub fn newest(&self) -> Result<Option<(i64, String)>> {
        let store = Store::open(&self.path)?;
        let reading = store.read()?;
        reading.records()?;
        Ok(reading.entries(i64::MAX, 1)?.pop().map(|entry| (entry.number, entry.line)))
    }
}

impl Backups {
    pub fn of(campaign: &Path) -> Self {
        Self(suffixed(campaign, FOLDER))
    }

    pub fn folder(&self) -> &Path {
        &self.0
    }

    /// By number.
    pub fn list(&self) -> Vec<Backup> {
        let paths = self.0.read_dir().into_iter().flatten().flatten().map(|entry| entry.path());
        let mut all: Vec<_> = paths.filter_map(Backup::at).collect();
        all.sort_by_key(|backup| backup.number);
        all
    }

    /// The one saved last that opens, leaving out those that were set aside for a restore.
    pub fn latest(&self) -> Option<Backup> {
        let mut all = self.list();
        all.retain(|backup| backup.label.as_deref() != Some(REPLACED));
        // Saving is timed to the second, and the newest in rotation is never behind one of the same second.
        all.sort_by_key(|backup| (backup.saved, backup.label.is_none()));
        all.into_iter().rfind(|backup| backup.newest().is_ok())
    }

    /// What to do about a campaign file that is lost or damaged.
    pub(super) fn advice(&self) -> Option<String> {
        let latest = self.latest()?;
        let path = Path::new(&name_of(&self.0)).join(name_of(&latest.path));
        let (path, age, number) = (path.display(), latest.age(), latest.number);
        Some(format!("its latest backup is {path}, saved {age}, and `astragal restore {number}` brings that back"))
    }

    pub(super) fn path(&self, number: u32, label: Option<&str>) -> PathBuf {
        self.0.join(format!("{number}{}.{EXTENSION}", label.map(|label| format!("-{label}")).unwrap_or_default()))
    }

    pub(super) fn make_folder(&self) -> Result<()> {
        std::fs::create_dir_all(&self.0).map_err(|error| fault!("cannot make the folder {}: {error}", name_of(&self.0)))
    }

    /// The number for a new backup.
    pub(super) fn next_number(&self) -> u32 {
        self.list().last().map_or(1, |last| last.number.saturating_add(1))
    }

    /// Those in rotation, newest first.
    pub(super) fn rotating(&self) -> Vec<Backup> {
        self.list().into_iter().rev().filter(|backup| backup.label.is_none()).collect()
    }

    /// Those that rotation has no more use for.
    pub(super) fn spare(&self) -> Vec<Backup> {
        let mut older = self.rotating().into_iter().skip(1).collect::<Vec<_>>();
        let mut wanted = Vec::new();
        for (period, count) in KEPT {
            let periods = older.chunk_by(|a, b| a.saved / period == b.saved / period);
            wanted.extend(periods.take(count).map(|backups| backups[0].number));
        }
        older.retain(|backup| !wanted.contains(&backup.number));
        older
    }
}
