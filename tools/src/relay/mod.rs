//! `samestep relay`. Only this thread serves matches; the others take what may block.

mod identity;
mod log;
mod metrics;
mod replays;
mod web;

use std::net::{SocketAddr, ToSocketAddrs};
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use clap::builder::RangedU64ValueParser;
use samestep_lockstep::Conditions;
use samestep_lockstep::quic::{Identity, Relay, RelayEvent, RelayOptions, TicketVerifier};
use serde_json::json;
use signal_hook::consts::{SIGINT, SIGTERM};

use self::identity::Certificate;
use self::log::{Entry, Log, LogFormat};
use self::metrics::Metrics;
use self::replays::Replays;
use crate::failure::Failure;
use crate::loading::read_text;
use crate::output::{Format, print};
use crate::verdict::{Outcome, Verdict};

/// How soon a signal is noticed.
const LONGEST_WAIT: Duration = Duration::from_millis(100);
/// How long the last clients have to read their goodbyes.
const GOODBYE_TIME: Duration = Duration::from_secs(1);

#[derive(clap::Args)]
pub(crate) struct Arguments {
    /// The UDP address to serve matches on; `[::]:PORT` serves IPv6 and IPv4, and port 0 is any
    #[arg(long, value_name = "ADDR", default_value = "127.0.0.1:7447", value_parser = address)]
    listen: SocketAddr,
    /// The TCP address of /metrics and /health
    #[arg(long, value_name = "ADDR", default_value = "127.0.0.1:0", value_parser = address)]
    metrics: SocketAddr,
    #[command(flatten)]
    certificate: Certificate,
    /// Let in only clients whose tickets a public key in this PEM file verifies
    #[arg(long, value_name = "FILE")]
    ticket_key: Option<PathBuf>,
    /// Let in players without a ticket too
    #[arg(long, requires = "ticket_key")]
    tickets_optional: bool,
    /// Write each match as a replay into this folder
    #[arg(long, value_name = "FOLDER")]
    record: Option<PathBuf>,
    /// Matches at once, lobbies included
    #[arg(long, value_name = "N", value_parser = limit())]
    #[arg(default_value_t = RelayOptions::default().max_matches)]
    max_matches: usize,
    /// Connections at once
    #[arg(long, value_name = "N", value_parser = limit())]
    #[arg(default_value_t = RelayOptions::default().max_connections)]
    max_connections: usize,
    /// Connections at once from one IP address
    #[arg(long, value_name = "N", value_parser = limit())]
    #[arg(default_value_t = RelayOptions::default().max_connections_per_address)]
    max_connections_per_address: usize,
    /// Unfinished handshakes at once
    #[arg(long, value_name = "N", value_parser = limit())]
    #[arg(default_value_t = RelayOptions::default().max_handshakes)]
    max_handshakes: usize,
    /// The cap on the process's memory. Near it newcomers are refused; at it the greediest match ends
    #[arg(long, value_name = "MIB", value_parser = RangedU64ValueParser::<usize>::new().range(64..=1 << 20))]
    #[arg(default_value_t = RelayOptions::default().max_memory_bytes >> 20)]
    max_memory: usize,
    /// How long a client may be silent, not read, or take over its handshake
    #[arg(long, value_name = "SECONDS", default_value_t = 10)]
    #[arg(value_parser = clap::value_parser!(u32).range(1..))]
    timeout: u32,
    /// To try a game: add this to every round trip, and up to a tenth of it each way as jitter
    #[arg(long, value_name = "MS", default_value_t = 0)]
    #[arg(value_parser = clap::value_parser!(u64).range(..=2000))]
    round_trip: u64,
    /// To try a game: lose so many of the packets, each way
    #[arg(long, value_name = "PERCENT", default_value_t = 0)]
    #[arg(value_parser = clap::value_parser!(u32).range(..=100))]
    loss: u32,
    /// How long matches may play on after SIGTERM
    #[arg(long, value_name = "SECONDS", default_value_t = 7200)]
    drain: u32,
    /// The form of the log, on standard error [default: text on a terminal, otherwise json]
    #[arg(long, value_name = "FORM")]
    log: Option<LogFormat>,
    #[command(flatten)]
    format: Format,
}

fn address(text: &str) -> Result<SocketAddr, String> {
    let found = text.trim().to_socket_addrs().map(|all| all.min_by_key(SocketAddr::is_ipv6));
    found.ok().flatten().ok_or_else(|| "expected HOST:PORT, such as 127.0.0.1:7447".to_owned())
}

fn limit() -> RangedU64ValueParser<usize> {
    RangedU64ValueParser::new().range(1..=1_000_000)
}

impl Arguments {
    fn memory_bytes(&self) -> usize {
        self.max_memory.saturating_mul(1 << 20)
    }

