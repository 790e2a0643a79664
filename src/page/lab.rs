//! Comparisons and sweeps, laid out.

use astragal_campaign::forecast::Basis;
use astragal_campaign::lab::{Comparison, Finding, Gauge, Shift, Sweep, Unit, Verdict};
use astragal_rules::name::counted;

use super::odds::{bar, in_words, percent};
use super::{DIM, Page};

/// The longest bar of a chart, as a share of a histogram's.
const CHART: f64 = 0.6;

fn amount(unit: Unit, value: f64) -> String {
    match unit {
        Unit::Chance => percent(value),
        Unit::Mean => format!("{value:.2}"),
    }
}

fn label(gauge: &Gauge) -> String {
    format!("{gauge}{}", if gauge.unit == Unit::Mean { " (mean)" } else { "" })
}

impl Page {
    pub(super) fn finding(&mut self, finding: &Finding) {
        match finding {
            Finding::Comparison(comparison) => self.comparison(comparison),
            Finding::Sweep(sweep) => self.sweep(sweep),
            Finding::Csv { csv } => csv.lines().for_each(|row| self.line(row)),
        }
    }

    fn comparison(&mut self, Comparison { rules, figures, shown, before, after }: &Comparison) {
        self.heading(format_args!("{} → {}", rules[0], rules[1]));
        let row = |Shift { gauge, before, after, difference, within_margin, .. }: &Shift| {
            let difference = match gauge.unit {
                Unit::Chance => format!("{:+.2} points", difference * 100.0),
                Unit::Mean => format!("{difference:+.2}"),
            };
            let doubt = if *within_margin { "within the margin" } else { "" }.to_owned();
            vec![label(gauge), amount(gauge.unit, *before), amount(gauge.unit, *after), difference, doubt]
        };
        match *shown {
            0 => self.line("It makes no difference to this."),
            _ => self.table(
                "",
                &["", "before", "after", "difference", ""],
                &[1, 2, 3],
                figures[..*shown].iter().map(row),
            ),
        }
        self.footing(&[before.basis, after.basis], &after.assumes);
    }

    fn sweep(&mut self, Sweep { varies, points, figures, shown, goal, assumes, .. }: &Sweep) {
        if let [charted, ..] = &figures[..*shown] {
            let values = || charted.values.iter().flatten().copied();
            let (least, most) = (values().fold(0.0, f64::min), values().fold(0.0, f64::max));
            let rows = points.iter().enumerate().map(|(at, point)| {
                let mut cells =
                    figures[..*shown].iter().map(|it| it.values[at].map(|value| amount(it.gauge.unit, value)));
                let length =
                    charted.values[at].filter(|_| most > least).map(|it| (it - least) / (most - least) * CHART);
                let first = [Some(point.value.clone()), cells.next().flatten(), length.map(bar)];
                first.into_iter().chain(cells).map(Option::unwrap_or_default).collect()
            });
            let mut header: Vec<_> = figures[..*shown].iter().map(|series| label(&series.gauge)).collect();
            header.insert(0, varies.clone());
            header.insert(2, String::new());
            let columns: Vec<_> = (0..header.len()).filter(|at| *at != 2).collect();
            self.table("", &header.iter().map(String::as_str).collect::<Vec<_>>(), &columns, rows);
        } else if let [only] = &points[..] {
            self.line(format_args!(
                "{} is only one value; give a range such as 1..6, or a list with commas.",
                only.value
            ));
        } else {
            self.line(format_args!("{varies} makes no difference to this."));
        }
        if let Some(goal) = goal {
            self.verdict(goal, varies);
        }
        if figures.len() > *shown && *shown > 0 {
            let more = counted((figures.len() - shown) as i64, "more figure");
            self.styled(DIM, format_args!("--csv has {more}, and --show picks among them."));
        }
        self.footing(&points.iter().map(|point| point.basis).collect::<Vec<_>>(), assumes);
    }

    fn verdict(&mut self, goal: &Verdict, varies: &str) {
        let target = match goal.gauge.unit {
            Unit::Chance => format!("{}%", (goal.target * 1e8).round() / 1e6),
            Unit::Mean => goal.target.to_string(),
        };
        let answer = match (&goal.value, goal.met_at_first, goal.met_at_last) {
            (None, ..) => format!("is not met by any {varies} here"),
            (Some(_), true, true) => format!("is met by every {varies} here"),
            (Some(value), true, false) => format!("holds as far as {varies} = {value}"),
            (Some(value), ..) => format!("is first met at {varies} = {value}"),
        };
        let doubt = if goal.within_margin { " That is within the margin; more --trials would settle it." } else { "" };
        self.heading(format_args!("The goal, {} {} {target}, {answer}.{doubt}", goal.gauge, goal.test.sign()));
    }

    /// How some forecasts were made, going by the least sure, and what they assume.
    fn footing(&mut self, bases: &[Basis], assumes: &[String]) {
        let doubt = |basis: &Basis| match basis {
            Basis::Exact { cut_off } => *cut_off,
            Basis::Simulated { margin, .. } => 1.0 + margin,
        };
        let Some(worst) = bases.iter().max_by(|a, b| doubt(a).total_cmp(&doubt(b))) else { return };
        let how = match (worst, bases.iter().any(|basis| matches!(basis, Basis::Exact { .. }))) {
            (Basis::Exact { .. }, _) => "",
            (_, true) => ", where it is not exact",
            (_, false) => ", with the same dice for each",
        };
        self.assumptions(format_args!("{}{how}", in_words(*worst)), assumes);
    }
}
