//! A game's rules, the world that they play in, and how its code reaches that world.
//!
//! These parts depend on each other: a definition holds systems, a system is given a tick, and a
//! tick reads the definition. Every other module of the crate either uses them or is used by them,
//! never both.

pub(crate) mod access;
pub(crate) mod definition;
pub(crate) mod presentation;
pub(crate) mod probe;
pub(crate) mod setup;
pub(crate) mod world;
