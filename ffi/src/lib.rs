//! The C ABI, from which `include/samestep.h` is generated.
//!
//! This crate is not a Rust interface, and its Rust names may change. Games depend on `samestep`.
#![allow(unsafe_code)]
#![allow(non_camel_case_types, reason = "types bear their C names")]
#![allow(clippy::missing_safety_doc, reason = "the header states one contract for every export")]

mod arguments;
mod bot;
mod builder;
mod cache;
mod client;
mod defaults;
mod definition;
mod drawing;
pub mod files;
mod frame;
mod handlers;
mod jobs;
mod last_error;
mod list;
mod lockstep;
mod math;
mod migration;
mod new_units;
mod parallel;
mod physics;
mod presentation;
mod profiler;
#[cfg(feature = "quic")]
mod quic;
mod read;
mod recorder;
mod reflection;
mod replay;
mod rts;
mod saving;
mod scenario;
mod scenario_keys;
mod scenario_nodes;
mod scripts;
mod settings;
mod setup;
mod sim;
mod spatial;
mod status;
mod step;
mod systems;
mod tick;
mod types;
mod view;
mod viewer;

pub use arguments::{ss_span, ss_user};
pub use bot::*;
pub use builder::*;
pub use cache::*;
pub use client::*;
pub use defaults::*;
pub use definition::*;
pub use drawing::*;
pub use frame::*;
pub use handlers::*;
pub use jobs::*;
pub use last_error::ss_last_error;
pub use list::*;
pub use lockstep::*;
pub use math::*;
pub use migration::*;
pub use new_units::*;
pub use parallel::*;
pub use physics::*;
pub use presentation::*;
pub use profiler::*;
#[cfg(feature = "quic")]
pub use quic::*;
pub use read::*;
pub use recorder::*;
pub use reflection::*;
pub use replay::*;
pub use rts::*;
pub use saving::*;
pub use scenario::*;
pub use scenario_keys::*;
pub use scenario_nodes::*;
pub use scripts::*;
pub use settings::*;
pub use setup::*;
pub use sim::*;
pub use spatial::*;
pub use status::*;
pub use step::*;
pub use systems::*;
pub use tick::*;
pub use types::*;
pub use view::*;
pub use viewer::*;
