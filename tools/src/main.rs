//! The command line for scenarios that need no code of their own.

use std::process::ExitCode;

fn main() -> ExitCode {
    samestep_tools::main(std::env::args_os(), &samestep_rts::install).into()
}
