//! Reads the `.map` format of the Moving AI grid benchmarks.

use samestep_core::math::Fixed;

use samestep_scenario::decode_text;

use super::kinds::{UNKNOWN_COLOUR, UNKNOWN_LETTER};
use super::{Legend, Map};
use crate::limits::MAX_MAP_SIDE;

const HEADER: &str = "a map begins with the lines `type octile`, `height H`, `width W` and `map`";

/// Why a map, or a file of path problems, was refused, and where.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("line {line}, column {column}: {message}")]
#[non_exhaustive]
pub struct MapError {
    /// Counted from 1. In a PNG, the row of the pixel.
    pub line: usize,
    /// Counted from 1, in bytes or pixels.
    pub column: usize,
    /// The cause and the likely mend.
    pub message: String,
}

impl MapError {
    /// Whether a game with kinds of its own might take the map.
    pub(crate) fn is_unknown_kind(&self) -> bool {
        self.message.starts_with(UNKNOWN_LETTER) || self.message.contains(UNKNOWN_COLOUR)
    }
}

pub(super) fn decode(file: &[u8]) -> Result<String, MapError> {
    decode_text("", file).map_err(|error| MapError {
        line: error.line(),
        column: error.column(),
        message: error.message().to_owned(),
    })
}

/// A line that is not blank, without the white space around it.
#[derive(Clone, Copy)]
pub(super) struct Line<'a> {
    pub(super) number: usize,
    indent: usize,
    pub(super) text: &'a [u8],
}

impl Line<'_> {
    pub(super) fn error(&self, offset: usize, message: String) -> MapError {
        MapError { line: self.number, column: self.indent + offset + 1, message }
    }
}

pub(super) fn lines(text: &str) -> impl Iterator<Item = Line<'_>> {
    let lines = text.as_bytes().split(|&byte| byte == b'\n').zip(1..).map(|(line, number)| {
        let indent = line.len() - line.trim_ascii_start().len();
        Line { number, indent, text: line.trim_ascii() }
    });
    lines.filter(|line| !line.text.is_empty())
}

pub(super) fn parse(file: &[u8], legend: &Legend) -> Result<Map, MapError> {
    let mut last = Line { number: 1, indent: 0, text: b"" };
    let text = decode(file)?;
    let mut lines = lines(&text);
    let (width, height) = parse_header(&mut lines, &mut last)?;
    let mut map = Map::unfilled(width, height);
    for rows in 0..height {
        let message = || {
            format!("the map ends after {rows} of {height} rows; add the rest or correct `height`")
        };
        last = lines.next().ok_or_else(|| last.error(last.text.len(), message()))?;
        parse_row(last, legend, &mut map)?;
    }
    match lines.next() {
        Some(line) => Err(line.error(
            0,
            format!("the map has more than {height} rows; remove the rest or correct `height`"),
        )),
        None => Ok(map),
    }
}

fn parse_header<'a>(
    lines: &mut impl Iterator<Item = Line<'a>>,
    last: &mut Line<'a>,
) -> Result<(u32, u32), MapError> {
    let (mut width, mut height) = (None, None);
    for line in lines {
        *last = line;
        let key = line.text.split(u8::is_ascii_whitespace).next().unwrap_or_default();
        let value = line.text[key.len()..].trim_ascii_start();
        let offset = line.text.len() - value.len();
        let fail = |offset, cause: String| line.error(offset, format!("{cause}; {HEADER}"));
        match (&key.to_ascii_lowercase()[..], width, height) {
            (b"type", ..) if value.eq_ignore_ascii_case(b"octile") => {}
            (b"type", ..) => return Err(fail(offset, format!("unknown type `{}`", quote(value)))),
            (b"width", None, _) => width = Some(parse_side(line, offset, "width")?),
            (b"height", _, None) => height = Some(parse_side(line, offset, "height")?),
            (b"map", Some(width), Some(height)) if value.is_empty() => return Ok((width, height)),
            (b"map", None, _) => return Err(fail(0, "`width` is missing".into())),
            (b"map", _, None) => return Err(fail(0, "`height` is missing".into())),
            _ => return Err(fail(0, format!("unexpected `{}`", quote(line.text)))),
        }
    }
    Err(last.error(last.text.len(), format!("the file ends before the line `map`; {HEADER}")))
}

fn parse_side(line: Line, offset: usize, name: &str) -> Result<u32, MapError> {
    let value = &line.text[offset..];
    let number = str::from_utf8(value).ok().and_then(|text| text.parse::<Fixed>().ok());
    let whole = number.filter(|number| number.floor() == *number);
    let side = whole.and_then(|number| u32::try_from(number.raw() >> 32).ok());
    side.filter(|side| (1..=MAX_MAP_SIDE).contains(side)).ok_or_else(|| {
        let value = quote(value);
        let message =
            format!("the {name} is `{value}`; give a whole number from 1 to {MAX_MAP_SIDE}");
        line.error(offset, message)
    })
}

fn parse_row(line: Line, legend: &Legend, map: &mut Map) -> Result<(), MapError> {
    let width = map.width as usize;
    for (offset, &letter) in line.text.iter().enumerate().take(width) {
        let unknown = || line.error(offset, legend.unknown(&first_letter(&line.text[offset..])));
        map.push(legend.by_letter(letter).ok_or_else(unknown)?);
    }
    match line.text.len() {
        found if found == width => Ok(()),
        found => Err(line.error(
            found.min(width),
            format!("this row has {found} cells, not {width}; mend the row or correct `width`"),
        )),
    }
}

/// Editors turn `...` into `…`, which its first byte would not name.
fn first_letter(text: &[u8]) -> String {
    match text.utf8_chunks().next().and_then(|chunk| chunk.valid().chars().next()) {
        Some(letter) if !letter.is_ascii() => letter.escape_debug().to_string(),
        _ => quote(&text[..1]),
    }
}

/// The start of `text`, safe to print.
pub(super) fn quote(text: &[u8]) -> String {
    const SHOWN: usize = 24;
    let more = if text.len() > SHOWN { "..." } else { "" };
    format!("{}{more}", text[..text.len().min(SHOWN)].escape_ascii())
}
