//! What a game's matchmaker lets one client do in one match, as a JSON Web Token.

mod keys;

use std::time::{SystemTime, UNIX_EPOCH};

use samestep_core::{MAX_PLAYERS, Player};
use serde::{Deserialize, Serialize};
use serde_json::Number;

use super::opening::match_name;
use crate::options::Rights;
pub use keys::{TicketSigner, TicketVerifier};

/// The most bytes in a ticket.
pub const MAX_TICKET_BYTES: usize = 2048;

/// So that no token that the same key signed for another service is a ticket.
const AUDIENCE: &str = "samestep-relay";

/// What a ticket's holder may be.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum TicketRole {
    /// A player, in any or all of these seats.
    Player(Vec<Player>),
    /// A spectator, who needs no permission from the host.
    Spectator,
    /// A referee, whose hashes decide desyncs.
    Referee,
}

/// Permission to enter one match, which a [`TicketSigner`] turns into text.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Ticket {
    /// The match's name.
    pub match_name: String,
    /// What its holder may be.
    pub role: TicketRole,
    /// Whether a spectator or a referee may be the host. A player always may.
    pub may_host: bool,
    /// It must outlast the match: a restarted or spare relay cannot tell a client that returns
    /// from one that is new. Expiry closes no connection.
    pub expires: SystemTime,
}

#[derive(Serialize, Deserialize)]
struct Claims {
    aud: Audience,
    #[serde(rename = "match")]
    match_name: String,
    role: RoleName,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    seats: Vec<u8>,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    host: bool,
    exp: Number,
}

/// JWT libraries write either form.
#[derive(Serialize, Deserialize)]
#[serde(untagged)]
enum Audience {
    One(String),
    Many(Vec<String>),
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
enum RoleName {
    Player,
    Spectator,
    Referee,
}

impl Ticket {
    /// A ticket that does not let a spectator or a referee host.
    pub fn new(match_name: &str, role: TicketRole, expires: SystemTime) -> Self {
        Self { match_name: match_name.to_owned(), role, may_host: false, expires }
    }

    pub(super) fn rights(&self) -> Rights {
        let seats = if let TicketRole::Player(seats) = &self.role { &seats[..] } else { &[] };
        Rights {
            seats: Some(seats.to_vec()),
            may_watch: self.role == TicketRole::Spectator,
            // A player who could host without a seat could also watch.
            may_host: self.may_host && seats.is_empty(),
            may_referee: self.role == TicketRole::Referee,
        }
    }

    fn check(&self) -> Result<(), String> {
        match_name(self.match_name.as_bytes())?;
        let TicketRole::Player(seats) = &self.role else { return Ok(()) };
        let exists = |seat: &Player| (1..=MAX_PLAYERS).contains(&usize::from(seat.0));
        match (1..=MAX_PLAYERS).contains(&seats.len()) && seats.iter().all(exists) {
            true => Ok(()),
            false => Err(format!("a player needs 1 to {MAX_PLAYERS} `seats`, numbered from 1")),
        }
    }

    fn to_json(&self) -> Result<Vec<u8>, String> {
        self.check()?;
        let (role, seats) = match &self.role {
            TicketRole::Player(seats) => {
                (RoleName::Player, seats.iter().map(|one| one.0).collect())
            }
            TicketRole::Spectator => (RoleName::Spectator, Vec::new()),
            TicketRole::Referee => (RoleName::Referee, Vec::new()),
        };
        let claims = Claims {
            aud: Audience::One(AUDIENCE.to_owned()),
            match_name: self.match_name.clone(),
            role,
            seats,
            host: self.may_host,
            exp: self.expires.duration_since(UNIX_EPOCH).unwrap_or_default().as_secs().into(),
        };
        serde_json::to_vec(&claims).map_err(|error| error.to_string())
    }

    fn from_json(json: &[u8]) -> Result<Self, String> {
        let claims: Claims = serde_json::from_slice(json).map_err(|error| error.to_string())?;
        let audiences = match &claims.aud {
            Audience::One(one) => std::slice::from_ref(one),
            Audience::Many(many) => many,
        };
        if !audiences.iter().any(|audience| audience == AUDIENCE) {
            return Err(format!("`aud` is not `{AUDIENCE}`"));
        }
        let role = match (claims.role, claims.seats.is_empty()) {
            (RoleName::Player, _) => {
                TicketRole::Player(claims.seats.into_iter().map(Player).collect())
            }
            (RoleName::Spectator, true) => TicketRole::Spectator,
            (RoleName::Referee, true) => TicketRole::Referee,
            (_, false) => return Err("only a player has `seats`".to_owned()),
        };
        // This also rejects a time given in milliseconds, which would otherwise never expire.
        let seconds = claims.exp.as_f64().filter(|seconds| (0.0..1e11).contains(seconds));
        let seconds = seconds.ok_or("`exp` is not a time in seconds since 1970")?;
        let expires = UNIX_EPOCH + std::time::Duration::from_secs(seconds as u64);
        let ticket = Self { match_name: claims.match_name, role, may_host: claims.host, expires };
        ticket.check().map(|()| ticket)
    }
}
