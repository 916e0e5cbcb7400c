//! Reads the `.scen` format of the Moving AI grid benchmarks.

use samestep_core::math::Fixed;

use super::moving_ai::decode;
use super::moving_ai::{Line, lines, quote};
use super::{Map, MapError};

const ROW: &str = "a row is: bucket, map name, width, height, start x, start y, goal x, goal y \
                   and length";

/// One row of a Moving AI `.scen` file.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
#[doc(hidden)]
pub struct PathProblem {
    /// The start's column and row.
    pub from: [i32; 2],
    /// The goal's column and row.
    pub to: [i32; 2],
    /// The length that the file gives for the shortest path.
    pub length: Fixed,
    /// Its line in the file, counted from 1.
    pub line: usize,
}

impl PathProblem {
    /// Reads every row of a file, which must be for a map of the size of `map`.
    pub fn parse_all(file: impl AsRef<[u8]>, map: &Map) -> Result<Vec<Self>, MapError> {
        let text = decode(file.as_ref())?;
        let mut lines = lines(&text).peekable();
        let Some(first) = lines.peek().copied() else {
            let message = "the file is empty; it should begin with the line `version 1`".to_owned();
            return Err(MapError { line: 1, column: 1, message });
        };
        let words = fields(first);
        match (&words[0].1.to_ascii_lowercase()[..], &words[1..]) {
            (b"version", [(_, b"1" | b"1.0")]) => drop(lines.next()),
            (b"version", _) => {
                let message = format!("unknown `{}`; use `version 1`", quote(first.text));
                return Err(first.error(0, message));
            }
            (b"type", _) => {
                return Err(first.error(0, "this is a map; give its `.scen` file here".to_owned()));
            }
            _ => {}
        }
        lines.map(|line| parse_row(line, map)).collect()
    }
}

/// The words of a line, each with its offset.
fn fields(line: Line<'_>) -> Vec<(usize, &[u8])> {
    let words = line
        .text
        .split(u8::is_ascii_whitespace)
        .scan(0, |next, word| Some((std::mem::replace(next, *next + word.len() + 1), word)));
    words.filter(|(_, word)| !word.is_empty()).collect()
}

fn parse_row(line: Line<'_>, map: &Map) -> Result<PathProblem, MapError> {
    let words = fields(line);
    // The map's name can have spaces in it, so the numbers are counted from the end.
    let [_, _, .., width, height, x0, y0, x1, y1, length] = words[..] else {
        let message = format!("this row has {} of 9 fields; {ROW}", words.len());
        return Err(line.error(line.text.len(), message));
    };
    let refuse = |(offset, word): (usize, &[u8]), name: &str, mend: String| {
        line.error(offset, format!("the {name} is `{}`; {mend}", quote(word)))
    };
    let (columns, rows) = (map.width(), map.height());
    for (field, name, side) in [(width, "width", columns), (height, "height", rows)] {
        if parse(field.1) != Some(side) {
            let mend = format!("the map is {columns} by {rows}, so is this file for another one?");
            return Err(refuse(field, name, mend));
        }
    }
    let cell = |field: (usize, &[u8]), name: &str, side: u32| {
        let mend = || format!("give a whole number from 0 to {}", side - 1);
        let number = parse::<u32>(field.1).filter(|&number| number < side);
        number.map(|number| number as i32).ok_or_else(|| refuse(field, name, mend()))
    };
    let not_a_number = || refuse(length, "length", "give a number such as 7.41".to_owned());
    Ok(PathProblem {
        from: [cell(x0, "start's x", columns)?, cell(y0, "start's y", rows)?],
        to: [cell(x1, "goal's x", columns)?, cell(y1, "goal's y", rows)?],
        length: parse(length.1).ok_or_else(not_a_number)?,
        line: line.number,
    })
}

fn parse<T: std::str::FromStr>(word: &[u8]) -> Option<T> {
    str::from_utf8(word).ok()?.parse().ok()
}
