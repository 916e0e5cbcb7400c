//! Laying the picture from one eye on a plane.

use wide::u32x4;

use super::blockers::Blockers;
use super::grid::{Layout, STRIP};
use super::shadows::Disc;

/// Where a picture falls on a plane. Each of its strips falls on two of the plane's.
struct Placement {
    /// Its first strip and row.
    corner: [isize; 2],
    /// Its first column within that strip.
    shift: u32,
    /// Its first word, unless it reaches over the plane's edge.
    start: Option<usize>,
}

impl Placement {
    #[inline]
    fn new(layout: &Layout, eye: [u16; 2], disc: &Disc) -> Self {
        let (left, top) =
            (eye[0] as isize - disc.radius as isize, eye[1] as isize - disc.radius as isize);
        let (first, height) = (left.div_euclid(STRIP as isize), layout.height);
        let is_inside = first >= 0
            && (first as usize + 2 * disc.radius / STRIP + 1) * STRIP < layout.width
            && top >= 0
            && top as usize + disc.rows <= height;
        let start = is_inside.then(|| first as usize * height + top as usize);
        Self { corner: [first, top], shift: left.rem_euclid(STRIP as isize) as u32, start }
    }
}

/// Whether all that an eye could possibly see is in the plane already. It may say no wrongly.
#[inline]
pub(super) fn adds_nothing(
    plane: &[u32],
    layout: &Layout,
    eye: [u16; 2],
    disc: &Disc,
    blockers: &Blockers,
) -> bool {
    let Placement { shift, start: Some(mut start), .. } = Placement::new(layout, eye, disc) else {
        return false;
    };
    let (mut new, mut rest) = (u32x4::splat(0), &disc.open[..]);
    while let Some((strip, later)) = rest.split_at_checked(disc.rows) {
        let unseen = |start: usize| {
            let seen = plane[start..][..disc.rows].as_chunks::<4>().0;
            let exposed = blockers.exposed[start..][..disc.rows].as_chunks::<4>().0;
            let pairs = seen.iter().zip(exposed);
            pairs.map(|(&seen, &exposed)| !u32x4::from_array(seen) & u32x4::from_array(exposed))
        };
        let targets = unseen(start).zip(unseen(start + layout.height));
        for (&cells, (low, high)) in strip.as_chunks::<4>().0.iter().zip(targets) {
            new |= (low >> shift | high << 1_u32 << (31 - shift)) & u32x4::from_array(cells);
        }
        (start, rest) = (start + layout.height, later);
    }
    // An eye within a wall sees cells that are not exposed.
    new == u32x4::splat(0) && !blockers.are_near(eye, 0)
}

/// Adds a picture to a plane.
#[inline]
pub(super) fn stamp(
    plane: &mut [u32],
    layout: &Layout,
    eye: [u16; 2],
    disc: &Disc,
    picture: &[u32],
) {
    let (height, rows, mut rest) = (layout.height, disc.rows, picture);
    let Placement { corner, shift, start } = Placement::new(layout, eye, disc);
    let Some(mut start) = start else {
        return stamp_at_edge(plane, height, corner, shift, picture.chunks(rows));
    };
    while let Some((strip, later)) = rest.split_at_checked(rows) {
        let (low, high) = plane[start..].split_at_mut(height);
        let targets = low.as_chunks_mut::<4>().0.iter_mut().zip(high.as_chunks_mut::<4>().0);
        for (&cells, (low, high)) in strip.as_chunks::<4>().0.iter().zip(targets) {
            let cells = u32x4::from_array(cells);
            *low = (u32x4::from_array(*low) | cells << shift).to_array();
            *high = (u32x4::from_array(*high) | cells >> 1_u32 >> (31 - shift)).to_array();
        }
        (start, rest) = (start + height, later);
    }
}

fn stamp_at_edge<'a>(
    plane: &mut [u32],
    height: usize,
    [first, top]: [isize; 2],
    shift: u32,
    strips: impl Iterator<Item = &'a [u32]>,
) {
    let (skipped, top) = ((-top).max(0) as usize, top.max(0) as usize);
    for (strip, number) in strips.zip(first..) {
        for (number, down) in [(number, 0), (number + 1, STRIP)] {
            let target =
                usize::try_from(number).ok().and_then(|at| plane.chunks_mut(height).nth(at));
            let Some(target) = target else { continue };
            for (word, &cells) in target[top..].iter_mut().zip(&strip[skipped..]) {
                *word |= (u64::from(cells) << shift >> down) as u32;
            }
        }
    }
}
