//! The ground that a match is played on.

mod classes;
mod edits;
mod fog_grid;
mod heights;
mod kinds;
mod moving_ai;
mod path_problems;
pub(crate) mod picture;
mod saved;
mod shaping;
mod surface;

use samestep_core::math::{Box2, Fixed, Vector2};
use samestep_core::{Builder, Definition, Record, Setup, View, record};

pub(crate) use self::classes::FULL_PACE;
pub use self::classes::*;
pub use self::fog_grid::*;
pub use self::heights::*;
pub(crate) use self::heights::{HeightImage, eye_height, metres};
use self::kinds::Entry;
pub use self::kinds::*;
pub(crate) use self::kinds::{Legend, RowFault};
pub use self::moving_ai::MapError;
pub use self::path_problems::PathProblem;
#[doc(hidden)]
pub use self::saved::{Craft, SavedTerrain, TerrainMark};
pub use self::shaping::*;
use self::surface::Overlay;
pub(crate) use self::surface::{Surface, SurfaceMark};
use crate::limits::{MAX_COORDINATE, MAX_MAP_SIDE};

const REVISION: u32 = 2;
pub(crate) const CHECK_SYSTEM: &str = "rts.map.check";

record! {
    /// The set-up's one row for its map, in cells of one metre. Without it, all ground is open.
    pub struct MapSize = "rts.map_size" {
        /// The number of columns, from 1 to 4,096.
        pub width: u32,
        /// The number of rows, from 1 to 4,096.
        pub height: u32,
    }

    /// The set-up has one for each cell of the map, row by row.
    pub struct MapCell = "rts.map_cells" {
        /// What covers it.
        pub terrain: Terrain,
    }

    /// A set-up whose map has a game's own kinds of terrain has one for each cell, row by row.
    pub struct MapLetter = "rts.map_letters" {
        /// The letter of the cell's kind, or 0 for what its [`MapCell`] says.
        pub letter: u8,
    }
}

pub(crate) fn install(game: &mut Builder) {
    game.library_module("rts.map", REVISION);
    game.setup_part::<MapSize>();
    game.setup_part::<MapCell>();
    game.setup_part::<MapLetter>();
    game.setup_part::<MapRelief>();
    game.setup_part::<MapHeight>();
    game.cache::<Overlay>();
    heights::install(game);
    kinds::install(game);
    classes::install(game);
    edits::install(game);
    shaping::install(game);
    game.start_system(CHECK_SYSTEM, |tick| {
        if let Err(cause) = check(tick) {
            tick.fail(cause);
        }
    });
    game.check_on_load(check);
}

fn check(view: &View<'_>) -> Result<(), String> {
    let (setup, rules) = (view.setup(), view.cache::<Overlay>().rules.clone());
    if let Some(fault) = &rules.fault {
        return Err(fault.message(TerrainKind::ID));
    }
    let size = size_in(setup).map_err(|cause| format!("{}: {cause}", MapSize::ID))?;
    let MapSize { width, height } = size.unwrap_or_default();
    let (cells, letters) = ((width * height) as usize, setup.part::<MapLetter>());
    heights::Relief::of(setup, cells).map_err(|cause| format!("{}: {cause}", MapRelief::ID))?;
    if !letters.is_empty() && letters.len() != cells {
        let rows = letters.len();
        return Err(format!("{}: it has {rows} rows for the map's {cells} cells", MapLetter::ID));
    }
    let is_unknown = |it: &MapLetter| it.letter != 0 && rules.legend.by_letter(it.letter).is_none();
    if let Some(row) = letters.iter().position(is_unknown) {
        let cause = rules.legend.unknown(&letters[row].letter.escape_ascii().to_string());
        return Err(format!("{}[{row}]: {cause}", MapLetter::ID));
    }
    edits::check(view, [width as i32, height as i32], &rules.legend)
}

/// The size of the set-up's map, if it has one, or why its parts make no map.
fn size_in(setup: &Setup) -> Result<Option<MapSize>, String> {
    let (sides, cells) = (1..=MAX_MAP_SIDE, setup.part::<MapCell>().len());
    match *setup.part() {
        [] if cells == 0 => Ok(None),
        [MapSize { width, height }] if !sides.contains(&width) || !sides.contains(&height) => {
            Err(format!("{width} by {height}; each side must be from 1 to {MAX_MAP_SIDE}"))
        }
        [MapSize { width, height }] if (width * height) as usize != cells => {
            Err(format!("{width} by {height}, but `{}` has {cells} rows", MapCell::ID))
        }
        [size] => Ok(Some(size)),
        ref sizes => Err(format!("a map needs one row here, not {}", sizes.len())),
    }
}

/// The edges of the set-up's map, if it has one.
pub(crate) fn bounds(setup: &Setup) -> Option<Box2> {
    let MapSize { width, height } = size_in(setup).ok()??;
    let [width, height] = [width, height].map(|side| Fixed::from_int(side as i32));
    Some(Box2::new(Vector2::ZERO, Vector2::new(width, height)))
}

/// Why a match cannot start units at a point, or send them there, if it cannot.
pub(crate) fn check_point(setup: &Setup, point: Vector2) -> Result<(), String> {
    let Vector2 { x, y } = point;
    match bounds(setup) {
        Some(map) if !map.contains(point) => {
            Err(format!("({x}, {y}) is outside the map, which is {} by {}", map.high.x, map.high.y))
        }
        _ if x.abs().max(y.abs()) > MAX_COORDINATE => {
            Err(format!("({x}, {y}) is more than {MAX_COORDINATE} m from the origin"))
        }
        _ => Ok(()),
    }
}

