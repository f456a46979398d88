//! What the gene-set analyses share.
