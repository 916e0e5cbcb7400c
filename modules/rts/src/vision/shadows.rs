//! What can be seen from one cell.
//!
//! One open cell sees another if the line between their centres touches no blocking cell, not even
//! at a corner. So sight is mutual, and the same on a mirrored or turned map. A blocking cell is
//! seen if any ray ends on it.

use super::grid::STRIP;
use super::silhouettes;

/// Slopes are columns a row, in 2^-40. Different ones differ by 2^20 or more.
const SLOPE_BITS: u32 = 40;
/// More than a slope's rounding error, so that a ray that grazes a corner is always stopped.
const GRAZE: i64 = 1 << 12;

/// The bits of a strip that lie from one column to another, inclusive. They must meet the strip.
#[inline]
pub(super) fn columns(strip: usize, [left, right]: [i32; 2]) -> u32 {
    let first = (strip * STRIP) as i32;
    u32::MAX << (left - first).max(0) & u32::MAX >> (first + 31 - right).max(0)
}

/// The cells within one radius of an eye, and how a picture of them is laid out: as strips of the
/// fog are, with the eye in column and row `radius`.
pub(super) struct Disc {
    pub(super) radius: usize,
    /// The words in a strip; a multiple of four, for vector instructions.
    pub(super) rows: usize,
    /// The picture if nothing is in the way.
    pub(super) open: Vec<u32>,
    /// For each row away from the eye, how many columns are in range on either side.
    reach: Vec<i32>,
}

impl Disc {
    pub(super) fn new(radius: usize) -> Self {
        // A centre is in range if its distance rounds to the radius or less.
        let reach = (0..=radius).map(|row| (radius * (radius + 1) - row * row).isqrt() as i32);
        let rows = (2 * radius + 1).next_multiple_of(4);
        let mut disc = Self { radius, rows, open: Vec::new(), reach: reach.collect() };
        let mut open = vec![0; rows * (2 * radius + 1).div_ceil(STRIP)];
        for row in -(radius as i32)..=radius as i32 {
            disc.light(&mut open, row, [i32::MIN, i32::MAX]);
        }
        disc.open = open;
        disc
    }

    /// How many columns are in range on either side, so many rows away; or the other way round.
    #[inline]
    pub(super) fn reach(&self, away: usize) -> usize {
        self.reach[away] as usize
    }

    /// Sets those of some cells in one row that are in range. All is relative to the eye.
    #[inline]
    fn light(&self, picture: &mut [u32], row: i32, [left, right]: [i32; 2]) {
        let (radius, reach) = (self.radius as i32, self.reach[row.unsigned_abs() as usize]);
        let [left, right] = [left.max(-reach) + radius, right.min(reach) + radius];
        if left <= right {
            for strip in left as usize / STRIP..right as usize / STRIP + 1 {
                picture[strip * self.rows + (row + radius) as usize] |=
                    columns(strip, [left, right]);
            }
        }
    }
}

/// The rays between two slopes.
type Beam = [i64; 2];

/// Working memory: the beams that enter a row, and those that leave it.
pub(super) struct Beams([Vec<Beam>; 2]);

impl Beams {
    pub(super) fn new() -> Self {
        Self([(); 2].map(|()| Vec::with_capacity(256)))
    }
}

/// Draws what is seen from `eye`, whose own cell never blocks, on a grid of this size. `clear`
/// gives the cells of a strip's row that let sight through.
pub(super) fn cast(
    clear: impl Fn(usize, i32) -> u32,
    size: [i32; 2],
    eye: [i32; 2],
    disc: &Disc,
    picture: &mut [u32],
    beams: &mut Beams,
) {
    if disc.radius <= silhouettes::MAX_RADIUS {
        silhouettes::cast(clear, size, eye, disc.radius, picture);
    } else {
        follow_beams(clear, size, eye, disc, picture, beams);
    }
}

fn follow_beams(
    clear: impl Fn(usize, i32) -> u32,
    [width, height]: [i32; 2],
    [x, y]: [i32; 2],
    disc: &Disc,
    picture: &mut [u32],
    beams: &mut Beams,
) {
    let radius = disc.radius as i32;
    let window = [(-radius).max(-x), radius.min(width - 1 - x)];
    let right = end_of_run(&clear, [x + 1, y], true, x + window[1] + 1) - x;
    let is_clear = |column| end_of_run(&clear, [column, y], true, column + 1) > column;
    let left = (window[0]..0).rfind(|column| !is_clear(x + column)).unwrap_or(window[0] - 1);
    picture.fill(0);
    disc.light(picture, 0, [left.max(window[0]), right.min(window[1])]);
    let Beams([entering, leaving]) = beams;
    for (step, rows) in [(-1, y), (1, height - 1 - y)] {
        entering.clear();
        entering.push(between([left + 1, right - 1], 1 << SLOPE_BITS));
        let mut near = 1 << SLOPE_BITS;
        for away in 1..=rows.min(radius) {
            let far = (1 << SLOPE_BITS) / i64::from(2 * away + 1);
            let row = Row { eye: [x, y], offset: step * away, window, edges: [near, far] };
            leaving.clear();
            for &beam in entering.iter() {
                cross(&clear, &row, beam, leaving, |cells| disc.light(picture, row.offset, cells));
            }
            std::mem::swap(entering, leaving);
            near = far;
        }
    }
}

