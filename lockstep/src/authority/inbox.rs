//! Handles messages from clients. An error closes the connection that sent the message.

use std::time::Duration;

use samestep_core::MAX_PLAYERS;

use super::{Authority, Connection, Phase, SeatState, Stage};
use crate::limits::{MAX_COMMAND_BYTES, MAX_HELLO_BYTES, MAX_INPUT_DELAY_TICKS, MAX_VALUE_BYTES};
use crate::reason::Reason;
use crate::wire::{Account, MAX_MESSAGE_BYTES, Packed, ToAuthority, Up, command_bytes};

/// A command, with room for its envelope.
const MAX_LIVE_BYTES: usize = MAX_COMMAND_BYTES + 32;

impl Authority {
    pub(super) fn read(&mut self, now: Duration, from: Connection) -> Result<(), Reason> {
        while let Some(peer) = self.peers.get_mut(&from) {
            let may_upload = matches!(peer.stage, Stage::Offering(_))
                || matches!(&self.phase, Phase::Gathering(all) if all.supplier == Some(from))
                || self.recording.awaits(from);
            let limit = if may_upload { MAX_MESSAGE_BYTES } else { MAX_HELLO_BYTES };
            if let Some(message) = peer.link.next_control(limit)? {
                self.on_control(now, from, message)?;
            } else if let Some(message) = peer.link.next_live(MAX_LIVE_BYTES)? {
                match peer.is_admitted() {
                    true => self.on_live(now, from, message)?,
                    // Allowed if it was sent to a lobby that has since been replaced by a resumed
                    // match.
                    false => Reason::unless(peer.ever_held != 0, "input before the handshake")?,
                }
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
            // A client's own text is logged only where it explains a failure, and is escaped.
            ToAuthority::Goodbye(Reason::Simulation(cause)) => {
                Err(Reason::Simulation(cause.escape_debug().take(500).collect()))
            }
            ToAuthority::Goodbye(_) => Err(Reason::Left),
            ToAuthority::Hello(hello) => {
                Reason::unless(matches!(self.peer(from).stage, Stage::Greeting), "a second hello")?;
                Reason::within(hello.claims.len(), MAX_PLAYERS, "seats")?;
                hello.account.as_ref().map_or(Ok(()), Account::check)?;
                let deadline = now.checked_add(self.options.timeout);
                self.peer(from).queue(hello, deadline);
                Ok(())
            }
            ToAuthority::Offer(terms, origin) => self.accept_offer(now, from, terms, origin),
            ToAuthority::State { request, total, piece } => {
                self.accept_piece(from, (request, total), &piece)
            }
            ToAuthority::ReplayHeader(header) => self.recording.accept(from, header),
            ToAuthority::Ticks(ticks) => self.accept_ticks(now, from, &ticks),
        }
    }

    fn on_live(&mut self, now: Duration, from: Connection, message: Up) -> Result<(), Reason> {
        let closed = self.log.closed();
        let peer = self.peer(from);
        let tick = peer.ready.max(closed) + 1;
        match message {
            Up::Hash(hash) if peer.is_playing() => {
                Reason::unless(
                    peer.unhashed() <= closed,
                    "a hash of a tick that has not been closed",
                )?;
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
            Up::Command(packed) => self.on_command(now, from, tick, &packed)?,
            Up::Held(player, undoes, input) => {
                Reason::within(input.len(), MAX_VALUE_BYTES, "the bytes in a held input")?;
                if let Some(seat) = self.own_seat(from, player)? {
                    seat.queue_held(tick, undoes, input);
                }
            }
            Up::Loaded(is_right) => self.on_loaded(from, is_right)?,
            Up::Again { tick, first, second } => self.on_recomputed(from, tick, [first, second]),
            Up::Request(request) => {
                peer.requests.spend(now, "requests")?;
                self.on_request(now, from, request)?;
            }
        }
        Ok(())
    }

    fn on_command(
        &mut self,
        now: Duration,
        from: Connection,
        tick: u32,
        packed: &Packed,
    ) -> Result<(), Reason> {
        Reason::unless(self.charter.is_some(), "a command before the start")?;
        let peer = self.peer(from);
        let spend = |count| peer.entities.spend_many(now, count, "entities in commands");
        let commands = peer.selections_up.unpack(packed, spend)?.commands;
        let [command] = commands.try_into().map_err(|_| Reason::malformed("not one command"))?;
        let bytes = command_bytes(&command);
        Reason::within(bytes, MAX_COMMAND_BYTES, "the bytes in a command")?;
        let seat = self.own_seat(from, command.player.0)?;
        seat.map_or(Ok(()), |seat| seat.queue_command(tick, bytes, command))
    }

    /// `None` for a seat that the connection has lost, which it may not know yet.
    pub(super) fn own_seat(
        &mut self,
        from: Connection,
        player: u8,
    ) -> Result<Option<&mut SeatState>, Reason> {
        if self.peer(from).ever_held.unbounded_shr(player.into()) & 1 == 0 {
            return Err(Reason::ForgedIssuer(player));
        }
        Ok(self.seat(player).filter(|seat| seat.holder == Some(from)))
    }
}
