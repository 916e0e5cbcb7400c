//! Draws the sight of many eyes of one radius into a plane.

use std::hint::black_box;

use wide::u32x4;

use super::blockers::{Patch, holds};
use super::grid::{Layout, STRIP};
use super::long_range::{LONG_RADIUS, LongRange};
use super::scenery::Scenery;
use super::shadows::{Beams, Disc};
use super::stamping::{adds_nothing, stamp};

/// How many places a picture can have.
const WAYS: usize = 16;
/// How many eyes near walls are drawn together.
const BATCH: usize = 32;
/// With more changes than this in a tick, it is quicker to drop every picture.
const MAX_CHANGES: usize = 256;
/// The most memory for the pictures of one team and radius.
const MAX_BYTES: usize = 8 << 20;

/// The eyes that one team has of one radius, and the pictures seen lately from cells near walls.
///
/// A picture depends only on its cell and the scenery in range of that.
pub(super) struct Stamps {
    pub(super) eyes: Vec<[u16; 2]>,
    /// Those of aircraft, which nothing blocks.
    pub(super) flyers: Vec<[u16; 2]>,
    /// How many the team has, with those that need not be drawn.
    pub(super) count: usize,
    disc: Disc,
    long_range: LongRange,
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
        let (eyes, flyers, long_range, sets, pictures) = Default::default();
        Self { eyes, flyers, count: 0, disc, long_range, sets, pictures, round: 0 }
    }

    /// Drops the pictures that may show any of these patches.
    pub(super) fn forget(&mut self, changed: &[Patch]) {
        let radius = self.disc.radius as i32;
        let is_within = |reach: i32, eye: [u16; 2]| {
            let shows = |&[first, end]: &Patch| {
                holds([first.map(|at| at - reach), end.map(|at| at + reach)], eye.map(i32::from))
            };
            changed.len() > MAX_CHANGES || changed.iter().any(shows)
        };
        // Those depend on what is exposed in the whole of each tile that they meet.
        self.long_range.forget(|eye| is_within(radius + STRIP as i32 + 1, eye));
        for cell in self.sets.iter_mut().flat_map(|set| &mut set.cells) {
            if is_within(radius, bytemuck::cast(*cell)) {
                *cell = u32::MAX;
            }
        }
    }

    /// Draws the eyes, and forgets them.
    pub(super) fn draw(
        &mut self,
        plane: &mut [u32],
        layout: &Layout,
        scenery: Option<&Scenery<'_>>,
        beams: &mut Beams,
    ) {
        let mut eyes = std::mem::take(&mut self.eyes);
        let radius = self.disc.radius;
        if radius >= LONG_RADIUS {
            let all = [&mut eyes, &mut self.flyers];
            self.long_range.draw(all, &self.disc, (plane, layout), scenery, beams);
        }
        let is_near = |eye| scenery.is_some_and(|scenery| scenery.is_near(eye, radius));
        let (shaded, open) = partition(&mut eyes, is_near);
        let unhindered = open.iter().copied().chain(self.flyers.drain(..));
        unhindered.for_each(|eye| stamp(plane, layout, eye, &self.disc, &self.disc.open));
        if let Some(scenery) = scenery {
            self.make_room(if radius < LONG_RADIUS { self.count } else { shaded.len() });
            self.round = self.round.wrapping_add(1);
            // In a crowd, a sparse lattice of eyes sees nearly all, and most others can be skipped.
            partition(shaded, |[x, y]| (x | y) % 4 == 0);
            for batch in shaded.chunks_mut(BATCH) {
                let may_add = |eye| !adds_nothing(plane, layout, eye, &self.disc, scenery.blockers);
                self.draw_shaded(partition(batch, may_add).0, plane, layout, scenery, beams);
            }
        }
        eyes.clear();
        self.eyes = eyes;
    }

    /// Sets and pictures lie anywhere in memory. Reading a little of each for the whole batch first
    /// lets the waits overlap.
    fn draw_shaded(
        &mut self,
        eyes: &[[u16; 2]],
        plane: &mut [u32],
        layout: &Layout,
        scenery: &Scenery<'_>,
        beams: &mut Beams,
    ) {
        let len = self.disc.open.len();
        let sets = eyes.iter().map(|&eye| &self.sets[self.set_of(eye)]);
        black_box(sets.fold(0, |all, set| all ^ set.cells[0] ^ u32::from(set.used[WAYS - 1])));
        let mut starts = [None; BATCH];
        starts.iter_mut().zip(eyes).for_each(|(start, &eye)| *start = self.find(eye));
        let pictures = starts.iter().flatten().map(|&start| &self.pictures[start..][..len]);
        black_box(pictures.fold(0, |all, words| all ^ words[0] ^ words[len / 2] ^ words[len - 1]));
        for (&eye, start) in eyes.iter().zip(starts) {
            // What was found counts as used, so no new picture takes its place.
            let start = start.unwrap_or_else(|| self.cast(eye, scenery, beams));
            stamp(plane, layout, eye, &self.disc, &self.pictures[start..][..len]);
        }
    }

    /// A small army gets several pictures for each eye. A large one gets fewer than one, since most
    /// of its eyes are far from walls or add nothing.
    fn make_room(&mut self, eyes: usize) {
        let len = self.disc.open.len();
        let wanted = (3 * eyes).min(3000).max(eyes / 2).min(MAX_BYTES / (4 * len));
        if self.sets.len() * WAYS * 3 / 2 < wanted {
            let empty = Set { cells: [u32::MAX; WAYS], used: [self.round.wrapping_sub(128); WAYS] };
            self.sets = vec![empty; wanted.div_ceil(WAYS)];
            self.pictures = vec![0; (self.sets.len() * WAYS + 1) * len];
        }
    }

    #[inline]
    fn set_of(&self, eye: [u16; 2]) -> usize {
        // These two factors spread any patch of cells evenly over the sets.
        let [x, y] = eye.map(u32::from);
        let mixed = x.wrapping_mul(0xc13f_a9a9).wrapping_add(y.wrapping_mul(0x91e1_0da5));
        ((u64::from(mixed) * self.sets.len() as u64) >> 32) as usize
    }

    /// Where the picture from `eye` begins, if it is here.
    #[inline]
    fn find(&mut self, eye: [u16; 2]) -> Option<usize> {
        let (cell, number): (u32, _) = (bytemuck::cast(eye), self.set_of(eye));
        let set = &mut self.sets[number];
        let fours: [u32x4; WAYS / 4] = bytemuck::cast(set.cells);
        let matches = (fours.iter().zip(0..)).fold(0, |bits, (four, at)| {
            bits | four.simd_eq(u32x4::splat(cell)).to_bitmask() << (4 * at)
        });
        let way = matches.trailing_zeros() as usize;
        *set.used.get_mut(way)? = self.round;
        Some((number * WAYS + way) * self.disc.open.len())
    }

    /// Replaces the set's oldest picture. If all are in use it takes the spare one, or else each
    /// would push out the next on every tick.
    #[cold]
    fn cast(&mut self, eye: [u16; 2], scenery: &Scenery<'_>, beams: &mut Beams) -> usize {
        // Another eye of the batch may have been in the same cell.
        if let Some(start) = self.find(eye) {
            return start;
        }
        let (spare, len, number) = (self.sets.len() * WAYS, self.disc.open.len(), self.set_of(eye));
        let set = &mut self.sets[number];
        let age = |way: &usize| self.round.wrapping_sub(set.used[*way]);
        let oldest = (0..WAYS).max_by_key(age).filter(|way| age(way) > 1);
        let start = len * oldest.map_or(spare, |way| number * WAYS + way);
        if let Some(way) = oldest {
            (set.cells[way], set.used[way]) = (bytemuck::cast(eye), self.round);
        }
        scenery.cast(eye, &self.disc, &mut self.pictures[start..][..len], beams);
        start
    }
}

/// Those that pass a test, then the rest. It takes no branch, which could not be predicted.
#[inline]
fn partition<T: Copy>(all: &mut [T], test: impl Fn(T) -> bool) -> (&mut [T], &mut [T]) {
    let mut passed = 0;
    for index in 0..all.len() {
        let passes = test(all[index]);
        all.swap(passed, index);
        passed += usize::from(passes);
    }
    all.split_at_mut(passed)
}
