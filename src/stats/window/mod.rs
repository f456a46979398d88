//! Statistics of sparsely sampled curves.
