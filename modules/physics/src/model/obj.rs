//! Wavefront OBJ: its points, faces, objects and groups.

use std::ops::Range;

use samestep_core::math::Vector;
use samestep_scenario::{ScenarioError, decode_text};

use super::polygon::{MAX_CORNERS, split};
use super::{Model, fixed};

/// The word at fault, and the cause.
type ParseError<'a> = (&'a str, String);

#[derive(Default)]
struct Reader {
    model: Model,
    /// Which of the model's objects are the present object, and the present groups.
    open: [Range<usize>; 2],
}

pub(super) fn parse(path: &str, bytes: &[u8]) -> Result<Model, ScenarioError> {
    let text = decode_text(path, bytes)?;
    let (mut reader, mut words) = (Reader::default(), Vec::new());
    reader.model.pieces.push(0);
    for line in text.split_inclusive(['\n', '\r']).chain([""]).filter(|&line| line != "\n") {
        let line = line.split('#').next().unwrap_or_default().trim_end();
        words.extend(line.trim_end_matches('\\').split_whitespace());
        if line.ends_with('\\') {
            continue;
        }
        reader.statement(&words).map_err(|(word, cause)| {
            let before = &text[..word.as_ptr().addr() - text.as_ptr().addr()];
            let column = before.chars().rev().take_while(|&letter| letter != '\n').count();
            ScenarioError::new(path, &text, before.matches('\n').count() + 1, column + 1, &cause)
        })?;
        words.clear();
    }
    reader.begin(0, []);
    Ok(reader.model)
}

impl Reader {
    fn statement<'a>(&mut self, words: &[&'a str]) -> Result<(), ParseError<'a>> {
        let Some((&keyword, rest)) = words.split_first() else { return Ok(()) };
        let at_keyword = |cause| (keyword, cause);
        match (keyword, rest) {
            ("v", &[x, y, z, ..]) => {
                let read = |word: &'a str| {
                    let number = word.parse().ok().and_then(fixed);
                    number.ok_or_else(|| {
                        (word, "expected a number, as in -1.5, of at most 1e9".to_owned())
                    })
                };
                self.model.require_room(1, 0).map_err(at_keyword)?;
                self.model.points.push(Vector::new(read(x)?, read(y)?, read(z)?));
            }
            ("v", _) => return Err(at_keyword("a point needs three numbers".into())),
            ("f", _) if (3..=MAX_CORNERS).contains(&rest.len()) => {
                self.model.require_room(0, rest.len() - 2).map_err(at_keyword)?;
                let corners = rest.iter().map(|&word| self.corner(word));
                let corners = corners.collect::<Result<Vec<_>, _>>()?;
                split(&self.model.points, &corners, &mut self.model.triangles);
            }
            ("f", _) => {
                return Err(at_keyword(format!("a face needs from 3 to {MAX_CORNERS} corners")));
            }
            ("o", _) => self.begin(0, [rest.join(" ")]),
            ("g", _) => self.begin(1, rest.iter().map(|&name| name.to_owned())),
            ("surf", _) => {
                return Err(at_keyword("curved surfaces are not read; export a mesh".into()));
            }
            _ => {}
        }
        Ok(())
    }

    /// Begins an object at depth 0, or groups at depth 1. That ends those at the same depth or deeper.
    fn begin(&mut self, depth: usize, names: impl IntoIterator<Item = String>) {
        let (here, objects) = (self.model.triangles.len(), &mut self.model.objects);
        for open in &mut self.open[depth..] {
            objects[std::mem::take(open)].iter_mut().for_each(|(_, faces)| faces.end = here);
        }
        let first = objects.len();
        objects.extend(names.into_iter().map(|name| (name, here..here)));
        self.open[depth] = first..objects.len();
        self.model.pieces.push(here);
    }

    /// From `7`, `7/2/3` or `-1`, which counts back from the last point.
    fn corner<'a>(&self, word: &'a str) -> Result<u32, ParseError<'a>> {
        let count = self.model.points.len() as i64;
        match word.split('/').next().and_then(|digits| digits.parse::<i64>().ok()) {
            Some(number) if (1..=count).contains(&number) => Ok(number as u32 - 1),
            Some(number) if (-count..0).contains(&number) => Ok((count + number) as u32),
            _ => Err((word, format!("expected the number of a point, from 1 to {count}"))),
        }
    }
}
