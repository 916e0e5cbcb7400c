//! The sub-commands, one a file.

mod check;
mod completions;
mod demo;
mod diff;
mod fingerprint;
mod inspect;
mod join;
mod new;
mod path;
mod replay;
mod run;
mod script;
mod seeds;
mod shot;
mod test;
mod ticket;
mod types;
mod view;

use crate::definition::Define;
use crate::verdict::{Outcome, Verdict};

/// Plays, compares and checks deterministic matches.
#[derive(clap::Parser)]
#[command(name = "samestep", version)]
#[command(after_help = "Exit status: 0 fine; 1 a difference was found; 2 bad input or usage.")]
pub(crate) struct Arguments {
    #[command(subcommand)]
    pub(crate) command: Command,
}

#[derive(clap::Subcommand)]
pub(crate) enum Command {
    /// Fight a built-in battle on two peers, show a third refused, and write a page to watch
    Demo(demo::Arguments),
    /// Play a scenario and print the hash that it ends on
    Run(run::Arguments),
    /// Print a scenario's manifest, or how two scenarios differ in manifest or set-up
    Fingerprint(fingerprint::Arguments),
    /// Play a scenario in every way that must give the same result, and name what does not
    Check(crate::check::Arguments),
    /// Play scenarios, and report whether their expectations hold
    Test(test::Arguments),
    /// The new process of `check`
    #[command(hide = true)]
    CheckProcess { folder: std::path::PathBuf },
    /// Print the length of the shortest path for each row of a Moving AI .scen file
    Path(path::Arguments),
    /// Verify or describe a replay
    #[command(subcommand)]
    Replay(replay::Command),
    /// Print what a snapshot or a replay holds
    Inspect(inspect::Arguments),
    /// Print where two snapshots or replays differ, down to the field
    Diff(diff::Arguments),
    /// Serve matches over QUIC
    Relay(crate::relay::Arguments),
    /// Play a scenario's orders for one player, in a match on a relay
    Join(Box<join::Arguments>),
    /// Make keys and tickets, which let clients into a relay's matches
    #[command(subcommand)]
    Ticket(ticket::Command),
    /// Write a web page that plays a replay or a scenario, or shows where peers' files differ
    View(view::Arguments),
    /// Write a PNG of one tick of a scenario, a replay or a snapshot
    Shot(shot::Arguments),
    /// Find what can desync in C, C++ and Rust simulation code
    Lint(crate::lint::Arguments),
    /// Compile JavaScript or TypeScript for a shipped game, or write the game's types for an editor
    #[command(subcommand)]
    Script(script::Command),
    /// Write a starter scenario, script or C++ game
    New(new::Arguments),
    /// Print the JSON Schema of this game's scenario files, for editors
    Schema(crate::schema::Arguments),
    /// Print this game's types, with their fields, offsets and defaults
    Types(types::Arguments),
    /// Print a script that completes these commands in a shell
    Completions(completions::Arguments),
}

impl Command {
    pub(crate) fn run(&self, define: Define) -> Outcome {
        match self {
            Self::Demo(arguments) => demo::run(arguments),
            Self::Run(arguments) => run::run(arguments, define),
            Self::Fingerprint(arguments) => fingerprint::run(arguments, define),
            Self::Check(arguments) => check::run(arguments, define),
            Self::Test(arguments) => test::run(arguments, define),
            Self::CheckProcess { folder } => {
                crate::check::follow_in_this_process(folder, define).map(|()| Verdict::Fine)
            }
            Self::Path(arguments) => path::run(arguments),
            Self::Replay(command) => replay::run(command, define),
            Self::Inspect(arguments) => inspect::run(arguments, define),
            Self::Diff(arguments) => diff::run(arguments, define),
            Self::Relay(arguments) => crate::relay::run(arguments),
            Self::Join(arguments) => join::run(arguments, define),
            Self::Ticket(command) => ticket::run(command),
            Self::View(arguments) => view::run(arguments, define),
            Self::Shot(arguments) => shot::run(arguments, define),
            Self::Lint(arguments) => crate::lint::run(arguments),
            Self::Script(command) => script::run(command, define),
            Self::New(arguments) => new::run(arguments),
            Self::Schema(arguments) => crate::schema::run(arguments, define),
            Self::Types(arguments) => types::run(arguments, define),
            Self::Completions(arguments) => completions::run(arguments),
        }
    }
}
