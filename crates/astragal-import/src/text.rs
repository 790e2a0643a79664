//! A file's bytes as text.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use astragal_rules::{Result, ensure, fault};

/// In bytes.
pub const LARGEST_FILE: u64 = 4 << 20;

/// Reads UTF-8, or UTF-16 with its byte-order mark.
pub fn read_text(path: &Path) -> Result<String> {
    let (name, mut bytes) = (path.display(), Vec::new());
    let read = File::open(path).and_then(|file| file.take(LARGEST_FILE + 1).read_to_end(&mut bytes));
    let length = read.map_err(|error| match error.kind() {
        std::io::ErrorKind::NotFound => fault!("there is no file {name}"),
        _ => fault!("cannot read {name}: {error}"),
    })?;
    ensure!(length as u64 <= LARGEST_FILE, "{name} is past the limit of {} MiB", LARGEST_FILE >> 20);
    let (text, _, malformed) = encoding_rs::UTF_8.decode(&bytes);
    ensure!(!malformed && !text.contains('\0'), "{name} is not Unicode text; save it as UTF-8");
    // Text pasted from a page has no-break spaces, which look like any others.
    Ok(text.replace('\u{a0}', " "))
}
