//! From columns of the sample sheet to a linear model: what is compared, and what is allowed for.

mod checks;
mod contrast;
mod counts;
mod guesses;
mod question;
mod terms;

pub use counts::{voom_fit, with_counts};
pub use question::Question;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::data::option::{AnyColumn, CategoryColumn, NumberColumn};
use crate::data::{Factor, Notice, SampleColumn, words};
use crate::error::{Result, refuse};
use crate::prepare::Prepared;
use crate::stats::differential::{Design, TwoGroups};
use terms::Term;

/// An analysis takes these options in with `#[serde(flatten)]`.
#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct ModelOptions {
    /// # Groups
    /// The column with the groups to compare. If empty, the one column that clearly holds them.
    #[schemars(extend("guessed" = true))]
    pub group: Option<CategoryColumn>,

    /// # Reference group
    /// The group that changes are measured from. If empty, the one named like a control, or else
    /// the first.
    #[schemars(extend("levels_of" = "group", "guessed" = true))]
    pub reference: Option<String>,

    /// # Compared group
    /// Of three or more groups, the one to compare with the reference. If empty, the test is
    /// whether any of them differ.
    #[schemars(extend("levels_of" = "group"))]
    pub compare: Option<String>,

    /// # Pairs
    /// The column that says which samples belong together, such as the patient. Groups are then
    /// compared within each.
    pub pair: Option<AnyColumn>,

    /// # Adjust for
    /// Further columns to allow for, such as age or sex. Numbers enter as a straight line.
    pub covariates: Vec<AnyColumn>,

    /// # Batches
    /// Columns to allow for as categories, even where the batches are numbered.
    pub batch: Vec<CategoryColumn>,

    /// # Trend with a number
    /// Instead of comparing groups, test for a steady rise or fall with this column, such as dose.
    #[schemars(extend("advanced" = true))]
    pub trend: Option<NumberColumn>,

    /// # Contrast
    /// Any difference between groups, written with their names: (A + B)/2 - C, or (A - B) - (C - D).
    #[schemars(extend("advanced" = true))]
    pub contrast: Option<String>,
}

#[derive(Clone, Debug)]
pub struct Model {
    pub design: Design,
    pub question: Question,
    /// The name of the column that is tested.
    pub column: String,
    /// For every sample of the data, with `None` for one that is left out. A trend has one level.
    pub groups: Factor,
    /// The column of pairs, and the pairs in the same form as `groups`.
    pub pairs: Option<(String, Factor)>,
    /// The further columns that are in the design; not those that pairing already covers.
    pub adjusted_for: Vec<String>,
    /// How many of the design's first columns those take.
    pub adjusting_columns: usize,
    /// What was guessed, left out or found doubtful.
    pub notices: Vec<Notice>,
}

impl ModelOptions {
    pub fn build(&self, data: &Prepared) -> Result<Model> {
        let (sheet, mut notices) = (&data.sheet, Vec::new());
        let tested = match (&self.trend, &self.group) {
            (Some(name), _) => sheet.column(name)?,
            (None, Some(name)) => sheet.column(name)?,
            (None, None) => guesses::group_column(sheet, &mut notices)?,
        };
        let pair = self.pair.as_deref().map(|name| sheet.column(name)).transpose()?;
        let covariates = self.covariates(data, tested, pair)?;

        let needed = [tested].into_iter().chain(pair).chain(covariates.iter().map(|c| c.0));
        let samples = complete_samples(data, needed, &mut notices)?;
        let pair = pair.map(|column| Term::categories(column, &samples));
        let terms: Vec<Term> = (covariates.iter())
            .map(|&(column, is_batch)| Term::of(column, is_batch, &samples, &mut notices))
            .collect::<Result<_>>()?;
        let (tested, question) = self.question(tested, &samples, &mut notices)?;

        let sample_count = data.expression.samples.len();
        let checked = checks::assemble(samples, &tested, &question, pair.as_ref(), &terms)?;
        notices.extend(checked.notices);
        let spread_out = |term: &Term| term.for_all_samples(&checked.design.samples, sample_count);
        let mut model = Model {
            groups: spread_out(&tested),
            pairs: pair.map(|pair| (pair.name.clone(), spread_out(&pair))),
            column: tested.name,
            question,
            design: checked.design,
            adjusted_for: checked.adjusted_for,
            adjusting_columns: checked.adjusting_columns,
            notices,
        };
        model.notices.extend(guesses::pairing_notice(&model, data));
        Ok(model)
    }

    /// Each further column once, and whether it has to be read as categories.
    fn covariates<'a>(
        &self,
        data: &'a Prepared,
        tested: &SampleColumn,
        pair: Option<&SampleColumn>,
    ) -> Result<Vec<(&'a SampleColumn, bool)>> {
        // Beside a trend, the groups are one more thing to allow for.
        let groups = self.trend.as_ref().and(self.group.as_ref());
        let batches = self.batch.iter().chain(groups).map(|name| (&**name, true));
        let mut columns: Vec<(&SampleColumn, bool)> = Vec::new();
        for (name, is_batch) in batches.chain(self.covariates.iter().map(|name| (&**name, false))) {
            let column = data.sheet.column(name)?;
            if columns.iter().all(|(known, _)| known.name != column.name) {
                columns.push((column, is_batch));
            }
        }
        if columns.iter().map(|c| c.0).chain(pair).any(|column| column.name == tested.name) {
            refuse!(
                "The column \"{}\" is what is tested, so it cannot also be paired on or adjusted \
                 for. Choose it only once.",
                tested.name
            );
        }
        Ok(columns)
    }
}

