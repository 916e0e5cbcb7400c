//! Draws eyes that see far. Their discs overlap so much that most of each is in the plane already,
//! so this works in tiles, and passes over those that are complete. It gives the same cells as
//! stamping every eye would.

use std::collections::BTreeMap;

use super::coverage::{Coverage, TILE_ROWS, Tile, met, span};
use super::grid::{Layout, STRIP};
use super::hulls::{Hull, block_of, cells_of};
use super::scenery::Scenery;
use super::shadows::{Beams, Disc, columns};
use super::stamping::stamp;

/// From this radius on, in cells, tiles are quicker than whole pictures.
pub(super) const LONG_RADIUS: usize = 32;
/// The most memory for the outlooks of one team and radius.
const MAX_BYTES: usize = 64 << 20;
/// An outlook is dropped when no eye has had it for between one and two times this many rounds.
const KEPT_ROUNDS: u32 = 24;
/// One eye in so many goes first. In a wide crowd those leave little to the rest.
const SCOUT_STEP: usize = 16;
/// A block with so many eyes gets a hull, which is consulted again after every so many.
const HULL_EYES: usize = 6;

/// What is seen from one cell, in the tiles of the plane.
struct Outlook {
    /// Its first strip, and its first tile in each.
    corner: [usize; 2],
    /// For each strip, a bit for each tile that is wholly seen, and for each that is partly seen.
    strips: Box<[[u64; 2]]>,
    /// Those that are partly seen.
    tiles: Box<[Tile]>,
    /// The round in which it was last drawn.
    used: u32,
}

/// The plane that is being drawn.
struct Sheet<'a> {
    plane: &'a mut [u32],
    layout: &'a Layout,
    coverage: &'a mut Coverage,
}

#[derive(Default)]
pub(super) struct LongRange {
    outlooks: BTreeMap<[u16; 2], Outlook>,
    /// By block.
    hulls: BTreeMap<[u16; 2], Hull>,
    bytes: usize,
    /// Counts calls of `draw`, and may wrap.
    round: u32,
    coverage: Coverage,
    /// Working memory.
    picture: Vec<u32>,
    known: Vec<[u16; 2]>,
    missing: Vec<[u16; 2]>,
}

/// All of them, with a sparse choice first.
fn scouts_first<T>(all: &[T]) -> impl Iterator<Item = &T> {
    let rest = all.chunks(SCOUT_STEP).flat_map(|group| &group[1..]);
    all.iter().step_by(SCOUT_STEP).chain(rest)
}

fn sort_by_row(eyes: &mut Vec<[u16; 2]>) {
    eyes.sort_unstable_by_key(|&[x, y]| u32::from(y) << 16 | u32::from(x));
    eyes.dedup();
}

impl LongRange {
    pub(super) fn forget(&mut self, is_stale: impl Fn([u16; 2]) -> bool) {
        self.hulls.retain(|&block, _| !cells_of(block).any(&is_stale));
        self.keep(|eye, _| !is_stale(eye));
    }

    fn keep(&mut self, stays: impl Fn([u16; 2], &Outlook) -> bool) {
        self.outlooks.retain(|&eye, outlook| stays(eye, outlook));
        let hulls = self.hulls.values().map(Hull::bytes);
        self.bytes = self.outlooks.values().map(Outlook::bytes).chain(hulls).sum();
    }

    /// Draws and removes the `flyers`, and all the `eyes` but those within a wall or a building,
    /// which see cells that are not exposed.
    pub(super) fn draw(
        &mut self,
        [eyes, flyers]: [&mut Vec<[u16; 2]>; 2],
        disc: &Disc,
        (plane, layout): (&mut [u32], &Layout),
        scenery: Option<&Scenery<'_>>,
        beams: &mut Beams,
    ) {
        self.round = self.round.wrapping_add(1);
        let (round, mut coverage) = (self.round, std::mem::take(&mut self.coverage));
        if round.is_multiple_of(KEPT_ROUNDS) {
            self.hulls.retain(|_, hull| round.wrapping_sub(hull.used) <= KEPT_ROUNDS);
            self.keep(|_, outlook| round.wrapping_sub(outlook.used) <= KEPT_ROUNDS);
        }
        let mut sheet = Sheet { plane, layout, coverage: &mut coverage };
        if let Some(scenery) = scenery {
            sheet.coverage.reset(layout);
            self.sort_out(eyes, flyers, disc, scenery);
            self.draw_known(disc, &mut sheet, &scenery.blockers.exposed);
            self.draw_missing(disc, &mut sheet, scenery, beams);
        } else {
            flyers.append(eyes);
        }
        // These see also the cells that are not exposed, so to them fewer tiles are complete.
        sheet.coverage.reset(layout);
        sheet.draw_discs(flyers, disc);
        flyers.clear();
        self.coverage = coverage;
    }

