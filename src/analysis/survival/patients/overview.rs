//! Who the patients are: the flow from the samples to them, and their characteristics.

use super::Patients;
use super::diagram::{self, Step};
use crate::analysis::survival::text::counts;
use crate::analysis::survival::variable::{Coding, Variable};
use crate::data::{Column, RowKind, Table, words};
use crate::figure::Figure;
use crate::math::order;
use crate::prepare::Prepared;

impl Patients {
    /// From all samples to the patients who were analysed.
    pub fn flow(&self) -> Table {
        let no_outcome = self.outcome.left_out.iter();
        let mut steps: Vec<(String, usize)> =
            no_outcome.map(|(why, ids)| (format!("With {}", why.reason()), ids.len())).collect();
        steps.extend(
            self.incomplete.iter().map(|(name, ids)| (format!("With no {name}"), ids.len())),
        );
        steps.insert(0, ("Samples".into(), 0));
        steps.push(("Analysed".into(), 0));
        let mut remaining = self.cohort.len() + steps.iter().map(|step| step.1).sum::<usize>();
        let left = steps.iter().map(|step| {
            remaining -= step.1;
            remaining
        });
        let columns = vec![
            Column::text("step", "Step", steps.iter().map(|step| &step.0)),
            counts("left_out", "Left out", steps.iter().map(|step| step.1)),
            counts("remaining", "Remaining", left),
        ];
        Table::new("flow", "Patient flow", RowKind::Other, columns)
    }

    /// `None` if nobody was left out.
    pub fn flow_diagram(&self, data: &Prepared) -> Option<Figure> {
        const MOST_COLUMNS: usize = 3;
        let kept = data.expression.samples.len();
        let all = data.source.expression.as_ref().map_or(kept, |raw| raw.samples.len());
        let mut no_outcome = vec![(all - kept, "excluded beforehand".to_owned())];
        let reasons = self.outcome.left_out.iter();
        no_outcome.extend(reasons.map(|(why, ids)| (ids.len(), format!("with {}", why.reason()))));
        let (named, rest) = self.incomplete.split_at(self.incomplete.len().min(MOST_COLUMNS));
        let mut incomplete: Vec<(usize, String)> =
            named.iter().map(|(name, ids)| (ids.len(), format!("with no {name}"))).collect();
        incomplete.push((rest.iter().map(|(_, ids)| ids.len()).sum(), "lacking others".into()));

        let eligible = words::counted(self.eligible.cohort.len(), "patient") + " with an outcome";
        let steps = [
            Step { left_out: no_outcome, remaining: eligible },
            Step {
                left_out: incomplete,
                remaining: words::counted(self.cohort.len(), "complete case"),
            },
        ];
        let end = format!("Analysed, with {}", words::counted(self.cohort.event_count(), "event"));
        (all > self.cohort.len())
            .then(|| diagram::figure(words::counted(all, "sample"), &steps, end))
    }

    /// The usual first table of a paper.
    pub fn baseline(&self) -> Table {
        let cohort = &self.cohort;
        let mut rows =
            vec![("All patients".to_owned(), words::count(cohort.len()), cohort.event_count())];
        for Variable { name, coding, rows: terms } in &self.variables {
            let Coding::Levels(levels) = coding else {
                let mut values = cohort.gather(&terms[0]);
                order::sort(&mut values);
                let [median, low, high] =
                    [0.5, 0.25, 0.75].map(|p| words::number(order::quantile(&values, p)));
                let summary = format!("{median} ({low} to {high})");
                rows.push((format!("{name}, median (quartiles)"), summary, cohort.event_count()));
                continue;
            };
            let code =
                |sample: usize| terms.iter().position(|row| row[sample] > 0.0).map_or(0, |t| t + 1);
            for (level, label) in levels.iter().enumerate() {
                let members = cohort.subset(|at| code(cohort.samples()[at]) == level);
                let share = words::percent(members.len() as f64 / cohort.len() as f64);
                let summary = format!("{} ({share})", words::count(members.len()));
                rows.push((format!("{name}: {label}"), summary, members.event_count()));
            }
        }
        let columns = vec![
            Column::text("characteristic", "Characteristic", rows.iter().map(|row| &row.0)),
            Column::text("patients", "Patients", rows.iter().map(|row| &row.1)),
            counts("events", "Events", rows.iter().map(|row| row.2)),
        ];
        Table::new("baseline", "Baseline characteristics", RowKind::Other, columns)
    }
}
