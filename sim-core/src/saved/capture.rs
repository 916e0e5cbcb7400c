//! From a world's state to a saved snapshot.

use std::sync::Arc;

use super::section::{STATE_KINDS, Section};
use super::{Origin, SavedSnapshot};
use crate::entity::Player;
use crate::game::definition::{Definition, Kind};
use crate::game::probe::Stage;
use crate::game::setup::Setup;
use crate::game::world::Environment;
use crate::game::world::state::State;
use crate::storage::{Bits, Lists};

impl SavedSnapshot {
    /// In the middle of a tick, what has been destroyed or has finished is left out.
    pub(crate) fn capture(definition: &Definition, setup: &Arc<Setup>, state: &State) -> Self {
        let rules = definition.rules();
        let alive = Bits::from_words(state.entities.alive().used_words().to_vec());
        let owners = state.entities.owners().iter().enumerate();
        let owner = |(index, &owner)| if alive.contains(index) { owner } else { Player::NOBODY };
        let mut sections = Vec::new();
        for kind in STATE_KINDS {
            for (slot, schema) in rules.catalogue(kind).schemas().enumerate() {
                let mut section = Section::new(kind, schema.id(), schema.ty().clone());
                fill(&mut section, state, slot);
                sections.push(section);
            }
        }
        Self {
            origin: Origin::Game(definition.clone()),
            setup: setup.clone(),
            tick: state.header.tick,
            hash: state.hash(rules),
            generations: state.entities.generations().to_vec(),
            owners: owners.map(owner).collect(),
            alive,
            next_timer: state.timers.next_id(),
            sections,
            desync: None,
        }
    }
}

impl Stage<'_> {
    /// The state, to [compare](SavedSnapshot::compare). A match cannot resume from it.
    #[doc(hidden)]
    pub fn save(&mut self) -> SavedSnapshot {
        let (Environment { definition, setup, .. }, state) = self.tidy_state();
        SavedSnapshot::capture(definition, setup, state)
    }
}

fn fill(section: &mut Section, state: &State, slot: usize) {
    let Section { holders, lengths, values, row_size, .. } = section;
    let alive = state.entities.alive();
    match section.kind {
        Kind::Component => {
            let column = &state.columns[slot];
            let indices = column.present().iter().filter(|&index| alive.contains(index));
            holders.extend(indices.map(|index| index as u32));
            values.reserve_exact(holders.len() * *row_size);
            for &index in &*holders {
                values.extend_from_slice(column.get(index as usize).unwrap_or_default());
            }
        }
        Kind::List => {
            let lists = &state.lists[slot];
            let is_dying = |list| Lists::entity_index(list).is_some_and(|at| !alive.contains(at));
            for list in lists.filled_slots().filter(|&list| !is_dying(list)) {
                holders.push(list as u32);
                lengths.push((lists.get(list).len() / *row_size) as u32);
                values.extend_from_slice(lists.get(list));
            }
        }
        Kind::Singleton => values.extend_from_slice(&state.singletons[slot]),
        Kind::PlayerSingleton => values.extend_from_slice(&state.player_singletons[slot]),
        Kind::Stream => values.extend_from_slice(bytemuck::bytes_of(&state.streams[slot])),
        _ => {
            let rows = state.timers.table_bytes(slot).chunks_exact(*row_size).enumerate();
            let running = rows.filter(|&(row, _)| state.timers.head((slot, row)).due_tick != 0);
            running.for_each(|(_, row)| values.extend_from_slice(row));
        }
    }
}
