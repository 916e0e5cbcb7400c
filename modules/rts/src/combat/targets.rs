//! A grid of everything that can be hit, made anew in each tick. Lengths here are in 2^-16 m.

use samestep_core::math::{Fixed, Transform};
use samestep_core::{Cache, Definition, Entity, Player, View};

use super::marks::{Building, Mark, bit, distance_squared, is_within};
use crate::length::root;
use crate::prefetch::look_ahead;

/// Cells are 4 m wide.
pub(super) const CELL_BITS: u32 = 18;
/// The grid wraps round after this many cells, so it needs no bounds. No search spans as many.
const SIDE: usize = 256;
/// Districts are 16 m wide, and wrap round like the cells.
const DISTRICT_BITS: u32 = 20;
const DISTRICTS: usize = SIDE >> (DISTRICT_BITS - CELL_BITS);
const END: u32 = u32::MAX;

#[inline]
fn wrap(cell: i32) -> usize {
    cell as usize % SIDE
}

#[inline]
fn district(point: [i32; 2]) -> usize {
    let [x, y] = point.map(|part| (part >> DISTRICT_BITS) as usize % DISTRICTS);
    y * DISTRICTS + x
}

/// A bit for each cell in a row of the grid.
type Row = [u64; SIDE / 64];

/// One word of a row, below the next.
#[inline]
fn two_words(row: &Row, word: usize) -> u128 {
    u128::from(row[(word + 1) % row.len()]) << 64 | u128::from(row[word])
}

pub(super) struct Targets {
    /// First one for each entity index. Then a copy of each building's for each cell that it covers.
    pub(super) marks: Vec<Mark>,
    /// How many of the marks are by entity index.
    entities: usize,
    pub(super) buildings: Vec<Building>,
    /// By entity index, and right only for raised marks.
    heights: Vec<Fixed>,
    /// The index of a mark in each cell.
    firsts: Vec<u32>,
    /// Each cell's union of `prey_of`.
    prey_of: Vec<u16>,
    used_cells: Vec<u16>,
    /// For each player, the cells that hold prey.
    prey_cells: Vec<[Row; SIDE]>,
    /// For each district, the players who have prey in it or next to it.
    alerts: Vec<u16>,
    /// The players who have prey anywhere.
    hunters: u16,
    pub(super) largest_radius: i32,
    pub(super) top_priority: i32,
}

impl Cache for Targets {
    const ID: &'static str = "rts.combat.targets";
    const SURVIVES_RESTORE: bool = true;

    fn new(_: &Definition) -> Self {
        Self {
            marks: Vec::new(),
            entities: 0,
            buildings: Vec::new(),
            heights: Vec::new(),
            firsts: vec![END; SIDE * SIDE],
            prey_of: vec![0; SIDE * SIDE],
            used_cells: Vec::with_capacity(SIDE * SIDE),
            prey_cells: Vec::new(),
            alerts: vec![0; DISTRICTS * DISTRICTS],
            hunters: 0,
            largest_radius: 0,
            top_priority: 0,
        }
    }
}

impl Targets {
    /// Sorts the marks, of which there is one for each entity index, into their cells.
    pub(super) fn sort(&mut self, view: &View<'_>) {
        for cell in self.used_cells.drain(..).map(usize::from) {
            (self.firsts[cell], self.prey_of[cell]) = (END, 0);
        }
        self.alerts.fill(0);
        self.hunters = 0;
        self.prey_cells.clear();
        self.prey_cells.resize(view.players().len(), [Row::default(); SIDE]);
        (self.entities, self.largest_radius, self.top_priority) = (self.marks.len(), 0, 0);
        for index in 0..self.entities {
            let mark = &self.marks[index];
            look_ahead(mark);
            if !mark.is_plain() {
                self.link_special(view, index);
            } else if mark.generation != 0 {
                self.link(index);
            }
        }
    }

    #[inline(never)]
    fn link_special(&mut self, view: &View<'_>, index: usize) {
        let mark = self.marks[index];
        let entity = Entity::new(index as u32, mark.generation);
        self.top_priority = self.top_priority.max(mark.classes_and_priority(view, entity).1);
        if let Some(at) = view.get::<Transform>(entity).filter(|_| mark.is_raised()) {
            self.heights.resize(self.entities, Fixed::ZERO);
            self.heights[index] = at.position.z;
        }
        let Some(number) = mark.building() else { return self.link(index) };
        let [low, high] = self.buildings[number].corners;
        let cells = |axis: usize| (low[axis] >> CELL_BITS..=high[axis] >> CELL_BITS).take(SIDE);
        for (x, y) in cells(1).flat_map(|y| cells(0).map(move |x| (x, y))) {
            self.marks.push(Mark { at: [x << CELL_BITS, y << CELL_BITS], ..mark });
            self.link(self.marks.len() - 1);
        }
    }

    #[inline(always)]
    fn link(&mut self, index: usize) {
        let mark = &mut self.marks[index];
        let [x, y] = mark.at.map(|part| wrap(part >> CELL_BITS));
        let cell = y * SIDE + x;
        mark.next = std::mem::replace(&mut self.firsts[cell], index as u32);
        if mark.next == END {
            self.used_cells.push(cell as u16);
        }
        self.largest_radius = self.largest_radius.max(mark.radius());
        let (hunters, at) = (mark.prey_of & !self.prey_of[cell], mark.at);
        if hunters != 0 {
            self.prey_of[cell] |= hunters;
            self.hunters |= hunters;
            let grounds = self.prey_cells.iter_mut().zip(0..);
            for (ground, _) in grounds.filter(|(_, player)| hunters >> player & 1 != 0) {
                ground[y][x / 64] |= 1 << (x % 64);
            }
            for offset in 0..9 {
                let steps = [offset % 3 - 1, offset / 3 - 1];
                self.alerts
                    [district([0, 1].map(|axis| at[axis] + (steps[axis] << DISTRICT_BITS)))] |=
                    hunters;
            }
        }
    }

