//! Names: cheap to compare in a rule, forgiving to type, and stored as themselves.

use std::fmt;

use internment::Intern;
use serde::{Deserialize, Serialize};

use crate::schema::single;
use crate::{Fault, Result, fault};

/// An interned name. Rules compare it as one word, and records store it as text.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Deserialize)]
#[serde(transparent)]
pub struct Name(Intern<String>);

single!(Name, "a name", "string");

/// As a newtype, which in JSON is plain text, so that a change of rules can tell the names in a record from its words.
impl Serialize for Name {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_newtype_struct("Name", self.as_str())
    }
}

impl Name {
    pub fn new(text: &str) -> Self {
        Self(Intern::from_ref(text))
    }

    pub fn as_str(self) -> &'static str {
        self.0.as_ref()
    }

    /// Whether `typed` is this name, whatever its case and spacing.
    pub fn is(self, typed: &str) -> bool {
        same(self.as_str(), typed)
    }
}

impl fmt::Display for Name {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.pad(self.as_str())
    }
}

impl fmt::Debug for Name {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.as_str().fmt(f)
    }
}

/// The most choices that a fault spells out.
const LISTED: usize = 16;

fn letters(name: &str) -> impl Iterator<Item = char> {
    name.chars().filter(|c| !c.is_whitespace() && !matches!(c, '-' | '_')).flat_map(char::to_lowercase)
}

/// A name with its case and spacing taken out.
pub fn folded(name: &str) -> String {
    letters(name).collect()
}

/// Whether two names differ only in case, spaces, hyphens and underscores.
pub fn same(a: &str, b: &str) -> bool {
    // Loading the rules compares many thousands of names, and nearly all part at a plain letter or digit.
    let (x, y, mut at) = (a.as_bytes(), b.as_bytes(), 0);
    while at < x.len() && at < y.len() && x[at].eq_ignore_ascii_case(&y[at]) {
        at += 1;
    }
    let is_plain = |name: &[u8]| at == name.len() || name[at].is_ascii_alphanumeric();
    if is_plain(x) && is_plain(y) { at == x.len() && at == y.len() } else { letters(a).eq(letters(b)) }
}

/// Finds the `kind` of thing that `typed` names, in full or by a unique prefix. A near miss is only suggested.
pub fn find<'a, T: PartialEq>(kind: &str, typed: &str, among: impl IntoIterator<Item = (&'a str, T)>) -> Result<T> {
    let prefix = folded(typed);
    let (mut begun, mut all) = (Vec::<(&str, T)>::new(), Vec::new());
    for (name, thing) in among {
        if same(name, typed) {
            return Ok(thing);
        }
        let begins = !prefix.is_empty() && letters(name).take(prefix.chars().count()).eq(prefix.chars());
        if begins && begun.iter().all(|(_, other)| *other != thing) {
            begun.push((name, thing));
        }
        all.push(name);
    }
    match begun.len() {
        0 => Err(unknown(kind, typed, &all)),
        1 => Ok(begun.remove(0).1),
        many => {
            let more = (many > LISTED).then(|| format!("{} more", many - LISTED));
            let names = begun.iter().take(LISTED).map(|(name, _)| name.to_string()).chain(more);
            Err(fault!("\"{typed}\" could be {}; type more of it", either(names)))
        }
    }
}

/// The fault for a name that is not among `known`, with the nearest one or else the choices.
pub fn unknown(kind: &str, typed: &str, known: &[&str]) -> Fault {
    let ends_so = |name: &&&str| name.rsplit_once(' ').is_some_and(|(_, last)| same(last, typed.trim()));
    let alike: Vec<_> = known.iter().filter(ends_so).map(|name| format!("\"{name}\"")).collect();
    let cure = match nearest(typed, known) {
        _ if (2..=LISTED).contains(&alike.len()) => format!("did you mean {}?", either(alike)),
        Some(near) => format!("did you mean \"{near}\"?"),
        None if known.is_empty() => "there are none yet".to_owned(),
        None if known.len() <= LISTED => format!("choose from {}", either(known)),
        None => format!("choose from {} and {} more", known[..LISTED].join(", "), known.len() - LISTED),
    };
    fault!("no {kind} is called \"{typed}\"; {cure}")
}

/// The name that `typed` is most likely a slip for, if any is close.
pub fn nearest<'a>(typed: &str, known: &[&'a str]) -> Option<&'a str> {
    let typed: String = letters(typed).take(64).collect();
    let likeness = |name: &str| {
        let name = folded(name);
        let part = typed.len() > 2 && name.len() > 2 && (name.contains(&typed) || typed.contains(&name));
        strsim::normalized_damerau_levenshtein(&typed, &name).max(if part { 0.6 } else { 0.0 })
    };
    let best = known.iter().rev().map(|name| (likeness(name), *name)).max_by(|a, b| a.0.total_cmp(&b.0));
    best.filter(|(likeness, _)| *likeness >= 0.55).map(|(_, name)| name)
}

/// The name that `typed` is almost surely a slip for, where a new name would otherwise be welcome.
pub fn slip_for<'a>(typed: &str, known: &[&'a str]) -> Option<&'a str> {
    let typed = folded(typed);
    known.iter().copied().find(|name| strsim::damerau_levenshtein(&typed, &folded(name)) <= (typed.len() + 1) / 5)
}

fn joined(words: impl IntoIterator<Item = impl fmt::Display>, last: &str) -> String {
    let words: Vec<_> = words.into_iter().map(|word| word.to_string()).collect();
    match words.split_last() {
        Some((end, rest)) if !rest.is_empty() => format!("{} {last} {end}", rest.join(", ")),
        _ => words.concat(),
    }
}

/// "a, b or c"
pub fn either(words: impl IntoIterator<Item = impl fmt::Display>) -> String {
    joined(words, "or")
}

/// "a, b and c"
pub fn listed(words: impl IntoIterator<Item = impl fmt::Display>) -> String {
    joined(words, "and")
}

/// "1 round", "2 rounds"
pub fn counted(count: impl Into<i64>, noun: &str) -> String {
    let count = count.into();
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn pick(typed: &str) -> Result<&'static str> {
        find("skill", typed, ["Scan", "Scimitar", "Short Spear", "Sing", "Singe"].map(|name| (name, name)))
    }

    #[test]
    fn a_whole_name_or_a_unique_prefix_will_do() {
        assert_eq!(pick("SCIM"), Ok("Scimitar"));
        assert_eq!(pick("short-spear"), Ok("Short Spear"));
        assert_eq!(pick("sing"), Ok("Sing"));
    }

    #[test]
    fn anything_else_is_refused_with_a_cure() {
        assert_eq!(pick("sc").unwrap_err().message, "\"sc\" could be Scan or Scimitar; type more of it");
        assert_eq!(pick("simitar").unwrap_err().message, "no skill is called \"simitar\"; did you mean \"Scimitar\"?");
        assert!(pick("").unwrap_err().message.ends_with("choose from Scan, Scimitar, Short Spear, Sing or Singe"));
    }
}
