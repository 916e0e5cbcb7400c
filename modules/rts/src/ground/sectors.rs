//! The hierarchy that routes are searched in: sectors, their portals, and what it costs to cross.
//!
//! The smallest sectors are 16 nodes wide, and each level joins three by three of the one below.
//! They are laid out from the middle of the map, so a mirrored map has mirrored sectors. A sector is
//! a function of the ground in and around it, so it does not matter when it is built.

use std::sync::{Arc, OnceLock};

use samestep_core::Jobs;
use samestep_core::parallel::for_each_part;

use super::{Ground, Layer, Node, Patch, cells, crossings, grown, overlap};

/// The side of the smallest sectors.
pub(super) const SIDE: i32 = 16;
/// The widest ground, without a map, has seven.
pub(super) const MAX_LEVELS: usize = 8;
/// The cost between portals that have no way between them. Twice this fits 31 bits.
pub(super) const APART: u32 = (1 << 30) - 1;

/// A place at which a route can cross from one sector to the next.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Portal {
    /// In half nodes from the layer's corner. The coordinate across the border is even.
    pub(super) at: [u16; 2],
    /// The cost of the step across.
    pub(super) cost: u16,
}

impl Portal {
    /// The axis along which it is crossed.
    #[inline]
    pub(super) fn axis(self) -> usize {
        usize::from(self.at[0] & 1)
    }

    /// Its node in `patch`, on whose border it lies, and its node outside.
    #[inline]
    pub(super) fn nodes(self, patch: Patch) -> [Node; 2] {
        let (axis, after) = (self.axis(), [(self.at[0] / 2).into(), (self.at[1] / 2).into()]);
        let before = [after[0] - i32::from(axis == 0), after[1] - i32::from(axis == 1)];
        if after[axis] == patch[0][axis] { [after, before] } else { [before, after] }
    }
}

#[derive(Debug, Default, PartialEq, Eq)]
pub(super) struct Sector {
    pub(super) portals: Box<[Portal]>,
    /// From each portal to itself and each before it, without leaving the sector.
    pub(super) costs: Box<[u32]>,
    /// It is one of the smallest, and all its open nodes are connected within it.
    pub(super) is_whole: bool,
    /// It is one of the smallest, and all its nodes are open and have one cost.
    pub(super) is_plain: bool,
    /// It would have too many portals, so searches use its parts.
    pub(super) is_split: bool,
}

impl Sector {
    #[inline]
    pub(super) fn find(&self, portal: Portal) -> Option<usize> {
        self.portals.iter().position(|own| own.at == portal.at)
    }

    #[inline]
    pub(super) fn cost(&self, a: usize, b: usize) -> u32 {
        let (low, high) = (a.min(b), a.max(b));
        self.costs[high * (high + 1) / 2 + low]
    }
}

/// Names a sector.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct SectorId {
    pub(super) level: usize,
    /// Its column and row, from 0 for the one in the middle.
    pub(super) at: [i32; 2],
}

impl SectorId {
    pub(super) fn side(self) -> i32 {
        SIDE * 3_i32.pow(self.level as u32)
    }

    #[inline]
    pub(super) fn parent(self) -> Self {
        let [x, y] = self.at;
        Self { level: self.level + 1, at: [(x + 1).div_euclid(3), (y + 1).div_euclid(3)] }
    }

    /// One of the nine that it is made of, or one next to those.
    pub(super) fn part(self, offset: [i32; 2]) -> Self {
        Self { level: self.level - 1, at: [0, 1].map(|axis| 3 * self.at[axis] + offset[axis]) }
    }
}

#[derive(Clone, Copy)]
struct Level {
    side: i32,
    /// The columns and rows that it has.
    grid: Patch,
    /// The slot of its first sector.
    first: usize,
}

#[derive(Clone)]
pub(super) struct Sectors {
    nodes: [i32; 2],
    levels: Vec<Level>,
    slots: Vec<OnceLock<Arc<Sector>>>,
}

impl Sectors {
    pub(super) fn new(nodes: [i32; 2]) -> Self {
        let (mut levels, mut first, mut side) = (Vec::new(), 0, SIDE);
        while levels.is_empty() || 3 * side <= nodes[0].max(nodes[1]) {
            let last = nodes.map(|count| (count - 1 + side) / (2 * side));
            levels.push(Level { side, grid: [last.map(|it| -it), last.map(|it| it + 1)], first });
            first += ((2 * last[0] + 1) * (2 * last[1] + 1)) as usize;
            side *= 3;
        }
        Self { nodes, levels, slots: vec![OnceLock::new(); first] }
    }

    pub(super) fn levels(&self) -> usize {
        self.levels.len()
    }

    pub(super) fn count(&self) -> usize {
        self.slots.len()
    }

    /// The smallest sector that holds a node.
    #[inline]
    pub(super) fn holding(&self, node: Node) -> SectorId {
        let along = |axis: usize| {
            let from_middle = 2 * node[axis] + 1 - self.nodes[axis];
            from_middle.signum() * ((from_middle.abs() + SIDE) / (2 * SIDE))
        };
        SectorId { level: 0, at: [along(0), along(1)] }
    }

