//! Deterministic fixed-point simulation for lockstep games.

pub use samestep_core::*;
pub use samestep_lockstep as lockstep;
pub use samestep_rts as rts;
