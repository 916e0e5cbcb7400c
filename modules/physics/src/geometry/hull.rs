//! Building a convex hull from points.
//!
//! The farthest point is added until none is left outside, with exact tests on a grid, so the
//! triangles always close. Triangles that lie in one plane then become one face.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use samestep_core::math::{Fixed, Vector};

use super::convex::{Edge, Plane, Polytope, best};
use super::frame::Bounds;
use super::mass::Mass;
use super::narrow::V;
use super::shape::{MAX_SHAPE_REACH, MIN_SHAPE_SIZE, ShapeError, require};

/// The most corners that a hull keeps. Given more, it keeps those that stick out farthest.
pub const MAX_HULL_CORNERS: usize = 128;

/// Grid coordinates have this many bits, so a product of three differences fits an `i128`.
const GRID_BITS: u32 = 38;
/// Points this near a plane, as a power of two of the hull's size, count as in it. That is above
/// the noise of points that once were 32-bit floats.
const FLATNESS_BITS: u32 = 18;

pub(crate) struct Hull {
    pub(crate) corners: Vec<V>,
    pub(crate) planes: Vec<Plane>,
    pub(crate) edges: Vec<Edge>,
    pub(crate) face_starts: Vec<u16>,
    pub(crate) face_corners: Vec<u8>,
    pub(crate) corner_faces: Vec<Vec<u8>>,
    pub(crate) extent: (i64, i64),
    pub(crate) mass: Mass,
}

struct Facet {
    corners: [usize; 3],
    cross: [i128; 3],
    normal: V,
    /// The points that this facet is to take in, each with its height, the highest last.
    outside: Vec<(i64, usize)>,
}

impl Facet {
    fn new(grid: &[V], corners: [usize; 3]) -> Self {
        let [a, b, c] = corners.map(|corner| grid[corner]);
        let normal = (b - a).cross_direction(c - a).normalized();
        Self { corners, cross: (b - a).wide_cross(c - a), normal, outside: Vec::new() }
    }

    fn is_seen_from(&self, grid: &[V], point: usize) -> bool {
        let offset = (grid[point] - grid[self.corners[0]]).to_array();
        (0..3).map(|axis| self.cross[axis] * i128::from(offset[axis])).sum::<i128>() > 0
    }

    fn height(&self, grid: &[V], point: usize) -> i64 {
        self.normal.dot(grid[point] - grid[self.corners[0]])
    }

    fn sides(&self) -> [(usize, usize); 3] {
        let [a, b, c] = self.corners;
        [(a, b), (b, c), (c, a)]
    }
}

/// Gives each point to the facet that it is highest above, if any.
fn share_out(grid: &[V], points: impl Iterator<Item = usize>, facets: &mut [Facet], flat: i64) {
    for point in points {
        let (facet, height) = best(facets.len(), |facet| facets[facet].height(grid, point));
        if height > flat {
            facets[facet].outside.push((height, point));
        }
    }
    facets.iter_mut().for_each(|facet| facet.outside.sort_unstable());
}

fn first_tetrahedron(grid: &[V], flat: i64) -> Option<Vec<Facet>> {
    let farthest_from = |from: V| best(grid.len(), |point| (grid[point] - from).square()).0;
    let a = farthest_from(grid[0]);
    let b = farthest_from(grid[a]);
    let along = (grid[b] - grid[a]).normalized();
    let (c, _) = best(grid.len(), |point| (grid[point] - grid[a]).cross(along).square());
    let base = Facet::new(grid, [a, b, c]);
    let (d, height) = best(grid.len(), |point| base.height(grid, point).abs());
    let (b, c) = if base.is_seen_from(grid, d) { (c, b) } else { (b, c) };
    let facets = [[a, b, c], [b, a, d], [c, b, d], [a, c, d]];
    (height > flat * 4).then(|| facets.map(|corners| Facet::new(grid, corners)).into())
}

fn wrap(grid: &[V], flat: i64) -> Option<Vec<Facet>> {
    let mut facets = first_tetrahedron(grid, flat)?;
    share_out(grid, 0..grid.len(), &mut facets, flat);
    for _ in 4..MAX_HULL_CORNERS {
        let highest = facets.iter().filter_map(|facet| facet.outside.last()).max();
        let Some(&(_, point)) = highest else { break };
        let seen: Vec<_> = facets.extract_if(.., |facet| facet.is_seen_from(grid, point)).collect();
        let sides: Vec<_> = seen.iter().flat_map(Facet::sides).collect();
        let horizon = sides.iter().filter(|&&(from, to)| !sides.contains(&(to, from)));
        let kept = facets.len();
        facets.extend(horizon.map(|&(from, to)| Facet::new(grid, [from, to, point])));
        let orphans = seen.iter().flat_map(|facet| &facet.outside).map(|&(_, point)| point);
        share_out(grid, orphans, &mut facets[kept..], flat);
    }
    Some(facets)
}

