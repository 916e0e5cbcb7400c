//! A step past each limit in `docs/limits.md`, under a cap on memory.

mod content;
mod files;
mod games;
mod network;
mod physics;
mod scenarios;
mod scripts;

use std::fmt::Display;
use std::process::Command;

use crate::Folder;

const MIB: usize = 1 << 20;

/// Runs the calling test again in a process that can allocate only so much. Outside Linux it runs
/// without a cap.
fn capped(mebibytes: usize, test: impl FnOnce()) {
    capped_by("", mebibytes, test);
}

/// The same, after a shell command that sets more caps.
fn capped_by(more: &str, mebibytes: usize, test: impl FnOnce()) {
    const IS_CAPPED: &str = "SAMESTEP_IS_CAPPED";
    if cfg!(not(target_os = "linux")) {
        return test();
    }
    if std::env::var_os(IS_CAPPED).is_some() {
        let mut excess = Vec::<u8>::new();
        assert!(excess.try_reserve(mebibytes * MIB).is_err(), "{:p}", excess.as_ptr());
        return test();
    }
    let script = format!("{more}ulimit -c 0; ulimit -d {} && exec \"$@\"", mebibytes << 10);
    let mut again = Command::new("sh");
    again.args(["-c", &script, "sh"]).arg(std::env::current_exe().unwrap()).env(IS_CAPPED, "1");
    again.args(["--exact", std::thread::current().name().unwrap()]);
    let output = samestep_tests::run_to_success(&mut again);
    assert!(output.contains(" 1 passed"), "{output}");
}

#[track_caller]
fn assert_refused<T>(outcome: Result<T, impl Display>, cause: &str) {
    let Err(error) = outcome else { panic!("accepted, instead of: {cause}") };
    assert!(error.to_string().contains(cause), "{:.300}, instead of: {cause}", error.to_string());
}

/// `attempt` works for an amount of `limit`, and names the cause for one more.
#[track_caller]
fn assert_limit<T, E: Display>(limit: usize, cause: &str, attempt: impl Fn(usize) -> Result<T, E>) {
    if let Err(error) = attempt(limit) {
        panic!("refused at the limit of {limit}: {error}");
    }
    assert_refused(attempt(limit + 1), cause);
}

#[cfg(target_os = "linux")]
#[test]
#[should_panic(expected = "memory allocation of")]
fn the_cap_stops_code_that_believes_a_claim() {
    capped(64, || drop(std::hint::black_box(vec![0_u8; 65 * MIB])));
}

#[test]
fn flags() {
    capped(128, || {
        let folder = Folder::new();
        for (arguments, range) in [
            ("run levels/a.toml --threads 257", "257 is not in 0..=256"),
            ("shot levels/a.toml -o a.png --size 8193", "8193 is not in 16..=8192"),
            ("view levels/a.toml -o a.html --megabytes 401", "401 is not in 1..=400"),
            ("join --prediction-ticks 65", "65 is not in 0..=64"),
        ] {
            assert_refused(Err::<(), _>(folder.refusal(arguments)), range);
        }
        let relay = std::net::UdpSocket::bind("127.0.0.1:0").unwrap();
        let (address, name) = (relay.local_addr().unwrap(), "a".repeat(65));
        let refusal = folder.refusal(&format!("join {address} levels/a.toml --match {name}"));
        assert!(refusal.contains("1 to 64 bytes"), "{refusal}");
        folder.write("a.cpp", vec![b' '; 16 * MIB + 1]);
        assert!(folder.refusal("lint a.cpp").contains("larger than 16 MiB"));
    });
}
