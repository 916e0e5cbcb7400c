//! Errors that point into a file.

use std::fmt;

/// The most characters of a line that an excerpt shows.
const EXCERPT_WIDTH: usize = 100;

/// Why a scenario, or a file that it names, was refused. It prints as `file:line:column: message`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ScenarioError {
    file: String,
    line: usize,
    column: usize,
    message: String,
    excerpt: String,
    is_unknown_to_game: bool,
}

impl ScenarioError {
    /// An error at a line and a column of `text`, both counted from 1. `text` may be empty.
    pub fn new(file: &str, text: &str, line: usize, column: usize, message: &str) -> Self {
        let skipped = column.saturating_sub(1).saturating_sub(EXCERPT_WIDTH * 2 / 3);
        let letters = text.split('\n').nth(line.saturating_sub(1)).unwrap_or_default().chars();
        let shown: String = letters.skip(skipped).take(EXCERPT_WIDTH).map(printable).collect();
        let excerpt = match shown.trim_end() {
            "" => String::new(),
            shown => format!("{shown}\n{:>1$}", '^', column - skipped),
        };
        let message = message.chars().map(printable).collect();
        Self { file: file.to_owned(), line, column, message, excerpt, is_unknown_to_game: false }
    }

    /// The scenario's path, or that of the file which it names.
    pub fn file(&self) -> &str {
        &self.file
    }

    /// Counted from 1.
    pub fn line(&self) -> usize {
        self.line
    }

    /// Counted from 1, in characters.
    pub fn column(&self) -> usize {
        self.column
    }

    /// The cause and the likely fix.
    pub fn message(&self) -> &str {
        &self.message
    }

    /// Whether the file names something that the game has not declared, as one for another game would.
    pub fn is_unknown_to_game(&self) -> bool {
        self.is_unknown_to_game
    }

    /// Two lines: the one at fault, and a caret under the place. Empty if that line is blank.
    pub fn excerpt(&self) -> &str {
        &self.excerpt
    }
}

impl fmt::Display for ScenarioError {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "{}:{}:{}: {}", self.file, self.line, self.column, self.message)
    }
}

impl std::error::Error for ScenarioError {}

/// Keeps a file's control characters off the terminal.
fn printable(letter: char) -> char {
    if letter.is_control() { ' ' } else { letter }
}

/// A mistake at some [`Node`](super::Node), before that is turned into a file, a line and a column.
#[derive(Debug)]
pub struct Fault {
    /// A byte offset into the combined text of the scenario's files.
    pub(crate) at: usize,
    pub(crate) message: String,
    is_unknown_to_game: bool,
    /// An error in a file that the scenario names, which already has its location.
    elsewhere: Option<Box<ScenarioError>>,
}

impl From<ScenarioError> for Fault {
    fn from(error: ScenarioError) -> Self {
        let fault = Self::new(0, error.message());
        Self { elsewhere: Some(Box::new(error)), ..fault }
    }
}

impl Fault {
    pub(crate) fn new(at: usize, message: impl Into<String>) -> Self {
        Self { at, message: message.into(), is_unknown_to_game: false, elsewhere: None }
    }

    /// Marks it as [naming what the game lacks](ScenarioError::is_unknown_to_game).
    pub fn unknown_to_game(self) -> Self {
        Self { is_unknown_to_game: true, ..self }
    }

    /// `text` is that of one file, which begins at the byte `start`.
    pub(crate) fn place(self, file: &str, text: &str, start: usize) -> ScenarioError {
        let (line, column) =
            end_of(&text[..text.floor_char_boundary(self.at.saturating_sub(start))]);
        let here = || ScenarioError::new(file, text, line, column, &self.message);
        let error = self.elsewhere.map_or_else(here, |error| *error);
        ScenarioError { is_unknown_to_game: self.is_unknown_to_game, ..error }
    }
}

/// The line and column that follow `text`.
pub(super) fn end_of(text: &str) -> (usize, usize) {
    let column = text.chars().rev().take_while(|&letter| letter != '\n').count() + 1;
    (text.matches('\n').count() + 1, column)
}
