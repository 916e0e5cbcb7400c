//! Whether a connection may enter the match that it names.

use std::net::{IpAddr, Ipv6Addr, SocketAddr};
use std::sync::Arc;
use std::time::{Instant, SystemTime};

use quinn_proto::ConnectionHandle;

use super::Relay;
use crate::link::Channel;
use crate::quic::opening::{MatchStatus, Opening};
use crate::quic::{Ticket, TicketVerifier};
use crate::reason::Reason;

pub(super) struct TicketPolicy {
    verifier: TicketVerifier,
    is_required: bool,
}

/// What counts as one address. One subscriber has a whole /64 of IPv6.
pub(super) fn address_group(address: SocketAddr) -> IpAddr {
    match address.ip() {
        IpAddr::V6(ip) => Ipv6Addr::from_bits(ip.to_bits() >> 64 << 64).into(),
        ip => ip,
    }
}

impl Relay {
    /// From now on only a client with a ticket can open or enter a match.
    pub fn require_tickets(&mut self, verifier: TicketVerifier) {
        self.tickets = Some(TicketPolicy { verifier, is_required: true });
    }

    /// From now on tickets are checked and grant their roles, but a client without one can still
    /// play.
    pub fn honour_tickets(&mut self, verifier: TicketVerifier) {
        self.tickets = Some(TicketPolicy { verifier, is_required: false });
    }

    pub(super) fn admit(
        &mut self,
        now: Instant,
        handle: ConnectionHandle,
        opening: &[u8],
    ) -> Result<(), Reason> {
        let opening = Opening::from_bytes(opening)?;
        let name = self.name_for(&opening);
        // First, so that a stranger learns nothing of the relay's matches or load.
        let ticket = self.check_ticket(&opening, &name).map_err(|cause| {
            self.stats.refused_tickets += 1;
            Reason::NotAllowed(cause)
        })?;
        if opening.is_question {
            return self.answer_question(handle, &name);
        }
        let address_group = address_group(self.guests[&handle].address);
        let neighbours = self.per_address.get(&address_group).copied().unwrap_or(0);
        let limit = self.options.max_connections_per_address;
        Reason::within(neighbours + 1, limit, "connections from one address")?;
        self.check_memory(&name)?;
        if !self.matches.contains_key(&name) {
            self.open_match(&name)?;
        }
        self.enter_match(now, handle, name, ticket)
    }

    /// A match that is resumed gets a longer name if another has taken its own, so that neither
    /// can displace the other.
    fn name_for(&mut self, opening: &Opening) -> Arc<str> {
        let Some(id) = opening.match_id else { return opening.name.into() };
        let longer = format!("{} {:032x}", opening.name, u128::from_be_bytes(id));
        let namesake = self.matches.get_mut(opening.name);
        let is_taken =
            namesake.and_then(|one| one.authority.call(|it| !it.can_resume(id))) == Some(true);
        if is_taken || self.matches.contains_key(&*longer) {
            longer.into()
        } else {
            opening.name.into()
        }
    }

    fn answer_question(&mut self, handle: ConnectionHandle, name: &str) -> Result<(), Reason> {
        let hosted = self.matches.get_mut(name);
        let standing = match hosted.and_then(|one| one.authority.call(|it| it.has_begun())) {
            Some(true) => MatchStatus::Running,
            Some(false) => MatchStatus::Gathering,
            None => self.check_room().map(|()| MatchStatus::Absent)?,
        };
        self.check_memory(name)?;
        let guest = self.guests.get_mut(&handle).expect("it has just asked");
        Reason::unless(!std::mem::replace(&mut guest.has_asked, true), "a second question")?;
        guest.session.send(Channel::Reliable, vec![standing as u8]);
        Ok(())
    }

    fn check_ticket(&self, opening: &Opening, name: &str) -> Result<Option<Ticket>, String> {
        let Some(policy) = &self.tickets else { return Ok(None) };
        let text = match opening.ticket {
            Some(bytes) => str::from_utf8(bytes).unwrap_or_default(),
            None if policy.is_required => return Err("this relay needs a ticket".to_owned()),
            None => return Ok(None),
        };
        let ticket = policy.verifier.verify(text).map_err(|error| error.to_string())?;
        if ticket.match_name != opening.name {
            return Err("the ticket is for another match".to_owned());
        }
        let is_known = self.matches.get(name).is_some_and(|hosted| hosted.knows(&ticket));
        match SystemTime::now().duration_since(ticket.expires) {
            Ok(age) if !is_known => Err(format!("the ticket expired {} s ago", age.as_secs())),
            _ => Ok(Some(ticket)),
        }
    }
}
