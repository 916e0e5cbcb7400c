//! The events that a client and an authority report.

use std::ffi::c_char;

use samestep_core::Player;
use samestep_lockstep::{AuthorityEvent, ClientEvent, Desync, Evidence, Reason};

use super::options::ss_seat_claim;
use crate::arguments::{c_string, ss_span};
use crate::client::KeptEvent;

/// A client holds `seat`. One that it has taken over has no token.
pub const SS_MATCH_SEATED: u32 = 1;
/// A client has given `seat`, which it had taken over, back to its owner.
pub const SS_MATCH_UNSEATED: u32 = 2;
/// A client's list of seats, or the host, has changed.
pub const SS_MATCH_SEATS_CHANGED: u32 = 3;
/// A client has a world at `tick`, and play continues from it. It is the match's first state, the
/// client's own after a reconnection, or a peer's after a rejoin or a desync.
pub const SS_MATCH_LOADED: u32 = 4;
/// The match was paused or resumed, or its speed changed. `is_paused` and `speed_percent` apply
/// after `tick`.
pub const SS_MATCH_PACE: u32 = 5;
/// The match is waiting for `players`. The list is empty when it continues.
pub const SS_MATCH_WAITING: u32 = 6;
/// Hashes first differed on `tick`, and `evidence` shows `players` to be wrong. See also `was_tie`.
pub const SS_MATCH_DESYNC: u32 = 7;
/// A connection is over, with `reason` and `message`. Send its remaining packets, then close it.
pub const SS_MATCH_CLOSED: u32 = 8;
/// An authority has admitted `connection` to the seats of `players`. A spectator has none.
pub const SS_MATCH_JOINED: u32 = 9;
/// An authority's clients agree on the first hash, and play begins.
pub const SS_MATCH_STARTED: u32 = 10;
/// The bot of the one seat in `players` failed with `message`, and has been removed.
pub const SS_MATCH_BOT_FAILED: u32 = 11;
/// The number of `spectators` has changed.
pub const SS_MATCH_SPECTATORS: u32 = 12;
/// An authority has rebuilt a match from what the clients hold, and goes on after `tick`.
pub const SS_MATCH_RESUMED: u32 = 13;
/// The connection to a relay was lost, with `reason` and `message`, and its link is making a new
/// one. `SS_MATCH_LOADED` follows when play goes on, or `SS_MATCH_CLOSED` when the link gives up.
pub const SS_MATCH_INTERRUPTED: u32 = 14;

/// Nothing shows who is wrong, so the desync is unresolved.
pub const SS_EVIDENCE_NONE: u32 = 0;
/// The players at fault recomputed the tick, and got a different hash.
pub const SS_EVIDENCE_RECOMPUTATION: u32 = 1;
/// A strict majority of all players' machines, absent ones included, disagrees with the players at
/// fault.
pub const SS_EVIDENCE_MAJORITY: u32 = 2;
/// The referee disagrees with the players at fault.
pub const SS_EVIDENCE_REFEREE: u32 = 3;

