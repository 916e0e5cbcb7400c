//! How the fog lies on the ground and in memory.

use samestep_core::math::{Box2, Fixed, Vector2};
use samestep_core::{View, record};

use super::{CELL_SIZE, EXTENT};
use crate::limits::{MAX_MAP_SIDE, MAX_RANGE};
pub(crate) use crate::map::FogGrid;
use crate::map::MapSize;

/// The cells in one word.
pub(super) const STRIP: usize = 32;
/// A raw coordinate beyond all units, within which arithmetic on cells cannot overflow.
const FAR: i64 = 1 << 60;

record! {
    /// The world's list of these holds the fog. It has no use outside this module.
    pub struct FogWord = "rts.fog" {
        // Each player has a plane of visible cells and then one of explored cells. A plane is
        // strips of 32 columns, each from top to bottom, so that the rows of one unit's sight
        // are side by side. After all the planes come the tiles of the outskirts.
        cells: u32,
    }
}

impl FogGrid {
    /// The grid that the map and the settings call for.
    pub(super) fn of_match(view: &View<'_>) -> Self {
        let size = view.setting(CELL_SIZE) as u32;
        if let &[MapSize { width, height }] = view.setup().part() {
            let (width, height) = (width.div_ceil(size), height.div_ceil(size));
            let cell_size = Fixed::from_int(size as i32);
            return Self { origin: Vector2::ZERO, cell_size, width, height };
        }
        let extent = view.setting(EXTENT) as u32;
        let size = size.max((2 * extent).div_ceil(MAX_MAP_SIDE));
        let half = extent.div_ceil(size);
        let corner = -Fixed::from_int((half * size) as i32);
        let cell_size = Fixed::from_int(size as i32);
        Self { origin: Vector2::new(corner, corner), cell_size, width: 2 * half, height: 2 * half }
    }
}

/// A [`FogGrid`], prepared for arithmetic.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) struct Layout {
    pub(super) width: usize,
    pub(super) height: usize,
    /// Of a cell, in metres.
    pub(super) cell_size: usize,
    origin: [i64; 2],
    /// 2^24 / `cell_size`, rounded up, which divides exactly up to 2^20.
    reciprocal: u64,
    /// Whether the grid is a map, whose edge is a wall.
    pub(super) is_walled: bool,
}

impl Layout {
    /// `None` for a grid without cells, or one that only damaged state could hold.
    pub(super) fn new(grid: &FogGrid) -> Option<Self> {
        let (size, sides) = (grid.cell_size.floor_to_int(), 1..=MAX_MAP_SIDE);
        let is_valid =
            (1..=16).contains(&size) && sides.contains(&grid.width) && sides.contains(&grid.height);
        is_valid.then(|| Self {
            width: grid.width as usize,
            height: grid.height as usize,
            cell_size: size as usize,
            origin: [grid.origin.x.raw(), grid.origin.y.raw()],
            reciprocal: u64::from((1_u32 << 24).div_ceil(size as u32)),
            // Only a map's grid begins at the origin.
            is_walled: grid.origin == Vector2::ZERO,
        })
    }

    /// The words in one plane.
    #[inline]
    pub(super) fn plane_len(&self) -> usize {
        self.width.div_ceil(STRIP) * self.height
    }

    /// Whether `point` is in a cell of the grid. The wall round a map counts as its nearest cell,
    /// to the depth of one.
    #[inline]
    pub(super) fn covers(&self, point: Vector2) -> bool {
        let along = |part: Fixed, origin: i64, cells: usize| {
            let [margin, length] = [usize::from(self.is_walled), cells]
                .map(|cells| ((cells * self.cell_size) as i64) << 32);
            (-margin..=length + margin).contains(&part.raw().saturating_sub(origin))
        };
        along(point.x, self.origin[0], self.width) && along(point.y, self.origin[1], self.height)
    }

