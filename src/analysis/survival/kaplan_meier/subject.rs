//! What the curves are drawn by.

use std::sync::Arc;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::analysis::Output;
use crate::analysis::parts::annotation::as_scale;
use crate::analysis::r_script::survival as in_r;
use crate::analysis::survival::groups::{Groups, Label};
use crate::analysis::survival::measure::Measure;
use crate::analysis::survival::outcome::Outcome;
use crate::analysis::survival::variable::{find_genes, refuse_spoilt_numbers};
use crate::data::option::{AnyColumn, GeneId};
use crate::data::{Notice, SampleColumn, words};
use crate::error::{Result, refuse};
use crate::prepare::Prepared;
use crate::stats::survival::{Cohort, Signature};

const MOST_GROUPS: usize = 12;

#[derive(Default, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct SubjectOptions {
    /// # Genes
    /// One gene, or several for a score: the mean of their standardised values.
    #[schemars(extend("in_example" = ["AURKA"]))]
    genes: Vec<GeneId>,

    /// # Column
    /// In place of genes, a column of the sample sheet: groups, or numbers to be cut.
    #[schemars(extend("of_subject" = true))]
    column: Option<AnyColumn>,

    /// # Reference group
    /// The group of the column that the others are compared with. If empty, the first, or the one
    /// with the most events if the first has none.
    #[schemars(extend("levels_of" = "column", "guessed" = true, "advanced" = true))]
    #[schemars(extend("of_subject" = true))]
    reference: Option<String>,

    /// # Genes that lower the score
    /// The genes of a signature that count with the opposite sign.
    #[schemars(extend("advanced" = true))]
    down_genes: Vec<GeneId>,
}

pub enum Subject {
    Groups(Groups),
    Measure(Measure),
}

impl SubjectOptions {
    pub fn has_genes(&self) -> bool {
        !self.genes.is_empty() || !self.down_genes.is_empty()
    }

    /// Adds to the notices and methods of `output`, and gives it its R script.
    pub fn read(
        &self,
        data: &Arc<Prepared>,
        outcome: &Outcome,
        output: &mut Output,
    ) -> Result<Subject> {
        let (up, down) = (find_genes(data, &self.genes)?, find_genes(data, &self.down_genes)?);
        let cohort = &outcome.cohort;
        let name = self.column.as_deref().or(data.options.group.as_deref());
        let subject = match (&up[..], &down[..], name) {
            ([], [], Some(name)) => {
                let column = data.sheet.column(name)?;
                outcome.refuse_as_predictor(column)?;
                of_column(column, cohort, self.reference.as_deref(), output)?
            }
            ([], [], None) => {
                let all = vec![Label::plain("All patients", String::new())];
                Subject::Groups(Groups::new("", cohort.clone(), all, &vec![0; cohort.len()]))
            }
            _ if self.column.is_some() => refuse!(
                "Choose genes or a column, not both. To see a gene within one group of a column, \
                 keep only that subgroup when preparing the data."
            ),
            (&[gene], [], _) => Subject::Measure(Measure::of_gene(data, gene, cohort)),
            _ => Subject::Measure(score(data, [&up, &down], cohort, output)?),
        };
        let has_levels = name.is_some() && matches!(subject, Subject::Groups(_));
        if self.reference.is_some() && !has_levels {
            refuse!("A reference group needs a column of groups. Choose one, or no reference.");
        }
        output.r_script = in_r::Patients::of(data, outcome).curves(match name {
            _ if self.has_genes() => in_r::Subject::Genes([up, down]),
            Some(name) => in_r::Subject::Column(name.into()),
            None => in_r::Subject::Nothing,
        });
        Ok(subject)
    }
}

fn of_column(
    column: &SampleColumn,
    patients: &Cohort,
    reference: Option<&str>,
    output: &mut Output,
) -> Result<Subject> {
    let name = &column.name;
    if let Some(numbers) = as_scale(column) {
        return Ok(Subject::Measure(Measure::new(name, name.clone(), numbers.into(), patients)));
    }
    refuse_spoilt_numbers(column)?;
    let factor = column.as_factor();
    let cohort = patients.subset(|at| factor.codes[patients.samples()[at]].is_some());
    let levels: Vec<usize> = cohort.samples().iter().filter_map(|&s| factor.codes[s]).collect();
    let labels = factor.levels.iter().map(|level| Label::plain(level, format!("{name} {level}")));
    let groups = Groups::new(name, cohort, labels.collect(), &levels);
    match groups.groups.len() {
        0 => refuse!("No patient with a time and a status has a value in \"{name}\"."),
        1..=MOST_GROUPS => Ok(Subject::Groups(with_reference(groups, reference, output)?)),
        count => refuse!(
            "The column \"{name}\" has {count} different values, and at most {MOST_GROUPS} curves \
             can be told apart. Choose another column, or keep only some of its groups."
        ),
    }
}

fn with_reference(groups: Groups, chosen: Option<&str>, output: &mut Output) -> Result<Groups> {
    let names = || groups.groups.iter().map(|group| &group.label.name);
    let Some(chosen) = chosen else {
        if let [reference, first, ..] = &groups.groups[..]
            && first.level < reference.level
        {
            output.notices.push(Notice::info(format!(
                "Hazard ratios are against {}, which has the most events, as {} has none.",
                reference.label.name, first.label.name
            )));
        }
        return Ok(groups);
    };
    let exact = names().position(|name| name == chosen);
    match exact.or_else(|| names().position(|name| name.eq_ignore_ascii_case(chosen))) {
        Some(position) => Ok(groups.against(position)),
        None => refuse!(
            "No patient has \"{chosen}\" in \"{}\". The reference can be {}.",
            groups.title,
            words::list(names(), "or")
        ),
    }
}

/// The mean z-score of the genes that each patient has a value for.
fn score(
    data: &Prepared,
    [up, down]: [&[usize]; 2],
    patients: &Cohort,
    output: &mut Output,
) -> Result<Measure> {
    let (ids, values) = (&data.expression.genes, &data.expression.values);
    if let Some(&gene) = up.iter().find(|gene| down.contains(gene)) {
        refuse!("{} both raises and lowers the score. Remove it from one list.", ids[gene]);
    }
    let (mut signature, mut constant) = (Signature::new(values.columns()), Vec::new());
    for (&gene, sign) in up.iter().map(|gene| (gene, 1.0)).chain(down.iter().map(|g| (g, -1.0))) {
        if !signature.add(values.row(gene), sign, patients) {
            constant.push(&ids[gene]);
        }
    }
    let used = words::counted(up.len() + down.len() - constant.len(), "gene");
    if !constant.is_empty() {
        let genes = words::counted(constant.len(), "gene");
        let text = format!("The score leaves out {genes} with no variation among the patients.");
        output.notices.push(Notice::warning(text).listing(constant));
    }
    let names = |genes: &[usize]| words::list(genes.iter().map(|&gene| &ids[gene]), "and");
    output.methods += &format!(" The score was the mean z-score of {used}");
    if !up.is_empty() {
        output.methods += &format!(" ({})", names(up));
    }
    if !down.is_empty() {
        output.methods += &format!(", with the sign reversed for {}", names(down));
    }
    output.methods += ".";
    let axis = format!("Score (mean z-score of {used})");
    Ok(Measure::new("score", axis, signature.scores(), patients))
}