/// The two ends speak different protocols.
pub const SS_REASON_VERSION: u32 = 1;
/// The manifests differ. The message has a line for each difference.
pub const SS_REASON_MISMATCH: u32 = 2;
/// The game has opted out of lockstep.
pub const SS_REASON_LOCAL_PROFILE: u32 = 3;
/// The password is not the host's.
pub const SS_REASON_PASSWORD: u32 = 4;
/// The first to arrive offered no match.
pub const SS_REASON_NO_MATCH: u32 = 5;
/// There is no room.
pub const SS_REASON_FULL: u32 = 6;
/// That seat is someone else's.
pub const SS_REASON_SEAT: u32 = 7;
/// The token is not that seat's.
pub const SS_REASON_TOKEN: u32 = 8;
/// Input came for a seat that the connection never held.
pub const SS_REASON_FORGED_ISSUER: u32 = 9;
/// The peer broke the protocol.
pub const SS_REASON_MALFORMED: u32 = 10;
/// A stated limit was exceeded.
pub const SS_REASON_LIMIT: u32 = 11;
/// Joining or loading was not finished in time.
pub const SS_REASON_HANDSHAKE: u32 = 12;
/// Nothing has arrived for too long.
pub const SS_REASON_TIMED_OUT: u32 = 13;
/// The peer sends, but acknowledges nothing.
pub const SS_REASON_NOT_READING: u32 = 14;
/// Its owner, or the transport, closed it.
pub const SS_REASON_LEFT: u32 = 15;
/// The host dropped it.
pub const SS_REASON_DROPPED: u32 = 16;
/// Its token was presented on a newer connection.
pub const SS_REASON_REPLACED: u32 = 17;
/// It was shown to be wrong, and was not to be healed.
pub const SS_REASON_DESYNC: u32 = 18;
/// No peer could supply a state with the agreed hash.
pub const SS_REASON_NO_STATE: u32 = 19;
/// The simulation could not be created or stepped.
pub const SS_REASON_SIMULATION: u32 = 20;
/// The transport failed, or a relay turned the connection away.
pub const SS_REASON_TRANSPORT: u32 = 21;
/// The match has fewer seats.
pub const SS_REASON_NO_SUCH_SEAT: u32 = 22;
/// It asked for what the host, or the authority's owner, has not allowed.
pub const SS_REASON_NOT_ALLOWED: u32 = 23;
/// It came to resume its match, and the authority runs a different one.
pub const SS_REASON_OTHER_MATCH: u32 = 24;
/// The match has continued with different ticks from this client's. The client keeps its world. If
/// it reconnects once more, it loads the match's state instead.
pub const SS_REASON_FORKED: u32 = 25;

/// What happened to a client or at an authority. Fields that its kind does not name are zero or
/// empty. Its pointers are valid until the next event is polled.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct ss_match_event {
    /// An `SS_MATCH_` constant. Skip any that you do not know.
    pub kind: u32,
    /// The tick that the event is about.
    pub tick: u32,
    /// Which of an authority's connections.
    pub connection: u64,
    /// One `uint8_t` for each player.
    pub players: ss_span,
    /// The reason in words. Never null.
    pub message: *const c_char,
    /// An `SS_REASON_` constant.
    pub reason: u32,
    /// The game speed.
    pub speed_percent: u32,
    /// A later client can claim the seat with this.
    pub seat: ss_seat_claim,
    /// Whether the match is paused.
    pub is_paused: bool,
    /// Whether the desync is unresolved: there is no evidence, and nobody's state is replaced.
    pub was_tie: bool,
    /// The number of spectators.
    pub spectators: u64,
    /// An `SS_EVIDENCE_` constant.
    pub evidence: u32,
    /// Zero. Later versions may use it.
    pub reserved: [u32; 5],
}

fn code(reason: &Reason) -> u32 {
    match reason {
        Reason::Version { .. } => SS_REASON_VERSION,
        Reason::Mismatch(_) => SS_REASON_MISMATCH,
        Reason::LocalProfile => SS_REASON_LOCAL_PROFILE,
        Reason::Password => SS_REASON_PASSWORD,
        Reason::NoMatch => SS_REASON_NO_MATCH,
        Reason::Full => SS_REASON_FULL,
        Reason::Seat(_) => SS_REASON_SEAT,
        Reason::Token(_) => SS_REASON_TOKEN,
        Reason::ForgedIssuer(_) => SS_REASON_FORGED_ISSUER,
        Reason::Malformed(_) => SS_REASON_MALFORMED,
        Reason::Limit(_) => SS_REASON_LIMIT,
        Reason::Handshake => SS_REASON_HANDSHAKE,
        Reason::TimedOut => SS_REASON_TIMED_OUT,
        Reason::NotReading => SS_REASON_NOT_READING,
        Reason::Left => SS_REASON_LEFT,
        Reason::Dropped => SS_REASON_DROPPED,
        Reason::Replaced => SS_REASON_REPLACED,
        Reason::Desync(_) => SS_REASON_DESYNC,
        Reason::NoState => SS_REASON_NO_STATE,
        Reason::Simulation(_) => SS_REASON_SIMULATION,
        Reason::Transport(_) => SS_REASON_TRANSPORT,
        Reason::NoSuchSeat(_) => SS_REASON_NO_SUCH_SEAT,
        Reason::NotAllowed(_) => SS_REASON_NOT_ALLOWED,
        Reason::OtherMatch => SS_REASON_OTHER_MATCH,
        Reason::Forked => SS_REASON_FORKED,
        _ => 0,
    }
}