    /// The cell of `point` if the grid went on for ever. Otherwise as [`cell`](Self::cell).
    pub(super) fn distant_cell(&self, point: Vector2) -> [i64; 2] {
        let along = |part: Fixed, origin: i64, cells: usize| {
            let offset = i128::from(part.raw()) - i128::from(origin);
            let is_past_middle = offset > ((cells * self.cell_size) as i128) << 31;
            (((offset - i128::from(is_past_middle)) >> 32) as i64).div_euclid(self.cell_size as i64)
        };
        [along(point.x, self.origin[0], self.width), along(point.y, self.origin[1], self.height)]
    }

    /// The cells whose centres an area touches, if the grid went on for ever: the first, and the one
    /// just past the last.
    pub(super) fn centres_in(&self, area: Box2) -> [[i32; 2]; 2] {
        let side = (self.cell_size as i64) << 32;
        let before = |corner: Vector2, slack: i64| {
            let Vector2 { x, y } = corner;
            let offsets =
                [(x, 0), (y, 1)].map(|(at, axis)| at.raw().clamp(-FAR, FAR) - self.origin[axis]);
            offsets.map(|offset| ((offset - side / 2 - slack).div_euclid(side) + 1) as i32)
        };
        [before(area.low, 1), before(area.high, 0)]
    }

    /// Whether an eye in a cell sees beyond the grid.
    #[inline]
    pub(super) fn sees_beyond(&self, [x, y]: [usize; 2], radius: usize) -> bool {
        !self.is_walled
            && (x.min(y) < radius || x + radius >= self.width || y + radius >= self.height)
    }

    /// The cell nearest `point`. On the edge between two it is the one nearer the middle of the
    /// grid, so that mirrored points get mirrored cells.
    #[inline]
    pub(super) fn cell(&self, point: Vector2) -> [usize; 2] {
        let along = |part: Fixed, origin: i64, cells: usize| {
            let length = ((cells * self.cell_size) as i64) << 32;
            let offset = part.raw().saturating_sub(origin).max(0).min(length);
            let metres = (offset - i64::from(offset > length / 2)) >> 32;
            ((metres as u64 * self.reciprocal) >> 24) as usize
        };
        [along(point.x, self.origin[0], self.width), along(point.y, self.origin[1], self.height)]
    }

    /// The [`cell`](Self::cell) of a point that the grid [`covers`](Self::covers).
    #[inline(always)]
    pub(super) fn covering_cell(&self, point: Vector2) -> Option<[usize; 2]> {
        self.inner_cell(point).or_else(|| self.rim_cell(point))
    }

    #[cold]
    fn rim_cell(&self, point: Vector2) -> Option<[usize; 2]> {
        self.covers(point).then(|| self.cell(point))
    }

    #[inline(always)]
    fn inner_cell(&self, point: Vector2) -> Option<[usize; 2]> {
        let along = |part: Fixed, origin: i64, cells: usize| {
            let length = ((cells * self.cell_size) as u64) << 32;
            let offset =
                part.raw().checked_sub(origin).map(|it| it as u64).filter(|&it| it <= length)?;
            let metres = (offset - u64::from(offset > length / 2)) >> 32;
            Some(((metres * self.reciprocal) >> 24) as usize)
        };
        Some([
            along(point.x, self.origin[0], self.width)?,
            along(point.y, self.origin[1], self.height)?,
        ])
    }

    /// A cell's word in a plane, and its bit there.
    #[inline]
    pub(super) fn place(&self, [x, y]: [usize; 2]) -> (usize, usize) {
        (x / STRIP * self.height + y, x % STRIP)
    }

    /// A range of sight in cells, to the nearest.
    #[inline]
    pub(super) fn radius(&self, range: Fixed) -> usize {
        let metres = (range.min(MAX_RANGE).raw() + ((self.cell_size as i64) << 31)) >> 32;
        ((metres as u64 * self.reciprocal) >> 24) as usize
    }
}
