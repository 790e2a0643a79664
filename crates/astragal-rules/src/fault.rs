//! What goes wrong with input: the cause, the place and the cure.

use std::fmt;

/// Bad input, in words for the person who gave it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Fault {
    pub message: String,
    pub place: Option<Place>,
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
        Self { message: message.to_string(), place: None }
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
        match &self.place {
            Some(place) => write!(f, "{place}: {}", self.message),
            None => f.write_str(&self.message),
        }
    }
}

impl std::error::Error for Fault {}