    #[inline]
    pub(super) fn get(&self, entity: Entity) -> Option<&Mark> {
        let index = entity.index() as usize;
        let mark = self.marks.get(index).filter(|_| index < self.entities)?;
        (mark.generation == entity.generation() && !entity.is_null()).then_some(mark)
    }

    /// What a shot from `from` is aimed at: a disc's centre, or a building's nearest point.
    #[inline]
    pub(super) fn aim_point(&self, mark: &Mark, from: [i32; 2]) -> [i32; 2] {
        mark.building().map_or(mark.at, |number| self.buildings[number].nearest_point(from))
    }

    /// How far a target's edge is from `point`. It is not positive inside.
    #[inline]
    pub(super) fn gap(&self, mark: &Mark, point: [i32; 2]) -> i32 {
        root(distance_squared(self.aim_point(mark, point), point)) as i32 - mark.radius()
    }

    /// The same as comparing [`gap`](Self::gap), without the root.
    #[inline]
    pub(super) fn is_within(&self, mark: &Mark, point: [i32; 2], gap: i32) -> bool {
        is_within(self.aim_point(mark, point), point, gap + mark.radius())
    }

    pub(super) fn height(&self, entity: Entity, mark: &Mark) -> Fixed {
        if mark.is_raised() { self.heights[entity.index() as usize] } else { Fixed::ZERO }
    }

    #[inline]
    pub(super) fn in_cell(&self, [x, y]: [i32; 2]) -> impl Iterator<Item = (Entity, &Mark)> {
        let mut next = self.firsts[wrap(y) * SIDE + wrap(x)];
        std::iter::from_fn(move || {
            let mark = self.marks.get(next as usize)?;
            let disc = Entity::new(std::mem::replace(&mut next, mark.next), mark.generation);
            Some((mark.building().map_or(disc, |number| self.buildings[number].entity), mark))
        })
    }

    /// The first and last cell along each axis that can hold a target within `gap` of `point`.
    #[inline]
    fn cells_around(&self, point: [i32; 2], gap: i32) -> [[i32; 2]; 2] {
        let reach = gap + self.largest_radius + 1;
        point.map(|part| [(part - reach) >> CELL_BITS, (part + reach) >> CELL_BITS])
    }

    /// Visits each target whose edge is within `gap` of `point`, in an order that only state decides.
    #[inline]
    pub(super) fn around(&self, point: [i32; 2], gap: i32, mut visit: impl FnMut(Entity, &Mark)) {
        let [[left, right], [top, bottom]] = self.cells_around(point, gap);
        for y in top..bottom + 1 {
            for x in left..right + 1 {
                for (entity, mark) in self.in_cell([x, y]) {
                    // A building is in many cells, and counts in that of its nearest point.
                    let is_its_cell =
                        || self.aim_point(mark, point).map(|part| part >> CELL_BITS) == [x, y];
                    if self.is_within(mark, point, gap)
                        && (mark.building().is_none() || is_its_cell())
                    {
                        visit(entity, mark);
                    }
                }
            }
        }
    }

    #[inline]
    pub(super) fn has_prey(&self, player: Player) -> bool {
        self.hunters & bit(player) != 0
    }

    /// Whether `player` surely has no prey whose edge is within `gap` of `point`.
    #[inline]
    pub(super) fn is_quiet(&self, player: Player, point: [i32; 2], gap: i32) -> bool {
        gap + self.largest_radius < 1 << DISTRICT_BITS
            && self.alerts[district(point)] & bit(player) == 0
    }

    /// Whether `player` may have prey within `gap` of `point`.
    #[inline]
    pub(super) fn has_prey_around(&self, player: Player, point: [i32; 2], gap: i32) -> bool {
        let Some(ground) = self.prey_cells.get(usize::from(player.0).wrapping_sub(1)) else {
            return false;
        };
        let [[left, right], [top, bottom]] = self.cells_around(point, gap);
        let (word, shift) = (wrap(left) / 64, wrap(left) % 64);
        let rows = (top..bottom + 1).fold(0, |all, y| all | two_words(&ground[wrap(y)], word));
        right - left >= 64 || (rows >> shift).trailing_zeros() as i32 <= right - left
    }

    /// Visits the cells that may hold prey of `player` within `gap` of `point`. The nearer rows
    /// come first, so that a search can soon narrow.
    #[inline]
    pub(super) fn prey_around(
        &self,
        player: Player,
        point: [i32; 2],
        gap: i32,
        mut visit: impl FnMut([i32; 2]),
    ) {
        let Some(ground) = self.prey_cells.get(usize::from(player.0).wrapping_sub(1)) else {
            return;
        };
        let [[left, right], [top, bottom]] = self.cells_around(point, gap);
        for first in (left..right + 1).step_by(64) {
            let (word, shift) = (wrap(first) / 64, wrap(first) % 64);
            let wanted = u64::MAX >> (63 - (right - first).min(63));
            for turn in 0..bottom - top + 1 {
                let y =
                    ((top + bottom) >> 1) + if turn % 2 == 0 { -turn / 2 } else { (turn + 1) / 2 };
                let mut cells = (two_words(&ground[wrap(y)], word) >> shift) as u64 & wanted;
                while cells != 0 {
                    visit([first + cells.trailing_zeros() as i32, y]);
                    cells &= cells - 1;
                }
            }
        }
    }
}
