//! Keeps units out of walls. Lengths here are the raw values of `Fixed`.

use samestep_core::math::{Fixed, Vector2};

use super::{Ground, Node, Patch, cells, overlap, size_for};
use crate::limits::within_world;

const METRE: i64 = 1 << 32;

/// The first and last cell that a unit covers along one axis.
#[inline]
fn covered(centre: i64, radius: i64) -> [i32; 2] {
    [(centre.saturating_sub(radius) >> 32) as i32, (centre.saturating_add(radius - 1) >> 32) as i32]
}

/// The cells of the world that a unit covers.
pub(crate) fn cells_under(centre: Vector2, radius: Fixed) -> Patch {
    let [columns, rows] = [centre.x, centre.y].map(|part| covered(part.raw(), radius.raw()));
    [[columns[0], rows[0]], [columns[1].saturating_add(1), rows[1].saturating_add(1)]]
}

impl Ground {
    /// Whether all cells in some columns of some rows of the world are free.
    #[inline]
    fn is_free(&self, columns: [i32; 2], rows: [i32; 2]) -> bool {
        let [left, right] = columns.map(|x| x.saturating_sub(self.origin[0]));
        let [top, bottom] = rows.map(|y| y.saturating_sub(self.origin[1]));
        if left >= 0 && top >= 0 && right < self.width && bottom < self.height {
            return (top..bottom + 1).all(|y| self.free.all(left, right, y));
        }
        let patch = [[left, top], [right.saturating_add(1), bottom.saturating_add(1)]];
        !self.is_map
            && overlap(patch, self.bounds()).is_none_or(|[[left, top], [right, bottom]]| {
                (top..bottom).all(|y| self.free.all(left, right - 1, y))
            })
    }

    /// Whether no wall is within `reach` along either axis. It may say no a metre too early.
    #[inline(always)]
    fn is_open_around(&self, point: Vector2, reach: i64) -> bool {
        let [x, y] = self.cell_at(point);
        if reach > METRE || x as u32 >= self.width as u32 || y as u32 >= self.height as u32 {
            return self.is_free(covered(point.x.raw(), reach), covered(point.y.raw(), reach));
        }
        // Most units are small. For them a fixed square takes no branch that a crowd makes random.
        let (index, stride) = (self.free.index(x - 1, y), self.free.stride);
        let rows = [index - stride, index, index + stride].map(|index| self.free.ahead(index));
        rows[0] & rows[1] & rows[2] & 7 == 7
    }

    /// Whether a unit at `point` is clear of walls.
    #[inline]
    pub(crate) fn fits(&self, point: Vector2, radius: Fixed) -> bool {
        let radius = radius.raw();
        self.is_open_around(point, radius)
            || self.is_free(covered(point.x.raw(), radius), covered(point.y.raw(), radius))
    }

    /// Whether a cell of `patch` is blocked here and free on `other`.
    pub(crate) fn blocks_more_than(&self, other: Option<&Self>, patch: Patch) -> bool {
        let is_free = |ground: &Self, [x, y]: Node| ground.is_free([x; 2], [y; 2]);
        let [[left, top], [right, bottom]] = patch;
        !self.is_free([left, right - 1], [top, bottom - 1])
            && cells(patch)
                .any(|cell| !is_free(self, cell) && other.is_none_or(|it| is_free(it, cell)))
    }

    /// Whether a wall may be in the way of a unit's `movement`, or under the unit.
    #[inline(always)]
    pub(crate) fn may_hinder(&self, from: Vector2, radius: Fixed, movement: Vector2) -> bool {
        !self
            .is_open_around(from, radius.raw() + movement.x.raw().abs().max(movement.y.raw().abs()))
    }

