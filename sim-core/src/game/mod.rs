//! A game's rules, the world that they play in, and how its code reaches that world.
//!
//! These parts need each other: a definition holds systems, a system is given a tick, and a tick
//! reads the definition. The rest of the crate lies wholly below them or wholly above.

pub(crate) mod access;
pub(crate) mod definition;
pub(crate) mod presentation;
pub(crate) mod probe;
pub(crate) mod setup;
pub(crate) mod world;
