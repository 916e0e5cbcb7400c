//! The separating axis test: the direction in which two polytopes are farthest apart.

use super::convex::{Polytope, best};
use super::frame::Frame;
use super::gap::{Feature, Gap};
use super::hull::MAX_HULL_CORNERS;
use super::narrow::{Basis, ONE, V, mul, wide};

/// Edges count as parallel where the squared sine of their angle is below this.
const PARALLEL: i64 = 1 << 6;

/// `b` must not be a triangle.
pub(crate) fn polytopes(
    a: &Polytope,
    b: &Polytope,
    b_in_a: &Frame,
    margin: i64,
    bias: i64,
) -> Option<Gap> {
    if let (Polytope::Cuboid(a), Polytope::Cuboid(b)) = (a, b) {
        return cuboids(*a, *b, b_in_a, margin, bias);
    }
    let (face, distance) = best_face(a, b, b_in_a, margin)?;
    let mut gap = Gap { distance, normal: a.normal(face), feature: Feature::Face(face) };
    // Where the lowest corner is over that face, no other axis is better by enough to matter.
    let lowest_corner = || b_in_a.apply(b.corner(b.support(-b_in_a.basis.unapply(gap.normal))));
    if distance + bias >= 0 && a.is_over(face, lowest_corner()) {
        return Some(gap);
    }
    let a_in_b = b_in_a.inverse();
    let (face, distance) = best_face(b, a, &a_in_b, margin)?;
    if distance > gap.distance + bias {
        let normal = -b_in_a.basis.apply(b.normal(face));
        gap = Gap { distance, normal, feature: Feature::OtherFace(face) };
    }
    improve_across_edges(a, b, b_in_a, &a_in_b, bias, &mut gap);
    Some(gap)
}

/// How far `b` lies beyond the origin in a direction of the outer space.
#[inline]
fn lowest(b: &Polytope, frame: &Frame, direction: V) -> i64 {
    direction.dot(frame.origin) - b.reach(-frame.basis.unapply(direction))
}

#[inline]
fn best_face(a: &Polytope, b: &Polytope, b_in_a: &Frame, margin: i64) -> Option<(usize, i64)> {
    let placed;
    let corners = match b {
        Polytope::Triangle(triangle) => {
            placed = triangle.corners.map(|corner| b_in_a.apply(corner));
            Some(&placed)
        }
        _ => None,
    };
    let mut best = (0, i64::MIN);
    for face in 0..a.face_count() {
        let plane = a.plane(face);
        let distance = match corners {
            Some(&[p, q, r]) => plane.height(p).min(plane.height(q)).min(plane.height(r)),
            None => lowest(b, b_in_a, plane.normal) - plane.offset,
        };
        if distance > margin {
            return None;
        }
        if distance > best.1 {
            best = (face, distance);
        }
    }
    Some(best)
}

/// Tries the pairs of edges whose arcs of normals cross, as only those can touch.
fn improve_across_edges(
    a: &Polytope,
    b: &Polytope,
    b_in_a: &Frame,
    a_in_b: &Frame,
    bias: i64,
    gap: &mut Gap,
) {
    let mut to_beat = gap.distance + bias;
    let mut is_ahead = [false; 2 * MAX_HULL_CORNERS];
    for (edge_a, id_a) in a.edges().iter().zip(0_u32..) {
        let ends_a = a.ends(edge_a);
        let along_a = a_in_b.basis.apply(ends_a[1] - ends_a[0]);
        let start_a = a_in_b.apply(ends_a[0]);
        let [left, right] = edge_a.faces.map(|face| a_in_b.basis.apply(a.normal(face.into())));
        if let Polytope::Hull(hull) = b {
            for (is_ahead, plane) in is_ahead.iter_mut().zip(&hull.planes) {
                *is_ahead = plane.normal.wide_dot(along_a) > 0;
            }
        } else {
            let V { x, y, z } = along_a;
            is_ahead[..6].copy_from_slice(&[x > 0, x < 0, y > 0, y < 0, z > 0, z < 0]);
        }
        for (edge_b, id_b) in b.edges().iter().zip(0_u32..) {
            let ahead = is_ahead[usize::from(edge_b.faces[0])];
            if ahead == is_ahead[usize::from(edge_b.faces[1])] {
                continue;
            }
            let ends_b = b.ends(edge_b);
            let along_b = ends_b[1] - ends_b[0];
            if (left.wide_dot(along_b) > 0) != ahead || (right.wide_dot(along_b) > 0) == ahead {
                continue;
            }
            let axis = along_a.cross_direction(along_b).negated_if(!ahead);
            // Most pairs of edges lose by so much that the axis need not be normalised.
            let apart = axis.wide_dot(ends_b[0] - start_a);
            let V { x, y, z } = axis.abs();
            if apart < wide(to_beat - 64, if to_beat > 64 { axis.largest() } else { x + y + z }) {
                continue;
            }
            let axis = axis.normalized();
            if axis == V::ZERO || axis.dot(ends_b[0] - start_a) <= to_beat {
                continue;
            }
            // Edges that are nearly parallel give any axis at all, so measure the whole pieces.
            let normal = b_in_a.basis.apply(axis);
            let distance = lowest(b, b_in_a, normal) - a.reach(normal);
            if distance > to_beat {
                let ends_b = ends_b.map(|end| b_in_a.apply(end));
                let feature = Feature::Edges(ends_a, ends_b, id_a << 9 | id_b);
                (*gap, to_beat) = (Gap { distance, normal, feature }, distance);
            }
        }
    }
}

