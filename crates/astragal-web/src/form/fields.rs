//! The fields of a form.

use std::fmt::Display;

use maud::{Markup, html};

pub fn hidden(name: &str, value: impl Display) -> Markup {
    html! { input type="hidden" name=(name) value=(value.to_string()); }
}

/// Words that the form always gives.
pub fn words(words: impl IntoIterator<Item = impl Display>) -> Markup {
    html! { @for word in words { (hidden("word", word)) } }
}

/// Any control, with its label.
pub fn field(label: &str, control: Markup) -> Markup {
    html! { label.field { span { (label) } (control) } }
}

/// A line of text; `example` shows while it is empty.
pub fn text(label: &str, name: &str, example: &str) -> Markup {
    field(label, html! { input name=(name) placeholder=(example) autocapitalize="off" spellcheck="false"; })
}

/// One of some values. An empty one stands for leaving it out.
pub fn select(label: &str, name: &str, values: impl IntoIterator<Item = impl Display>) -> Markup {
    let options = values.into_iter().map(|value| value.to_string());
    field(
        label,
        html! {
            select name=(name) { @for value in options { option value=(value) { @if value.is_empty() { "–" } @else { (value) } } } }
        },
    )
}

/// A flag that takes no value, such as `--careful`.
pub fn switch(label: &str, flag: &str) -> Markup {
    html! { label.switch { input type="checkbox" name="word" value=(flag); (label) } }
}

/// Any of some values, each with whether it starts ticked. `name` ends in a comma.
pub fn ticks(label: &str, name: &str, values: impl IntoIterator<Item = (impl Display, bool)>) -> Markup {
    html! {
        fieldset.ticks {
            legend { (label) }
            @for (value, ticked) in values {
                label { input type="checkbox" name=(name) value=(value.to_string()) checked[ticked]; (value.to_string()) }
            }
        }
    }
}

/// The fields of a form that are seldom wanted.
pub fn more(summary: &str, fields: Markup) -> Markup {
    html! { details.seldom { summary { (summary) } div.fields { (fields) } } }
}

/// One of some values, each with its label, starting at `chosen`.
pub fn choice(
    label: &str,
    name: &str,
    chosen: &str,
    options: impl IntoIterator<Item = (impl Display, impl Display)>,
) -> Markup {
    let options = options.into_iter().map(|(value, label)| (value.to_string(), label.to_string()));
    let options =
        html! { @for (value, label) in options { option value=(value) selected[value == chosen] { (label) } } };
    field(label, html! { select name=(name) { (options) } })
}

/// Some values as their own labels, after the choice of none of them.
pub fn or_none(none: &str, values: impl IntoIterator<Item = impl Display>) -> Vec<(String, String)> {
    let values = values.into_iter().map(|value| (value.to_string(), value.to_string()));
    std::iter::once((String::new(), none.to_owned())).chain(values).collect()
}

/// One of some values or none; no field at all if there are no values.
pub fn optional(label: &str, name: &str, none: &str, values: impl IntoIterator<Item = impl Display>) -> Markup {
    let options = or_none(none, values);
    html! { @if options.len() > 1 { (choice(label, name, "", options)) } }
}

pub fn number(label: &str, name: &str, example: impl Display) -> Markup {
    field(label, html! { input type="number" name=(name) placeholder=(example.to_string()); })
}

/// A line of text that must be given.
pub fn needed(label: &str, name: &str, example: &str) -> Markup {
    field(label, html! { input name=(name) placeholder=(example) required; })
}

/// A line of text that must be given, with suggestions.
pub fn suggested(label: &str, name: &str, list: &str, values: impl IntoIterator<Item = impl Display>) -> Markup {
    field(label, html! { input name=(name) list=(list) required; (suggestions(list, values)) })
}

pub fn suggestions(id: &str, values: impl IntoIterator<Item = impl Display>) -> Markup {
    html! { datalist id=(id) { @for value in values { option value=(value.to_string()) {} } } }
}

/// Any text as an element's id, by which a redrawing knows one field from the next.
pub fn id(text: &str) -> String {
    text.bytes()
        .map(|byte| if byte.is_ascii_alphanumeric() { char::from(byte).into() } else { format!("_{byte:x}") })
        .collect()
}
