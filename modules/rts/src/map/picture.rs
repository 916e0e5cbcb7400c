//! Reads a PNG as a map: one pixel is one cell.

use std::io::Cursor;

use png::{Decoder, Transformations};

use super::kinds::UNKNOWN_COLOUR;
use super::{Entry, Legend, Map, MapError};
use crate::limits::MAX_MAP_SIDE;

const MAX_PALETTE_BYTES: usize = 3 * 256;
const OPAQUE: u8 = 0xff;
pub(super) const PNG: &[u8] = b"\x89PNG";
const OTHER_FORMATS: [(&[u8], &str); 7] = [
    (b"\xff\xd8\xff", "JPEG"),
    (b"GIF8", "GIF"),
    (b"BM", "BMP"),
    (b"RIFF", "WebP"),
    (b"8BPS", "Photoshop"),
    (b"II*\0", "TIFF"),
    (b"MM\0*", "TIFF"),
];

/// `None` if the file is no picture at all.
pub(super) fn parse(file: &[u8], legend: &Legend) -> Option<Result<Map, MapError>> {
    Some(require_png(file)?.and_then(|()| {
        let pixels = decode(file, Transformations::normalize_to_color8(), MAX_MAP_SIDE)?;
        let mut map = Map::unfilled(pixels.size[0], pixels.size[1]);
        pixels.map(|pixel| kind(pixel, legend).map(|kind| map.push(kind)))?;
        Ok(map)
    }))
}

/// `None` if the file is no picture at all.
pub(crate) fn require_png(file: &[u8]) -> Option<Result<(), MapError>> {
    if file.starts_with(PNG) {
        return Some(Ok(()));
    }
    let (_, format) = OTHER_FORMATS.iter().find(|(start, _)| file.starts_with(start))?;
    Some(Err(refuse(format!("this looks like a {format} picture; save it as a PNG"))))
}

pub(super) struct Pixels {
    pub(super) size: [u32; 2],
    pub(super) bytes_in_sample: usize,
    channels: usize,
    bytes: Vec<u8>,
}

impl Pixels {
    /// Reads each pixel, row by row. `read` says what is wrong with one that it refuses.
    pub(super) fn map<T>(
        &self,
        mut read: impl FnMut(&[u8]) -> Result<T, String>,
    ) -> Result<Vec<T>, MapError> {
        let pixels = self.bytes.chunks_exact(self.channels * self.bytes_in_sample).enumerate();
        let place = |index: usize, cause: String| {
            let (x, y) = (index % self.size[0] as usize, index / self.size[0] as usize);
            MapError { line: y + 1, column: x + 1, message: format!("pixel ({x}, {y}) {cause}") }
        };
        pixels.map(|(index, pixel)| read(pixel).map_err(|cause| place(index, cause))).collect()
    }
}

pub(super) fn decode(
    file: &[u8],
    form: Transformations,
    max_side: u32,
) -> Result<Pixels, MapError> {
    let mut decoder = Decoder::new(Cursor::new(file));
    decoder.set_transformations(form);
    // Both are compressed, and so could be of any size.
    decoder.set_ignore_text_chunk(true);
    decoder.set_ignore_iccp_chunk(true);
    let (width, height) = decoder.read_header_info().map_err(damaged)?.size();
    if width.max(height) > max_side {
        let limit = format!("each side must be from 1 to {max_side}");
        return Err(refuse(format!("the picture is {width} by {height} pixels; {limit}")));
    }
    let mut reader = decoder.read_info().map_err(damaged)?;
    if reader.info().animation_control.is_some() {
        return Err(refuse("the PNG is animated; save one frame of it".to_owned()));
    }
    // The decoder would panic on these.
    let palette_bytes = reader.info().palette.as_ref().map_or(0, |palette| palette.len());
    if !palette_bytes.is_multiple_of(3) || palette_bytes > MAX_PALETTE_BYTES {
        return Err(damaged(format!("its palette has {palette_bytes} bytes")));
    }
    let (colours, depth) = reader.output_color_type();
    let (channels, bytes_in_sample) = (colours.samples(), depth as usize / 8);
    let mut bytes = vec![0; (width * height) as usize * channels * bytes_in_sample];
    reader.next_frame(&mut bytes).map_err(damaged)?;
    Ok(Pixels { size: [width, height], bytes_in_sample, channels, bytes })
}

fn kind<'a>(pixel: &[u8], legend: &'a Legend) -> Result<&'a Entry, String> {
    let (colour, alpha) = match *pixel {
        [grey] => ([grey; 3], OPAQUE),
        [grey, alpha] => ([grey; 3], alpha),
        [red, green, blue] => ([red, green, blue], OPAQUE),
        [red, green, blue, alpha] => ([red, green, blue], alpha),
        _ => unreachable!("a PNG has one to four channels"),
    };
    if alpha != OPAQUE {
        return Err(format!("has alpha {alpha} of {OPAQUE}; flatten the picture onto white"));
    }
    legend.by_colour(colour).ok_or_else(|| {
        let choice = |kind: &Entry| Some(format!("{} ({})", hex(*kind.colours.last()?), kind.name));
        let choices: Vec<_> = legend.entries.iter().filter_map(choice).collect();
        let (colour, choices) = (hex(colour), choices.join(", "));
        format!("{UNKNOWN_COLOUR} {colour}; use {choices}, and draw without anti-aliasing")
    })
}

fn hex([red, green, blue]: [u8; 3]) -> String {
    format!("#{red:02X}{green:02X}{blue:02X}")
}

fn damaged(error: impl ToString) -> MapError {
    let cause = error.to_string();
    refuse(format!("the PNG is damaged ({}); export it again", cause.trim_end_matches('.')))
}

pub(super) fn refuse(message: String) -> MapError {
    MapError { line: 1, column: 1, message }
}
