//! The rules, laid out.

use astragal_campaign::rulebook::Leaf;
use astragal_rules::name::counted;

use super::Page;

impl Page {
    pub(super) fn leaf(&mut self, leaf: &Leaf) {
        match leaf {
            Leaf::Packs { packs } => {
                for pack in packs {
                    self.heading(format_args!("{}{}", pack.name, if pack.core { "" } else { " (over another pack)" }));
                    self.line(format_args!("  Follows {}.", pack.follows));
                    self.line(format_args!("  Chapters: {}.", pack.chapters.join(", ")));
                }
            }
            Leaf::Values { values } => {
                values
                    .iter()
                    .for_each(|it| self.line(format_args!("{} = {}  # {}, {}", it.key, it.value, it.basis, it.place)));
            }
            Leaf::Differences { before, after, differences } => {
                let count = counted(differences.len() as i64, "difference");
                self.heading(format_args!("{before} → {after}: {count}"));
                differences.iter().for_each(|difference| self.line(difference));
            }
            Leaf::Tests(report) => {
                self.lines("", &report.failures);
                self.line(format_args!("{} passed, {} failed", report.passed, report.failed));
            }
        }
    }
}
