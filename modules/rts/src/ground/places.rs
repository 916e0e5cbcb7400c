//! Finds room for many units around one point: where they start, and where a group stops.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use samestep_core::math::{Fixed, Vector2};

use super::flood::Flood;
use super::frame::Frame;
use super::{Ground, Region, size_for};
use crate::limits::within_world;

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

/// How far a new unit of `radius` must be from one of the `other` radius. It is a little less than
/// the spacing, so that a unit on a lattice covers only its own point.
pub(crate) fn clearance(other: Fixed, radius: Fixed) -> Fixed {
    spacing(other, radius) - Fixed::from_raw(radius.raw() / 32)
}

/// Points in rows and columns, one of them at `origin`.
#[derive(Clone, Copy)]
struct Lattice {
    origin: Vector2,
    spacing: i64,
    /// Which way the columns and rows are counted.
    frame: Frame,
}

impl Lattice {
    fn point(&self, at: [i32; 2]) -> Vector2 {
        let [column, row] = self.frame.undo(at);
        let offset = |steps: i32| Fixed::from_raw(i64::from(steps) * self.spacing);
        self.origin + Vector2::new(offset(column), offset(row))
    }

    /// The points at most `reach` before `centre`, or less than that after it, on both axes.
    fn around(&self, centre: Vector2, reach: Fixed) -> impl Iterator<Item = [i32; 2]> + use<> {
        let span = |offset: Fixed| {
            let next = |edge: Fixed| ((edge.raw() - 1).div_euclid(self.spacing) + 1) as i32;
            next(offset - reach)..next(offset + reach)
        };
        let offset = centre - self.origin;
        let [columns, rows] = self.frame.apply([offset.x, offset.y]).map(span);
        rows.flat_map(move |row| columns.clone().map(move |column| [column, row]))
    }

    /// In order, the points too near to those of `taken` that matter within `range` of the origin.
    fn covered(&self, taken: &[Disc], radius: Fixed, range: Fixed) -> Vec<[i32; 2]> {
        let mut covered = Vec::new();
        for disc in taken {
            let keep = clearance(disc.radius, radius);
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
    let mut search = PlaceSearch::new(ground, origin, radius);
    let (lattice, mut covered, mut range) = (search.lattice, Vec::new(), Fixed::ZERO);
    let is_free = |&at: &[i32; 2]| {
        let point = lattice.point(at);
        if range == Fixed::ZERO || !point.is_within(origin, range) {
            range = (point.distance(origin) + Fixed::from_int(4)) * Fixed::from_int(2);
            covered = lattice.covered(taken, radius, range);
        }
        covered.binary_search(&at).is_err()
    };
    let fitting = std::iter::from_fn(|| search.next_fit());
    fitting.filter(is_free).take(count).map(|at| lattice.point(at)).collect()
}

/// The points of a lattice at which a unit fits, from its origin outwards. The origin comes first,
/// so that a lone unit gets the very point that was asked for.
pub(crate) struct PlaceSearch<'a> {
    lattice: Lattice,
    radius: Fixed,
    border: Border<'a>,
    /// Points that have been reached, the next one last.
    reached: Vec<[i32; 2]>,
}

enum Border<'a> {
    /// On ground without end: points of the lattice, by their squared distance.
    Spiral(Option<(&'a Ground, Region)>, BinaryHeap<Reverse<(i64, [i32; 2])>>),
    /// Within walls: the nodes that are connected to the origin's.
    Flood(&'a Ground, Flood),
}

impl<'a> PlaceSearch<'a> {
    pub(crate) fn new(ground: Option<&'a Ground>, origin: Vector2, radius: Fixed) -> Self {
        let middle = ground.map_or(Vector2::ZERO, Ground::middle);
        let frame = Frame::new([origin - middle; 2].map(|at| [at.x.raw(), at.y.raw()]));
        let lattice = Lattice { origin, spacing: spacing(radius, radius).raw(), frame };
        let spiral = |outside| Border::Spiral(outside, [Reverse((0, [0, 0]))].into());
        let mut reached = Vec::new();
        let border = ground.map_or(spiral(None), |ground| {
            let layer = ground.layer(size_for(radius));
            let node = layer.node_at(origin);
            match layer.region(node) {
                None => Border::Flood(ground, Flood::new(None, frame)),
                Some(region) if !ground.is_map && layer.region([0, 0]) == Some(region) => {
                    spiral(Some((ground, region)))
                }
                Some(_) => {
                    reached.push([0, 0]);
                    Border::Flood(ground, Flood::new(Some(node), frame))
                }
            }
        });
        Self { lattice, radius, border, reached }
    }

    fn next_fit(&mut self) -> Option<[i32; 2]> {
        let Self { lattice, radius, border, reached } = self;
        let (ground, flood) = match border {
            Border::Spiral(outside, points) => {
                return std::iter::from_fn(|| spiral(points, lattice)).find(|&at| {
                    outside.is_none_or(|(ground, region)| {
                        ground.fits_in(lattice.point(at), *radius, Some(region))
                    })
                });
            }
            Border::Flood(ground, flood) => (ground, flood),
        };
        let layer = ground.layer(size_for(*radius));
        loop {
            while let Some(at) = reached.pop() {
                if ground.fits(lattice.point(at), *radius) {
                    return Some(at);
                }
            }
            let centre = layer.centre(flood.next(|node| layer.is_open(node))?);
            reached.extend(lattice.around(centre, Fixed::HALF).filter(|&at| at != [0, 0]));
            reached.reverse();
        }
    }
}

impl Iterator for PlaceSearch<'_> {
    type Item = Vector2;

    fn next(&mut self) -> Option<Vector2> {
        self.next_fit().map(|at| self.lattice.point(at))
    }
}

/// The nearest point within the world that has not been given yet.
fn spiral(
    border: &mut BinaryHeap<Reverse<(i64, [i32; 2])>>,
    lattice: &Lattice,
) -> Option<[i32; 2]> {
    let Reverse((_, [x, y])) = border.pop()?;
    let mut reach = |x: i32, y: i32| {
        let point = lattice.point([x, y]);
        if within_world(point) == point {
            border.push(Reverse((i64::from(x).pow(2) + i64::from(y).pow(2), [x, y])));
        }
    };
    // Each point is reached once: along the middle row, then along its column.
    for step in [-1, 1] {
        if y * step >= 0 {
            reach(x, y + step);
        }
        if y == 0 && x * step >= 0 {
            reach(x + step, 0);
        }
    }
    Some([x, y])
}
