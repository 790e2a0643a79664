//! Reads typed values out of a [`Node`], so that every fault has its file and line.
//!
//! Three kinds of value depend on the rest of the pack. Each asks for help by the name of its newtype:
//! `$formula` is given the characteristics, `$span` is turned into seconds, and `@path` must name a row at that path.

use std::fmt;

use serde::de::value::{SeqDeserializer, StrDeserializer};
use serde::de::{self, DeserializeOwned, Deserializer, IntoDeserializer, Visitor};
use serde::forward_to_deserialize_any;

use super::tree::{Node, Value};
use crate::amount::MOST;
use crate::calendar::Units;
use crate::name::{nearest, same, unknown};
use crate::{Fault, Result, fault};

#[derive(Clone, Copy)]
pub(super) struct Reader<'a> {
    pub node: &'a Node,
    pub root: &'a Node,
    pub units: Option<Units>,
}

impl Node {
    /// Reads a value that does not depend on a pack.
    pub fn read<T: DeserializeOwned>(&self) -> Result<T> {
        Reader { node: self, root: self, units: None }.read()
    }
}

impl<'a> Reader<'a> {
    pub fn read<T: DeserializeOwned>(self) -> Result<T> {
        T::deserialize(self).map_err(|fault| self.node.blame(fault))
    }

    fn on(self, node: &'a Node) -> Self {
        Self { node, ..self }
    }

    fn rows(self, paths: &'a str) -> impl Iterator<Item = &'a str> + Clone {
        let tables = paths.split('|').filter_map(move |path| self.root.at(path));
        tables.flat_map(Node::entries).map(|(key, _)| key.as_str())
    }

    /// The proper spelling of this value, which must be one of `known`.
    fn one_of<'n>(self, kind: impl fmt::Display, known: impl Iterator<Item = &'n str> + Clone) -> Result<&'n str> {
        spelling(kind, &self.node.text()?, known).map_err(|fault| self.node.blame(fault))
    }
}

fn spelling<'n>(kind: impl fmt::Display, typed: &str, known: impl Iterator<Item = &'n str> + Clone) -> Result<&'n str> {
    let found = known.clone().find(|name| *name == typed).or_else(|| known.clone().find(|name| same(name, typed)));
    found.ok_or_else(|| unknown(&kind.to_string().replace('|', " or "), typed, &known.collect::<Vec<_>>()))
}

pub(super) const NEEDS: &str = "this table needs the key";

/// A new row that lacks a key may be a slip for an old one, and so may one that is removed without being there.
fn misspelt_row(rows: &[(String, Node)], fault: Fault) -> Fault {
    let Some((key, row)) = rows.iter().find(|(_, row)| row.bears(&fault)) else { return fault };
    let others: Vec<_> = rows.iter().map(|(name, _)| name.as_str()).filter(|name| name != key).collect();
    match nearest(key, &others) {
        _ if matches!(row.value, Value::Flag(false)) => row.blame_key(unknown("row", key, &others)),
        Some(near) if fault.message.starts_with(NEEDS) => {
            Fault { message: format!("{}, unless you meant \"{near}\"", fault.message), ..fault }
        }
        _ => fault,
    }
}

/// Reads a table's entries, laying any fault in a value at that value.
struct Entries<'a, I> {
    entries: I,
    value: Option<Reader<'a>>,
}

impl<'de, 'a, I: Iterator<Item = Result<(&'a str, Reader<'a>)>>> de::MapAccess<'de> for Entries<'a, I> {
    type Error = Fault;

    fn next_key_seed<K: de::DeserializeSeed<'de>>(&mut self, seed: K) -> Result<Option<K::Value>> {
        let Some((key, value)) = self.entries.next().transpose()? else { return Ok(None) };
        self.value = Some(value);
        seed.deserialize(StrDeserializer::new(key)).map(Some).map_err(|fault| value.node.blame_key(fault))
    }

    fn next_value_seed<V: de::DeserializeSeed<'de>>(&mut self, seed: V) -> Result<V::Value> {
        let value = self.value.take().ok_or_else(|| fault!("a value has no key"))?;
        seed.deserialize(value).map_err(|fault| value.node.blame(fault))
    }
}

