//! What goes wrong with a file, as its cause and its cure.

use std::fmt::Display;
use std::path::Path;

use astragal_rules::{Fault, fault};
use rusqlite::ErrorCode::*;
use rusqlite::ffi;

use super::{Backups, Store};

/// A file's name without its folder, which is no business of a player's.
pub(super) fn name_of(path: &Path) -> String {
    path.file_name().unwrap_or(path.as_os_str()).display().to_string()
}

fn with_advice(name: &str, what: impl Display, backups: Option<&Backups>) -> Fault {
    let advice = backups.and_then(Backups::advice).map(|advice| format!("; {advice}"));
    fault!("{name}: {what}{}", advice.unwrap_or_default())
}

pub(super) fn trouble(error: &rusqlite::Error, name: &str, backups: Option<&Backups>) -> Fault {
    // A failure to read is damage, whether the file or the disk is at fault.
    let reads = [ffi::SQLITE_IOERR_READ, ffi::SQLITE_IOERR_SHORT_READ, ffi::SQLITE_IOERR_CORRUPTFS];
    match error.sqlite_error().filter(|error| !reads.contains(&error.extended_code.get())).map(|error| error.code) {
        Some(DatabaseBusy | DatabaseLocked) => fault!("another program is holding {name}; try again when it is done"),
        Some(DiskFull) => fault!("the disk is full, so {name} is as it was; make room and try again"),
        Some(SystemIoFailure) => {
            fault!("the disk failed or has no room, so {name} is as it was; see to it and try again")
        }
        Some(ReadOnly | CannotOpen | PermissionDenied) => {
            fault!("{name} or its folder is read-only or not yours; allow writing to both, or work on a copy")
        }
        Some(TooBig | OutOfMemory) => fault!("that is too much to save, so {name} is as it was; do less at once"),
        Some(NotADatabase) => with_advice(name, "this is not a campaign file", backups),
        _ => with_advice(name, format_args!("the file is damaged ({:.80})", error.to_string()), backups),
    }
}

impl Store {
    pub(super) fn name(&self) -> String {
        self.file.as_ref().map_or("the campaign".to_owned(), |file| file.name.clone())
    }

    pub(super) fn trouble(&self, error: rusqlite::Error) -> Fault {
        trouble(&error, &self.name(), self.backups.as_ref())
    }

    pub(super) fn damage(&self, how: impl Display) -> Fault {
        self.with_advice(&format!("the file is damaged ({how})"))
    }

    /// What is wrong with the file, and which backup to turn to.
    pub(super) fn with_advice(&self, what: &str) -> Fault {
        with_advice(&self.name(), what, self.backups.as_ref())
    }
}
