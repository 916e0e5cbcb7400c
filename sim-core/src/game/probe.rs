//! Watching a tick from outside, one piece of game code at a time.

use std::sync::Mutex;

use crate::entity::Subject;
use crate::game::access::Lane;
use crate::game::definition::{Access, Kind};
use crate::game::world::state::State;
use crate::game::world::{Environment, World, lock};
use crate::storage::chain;

/// A listener that is told when each stage of a tick begins and ends, on the thread that steps. It
/// suits a profiler's scopes and the search for a desync. Nothing that it does changes a result.
pub trait Probe: Send + Sync {
    /// Called before a stage.
    fn enter(&self, stage: &mut Stage<'_>);

    /// Called after it, even if it failed.
    fn leave(&self, stage: &mut Stage<'_>);
}

/// What runs in a [`Stage`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
#[repr(u32)]
pub enum StageKind {
    /// A whole tick. The other stages lie within it, and never within each other.
    Tick,
    /// The handler of one command.
    Command,
    /// The handler of one timer.
    Timer,
    /// A serial system.
    System,
    /// All the batches of a parallel system.
    ParallelSystem,
    /// Applying the messages, spawns and removals that a parallel system queued, if there are any.
    Effects,
}

/// A piece of a tick, with the state as it is before or after it.
pub struct Stage<'a> {
    pub(crate) label: Label<'a>,
    pub(crate) tick: u32,
    pub(crate) environment: &'a Environment,
    pub(crate) world: &'a mut World,
}

#[derive(Clone, Copy)]
pub(crate) struct Label<'a> {
    pub(crate) kind: StageKind,
    pub(crate) id: &'a str,
    /// What a parallel system declared.
    pub(crate) access: Option<&'a Access>,
    /// The buffers that hold its queued effects.
    pub(crate) lanes: &'a [Mutex<Lane>],
}

impl<'a> Label<'a> {
    pub(crate) fn new(kind: StageKind, id: &'a str) -> Self {
        Self { kind, id, access: None, lanes: &[] }
    }
}

impl Stage<'_> {
    /// What runs in it.
    pub fn kind(&self) -> StageKind {
        self.label.kind
    }

    /// The stable ID of the system, command or message; `sim.tick` for a whole tick.
    pub fn id(&self) -> &str {
        self.label.id
    }

    /// The tick that it is part of.
    pub fn tick(&self) -> u32 {
        self.tick
    }

    /// False for a parallel system that has no entity to run for.
    #[doc(hidden)]
    pub fn has_work(&self) -> bool {
        let state = &self.world.state;
        let mut words = 0..state.entities.generations().len().div_ceil(64);
        self.label.access.is_none_or(|access| words.any(|word| access.matches(state, word) != 0))
    }

    /// The IDs of the commands that systems have applied so far in this tick. They have no stage.
    #[doc(hidden)]
    pub fn applied_commands(&self) -> impl Iterator<Item = &str> {
        let commands = self.environment.definition.rules().catalogue(Kind::Command);
        self.world.applied_commands.iter().map(|slot| commands.schema(slot).id())
    }

    /// A counter that changes whenever a cache is borrowed by code that may write to it.
    #[doc(hidden)]
    pub fn cache_loans(&self) -> u32 {
        self.environment.caches.loans()
    }

    /// Calls `visit` with the kind, ID and hash of each section of the state. Then come this tick's
    /// events: a hash for each type, and one of their order. The sequence of calls is the same for
    /// every stage of a game.
    #[doc(hidden)]
    pub fn hash_sections(&mut self, mut visit: impl FnMut(&str, &str, u64)) {
        let rules = self.environment.definition.rules();
        self.world.state.tidy(rules);
        self.world.state.hash_sections(rules, &mut visit);
        let types = rules.catalogue(Kind::Event);
        let (mut hashes, mut order) = (vec![0; types.schemas().count()], 0);
        for (event, payload) in self.world.events.iter() {
            let entity =
                if let Subject::Entity(at) = event.subject { at } else { Default::default() };
            let head: [u64; 2] = [bytemuck::cast(entity), event.owner.0.into()];
            let hash = &mut hashes[event.slot];
            *hash = chain(chain(*hash, bytemuck::bytes_of(&head)), payload);
            order = chain(order, &(event.slot as u64).to_le_bytes());
        }
        types.schemas().zip(hashes).for_each(|(ty, hash)| visit(Kind::Event.name(), ty.id(), hash));
        visit("core", "events", order);
    }

    /// Calls `visit` with the ID of each type of message and a hash of those that are about to be
    /// delivered. A last call, without an ID, has a hash of the other effects and of the order of
    /// all effects. A hash is 0 if there are none, which is always so except on entering
    /// [`StageKind::Effects`].
    #[doc(hidden)]
    pub fn hash_effects(&self, mut visit: impl FnMut(Option<&str>, u64)) {
        let game = &self.environment.definition;
        let types = game.rules().catalogue(Kind::Message);
        let (mut sent, mut all) = (vec![0; types.schemas().count()], 0);
        self.label.lanes.iter().for_each(|lane| lock(lane).effects.hash(game, &mut sent, &mut all));
        types.schemas().zip(sent).for_each(|(ty, hash)| visit(Some(ty.id()), hash));
        visit(None, all);
    }

    /// Whether the stage may have changed this section. A parallel system is limited to the components
    /// and lists that it declared, and a serial one to the components that have been given for writing.
    #[doc(hidden)]
    pub fn may_write(&self, kind: &str, id: &str) -> bool {
        let rules = self.environment.definition.rules();
        let slot = |kind| rules.catalogue(kind).slot(samestep_config::Key::of(id));
        let Some(access) = self.label.access else {
            let is_open = |slot: usize| self.world.state.columns[slot].has_open_page();
            return self.label.kind != StageKind::System
                || kind != Kind::Component.name()
                || slot(Kind::Component).is_ok_and(is_open);
        };
        if kind == Kind::List.name() {
            return slot(Kind::List).is_ok_and(|slot| access.edited_lists.contains(&slot));
        }
        kind == Kind::Component.name()
            && slot(Kind::Component).is_ok_and(|slot| {
                access.selection.slots().contains(&slot) && !access.readable_columns[slot]
            })
    }

    pub(crate) fn tidy_state(&mut self) -> (&Environment, &State) {
        self.world.state.tidy(self.environment.definition.rules());
        (self.environment, &self.world.state)
    }
}
