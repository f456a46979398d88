//! Works that several analyses cite.

pub const BENJAMINI_HOCHBERG: &str = "Benjamini Y, Hochberg Y (1995). Controlling the false \
    discovery rate. Journal of the Royal Statistical Society B 57:289-300.";

pub const SMYTH: &str = "Smyth GK (2004). Linear models and empirical Bayes methods for assessing \
    differential expression in microarray experiments. Statistical Applications in Genetics and \
    Molecular Biology 3:3.";

pub const LAW: &str = "Law CW, Chen Y, Shi W, Smyth GK (2014). voom: precision weights unlock \
    linear model analysis tools for RNA-seq read counts. Genome Biology 15:R29.";
