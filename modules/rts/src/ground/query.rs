//! What a search of the hierarchy is asked, and in how much detail it sees each part of the ground.

use super::frame::Frame;
use super::sectors::{MAX_LEVELS, SectorId};
use super::window::{contains, octile};
use super::{Ground, Layer, Node, Patch};

/// How much of the ground a search looks at in detail.
#[derive(Clone, Copy)]
pub(crate) struct Care {
    /// How long the first stage is, in nodes.
    pub(crate) horizon: i32,
    /// How far a sector must be from both ends to be crossed whole, in eighths of its side.
    margin: i32,
}

impl Care {
    /// For getting very many units under way. Their next searches make up for it.
    pub(crate) const HASTY: Self = Self { horizon: 12, margin: 0 };

    /// Each of the `setbacks`, a stage after which the goal seemed no nearer, makes the search look
    /// farther. In the end it uses only the smallest sectors, whose costs never change on the way.
    pub(crate) fn new(horizon: i32, setbacks: u8) -> Self {
        let doublings = setbacks.saturating_sub(1).min(12);
        Self { horizon: horizon + 16 * i32::from(setbacks.min(12)), margin: 4 << doublings }
    }

    #[inline]
    pub(super) fn is_hasty(self) -> bool {
        self.margin == Self::HASTY.margin
    }
}

/// Estimates the cost from a point to a goal.
#[derive(Clone, Copy)]
pub(super) struct Guess {
    /// In half nodes, as the points are.
    goal: [i32; 2],
    cost: u32,
    /// Across the line from the start to the goal, in 65536ths of a cost for each half node.
    across: [i64; 2],
}

impl Guess {
    pub(super) fn new([start, goal]: [Node; 2], cost: u32) -> Self {
        let [x, y] = [0, 1].map(|axis| i64::from(goal[axis] - start[axis]));
        let across =
            [-y, x].map(|part| (part << 12) * i64::from(cost) / x.abs().max(y.abs()).max(1));
        Self { goal: goal.map(|part| 2 * part + 1), cost, across }
    }

    /// Steps in eight directions make very many ways equally long. A little extra for being off the
    /// straight line picks the straightest of them, and spares the search the others.
    #[inline]
    pub(super) fn from(&self, point: [i32; 2]) -> u32 {
        let offset = [self.goal[0] - point[0], self.goal[1] - point[1]];
        let aside = i64::from(offset[0]) * self.across[0] + i64::from(offset[1]) * self.across[1];
        octile(offset, self.cost) + (aside.abs() >> 16) as u32
    }
}

/// One search's question.
pub(super) struct Query<'a> {
    pub(super) ground: &'a Ground,
    pub(super) layer: &'a Layer,
    pub(super) ends: [Node; 2],
    pub(super) care: Care,
    pub(super) frame: Frame,
    pub(super) guess: Guess,
    /// By level and end, the columns and rows of the sectors that are too near to be crossed whole.
    near: [[Patch; 2]; MAX_LEVELS],
}

impl<'a> Query<'a> {
    pub(super) fn new(ground: &'a Ground, layer: &'a Layer, ends: [Node; 2], care: Care) -> Self {
        let mut near = [[Patch::default(); 2]; MAX_LEVELS];
        for (level, near) in near.iter_mut().enumerate().take(layer.sectors.levels()).skip(1) {
            let margin = care.margin * (SectorId { level, at: [0; 2] }.side() / 8);
            let around = |[x, y]: Node, reach: i32| {
                let lift = |node| (0..level).fold(layer.sectors.holding(node), |id, _| id.parent());
                let [right, bottom] = lift([x + reach, y + reach]).at;
                [lift([x - reach, y - reach]).at, [right + 1, bottom + 1]]
            };
            *near = [around(ends[0], margin.max(care.horizon)), around(ends[1], margin)];
        }
        let least = ground.least_cost();
        let guess = Guess::new(ends, if care.is_hasty() { least + least / 2 } else { least });
        Self { ground, layer, ends, care, frame: layer.frame(ends[0], ends[1]), guess, near }
    }

    /// The largest sector that holds `node` and is far enough from both ends.
    #[inline]
    pub(super) fn sector_at(&self, node: Node) -> SectorId {
        let mut id = self.layer.sectors.holding(node);
        for [start, goal] in &self.near[1..self.layer.sectors.levels()] {
            let parent = id.parent();
            if contains(*start, parent.at)
                || contains(*goal, parent.at)
                || self.ground.sector(self.layer, parent).is_split
            {
                break;
            }
            id = parent;
        }
        id
    }
}
