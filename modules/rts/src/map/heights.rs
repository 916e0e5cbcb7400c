//! A map's heights, and the images that they come from.

use png::Transformations;
use samestep_core::math::Fixed;
use samestep_core::{Builder, Setting, Setup, View, fx, record};

use super::picture::{self, Pixels};
use super::{Map, MapError};
use crate::limits::MAX_MAP_SIDE;

/// The modules keep heights in 2^-16 m.
pub(crate) const LEVEL_BITS: u32 = 16;
/// How far the ground can be above or below zero, in metres.
pub const MAX_GROUND_HEIGHT: Fixed = fx!(4096);

const EYE_HEIGHT: Setting<Fixed> = Setting::new("rts.map.eye_height");

record! {
    /// The set-up's one row for the scale of its map's heights. Without it, the map is flat.
    pub struct MapRelief = "rts.map_relief" {
        /// The height of the level 65,535, from 0 to 4,096.
        pub metres: Fixed,
    }

    /// With a [`MapRelief`], the set-up has one for each cell of the map, row by row.
    pub struct MapHeight = "rts.map_heights" {
        /// The height of the cell's centre, in 65,535ths of the relief.
        pub level: u16,
    }
}

pub(super) fn install(game: &mut Builder) {
    let meaning = "How far above a unit the ground can be and still be seen, in metres";
    game.setting("rts.map.eye_height", fx!(1.5), Fixed::ZERO..=MAX_GROUND_HEIGHT, meaning);
}

pub(crate) fn eye_height(view: &View<'_>) -> i32 {
    (view.setting(EYE_HEIGHT).raw() >> (32 - LEVEL_BITS)) as i32
}

/// The heights of a set-up, read where they lie.
#[derive(Clone, Copy, Default)]
pub(super) struct Relief<'a> {
    /// Empty if it is flat.
    pub(super) levels: &'a [MapHeight],
    /// From a level to a height, in 2^-32. It is rounded up, so that white is exact.
    scale: u64,
}

impl<'a> Relief<'a> {
    pub(super) fn new(levels: &'a [MapHeight], metres: Fixed) -> Self {
        let white = (metres.raw() >> (32 - LEVEL_BITS)) as u64;
        Self { levels, scale: (white << 32).div_ceil(u16::MAX.into()) }
    }

    /// That of a set-up whose map has so many cells, or why its parts make none.
    pub(super) fn of(setup: &'a Setup, cells: usize) -> Result<Self, String> {
        match (setup.part(), setup.part()) {
            ([], []) => Ok(Self::default()),
            (&[MapRelief { metres }], levels) => {
                require_fit(levels.len(), cells, metres).map(|()| Self::new(levels, metres))
            }
            (rows, _) => Err(format!("heights need one row here, not {}", rows.len())),
        }
    }

    #[inline]
    pub(super) fn height(&self, cell: usize) -> i32 {
        self.levels.get(cell).map_or(0, |cell| ((u64::from(cell.level) * self.scale) >> 32) as i32)
    }
}

fn require_fit(levels: usize, cells: usize, metres: Fixed) -> Result<(), String> {
    if !(Fixed::ZERO..=MAX_GROUND_HEIGHT).contains(&metres) {
        return Err(format!("the relief is {metres} m; it must be from 0 to {MAX_GROUND_HEIGHT}"));
    } else if levels != cells {
        return Err(format!("there are {levels} heights for the map's {cells} cells"));
    }
    Ok(())
}

#[inline]
pub(crate) fn metres(height: i32) -> Fixed {
    Fixed::from_raw(i64::from(height) << (32 - LEVEL_BITS))
}

impl Map {
    /// The same map with a level for each cell, row by row. The level 65,535 is `metres` high.
    pub fn with_heights(self, levels: &[u16], metres: Fixed) -> Result<Self, MapError> {
        require_fit(levels.len(), self.cells.len(), metres).map_err(picture::refuse)?;
        Ok(Self { levels: bytemuck::cast_slice(levels).to_vec(), relief: metres, ..self })
    }

    /// The same map with the heights of a grey PNG, or of a RAW file of little-endian 16-bit
    /// levels. White is `metres` high.
    ///
    /// The image has a pixel for each cell, or one for each corner, which is one more on each side.
    pub fn with_height_image(self, file: &[u8], metres: Fixed) -> Result<Self, MapError> {
        HeightImage::parse(file)?.lay_on(self, metres)
    }

