//! The works that the methods cite.

pub const EFRON: &str = "Efron B, Tibshirani R (2007). On testing the significance of sets of \
    genes. Annals of Applied Statistics 1:107-129.";
pub const ARREOLA: &str = "Arreola I, Han D. Comparison of gene set analysis with various score \
    transformations to test the significance of sets of genes. University of Texas at San Antonio.";
pub const SUBRAMANIAN: &str = "Subramanian A, et al. (2005). Gene set enrichment analysis: a \
    knowledge-based approach for interpreting genome-wide expression profiles. Proceedings of the \
    National Academy of Sciences 102:15545-15550.";
pub const WU: &str = "Wu D, Smyth GK (2012). Camera: a competitive gene set test accounting for \
    inter-gene correlation. Nucleic Acids Research 40:e133.";
pub const KOROTKEVICH: &str =
    "Korotkevich G, et al. (2021). Fast gene set enrichment analysis. bioRxiv 060012.";
pub const HANZELMANN: &str = "Hänzelmann S, Castelo R, Guinney J (2013). GSVA: gene set variation \
    analysis for microarray and RNA-seq data. BMC Bioinformatics 14:7.";
