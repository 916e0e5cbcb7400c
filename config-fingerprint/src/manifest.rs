//! The canonical list of everything that can change a result, and its fingerprint.

use std::fmt;

use crate::error::ConfigError;

const HEADER: &str = "samestep manifest ";
const VERSION: &str = "1";
const MAX_MANIFEST_BYTES: usize = 64 << 20;

/// Kinds in canonical order. Any other kind follows these, by name.
const KINDS: [&str; 10] = [
    "profile",
    "library",
    "module",
    "source",
    "setting",
    "table",
    "content",
    "component",
    "command",
    "event",
];

/// The BLAKE3 hash of a manifest's bytes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Fingerprint(pub [u8; 32]);

impl fmt::Display for Fingerprint {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        blake3::Hash::from_bytes(self.0).fmt(out)
    }
}

/// One line of a manifest.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Entry {
    /// `module`, `setting`, `content`, `component`, `system` and so on.
    pub kind: String,
    /// The stable ID. For content it is the table's, a dot, and the row's name.
    pub id: String,
    /// The field of a content row; otherwise empty.
    pub field: String,
    /// The revision, value, field list or place in the order.
    pub value: String,
}

impl Entry {
    pub(crate) fn new(kind: &str, id: &str, field: &str, value: String) -> Self {
        Self { kind: kind.to_owned(), id: id.to_owned(), field: field.to_owned(), value }
    }

    pub(crate) fn place(&self) -> (usize, &str, &str, &str) {
        let rank = KINDS.iter().position(|kind| *kind == self.kind).unwrap_or(KINDS.len());
        (rank, &self.kind, &self.id, &self.field)
    }

    fn parse(line: &str) -> Option<Self> {
        let (name, value) = line.split_once(" = ")?;
        let mut words = name.splitn(3, ' ');
        let (kind, id, field) = (words.next()?, words.next()?, words.next().unwrap_or(""));
        let entry = Self::new(kind, id, field, unescape(value)?);
        let is_plain = name.bytes().all(|byte| byte == b' ' || byte.is_ascii_graphic());
        (is_plain && entry.to_string() == line).then_some(entry)
    }
}

impl fmt::Display for Entry {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let gap = if self.field.is_empty() { "" } else { " " };
        write!(out, "{} {}{gap}{} = {}", self.kind, self.id, self.field, escape(&self.value))
    }
}

/// Escapes a value, so that it stays on one line and a peer's control characters never reach a
/// terminal.
pub(crate) fn escape(value: &str) -> String {
    let mut escaped = String::with_capacity(value.len());
    for letter in value.chars() {
        if letter == '\\' || letter.is_control() {
            escaped.push_str(&format!("\\{:02x}", u32::from(letter)));
        } else {
            escaped.push(letter);
        }
    }
    escaped
}

fn unescape(escaped: &str) -> Option<String> {
    let mut pieces = escaped.split('\\');
    let mut value = pieces.next()?.to_owned();
    for piece in pieces {
        let (code, rest) = piece.split_at_checked(2)?;
        value.push(u8::from_str_radix(code, 16).ok()?.into());
        value.push_str(rest);
    }
    Some(value)
}

/// Everything that can change a result, in canonical order. Its bytes are lines of UTF-8 text.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Manifest {
    entries: Vec<Entry>,
    text: String,
}

impl Manifest {
    pub(crate) fn new(mut entries: Vec<Entry>) -> Result<Self, ConfigError> {
        entries.sort_by(|a, b| a.place().cmp(&b.place()));
        let lines: String = entries.iter().map(|entry| format!("{entry}\n")).collect();
        let text = format!("{HEADER}{VERSION}\n{lines}end\n");
        require_within_limit(text.len())?;
        Ok(Self { entries, text })
    }

    /// Reads what [`as_bytes`](Self::as_bytes) gave, here or on another machine.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, ConfigError> {
        let refuse = |cause: String| ConfigError::new("manifest", cause);
        require_within_limit(bytes.len())?;
        let text = str::from_utf8(bytes).ok().filter(|text| text.starts_with(HEADER));
        let text = text.ok_or_else(|| refuse("these bytes are not a Samestep manifest".into()))?;
        let body = text[HEADER.len()..].strip_suffix("\nend\n");
        let mut lines = body.ok_or_else(|| refuse("it is cut short".into()))?.split('\n');
        let version = lines.next().unwrap_or_default();
        if version != VERSION {
            return Err(refuse(format!("its format is {version:?}; this library reads {VERSION}")));
        }
        let mut entries: Vec<Entry> = Vec::new();
        for (number, line) in (2..).zip(lines) {
            let entry = Entry::parse(line);
            let entry = entry.ok_or_else(|| refuse(format!("line {number} is unreadable")))?;
            if entries.last().is_some_and(|last| last.place() >= entry.place()) {
                return Err(refuse(format!("line {number} is repeated or out of order")));
            }
            entries.push(entry);
        }
        Ok(Self { entries, text: text.to_owned() })
    }

    /// The bytes to send or store.
    pub fn as_bytes(&self) -> &[u8] {
        self.text.as_bytes()
    }

    /// Its lines, in canonical order.
    #[doc(hidden)]
    pub fn entries(&self) -> &[Entry] {
        &self.entries
    }

    /// Equal on two machines exactly when their manifests are.
    pub fn fingerprint(&self) -> Fingerprint {
        Fingerprint(*blake3::hash(self.as_bytes()).as_bytes())
    }

    /// Whether its game has opted out of lockstep.
    pub fn has_local_profile(&self) -> bool {
        self.entries.first().is_some_and(|entry| entry.kind == "profile")
    }
}

impl fmt::Display for Manifest {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.entries.iter().try_for_each(|entry| writeln!(out, "{entry}"))
    }
}

fn require_within_limit(bytes: usize) -> Result<(), ConfigError> {
    if bytes <= MAX_MANIFEST_BYTES {
        return Ok(());
    }
    let cause = format!("{bytes} bytes is over the limit of {MAX_MANIFEST_BYTES}");
    Err(ConfigError::new("manifest", cause))
}
