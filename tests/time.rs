//! The analyses of sparsely sampled curves.

mod support;

mod time {
    mod analyses;
    mod awkward;
    mod cohorts;
    mod level;
    mod parts;
    mod reference;
}
