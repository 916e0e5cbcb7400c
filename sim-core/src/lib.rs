//! Deterministic maths, entities, systems, commands and render frames.
//!
//! A [`Builder`] collects a game and freezes it into a [`Definition`]. A [`Simulation`] plays one
//! match of it: commands go in, and hashes and [`Frame`]s come out. Only systems, through a
//! [`Tick`] or a [`Step`], can change state.
//!
//! ```
//! use samestep_core::math::{Transform, Vector};
//! use samestep_core::{Builder, Player, Setup, Simulation, fx, record};
//!
//! record! { struct Velocity = "demo.velocity" { value: Vector } }
//!
//! let mut game = Builder::new();
//! game.start_system("demo.spawn", |tick| {
//!     let unit = tick.spawn(Player(1));
//!     tick.add(unit, Transform::default());
//!     tick.add(unit, Velocity { value: Vector::new(fx!(2), fx!(0), fx!(0)) });
//! });
//! game.parallel_system::<(&mut Transform, &Velocity)>("demo.move", |step, (at, velocity)| {
//!     at.position += velocity.value * step.dt();
//! });
//! let game = game.freeze()?;
//!
//! let mut ours = Simulation::new(&game, Setup::new(7, 1))?;
//! let mut theirs = Simulation::new(&game, Setup::new(7, 1))?;
//! theirs.set_threads(4);
//! ours.step()?;
//! theirs.step()?;
//! assert_eq!(ours.hash(), theirs.hash());
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
#![deny(clippy::float_arithmetic)]

#[cfg(not(target_endian = "little"))]
compile_error!(
    "Samestep supports little-endian targets only: state is hashed as it lies in memory"
);

mod bot;
mod entity;
mod error;
mod format;
mod game;
mod held;
mod input;
mod jobs;
pub mod math;
pub mod parallel;
mod reflect;
mod render;
mod replay;
mod runner;
mod saved;
mod simulation;
mod storage;

#[doc(hidden)]
pub use bytemuck as __bytemuck;
pub use samestep_config as config;

pub use bot::{Bot, BotTurn};
pub use entity::{Entity, MAX_ENTITIES, MAX_PLAYERS, Player, Subject};
pub use error::{AccessError, FormatError, SimError};
pub use format::{MAX_SNAPSHOT_BYTES, MAX_TICK_INPUT_BYTES};
pub use game::access::{
    Area, Batch, ChangeMark, Chunk, ListMut, Query, RawType, ReadOnly, Row, Spawn, Step, Stream,
    Term, Tick, TypeClaim, View,
};
pub use game::definition::{
    Builder, Definition, Kind, LocalSetting, Phase, Setting, SettingType, System, TextSetting,
};
pub use game::presentation::{
    Audience, Canvas, DrawError, Drawing, DrawnShape, FrameBuffer, MAX_DRAWN_SHAPES,
    MAX_LABEL_BYTES, Sighting,
};
pub use game::probe::{Probe, Stage, StageKind};
pub use game::setup::{Seat, Setup};
pub use game::world::cache::{Cache, CacheMut, CacheRef};
pub use game::world::spatial::Neighbor;
pub use game::world::timers::Timer;
pub use input::{
    Command, DefaultInput, IssuedCommand, MAX_COMMAND_ENTITIES, Message, Presence, PresenceChanged,
    RejectReason, Rejected, TickInput,
};
pub use jobs::{Jobs, MAX_THREADS};
pub use reflect::{Bool, Record, Ref, Reflect};
pub use render::{Correction, EventStatus, FloatTransform, Frame, FrameEvent, Pose, Viewer};
pub use replay::{Recorder, Replay, ReplayError, ReplayHeader};
pub use saved::{
    Comparison, DesyncNotes, Draws, LoadError, Loaded, Migration, SavedSnapshot, SavedValue,
    SectionSummary, Snapshot, StateDifference,
};
pub use simulation::Simulation;

pub use storage::{Edition, RawList};

// For the library's other crates, and outside the compatibility promise.
#[doc(hidden)]
pub use error::panic_message;
#[doc(hidden)]
pub use game::access::{Run, Walk};
#[doc(hidden)]
pub use held::{HeldQueue, TapDetector, Undoes};
#[doc(hidden)]
pub use render::{Reconciler, Smoother};
