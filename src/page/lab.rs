//! Comparisons and sweeps, laid out.

use astragal_campaign::forecast::Basis;
use astragal_campaign::lab::{Comparison, Finding, Shift, Sweep};
use astragal_rules::name::counted;

use super::odds::bar;
use super::{DIM, Page};

/// The longest bar of a chart, as a share of a histogram's.
const CHART: f64 = 0.6;

impl Page {
    pub(super) fn finding(&mut self, finding: &Finding) {
        match finding {
            Finding::Comparison(comparison) => self.comparison(comparison),
            Finding::Sweep(sweep) => self.sweep(sweep),
            Finding::Csv { csv } => csv.lines().for_each(|row| self.line(row)),
        }
    }

    fn comparison(&mut self, Comparison { rules, slips, figures, shown, before, after }: &Comparison) {
        self.heading(format_args!("{} → {}", rules[0], rules[1]));
        self.lines("", slips);
        let row = |shift @ Shift { gauge, before, after, within_margin, .. }: &Shift| {
            let doubt = if *within_margin { "within the margin" } else { "" }.to_owned();
            vec![gauge.label(), gauge.amount(*before), gauge.amount(*after), shift.difference_in_words(), doubt]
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
        self.assumptions(Basis::of_all(&[before.basis, after.basis]), &after.assumes);
    }

    fn sweep(&mut self, Sweep { varies, points, figures, shown, goal, assumes, .. }: &Sweep) {
        if let [charted, ..] = &figures[..*shown] {
            let values = || charted.values.iter().flatten().copied();
            let (least, most) = (values().fold(0.0, f64::min), values().fold(0.0, f64::max));
            let rows = points.iter().enumerate().map(|(at, point)| {
                let mut cells = figures[..*shown].iter().map(|it| it.values[at].map(|value| it.gauge.amount(value)));
                let length =
                    charted.values[at].filter(|_| most > least).map(|it| (it - least) / (most - least) * CHART);
                let first = [Some(point.value.clone()), cells.next().flatten(), length.map(bar)];
                first.into_iter().chain(cells).map(Option::unwrap_or_default).collect()
            });
            let mut header: Vec<_> = figures[..*shown].iter().map(|series| series.gauge.label()).collect();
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
            self.heading(goal.in_words(varies));
        }
        if figures.len() > *shown && *shown > 0 {
            let more = counted((figures.len() - shown) as i64, "more figure");
            self.styled(DIM, format_args!("--csv has {more}, and --show picks among them."));
        }
        self.assumptions(Basis::of_all(&points.iter().map(|point| point.basis).collect::<Vec<_>>()), assumes);
    }
}
