//! Decides who may join, and at which tick they start or resume.

use std::time::Duration;

use samestep_core::config::{Manifest, Refusal};

use super::{Authority, Connection, Phase, Reference, Stage};
use crate::events::AuthorityEvent;
use crate::limits::{MAX_INPUT_DELAY_TICKS, MAX_SPECTATORS};
use crate::reason::Reason;
use crate::wire::{Account, Down, Hello, Resume, ToClient};

impl Reference {
    pub(super) fn new(hello: &Hello) -> Result<Self, Reason> {
        let manifest = Manifest::from_bytes(&hello.manifest).map_err(Reason::malformed)?;
        Ok(Self { manifest, password: hello.password.into() })
    }
}

impl Authority {
    pub(super) fn serve_queue(&mut self, now: Duration) {
        let mut queue = self.connections(|peer| matches!(peer.stage, Stage::Queued(..)));
        // Clients that can resume go first: their number decides whether the others must discard
        // ticks.
        queue.sort_by_key(|connection| {
            let account = self.peers[connection].hello().and_then(|hello| hello.account.as_ref());
            account.is_some_and(|account| !self.has_ticks_of(account))
        });
        for from in queue {
            let is_offered =
                self.peers.values().any(|peer| matches!(peer.stage, Stage::Offering(_)));
            let Some(peer) = self.peers.get_mut(&from) else { continue };
            if is_offered {
                peer.deadline = now.checked_add(self.options.timeout);
            } else if let Stage::Queued(hello, _) =
                std::mem::replace(&mut peer.stage, Stage::Greeting)
                && let Err(reason) = self.serve(now, from, hello)
            {
                self.close(from, reason);
            }
        }
    }

    fn serve(&mut self, now: Duration, from: Connection, hello: Box<Hello>) -> Result<(), Reason> {
        if hello.is_referee && !self.peers[&from].rights.may_referee {
            return Err(Reason::NotAllowed(
                "only the authority's owner names a referee".to_owned(),
            ));
        }
        match (&self.phase, &hello.account) {
            (Phase::Vacant, None) => self.ask_for_offer(now, from, hello),
            (Phase::Vacant, Some(_)) => self.begin_gathering(from, hello),
            (Phase::Lobby { .. }, Some(_)) => self.contest_lobby(now, from, hello),
            (_, Some(account)) if self.charter.as_ref() != Some(&account.charter) => {
                Err(Reason::OtherMatch)
            }
            (Phase::Gathering(_), _) => {
                self.check_credentials(&hello)?;
                self.peer(from).enter(Stage::Gathered(hello), None);
                Ok(())
            }
            (_, Some(account)) if self.should_rebuild_for(account, &hello) => {
                self.check_credentials(&hello)?;
                self.begin_gathering(from, hello)
            }
            _ => self.admit(now, from, hello),
        }
    }

    pub(super) fn check_credentials(&self, hello: &Hello) -> Result<(), Reason> {
        let reference = self.reference.as_ref().ok_or(Reason::NoMatch)?;
        // Checked first, so that a client without the password learns nothing about the game. The
        // comparison takes constant time.
        if reference.password != hello.password {
            return Err(Reason::Password);
        }
        reference.manifest.admit(&Reference::new(hello)?.manifest).map_err(
            |refusal| match refusal {
                Refusal::Mismatch(differences) => Reason::Mismatch(differences),
                _ => Reason::LocalProfile,
            },
        )
    }

    /// Checks that the client may join, and returns whether it would be only a spectator.
    fn check_role(&self, from: Connection, hello: &Hello) -> Result<bool, Reason> {
        let rights = &self.peers[&from].rights;
        if !hello.claims.is_empty() || hello.is_referee || rights.may_host {
            Ok(false)
        } else if !self.allows_spectators && !rights.may_watch {
            Err(Reason::NotAllowed("the host lets no spectator watch".to_owned()))
        } else if self.spectators() >= MAX_SPECTATORS {
            Err(Reason::Full)
        } else {
            Ok(true)
        }
    }

