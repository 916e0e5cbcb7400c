//! The Samestep command line, for any game.
//!
//! ```no_run
//! fn define(game: &mut samestep_core::Builder) {
//!     game.module("game", 1);
//! }
//!
//! fn main() -> std::process::ExitCode {
//!     samestep_tools::main(std::env::args_os(), &define).into()
//! }
//! ```

mod check;
mod commands;
mod definition;
mod destination;
mod documents;
mod failure;
mod folders;
mod junit;
mod lint;
mod loading;
mod output;
mod progress;
mod rejections;
mod relay;
mod schema;
mod terminal;
mod trigger_output;
mod verdict;
mod viewer;

use std::ffi::OsString;

use clap::Parser;
use samestep_core::Builder;

pub use crate::check::{CheckReport, CheckResult, Finding, run_checks};
use crate::commands::Arguments;
use crate::failure::Failure;

/// Runs the command in `arguments`, of which the first is the program's name, on the game that
/// `define` declares.
///
/// Returns the exit status: 0 fine, 1 a difference was found, 2 bad input or usage.
pub fn main(
    arguments: impl IntoIterator<Item = impl Into<OsString>>,
    define: &dyn Fn(&mut Builder),
) -> u8 {
    let words: Vec<OsString> = arguments.into_iter().map(Into::into).collect();
    match Arguments::try_parse_from(&words) {
        Ok(arguments) => match arguments.command.run(define) {
            Ok(verdict) => verdict as u8,
            Err(failure) => failure.report(),
        },
        Err(usage) => {
            // The message quotes the word at fault, between colour codes that must stay.
            let escaped = words.iter().map(|word| terminal::one_line(&word.to_string_lossy()));
            let usage = Arguments::try_parse_from(escaped).err().unwrap_or(usage);
            // If the terminal is gone there is nobody to tell.
            let _ = usage.print();
            if usage.use_stderr() { Failure::STATUS } else { 0 }
        }
    }
}
