//! A JSON Schema for house-rule files, from which editors take completion and hover text.
//!
//! It passes whatever the loader might, so no key is required, since a file states only what differs.

use serde_json::{Map, Value as Json, json};

use super::{Form, Key};
use crate::load::{Basis, Node, can_be_off};

/// A key or a word that has any of this in it may be another spelling of a known one, so the loader must judge it.
const RESPELT: &str = "[^a-z0-9_]";

/// As a pattern, which editors check and explain but don't offer after every key.
const BASIS: &str = "^basis$";

/// The schema for files that lie over the `rules`, whose rows it offers by name.
pub fn for_editors(rules: &Node) -> Json {
    let mut writer = Writer { rules, definitions: Vec::new() };
    let mut keys = Map::new();
    for Key { name, meaning, form, .. } in Form::of_rules().keys() {
        let mut chapter = writer.table(form, &Vec::from_iter(rules.get(name)), can_be_off(name));
        chapter["description"] = json!(meaning);
        chapter["properties"]["lends"] =
            json!({ "type": "object", "description": "Rows for other chapters, which take those that they lack." });
        chapter["properties"]["stand_ins"] = json!({
            "type": "object",
            "description": "For a characteristic, skill or level that the core lacks, a list of those to use instead.",
        });
        keys.insert(name.clone(), chapter);
    }
    let words = |meaning| json!({ "type": "string", "description": meaning });
    keys.insert("basis".into(), writer.basis());
    keys.insert("borrows".into(), words("In a pack's chapter: the built-in pack whose chapter this one changes."));
    let example = json!({
        "type": "object",
        "properties": {
            "name": words("What the example shows."),
            "play": words("Its actions, one a line, each with what it expects after =>."),
            "house": words("Further rules, for this example alone."),
            "over": { "type": "array", "description": "The cores that a partial pack's example is played over." },
        },
        "required": ["name", "play"],
        "patternProperties": { RESPELT: {} },
        "additionalProperties": false,
    });
    let examples = json!({ "type": "array", "items": example, "description": "Worked examples, for `rules test`." });
    keys.insert("examples".into(), examples);
    let definitions: Map<_, _> = (0..).map(|at| format!("d{at}")).zip(writer.definitions).collect();
    json!({
        "$schema": "http://json-schema.org/draft-07/schema#",
        "title": "Astragal house rules",
        "type": "object",
        "properties": keys,
        "patternProperties": { RESPELT: {} },
        "additionalProperties": false,
        "definitions": definitions,
    })
}

struct Writer<'a> {
    rules: &'a Node,
    definitions: Vec<Json>,
}

/// The names of the rows in some tables, each once.
fn row_names<'a>(tables: impl Iterator<Item = &'a Node>) -> Vec<&'a str> {
    let mut names: Vec<_> = tables.flat_map(Node::entries).map(|(name, _)| name.as_str()).collect();
    names.sort_unstable();
    names.dedup();
    names
}

/// Lets a schema pass one more JSON type; whether it didn't already.
fn allow(schema: &mut Json, kind: &str) -> bool {
    let types = schema["type"].as_array_mut().filter(|types| !types.contains(&json!(kind)));
    types.map(|types| types.push(json!(kind))).is_some()
}

fn allow_removal(schema: &mut Json) {
    if allow(schema, "boolean") {
        schema["not"] = json!({ "const": true });
    }
}

