//! Where units can stand and how they get from one place to another.
//!
//! Toward walls a unit is the square around its disc. That makes collisions exact in integers, and
//! puts a unit that fits on an open node of its layer, so paths and collisions always agree.

mod bits;
mod corners;
mod crossings;
mod field;
mod flood;
mod frame;
mod jump;
mod layer;
mod places;
mod query;
mod regions;
mod room;
mod route;
mod sectors;
mod walls;
mod window;

use std::sync::{Arc, OnceLock};

use samestep_core::math::{Fixed, Vector2};

pub(crate) use self::bits::BitGrid;
use self::bits::{SPAN, pieces};
pub(crate) use self::corners::Tracer;
pub(crate) use self::field::{Field, FieldPlan, Wavefront};
pub use self::jump::Pathfinder;
pub(crate) use self::jump::Search;
pub(crate) use self::layer::{Layer, MAX_SIZE, Node, size_for};
pub(crate) use self::places::{Disc, PlaceSearch, clearance, places_near};
pub(crate) use self::query::Care;
pub(crate) use self::regions::Region;
pub(crate) use self::room::measure_room;
pub(crate) use self::walls::cells_under;
use crate::limits::MAX_COORDINATE;
use crate::map::FULL_PACE;

/// A rectangle: its first cell and the cell just past its last.
pub(crate) type Patch = [Node; 2];

/// Without a map, the grid is made of blocks this wide, with one to spare round the obstacles.
const BLOCK: i32 = 64;

/// The terrain as one movement class finds it, less what is built on it.
///
/// A copy shares most of its memory with the original, until one of them changes.
#[derive(Clone)]
pub(crate) struct Ground {
    /// The cell of the world that is the grid's first.
    origin: Node,
    width: i32,
    height: i32,
    /// Whether all beyond the grid is wall. Otherwise it is open.
    is_map: bool,
    passable: Arc<BitGrid>,
    /// Each row's paces. Empty if all passable cells have the `fastest`.
    paces: Vec<Arc<[u16]>>,
    fastest: u16,
    /// Those that are on the grid, cut to it, in order.
    obstacles: Vec<Patch>,
    /// Likewise, where units stand in the way. Routes cross these only to save a long detour.
    plugs: Vec<Patch>,
    free: BitGrid,
    /// By size, from 1. Each is made when it is first used.
    layers: [OnceLock<Box<Layer>>; MAX_SIZE as usize],
}

impl Ground {
    /// A map with no passable cell yet. If it `is_even`, each will have the `fastest` pace or none.
    pub(crate) fn closed([width, height]: [i32; 2], fastest: u16, is_even: bool) -> Self {
        let free = BitGrid::new(width, height);
        let rows = if is_even { 0 } else { height as usize };
        Self {
            origin: [0; 2],
            width,
            height,
            is_map: true,
            passable: Arc::new(free.clone()),
            paces: vec![vec![0; width as usize].into(); rows],
            fastest,
            obstacles: Vec::new(),
            plugs: Vec::new(),
            free,
            layers: Default::default(),
        }
    }

    /// Open ground without end, with these obstacles and plugs on it; `None` if there are none.
    /// It mends the `earlier` one if that has the right grid.
    pub(crate) fn open(
        earlier: Option<Self>,
        obstacles: &[Patch],
        plugs: &[Patch],
    ) -> Option<Self> {
        let edge = MAX_COORDINATE.ceil_to_int() + i32::from(MAX_SIZE);
        let in_world = |&patch: &Patch| overlap(patch, [[-edge; 2], [edge; 2]]);
        let [first, end] = obstacles.iter().chain(plugs).filter_map(in_world).reduce(union)?;
        let origin = first.map(|part| (part.div_euclid(BLOCK) - 1) * BLOCK);
        let size =
            [0, 1].map(|axis| ((end[axis] - 1).div_euclid(BLOCK) + 2) * BLOCK - origin[axis]);
        let earlier = earlier.filter(|it| (it.origin, [it.width, it.height]) == (origin, size));
        let mut ground = earlier.unwrap_or_else(|| {
            let mut ground = Self { origin, is_map: false, ..Self::closed(size, FULL_PACE, true) };
            let all = pieces(ground.bounds(), SPAN);
            all.for_each(|(x, y, count)| ground.free.write(x, y, count, u64::MAX));
            ground.passable = Arc::new(ground.free.clone());
            ground
        });
        let cut = |patches: &[Patch]| patches.iter().filter_map(in_world).collect::<Vec<_>>();
        ground.set_obstacles(&cut(obstacles), &cut(plugs));
        Some(ground)
    }

