//! The closer look at one gene.

use super::method::{Findings, Study};
use super::results::Results;
use crate::analysis::Details;
use crate::analysis::parts::annotation::of_column;
use crate::analysis::parts::gene_plot::gene_detail;

pub fn details(study: Study, _: Findings, _: Results) -> Details {
    Box::new(move |gene, _| {
        let data = &study.shown;
        let by = of_column(data.sheet.column(&study.model.column)?);
        Ok(gene_detail(data, data.expression.find_gene(gene)?, Some(&by)))
    })
}
