//! Strings that hold trigger code, with the file offset of each of their bytes.

use crate::text::Fault;
use crate::text::json;
use crate::text::{Body, Node};
use crate::triggers::limits::MAX_SCRIPT_BYTES;
use crate::triggers::syntax::{self, Script, Tree};

/// Reads the scripts of one text, within their limit.
pub(super) struct Scripts<'a> {
    pub(super) file: &'a str,
    bytes_read: usize,
}

impl<'a> Scripts<'a> {
    pub(super) fn new(file: &'a str) -> Self {
        Self { file, bytes_read: 0 }
    }

    pub(super) fn script<'n>(&mut self, node: &'n Node) -> Result<Script<'n>, Fault> {
        let text = node.text()?;
        self.bytes_read += text.len() + 1;
        if self.bytes_read > MAX_SCRIPT_BYTES {
            let limit = MAX_SCRIPT_BYTES >> 20;
            return Err(node.fault(format!("the scripts are over the limit of {limit} MiB in all")));
        }
        Ok(Script { text, places: places(self.file, node.at, text) })
    }

    /// A string, or each of a list of strings.
    pub(super) fn lines<'n>(&mut self, node: &'n Node) -> Result<Vec<Script<'n>>, Fault> {
        let lines =
            if let Body::List(lines) = &node.body { lines } else { std::slice::from_ref(node) };
        lines.iter().map(|line| self.script(line)).collect()
    }

    pub(super) fn expression(&mut self, node: &Node) -> Result<Tree, Fault> {
        syntax::expression(&self.script(node)?)
    }
}

/// Maps each byte of `text` to its offset in the file, by walking the quoted string at `at`.
fn places(file: &str, at: usize, text: &str) -> Vec<usize> {
    let opening = ["\"\"\"\n", "'''\n", "\"\"\"", "'''", "\"", "'"];
    let Some(opening) = opening.iter().find(|quotes| file[at..].starts_with(**quotes)) else {
        return vec![at; text.len() + 1];
    };
    let (has_escapes, mut next) = (opening.starts_with('"'), at + opening.len());
    let mut places = Vec::with_capacity(text.len() + 1);
    for letter in text.chars() {
        let mut rest = file.get(next..).unwrap_or_default();
        // In TOML a backslash at the end of a line swallows the space after it.
        while let Some(after) = rest.strip_prefix('\\').filter(|_| has_escapes)
            && after.starts_with([' ', '\t', '\n'])
        {
            rest = after.trim_ascii_start();
            next = file.len() - rest.len();
        }
        places.resize(places.len() + letter.len_utf8(), next);
        next += match rest.as_bytes() {
            [b'\\', b'U', ..] if has_escapes => 10,
            [b'\\', b'x', ..] if has_escapes => 4,
            [b'\\', ..] if has_escapes => json::escape(rest).map_or(2, |(_, length)| length),
            _ => letter.len_utf8(),
        };
    }
    places.push(next);
    places
}
