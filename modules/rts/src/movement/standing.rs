//! A grid of the units that stand near those that move, made anew in each tick.
//!
//! Lengths are in 2^-16 m. No answer depends on the order in which bodies were added.

use std::cell::LazyCell;

use samestep_core::Entity;

use crate::crowd::Layer;
use crate::length::{dot, minus, root};

/// Cells are 2 m wide.
const CELL_BITS: u32 = 17;
/// The grid wraps round after this many cells, so it needs no bounds.
const SIDE: usize = 256;
/// Blocks of cells are 2 to this power cells wide, so that a row of them fits a word.
const BLOCK_BITS: u32 = 2;
const BLOCKS: usize = SIDE >> BLOCK_BITS;
/// A body is listed in each cell that it reaches into by more than this.
const OVERHANG: i32 = 1 << 15;
/// A unit has run into an unseen one within so many percent of the distance at which they touch.
const FELT: i32 = 150;
const GATHERINGS: usize = 1024;
const END: u32 = u32::MAX;

/// How readily a standing unit makes way for friends.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) enum Footing {
    #[default]
    Idle,
    Firm,
    Fixed,
}

/// What a standing unit is to one that moves.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Hindrance {
    /// It steps aside.
    None,
    /// It can be squeezed past, slowly.
    Soft,
    Hard,
}

/// A unit, standing or not.
#[derive(Clone, Copy, Default)]
pub(crate) struct Body {
    pub(super) unit: Entity,
    pub(super) at: [i32; 2],
    pub(super) radius: i32,
    pub(super) team: u8,
    pub(super) layer: Layer,
    pub(super) footing: Footing,
    /// The key of the goal that it has come to rest at, or 0.
    pub(super) gathering: u16,
    /// The teams that do not see it: bit 0 for that of player 1, and so on.
    pub(super) hidden_from: u16,
}

impl Body {
    #[inline]
    pub(super) fn is_enemy_of(&self, mover: &Self) -> bool {
        self.team != mover.team && self.team != 0
    }

    #[inline]
    pub(super) fn is_hidden_from(&self, mover: &Self) -> bool {
        u32::from(self.hidden_from) << 1 >> mover.team & 1 != 0
    }

    #[inline]
    pub(super) fn hindrance_to(&self, mover: &Self) -> Hindrance {
        match self.footing {
            // One that has only just set off finds itself here.
            _ if self.layer != mover.layer || self.unit == mover.unit => Hindrance::None,
            _ if self.is_hidden_from(mover)
                && self.distance_squared(mover.at) > self.contact_squared(mover, FELT) =>
            {
                Hindrance::None
            }
            Footing::Fixed => Hindrance::Hard,
            _ if self.is_enemy_of(mover) => Hindrance::Hard,
            Footing::Firm => Hindrance::Soft,
            Footing::Idle => Hindrance::None,
        }
    }

    /// Two teams with one goal get different slots, so that neither feels the other's numbers.
    #[inline]
    fn gathering_slot(&self) -> usize {
        (usize::from(self.gathering) + usize::from(self.team)) % GATHERINGS
    }

    /// The square of `percent` of the distance at which the two touch.
    #[inline]
    pub(super) fn contact_squared(&self, other: &Self, percent: i32) -> i64 {
        i64::from((self.radius + other.radius) / 100 * percent).pow(2)
    }

    #[inline]
    pub(super) fn distance_squared(&self, point: [i32; 2]) -> i64 {
        let offset = minus(self.at, point);
        dot(offset, offset)
    }
}

pub(super) struct Standing {
    /// Each with the index of another in its cell.
    bodies: Vec<(Body, u32)>,
    firsts: Vec<u32>,
    used_cells: Vec<u16>,
    /// A bit for each block that has a body.
    used_blocks: [u64; BLOCKS],
    /// The sum of the squared radii of those in each gathering, by its key's remainder.
    gatherings: Vec<i64>,
}

/// Whether `test` holds for any cell within `margin` of a box.
#[inline(always)]
fn any_cell([low, high]: [[i32; 2]; 2], margin: i32, mut test: impl FnMut(usize) -> bool) -> bool {
    let [columns, mut rows] = [0, 1]
        .map(|axis| (low[axis] - margin) >> CELL_BITS..((high[axis] + margin) >> CELL_BITS) + 1);
    let wrap = |cell: i32| cell as usize % SIDE;
    rows.any(|y| columns.clone().any(|x| test(wrap(y) * SIDE + wrap(x))))
}

impl Standing {
    pub(super) fn new() -> Self {
        let (firsts, gatherings) = (vec![END; SIDE * SIDE], vec![0; GATHERINGS]);
        Self {
            bodies: Vec::new(),
            firsts,
            used_cells: Vec::new(),
            used_blocks: [0; BLOCKS],
            gatherings,
        }
    }

    /// Empties it, and makes room for `usual` bodies.
    pub(super) fn clear(&mut self, usual: usize) {
        if !self.bodies.is_empty() {
            self.gatherings.fill(0);
            self.used_blocks.fill(0);
        }
        self.used_cells.drain(..).for_each(|cell| self.firsts[usize::from(cell)] = END);
        self.bodies.clear();
        self.bodies.reserve(usual);
        self.used_cells.reserve(usual);
    }

