//! The file that lets a new process reclaim its seats: a player and 32 hexadecimal digits a line.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::{self, ErrorKind, Read, Write};
use std::path::{Path, PathBuf};

use samestep_core::Player;
use samestep_lockstep::Token;
use tempfile::NamedTempFile;

use crate::failure::Failure;

const MAX_FILE_BYTES: u64 = 4096;

pub(super) struct Tokens {
    path: Option<PathBuf>,
    by_player: BTreeMap<Player, Token>,
}

impl Tokens {
    /// A file that does not exist yet holds none.
    pub(super) fn read(path: Option<PathBuf>) -> Result<Self, Failure> {
        let mut by_player = BTreeMap::new();
        let Some(path) = path else { return Ok(Self { path, by_player }) };
        let mut text = String::new();
        match File::open(&path).and_then(|file| file.take(MAX_FILE_BYTES).read_to_string(&mut text)) {
            Err(error) if error.kind() == ErrorKind::NotFound => beside(&path).map(drop),
            outcome => outcome.map(drop),
        }
        .map_err(|error| Failure::in_file(&path, error))?;
        let lines = (1..).zip(text.trim_start_matches('\u{feff}').lines());
        for (number, line) in lines.filter(|(_, line)| !line.trim().is_empty()) {
            let expected = format!("line {number} is not a player and a token of 32 hex digits");
            by_player.extend([parse(line).ok_or_else(|| Failure::in_file(&path, expected))?]);
        }
        Ok(Self { path: Some(path), by_player })
    }

    pub(super) fn of(&self, player: Player) -> Option<Token> {
        self.by_player.get(&player).copied()
    }

    pub(super) fn players(&self) -> impl Iterator<Item = Player> {
        self.by_player.keys().copied()
    }

    pub(super) fn keep(&mut self, player: Player, token: Token) -> Result<(), Failure> {
        let Some(path) = &self.path else { return Ok(()) };
        self.by_player.insert(player, token);
        let write = || {
            let mut file = beside(path)?;
            for (player, token) in &self.by_player {
                writeln!(file, "{} {:032x}", player.0, u128::from_be_bytes(token.0))?;
            }
            file.persist(path).map(drop).map_err(|failed| failed.error)
        };
        write().map_err(|error| Failure::in_file(path, error))
    }
}

/// Only its owner can read it.
fn beside(path: &Path) -> io::Result<NamedTempFile> {
    NamedTempFile::new_in(std::path::absolute(path)?.with_file_name(""))
}

fn parse(line: &str) -> Option<(Player, Token)> {
    let (player, digits) = line.trim().split_once(char::is_whitespace)?;
    let digits = Some(digits.trim()).filter(|digits| digits.len() == 32)?;
    let token = Token(u128::from_str_radix(digits, 16).ok()?.to_be_bytes());
    Some((Player(player.parse().ok()?), token))
}
