//! Deterministic maths, entities, systems, commands and render frames.
#![deny(clippy::float_arithmetic)]

#[cfg(not(target_endian = "little"))]
compile_error!(
    "Samestep supports little-endian targets only: state is hashed as it lies in memory"
);

pub mod math;
