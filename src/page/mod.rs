//! Answers laid out for a terminal.

mod export;
mod lab;
mod odds;
mod rules;
mod sheet;
mod trade;
mod why;

use std::fmt::{Display, Write};

use annotate_snippets::{AnnotationKind, Group, Level, Renderer, Snippet};
use anstyle::{AnsiColor, Style};
use astragal_campaign::Answer;
use astragal_campaign::backup::Listed;
use astragal_campaign::journal::Standing;
use astragal_campaign::view::EntryView;
use astragal_rules::Fault;
use astragal_rules::name::listed;
use comfy_table::{CellAlignment, Table};

const BOLD: Style = Style::new().bold();
const DIM: Style = Style::new().dimmed();

#[derive(Default)]
struct Page(String);

/// Names to stand before a verb in the singular: "Orsa", or "Each of Orsa and Dunn".
fn each(names: impl ExactSizeIterator<Item = impl Display>) -> String {
    format!("{}{}", if names.len() > 1 { "Each of " } else { "" }, listed(names))
}

impl Page {
    /// Control characters are dropped, so that words from someone's file cannot steer the terminal.
    fn styled(&mut self, style: Style, text: impl Display) {
        let text = text.to_string().replace(|c: char| c.is_control() && c != '\n', " ");
        let _ = writeln!(self.0, "{style}{}{style:#}", text.trim_end());
    }

    fn line(&mut self, text: impl Display) {
        self.styled(Style::new(), text);
    }

    fn heading(&mut self, text: impl Display) {
        self.styled(BOLD, text);
    }

    fn gap(&mut self) {
        if !self.0.is_empty() {
            self.0.push('\n');
        }
    }

    fn lines(&mut self, indent: &str, lines: &[String]) {
        lines.iter().for_each(|line| self.line(format_args!("{indent}{line}")));
    }

    /// Lines up rows in columns, those at `figures` to the right. A header is dimmed, unless it is empty.
    fn table(&mut self, indent: &str, header: &[&str], figures: &[usize], rows: impl IntoIterator<Item = Vec<String>>) {
        let mut table = Table::new();
        table.load_style(comfy_table::presets::NOTHING);
        table.add_rows((!header.is_empty()).then_some(header)).add_rows(rows);
        for (at, column) in table.column_iter_mut().enumerate() {
            column.set_padding((0, 2));
            column.set_cell_alignment(if figures.contains(&at) { CellAlignment::Right } else { CellAlignment::Left });
        }
        for (at, line) in table.lines().enumerate() {
            self.styled(if at == 0 && !header.is_empty() { DIM } else { Style::new() }, format_args!("{indent}{line}"));
        }
    }

    fn entry(&mut self, EntryView { entry, date, text }: &EntryView) {
        let undone = matches!(entry.standing, Standing::Undone | Standing::Abandoned);
        let heading = format!("{}  {date}  {}{}", entry.number, entry.line, if undone { "  (undone)" } else { "" });
        self.styled(if undone { DIM } else { BOLD }, heading);
        self.lines("  Note: ", entry.note.as_slice());
        self.lines("  ", text);
    }
}

pub fn of(answer: &Answer) -> String {
    let mut page = Page::default();
    match answer {
        Answer::Played(played) => page.lines("", &played.text),
        Answer::Said { text } => page.lines("", text),
        Answer::Plan { steps } => {
            for step in steps {
                page.heading(format_args!("> {}", step.line));
                page.lines("  ", &step.text);
            }
        }
        Answer::Overview(overview) => page.overview(overview),
        Answer::Sheet(sheet) => page.sheet(sheet),
        Answer::Sheets { characters } => characters.iter().for_each(|sheet| page.sheet(sheet)),
        Answer::Why(explanation) => page.explanation(explanation),
        Answer::Log { entries } if entries.is_empty() => page.line("Nothing in the journal yet."),
        Answer::Log { entries } => entries.iter().for_each(|entry| page.entry(entry)),
        Answer::Forecast(forecast) => page.forecast(forecast),
        Answer::Weather { days } => {
            page.table(
                "",
                &[],
                &[],
                days.iter().map(|day| vec![day.day.clone(), day.text.clone(), day.effects().join(", ")]),
            );
        }
        Answer::Rules(leaf) => page.leaf(leaf),
        Answer::Lab(finding) => page.finding(finding),
        Answer::Trade(quote) => page.quote(quote),
        Answer::File(document) => page.document(document),
        Answer::Backups { backups } => {
            let row = |it: &Listed| {
                vec![it.number.to_string(), it.saved.clone(), it.label.clone().unwrap_or_default(), it.text.clone()]
            };
            page.table("", &["Backup", "Saved", "", "Up to"], &[0], backups.iter().map(row));
            page.line("`restore NUMBER` puts one in the campaign's place, and keeps the file that it replaces.");
        }
    }
    page.0
}

pub fn complaint(fault: &Fault) -> String {
    let red = AnsiColor::Red.on_default().bold();
    let one = |fault: &Fault| {
        let mut page = Page::default();
        page.line(fault.headline());
        format!("{red}error:{red:#} {}{}", page.0, marked(fault).unwrap_or_default())
    };
    fault.all().map(one).collect()
}

/// The line of a file on which a fault lies, with the fault underlined.
fn marked(fault: &Fault) -> Option<String> {
    let (snippet, place) = (fault.snippet.as_ref()?, fault.place.as_ref()?);
    // Each control character gives way to as many bytes, so that the mark stays in its place.
    let blank = |c: char| if c.is_control() { " ".repeat(c.len_utf8()) } else { c.into() };
    let line: String = snippet.line.chars().map(blank).collect();
    let mark = AnnotationKind::Primary.span(snippet.marked.clone());
    let source = Snippet::source(&line).line_start(place.line).annotation(mark);
    Some(Renderer::styled().render(&[Group::with_level(Level::ERROR).element(source)]) + "\n")
}