/// Tries the axes that are perpendicular to a segment and to an edge.
pub(crate) fn improve_across_segment(a: &Polytope, segment: [V; 2], gap: &mut Gap) {
    let along = segment[1] - segment[0];
    for (edge, id) in a.edges().iter().zip(0..) {
        let [left, right] = edge.faces.map(|face| a.normal(face.into()).wide_dot(along) > 0);
        if left == right {
            continue;
        }
        let ends = a.ends(edge);
        let normal = (ends[1] - ends[0]).cross_direction(along).negated_if(!left).normalized();
        let distance = normal.dot(segment[0]) - a.reach(normal);
        if normal != V::ZERO && distance > gap.distance {
            *gap = Gap { distance, normal, feature: Feature::Edges(ends, segment, id) };
        }
    }
}

/// The edge of a box along `axis` that lies farthest in a direction, and its number.
fn farthest_edge(half: V, axis: usize, direction: V) -> ([V; 2], u32) {
    let cuboid = Polytope::Cuboid(half);
    let start = cuboid.support(direction) & !(1 << axis);
    ([cuboid.corner(start), cuboid.corner(start | 1 << axis)], u32::from(start) * 3 + axis as u32)
}

/// The fifteen axes of two boxes share most of their products.
fn cuboids(a: V, b: V, b_in_a: &Frame, margin: i64, bias: i64) -> Option<Gap> {
    let Frame { basis, origin } = b_in_a;
    let sizes = Basis(basis.0.map(V::abs));
    let apart = (origin.abs() - a - sizes.apply(b)).to_array();
    let (axis, distance) = best(3, |axis| apart[axis]);
    if distance > margin {
        return None;
    }
    let at = origin.to_array();
    let face = axis * 2 + usize::from(at[axis] < 0);
    let normal = Polytope::Cuboid(a).normal(face);
    let mut gap = Gap { distance, normal, feature: Feature::Face(face) };

    let (axes, in_b) = (basis.inverse().0, basis.unapply(*origin));
    let apart = (in_b.abs() - b - sizes.unapply(a)).to_array();
    let (axis, distance) = best(3, |axis| apart[axis]);
    if distance > margin {
        return None;
    }
    if distance > gap.distance + bias {
        let is_behind = in_b.to_array()[axis] < 0;
        let feature = Feature::OtherFace(axis * 2 + usize::from(!is_behind));
        gap = Gap { distance, normal: axes[axis].negated_if(is_behind), feature };
    }

    let mut to_beat = gap.distance + bias;
    let (turn, sizes) = (basis.0.map(V::to_array), sizes.0.map(V::to_array));
    let (half_a, half_b) = (a.to_array(), b.to_array());
    for (i, i1, i2) in [(0, 1, 2), (1, 2, 0), (2, 0, 1)] {
        for (j, j1, j2) in [(0, 1, 2), (1, 2, 0), (2, 0, 1)] {
            // All of these are as long as the sine of the edges' angle times their true length.
            let offset = wide(at[i2], turn[i1][j]).wrapping_sub(wide(at[i1], turn[i2][j]));
            let reach = V::new(half_a[i1], half_a[i2], half_b[j1])
                .wide_dot(V::new(sizes[i2][j], sizes[i1][j], sizes[i][j2]))
                .wrapping_add(wide(half_b[j2], sizes[i][j1]));
            let apart = (offset.wrapping_abs().wrapping_sub(reach) >> 32) as i64;
            let squared_sine = ONE - mul(turn[i][j], turn[i][j]);
            let bar = wide(mul(to_beat, squared_sine), to_beat.abs());
            if squared_sine < PARALLEL || wide(apart, apart.abs()) <= bar {
                continue;
            }
            let normal = V::AXES[i].cross(axes[j]).negated_if(offset < 0).normalized();
            let distance = lowest(&Polytope::Cuboid(b), b_in_a, normal) - a.dot(normal.abs());
            if distance > to_beat {
                let (ends_a, id_a) = farthest_edge(a, i, normal);
                let (ends_b, id_b) = farthest_edge(b, j, -basis.unapply(normal));
                let ends_b = ends_b.map(|end| b_in_a.apply(end));
                let feature = Feature::Edges(ends_a, ends_b, id_a << 9 | id_b);
                (gap, to_beat) = (Gap { distance, normal, feature }, distance);
            }
        }
    }
    Some(gap)
}
