//! `samestep relay` and `samestep join`, as processes on loopback.

mod addresses;
mod bad_peers;
mod game_client;
mod matches;
mod memory;
mod operations;
mod raw_peer;
mod refusals;
mod scripts;
mod survival;
mod tickets;

use std::fs::{self, File};
use std::io::{Read, Write};
use std::net::TcpStream;
use std::path::PathBuf;
use std::process::{Child, Command};
use std::sync::atomic::{AtomicU32, Ordering};
use std::thread::sleep;
use std::time::{Duration, Instant};

use rcgen::{BasicConstraints, CertificateParams, IsCa, Issuer, KeyPair};
use serde_json::Value;
use tempfile::TempDir;

/// Only a failing test waits this long.
const PATIENCE: Duration = Duration::from_secs(60);

#[track_caller]
fn eventually<T>(what: &str, mut look: impl FnMut() -> Option<T>) -> T {
    let since = Instant::now();
    loop {
        if let Some(found) = look() {
            return found;
        }
        assert!(since.elapsed() < PATIENCE, "gave up waiting for {what}");
        sleep(Duration::from_millis(10));
    }
}

/// A working directory, with `a.toml` for four players and `b.toml` for two.
struct Folder(TempDir);

impl Folder {
    fn new() -> Self {
        let folder = Self(TempDir::new().unwrap());
        let rows = format!("{}\n", ".".repeat(32)).repeat(32);
        folder.write("field.map", &format!("type octile\nheight 32\nwidth 32\nmap\n{rows}"));
        folder.write("a.toml", &scenario(4, 200));
        folder.write("b.toml", &scenario(2, 20));
        folder
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn write(&self, name: &str, contents: &str) {
        fs::write(self.path(name), contents).unwrap();
    }

    fn start(&self, command: &mut Command) -> Process {
        static STARTED: AtomicU32 = AtomicU32::new(0);
        let number = STARTED.fetch_add(1, Ordering::Relaxed);
        let [output, errors] = ["out", "err"].map(|kind| self.path(&format!("{number}.{kind}")));
        command.current_dir(&self.0).env_remove("SAMESTEP_PASSWORD").env_remove("SAMESTEP_TICKET");
        command.env("HOME", self.0.path()).env("USERPROFILE", self.0.path());
        command.stdout(File::create(&output).unwrap()).stderr(File::create(&errors).unwrap());
        Process { child: command.spawn().unwrap(), output, errors }
    }

    fn samestep(&self, arguments: &str) -> Process {
        self.start(Command::new(env!("CARGO_BIN_EXE_samestep")).args(arguments.split_whitespace()))
    }

    fn relay(&self, flags: &str) -> Relay<'_> {
        self.await_relay(self.samestep(&format!("relay --listen 127.0.0.1:0 --json {flags}")))
    }

    fn await_relay(&self, process: Process) -> Relay<'_> {
        let first: Value = eventually("the relay", || serde_json::from_str(&process.output()).ok());
        let [address, certificate, web] = ["address", "certificate", "metrics"]
            .map(|key| first[key].as_str().unwrap().to_owned());
        Relay { folder: self, process, address, certificate, web }
    }

    /// A relay whose certificate for `relay.test` is signed by the authority in `ca.pem`.
    fn signed_relay(&self, flags: &str) -> Relay<'_> {
        let [own_key, relay_key] = [(); 2].map(|()| KeyPair::generate().unwrap());
        let mut authority = CertificateParams::default();
        authority.is_ca = IsCa::Ca(BasicConstraints::Unconstrained);
        authority.distinguished_name.push(rcgen::DnType::CommonName, "Test authority");
        self.write("ca.pem", &authority.self_signed(&own_key).unwrap().pem());
        let relay = CertificateParams::new(["relay.test".to_owned()]).unwrap();
        let chain = relay.signed_by(&relay_key, &Issuer::new(authority, own_key)).unwrap().pem();
        self.write("chain.pem", &format!("\u{feff}{}", chain.replace('\n', "\r\n")));
        self.write("key.pem", &relay_key.serialize_pem());
        self.relay(&format!("--certificate-file chain.pem --key-file key.pem {flags}"))
    }
}

