//! An authority and its clients in memory, on virtual time and a seeded, faulty network.

use std::time::Duration;

use samestep_core::Definition;
use samestep_core::math::Random;

use crate::authority::Authority;
use crate::client::Client;
use crate::connection::Connection;
use crate::link::Packet;
use crate::options::{ClientOptions, LinkOptions, Rights};
use crate::pipe::{Conditions, Pipe};

const TIME_STEP: Duration = Duration::from_millis(2);

/// The bytes that a client has sent and been sent, lost ones included.
#[derive(Clone, Copy, Debug, Default)]
#[non_exhaustive]
pub struct Traffic {
    /// To the authority.
    pub up_bytes: u64,
    /// From it.
    pub down_bytes: u64,
}

struct Machine {
    client: Client,
    conditions: Conditions,
    /// None while its authority is gone.
    connection: Option<Connection>,
    up: Pipe<Packet>,
    down: Pipe<Packet>,
    next_frame: Duration,
    last_tick: u32,
    traffic: Traffic,
}

fn seeded_authority(seed: u64) -> Authority {
    Authority::new(*blake3::hash(&seed.to_le_bytes()).as_bytes(), LinkOptions::default())
}

/// For tests of networked play. The same seed and calls give the same match.
/// Clients are numbered from 0, and a number that was never given out panics.
pub struct SimulatedNetwork {
    now: Duration,
    random: Random,
    authority: Authority,
    machines: Vec<Machine>,
}

impl SimulatedNetwork {
    /// An authority without clients.
    pub fn new(seed: u64) -> Self {
        let authority = seeded_authority(seed);
        Self { now: Duration::ZERO, random: Random::new(seed, 0), authority, machines: Vec::new() }
    }

    /// Connects a new client, and returns its number.
    pub fn join(
        &mut self,
        game: &Definition,
        options: ClientOptions,
        conditions: Conditions,
    ) -> usize {
        self.machines.push(Machine {
            client: Client::new(self.now, game, options),
            conditions,
            connection: Some(self.authority.connect(self.now)),
            up: Pipe::default(),
            down: Pipe::default(),
            next_frame: self.now,
            last_tick: u32::MAX,
            traffic: Traffic::default(),
        });
        self.machines.len() - 1
    }

    /// Blocks all of a client's new packets, in both directions, for a while.
    pub fn partition(&mut self, client: usize, length: Duration) {
        let Machine { up, down, .. } = &mut self.machines[client];
        (up.cut_until, down.cut_until) = (self.now + length, self.now + length);
    }

    /// Makes a client run no tick after this one, as if it were stuck, while its link stays open.
    pub fn stop_at(&mut self, client: usize, tick: u32) {
        self.machines[client].last_tick = tick;
    }

    /// Silently drops a client's connection and the packets in flight, and makes a new one.
    pub fn reconnect(&mut self, client: usize) {
        let machine = &mut self.machines[client];
        (machine.up, machine.down) = Default::default();
        machine.connection = Some(self.authority.connect(self.now));
        machine.client.reconnect(self.now);
    }

    /// Kills the authority silently, and starts a new, empty one. What the old one has sent still
    /// arrives. Each client must [`reconnect`](Self::reconnect).
    pub fn replace_authority(&mut self) {
        self.authority = seeded_authority(self.random.below(u32::MAX).into());
        self.machines.iter_mut().for_each(|machine| machine.connection = None);
    }

    /// Sets what a client that has just joined or reconnected may do.
    pub fn set_rights(&mut self, client: usize, rights: Rights) {
        if let Some(connection) = self.machines[client].connection {
            self.authority.set_rights(connection, rights);
        }
    }

    /// Freezes a client's process for a while, as when it loads a level.
    pub fn freeze(&mut self, client: usize, length: Duration) {
        self.machines[client].next_frame = self.now + length;
    }

    /// The virtual time.
    pub fn now(&self) -> Duration {
        self.now
    }

    /// The authority, to poll its events.
    pub fn authority(&mut self) -> &mut Authority {
        &mut self.authority
    }

    /// A client, to give it input and poll its events.
    pub fn client(&mut self, client: usize) -> &mut Client {
        &mut self.machines[client].client
    }

    /// What a client's link has carried.
    pub fn traffic(&self, client: usize) -> Traffic {
        self.machines[client].traffic
    }

    /// Lets time pass, calling `after_tick` for each tick that a client runs.
    pub fn run(&mut self, length: Duration, mut after_tick: impl FnMut(usize, &mut Client)) {
        let end = self.now + length;
        while self.now < end {
            self.now += TIME_STEP;
            self.run_authority();
            let now = self.now;
            for (number, machine) in self.machines.iter_mut().enumerate() {
                if now >= machine.next_frame {
                    machine
                        .run_frame(now, &mut self.random, &mut |client| after_tick(number, client));
                }
            }
        }
    }

    fn run_authority(&mut self) {
        let mut is_woken = self.authority.next_update().is_some_and(|due| due <= self.now);
        for machine in &mut self.machines {
            while let Some(Packet { channel, bytes }) = machine.up.arrive(self.now) {
                let Some(from) = machine.connection else { continue };
                self.authority.receive(self.now, from, channel, &bytes);
                is_woken = true;
            }
        }
        if is_woken {
            self.authority.update(self.now);
        }
        while let Some((to, packet)) = self.authority.poll_packet() {
            if let Some(machine) = self.machines.iter_mut().find(|one| one.connection == Some(to)) {
                let Machine { down, conditions, traffic, .. } = machine;
                traffic.down_bytes += packet.bytes.len() as u64;
                down.send(self.now, packet.channel, packet, conditions, &mut self.random);
            }
        }
    }
}

impl Machine {
    fn run_frame(
        &mut self,
        now: Duration,
        random: &mut Random,
        after_tick: &mut dyn FnMut(&mut Client),
    ) {
        self.next_frame = now + self.conditions.frame;
        while let Some(Packet { channel, bytes }) = self.down.arrive(now) {
            self.client.receive(now, channel, &bytes);
        }
        while self.client.tick() < self.last_tick && self.client.step(now) {
            after_tick(&mut self.client);
        }
        self.client.update(now);
        while let Some(packet) = self.client.poll_packet() {
            self.traffic.up_bytes += packet.bytes.len() as u64;
            self.up.send(now, packet.channel, packet, &self.conditions, random);
        }
    }
}
