//! A match on a relay: its authority, and which guest is which of its connections.

use std::collections::{BTreeMap, VecDeque};
use std::net::SocketAddr;
use std::sync::Arc;
use std::time::Instant;

use quinn_proto::ConnectionHandle;
use ring::rand::SystemRandom;

use super::admission::address_group;
use super::guests::Stage;
use super::memory::Excess;
use super::panic_guard::PanicGuard;
use super::{Relay, RelayEvent};
use crate::authority::Authority;
use crate::connection::Connection;
use crate::events::AuthorityEvent;
use crate::limits::MAX_CONNECTIONS;
use crate::quic::Ticket;
use crate::quic::config::CONTROL_WINDOW_BYTES;
use crate::reason::Reason;

/// 65,536 over the golden ratio, whose multiples lie evenly however many there are.
const STAGGER_STEP: u16 = 40_503;

struct Member {
    /// `None` once QUIC has lost it, after which the handle may be someone else's.
    guest: Option<ConnectionHandle>,
    address: SocketAddr,
}

pub(super) struct Match {
    pub(super) authority: PanicGuard,
    members: BTreeMap<Connection, Member>,
    /// The tickets that it has admitted, the latest last. They stay valid past their expiry while
    /// the match lasts.
    tickets: VecDeque<Ticket>,
    pub(super) excess: Excess,
    /// The last tick that was closed.
    tick: u32,
    timer: Option<Instant>,
}

impl Match {
    pub(super) fn lose(&mut self, connection: Connection, reason: Reason) {
        self.members.entry(connection).and_modify(|member| member.guest = None);
        self.authority.call(|authority| authority.close(connection, reason));
    }

    pub(super) fn close_all(&mut self, reason: &Reason) {
        for &connection in self.members.keys() {
            self.authority.call(|authority| authority.close(connection, reason.clone()));
        }
    }

    pub(super) fn guests(&self) -> impl Iterator<Item = ConnectionHandle> {
        self.members.values().filter_map(|member| member.guest)
    }

    pub(super) fn knows(&self, ticket: &Ticket) -> bool {
        self.tickets.contains(ticket)
    }

    fn remember(&mut self, ticket: Ticket) {
        self.tickets.retain(|known| *known != ticket);
        if self.tickets.len() == 2 * MAX_CONNECTIONS {
            self.tickets.pop_front();
        }
        self.tickets.push_back(ticket);
    }
}

fn failure() -> Reason {
    Reason::Transport("the match failed on the relay".to_owned())
}

impl Relay {
    pub(super) fn enter_match(
        &mut self,
        now: Instant,
        handle: ConnectionHandle,
        name: Arc<str>,
        ticket: Option<Ticket>,
    ) -> Result<(), Reason> {
        self.busy_matches.insert(name.clone());
        let hosted = self.matches.get_mut(&name).expect("it is open");
        let connection = hosted.authority.call(|authority| {
            let connection = authority.connect(now - self.epoch);
            authority
                .set_rights(connection, ticket.as_ref().map(Ticket::rights).unwrap_or_default());
            connection
        });
        let connection = connection.ok_or_else(failure)?;
        ticket.into_iter().for_each(|ticket| hosted.remember(ticket));
        let guest = self.guests.get_mut(&handle).expect("it has just named its match");
        *self.per_address.entry(address_group(guest.address)).or_default() += 1;
        hosted.members.insert(connection, Member { guest: Some(handle), address: guest.address });
        let stage = Stage::InMatch(name, connection);
        if let Stage::Handshake(since) = std::mem::replace(&mut guest.stage, stage) {
            self.handshakes.remove(&(since, handle));
        }
        Ok(())
    }

    /// Whether it can open one more match.
    pub(super) fn check_room(&self) -> Result<(), Reason> {
        if self.is_draining {
            return Err(Reason::Transport(
                "the relay is draining, and opens no new match".to_owned(),
            ));
        }
        Reason::within(self.matches.len() + 1, self.options.max_matches, "matches")
    }

    pub(super) fn open_match(&mut self, name: &Arc<str>) -> Result<(), Reason> {
        self.check_room()?;
        let refusal = |cause: &str| Reason::Transport(cause.to_owned());
        let secret = ring::rand::generate(&SystemRandom::new());
        let secret = secret.map_err(|_| refusal("the relay has no random numbers"))?.expose();
        let mut authority = Authority::new(secret, self.options.link);
        authority.set_dedicated();
        authority.widen_windows(CONTROL_WINDOW_BYTES);
        authority.stagger((self.stats.opened_matches as u16).wrapping_mul(STAGGER_STEP));
        if self.options.records {
            authority.record();
        }
        let hosted = Match {
            authority: PanicGuard::new(authority),
            members: BTreeMap::new(),
            tickets: VecDeque::new(),
            excess: Excess::default(),
            tick: 0,
            timer: None,
        };
        self.matches.insert(name.clone(), hosted);
        self.stats.opened_matches += 1;
        self.events.push_back(RelayEvent::Opened(name.clone()));
        Ok(())
    }

