//! Runs WebAssembly within limits. It knows nothing of the game.

mod machine;
mod metering;
mod module;

pub(crate) use self::machine::{Entry, Machine, Reply, Stop};
pub(crate) use self::module::Module;
