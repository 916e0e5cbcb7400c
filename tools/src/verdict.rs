//! What a command ends with.

use crate::failure::Failure;

/// What a command that did its job found, as the exit status.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Verdict {
    Fine = 0,
    /// A difference was found, or a join refused.
    Differs = 1,
}

pub(crate) type Outcome = Result<Verdict, Failure>;
