//! Optional real-time strategy modules: maps, unit types, paths, crowds, orders, fog and combat.
//!
//! ```
//! use samestep_core::math::Vector2;
//! use samestep_core::{Builder, Player, Setup, Simulation, fx};
//! use samestep_rts::{Map, Order, StartingUnits, Unit, UnitType};
//!
//! let mut game = Builder::new();
//! samestep_rts::install(&mut game);
//! let scout = game.row("scout", UnitType { radius: fx!(0.4), speed: fx!(4.5), ..UnitType::default() });
//!
//! let mut setup = Setup::new(7, 1);
//! Map::parse("type octile\nheight 3\nwidth 7\nmap\n...@...\n...@...\n.......")?.add_to(&mut setup);
//! let at = Vector2::new(fx!(1), fx!(1));
//! setup.set_part(&[StartingUnits { at, unit_type: scout, count: 2, player: 1, group: 0 }]);
//!
//! let mut simulation = Simulation::new(&game.freeze()?, setup)?;
//! let units: Vec<_> = simulation.view().iter::<&Unit>().map(|(unit, _)| unit).collect();
//! simulation.submit(Player(1), Order::move_to(Vector2::new(fx!(6), fx!(1))), &units)?;
//! simulation.step()?;
//! assert!(samestep_rts::destination(&simulation.view(), units[0]).is_some());
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
#![deny(clippy::float_arithmetic)]

mod abilities;
mod buffers;
mod buildings;
mod cloak;
mod combat;
mod crowd;
mod drawings;
mod footing;
mod ground;
mod ground_keys;
mod ground_triggers;
mod length;
mod limits;
mod map;
mod migration;
mod modifiers;
mod modules;
mod movement;
mod navigation;
mod order_keys;
mod orders;
mod prefetch;
mod queries;
mod scenario;
mod spawning;
mod triggers;
mod units;
mod vision;
mod weapon;
mod weapon_keys;

pub use samestep_scenario::{
    Plan, PrivateMessage, ScenarioError, TriggerMessage, Victory, add_trigger_action,
    add_trigger_function, install_triggers, set_triggers, trigger_messages, units_in_group,
};

// What a module makes public is public here, so that a new record needs no line in this file.
pub use crate::abilities::*;
pub use crate::buildings::*;
pub use crate::cloak::*;
pub use crate::combat::*;
pub use crate::map::*;
pub use crate::modifiers::*;
pub use crate::modules::{Modules, install, install_only};
pub use crate::movement::*;
pub use crate::orders::*;
pub use crate::queries::*;
pub use crate::scenario::*;
pub use crate::spawning::*;
pub use crate::units::*;
pub use crate::vision::*;
pub use crate::weapon::*;

// For the library's other crates, and outside the compatibility promise.
#[doc(hidden)]
pub use samestep_scenario::{
    Expectation, TriggerReport, TriggerStatus, When, add_trigger_action_bytes,
    add_trigger_function_bytes,
};

#[doc(hidden)]
pub use crate::crowd::{Agent, Crowd};
#[doc(hidden)]
pub use crate::ground::Pathfinder;
