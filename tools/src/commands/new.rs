//! `samestep new`

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use crate::failure::Failure;
use crate::loading::Scenario;
use crate::output::print;
use crate::terminal::shown;
use crate::verdict::{Outcome, Verdict};

/// The name and text of each of these files in `starters/$folder`.
macro_rules! starter {
    ($folder:literal: $($name:literal),+) => {
        vec![$(($name, include_str!(concat!("../../starters/", $folder, "/", $name)))),+]
    };
}

#[derive(clap::Args)]
pub(crate) struct Arguments {
    /// What to write
    starter: Starter,
    /// The folder for its files, which is made if need be; nothing is overwritten
    folder: PathBuf,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Starter {
    /// A scenario and its map, which need no code
    Scenario,
    /// A scenario with a mission in TypeScript, and the types for an editor
    Script,
    /// A CMake project: a C++ game, its own command line, and a scenario
    Game,
}

impl Starter {
    fn files<'a>(self) -> Vec<(&'a str, &'a str)> {
        match self {
            Self::Scenario => starter!("scenario": "scenario.toml", "field.map"),
            Self::Script => {
                let own = starter!("script": "scenario.toml", "mission.ts", "tsconfig.json");
                [own, starter!("scenario": "field.map")].concat()
            }
            Self::Game => starter!("game": "CMakeLists.txt", "main.cpp", "tools.cpp",
                "simulation/game.hpp", "simulation/game.cpp", "scenario.toml"),
        }
    }

    /// The files that are made for this version of the library.
    fn generated(self) -> Result<Vec<(&'static str, String)>, Failure> {
        let define = &samestep_rts::install;
        let mut files = vec![("scenario.schema.json", crate::schema::text(define, true)?)];
        if let Self::Script = self {
            let (name, text) = self.files()[0];
            let scenario = Scenario::parse(name, text.as_bytes())?;
            files.push(("ss.d.ts", super::script::types(Some(&scenario), define)?));
        }
        Ok(files)
    }

    fn next_steps(self) -> &'static str {
        match self {
            Self::Scenario => "  samestep run scenario.toml\n  samestep check scenario.toml",
            Self::Script => "  samestep run scenario.toml\n  samestep test scenario.toml",
            Self::Game => {
                "  cmake -B build -DCMAKE_PREFIX_PATH=THE_SDK   # or -DSAMESTEP_GIT_URL=URL\n  \
                 cmake --build build\n  ctest --test-dir build"
            }
        }
    }
}

pub(super) fn run(Arguments { starter, folder }: &Arguments) -> Outcome {
    let generated = starter.generated()?;
    let generated = generated.iter().map(|(name, text)| (*name, text.as_str()));
    let files = starter.files().into_iter().chain(generated);
    let files = files.map(|(name, text)| (folder.join(name), text));
    let files: Vec<_> = files.collect();
    if let Some((taken, _)) = files.iter().find(|(path, _)| path.symlink_metadata().is_ok()) {
        let cause = "it exists, so nothing was written; choose another folder";
        return Err(Failure::in_file(taken, cause));
    }
    for (done, (path, text)) in files.iter().enumerate() {
        if let Err(cause) = write_new(path, text) {
            // Remove a partly written starter, which would block the next try.
            files[..done].iter().for_each(|(written, _)| drop(fs::remove_file(written)));
            return Err(Failure::in_file(path, format!("cannot write it: {cause}")));
        }
    }
    files.iter().try_for_each(|(path, _)| print(format_args!("wrote {}", shown(path))))?;
    print(format_args!("\nNext, in {}:\n{}", shown(folder), starter.next_steps()))?;
    Ok(Verdict::Fine)
}

fn write_new(path: &Path, text: &str) -> io::Result<()> {
    path.parent().map_or(Ok(()), fs::create_dir_all)?;
    File::create_new(path)?.write_all(text.as_bytes()).inspect_err(|_| drop(fs::remove_file(path)))
}