    /// A sector's nodes. It has none if it is off the layer.
    #[inline]
    pub(super) fn patch(&self, id: SectorId) -> Patch {
        let side = self.levels[id.level].side;
        let edge = |axis: usize, at: i32| {
            let doubled = (2 * at - 1) * side + self.nodes[axis] + i32::from(at <= 0);
            (doubled >> 1).clamp(0, self.nodes[axis])
        };
        let [x, y] = id.at;
        [[edge(0, x), edge(1, y)], [edge(0, x + 1), edge(1, y + 1)]]
    }

    pub(super) fn has(&self, id: SectorId) -> bool {
        super::window::contains(self.levels[id.level].grid, id.at)
    }

    #[inline]
    pub(super) fn slot(&self, id: SectorId) -> usize {
        let Level { grid: [low, high], first, .. } = self.levels[id.level];
        first + ((id.at[1] - low[1]) * (high[0] - low[0]) + id.at[0] - low[0]) as usize
    }

    /// Drops each sector that depends on these nodes: those that they are in or beside, and on
    /// each higher level those that a dropped one is in or beside.
    pub(super) fn forget(&mut self, nodes: Patch) {
        let [first, end] = grown(nodes, 1);
        let mut corners = [first, end.map(|part| part - 1)].map(|node| self.holding(node));
        for level in 0..self.levels() {
            let range = [corners[0].at, corners[1].at.map(|part| part + 1)];
            for at in overlap(range, self.levels[level].grid).into_iter().flat_map(cells) {
                let slot = self.slot(SectorId { level, at });
                self.slots[slot].take();
            }
            let [low, high] = grown(range, 1);
            corners = [low, high.map(|part| part - 1)].map(|at| SectorId { level, at }.parent());
        }
    }
}

impl Ground {
    /// A sector of one of its layers, built if need be.
    #[inline]
    pub(super) fn sector<'a>(&self, layer: &'a Layer, id: SectorId) -> &'a Sector {
        layer.sectors.slots[layer.sectors.slot(id)].get_or_init(|| {
            Arc::new(match id.level {
                0 => crossings::survey(self, layer, layer.sectors.patch(id)),
                _ => crossings::join(self, layer, id),
            })
        })
    }

    /// Builds every sector for units of `size`, so that no search has to.
    pub(crate) fn build_sectors(&self, size: u8, jobs: &dyn Jobs) {
        let layer = self.layer(size);
        for (level, &Level { grid: [low, high], .. }) in layer.sectors.levels.iter().enumerate() {
            for_each_part(jobs, low[1]..high[1], |y| {
                (low[0]..high[0])
                    .for_each(|x| _ = self.sector(layer, SectorId { level, at: [x, y] }));
            });
        }
    }
}

#[cfg(test)]
mod tests {
    use samestep_core::math::Random;

    use super::*;
    use crate::ground::MAX_SIZE;
    use crate::map::FULL_PACE;

    #[test]
    fn mended_ground_is_the_same_as_new_ground() {
        const SIZES: [u8; 4] = [1, 2, 5, MAX_SIZE];
        let (mut random, mut paces) = (Random::new(1, 1), vec![[FULL_PACE; 160]; 150]);
        let paint = |ground: &mut Ground, patch, paces: &[[u16; 160]]| {
            ground.set_terrain(&[patch], |[x, y], row| {
                row.copy_from_slice(&paces[y as usize][x as usize..][..row.len()]);
            });
        };
        let whole = [[0, 0], [160, 150]];
        let new_ground = |paces: &[[u16; 160]]| {
            let mut ground = Ground::closed(whole[1], FULL_PACE, false);
            paint(&mut ground, whole, paces);
            ground
        };
        let (mut mended, mut obstacles) = (new_ground(&paces), Vec::new());
        for round in 0..25 {
            obstacles.retain(|_| random.below(5) != 0);
            let mut patch = || {
                let [x, y] = [165, 155].map(|side| random.range(-5, side));
                [[x, y], [x + random.range(0, 30), y + random.range(0, 9)]]
            };
            obstacles.extend((0..if round == 15 { 70 } else { 2 }).map(|_| patch()));
            let (plugs, painted) = ([patch()], patch());
            for [x, y] in overlap(painted, whole).into_iter().flat_map(cells) {
                paces[y as usize][x as usize] = FULL_PACE / 2 * (round % 3);
            }
            paint(&mut mended, painted, &paces);
            let mut new = new_ground(&paces);
            mended.set_obstacles(&obstacles, &plugs);
            new.set_obstacles(&obstacles, &plugs);
            for size in SIZES {
                let (old_layer, layer) = (mended.layer(size), new.layer(size));
                for node in cells(whole) {
                    assert_eq!(
                        old_layer.region(node),
                        layer.region(node),
                        "{round} {size} {node:?}"
                    );
                }
                for (level, Level { grid, .. }) in layer.sectors.levels.iter().enumerate() {
                    for id in cells(*grid).map(|at| SectorId { level, at }) {
                        let (old, new) = (mended.sector(old_layer, id), new.sector(layer, id));
                        assert_eq!(old, new, "round {round}, size {size}, {id:?}");
                    }
                }
            }
        }
    }
}
