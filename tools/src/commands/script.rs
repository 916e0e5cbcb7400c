//! `samestep script`

use std::path::{Path, PathBuf};

use samestep_core::Builder;
use samestep_javascript::{bundle, declarations, is_source};

use crate::definition::Define;
use crate::destination::{Claims, DECLARATIONS, SCRIPT};
use crate::failure::Failure;
use crate::loading::{Scenario, read_scenario_text};
use crate::output::print;
use crate::terminal::shown;
use crate::verdict::{Outcome, Verdict};

#[derive(clap::Subcommand)]
pub(crate) enum Command {
    /// Write a script and its imports as the one WebAssembly module that a shipped game loads
    Build {
        /// A .js or .ts file
        script: PathBuf,
        /// The module to write [default: beside the script, ending in .wasm]
        #[arg(short, long, value_name = "FILE")]
        output: Option<PathBuf>,
    },
    /// Write the TypeScript declarations of `ss`, with this game's types
    Types {
        /// A scenario file, to include its unit types and the modules that it brings in
        scenario: Option<PathBuf>,
        /// The file to write, such as ss.d.ts [default: standard output]
        #[arg(short, long, value_name = "FILE")]
        output: Option<PathBuf>,
    },
}

pub(super) fn run(command: &Command, define: Define) -> Outcome {
    match command {
        Command::Build { script, output } => {
            build(script, output.as_deref().unwrap_or(&script.with_extension("wasm")))?;
        }
        Command::Types { scenario, output } => {
            let output = Claims::reading(scenario).claim_any(output.as_deref(), DECLARATIONS)?;
            let scenario = scenario.as_deref().map(read_scenario_text).transpose()?;
            let text = types(scenario.as_ref(), define)?;
            match output {
                Some(output) => output.write(text.as_bytes())?,
                None => print(text.trim_end())?,
            }
        }
    }
    Ok(Verdict::Fine)
}

fn build(script: &Path, output: &Path) -> Result<(), Failure> {
    if !is_source(script) {
        return Err(Failure::in_file(script, "expected a .js, .mjs, .ts or .mts file"));
    }
    let mut sources = Vec::new();
    let bundle = bundle(script, &mut sources)?;
    let destination = Claims::reading(sources).claim(output, SCRIPT)?;
    bundle.check()?;
    let module = bundle.link()?;
    destination.write(&module)?;
    match destination.is_file() {
        true => print(format_args!("wrote {}, {} bytes", shown(output), module.len())),
        false => Ok(()),
    }
}

/// The declarations for the game as `scenario` configures it.
pub(super) fn types(scenario: Option<&Scenario>, define: Define) -> Result<String, Failure> {
    let mut game = Builder::new();
    define(&mut game);
    scenario.map(|scenario| scenario.configure(&mut game)).transpose()?;
    samestep_scripts::install(&mut game);
    let game = game.freeze().map_err(|error| {
        let placed = scenario.and_then(|scenario| scenario.locate_freeze_error(&error));
        placed.map_or(error.into(), Failure::from)
    })?;
    Ok(declarations(&game))
}
