//! Whether a game stays in step between clients on a bad network.

use std::time::Duration;

use samestep_core::{Definition, Player, Setup, TickInput, View};

use crate::{
    Client, ClientEvent, ClientOptions, Conditions, MatchOptions, Origin, Pacing, RequestError,
    SeatClaim, SimulatedNetwork,
};

/// What [`sync_check`] plays.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct SyncOptions {
    /// Of the network's faults.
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
}

impl Default for SyncOptions {
    fn default() -> Self {
        let client = |(round_trip_ms, loss_percent, frame_ms)| Conditions {
            duplicate_percent: 2,
            frame: Duration::from_millis(frame_ms),
            ..Conditions::new(round_trip_ms, loss_percent)
        };
        let clients = [(20, 0, 8), (120, 5, 16), (300, 20, 70)].map(client).into();
        Self { seed: 0, ticks: 200, clients, pacing: Pacing::Scheduled, prediction_ticks: 0 }
    }
}

/// What [`sync_check`] found.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct SyncReport {
    /// Whether every client agreed on every tick.
    pub ok: bool,
    /// How many ticks all agreed on.
    pub ticks: u32,
    /// The first tick whose hashes differed.
    pub diverged_at: Option<u32>,
    /// For each client, how many ticks were due before they had arrived.
    pub stalls: Vec<u32>,
    /// What stopped the check, if it was not a desync.
    pub failure: Option<String>,
}

/// Plays a match on a [`SimulatedNetwork`]. After each tick, `input` gives each seat's commands and
/// held input from its own client's world.
pub fn sync_check(
    game: &Definition,
    setup: &Setup,
    options: &SyncOptions,
    mut input: impl FnMut(Player, &View<'_>) -> TickInput,
) -> SyncReport {
    let (mut report, count) = (SyncReport::default(), options.clients.len());
    if count < 2 {
        report.failure = Some("a sync check needs at least two clients".to_owned());
        return report;
    }
    let mut network = connect(game, setup, options);
    let (mut progress_at, patience) = (Duration::ZERO, Duration::from_secs(60));
    while !report.ok && report.diverged_at.is_none() && report.failure.is_none() {
        network.run(Duration::from_millis(100), |number, client| {
            if let Err(error) = play(game, client, options, &mut input) {
                report.failure = Some(format!("client {number}: {error}"));
            }
        });
        (0..count).for_each(|number| note_events(number, network.client(number), &mut report));
        let agreed = (0..count).map(|number| network.client(number).status().agreed_tick).min();
        let agreed = agreed.flatten().map(|tick| tick.min(options.ticks));
        if let Some(tick) = agreed.filter(|tick| *tick > report.ticks) {
            (report.ticks, progress_at) = (tick, network.now());
        } else if network.now() > progress_at + patience {
            report.failure = Some("no tick was agreed for a minute".to_owned());
        }
        report.ok = agreed == Some(options.ticks);
    }
    if let Some(tick) = report.diverged_at {
        (report.ticks, report.failure) = (tick.saturating_sub(1), None);
    }
    report.ok &= report.diverged_at.is_none() && report.failure.is_none();
    report.stalls = (0..count).map(|number| network.client(number).status().stalls).collect();
    report
}

fn connect(game: &Definition, setup: &Setup, options: &SyncOptions) -> SimulatedNetwork {
    let mut network = SimulatedNetwork::new(options.seed);
    let offer = MatchOptions::new(Origin::Setup(setup.clone()));
    let offer = MatchOptions { pacing: options.pacing, heals: false, ..offer };
    // Holding one seat back lets the spectators in before the start, to compare every tick.
    let seated = setup.seats().len().min(options.clients.len());
    let head_start = Duration::from_secs(if seated < options.clients.len() { 3 } else { 0 });
    for (number, &conditions) in options.clients.iter().enumerate() {
        let players = (1..=setup.seats().len() as u8).skip(number).step_by(options.clients.len());
        let client = ClientOptions {
            seats: players.map(|player| SeatClaim::new(Player(player))).collect(),
            offer: Some(offer.clone()),
            prediction_ticks: options.prediction_ticks,
            ..ClientOptions::default()
        };
        network.join(game, client, conditions);
    }
    network.partition(0, head_start);
    network
}

fn play(
    game: &Definition,
    client: &mut Client,
    options: &SyncOptions,
    input: &mut impl FnMut(Player, &View<'_>) -> TickInput,
) -> Result<(), RequestError> {
    for player in client.players().collect::<Vec<_>>() {
        let Some(given) = client.simulation().map(|world| input(player, &world.view())) else {
            break;
        };
        for (_, held) in &given.held {
            client.hold_bytes(player, game.input_schema().key(), held)?;
        }
        for command in &given.commands {
            client.submit_bytes(player, command.key, &command.payload, &command.entities)?;
        }
        if options.prediction_ticks > 0 {
            client.take_frame(player);
        }
    }
    Ok(())
}

fn note_events(number: usize, client: &mut Client, report: &mut SyncReport) {
    while let Some(event) = client.poll_event() {
        match event {
            ClientEvent::Desync(desync, _) => {
                report.diverged_at = Some(desync.tick.min(report.diverged_at.unwrap_or(u32::MAX)));
            }
            ClientEvent::Closed(reason) => {
                report.failure = Some(format!("client {number}: {reason}"))
            }
            _ => {}
        }
    }
}
