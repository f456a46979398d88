//! Networks: their statistics against igraph, and the analysis on the files that people have.

mod support;

mod network {
    mod analysis;
    mod statistics;
}
