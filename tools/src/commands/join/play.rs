//! A headless client's loop, and what it reports.

use std::fs;
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use indicatif::ProgressBar;
use samestep_core::{Player, SavedSnapshot};
use samestep_lockstep::quic::RelayLink;
use samestep_lockstep::{Client, ClientEvent, Desync, Evidence, Reason};
use samestep_rts::Plan;
use serde_json::json;
use signal_hook::consts::{SIGINT, SIGTERM};

use super::Arguments;
use super::script::Script;
use super::tokens::Tokens;
use crate::commands::run::summary;
use crate::destination::{Claims, Destination, SNAPSHOT, free_name};
use crate::failure::Failure;
use crate::output::{manifest_differences, print};
use crate::progress;
use crate::terminal::shown;
use crate::verdict::{Outcome, Verdict};

/// Catching up stops this often to serve the connection.
const LONGEST_FRAME: Duration = Duration::from_millis(20);
/// How often a tick that has arrived is looked at until it is due.
const SHORT_WAIT: Duration = Duration::from_millis(4);

pub(super) struct Play<'a> {
    arguments: &'a Arguments,
    plan: &'a Plan,
    client: Client,
    script: Script<'a>,
    tokens: Tokens,
    last_tick: u32,
    clock: Instant,
    bar: ProgressBar,
    /// How many ticks it has run, and how long they took.
    stepped: (u32, Duration),
    is_admitted: bool,
    is_interrupted: bool,
    /// The tick and hash of the snapshot that it offered, until the match has begun.
    offered: Option<(u32, u64)>,
    diverged_at: Option<u32>,
    unresolved_at: Option<u32>,
}

impl<'a> Play<'a> {
    pub(super) fn new(
        arguments: &'a Arguments,
        plan: &'a Plan,
        client: Client,
        tokens: Tokens,
        last_tick: u32,
        offered: Option<(u32, u64)>,
    ) -> Self {
        Self {
            arguments,
            plan,
            client,
            script: Script::new(plan),
            tokens,
            last_tick,
            clock: Instant::now(),
            bar: progress::tick_bar(last_tick),
            stepped: Default::default(),
            is_admitted: false,
            is_interrupted: false,
            offered,
            diverged_at: None,
            unresolved_at: None,
        }
    }

    pub(super) fn run(mut self, mut link: RelayLink, save: Option<Destination>) -> Outcome {
        let is_stopped = Arc::new(AtomicBool::new(false));
        // Catch signals only if there is a snapshot to save before exiting.
        for signal in save.iter().flat_map(|_| [SIGINT, SIGTERM]) {
            signal_hook::flag::register(signal, is_stopped.clone()).map_err(Failure::new)?;
        }
        let closed = self.play(&mut link, &is_stopped);
        // A client that has left no longer knows its round trip.
        let round_trip = self.client.status().round_trip;
        self.client.disconnect();
        link.send(self.clock.elapsed(), &mut self.client);
        self.bar.finish_and_clear();
        let closed = closed?;
        if let Some(reason @ Reason::Simulation(_)) = closed {
            return Err(Failure::new(reason));
        }
        if let Some((save, world)) = save.zip(self.client.simulation()) {
            save.write(&world.save()?.to_bytes())?;
            if closed.is_some() {
                let (tick, path) = (world.tick(), shown(save.path()));
                self.tell(format_args!(
                    "saved tick {tick} in {path}; --load starts a match from it"
                ));
            }
        }
        closed.map_or_else(|| self.report_end(round_trip), |reason| self.report_close(&reason))
    }

    /// Until the last tick has a verdict, or else why the connection closed.
    fn play(
        &mut self,
        link: &mut RelayLink,
        is_stopped: &AtomicBool,
    ) -> Result<Option<Reason>, Failure> {
        loop {
            link.receive(self.clock.elapsed(), &mut self.client);
            let closed = self.take_events()?;
            if self.client.status().agreed_tick >= Some(self.last_tick) {
                return Ok(None);
            } else if closed.is_some() {
                return Ok(closed);
            } else if is_stopped.load(Ordering::Relaxed) {
                return Ok(Some(Reason::Left));
            }
            let wait = self.step_due_ticks();
            if let Err(refusal) = self.script.send(&mut self.client) {
                return Err(Failure::new(format!("an order cannot be sent: {refusal}")));
            }
            link.send(self.clock.elapsed(), &mut self.client);
            link.wait(wait);
        }
    }

