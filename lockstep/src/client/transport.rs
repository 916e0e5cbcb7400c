//! What the library's own transport needs of a client.

use std::time::Duration;

use super::Client;
use crate::reason::Reason;
use crate::wire::{Charter, MatchId};

impl Client {
    /// None until it has a match that it could resume.
    pub(crate) fn match_id(&self) -> Option<MatchId> {
        self.charter.as_ref().map(Charter::id)
    }

    /// Whether it has been in a match, by its world or its tokens, and is not back in one.
    pub(crate) fn seeks_match(&self) -> bool {
        let has_token = self.options.seats.iter().any(|claim| claim.token.is_some());
        let is_back = self.session.is_admitted && self.origin.is_none();
        (self.charter.is_some() || has_token) && !is_back
    }

    pub(crate) fn interruption(&self) -> Option<&Reason> {
        self.interruption.as_ref()
    }

    pub(crate) fn timeout(&self) -> Duration {
        self.options.link.timeout
    }

    /// Widens the send window, for a transport that can buffer this many bytes of the reliable
    /// channel.
    pub(crate) fn widen_window(&mut self, bytes: usize) {
        self.link.iter_mut().for_each(|link| link.widen_window(bytes));
    }
}
