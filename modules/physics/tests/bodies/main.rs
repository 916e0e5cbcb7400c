//! Rigid bodies, joints and their events, through scenarios and the public calls.
#![allow(clippy::disallowed_types, reason = "closed forms are computed in floats")]

mod closed_forms;
mod determinism;
mod events;
mod impacts;
mod joints;
mod limits;
mod riders;
mod sleep;
mod stability;
mod support;
