//! What a test of sets between samples is given: the model, and the genes that it can test.

use std::sync::Arc;

use crate::analysis::parts::annotation::pick;
use crate::analysis::parts::combat::undo_combat;
use crate::analysis::parts::model::{Model, ModelOptions, Question, voom_fit};
use crate::analysis::parts::references::{LAW, SMYTH};
use crate::analysis::parts::sets::MatchedSets;
use crate::analysis::{Context, SummaryValue};
use crate::data::Notice;
use crate::data::indices::others;
use crate::data::words::{count, counted};
use crate::error::{Result, refuse};
use crate::import::Limits;
use crate::job::Job;
use crate::prepare::Prepared;
use crate::stats::differential::Test;
use crate::stats::differential::limma::moderated_tests;
use crate::stats::differential::linear::LinearFit;
use crate::stats::gene_set::{Catalogue, Statistic, testable_genes};

/// A set and the genes outside it need a spread between them.
const FEWEST_GENES: usize = 3;

pub struct Study {
    /// Not corrected for batch: the model allows for that.
    pub data: Arc<Prepared>,
    pub model: Model,
    /// The rows of the data that are tested, and their ids.
    pub rows: Vec<usize>,
    pub genes: Arc<[String]>,
    limits: Limits,
}

impl Study {
    pub fn new(context: &Context, options: &ModelOptions, job: &Job) -> Result<Self> {
        let (mut data, mut options) = (context.data()?.clone(), options.clone());
        let mut notices = Vec::new();
        if let Some(batch) = data.options.combat.clone() {
            let (uncorrected, notice) = undo_combat(&data, &batch, &job.part(0.0))?;
            data = uncorrected;
            notices.push(notice);
            options.batch.push(batch);
        }
        let mut model = options.build(&data)?;
        if let Question::AnyDifference { reference } = model.question {
            let levels = &model.groups.levels;
            let compared = &levels[usize::from(reference == 0)];
            notices.push(Notice::warning(format!(
                "A set goes up or down between two groups, and {} has {}. This compares {compared} \
                 with {}: choose the compared group or a contrast for another question.",
                model.column,
                levels.len(),
                levels[reference]
            )));
            options.compare = Some(compared.clone());
            options.reference = Some(levels[reference].clone());
            model = options.build(&data)?;
        }

        let ids = &data.expression.genes;
        let rows = testable_genes(&data.expression.values, &model.design, job)?;
        if rows.len() < FEWEST_GENES {
            refuse!(
                "A set is judged against the other genes, and only {} of {} can be tested: a gene \
                 has to vary and to have values in the groups. Use data with more such genes.",
                count(rows.len()),
                counted(ids.len(), "gene")
            );
        }
        model.notices.extend(notices);
        model.notices.extend(left_out(ids, &rows));
        let genes = if rows.len() == ids.len() { ids.clone() } else { pick(ids, &rows).into() };
        Ok(Self { genes, rows, model, data, limits: context.limits })
    }

    /// Refuses more `permutations` than can be scored in good time.
    pub fn check_work(
        &self,
        permutations: usize,
        catalogue: &Catalogue,
        statistics: &[Statistic],
    ) -> Result<()> {
        let values = self.rows.len() as f64 * self.model.design.samples.len() as f64;
        let members = catalogue.memberships();
        let each: f64 = statistics.iter().map(|s| if s.is_walk() { 4e-9 } else { 1e-9 }).sum();
        self.limits.check_work(permutations, "permutation", 6e-11 * values + each * members as f64)
    }

    /// limma's test of each gene, through voom for read counts.
    pub fn moderated_tests(&self, job: &Job) -> Result<Vec<Test>> {
        let (data, design) = (&self.data, &self.model.design);
        let fit = match &data.counts {
            Some(counts) => voom_fit(data, counts, design, &job.part(0.8))?.fit,
            None => LinearFit::of_chosen_rows(
                &data.expression.values,
                &self.rows,
                design,
                &job.part(0.8),
            )?,
        };
        let tests = moderated_tests(&fit, false, &job.part(0.2))?.tests;
        Ok(if data.counts.is_some() { pick(&tests, &self.rows) } else { tests })
    }

    /// How [`Study::moderated_tests`] are described, and the works that this cites.
    pub fn moderated_words(&self) -> (&'static str, Vec<&'static str>) {
        match self.data.counts {
            Some(_) => {
                ("moderated t (Smyth 2004) with voom's weights (Law et al. 2014)", vec![SMYTH, LAW])
            }
            None => ("moderated t (Smyth 2004)", vec![SMYTH]),
        }
    }

    /// Such as "treated against control".
    pub fn subject(&self) -> String {
        match &self.model.question {
            Question::Trend { .. } => format!("a trend with {}", self.model.column),
            Question::Contrast { text, .. } => format!("the contrast {text}"),
            _ => self.model.comparison(),
        }
    }

    /// The sentence of the methods on what was compared.
    pub fn methods(&self) -> String {
        format!(
            "{} were tested for {} in {}. The model was {} ({}).",
            counted(self.rows.len(), "gene"),
            self.subject(),
            counted(self.model.design.samples.len(), "sample"),
            self.model.in_words(),
            self.model.formula()
        )
    }

    pub fn summary(&self) -> Vec<SummaryValue> {
        vec![
            SummaryValue::new("genes", self.rows.len()),
            SummaryValue::new("samples", self.model.design.samples.len()),
            SummaryValue::new("comparison", self.model.comparison()),
            SummaryValue::new("formula", self.model.formula()),
            SummaryValue::new("group_column", self.model.column.clone()),
        ]
    }
}

pub fn catalogue_of(sets: &MatchedSets) -> Catalogue {
    Catalogue::new(sets.labels.len(), sets.members.iter().map(Vec::as_slice))
}

/// On the genes that are not among the rising `rows`.
pub fn left_out(ids: &[String], rows: &[usize]) -> Option<Notice> {
    let text = format!(
        "Left out of the sets and of the background for not varying or having too few values: {}.",
        counted(ids.len() - rows.len(), "gene")
    );
    (rows.len() < ids.len()).then(|| Notice::info(text).listing(others(ids, rows)))
}
