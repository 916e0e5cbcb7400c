//! `samestep join`

mod play;
mod script;
mod tokens;

use std::path::PathBuf;
use std::time::Duration;

use samestep_core::{MAX_PLAYERS, Player};
use samestep_lockstep::limits::{MAX_PREDICTION_TICKS, MAX_SPECTATOR_DELAY_TICKS};
use samestep_lockstep::quic::{RelayLink, RelayLinkOptions, Trust};
use samestep_lockstep::{Client, ClientOptions, MatchOptions, Origin, Pacing, SeatClaim};
use samestep_rts::Plan;

use self::play::Play;
use self::tokens::Tokens;
use super::run;
use crate::definition::Define;
use crate::destination::{Claims, SNAPSHOT};
use crate::failure::Failure;
use crate::loading::{ScenarioArguments, read_text};
use crate::output::Format;
use crate::verdict::{Outcome, Verdict};

#[derive(clap::Args)]
pub(crate) struct Arguments {
    /// The relay, as HOST:PORT
    #[arg(value_name = "ADDR")]
    address: String,
    #[command(flatten)]
    scenario: ScenarioArguments,
    /// The match's name. The first to give it is the host
    #[arg(long = "match", value_name = "NAME")]
    name: String,
    /// The seat to play; may be repeated [default: the lowest free one]
    #[arg(long = "player", value_name = "N")]
    #[arg(value_parser = clap::value_parser!(u8).range(1..=MAX_PLAYERS as i64))]
    players: Vec<u8>,
    /// Watch, without a seat
    #[arg(long, conflicts_with_all = ["players", "token"])]
    spectate: bool,
    /// Decide desyncs, without a seat. It needs a referee's ticket
    #[arg(long, conflicts_with_all = ["players", "token", "spectate"])]
    referee: bool,
    /// Leave the scenario's bot seats to others, which the lowest other seat otherwise brings along
    #[arg(long)]
    no_bots: bool,
    /// Accept only the certificate with this SHA-256, as the relay announces it
    #[arg(long, value_name = "C", conflicts_with_all = ["authorities", "server_name"])]
    certificate: Option<String>,
    /// Accept a certificate signed by an authority in this PEM file [default: the public ones]
    #[arg(long, value_name = "FILE")]
    authorities: Option<PathBuf>,
    /// The name that a signed certificate must bear [default: the host in ADDR]
    #[arg(long, value_name = "NAME")]
    server_name: Option<String>,
    /// The match's password [default: $SAMESTEP_PASSWORD, or none]
    #[arg(long, value_name = "TEXT")]
    password: Option<String>,
    /// The ticket from the game's matchmaker [default: $SAMESTEP_TICKET, or none]
    #[arg(long, value_name = "TEXT")]
    ticket: Option<String>,
    /// When ticks close, should this client be the host
    #[arg(long, value_name = "HOW", default_value = "scheduled")]
    pacing: PacingName,
    /// Let spectators watch, should this client be the host
    #[arg(long)]
    allow_spectators: bool,
    /// Keep spectators so far behind, should this client be the host
    #[arg(long, value_name = "TICKS", default_value_t = 0)]
    #[arg(value_parser = clap::value_parser!(u32).range(..=i64::from(MAX_SPECTATOR_DELAY_TICKS)))]
    spectator_delay: u32,
    /// How often each player may pause, should this client be the host [default: 3]
    #[arg(long, value_name = "N")]
    pauses: Option<u32>,
    /// Start from this snapshot, should this client be the host
    #[arg(long, value_name = "FILE")]
    load: Option<PathBuf>,
    /// Keep the seat's token in this file, and rejoin with it if it is there
    #[arg(long, value_name = "FILE")]
    token: Option<PathBuf>,
    /// Predict up to this many ticks ahead, and roll back
    #[arg(long, value_name = "TICKS", default_value_t = 0)]
    #[arg(value_parser = clap::value_parser!(u32).range(..=i64::from(MAX_PREDICTION_TICKS)))]
    prediction_ticks: u32,
    /// How long the relay may be silent
    #[arg(long, value_name = "SECONDS", default_value_t = 10)]
    #[arg(value_parser = clap::value_parser!(u32).range(1..))]
    timeout: u32,
    /// Another relay to go on with, and its certificate if that differs; may be repeated
    #[arg(long = "spare", value_name = "ADDR[=C]")]
    spares: Vec<String>,
    /// How long to try to get back into the match [default: five timeouts]
    #[arg(long, value_name = "SECONDS")]
    retry: Option<u32>,
    /// Where to write a bundle for each desync
    #[arg(long, value_name = "FOLDER", default_value = ".")]
    bundles: PathBuf,
    /// Write a snapshot of the last tick that it ran, also if the match is cut short
    #[arg(long, value_name = "FILE")]
    save: Option<PathBuf>,
    #[command(flatten)]
    format: Format,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum PacingName {
    /// On time; late input moves to a later tick
    Scheduled,
    /// On time, but not before all input is in
    Wait,
    /// As soon as all input is in
    Unpaced,
}

pub(super) fn run(arguments: &Arguments, define: Define) -> Outcome {
    let (loaded, last_tick) = arguments.scenario.load(define)?;
    let inputs =
        arguments.authorities.iter().chain(&arguments.load).chain([&arguments.scenario.scenario]);
    let mut claims = Claims::reading(inputs);
    let save = claims.claim_any(arguments.save.as_deref(), SNAPSHOT)?;
    let tokens = Tokens::read(arguments.token.as_deref(), &mut claims)?;
    if arguments.bundles.ancestors().any(|folder| folder.exists() && !folder.is_dir()) {
        return Err(Failure::in_file(&arguments.bundles, "--bundles needs a folder"));
    }
    // A match that cannot start is better reported here, with its line, than to everyone later.
    let first = match &arguments.load {
        None => loaded.start()?,
        Some(path) => {
            let Arguments { scenario, format, .. } = arguments;
            let Some(first) = run::resume(path, &loaded, (scenario, format), None, last_tick)?
            else {
                return Ok(Verdict::Differs);
            };
            first
        }
    };
    let origin = match arguments.load {
        None => Origin::Setup(loaded.plan.setup().clone()),
        Some(_) => Origin::Snapshot(first.save()?),
    };
    let saved = arguments.load.as_ref().map(|_| (first.tick(), first.hash()));
    drop(first);
    let (options, trust) = (arguments.options(&loaded.plan, origin, &tokens), arguments.trust()?);
    let link_options = arguments.link_options(&trust);
    let link = RelayLink::connect_with(&arguments.address, &arguments.name, &trust, &link_options);
    let mut client = Client::new(Duration::ZERO, &loaded.definition, options);
    for (player, name) in loaded.plan.bots() {
        client.set_bot(*player, Some(loaded.definition.bot(name)?));
    }
    Play::new(arguments, &loaded.plan, client, tokens, last_tick, saved)
        .run(link.map_err(Failure::new)?, save)
}

impl Arguments {
    fn trust(&self) -> Result<Trust, Failure> {
        let mut trust = Trust::default();
        trust.certificate = self.certificate.clone();
        trust.server_name = self.server_name.clone();
        trust.authorities = self.authorities.as_deref().map(read_text).transpose()?;
        Ok(trust)
    }

