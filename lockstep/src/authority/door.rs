//! Who may join, in which seat, and the start of the match.

use std::time::Duration;

use samestep_core::config::{Manifest, Refusal};
use samestep_core::{MAX_PLAYERS, Player};

use super::{Authority, Connection, Log, Phase, Reference, SeatState, Stage};
use crate::limits::{MAX_SPECTATORS, MAX_STATE_BYTES, MAX_VALUE_BYTES, TRANSFER_TIMEOUT};
use crate::wire::{Down, Hello, Pace, Terms, ToClient};
use crate::{AuthorityEvent, Reason, Token};

impl Authority {
    pub(super) fn open_door(&mut self, now: Duration) {
        while let Some((connection, hello)) = self.next_in_queue() {
            let outcome = match self.reference {
                Some(_) => self.admit(now, connection, hello),
                None => self.ask_for_offer(now, connection, hello),
            };
            if let Err(reason) = outcome {
                self.close(connection, reason);
            }
        }
        let is_full = self.seats.iter().all(|seat| seat.holder.is_some());
        if self.reference.is_some() && self.terms.starts_when_full && is_full {
            self.start(now);
        }
    }

    fn next_in_queue(&mut self) -> Option<(Connection, Hello)> {
        if self.peers.values().any(|peer| matches!(peer.stage, Stage::Offering(_))) {
            return None;
        }
        let mut peers = self.peers.iter_mut();
        let (&connection, peer) = peers.find(|(_, peer)| matches!(peer.stage, Stage::Queued(_)))?;
        match std::mem::replace(&mut peer.stage, Stage::Greeting) {
            Stage::Queued(hello) => Some((connection, hello)),
            _ => None,
        }
    }

    fn ask_for_offer(
        &mut self,
        now: Duration,
        from: Connection,
        hello: Hello,
    ) -> Result<(), Reason> {
        if !hello.can_host {
            return Err(Reason::NoMatch);
        }
        self.peer(from).link.send_control(&ToClient::OfferWanted);
        self.enter(now, from, Stage::Offering(hello));
        Ok(())
    }

    pub(super) fn accept_offer(
        &mut self,
        now: Duration,
        from: Connection,
        terms: Terms,
        origin: Vec<u8>,
    ) -> Result<(), Reason> {
        let Stage::Offering(hello) = std::mem::replace(&mut self.peer(from).stage, Stage::Greeting)
        else {
            return Err(Reason::malformed("an offer that was not asked for"));
        };
        Reason::unless((1..=MAX_PLAYERS).contains(&terms.surrendered.len()), "1 to 16 seats")?;
        Reason::unless((1..=10_000).contains(&terms.tick_rate), "an impossible tick rate")?;
        Reason::within(terms.first_tick as usize, i32::MAX as usize, "the first tick")?;
        Reason::within(terms.idle_input.len(), MAX_VALUE_BYTES, "the bytes in a held input")?;
        Reason::within(origin.len(), MAX_STATE_BYTES, "the bytes in a set-up or snapshot")?;
        let manifest = Manifest::from_bytes(&hello.manifest).map_err(Reason::malformed)?;
        self.reference = Some(Reference { manifest, password: hello.password.into(), origin });
        let seats = (1..).map(Player).zip(&terms.surrendered);
        self.seats = seats.map(|(player, &gave_up)| SeatState::new(player, gave_up)).collect();
        self.log = Log::new(terms.first_tick);
        self.pace = Pace { tick: terms.first_tick, ..Pace::NORMAL };
        (self.terms, self.host) = (terms, Some(from));
        self.admit(now, from, hello)
    }

    fn admit(&mut self, now: Duration, from: Connection, hello: Hello) -> Result<(), Reason> {
        let reference = self.reference.as_ref().ok_or(Reason::NoMatch)?;
        // First, so that a stranger learns nothing of the game. The comparison takes constant time.
        if reference.password != hello.password {
            return Err(Reason::Password);
        }
        let manifest = Manifest::from_bytes(&hello.manifest).map_err(Reason::malformed)?;
        reference.manifest.admit(&manifest).map_err(|refusal| match refusal {
            Refusal::Mismatch(differences) => Reason::Mismatch(differences),
            _ => Reason::LocalProfile,
        })?;
        let players = self.find_seats(&hello)?;
        let is_in_lobby = self.phase == Phase::Lobby;
        let origin = if is_in_lobby { reference.origin.clone() } else { Vec::new() };
        let (welcome, pace) = (ToClient::Welcome(self.terms.clone(), origin), self.pace);
        self.peer(from).link.send_control(&welcome);
        self.peer(from).link.send_live(&Down::Pace(pace));
        self.enter(now, from, if is_in_lobby { Stage::Lobby } else { Stage::Stateless });
        for (&player, (_, _, choice)) in players.iter().zip(hello.claims) {
            self.seat_owner(from, player);
            if is_in_lobby && !self.terms.is_snapshot {
                self.seats[usize::from(player.0) - 1].choice = choice;
            }
        }
        self.host = self.host.or(players.first().map(|_| from));
        self.seats_changed = true;
        self.report(AuthorityEvent::Joined(from, players));
        Ok(())
    }

