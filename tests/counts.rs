//! edgeR's tests and SAMseq against the R packages, and on data that R does not take.

mod support;

mod counts {
    pub mod cases;
    mod edger;
    mod samseq;
}
