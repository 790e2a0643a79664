//! The manual's page of keys.

use std::fmt::Write;

use super::{ANY_ROW, Form, Key};

/// A table for each chapter, in Markdown.
pub fn reference() -> String {
    let rules = Form::of_rules();
    let mut chapters: Vec<_> = rules.keys().iter().collect();
    chapters.sort_by_key(|chapter| &chapter.name);
    let contents: Vec<_> = chapters.iter().map(|Key { name, .. }| format!("[{name}](#{name})")).collect();
    let text = format!(
        "# Keys

Every key that a pack or a [house rule](house-rules.md) can set. `rules show KEY` gives the same with the values in force.
This page is generated from the doc comments of the fields that read the keys.

`{ANY_ROW}` stands for a row's name. A new row or table needs the keys in **bold**. Any other key that is left out is false, 0,
empty or not in use, unless its meaning says otherwise. A formula may also be a plain number. A span is a time such as
`\"10round\"` or `\"1w\"`, and money is a number of the usual coin or words such as `\"5 s\"`.

{}
",
        contents.join(" · ")
    );
    let mut page = Page { text, told: Vec::new() };
    for Key { name, meaning, form, .. } in chapters {
        let _ = writeln!(page.text, "\n## {name}\n\n{meaning}\n\n| Key | Takes | Meaning |\n|---|---|---|");
        page.rows(name, "", form);
    }
    page.text
}

struct Page<'a> {
    text: String,
    /// The tables and choices that have been spelt out, and the key at which each was.
    told: Vec<(&'a Form, String)>,
}

impl<'a> Page<'a> {
    fn rows(&mut self, chapter: &str, path: &str, form: &'a Form) {
        for (path, Key { meaning, required, form, .. }) in form.next_keys(path) {
            let bold = if *required { "**" } else { "" };
            let _ = write!(self.text, "| {bold}`{path}`{bold} | ");
            let is_long = form.next_keys("").len() > 2 || form.choices().len() > 2;
            if let Some((_, first)) = self.told.iter().find(|(told, _)| is_long && *told == form) {
                let _ = writeln!(self.text, "as `{first}` | {meaning} |");
                continue;
            }
            self.told.push((form, format!("{chapter}.{path}")));
            let choices: String = form.choices().iter().map(|(word, says)| format!("<br>`{word}`: {says}")).collect();
            let takes = match form {
                Form::Choice(_) => "a choice".to_owned(),
                _ if !choices.is_empty() => "a list of choices".to_owned(),
                _ => form.to_string(),
            };
            let _ = writeln!(self.text, "{takes} | {meaning}{choices} |");
            self.rows(chapter, &path, form);
        }
    }
}
