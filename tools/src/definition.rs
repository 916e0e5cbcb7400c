//! How the commands get at the game.

use samestep_core::Builder;

/// Declares a game. It is called once for each definition that a command needs.
pub(crate) type Define<'a> = &'a dyn Fn(&mut Builder);