    /// If it closes scheduled ticks, it returns when the first was due, and how many it closed.
    pub(super) fn update_match(&mut self, now: Instant, name: &Arc<str>) -> Option<(Instant, u32)> {
        let hosted = self.matches.get_mut(name)?;
        let closed = hosted.authority.call(|authority| {
            let (due, before) = (authority.next_tick(), authority.tick());
            authority.update(now - self.epoch);
            hosted.tick = authority.tick();
            while let Some((connection, packet)) = authority.poll_packet() {
                let handle = hosted.members.get(&connection).and_then(|member| member.guest);
                if let Some(guest) = handle.and_then(|handle| self.guests.get_mut(&handle)) {
                    guest.session.send(packet.channel, packet.bytes);
                    self.busy_guests.extend(handle);
                }
            }
            while let Some(piece) = authority.poll_recorded() {
                self.events.push_back(RelayEvent::Recorded(name.clone(), piece));
            }
            hosted.excess.set(Excess::of_match(authority.memory_bytes()), &mut self.excess_bytes);
            (due, hosted.tick.saturating_sub(before))
        });
        let (due, ticks) = closed.unwrap_or_default();
        self.stats.ticks += u64::from(ticks);
        self.report_events(now, name);
        self.schedule_or_end(now, name);
        due.filter(|_| ticks > 0).map(|due| (self.epoch + due, ticks))
    }

    fn report_events(&mut self, now: Instant, name: &Arc<str>) {
        while let Some(hosted) = self.matches.get_mut(name)
            && let Some(mut event) = hosted.authority.call(Authority::poll_event).flatten()
        {
            let address = match &mut event {
                AuthorityEvent::Joined(connection, _) => {
                    hosted.members.get(connection).map(|member| member.address)
                }
                AuthorityEvent::Closed(connection, reason) => {
                    let member = hosted.members.remove(connection);
                    let guest = member.as_ref().and_then(|member| self.guests.get(&member.guest?));
                    if matches!(reason, Reason::TimedOut | Reason::NotReading)
                        && let Some(cause) = guest.and_then(|it| it.session.send_failure.clone())
                    {
                        *reason = Reason::Transport(cause);
                    }
                    member.map(|member| self.release(now, member))
                }
                _ => None,
            };
            self.events.push_back(RelayEvent::Match(name.clone(), address, event));
        }
    }

    fn release(&mut self, now: Instant, Member { guest, address }: Member) -> SocketAddr {
        match self.per_address.get_mut(&address_group(address)) {
            Some(count @ 2..) => *count -= 1,
            _ => _ = self.per_address.remove(&address_group(address)),
        }
        if let Some(leaving) = guest.and_then(|handle| self.guests.get_mut(&handle)) {
            leaving.leave(now);
            self.busy_guests.extend(guest);
        }
        address
    }

    fn schedule_or_end(&mut self, now: Instant, name: &Arc<str>) {
        let Some(hosted) = self.matches.get_mut(name) else { return };
        let due = hosted.authority.call(|authority| authority.next_update()).flatten();
        self.match_timers.set(name, &mut hosted.timer, due.map(|due| self.epoch + due));
        if hosted.authority.has_panicked() {
            self.stats.panics += 1;
            self.end_match(now, name, &failure());
        } else if hosted.members.is_empty() {
            self.end_match(now, name, &Reason::Left);
        }
    }

    /// Ends a match without its authority's help, and returns the guests that it still had.
    pub(super) fn end_match(
        &mut self,
        now: Instant,
        name: &Arc<str>,
        reason: &Reason,
    ) -> Vec<ConnectionHandle> {
        let Some(mut hosted) = self.matches.remove(name) else { return Vec::new() };
        self.match_timers.set(name, &mut hosted.timer, None);
        hosted.excess.set(Excess::default(), &mut self.excess_bytes);
        let handles = hosted.guests().collect();
        for (connection, member) in hosted.members {
            if let Some(guest) = member.guest.and_then(|handle| self.guests.get_mut(&handle)) {
                guest.session.close(now, &reason.to_string());
                guest.stage = Stage::Closed;
            }
            let event = AuthorityEvent::Closed(connection, reason.clone());
            let address = self.release(now, member);
            self.events.push_back(RelayEvent::Match(name.clone(), Some(address), event));
        }
        self.events.push_back(RelayEvent::Ended(name.clone(), hosted.tick));
        handles
    }
}
