//! What weapons know of each thing that they can hit. Lengths here are in 2^-16 m.

use samestep_core::math::{Fixed, Vector2};
use samestep_core::{Entity, MAX_PLAYERS, Player, View, fx, record};

use crate::buildings::Obstacle;
use crate::limits::{MAX_RADIUS, MAX_RANGE, within_world};

/// The bits of [`Mark::traits`] that hold a disc's radius, or a building's number.
const SIZE: u32 = (1 << 26) - 1;
pub(super) const ON_GROUND: u32 = 1 << 26;
pub(super) const IN_AIR: u32 = 1 << 27;
const IS_BUILDING: u32 = 1 << 28;
/// Its classes or its priority are not the default.
const IS_UNUSUAL: u32 = 1 << 29;
/// It is not at height 0.
const IS_RAISED: u32 = 1 << 30;

record! {
    /// Makes an entity with a transform and [`Health`](crate::Health) something that weapons can
    /// hit. One with an [`Obstacle`] is hit as that rectangle.
    pub struct Hitbox = "rts.hitbox" {
        /// In metres, and taken as 16 if more.
        pub radius: Fixed = fx!(0.5),
        /// Bits whose meaning is the game's, such as living and mechanical.
        pub classes: u32 = 1,
        /// Enemies go for a higher one first.
        pub priority: i32,
    }
}

/// One target. There is one for every entity, so what few of them need is looked up instead.
#[derive(Clone, Copy, Default)]
pub(super) struct Mark {
    pub(super) at: [i32; 2],
    /// Zero if there is no such target.
    pub(super) generation: u32,
    /// The index of another in its cell.
    pub(super) next: u32,
    pub(super) traits: u32,
    /// A bit for each player who sees it.
    pub(super) seen_by: u16,
    /// A bit for each player who sees it and is its enemy.
    pub(super) prey_of: u16,
}

impl Mark {
    /// The traits of a disc on the ground.
    #[inline]
    pub(super) fn traits_of(hitbox: &Hitbox, height: Fixed) -> u32 {
        let is_unusual = hitbox.classes != 1 || hitbox.priority != 0;
        narrow(hitbox.radius.min(MAX_RADIUS)) as u32
            | ON_GROUND
            | (u32::from(is_unusual) * IS_UNUSUAL)
            | (u32::from(height != Fixed::ZERO) * IS_RAISED)
    }

    pub(super) fn make_building(&mut self, number: usize) {
        self.traits = self.traits & !SIZE | IS_BUILDING | number as u32;
    }

    #[inline]
    pub(super) fn building(&self) -> Option<usize> {
        (self.traits & IS_BUILDING != 0).then_some((self.traits & SIZE) as usize)
    }

    /// 0 for a building.
    #[inline]
    pub(super) fn radius(&self) -> i32 {
        if self.traits & IS_BUILDING == 0 { (self.traits & SIZE) as i32 } else { 0 }
    }

    /// Whether it is a disc at height 0, with the default classes and priority.
    #[inline]
    pub(super) fn is_plain(&self) -> bool {
        self.traits & (IS_BUILDING | IS_UNUSUAL | IS_RAISED) == 0
    }

    pub(super) fn is_raised(&self) -> bool {
        self.traits & IS_RAISED != 0
    }

    #[inline]
    pub(super) fn is_seen_by(&self, player: Player) -> bool {
        self.seen_by & bit(player) != 0
    }

    /// The classes and the priority of `entity`, whose mark this is.
    #[inline]
    pub(super) fn classes_and_priority(&self, view: &View<'_>, entity: Entity) -> (u32, i32) {
        if self.traits & IS_UNUSUAL == 0 {
            return (1, 0);
        }
        view.get::<Hitbox>(entity).map_or((0, 0), |hitbox| (hitbox.classes, hitbox.priority))
    }
}

/// A target that is a rectangle.
#[derive(Clone, Copy)]
pub(super) struct Building {
    pub(super) entity: Entity,
    pub(super) corners: [[i32; 2]; 2],
}

impl Building {
    /// `None` for an obstacle that covers nothing.
    pub(super) fn new(entity: Entity, footprint: &Obstacle) -> Option<Self> {
        let corner = |[x, y]: [i32; 2]| Vector2::new(Fixed::from_int(x), Fixed::from_int(y));
        (footprint.width > 0 && footprint.height > 0).then(|| Self {
            entity,
            corners: footprint.patch().map(|cell| narrow_point(corner(cell))),
        })
    }

    /// From `point` to its furthest corner, but not so far that a search would wrap round the grid.
    #[inline(never)]
    pub(super) fn radius_about(&self, point: [i32; 2]) -> i32 {
        let [low, high] = self.corners;
        let offset = [0, 1].map(|axis| (point[axis] - low[axis]).max(high[axis] - point[axis]));
        (distance_squared(offset, [0; 2]).isqrt() + 1).min(192 << 16) as i32
    }

    /// From its edge to that of another rectangle.
    #[inline(never)]
    pub(super) fn distance_to(&self, [low, high]: [[i32; 2]; 2]) -> i32 {
        let own = self.nearest_point(low);
        let other = [0, 1].map(|axis| own[axis].clamp(low[axis], high[axis]));
        distance_squared(own, other).isqrt() as i32
    }

    pub(super) fn nearest_point(&self, to: [i32; 2]) -> [i32; 2] {
        [0, 1].map(|axis| to[axis].clamp(self.corners[0][axis], self.corners[1][axis]))
    }
}

#[inline]
pub(super) fn distance_squared(a: [i32; 2], b: [i32; 2]) -> u64 {
    let square = |axis: usize| i64::from(a[axis] - b[axis]).pow(2) as u64;
    square(0) + square(1)
}

/// Whether the distance, rounded down, is at most `limit`.
#[inline]
pub(super) fn is_within(a: [i32; 2], b: [i32; 2], limit: i32) -> bool {
    distance_squared(a, b) < ((limit + 1).max(0) as u64).pow(2)
}

#[inline]
pub(super) fn narrow(length: Fixed) -> i32 {
    (length.clamp(Fixed::ZERO, MAX_RANGE).raw() >> 16) as i32
}

#[inline]
pub(super) fn widen(length: i32) -> Fixed {
    Fixed::from_raw(i64::from(length) << 16)
}

#[inline]
pub(super) fn narrow_point(point: Vector2) -> [i32; 2] {
    let Vector2 { x, y } = within_world(point);
    [x, y].map(|part| (part.raw() >> 16) as i32)
}

#[inline]
pub(super) fn widen_point([x, y]: [i32; 2]) -> Vector2 {
    Vector2::new(widen(x), widen(y))
}

#[inline]
pub(super) fn bit(player: Player) -> u16 {
    (1_u32 << player.0.min(MAX_PLAYERS as u8) >> 1) as u16
}

/// A number that settles ties among entities, so that neither a low index nor a side wins them.
#[inline]
pub(super) fn lot(salt: u64, entity: Entity) -> u32 {
    const ODD: u64 = 0x9e37_79b9_7f4a_7c15;
    let mixed = (salt.wrapping_mul(ODD) ^ u64::from(entity.index())).wrapping_mul(ODD);
    ((mixed ^ mixed >> 32).wrapping_mul(ODD) >> 32) as u32
}
