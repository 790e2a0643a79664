//! A file that is made under a hidden name, so that it appears whole or not at all.

use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};

use astragal_rules::{Fault, Result, fault};
use tempfile::TempPath;

use super::Store;
use super::trouble::name_of;

pub(super) struct Draft<'a> {
    hidden: TempPath,
    goal: &'a Path,
}

pub(super) fn cannot_make(path: &Path, error: io::Error) -> Fault {
    match error.kind() {
        ErrorKind::AlreadyExists => fault!("{} exists already, and is never overwritten", path.display()),
        _ => fault!("cannot make {}: {error}", path.display()),
    }
}

pub(super) fn suffixed(path: &Path, suffix: &str) -> PathBuf {
    let mut name = path.as_os_str().to_owned();
    name.push(suffix);
    name.into()
}

/// Where SQLite keeps what it needs to take back a commit that was cut short.
pub(super) fn rollback_of(path: &Path) -> PathBuf {
    suffixed(path, "-journal")
}

/// Removes a file, if it is there.
pub(super) fn remove(path: &Path) -> io::Result<()> {
    std::fs::remove_file(path).or_else(|error| if error.kind() == ErrorKind::NotFound { Ok(()) } else { Err(error) })
}

fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

/// Makes a file's name survive a power cut, on systems that can.
pub(super) fn settle(path: &Path) {
    let _ = std::fs::File::open(folder_of(path)).and_then(|folder| folder.sync_all());
}

impl<'a> Draft<'a> {
    pub fn of(goal: &'a Path) -> Result<Self> {
        let made =
            tempfile::Builder::new().prefix(".draft-").make_in(folder_of(goal), |it| std::fs::File::create_new(it));
        Ok(Self { hidden: made.map_err(|error| cannot_make(goal, error))?.into_temp_path(), goal })
    }

    pub fn path(&self) -> &Path {
        &self.hidden
    }

    pub fn store(&self) -> Result<Store> {
        let mut store = Store::connect(&self.hidden, None)?;
        store.file.iter_mut().for_each(|file| file.name = name_of(self.goal));
        Ok(store)
    }

    /// Gives it its name, unless a file has that.
    pub fn publish(self) -> Result<()> {
        // A journal that outlived an earlier file of that name would be played into this one.
        let cleared = if self.goal.exists() { Ok(()) } else { remove(&rollback_of(self.goal)) };
        let named = cleared.and_then(|()| Ok(self.hidden.persist_noclobber(self.goal)?));
        named.map(|()| settle(self.goal)).map_err(|error| cannot_make(self.goal, error))
    }

    /// Puts it in the place of whatever file has its name.
    pub fn supplant(self) -> Result<()> {
        let named = remove(&rollback_of(self.goal)).and_then(|()| Ok(self.hidden.persist(self.goal)?));
        let cure = "close any program that has it open";
        named
            .map(|()| settle(self.goal))
            .map_err(|error| fault!("cannot replace {}: {error}; {cure}", self.goal.display()))
    }
}
