//! Where a value was written.

use std::ops::Range;
use std::sync::Arc;

use crate::fault::Snippet;
use crate::{Fault, Place, fault};

#[derive(Debug)]
struct Source {
    file: String,
    text: String,
}

#[derive(Clone, Debug)]
pub(super) struct Origin {
    source: Arc<Source>,
    key: Range<usize>,
    value: Range<usize>,
}

impl Origin {
    /// The start of a file.
    pub fn of(file: &str, text: &str) -> Self {
        Self { source: Arc::new(Source { file: file.to_owned(), text: text.to_owned() }), key: 0..0, value: 0..0 }
    }

    pub fn narrowed(&self, key: Range<usize>, value: Range<usize>) -> Self {
        Self { source: self.source.clone(), key, value }
    }

    pub fn file(&self) -> &str {
        &self.source.file
    }

    pub fn text(&self) -> &str {
        &self.source.text
    }

    pub fn place(&self) -> Place {
        let line = self.text().bytes().take(self.key.start).filter(|byte| *byte == b'\n').count() + 1;
        Place { file: self.file().to_owned(), line }
    }

    pub fn blame(&self, fault: Fault) -> Fault {
        self.mark(&self.value, fault)
    }

    pub fn blame_key(&self, fault: Fault) -> Fault {
        self.mark(&self.key, fault)
    }

    pub fn bears(&self, fault: &Fault) -> bool {
        fault.snippet.as_ref().is_some_and(|snippet| snippet.key == self.key)
            && fault.place.as_ref().is_some_and(|place| place.file == self.file())
    }

    /// The fault for text that is not TOML.
    pub fn misread(&self, error: &toml::de::Error) -> Fault {
        let span = error.span().unwrap_or_default();
        let cure = if error.message().contains("quoted") { "; put quotes round a formula or dice too" } else { "" };
        self.narrowed(span.clone(), span).blame(fault!("{}{cure}", error.message()))
    }

    fn mark(&self, marked: &Range<usize>, fault: Fault) -> Fault {
        if fault.place.is_some() {
            return fault;
        }
        let before = self.text().bytes().take(self.key.start).rposition(|byte| byte == b'\n');
        let start = before.map_or(0, |newline| newline + 1);
        let line = self.text()[start..].lines().next().unwrap_or_default();
        let within = |at: usize| (0..=at.saturating_sub(start).min(line.len())).rfind(|at| line.is_char_boundary(*at));
        let marked = within(marked.start).unwrap_or(0)..within(marked.end).unwrap_or(0);
        let snippet = Snippet { line: line.to_owned(), marked, key: self.key.clone() };
        Fault { snippet: Some(snippet.into()), ..fault.at(self.place()) }
    }
}
