//! The cells of the fog that block sight: trees, walls, and buildings that are sight blockers.

use super::grid::{Layout, STRIP};
use super::shadows::columns;
use crate::ground::measure_room;
use crate::map::Surface;

/// A rectangle of cells: its first, and the one just past its last.
pub(super) type Patch = [[i32; 2]; 2];

const MOST_ROOM: u8 = 254;
/// Beyond so many new blockers, measuring the whole grid is quicker than mending round each.
const MAX_MENDED: usize = 32;

pub(super) fn holds([low, high]: Patch, cell: [i32; 2]) -> bool {
    (0..2).all(|axis| (low[axis]..high[axis]).contains(&cell[axis]))
}

/// The bits of a strip's row that a patch covers.
#[inline]
pub(super) fn bits_of([[left, top], [right, bottom]]: Patch, strip: usize, y: i32) -> u32 {
    let first = (strip * STRIP) as i32;
    let meets = (top..bottom).contains(&y) && left.max(first) < right.min(first + STRIP as i32);
    if meets { columns(strip, [left, right - 1]) } else { 0 }
}

pub(super) struct Blockers {
    layout: Layout,
    /// A plane of the cells whose terrain lets sight through.
    open: Vec<u32>,
    /// Those of them that are under no screen.
    clear: Vec<u32>,
    /// The buildings that block sight, in order.
    screens: Vec<Patch>,
    /// At most the king's moves to the nearest blocking cell, with a blocking border.
    room: Vec<u8>,
    /// A plane with all the cells that can be seen from open ground: those, and the ones beside them.
    pub(super) exposed: Vec<u32>,
}

impl Blockers {
    pub(super) fn new(surface: Option<&Surface<'_>>, layout: Layout) -> Self {
        let [open, clear, exposed] = [(); 3].map(|()| vec![0; layout.plane_len()]);
        let mut blockers =
            Self { layout, open, clear, screens: Vec::new(), room: Vec::new(), exposed };
        blockers.survey(surface, blockers.whole());
        blockers.clear.copy_from_slice(&blockers.open);
        blockers.measure();
        blockers
    }

    fn whole(&self) -> Patch {
        [[0, 0], [self.layout.width as i32, self.layout.height as i32]]
    }

    fn clip(&self, patch: Patch) -> Patch {
        patch.map(|corner| [0, 1].map(|axis| corner[axis].clamp(0, self.whole()[1][axis])))
    }

    /// Each word of a plane that a patch meets, with the patch's bits in it.
    fn words(&self, patch: Patch) -> impl Iterator<Item = (usize, u32)> + use<> {
        let (patch @ [[left, top], [right, bottom]], height) =
            (self.clip(patch), self.layout.height);
        (left as usize / STRIP..(right as usize).div_ceil(STRIP)).flat_map(move |strip| {
            (top..bottom).map(move |y| (strip * height + y as usize, bits_of(patch, strip, y)))
        })
    }

    /// Reads the terrain of a patch. A cell blocks if at least half of the map's cells in it do.
    fn survey(&mut self, surface: Option<&Surface<'_>>, patch: Patch) {
        let ([[left, top], [right, bottom]], layout) = (self.clip(patch), self.layout);
        let (size, [width, height]) = (layout.cell_size as i32, self.whole()[1]);
        for (x, y) in (top..bottom).flat_map(|y| (left..right).map(move |x| (x, y))) {
            let blocking = surface.map_or(0, |surface| {
                (y * size..(y + 1) * size).fold(0, |count, row| {
                    let cells = x * size..(x + 1) * size;
                    count
                        + cells
                            .filter(|&column| surface.terrain(column, row).blocks_sight())
                            .count()
                })
            });
            let (word, bit) = layout.place([x as usize, y as usize]);
            self.open[word] &= !(1 << bit);
            if 2 * blocking < layout.cell_size.pow(2) {
                self.open[word] |= 1 << bit;
                for [x, y] in [[x, y], [x - 1, y], [x + 1, y], [x, y - 1], [x, y + 1]] {
                    let cell = [x.clamp(0, width - 1) as usize, y.clamp(0, height - 1) as usize];
                    let (word, bit) = layout.place(cell);
                    self.exposed[word] |= 1 << bit;
                }
            }
        }
    }