    /// Those with an outlook go to `known`, block by block, those with nothing in their way to `open`,
    /// and the rest to `missing`.
    fn sort_out(
        &mut self,
        eyes: &mut Vec<[u16; 2]>,
        open: &mut Vec<[u16; 2]>,
        disc: &Disc,
        scenery: &Scenery<'_>,
    ) {
        let rank = |[x, y]: [u16; 2]| u64::from(y) << 16 | u64::from(x);
        eyes.sort_unstable_by_key(|&eye| rank(block_of(eye)) << 32 | rank(eye));
        eyes.dedup();
        self.known.clear();
        self.missing.clear();
        for eye in eyes.extract_if(.., |eye| !scenery.blockers.are_near(*eye, 0)) {
            if let Some(outlook) = self.outlooks.get_mut(&eye) {
                outlook.used = self.round;
                self.known.push(eye);
            } else if scenery.is_near(eye, disc.radius) {
                self.missing.push(eye);
            } else {
                open.push(eye);
            }
        }
    }

    /// One eye of each block goes first. In a crowd, those leave little to the rest.
    fn draw_known(&mut self, disc: &Disc, sheet: &mut Sheet<'_>, exposed: &[u32]) {
        let Self { outlooks, hulls, known, bytes, round, .. } = self;
        let (blocks, layout) = (known.chunk_by(|&a, &b| block_of(a) == block_of(b)), sheet.layout);
        blocks.clone().for_each(|eyes| sheet.draw(&outlooks[&eyes[0]], exposed, None));
        for eyes in blocks {
            let (block, rest) = (block_of(eyes[0]), &eyes[1..]);
            if rest.len() < HULL_EYES || *bytes > MAX_BYTES && !hulls.contains_key(&block) {
                rest.iter().for_each(|eye| sheet.draw(&outlooks[eye], exposed, None));
                continue;
            }
            let hull = hulls.entry(block).or_insert_with(|| {
                let hull = Hull::new(block, disc.radius, layout);
                *bytes += hull.bytes();
                hull
            });
            for &eye in rest {
                if hull.admit(eye) {
                    outlooks[&eye].add_to(hull, layout, exposed);
                }
            }
            hull.used = *round;
            hull.want_all();
            for some in rest.rchunks(HULL_EYES) {
                if !hull.narrow(sheet.plane, layout, sheet.coverage) {
                    break;
                }
                some.iter().for_each(|eye| sheet.draw(&outlooks[eye], exposed, Some(hull)));
            }
        }
    }

    fn draw_missing(
        &mut self,
        disc: &Disc,
        sheet: &mut Sheet<'_>,
        scenery: &Scenery<'_>,
        beams: &mut Beams,
    ) {
        self.picture.resize(disc.open.len(), 0);
        for &eye in scouts_first(&self.missing) {
            if sheet.coverage.has_disc(sheet.layout, eye, disc) {
                continue;
            }
            scenery.cast(eye, disc, &mut self.picture, beams);
            let exposed = &scenery.blockers.exposed;
            let outlook =
                Outlook::new(eye, disc, &self.picture, (sheet.layout, exposed), self.round);
            sheet.draw(&outlook, exposed, None);
            if self.bytes + outlook.bytes() <= MAX_BYTES {
                self.bytes += outlook.bytes();
                self.outlooks.insert(eye, outlook);
            }
        }
    }
}

impl Outlook {
    fn new(
        [x, y]: [u16; 2],
        disc: &Disc,
        picture: &[u32],
        (layout, exposed): (&Layout, &[u32]),
        used: u32,
    ) -> Self {
        let rows = span(y, disc.radius, layout.height);
        let [strips, tile_rows] =
            [met(span(x, disc.radius, layout.width), STRIP), met(rows.clone(), TILE_ROWS)];
        let (corner, skipped) =
            ([strips.start, tile_rows.start], rows.start + disc.radius - y as usize);
        let (mut tiles, mut column) = (Vec::new(), vec![[0; TILE_ROWS]; tile_rows.len()]);
        let mut words = Vec::new();
        let convert = |strip: usize| {
            // Counted from one strip before the picture, so that it is never negative.
            let first = (strip + 1) * STRIP + disc.radius - usize::from(x);
            words.clear();
            words.resize(rows.len(), 0_u64);
            for (number, up) in [((first / STRIP).wrapping_sub(1), 0), (first / STRIP, STRIP)] {
                let source = picture.chunks(disc.rows).nth(number).unwrap_or_default();
                let pairs = words.iter_mut().zip(source.get(skipped..).unwrap_or_default());
                pairs.for_each(|(word, &cells)| *word |= u64::from(cells) << up);
            }
            let target = &mut column.as_flattened_mut()[rows.start % TILE_ROWS..];
            let pairs = target.iter_mut().zip(&words);
            pairs.for_each(|(cells, word)| *cells = (word >> (first % STRIP)) as u32);

            let (mut masks, all) = ([0; 2], &exposed[strip * layout.height..][..layout.height]);
            let pairs = column.iter().zip(all[corner[1] * TILE_ROWS..].chunks(TILE_ROWS));
            for ((tile, all), bit) in pairs.zip(0..).filter(|((it, _), _)| **it != [0; TILE_ROWS]) {
                let is_partial = tile[..all.len()] != *all;
                masks[usize::from(is_partial)] |= 1 << bit;
                tiles.extend(is_partial.then_some(*tile));
            }
            masks
        };
        Self { corner, strips: strips.map(convert).collect(), tiles: tiles.into(), used }
    }

