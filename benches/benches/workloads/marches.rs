//! Matches in which many units cross a map to far goals.

use samestep_benches::maps::{CONTINENT, Cell, maze, real_file, square_map};
use samestep_core::math::{Fixed, Random, Vector2};
use samestep_core::{Builder, Definition, Entity, Player, Ref, Setup, Simulation, fx};
use samestep_rts::{Map, Mover, Order, StartingUnits, UnitType};

/// A map, and the cells of its largest stretch of connected ground.
pub(crate) struct Land {
    pub(crate) map: Map,
    mainland: Vec<Cell>,
    scale: i32,
}

impl Land {
    /// TheFrozenSea if `SAMESTEP_MAPS` is set, or else the continent, with cells `scale` times as wide.
    pub(crate) fn islands(scale: i32) -> Self {
        let small = Self::new(real_file("TheFrozenSea.map").unwrap_or_else(|| CONTINENT.map()));
        let is_open = |[x, y]: Cell| small.map.terrain(x / scale, y / scale).is_walkable();
        let side = small.map.width() as i32 * scale;
        let map = Map::parse(square_map(side, |cell| if is_open(cell) { '.' } else { '@' }));
        Self { map: map.unwrap(), scale, ..small }
    }

    pub(crate) fn maze() -> Self {
        Self::new(real_file("maze512-32-0.map").unwrap_or_else(|| maze(512, 32)))
    }

    /// 1,024 cells a side, one in fifty of them a tree.
    pub(crate) fn trees() -> Self {
        let mut random = Random::new(2, 0);
        Self::new(square_map(1024, |_| if random.below(50) == 0 { 'T' } else { '.' }))
    }

    fn new(file: String) -> Self {
        let map = Map::parse(file).unwrap();
        let side = map.width() as i32;
        let (mut is_seen, mut mainland) = (vec![false; (side * side) as usize], Vec::new());
        let mut is_new = |&[x, y]: &Cell| {
            map.terrain(x, y).is_walkable()
                && !std::mem::replace(&mut is_seen[(y * side + x) as usize], true)
        };
        for first in (0..side * side).map(|index| [index % side, index / side]) {
            let (mut cells, mut done) = (Vec::from_iter(Some(first).filter(&mut is_new)), 0);
            while let Some(&[x, y]) = cells.get(done) {
                cells.extend(
                    [[x - 1, y], [x + 1, y], [x, y - 1], [x, y + 1]]
                        .into_iter()
                        .filter(&mut is_new),
                );
                done += 1;
            }
            if cells.len() > mainland.len() {
                mainland = cells;
            }
        }
        Self { map, mainland, scale: 1 }
    }

    /// So many starts, each with a goal that is at least half the map's side away.
    pub(crate) fn journeys(&self, count: usize) -> Vec<[Vector2; 2]> {
        let mut random = Random::new(count as u64, 3);
        let mut point = || {
            let cell = self.mainland[random.below(self.mainland.len() as u32) as usize];
            let [x, y] =
                cell.map(|part| Fixed::from_int(part * self.scale + self.scale / 2) + Fixed::HALF);
            Vector2::new(x, y)
        };
        let far = Fixed::from_int(self.map.width() as i32 / 2);
        let pairs = std::iter::repeat_with(|| [point(), point()]);
        pairs.filter(|[from, to]| !from.is_within(*to, far)).take(count).collect()
    }
}

/// Units of one player that get one order.
#[derive(Clone, Copy)]
pub(crate) struct Group {
    pub(crate) player: u8,
    pub(crate) count: u32,
    pub(crate) at: Vector2,
    pub(crate) order: Order,
    /// The tick of the order, from 1.
    pub(crate) tick: u32,
}

/// `groups` groups of `count`, all sent off by player 1 on the first tick.
pub(crate) fn marching(land: &Land, groups: usize, count: u32) -> Vec<Group> {
    let group =
        |[at, to]: [Vector2; 2]| Group { player: 1, count, at, order: Order::move_to(to), tick: 1 };
    land.journeys(groups).into_iter().map(group).collect()
}

/// Adds the type `walker`.
pub(crate) fn add_walker(game: &mut Builder, base: UnitType) {
    game.row("walker", UnitType { radius: fx!(0.4), speed: fx!(4), sight: fx!(12), ..base });
}

pub(crate) fn setup(land: &Land, groups: &[Group]) -> Setup {
    let mut setup = Setup::new(7, 2);
    land.map.add_to(&mut setup);
    let row = |&Group { player, count, at, .. }: &Group| StartingUnits {
        at,
        unit_type: Ref::new("walker"),
        count,
        player: player.into(),
        group: 0,
    };
    setup.set_part(&groups.iter().map(row).collect::<Vec<_>>());
    setup
}

/// A match, and each of its groups with its units.
pub(crate) struct March {
    pub(crate) simulation: Simulation,
    pub(crate) groups: Vec<(Group, Vec<Entity>)>,
}

impl March {
    pub(crate) fn new(game: &Definition, setup: Setup, groups: &[Group]) -> Self {
        let simulation = Simulation::new(game, setup).unwrap();
        let units: Vec<_> = simulation.view().iter::<&Mover>().map(|(unit, _)| unit).collect();
        let mut units = units.into_iter();
        let groups =
            groups.iter().map(|it| (*it, units.by_ref().take(it.count as usize).collect()));
        Self { groups: groups.collect(), simulation }
    }

    /// Submits the next tick's orders.
    pub(crate) fn submit(&mut self) {
        let tick = self.simulation.tick() + 1;
        for (group, units) in self.groups.iter().filter(|(group, _)| group.tick == tick) {
            self.simulation.submit(Player(group.player), group.order, units).unwrap();
        }
    }
}
