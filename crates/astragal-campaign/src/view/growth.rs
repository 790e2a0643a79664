//! Someone's experience and training, as their sheet shows them.

use astragal_rules::growth::Trace;
use astragal_rules::{Figure, Name, Table};
use serde::Serialize;

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct GrowthView {
    /// What is marked for an experience roll.
    pub experience_checks: Vec<Name>,
    pub experience_rolls: i32,
    pub fumbled: Vec<Name>,
    /// Each course that is under way.
    pub training: Table<Progress>,
}

/// In days with a teacher.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Progress {
    pub days: f64,
    pub of: i32,
}

impl GrowthView {
    pub fn new(me: Figure) -> Self {
        let progress = |score| {
            let (days, of) = me.progress(score)?;
            Some((score, Progress { days: (days * 100.0).round() / 100.0, of }))
        };
        Self {
            experience_checks: me.traced(Trace::Ticked),
            experience_rolls: me.trace(Trace::Rolls),
            fumbled: me.traced(Trace::Fumbled),
            training: me.traced(Trace::Studied).into_iter().filter_map(progress).collect(),
        }
    }

    /// Labelled lines for a sheet.
    pub fn facts(&self) -> Vec<(&'static str, String)> {
        let names = |names: &[Name]| names.iter().map(|name| name.as_str()).collect::<Vec<_>>().join(", ");
        let rolls = astragal_rules::name::counted(self.experience_rolls, "roll");
        let courses = self.training.iter().map(|(score, Progress { days, of })| format!("{score} {days} of {of} days"));
        let facts = [
            ("Experience", if self.experience_rolls > 0 { format!("{rolls} in hand") } else { String::new() }),
            ("Ticked", names(&self.experience_checks)),
            ("Fumbled", names(&self.fumbled)),
            ("Training", courses.collect::<Vec<_>>().join(", ")),
        ];
        facts.into_iter().filter(|(_, words)| !words.is_empty()).collect()
    }
}
