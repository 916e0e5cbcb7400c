//! Returning clients whose ticks differ from this authority's.

use samestep_core::Player;

use super::{Authority, Connection, Peer, Stage};
use crate::reason::Reason;
use crate::wire::{Account, Hello};

impl Authority {
    pub(super) fn has_ticks_of(&self, account: &Account) -> bool {
        account.is_within(&self.lineage, self.log.closed())
    }

    pub(super) fn can_continue(&self, account: &Account) -> bool {
        self.has_ticks_of(account) && account.last >= self.log.first()
    }

    /// Whether a player has ticks that this authority cannot continue from, while nobody else is
    /// connected.
    pub(super) fn should_rebuild_for(&self, account: &Account, hello: &Hello) -> bool {
        !self.can_continue(account)
            && !self.peers.values().any(Peer::is_admitted)
            && hello.proven_seats(&self.roster()).next().is_some()
    }

    /// Whether sending the client a snapshot would discard ticks that it has not agreed to lose.
    pub(super) fn would_discard_ticks(&self, account: &Account, players: &[Player]) -> bool {
        if account.may_discard_ticks || self.can_continue(account) {
            return false;
        }
        // It loses at most a few ticks if it was only ahead when an authority was lost.
        let has_played_elsewhere = !self.lineage.knows(&account.lineage, account.last);
        let differs = !self.has_ticks_of(account) || account.roster.unresolved_tick.is_some();
        has_played_elsewhere || (differs && !self.outvotes(players))
    }

    /// Makes a forked client wait. Those who share its ticks may yet be the majority, and the match
    /// then continues from their ticks.
    pub(super) fn hold_fork(&mut self, from: Connection, hello: Box<Hello>) -> Result<(), Reason> {
        let (roster, total_votes) = (self.roster(), self.total_votes());
        let own =
            hello.account.as_ref().filter(|_| !hello.claims.is_empty()).ok_or(Reason::Forked)?;
        if self.referee().is_some() || 2 * self.absent_players() <= total_votes {
            return Err(Reason::Forked);
        }
        let shares_ticks = |other: &Account| {
            let is_in_line = other.is_within(&own.lineage, own.last)
                || own.is_within(&other.lineage, other.last);
            is_in_line && other.charter == own.charter && !self.has_ticks_of(other)
        };
        let queued = self.peers.values().filter_map(Peer::hello);
        let allies = queued.filter(|other| other.account.as_ref().is_some_and(shares_ticks));
        let seats = allies.chain([&*hello]).filter_map(|one| one.proven_seats(&roster).min());
        let mut seats = Vec::from_iter(seats);
        seats.sort_unstable();
        seats.dedup();
        if self.has_ticks_of(own) || 2 * seats.len() <= total_votes {
            self.peer(from).stage = Stage::Queued(hello, Reason::Forked);
            return Ok(());
        }
        self.close_where(|peer| if peer.is_admitted() { Err(Reason::Forked) } else { Ok(()) });
        self.begin_gathering(from, hello)
    }
}
