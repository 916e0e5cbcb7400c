//! Whether a game stays in step between clients on a bad network.

use std::fmt;
use std::time::Duration;

use samestep_core::{Comparison, Definition, Player, SavedSnapshot, Setup, TickInput, View};

use crate::client::Client;
use crate::events::ClientEvent;
use crate::limits::MAX_SYNC_CLIENTS;
use crate::network::SimulatedNetwork;
use crate::options::{ClientOptions, MatchOptions, Origin, Pacing, SeatClaim};
use crate::pipe::Conditions;

const VERDICT_TIME: Duration = Duration::from_secs(1);
const LISTED_DIFFERENCES: usize = 20;
/// How long states are kept after their verdicts, since the others are never told that a spectator
/// diverged.
const HINDSIGHT_TICKS: u32 = 256;

/// What [`sync_check`] plays.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct SyncOptions {
    /// The seed of the network's faults.
    pub seed: u64,
    /// How many ticks must be agreed; 200 by default.
    pub ticks: u32,
    /// One for each client; by default three unequal ones. Seats are dealt out among them, and
    /// any client that is left without one watches.
    pub clients: Vec<Conditions>,
    /// When ticks close.
    pub pacing: Pacing,
    /// How far each client predicts.
    pub prediction_ticks: u32,
    /// Seats that the game's bots play, each with its bot's name.
    pub bots: Vec<(Player, String)>,
    /// How many states each client keeps, to show the values that differ; 32 by default.
    pub kept_states: usize,
}

impl Default for SyncOptions {
    fn default() -> Self {
        let client = |(round_trip_ms, loss_percent, frame_ms)| Conditions {
            duplicate_percent: 2,
            reorder_percent: 2,
            frame: Duration::from_millis(frame_ms),
            ..Conditions::new(round_trip_ms, loss_percent)
        };
        Self {
            seed: 0,
            ticks: 200,
            clients: [(20, 0, 8), (120, 5, 16), (300, 20, 70)].map(client).into(),
            pacing: Pacing::Scheduled,
            prediction_ticks: 0,
            bots: Vec::new(),
            kept_states: ClientOptions::default().kept_states,
        }
    }
}

impl SyncOptions {
    /// Why these options are invalid, if they are.
    #[doc(hidden)]
    pub fn mistake(&self, game: &Definition, setup: &Setup) -> Option<String> {
        if !(2..=MAX_SYNC_CLIENTS).contains(&self.clients.len()) {
            return Some(format!("a sync check needs from 2 to {MAX_SYNC_CLIENTS} clients"));
        }
        for (number, link) in self.clients.iter().enumerate() {
            if let Some(mistake) = link.mistake() {
                return Some(format!("client {number}: {mistake}"));
            }
        }
        let client =
            ClientOptions { prediction_ticks: self.prediction_ticks, ..ClientOptions::default() };
        if let Err(reason) = client.check() {
            return Some(reason.to_string());
        }
        self.bots.iter().find_map(|(Player(player), name)| {
            if !(1..=setup.seats().len()).contains(&usize::from(*player)) {
                return Some(format!("bot `{name}`: the match has no seat {player}"));
            }
            game.bots().all(|known| known != name).then(|| format!("this game has no bot `{name}`"))
        })
    }
}

/// What [`sync_check`] found. It prints as a verdict, and a line for each value that differs.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct SyncReport {
    /// Whether every client agreed on every tick.
    pub ok: bool,
    /// How many ticks all agreed on.
    pub ticks: u32,
    /// The first tick whose hashes differed.
    pub diverged_at: Option<u32>,
    /// How two clients' states differed on that tick. Empty if they could no longer be had.
    pub comparison: Comparison,
    /// For each client, how many ticks were due before their input had arrived.
    pub stalls: Vec<u32>,
    /// What stopped the check, if it was not a desync.
    pub failure: Option<String>,
}

impl fmt::Display for SyncReport {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (self.diverged_at, &self.failure) {
            (Some(tick), _) => write!(out, "the clients' states first differ on tick {tick}")?,
            (None, Some(failure)) => write!(out, "stopped after {} ticks: {failure}", self.ticks)?,
            (None, None) => write!(out, "in step for {} ticks", self.ticks)?,
        }
        let mut differences = self.comparison.differences.iter();
        differences.try_for_each(|one| write!(out, "\n  {}", one.describe("one client", "another")))
    }
}