/// The corners of the outline of points in a plane, in order about its normal.
fn outline(points: &[V], mut corners: Vec<u8>, normal: V) -> Vec<u8> {
    let (axis, _) = best(3, |axis| normal.to_array()[axis].abs());
    let at = |corner: u8| points[usize::from(corner)];
    corners.sort_by_key(|&corner| [1, 2].map(|next| at(corner).to_array()[(axis + next) % 3]));
    let mut ring = Vec::new();
    for _ in 0..2 {
        let start = ring.len();
        for &corner in &corners {
            while let [.., a, b] = ring[start..]
                && (at(b) - at(a)).wide_cross(at(corner) - at(a))[axis] <= 0
            {
                ring.pop();
            }
            ring.push(corner);
        }
        ring.pop();
        corners.reverse();
    }
    if normal.to_array()[axis] < 0 {
        ring.reverse();
    }
    ring
}

impl Hull {
    pub(crate) fn new(points: &[Vector]) -> Result<Self, ShapeError> {
        let mut points: Vec<V> = points.iter().map(|&point| point.into()).collect();
        for (number, point) in points.iter().enumerate() {
            let reach = Fixed::from_raw(point.largest());
            if reach > MAX_SHAPE_REACH {
                let what = format!("the largest coordinate of the hull's point {number}");
                require(&what, reach, Fixed::ZERO, MAX_SHAPE_REACH)?;
            }
        }
        points.sort_unstable();
        points.dedup();
        let too_flat = || ShapeError("a hull needs points that are not all in one plane".into());
        if points.len() < 4 {
            return Err(too_flat());
        }
        let bounds = Bounds::of(points.iter().copied());
        let size = bounds.half().largest();
        let step = 1 << (64 - GRID_BITS).saturating_sub(size.leading_zeros());
        let grid: Vec<_> =
            points.iter().map(|&point| (point - bounds.center()).map(|raw| raw / step)).collect();
        let flat = ((size / step) >> FLATNESS_BITS).max(16);
        let facets = wrap(&grid, flat).ok_or_else(too_flat)?;
        let hull = Self::from_facets(&points, &grid, facets, flat);
        let thickness = Fixed::from_raw(hull.extent.0 * 2);
        require("the hull's thickness", thickness, MIN_SHAPE_SIZE, MAX_SHAPE_REACH * 4)?;
        Ok(hull)
    }

    fn from_facets(points: &[V], grid: &[V], mut facets: Vec<Facet>, flat: i64) -> Self {
        // Large triangles have the best normals, so each face takes its plane from its largest.
        facets.sort_by_key(|facet| Reverse(facet.cross.map(i128::abs).iter().sum::<i128>()));
        let mut used: Vec<_> = facets.iter().flat_map(|facet| facet.corners).collect();
        used.sort_unstable();
        used.dedup();
        let number = |point: usize| used.partition_point(|&other| other < point) as u8;
        let sides = facets.iter().enumerate().flat_map(|(n, facet)| facet.sides().map(|s| (s, n)));
        let owners: BTreeMap<_, _> = sides.collect();
        let triangles = facets.iter().map(|facet| facet.corners.map(|corner| points[corner]));
        let mut hull = Self {
            corners: used.iter().map(|&point| points[point]).collect(),
            planes: Vec::new(),
            edges: Vec::new(),
            face_starts: vec![0],
            face_corners: Vec::new(),
            corner_faces: vec![Vec::new(); used.len()],
            extent: (0, 0),
            mass: Mass::enclosed_by(triangles, points[used[0]]),
        };
        let mut faces = vec![None; facets.len()];
        for (first, seed) in facets.iter().enumerate() {
            if faces[first].is_some() {
                continue;
            }
            faces[first] = Some(hull.planes.len() as u8);
            let (mut open, mut corners) = (vec![first], Vec::new());
            while let Some(facet) = open.pop() {
                for (from, to) in facets[facet].sides() {
                    corners.push(number(from));
                    let next = owners[&(to, from)];
                    let is_in_plane = |&corner: &usize| seed.height(grid, corner) >= -flat;
                    if faces[next].is_none() && facets[next].corners.iter().all(is_in_plane) {
                        faces[next] = faces[first];
                        open.push(next);
                    }
                }
            }
            hull.add_face(corners, seed.normal);
        }
        for (&(from, to), &facet) in owners.iter().filter(|((from, to), _)| from < to) {
            if let (Some(left), Some(right)) = (faces[facet], faces[owners[&(to, from)]])
                && left != right
            {
                hull.edges.push(Edge { corners: [number(from), number(to)], faces: [left, right] });
            }
        }
        hull.extent = hull.measure();
        hull
    }

    fn add_face(&mut self, mut corners: Vec<u8>, normal: V) {
        corners.sort_unstable();
        corners.dedup();
        for &corner in &corners {
            self.corner_faces[usize::from(corner)].push(self.planes.len() as u8);
        }
        self.face_corners.extend(outline(&self.corners, corners, normal));
        self.face_starts.push(self.face_corners.len() as u16);
        self.planes.push(Plane { normal, offset: Polytope::Hull(self).reach(normal) });
    }

    fn measure(&self) -> (i64, i64) {
        let width = |plane: &Plane| plane.offset + Polytope::Hull(self).reach(-plane.normal);
        let farthest = self.corners.iter().map(|corner| corner.length()).max();
        (self.planes.iter().map(width).min().unwrap_or(0) / 2, farthest.unwrap_or(0))
    }
}