    fn add_to(&self, hull: &mut Hull, layout: &Layout, exposed: &[u32]) {
        let ([left, top], mut tiles) = (self.corner, self.tiles.iter());
        for (&[whole, partial], strip) in self.strips.iter().zip(left..) {
            let all = exposed[strip * layout.height..][..layout.height].chunks(TILE_ROWS).skip(top);
            for (all, bit) in all.zip(0..64 - (whole | partial).leading_zeros() as usize) {
                if whole >> bit & 1 != 0 {
                    hull.add([strip, top + bit], all);
                } else if partial >> bit & 1 != 0
                    && let Some(tile) = tiles.next()
                {
                    hull.add([strip, top + bit], tile);
                }
            }
        }
    }

    fn bytes(&self) -> usize {
        2 * size_of::<Self>() + size_of_val(&*self.strips) + size_of_val(&*self.tiles)
    }
}

impl Sheet<'_> {
    #[inline]
    fn draw(&mut self, outlook: &Outlook, exposed: &[u32], hull: Option<&Hull>) {
        let (height, [left, top], mut tiles) =
            (self.layout.height, outlook.corner, &*outlook.tiles);
        for (&[whole, partial], strip) in outlook.strips.iter().zip(left..) {
            let useful = (whole | partial) & hull.map_or(u64::MAX, |it| it.wanted(strip, top));
            let (mut wanted, mut completed) = (useful & !self.coverage.read(strip, top), whole);
            while wanted != 0 {
                let bit = wanted.trailing_zeros();
                let row = (top + bit as usize) * TILE_ROWS;
                let words = strip * height + row..strip * height + height.min(row + TILE_ROWS);
                let (target, all) = (&mut self.plane[words.clone()], &exposed[words]);
                let source = match whole >> bit & 1 {
                    0 => &tiles[(partial & ((1 << bit) - 1)).count_ones() as usize],
                    _ => all,
                };
                let unseen =
                    match (target.first_chunk_mut(), source.first_chunk(), all.first_chunk()) {
                        (Some(target), Some(source), Some(all)) => merge_tile(target, source, all),
                        _ => merge(target, source, all),
                    };
                completed |= u64::from(unseen == 0) << bit;
                wanted &= wanted - 1;
            }
            self.coverage.add(strip, top, completed);
            tiles = &tiles[partial.count_ones() as usize..];
        }
    }

    /// Eyes that are close together in one row see the discs of the two outermost, and the whole
    /// rectangle between those.
    fn draw_discs(&mut self, eyes: &mut Vec<[u16; 2]>, disc: &Disc) {
        sort_by_row(eyes);
        let (layout, widest_gap) = (self.layout, 2 * disc.reach(disc.radius) as u16 + 1);
        let runs: Vec<_> =
            eyes.chunk_by(|a, b| a[1] == b[1] && b[0] - a[0] <= widest_gap).collect();
        for run in scouts_first(&runs) {
            let ([left, y], [right, _]) = (run[0], run[run.len() - 1]);
            for x in [left, right].into_iter().take(run.len()) {
                if !self.coverage.has_disc(layout, [x, y], disc) {
                    stamp(self.plane, layout, [x, y], disc, &disc.open);
                    self.coverage.add_disc(layout, [x, y], disc);
                }
            }
            for strip in met(left.into()..usize::from(right) + 1, STRIP).filter(|_| left < right) {
                let cells = columns(strip, [left, right].map(i32::from));
                let rows = &mut self.plane[strip * layout.height..];
                rows[span(y, disc.radius, layout.height)].iter_mut().for_each(|it| *it |= cells);
            }
        }
    }
}

/// Adds `source` to `target`, and returns the columns in which some of `all` is still unseen.
#[inline]
fn merge(target: &mut [u32], source: &[u32], all: &[u32]) -> u32 {
    target.iter_mut().zip(source).zip(all).fold(0, |unseen, ((cells, new), all)| {
        *cells |= new;
        unseen | all & !*cells
    })
}

/// The fixed length lets it be done in vectors.
#[inline]
fn merge_tile(target: &mut Tile, source: &Tile, all: &Tile) -> u32 {
    merge(target, source, all)
}
