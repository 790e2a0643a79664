//! A form as a line of the grammar.
//!
//! Fields become words in the order that they stand in the form. Empty ones and those of any other name give none.
//!
//! | Name | Gives |
//! |---|---|
//! | `word` | its value as one word; so a switch is a checkbox with the value `--careful` |
//! | `line` | its value, split as a shell would |
//! | `--flag` | the flag and its value |
//! | `KEY=` | `KEY=VALUE` |
//! | `--flag,` or `any,` | as `--flag` or `word`, with commas between the values of neighbours of that name |
//! | `needs` | no word, but the form is refused if the field that it names is empty |
//! | `text:NAME` | no word, but the line may read the value as the file `NAME` |
//!
//! An uploaded file counts as its name, and the line may read it. No line can read or write anything else.

use std::path::Path;
use std::sync::LazyLock;

use astragal_campaign::grammar::{self, Grammar, Line};
use astragal_campaign::plan::{Door, Watch};
use astragal_rules::{Result, ensure, fault};
use axum::extract::{Form, FromRequest, Multipart, Request};
use axum::http::header::CONTENT_TYPE;

use crate::trouble::Trouble;

/// Enough for any form, and few enough to read at once.
const MOST_WORDS: usize = 2_000;

pub static GRAMMAR: LazyLock<clap::Command> = LazyLock::new(|| Grammar::default().command().clone());

#[derive(Clone, Default)]
pub struct Order {
    fields: Vec<(String, String)>,
    files: Vec<(String, Vec<u8>)>,
    /// What stops a forecast that the line begins.
    pub watch: Watch,
}

impl Order {
    pub fn of(words: impl IntoIterator<Item = impl ToString>) -> Self {
        Self {
            fields: words.into_iter().map(|word| ("word".to_owned(), word.to_string())).collect(),
            ..Self::default()
        }
    }

    /// The same, with some words in front.
    pub fn after(mut self, words: impl IntoIterator<Item = impl ToString>) -> Self {
        self.fields.splice(..0, Self::of(words).fields);
        self
    }

    /// The same, with one more field.
    pub fn with(mut self, name: &str, value: impl ToString) -> Self {
        match name.strip_prefix("text:") {
            Some(file) => self.files.push((file.to_owned(), value.to_string().into_bytes())),
            None => self.fields.push((name.to_owned(), value.to_string())),
        }
        self
    }

    pub fn maybe(self, name: &str, value: Option<impl ToString>) -> Self {
        value.into_iter().fold(self, |order, value| order.with(name, value))
    }

    /// The same, to be played and answered as if it were what a form had sent.
    pub fn answering(self, form: &Self) -> Self {
        self.maybe("stamp", form.field("stamp")).maybe("reply", form.field("reply"))
    }

    /// The same, with the dice left to chance, as a forecast needs them.
    pub fn without_rolls(self) -> Self {
        let (mut kept, mut words) = (Vec::new(), self.words().unwrap_or_default().into_iter());
        while let Some(word) = words.next() {
            match word.split('=').next() {
                _ if word == "--dice" => drop(words.next()),
                Some("--ask" | "--dice") => {}
                _ => kept.push(word),
            }
        }
        Self { files: self.files, ..Self::of(kept) }
    }

    /// The first field of this name that is not empty.
    pub fn field(&self, name: &str) -> Option<&str> {
        self.fields
            .iter()
            .filter(|field| field.0 == name)
            .map(|(_, value)| value.trim())
            .find(|value| !value.is_empty())
    }

    /// As [`Self::field`], with any spaces round it.
    pub fn as_typed(&self, name: &str) -> Option<&str> {
        self.fields.iter().find(|field| field.0 == name).map(|(_, value)| value.as_str())
    }

    pub fn words(&self) -> Result<Vec<String>> {
        let lacking = self.fields.iter().find(|(name, needed)| name == "needs" && self.field(needed).is_none());
        ensure!(lacking.is_none(), "choose {} first", lacking.map_or("", |(_, needed)| needed.trim_end_matches(',')));
        let given: Vec<_> = self.fields.iter().filter(|(_, value)| !value.trim().is_empty()).collect();
        let mut words = Vec::new();
        for run in given.chunk_by(|a, b| a.0 == b.0 && a.0.ends_with(',')) {
            let value = run.iter().map(|(_, value)| value.trim()).collect::<Vec<_>>().join(",");
            match run[0].0.as_str() {
                "line" => words.extend(grammar::words(&value)?),
                flag if flag.starts_with("--") => words.extend([flag.trim_end_matches(',').to_owned(), value]),
                key if key.ends_with('=') => words.push(format!("{key}{value}")),
                name if name == "word" || name.ends_with(',') => words.push(value),
                _ => {}
            }
        }
        ensure!(words.len() <= MOST_WORDS, "a line may have at most {MOST_WORDS} words");
        Ok(words)
    }

    /// The line, and how the journal will show it.
    pub fn line(&self) -> Result<(Line, String)> {
        let words = self.words()?;
        ensure!(!words.is_empty(), "give a line, such as `check Orsa scimitar`");
        let line = grammar::read(&words)?;
        let elsewhere = line.options.campaign.is_some() || line.options.rules.is_some();
        ensure!(!elsewhere, "the table keeps to one campaign; leave out --campaign and --rules");
        Ok((line, grammar::line_of(&words)))
    }
}

impl Door for Order {
    fn read(&self, path: &Path) -> Result<String> {
        astragal_import::decode(&path.display().to_string(), &self.bytes(path)?)
    }

    fn bytes(&self, path: &Path) -> Result<Vec<u8>> {
        let sent = self.files.iter().find(|(name, _)| Path::new(name) == path);
        let missing = || fault!("{} cannot be read from here; paste or upload it", path.display());
        sent.map(|(_, bytes)| bytes.clone()).ok_or_else(missing)
    }

    fn watch(&mut self) -> Watch {
        self.watch.clone()
    }

    fn ask(&mut self, _: &str) -> Result<String> {
        Err(fault!("nobody can be asked from here; give the rolls with --dice"))
    }
}

/// From the query of a GET, and otherwise from the body.
impl<S: Send + Sync> FromRequest<S> for Order {
    type Rejection = Trouble;

    async fn from_request(request: Request, state: &S) -> Result<Self, Trouble> {
        macro_rules! or_refuse {
            ($read:expr) => {
                $read.await.map_err(|why| Trouble::new(why.status(), why.body_text()))?
            };
        }

        let mut order = Self::default();
        if !request.headers().get(CONTENT_TYPE).is_some_and(|kind| kind.as_bytes().starts_with(b"multipart/")) {
            let Form(fields) = or_refuse!(Form::<Vec<(String, String)>>::from_request(request, state));
            return Ok(fields.into_iter().fold(order, |order, (name, value)| order.with(&name, value)));
        }
        let mut parts = or_refuse!(Multipart::from_request(request, state));
        while let Some(part) = or_refuse!(parts.next_field()) {
            let name = part.name().unwrap_or_default().to_owned();
            order = match part.file_name().map(|file| file.trim_start_matches('-').to_owned()) {
                Some(file) => {
                    order.files.push((file.clone(), or_refuse!(part.bytes()).to_vec()));
                    order.with(&name, file)
                }
                None => order.with(&name, or_refuse!(part.text())),
            };
        }
        Ok(order)
    }
}
