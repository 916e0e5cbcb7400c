//! `samestep ticket`

use std::fs::{self, OpenOptions};
use std::io::Write;
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use samestep_core::{MAX_PLAYERS, Player};
use samestep_lockstep::quic::{Ticket, TicketRole, TicketSigner};

use crate::failure::Failure;
use crate::loading::read_text;
use crate::output::print;
use crate::verdict::{Outcome, Verdict};

#[derive(clap::Subcommand)]
pub(crate) enum Command {
    /// Write a new pair of keys; nothing is overwritten
    Keys {
        /// Where to write the private key, for the matchmaker
        private: PathBuf,
        /// Where to write the public key, for the relays' --ticket-key
        public: PathBuf,
    },
    /// Print a ticket for one match
    Sign(Arguments),
}

#[derive(clap::Args)]
#[command(group(clap::ArgGroup::new("role").required(true)))]
pub(crate) struct Arguments {
    /// The private key, in PEM form
    #[arg(value_name = "KEY")]
    key: PathBuf,
    /// The match's name
    #[arg(long = "match", value_name = "NAME")]
    name: String,
    /// A seat that its holder may play; may be repeated
    #[arg(long = "player", value_name = "N", group = "role")]
    #[arg(value_parser = clap::value_parser!(u8).range(1..=MAX_PLAYERS as i64))]
    players: Vec<u8>,
    /// Its holder may watch
    #[arg(long, group = "role")]
    spectate: bool,
    /// Its holder may referee
    #[arg(long, group = "role")]
    referee: bool,
    /// Its holder may be the host, even without a seat
    #[arg(long)]
    host: bool,
    /// How long it is valid, which must outlast the match
    #[arg(long, value_name = "SECONDS", default_value_t = 24 * 3600)]
    #[arg(value_parser = clap::value_parser!(u32).range(1..))]
    lifetime: u32,
}

pub(super) fn run(command: &Command) -> Outcome {
    match command {
        Command::Keys { private, public } => write_keys(private, public),
        Command::Sign(arguments) => print(sign(arguments)?),
    }?;
    Ok(Verdict::Fine)
}

fn write_keys(private: &Path, public: &Path) -> Result<(), Failure> {
    let key = TicketSigner::generate_pem().map_err(Failure::new)?;
    let signer = TicketSigner::from_pem(&key).map_err(Failure::new)?;
    write_new(private, &key, true)?;
    // Remove half a key pair, which would block the next try.
    write_new(public, &signer.public_pem(), false).inspect_err(|_| drop(fs::remove_file(private)))
}

fn write_new(path: &Path, text: &str, is_secret: bool) -> Result<(), Failure> {
    let mut options = OpenOptions::new();
    if is_secret {
        #[cfg(unix)]
        std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
    }
    let written = options.write(true).create_new(true).open(path).and_then(|mut file| {
        file.write_all(text.as_bytes()).inspect_err(|_| drop(fs::remove_file(path)))
    });
    written.map_err(|cause| Failure::in_file(path, format!("cannot write a new key: {cause}")))
}

fn sign(arguments: &Arguments) -> Result<String, Failure> {
    let signer = TicketSigner::from_pem(&read_text(&arguments.key)?);
    let signer = signer.map_err(|error| Failure::in_file(&arguments.key, error))?;
    let role = match (arguments.spectate, arguments.referee) {
        (true, _) => TicketRole::Spectator,
        (_, true) => TicketRole::Referee,
        _ => TicketRole::Player(arguments.players.iter().copied().map(Player).collect()),
    };
    let expires = SystemTime::now() + Duration::from_secs(arguments.lifetime.into());
    let mut ticket = Ticket::new(&arguments.name, role, expires);
    ticket.may_host = arguments.host;
    signer.sign(&ticket).map_err(Failure::new)
}
