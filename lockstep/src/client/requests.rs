//! What a client asks of the match: a team, the start, pauses, and others' seats.

use samestep_core::{AccessError, Entity, Player, Seat};

use super::Client;
use crate::limits::{CRAWL_PERCENT, MAX_VALUE_BYTES, SPEED_PERCENT};
use crate::wire::{Request, Up};

/// Why a client did not send something.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum RequestError {
    /// The type or the value does not fit the game, or a limit was reached.
    #[error(transparent)]
    Access(#[from] AccessError),
    /// The seat is someone else's.
    #[error("this client does not hold that seat")]
    NotSeated,
    /// Only the host may ask for it.
    #[error("only the host may do that")]
    NotHost,
    /// The request is not valid at this stage of the match.
    #[error("{0}")]
    Untimely(&'static str),
    /// The entity exists only in prediction, so its handle could end up naming a different one.
    #[error("entity {0} exists only in prediction")]
    Predicted(Entity),
}

pub(super) fn within(amount: usize, limit: usize, rule: &'static str) -> Result<(), AccessError> {
    if amount <= limit { Ok(()) } else { Err(AccessError::Limit(rule)) }
}

impl Client {
    /// Chooses a seat's team and faction, before the start of a match that is not a saved one. A
    /// team that the host's set-up gives cannot be changed.
    pub fn choose(&mut self, player: Player, seat: Seat) -> Result<(), RequestError> {
        self.require_seat(player)?;
        if !matches!(self.origin, Some(crate::options::Origin::Setup(_))) {
            return Err(RequestError::Untimely("the seats are already settled"));
        }
        let given =
            self.terms.seats.get(usize::from(player.0).wrapping_sub(1)).map_or(0, |own| own.team);
        if ![0, seat.team].contains(&given) {
            return Err(RequestError::Untimely("the host has already set this seat's team"));
        }
        within(seat.data.len(), MAX_VALUE_BYTES, "a seat's data takes at most 4,096 bytes")?;
        let choice = (seat.team, seat.data);
        self.request(Request::Choose(player.0, choice.clone()))?;
        self.own.entry(player).and_modify(|own| own.choice = Some(choice));
        Ok(())
    }

    /// As the host, starts the match. Empty seats start as dropped, and can be joined later.
    pub fn start(&mut self) -> Result<(), RequestError> {
        self.request_as_host(Request::Start)
    }

    /// As a player or the host, pauses or resumes the match. While others are playing, each player
    /// has only [so many pauses](crate::MatchOptions::pauses).
    pub fn set_paused(&mut self, is_paused: bool) -> Result<(), RequestError> {
        if self.own.is_empty() && !self.session.is_host {
            return Err(RequestError::NotSeated);
        }
        if is_paused && !self.pace.is_paused {
            self.require_pause()?;
        }
        self.request(Request::Pause(is_paused))
    }

    fn require_pause(&self) -> Result<(), RequestError> {
        let has_company = self.roster.players().any(|(player, seat)| {
            seat.is_taken && !seat.has_surrendered && !self.own.contains_key(&player)
        });
        let pays = has_company && self.own.values().any(|seat| seat.token.is_some());
        match pays && self.pauses_left() == 0 {
            true => Err(RequestError::Untimely("this player has used all of its pauses")),
            false => Ok(()),
        }
    }

    /// As the host, admits spectators, or refuses and disconnects them.
    pub fn allow_spectators(&mut self, is_allowed: bool) -> Result<(), RequestError> {
        self.request_as_host(Request::AllowSpectators(is_allowed))
    }

    /// As the host, sets the game speed. It changes only how often ticks run, not what they
    /// compute.
    ///
    /// A speed under 50 percent is like a pause: it uses one up, and any player can set it back to 100.
    pub fn set_speed(&mut self, percent: u32) -> Result<(), RequestError> {
        if !SPEED_PERCENT.contains(&percent) {
            return Err(AccessError::Limit("the speed is from 10 to 1,600 percent").into());
        }
        let is_crawling = self.pace.speed_percent < CRAWL_PERCENT;
        if is_crawling && percent == 100 && !self.own.is_empty() {
            return self.request(Request::Speed(percent));
        } else if self.session.is_host && percent < CRAWL_PERCENT && !is_crawling {
            self.require_pause()?;
        }
        self.request_as_host(Request::Speed(percent))
    }

    /// Surrenders a seat, after its earlier commands have run. The client can keep watching.
    pub fn surrender(&mut self, player: Player) -> Result<(), RequestError> {
        self.require_seat(player)?;
        self.simulation().ok_or(RequestError::Untimely("the match has not started"))?;
        self.require_request()?;
        // Otherwise it follows the commands that wait for play to resume.
        if self.is_in_play() {
            self.send(&Up::Request(Request::Surrender(player.0)));
        }
        self.own.entry(player).and_modify(|seat| seat.has_surrendered = true);
        self.set_bot(player, None);
        Ok(())
    }

    /// As the host, disconnects the other client that holds a seat, and revokes its tokens even if
    /// it is away.
    pub fn drop_player(&mut self, player: Player) -> Result<(), RequestError> {
        self.is_taken(player)?;
        self.request_as_host(Request::Drop(player.0))
    }

    /// As the host, holds a vacant seat, usually for a bot, until its owner returns.
    pub fn take_over(&mut self, player: Player) -> Result<(), RequestError> {
        if self.is_taken(player)? {
            return Err(RequestError::Untimely("that seat is not vacant"));
        }
        self.request_as_host(Request::TakeOver(player.0))
    }

    /// For the host's requests about a seat.
    fn is_taken(&self, player: Player) -> Result<bool, RequestError> {
        let seat = self.seats().get(usize::from(player.0).wrapping_sub(1));
        match seat {
            _ if !self.session.is_host => Err(RequestError::NotHost),
            Some(&(_, is_taken)) => Ok(is_taken),
            None => Err(AccessError::UnknownPlayer.into()),
        }
    }

    fn require_seat(&self, player: Player) -> Result<(), RequestError> {
        let seat = self.own.get(&player).filter(|seat| seat.is_granted);
        seat.map(|_| ()).ok_or(RequestError::NotSeated)
    }

    fn request_as_host(&mut self, request: Request) -> Result<(), RequestError> {
        if self.session.is_host { self.request(request) } else { Err(RequestError::NotHost) }
    }

    fn request(&mut self, request: Request) -> Result<(), RequestError> {
        self.require_request().map(|()| self.send(&Up::Request(request)))
    }

    fn require_request(&mut self) -> Result<(), RequestError> {
        if self.link.is_none() || !self.session.is_admitted {
            return Err(RequestError::Untimely("the client is not in a match"));
        }
        let spent = self.requests.spend(self.now, "requests");
        Ok(spent.map_err(|_| AccessError::Limit("at most 10 requests a second"))?)
    }
}
