//! A file's bytes as text.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use astragal_rules::{Result, ensure, fault};

/// In bytes.
pub const LARGEST_FILE: u64 = 4 << 20;

/// Reads a file of at most `limit` bytes, or for `-`, standard input.
pub fn read_bytes(path: &Path, limit: u64) -> Result<Vec<u8>> {
    let (name, mut bytes) = (path.display(), Vec::new());
    let read = match path == Path::new("-") {
        true => std::io::stdin().take(limit + 1).read_to_end(&mut bytes),
        false => File::open(path).and_then(|file| file.take(limit + 1).read_to_end(&mut bytes)),
    };
    let length = read.map_err(|error| match error.kind() {
        std::io::ErrorKind::NotFound => fault!("there is no file {name}"),
        _ => fault!("cannot read {name}: {error}"),
    })?;
    ensure!(length as u64 <= limit, "{name} is past the limit of {} MiB", limit >> 20);
    Ok(bytes)
}

/// Decodes UTF-8, or UTF-16 with its byte-order mark.
pub fn decode(file: &str, bytes: &[u8]) -> Result<String> {
    let (text, _, malformed) = encoding_rs::UTF_8.decode(bytes);
    ensure!(!malformed && !text.contains('\0'), "{file} is not Unicode text; save it as UTF-8");
    // Text pasted from a page has no-break spaces, which look like any others.
    Ok(text.replace('\u{a0}', " "))
}

pub fn read_text(path: &Path) -> Result<String> {
    decode(&path.display().to_string(), &read_bytes(path, LARGEST_FILE)?)
}
