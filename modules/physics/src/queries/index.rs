//! A copy of the colliders with a tree over them, which each query first brings up to date.
//!
//! The tree only selects which colliders to test, so its age changes no result. A collider that has
//! left its box is tested by every query, until that has cost as much as a new tree.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, PoisonError, RwLock};

use samestep_core::math::Transform;
use samestep_core::{Cache, ChangeMark, Definition, Entity, View};

use crate::body::Collider;
use crate::geometry::narrow::{ONE, V};
use crate::geometry::{Bounds, Bvh, Geometry, Path, Placement};

/// A collider that has moved gets this much margin to move again.
const ROOM: V = V::splat(ONE / 8);
/// Putting a collider in a tree costs about as much as testing it this many times.
const TRIES_PER_BUILD: usize = 24;
/// C++ may write through a pointer after a query, so the last few components that were taken for
/// writing are always read again.
const WATCHED: usize = 4;

#[derive(Clone, Copy)]
pub(crate) struct Entry {
    pub(crate) entity: Entity,
    pub(crate) collider: Collider,
    pub(crate) at: Placement,
    is_loose: bool,
}

#[derive(Default)]
pub(crate) struct Index {
    pub(crate) geometry: Arc<Geometry>,
    has_geometry: bool,
    /// By entity index, as are the boxes. An absent collider's box is empty.
    entries: Vec<Option<Entry>>,
    boxes: Vec<Bounds>,
    tree: Bvh,
    tree_size: usize,
    /// The entries whose boxes are not those that the tree has.
    loose: Vec<u32>,
    tries: AtomicUsize,
    mark: ChangeMark,
    watched: Vec<Entity>,
}

#[derive(Default)]
pub(super) struct Kept(RwLock<Index>);

impl Cache for Kept {
    const ID: &'static str = "sim.physics.queries";
    const SURVIVES_RESTORE: bool = true;

    fn new(_: &Definition) -> Self {
        Self::default()
    }
}

/// Calls `run` with the index of what `view` shows. `queries` is about how many it will make.
pub(crate) fn with_index<R>(view: &View<'_>, queries: usize, run: impl FnOnce(&Index) -> R) -> R {
    let kept = view.cache::<Kept>();
    {
        let index = kept.0.read().unwrap_or_else(PoisonError::into_inner);
        if index.is_current(view) && !index.needs_rebuild(queries) {
            return run(&index);
        }
    }
    let mut index = kept.0.write().unwrap_or_else(PoisonError::into_inner);
    index.follow(view);
    if index.needs_rebuild(queries) {
        index.rebuild();
    }
    run(&index)
}

fn read<'v>(view: &'v View<'_>, entity: Entity) -> Option<(&'v Transform, &'v Collider)> {
    view.get(entity).zip(view.get(entity)).filter(|_| view.is_alive(entity))
}

impl Entry {
    fn is(&self, entity: Entity, transform: &Transform, collider: &Collider) -> bool {
        let at = Placement::from(transform);
        (self.entity, &self.collider) == (entity, collider)
            && (self.at == at || self.at == at.normalized())
    }
}

impl Index {
    fn is_current(&self, view: &View<'_>) -> bool {
        let mut mark = self.mark;
        let is_same = |&entity: &Entity| match (
            self.entries.get(entity.index() as usize),
            read(view, entity),
        ) {
            (Some(Some(entry)), Some((transform, collider))) => {
                entry.is(entity, transform, collider)
            }
            _ => false,
        };
        let has_log = view.changed_since::<(&Transform, &Collider)>(&mut mark).is_some();
        has_log && mark == self.mark && self.watched.iter().all(is_same)
    }

    /// Counts the queries' tries of loose entries, and says whether a new tree is due.
    fn needs_rebuild(&self, queries: usize) -> bool {
        let tries = self.loose.len().saturating_mul(queries).min(usize::MAX >> 8);
        let budget = (self.tree_size + self.loose.len()) * TRIES_PER_BUILD;
        tries > 0 && self.tries.fetch_add(tries, Relaxed).saturating_add(tries) > budget
    }