/// A grid of one-metre cells. Cell (x, y) covers x to x + 1 and y to y + 1.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Map {
    width: u32,
    height: u32,
    cells: Vec<MapCell>,
    /// Empty if all its kinds are built in.
    letters: Vec<MapLetter>,
    /// Empty if it is flat.
    levels: Vec<MapHeight>,
    relief: Fixed,
}

impl Map {
    /// A map whose cells are yet to be [pushed](Self::push).
    fn unfilled(width: u32, height: u32) -> Self {
        let (cells, letters, levels) = Default::default();
        Self { width, height, cells, letters, levels, relief: Fixed::ZERO }
    }

    #[inline]
    fn push(&mut self, kind: &Entry) {
        let is_own = kind.code.is_ascii_graphic();
        if is_own || !self.letters.is_empty() {
            self.letters.resize(self.cells.len(), MapLetter::default());
            self.letters.push(MapLetter { letter: if is_own { kind.code } else { 0 } });
        }
        self.cells.push(MapCell { terrain: kind.like });
    }

    /// Reads a map in the Moving AI `.map` format, or a PNG, of at most 4,096 cells a side.
    ///
    /// ```
    /// use samestep_rts::{Map, Terrain};
    ///
    /// let map = Map::parse("type octile\nheight 2\nwidth 3\nmap\n..T\n.W.\n")?;
    /// assert_eq!(map.terrain(2, 0), Terrain::TREES);
    /// # Ok::<(), samestep_rts::MapError>(())
    /// ```
    pub fn parse(file: impl AsRef<[u8]>) -> Result<Self, MapError> {
        Self::parse_with(file.as_ref(), &Legend::default())
    }

    /// [`parse`](Self::parse) for a map that may have the letters or colours of a game's own
    /// [kinds](TerrainKind).
    pub fn parse_for(game: &Definition, file: impl AsRef<[u8]>) -> Result<Self, MapError> {
        Self::parse_with(file.as_ref(), &legend_of(game)?)
    }

    fn parse_with(file: &[u8], legend: &Legend) -> Result<Self, MapError> {
        picture::parse(file, legend).unwrap_or_else(|| moving_ai::parse(file, legend))
    }

    /// A map from an engine's array, which has each cell's letter as a `.map` file does, row by row.
    pub fn from_letters(game: &Definition, width: u32, letters: &[u8]) -> Result<Self, MapError> {
        let legend = legend_of(game)?;
        let (cells, sides) = (letters.len(), 1..=MAX_MAP_SIDE as usize);
        let height = cells.checked_div(width as usize).unwrap_or(0);
        if !sides.contains(&(width as usize))
            || !sides.contains(&height)
            || height * width as usize != cells
        {
            return Err(picture::refuse(format!(
                "{cells} cells make no map {width} wide; each side must be from 1 to {MAX_MAP_SIDE}"
            )));
        }
        let mut map = Self::unfilled(width, height as u32);
        for (row, line) in letters.chunks(width as usize).zip(1..) {
            for (&letter, column) in row.iter().zip(1..) {
                let message = || legend.unknown(&letter.escape_ascii().to_string());
                let unknown = || MapError { line, column, message: message() };
                map.push(legend.by_letter(letter).ok_or_else(unknown)?);
            }
        }
        Ok(map)
    }

    /// The map of a match; `None` if it has none, or its parts do not agree.
    pub fn from_setup(setup: &Setup) -> Option<Self> {
        let Cells { width, height, cells } = Cells::of(setup)?;
        let levels = heights::Relief::of(setup, cells.len()).ok()?.levels.to_vec();
        let relief = setup.part().first().map_or(Fixed::ZERO, |&MapRelief { metres }| metres);
        let (cells, letters) = (cells.to_vec(), setup.part().to_vec());
        Some(Self { width, height, cells, letters, levels, relief })
    }

    /// Makes it the map of a match.
    pub fn add_to(&self, setup: &mut Setup) {
        setup.set_part(&[MapSize { width: self.width, height: self.height }]);
        setup.set_part(&self.cells);
        setup.set_part(&self.letters);
        setup.set_part(&self.levels);
        let relief = (!self.levels.is_empty()).then_some(MapRelief { metres: self.relief });
        setup.set_part(relief.as_slice());
    }

    /// The number of columns.
    pub fn width(&self) -> u32 {
        self.width
    }

    /// The number of rows.
    pub fn height(&self) -> u32 {
        self.height
    }

    /// What covers the cell in column `x` of row `y`.
    #[inline]
    pub fn terrain(&self, x: i32, y: i32) -> Terrain {
        Cells { width: self.width, height: self.height, cells: &self.cells }.terrain(x, y)
    }
}

fn legend_of(game: &Definition) -> Result<Legend, MapError> {
    Legend::of(game).map_err(|fault| picture::refuse(fault.message(TerrainKind::ID)))
}

/// A map that is read where it lies.
#[derive(Clone, Copy)]
pub(crate) struct Cells<'a> {
    width: u32,
    height: u32,
    cells: &'a [MapCell],
}

impl<'a> Cells<'a> {
    pub(crate) fn of(setup: &'a Setup) -> Option<Self> {
        let MapSize { width, height } = size_in(setup).ok()??;
        Some(Self { width, height, cells: setup.part() })
    }

    #[inline]
    pub(crate) fn terrain(self, x: i32, y: i32) -> Terrain {
        if (x as u32) < self.width && (y as u32) < self.height {
            self.cells[y as usize * self.width as usize + x as usize].terrain
        } else {
            Terrain::WALL
        }
    }
}
