//! Why a command could not do its job.

use std::io::{self, Write};
use std::path::Path;

use samestep_core::config::ConfigError;
use samestep_core::{AccessError, SimError};
use samestep_rts::ScenarioError;

use crate::terminal::{escape_controls, one_line, shown};

/// Bad input or usage, as a message for standard error.
#[derive(Debug)]
pub(crate) struct Failure(String);

impl Failure {
    pub(crate) const STATUS: u8 = 2;

    pub(crate) fn new(message: impl ToString) -> Self {
        Self(message.to_string())
    }

    /// A failure about one file.
    pub(crate) fn in_file(path: &Path, cause: impl ToString) -> Self {
        Self(format!("{}: {}", shown(path), cause.to_string()))
    }

    /// Prints it, and returns the exit status.
    pub(crate) fn report(&self) -> u8 {
        // If standard error is closed there is nobody to tell.
        let _ = writeln!(io::stderr(), "error: {}", escape_controls(&self.0));
        Self::STATUS
    }
}

impl std::fmt::Display for Failure {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        out.write_str(&self.0)
    }
}

impl From<ScenarioError> for Failure {
    fn from(error: ScenarioError) -> Self {
        let excerpt: String = error.excerpt().lines().map(|line| format!("\n    {line}")).collect();
        Self(one_line(&error.to_string()) + &excerpt)
    }
}

impl From<walkdir::Error> for Failure {
    fn from(error: walkdir::Error) -> Self {
        Self(one_line(&error.to_string()))
    }
}

macro_rules! failures_from {
    ($($error:ty),+) => {$(
        impl From<$error> for Failure {
            fn from(error: $error) -> Self {
                Self::new(error)
            }
        }
    )+};
}
failures_from!(AccessError, ConfigError, SimError);
