//! What the authority says.

use samestep_core::{DesyncNotes, Player, ReplayHeader, SavedSnapshot, TickInput};

use super::{Arrival, Client};
use crate::limits::{MAX_LAG_TICKS, MAX_STATE_BYTES};
use crate::wire::{Down, MAX_MESSAGE_BYTES, ToAuthority, ToClient};
use crate::{ClientEvent, Desync, Reason};

impl Client {
    pub(super) fn read(&mut self) -> Result<(), Reason> {
        while let Some(link) = &mut self.link {
            if let Some(message) = link.next_control(MAX_MESSAGE_BYTES)? {
                self.on_control(message)?;
            } else if let Some(message) = link.next_live(MAX_MESSAGE_BYTES)? {
                self.on_live(message)?;
            } else {
                break;
            }
            self.restart_if_ready()?;
        }
        Ok(())
    }

    fn reply(&mut self, message: &ToAuthority) {
        if let Some(link) = &mut self.link {
            link.send_control(message);
        }
    }

    fn on_control(&mut self, message: ToClient) -> Result<(), Reason> {
        match message {
            ToClient::Goodbye(reason) => return Err(reason),
            ToClient::OfferWanted => self.reply(&self.offer()?),
            ToClient::Welcome(terms, origin) => self.on_welcome(terms, &origin)?,
            ToClient::Grant { player, token, last_sequence, was_lent } => {
                self.on_grant(Player(player), token, last_sequence, was_lent);
            }
            ToClient::Revoke(player) => {
                self.own.remove(&Player(player));
                self.report(ClientEvent::Unseated(Player(player)));
            }
            ToClient::Seats { seats, is_host } => self.on_seats(seats, is_host),
            ToClient::Start => self.on_start()?,
            ToClient::StartRecorded => self.on_start().map(|()| self.upload_replay_header())?,
            ToClient::State(tick, bytes) => self.received_state = Some((tick, bytes)),
            ToClient::Desync(desync) => self.on_desync(desync),
        }
        Ok(())
    }

    fn on_live(&mut self, message: Down) -> Result<(), Reason> {
        match message {
            Down::Tick(bytes) => {
                Reason::within(self.arrivals.len(), 2 * MAX_LAG_TICKS as usize, "ticks behind")?;
                let input = match bytes.is_empty() {
                    true => TickInput::default(),
                    false => TickInput::read_bytes(&bytes).map_err(Reason::malformed)?,
                };
                self.retire(&input);
                self.arrivals.push_back(Arrival { at: self.now, input });
            }
            Down::Agreed(tick) => {
                self.agreed_tick = Some(tick);
                if let Some(world) = &mut self.world {
                    world.history.forget_before(tick.saturating_sub(self.hindsight_ticks));
                }
            }
            Down::Pace(pace) => {
                Reason::within(self.coming_paces.len(), 1 << 16, "changes of pace")?;
                self.coming_paces.push_back(pace);
            }
            Down::Waiting(players) => self.report(ClientEvent::Waiting(players)),
            Down::Desync(desync) => self.on_desync(desync),
            Down::StateWanted(tick) => {
                let bytes = self.state_at(tick).map(|state| state.to_bytes());
                let bytes = bytes.filter(|bytes| bytes.len() <= MAX_STATE_BYTES);
                self.reply(&ToAuthority::State(tick, bytes.unwrap_or_default()));
            }
            Down::Restart(tick, hash) => {
                self.arrivals.clear();
                (self.is_in_step, self.awaited_state) = (false, Some((tick, hash)));
            }
        }
        Ok(())
    }

    fn upload_replay_header(&mut self) {
        let header = self.simulation().and_then(|world| ReplayHeader::new(world).ok());
        let bytes = header.map(|header| header.to_bytes());
        let bytes = bytes.filter(|bytes| bytes.len() <= MAX_STATE_BYTES);
        self.reply(&ToAuthority::ReplayHeader(bytes.unwrap_or_default()));
    }

    fn on_desync(&mut self, desync: Desync) {
        let bundle = self.bundle(&desync).map(Box::new);
        self.report(ClientEvent::Desync(desync, bundle));
    }

    fn bundle(&self, desync: &Desync) -> Option<SavedSnapshot> {
        let mut state = self.state_at(desync.tick)?;
        let mut notes = DesyncNotes::default();
        (notes.seats, notes.minority) = (self.players().collect(), desync.minority.clone());
        notes.was_tie = desync.was_tie;
        let ran = self.world.as_ref()?.history.input_of(desync.tick);
        if let Some((input, agreed)) =
            ran.and_then(|input| Some((input, self.state_at(desync.tick - 1)?)))
        {
            // The state alone still names the entity and the field.
            _ = notes.set_lead_up(agreed, input, state.hash());
        }
        state.set_desync_notes(notes);
        Some(state)
    }

    pub(crate) fn state_at(&self, tick: u32) -> Option<SavedSnapshot> {
        self.world.as_ref()?.history.state_at(tick)
    }
}
