//! Optional real-time strategy modules.
#![deny(clippy::float_arithmetic)]
