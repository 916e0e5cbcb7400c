//! Moving a character's shape among the colliders. Every move is a cast, so it passes through none.

use samestep_core::math::{Fixed, Quaternion, Vector};
use samestep_core::{Entity, View, fx};

use super::joined::Joined;
use super::planes::{MAX_SLIDES, Planes};
use super::records::{CHARACTER_SKIN, Character, dynamic_mass};
use crate::body::Collider;
use crate::forces::gravity;
use crate::geometry::{MAX_CAST_DISTANCE, Placement, Sweep};
use crate::queries::{Entry, Hit, Index};

/// A cast goes this far into the skin, and then backs out. So a character that follows a surface
/// is clear of the seams in it.
const CLEARANCE: Fixed = fx!(0.00025);
/// A shorter move up to a surface is skipped, so that a character at rest keeps exactly the same
/// position.
const STILL: Fixed = fx!(0.00002);
/// A heavy dynamic body moves a character only when it is this deep in its skin. The solver stops
/// it sooner.
const SHOVE_DEPTH: Fixed = fx!(0.03);
const RECOVERY_ROUNDS: usize = 4;
const RECOVERY_PASSES: usize = 16;

#[derive(Clone, Copy)]
pub(super) struct Mover<'a> {
    view: &'a View<'a>,
    pub(super) index: &'a Index,
    pub(super) character: &'a Character,
    collider: &'a Collider,
    rotation: Quaternion,
    /// The character itself, and one more.
    ignored: [Entity; 2],
    joined: &'a Joined,
    leaves_overlaps: bool,
    pub(super) up: Vector,
    pub(super) least_level: Fixed,
}

/// Where a cast has ended, and what has stopped it there.
pub(super) struct Stop {
    pub(super) at: Vector,
    pub(super) hit: Option<Hit>,
    /// The share of the motion that was not made.
    pub(super) left: Fixed,
}

pub(super) fn up_of(view: &View<'_>, character: &Character) -> Vector {
    let given = Some(character.up).filter(|&up| up != Vector::ZERO);
    let up = given.unwrap_or_else(|| -gravity(view)).normalized();
    if up == Vector::ZERO { Vector::Z } else { up }
}

/// The cosine of the steepest ground.
pub(super) fn least_level(character: &Character) -> Fixed {
    // Ground that is built at exactly the steepest slope counts, however it is rounded.
    character.max_slope.cos() - fx!(0.00001)
}

/// `vector` without its parts along the character's locked axes.
pub(super) fn unlocked(character: &Character, vector: Vector) -> Vector {
    let [x, y, z] = character.lock_position.map(|lock| i32::from(!lock.get()));
    Vector::new(vector.x * x, vector.y * y, vector.z * z)
}

impl<'a> Mover<'a> {
    pub(super) fn new(
        (view, index, joined): (&'a View<'a>, &'a Index, &'a Joined),
        entity: Entity,
        rotation: Quaternion,
        collider: &'a Collider,
        character: &'a Character,
    ) -> Self {
        Self {
            view,
            index,
            character,
            collider,
            rotation,
            ignored: [entity; 2],
            joined,
            leaves_overlaps: false,
            up: up_of(view, character),
            least_level: least_level(character),
        }
    }

    pub(super) fn ignoring(self, other: Entity) -> Self {
        Self { ignored: [self.ignored[0], other], ..self }
    }

    pub(super) fn is_walkable(&self, normal: Vector) -> bool {
        normal.dot(self.up) >= self.least_level
    }

    pub(super) fn dynamic_mass(&self, entity: Entity) -> Option<Fixed> {
        dynamic_mass(self.view, entity)
    }

    /// Whether the character pushes this out of its way, rather than stepping onto it.
    pub(super) fn is_light(&self, entity: Entity) -> bool {
        self.character.push_force > Fixed::ZERO
            && self.dynamic_mass(entity).is_some_and(|mass| mass < self.character.mass)
    }

    /// From its position to the lowest point of its skin.
    pub(super) fn foot_offset(&self) -> Vector {
        let reach =
            self.index.geometry.reach(&self.collider.shape, self.rotation, (-self.up).into());
        -self.up * (Fixed::from_raw(reach) + CHARACTER_SKIN)
    }

    fn accepts(&self, entry: &Entry) -> bool {
        !self.ignored.contains(&entry.entity)
            && !entry.collider.is_sensor.get()
            && self.collider.meets(&entry.collider)
            && !self.joined.contains(self.ignored[0], entry.entity)
    }