    pub(crate) fn bounds(&self) -> Patch {
        [[0, 0], [self.width, self.height]]
    }

    /// Has `fill` give the paces of each row of some patches, from its first cell on.
    pub(crate) fn set_terrain(&mut self, changed: &[Patch], fill: impl Fn(Node, &mut [u16])) {
        let changed: Vec<_> = changed.iter().filter_map(|&it| overlap(it, self.bounds())).collect();
        let (passable, mut paces) = (Arc::make_mut(&mut self.passable), Vec::new());
        for &[[left, top], [right, bottom]] in &changed {
            paces.resize((right - left) as usize, 0);
            for y in top..bottom {
                fill([left, y], &mut paces);
                for (x, piece) in (left..).step_by(SPAN as usize).zip(paces.chunks(SPAN as usize)) {
                    let bits =
                        piece.iter().rfold(0, |bits, &pace| bits << 1 | u64::from(pace != 0));
                    passable.write(x, y, piece.len() as i32, bits);
                }
                if let Some(row) = self.paces.get_mut(y as usize) {
                    Arc::make_mut(row)[left as usize..right as usize].copy_from_slice(&paces);
                }
            }
        }
        self.mend(changed);
    }

    /// Takes the terrain of a map, which differs from its own only within some patches.
    pub(crate) fn share_terrain(&mut self, other: &Self, changed: &[Patch]) {
        self.passable = other.passable.clone();
        self.paces.clone_from(&other.paces);
        self.mend(changed.iter().filter_map(|&patch| overlap(patch, self.bounds())).collect());
    }

    /// Replaces the obstacles and plugs, and mends only the ground around those that come or go.
    pub(crate) fn set_obstacles(&mut self, obstacles: &[Patch], plugs: &[Patch]) {
        let [obstacles, plugs] = [obstacles, plugs].map(|patches| {
            let cut = patches.iter().filter_map(|&it| overlap(self.local(it), self.bounds()));
            let mut patches: Vec<_> = cut.collect();
            patches.sort_unstable();
            patches
        });
        let mut changed = Vec::new();
        for (old, new) in [(&mut self.obstacles, obstacles), (&mut self.plugs, plugs)] {
            changed.extend(old.iter().filter(|patch| new.binary_search(patch).is_err()));
            changed.extend(new.iter().filter(|patch| old.binary_search(patch).is_err()));
            *old = new;
        }
        self.mend(changed);
    }

    fn mend(&mut self, mut changed: Vec<Patch>) {
        if changed.iter().map(|&patch| area(patch)).sum::<u64>() > area(self.bounds()) {
            changed = vec![self.bounds()];
        }
        let Some(all) = changed.iter().copied().reduce(union) else { return };
        for (x, y, count) in changed.iter().flat_map(|&patch| pieces(patch, SPAN)) {
            self.free.write(x, y, count, self.passable.read(x, y));
        }
        let covered = self.obstacles.iter().filter_map(|&obstacle| overlap(obstacle, all));
        for (x, y, count) in covered.flat_map(|patch| pieces(patch, SPAN)) {
            self.free.write(x, y, count, 0);
        }
        for layer in self.layers.iter_mut().filter_map(OnceLock::get_mut) {
            layer.update(&self.free, &changed);
        }
    }

    /// A patch of the world's cells, in the grid's.
    fn local(&self, patch: Patch) -> Patch {
        patch.map(|corner| [0, 1].map(|axis| corner[axis].saturating_sub(self.origin[axis])))
    }

    #[inline]
    fn cell_at(&self, point: Vector2) -> Node {
        let cell = [point.x.floor_to_int(), point.y.floor_to_int()];
        [0, 1].map(|axis| cell[axis].saturating_sub(self.origin[axis]))
    }

    /// The point about which ties are broken alike.
    fn middle(&self) -> Vector2 {
        let half = |side: i32| Fixed::from_raw(i64::from(side) << 31);
        if self.is_map { Vector2::new(half(self.width), half(self.height)) } else { Vector2::ZERO }
    }

    #[inline]
    pub(crate) fn layer(&self, size: u8) -> &Layer {
        let size = size.clamp(1, MAX_SIZE);
        self.layers[usize::from(size) - 1].get_or_init(|| Box::new(Layer::new(self, size)))
    }

