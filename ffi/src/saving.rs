//! Snapshots as bytes and files.

use std::ffi::{c_char, c_void};
use std::mem::MaybeUninit;
use std::path::Path;

use samestep_core::{FormatError, LoadError, SavedSnapshot, Simulation};

use crate::arguments::{free, lend, output, required, slice, ss_span, text};
use crate::definition::ss_definition;
use crate::files::{self, FileError, FileKind};
use crate::sim::{ss_sim, write};
use crate::status::ss_status::{SS_BAD_FORMAT, SS_IO, SS_LIMIT, SS_MISMATCH};
use crate::status::{Error, Outcome, guard, guard_value, ss_status};

impl From<FormatError> for Error {
    fn from(error: FormatError) -> Self {
        let is_too_large = matches!(error, FormatError::TooLarge { .. });
        Self::new(if is_too_large { SS_LIMIT } else { SS_BAD_FORMAT }, error.to_string())
    }
}

impl From<LoadError> for Error {
    fn from(error: LoadError) -> Self {
        match error {
            LoadError::Format(error) => error.into(),
            error => Self::new(SS_MISMATCH, error.to_string()),
        }
    }
}

/// Does something with the file at `path`, which any error names.
///
/// # Safety
/// `path` must be null or a string.
pub(crate) unsafe fn with_file<T, E: Into<FileError>>(
    path: *const c_char,
    act: impl FnOnce(&Path) -> Result<T, E>,
) -> Outcome<T> {
    // SAFETY: the caller's guarantee.
    let path = unsafe { text(path, "path") }?;
    act(path.as_ref()).map_err(|error| {
        let error = error.into();
        let status = match error {
            FileError::Io(_) => SS_IO,
            FileError::Format(FormatError::TooLarge { .. }) => SS_LIMIT,
            FileError::Format(_) => SS_BAD_FORMAT,
        };
        Error::new(status, format!("{path}: {error}"))
    })
}

/// A byte buffer that the library has allocated.
pub struct ss_bytes(pub Vec<u8>);

/// The buffer's contents, valid until it is freed.
#[unsafe(no_mangle)]
pub extern "C" fn ss_bytes_span(
    bytes: Option<&ss_bytes>,
    span: Option<&mut MaybeUninit<ss_span>>,
) -> ss_status {
    guard(|| output(span, "span", || Ok(ss_span::of(&required(bytes, "bytes")?.0))))
}

/// Frees bytes.
#[unsafe(no_mangle)]
pub extern "C" fn ss_bytes_free(bytes: Option<Box<ss_bytes>>) {
    free(bytes);
}

/// A snapshot that describes itself, for files and for peers. Any thread may use it.
pub struct ss_saved_snapshot(pub SavedSnapshot);

/// Copies the state. Compressing and writing it, which take longer, can be left to another thread.
#[unsafe(no_mangle)]
pub extern "C" fn ss_sim_save(
    sim: Option<&ss_sim>,
    saved: Option<&mut MaybeUninit<*mut ss_saved_snapshot>>,
) -> ss_status {
    guard(|| output(saved, "saved", || Ok(lend(ss_saved_snapshot(ss_sim::read(sim)?.save()?)))))
}

/// Loads the match in `saved`. If that fails, nothing changes.
///
/// The games may differ in source digests and in the library's revisions. Any other difference gives
/// `SS_MISMATCH`, unless `migrate` asks for values to be carried over by ID and field name.
/// `report`, which may be null, gets a line of text for each difference and each loss.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ss_sim_load(
    sim: *mut ss_sim,
    saved: Option<&ss_saved_snapshot>,
    migrate: bool,
    report: Option<&mut MaybeUninit<*mut ss_bytes>>,
) -> ss_status {
    guard(|| {
        // SAFETY: C passes null or a simulation.
        let (mut sim, saved) = (unsafe { write(sim) }?, &required(saved, "saved")?.0);
        let game = sim.definition();
        let loaded = if migrate { saved.migrate(game) } else { saved.load(game) }?;
        sim.restore(&loaded.snapshot)?;
        if let Some(report) = report {
            let lines: String = loaded.report().into_iter().map(|line| line + "\n").collect();
            report.write(lend(ss_bytes(lines.into())));
        }
        Ok(())
    })
}

