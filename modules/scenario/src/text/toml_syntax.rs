//! Reads TOML into nodes, and explains common syntax errors.

use toml::Spanned;
use toml::de::{DeTable, DeValue};

use super::error::Fault;
use super::node::{Body, Node};

pub(crate) const MAX_KEY_BYTES: usize = 256;
pub(crate) const BACKSLASH_ADVICE: &str = "between double quotes a backslash starts an escape; \
     write the path with `/`, or between single quotes";

pub(crate) fn parse(text: &str) -> Result<Node, Fault> {
    let root = DeTable::parse(text).map_err(|error| {
        let at = text.floor_char_boundary(error.span().map_or(0, |span| span.start));
        explain(text, at, error.message())
    })?;
    let body = Body::Table(members(root.get_ref())?);
    Ok(Node { key: "the scenario".to_owned(), key_at: 0, at: 0, body })
}

/// In the order of the file, so that the first mistake is the one reported.
fn members(table: &DeTable<'_>) -> Result<Vec<Node>, Fault> {
    let nodes = table.iter().map(|(key, value)| node(key.get_ref(), key.span().start, value));
    let mut nodes = nodes.collect::<Result<Vec<_>, _>>()?;
    nodes.sort_by_key(|node| node.key_at);
    Ok(nodes)
}

fn node(key: &str, key_at: usize, value: &Spanned<DeValue<'_>>) -> Result<Node, Fault> {
    let at = value.span().start;
    let refuse = |message: &str| Err(Fault::new(at, message));
    if key.len() > MAX_KEY_BYTES {
        let message = format!("this key is over the limit of {MAX_KEY_BYTES} bytes");
        return Err(Fault::new(key_at, message));
    }
    let body = match value.get_ref() {
        DeValue::String(text) if text.contains(char::REPLACEMENT_CHARACTER) => {
            return refuse("this text is in an unknown encoding; save the file as UTF-8");
        }
        DeValue::String(text) => Body::Text(text.to_string()),
        DeValue::Integer(whole) if whole.radix() == 10 => Body::Text(whole.as_str().to_owned()),
        DeValue::Integer(whole) => match u64::from_str_radix(whole.as_str(), whole.radix()) {
            Ok(whole) => Body::Text(whole.to_string()),
            Err(_) => return refuse("this number does not fit 64 bits"),
        },
        DeValue::Float(number) => Body::Text(number.as_str().to_owned()),
        DeValue::Boolean(flag) => Body::Text(flag.to_string()),
        DeValue::Datetime(_) => return refuse("no key takes a date or a time; time is in ticks"),
        DeValue::Array(values) => {
            let elements = values.iter().map(|value| node(key, value.span().start, value));
            Body::List(elements.collect::<Result<_, _>>()?)
        }
        DeValue::Table(table) => Body::Table(members(table)?),
    };
    Ok(Node { key: key.to_owned(), key_at, at, body })
}

/// Looks on the line at fault for a common error that the parser's own message would not name.
fn explain(text: &str, at: usize, message: &str) -> Fault {
    let start = text[..at].rfind('\n').map_or(0, |end| end + 1);
    let line = text[start..].split('\n').next().unwrap_or_default();
    match common_error(line, at - start) {
        Some((offset, mend)) => Fault::new(start + offset, mend),
        None if message.starts_with("duplicate key") => {
            let mend = match line.trim_start().starts_with('[') {
                true => {
                    "this heading is given twice; merge the two, or begin every entry of a list \
                         with double brackets, as in `[[spawn]]`"
                }
                false => "this key is given twice; remove one",
            };
            Fault::new(at, mend)
        }
        None => Fault::new(at, format!("this is not valid TOML: {message}")),
    }
}

fn common_error(line: &str, fault: usize) -> Option<(usize, &'static str)> {
    let bytes = line.as_bytes();
    let is_digit = |offset: usize| bytes.get(offset).is_some_and(u8::is_ascii_digit);
    let (mut quote, mut open_lists) = (None, 0_usize);
    for (offset, letter) in line.char_indices() {
        let mend = match (quote, letter) {
            (Some('"'), '\\') if offset <= fault => BACKSLASH_ADVICE,
            (Some(open), _) => {
                quote = Some(open).filter(|&open| open != letter);
                continue;
            }
            (None, '#') => return None,
            (None, '"' | '\'') => {
                quote = Some(letter);
                continue;
            }
            (None, '[' | ']') => {
                open_lists = open_lists.saturating_add_signed(if letter == '[' { 1 } else { -1 });
                continue;
            }
            (None, ',') if open_lists == 0 && is_digit(offset.wrapping_sub(1)) => {
                if !is_digit(offset + 1) {
                    continue;
                }
                "a number has no comma; write the decimal mark as a point, as in 4.5, \
                 and thousands as 5000 or 5_000"
            }
            (None, '“' | '”' | '„' | '‘' | '’') => "this is a curly quote; write \" or '",
            (None, '.') if offset == fault && is_digit(offset + 1) => {
                "a number begins with a digit, as in 0.5"
            }
            (None, '.') if offset + 1 == fault && is_digit(offset.wrapping_sub(1)) => {
                "a number ends with a digit, as in 4 or 4.0"
            }
            (None, '=') if line[offset + 1..].trim().is_empty() => {
                "the value is missing; give one, or remove the key"
            }
            (None, ':') if !line[..offset].contains('=') => "write `key = value`, with no colon",
            (None, '/') if line[..offset].trim().is_empty() => "a comment begins with #",
            (None, ';') => "TOML has no semicolons; a list has commas, and a comment begins with #",
            (None, '(') if is_digit(offset + 1) => "write a point in square brackets, as [5, 8]",
            (None, '`') => "this is Markdown, not TOML; remove the backticks",
            (None, '−' | '–') => "this is not a minus sign; write -",
            (None, '\u{a0}' | '\u{202f}') => "this is a non-breaking space; write a plain one",
            (None, '\u{200b}' | '\u{feff}') => "there is an invisible character here; delete it",
            _ => continue,
        };
        return Some((offset, mend));
    }
    None
}
