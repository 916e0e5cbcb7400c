//! Which entities exist, and who owns them.

use super::editions::{Edition, Editions};
use super::{Bits, Version, chain};
use crate::entity::{Entity, MAX_ENTITIES, Player};

/// A new entity takes the lowest free index, so the next handle follows from the rest of the state
/// and columns stay dense.
#[derive(Debug, Default)]
pub(crate) struct Entities {
    generations: Vec<u32>,
    owners: Vec<Player>,
    alive: Bits,
    /// Destroyed in this tick: still readable, and their indices not yet free.
    dying: Bits,
    editions: Editions,
    count: usize,
    /// No word before this one has a free index.
    first_open_word: usize,
}

impl Entities {
    /// The caller has checked that the three agree.
    pub(crate) fn from_parts(generations: &[u32], owners: &[Player], alive: &Bits) -> Self {
        let mut editions = Editions::default();
        editions.reserve(generations.len());
        editions.open_all();
        Self {
            editions,
            generations: generations.to_vec(),
            owners: owners.to_vec(),
            alive: alive.clone(),
            count: alive.count(),
            ..Self::default()
        }
    }

    pub(crate) fn spawn(&mut self, owner: Player) -> Option<Entity> {
        let taken = |word| self.alive.word(word) | self.dying.word(word);
        let word = (self.first_open_word..MAX_ENTITIES / 64).find(|&word| taken(word) != !0)?;
        let index = word * 64 + taken(word).trailing_ones() as usize;
        self.first_open_word = word;
        if index == self.generations.len() {
            self.generations.push(0);
            self.owners.push(Player::NOBODY);
            self.editions.reserve(index + 1);
        }
        self.editions.open(index);
        self.generations[index] = self.generations[index].checked_add(1).unwrap_or(1);
        self.owners[index] = owner;
        self.alive.insert(index);
        self.count += 1;
        Some(self.handle(index))
    }

    pub(crate) fn destroy(&mut self, entity: Entity) -> bool {
        let Some(index) = self.live_index(entity) else { return false };
        self.alive.remove(index);
        self.dying.insert(index);
        self.editions.open(index);
        self.count -= 1;
        true
    }

    /// Undoes the latest [`spawn`](Self::spawn), so that the next gives the same handle.
    pub(crate) fn unspawn(&mut self, index: usize, is_new_index: bool) {
        self.alive.remove(index);
        self.count -= 1;
        self.first_open_word = self.first_open_word.min(index / 64);
        self.generations[index] -= 1;
        self.owners[index] = Player::NOBODY;
        if is_new_index {
            self.generations.pop();
            self.owners.pop();
        }
    }

    /// Undoes a [`destroy`](Self::destroy) of this tick.
    pub(crate) fn revive(&mut self, index: usize) {
        self.dying.remove(index);
        self.alive.insert(index);
        self.count += 1;
    }

    /// Frees the indices of this tick's destroyed entities, calling `release` with each.
    pub(crate) fn free_destroyed(&mut self, mut release: impl FnMut(usize)) {
        for index in self.dying.iter() {
            self.owners[index] = Player::NOBODY;
            self.first_open_word = self.first_open_word.min(index / 64);
            release(index);
        }
        self.dying.clear();
    }

    #[inline]
    pub(crate) fn handle(&self, index: usize) -> Entity {
        Entity::new(index as u32, self.generations[index])
    }

    /// The index of a handle that no later entity has replaced. It may be free.
    #[inline]
    pub(crate) fn latest_index(&self, entity: Entity) -> Option<usize> {
        let index = entity.index() as usize;
        (*self.generations.get(index)? == entity.generation()).then_some(index)
    }

    #[inline]
    pub(crate) fn live_index(&self, entity: Entity) -> Option<usize> {
        self.latest_index(entity).filter(|&index| self.alive.contains(index))
    }

    #[inline]
    pub(crate) fn readable_index(&self, entity: Entity) -> Option<usize> {
        let is_readable = |&index: &usize| self.alive.contains(index) || self.dying.contains(index);
        self.latest_index(entity).filter(is_readable)
    }

    #[inline]
    pub(crate) fn alive(&self) -> &Bits {
        &self.alive
    }

    /// One for each index that has ever been used.
    #[inline]
    pub(crate) fn generations(&self) -> &[u32] {
        &self.generations
    }

    #[inline]
    pub(crate) fn owners(&self) -> &[Player] {
        &self.owners
    }

    pub(crate) fn set_owner(&mut self, index: usize, owner: Player) {
        self.owners[index] = owner;
        self.editions.open(index);
    }

    #[inline]
    pub(crate) fn edition(&self, page: usize) -> Option<Edition> {
        self.editions.get(page)
    }

    pub(crate) fn renew(&mut self, version: Version) {
        self.editions.close(version);
    }

    pub(crate) fn count(&self) -> usize {
        self.count
    }

    pub(crate) fn reserve(&mut self, entities: usize) {
        let more = entities.saturating_sub(self.generations.len());
        self.generations.reserve(more);
        self.owners.reserve(more);
        self.alive.reserve(entities);
        self.dying.reserve(entities);
        self.editions.reserve(entities);
    }

    pub(crate) fn hash(&self, seed: u64) -> u64 {
        let hash = chain(seed, bytemuck::cast_slice(&self.generations));
        self.alive.hash(chain(hash, bytemuck::cast_slice(&self.owners)))
    }

    pub(crate) fn copy_from(&mut self, source: &Self) {
        self.generations.clone_from(&source.generations);
        self.owners.clone_from(&source.owners);
        self.alive.copy_from(&source.alive);
        self.dying.copy_from(&source.dying);
        self.editions.copy_from(&source.editions);
        self.count = source.count;
        self.first_open_word = source.first_open_word;
    }
}
