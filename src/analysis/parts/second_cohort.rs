//! A second cohort, to which a fitted rule is applied.
