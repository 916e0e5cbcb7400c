//! Measures how far each rollback moves entities, and spreads that over the following ticks.

use std::collections::BTreeMap;

use super::{Frame, Pose};
use crate::entity::Entity;
use crate::game::access::View;
use crate::math::{Fixed, Quaternion, Transform, Vector};

/// Less than this many metres, or about twice as many radians, cannot be seen.
const NEGLIGIBLE: Fixed = Fixed::from_ratio(1, 10_000);

/// How a rollback changed an entity's transform on the newest tick that had been predicted.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(C)]
#[non_exhaustive]
pub struct Correction {
    /// The new position minus the old one.
    pub movement: Vector,
    /// The new rotation is this times the old one.
    pub turn: Quaternion,
    /// The entity that was corrected.
    pub entity: Entity,
}

/// From where an entity is to where it is drawn.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Offset {
    position: Vector,
    rotation: Quaternion,
}

impl Offset {
    const NONE: Self = Self { position: Vector::ZERO, rotation: Quaternion::IDENTITY };

    fn is_negligible(&self) -> bool {
        let Self { position, rotation } = self;
        let parts = [position.x, position.y, position.z, rotation.x, rotation.y, rotation.z];
        parts.iter().all(|part| part.abs() < NEGLIGIBLE)
    }

    fn scaled(self, share: Fixed) -> Self {
        let rotation = Quaternion::IDENTITY.nlerp(self.rotation, share);
        Self { position: self.position * share, rotation }
    }

    fn apply(&self, to: &mut Transform) {
        (to.position, to.rotation) = (to.position + self.position, self.rotation * to.rotation);
    }
}

/// Watches a predicted world. Each pair is for the tick before the newest, and for the newest.
pub struct Smoother {
    /// The share of an offset that is left after a tick.
    decay: Fixed,
    newest_tick: u32,
    places: [Vec<(Entity, Vector, Quaternion)>; 2],
    offsets: BTreeMap<Entity, [Offset; 2]>,
    /// The last unconfirmed tick on which each entity teleported, rightly or not.
    teleports: BTreeMap<Entity, u32>,
    corrections: Vec<Correction>,
}

impl Smoother {
    /// With a half-life of zero, corrections are reported but not smoothed.
    pub fn new(half_life_ticks: Fixed) -> Self {
        let is_off = half_life_ticks <= Fixed::ZERO;
        let half = Fixed::from_ratio(1, 2);
        Self {
            decay: if is_off { Fixed::ZERO } else { half.pow(Fixed::ONE / half_life_ticks) },
            newest_tick: 0,
            places: Default::default(),
            offsets: BTreeMap::new(),
            teleports: BTreeMap::new(),
            corrections: Vec::new(),
        }
    }

    /// Call it once the predicted world has gone back to the confirmed one.
    pub fn after_rollback(&mut self, view: &View<'_>) {
        self.corrections.clear();
        self.after_tick(view);
    }

    /// Call it after each predicted tick, whether new or run again.
    pub fn after_tick(&mut self, view: &View<'_>) {
        let tick = view.tick();
        for index in view.world().teleported.iter() {
            self.teleports.insert(view.state().entities.handle(index), tick);
        }
        let side = match i64::from(tick) - i64::from(self.newest_tick) {
            ..-1 => return,
            -1 => 0,
            0 => 1,
            ticks => {
                self.pass(view, ticks);
                1
            }
        };
        let mut old = std::mem::take(&mut self.places[side]).into_iter().peekable();
        self.places[side].reserve(old.len());
        for (entity, &Transform { position, rotation, .. }) in view.iter::<&Transform>() {
            while old.next_if(|(other, ..)| *other < entity).is_some() {}
            if let Some((_, was_at, was_facing)) = old.next_if(|(other, ..)| *other == entity)
                && (was_at, was_facing) != (position, rotation)
            {
                let turn = (rotation * was_facing.inverse()).normalized();
                self.correct(side, Correction { movement: position - was_at, turn, entity });
            }
            self.places[side].push((entity, position, rotation));
        }
    }

    /// No rollback will go back beyond `tick`.
    pub fn confirm(&mut self, tick: u32) {
        self.teleports.retain(|_, teleported| *teleported > tick);
    }

    fn pass(&mut self, view: &View<'_>, ticks: i64) {
        self.newest_tick = view.tick();
        self.places.swap(0, 1);
        self.places[1].clear();
        if ticks > 1 {
            self.places[0].clear();
            self.offsets.clear();
        }
        self.offsets.retain(|&entity, offsets| {
            *offsets = [offsets[1], offsets[1].scaled(self.decay)];
            !offsets[0].is_negligible() && view.is_alive(entity) && !view.has_teleported(entity)
        });
    }

    fn correct(&mut self, side: usize, correction: Correction) {
        let Correction { movement, turn, entity } = correction;
        if side == 1 {
            self.corrections.push(correction);
        }
        // Smoothing a teleport would show movement that never happened.
        if self.decay == Fixed::ZERO || self.teleports.contains_key(&entity) {
            self.offsets.remove(&entity);
            return;
        }
        let offset = &mut self.offsets.entry(entity).or_insert([Offset::NONE; 2])[side];
        offset.position -= movement;
        offset.rotation = (offset.rotation * turn.inverse()).normalized();
    }

    /// Adds the smoothing offsets to a frame of the predicted world, and the last rollback's
    /// corrections if its player has not seen them yet.
    pub fn apply(&mut self, frame: &mut Frame, is_news: bool) {
        // A handle that has gone to another entity must not start from the old one's place.
        frame.destroyed.iter().for_each(|entity| _ = self.offsets.remove(entity));
        let is_followed = |entity| frame.pose(entity).is_some_and(|pose| !pose.teleported);
        let corrections = self.corrections.iter().filter(|it| is_news && is_followed(it.entity));
        let is_newest = frame.tick == self.newest_tick;
        let offsets = self.offsets.iter().filter(|(it, _)| is_newest && frame.pose(**it).is_some());
        (frame.corrections, frame.offsets) = (
            corrections.copied().collect(),
            offsets.map(|(entity, offsets)| (*entity, *offsets)).collect(),
        );
    }
}

impl Frame {
    /// The entities that a rollback has moved or turned since the last frame, in ascending order.
    pub fn corrections(&self) -> &[Correction] {
        &self.corrections
    }

    /// An entity's pose as it should be drawn: its [`pose`](Self::pose), with the jumps from
    /// rollbacks smoothed out.
    pub fn smoothed_pose(&self, entity: Entity) -> Option<Pose> {
        self.pose(entity).map(|pose| self.smoothed(pose))
    }

    pub(super) fn smoothed(&self, pose: &Pose) -> Pose {
        let mut pose = *pose;
        if let Ok(found) = self.offsets.binary_search_by_key(&pose.entity, |(entity, _)| *entity) {
            let [previous, current] = &self.offsets[found].1;
            if pose.teleported { current } else { previous }.apply(&mut pose.previous);
            current.apply(&mut pose.current);
        }
        pose
    }
}
