//! Everything that is hashed and saved.

use std::sync::OnceLock;

use bytemuck::{Pod, Zeroable};

use super::timers::Timers;
use crate::entity::{Entity, Player};
use crate::game::definition::{Kind, Rules};
use crate::game::setup::Setup;
use crate::input::Presence;
use crate::jobs::Jobs;
use crate::math::{Random, Transform};
use crate::record;
use crate::storage::{Bytes, Column, Entities, Lists, Version, chain};

/// With fewer entities, hashing takes less time than waking another thread.
const MIN_SHARED_ENTITIES: usize = 8192;

record! {
    /// The library's own record of a player.
    pub(crate) struct PlayerState = "sim.player" {
        pub(crate) last_sequence: u32,
        pub(crate) team: u8,
        pub(crate) presence: Presence,
        spare: u16,
    }
}

#[derive(Clone, Copy, Debug, Default, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Header {
    pub(crate) setup_hash: u64,
    pub(crate) tick: u32,
    pub(crate) players: u32,
}

/// Each vector runs parallel to the definition's catalogue of that kind, which is sorted by ID.
pub(crate) struct State {
    pub(crate) header: Header,
    pub(crate) entities: Entities,
    pub(crate) columns: Vec<Column>,
    pub(crate) lists: Vec<Lists>,
    pub(crate) singletons: Vec<Bytes>,
    /// One row for each player.
    pub(crate) player_singletons: Vec<Bytes>,
    pub(crate) streams: Vec<Random>,
    pub(crate) timers: Timers,
    /// The column and index of each component removed in this tick, to be zeroed when it ends.
    pub(crate) removed: Vec<(usize, usize)>,
}

impl State {
    /// The state before the start systems run.
    pub(crate) fn new(rules: &Rules, setup: &Setup) -> Self {
        let players = setup.seats().len();
        let defaults = |kind, rows: usize| {
            let schemas = rules.catalogue(kind).schemas();
            schemas.map(|schema| Bytes::new(&schema.default_value().repeat(rows))).collect()
        };
        let streams = rules.catalogue(Kind::Stream).schemas();
        let mut state = Self {
            header: Header { setup_hash: setup.hash(), tick: 0, players: players as u32 },
            entities: Entities::default(),
            columns: rules.catalogue(Kind::Component).schemas().map(Column::new).collect(),
            lists: rules.catalogue(Kind::List).schemas().map(|_| Lists::default()).collect(),
            singletons: defaults(Kind::Singleton, 1),
            player_singletons: defaults(Kind::PlayerSingleton, players),
            streams: streams
                .map(|stream| Random::derive(setup.seed(), &[stream.key().0]))
                .collect(),
            timers: Timers::new(rules),
            removed: Vec::new(),
        };
        for (player, seat) in state.players_mut(rules).iter_mut().zip(setup.seats()) {
            player.team = seat.team;
        }
        state
    }

    #[inline]
    pub(crate) fn players(&self, rules: &Rules) -> &[PlayerState] {
        bytemuck::cast_slice(&self.player_singletons[rules.player_state_slot])
    }

    pub(crate) fn players_mut(&mut self, rules: &Rules) -> &mut [PlayerState] {
        bytemuck::cast_slice_mut(&mut self.player_singletons[rules.player_state_slot])
    }

    /// The row of a player who has a seat.
    #[inline]
    pub(crate) fn player_row(&self, player: Player) -> Option<usize> {
        player.row().filter(|&row| row < self.header.players as usize)
    }

    #[inline]
    pub(crate) fn transform(&self, rules: &Rules, index: usize) -> Option<&Transform> {
        self.columns[rules.transform_slot].get(index).map(bytemuck::from_bytes)
    }

    #[inline]
    pub(crate) fn owner(&self, entity: Entity) -> Player {
        let index = self.entities.latest_index(entity);
        index.map_or(Player::NOBODY, |index| self.entities.owners()[index])
    }

    /// Frees the entities destroyed in this tick, and zeroes every byte that is not part of a
    /// value.
    pub(crate) fn end_tick(&mut self, rules: &Rules) {
        self.entities.free_destroyed(|index| {
            for column in &mut self.columns {
                if column.remove(index) {
                    column.wipe(index);
                }
            }
            self.lists.iter_mut().for_each(|lists| lists.clear(Lists::entity_slot(index)));
        });
        self.timers.drop_finished();
        self.tidy(rules);
        let (version, tick) = (Version::unused(), self.header.tick);
        self.entities.renew(version);
        self.columns.iter_mut().for_each(|column| column.renew(version, tick));
        self.lists.iter_mut().for_each(|lists| lists.renew(version, tick));
    }

    /// Makes the next copy to or from this state a whole one.
    pub(crate) fn open_all(&mut self) {
        self.columns.iter_mut().for_each(Column::open_all);
        self.lists.iter_mut().for_each(Lists::open_all);
    }