    /// Whether any body is within `reach` of `point`. It may say yes wrongly.
    #[inline]
    pub(super) fn has_any_near(&self, point: [i32; 2], reach: i32) -> bool {
        let [[left, right], [top, bottom]] = point.map(|part| {
            [-reach - OVERHANG, reach + OVERHANG].map(|by| (part + by) >> (CELL_BITS + BLOCK_BITS))
        });
        let rows = (top..bottom + 1).fold(0, |all, y| all | self.used_blocks[y as usize % BLOCKS]);
        rows.rotate_right(left as u32).trailing_zeros() as i32 <= right - left
    }

    pub(super) fn add(&mut self, body: Body) {
        self.gatherings[body.gathering_slot()] += i64::from(body.radius).pow(2);
        any_cell([body.at; 2], (body.radius - OVERHANG).max(0), |cell| {
            let next = std::mem::replace(&mut self.firsts[cell], self.bodies.len() as u32);
            self.bodies.push((body, next));
            if next == END {
                self.used_cells.push(cell as u16);
                self.used_blocks[(cell / SIDE) >> BLOCK_BITS] |= 1 << ((cell % SIDE) >> BLOCK_BITS);
            }
            false
        });
    }

    /// Whether `test` holds for any body within `margin` of a box. It may be given others too, and
    /// one several times.
    #[inline]
    pub(super) fn any(
        &self,
        corners: [[i32; 2]; 2],
        margin: i32,
        mut test: impl FnMut(&Body) -> bool,
    ) -> bool {
        any_cell(corners, margin + OVERHANG, |cell| {
            let mut index = self.firsts[cell];
            while let Some((body, next)) = self.bodies.get(index as usize) {
                if test(body) {
                    return true;
                }
                index = *next;
            }
            false
        })
    }

    /// Whether `mover` would run into a hindrance of at least `least` on its way to `to`.
    pub(super) fn is_in_way(&self, mover: &Body, to: [i32; 2], least: Hindrance) -> bool {
        let way = minus(to, mover.at);
        let length = LazyCell::new(|| root(dot(way, way) as u64).max(1));
        let corners =
            [i32::min, i32::max].map(|end| [0, 1].map(|axis| end(mover.at[axis], to[axis])));
        self.any(corners, mover.radius, |body| {
            let offset = minus(body.at, mover.at);
            dot(offset, way) > 0 && body.hindrance_to(mover) >= least && {
                let along = dot(offset, way) / *length;
                let squared = dot(offset, offset) - along.pow(2) + (along - *length).max(0).pow(2);
                squared < body.contact_squared(mover, 90)
            }
        })
    }

    /// Whether `mover` could stand at `point`, `percent` of their radii away from each hindrance of
    /// at least `least`.
    pub(super) fn has_room(
        &self,
        mover: &Body,
        point: [i32; 2],
        percent: i32,
        least: Hindrance,
    ) -> bool {
        !self.any([point; 2], mover.radius, |body| {
            body.distance_squared(point) < body.contact_squared(mover, percent)
                && body.hindrance_to(mover) >= least
        })
    }

    /// The same for every unit that `mover` knows of, even one that would make way.
    pub(super) fn is_vacant(&self, mover: &Body, point: [i32; 2], percent: i32) -> bool {
        !self.any([point; 2], mover.radius, |body| {
            body.distance_squared(point) < body.contact_squared(mover, percent)
                && Body { footing: Footing::Fixed, ..*body }.hindrance_to(mover) != Hindrance::None
        })
    }

    /// How far `mover` would be at `point` from the nearest hindrance, in percent of their radii
    /// and up to 100.
    pub(super) fn room_at(&self, mover: &Body, point: [i32; 2]) -> i32 {
        let mut least = 100 * 100;
        self.any([point; 2], mover.radius, |body| {
            let (squared, contact) =
                (body.distance_squared(point), body.contact_squared(mover, 100));
            if squared < contact && body.hindrance_to(mover) != Hindrance::None {
                least = least.min(100 * 100 * squared / contact);
            }
            false
        });
        least.isqrt() as i32
    }

    /// How far from `point` `mover` must keep to be clear of whoever is planted on it; 0 if nobody is.
    pub(super) fn clearance(&self, mover: &Body, point: [i32; 2]) -> i32 {
        let mut most = 0;
        self.any([point; 2], mover.radius, |body| {
            let squared = body.distance_squared(point);
            if squared < body.contact_squared(mover, 100)
                && body.hindrance_to(mover) == Hindrance::Hard
            {
                most = most.max(squared.isqrt() as i32 + body.radius + 2 * mover.radius);
            }
            false
        });
        most
    }

    /// Whether one that has come to rest at the goal of `mover` stands on `place`.
    pub(super) fn is_taken(&self, mover: &Body, place: [i32; 2]) -> bool {
        self.any([place; 2], mover.radius, |body| {
            (body.gathering, body.layer, body.team) == (mover.gathering, mover.layer, mover.team)
                && body.distance_squared(place) < body.contact_squared(mover, 85)
        })
    }

    /// If `mover` touches one that has come to rest at its goal, the radius of all who have.
    pub(super) fn gathering_touched(&self, mover: &Body) -> Option<i32> {
        let touches = |body: &Body| {
            (body.gathering, body.layer) == (mover.gathering, mover.layer)
                && body.team == mover.team
                && body.unit != mover.unit
                && body.distance_squared(mover.at) < body.contact_squared(mover, 125)
        };
        let area = self.gatherings[mover.gathering_slot()];
        (area != 0 && self.any([mover.at; 2], 2 * mover.radius, touches))
            .then(|| (area.isqrt() * 5 / 4) as i32)
    }
}
