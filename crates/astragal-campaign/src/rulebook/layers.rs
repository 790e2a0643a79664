//! Reading the layers that someone names.

use std::path::{Path, PathBuf};

use astragal_rules::load::{Layer, packs};
use astragal_rules::{Result, ensure};

use crate::plan::Door;

const MOST_FILES: usize = 200;

/// Reads `saga,bronze/fatigue,house.toml,my-pack`. Paths start from the folder `here`.
pub fn layers(typed: &str, here: &Path, door: &dyn Door) -> Result<Vec<Layer>> {
    let layer = |part: &str| {
        let path = here.join(part.trim_end_matches(['/', '\\']));
        if is_toml(&path) {
            return Ok(Layer::House { file: path.display().to_string(), text: door.read(&path)? });
        }
        let is_built_in = part.is_empty() || packs().any(|pack| part.split('/').next() == Some(pack.name));
        match door.list(&path).filter(|_| !is_built_in) {
            Some(paths) => folder(&path, paths, door),
            None => Layer::built_in(part),
        }
    };
    typed.split(',').map(str::trim).map(layer).collect()
}

pub(super) fn is_toml(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("toml"))
}

fn folder(folder: &Path, mut paths: Vec<PathBuf>, door: &dyn Door) -> Result<Layer> {
    paths.extend(door.list(&folder.join("examples")).unwrap_or_default());
    // A hidden file is some other program's note about a file.
    paths.retain(|path| is_toml(path) && path.file_name().is_some_and(|name| !name.to_string_lossy().starts_with('.')));
    paths.sort();
    let folder = folder.display().to_string();
    ensure!(!paths.is_empty(), "the folder {folder} has no chapters; `rules new {folder} --from PACK` writes some");
    ensure!(paths.len() <= MOST_FILES, "the folder {folder} is past the limit of {MOST_FILES} files");
    let files = paths.iter().map(|path| Ok((path.display().to_string(), door.read(path)?)));
    Ok(Layer::Folder { folder, files: files.collect::<Result<_>>()? })
}