    /// Returns how long it may then wait.
    fn step_due_ticks(&mut self) -> Duration {
        let (start, steps_before) = (self.clock.elapsed(), self.stepped.0);
        let mut now = start;
        while self.tick() < self.last_tick && self.client.step(now) {
            let before = std::mem::replace(&mut now, self.clock.elapsed());
            self.stepped = (self.stepped.0 + 1, self.stepped.1 + (now - before));
            if now - start > LONGEST_FRAME {
                return Duration::ZERO;
            }
        }
        if self.stepped.0 > steps_before {
            self.bar.set_position(self.tick().into());
            if self.arguments.prediction_ticks > 0 {
                let player = self.client.players().next().unwrap_or(Player::NOBODY);
                self.client.take_frame(player);
            }
        }
        if self.client.status().ticks_behind > 0 { SHORT_WAIT } else { LONGEST_FRAME }
    }

    fn tick(&self) -> u32 {
        self.client.simulation().map_or(0, |world| world.tick())
    }

    fn tell(&self, line: impl std::fmt::Display) {
        self.bar.suspend(|| progress::tell(line));
    }

    fn take_events(&mut self) -> Result<Option<Reason>, Failure> {
        while let Some(event) = self.client.poll_event() {
            match event {
                ClientEvent::Seated(player, Some(token)) => {
                    if self.tokens.of(player).is_some_and(|kept| kept != token) {
                        self.tell("this is a new match: the token on file was of another");
                    }
                    self.tokens.keep(player, token)?;
                }
                ClientEvent::Loaded(tick) if tick > self.last_tick && self.stepped.0 == 0 => {
                    let last = self.last_tick;
                    return Err(Failure::new(format!(
                        "the match is on tick {tick}, past tick {last}"
                    )));
                }
                ClientEvent::SeatsChanged => self.on_seats(),
                ClientEvent::Loaded(0) if self.offered.is_some_and(|(tick, _)| tick > 0) => {
                    return Err(Failure::new(
                        "another client came first and offered a new match; give it --load too",
                    ));
                }
                ClientEvent::Loaded(tick) => self.on_loaded(tick),
                ClientEvent::Waiting(players) if !players.is_empty() => {
                    self.bar.set_message(format!("(last waited for {})", name_all(players)));
                }
                ClientEvent::Desync(desync, state) => self.on_desync(&desync, state.as_deref()),
                ClientEvent::Spectators(count) => self.tell(format_args!("spectators: {count}")),
                ClientEvent::Interrupted(reason) => {
                    self.is_interrupted = true;
                    self.tell(format_args!("interrupted after tick {}: {reason}", self.tick()));
                }
                ClientEvent::BotFailed(player, cause) => {
                    return Err(Failure::new(format!("player {}'s bot: {cause}", player.0)));
                }
                ClientEvent::Closed(reason) => return Ok(Some(reason)),
                _ => {}
            }
        }
        Ok(None)
    }

    fn on_seats(&mut self) {
        if std::mem::replace(&mut self.is_admitted, true) {
            return;
        }
        let seats = (1..).map(Player).zip(self.client.seats());
        let empty: Vec<_> = seats.filter(|(_, seat)| !seat.1).map(|(player, _)| player).collect();
        let lacking = (!empty.is_empty()).then(|| format!("; not there: {}", name_all(empty)));
        let own = if self.arguments.referee {
            "the referee".to_owned()
        } else {
            name_all(self.client.players())
        };
        self.tell(format_args!("joined as {own}{}", lacking.unwrap_or_default()));
    }

    fn on_loaded(&mut self, tick: u32) {
        self.script.on_loaded(tick, &self.client);
        let Some(world) = self.client.simulation() else { return };
        let offered = self.offered.take();
        if std::mem::take(&mut self.is_interrupted) && self.stepped.0 > 0 {
            return self.tell(format_args!("play goes on after tick {tick}"));
        } else if offered == Some((world.tick(), world.hash())) {
            return self.tell(format_args!("starting from the snapshot of tick {tick}"));
        } else if tick > 0 {
            self.tell(format_args!("going on from a peer's state of tick {tick}"));
        }
        if offered.is_some() {
            self.tell("playing the host's match, which is not this client's snapshot");
        } else if self.stepped.0 == 0 && world.view().setup() != self.plan.setup() {
            self.tell("playing the host's seed, map and units, which are not this scenario's");
        }
    }

