//! Named rows in the order that they were written.

use std::borrow::Cow;
use std::fmt;
use std::marker::PhantomData;
use std::ops::Index;

use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde::de::{MapAccess, Visitor};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::name::find;
use crate::{Name, Result};

/// Named rows in order. Tables are short and names compare as one word, so a scan beats a hash.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Table<T>(Vec<(Name, T)>);

impl<T> Table<T> {
    pub const fn new() -> Self {
        Self(Vec::new())
    }

    pub fn len(&self) -> usize {
        self.0.len()
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn iter(&self) -> impl DoubleEndedIterator<Item = (Name, &T)> + Clone {
        self.0.iter().map(|(name, row)| (*name, row))
    }

    pub fn names(&self) -> impl Iterator<Item = Name> + Clone {
        self.iter().map(|(name, _)| name)
    }

    pub fn rows(&self) -> impl DoubleEndedIterator<Item = &T> + Clone {
        self.iter().map(|(_, row)| row)
    }

    pub fn position(&self, name: Name) -> Option<usize> {
        self.names().position(|other| other == name)
    }

    pub fn get(&self, name: Name) -> Option<&T> {
        self.position(name).map(|at| &self.0[at].1)
    }

    /// The row at a position, or the last one for any position past it.
    pub fn nth(&self, position: usize) -> (Name, &T) {
        let (name, row) = &self.0[position.min(self.len() - 1)];
        (*name, row)
    }

    /// The name of the row that `typed` spells in full.
    pub fn spelt(&self, typed: &str) -> Option<Name> {
        self.names().find(|name| name.is(typed))
    }

    /// The name of the row that `typed` spells or begins; `kind` says what a row is, for the fault.
    pub fn find(&self, kind: &str, typed: &str) -> Result<Name> {
        find(kind, typed, self.names().map(|name| (name.as_str(), name)))
    }

    pub fn insert(&mut self, name: Name, row: T) {
        match self.position(name) {
            Some(at) => self.0[at].1 = row,
            None => self.0.push((name, row)),
        }
    }

    pub fn remove(&mut self, name: Name) {
        self.0.retain(|(other, _)| *other != name);
    }
}

impl<T> Default for Table<T> {
    fn default() -> Self {
        Self::new()
    }
}

impl<T> Index<Name> for Table<T> {
    type Output = T;

    fn index(&self, name: Name) -> &T {
        self.get(name).unwrap_or_else(|| panic!("{name:?} was checked against this table when it was read"))
    }
}

impl<T> FromIterator<(Name, T)> for Table<T> {
    fn from_iter<I: IntoIterator<Item = (Name, T)>>(rows: I) -> Self {
        Self(rows.into_iter().collect())
    }
}

impl<T: Serialize> Serialize for Table<T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(self.iter())
    }
}

impl<'de, T: Deserialize<'de>> Deserialize<'de> for Table<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        struct Rows<T>(PhantomData<T>);

        impl<'de, T: Deserialize<'de>> Visitor<'de> for Rows<T> {
            type Value = Table<T>;

            fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
                f.write_str("a table of named rows")
            }

            fn visit_map<A: MapAccess<'de>>(self, mut rows: A) -> Result<Table<T>, A::Error> {
                std::iter::from_fn(|| rows.next_entry().transpose()).collect()
            }
        }

        deserializer.deserialize_map(Rows(PhantomData))
    }
}

impl<T: JsonSchema> JsonSchema for Table<T> {
    fn inline_schema() -> bool {
        true
    }

    fn schema_name() -> Cow<'static, str> {
        format!("Table of {}", T::schema_name()).into()
    }

    fn json_schema(generator: &mut SchemaGenerator) -> Schema {
        json_schema!({ "type": "object", "additionalProperties": generator.subschema_for::<T>() })
    }
}

/// Declares a name that the loader checks against the rows at a path (or at any of several, split by `|`).
macro_rules! row_name {
    ($(#[$doc:meta])* $type:ident, $path:literal) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Deserialize)]
        #[serde(rename = $path)]
        pub struct $type(pub $crate::Name);

        $crate::schema::single!($type, "a row", "string", $path.trim_start_matches('@'));
    };
}
pub(crate) use row_name;