    /// What a unit that fits at `from` can do of `movement`. The result is never longer.
    pub(crate) fn slide(&self, from: Vector2, radius: Fixed, movement: Vector2) -> Vector2 {
        let by = [movement.x.raw(), movement.y.raw()];
        if by == [0, 0] {
            return movement;
        }
        let mut at = [from.x.raw(), from.y.raw()];
        let (major, minor) = if by[0].abs() >= by[1].abs() { (0, 1) } else { (1, 0) };
        let gone = self.advance(at, radius.raw(), major, by[major]);
        at[major] += gone;
        let mut aside = by[minor];
        if gone != by[major] {
            let lost = (by[major] - gone).abs();
            let round = self.way_round_corner(at, radius, major, by[major]).clamp(-lost, lost);
            if round != 0 && (round.abs() > aside.abs() || (round < 0) != (aside < 0)) {
                aside = round;
            }
        }
        at[minor] += self.advance(at, radius.raw(), minor, aside);
        Vector2::new(Fixed::from_raw(at[0]), Fixed::from_raw(at[1])) - from
    }

    /// Whether the cells `across` of one column (axis 0) or row (axis 1) are free.
    fn is_line_free(&self, axis: usize, line: i32, across: [i32; 2]) -> bool {
        if axis == 0 { self.is_free([line; 2], across) } else { self.is_free(across, [line; 2]) }
    }

    /// How much of `by` a unit can go along one axis.
    fn advance(&self, at: [i64; 2], radius: i64, axis: usize, by: i64) -> i64 {
        let across = covered(at[1 - axis], radius);
        let ([first, last], [new_first, new_last]) =
            (covered(at[axis], radius), covered(at[axis] + by, radius));
        let blocked = |&line: &i32| !self.is_line_free(axis, line, across);
        if let Some(line) = (last + 1..new_last + 1).find(blocked) {
            i64::from(line) * METRE - radius - at[axis]
        } else if let Some(line) = (new_first..first).rfind(blocked) {
            i64::from(line + 1) * METRE + radius - at[axis]
        } else {
            by
        }
    }

    /// How far aside a unit must go if only a corner stops it, and the way from its node is free.
    fn way_round_corner(&self, at: [i64; 2], radius: Fixed, axis: usize, by: i64) -> i64 {
        let (size, radius, side) = (i64::from(size_for(radius)), radius.raw(), at[1 - axis]);
        let [first, last] = covered(at[axis], radius);
        let node = (side - (size - 1) * METRE / 2) >> 32;
        let line = if by > 0 { last + 1 } else { first - 1 };
        if !self.is_line_free(axis, line, [node as i32, (node + size - 1) as i32]) {
            return 0;
        }
        side.clamp(node * METRE + radius, (node + size) * METRE - radius) - side
    }

    /// Whether a unit can go straight between two points, at most grazing a wall.
    pub(crate) fn is_way_clear(&self, a: Vector2, b: Vector2, radius: Fixed) -> bool {
        const GRAZE: i64 = 1 << 9;
        let narrow = |point: Vector2| [point.x, point.y].map(|part| part.raw() >> 16);
        let (a, b) = (narrow(within_world(a)), narrow(within_world(b)));
        let radius = (radius.raw() >> 16) - GRAZE;
        let ([x0, y0], [x1, y1]) = if a[1] <= b[1] { (a, b) } else { (b, a) };
        let slope = ((x1 - x0) << 24) / (y1 - y0).max(1);
        let x_at = |y: i64| if y >= y1 { x1 } else { x0 + (((y - y0).max(0) * slope) >> 24) };
        // A row beyond each edge is enough to tell that the way leaves a map.
        let edges = [self.origin[1] - 1, self.origin[1] + self.height].map(i64::from);
        let [top, bottom] = [y0 - radius, y1 + radius].map(|y| (y >> 16).clamp(edges[0], edges[1]));
        (top..bottom + 1).all(|row| {
            let (enter, leave) = (x_at((row << 16) - radius - 1), x_at(((row + 1) << 16) + radius));
            let columns = [enter.min(leave) - radius, enter.max(leave) + radius];
            self.is_free(columns.map(|x| (x >> 16) as i32), [row as i32; 2])
        })
    }
}
