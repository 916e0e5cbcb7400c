//! A match of JavaScript.
//!
//! Its hashes cover the engine's memory, so they belong to one build of the engine. What its scripts
//! compute does not, and is compared whichever Clang has built that.

use samestep_core::{Builder, SavedSnapshot, Setup, Simulation};
use samestep_javascript::{NO_ENGINE, Sources};
use samestep_scripts::{ScriptReport, set_scripts};

use crate::Outcome;
use crate::expected::{self, Expected};
use crate::matches::Played;

pub(crate) const NAME: &str = "javascript";
const EXPECTED: &str = include_str!("../expected/javascript.txt");
const TICKS: u32 = 30;
const SCRIPTS: [(&str, &str); 2] = [
    ("numbers", include_str!("../scenarios/numbers.js")),
    ("runaways", include_str!("../scenarios/runaways.js")),
];
/// A function that returns nothing where it promises a number.
const MALFORMED: &[u8] =
    b"\0asm\x01\0\0\0\x01\x05\x01\x60\0\x01\x7f\x03\x02\x01\0\x0a\x04\x01\x02\0\x0b";

struct Run {
    /// The line that identifies the modules' bytes.
    modules: String,
    results: Vec<String>,
    played: Played,
}

/// With `reloads`, it passes through the bytes of a snapshot halfway.
fn play(reloads: bool) -> Outcome<Run> {
    let mut game = Builder::new();
    samestep_scripts::install(&mut game);
    game.set("sim.scripts.budget", "5000000");
    game.set("sim.scripts.memory_mib", "2");
    let (game, mut setup) = (game.freeze()?, Setup::new(19, 1));
    let refusal = set_scripts(&mut setup, &game, &[("malformed", MALFORMED)]).err();
    let link = |(name, text): (&str, &str)| {
        Sources::single(&format!("{name}.js"), &text.replace("\r\n", "\n")).link().ok_or(NO_ENGINE)
    };
    let modules = [link(SCRIPTS[0])?, link(SCRIPTS[1])?];
    set_scripts(&mut setup, &game, &[0, 1].map(|nth| (SCRIPTS[nth].0, &*modules[nth])))?;

    let mut simulation = Simulation::new(&game, setup)?;
    let mut hashes = vec![simulation.hash()];
    for tick in 0..TICKS {
        if reloads && tick == TICKS / 2 {
            let saved = SavedSnapshot::from_bytes(&simulation.save()?.to_bytes())?;
            simulation = Simulation::from_snapshot(&saved.load(&game)?.snapshot);
        }
        simulation.step()?;
        hashes.push(simulation.hash());
    }
    let report = ScriptReport::of(&simulation.view()).unwrap_or_default();
    let storage = report.storage.iter().map(|(key, value)| format!("{key} = {value}"));
    let faults = report.faults.iter().map(|it| format!("tick {}: {}", it.tick, it.message));
    let results = storage.chain(faults).chain(refusal.map(|it| it.to_string()));
    let digest = |sum: u64, &byte: &u8| (sum ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3);
    let fingerprint = game.manifest().fingerprint().to_string();
    Ok(Run {
        modules: format!("modules {:016x}", modules.iter().flatten().fold(0, digest)),
        results: results.map(|line| format!("result {line}")).collect(),
        played: Played { fingerprint, first_tick: 0, hashes },
    })
}

pub(crate) fn to_text() -> Outcome<String> {
    let Run { modules, results, played } = play(false)?;
    Ok(format!("{modules}\n{}\n{}", results.join("\n"), expected::to_text(NAME, &played)))
}

/// The summary has the last hash, which `scripts/check-targets` also compares between targets.
pub(crate) fn check() -> Outcome<String> {
    let (run, reloaded) = (play(false)?, play(true)?);
    if run.played.hashes != reloaded.played.hashes {
        return Err("it goes on otherwise after it is saved and loaded".into());
    }
    let expected: Vec<_> = EXPECTED.lines().filter(|line| line.starts_with("result ")).collect();
    if run.results != expected {
        return Err(format!("expected {expected:#?}, got {:#?}", run.results).into());
    } else if EXPECTED.lines().next() == Some(&run.modules) {
        return Expected::parse(EXPECTED, NAME).compare(&run.played);
    }
    let last = run.played.hashes[TICKS as usize];
    Ok(format!("results only, as the engine is another build; hash {last:016x} at tick {TICKS}"))
}