/// Plays a match on a [`SimulatedNetwork`]. Each client [feeds](Client::feed) its seats from
/// `script`, and takes a frame for each after every tick.
pub fn sync_check(
    game: &Definition,
    setup: &Setup,
    options: &SyncOptions,
    mut script: impl FnMut(u32, Player, &View<'_>) -> TickInput,
) -> SyncReport {
    let mut report = SyncReport { failure: options.mistake(game, setup), ..SyncReport::default() };
    if report.failure.is_some() {
        return report;
    }
    let (mut network, count) = (connect(game, setup, options), options.clients.len());
    let mut bundles = Vec::new();
    let (mut progress_at, patience) = (Duration::ZERO, Duration::from_secs(60));
    while !report.ok && report.diverged_at.is_none() && report.failure.is_none() {
        network.run(Duration::from_millis(100), |number, client| {
            if let Err(error) = client.feed(&mut script) {
                report.failure.get_or_insert(format!("client {number}: {error}"));
            }
            take_frames(client);
        });
        (0..count).for_each(|number| {
            note_events(number, network.client(number), &mut report, &mut bundles)
        });
        let agreed = (0..count).map(|number| network.client(number).status().agreed_tick).min();
        if let Some(tick) = agreed.flatten().filter(|tick| *tick > report.ticks) {
            (report.ticks, progress_at) = (tick, network.now());
        } else if network.now() > progress_at + patience {
            report.failure.get_or_insert("no tick was agreed for a minute".to_owned());
        }
        report.ok = agreed.flatten() == Some(options.ticks);
    }
    if let Some(tick) = report.diverged_at {
        // Until the slowest has heard too, and has made its bundle.
        network.run(VERDICT_TIME, |_, _| {});
        (0..count).for_each(|number| {
            note_events(number, network.client(number), &mut report, &mut bundles)
        });
        (report.ticks, report.failure) = (tick.saturating_sub(1), None);
        report.comparison = compare(&mut network, count, tick, bundles).unwrap_or_default();
    }
    report.ok &= report.diverged_at.is_none() && report.failure.is_none();
    report.stalls = (0..count).map(|number| network.client(number).status().stalls).collect();
    report
}

fn connect(game: &Definition, setup: &Setup, options: &SyncOptions) -> SimulatedNetwork {
    let mut network = SimulatedNetwork::new(options.seed);
    let offer = MatchOptions::new(Origin::Setup(setup.clone()));
    let offer =
        MatchOptions { pacing: options.pacing, heals: false, allows_spectators: true, ..offer };
    for (number, &conditions) in options.clients.iter().enumerate() {
        let players = (1..=setup.seats().len() as u8).skip(number).step_by(options.clients.len());
        let client = ClientOptions {
            seats: players.map(|player| SeatClaim::new(Player(player))).collect(),
            offer: Some(offer.clone()),
            prediction_ticks: options.prediction_ticks,
            kept_states: options.kept_states,
            ..ClientOptions::default()
        };
        network.join(game, client, conditions);
        network.stop_at(number, options.ticks);
        let client = network.client(number);
        client.hindsight_ticks = HINDSIGHT_TICKS;
        options.bots.iter().for_each(|(player, name)| client.set_bot(*player, game.bot(name).ok()));
    }
    // Holding one seat back lets the spectators in before the start, to compare every tick.
    if setup.seats().len() < options.clients.len() {
        network.partition(0, Duration::from_secs(3));
    }
    network
}

/// Only a frame makes a client predict.
fn take_frames(client: &mut Client) {
    let mut players: Vec<_> = client.players().collect();
    players.extend(players.is_empty().then_some(Player::NOBODY));
    players.into_iter().for_each(|player| _ = client.take_frame(player));
}

fn note_events(
    number: usize,
    client: &mut Client,
    report: &mut SyncReport,
    bundles: &mut Vec<SavedSnapshot>,
) {
    while let Some(event) = client.poll_event() {
        let failure = match event {
            ClientEvent::Desync(desync, bundle) => {
                bundles.extend(bundle.map(|bundle| *bundle));
                report.diverged_at = Some(desync.tick.min(report.diverged_at.unwrap_or(u32::MAX)));
                continue;
            }
            ClientEvent::Closed(reason) => format!("client {number}: {reason}"),
            ClientEvent::BotFailed(Player(seat), cause) => {
                format!("the bot of seat {seat} failed: {cause}")
            }
            _ => continue,
        };
        report.failure.get_or_insert(failure);
    }
}

fn compare(
    network: &mut SimulatedNetwork,
    clients: usize,
    tick: u32,
    bundles: Vec<SavedSnapshot>,
) -> Option<Comparison> {
    let others = (0..clients).filter_map(|number| network.client(number).state_at(tick));
    let mut states = bundles.into_iter().filter(|bundle| bundle.tick() == tick).chain(others);
    let first = states.next()?;
    let other = states.find(|state| state.hash() != first.hash())?;
    Some(first.compare(&other, LISTED_DIFFERENCES))
}
