//! Text as bytes. Only ASCII is touched, so no locale or Unicode version can change a result.

use std::cmp::Ordering;

/// Returns a copy with A to Z in lower case.
pub fn to_lower(text: impl AsRef<[u8]>) -> Vec<u8> {
    text.as_ref().to_ascii_lowercase()
}

/// Returns a copy with a to z in upper case.
pub fn to_upper(text: impl AsRef<[u8]>) -> Vec<u8> {
    text.as_ref().to_ascii_uppercase()
}

/// Without the spaces, tabs, line ends and form feeds at either end.
pub fn trim(text: &(impl AsRef<[u8]> + ?Sized)) -> &[u8] {
    text.as_ref().trim_ascii()
}

/// Whether the two are the same in lower case.
pub fn equals_ignoring_case(a: impl AsRef<[u8]>, b: impl AsRef<[u8]>) -> bool {
    a.as_ref().eq_ignore_ascii_case(b.as_ref())
}

/// The order of the two in lower case, by unsigned bytes.
pub fn compare_ignoring_case(a: impl AsRef<[u8]>, b: impl AsRef<[u8]>) -> Ordering {
    let lower = u8::to_ascii_lowercase;
    a.as_ref().iter().map(lower).cmp(b.as_ref().iter().map(lower))
}
