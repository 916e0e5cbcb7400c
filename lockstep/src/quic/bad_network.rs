//! Simulates a bad network in front of a socket, to test a game on one machine.

use std::net::{IpAddr, SocketAddr};
use std::time::{Duration, Instant};

use bytes::BytesMut;
use samestep_core::math::Random;

use crate::link::Channel;
use crate::pipe::{Conditions, Pipe};

/// Beyond either, a datagram is lost, as it would be at a router.
const MAX_HELD_DATAGRAMS: usize = 1 << 15;
const MAX_DATAGRAM_BYTES: usize = 1500;

#[derive(Clone)]
pub(super) struct Datagram {
    pub(super) is_incoming: bool,
    pub(super) peer: SocketAddr,
    pub(super) own_ip: Option<IpAddr>,
    pub(super) bytes: BytesMut,
}

pub(super) struct BadNetwork {
    conditions: Conditions,
    random: Random,
    epoch: Instant,
    /// Both directions, since datagrams keep no order.
    pipe: Pipe<Datagram>,
}

impl BadNetwork {
    pub(super) fn new(conditions: Conditions) -> Self {
        Self { conditions, random: Random::new(0, 0), epoch: Instant::now(), pipe: Pipe::default() }
    }

    pub(super) fn hold(&mut self, datagram: Datagram) {
        if self.pipe.len() < MAX_HELD_DATAGRAMS && datagram.bytes.len() <= MAX_DATAGRAM_BYTES {
            let now = self.epoch.elapsed();
            self.pipe.send(now, Channel::Unreliable, datagram, &self.conditions, &mut self.random);
        }
    }

    pub(super) fn release(&mut self) -> Option<Datagram> {
        self.pipe.arrive(self.epoch.elapsed())
    }

    pub(super) fn until_release(&self) -> Option<Duration> {
        self.pipe.next_arrival().map(|at| at.saturating_sub(self.epoch.elapsed()))
    }
}
