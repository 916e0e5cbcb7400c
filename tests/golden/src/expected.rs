//! The expected results: lines of `MATCH fingerprint VALUE` and `MATCH TICK HASH`.

use crate::Outcome;
use crate::matches::Played;

/// One match's lines, without its name.
pub(crate) struct Expected<'a>(Vec<&'a str>);

impl<'a> Expected<'a> {
    pub(crate) fn committed(name: &str) -> Self {
        Self::parse(include_str!("../expected/hashes.txt"), name)
    }

    pub(crate) fn parse(text: &'a str, name: &str) -> Self {
        Self(text.lines().filter_map(|line| line.strip_prefix(name)?.strip_prefix(' ')).collect())
    }

    /// Fails at the first line that differs, or that only one side has.
    pub(crate) fn compare(&self, played: &Played) -> Outcome<String> {
        let skipped = played.first_tick as usize;
        let mut expected = self.0.iter().take(1).chain(self.0.iter().skip(1 + skipped)).copied();
        let actual = lines(played);
        for line in actual.iter().map(|line| Some(line.as_str())).chain([None]) {
            let wanted = expected.next();
            if wanted != line {
                let (wanted, line) = (describe(wanted), describe(line));
                return Err(format!("expected {wanted}, got {line}").into());
            }
        }
        Ok(format!("to {}", describe(actual.last().map(String::as_str))))
    }
}

pub(crate) fn to_text(name: &str, played: &Played) -> String {
    lines(played).iter().map(|line| format!("{name} {line}\n")).collect()
}

fn lines(played: &Played) -> Vec<String> {
    let ticks = (played.first_tick..).zip(&played.hashes);
    let ticks = ticks.map(|(tick, hash)| format!("{tick} {hash:016x}"));
    [format!("fingerprint {}", played.fingerprint)].into_iter().chain(ticks).collect()
}

fn describe(line: Option<&str>) -> String {
    match line.and_then(|line| line.split_once(' ')) {
        None => "nothing".to_owned(),
        Some(("fingerprint", value)) => format!("fingerprint {value}"),
        Some((tick, hash)) => format!("hash {hash} at tick {tick}"),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn played(fingerprint: &str, first_tick: u32, hashes: &[u64]) -> Played {
        Played { fingerprint: fingerprint.to_owned(), first_tick, hashes: hashes.to_vec() }
    }

    #[test]
    fn every_kind_of_difference_is_named() {
        let text = to_text("duel", &played("aa", 0, &[5, 6, 7])).replace('\n', "\r\n");
        let expected = Expected::parse(&text, "duel");
        assert!(expected.compare(&played("aa", 0, &[5, 6, 7])).is_ok());
        assert!(expected.compare(&played("aa", 1, &[6, 7])).is_ok());
        for (wrong, complaint) in [
            (played("ab", 0, &[5, 6, 7]), "got fingerprint ab"),
            (played("aa", 0, &[5, 9, 7]), "9 at tick 1"),
            (played("aa", 1, &[6, 9]), "9 at tick 2"),
            (played("aa", 0, &[5, 6]), "got nothing"),
            (played("aa", 0, &[5, 6, 7, 8]), "expected nothing"),
        ] {
            let error = expected.compare(&wrong).unwrap_err().to_string();
            assert!(error.contains(complaint), "{error}");
        }
        assert!(Expected::parse(&text, "due").compare(&played("aa", 0, &[5])).is_err());
    }
}
