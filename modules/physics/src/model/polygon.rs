//! Splitting a face of many corners, which may be concave, into triangles.

use samestep_core::math::Vector;

use crate::geometry::narrow::{V, wide};

/// The time to split a face grows with the square of this.
pub(super) const MAX_CORNERS: usize = 1024;

/// Clips one ear after another. `corners` has at least three indices into `points`.
pub(super) fn split(points: &[Vector], corners: &[u32], triangles: &mut Vec<[u32; 3]>) {
    // Coarser numbers keep the sums of products in range, whatever the file's unit.
    let first = points[corners[0] as usize];
    let at = |corner: u32| V::from(points[corner as usize] - first).map(|length| length >> 8);
    let mut normal = [0_i128; 3];
    for pair in corners.windows(2) {
        let area = at(pair[0]).wide_cross(at(pair[1]));
        normal = [0, 1, 2].map(|axis| normal[axis] + area[axis]);
    }
    let main = (0..3).max_by_key(|&axis| normal[axis].abs()).unwrap_or(0);
    let flat = |corner| [1, 2].map(|step| at(corner).to_array()[(main + step) % 3]);
    let turn = |a: [i64; 2], b: [i64; 2], c: [i64; 2]| {
        (wide(b[0] - a[0], c[1] - a[1]) - wide(b[1] - a[1], c[0] - a[0])) * normal[main].signum()
    };
    let mut left: Vec<_> = corners.iter().map(|&corner| (corner, flat(corner))).collect();
    let (mut nth, mut misses) = (0, 0);
    // The outline of a face that crosses itself may have no corner to cut, and is then fanned.
    while left.len() > 3 && misses < left.len() {
        let [a, b, c] = [0, 1, 2].map(|step| left[(nth + step) % left.len()]);
        let is_inside = |&(_, p): &(u32, [i64; 2])| {
            ![a.1, b.1, c.1].contains(&p)
                && turn(a.1, b.1, p).min(turn(b.1, c.1, p)).min(turn(c.1, a.1, p)) >= 0
        };
        if turn(a.1, b.1, c.1) > 0 && !left.iter().any(is_inside) {
            triangles.push([a.0, b.0, c.0]);
            left.remove((nth + 1) % left.len());
            misses = 0;
        } else {
            (nth, misses) = (nth + 1, misses + 1);
        }
        nth %= left.len();
    }
    triangles.extend(left[1..].windows(2).map(|pair| [left[0].0, pair[0].0, pair[1].0]));
}
