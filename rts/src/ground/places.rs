//! Finds room for many units around one point: where they start, and where a group stops.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use samestep_core::math::{Fixed, Vector2};

use super::bits::BitGrid;
use super::{Ground, size_for};
use crate::limits::MAX_COORDINATE;

/// Ground that is taken.
#[derive(Clone, Copy)]
pub(crate) struct Disc {
    pub(crate) centre: Vector2,
    pub(crate) radius: Fixed,
}

/// The distance at which two units stand without pushing each other.
fn spacing(a: Fixed, b: Fixed) -> Fixed {
    Fixed::from_raw((a + b).raw() / 8 * 9)
}

/// Points in rows and columns, one of them at `origin`.
struct Lattice {
    origin: Vector2,
    spacing: i64,
}

impl Lattice {
    fn point(&self, [column, row]: [i32; 2]) -> Vector2 {
        let offset = |steps: i32| Fixed::from_raw(i64::from(steps) * self.spacing);
        self.origin + Vector2::new(offset(column), offset(row))
    }

    /// The points less than `reach` before `centre`, or at most that after it, on both axes.
    fn around(&self, centre: Vector2, reach: Fixed) -> impl Iterator<Item = [i32; 2]> + use<> {
        let span = |offset: Fixed| {
            let next = |edge: Fixed| (edge.raw().div_euclid(self.spacing) + 1) as i32;
            next(offset - reach)..next(offset + reach)
        };
        let (columns, rows) = (span(centre.x - self.origin.x), span(centre.y - self.origin.y));
        rows.flat_map(move |row| columns.clone().map(move |column| [column, row]))
    }

    /// In order, the points too near to those of `taken` that matter within `range` of the origin.
    fn covered(&self, taken: &[Disc], radius: Fixed, range: Fixed) -> Vec<[i32; 2]> {
        let mut covered = Vec::new();
        for disc in taken {
            // A little less than the spacing, so that a unit on the lattice covers only its point.
            let keep = spacing(disc.radius, radius) - Fixed::from_raw(radius.raw() / 32);
            if disc.centre.is_within(self.origin, range + keep) {
                let near = |&at: &[i32; 2]| self.point(at).is_within(disc.centre, keep);
                covered.extend(self.around(disc.centre, keep).filter(near));
            }
        }
        covered.sort_unstable();
        covered
    }
}

/// Up to `count` places for units of `radius`, on the ground connected to `origin`, roughly the
/// nearest first. They overlap neither walls, `taken` nor each other. A unit must fit at `origin`.
pub(crate) fn places_near(
    ground: Option<&Ground>,
    origin: Vector2,
    radius: Fixed,
    count: usize,
    taken: &[Disc],
) -> Vec<Vector2> {
    let lattice = Lattice { origin, spacing: spacing(radius, radius).raw() };
    let (mut places, mut covered, mut range) = (Vec::new(), Vec::new(), Fixed::ZERO);
    let mut offer = |at: [i32; 2]| {
        let point = lattice.point(at);
        if range == Fixed::ZERO || !point.is_within(origin, range) {
            range = (point.distance(origin) + Fixed::from_int(4)) * Fixed::from_int(2);
            covered = lattice.covered(taken, radius, range);
        }
        let fits = match ground {
            Some(ground) => ground.fits(point, radius),
            None => point.x.abs().max(point.y.abs()) <= MAX_COORDINATE,
        };
        if places.len() < count && fits && covered.binary_search(&at).is_err() {
            places.push(point);
        }
        places.len() < count
    };
    match ground {
        Some(ground) => flood(ground, &lattice, radius, &mut offer),
        None => spiral(&mut offer),
    }
    places
}

/// Offers lattice points node by node, always from the nearest node that borders those passed.
fn flood(
    ground: &Ground,
    lattice: &Lattice,
    radius: Fixed,
    offer: &mut impl FnMut([i32; 2]) -> bool,
) {
    let layer = ground.layer(size_for(radius));
    let [x0, y0] = layer.node_at(lattice.origin);
    // The origin comes first, so that a lone unit gets the very point that was asked for.
    if layer.room([x0, y0]) == 0 || !offer([0, 0]) {
        return;
    }
    // One integer compares faster than a tuple.
    let key = |x: i32, y: i32| {
        Reverse((((x - x0).pow(2) + (y - y0).pow(2)) as u64) << 32 | (y as u64) << 16 | x as u64)
    };
    let mut border = BinaryHeap::from([key(x0, y0)]);
    let mut unseen = BitGrid::clone(&layer.rows);
    unseen.set(x0, y0, false);
    while let Some(Reverse(next)) = border.pop() {
        let (x, y) = (i32::from(next as u16), i32::from((next >> 16) as u16));
        let centre = layer.centre([x, y]) - Vector2::new(Fixed::EPSILON, Fixed::EPSILON);
        if !lattice.around(centre, Fixed::HALF).filter(|&at| at != [0, 0]).all(&mut *offer) {
            return;
        }
        for [x, y] in [[x - 1, y], [x + 1, y], [x, y - 1], [x, y + 1]] {
            if unseen.get(x, y) {
                unseen.set(x, y, false);
                border.push(key(x, y));
            }
        }
    }
}

/// Offers all lattice points, the nearest first.
fn spiral(offer: &mut impl FnMut([i32; 2]) -> bool) {
    let entry = |x: i32, y: i32| Reverse((i64::from(x).pow(2) + i64::from(y).pow(2), [x, y]));
    let mut border = BinaryHeap::from([entry(0, 0)]);
    while let Some(Reverse((_, [x, y]))) = border.pop().filter(|next| offer(next.0.1)) {
        // Each point is reached once: along the middle row, then along its column.
        for step in [-1, 1] {
            if y * step >= 0 {
                border.push(entry(x, y + step));
            }
            if y == 0 && x * step >= 0 {
                border.push(entry(x + step, 0));
            }
        }
    }
}
