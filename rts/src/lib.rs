//! Optional real-time strategy modules.
#![deny(clippy::float_arithmetic)]

mod scenario;

pub use crate::scenario::{Plan, Scenario, ScenarioError};
