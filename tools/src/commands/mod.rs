//! The sub-commands, one a file.

mod demo;
mod fingerprint;
mod run;

use crate::Define;
use crate::failure::Failure;

/// What a command that did its job found, as the exit status.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Verdict {
    Fine = 0,
    /// A difference was found, or a join refused.
    Differs = 1,
}

pub(crate) type Outcome = Result<Verdict, Failure>;

#[derive(clap::Subcommand)]
pub(crate) enum Command {
    /// Play a built-in match on two peers, and show a third refused
    Demo,
    /// Play a scenario and print the hash that it ends on
    Run(run::Arguments),
    /// Print a scenario's manifest, or how two scenarios differ in manifest or set-up
    Fingerprint(fingerprint::Arguments),
}

impl Command {
    pub(crate) fn run(&self, define: Define) -> Outcome {
        match self {
            Self::Demo => demo::run(),
            Self::Run(arguments) => run::run(arguments, define),
            Self::Fingerprint(arguments) => fingerprint::run(arguments, define),
        }
    }
}
