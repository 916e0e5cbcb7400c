//! What simulation code may not contain. `.ci/run` requires clippy to refuse every line of it.

pub fn halve(metres: f64) {}
pub fn count(units: std::collections::HashMap<u8, u8>) {}
pub fn wait(since: std::time::Instant) {}
pub fn seed(source: std::hash::RandomState) {}
