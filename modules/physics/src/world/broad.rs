//! The broad phase: which colliders may touch in a step.
//!
//! It keeps an enlarged box for each collider, and the pairs of those boxes that overlap. Its
//! output depends only on the exact boxes, so its history never affects a result.

use samestep_core::math::{Box3, Vector};

use super::objects::{Object, Objects};
use super::tree::{Tree, overlap};
use crate::geometry::narrow::{ONE, V};

/// An insertion that goes deeper than this shows that the tree has lost its balance.
const MAX_DEPTH: usize = 40;

#[derive(Clone, Copy, Default)]
struct Entry {
    enlarged: Box3,
    has_body: bool,
    is_present: bool,
    /// Whether its pairs are to be found again.
    has_changed: bool,
    /// The last update that saw it.
    seen: u64,
}

/// Keys are entity indices.
#[derive(Default)]
pub(super) struct BroadPhase {
    tree: Tree,
    entries: Vec<Entry>,
    keys: Vec<u32>,
    /// Ascending, with the lower key in the high half. One of each pair has a body.
    pairs: Vec<u64>,
    changed: Vec<u32>,
    boxes: Vec<(u32, Box3)>,
    stack: Vec<u32>,
    updates: u64,
    changes_since_rebuild: usize,
}

fn enlarged(object: &Object) -> Box3 {
    let room = Vector::from(V::splat(object.reach.min(ONE / 2) / 4 * i64::from(object.has_body)));
    let ahead = Vector::from(object.way * (6 * ONE));
    Box3::new(
        object.bounds.low - room + ahead.component_min(Vector::ZERO),
        object.bounds.high + room + ahead.component_max(Vector::ZERO),
    )
}

impl BroadPhase {
    pub(super) fn update(&mut self, objects: &Objects) {
        self.note_changes(objects);
        if self.changed.is_empty() {
            return;
        }
        self.update_tree();
        let Self { tree, entries, pairs, changed, stack, .. } = self;
        let has_changed = |key: u64| entries[key as u32 as usize].has_changed;
        pairs.retain(|&pair| !has_changed(pair) && !has_changed(pair >> 32));
        let kept = pairs.len();
        for &key in changed.iter().filter(|&&key| entries[key as usize].is_present) {
            let Entry { enlarged, has_body, .. } = entries[key as usize];
            tree.find(enlarged, stack, |other| {
                let found = &entries[other as usize];
                if (has_body || found.has_body) && (key < other || !found.has_changed) {
                    pairs.push(u64::from(key.min(other)) << 32 | u64::from(key.max(other)));
                }
            });
        }
        // The stable sort merges the two runs.
        pairs[kept..].sort_unstable();
        pairs.sort();
        changed.drain(..).for_each(|key| entries[key as usize].has_changed = false);
    }

    fn note_changes(&mut self, objects: &Objects) {
        self.updates += 1;
        for object in objects.all.iter().filter(|object| object.has_collider) {
            let key = object.entity.index();
            self.entries.resize(self.entries.len().max(key as usize + 1), Entry::default());
            let entry = &mut self.entries[key as usize];
            entry.seen = self.updates;
            let holds = entry.enlarged.contains(object.bounds.low)
                && entry.enlarged.contains(object.bounds.high);
            if !entry.is_present {
                self.keys.push(key);
            } else if holds && entry.has_body == object.has_body {
                continue;
            }
            (entry.enlarged, entry.has_body) = (enlarged(object), object.has_body);
            (entry.is_present, entry.has_changed) = (true, true);
            self.changed.push(key);
        }
        self.keys.retain(|&key| {
            let entry = &mut self.entries[key as usize];
            if entry.seen != self.updates {
                (entry.is_present, entry.has_changed) = (false, true);
                self.changed.push(key);
            }
            entry.is_present
        });
    }

    fn update_tree(&mut self) {
        self.changes_since_rebuild += self.changed.len();
        let mut needs_rebuild = self.changes_since_rebuild > 2 * self.keys.len()
            || self.changed.len() > self.keys.len() / 2;
        for &key in &self.changed {
            if needs_rebuild {
                break;
            }
            self.tree.remove(key);
            let entry = &self.entries[key as usize];
            needs_rebuild = entry.is_present && self.tree.insert(key, entry.enlarged) > MAX_DEPTH;
        }
        if needs_rebuild {
            self.boxes.clear();
            self.boxes
                .extend(self.keys.iter().map(|&key| (key, self.entries[key as usize].enlarged)));
            self.tree.rebuild(&mut self.boxes);
            self.changes_since_rebuild = 0;
        }
    }

    /// The places of the objects whose boxes overlap and of which one is awake, in ascending order.
    pub(super) fn pairs<'a>(&'a self, objects: &'a Objects) -> impl Iterator<Item = [usize; 2]> {
        let places = |&pair: &u64| [pair >> 32, pair].map(|key| objects.place_of_index(key as u32));
        self.pairs.iter().map(places).filter(|&[a, b]| {
            let (a, b) = (&objects.all[a], &objects.all[b]);
            (a.is_awake() || b.is_awake()) && overlap(&a.bounds, &b.bounds)
        })
    }

    /// Replaces `found` with the places of the objects whose boxes overlap `area`, in ascending order.
    pub(super) fn find(&mut self, objects: &Objects, area: Box3, found: &mut Vec<usize>) {
        found.clear();
        self.tree.find(area, &mut self.stack, |key| found.push(objects.place_of_index(key)));
        found.retain(|&place| overlap(&objects.all[place].bounds, &area));
        found.sort_unstable();
    }
}
