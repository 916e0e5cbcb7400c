//! A relay on loopback, for the examples to play through.

use std::io::{BufRead, BufReader};
use std::process::{Child, Command, Stdio};

/// Stops when dropped, even if the test fails.
pub struct Relay {
    /// Where it listens.
    pub address: String,
    /// What a client must trust.
    pub certificate: String,
    _process: Process,
}

struct Process(Child);

impl Relay {
    /// Runs the `relay` command of a game's command line.
    pub fn start(mut command: Command) -> Self {
        command.args(["relay", "--listen", "127.0.0.1:0", "--json"]);
        let mut process =
            Process(command.stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap());
        let mut line = String::new();
        BufReader::new(process.0.stdout.as_mut().unwrap()).read_line(&mut line).unwrap();
        let announced: serde_json::Value = serde_json::from_str(&line).unwrap();
        let [address, certificate] =
            ["address", "certificate"].map(|key| announced[key].as_str().unwrap().to_owned());
        Self { address, certificate, _process: process }
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        let _ = self.0.kill().and_then(|()| self.0.wait());
    }
}
