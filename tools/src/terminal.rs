//! Escapes control characters, so that printed text cannot control a terminal.

use std::fmt::Write;
use std::path::Path;

/// All that is printed passes through here. Only line breaks and tabs keep their effect.
pub(crate) fn escape_controls(text: &str) -> String {
    escape(text, &['\n', '\t'])
}

/// Users' text within a line, where a line break could forge the next one.
pub(crate) fn one_line(text: &str) -> String {
    escape(text, &[])
}

/// A file's name within a line.
pub(crate) fn shown(path: &Path) -> String {
    one_line(&path.to_string_lossy())
}

/// The escapes are JSON's, so a JSON result keeps its meaning.
fn escape(text: &str, kept: &[char]) -> String {
    let mut escaped = String::with_capacity(text.len());
    for letter in text.chars() {
        let reorders = matches!(letter, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
        match (letter.is_control() || reorders) && !kept.contains(&letter) {
            true => _ = write!(escaped, "\\u{:04x}", u32::from(letter)),
            false => escaped.push(letter),
        }
    }
    escaped
}
