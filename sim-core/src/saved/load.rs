//! From a saved snapshot to one that a simulation can restore.

use std::borrow::Cow;
use std::collections::BTreeSet;
use std::sync::Arc;

use samestep_config::{Difference, Key};

use super::SavedSnapshot;
use super::conversion::{convert, note_missing_content};
use super::migration::is_same_game;
use super::revisions::is_revision_only;
use super::section::{self, STATE_KINDS, Section};
use crate::error::{FormatError, list_differences};
use crate::format::require;
use crate::game::definition::{Definition, Kind};
use crate::game::setup::Setup;
use crate::game::world::state::State;
use crate::saved::Snapshot;
use crate::storage::{Bytes, Entities};

/// A snapshot that is ready to be restored, and a report of how it was converted.
#[non_exhaustive]
pub struct Loaded {
    /// For [`Simulation::restore`](crate::Simulation::restore).
    pub snapshot: Snapshot,
    /// How the manifests differ. The first side is the snapshot's.
    pub differences: Vec<Difference>,
    /// A line for each type or field that was dropped, is new, lost values, or was updated to match
    /// changed content.
    pub changes: Vec<String>,
}

impl Loaded {
    /// The differences and changes, a line each. There are none if the game is the same.
    pub fn report(&self) -> Vec<String> {
        let differences = self.differences.iter();
        let lines = differences.map(|difference| difference.describe("the snapshot", "this game"));
        lines.chain(self.changes.iter().cloned()).collect()
    }
}

/// Why a saved snapshot could not be loaded.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum LoadError {
    /// The snapshot is damaged or invalid.
    #[error(transparent)]
    Format(#[from] FormatError),
    /// It is from a different game, or a different version of this one. It can still be migrated.
    #[error("the snapshot is of another game: {}", list_differences(.0, "the snapshot"))]
    Mismatch(Vec<Difference>),
}

impl SavedSnapshot {
    /// Prepares it for `definition`, which may differ from its own game only in source digests and
    /// in the library: the library's revisions, and with them the library's own types.
    pub fn load(&self, definition: &Definition) -> Result<Loaded, LoadError> {
        let differences = self.manifest().compare(definition.manifest());
        if !is_revision_only(&differences, [self.manifest(), definition.manifest()]) {
            return Err(LoadError::Mismatch(differences));
        }
        self.rebuild(definition, differences)
    }

    /// Prepares it for any game, matching types by stable ID, fields by name and enums by the names
    /// of their values. What is new takes its default. The game can declare [renames](crate::Builder::renamed_type)
    /// and [migrations](crate::Builder::on_migrate) of its own.
    pub fn migrate(&self, definition: &Definition) -> Result<Loaded, LoadError> {
        self.rebuild(definition, self.manifest().compare(definition.manifest()))
    }

    fn rebuild(
        &self,
        definition: &Definition,
        differences: Vec<Difference>,
    ) -> Result<Loaded, LoadError> {
        let is_same_game = is_same_game(&differences);
        let mut loader = Loader { definition, is_same_game, changes: Vec::new() };
        let setup = loader.setup(self)?;
        let state = loader.state(self, &setup)?;
        if is_same_game {
            let hash = state.hash(definition.rules());
            require(hash == self.hash, || {
                format!("its state has hash {hash:016x}, but it claims {:016x}", self.hash)
            })?;
        }
        let snapshot = Snapshot { definition: definition.clone(), setup: Arc::new(setup), state };
        let snapshot = snapshot.run_load_hooks(self, &differences, &mut loader.changes)?;
        Ok(Loaded { snapshot, differences, changes: loader.changes })
    }
}

/// A section's slot in this game, and its rows in this game's layout.
type Converted<'a> = (usize, Cow<'a, [u8]>);

struct Loader<'a> {
    definition: &'a Definition,
    is_same_game: bool,
    changes: Vec<String>,
}