/// The samples that have a value in every one of `columns`.
fn complete_samples<'a>(
    data: &Prepared,
    columns: impl Iterator<Item = &'a SampleColumn>,
    notices: &mut Vec<Notice>,
) -> Result<Vec<usize>> {
    let ids = &data.expression.samples;
    let mut samples: Vec<usize> = (0..ids.len()).collect();
    for SampleColumn { name, labels, .. } in columns {
        let left_out: Vec<&String> =
            samples.extract_if(.., |s| labels[*s].is_none()).map(|sample| &ids[sample]).collect();
        if samples.is_empty() {
            refuse!("No sample is left that has a value for \"{name}\". Do without that column.");
        }
        if !left_out.is_empty() {
            let count = words::counted(left_out.len(), "sample");
            let text = format!("The comparison leaves out {count} without a value for {name}.");
            notices.push(Notice::warning(text).listing(left_out));
        }
    }
    Ok(samples)
}

impl Model {
    /// The samples for a `method` that knows only two groups or their pairs, or what it cannot honour.
    pub fn two_groups(&self, method: &str) -> Result<TwoGroups> {
        let (name, levels) = (&self.column, &self.groups.levels);
        let wanted = match self.question {
            Question::Difference { reference, compared } => [reference, compared],
            Question::AnyDifference { .. } => refuse!(
                "{method} compares two groups, and \"{name}\" has {}: {}. Choose the group to \
                 compare with the reference, or use limma or voom to test all at once.",
                levels.len(),
                words::list(levels, "and")
            ),
            Question::Contrast { .. } | Question::Trend { .. } => refuse!(
                "{method} compares two groups, and cannot test a contrast or a trend. Use limma \
                 or voom."
            ),
        };
        self.refuse_adjustment(method)?;
        let [reference, compared] = wanted.map(|level| self.members(level));
        let Some((pair_name, pairs)) = &self.pairs else {
            return Ok(TwoGroups { reference, compared, paired: false });
        };
        let mut partners = vec![[None; 2]; pairs.levels.len()];
        for (side, samples) in [reference, compared].into_iter().enumerate() {
            for (sample, pair) in samples.into_iter().filter_map(|s| Some((s, pairs.codes[s]?))) {
                if partners[pair][side].replace(sample).is_some() {
                    refuse!(
                        "{method} needs one sample from each group in a pair, and {pair_name} {} \
                         has several that are {}. Exclude the repeats, or use limma or voom.",
                        pairs.levels[pair],
                        levels[wanted[side]]
                    );
                }
            }
        }
        let (reference, compared): (Vec<usize>, _) =
            partners.into_iter().filter_map(|[first, second]| first.zip(second)).unzip();
        if reference.is_empty() {
            refuse!("{method} needs pairs with both groups, and no {pair_name} has both.");
        }
        Ok(TwoGroups { reference, compared, paired: true })
    }

    /// Every group's samples, those of `first` first, for a `method` that knows no other term.
    pub fn independent_groups(&self, method: &str, first: usize) -> Result<Vec<Vec<usize>>> {
        self.refuse_adjustment(method)?;
        if let Some((name, _)) = &self.pairs {
            refuse!(
                "{method} can pair by {name} only between two groups. Choose the group to compare \
                 with the reference, or use limma or voom."
            );
        }
        let others = (0..self.groups.levels.len()).filter(|&level| level != first);
        Ok([first].into_iter().chain(others).map(|level| self.members(level)).collect())
    }

    fn refuse_adjustment(&self, method: &str) -> Result<()> {
        if !self.adjusted_for.is_empty() {
            refuse!(
                "{method} cannot adjust for {}. Use limma or voom, which can, or do without the \
                 adjustment.",
                words::list(&self.adjusted_for, "or")
            );
        }
        Ok(())
    }

    /// The samples in one of the groups.
    pub fn members(&self, level: usize) -> Vec<usize> {
        let samples = self.design.samples.iter().copied();
        samples.filter(|&sample| self.groups.codes[sample] == Some(level)).collect()
    }

    /// Such as "treatment, within each patient, adjusted for age and batch".
    pub fn in_words(&self) -> String {
        let mut text = self.column.clone();
        if let Some((name, _)) = &self.pairs {
            text += &format!(", within each {name}");
        }
        if !self.adjusted_for.is_empty() {
            text += &format!(", adjusted for {}", words::list(&self.adjusted_for, "and"));
        }
        text
    }

    /// As R writes it.
    pub fn formula(&self) -> String {
        let terms = self.pairs.iter().map(|(name, _)| name).chain(&self.adjusted_for);
        let terms: Vec<&str> = terms.chain([&self.column]).map(String::as_str).collect();
        format!("~ {}", terms.join(" + "))
    }
}
