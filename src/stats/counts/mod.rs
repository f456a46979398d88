//! Tests that take read counts as they are.
