//! The terrain as it is at present: the set-up's map, under the changes made in play.

use std::sync::{Arc, Mutex, PoisonError};

use samestep_core::math::{Fixed, Vector2};
use samestep_core::{Cache, Definition, Ref, Setup, View};

use super::classes::{ClassRow, Gait, Gaits, MovementClass};
use super::edits::{Edits, EditsDigest, SIDE, Stamp};
use super::heights::{LEVEL_BITS, Relief};
use super::kinds::{Legend, RowFault, Terrain};
use super::{MapCell, MapLetter, MapSize, size_in};

/// What follows from a game's content.
pub(super) struct Rules {
    pub(super) legend: Legend,
    /// Why the legend has only the built-in kinds. No match starts with one.
    pub(super) fault: Option<RowFault>,
    likes: [Terrain; 256],
    gaits: Gaits,
}

impl Rules {
    pub(super) fn new(legend: Result<Legend, RowFault>, classes: &[ClassRow<'_>]) -> Self {
        let (fault, legend) = (legend.as_ref().err().cloned(), legend.unwrap_or_default());
        let (likes, gaits) = (legend.table(|kind| kind.like), Gaits::new(classes, &legend));
        Self { legend, fault, likes, gaits }
    }
}

pub(super) struct Overlay {
    pub(super) rules: Arc<Rules>,
    /// Behind a lock of its own, so that parallel systems too can bring it up to date.
    pub(super) edits: Mutex<Option<Arc<Edits>>>,
}

impl Cache for Overlay {
    const ID: &'static str = "rts.map.overlay";
    const SURVIVES_RESTORE: bool = true;

    fn new(game: &Definition) -> Self {
        let names = game.table::<MovementClass>().map_or(&[][..], |table| table.names());
        let classes = names.iter().map(|name| Ref::new(name));
        let classes: Vec<_> = classes.filter_map(|row| Some((row, game.content(row)?))).collect();
        Self { rules: Arc::new(Rules::new(Legend::of(game), &classes)), edits: Mutex::new(None) }
    }
}

/// Reads the terrain as it was when the reader was made. It does not borrow the tick.
#[derive(Clone)]
pub(crate) struct Surface<'w> {
    size: [i32; 2],
    cells: &'w [MapCell],
    /// Empty if the set-up has only the built-in kinds.
    letters: &'w [MapLetter],
    relief: Relief<'w>,
    pub(super) rules: Arc<Rules>,
    pub(super) edits: Arc<Edits>,
}

/// How far a cache has followed the changes to the terrain. At first it is the set-up's map.
#[derive(Clone, Default)]
pub(crate) struct SurfaceMark {
    digest: u64,
    /// Of kinds, and of heights.
    stamps: [Vec<Stamp>; 2],
}

impl<'w> Surface<'w> {
    /// `None` in a match without a map.
    pub(crate) fn of(view: &View<'w>) -> Option<Self> {
        Self::new(view.setup(), |size| {
            let (overlay, whole) = (view.cache::<Overlay>(), view.unlimited());
            let mut cached = overlay.edits.lock().unwrap_or_else(PoisonError::into_inner);
            cached.take_if(|edits| edits.digest() != whole.singleton::<EditsDigest>().digest);
            let edits = cached.get_or_insert_with(|| Arc::new(Edits::read(&whole, size)));
            (overlay.rules.clone(), edits.clone())
        })
    }

    /// The [`digest`](Self::digest) of a match's surface, without the cost of making that.
    pub(crate) fn digest_in(view: &View<'_>) -> u64 {
        view.unlimited().singleton::<EditsDigest>().digest
    }

    /// `rest` is given the map's size.
    pub(super) fn new(
        setup: &'w Setup,
        rest: impl FnOnce([i32; 2]) -> (Arc<Rules>, Arc<Edits>),
    ) -> Option<Self> {
        let MapSize { width, height } = size_in(setup).ok()??;
        let (size, cells) = ([width as i32, height as i32], setup.part::<MapCell>());
        let (relief, (rules, edits)) =
            (Relief::of(setup, cells.len()).unwrap_or_default(), rest(size));
        Some(Self { size, cells, letters: setup.part(), relief, rules, edits })
    }

    /// The map's columns and rows.
    #[inline]
    pub(crate) fn size(&self) -> [i32; 2] {
        self.size
    }

    /// Whether it has no heights at all.
    #[inline]
    pub(crate) fn is_flat(&self) -> bool {
        self.relief.levels.is_empty() && self.edits.heights.is_empty()
    }

    #[inline]
    fn index(&self, x: i32, y: i32) -> Option<usize> {
        let is_on_map = (x as u32) < self.size[0] as u32 && (y as u32) < self.size[1] as u32;
        is_on_map.then(|| y as usize * self.size[0] as usize + x as usize)
    }

    /// The code of a cell's kind; `None` off the map.
    #[inline]
    pub(super) fn code(&self, x: i32, y: i32) -> Option<u8> {
        let index = self.index(x, y)?;
        let letter = || self.letters.get(index).map(|it| it.letter).filter(|&letter| letter != 0);
        let code = self.edits.kinds.get(x, y).or_else(letter);
        Some(code.unwrap_or_else(|| bytemuck::cast(self.cells[index])))
    }

