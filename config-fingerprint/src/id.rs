//! The rules for stable IDs.

use std::collections::BTreeMap;

use crate::error::ConfigError;
use crate::key::Key;

const MAX_ID_BYTES: usize = 128;

/// Whether `name` can stand between two dots of an ID.
pub(crate) fn is_name(name: &str) -> bool {
    (1..=MAX_ID_BYTES).contains(&name.len())
        && name.bytes().all(|byte| byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'-'))
}

/// The end of an error about an unknown name: ``; did you mean `speed`?``, or nothing if no name is
/// close.
pub fn suggestion<'a>(unknown: &str, known: impl IntoIterator<Item = &'a str>) -> String {
    if unknown.len() > 2 * MAX_ID_BYTES {
        return String::new();
    }
    let unknown = unknown.to_ascii_lowercase();
    let distance = |name: &str| {
        let name = name.to_ascii_lowercase();
        let lacks_only_its_prefix = name.rsplit('.').next() == Some(&unknown) && name != unknown;
        if lacks_only_its_prefix { 1 } else { strsim::damerau_levenshtein(&unknown, &name) }
    };
    match known.into_iter().map(|name| (distance(name), name)).min() {
        Some((edits, name)) if edits <= unknown.chars().count().div_ceil(3) => {
            format!("; did you mean `{name}`?")
        }
        _ => String::new(),
    }
}

/// Every ID in use, so that no two can be mistaken for each other.
#[derive(Clone, Debug, Default)]
pub(crate) struct UsedIds {
    by_lower_case: BTreeMap<String, String>,
    by_key: BTreeMap<Key, String>,
}

impl UsedIds {
    pub(crate) fn admit(&mut self, id: &str) -> Result<(), ConfigError> {
        if id.len() > MAX_ID_BYTES || !id.split('.').all(is_name) {
            let rule = format!(
                "an ID is ASCII letters, digits, `_` and `-`, in parts joined by dots, \
                 of at most {MAX_ID_BYTES} bytes"
            );
            return Err(ConfigError::new(format!("{id:?}"), rule));
        }
        let same_letters =
            self.by_lower_case.entry(id.to_ascii_lowercase()).or_insert_with(|| id.to_owned());
        refuse_similar_id(id, same_letters, "differs only in case from")?;
        let same_key = self.by_key.entry(Key::of(id)).or_insert_with(|| id.to_owned());
        refuse_similar_id(id, same_key, "has the same 64-bit key as")
    }
}

/// The pair is sorted, so the message does not depend on which came first.
fn refuse_similar_id(id: &str, twin: &str, relation: &str) -> Result<(), ConfigError> {
    if id == twin {
        return Ok(());
    }
    Err(ConfigError::new(id.min(twin), format!("{relation} `{}`; rename one", id.max(twin))))
}
