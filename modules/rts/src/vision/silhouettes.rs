//! What can be seen from one cell at short range, from a table of each blocking cell's shadow. It
//! gives the same cells as following the beams, many times sooner.

use std::sync::OnceLock;

use super::grid::STRIP;

/// Up to this radius a picture is one strip wide.
pub(super) const MAX_RADIUS: usize = STRIP / 2 - 1;
const ROWS: usize = MAX_RADIUS + 1;
/// Enough for a bit between each two directions in which half a disc has a cell's corner.
const SECTOR_WORDS: usize = 8;

/// Half a disc, from the eye's row outwards, with the eye in column `radius`.
struct Table {
    /// The cells that are in range.
    open: [u32; ROWS],
    /// By row and column, the cells to whose centres the line from the eye touches that one.
    shadows: Vec<[u32; ROWS]>,
    /// Likewise the first and the last sector that it fills, counted from the left.
    sectors: Vec<[u16; 2]>,
}

impl Table {
    fn new(radius: i32) -> Self {
        let cell = |index: usize| [(index % STRIP) as i32 - radius, (index / STRIP) as i32];
        let is_in_range = |&[x, y]: &[i32; 2]| x * x + y * y <= radius * (radius + 1);
        let all = || (0..(radius as usize + 1) * STRIP).map(cell);
        let in_range: Vec<_> = all().filter(is_in_range).collect();
        let picture = |holds: &dyn Fn([i32; 2]) -> bool| {
            let mut rows = [0; ROWS];
            for &[x, y] in in_range.iter().filter(|&&cell| holds(cell)) {
                rows[y as usize] |= 1 << (x + radius);
            }
            rows
        };
        let shadow = |[x, y]: [i32; 2]| {
            picture(&|[across, down]| {
                (across.min(0)..=across.max(0)).contains(&x)
                    && y <= down
                    && 2 * (across * y - down * x).abs() <= across.abs() + down
            })
        };
        // Slopes of so small numbers are equal in 2^-16 only if they are exactly.
        let edges = |[x, y]: [i32; 2]| {
            let slope = |[right, down]: [i32; 2]| match 2 * y + down {
                ..0 => x.signum() * i32::MAX,
                rows => ((2 * x + right) << 16) / rows,
            };
            let [a, b, c, d] = [[-1, -1], [1, -1], [-1, 1], [1, 1]].map(slope);
            [a.min(b).min(c.min(d)), a.max(b).max(c.max(d))]
        };
        let mut slopes: Vec<_> = in_range.iter().copied().flat_map(edges).collect();
        slopes.sort_unstable();
        slopes.dedup();
        let sectors = |cell| {
            let [first, end] = edges(cell).map(|edge| slopes.partition_point(|&it| it < edge));
            [first as u16, end.saturating_sub(1) as u16]
        };
        let (shadows, sectors) = (all().map(shadow).collect(), all().map(sectors).collect());
        Self { open: picture(&|_| true), shadows, sectors }
    }
}

/// Fills some sectors, and returns whether any was free.
#[inline]
fn fill(filled: &mut [u64; SECTOR_WORDS], [first, last]: [u16; 2]) -> bool {
    let (mut word, mut bits) = (usize::from(first / 64), u64::MAX << (first % 64));
    let mut free = 0;
    while word < usize::from(last / 64) {
        free |= !filled[word] & bits;
        filled[word] |= bits;
        (word, bits) = (word + 1, u64::MAX);
    }
    bits &= u64::MAX >> (63 - last % 64);
    free |= !filled[word] & bits;
    filled[word] |= bits;
    free != 0
}

/// As [`cast`](super::shadows::cast), for a radius of at most [`MAX_RADIUS`].
#[inline]
pub(super) fn cast(
    clear: impl Fn(usize, i32) -> u32,
    [width, height]: [i32; 2],
    [x, y]: [i32; 2],
    radius: usize,
    picture: &mut [u32],
) {
    static TABLES: [OnceLock<Table>; ROWS] = [const { OnceLock::new() }; ROWS];
    let (table, reach) = (TABLES[radius].get_or_init(|| Table::new(radius as i32)), radius as i32);
    let (left, right) = ((x - reach).max(0), (x + reach).min(width - 1));
    let (strips, skipped) = ([left, right].map(|it| it as usize / STRIP), left - (x - reach));
    let (inside, middle) = (u32::MAX >> (31 - (right - left)) << skipped, 1_u32 << radius);
    picture.fill(0);
    for (step, rows) in [(-1, y), (1, height - 1 - y)] {
        let (mut shade, mut filled, mut before) = ([0; ROWS], [0; SECTOR_WORDS], 0);
        for away in 0..=rows.min(reach) as usize {
            let row = y + step * away as i32;
            let both = u64::from(clear(strips[1], row)) << STRIP | u64::from(clear(strips[0], row));
            let cells = inside & table.open[away];
            let own = if away == 0 { middle } else { 0 };
            let blocked = cells & !(((both >> (left % 32)) as u32) << skipped | own);
            // No ray gets to a cell whose neighbours toward the eye all block.
            let inward = blocked >> 1 & (middle - 1) | middle | blocked << 1 & !(middle - 1);
            let (mut rest, mut lit) = (blocked & !(before & inward), 0);
            while rest != 0 {
                // Those nearer the middle of the row come first, as they may hide the others.
                let column = match rest & !(middle - 1) {
                    0 => rest.ilog2(),
                    beyond => beyond.trailing_zeros(),
                };
                let index = away * STRIP + column as usize;
                rest ^= 1 << column;
                if fill(&mut filled, table.sectors[index]) {
                    lit |= 1 << column;
                    shade.iter_mut().zip(&table.shadows[index]).for_each(|(all, new)| *all |= new);
                }
            }
            picture[(reach + row - y) as usize] = cells & !blocked & !shade[away] | lit;
            before = blocked;
        }
    }
}
