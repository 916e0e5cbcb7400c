//! Statuses, their messages, and the guard round every export.

use std::borrow::Cow;
use std::panic::{AssertUnwindSafe, catch_unwind};

use samestep_core::config::ConfigError;
use samestep_core::{AccessError, SimError};

/// The outcome of a call. On anything but `SS_OK` its outputs are untouched, and `ss_last_error`
/// names the cause. Later versions may add values.
#[repr(i32)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ss_status {
    /// It worked.
    SS_OK = 0,
    /// There is no such component, row, event or timer, or this view may not see it.
    SS_ABSENT = 1,
    /// The entity is null, or no longer exists.
    SS_STALE_ENTITY = 2,
    /// The player has no seat.
    SS_UNKNOWN_PLAYER = 3,
    /// A pointer that is needed was null.
    SS_NULL_POINTER = 4,
    /// A type or an options struct does not have the size that the library knows.
    SS_WRONG_SIZE = 5,
    /// An argument is invalid: an unknown constant, text that is not UTF-8, a closed viewer.
    SS_INVALID_ARGUMENT = 6,
    /// The builder was not told of this type or ID for this use.
    SS_UNREGISTERED = 7,
    /// A parallel system accessed a type that it did not declare.
    SS_UNDECLARED = 8,
    /// A stated limit was reached.
    SS_LIMIT = 9,
    /// A declaration, setting, set-up or manifest was refused.
    SS_INVALID_CONFIG = 10,
    /// The simulation is in use: by the system that made this call, or by another thread.
    SS_BUSY = 11,
    /// Game code failed, threw or panicked. The simulation will not step until it is restored.
    SS_FAILED = 12,
    /// Two things differ that must have the same game, version or field list.
    SS_MISMATCH = 13,
    /// The library or a callback panicked outside any system.
    SS_PANICKED = 14,
    /// A snapshot or a replay is in another format, too new, truncated, corrupt or inconsistent.
    SS_BAD_FORMAT = 15,
    /// A file could not be read or written.
    SS_IO = 16,
    /// The same game and input gave a different hash from the recorded one.
    SS_DIVERGED = 17,
    /// A client's request is not allowed, or not now: it lacks the seat, or is not the host.
    SS_REFUSED = 18,
}

use ss_status::*;

/// A status with its cause. Absence is common inside a tick, so its cause allocates nothing.
#[derive(Debug)]
pub struct Error {
    status: ss_status,
    cause: Cow<'static, str>,
}

/// What the body of an export returns.
pub type Outcome<T = ()> = Result<T, Error>;

impl Error {
    /// An error that `ss_last_error` will describe as `cause`.
    pub fn new(status: ss_status, cause: impl Into<Cow<'static, str>>) -> Self {
        Self { status, cause: cause.into() }
    }

    pub(crate) fn invalid(what: &str, value: impl std::fmt::Display) -> Self {
        Self::new(SS_INVALID_ARGUMENT, format!("{value} is not {what}"))
    }

    /// Converts it to the form in which the builder keeps errors. A cause that starts with an ID
    /// reads the same as before.
    pub(crate) fn to_config_error(&self) -> ConfigError {
        let (id, cause) = self.cause.split_once(": ").unwrap_or(("builder", &self.cause));
        ConfigError::new(id, cause)
    }

    /// Says which ID a mistake is about.
    #[inline]
    pub(crate) fn about(error: AccessError, id: impl FnOnce() -> String) -> Self {
        let mut about = Self::from(error);
        if !error.is_absence() {
            about.cause = format!("{}: {error}", id()).into();
        }
        about
    }
}

impl From<AccessError> for Error {
    #[inline]
    fn from(error: AccessError) -> Self {
        let status = match error {
            AccessError::Absent => return Self::new(SS_ABSENT, "there is no such value"),
            AccessError::StaleEntity => {
                return Self::new(SS_STALE_ENTITY, "the entity is null or no longer exists");
            }
            AccessError::UnknownPlayer => {
                return Self::new(SS_UNKNOWN_PLAYER, "this match has no such player");
            }
            AccessError::Unregistered => SS_UNREGISTERED,
            AccessError::WrongSize { .. } => SS_WRONG_SIZE,
            AccessError::WrongFields => SS_MISMATCH,
            AccessError::Undeclared => SS_UNDECLARED,
            AccessError::Limit(_) => SS_LIMIT,
            _ => SS_INVALID_ARGUMENT,
        };
        Self::new(status, error.to_string())
    }
}

impl From<ConfigError> for Error {
    fn from(error: ConfigError) -> Self {
        Self::new(SS_INVALID_CONFIG, error.to_string())
    }
}

impl From<SimError> for Error {
    fn from(error: SimError) -> Self {
        let status = match error {
            SimError::Setup(_) => SS_INVALID_CONFIG,
            SimError::Mismatch(_) => SS_MISMATCH,
            SimError::TooLarge(_) => SS_LIMIT,
            _ => SS_FAILED,
        };
        Self::new(status, error.to_string())
    }
}

impl std::fmt::Display for Error {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        out.write_str(&self.cause)
    }
}

/// Runs the body of an export, so that no panic crosses the boundary and each error is kept.
#[inline]
pub fn guard<F: FnOnce() -> Outcome>(body: F) -> ss_status {
    guard_as(std::any::type_name::<F>(), body).err().unwrap_or(SS_OK)
}

/// [`guard`] for an export that returns its answer, or zero on an error.
#[inline]
pub(crate) fn guard_value<T: Default, F: FnOnce() -> Outcome<T>>(body: F) -> T {
    guard_as(std::any::type_name::<F>(), body).unwrap_or_default()
}

#[inline]
pub(crate) fn guard_as<T>(
    place: &'static str,
    body: impl FnOnce() -> Outcome<T>,
) -> Result<T, ss_status> {
    let outcome = catch_unwind(AssertUnwindSafe(body)).unwrap_or_else(|panic| {
        Err(Error::new(SS_PANICKED, samestep_core::panic_message(&*panic)))
    });
    outcome.map_err(|error| {
        crate::last_error::keep(place, error.cause);
        error.status
    })
}