/// Each player's units get ten orders, the first on tick 1.
fn scenario(players: u32, ticks: u32) -> String {
    let mut text = format!("map = 'field.map'\nseed = 7\nplayers = {players}\nticks = {ticks}\n");
    text += "[units.scout]\nradius = 0.4\nspeed = 4.5\n";
    for player in 1..=players {
        let x = 6 * player;
        text +=
            &format!("[[spawn]]\nplayer = {player}\nunit = 'scout'\ncount = 3\nat = [{x}, 4]\n");
        for order in 0..10 {
            let (tick, y) = (1 + order * ticks / 10, 28 - order % 2 * 24);
            text += &format!("[[order]]\ntick = {tick}\nplayer = {player}\nmove = [{x}, {y}]\n");
        }
    }
    text
}

/// It is killed when dropped.
struct Process {
    child: Child,
    output: PathBuf,
    errors: PathBuf,
}

impl Process {
    fn output(&self) -> String {
        fs::read_to_string(&self.output).unwrap()
    }

    fn errors(&self) -> String {
        fs::read_to_string(&self.errors).unwrap()
    }

    /// What it has said on standard error, once it has ended with `status`.
    #[track_caller]
    fn finish(&mut self, status: i32) -> String {
        let found = eventually("a process to end", || self.child.try_wait().unwrap());
        assert_eq!(found.code(), Some(status), "{}{}", self.output(), self.errors());
        self.errors()
    }

    #[track_caller]
    fn json(&mut self, status: i32) -> Value {
        self.finish(status);
        let output = self.output();
        serde_json::from_str(&output[output.find('{').unwrap()..]).unwrap()
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        _ = self.child.kill();
        _ = self.child.wait();
    }
}

struct Relay<'a> {
    folder: &'a Folder,
    process: Process,
    address: String,
    certificate: String,
    web: String,
}

impl Relay<'_> {
    fn join_arguments(&self, flags: &str) -> String {
        format!("join {} {flags} --certificate {} --json", self.address, self.certificate)
    }

    fn join(&self, flags: &str) -> Process {
        self.folder.samestep(&self.join_arguments(flags))
    }

    /// The log's lines with this message, once there are `count`.
    #[track_caller]
    fn logged(&self, message: &str, count: usize) -> Vec<Value> {
        eventually(message, || {
            let log = self.process.errors();
            let lines = log.lines().filter_map(|line| serde_json::from_str::<Value>(line).ok());
            let lines: Vec<_> = lines.filter(|line| line["message"] == message).collect();
            (lines.len() >= count).then_some(lines)
        })
    }

    /// The arguments that verify the first match's replay.
    fn verify_arguments(&self) -> String {
        format!("replay verify --json {}", self.logged("recording", 1)[0]["file"].as_str().unwrap())
    }

    fn get(&self, path: &str) -> String {
        let (mut stream, mut answer) = (TcpStream::connect(&self.web).unwrap(), String::new());
        stream.write_all(format!("GET {path} HTTP/1.1\r\nHost: relay\r\n\r\n").as_bytes()).unwrap();
        stream.read_to_string(&mut answer).unwrap();
        answer
    }

    fn metric(&self, name: &str) -> u64 {
        let (text, name) = (self.get("/metrics"), format!("samestep_relay_{name} "));
        text.lines().find_map(|line| line.strip_prefix(&name)).map_or(0, |sum| sum.parse().unwrap())
    }

    fn await_ticks(&self, ticks: u32) {
        let closed = || self.metric("ticks_total");
        // A long match may take any time, as long as it moves.
        let mut reached = closed();
        while reached < u64::from(ticks) {
            reached = eventually("a tick", || Some(closed()).filter(|later| *later > reached));
        }
    }
}
