//! Optional real-time strategy modules: maps, unit types, paths and crowds.
//!
//! ```
//! use samestep_core::math::Vector2;
//! use samestep_core::{Builder, Player, Setup, Simulation, fx};
//! use samestep_rts::{Map, Move, StartingUnits, Unit, UnitType};
//!
//! let mut game = Builder::new();
//! samestep_rts::install(&mut game);
//! let scout = game.row("scout", UnitType { radius: fx!(0.4), speed: fx!(4.5), ..UnitType::default() });
//!
//! let mut setup = Setup::new(7, 1);
//! Map::parse("type octile\nheight 3\nwidth 7\nmap\n...@...\n...@...\n.......")?.add_to(&mut setup);
//! let at = Vector2::new(fx!(1), fx!(1));
//! setup.set_part(&[StartingUnits { at, unit: scout, count: 2, player: 1, group: 0 }]);
//!
//! let mut simulation = Simulation::new(&game.freeze()?, setup)?;
//! let units: Vec<_> = simulation.view().iter::<&Unit>().map(|(unit, _)| unit).collect();
//! simulation.submit(Player(1), Move { target: Vector2::new(fx!(6), fx!(1)) }, &units)?;
//! simulation.step()?;
//! assert!(samestep_rts::destination(&simulation.view(), units[0]).is_some());
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
#![deny(clippy::float_arithmetic)]

mod crowd;
mod ground;
mod length;
mod limits;
mod map;
mod movement;
mod parallel;
mod scenario;
mod units;
mod vision;

use samestep_core::Builder;

pub use crate::crowd::{Agent, Crowd};
pub use crate::ground::Pathfinder;
pub use crate::map::{Map, MapCell, MapError, MapSize, Obstacle, Terrain};
pub use crate::movement::{Arrived, Move, Mover, Stop, destination, move_units, stop_units};
pub use crate::scenario::{Plan, Scenario, ScenarioError};
pub use crate::units::{StartingUnits, Unit, UnitType, spawn_unit, spawn_units};

pub use crate::vision::{
    Fog, FogGrid, FogTexture, FogWord, Landmark, LastSeen, Sight, has_explored, sees_entity,
    sees_point,
};

/// Adds the modules `rts.map`, `rts.units` and `rts.movement`, unless the game has them.
pub fn install(game: &mut Builder) {
    if !game.has_module(movement::MODULE) {
        map::install(game);
        units::install(game);
        movement::install(game);
        vision::install(game);
    }
}