    fn link_options(&self, trust: &Trust) -> RelayLinkOptions {
        let mut options = RelayLinkOptions::default();
        options.ticket = self.ticket.clone().or_else(|| std::env::var("SAMESTEP_TICKET").ok());
        options.retry_time = self.retry.map(|seconds| Duration::from_secs(seconds.into()));
        let spare = |text: &String| match text.split_once('=') {
            Some((address, certificate)) => (address.to_owned(), Trust::pinned(certificate)),
            None => (text.clone(), trust.clone()),
        };
        options.spares = self.spares.iter().map(spare).collect();
        options
    }

    fn options(&self, plan: &Plan, origin: Origin, tokens: &Tokens) -> ClientOptions {
        let mut offer = MatchOptions::new(origin);
        (offer.allows_spectators, offer.spectator_delay_ticks) =
            (self.allow_spectators, self.spectator_delay);
        offer.pauses = self.pauses.unwrap_or(offer.pauses);
        offer.pacing = match self.pacing {
            PacingName::Scheduled => Pacing::Scheduled,
            PacingName::Wait => Pacing::WaitForEveryone,
            PacingName::Unpaced => Pacing::Unpaced,
        };
        let claim = |player| {
            let mut claim = SeatClaim::new(player);
            claim.token = tokens.of(player);
            claim
        };
        let mut options = ClientOptions::default();
        options.seats = self.seats(plan, tokens).into_iter().map(claim).collect();
        let from_environment = || std::env::var("SAMESTEP_PASSWORD").ok();
        options.password = self.password.clone().or_else(from_environment).unwrap_or_default();
        (options.offer, options.is_referee) = (Some(offer), self.referee);
        options.prediction_ticks = self.prediction_ticks;
        options.link.timeout = Duration::from_secs(self.timeout.into());
        options
    }

    fn seats(&self, plan: &Plan, tokens: &Tokens) -> Vec<Player> {
        let mut seats: Vec<_> = self.players.iter().copied().map(Player).collect();
        if seats.is_empty() {
            seats.extend(tokens.players());
        }
        if seats.is_empty() && !self.spectate && !self.referee {
            return vec![Player::NOBODY];
        }
        let bots = || plan.bots().iter().map(|(player, _)| *player);
        let leader = (1..).map(Player).find(|player| bots().all(|bot| bot != *player));
        if !self.no_bots && leader.is_some_and(|leader| seats.contains(&leader)) {
            seats.extend(bots());
        }
        seats.sort_unstable();
        seats.dedup();
        seats
    }
}
