//! What a line reaches from a terminal: the campaign, other files, and the person typing.

use std::io::{BufRead, IsTerminal, Read, Write};
use std::path::{Path, PathBuf};

use astragal_campaign::grammar::Options;
use astragal_campaign::plan::Door;
use astragal_campaign::{Answer, Campaign, Venue, backup, export, fresh_seed, rulebook, usual_layers};
use astragal_import::{LARGEST_FILE, decode, read_bytes};
use astragal_rules::load::Layer;
use astragal_rules::name::either;
use astragal_rules::{Fault, Result, ensure, fault};

const EXTENSION: &str = "astragal";
const LONGEST_ANSWER: u64 = 1000;

/// Finds the campaign that the options mean, when it is first needed.
pub struct Desk {
    file: Option<PathBuf>,
    rules: Option<String>,
    seed: Option<u64>,
    open: Option<Campaign>,
}

fn is_campaign(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case(EXTENSION))
}

fn with_extension(name: &Path) -> PathBuf {
    let mut path = name.as_os_str().to_owned();
    if !is_campaign(name) {
        path.push(format!(".{EXTENSION}"));
    }
    path.into()
}

fn names_here() -> impl Iterator<Item = PathBuf> {
    std::fs::read_dir(".").into_iter().flatten().flatten().map(|entry| entry.file_name().into())
}

/// A word of caution, if a file is where a service copies it between machines.
fn caution(path: &Path) -> Option<String> {
    const SERVICES: [&str; 7] =
        ["Dropbox", "OneDrive", "Google Drive", "My Drive", "Mobile Documents", "CloudStorage", "Nextcloud"];
    let path = std::path::absolute(path).ok()?;
    let is_synced = |folder: &&str| SERVICES.iter().any(|service| folder.starts_with(service));
    let folder = path.parent()?.iter().filter_map(|folder| folder.to_str()).find(is_synced)?;
    Some(format!("It is under {folder}, which may be synced: never have it open on two machines at once."))
}

/// The campaign files in this folder. A hidden one is some other program's note about a file.
pub fn campaigns_here() -> Vec<PathBuf> {
    let mut found: Vec<_> =
        names_here().filter(|name| is_campaign(name) && !name.to_string_lossy().starts_with('.')).collect();
    found.sort();
    found
}

impl Desk {
    pub fn new(options: &Options) -> Self {
        let from_environment =
            || std::env::var_os("ASTRAGAL_CAMPAIGN").filter(|path| !path.is_empty()).map(PathBuf::from);
        Self {
            file: options.campaign.clone().or_else(from_environment),
            rules: options.rules.clone(),
            seed: options.seed,
            open: None,
        }
    }

    /// Whether the options say which campaign, whatever is in the folder.
    pub fn is_named(&self) -> bool {
        self.rules.is_some() || self.file.is_some()
    }

    fn has_campaign(&self) -> bool {
        self.is_named() || !campaigns_here().is_empty()
    }

    fn create(&self, path: Option<&Path>) -> Result<Campaign> {
        let layers =
            self.rules.as_ref().map_or_else(usual_layers, |typed| rulebook::layers(typed, Path::new(""), &Terminal))?;
        Campaign::create(path, layers, self.seed.map_or_else(fresh_seed, Ok)?)
    }

    /// Starts a campaign file, afresh or from an export.
    pub fn start(&self, name: &Path, from: Option<&Path>) -> Result<Answer> {
        let named = name.file_name().is_some() && !name.to_string_lossy().ends_with(std::path::is_separator);
        ensure!(named, "give the campaign a name, as in `new hills`");
        let path = with_extension(name);
        let campaign = match from {
            Some(from) => {
                ensure!(
                    self.rules.is_none() && self.seed.is_none(),
                    "an export has its own rules and seed; leave those out"
                );
                let file = from.display().to_string();
                export::restore(Some(&path), &file, &decode(&file, &read_bytes(from, export::LARGEST_EXPORT)?)?)?
            }
            None => self.create(Some(&path))?,
        };
        let layers: Vec<_> = campaign.layers().iter().map(Layer::to_string).collect();
        let date = campaign.rules().calendar.in_full(campaign.state()?.world.now);
        let text = [format!("Started {} under {}.", path.display(), layers.join(",")), format!("It is {date}.")];
        Ok(Answer::Said { text: text.into_iter().chain(caution(&path)).collect() })
    }