    fn measure(&mut self) {
        let Layout { width, height, .. } = self.layout;
        let mut room = vec![0; (width + 2) * (height + 2)];
        for (row, y) in room.chunks_mut(width + 2).skip(1).zip(0..height) {
            for (entry, x) in row[1..].iter_mut().zip(0..width) {
                *entry = MOST_ROOM * u8::from(self.holds(&self.clear, [x, y]));
            }
        }
        measure_room(&mut room, width + 2, self.whole());
        self.room = room;
    }

    /// Lowers the room round a patch, as if all of it blocked.
    fn crowd(&mut self, patch @ [low, high]: Patch) {
        let (reach, stride) = (i32::from(MOST_ROOM), self.layout.width + 2);
        let [[left, top], [right, bottom]] =
            self.clip([low.map(|at| at - reach), high.map(|at| at + reach)]);
        let away = |axis: usize, at: i32| (patch[0][axis] - at).max(at + 1 - patch[1][axis]).max(0);
        for y in top..bottom {
            let row = self.room[(y as usize + 1) * stride + 1..][left as usize..].iter_mut();
            for (entry, x) in row.zip(left..right) {
                *entry = (*entry).min(away(0, x).max(away(1, y)) as u8);
            }
        }
    }

    /// Takes in the terrain of the `changed` patches, and the present `screens`, which are in order.
    /// It adds those that have come or gone to `changed`.
    pub(super) fn update(
        &mut self,
        surface: Option<&Surface<'_>>,
        screens: &[Patch],
        changed: &mut Vec<Patch>,
    ) {
        changed.iter().for_each(|&patch| self.survey(surface, patch));
        if self.screens != screens {
            let gone = self.screens.iter().filter(|old| screens.binary_search(old).is_err());
            let come = screens.iter().filter(|new| self.screens.binary_search(new).is_err());
            changed.extend(gone.chain(come));
            screens.clone_into(&mut self.screens);
        }
        if changed.is_empty() {
            return;
        }
        let before: Vec<Vec<_>> = (changed.iter())
            .map(|&patch| self.words(patch).map(|(word, bits)| self.clear[word] & bits).collect())
            .collect();
        for (word, bits) in changed.iter().flat_map(|&patch| self.words(patch)).collect::<Vec<_>>()
        {
            self.clear[word] = self.clear[word] & !bits | self.open[word] & bits;
        }
        for &screen in screens {
            self.words(screen).for_each(|(word, bits)| self.clear[word] &= !bits);
        }
        // Too little room only costs time, so a blocker that goes needs no mending.
        let has_closed = |(patch, before): &(&Patch, Vec<u32>)| {
            self.words(**patch)
                .zip(before)
                .any(|((word, _), before)| before & !self.clear[word] != 0)
        };
        let closed = changed.iter().zip(before).filter(has_closed);
        match &closed.map(|(&patch, _)| self.clip(patch)).collect::<Vec<_>>()[..] {
            many if many.len() > MAX_MENDED => self.measure(),
            few => few.iter().for_each(|&patch| self.crowd(patch)),
        }
    }

    #[inline]
    fn holds(&self, plane: &[u32], cell: [usize; 2]) -> bool {
        let (word, bit) = self.layout.place(cell);
        plane[word] >> bit & 1 != 0
    }

    /// Whether anything may block within `radius` of a cell.
    #[inline]
    pub(super) fn are_near(&self, [x, y]: [u16; 2], radius: usize) -> bool {
        let index = (usize::from(y) + 1) * (self.layout.width + 2) + usize::from(x) + 1;
        usize::from(self.room[index]) <= radius
    }

    /// The cells of a strip's row that let sight through.
    #[inline]
    pub(super) fn clear(&self, strip: usize, y: i32) -> u32 {
        self.clear[strip * self.layout.height + y as usize]
    }

    /// The same for an eye that the screens `around` it do not blind.
    pub(super) fn clear_within(&self, around: &[Patch], strip: usize, y: i32) -> u32 {
        let own = around.iter().fold(0, |bits, &screen| bits | bits_of(screen, strip, y));
        self.clear(strip, y) | own & self.open[strip * self.layout.height + y as usize]
    }

    pub(super) fn screens_around(&self, eye: [u16; 2]) -> Vec<Patch> {
        let candidates =
            if self.holds(&self.clear, eye.map(usize::from)) { &[][..] } else { &self.screens };
        candidates.iter().copied().filter(|&screen| holds(screen, eye.map(i32::from))).collect()
    }
}
