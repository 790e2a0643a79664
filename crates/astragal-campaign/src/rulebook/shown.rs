//! Some of the rules, with what each key means.

use astragal_rules::amount::whole;
use astragal_rules::load::{Layer, Node};
use astragal_rules::name::{find, same};
use astragal_rules::schema::{ANY_ROW, Form, Key, dotted};
use astragal_rules::{Result, ensure, fault};
use serde::Serialize;

use super::values::{RuleView, tree};

/// What `rules show` tells of a key.
#[derive(Clone, Debug, Serialize)]
pub struct Shown {
    /// The key that was asked about, unless that is the whole of the rules.
    pub about: Option<KeyView>,
    pub values: Vec<Explained>,
    /// The keys at or under it that nothing sets, without those that lie under them.
    pub unset: Vec<KeyView>,
}

#[derive(Clone, Debug, Serialize)]
pub struct KeyView {
    pub key: String,
    pub meaning: String,
    pub takes: String,
    /// The words to choose from, each with its meaning.
    pub choices: Vec<(String, String)>,
}

#[derive(Clone, Debug, Serialize)]
pub struct Explained {
    #[serde(flatten)]
    pub value: RuleView,
    pub meaning: String,
    /// What a reader needs besides `about`: the meanings of the keys from there down, and of a word that is chosen.
    #[serde(skip)]
    pub glosses: Vec<String>,
}

/// Where a typed key has led.
struct Reached<'a> {
    path: String,
    /// The last key on the way that is not a row's name.
    key: Option<&'a Key>,
    form: &'a Form,
    /// The values there, by their full keys: several, if the way led through a list or through every row.
    found: Vec<(String, &'a Node)>,
}

/// The key that a step into a table is, or none for a row's name, and what lies there.
fn step_into<'a>(form: &'a Form, step: &str) -> Option<(Option<&'a Key>, &'a Form)> {
    match form.item() {
        Form::Rows(row) => Some((None, row)),
        _ => form.keys().iter().find(|key| same(&key.name, step)).map(|key| (Some(key), &key.form)),
    }
}

impl<'a> Reached<'a> {
    fn step(self, typed: &str) -> Result<Self> {
        let (typed, number) = typed.split_once('[').map_or((typed, None), |(key, number)| (key, Some(number)));
        let items = |(path, node): &(String, &'a Node)| {
            let items = (1..).zip(node.items()).map(|(number, item)| (format!("{path}[{number}]"), item));
            items.chain([(path.clone(), *node)]).collect::<Vec<_>>()
        };
        let tables: Vec<_> = self.found.iter().flat_map(items).collect();
        let rows = || tables.iter().flat_map(|(path, table)| table.entries().iter().map(move |row| (path, row)));
        let name = match self.form.item() {
            Form::Rows(_) if typed == ANY_ROW => ANY_ROW,
            Form::Rows(_) => find("row", typed, rows().map(|(_, (name, _))| (name.as_str(), name.as_str())))?,
            Form::Keys(keys) => find("key", typed, keys.iter().map(|key| (key.name.as_str(), key.name.as_str())))?,
            _ => return Err(fault!("{} has no keys under it; leave out \"{typed}\"", self.path)),
        };
        let (key, form) = step_into(self.form, name).unwrap_or((None, self.form));
        let found = rows().filter(|(_, (row, _))| name == ANY_ROW || same(row, name));
        let found = found.map(|(path, (row, node))| (dotted(path, row), node)).collect();
        let reached = Self { path: dotted(&self.path, name), key: key.or(self.key), form, found };
        match number {
            Some(number) => reached.item(number.trim_end_matches(']')),
            None => Ok(reached),
        }
    }

    /// One item of a list, counting from 1.
    fn item(self, typed: &str) -> Result<Self> {
        let longest = self.found.iter().map(|(_, list)| list.items().len()).max().unwrap_or(0);
        ensure!(longest > 0, "{} has no numbered items; leave out \"[{typed}]\"", self.path);
        let number = whole(typed, 1..=longest as i32)? as usize;
        let item =
            |(path, list): &(String, &'a Node)| Some((format!("{path}[{number}]"), list.items().get(number - 1)?));
        let found = self.found.iter().filter_map(item).collect();
        Ok(Self { path: format!("{}[{number}]", self.path), form: self.form.item(), found, ..self })
    }

    /// The keys that lead on to a value.
    fn trail(&self, value: &RuleView) -> Vec<&'a Key> {
        let steps = value.steps.iter().scan(self.form, |form, step| {
            let (key, inner) = step_into(form, step)?;
            *form = inner;
            Some(key)
        });
        steps.flatten().collect()
    }
}

impl KeyView {
    fn new(key: String, meaning: &str, form: &Form) -> Self {
        Self { key, meaning: meaning.to_owned(), takes: form.to_string(), choices: form.choices().to_vec() }
    }

    fn gather_unset(path: &str, form: &Form, set: &[&Key], unset: &mut Vec<Self>) {
        for (path, key) in form.next_keys(path) {
            match set.iter().any(|other| std::ptr::eq(*other, key)) {
                true => Self::gather_unset(&path, &key.form, set, unset),
                false => unset.push(Self::new(path, &key.meaning, &key.form)),
            }
        }
    }
}

impl Explained {
    fn new(value: RuleView, trail: &[&Key], asked: Option<&Key>) -> Self {
        let gloss = |key: &&Key| match key.form.formula() {
            Some(formula) => format!("{}: {} It takes {formula}.", key.name, key.meaning),
            None => format!("{}: {}", key.name, key.meaning),
        };
        let chosen = (trail.last().into_iter().flat_map(|key| key.form.choices()))
            .find(|(word, _)| same(word, value.value.trim_matches('"')))
            .map(|(word, meaning)| format!("\"{word}\": {meaning}"));
        let meaning = trail.last().copied().or(asked).map(|key| key.meaning.clone()).unwrap_or_default();
        Self { glosses: trail.iter().map(gloss).chain(chosen).collect(), value, meaning }
    }
}

impl Shown {
    pub fn of(typed: Option<&str>, layers: &[Layer]) -> Result<Self> {
        let (form, root) = (Form::of_rules(), tree(layers)?);
        let top = Reached { path: String::new(), key: None, form: &form, found: vec![(String::new(), &root)] };
        let reached = typed.into_iter().flat_map(|typed| typed.split('.')).try_fold(top, Reached::step)?;

        let (mut values, mut set, mut unset) = (Vec::new(), Vec::new(), Vec::new());
        for value in reached.found.iter().flat_map(|(path, node)| RuleView::all_in(path.clone(), node)) {
            let trail = reached.trail(&value);
            values.push(Explained::new(value, &trail, reached.key));
            set.extend(trail);
        }
        KeyView::gather_unset(&reached.path, reached.form, &set, &mut unset);
        let about = reached.key.map(|key| KeyView::new(reached.path, &key.meaning, reached.form));
        Ok(Self { about, values, unset })
    }
}
