//! Giving out seats, and telling everyone who is in the match.

use samestep_core::Player;

use super::{Authority, Connection, Peer, SeatState};
use crate::limits::MAX_VALUE_BYTES;
use crate::options::Token;
use crate::reason::Reason;
use crate::wire::{Choice, Hello, Lock, Roster, SeatRecord, ToClient};

impl Authority {
    pub(super) fn seat(&mut self, player: u8) -> Option<&mut SeatState> {
        self.seats.get_mut(usize::from(player).checked_sub(1)?)
    }

    pub(super) fn held_by(&self, connection: Connection) -> impl Iterator<Item = Player> {
        let held = self.seats.iter().filter(move |seat| seat.holder == Some(connection));
        held.map(|seat| seat.player)
    }

    /// The lowest seat that is a connection's own; 0 if it has none.
    pub(super) fn lowest_seat(&self, connection: Connection) -> u8 {
        let own = self.seats.iter().find(|seat| seat.holder == Some(connection) && !seat.is_lent());
        own.map_or(0, |seat| seat.player.0)
    }

    /// The seats that are held, lowest first.
    pub(super) fn held_seats(&self) -> impl Iterator<Item = (Player, Connection, &Peer)> {
        let held = self.seats.iter().filter_map(|seat| Some((seat.player, seat.holder?)));
        held.map(|(player, holder)| (player, holder, &self.peers[&holder]))
    }

    /// A seat for each claim, or none at all.
    pub(super) fn find_seats(
        &self,
        from: Connection,
        hello: &Hello,
    ) -> Result<Vec<Player>, Reason> {
        let allowed = self.peers[&from].rights.seats.as_ref();
        let is_allowed = |seat: &SeatState| allowed.is_none_or(|all| all.contains(&seat.player));
        let mut players: Vec<Player> = Vec::new();
        for &(number, token, ref choice) in &hello.claims {
            let data_bytes = choice.as_ref().map_or(0, |(_, data)| data.len());
            Reason::within(data_bytes, MAX_VALUE_BYTES, "the bytes in a seat")?;
            let is_free =
                |seat: &SeatState| seat.record.lock == Lock::Open && seat.holder.is_none();
            let is_named = |seat: &SeatState| hello.claims.iter().any(|one| one.0 == seat.player.0);
            let mut seats = self.seats.iter().filter(|seat| !players.contains(&seat.player));
            let seat = match number {
                0 => seats.find(|seat| is_free(seat) && is_allowed(seat) && !is_named(seat)),
                _ if usize::from(number) > self.seats.len() => {
                    return Err(Reason::NoSuchSeat(number));
                }
                _ => Some(seats.find(|seat| seat.player.0 == number).ok_or(Reason::Seat(number))?),
            };
            let seat = seat.ok_or(Reason::Full)?;
            match token {
                _ if !is_allowed(seat) => {
                    return Err(Reason::NotAllowed(format!("seat {number} is for someone else")));
                }
                _ if seat.record.lock == Lock::Open => {}
                Some(token) if Lock::of(token) == seat.record.lock => {}
                Some(_) => return Err(Reason::Token(number)),
                None => return Err(Reason::Seat(number)),
            }
            players.push(seat.player);
        }
        Ok(players)
    }

    /// `presented` has been checked, unless the seat is open.
    pub(super) fn seat_owner(
        &mut self,
        owner: Connection,
        player: Player,
        presented: Option<Token>,
    ) {
        let row = usize::from(player.0) - 1;
        let (lock, was_lent) = (self.seats[row].record.lock, self.seats[row].is_lent());
        let has_foreign_token = self.seats[row].has_foreign_token;
        match self.seats[row].holder {
            Some(holder) if was_lent => {
                self.peer(holder).link.send_control(&ToClient::Revoke(player.0));
            }
            Some(holder) => {
                self.host = self.host.map(|host| if host == holder { owner } else { host });
                let runs_authority = self.seats[row].record.runs_authority;
                self.close(holder, Reason::Replaced);
                self.seats[row].record.runs_authority = runs_authority;
            }
            None => {}
        }
        // The client's old match may yet be resumed here, so a lobby lets it keep the token that it
        // brought.
        let is_foreign = lock == Lock::Open && presented.is_some() && self.is_in_lobby();
        self.seats[row].has_foreign_token = is_foreign || has_foreign_token;
        let token = presented.filter(|_| lock != Lock::Open || is_foreign);
        let token = token.unwrap_or_else(|| self.new_token(owner, player));
        let seat = &mut self.seats[row];
        (seat.record.lock, seat.record.lent_to) = (Lock::of(token), None);
        self.grant(owner, player, Some(token), was_lent);
    }