    #[inline]
    pub(crate) fn terrain(&self, x: i32, y: i32) -> Terrain {
        self.code(x, y).map_or(Terrain::WALL, |code| self.rules.likes[usize::from(code)])
    }

    /// The height of a cell's centre, or of the nearest cell's, in 2^-16 m.
    #[inline]
    pub(crate) fn level(&self, x: i32, y: i32) -> i32 {
        let (x, y) = (x.min(self.size[0] - 1).max(0), y.min(self.size[1] - 1).max(0));
        let index = y as usize * self.size[0] as usize + x as usize;
        self.edits.heights.get(x, y).unwrap_or_else(|| self.relief.height(index))
    }

    /// Between the centres of cells it is interpolated.
    #[inline]
    pub(crate) fn height_at(&self, point: Vector2) -> Fixed {
        if self.is_flat() {
            return Fixed::ZERO;
        }
        let [(x, across), (y, down)] = [point.x, point.y].map(|part| {
            let from_centre = part.raw().saturating_sub(Fixed::HALF.raw()).min(1 << 62);
            ((from_centre >> 32) as i32, (from_centre & 0xffff_ffff) >> (32 - LEVEL_BITS))
        });
        let mix = |a: i64, b: i64, share: i64| (a << LEVEL_BITS) + (b - a) * share;
        let row = |y| mix(self.level(x, y).into(), self.level(x + 1, y).into(), across);
        Fixed::from_raw(mix(row(y), row(y + 1), down) >> LEVEL_BITS)
    }

    /// With no class, or an unknown one, it is that of units without a class.
    #[inline]
    pub(crate) fn gait(&self, class: Ref<MovementClass>) -> &Gait {
        self.rules.gaits.get(class)
    }

    /// The speed factor on a cell, in shares of `FULL_PACE`; 0 where the class cannot stand.
    ///
    /// Along each axis, a cell is as steep as the greater of the steps to its two neighbours. So
    /// both the brink and the foot of a cliff are impassable, as the surface between them is.
    #[inline]
    pub(crate) fn pace(&self, gait: &Gait, x: i32, y: i32) -> u16 {
        let pace = self.code(x, y).map_or(0, |code| gait.paces[usize::from(code)]);
        if pace == 0 || !gait.feels_slopes() || self.is_flat() {
            return pace;
        }
        let here = self.level(x, y);
        let step = |x, y| self.level(x, y).abs_diff(here);
        let rises = [step(x - 1, y).max(step(x + 1, y)), step(x, y - 1).max(step(x, y + 1))];
        gait.on_slope(pace, rises)
    }

    #[inline]
    pub(crate) fn pace_at(&self, gait: &Gait, point: Vector2) -> u16 {
        self.pace(gait, point.x.floor_to_int(), point.y.floor_to_int())
    }

    /// The paces of a run of cells in one row.
    pub(crate) fn fill_paces(&self, gait: &Gait, [x, y]: [i32; 2], paces: &mut [u16]) {
        let is_plain = self.letters.is_empty()
            && self.edits.kinds.is_empty()
            && (self.is_flat() || !gait.feels_slopes());
        match self.index(x, y).zip(self.index(x + paces.len() as i32 - 1, y)) {
            Some((first, last)) if is_plain => {
                let codes: &[u8] = bytemuck::cast_slice(&self.cells[first..last + 1]);
                let pairs = paces.iter_mut().zip(codes);
                pairs.for_each(|(pace, &code)| *pace = gait.paces[usize::from(code)]);
            }
            _ => paces.iter_mut().zip(x..).for_each(|(pace, x)| *pace = self.pace(gait, x, y)),
        }
    }

    /// State: 0 until the terrain is changed in play, and another number after each change.
    pub(crate) fn digest(&self) -> u64 {
        self.edits.digest()
    }

    /// The rectangles in which anything may differ from when `mark` was last passed, even if the
    /// world has been restored since. Each is its first cell and the cell just past its last.
    pub(crate) fn changes_since(&self, mark: &mut SurfaceMark) -> Vec<[[i32; 2]; 2]> {
        let mut patches = Vec::new();
        if std::mem::replace(&mut mark.digest, self.digest()) == self.digest() {
            return patches;
        }
        // A height is part of its neighbours' slopes.
        let layers = [(&self.edits.kinds.stamps, 0), (&self.edits.heights.stamps, 1)];
        for (old, (new, margin)) in mark.stamps.iter_mut().zip(layers) {
            let pairs = (0..old.len().max(new.len())).map(|at| [old.get(at), new.get(at)]);
            for (place, _) in pairs.filter(|[old, new]| old != new).flatten().flatten() {
                let corner = |tiles: i32, margin: i32| {
                    let along = |axis: usize| (i32::from(place[axis]) + tiles) * SIDE + margin;
                    [0, 1].map(|axis| along(axis).clamp(0, self.size[axis]))
                };
                patches.push([corner(0, -margin), corner(1, margin)]);
            }
            old.clone_from(new);
        }
        patches.sort_unstable();
        patches.dedup();
        patches
    }
}
