//! Words that hold no figure, for those who are not to see the working.

use std::fmt;

use crate::figure::Reason;
use crate::name::listed;
use crate::wounds::Site;
use crate::{Figure, Name};

/// A phrase of fixed words and of names, which is made by [`seen!`](crate::seen!). It has no place for a number, and it
/// keeps its names apart from its words, so that one which the players don't know can be held back.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Seen(Vec<Part>);

#[derive(Clone, Debug, PartialEq)]
enum Part {
    Words(&'static str),
    Name(&'static str),
    List(Vec<Name>),
}

/// As `format!`, for whatever turns into a [`Seen`]: `seen!("{} attacks {} with the {}: {}.", me, foe, weapon, level)`.
///
/// ```compile_fail
/// astragal_rules::seen!("{} has {} hit points.", "Orsa", 12);
/// ```
#[macro_export]
macro_rules! seen {
    ($words:literal $(, $name:expr)* $(,)?) => {{
        // The compiler counts the gaps, and `concat!` keeps it from filling any from the scope.
        let _ = format_args!(concat!($words) $(, stringify!($name))*);
        $crate::Seen::new($words, [$($crate::Seen::from($name)),*])
    }};
}

impl Seen {
    /// Fills each `{}` in turn.
    pub fn new(words: &'static str, names: impl IntoIterator<Item = Seen>) -> Self {
        let mut names = names.into_iter();
        let then_name = |words| std::iter::once(Part::Words(words)).chain(names.next().unwrap_or_default().0);
        Self(words.split("{}").flat_map(then_name).collect())
    }

    pub fn names(&self) -> impl Iterator<Item = &'static str> {
        self.0.iter().flat_map(|part| match part {
            Part::Words(_) => Vec::new(),
            Part::Name(name) => vec![*name],
            Part::List(names) => names.iter().map(|name| name.as_str()).collect(),
        })
    }

    /// In words. A name that has a mask is called by that, or left out of a list.
    pub fn told(&self, mask: impl Fn(&str) -> Option<&'static str>) -> String {
        let mut text = String::new();
        for part in &self.0 {
            match part {
                Part::Words(words) => text += words,
                Part::Name(name) => text += mask(name).unwrap_or(name),
                Part::List(names) => match listed(names.iter().filter(|name| mask(name.as_str()).is_none())) {
                    known if known.is_empty() => text.extend(names.first().and_then(|name| mask(name.as_str()))),
                    known => text += &known,
                },
            }
        }
        text
    }
}

impl fmt::Display for Seen {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.told(|_| None))
    }
}

impl From<&'static str> for Seen {
    fn from(name: &'static str) -> Self {
        Self(vec![Part::Name(name)])
    }
}

impl From<Name> for Seen {
    fn from(name: Name) -> Self {
        name.as_str().into()
    }
}

/// "Orsa, Dunn and Tavra"
impl From<Vec<Name>> for Seen {
    fn from(names: Vec<Name>) -> Self {
        Self(vec![Part::List(names)])
    }
}

/// A phrase that may be left out.
impl<T: Into<Seen>> From<Option<T>> for Seen {
    fn from(phrase: Option<T>) -> Self {
        phrase.map(Into::into).unwrap_or_default()
    }
}

impl From<Figure<'_>> for Seen {
    fn from(figure: Figure) -> Self {
        figure.profile.sheet.name.into()
    }
}

impl From<Site> for Seen {
    fn from(site: Site) -> Self {
        match site {
            Site::At(location) => location.into(),
            Site::General => "body".into(),
        }
    }
}

impl From<Reason> for Seen {
    fn from(Reason { says, from }: Reason) -> Self {
        seen!("{}{}", says, from.map(|from| seen!(" ({})", from)))
    }
}
