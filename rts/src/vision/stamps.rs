//! Draws the sight of many eyes of one radius into a plane.

use wide::u32x4;

use super::grid::{Layout, STRIP};
use super::shadows::{Beams, Blockers, Disc};

/// How many places a picture can have.
const WAYS: usize = 16;
/// The most memory for the pictures of one team and radius.
const MAX_BYTES: usize = 8 << 20;

/// The eyes that one team has of one radius, and the pictures seen lately from cells near walls.
///
/// A picture depends only on its cell and the map, so none is ever out of date.
pub(super) struct Stamps {
    pub(super) eyes: Vec<[u16; 2]>,
    disc: Disc,
    sets: Vec<Set>,
    /// One for each way of each set, then a spare one.
    pictures: Vec<u32>,
    /// Counts calls of `draw`, and may wrap.
    round: u8,
}

#[derive(Clone, Copy)]
struct Set {
    cells: [u32; WAYS],
    /// The round in which each was last drawn.
    used: [u8; WAYS],
}

impl Stamps {
    pub(super) fn new(radius: usize) -> Self {
        let disc = Disc::new(radius);
        Self { eyes: Vec::new(), disc, sets: Vec::new(), pictures: Vec::new(), round: 0 }
    }

    pub(super) fn draw(
        &mut self,
        plane: &mut [u32],
        layout: &Layout,
        blockers: Option<&Blockers>,
        beams: &mut Beams,
    ) {
        if blockers.is_some() {
            self.make_room();
        }
        self.round = self.round.wrapping_add(1);
        for index in 0..self.eyes.len() {
            let eye = self.eyes[index];
            let picture = match blockers {
                Some(blockers) if blockers.are_near(eye, self.disc.radius) => {
                    let start = self.find(eye, blockers, beams);
                    &self.pictures[start..][..self.disc.open.len()]
                }
                _ => &self.disc.open,
            };
            stamp(plane, layout, eye, &self.disc, picture);
        }
    }

    /// A small army gets several pictures for each eye. A large one gets fewer than one, since its
    /// eyes share cells and many are far from walls.
    fn make_room(&mut self) {
        let (eyes, len) = (self.eyes.len(), self.disc.open.len());
        let wanted = (3 * eyes).min(6000).max(eyes * 5 / 8).min(MAX_BYTES / (4 * len));
        if self.sets.len() * WAYS * 3 / 2 < wanted {
            let empty = Set { cells: [u32::MAX; WAYS], used: [self.round.wrapping_sub(128); WAYS] };
            self.sets = vec![empty; wanted.div_ceil(WAYS)];
            self.pictures = vec![0; (self.sets.len() * WAYS + 1) * len];
        }
    }

    /// Where the picture from `eye` begins.
    #[inline]
    fn find(&mut self, eye: [u16; 2], blockers: &Blockers, beams: &mut Beams) -> usize {
        let cell: u32 = bytemuck::cast(eye);
        let mixed = u32::from(eye[0]).wrapping_mul(0xc13f_a9a9).wrapping_add(
            // These two factors spread any patch of cells evenly over the sets.
            u32::from(eye[1]).wrapping_mul(0x91e1_0da5),
        );
        let number = ((u64::from(mixed) * self.sets.len() as u64) >> 32) as usize;
        let set = &mut self.sets[number];
        let fours: [u32x4; WAYS / 4] = bytemuck::cast(set.cells);
        let matches = (fours.iter().zip(0..)).fold(0, |bits, (four, at)| {
            bits | four.simd_eq(u32x4::splat(cell)).to_bitmask() << (4 * at)
        });
        if matches == 0 {
            return self.cast(eye, number, blockers, beams);
        }
        let way = matches.trailing_zeros() as usize % WAYS;
        set.used[way] = self.round;
        (number * WAYS + way) * self.disc.open.len()
    }

    /// Replaces the set's oldest picture. If all are in use it takes the spare one, or else each
    /// would push out the next on every tick.
    #[cold]
    fn cast(
        &mut self,
        eye: [u16; 2],
        number: usize,
        blockers: &Blockers,
        beams: &mut Beams,
    ) -> usize {
        let (spare, len) = (self.sets.len() * WAYS, self.disc.open.len());
        let set = &mut self.sets[number];
        let age = |way: &usize| self.round.wrapping_sub(set.used[*way]);
        let oldest = (0..WAYS).max_by_key(age).filter(|way| age(way) > 1);
        let start = len * oldest.map_or(spare, |way| number * WAYS + way);
        if let Some(way) = oldest {
            (set.cells[way], set.used[way]) = (bytemuck::cast(eye), self.round);
        }
        blockers.cast(eye, &self.disc, &mut self.pictures[start..][..len], beams);
        start
    }
}

/// Adds a picture to a plane. Each of its strips falls on two of the plane's.
#[inline]
fn stamp(plane: &mut [u32], layout: &Layout, eye: [u16; 2], disc: &Disc, picture: &[u32]) {
    let [left, top] = eye.map(|part| part as isize - disc.radius as isize);
    let (first, shift) = (left.div_euclid(STRIP as isize), left.rem_euclid(STRIP as isize) as u32);
    let (height, rows) = (layout.height, disc.rows);
    let is_inside = first >= 0
        && (first as usize + (2 * disc.radius) / STRIP + 1) * height < plane.len()
        && top >= 0
        && top as usize + rows <= height;
    if !is_inside {
        return stamp_at_edge(plane, height, [first, top], shift, picture.chunks(rows));
    }
    let (mut start, mut rest) = (first as usize * height + top as usize, picture);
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
