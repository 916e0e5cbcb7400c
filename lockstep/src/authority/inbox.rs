//! What clients say. An error closes the connection that said it.

use std::time::Duration;

use samestep_core::{IssuedCommand, MAX_PLAYERS, Player};

use super::{Authority, Connection, Phase, SeatState, Stage};
use crate::Reason;
use crate::limits::{
    MAX_COMMAND_BYTES, MAX_HELLO_BYTES, MAX_INPUT_DELAY_TICKS, MAX_VALUE_BYTES, SPEED_PERCENT,
};
use crate::wire::{Down, MAX_MESSAGE_BYTES, Pace, Request, ToAuthority, Up};

/// A command, with room for its envelope.
const MAX_LIVE_BYTES: usize = MAX_COMMAND_BYTES + 16;

impl Authority {
    pub(super) fn read(&mut self, now: Duration, from: Connection) -> Result<(), Reason> {
        while let Some(peer) = self.peers.get_mut(&from) {
            let may_upload = matches!(peer.stage, Stage::Offering(_))
                || !peer.owed_states.is_empty()
                || self.recording.awaits(from);
            let limit = if may_upload { MAX_MESSAGE_BYTES } else { MAX_HELLO_BYTES };
            if let Some(message) = peer.link.next_control(limit)? {
                self.on_control(now, from, message)?;
            } else if let Some(message) = peer.link.next_live(MAX_LIVE_BYTES)? {
                Reason::unless(peer.is_admitted(), "input before the handshake")?;
                self.on_live(now, from, message)?;
            } else {
                break;
            }
        }
        Ok(())
    }

    fn on_control(
        &mut self,
        now: Duration,
        from: Connection,
        message: ToAuthority,
    ) -> Result<(), Reason> {
        match message {
            // A client's own words reach the log only where they explain something, and escaped.
            ToAuthority::Goodbye(Reason::Simulation(cause)) => {
                Err(Reason::Simulation(cause.escape_debug().take(500).collect()))
            }
            ToAuthority::Goodbye(_) => Err(Reason::Left),
            ToAuthority::Hello(hello) => {
                Reason::unless(matches!(self.peer(from).stage, Stage::Greeting), "a second hello")?;
                Reason::within(hello.claims.len(), MAX_PLAYERS, "seats")?;
                self.enter(now, from, Stage::Queued(hello));
                Ok(())
            }
            ToAuthority::Offer(terms, origin) => self.accept_offer(now, from, terms, origin),
            ToAuthority::State(tick, state) => self.pass_state_on(now, from, tick, state),
            ToAuthority::ReplayHeader(header) => self.recording.accept(from, header),
        }
    }

    fn on_live(&mut self, now: Duration, from: Connection, message: Up) -> Result<(), Reason> {
        let closed = self.log.closed();
        let peer = self.peer(from);
        let tick = peer.ready.max(closed) + 1;
        match message {
            Up::Hash(hash) if matches!(peer.stage, Stage::Playing) => {
                let is_sent = Some(peer.unchecked + peer.hashes.len() as u32) <= peer.fed;
                Reason::unless(is_sent, "a hash of a tick that has not been closed")?;
                peer.hashes.push_back(hash);
                peer.deadline = None;
            }
            // It comes from a world that is about to be replaced.
            Up::Hash(_) => {}
            Up::Ready(ready) => {
                let ahead = ready.saturating_sub(closed) as usize;
                Reason::within(ahead, MAX_INPUT_DELAY_TICKS as usize, "ticks of input delay")?;
                peer.ready = peer.ready.max(ready);
            }
            Up::Command(bytes) => {
                let command = IssuedCommand::read_bytes(&bytes).map_err(Reason::malformed)?;
                Reason::unless(self.phase != Phase::Lobby, "a command before the start")?;
                if let Some(seat) = self.own_seat(from, command.player.0)? {
                    seat.queue_command(tick, bytes.len(), command)?;
                }
            }
            Up::Held(player, input) => {
                Reason::within(input.len(), MAX_VALUE_BYTES, "the bytes in a held input")?;
                if let Some(seat) = self.own_seat(from, player)? {
                    seat.queue_held(tick, input);
                }
            }
            Up::Loaded(is_right) => self.on_loaded(now, from, is_right)?,
            Up::Request(request) => {
                peer.requests.spend(now, "requests")?;
                self.on_request(now, from, request)?;
            }
        }
        Ok(())
    }

    /// `None` for a seat that the connection has lost, which it may not know yet.
    fn own_seat(&mut self, from: Connection, player: u8) -> Result<Option<&mut SeatState>, Reason> {
        if self.peer(from).ever_held.unbounded_shr(player.into()) & 1 == 0 {
            return Err(Reason::ForgedIssuer(player));
        }
        Ok(self.seat(player).filter(|seat| seat.holder == Some(from)))
    }

    /// A request that is not, or no longer, the sender's to make is ignored.
    fn on_request(
        &mut self,
        now: Duration,
        from: Connection,
        request: Request,
    ) -> Result<(), Reason> {
        let is_host = self.host == Some(from);
        let is_playing =
            self.seats.iter().any(|seat| seat.holder == Some(from) && !seat.has_surrendered);
        let has_begun = self.phase != Phase::Lobby;
        match request {
            Request::Choose(player, choice) if !has_begun && !self.terms.is_snapshot => {
                Reason::within(choice.1.len(), MAX_VALUE_BYTES, "the bytes in a seat")?;
                if let Some(seat) = self.own_seat(from, player)? {
                    seat.choice = Some(choice);
                    self.seats_changed = true;
                }
            }
            Request::Start if is_host => self.start(now),
            Request::Pause(is_paused) if is_host || is_playing => {
                self.set_pace(now, Pace { is_paused, ..self.pace });
            }
            Request::Speed(speed_percent) if is_host => {
                Reason::unless(SPEED_PERCENT.contains(&speed_percent), "an impossible speed")?;
                self.set_pace(now, Pace { speed_percent, ..self.pace });
            }
            Request::Surrender(player) if has_begun => {
                if let Some(seat) = self.own_seat(from, player)? {
                    seat.has_surrendered = true;
                }
            }
            Request::Drop(player) if is_host => {
                let is_others = |seat: &&mut SeatState| seat.holder != Some(from) || seat.is_lent;
                let Some(seat) = self.seat(player).filter(is_others) else { return Ok(()) };
                // Even if its owner is away, or leaving first would be a way back in.
                seat.token = None;
                if let Some(holder) = seat.holder.filter(|_| !seat.is_lent) {
                    let held = self.seats.iter_mut().filter(|seat| seat.holder == Some(holder));
                    held.filter(|seat| !seat.is_lent).for_each(|seat| seat.token = None);
                    self.close(holder, Reason::Dropped);
                }
            }
            Request::TakeOver(player) if is_host && has_begun => {
                if let Some(seat) = self.seat(player).filter(|seat| seat.holder.is_none()) {
                    seat.is_lent = true;
                    self.grant(from, Player(player), None, true);
                }
            }
            _ => {}
        }
        Ok(())
    }

    fn set_pace(&mut self, now: Duration, pace: Pace) {
        if pace != self.pace {
            self.pace = Pace { tick: self.log.closed(), ..pace };
            self.next_close = self.next_close.clamp(now, now + pace.period(self.terms.tick_rate));
            self.broadcast(&Down::Pace(self.pace));
        }
    }
}