    /// Whether units go at their own speed everywhere.
    #[inline]
    pub(crate) fn is_even(&self) -> bool {
        self.paces.is_empty() && self.fastest == FULL_PACE
    }

    /// What a unit's speed is multiplied by at a point.
    #[inline]
    pub(crate) fn speed_factor(&self, point: Vector2) -> Fixed {
        let [x, y] = self.cell_at(point);
        let pace = self.paces.get(y as usize).and_then(|row| row.get(x as usize));
        let pace = pace.copied().filter(|&pace| pace != 0).unwrap_or(self.fastest);
        Fixed::from_raw(i64::from(pace) * ((1 << 32) / i64::from(FULL_PACE)))
    }

    /// The connected ground that a unit stands on, or else the nearest.
    pub(crate) fn region_at(&self, point: Vector2, radius: Fixed) -> Option<Region> {
        let layer = self.layer(size_for(radius));
        let node = layer.node_at(point);
        layer.region(node).or_else(|| layer.region(layer.nearest_open(node, None)?))
    }

    /// Whether a unit fits at `point`, and that is in `region` if one is given.
    pub(crate) fn fits_in(&self, point: Vector2, radius: Fixed, region: Option<Region>) -> bool {
        let is_in = |region| {
            let layer = self.layer(size_for(radius));
            layer.region(layer.node_at(point)) == Some(region)
        };
        self.fits(point, radius) && region.is_none_or(is_in)
    }

    /// `point` if a unit fits there, or else the nearest node's centre. Only in `region`, if given.
    pub(crate) fn nearest_fit(
        &self,
        point: Vector2,
        radius: Fixed,
        region: Option<Region>,
    ) -> Option<Vector2> {
        if self.fits_in(point, radius, region) {
            return Some(point);
        }
        let layer = self.layer(size_for(radius));
        layer.nearest_open(layer.node_at(point), region).map(|node| layer.centre(node))
    }

    /// Whether a unit at `from` has a way to somewhere at most `within` from `point`.
    pub(crate) fn can_reach(
        &self,
        from: Vector2,
        radius: Fixed,
        point: Vector2,
        within: Fixed,
    ) -> bool {
        let Some(region) = self.region_at(from, radius) else { return false };
        let layer = self.layer(size_for(radius));
        let is_near = |node| {
            // A unit that is smaller than its square of cells can stand off the node's centre.
            let play = Fixed::from_raw(i64::from(layer.size) << 31) - radius;
            let offset = point - layer.centre(node);
            let [x, y] = [offset.x, offset.y].map(|part| (part.abs() - play).max(Fixed::ZERO));
            Vector2::new(x, y).is_within(Vector2::ZERO, within)
        };
        let reach = within.max(Fixed::ZERO).ceil_to_int().saturating_add(2);
        self.fits_in(point, radius, Some(region))
            || layer.nearest_within(layer.node_at(point), Some(region), reach).is_some_and(is_near)
    }
}

/// The cells that two patches share, if any.
pub(crate) fn overlap(a: Patch, b: Patch) -> Option<Patch> {
    let first = [0, 1].map(|axis| a[0][axis].max(b[0][axis]));
    let end = [0, 1].map(|axis| a[1][axis].min(b[1][axis]));
    (first[0] < end[0] && first[1] < end[1]).then_some([first, end])
}

/// The least patch that holds two.
pub(crate) fn union(a: Patch, b: Patch) -> Patch {
    [[0, 1].map(|axis| a[0][axis].min(b[0][axis])), [0, 1].map(|axis| a[1][axis].max(b[1][axis]))]
}

/// A patch with a margin on all sides.
pub(crate) fn grown([first, end]: Patch, margin: i32) -> Patch {
    [first.map(|part| part.saturating_sub(margin)), end.map(|part| part.saturating_add(margin))]
}

/// The patch of one cell.
pub(crate) fn patch_of(cell: Node) -> Patch {
    [cell, cell.map(|part| part + 1)]
}

fn area([first, end]: Patch) -> u64 {
    u64::from(first[0].abs_diff(end[0])) * u64::from(first[1].abs_diff(end[1]))
}

pub(crate) fn cells([[left, top], [right, bottom]]: Patch) -> impl Iterator<Item = Node> {
    (top..bottom).flat_map(move |y| (left..right).map(move |x| [x, y]))
}

/// Adds a number to a digest.
pub(crate) fn mix(digest: u64, number: u64) -> u64 {
    let product = (digest ^ number).wrapping_add(1).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    product ^ product >> 29
}
