//! What the relay counts, and Prometheus's text form of it.

use std::collections::BTreeMap;
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use samestep_lockstep::quic::{Lateness, RelayEvent, RelayStats};
use samestep_lockstep::{AuthorityEvent, Reason};

/// A relay whose loop has not run for this long is stuck.
const LONGEST_TURN: Duration = Duration::from_secs(5);

#[derive(Default)]
pub(super) struct Metrics(Mutex<Figures>);

#[derive(Clone, Default)]
pub(super) struct Figures {
    relay: RelayStats,
    last_turn: Option<Instant>,
    closed: BTreeMap<&'static str, u64>,
    desyncs: u64,
    pub(super) max_memory_bytes: usize,
    pub(super) is_draining: bool,
    pub(super) failed_recordings: u64,
    pub(super) lost_log_lines: u64,
}

impl Metrics {
    pub(super) fn lock(&self) -> MutexGuard<'_, Figures> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// A word for the kind of reason, with none of a peer's text.
pub(super) fn cause(reason: &Reason) -> &'static str {
    match reason {
        Reason::Left | Reason::Dropped | Reason::Replaced => "left",
        Reason::Version { .. } | Reason::Mismatch(_) | Reason::LocalProfile => "mismatch",
        Reason::Password | Reason::Token(_) | Reason::NotAllowed(_) => "credentials",
        Reason::NoMatch
        | Reason::Full
        | Reason::Seat(_)
        | Reason::NoSuchSeat(_)
        | Reason::OtherMatch
        | Reason::NoState => "no_seat",
        Reason::Malformed(_) | Reason::ForgedIssuer(_) => "malformed",
        Reason::Limit(_) => "limit",
        Reason::Handshake => "handshake",
        Reason::TimedOut => "timeout",
        Reason::NotReading => "not_reading",
        Reason::Desync(_) | Reason::Forked => "desync",
        Reason::Transport(_) => "transport",
        _ => "other",
    }
}

impl Figures {
    pub(super) fn note_turn(&mut self, relay: RelayStats) {
        (self.relay, self.last_turn) = (relay, Some(Instant::now()));
    }

    pub(super) fn count(&mut self, event: &RelayEvent) {
        match event {
            RelayEvent::Refused(_, reason)
            | RelayEvent::Match(_, _, AuthorityEvent::Closed(_, reason)) => {
                *self.closed.entry(cause(reason)).or_default() += 1;
            }
            RelayEvent::Match(_, _, AuthorityEvent::Desync(_)) => self.desyncs += 1,
            _ => {}
        }
    }

    /// Why the relay should not be sent new matches, if it is unhealthy.
    pub(super) fn unhealthy_reason(&self) -> Option<&'static str> {
        let is_stuck = self.last_turn.is_some_and(|turn| turn.elapsed() > LONGEST_TURN);
        is_stuck.then_some("stuck").or(self.is_draining.then_some("draining"))
    }

    pub(super) fn to_text(&self) -> String {
        let relay = &self.relay;
        let plain = [
            ("matches", "Matches, lobbies included.", relay.matches as u64),
            ("connections", "Connections, in any stage.", relay.connections as u64),
            ("handshakes", "Connections that have not named a match.", relay.handshakes as u64),
            ("draining", "1 after SIGTERM.", self.is_draining.into()),
            ("memory_bytes", "What counts against the memory cap.", relay.memory_bytes as u64),
            (
                "max_memory_bytes",
                "The cap, less the recordings' part.",
                self.max_memory_bytes as u64,
            ),
            ("evicted_matches_total", "Matches ended for their memory.", relay.evicted_matches),
            ("panics_total", "Matches ended by a panic.", relay.panics),
            ("refused_tickets_total", "Connections without a valid ticket.", relay.refused_tickets),
            ("failed_sends_total", "Packets that the system refused.", relay.failed_sends),
            ("opened_matches_total", "Matches opened.", relay.opened_matches),
            ("ticks_total", "Ticks closed.", relay.ticks),
            ("received_bytes_total", "UDP payload received.", relay.received_bytes),
            ("sent_bytes_total", "UDP payload sent.", relay.sent_bytes),
            ("desyncs_total", "Verdicts of a desync.", self.desyncs),
            ("failed_recordings_total", "Replays that were given up.", self.failed_recordings),
            ("lost_log_lines_total", "Lines that the log had no room for.", self.lost_log_lines),
        ];
        let plain = plain.map(|(name, help, value)| {
            let kind = if name.ends_with("_total") { "counter" } else { "gauge" };
            family(name, kind, help, [format!(" {value}")])
        });
        let closed = self.closed.iter().map(|(cause, sum)| format!("{{cause=\"{cause}\"}} {sum}"));
        let closed = family("closed_connections_total", "counter", "Connections closed.", closed);
        plain.concat() + &closed + &histogram(&relay.lateness)
    }
}

/// Each sample is what follows the family's name on its line.
fn family(name: &str, kind: &str, help: &str, samples: impl IntoIterator<Item = String>) -> String {
    let name = format!("samestep_relay_{name}");
    let heading = format!("# HELP {name} {help}\n# TYPE {name} {kind}\n");
    samples.into_iter().fold(heading, |text, sample| format!("{text}{name}{sample}\n"))
}

fn histogram(lateness: &Lateness) -> String {
    let bounds = lateness.buckets().map(|(bound, ticks)| (bound.as_secs_f64().to_string(), ticks));
    let bounds = bounds.chain([("+Inf".to_owned(), lateness.count())]);
    let buckets = bounds.map(|(bound, ticks)| format!("_bucket{{le=\"{bound}\"}} {ticks}"));
    let totals =
        [format!("_sum {}", lateness.sum().as_secs_f64()), format!("_count {}", lateness.count())];
    let help = "From when a tick was due until it was sent.";
    family("tick_lateness_seconds", "histogram", help, buckets.chain(totals))
}