/// The first column from `x` on in row `y` whose bit is not `value`, or `end` if that is earlier.
#[inline]
fn end_of_run(
    bits: impl Fn(usize, i32) -> u32,
    [mut x, y]: [i32; 2],
    value: bool,
    end: i32,
) -> i32 {
    let flip = if value { u32::MAX } else { 0 };
    while x < end {
        let (strip, bit) = (x as usize / STRIP, x as usize % STRIP);
        match (bits(strip, y) ^ flip) >> bit {
            0 => x += (STRIP - bit) as i32,
            others => return end.min(x + others.trailing_zeros() as i32),
        }
    }
    end
}

/// Lights what a beam meets in one row, and keeps the parts of it that get through.
#[inline]
fn cross(
    clear: impl Fn(usize, i32) -> u32,
    row: &Row,
    beam: Beam,
    leaving: &mut Vec<Beam>,
    mut light: impl FnMut([i32; 2]),
) {
    let Row { eye: [x, y], offset, window, edges: [near, far] } = *row;
    let away = i64::from(offset.abs());
    let column_at = |slope: i64, half_rows: i64| {
        ((slope * half_rows + (1 << SLOPE_BITS)) >> (SLOPE_BITS + 1)) as i32
    };
    let entered = beam.map(|slope| column_at(slope, 2 * away - 1));
    let exited = beam.map(|slope| column_at(slope, 2 * away + 1));
    let mut column = entered[0].min(exited[0]).max(window[0]);
    let end = entered[1].max(exited[1]).min(window[1]) + 1;
    let run_end = |from, value| end_of_run(&clear, [x + from, y + offset], value, x + end) - x;
    while column < end {
        let first = run_end(column, false);
        if first > column {
            light([column.max(entered[0]), (first - 1).min(entered[1])]);
        }
        column = run_end(first, true);
        let run = [first, column - 1];
        let Some(inside) = overlap(beam, between(run, near)) else { continue };
        let centres = inside.map(|slope| ((slope * away) >> SLOPE_BITS) as i32);
        light([(centres[0] + 1).max(run[0]), centres[1].min(run[1])]);
        let gap = between(run, far);
        if inside[0] < gap[0] - GRAZE && run[0] > window[0] {
            light([run[0] - 1; 2]);
        }
        if inside[1] > gap[1] + GRAZE && run[1] < window[1] {
            light([run[1] + 1; 2]);
        }
        leaving.extend(overlap(inside, gap));
    }
}

/// One row, as seen from an eye.
struct Row {
    eye: [i32; 2],
    offset: i32,
    /// The first and last column that matter, relative to the eye.
    window: [i32; 2],
    /// One over the distance, in half rows, of its nearer edge and of its farther one.
    edges: [i64; 2],
}

/// The rays that cross an edge of a row within some columns.
#[inline]
fn between([first, last]: [i32; 2], edge: i64) -> Beam {
    [i64::from(2 * first - 1) * edge + GRAZE, i64::from(2 * last + 1) * edge - GRAZE]
}

#[inline]
fn overlap(a: Beam, b: Beam) -> Option<Beam> {
    Some([a[0].max(b[0]), a[1].min(b[1])]).filter(|[low, high]| low < high)
}

#[cfg(test)]
mod tests {
    use samestep_core::math::Random;

    use super::*;

    #[test]
    fn the_table_gives_the_same_cells_as_the_beams() {
        let (mut random, mut beams) = (Random::new(1, 1), Beams::new());
        for disc in (0..=silhouettes::MAX_RADIUS).map(Disc::new) {
            for percent in [1, 3, 10, 25, 50] {
                let mut word =
                    || (0..32).map(|bit| u32::from(random.below(100) >= percent) << bit).sum();
                let grid: [[u32; 3]; 40] = [[(); 3]; 40].map(|row| row.map(|()| word()));
                let clear = |strip: usize, y: i32| grid[y as usize][strip];
                for _ in 0..100 {
                    let eye = [random.range(0, 69), random.range(0, 39)];
                    let [mut quick, mut slow] = [(); 2].map(|()| disc.open.clone());
                    cast(clear, [70, 40], eye, &disc, &mut quick, &mut beams);
                    follow_beams(clear, [70, 40], eye, &disc, &mut slow, &mut beams);
                    assert_eq!(quick, slow, "{} cells, {percent}%, {eye:?}", disc.radius);
                }
            }
        }
    }
}
