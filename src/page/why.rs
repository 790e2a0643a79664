//! A figure unfolded: a tree of its parts, and under it the rules that they cite.

use astragal_campaign::why::Explanation;
use astragal_rules::load::Basis;
use astragal_rules::name::counted;
use astragal_rules::sheet::capitalised;
use astragal_rules::why::{Citation, Part, Source};

use super::{BOLD, DIM, Page};

/// Where a line of words is broken.
const WIDTH: usize = 96;

struct Row {
    label: String,
    value: String,
    remarks: String,
}

#[derive(Default)]
struct Tree<'a> {
    rows: Vec<Row>,
    cited: Vec<&'a Citation>,
    told: Vec<&'a Part>,
}

impl<'a> Tree<'a> {
    /// `twig` stands before its own label, and `stem` before those of its parts. What is `added` shows its sign.
    fn grow(&mut self, part: &'a Part, twig: &str, stem: &str, added: bool) {
        let value = part.words.clone().unwrap_or_else(|| part.value.to_string());
        let sign = if added && !value.starts_with('-') { "+" } else { "" };
        let mut remarks = vec![self.remarks(part)];
        // A sum of one part needs no line for it.
        let mut inner = part;
        while let ([only], []) = (&inner.parts[..], &inner.given[..]) {
            let is_new = only.label != inner.label && !["as written", "by the rule"].contains(&only.label.as_str());
            remarks.extend(is_new.then(|| only.label.clone()));
            remarks.push(self.remarks(only));
            inner = only;
        }
        let count = inner.parts.len() + inner.given.len();
        let is_told = count > 0 && self.told.contains(&part);
        self.told.push(part);
        remarks.extend(is_told.then(|| "as above".to_owned()));
        remarks.retain(|remark| !remark.is_empty());
        let (label, value) = (format!("{twig}{}", part.label), format!("{sign}{value}"));
        self.rows.push(Row { label, value, remarks: remarks.join("; ").replace("; [", " [") });
        for (at, next) in inner.parts.iter().chain(&inner.given).enumerate().filter(|_| !is_told) {
            let (fork, trunk) = if at + 1 == count { ('└', ' ') } else { ('├', '│') };
            let is_part = at < inner.parts.len();
            let twig = format!("{stem}{fork}{}", if is_part { "─ " } else { "· " });
            self.grow(next, &twig, &format!("{stem}{trunk}  "), is_part && at > 0);
        }
    }

    /// Its working, and where it comes from.
    fn remarks(&mut self, part: &'a Part) -> String {
        let numbers: Vec<_> = part.rules.iter().map(|rule| self.number(rule).to_string()).collect();
        let house = if part.rules.iter().any(|rule| rule.basis == Basis::House) { "house rule " } else { "" };
        let remarks = [
            part.working.clone(),
            part.from.map(|from| if from == Source::Sheet { "on the sheet" } else { "in play" }.to_owned()),
            part.ask.as_ref().map(|ask| format!("see {ask}")),
        ];
        let remarks = remarks.into_iter().flatten().collect::<Vec<_>>().join("; ");
        let notes = if numbers.is_empty() { String::new() } else { format!(" {house}[{}]", numbers.join(", ")) };
        format!("{remarks}{notes}").trim_start().to_owned()
    }

    fn number(&mut self, rule: &'a Citation) -> usize {
        self.cited.iter().position(|other| *other == rule).unwrap_or_else(|| {
            self.cited.push(rule);
            self.cited.len() - 1
        }) + 1
    }
}

/// Names with commas between, in lines that fit.
fn wrapped(names: impl Iterator<Item = String>) -> String {
    let mut lines: Vec<String> = Vec::new();
    for name in names {
        match lines.last_mut().filter(|line| line.len() + name.len() < WIDTH) {
            Some(line) => *line += &format!(", {name}"),
            None => lines.push(name),
        }
    }
    lines.join(",\n")
}

impl Page {
    pub(super) fn explanation(&mut self, explanation: &Explanation) {
        match explanation {
            Explanation::Topics { who, topics } => {
                let count = counted(topics.rows().map(Vec::len).sum::<usize>() as i64, "figure");
                self.heading(format_args!("{who} has {count} to ask about, and any skill in the rules."));
                let rows = topics.iter().map(|(group, names)| {
                    vec![capitalised(group.as_str()), wrapped(names.iter().map(ToString::to_string))]
                });
                self.table("  ", &[], &[], rows);
            }
            Explanation::Figures { figures, .. } => self.figures(figures),
        }
    }

    fn figures(&mut self, figures: &[Part]) {
        let (mut tree, mut heads) = (Tree::default(), Vec::new());
        for figure in figures {
            heads.push(tree.rows.len());
            tree.grow(figure, "", "", false);
        }
        let widest =
            |cell: fn(&Row) -> &String| tree.rows.iter().map(|row| cell(row).chars().count()).max().unwrap_or(0);
        let (labels, values) = (widest(|row| &row.label), widest(|row| &row.value));
        for (at, Row { label, value, remarks }) in tree.rows.iter().enumerate() {
            let style = if heads.contains(&at) { BOLD } else { anstyle::Style::new() };
            self.styled(style, format_args!("{label:labels$}  {value:>values$}  {remarks}"));
        }
        if !tree.cited.is_empty() {
            self.gap();
        }
        for (number, Citation { key, value, basis, place }) in (1..).zip(tree.cited) {
            self.styled(DIM, format_args!("[{number}] {key} = {value}  # {basis}, {place}"));
        }
    }
}