    /// Where the campaign's file is; or where it was, if only its backups are left.
    fn path(&self) -> Result<PathBuf> {
        let mut here = match &self.file {
            Some(file) if file.exists() => return Ok(file.clone()),
            Some(name) => return Ok(with_extension(name)),
            None => campaigns_here(),
        };
        if here.is_empty() {
            here = names_here().filter_map(|name| backup::campaign_of(&name)).collect();
        }
        match &here[..] {
            [only] => Ok(only.clone()),
            [] => Err(fault!(
                "there is no campaign in this folder; start one with `astragal new NAME`, or name one with -c"
            )),
            several => Err(fault!(
                "there are several campaigns here; choose {} with -c",
                either(several.iter().map(|it| it.display()))
            )),
        }
    }

    pub fn find(&self) -> Result<Campaign> {
        if self.rules.is_some() { self.create(None) } else { Campaign::open(&self.path()?) }
    }
}

impl Venue for Desk {
    fn campaign(&mut self) -> Result<&mut Campaign> {
        let campaign = self.open.take().map_or_else(|| self.find(), Ok)?;
        Ok(self.open.insert(campaign))
    }

    fn rules_in_force(&mut self) -> Result<Option<Vec<Layer>>> {
        self.has_campaign().then(|| Ok(self.campaign()?.layers().to_vec())).transpose()
    }

    fn release(&mut self) -> Result<PathBuf> {
        ensure!(self.rules.is_none(), "a campaign in memory has no backups; leave out --rules");
        self.open = None;
        self.path()
    }
}

pub struct Terminal;

impl Door for Terminal {
    fn read(&self, path: &Path) -> Result<String> {
        decode(&path.display().to_string(), &self.bytes(path)?)
    }

    fn bytes(&self, path: &Path) -> Result<Vec<u8>> {
        if path == Path::new("-") && std::io::stdin().is_terminal() {
            let end = if cfg!(windows) { "Ctrl-Z and Enter" } else { "Ctrl-D" };
            writeln!(std::io::stderr(), "Paste the text, then press {end} on a line by itself.").map_err(Fault::new)?;
        }
        read_bytes(path, LARGEST_FILE)
    }

    fn list(&self, folder: &Path) -> Option<Vec<PathBuf>> {
        Some(std::fs::read_dir(folder).ok()?.flatten().map(|entry| entry.path()).collect())
    }

    fn write(&mut self, path: &Path, text: &str) -> Result<()> {
        let folder = path.parent().map_or(Ok(()), std::fs::create_dir_all);
        let written = folder.and_then(|()| std::fs::File::create_new(path)?.write_all(text.as_bytes()));
        written.map_err(|error| match error.kind() {
            std::io::ErrorKind::AlreadyExists => fault!("{} exists already, and is never overwritten", path.display()),
            _ => fault!("cannot write {}: {error}", path.display()),
        })
    }

    fn ask(&mut self, question: &str) -> Result<String> {
        // Standard output may be JSON, which has no room for a question.
        std::io::stderr().write_all(question.as_bytes()).map_err(Fault::new)?;
        let mut answer = String::new();
        let length = std::io::stdin().lock().take(LONGEST_ANSWER + 1).read_line(&mut answer).map_err(Fault::new)?;
        ensure!(length as u64 <= LONGEST_ANSWER, "an answer may have at most {LONGEST_ANSWER} bytes; nothing was done");
        ensure!(length > 0, "the input ended before that roll was given, so nothing was done");
        Ok(answer)
    }
}
