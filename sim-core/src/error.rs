//! What can go wrong while a match runs.

use samestep_config::{ConfigError, Difference};

/// Why a type that is known only by its key could not be read or written.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum AccessError {
    /// The entity, row or setting has no such value, or this view may not see it.
    #[error("absent")]
    Absent,
    /// The handle is null, or has outlived its entity.
    #[error("the entity is null or no longer exists")]
    StaleEntity,
    /// The player has no seat in this match.
    #[error("this match has no such player")]
    UnknownPlayer,
    /// The builder was not told of this type in this role.
    #[error(
        "not registered for this use: declare it on the builder, as with component, list, event, input or on_message"
    )]
    Unregistered,
    /// The caller's type has a different size from the registered one.
    #[error("wrong size: the registered type has {registered} bytes")]
    WrongSize {
        /// The size that the builder was given.
        registered: usize,
    },
    /// The caller's type has the ID and size of the registered one, but other fields.
    #[error("the registered type with this ID has other fields: give each struct its own ID")]
    WrongFields,
    /// A parallel system accessed a type that it did not declare.
    #[error("this parallel system did not declare that access; it cannot look up what it writes")]
    Undeclared,
    /// A held input is not a valid value of its type.
    #[error("a bool or enum in it has none of its listed values")]
    InvalidValue,
    /// A stated limit was reached.
    #[error("{0}")]
    Limit(&'static str),
}

impl AccessError {
    /// Whether it is an ordinary outcome of play rather than a mistake in the game's code.
    pub fn is_absence(self) -> bool {
        matches!(self, Self::Absent | Self::StaleEntity | Self::UnknownPlayer)
    }
}

/// Why a simulation could not be created, stepped, saved or restored.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum SimError {
    /// The set-up does not fit the game.
    #[error("set-up {0}")]
    Setup(#[from] ConfigError),
    /// Game code panicked, threw or called `fail`. The world will not step until it is restored.
    #[error("`{system}` failed on tick {tick}: {message}")]
    Failed {
        /// The ID of the system, or of the command or message that was being handled.
        system: String,
        /// The tick that did not finish.
        tick: u32,
        /// The code's error message.
        message: String,
    },
    /// A start system has [refused](crate::Tick::refuse_setup_row) one row of the set-up.
    #[error("`{system}` failed on tick 0: {part}[{row}]: {cause}")]
    SetupRow {
        /// The ID of the system.
        system: String,
        /// The ID of the set-up's part.
        part: String,
        /// The row's position in it, from 0.
        row: usize,
        /// What is wrong with it.
        cause: String,
    },
    /// The snapshot is from a different game.
    #[error("the snapshot is of another game: {}", list_differences(.0, "the snapshot"))]
    Mismatch(Vec<Difference>),
    /// The state exceeds a limit on snapshots, so a saved file could not be loaded again. The match
    /// can continue.
    #[error("the state cannot be saved: {0}")]
    TooLarge(FormatError),
}

/// `file` is the label for the first side.
pub(crate) fn list_differences(differences: &[Difference], file: &str) -> String {
    const LISTED: usize = 8;
    let lines = differences.iter().map(|difference| difference.describe(file, "this game"));
    let listed = lines.take(LISTED).collect::<Vec<_>>().join("; ");
    match differences.len().saturating_sub(LISTED) {
        0 => listed,
        more => format!("{listed}; and {more} more"),
    }
}

/// The message of a caught panic. The C ABI uses it too.
#[doc(hidden)]
pub fn panic_message(panic: &(dyn std::any::Any + Send)) -> String {
    let text = panic.downcast_ref::<String>().map(String::as_str);
    let text = text.or_else(|| panic.downcast_ref::<&str>().copied());
    format!("panicked: {}", text.unwrap_or("no message"))
}

/// Why some bytes could not be read.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum FormatError {
    /// The bytes are not in the expected format.
    #[error("not a Samestep {0}")]
    Foreign(&'static str),
    /// A newer version of the library wrote the bytes.
    #[error("written by a newer library: its format is {found}, and this one reads up to {known}")]
    Newer {
        /// Their format's version.
        found: u32,
        /// The latest version that this library reads.
        known: u32,
    },
    /// The bytes end too soon.
    #[error("truncated: it has {found} bytes, and needs at least {needed}")]
    Truncated {
        /// How many bytes there are.
        found: u64,
        /// How many there should be.
        needed: u64,
    },
    /// The bytes have been damaged since they were written.
    #[error("corrupt: {0}")]
    Corrupt(String),
    /// The bytes declare a size above a stated limit.
    #[error("too large: {what} is {claimed}, over the limit of {limit}")]
    TooLarge {
        /// What is counted.
        what: &'static str,
        /// The amount declared.
        claimed: u64,
        /// How much is allowed.
        limit: u64,
    },
    /// The checksum is right, but no match could have produced these bytes.
    #[error("inconsistent: {0}")]
    Inconsistent(String),
}
