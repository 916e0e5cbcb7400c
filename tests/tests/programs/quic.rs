//! A C++ game runs a relay, joins it from its command line, and joins it from its own loop.

use std::fs;
use std::io::{BufRead, BufReader, Read};
use std::process::{Child, Command, Stdio};

use samestep_tests::{Compiler, Program, repository, run_to_success, tools_archive};

const SCENARIO: &str = "players = 2\nticks = 40\n\
    [[command]]\ntick = 9\nplayer = 2\ntype = 'market.pay'\nfields = { coins = 7 }";

struct Running(Child);

impl Running {
    fn start(command: &mut Command) -> Self {
        Self(command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap())
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        _ = self.0.kill();
        _ = self.0.wait();
    }
}

fn first_line(pipe: &mut Option<impl Read>) -> String {
    BufReader::new(pipe.as_mut().unwrap()).lines().next().unwrap().unwrap()
}

#[test]
fn a_cpp_game_plays_over_its_own_relay() {
    let archive = tools_archive();
    let game = Program::new(Compiler::Gxx, "tests/cpp/quic/main.cpp").archive(archive).build();
    let scenario = game.folder().join("market.toml");
    fs::write(&scenario, SCENARIO).unwrap();
    let keys = ["private.pem", "public.pem"].map(|name| game.folder().join(name));
    // An earlier run may have left its own.
    keys.iter().for_each(|key| drop(fs::remove_file(key)));
    let [private, public] = keys.each_ref().map(|key| key.to_str().unwrap());
    game.run(&["ticket", "keys", private, public]);
    let ticket = |seat| game.run(&["ticket", "sign", private, "--match", "m", "--player", seat]);
    let serve = ["relay", "--listen", "127.0.0.1:0", "--ticket-key", public];
    let mut relay = Running::start(game.command().args(serve));
    let announced = first_line(&mut relay.0.stdout);
    let words: Vec<_> = announced.split_whitespace().collect();
    let (address, certificate) = (words[1], words[3]);

    let flags = "--match m --player 2 --pacing unpaced --json --certificate".split(' ');
    let mut join = game.command();
    join.env("SAMESTEP_TICKET", ticket("2"));
    let mut host =
        Running::start(join.args(["join", address]).arg(scenario).args(flags).arg(certificate));
    assert!(first_line(&mut host.0.stderr).starts_with("joined as player 2"));
    let hash = game.run(&["play", address, certificate, &ticket("1")]);
    assert!(first_line(&mut host.0.stdout).contains(&format!(r#""hash":"{hash}""#)));
}

#[test]
fn only_the_quic_feature_brings_code_that_needs_a_c_compiler() {
    let needs_compiler = |features: &str| {
        let mut cargo = Command::new(std::env::var_os("CARGO").unwrap_or("cargo".into()));
        cargo.current_dir(repository()).args(["tree", "--package", "samestep-runtime"]);
        let tree = run_to_success(cargo.args(["--prefix=none", "--features", features]));
        tree.lines().any(|line| line.starts_with("ring "))
    };
    assert!(!needs_compiler("") && needs_compiler("quic"));
}
