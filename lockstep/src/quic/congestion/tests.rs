//! Real QUIC connections on virtual time, over paths that lose packets or are too narrow.

use std::collections::VecDeque;
use std::net::SocketAddr;
use std::time::{Duration, Instant};

use quinn_proto::{DatagramEvent, Endpoint};
use samestep_core::math::Random;

use crate::link::Channel;
use crate::pipe::{Conditions, Pipe};
use crate::quic::config::CONTROL_WINDOW_BYTES;
use crate::quic::session::Session;
use crate::quic::{config, testing};

const STEP: Duration = Duration::from_millis(1);
const TICK_MS: u64 = 50;
const FRAME_MS: u64 = 16;
const PIECE_BYTES: usize = 1100;
const CLIENT: usize = 0;
const RELAY: usize = 1;

/// A link that passes so many bytes a millisecond, behind a queue of so many.
#[derive(Clone, Copy)]
struct Bottleneck(usize, usize);

const WIDE: Bottleneck = Bottleneck(1 << 20, 1 << 20);

/// One end, and the path that leads away from it.
struct End {
    endpoint: Endpoint,
    session: Option<Session>,
    queue: VecDeque<Vec<u8>>,
    credit_bytes: usize,
    pipe: Pipe<Vec<u8>>,
    offered_packets: usize,
    overflowed_packets: usize,
    written_bytes: usize,
    read_bytes: usize,
    /// How much of its stream the peer's datagrams have acknowledged.
    acknowledged_bytes: usize,
    reported_bytes: usize,
    /// How long each of the peer's datagrams took.
    delays_ms: Vec<u64>,
}

/// A client that runs once a frame, and a relay that is always awake. Both send ticks.
struct Leg {
    ends: [End; 2],
    conditions: Conditions,
    bottleneck: Bottleneck,
    random: Random,
    epoch: Instant,
    now_ms: u64,
}

impl Leg {
    /// After five seconds of ticks.
    fn new(conditions: Conditions, bottleneck: Bottleneck, seed: u64) -> Self {
        let ((identity, trust), epoch) = (testing::identity(), Instant::now());
        let (mut client, config) = (config::client_endpoint(), config::client(&trust).unwrap());
        let (handle, quic) = client.connect(epoch, config, Self::address(), "localhost").unwrap();
        let ends = [(client, Some(Session::new(handle, quic))), (config::server(&identity), None)];
        let ends = ends.map(|(endpoint, session)| End {
            endpoint,
            session,
            queue: VecDeque::new(),
            credit_bytes: 0,
            pipe: Pipe::default(),
            offered_packets: 0,
            overflowed_packets: 0,
            written_bytes: 0,
            read_bytes: 0,
            acknowledged_bytes: 0,
            reported_bytes: 0,
            delays_ms: Vec::new(),
        });
        let random = Random::new(seed, 0);
        let mut leg = Self { ends, conditions, bottleneck, random, epoch, now_ms: 0 };
        leg.session(CLIENT).send(Channel::Reliable, Vec::new());
        (0..5000).for_each(|_| leg.step());
        leg.ends.iter_mut().for_each(|end| end.delays_ms.clear());
        leg
    }

    /// No packet reaches a socket.
    fn address() -> SocketAddr {
        ([127, 0, 0, 1], 1).into()
    }

    fn session(&mut self, side: usize) -> &mut Session {
        self.ends[side].session.as_mut().unwrap()
    }

    /// Writes the first `available_bytes` of a transfer, as far as a control stream would.
    fn offer(&mut self, side: usize, available_bytes: usize) {
        let end = &mut self.ends[side];
        let last = available_bytes.min(end.acknowledged_bytes + CONTROL_WINDOW_BYTES);
        while end.written_bytes < last {
            let length = PIECE_BYTES.min(last - end.written_bytes);
            end.session.as_mut().unwrap().send(Channel::Reliable, vec![0; length]);
            end.written_bytes += length;
        }
    }

    fn send_datagram(&mut self, side: usize, length: usize) {
        let end = &mut self.ends[side];
        let mut bytes = [self.now_ms, end.read_bytes as u64].map(u64::to_le_bytes).concat();
        bytes.resize(length, 0);
        end.reported_bytes = end.read_bytes;
        end.session.as_mut().unwrap().send(Channel::Unreliable, bytes);
    }

    fn step(&mut self) {
        self.now_ms += 1;
        let time = STEP * self.now_ms as u32;
        for (side, frame_ms) in [(CLIENT, FRAME_MS), (RELAY, 1)] {
            if self.now_ms.is_multiple_of(frame_ms) {
                self.read(side, time);
                self.write(side, time, self.now_ms % TICK_MS < frame_ms);
            }
            let end = &mut self.ends[side];
            end.credit_bytes = end.credit_bytes.min(1200) + self.bottleneck.0;
            while let Some(packet) = end.queue.pop_front_if(|next| next.len() <= end.credit_bytes) {
                end.credit_bytes -= packet.len();
                end.pipe.send(
                    time,
                    Channel::Unreliable,
                    packet,
                    &self.conditions,
                    &mut self.random,
                );
            }
        }
    }