    fn on_desync(&mut self, desync: &Desync, bundle: Option<&SavedSnapshot>) {
        let (tick, wrong) = (desync.tick, name_all(desync.minority.iter().copied()));
        self.diverged_at.get_or_insert(tick);
        let verdict = match desync.evidence {
            Some(Evidence::Recomputation) => {
                format!("{wrong} got another result on computing it again")
            }
            Some(Evidence::Referee) => format!("{wrong} overruled by the referee"),
            Some(_) => format!("{wrong} outvoted"),
            None if desync.minority.is_empty() => {
                self.unresolved_at.get_or_insert(tick);
                "unresolved, as nothing shows who is wrong; each plays on in its own world"
                    .to_owned()
            }
            None => format!("{wrong} refused, in a tie that went to the lowest seat"),
        };
        self.tell(format_args!("desync on tick {tick}: {verdict}"));
        // The match matters more than its bundle.
        self.tell(match bundle.map(|bundle| self.write_bundle(bundle)) {
            Some(Ok(path)) => {
                format!("wrote {}; `samestep diff` it with another peer's", shown(&path))
            }
            Some(Err(failure)) => format!("no bundle: {failure}"),
            None => "no bundle: this client does not have that tick's state".to_owned(),
        });
    }

    fn write_bundle(&self, bundle: &SavedSnapshot) -> Result<PathBuf, Failure> {
        let owner = match self.client.players().next() {
            Some(player) => format!("player-{}", player.0),
            None if self.arguments.referee => "referee".to_owned(),
            None => "spectator".to_owned(),
        };
        let folder = &self.arguments.bundles;
        fs::create_dir_all(folder).map_err(|error| Failure::in_file(folder, error))?;
        let path =
            free_name(folder, &format!("desync-{}-{owner}", bundle.tick()), "bundle", |_| false);
        Claims::default().claim(&path, SNAPSHOT)?.write(&bundle.to_bytes()).map(|()| path)
    }

    fn report_end(&self, round_trip: Duration) -> Outcome {
        let world =
            self.client.simulation().ok_or_else(|| Failure::new("the match never began"))?;
        let (mut result, status) =
            (summary(world, self.stepped.0, self.stepped.1), self.client.status());
        result["ok"] = self.diverged_at.is_none().into();
        result["diverged_at"] = self.diverged_at.into();
        result["unresolved_at"] = self.unresolved_at.into();
        result["stalls"] = status.stalls.into();
        result["rollbacks"] = status.rollbacks.into();
        result["round_trip_ms"] = (round_trip.as_millis() as u64).into();
        self.arguments.format.print_fields(&result)?;
        Ok(if self.diverged_at.is_some() { Verdict::Differs } else { Verdict::Fine })
    }

    fn report_close(&self, reason: &Reason) -> Outcome {
        let Arguments { address, format, .. } = self.arguments;
        let text = reason.to_string();
        self.tell(match (reason, self.is_admitted) {
            (_, true) => format!("disconnected after tick {}: {text}", self.tick()),
            (Reason::TimedOut, _) => format!("no answer from a relay at {address}"),
            (Reason::Mismatch(_), _) => {
                format!("refused, as the host's game differs:\n  {}", text.replace('\n', "\n  "))
            }
            _ => format!("refused: {text}"),
        });
        if format.json {
            let differences = if let Reason::Mismatch(all) = reason { &all[..] } else { &[] };
            let differences = manifest_differences(differences);
            print(json!({
                "ok": false,
                "closed": text,
                "differences": differences,
                "diverged_at": self.diverged_at,
            }))?;
        }
        Ok(Verdict::Differs)
    }
}

fn name_all(players: impl IntoIterator<Item = Player>) -> String {
    let numbers: Vec<_> = players.into_iter().map(|player| player.0.to_string()).collect();
    match numbers.len() {
        0 => "a spectator".to_owned(),
        1 => format!("player {}", numbers[0]),
        _ => format!("players {}", numbers.join(", ")),
    }
}
