//! What a match's triggers may hold. `docs/limits.md` lists the same.

/// Levels of expressions and blocks in one script.
pub(crate) const MAX_DEPTH: usize = 64;
/// Names, values, operators and actions in all triggers together.
pub(crate) const MAX_NODES: usize = 250_000;
/// The text of all scripts together.
pub(crate) const MAX_SCRIPT_BYTES: usize = 1 << 20;
/// Triggers, and likewise regions, variables, timers and expectations.
pub(crate) const MAX_DECLARED: usize = 1024;
/// Regions that an event watches.
pub(super) const MAX_WATCHED_REGIONS: usize = 256;
/// Names from `let`, `as` and loops that are in scope at once.
pub(super) const MAX_LOCALS: usize = 256;
pub(super) const MAX_NAME_BYTES: usize = 128;
pub(super) const MAX_TEXT_BYTES: usize = 240;
/// What all variables hold together: a word for a number, and one for each unit of a group.
pub(super) const MAX_STORED_WORDS: usize = 1 << 20;
