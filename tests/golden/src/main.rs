//! Compares this machine's results with hashes made on x86-64. All that it reads is compiled in,
//! so it runs on targets without files. `--bless` rewrites the expected results.

mod bless;
mod console;
#[path = "../../../sim-core/tests/maths/digest.rs"]
mod digest;
mod expected;
mod games;
mod matches;
mod scripted;

use std::env::consts::ARCH;
use std::process::ExitCode;

use crate::console::print_line;
use crate::expected::Expected;
use crate::matches::{MATCHES, Schedule};

type Outcome<T> = Result<T, Box<dyn std::error::Error>>;

fn main() -> ExitCode {
    console::show_panics();
    match std::env::args().skip(1).collect::<Vec<_>>().as_slice() {
        [] => ExitCode::from(u8::from(!check_all())),
        [flag] if flag == "--bless" => ExitCode::from(u8::from(!report("bless", bless::rewrite()))),
        _ => {
            print_line("usage: samestep-golden [--bless]");
            ExitCode::from(2)
        }
    }
}

fn check_all() -> bool {
    print_line(&format!("{ARCH}, {} bits", usize::BITS));
    let mut same = report("maths", check_maths());
    for game in &MATCHES {
        let expected = Expected::committed(game.name);
        let mut check = |how: &str, played: Outcome<_>| {
            let outcome = played.and_then(|played| expected.compare(&played));
            same &= report(&format!("{}, {how}", game.name), outcome);
        };
        check("serial", game.play(Schedule::Serial));
        check("jobs in reverse", game.play(Schedule::Reversed));
        if cfg!(not(target_family = "wasm")) {
            check("on threads", game.play(Schedule::Threads));
        }
        if let Some(snapshot) = game.snapshot {
            check("from the x86-64 snapshot", game.resume(snapshot));
        }
    }
    match samestep_javascript::has_engine() {
        true => same &= report(scripted::NAME, scripted::check()),
        false => print_line("skipped javascript: there was no Clang for WebAssembly"),
    }
    print_line(if same { "all results match" } else { "results differ: see docs/platforms.md" });
    same
}

fn check_maths() -> Outcome<String> {
    match digest::hash() {
        digest::PINNED_HASH => Ok(format!("{:016x}", digest::PINNED_HASH)),
        hash => Err(format!("expected {:016x}, got {hash:016x}", digest::PINNED_HASH).into()),
    }
}

fn report(subject: &str, outcome: Outcome<String>) -> bool {
    print_line(&match &outcome {
        Ok(summary) => format!("ok     {subject}: {summary}"),
        Err(error) => format!("FAILED {subject}: {error}"),
    });
    outcome.is_ok()
}
