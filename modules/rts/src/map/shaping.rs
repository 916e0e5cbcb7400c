//! Reading the terrain, and changing it during play.

use std::sync::{Arc, PoisonError};

use samestep_core::math::{Fixed, Vector2};
use samestep_core::{Audience, Builder, Ref, Subject, Tick, View, record};

use super::classes::{FULL_PACE, MovementClass};
use super::edits::{EditsDigest, HeightTile, KindTile, SIDE, Tile};
use super::heights::{LEVEL_BITS, MAX_GROUND_HEIGHT};
use super::kinds::{Terrain, TerrainKind};
use super::surface::{Overlay, Surface};

record! {
    /// A rectangle of the map's cells.
    pub struct MapArea {
        /// The first column.
        pub x: i32,
        /// The first row.
        pub y: i32,
        /// How many columns.
        pub width: i32 = 1,
        /// How many rows.
        pub height: i32 = 1,
    }

    /// The world's event for a change to the kinds or the heights of some cells.
    pub struct TerrainChanged = "rts.terrain_changed" {
        /// All of it is on the map.
        pub area: MapArea,
    }
}

pub(super) fn install(game: &mut Builder) {
    game.event::<TerrainChanged>(Some(Audience::All));
}

/// What covers the cell in column `x` of row `y`. Without a map all is ground. Obstacles do not
/// count, and a game's own kind is given as the one that it is like.
pub fn terrain(view: &View<'_>, x: i32, y: i32) -> Terrain {
    Surface::of(view).map_or(Terrain::GROUND, |surface| surface.terrain(x, y))
}

/// The same cell's row of the table `rts.terrain`, which tells a game's own kinds apart.
pub fn terrain_kind(view: &View<'_>, x: i32, y: i32) -> Ref<TerrainKind> {
    let Some(surface) = Surface::of(view) else { return Ref::new("ground") };
    let kind = surface.code(x, y).and_then(|code| surface.rules.legend.by_code(code));
    Ref::new(kind.map_or("wall", |kind| &kind.name))
}

/// The height of the ground at a point, in metres. It is interpolated between the cells' centres.
pub fn ground_height(view: &View<'_>, point: Vector2) -> Fixed {
    Surface::of(view).map_or(Fixed::ZERO, |surface| surface.height_at(point))
}

/// What the terrain and the slope at a point multiply a class's speed by; 0 where it cannot stand.
/// Obstacles do not count.
pub fn speed_factor(view: &View<'_>, class: Ref<MovementClass>, point: Vector2) -> Fixed {
    let pace = Surface::of(view).map_or(FULL_PACE, |it| it.pace_at(it.gait(class), point));
    Fixed::from_ratio(pace.into(), FULL_PACE.into())
}

/// Covers the cells of `area` that are on the map with another kind of terrain.
///
/// Returns false, and changes nothing, if the kind is unknown or no cell of the area is on a map.
#[must_use]
pub fn set_terrain(tick: &mut Tick<'_>, area: MapArea, kind: Ref<TerrainKind>) -> bool {
    let code = Surface::of(tick).and_then(|it| Some(it.rules.legend.by_row(kind)?.code));
    let wall = bytemuck::cast(Terrain::WALL);
    let read = |surface: &Surface<'_>, x, y| surface.code(x, y).unwrap_or(wall);
    code.is_some_and(|code| fill::<KindTile>(tick, area, code, read))
}

/// Levels the cells of `area` that are on the map at a height in metres.
///
/// Returns false, and changes nothing, if that is beyond ±4,096 or no cell of the area is on a map.
#[must_use]
pub fn set_ground_height(tick: &mut Tick<'_>, area: MapArea, height: Fixed) -> bool {
    let level = (height.raw() >> (32 - LEVEL_BITS)) as i32;
    height.abs() <= MAX_GROUND_HEIGHT
        && fill::<HeightTile>(tick, area, level, |it, x, y| it.level(x, y))
}

fn fill<T: Tile>(
    tick: &mut Tick<'_>,
    area: MapArea,
    value: T::Cell,
    read: impl Fn(&Surface<'_>, i32, i32) -> T::Cell,
) -> bool {
    let Some(surface) = Surface::of(tick) else { return false };
    let [columns, rows] =
        [(area.x, area.width, 0), (area.y, area.height, 1)].map(|(first, count, axis)| {
            first.max(0)..first.saturating_add(count).min(surface.size()[axis])
        });
    if columns.is_empty() || rows.is_empty() {
        return false;
    }
    let mut tiles = Vec::new();
    for row in rows.start / SIDE..=(rows.end - 1) / SIDE {
        for column in columns.start / SIDE..=(columns.end - 1) / SIDE {
            let mut is_changed = false;
            let cells = std::array::from_fn(|at| {
                let (x, y) = (column * SIDE + at as i32 % SIDE, row * SIDE + at as i32 / SIDE);
                let (old, is_inside) =
                    (read(&surface, x, y), columns.contains(&x) && rows.contains(&y));
                is_changed |= is_inside && old != value;
                if is_inside { value } else { old }
            });
            tiles.extend(is_changed.then(|| T::new([column as u16, row as u16], cells)));
        }
    }
    // While a reader shares the cache's tiles, writing would copy them all.
    drop(surface);
    if !tiles.is_empty() {
        store(tick, &tiles);
        let (width, height) = (columns.len() as i32, rows.len() as i32);
        let area = MapArea { x: columns.start, y: rows.start, width, height };
        tick.emit(Subject::World, TerrainChanged { area });
    }
    true
}

/// Writes to the state and to the cache, which a reader has just brought up to date.
fn store<T: Tile>(tick: &mut Tick<'_>, tiles: &[T]) {
    let overlay = tick.cache::<Overlay>();
    let mut cached = overlay.edits.lock().unwrap_or_else(PoisonError::into_inner);
    let Some(edits) = cached.as_mut().map(Arc::make_mut) else { return };
    let Some(mut list) = tick.list_mut::<T>(Subject::World) else { return };
    for &tile in tiles {
        let position = T::layer(edits).put(tile);
        list.splice(position..position + 1, &[tile]);
    }
    tick.singleton_mut::<EditsDigest>().digest = edits.digest();
}
