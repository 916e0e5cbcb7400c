//! What a match's scripts may hold, and what their work costs. `docs/limits.md` lists the same.

pub(crate) const MAX_SCRIPTS: usize = 64;
pub(crate) const MAX_NAME_BYTES: usize = 128;
pub(crate) const MAX_MODULE_BYTES: usize = 16 << 20;
pub(crate) const MAX_FUNCTIONS: u32 = 1 << 16;
pub(crate) const MAX_GLOBALS: u32 = 1024;
pub(crate) const MAX_TABLE_ENTRIES: usize = 1 << 16;
/// One function's locals and operands. With the depth, this keeps the interpreter's own limit on
/// its stack out of reach, so that no result depends on how it lays a frame out.
pub(crate) const MAX_FRAME_VALUES: u32 = 4096;
pub(crate) const MAX_CALL_DEPTH: usize = 4096;
/// The memory of all scripts together.
pub(crate) const MAX_MEMORY_BYTES: usize = 192 << 20;
/// A request to the host, and the records in one answer.
pub(crate) const MAX_MESSAGE_BYTES: usize = 2 << 20;
pub(crate) const MAX_VALUE_DEPTH: usize = 32;
pub(crate) const MAX_STORAGE_BYTES: usize = 1 << 20;
/// Callbacks and pending waits.
pub(crate) const MAX_WATCHES: usize = 4096;
pub(crate) const MAX_WATCHED_REGIONS: usize = 256;
/// Lines of source that the profile tells apart.
pub(crate) const MAX_SITES: usize = 1024;
pub(crate) const KEPT_FAULTS: usize = 64;
pub(crate) const MAX_TEXT_BYTES: usize = 240;

/// The instructions that a trigger's step is charged as.
pub(crate) const STEP: usize = 50;
