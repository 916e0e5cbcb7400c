//! Edits of a text's numbers, words and lines. Unlike edits of its bytes, most keep its syntax.

use std::ops::Range;

use crate::choices::Choices;

const MOST_EDITS: usize = 24;
const EDGES: &str = "0 -1 1 2 3 16 17 255 256 257 1024 4096 4097 8192 16384 65535 65536 1000000 \
    999999999 -999999999 2147483647 -2147483648 4294967295 0.001 0.0000000003 0.1 0.5 1.5 3.1416 \
    250 2048 -2048 1000 200";

/// `words` are those that may replace one of the text's.
pub(crate) fn apply(text: &str, words: &[&str], mut choices: Choices<'_>) -> String {
    let mut text = text.to_owned();
    for _ in 0..MOST_EDITS {
        if choices.is_spent() {
            break;
        }
        let kind = choices.byte() % 8;
        let places = match kind {
            0..=4 => numbers(&text),
            5 => runs(&text, |byte| byte.is_ascii_alphabetic() || byte == b'_'),
            _ => runs(&text, |byte| byte != b'\n'),
        };
        let Some(place) = places.get(choices.below(places.len())).cloned() else { continue };
        let new = match kind {
            0..=2 => EDGES.split(' ').cycle().nth(choices.byte().into()).unwrap_or("0").to_owned(),
            3 => (f64::from(i16::from_le_bytes(choices.array())) / 256.0).to_string(),
            4 => choices.number(0, 4).cast_signed().to_string(),
            5 => words.get(choices.below(words.len())).unwrap_or(&"").to_string(),
            6 => String::new(),
            _ => format!(
                "{}\n{}",
                &text[place.clone()],
                &text[places[choices.below(places.len())].clone()]
            ),
        };
        text.replace_range(place, &new);
    }
    text
}

/// Each word of the texts, once.
pub(crate) fn words<'a>(texts: impl IntoIterator<Item = &'a str>) -> Vec<&'a str> {
    let is_gap = |letter: char| !letter.is_ascii_alphabetic() && letter != '_';
    let mut words: Vec<_> = texts.into_iter().flat_map(|text| text.split(is_gap)).collect();
    words.sort_unstable();
    words.dedup();
    words
}

fn numbers(text: &str) -> Vec<Range<usize>> {
    let mut places = runs(text, |byte| byte.is_ascii_alphanumeric() || b".-".contains(&byte));
    places.retain(|place| text[place.clone()].parse::<f64>().is_ok());
    places
}

fn runs(text: &str, belongs: impl Fn(u8) -> bool) -> Vec<Range<usize>> {
    let (mut places, mut start) = (Vec::new(), 0);
    for run in text.as_bytes().split(|&byte| !belongs(byte)) {
        places.extend((!run.is_empty()).then_some(start..start + run.len()));
        start += run.len() + 1;
    }
    places
}
