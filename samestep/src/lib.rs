//! Deterministic fixed-point simulation for lockstep games.
//!
//! A [`Builder`] collects a game and freezes it into a [`Definition`]. A [`Simulation`] plays one
//! match of it: commands go in, and hashes and [`Frame`]s come out. Only systems, through a
//! [`Tick`] or a [`Step`], can change state.
//!
//! ```
//! use samestep::math::{Transform, Vector};
//! use samestep::{Builder, Player, Setup, Simulation, fx, record};
//!
//! record! { struct Velocity = "demo.velocity" { value: Vector } }
//!
//! let mut game = Builder::new();
//! game.start_system("demo.spawn", |tick| {
//!     let ball = tick.spawn(Player(1));
//!     tick.add(ball, Transform::default());
//!     tick.add(ball, Velocity { value: Vector::X * fx!(2) });
//! });
//! game.parallel_system::<(&mut Transform, &Velocity)>("demo.move", |step, (at, velocity)| {
//!     at.position += velocity.value * step.dt();
//! });
//!
//! let mut simulation = Simulation::new(&game.freeze()?, Setup::new(7, 1))?;
//! simulation.step()?;
//! assert!(simulation.view().iter::<&Transform>().all(|(_, at)| at.position.x > fx!(0)));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! What these pages show keeps working in later releases. Items that are hidden from them serve the
//! library's own crates, and may change. So may the implementations of `serde`'s traits.

pub use samestep_core::{
    AccessError, Area, Audience, Batch, Bool, Bot, BotTurn, Builder, Cache, CacheMut, CacheRef,
    Chunk, Command, Comparison, Correction, DefaultInput, Definition, DesyncNotes, Draws, Entity,
    EventStatus, FloatTransform, FormatError, Frame, FrameBuffer, FrameEvent, IssuedCommand, Jobs,
    ListMut, LoadError, Loaded, LocalSetting, MAX_COMMAND_ENTITIES, MAX_ENTITIES, MAX_PLAYERS,
    MAX_SNAPSHOT_BYTES, MAX_THREADS, MAX_TICK_INPUT_BYTES, Message, Neighbor, Phase, Player, Pose,
    Presence, PresenceChanged, Probe, Query, ReadOnly, Record, Recorder, Ref, Reflect,
    RejectReason, Rejected, Replay, ReplayError, ReplayHeader, Row, SavedSnapshot, Seat, Setting,
    SettingType, Setup, Sighting, SimError, Simulation, Snapshot, Spawn, Stage, StageKind,
    StateDifference, Step, Stream, Subject, System, TextSetting, Tick, TickInput, Timer, View,
    Viewer, enumeration, fx, record,
};
pub use samestep_core::{
    Canvas, DrawError, Drawing, DrawnShape, MAX_DRAWN_SHAPES, MAX_LABEL_BYTES,
};

pub mod config {
    //! The manifest that peers compare, and the keys of stable IDs.

    pub use samestep_core::config::{ConfigError, Difference, Fingerprint, Key, Manifest, Refusal};
    pub use samestep_core::config::{Field, Integer, Leaf, Schema, Type, Value};
}

pub mod math {
    //! Fixed-point numbers, geometry and random numbers.
    //!
    //! Nothing here fails: overflow saturates and an undefined result is zero, the same in every
    //! build. `docs/maths.md` gives each function's error bound and edge results.

    pub use samestep_core::math::{
        Box2, Box3, Circle, Fixed, ParseFixedError, PitchYawRoll, Quaternion, Random, Segment,
        Squared, Transform, Vector, Vector2, ascii, fx, ticks_for,
    };
}

pub mod lockstep {
    //! Multiplayer as two state machines without I/O: bytes and time go in, bytes and events come out.
    //!
    //! An [`Authority`] orders commands and closes ticks, but never simulates. Each [`Client`] owns a
    //! simulation and steps it on the closed ticks. Time is a `Duration` since any fixed moment.

    pub use samestep_lockstep::{
        Authority, AuthorityEvent, Channel, Client, ClientEvent, ClientOptions, ClientRecorder,
        ClientStatus, Conditions, Connection, Desync, Evidence, LinkOptions, MatchOptions, Origin,
        Pacing, Packet, Reason, Recorded, RequestError, Rights, SeatClaim, SimulatedNetwork,
        SyncOptions, SyncReport, Token, Traffic, sync_check,
    };

    #[cfg(feature = "quic")]
    pub mod quic {
        //! The transport over QUIC: a [`RelayLink`] carries a client, and a [`Relay`] serves many
        //! matches. Both are polled, and start no thread.

        pub use samestep_lockstep::quic::{
            Identity, Lateness, MAX_NAME_BYTES, MAX_TICKET_BYTES, QuicError, Relay, RelayEvent,
            RelayLink, RelayLinkOptions, RelayOptions, RelayStats, Ticket, TicketRole,
            TicketSigner, TicketVerifier, Trust,
        };
    }
}

pub mod module {
    //! What a module of your own needs besides a [`Builder`](crate::Builder). The library's modules
    //! use nothing else.
    //!
    //! - Keys in scenario files: [`add_scenario_key`].
    //! - Words for triggers: [`add_trigger_member`], [`set_units`], and the actions and functions of
    //!   [`rts`](crate::rts::add_trigger_action), which need no strategy module.
    //! - Hooks for new units: [`on_new_unit`](crate::rts::on_new_unit). A module offers hooks of its
    //!   own through [`Builder::extension`](crate::Builder::extension).
    //! - Saved state: [`check_on_load`](crate::Builder::check_on_load),
    //!   [`on_migrate`](crate::Builder::on_migrate) and [`renamed_type`](crate::Builder::renamed_type).
    //! - Caches that follow a system's writes: [`changed_since`](crate::View::changed_since).
    //! - Caches that skip what has stood still since an earlier tick: [`Chunk::edition`](crate::Chunk::edition).
    //! - Work on several threads within a serial system: [`parallel`].
    //! - Types that are known only at run time: their [`Schema`](crate::config::Schema), and the methods named `…_bytes`.

    pub use samestep_core::config::{
        Config, Digest, Entry, Registry, Setting as DeclaredSetting, SettingValue, Table,
        suggestion,
    };
    pub use samestep_core::{
        ChangeMark, Edition, Kind, Migration, RawList, RawType, SavedValue, SectionSummary, Term,
        TypeClaim, parallel,
    };
    pub use samestep_rts::Strategy;
    pub use samestep_scenario::{
        Actors, Expectation, Fault, Library, MemberValue, Node, OptionalModule, OrderTarget,
        OrderVerb, PlanDraft, Scenario as ScenarioOf, ScenarioKey, TRIGGERS_START_SYSTEM,
        TriggerOrder, TriggerReport, TriggerStatus, UnitTypeKey, Units, When, add_scenario_key,
        add_trigger_action_bytes, add_trigger_action_with_optional_group,
        add_trigger_function_bytes, add_trigger_member, check_trigger_number, decode_text,
        require_trigger_group, set_units,
    };
}

pub mod physics {
    //! Optional physics: shapes, queries, characters and rigid bodies. [`install`] adds it to a game.

    pub use samestep_physics::*;
}

pub mod rts {
    //! Optional real-time strategy modules: maps, unit types, paths, crowds, orders, fog, combat,
    //! triggers and scenario files. [`install`] adds them to a game.

    pub use samestep_rts::*;
}

pub mod scripts {
    //! Optional sandboxed scripts, saved and rolled back with the match. [`install`] adds them to a game.

    pub use samestep_scripts::*;
}