    /// A seat for each claim, or none at all.
    fn find_seats(&self, hello: &Hello) -> Result<Vec<Player>, Reason> {
        let admitted = self.peers.iter().filter(|(_, peer)| peer.is_admitted());
        let spectators = admitted.filter(|(id, _)| self.held_by(**id).next().is_none()).count();
        if hello.claims.is_empty() && spectators >= MAX_SPECTATORS {
            return Err(Reason::Full);
        }
        let mut players: Vec<Player> = Vec::new();
        for (number, token, choice) in &hello.claims {
            let data_bytes = choice.as_ref().map_or(0, |(_, data)| data.len());
            Reason::within(data_bytes, MAX_VALUE_BYTES, "the bytes in a seat")?;
            let is_free = |seat: &SeatState| !seat.is_reserved && seat.holder.is_none();
            let is_named = |seat: &SeatState| hello.claims.iter().any(|one| one.0 == seat.player.0);
            let mut seats = self.seats.iter().filter(|seat| !players.contains(&seat.player));
            let seat = match number {
                0 => seats.find(|seat| is_free(seat) && !is_named(seat)).ok_or(Reason::Full)?,
                _ => seats.find(|seat| seat.player.0 == *number).ok_or(Reason::Seat(*number))?,
            };
            match (token, &seat.token) {
                _ if !seat.is_reserved => {}
                // Hashed, so that the time taken says nothing about the token.
                (Some(given), Some(own)) if blake3::hash(&given.0) == blake3::hash(&own.0) => {}
                (Some(_), _) => return Err(Reason::Token(*number)),
                (None, _) => return Err(Reason::Seat(*number)),
            }
            players.push(seat.player);
        }
        Ok(players)
    }

    fn seat_owner(&mut self, owner: Connection, player: Player) {
        let row = usize::from(player.0) - 1;
        let (token, was_lent) = (self.seats[row].token, self.seats[row].is_lent);
        match self.seats[row].holder {
            Some(holder) if was_lent => {
                self.peer(holder).link.send_control(&ToClient::Revoke(player.0));
            }
            Some(holder) => {
                self.host = self.host.map(|host| if host == holder { owner } else { host });
                self.close(holder, Reason::Replaced);
            }
            None => {}
        }
        let token = token.unwrap_or_else(|| {
            let name = [&owner.0.to_le_bytes()[..], &[player.0]].concat();
            let digest = blake3::keyed_hash(&self.secret, &name);
            Token(std::array::from_fn(|at| digest.as_bytes()[at]))
        });
        let seat = &mut self.seats[row];
        (seat.token, seat.is_reserved, seat.is_lent) = (Some(token), true, false);
        self.grant(owner, player, Some(token), was_lent);
    }

    pub(super) fn grant(
        &mut self,
        to: Connection,
        player: Player,
        token: Option<Token>,
        was_lent: bool,
    ) {
        let seat = &mut self.seats[usize::from(player.0) - 1];
        seat.vacate(false);
        seat.holder = Some(to);
        let last_sequence = seat.last_sequence;
        let peer = self.peer(to);
        peer.ever_held |= 1 << player.0;
        peer.link.send_control(&ToClient::Grant {
            player: player.0,
            token,
            last_sequence,
            was_lent,
        });
        self.seats_changed = true;
    }

    pub(super) fn announce_seats(&mut self) {
        if !std::mem::take(&mut self.seats_changed) {
            return;
        }
        for (&connection, peer) in self.peers.iter_mut().filter(|(_, peer)| peer.is_admitted()) {
            let seats = self.seats.iter().map(|seat| (seat.holder.is_some(), seat.choice.clone()));
            let is_host = self.host == Some(connection);
            peer.link.send_control(&ToClient::Seats { seats: seats.collect(), is_host });
        }
    }

    pub(super) fn start(&mut self, now: Duration) {
        if self.phase != Phase::Lobby || self.seats.iter().all(|seat| seat.holder.is_none()) {
            return;
        }
        self.announce_seats();
        self.phase = Phase::Starting;
        let first_tick = self.terms.first_tick;
        for (&to, peer) in self.peers.iter_mut().filter(|(_, peer)| peer.is_admitted()) {
            peer.link.send_control(&self.recording.start(now, to, self.host == Some(to)));
            (peer.stage, peer.deadline) = (Stage::Playing, Some(now + TRANSFER_TIMEOUT));
            (peer.fed, peer.unchecked) = (Some(first_tick), first_tick);
            (peer.is_caught_up, peer.is_present) = (true, true);
        }
    }
}