impl<'de> Deserializer<'de> for Reader<'_> {
    type Error = Fault;

    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        match &self.node.value {
            Value::Text(text) => visitor.visit_str(text),
            Value::Whole(number) if number.unsigned_abs() > MOST.unsigned_abs().into() => {
                Err(fault!("{number} is past the limit of {MOST}"))
            }
            Value::Whole(number) => visitor.visit_i64(*number),
            Value::Decimal(number) => visitor.visit_f64(*number),
            Value::Flag(flag) => visitor.visit_bool(*flag),
            Value::List(items) => SeqDeserializer::new(items.iter().map(|item| self.on(item))).deserialize_any(visitor),
            Value::Table(entries) => {
                let rows = entries.iter().map(|(key, node)| Ok((key.as_str(), self.on(node))));
                visitor.visit_map(Entries { entries: rows, value: None }).map_err(|fault| misspelt_row(entries, fault))
            }
        }
        .map_err(|fault| self.node.blame(fault))
    }

    fn deserialize_option<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value> {
        // A house rule switches an optional value off by setting it to `false`.
        match self.node.value {
            Value::Flag(false) => visitor.visit_none(),
            _ => visitor.visit_some(self),
        }
    }

    fn deserialize_struct<V: Visitor<'de>>(
        self,
        _: &str,
        fields: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value> {
        let Value::Table(entries) = &self.node.value else {
            return Err(self.node.blame(fault!("expected a table, not {:.40}", self.node)));
        };
        let entries = entries.iter().map(|(key, node)| {
            let field = spelling("key", key, fields.iter().copied()).map_err(|fault| node.blame_key(fault))?;
            Ok((field, self.on(node)))
        });
        visitor.visit_map(Entries { entries, value: None }).map_err(|fault| self.node.blame(fault))
    }

    fn deserialize_enum<V: Visitor<'de>>(
        self,
        _: &str,
        variants: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value> {
        visitor.visit_enum(self.one_of("choice", variants.iter().copied())?.into_deserializer())
    }

    fn deserialize_newtype_struct<V: Visitor<'de>>(self, name: &'static str, visitor: V) -> Result<V::Value> {
        match (name, name.strip_prefix('@'), self.units) {
            ("$formula", ..) => {
                let text = self.node.text()?;
                let words = [text.as_str()].into_iter().chain(self.rows("characters.characteristics"));
                visitor.visit_newtype_struct(SeqDeserializer::new(words))
            }
            ("$span", _, Some(units)) => {
                visitor.visit_newtype_struct(units.parse(&self.node.text()?)?.into_deserializer())
            }
            (_, Some(paths), _) => {
                let row = self.one_of(format_args!("row of {paths}"), self.rows(paths))?;
                visitor.visit_newtype_struct(row.into_deserializer())
            }
            _ => visitor.visit_newtype_struct(self),
        }
    }

    forward_to_deserialize_any! {
        bool i8 i16 i32 i64 u8 u16 u32 u64 f32 f64 char str string bytes byte_buf
        unit unit_struct seq tuple tuple_struct map identifier ignored_any
    }
}

impl IntoDeserializer<'_, Fault> for Reader<'_> {
    type Deserializer = Self;

    fn into_deserializer(self) -> Self {
        self
    }
}

impl de::Error for Fault {
    fn custom<T: fmt::Display>(message: T) -> Self {
        Self::new(message)
    }

    fn invalid_type(found: de::Unexpected, expected: &dyn de::Expected) -> Self {
        Self::invalid_value(found, expected)
    }

    fn invalid_value(found: de::Unexpected, expected: &dyn de::Expected) -> Self {
        // Serde names Rust's types, which mean nothing to a game master.
        let expected = match expected.to_string().as_str() {
            "i32" | "i64" => "a whole number".to_owned(),
            "u8" => "a whole number from 0 to 255".to_owned(),
            "i8" => "a whole number from -128 to 127".to_owned(),
            "i16" | "u16" => "a smaller whole number".to_owned(),
            "a string" => "words in quotes".to_owned(),
            "u32" => "a whole number that is not negative".to_owned(),
            "a nonzero u32" => "a whole number above 0".to_owned(),
            "a boolean" => "true or false".to_owned(),
            "a sequence" => "a list in square brackets".to_owned(),
            other => other.to_owned(),
        };
        let found = match found {
            de::Unexpected::Map => "a table".to_owned(),
            de::Unexpected::Seq => "a list".to_owned(),
            de::Unexpected::Str(text) => format!("\"{text:.60}\""),
            de::Unexpected::Signed(number) => number.to_string(),
            de::Unexpected::Float(number) => number.to_string(),
            de::Unexpected::Bool(flag) => flag.to_string(),
            other => other.to_string(),
        };
        fault!("expected {expected}, not {found}")
    }

    fn missing_field(field: &'static str) -> Self {
        fault!("{NEEDS} \"{field}\"")
    }
}