    /// A surface's normal within the character's plane, for a character with locked axes.
    fn planar_normal(&self, normal: Vector) -> Vector {
        let free = unlocked(self.character, normal);
        if free == normal { normal } else { free.normalized() }
    }

    pub(super) fn cast(&self, from: Vector, motion: Vector) -> Stop {
        let motion = unlocked(self.character, motion).clamp_length(MAX_CAST_DISTANCE);
        let free = Stop { at: from + motion, hit: None, left: Fixed::ZERO };
        if motion == Vector::ZERO {
            return free;
        }
        let (direction, length) = (motion.normalized(), motion.length());
        let sweep = Sweep {
            skin: (CHARACTER_SKIN - CLEARANCE).raw(),
            leaves_overlaps: self.leaves_overlaps,
            ..Sweep::new(direction.into(), length.raw())
        };
        let (shape, at) = (&self.collider.shape, Placement::new(from, self.rotation));
        let Some(hit) = self.index.first_on_sweep(shape, &at, sweep, |it| self.accepts(it)) else {
            return free;
        };
        let closing = (-direction.dot(hit.normal)).max(Fixed::from_raw(1));
        let distance = Some(hit.distance - CLEARANCE / closing).filter(|&far| far > STILL);
        let distance = distance.unwrap_or_default();
        let hit = Some(Hit { normal: self.planar_normal(hit.normal), ..hit });
        Stop { at: from + direction * distance, hit, left: Fixed::ONE - distance / length }
    }

    /// Moves along whatever is in the way. Returns where it ends, the surfaces, and the first hit.
    pub(super) fn slide(
        &self,
        mut at: Vector,
        mut wanted: Vector,
    ) -> (Vector, Planes, Option<Hit>) {
        let (mut planes, mut first) = (Planes::default(), None);
        for _ in 0..MAX_SLIDES {
            let stop = self.cast(at, planes.clip(wanted));
            at = stop.at;
            let Some(hit) = stop.hit else { break };
            planes.add(hit.normal);
            (wanted, first) = (wanted * stop.left, first.or(Some(hit)));
        }
        (at, planes, first)
    }

    /// The surfaces at its skin, each with how far it must move out, deepest first.
    fn penetrations(&self, at: Vector) -> Vec<(Fixed, Vector)> {
        let (at, mut found) = (Placement::new(at, self.rotation), Vec::new());
        let (shape, margin) = (&self.collider.shape, (CHARACTER_SKIN + CLEARANCE).raw());
        self.index.near_shape(shape, &at, margin, |entry| {
            if !self.accepts(entry) {
                return;
            }
            let (other, mass) =
                ((&entry.collider.shape, &entry.at), self.dynamic_mass(entry.entity));
            self.index.geometry.gaps((shape, &at), other, margin, |normal, gap| {
                let (normal, depth) = (self.planar_normal(normal), CHARACTER_SKIN - gap);
                match mass.filter(|_| !self.is_walkable(normal)) {
                    None => found.push((depth, normal)),
                    Some(mass) if mass < self.character.mass => {}
                    Some(_) => found.push((depth - SHOVE_DEPTH, normal)),
                }
            });
        });
        // The index offers colliders in an order that depends on its age.
        found.sort_unstable_by_key(|&(depth, normal)| (-depth, normal.x, normal.y, normal.z));
        found
    }

    /// Moves out of whatever has entered its skin. Also returns whether something is still inside
    /// it.
    pub(super) fn recover(&self, mut at: Vector) -> (Vector, bool) {
        let leaving = Self { leaves_overlaps: true, ..*self };
        let mut rounds = 0..RECOVERY_ROUNDS;
        loop {
            let penetrations = self.penetrations(at);
            let deepest = penetrations.first().map_or(Fixed::ZERO, |&(depth, _)| depth);
            if deepest < CLEARANCE / 2 || rounds.next().is_none() {
                return (at, deepest > CHARACTER_SKIN);
            }
            let (mut push, mut shares) = (Vector::ZERO, vec![Fixed::ZERO; penetrations.len()]);
            for _ in 0..RECOVERY_PASSES {
                for (&(depth, normal), share) in penetrations.iter().zip(&mut shares) {
                    let more = (depth - push.dot(normal)).max(-*share);
                    (push, *share) = (push + normal * more, *share + more);
                }
            }
            at = leaving.slide(at, push).0;
        }
    }
}
