//! Reads JSON into nodes. Numbers keep their digits, and every node keeps its offset.

use super::error::Fault;
use super::node::{Body, Node};
use super::toml_syntax::MAX_KEY_BYTES;

const MAX_DEPTH: usize = 16;
const MAX_VALUES: usize = 250_000;

/// Reads what follows byte `start` of `text`. Places count from the beginning of `text`.
pub(crate) fn parse(text: &str, start: usize) -> Result<Node, Fault> {
    let mut reader = Reader { text, next: start, values: 0 };
    let root = reader.node("the file", start, 0)?;
    if reader.peek().is_some() { reader.expected("the end of the file") } else { Ok(root) }
}

struct Reader<'a> {
    text: &'a str,
    next: usize,
    values: usize,
}

impl Reader<'_> {
    fn peek(&mut self) -> Option<char> {
        let rest = self.text[self.next..].trim_ascii_start();
        self.next = self.text.len() - rest.len();
        rest.chars().next()
    }

    fn take(&mut self, symbol: char) -> bool {
        let is_next = self.peek() == Some(symbol);
        self.next += usize::from(is_next);
        is_next
    }

    fn refuse<T>(&self, message: impl Into<String>) -> Result<T, Fault> {
        Err(Fault::new(self.next, message))
    }

    fn expected<T>(&mut self, what: &str) -> Result<T, Fault> {
        self.refuse(match self.text[self.next..].chars().next() {
            Some('/' | '#') => "JSON has no comments; inside a script, `#` begins one".to_owned(),
            Some('\'' | '“' | '”' | '„') => {
                "JSON takes only plain double quotes; write \"".to_owned()
            }
            Some('\u{a0}' | '\u{202f}') => {
                "this is a non-breaking space; write a plain one".to_owned()
            }
            Some(_) => format!("this is not valid JSON: expected {what}"),
            None => format!("the file ends too early: expected {what}"),
        })
    }

    fn node(&mut self, key: &str, key_at: usize, depth: usize) -> Result<Node, Fault> {
        let (first, at) = (self.peek(), self.next);
        self.values += 1;
        let body = match first {
            _ if self.values > MAX_VALUES => {
                return self.refuse(format!("the file is over the limit of {MAX_VALUES} values"));
            }
            _ if depth == MAX_DEPTH => {
                return self.refuse(format!("this nests deeper than the limit of {MAX_DEPTH}"));
            }
            Some('{') => Body::Table(self.members(depth)?),
            Some('[') => {
                Body::List(self.items(']', |reader| reader.node(key, reader.next, depth + 1))?)
            }
            Some('"') => Body::Text(self.string()?),
            _ => Body::Text(self.word()?),
        };
        Ok(Node { key: key.to_owned(), key_at, at, body })
    }

    fn items(
        &mut self,
        closer: char,
        mut item: impl FnMut(&mut Self) -> Result<Node, Fault>,
    ) -> Result<Vec<Node>, Fault> {
        self.next += 1;
        let mut items = Vec::new();
        while !self.take(closer) {
            let comma = self.next;
            if !items.is_empty() && !self.take(',') {
                return self.expected(&format!("`,` or `{closer}`"));
            }
            let follows_digit =
                self.text[..comma].ends_with(|letter: char| letter.is_ascii_digit());
            let mend = match self.peek() {
                Some(next) if next == closer => {
                    "JSON takes no comma after the last item; remove it"
                }
                Some('0'..='9') if closer == '}' && follows_digit => {
                    "a number has no comma; write the decimal mark as a point, as in 4.5"
                }
                _ => {
                    items.push(item(self)?);
                    continue;
                }
            };
            return Err(Fault::new(comma, mend));
        }
        Ok(items)
    }

    fn members(&mut self, depth: usize) -> Result<Vec<Node>, Fault> {
        let mut keys = std::collections::BTreeSet::new();
        self.items('}', |reader| {
            if reader.peek() != Some('"') {
                return reader.expected("a key between double quotes");
            }
            let (at, key) = (reader.next, reader.string()?);
            if key.len() > MAX_KEY_BYTES {
                let message = format!("this key is over the limit of {MAX_KEY_BYTES} bytes");
                return Err(Fault::new(at, message));
            } else if !keys.insert(key.clone()) {
                return Err(Fault::new(at, "this key is given twice; remove one"));
            } else if !reader.take(':') {
                return reader.expected("`:`");
            }
            reader.node(&key, at, depth + 1)
        })
    }

    /// A number, `true` or `false`.
    fn word(&mut self) -> Result<String, Fault> {
        let rest = &self.text[self.next..];
        let is_part = |letter: char| letter.is_ascii_alphanumeric() || "+-.".contains(letter);
        let word = &rest[..rest.len() - rest.trim_start_matches(is_part).len()];
        let is_number =
            word.trim_start_matches('-').starts_with(|first: char| first.is_ascii_digit());
        if word == "null" {
            return self.refuse("no key takes null; leave the key out");
        } else if !is_number && word != "true" && word != "false" {
            return self.expected("a number, true, false, or text between double quotes");
        }
        self.next += word.len();
        Ok(word.to_owned())
    }

    fn string(&mut self) -> Result<String, Fault> {
        let (opening, mut string) = (self.next, String::new());
        self.next += 1;
        loop {
            let rest = &self.text[self.next..];
            let (letter, length) = match rest.chars().next() {
                Some('"') => break,
                None | Some('\n') => {
                    let message = "this text has no closing \"; give several lines as a list";
                    return Err(Fault::new(opening, message));
                }
                Some(char::REPLACEMENT_CHARACTER) => {
                    return self
                        .refuse("this text is in an unknown encoding; save the file as UTF-8");
                }
                Some('\\') => match escape(rest) {
                    Some(escaped) => escaped,
                    None => return self.refuse("a backslash starts an escape; write it as \\\\"),
                },
                Some(letter) => (letter, letter.len_utf8()),
            };
            string.push(letter);
            self.next += length;
        }
        self.next += 1;
        Ok(string)
    }
}

/// The character for which the escape at the start of `text` stands, and the escape's length.
pub(crate) fn escape(text: &str) -> Option<(char, usize)> {
    let unit = |at: usize| {
        let digits = text.get(at..at + 6)?.strip_prefix("\\u").filter(|hex| !hex.starts_with('+'));
        u16::from_str_radix(digits?, 16).ok()
    };
    if let Some(first) = unit(0) {
        let letter = char::decode_utf16([first].into_iter().chain(unit(6))).next()?.ok()?;
        return Some((letter, 6 * letter.len_utf16()));
    }
    let index = "\"\\/bfnrt".find(text.chars().nth(1)?)?;
    Some((b"\"\\/\x08\x0c\n\r\t"[index].into(), 2))
}