    /// The height of the centre of the cell in column `x` of row `y`, or of the nearest cell.
    pub fn elevation(&self, x: i32, y: i32) -> Fixed {
        let (x, y) = (x.clamp(0, self.width as i32 - 1), y.clamp(0, self.height as i32 - 1));
        let cell = y as usize * self.width as usize + x as usize;
        metres(Relief::new(&self.levels, self.relief).height(cell))
    }
}

pub(crate) struct HeightImage {
    /// A RAW file does not say, so it is taken for a square, or else for one row.
    pub(crate) size: [u32; 2],
    levels: Vec<u16>,
    is_raw: bool,
    /// What is wrong with a RAW file that is no square, unless it fits its map.
    pub(crate) doubt: Option<MapError>,
}

impl HeightImage {
    pub(crate) fn parse(file: &[u8]) -> Result<Self, MapError> {
        // A level may begin with the same two bytes as a bitmap does, so that is only a doubt.
        let doubt = match picture::require_png(file) {
            Some(Ok(())) => {
                let pixels = picture::decode(file, Transformations::EXPAND, MAX_MAP_SIDE + 1)?;
                return Self::from_png(pixels);
            }
            Some(Err(other_format)) => other_format,
            None => picture::refuse(format!(
                "this is no height image; give a grey PNG, or a RAW file of 16-bit levels that is \
                 square or has the size of the map, unlike these {} bytes",
                file.len()
            )),
        };
        let (levels @ [_, ..], []) = file.as_chunks() else { return Err(doubt) };
        let (count, side) = (levels.len() as u32, levels.len().isqrt() as u32);
        let (size, doubt) =
            if side * side == count { ([side; 2], None) } else { ([count, 1], Some(doubt)) };
        let levels = levels.iter().map(|&level| u16::from_le_bytes(level)).collect();
        Ok(Self { size, levels, is_raw: true, doubt })
    }

    fn from_png(pixels: Pixels) -> Result<Self, MapError> {
        let depth = pixels.bytes_in_sample;
        let levels = pixels.map(|pixel| {
            let mut samples =
                pixel.chunks(depth).map(|it| u16::from_be_bytes([it[0], it[depth - 1]]));
            let channels = samples.len();
            if channels.is_multiple_of(2) && samples.next_back() != Some(u16::MAX) {
                return Err("is not opaque; save the heights without alpha".to_owned());
            }
            let level = samples.next().unwrap_or(0);
            let is_grey = samples.all(|other| other == level);
            is_grey.then_some(level).ok_or_else(|| "is not grey; save it as greyscale".to_owned())
        })?;
        Ok(Self { size: pixels.size, levels, is_raw: false, doubt: None })
    }

    pub(crate) fn lay_on(&self, map: Map, metres: Fixed) -> Result<Map, MapError> {
        let [columns, rows] = [map.width, map.height];
        let fits = |[width, height]: &[u32; 2]| (width * height) as usize == self.levels.len();
        let fitting = [[columns, rows], [columns + 1, rows + 1]].into_iter().find(fits);
        let [width, height] = match (fitting.filter(|_| self.is_raw), &self.doubt) {
            (None, Some(doubt)) => return Err(doubt.clone()),
            (size, _) => size.unwrap_or(self.size),
        };
        if [width, height] == [columns, rows] {
            return map.with_heights(&self.levels, metres);
        } else if [width, height] != [columns + 1, rows + 1] {
            return Err(picture::refuse(format!(
                "the heights are {width} by {height} pixels, but the map is {columns} by {rows}; \
                 give a pixel for each cell, or for each corner"
            )));
        }
        let lines = self.levels.chunks(width as usize);
        let levels = lines.clone().zip(lines.skip(1)).flat_map(|(upper, lower)| {
            upper.windows(2).zip(lower.windows(2)).map(|(upper, lower)| {
                let sum: u32 = upper.iter().chain(lower).map(|&level| u32::from(level)).sum();
                ((sum + 2) / 4) as u16
            })
        });
        map.with_heights(&levels.collect::<Vec<_>>(), metres)
    }
}