impl KeptEvent {
    pub(super) fn of_client(&mut self, event: ClientEvent) -> ss_match_event {
        *self = Self::default();
        match event {
            ClientEvent::Seated(Player(player), token) => {
                let (has_token, token) = (token.is_some(), token.map_or([0; 16], |token| token.0));
                let seat = ss_seat_claim { player, has_token, token };
                ss_match_event { seat, ..self.event(SS_MATCH_SEATED) }
            }
            ClientEvent::Unseated(Player(player)) => {
                let seat = ss_seat_claim { player, ..ss_seat_claim::default() };
                ss_match_event { seat, ..self.event(SS_MATCH_UNSEATED) }
            }
            ClientEvent::SeatsChanged => self.event(SS_MATCH_SEATS_CHANGED),
            ClientEvent::Loaded(tick) => ss_match_event { tick, ..self.event(SS_MATCH_LOADED) },
            ClientEvent::Pace { tick, is_paused, speed_percent, .. } => {
                ss_match_event { tick, is_paused, speed_percent, ..self.event(SS_MATCH_PACE) }
            }
            ClientEvent::Waiting(players) => self.about(SS_MATCH_WAITING, players),
            ClientEvent::Desync(desync, snapshot) => {
                self.snapshot = snapshot;
                self.desync(desync)
            }
            ClientEvent::BotFailed(player, cause) => {
                self.message = c_string(&cause);
                self.about(SS_MATCH_BOT_FAILED, vec![player])
            }
            ClientEvent::Closed(reason) => self.closed(&reason),
            ClientEvent::Interrupted(reason) => {
                ss_match_event { kind: SS_MATCH_INTERRUPTED, ..self.closed(&reason) }
            }
            ClientEvent::Spectators(spectators) => {
                ss_match_event { spectators: spectators.into(), ..self.event(SS_MATCH_SPECTATORS) }
            }
            _ => self.event(0),
        }
    }

    pub(super) fn of_authority(&mut self, event: AuthorityEvent) -> ss_match_event {
        *self = Self::default();
        match event {
            AuthorityEvent::Joined(who, players) => {
                ss_match_event { connection: who.number(), ..self.about(SS_MATCH_JOINED, players) }
            }
            AuthorityEvent::Started => self.event(SS_MATCH_STARTED),
            AuthorityEvent::Resumed(tick) => {
                ss_match_event { tick, ..self.event(SS_MATCH_RESUMED) }
            }
            AuthorityEvent::Waiting(players) => self.about(SS_MATCH_WAITING, players),
            AuthorityEvent::Desync(desync) => self.desync(desync),
            AuthorityEvent::Closed(who, reason) => {
                ss_match_event { connection: who.number(), ..self.closed(&reason) }
            }
            _ => self.event(0),
        }
    }

    fn about(&mut self, kind: u32, players: Vec<Player>) -> ss_match_event {
        self.players = players;
        self.event(kind)
    }

    fn desync(&mut self, desync: Desync) -> ss_match_event {
        let Desync { tick, minority, was_tie, evidence, .. } = desync;
        let evidence = match evidence {
            Some(Evidence::Recomputation) => SS_EVIDENCE_RECOMPUTATION,
            Some(Evidence::Majority) => SS_EVIDENCE_MAJORITY,
            Some(Evidence::Referee) => SS_EVIDENCE_REFEREE,
            _ => SS_EVIDENCE_NONE,
        };
        ss_match_event { tick, was_tie, evidence, ..self.about(SS_MATCH_DESYNC, minority) }
    }

    fn closed(&mut self, reason: &Reason) -> ss_match_event {
        self.message = c_string(&reason.to_string());
        ss_match_event { reason: code(reason), ..self.event(SS_MATCH_CLOSED) }
    }

    fn event(&self, kind: u32) -> ss_match_event {
        ss_match_event {
            kind,
            tick: 0,
            connection: 0,
            players: ss_span::of(&self.players),
            message: self.message.as_ptr(),
            reason: 0,
            speed_percent: 0,
            seat: ss_seat_claim::default(),
            is_paused: false,
            was_tie: false,
            evidence: 0,
            spectators: 0,
            reserved: [0; 5],
        }
    }
}