impl<'a> Loader<'a> {
    fn present_id<'s>(&self, section: &'s Section) -> &'s str
    where
        'a: 's,
    {
        self.definition.rules().renames.renamed(&section.id).unwrap_or(&section.id)
    }

    /// `None` if this game has dropped the section's type.
    fn convert<'s>(
        &mut self,
        section: &'s Section,
        players: usize,
    ) -> Result<Option<Converted<'s>>, FormatError> {
        let rows = match section.kind {
            Kind::Component => section.holders.len(),
            Kind::PlayerSingleton | Kind::Seat => players,
            Kind::Singleton | Kind::Stream => 1,
            _ => section.rows().len(),
        };
        let catalogue = self.definition.rules().catalogue(section.kind);
        let renames = &self.definition.rules().renames;
        let id = self.present_id(section);
        let slot = catalogue.slot(Key::of(id)).ok();
        let Some(slot) = slot.filter(|&slot| catalogue.schema(slot).id() == id) else {
            let name = section.kind.name();
            self.changes.push(format!("{name} {}: dropped, with {rows} values", section.id));
            return Ok(None);
        };
        let schema = catalogue.schema(slot);
        if id != section.id {
            self.changes.push(format!("{} {}: renamed to {id}", section.kind.name(), section.id));
        }
        let values = convert(section, schema, renames, rows, &mut self.changes)?;
        if !self.is_same_game {
            note_missing_content(
                self.definition,
                (section.kind, schema),
                &values,
                &mut self.changes,
            );
        }
        Ok(Some((slot, values)))
    }

    fn setup(&mut self, saved: &SavedSnapshot) -> Result<Setup, FormatError> {
        let players = saved.setup.seats().len();
        let mut setup = Setup::new(saved.setup.seed(), players as u8);
        for (seat, old) in setup.seats_mut().iter_mut().zip(saved.setup.seats()) {
            seat.team = old.team;
        }
        for section in section::of_setup(&saved.setup, saved.manifest())? {
            match self.convert(&section, players)? {
                Some((_, rows)) if section.kind == Kind::Seat && !rows.is_empty() => {
                    let values = rows.chunks(rows.len() / players);
                    let seats = setup.seats_mut().iter_mut();
                    seats.zip(values).for_each(|(seat, value)| seat.data = value.to_vec());
                }
                Some((_, rows)) => setup.set_part_bytes(self.present_id(&section), &rows),
                None => {}
            }
        }
        let conformed = setup.conform(self.definition);
        conformed.map_err(|error| FormatError::Inconsistent(format!("set-up {error}")))?;
        Ok(setup)
    }

    fn state(&mut self, saved: &SavedSnapshot, setup: &Setup) -> Result<State, FormatError> {
        let rules = self.definition.rules();
        saved.require_fits_in_memory(self.definition)?;
        let mut state = State::new(rules, setup);
        state.header.tick = saved.tick;
        state.entities = Entities::from_parts(&saved.generations, &saved.owners, &saved.alive);
        state.timers.set_next_id(saved.next_timer);
        let mut filled = BTreeSet::new();
        for section in &saved.sections {
            let id = self.present_id(section);
            require(filled.insert((section.kind, id)), || {
                format!("two of its types would become the {} {id}", section.kind.name())
            })?;
            if let Some((slot, values)) = self.convert(section, setup.seats().len())? {
                let size = rules.catalogue(section.kind).schema(slot).size();
                install(&mut state, section, (slot, size), &values)?;
            }
        }
        // Only a state from the middle of a tick has timers that are due on it. They would never fire.
        let mut stuck = Vec::new();
        state.timers.collect_due(saved.tick, &mut stuck);
        require(stuck.is_empty() || saved.tick == u32::MAX, || {
            format!("a timer is due on tick {}, which has ended", saved.tick)
        })?;
        for kind in STATE_KINDS {
            for schema in self.definition.schemas(kind) {
                let mut sections = saved.sections.iter().filter(|old| old.kind == kind);
                if !sections.any(|old| self.present_id(old) == schema.id()) {
                    self.changes.push(format!("{} {}: new", kind.name(), schema.id()));
                }
            }
        }
        Ok(state)
    }
}

/// `values` are the section's rows, in the layout of the type at `slot`, which has `size` bytes.
fn install(
    state: &mut State,
    section: &Section,
    (slot, size): (usize, usize),
    values: &[u8],
) -> Result<(), FormatError> {
    match section.kind {
        Kind::Component => {
            for (row, &index) in section.holders.iter().enumerate() {
                let value = &values[row * size..][..size];
                state.columns[slot].insert(index as usize).copy_from_slice(value);
            }
        }
        Kind::List => {
            let mut rest = values;
            for (&list, &length) in section.holders.iter().zip(&section.lengths) {
                let elements = rest.split_off(..length as usize * size).unwrap_or_default();
                let filled = state.lists[slot].edit(list as usize, size).splice(0..0, elements);
                filled.map_err(|error| {
                    FormatError::Inconsistent(format!("list {}: {error}", section.id))
                })?;
            }
        }
        Kind::Singleton => state.singletons[slot] = Bytes::new(values),
        Kind::PlayerSingleton => state.player_singletons[slot] = Bytes::new(values),
        Kind::Stream => state.streams[slot] = bytemuck::pod_read_unaligned(values),
        _ => state.timers.set_table_bytes(slot, values),
    }
    Ok(())
}
