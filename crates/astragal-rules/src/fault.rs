//! What goes wrong with input: the cause, the place and the cure.

use std::fmt;
use std::ops::Range;

/// Bad input, in words for the person who gave it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Fault {
    pub message: String,
    pub place: Option<Place>,
    pub snippet: Option<Box<Snippet>>,
    /// Further faults that were found at the same time.
    pub others: Vec<Fault>,
}

/// The line of a file on which a fault lies.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Snippet {
    pub line: String,
    /// The bytes of the line that are at fault.
    pub marked: Range<usize>,
    /// The bytes of the file that hold the key at fault, by which the loader finds it again.
    pub(crate) key: Range<usize>,
}

/// A line of a file.
#[derive(Clone, Debug, PartialEq, Eq, serde::Serialize)]
pub struct Place {
    pub file: String,
    pub line: usize,
}

pub type Result<T, E = Fault> = std::result::Result<T, E>;

/// Builds a [`Fault`] as `format!` builds a string.
#[macro_export]
macro_rules! fault {
    ($($words:tt)*) => { $crate::Fault::new(format!($($words)*)) };
}

/// Returns a [`Fault`] unless the condition holds.
#[macro_export]
macro_rules! ensure {
    ($holds:expr, $($words:tt)*) => {
        if !$holds {
            return Err($crate::fault!($($words)*));
        }
    };
}

impl Fault {
    pub fn new(message: impl fmt::Display) -> Self {
        Self { message: message.to_string(), place: None, snippet: None, others: Vec::new() }
    }

    /// Several faults as one, if there are any.
    pub fn gather(faults: impl IntoIterator<Item = Self>) -> Result<()> {
        let mut faults = faults.into_iter();
        let Some(mut first) = faults.next() else { return Ok(()) };
        first.others.extend(faults);
        Err(first)
    }

    /// This fault and the others.
    pub fn all(&self) -> impl Iterator<Item = &Self> {
        std::iter::once(self).chain(&self.others)
    }

    /// The place and the message of this fault alone.
    pub fn headline(&self) -> String {
        match &self.place {
            Some(place) => format!("{place}: {}", self.message),
            None => self.message.clone(),
        }
    }

    /// Says where the fault lies, unless a closer place is known already.
    pub fn at(mut self, place: Place) -> Self {
        self.place.get_or_insert(place);
        self
    }
}

impl fmt::Display for Place {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}:{}", self.file, self.line)
    }
}

impl fmt::Display for Fault {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.all().map(Self::headline).collect::<Vec<_>>().join("\n"))
    }
}

impl std::error::Error for Fault {}