impl Writer<'_> {
    /// A reference to a schema, which is written once however often it is used.
    fn define(&mut self, schema: Json) -> Json {
        let at = self.definitions.iter().position(|known| *known == schema).unwrap_or_else(|| {
            self.definitions.push(schema);
            self.definitions.len() - 1
        });
        json!({ "$ref": format!("#/definitions/d{at}") })
    }

    fn basis(&mut self) -> Json {
        let mut basis = self.bare(&Form::of::<Basis>(), &[]);
        basis["description"] = json!("What these values rest on.");
        self.define(basis)
    }

    /// All the ways to write a value, of which `now` are those in force. Editors offer a key again for each branch of an
    /// `anyOf`, so the ways share one schema wherever they differ in type.
    fn written(&mut self, form: &Form, now: &[&Node], removable: bool) -> Json {
        if let Form::Keys(_) | Form::Rows(_) = form {
            return self.table(form, now, removable);
        }
        let mut schema = self.bare(form, now);
        let parts = json!({ "^value$": self.define(schema.clone()), BASIS: self.basis() });
        let plain = if schema.get("anyOf").is_some() { &mut schema["anyOf"][1] } else { &mut schema };
        plain["patternProperties"] = parts;
        plain["required"] = json!(["value", "basis"]);
        plain["additionalProperties"] = json!(false);
        allow(plain, "object");
        if removable {
            allow_removal(plain);
        }
        schema
    }

    /// A value by itself: one schema, or an `anyOf` of the words to offer and of whatever else may do.
    fn bare(&mut self, form: &Form, now: &[&Node]) -> Json {
        match form {
            Form::Single(single) => {
                let plain = json!({ "type": single.types });
                // The file may add the row that it names, so those in force are only offered.
                match row_names(single.rows_of.iter().filter_map(|path| self.rules.at(path))) {
                    names if names.is_empty() => plain,
                    names => json!({ "anyOf": [self.define(json!({ "enum": names })), plain] }),
                }
            }
            Form::Choice(choices) => {
                let (words, meanings): (Vec<_>, Vec<_>) = choices.iter().cloned().unzip();
                let offered = self.define(json!({ "enum": words, "x-taplo": { "docs": { "enumValues": meanings } } }));
                json!({ "anyOf": [offered, { "type": ["string"], "pattern": RESPELT }] })
            }
            Form::List(item) => {
                let now: Vec<_> = now.iter().flat_map(|list| list.items()).collect();
                let item = self.written(item, &now, false);
                json!({ "type": ["array"], "items": self.define(item) })
            }
            Form::Tuple(parts) => {
                let items: Vec<_> = parts.iter().map(|part| self.written(part, &[], false)).collect();
                json!({ "type": ["array"], "items": items, "minItems": parts.len(), "maxItems": parts.len() })
            }
            Form::Keys(_) | Form::Rows(_) => self.table(form, now, false),
        }
    }

    fn table(&mut self, form: &Form, now: &[&Node], removable: bool) -> Json {
        let replace = json!({ "type": "boolean", "description": "This table stands in place of the old one." });
        let mut table = json!({ "type": ["object"], "patternProperties": { BASIS: self.basis() } });
        table["properties"]["replace"] = self.define(replace);
        if removable {
            allow_removal(&mut table);
        }
        if let Form::Rows(row) = form {
            let rows: Vec<_> = now.iter().flat_map(|table| table.entries()).map(|(_, row)| row).collect();
            let row = self.row(row, &rows);
            row_names(now.iter().copied()).into_iter().for_each(|name| table["properties"][name] = row.clone());
            table["additionalProperties"] = row;
            return table;
        }
        for Key { name, meaning, required, form } in form.keys() {
            let now: Vec<_> = now.iter().filter_map(|table| table.get(name)).collect();
            table["properties"][name] = self.written(form, &now, !required);
            table["properties"][name]["description"] = json!(format!("{meaning}\n\nIt takes {form}."));
        }
        table["patternProperties"][RESPELT] = json!({});
        table["additionalProperties"] = json!(false);
        table
    }

    fn row(&mut self, form: &Form, now: &[&Node]) -> Json {
        let mut row = self.written(form, now, true);
        if let Form::Keys(_) | Form::Rows(_) = form {
            for side in ["before", "after"] {
                let meaning = format!("The row that this one comes {side}.");
                row["properties"][side] = self.define(json!({ "type": "string", "description": meaning }));
            }
        }
        self.define(row)
    }
}
