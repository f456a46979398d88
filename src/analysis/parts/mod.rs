//! Figures and steps that several analyses share.

pub mod annotation;
pub mod clustering;
pub mod combat;
pub mod gene_heatmap;
pub mod gene_plot;
pub mod listed_genes;
pub mod model;
pub mod p_values;
pub mod references;
pub mod second_cohort;
pub mod sets;
pub mod volcano;
