//! Buildings: rectangles that block the way, and that may be gates or block sight.

mod known;
mod screens;

use samestep_core::math::{Box2, Fixed, Transform, Vector2};
use samestep_core::{Audience, Builder, Entity, Record, Setup, Tick, View, record};

pub use self::known::*;
pub(crate) use self::known::{KnownObstacle, known_obstacles, remembered};
pub(crate) use self::screens::Screen;
use crate::map::{self, RowFault};
use crate::units::{UnitStage, UnitType, on_new_unit};

record! {
    /// Blocks a rectangle of cells for as long as its entity has it.
    ///
    /// Units that are on those cells are moved to the nearest free ground.
    pub struct Obstacle = "rts.obstacle" {
        /// The first column.
        pub x: i32,
        /// The first row.
        pub y: i32,
        /// How many columns.
        pub width: i32 = 1,
        /// How many rows.
        pub height: i32 = 1,
    }

    /// Keeps an entity's [`Obstacle`] centred on it when it is moved. A unit whose type has a
    /// footprint has one.
    pub struct Footprint = "rts.footprint" {}

    /// Lets the team of an [`Obstacle`]'s owner pass through it.
    pub struct Gate = "rts.gate" {}

    /// Makes an [`Obstacle`] hide what is behind it, as trees do.
    pub struct SightBlocker = "rts.sight_blocker" {}
}

impl Obstacle {
    /// Its first cell, and the cell just past its last.
    #[inline]
    pub(crate) fn patch(&self) -> [[i32; 2]; 2] {
        let &Self { x, y, width, height } = self;
        [[x, y], [x.saturating_add(width), y.saturating_add(height)]]
    }

    /// The ground that it covers.
    #[inline]
    pub fn area(&self) -> Box2 {
        let corner = |[x, y]: [i32; 2]| Vector2::new(Fixed::from_int(x), Fixed::from_int(y));
        let [low, high] = self.patch().map(corner);
        Box2::new(low, high)
    }

    /// The point of it that is nearest to `point`.
    #[inline]
    pub(crate) fn nearest_point(&self, point: Vector2) -> Vector2 {
        self.area().closest_point(point)
    }

    /// The cells of this size whose centre is nearest to `at`. Of two it is those nearer the map's
    /// middle, so that mirrored points get mirrored cells.
    pub(crate) fn around(at: Vector2, [width, height]: [i32; 2], setup: &Setup) -> Self {
        let middle = map::bounds(setup).map_or(Vector2::ZERO, Box2::center);
        let first = |part: Fixed, middle: Fixed, side: i32| {
            let edge = part - Fixed::from_raw(i64::from(side) << 31);
            match part > middle {
                true => (edge - Fixed::HALF).ceil_to_int(),
                false => (edge + Fixed::HALF).floor_to_int(),
            }
        };
        Self { x: first(at.x, middle.x, width), y: first(at.y, middle.y, height), width, height }
    }
}

/// `navigation` declares the obstacles themselves.
pub(crate) fn install(game: &mut Builder) {
    game.component::<Footprint>();
    game.present::<Footprint>(Audience::Seen);
    game.component::<Gate>();
    game.present::<Gate>(Audience::Seen);
    game.component::<SightBlocker>();
    game.present::<SightBlocker>(Audience::Seen);
    game.list::<Screen>();
    game.present::<Screen>(Audience::Private);
    on_new_unit(game, "rts.buildings", UnitStage::Equip, equip);
    game.check_on_load(check_types);
}

/// Refuses a game in which a type's fields for buildings contradict each other.
pub(crate) fn check_types(view: &View<'_>) -> Result<(), String> {
    let mut rows = view.rows::<UnitType>();
    let fault = rows.find_map(|(row, unit_type)| fault_in(view.content_name(row)?, unit_type));
    fault.map_or(Ok(()), |fault| Err(fault.message(UnitType::ID)))
}

pub(crate) fn fault_in(name: &str, row: &UnitType) -> Option<RowFault> {
    let (field, cause) = match row.footprint() {
        Some(_) if row.speed > Fixed::ZERO => ("speed", "a type with a `footprint` cannot move"),
        None if row.footprint != [0; 2] => ("footprint", "give its columns and rows, as in [2, 3]"),
        None if row.gate.get() => ("gate", "a gate needs a `footprint`"),
        None if row.blocks_sight.get() => ("blocks_sight", "only a `footprint` can block sight"),
        _ => return None,
    };
    Some(RowFault { row: name.to_owned(), field, cause: cause.to_owned() })
}

/// What a type's footprint gives one unit.
#[derive(Clone, Copy)]
pub(crate) struct Structure {
    pub(crate) obstacle: Option<Obstacle>,
    pub(crate) footprint: Option<Footprint>,
    pub(crate) gate: Option<Gate>,
    pub(crate) sight_blocker: Option<SightBlocker>,
}

impl Structure {
    pub(crate) fn new(view: &View<'_>, unit: Entity, row: &UnitType) -> Self {
        let obstacle = row.footprint().and_then(|size| {
            Some(Obstacle::around(view.get::<Transform>(unit)?.position.xy(), size, view.setup()))
        });
        Self {
            obstacle,
            footprint: obstacle.map(|_| Footprint {}),
            gate: row.gate.get().then_some(Gate {}),
            sight_blocker: row.blocks_sight.get().then_some(SightBlocker {}),
        }
    }
}

fn equip(tick: &mut Tick<'_>, unit: Entity, row: &UnitType) {
    let Structure { obstacle, footprint, gate, sight_blocker } = Structure::new(tick, unit, row);
    obstacle.map(|obstacle| tick.add(unit, obstacle));
    footprint.map(|footprint| tick.add(unit, footprint));
    gate.map(|gate| tick.add(unit, gate));
    sight_blocker.map(|blocker| tick.add(unit, blocker));
}

/// Brings along the obstacles of buildings that the game has moved, and lists those that block sight.
pub(crate) fn update(tick: &mut Tick<'_>) {
    let buildings = tick.iter::<(&Footprint, &Transform, &Obstacle)>();
    let moved = buildings.filter_map(|(building, (_, at, old))| {
        let at = at.position.xy();
        let new = || Obstacle::around(at, [old.width, old.height], tick.setup());
        (old.area().center() != at && new() != *old).then(|| (building, new()))
    });
    for (building, obstacle) in moved.collect::<Vec<_>>() {
        tick.add(building, obstacle);
    }
    screens::update(tick);
}
