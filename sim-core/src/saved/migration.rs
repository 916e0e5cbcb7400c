//! What modules do when a snapshot is loaded: check it, and bring it up to date.

use std::cell::{OnceCell, RefCell};
use std::collections::BTreeMap;
use std::sync::Arc;

use samestep_config::{ConfigError, Difference, Entry, Manifest, Schema, Value};

use super::SavedSnapshot;
use crate::error::FormatError;
use crate::game::access::{Tick, View};
use crate::game::definition::{Builder, Definition};
use crate::game::world::state::State;
use crate::game::world::{Environment, World, contain_panic};
use crate::saved::Snapshot;

type Check = dyn Fn(&View<'_>) -> Result<(), String> + Send + Sync;
type Migrate = dyn Fn(&mut Tick<'_>, &Migration<'_>) + Send + Sync;

/// A game's hooks for checking and migrating snapshots.
#[derive(Default)]
struct Loading {
    checks: Vec<Box<Check>>,
    migrations: BTreeMap<String, Box<Migrate>>,
}

impl Builder {
    /// Calls `check` on every snapshot that is loaded or migrated, before any
    /// [migration](Self::on_migrate). It returns the reason if the snapshot must be refused. It
    /// must accept every state that a match can reach.
    pub fn check_on_load(
        &mut self,
        check: impl Fn(&View<'_>) -> Result<(), String> + Send + Sync + 'static,
    ) {
        self.extension::<Loading>().checks.push(Box::new(check));
    }

    /// Calls `migrate` on each snapshot from another version of the game, after its values are
    /// converted to the current types. Migrations run in the order of their IDs. Call
    /// [`Tick::fail`] to refuse the snapshot.
    pub fn on_migrate(
        &mut self,
        id: &str,
        migrate: impl Fn(&mut Tick<'_>, &Migration<'_>) + Send + Sync + 'static,
    ) {
        if self.extension::<Loading>().migrations.insert(id.to_owned(), Box::new(migrate)).is_some()
        {
            self.record(Err(ConfigError::new(
                id,
                "duplicate ID: this migration is declared twice",
            )));
        }
    }
}

/// What a [migration](Builder::on_migrate) knows of the snapshot's game, and of this one.
pub struct Migration<'a> {
    game: &'a Definition,
    saved: &'a SavedSnapshot,
    differences: &'a [Difference],
    rows: OnceCell<BTreeMap<&'a str, Vec<&'a Entry>>>,
    notes: RefCell<Vec<String>>,
}

impl<'a> Migration<'a> {
    /// The game that the snapshot is loaded into.
    pub fn game(&self) -> &'a Definition {
        self.game
    }

    /// The snapshot as it was saved, with the types and fields that this game has dropped.
    pub fn saved(&self) -> &'a SavedSnapshot {
        self.saved
    }

    /// The revision that a module had in the snapshot's game; `None` if that lacked the module.
    pub fn saved_revision(&self, module: &str) -> Option<u32> {
        let is_it = |it: &&Entry| it.id == module && matches!(&*it.kind, "module" | "library");
        self.saved.manifest().entries().iter().find(is_it)?.value.parse().ok()
    }

    /// Whether any row of content differs between the two games.
    pub fn has_content_changed(&self) -> bool {
        self.differences.iter().any(|difference| difference.kind == "content")
    }

    /// A row as the snapshot's game had it, in the table's present layout. A field that is new, or
    /// whose value does not fit, takes its default, as its copies in state do.
    pub fn saved_row(&self, table: &Schema, name: &str) -> Option<Vec<u8>> {
        let rows = self.rows.get_or_init(|| content_by_row(self.saved.manifest()));
        let renames = &self.game.rules().renames;
        let mut ids = [table.id()].into_iter().chain(renames.earlier_ids(table.id()));
        let mut row = table.default_value().to_vec();
        for Entry { field, value, .. } in ids.find_map(|id| rows.get(&*format!("{id}.{name}")))? {
            let place = table.ty().locate(&renames.present_path(table.id(), field));
            if let Some((offset, ty)) = place.ok().filter(|_| !field.is_empty()) {
                ty.write("", &Value::Text(value.clone()), &mut row[offset..]).ok();
            }
        }
        Some(row)
    }

    /// Adds a line to [the report](crate::Loaded::changes).
    pub fn note(&self, line: impl Into<String>) {
        self.notes.borrow_mut().push(line.into());
    }
}

impl Snapshot {
    /// A copy of the match with new rows in one part of its set-up, which makes it a different
    /// match. `update` adapts the state to the new rows, or returns why it cannot.
    pub fn with_setup_part(
        &self,
        id: &str,
        rows: &[u8],
        update: impl FnOnce(&mut Tick<'_>) -> Result<(), String>,
    ) -> Result<Self, String> {
        let (definition, mut setup) = (self.definition.clone(), self.setup().clone());
        setup.set_part_bytes(id, rows);
        setup.conform(&definition).map_err(|error| error.to_string())?;
        let mut world = World::new(State::new(definition.rules(), &setup));
        world.state.copy_from(&self.state);
        world.state.header.setup_hash = setup.hash();
        let environment = Environment::new(&definition, Arc::new(setup), 1);
        contain_panic(&environment.failure, || {
            let updated = update(&mut Tick::new(&environment, &mut world));
            updated.unwrap_or_else(|cause| environment.failure.raise(cause));
        });
        world.state.end_tick(definition.rules());
        let amended = Self { definition, setup: environment.setup, state: world.state };
        environment.failure.take().map_or(Ok(amended), Err)
    }

    /// Runs the checks, and the migrations unless `saved` is of the same game.
    pub(super) fn run_load_hooks(
        self,
        saved: &SavedSnapshot,
        differences: &[Difference],
        changes: &mut Vec<String>,
    ) -> Result<Self, FormatError> {
        let Self { definition, setup, state } = self;
        let environment = Environment::new(&definition, Arc::clone(&setup), 1);
        let (mut world, none) = (World::new(state), Loading::default());
        let loading = definition.extension().unwrap_or(&none);
        contain_panic(&environment.failure, || {
            let tick = &mut Tick::new(&environment, &mut world);
            if let Err(cause) = loading.checks.iter().try_for_each(|check| check(tick)) {
                return environment.failure.raise(cause);
            } else if is_same_game(differences) {
                return;
            }
            let (rows, notes) = Default::default();
            let migration = Migration { game: &definition, saved, differences, rows, notes };
            loading.migrations.values().for_each(|migrate| migrate(tick, &migration));
            changes.extend(migration.notes.into_inner());
            tick.state_mut().tidy(definition.rules());
        });
        match environment.failure.take() {
            Some(cause) => Err(FormatError::Inconsistent(cause)),
            None => Ok(Self { definition, setup, state: world.state }),
        }
    }
}

pub(super) fn is_same_game(differences: &[Difference]) -> bool {
    differences.iter().all(|difference| difference.kind == "source")
}

fn content_by_row(manifest: &Manifest) -> BTreeMap<&str, Vec<&Entry>> {
    let mut rows: BTreeMap<_, Vec<_>> = BTreeMap::new();
    for entry in manifest.entries().iter().filter(|entry| entry.kind == "content") {
        rows.entry(&*entry.id).or_default().push(entry);
    }
    rows
}
