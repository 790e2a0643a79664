//! The rules, laid out.

use std::collections::HashSet;

use astragal_campaign::rulebook::{Explained, KeyView, Leaf, Shown};
use astragal_rules::name::counted;

use super::{DIM, Page};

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
            Leaf::Values(shown) => self.shown(shown),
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

    /// Each meaning is told once, above the first value that it bears on.
    fn shown(&mut self, Shown { about, values, unset }: &Shown) {
        if let Some(KeyView { key, meaning, takes, choices }) = about {
            self.heading(format_args!("{key}: {meaning}"));
            self.line(format_args!("It takes {takes}."));
            self.table("  ", &[], &[], choices.iter().map(|(word, meaning)| vec![word.clone(), meaning.clone()]));
        }
        let mut told = HashSet::new();
        for Explained { value: it, glosses, .. } in values {
            for gloss in glosses.iter().filter(|gloss| told.insert(*gloss)) {
                self.styled(DIM, format_args!("# {gloss}"));
            }
            self.line(format_args!("{} = {}  # {}, {}", it.key, it.value, it.basis, it.place));
        }
        if values.is_empty() || !unset.is_empty() {
            self.gap();
            self.heading(if values.is_empty() { "These rules do not set it." } else { "Not set:" });
        }
        for KeyView { key, meaning, takes, .. } in unset {
            self.line(format_args!("{key}: {meaning} It takes {takes}."));
        }
    }
}