/// Creates a simulation from the match in `saved`, whose game may differ as for `ss_sim_load`
/// without `migrate`.
#[unsafe(no_mangle)]
pub extern "C" fn ss_sim_new_from_saved(
    definition: Option<&ss_definition>,
    saved: Option<&ss_saved_snapshot>,
    sim: Option<&mut MaybeUninit<*mut ss_sim>>,
) -> ss_status {
    let create = || {
        let loaded = required(saved, "saved")?.0.load(&required(definition, "definition")?.0)?;
        Ok(lend(ss_sim::new(Simulation::from_snapshot(&loaded.snapshot))))
    };
    guard(|| output(sim, "sim", create))
}

/// Returns to tick 0 of this match, exactly. Viewers, threads and the profiler stay.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ss_sim_reset(sim: *mut ss_sim) -> ss_status {
    // SAFETY: C passes null or a simulation.
    guard(|| Ok(unsafe { write(sim) }?.reset()?))
}

/// Compressed and checksummed. Equal states give equal bytes, on every machine.
#[unsafe(no_mangle)]
pub extern "C" fn ss_saved_snapshot_to_bytes(
    saved: Option<&ss_saved_snapshot>,
    bytes: Option<&mut MaybeUninit<*mut ss_bytes>>,
) -> ss_status {
    guard(|| output(bytes, "bytes", || Ok(lend(ss_bytes(required(saved, "saved")?.0.to_bytes())))))
}

/// Reads and validates a snapshot from bytes, which may be untrusted.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ss_saved_snapshot_from_bytes(
    bytes: *const c_void,
    size: usize,
    saved: Option<&mut MaybeUninit<*mut ss_saved_snapshot>>,
) -> ss_status {
    guard(|| {
        // SAFETY: C passes null or `size` bytes.
        let bytes = unsafe { slice(bytes.cast(), size, "bytes") }?;
        output(saved, "saved", || Ok(lend(ss_saved_snapshot(SavedSnapshot::from_bytes(bytes)?))))
    })
}

/// Writes the file atomically, even if the process or the machine dies meanwhile. Returns `SS_IO`
/// if the file holds anything but a snapshot.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ss_saved_snapshot_write_file(
    saved: Option<&ss_saved_snapshot>,
    path: *const c_char,
) -> ss_status {
    guard(|| {
        let saved = &required(saved, "saved")?.0;
        // SAFETY: C passes null or a string.
        unsafe { with_file(path, |path| FileKind::SNAPSHOT.write(path, &saved.to_bytes())) }
    })
}

/// Reads and checks a snapshot's file.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ss_saved_snapshot_read_file(
    path: *const c_char,
    saved: Option<&mut MaybeUninit<*mut ss_saved_snapshot>>,
) -> ss_status {
    guard(|| {
        // SAFETY: C passes null or a string.
        let read = || unsafe { with_file(path, files::read_snapshot) };
        output(saved, "saved", || Ok(lend(ss_saved_snapshot(read()?))))
    })
}

/// The tick after which it was taken.
#[unsafe(no_mangle)]
pub extern "C" fn ss_saved_snapshot_tick(saved: Option<&ss_saved_snapshot>) -> u32 {
    guard_value(|| Ok(required(saved, "saved")?.0.tick()))
}

/// The manifest of the game that saved it. The bytes live as long as the snapshot.
#[unsafe(no_mangle)]
pub extern "C" fn ss_saved_snapshot_manifest(
    saved: Option<&ss_saved_snapshot>,
    bytes: Option<&mut MaybeUninit<ss_span>>,
) -> ss_status {
    guard(|| {
        output(bytes, "bytes", || {
            Ok(ss_span::of(required(saved, "saved")?.0.manifest().as_bytes()))
        })
    })
}

/// Frees a saved snapshot.
#[unsafe(no_mangle)]
pub extern "C" fn ss_saved_snapshot_free(saved: Option<Box<ss_saved_snapshot>>) {
    free(saved);
}
