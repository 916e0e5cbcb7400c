//! A short search round walls and standing units, to a point or to a free place in range of a
//! target. Lengths are in 2^-16 m.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use samestep_core::{enumeration, record};

use super::lattice::{Lattice, Point, SIDE};
use super::standing::Hindrance;
use crate::length::{dot, minus, root, with_length};

/// The most points that one search expands: all within about 20 m.
const MAX_POINTS: u32 = 6000;
/// The same for a target, which a unit can do without.
const POINTS_FOR_A_TARGET: u32 = 3000;
/// How many more it expands once it has come to its goal and found that taken.
const POINTS_FOR_A_PLACE: u32 = 500;
/// What drawing a tile costs, in points expanded.
const TILE_WORK: u32 = 12;
/// Squeezing past friends costs this many times as much as open ground.
const SQUEEZING: u32 = 4;
/// Each step's offset and cost.
const STEPS: [(Point, u32); 8] = [
    ([1, 0], 10),
    ([-1, 0], 10),
    ([0, 1], 10),
    ([0, -1], 10),
    ([1, 1], 14),
    ([-1, -1], 14),
    ([1, -1], 14),
    ([-1, 1], 14),
];
const START: u8 = STEPS.len() as u8;
/// A place is this far within range.
const SLACK: i32 = 1 << 12;

enumeration! {
    /// Why a unit wants to get somewhere.
    pub(crate) struct Purpose: u32 {
        /// To go on from there.
        PASS = 0,
        /// To shoot, for which it wants room.
        SHOOT = 1,
        /// To strike at close quarters, for which it will wedge itself between friends.
        STRIKE = 2,
        /// The same, and any enemy will do if this one is surrounded.
        BRAWL = 3,
    }
}

enumeration! {
    /// What a search has found.
    pub(crate) struct Outcome: u8 {
        /// A way.
        FOUND = 0,
        /// A way with more corners than are kept.
        PARTIAL = 1,
        /// That every place is taken. The way leads to the back of those who have them.
        CROWDED = 2,
        /// Nothing.
        NO_WAY = 3,
        /// A way to a gap between friends, who must shuffle aside.
        TIGHT = 4,
    }
}

record! {
    /// The event for a unit that wants a way to within `reach` of a box, but no nearer than `least`.
    pub(crate) struct Errand = "rts.errand" {
        pub(crate) low: [i32; 2],
        pub(crate) high: [i32; 2],
        pub(crate) reach: i32,
        pub(crate) least: i32,
        pub(crate) purpose: Purpose,
        /// It will make do with so much [room](Purpose::room) if no place has enough.
        pub(crate) tightest: i32,
    }
}

impl Errand {
    /// Whether it is to one point, and not to anywhere near something.
    pub(super) fn is_exact(&self) -> bool {
        self.reach == 0
    }

    /// From the box's nearest point to `at`.
    #[inline]
    fn offset(&self, at: [i32; 2]) -> [i32; 2] {
        [0, 1].map(|axis| at[axis] - at[axis].min(self.high[axis]).max(self.low[axis]))
    }
}

impl Purpose {
    /// How near a unit will stand to others, in percent of their radii.
    pub(super) fn room(self) -> i32 {
        if self == Self::SHOOT { 95 } else { 86 }
    }
}

/// Working memory.
pub(super) struct Search {
    /// These two are valid for the points that are marked as reached.
    costs: Vec<u16>,
    steps: Vec<u8>,
    open: BinaryHeap<Reverse<u64>>,
    /// The way, with the number of soft points up to each point.
    trail: Vec<(Point, u32)>,
    /// The way's corners, from the first.
    pub(super) corners: Vec<[i32; 2]>,
    /// What the last search cost, in points expanded.
    pub(super) work: u32,
}

#[inline]
fn index([x, y]: Point) -> usize {
    (y * SIDE + x) as usize
}

impl Search {
    pub(super) fn new() -> Self {
        let points = (SIDE * SIDE) as usize;
        Self {
            costs: vec![0; points],
            steps: vec![0; points],
            open: BinaryHeap::with_capacity(MAX_POINTS as usize),
            trail: Vec::with_capacity(SIDE as usize),
            corners: Vec::with_capacity(SIDE as usize),
            work: 0,
        }
    }

    /// `salt` chooses among equally good ways.
    pub(super) fn run(&mut self, lattice: &mut Lattice<'_>, errand: &Errand, salt: u16) -> Outcome {
        self.start(lattice, errand, salt);
        let (step, is_exact) = (1 << lattice.shift, errand.is_exact());
        let mut limit = if is_exact { MAX_POINTS } else { POINTS_FOR_A_TARGET };
        let (mut found, mut touched, mut second_best) = (None, None, None);
        let (mut widest, mut wanted_room) = (None, errand.tightest);
        while let Some(Reverse(entry)) = self.open.pop().filter(|_| self.work < limit) {
            let point = (entry as u16 ^ salt).to_le_bytes().map(i32::from);
            let (tile, bit) = lattice.tile(point);
            if tile.closed & bit != 0 {
                continue;
            }
            tile.closed |= bit;
            if errand.purpose == Purpose::BRAWL && tile.beside_enemy & !tile.soft & bit != 0 {
                second_best.get_or_insert(point);
            }
            let offset = errand.offset(lattice.position(point));
            if dot(offset, offset) <= i64::from(errand.reach + step).pow(2) {
                if let Some((place, room)) = place_by(lattice, errand, point) {
                    if room >= errand.purpose.room() {
                        found = Some((point, place));
                        break;
                    } else if room >= wanted_room {
                        (widest, wanted_room) = (Some((point, place)), room + 1);
                    }
                }
                touched.get_or_insert(point);
                limit = limit.min(self.work + POINTS_FOR_A_PLACE);
            }
            self.expand(lattice, errand, point, salt);
        }
        self.work += TILE_WORK * lattice.tiles_drawn() as u32;
        self.corners.clear();
        let found = found.or(second_best.map(|it| (it, lattice.position(it))));
        if let Some((point, place)) = found.or(widest) {
            self.trace(lattice, point, false);
            self.corners.pop();
            self.corners.push(place);
            if found.is_some() { Outcome::FOUND } else { Outcome::TIGHT }
        } else if let Some(point) = touched {
            self.trace(lattice, point, true);
            Outcome::CROWDED
        } else {
            Outcome::NO_WAY
        }
    }