    /// Zeroes removed components and padding. It is safe between any two systems.
    pub(crate) fn tidy(&mut self, rules: &Rules) {
        for (column, index) in self.removed.drain(..) {
            self.columns[column].wipe(index);
        }
        self.columns.iter_mut().for_each(Column::clear_padding);
        let schemas = |kind| rules.catalogue(kind).schemas();
        for (lists, schema) in self.lists.iter_mut().zip(schemas(Kind::List)) {
            lists.clear_padding(schema);
        }
        let singletons = self.singletons.iter_mut().chain(&mut self.player_singletons);
        for (rows, schema) in
            singletons.zip(schemas(Kind::Singleton).chain(schemas(Kind::PlayerSingleton)))
        {
            schema.clear_padding(rows);
        }
    }

    /// Calls `visit` with the kind, ID and hash of each section, in canonical order.
    pub(crate) fn hash_sections(&self, rules: &Rules, visit: &mut dyn FnMut(&str, &str, u64)) {
        self.hash_other_sections(rules, &|slot, seed| self.columns[slot].hash(seed, None), visit);
    }

    /// `column` gives a column's hash, by its slot and seed.
    fn hash_other_sections(
        &self,
        rules: &Rules,
        column: &dyn Fn(usize, u64) -> u64,
        visit: &mut dyn FnMut(&str, &str, u64),
    ) {
        visit("core", "header", chain(0, bytemuck::bytes_of(&self.header)));
        visit("core", "entities", self.entities.hash(0));
        visit("core", "timers", self.timers.next_id());
        let mut sections = |kind: Kind, hash: &dyn Fn(usize, u64) -> u64| {
            for (slot, schema) in rules.catalogue(kind).schemas().enumerate() {
                visit(kind.name(), schema.id(), hash(slot, schema.key().0));
            }
        };
        sections(Kind::Component, column);
        sections(Kind::List, &|slot, seed| self.lists[slot].hash(seed));
        sections(Kind::Singleton, &|slot, seed| chain(seed, &self.singletons[slot]));
        sections(Kind::PlayerSingleton, &|slot, seed| chain(seed, &self.player_singletons[slot]));
        sections(Kind::Stream, &|slot, seed| chain(seed, bytemuck::bytes_of(&self.streams[slot])));
        sections(Kind::Message, &|slot, seed| chain(seed, self.timers.table_bytes(slot)));
    }

    pub(crate) fn hash(&self, rules: &Rules) -> u64 {
        self.chain_sections(rules, &|slot, seed| self.columns[slot].hash(seed, None))
    }

    /// The same hash, for a world that asks on every tick. It skips pages that nobody has opened, and
    /// shares out a large state's columns among the workers.
    pub(crate) fn hash_on(&self, rules: &Rules, jobs: &dyn Jobs) -> u64 {
        let turn = |slot: usize| Some((self.header.tick as usize).wrapping_add(slot));
        let column = |slot: usize, seed| self.columns[slot].hash(seed, turn(slot));
        if jobs.workers() < 2 || self.entities.count() < MIN_SHARED_ENTITIES {
            return self.chain_sections(rules, &column);
        }
        let known = vec![OnceLock::new(); self.columns.len()];
        let column = |slot: usize, seed| *known[slot].get_or_init(|| column(slot, seed));
        // Backwards, since `sim.transform` is both among the last and among the largest.
        jobs.run(known.len(), &|job| {
            let Some(slot) = known.len().checked_sub(job + 1) else { return };
            column(slot, rules.catalogue(Kind::Component).schema(slot).key().0);
        });
        self.chain_sections(rules, &column)
    }

    fn chain_sections(&self, rules: &Rules, column: &dyn Fn(usize, u64) -> u64) -> u64 {
        let mut hash = 0;
        self.hash_other_sections(rules, column, &mut |_, _, section| {
            hash = chain(hash, &section.to_le_bytes())
        });
        hash
    }

    /// Memory use in bytes, leaving out the parts of fixed size.
    pub(crate) fn memory(&self) -> usize {
        let columns = self.columns.iter().map(Column::memory);
        let lists = self.lists.iter().map(Lists::memory);
        let timers = self.timers.memory();
        let entities = self.entities.owners().len() * (size_of::<u32>() + size_of::<Player>());
        columns.chain(lists).sum::<usize>() + timers + entities
    }

    pub(crate) fn reserve(&mut self, entities: usize) {
        self.entities.reserve(entities);
        self.columns.iter_mut().for_each(|column| column.reserve(entities));
        self.lists.iter_mut().for_each(|lists| lists.reserve(Lists::entity_slot(entities)));
    }

    /// Makes this equal to `source`, a state of the same definition, reusing its memory.
    pub(crate) fn copy_from(&mut self, source: &Self) {
        // A tick that failed half-way leaves removed rows behind.
        for (column, index) in self.removed.drain(..) {
            self.columns[column].wipe(index);
        }
        self.header = source.header;
        self.entities.copy_from(&source.entities);
        copy_each(&mut self.columns, &source.columns, Column::copy_from);
        copy_each(&mut self.lists, &source.lists, Lists::copy_from);
        copy_each(&mut self.singletons, &source.singletons, Bytes::copy_from);
        copy_each(&mut self.player_singletons, &source.player_singletons, Bytes::copy_from);
        self.streams.clone_from(&source.streams);
        self.timers.copy_from(&source.timers);
    }
}

fn copy_each<T>(targets: &mut [T], sources: &[T], copy: fn(&mut T, &T)) {
    targets.iter_mut().zip(sources).for_each(|(target, source)| copy(target, source));
}