    /// The part of the memory in which recordings wait for the disk.
    fn recording_bytes(&self) -> usize {
        if self.record.is_some() { self.memory_bytes() / 4 } else { 0 }
    }

    fn bind(&self, identity: &Identity) -> Result<Relay, Failure> {
        let verifier = self.ticket_key.as_deref().map(|path| {
            TicketVerifier::from_pem(&read_text(path)?)
                .map_err(|error| Failure::in_file(path, error))
        });
        let verifier = verifier.transpose()?;
        let mut relay = Relay::bind(self.listen, identity, self.options()).map_err(Failure::new)?;
        match verifier {
            Some(verifier) if self.tickets_optional => relay.honour_tickets(verifier),
            Some(verifier) => relay.require_tickets(verifier),
            None => {}
        }
        Ok(relay)
    }

    fn options(&self) -> RelayOptions {
        let mut options = RelayOptions::default();
        options.max_matches = self.max_matches;
        options.max_connections = self.max_connections;
        options.max_connections_per_address = self.max_connections_per_address;
        options.max_handshakes = self.max_handshakes;
        options.max_memory_bytes = self.memory_bytes() - self.recording_bytes();
        options.records = self.record.is_some();
        options.link.timeout = Duration::from_secs(self.timeout.into());
        let is_hindered = self.round_trip > 0 || self.loss > 0;
        options.conditions = is_hindered.then(|| Conditions::new(self.round_trip, self.loss));
        options
    }
}

pub(crate) fn run(arguments: &Arguments) -> Outcome {
    let identity = arguments.certificate.identity()?;
    let relay = arguments.bind(&identity)?;
    let metrics = Arc::new(Metrics::default());
    metrics.lock().max_memory_bytes = arguments.options().max_memory_bytes;
    let web = web::serve(arguments.metrics, &metrics).map_err(|error| {
        Failure::new(format!("--metrics: cannot listen on {}: {error}", arguments.metrics))
    })?;
    let (log, log_writer) = Log::start(arguments.log, &metrics);
    let replays = arguments
        .record
        .as_deref()
        .map(|folder| Replays::start(folder, arguments.recording_bytes(), &log));
    let mut server = Server { relay, metrics, log, replays: replays.transpose()? };
    let stop = listen_for_signals()?;
    let (address, certificate) = (server.relay.address(), identity.fingerprint());
    match arguments.format.json {
        true => print(json!({ "address": address, "certificate": certificate, "metrics": web })),
        false => print(format_args!("address {address}  certificate {certificate}  metrics {web}")),
    }?;
    server.log.add(Entry::Listening(address));
    let outcome = server.serve(&stop, Duration::from_secs(arguments.drain.into()));
    if let Some(replays) = server.replays {
        replays.finish();
    }
    server.log.add(Entry::Stopped);
    log_writer.finish();
    outcome.map(|()| Verdict::Fine).map_err(|error| Failure::new(format!("{address}: {error}")))
}

/// A flag that each SIGTERM or Ctrl-C raises.
fn listen_for_signals() -> Result<Arc<AtomicBool>, Failure> {
    let flag = Arc::default();
    for signal in [SIGTERM, SIGINT] {
        signal_hook::flag::register(signal, Arc::clone(&flag)).map_err(Failure::new)?;
    }
    Ok(flag)
}

struct Server {
    relay: Relay,
    metrics: Arc<Metrics>,
    log: Log,
    replays: Option<Replays>,
}

impl Server {
    fn serve(&mut self, stop: &AtomicBool, drain: Duration) -> std::io::Result<()> {
        while !stop.swap(false, Ordering::Relaxed) {
            self.turn()?;
        }
        self.relay.drain();
        self.metrics.lock().is_draining = true;
        self.log.add(Entry::Draining(self.relay.stats().matches));
        let since = Instant::now();
        while self.relay.stats().matches > 0
            && since.elapsed() < drain
            && !stop.load(Ordering::Relaxed)
        {
            self.turn()?;
        }
        self.relay.end_matches();
        let since = Instant::now();
        while self.relay.stats().connections > 0 && since.elapsed() < GOODBYE_TIME {
            self.turn()?;
        }
        Ok(())
    }

    fn turn(&mut self) -> std::io::Result<()> {
        self.relay.turn(LONGEST_WAIT)?;
        self.metrics.lock().note_turn(self.relay.stats());
        while let Some(event) = self.relay.poll_event() {
            match (event, &mut self.replays) {
                (RelayEvent::Recorded(name, piece), Some(replays)) => replays.add(name, piece),
                (event, replays) => {
                    if let (RelayEvent::Ended(name, _), Some(replays)) = (&event, replays) {
                        replays.end(name);
                    }
                    self.metrics.lock().count(&event);
                    self.log.add(Entry::from(event));
                }
            }
        }
        Ok(())
    }
}
