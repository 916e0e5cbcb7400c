//! Snapshots as files hold them: by stable ID and field name, and readable without their game.

mod bundle;
mod bytes;
mod capture;
mod compare;
mod consistency;
mod conversion;
mod inspect;
mod load;
mod migration;
mod revisions;
mod section;
mod size;
mod snapshot;

use std::sync::Arc;

use samestep_config::Manifest;

pub use bundle::DesyncNotes;
pub use compare::{Comparison, Draws, StateDifference};
pub use inspect::{SavedValue, SectionSummary};
pub use load::{LoadError, Loaded};
pub use migration::Migration;
pub(crate) use revisions::is_revision_only;
use section::Section;
pub use snapshot::Snapshot;

use crate::entity::{Entity, Player};
use crate::game::definition::Definition;
use crate::game::setup::Setup;
use crate::storage::Bits;

/// A snapshot that describes itself. It can be inspected and compared without its game, and
/// [loaded](Self::load) into that game or [migrated](Self::migrate) to a later one.
///
/// ```
/// use samestep_core::{Builder, SavedSnapshot, Setup, Simulation};
///
/// let game = Builder::new().freeze()?;
/// let mut ours = Simulation::new(&game, Setup::new(7, 2))?;
/// ours.step()?;
/// let bytes = ours.save()?.to_bytes();
///
/// let mut theirs = Simulation::new(&game, Setup::new(0, 0))?;
/// theirs.restore(&SavedSnapshot::from_bytes(&bytes)?.load(&game)?.snapshot)?;
/// assert_eq!(theirs.hash(), ours.hash());
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone)]
pub struct SavedSnapshot {
    origin: Origin,
    setup: Arc<Setup>,
    tick: u32,
    hash: u64,
    generations: Vec<u32>,
    owners: Vec<Player>,
    alive: Bits,
    next_timer: u64,
    /// In the order of [`section::STATE_KINDS`], then by ID.
    sections: Vec<Section>,
    desync: Option<Arc<DesyncNotes>>,
}

/// Where the manifest is, so that saving need not copy it.
#[derive(Clone)]
enum Origin {
    Game(Definition),
    File(Arc<Manifest>),
}

impl SavedSnapshot {
    /// The manifest of the game that saved it, with its settings and content.
    pub fn manifest(&self) -> &Manifest {
        match &self.origin {
            Origin::Game(definition) => definition.manifest(),
            Origin::File(manifest) => manifest,
        }
    }

    /// The match's set-up.
    pub fn setup(&self) -> &Setup {
        &self.setup
    }

    /// The tick after which it was taken.
    pub fn tick(&self) -> u32 {
        self.tick
    }

    /// The state hash that it was saved with. Loading checks that only if the games are the same,
    /// so compare a peer's snapshot with the agreed hash by [`Snapshot::hash`](crate::Snapshot::hash).
    pub fn hash(&self) -> u64 {
        self.hash
    }

    /// How many entities are alive.
    pub fn entity_count(&self) -> usize {
        self.alive.count()
    }

    fn handle(&self, index: usize) -> Entity {
        Entity::new(index as u32, self.generations[index])
    }
}

impl std::fmt::Debug for SavedSnapshot {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(out, "SavedSnapshot(tick {}, {:016x})", self.tick, self.hash)
    }
}