    fn new_token(&self, owner: Connection, player: Player) -> Token {
        Token(self.derive(("token", owner.0, player.0)))
    }

    /// Issues new tokens just before the start, since an earlier host may know the ones that
    /// clients brought.
    pub(super) fn replace_foreign_tokens(&mut self) {
        for row in 0..self.seats.len() {
            let SeatState { player, holder: Some(owner), has_foreign_token: true, .. } =
                self.seats[row]
            else {
                continue;
            };
            let token = self.new_token(owner, player);
            (self.seats[row].record.lock, self.seats[row].has_foreign_token) =
                (Lock::of(token), false);
            self.grant(owner, player, Some(token), false);
        }
    }

    /// Gives a returning client the seats that it had taken over, unless their owners have returned.
    pub(super) fn lend_again(&mut self, borrower: Connection) {
        let seat = self.lowest_seat(borrower);
        let is_its = |loan: &&SeatState| loan.holder.is_none() && loan.record.lent_to == Some(seat);
        if seat != 0 || self.host == Some(borrower) {
            for player in Vec::from_iter(self.seats.iter().filter(is_its).map(|loan| loan.player)) {
                self.grant(borrower, player, None, false);
            }
        }
    }

    pub(super) fn grant(
        &mut self,
        to: Connection,
        player: Player,
        token: Option<Token>,
        was_lent: bool,
    ) {
        let seat = &mut self.seats[usize::from(player.0) - 1];
        seat.vacate(None);
        seat.holder = Some(to);
        let grant = ToClient::Grant {
            player: player.0,
            token,
            last_sequence: seat.last_sequence,
            was_lent,
        };
        let peer = self.peer(to);
        peer.ever_held |= 1 << player.0;
        peer.link.send_control(&grant);
        self.roster_changed = true;
    }

    /// A team that the host's set-up assigns cannot be changed.
    pub(super) fn choose(&mut self, player: Player, (team, data): Choice) {
        let row = usize::from(player.0) - 1;
        let given = self.terms.seats[row].team;
        self.seats[row].choice = Some((if given == 0 { team } else { given }, data));
        self.roster_changed = true;
    }

    pub(super) fn spectators(&self) -> usize {
        self.peers.values().filter(|peer| peer.is_spectator).count()
    }

    pub(super) fn referee(&self) -> Option<Connection> {
        self.peers.iter().find(|(_, peer)| peer.is_referee).map(|(&connection, _)| connection)
    }

    pub(super) fn roster(&self) -> Roster {
        let record =
            |seat: &SeatState| SeatRecord { is_taken: seat.holder.is_some(), ..seat.record };
        Roster {
            version: self.roster_version,
            seats: self.seats.iter().map(record).collect(),
            host: self.host.map_or(0, |host| self.lowest_seat(host)),
            allows_spectators: self.allows_spectators,
            spectators: self.spectators() as u32,
            has_referee: self.referee().is_some(),
            unresolved_tick: self.unresolved_tick,
        }
    }

    pub(super) fn announce_roster(&mut self) {
        if !std::mem::take(&mut self.roster_changed) {
            return;
        }
        self.roster_version = self.roster_version.saturating_add(1);
        let roster = self.roster();
        for (&connection, peer) in self.peers.iter_mut().filter(|(_, peer)| peer.is_admitted()) {
            peer.link.send_control(&ToClient::Seats {
                roster: roster.clone(),
                choices: self.seats.iter().map(|seat| seat.choice.clone()).collect(),
                is_host: self.host == Some(connection),
            });
        }
    }
}
