//! Handles messages from the authority.

use samestep_core::{DesyncNotes, Player, ReplayHeader, SavedSnapshot, Simulation};

use super::Client;
use crate::events::{ClientEvent, Desync};
use crate::limits::MAX_STATE_BYTES;
use crate::reason::Reason;
use crate::wire::{
    Down, MAX_DESYNCS, MAX_MESSAGE_BYTES, PIECE_BYTES, ToAuthority, ToClient, Up, from_plain,
};

impl Client {
    pub(super) fn read(&mut self) -> Result<(), Reason> {
        while let Some(link) = &mut self.link {
            // The two channels can overtake each other, so live messages wait for the control
            // messages that start play.
            let may_play = self.session.is_admitted && self.origin.is_none();
            if let Some(message) = link.next_control(MAX_MESSAGE_BYTES)? {
                self.on_control(message)?;
            } else if may_play && let Some(message) = link.next_live(MAX_MESSAGE_BYTES)? {
                self.on_live(message)?;
            } else {
                break;
            }
        }
        Ok(())
    }

    pub(super) fn reply(&mut self, message: &ToAuthority) {
        if let Some(link) = &mut self.link {
            link.send_control(message);
        }
    }

    fn on_control(&mut self, message: ToClient) -> Result<(), Reason> {
        match message {
            ToClient::Goodbye(reason) => {
                self.may_discard_ticks |= reason == Reason::Forked;
                return Err(reason);
            }
            ToClient::OfferWanted => self.reply(&self.offer()?),
            ToClient::Lobby(terms, origin) => self.on_lobby(terms, &origin)?,
            ToClient::Welcome(charter) => self.on_welcome(charter),
            ToClient::Grant { player, token, last_sequence, was_lent } => {
                self.on_grant(Player(player), token, last_sequence, was_lent);
            }
            ToClient::Revoke(player) => self.unseat(Player(player)),
            ToClient::Seats { roster, choices, is_host } => self.on_seats(roster, choices, is_host),
            ToClient::Start { charter, lineage, wants_header } => {
                self.on_start(charter, lineage)?;
                if wants_header {
                    self.reply(&replay_header(self.simulation()));
                }
            }
            ToClient::State { tick, hash, total, offset, piece } => {
                self.on_state((tick, hash), total, offset, &piece)?;
            }
            ToClient::Desync(desync) => self.on_desync(desync),
            ToClient::Gathering(players) => self.report(ClientEvent::Waiting(players)),
            ToClient::TicksWanted => self.upload_ticks(),
        }
        Ok(())
    }

    fn on_live(&mut self, message: Down) -> Result<(), Reason> {
        match message {
            Down::Tick(packed) => self.on_tick(&packed)?,
            Down::Agreed { tick, kept_ticks } => {
                // After a reconnection, some ticks are compared again.
                let agreed = *self.agreed_tick.insert(tick.max(self.agreed_tick.unwrap_or(0)));
                let oldest = tick.saturating_sub(kept_ticks.max(self.hindsight_ticks));
                self.world.iter_mut().for_each(|world| world.history.forget(agreed, oldest));
            }
            Down::Pace(pace) => {
                Reason::within(self.coming_paces.len(), 1 << 16, "changes of pace")?;
                self.coming_paces.push_back(pace);
            }
            Down::Waiting(players) => self.report(ClientEvent::Waiting(players)),
            Down::Desync(desync) => self.on_desync(desync),
            Down::StateWanted { request, tick } => self.upload_state(request, tick),
            Down::Resume(resume) => self.on_resume(resume)?,
            Down::Again(tick) => self.compute_again(tick),
            Down::Redo(tick) => {
                let second = self.session.second.take().filter(|second| second.tick() == tick);
                self.offer_to_replace(second);
            }
            Down::HeaderWanted(tick) => self.reply(&replay_header(self.world_at(tick).as_ref())),
        }
        Ok(())
    }

    fn upload_state(&mut self, request: u32, tick: u32) {
        let bytes = self.state_at(tick).map(|state| state.to_bytes());
        let bytes = bytes.filter(|bytes| bytes.len() <= MAX_STATE_BYTES).unwrap_or_default();
        let total = bytes.len();
        for piece in bytes.chunks(PIECE_BYTES).chain(bytes.is_empty().then_some(&[][..])) {
            self.reply(&ToAuthority::State { request, total, piece: piece.to_vec() });
        }
        self.was_busy = true;
    }

    fn compute_again(&mut self, tick: u32) {
        let history = self.world.as_ref().map(|world| &world.history);
        let first = history.and_then(|history| history.hash_of(tick)).map(u64::to_le_bytes);
        let world = history.and_then(|history| history.compute_again(tick));
        let second = world.as_ref().map(|world| world.hash().to_le_bytes());
        // The recomputed state is kept only if it differs from the first.
        self.session.second =
            world.filter(|_| second != first).and_then(|world| world.snapshot().ok());
        self.send(&Up::Again { tick, first, second });
        self.was_busy = true;
    }

    fn on_desync(&mut self, desync: Desync) {
        // A new connection may bring the same verdict again.
        let is_same =
            |known: &Desync| (known.tick, &known.minority) == (desync.tick, &desync.minority);
        if self.desyncs.iter().any(is_same) {
            return;
        }
        self.desyncs.drain(..self.desyncs.len().saturating_sub(MAX_DESYNCS - 1));
        self.desyncs.push_back(desync.clone());
        let is_blamed = self.players().any(|player| desync.minority.contains(&player));
        if !desync.was_tie && (is_blamed || desync.minority.is_empty()) {
            self.disputed_tick.get_or_insert(desync.tick);
        }
        let bundle = self.bundle(&desync).map(Box::new);
        self.report(ClientEvent::Desync(desync, bundle));
        self.was_busy = true;
    }

    fn bundle(&self, desync: &Desync) -> Option<SavedSnapshot> {
        let mut state = self.world_at(desync.tick)?.save().ok()?;
        let mut notes = DesyncNotes::default();
        (notes.seats, notes.minority) = (self.players().collect(), desync.minority.clone());
        notes.was_tie = desync.was_tie;
        if let Some(input) = self.world.as_ref()?.history.input_of(desync.tick)
            && let (Ok(input), Some(agreed)) = (from_plain(input), self.state_at(desync.tick - 1))
        {
            // The state alone still names the entity and the field.
            _ = notes.set_lead_up(agreed, &input, state.hash());
        }
        state.set_desync_notes(notes);
        Some(state)
    }

    fn world_at(&self, tick: u32) -> Option<Simulation> {
        self.world.as_ref()?.history.world_at(tick)
    }

    /// `None` if the state has been dropped, or if recomputing it gives a different hash.
    pub(crate) fn state_at(&self, tick: u32) -> Option<SavedSnapshot> {
        let first = self.world.as_ref()?.history.hash_of(tick)?;
        self.world_at(tick)?.save().ok().filter(|state| state.hash() == first)
    }
}

fn replay_header(world: Option<&Simulation>) -> ToAuthority {
    let bytes =
        world.and_then(|world| ReplayHeader::new(world).ok()).map(|header| header.to_bytes());
    ToAuthority::ReplayHeader(
        bytes.filter(|bytes| bytes.len() <= MAX_STATE_BYTES).unwrap_or_default(),
    )
}
