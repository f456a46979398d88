//! Random survival forests.
