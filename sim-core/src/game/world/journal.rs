//! What an [attempt](crate::Tick::attempt) has overwritten, so that it can be put back.

use std::collections::BTreeSet;

use super::state::State;
use super::timers::Timers;
use crate::entity::Player;
use crate::game::definition::{Kind, Rules};
use crate::storage::{Bits, Column};

/// A location that is about to be written. Types are identified by their slots.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Place {
    Row { slot: usize, index: usize },
    Column(usize),
    List { slot: usize, list: usize },
    Singleton(usize),
    PlayerSingleton(usize),
    Timers,
}

pub(crate) enum Change {
    /// `None` for a row that was absent.
    Bytes(Place, Option<Vec<u8>>),
    Column(usize, Box<Column>),
    Timers(Timers),
    Spawned {
        index: usize,
        is_new_index: bool,
    },
    Destroyed(usize),
    Owner(usize, Player),
    Teleported(usize),
}

/// It records only during an attempt, so other code pays one branch per write.
#[derive(Default)]
pub(crate) struct Journal {
    pub(crate) is_kept: bool,
    pub(crate) changes: Vec<Change>,
    /// What the innermost attempt has copied already.
    pub(crate) copied: BTreeSet<Place>,
}

impl Journal {
    #[inline]
    pub(crate) fn note(&mut self, change: Change) {
        if self.is_kept {
            self.changes.push(change);
        }
    }

    #[cold]
    pub(crate) fn copy(&mut self, place: Place, state: &State, rules: &Rules) {
        if !self.copied.insert(place) {
            return;
        }
        let bytes = |old: Option<&[u8]>| Change::Bytes(place, old.map(<[u8]>::to_vec));
        self.changes.push(match place {
            Place::Row { slot, index } => bytes(state.columns[slot].get(index)),
            Place::List { slot, list } => bytes(Some(state.lists[slot].get(list))),
            Place::Singleton(slot) => bytes(Some(&state.singletons[slot])),
            Place::PlayerSingleton(slot) => bytes(Some(&state.player_singletons[slot])),
            Place::Column(slot) => {
                let mut old = Column::new(rules.catalogue(Kind::Component).schema(slot));
                old.copy_from(&state.columns[slot]);
                Change::Column(slot, Box::new(old))
            }
            Place::Timers => {
                let mut old = Timers::new(rules);
                old.copy_from(&state.timers);
                Change::Timers(old)
            }
        });
    }

    /// Undoes all changes but the first `kept`, the latest first.
    pub(crate) fn undo(&mut self, kept: usize, state: &mut State, teleported: &mut Bits) {
        for change in self.changes.drain(kept..).rev() {
            match change {
                Change::Bytes(place, old) => put_back(state, place, old.as_deref()),
                Change::Column(slot, old) => {
                    state.columns[slot].copy_from(&old);
                    // The system may still hold pointers that it took during the attempt.
                    state.columns[slot].open_all();
                }
                Change::Timers(old) => state.timers = old,
                Change::Spawned { index, is_new_index } => {
                    state.entities.unspawn(index, is_new_index);
                }
                Change::Destroyed(index) => state.entities.revive(index),
                Change::Owner(index, owner) => state.entities.set_owner(index, owner),
                Change::Teleported(index) => teleported.remove(index),
            }
        }
    }
}

fn put_back(state: &mut State, place: Place, old: Option<&[u8]>) {
    match (place, old) {
        (Place::Row { slot, index }, Some(old)) => {
            state.columns[slot].insert(index).copy_from_slice(old);
        }
        (Place::Row { slot, index }, None) => {
            if state.columns[slot].remove(index) {
                state.columns[slot].wipe(index);
            }
        }
        (Place::List { slot, list }, Some(old)) => {
            let refilled = state.lists[slot].edit(list, 1).splice(0..usize::MAX, old);
            refilled.expect("the list has held these bytes");
        }
        (Place::Singleton(slot), Some(old)) => state.singletons[slot].assign(old),
        (Place::PlayerSingleton(slot), Some(old)) => state.player_singletons[slot].assign(old),
        _ => unreachable!("no other place is copied as bytes"),
    }
}
