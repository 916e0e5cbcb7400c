//! The C ABI. `include/samestep.h` is generated from this crate.
#![allow(unsafe_code)]
#![allow(non_camel_case_types, reason = "types bear their C names")]
#![allow(clippy::missing_safety_doc, reason = "the header states one contract for every export")]

mod arguments;
pub mod bot;
pub mod builder;
pub mod definition;
pub mod files;
pub mod frame;
pub mod jobs;
pub mod lockstep;
pub mod math;
pub mod profiler;
#[cfg(feature = "quic")]
pub mod quic;
pub mod read;
pub mod replay;
pub mod rts;
pub mod rts_paths;
pub mod rts_vision;
pub mod saving;
pub mod scenario;
pub mod setup;
pub mod sim;
pub mod status;
pub mod step;
pub mod systems;
pub mod tick;
pub mod triggers;
pub mod types;
pub mod view;

pub use arguments::{ss_span, ss_user};
