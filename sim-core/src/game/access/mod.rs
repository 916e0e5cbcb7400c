//! The ways into a world: a [`View`] reads, a [`Tick`] also writes, and a [`Step`] writes one entity.

mod attempt;
mod batch;
mod changes;
mod chunk;
mod claim;
mod effects;
mod find;
mod list;
mod query;
mod raw_tick;
mod raw_view;
mod row;
mod step;
mod tick;
mod view;
mod walk;

pub use batch::{Batch, Run};
pub(crate) use batch::{Lane, apply_effects, run_parallel};
pub(crate) use changes::ChangeLog;
pub use changes::ChangeMark;
pub use chunk::Chunk;
pub use claim::{RawType, TypeClaim};
pub(crate) use effects::deliver;
pub use find::Area;
pub use list::ListMut;
pub(crate) use query::Selection;
pub use query::{Query, ReadOnly, Term};
pub use row::Row;
pub use step::{Spawn, Step, Stream};
pub use tick::Tick;
pub use view::View;
pub(crate) use view::{Hold, Scope};
pub use walk::Walk;

use crate::error::AccessError;
use crate::reflect::Record;

/// Absence is an ordinary answer. Anything else is a mistake in the game's code, and the panic
/// stops the match with a message that names the system.
#[inline]
fn if_present<T: Record, R>(outcome: Result<R, AccessError>) -> Option<R> {
    match outcome {
        Ok(value) => Some(value),
        Err(error) if error.is_absence() => None,
        Err(error) => misuse(T::ID, error),
    }
}

/// As [`if_present`], for reads: a type from a module that is not installed is simply absent.
#[inline]
pub(crate) fn if_known<T: Record, R>(outcome: Result<R, AccessError>) -> Option<R> {
    match outcome {
        Err(AccessError::Unregistered) => None,
        outcome => if_present::<T, R>(outcome),
    }
}

#[cold]
#[track_caller]
pub(crate) fn misuse(id: &str, error: AccessError) -> ! {
    panic!("{id}: {error}")
}