    /// Opens the points next to the unit. The nearest may be closed, if it touches something.
    fn start(&mut self, lattice: &mut Lattice<'_>, errand: &Errand, salt: u16) {
        self.open.clear();
        self.work = 0;
        for offset in STEPS.map(|(offset, _)| offset).into_iter().chain([[0, 0]]) {
            let point = offset.map(|part| SIDE / 2 + part);
            let away = minus(lattice.position(point), lattice.mover.at);
            let cost = ((10 * root(dot(away, away) as u64)) >> lattice.shift) as u32;
            if cost <= 16 {
                self.reach(lattice, errand, (point, START), [0, cost], salt);
            }
        }
    }

    #[inline]
    fn expand(&mut self, lattice: &mut Lattice<'_>, errand: &Errand, point: Point, salt: u16) {
        self.work += 1;
        let so_far = self.costs[index(point)].into();
        for ((offset, cost), step) in STEPS.into_iter().zip(0..) {
            let next = [point[0] + offset[0], point[1] + offset[1]];
            self.reach(lattice, errand, (next, step), [so_far, cost], salt);
        }
    }

    #[inline(always)]
    fn reach(
        &mut self,
        lattice: &mut Lattice<'_>,
        errand: &Errand,
        (point, step): (Point, u8),
        [so_far, cost]: [u32; 2],
        salt: u16,
    ) {
        let (tile, bit) = lattice.tile(point);
        if (tile.hard | tile.closed) & bit != 0 {
            return;
        }
        let cost =
            (so_far + if tile.soft & bit != 0 { SQUEEZING * cost } else { cost }).min(0xffff);
        if tile.reached & bit != 0 && u32::from(self.costs[index(point)]) <= cost {
            return;
        }
        tile.reached |= bit;
        (self.costs[index(point)], self.steps[index(point)]) = (cost as u16, step);
        // The distance, to 4% and without a root. It counts for 13 a step and not 10, which gives
        // a slightly longer way for much less work.
        let [x, y] =
            errand.offset(lattice.position(point)).map(|part| u64::from(part.unsigned_abs()));
        let distance = x.max(y).max((7 * x.max(y) + 4 * x.min(y)) / 8);
        let left = (13 * distance.saturating_sub(errand.reach as u64)) >> lattice.shift;
        let key = (u64::from(cost) + left) << 32 | left.min(0xffff) << 16;
        self.open.push(Reverse(key | u64::from(index(point) as u16 ^ salt)));
    }

    /// Leaves the corners of the way to `end`, or only those before it meets a friend.
    fn trace(&mut self, lattice: &mut Lattice<'_>, end: Point, stops_at_friend: bool) {
        self.trail.clear();
        let mut next = Some(end);
        while let Some(point) = next {
            self.trail.push((point, 0));
            next =
                STEPS.get(usize::from(self.steps[index(point)])).map(|step| minus(point, step.0));
        }
        self.trail.reverse();
        let mut soft = 0;
        for (point, count) in &mut self.trail {
            soft += u32::from(lattice.hindrance(*point) == Hindrance::Soft);
            *count = soft;
        }
        if stops_at_friend {
            self.trail.retain(|&(_, soft)| soft == 0);
        }
        let mut rest = &self.trail[..];
        while let [(from, soft_before), _, further @ ..] = rest {
            let is_short_cut = |&&(to, soft): &&(Point, u32)| {
                soft_points_between(lattice, *from, to).is_some_and(|it| it <= soft - soft_before)
            };
            rest = &rest[1 + further.iter().take_while(is_short_cut).count()..];
            self.corners.push(lattice.position(rest[0].0));
        }
    }
}

/// The place at or beside a point that fulfils the errand, and the room that it has.
fn place_by(lattice: &Lattice<'_>, errand: &Errand, point: Point) -> Option<([i32; 2], i32)> {
    if errand.is_exact() {
        return Some((errand.low, 100));
    }
    let at = lattice.position(point);
    let (offset, furthest) = (errand.offset(at), (errand.reach - SLACK).max(0));
    let squared = dot(offset, offset);
    let is_short = squared > i64::from(furthest).pow(2);
    let place = if is_short { minus(at, minus(offset, with_length(offset, furthest))) } else { at };
    let is_possible = squared >= i64::from(errand.least).pow(2) && lattice.fits(place, 0);
    is_possible.then(|| (place, lattice.standing.room_at(&lattice.mover, place)))
}

/// `None` if the line meets a hard one.
fn soft_points_between(lattice: &mut Lattice<'_>, from: Point, to: Point) -> Option<u32> {
    let way = minus(to, from);
    let steps = way[0].abs().max(way[1].abs());
    let stride = way.map(|part| (part << 16) / steps.max(1));
    (1..=steps).try_fold(0, |soft, step| {
        let rounded = |part: i32| part.signum() * ((part.abs() * step + (1 << 15)) >> 16);
        match lattice.hindrance([0, 1].map(|axis| from[axis] + rounded(stride[axis]))) {
            Hindrance::Hard => None,
            hindrance => Some(soft + u32::from(hindrance == Hindrance::Soft)),
        }
    })
}
