//! Every key of the rules, with its meaning: the doc comment of the field that reads it.
//!
//! Loading the rules uses none of this. It is worked out on demand, for `rules show`, for editors and for the manual.

mod editor;
mod reference;

use schemars::JsonSchema;
use schemars::generate::SchemaSettings;
use serde_json::Value;

pub use self::editor::for_editors;
pub use self::reference::reference;
use crate::Rules;
use crate::name::{either, listed};

/// In a dotted key, what stands for the name of any row.
pub const ANY_ROW: &str = "NAME";

const FORMULA: &str = "a formula of";

#[derive(Debug, PartialEq)]
pub struct Key {
    pub name: String,
    pub meaning: String,
    /// Its table cannot do without it.
    pub required: bool,
    pub form: Form,
}

/// What may be written for a key.
#[derive(Debug, PartialEq)]
pub enum Form {
    Single(Single),
    /// One of some words, each with its meaning.
    Choice(Vec<(String, String)>),
    List(Box<Form>),
    /// A list with one of each of these.
    Tuple(Vec<Form>),
    Keys(Vec<Key>),
    /// A table of rows with any names.
    Rows(Box<Form>),
}

#[derive(Debug, PartialEq)]
pub struct Single {
    /// "dice", "a formula of `roll`"
    says: String,
    /// The JSON types that it can be written as.
    types: Vec<String>,
    /// The tables, if any, of which it names a row.
    rows_of: Vec<String>,
}

/// Implements `JsonSchema` for a type that is written as a single value: what it is called, its JSON types, and the
/// tables, split by `|`, of which it names a row.
macro_rules! single {
    ($type:ident $(<$scope:ident: $bound:path>)?, $says:expr, $types:expr $(, $rows_of:expr)?) => {
        impl $(<$scope: $bound>)? schemars::JsonSchema for $type $(<$scope>)? {
            fn schema_name() -> std::borrow::Cow<'static, str> {
                stringify!($type).into()
            }

            fn json_schema(_: &mut schemars::SchemaGenerator) -> schemars::Schema {
                schemars::json_schema!({ "title": $says, "type": $types $(, "rows_of": $rows_of)? })
            }
        }
    };
}
pub(crate) use single;

/// What a formula is called, with all that it may name.
pub(crate) fn formula_of(given: &[&str], personal: bool) -> String {
    let names = given.iter().map(|name| format!("`{name}`")).chain(personal.then(|| "characteristics".to_owned()));
    format!("{FORMULA} {}", listed(names))
}

/// A key one step further in.
pub fn dotted(path: &str, step: &str) -> String {
    if path.is_empty() { step.to_owned() } else { format!("{path}.{step}") }
}

fn text(value: &Value) -> String {
    value.as_str().unwrap_or_default().replace('\n', " ")
}

fn items(value: &Value) -> &[Value] {
    value.as_array().map_or(&[], Vec::as_slice)
}

impl Form {
    /// The form of a whole set of rules.
    pub fn of_rules() -> Self {
        Self::of::<Rules>()
    }

    fn of<T: JsonSchema>() -> Self {
        let settings = SchemaSettings::draft2020_12().with(|settings| settings.inline_subschemas = true);
        Self::read(settings.into_generator().into_root_schema_for::<T>().as_value())
    }

    fn read(schema: &Value) -> Self {
        let inner = |keyword| schema.get(keyword).map(|inner| Box::new(Self::read(inner)));
        if let Some(stated) = schema["anyOf"].get(0) {
            // The other is the null of an `Option`.
            Self::read(stated)
        } else if let Some(choices) = schema.get("oneOf") {
            Self::Choice(items(choices).iter().map(|it| (text(&it["const"]), text(&it["description"]))).collect())
        } else if let Some(words) = schema.get("enum") {
            Self::Choice(items(words).iter().map(|word| (text(word), String::new())).collect())
        } else if let Some(fields) = schema["properties"].as_object() {
            let key = |(name, field): (&String, &Value)| Key {
                name: name.clone(),
                meaning: text(&field["description"]),
                required: items(&schema["required"]).iter().any(|required| required == name),
                form: Self::read(field),
            };
            Self::Keys(fields.iter().map(key).collect())
        } else if let Some(parts) = schema.get("prefixItems") {
            Self::Tuple(items(parts).iter().map(Self::read).collect())
        } else {
            let many = inner("items").map(Self::List).or_else(|| inner("additionalProperties").map(Self::Rows));
            many.unwrap_or_else(|| Self::Single(Single::read(schema)))
        }
    }

    /// What a list is a list of; anything else is itself.
    pub fn item(&self) -> &Self {
        if let Self::List(item) = self { item.item() } else { self }
    }

    /// The keys of the table that it is, or is a list of.
    pub fn keys(&self) -> &[Key] {
        if let Self::Keys(keys) = self.item() { keys } else { &[] }
    }

    /// The keys that lie next under it, past any rows, each with its dotted path from `path`.
    pub fn next_keys(&self, path: &str) -> Vec<(String, &Key)> {
        match self.item() {
            Self::Rows(row) => row.next_keys(&dotted(path, ANY_ROW)),
            _ => self.keys().iter().map(|key| (dotted(path, &key.name), key)).collect(),
        }
    }

    /// The formula that it is, or that each of its rows is, with what that may name.
    pub fn formula(&self) -> Option<&str> {
        match self.item() {
            Self::Single(Single { says, .. }) => says.starts_with(FORMULA).then_some(says),
            Self::Rows(row) => row.formula(),
            _ => None,
        }
    }

    /// The words to choose from, each with its meaning.
    pub fn choices(&self) -> &[(String, String)] {
        if let Self::Choice(choices) = self.item() { choices } else { &[] }
    }
}

impl Single {
    fn read(schema: &Value) -> Self {
        let all = std::iter::once(&schema["type"]).chain(items(&schema["type"]));
        let types: Vec<_> = all.map(text).filter(|it| !it.is_empty() && it != "null").collect();
        let rows_of: Vec<_> = text(&schema["rows_of"]).split_terminator('|').map(str::to_owned).collect();
        let says = match (schema["title"].as_str(), types.first().map(String::as_str)) {
            (Some(title), _) if rows_of.is_empty() => title.to_owned(),
            (Some(title), _) => format!("{title} of {}", either(rows_of.iter().map(|path| format!("`{path}`")))),
            (_, Some("boolean")) => "true or false".to_owned(),
            (_, Some("integer")) => "a whole number".to_owned(),
            _ => "words".to_owned(),
        };
        Self { says, types, rows_of }
    }
}

/// In words: "a list, each a row of `gear.items`".
impl std::fmt::Display for Form {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        match self {
            Self::Single(single) => f.write_str(&single.says),
            Self::Choice(choices) => f.write_str(&either(choices.iter().map(|(word, _)| format!("`{word}`")))),
            Self::List(item) => write!(f, "a list, each {item}"),
            Self::Tuple(parts) => write!(f, "[{}]", parts.iter().map(Self::to_string).collect::<Vec<_>>().join(", ")),
            Self::Keys(_) => f.write_str("a table"),
            Self::Rows(row) => write!(f, "named rows, each {row}"),
        }
    }
}