    fn read(&mut self, side: usize, time: Duration) {
        let now = self.epoch + time;
        while let Some(packet) = self.ends[1 - side].pipe.arrive(time) {
            let End { endpoint, session, .. } = &mut self.ends[side];
            match endpoint.handle(now, Self::address(), None, None, packet[..].into(), &mut vec![])
            {
                Some(DatagramEvent::NewConnection(incoming)) => {
                    let (handle, quic) = endpoint.accept(incoming, now, &mut vec![], None).unwrap();
                    *session = Some(Session::new(handle, quic));
                }
                Some(DatagramEvent::ConnectionEvent(_, event)) => {
                    session.as_mut().unwrap().quic.handle_event(event);
                }
                _ => {}
            }
        }
        let end = &mut self.ends[side];
        let Some(session) = &mut end.session else { return };
        while let Some((channel, bytes)) = session.next_packet().unwrap() {
            if channel == Channel::Reliable {
                end.read_bytes += bytes.len();
                continue;
            }
            let [sent_ms, acknowledged] =
                [0, 8].map(|at| u64::from_le_bytes(*bytes[at..].first_chunk().unwrap()));
            end.delays_ms.push(self.now_ms - sent_ms);
            end.acknowledged_bytes = end.acknowledged_bytes.max(acknowledged as usize);
        }
    }

    fn write(&mut self, side: usize, time: Duration, is_tick: bool) {
        let End { session: Some(_), read_bytes, reported_bytes, .. } = self.ends[side] else {
            return;
        };
        if is_tick || read_bytes - reported_bytes >= CONTROL_WINDOW_BYTES / 4 {
            self.send_datagram(side, 60);
        }
        let (now, end) = (self.epoch + time, &mut self.ends[side]);
        let (session, mut packet) = (end.session.as_mut().unwrap(), Vec::new());
        session.prepare(now, &mut end.endpoint);
        while session.next_transmit(now, &mut packet).is_some() {
            let packet = std::mem::take(&mut packet);
            end.offered_packets += 1;
            match end.queue.iter().map(Vec::len).sum::<usize>() < self.bottleneck.1 {
                true => end.queue.push_back(packet),
                false => end.overflowed_packets += 1,
            }
        }
    }

    /// The delay that so many percent of the datagrams to `side` kept within.
    fn delay_ms(&mut self, side: usize, percent: usize) -> u64 {
        let delays = &mut self.ends[side].delays_ms;
        delays.sort_unstable();
        delays[(delays.len() - 1) * percent / 100]
    }
}

#[test]
fn a_transfer_through_a_relay_is_fast_under_random_loss_and_holds_up_no_tick() {
    for (bytes, round_trip_ms, loss, most_ms) in
        [(700_000, 120, 2, 3000), (7_600_000, 80, 1, 20_000)]
    {
        for seed in 0..3 {
            let conditions = Conditions::new(round_trip_ms, loss);
            let [mut up, mut down] = [0, 100].map(|leg| Leg::new(conditions, WIDE, seed + leg));
            let start_ms = up.now_ms;
            while down.ends[CLIENT].read_bytes < bytes {
                up.offer(CLIENT, bytes);
                down.offer(RELAY, up.ends[RELAY].read_bytes);
                up.step();
                down.step();
                assert!(up.now_ms - start_ms <= most_ms, "{bytes} bytes, seed {seed}");
            }
            let delays_ms = [up.delay_ms(RELAY, 99), down.delay_ms(CLIENT, 99)];
            println!("{bytes} bytes in {} ms, ticks in {delays_ms:?}", up.now_ms - start_ms);
            let unhindered_ms = round_trip_ms / 2 + round_trip_ms / 10 + FRAME_MS;
            assert!(delays_ms.iter().all(|ms| *ms <= unhindered_ms + FRAME_MS), "seed {seed}");
        }
    }
}

#[test]
fn a_burst_of_datagrams_leaves_an_idle_connection_within_a_round_trip() {
    for (side, loss) in [(CLIENT, 1), (RELAY, 1), (CLIENT, 2), (RELAY, 2)] {
        let mut leg = Leg::new(Conditions::new(80, loss), WIDE, 1);
        for pause_ms in [200, 200, 200, 5000, 200, 200, 5000, 200] {
            (0..28).for_each(|_| leg.send_datagram(side, PIECE_BYTES));
            let start_ms = leg.now_ms;
            while leg.session(side).waiting_datagram_bytes() > 0 {
                leg.step();
                assert!(leg.now_ms - start_ms <= 80, "side {side}, {loss}% loss");
            }
            println!("a burst left in {} ms", leg.now_ms - start_ms);
            (leg.now_ms - start_ms..pause_ms).for_each(|_| leg.step());
        }
    }
}

#[test]
fn a_narrow_link_is_filled_but_not_flooded() {
    // 2 Mbit/s behind queues of 50 ms and two seconds, and 8 Mbit/s behind one of 15 ms.
    for bottleneck in [Bottleneck(250, 12_500), Bottleneck(250, 500_000), Bottleneck(1000, 15_000)]
    {
        let mut leg = Leg::new(Conditions::new(60, 0), bottleneck, 2);
        for _ in 0..30_000 {
            leg.offer(RELAY, usize::MAX);
            leg.step();
        }
        let used_percent = leg.ends[CLIENT].read_bytes * 100 / (bottleneck.0 * 30_000);
        let lost_percent =
            leg.ends[RELAY].overflowed_packets * 100 / leg.ends[RELAY].offered_packets;
        let delay_ms = leg.delay_ms(CLIENT, 95);
        println!("used {used_percent}%, lost {lost_percent}%, ticks in {delay_ms} ms");
        assert!(used_percent >= 60 && lost_percent < 5 && delay_ms <= 150);
    }
}