    fn follow(&mut self, view: &View<'_>) {
        if !std::mem::replace(&mut self.has_geometry, true) {
            self.geometry = Geometry::of(view);
        }
        let (mut mark, mut watched) = (self.mark, std::mem::take(&mut self.watched));
        if let Some(changed) = view.changed_since::<(&Transform, &Collider)>(&mut mark) {
            watched.retain(|&entity| self.update(view, entity));
            for entity in changed {
                if self.update(view, entity) {
                    watched.retain(|&other| other != entity);
                    watched.drain(..watched.len().saturating_sub(WATCHED - 1));
                    watched.push(entity);
                }
            }
        } else {
            watched.clear();
            let mut next = 0;
            for (entity, (transform, collider)) in view.iter::<(&Transform, &Collider)>() {
                (next..entity.index() as usize).for_each(|gap| self.clear(gap));
                next = entity.index() as usize + 1;
                self.set(entity, transform, collider);
            }
            (next..self.entries.len()).for_each(|gap| self.clear(gap));
        }
        (self.mark, self.watched) = (mark, watched);
    }

    /// Returns whether the entity has a collider.
    fn update(&mut self, view: &View<'_>, entity: Entity) -> bool {
        let found = read(view, entity);
        match found {
            Some((transform, collider)) => self.set(entity, transform, collider),
            None => self.clear(entity.index() as usize),
        }
        found.is_some()
    }

    fn clear(&mut self, index: usize) {
        if let Some(Some(entry)) = self.entries.get_mut(index) {
            // It stays as a null entity, to remember whether it is among the loose.
            (entry.entity, self.boxes[index]) = (Entity::NULL, Bounds::EMPTY);
        }
    }

    fn set(&mut self, entity: Entity, transform: &Transform, collider: &Collider) {
        let index = entity.index() as usize;
        if index >= self.entries.len() {
            self.entries.resize(index + 1, None);
            self.boxes.resize(index + 1, Bounds::EMPTY);
        }
        let old = self.entries[index].as_ref();
        if old.is_some_and(|old| old.is(entity, transform, collider)) {
            return;
        }
        if self.geometry.check(&collider.shape).is_err() {
            return self.clear(index);
        }
        let at = Placement::from(transform).normalized();
        let bounds = Bounds::from(self.geometry.bounds(&collider.shape, &at));
        let (mut is_loose, room) = (old.is_some_and(|old| old.is_loose), &mut self.boxes[index]);
        if room.union(bounds) != *room {
            *room = if *room == Bounds::EMPTY { bounds } else { bounds.grown(ROOM) };
            if !std::mem::replace(&mut is_loose, true) {
                self.loose.push(index as u32);
            }
        }
        self.entries[index] = Some(Entry { entity, collider: *collider, at, is_loose });
    }

    fn rebuild(&mut self) {
        for index in self.loose.drain(..) {
            self.entries[index as usize].iter_mut().for_each(|entry| entry.is_loose = false);
        }
        self.tree = Bvh::new(&self.boxes);
        self.tree_size = self.boxes.iter().filter(|&&bounds| bounds != Bounds::EMPTY).count();
        *self.tries.get_mut() = 0;
    }

    #[inline]
    fn entry(&self, index: u32, is_loose: bool) -> Option<&Entry> {
        let entry = self.entries[index as usize].as_ref();
        entry.filter(|entry| entry.is_loose == is_loose && entry.entity != Entity::NULL)
    }

    pub(super) fn entry_of(&self, entity: Entity) -> Option<&Entry> {
        self.entries.get(entity.index() as usize)?.as_ref().filter(|entry| entry.entity == entity)
    }

    #[inline]
    fn loose_within(&self, bounds: Bounds) -> impl Iterator<Item = &Entry> {
        let near =
            self.loose.iter().filter(move |&&index| self.boxes[index as usize].overlaps(&bounds));
        near.filter_map(|&index| self.entry(index, true))
    }

    /// Visits the colliders that may touch `bounds`, in no particular order.
    pub(super) fn near(&self, bounds: Bounds, mut visit: impl FnMut(&Entry)) {
        self.tree.near(&bounds, |index| self.entry(index, false).into_iter().for_each(&mut visit));
        self.loose_within(bounds).for_each(visit);
    }

    /// The same along a path. `visit` gets and returns how much of it is still of interest.
    #[inline]
    pub(super) fn along(&self, path: &Path, mut visit: impl FnMut(&Entry, i64) -> i64) {
        let mut limit = path.length;
        self.tree.along(path, |index| {
            limit = self.entry(index, false).map_or(limit, |entry| visit(entry, limit));
            limit
        });
        if !self.loose.is_empty() {
            let swept = Bounds::around(path.start, path.half + ROOM).swept(path.direction * limit);
            self.loose_within(swept).for_each(|entry| limit = visit(entry, limit));
        }
    }
}
