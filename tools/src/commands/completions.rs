//! `samestep completions`

use std::path::Path;

use clap::CommandFactory;
use clap_complete::Shell;

use crate::output::print;
use crate::verdict::{Outcome, Verdict};

#[derive(clap::Args)]
pub(crate) struct Arguments {
    /// The shell that will read the script
    shell: Shell,
}

pub(super) fn run(arguments: &Arguments) -> Outcome {
    // A game's own command line has another name.
    let program = std::env::args_os().next().unwrap_or_default();
    let name = Path::new(&program).file_stem().and_then(|name| name.to_str()).unwrap_or("samestep");
    // The generators would offer hidden sub-commands too.
    let whole = super::Arguments::command();
    let shown = whole.get_subcommands().filter(|command| !command.is_hide_set()).cloned();
    let mut command = clap::Command::new("samestep").version(env!("CARGO_PKG_VERSION"));
    command = command.subcommands(shown);
    let mut generate = |name: &str| {
        let mut script = Vec::new();
        clap_complete::generate(arguments.shell, &mut command, name, &mut script);
        String::from_utf8_lossy(&script).into_owned()
    };
    let script = match arguments.shell {
        // Its generator loses the sub-commands of a program with a hyphen in its name.
        Shell::Bash => {
            let plain = name.replace('-', "_");
            generate(&plain).replace(&format!("default {plain}\n"), &format!("default {name}\n"))
        }
        _ => generate(name),
    };
    print(script.trim_end())?;
    Ok(Verdict::Fine)
}
