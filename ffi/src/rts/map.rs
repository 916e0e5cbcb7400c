//! A match's map.

use std::ffi::c_void;
use std::mem::MaybeUninit;

use samestep_core::math::Fixed;
use samestep_core::{AccessError, View};
use samestep_rts::{Map, MapError, MapSize};

use crate::arguments::{output, required, slice};
use crate::definition::ss_definition;
use crate::setup::ss_setup;
use crate::status::ss_status::*;
use crate::status::{Error, Outcome, guard, ss_status};
use crate::view::ss_view;

/// Open ground.
pub const SS_TERRAIN_GROUND: u8 = 0;
/// Walkable at the same speed as ground, unless a movement class says otherwise.
pub const SS_TERRAIN_SWAMP: u8 = 1;
/// Blocks walking but not sight.
pub const SS_TERRAIN_WATER: u8 = 2;
/// Blocks walking and sight.
pub const SS_TERRAIN_TREES: u8 = 3;
/// Blocks walking and sight. Everything outside the map is wall.
pub const SS_TERRAIN_WALL: u8 = 4;

fn lay(setup: &mut ss_setup, what: &str, map: Result<Map, MapError>) -> Outcome {
    let map = map.map_err(|error| Error::new(SS_INVALID_CONFIG, format!("{what}: {error}")))?;
    map.add_to(&mut setup.0);
    Ok(())
}

fn map_of(setup: &ss_setup) -> Outcome<Map> {
    let absent = || Error::new(SS_INVALID_CONFIG, "heights: give the set-up its map first");
    Map::from_setup(&setup.0).ok_or_else(absent)
}

/// Sets a match's map from the bytes of a Moving AI `.map` file or a PNG. The map is flat.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ss_setup_set_map(
    setup: Option<&mut ss_setup>,
    bytes: *const c_void,
    size: usize,
) -> ss_status {
    guard(|| {
        // SAFETY: C passes null or `size` bytes.
        let map = Map::parse(unsafe { slice::<u8>(bytes.cast(), size, "bytes") }?);
        lay(required(setup, "setup")?, "map", map)
    })
}

/// `ss_setup_set_map` for a file that may have the letters or colours of the game's own rows of
/// the table `rts.terrain`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ss_setup_set_game_map(
    setup: Option<&mut ss_setup>,
    definition: Option<&ss_definition>,
    bytes: *const c_void,
    size: usize,
) -> ss_status {
    guard(|| {
        let (setup, game) = (required(setup, "setup")?, required(definition, "definition")?);
        // SAFETY: C passes null or `size` bytes.
        let file = unsafe { slice::<u8>(bytes.cast(), size, "bytes") }?;
        lay(setup, "map", Map::parse_for(&game.0, file))
    })
}

/// Sets the match's map from an array with one letter for each cell, as in a `.map` file. Rows are
/// `width` letters long, with no separator.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ss_setup_set_map_letters(
    setup: Option<&mut ss_setup>,
    definition: Option<&ss_definition>,
    width: u32,
    letters: *const c_void,
    count: usize,
) -> ss_status {
    guard(|| {
        let (setup, game) = (required(setup, "setup")?, required(definition, "definition")?);
        // SAFETY: C passes null or `count` bytes.
        let letters = unsafe { slice::<u8>(letters.cast(), count, "letters") }?;
        lay(setup, "map", Map::from_letters(&game.0, width, letters))
    })
}

/// Sets the map's heights from one 16-bit level for each cell, row by row. The level 65,535 is
/// `metres` high.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ss_setup_set_heights(
    setup: Option<&mut ss_setup>,
    levels: *const u16,
    count: usize,
    metres: i64,
) -> ss_status {
    guard(|| {
        // SAFETY: C passes null or `count` levels.
        let (setup, levels) =
            (required(setup, "setup")?, unsafe { slice(levels, count, "levels") }?);
        let map = map_of(setup)?.with_heights(levels, Fixed::from_raw(metres));
        lay(setup, "heights", map)
    })
}

/// Gives the set-up's map the heights of a grey PNG, or of a RAW file of little-endian
/// 16-bit levels. It has a pixel for each cell or for each corner, and white is `metres` high.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ss_setup_set_height_image(
    setup: Option<&mut ss_setup>,
    bytes: *const c_void,
    size: usize,
    metres: i64,
) -> ss_status {
    guard(|| {
        let setup = required(setup, "setup")?;
        // SAFETY: C passes null or `size` bytes.
        let file = unsafe { slice::<u8>(bytes.cast(), size, "bytes") }?;
        let map = map_of(setup)?.with_height_image(file, Fixed::from_raw(metres));
        lay(setup, "heights", map)
    })
}

/// The size of a map, in cells of one metre.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct ss_map_size {
    /// The number of columns.
    pub width: u32,
    /// The number of rows.
    pub height: u32,
}

/// The size of the match's map; `SS_ABSENT` if it has none.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ss_view_map_size(
    view: ss_view,
    size: Option<&mut MaybeUninit<ss_map_size>>,
) -> ss_status {
    let find = |view: &View<'_>| {
        let &MapSize { width, height } = view.setup().part().first().ok_or(AccessError::Absent)?;
        Ok(ss_map_size { width, height })
    };
    // SAFETY: C passes a view that is still valid.
    guard(|| output(size, "size", || unsafe { view.read(find) }))
}

/// The terrain of the cell in column `x` of row `y`: an `SS_TERRAIN_` constant. Without a map, all
/// is ground. Obstacles are ignored. For a game's own kind of terrain, it returns the built-in kind
/// that it is like.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ss_view_terrain(
    view: ss_view,
    x: i32,
    y: i32,
    terrain: Option<&mut MaybeUninit<u8>>,
) -> ss_status {
    let find = |view: &View<'_>| Ok(bytemuck::cast(samestep_rts::terrain(view, x, y)));
    // SAFETY: C passes a view that is still valid.
    guard(|| output(terrain, "terrain", || unsafe { view.read(find) }))
}