    pub(super) fn admit(
        &mut self,
        now: Duration,
        from: Connection,
        hello: Box<Hello>,
    ) -> Result<(), Reason> {
        self.check_credentials(&hello)?;
        let is_spectator = self.check_role(from, &hello)?;
        let players = self.find_seats(from, &hello)?;
        let is_forked = hello.account.as_ref().is_some_and(|account| !self.has_ticks_of(account));
        if !is_spectator
            && hello.account.as_ref().is_some_and(|one| self.would_discard_ticks(one, &players))
        {
            return self.hold_fork(from, hello);
        }
        self.welcome(from, &hello);
        (self.peer(from).is_spectator, self.peer(from).is_forked) = (is_spectator, is_forked);
        if hello.is_referee {
            if let Some(earlier) = self.referee() {
                self.host = self.host.map(|host| if host == earlier { from } else { host });
                self.close(earlier, Reason::Replaced);
            }
            (self.peer(from).is_referee, self.log.referee_left_at) = (true, None);
        }
        for (&player, (_, token, choice)) in players.iter().zip(&hello.claims) {
            self.seat_owner(from, player, *token);
            if let Some(choice) = choice.clone().filter(|_| self.takes_choices()) {
                self.choose(player, choice);
            }
        }
        let can_host = !players.is_empty() || self.peers[&from].rights.may_host;
        self.host = self.host.or(can_host.then_some(from));
        if let Some(account) = &hello.account {
            self.lend_again(from);
            self.continue_from(from, account);
        }
        if matches!(self.peers[&from].stage, Stage::Stateless(_)) {
            self.transfers.await_donor(now, self.options.timeout);
        }
        self.roster_changed = true;
        self.report(AuthorityEvent::Joined(from, players));
        Ok(())
    }

    fn welcome(&mut self, to: Connection, hello: &Hello) {
        let peer = self.peers.get_mut(&to).expect("it is being admitted");
        if let Phase::Lobby { welcome, .. } = &self.phase {
            match self.host == Some(to) {
                true => peer.link.send_control(&ToClient::Lobby(self.terms.clone(), Vec::new())),
                false => peer.link.send_framed(welcome.clone()),
            }
            peer.enter(Stage::Lobby(hello.has_token().then(|| Box::new(hello.clone()))), None);
        } else if let Some(charter) = &self.charter {
            peer.link.send_control(&ToClient::Welcome(charter.clone()));
            peer.enter(Stage::Stateless(None), None);
        }
        peer.link.send_live(&Down::Pace(self.pace));
        if !self.waiting_for.is_empty() {
            peer.link.send_live(&Down::Waiting(self.waiting_for.clone()));
        }
    }

    /// Lets a returning client keep its own world, if the ticks that it missed are still in the
    /// log.
    fn continue_from(&mut self, from: Connection, account: &Account) {
        if !self.can_continue(account) {
            return;
        }
        let first_hash = account.first.max(self.log.first());
        let is_near = account.last + MAX_INPUT_DELAY_TICKS > self.log.closed();
        let pending_desyncs = self.log.desyncs.iter().filter(|desync| desync.tick >= account.first);
        let pending_desyncs = pending_desyncs.cloned().collect();
        let unresolved_tick = account.roster.unresolved_tick.map(|tick| tick.min(account.last));
        self.unresolved_tick = self.unresolved_tick.or(unresolved_tick);
        let peer = self.peer(from);
        peer.play(first_hash, account.last);
        (peer.is_caught_up, peer.is_present, peer.has_unproven_state) =
            (is_near, is_near, account.has_unproven_state);
        (peer.keeps_from, peer.pending_desyncs) = (account.first, pending_desyncs);
        peer.has_diverged = unresolved_tick.is_some();
        self.resume(from);
    }

    /// Tells a client that has just started playing from which tick inputs and hashes continue.
    pub(super) fn resume(&mut self, connection: Connection) {
        let lineage = self.lineage.clone();
        let peer = self.peer(connection);
        let resume = Resume {
            lineage,
            first_tick_sent: peer.fed.map_or(0, |fed| fed + 1),
            first_hash_wanted: peer.unchecked,
            is_forked: std::mem::take(&mut peer.is_forked),
            has_unproven_state: peer.has_unproven_state,
        };
        peer.link.send_live(&Down::Resume(resume));
    }
}
