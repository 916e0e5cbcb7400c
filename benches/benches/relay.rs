//! A relay on loopback, in real time: an idle client's traffic, and 200 matches on one thread.

use std::collections::VecDeque;
use std::net::{SocketAddr, UdpSocket};
use std::sync::atomic::{AtomicBool, Ordering};
use std::thread;
use std::time::{Duration, Instant};

use cpu_time::ThreadTime;
use samestep_benches::{Target, report_goal};
use samestep_core::{Builder, Setup};
use samestep_lockstep::quic::{Identity, Relay, RelayLink, RelayOptions, RelayStats, Trust};
use samestep_lockstep::{Client, ClientEvent, ClientOptions, MatchOptions, Origin};

const MEASURED: Duration = Duration::from_secs(20);
const TICKS_A_SECOND: u32 = 20;
const FRAME: Duration = Duration::from_micros(16_667);
/// Round trips in milliseconds, and losses in percent, as in the lockstep benchmark.
const LINKS: [(u64, u64); 4] = [(20, 1), (50, 1), (80, 1), (400, 10)];
const MATCHES: usize = 200;
const MATCHES_A_WAVE: usize = 20;
/// So that a busy spell on the machine costs ticks their punctuality, not clients their seats.
const PATIENCE: Duration = Duration::from_secs(300);
const PUNCTUAL: Duration = Duration::from_millis(5);

struct Player {
    link: RelayLink,
    client: Client,
    clock: Instant,
}

impl Player {
    fn join(address: SocketAddr, name: &str, trust: &Trust) -> Self {
        let mut options = ClientOptions::default();
        options.link.timeout = PATIENCE;
        options.offer = Some(MatchOptions::new(Origin::Setup(Setup::new(7, 4))));
        Self {
            link: RelayLink::connect(&address.to_string(), name, trust).unwrap(),
            client: Client::new(Duration::ZERO, &Builder::new().freeze().unwrap(), options),
            clock: Instant::now(),
        }
    }

    fn frame(&mut self) {
        let now = self.clock.elapsed();
        self.link.receive(now, &mut self.client);
        while self.client.step(now) {}
        self.link.send(now, &mut self.client);
        while let Some(event) = self.client.poll_event() {
            assert!(!matches!(event, ClientEvent::Closed(_)), "{event:?}");
        }
    }

    fn agreed_tick(&self) -> u32 {
        self.client.status().agreed_tick.unwrap_or(0)
    }
}

/// Plays frames, spread evenly over the players, until each has seen `ticks` more ticks agreed.
fn play(players: &mut [Player], ticks: u32, mut between: impl FnMut()) {
    let goals: Vec<_> = players.iter().map(|player| player.agreed_tick() + ticks).collect();
    let gap = FRAME / players.len() as u32;
    while players.iter().zip(&goals).any(|(player, goal)| player.agreed_tick() < *goal) {
        let start = Instant::now();
        for (place, player) in (1..).zip(&mut *players) {
            player.frame();
            while start.elapsed() < gap * place {
                thread::sleep(Duration::from_millis(1));
                between();
            }
        }
    }
}

/// A relay's figures and its thread's CPU time, at one moment.
type Reading = (RelayStats, Duration, Instant);

/// Runs `load` against a relay on another thread, which takes a reading when the flag is raised,
/// and another when it is lowered or `load` ends.
fn with_relay(load: impl FnOnce(SocketAddr, &Trust, &AtomicBool) + Send) -> Vec<Reading> {
    let made = rcgen::generate_simple_self_signed(["localhost".to_owned()]).unwrap();
    let identity = Identity::from_pem(&made.cert.pem(), &made.signing_key.serialize_pem()).unwrap();
    let mut options = RelayOptions::default();
    options.link.timeout = PATIENCE;
    let mut relay = Relay::bind(([127, 0, 0, 1], 0).into(), &identity, options).unwrap();
    let (address, trust) = (relay.address(), Trust::pinned(identity.fingerprint()));
    let (is_measuring, cpu) = (AtomicBool::new(false), ThreadTime::now());
    let mut readings = Vec::new();
    thread::scope(|scope| {
        let load = scope.spawn(|| load(address, &trust, &is_measuring));
        while !load.is_finished() {
            relay.turn(FRAME).unwrap();
            while relay.poll_event().is_some() {}
            if is_measuring.load(Ordering::Relaxed) != (readings.len() == 1) {
                readings.push((relay.stats(), cpu.elapsed(), Instant::now()));
            }
        }
    });
    readings.push((relay.stats(), cpu.elapsed(), Instant::now()));
    readings
}

/// Stands between one client and the relay: it counts every datagram, then delays or loses it.
struct Path {
    socket: UdpSocket,
    /// The relay, and once it has spoken the client.
    ends: [SocketAddr; 2],
    delay: Duration,
    loss_percent: u64,
    random: u64,
    under_way: VecDeque<(Instant, SocketAddr, Vec<u8>)>,
    /// Up, then down.
    bytes: [usize; 2],
}

impl Path {
    fn new(relay: SocketAddr, (round_trip_ms, loss_percent): (u64, u64)) -> Self {
        let socket = UdpSocket::bind("127.0.0.1:0").unwrap();
        socket.set_nonblocking(true).unwrap();
        let (delay, random) = (Duration::from_millis(round_trip_ms / 2), round_trip_ms);
        let (under_way, bytes) = Default::default();
        Self { socket, ends: [relay; 2], delay, loss_percent, random, under_way, bytes }
    }

    fn carry(&mut self) {
        let (now, mut bytes) = (Instant::now(), [0; 1500]);
        while let Ok((length, from)) = self.socket.recv_from(&mut bytes) {
            let way = usize::from(from == self.ends[0]);
            if way == 0 {
                self.ends[1] = from;
            }
            self.bytes[way] += length;
            self.random = self.random.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
            if (self.random >> 33) % 100 >= self.loss_percent {
                self.under_way.push_back((
                    now + self.delay,
                    self.ends[way],
                    bytes[..length].into(),
                ));
            }
        }
        while let Some((_, to, bytes)) = self.under_way.pop_front_if(|(due, ..)| *due <= now) {
            self.socket.send_to(&bytes, to).unwrap();
        }
    }
}

fn traffic_goal(relay: SocketAddr, trust: &Trust) {
    let mut paths = LINKS.map(|link| Path::new(relay, link));
    let join = |path: &Path| Player::join(path.socket.local_addr().unwrap(), "idle", trust);
    let mut players = paths.each_ref().map(join);
    // Past tick 250, where tick numbers take three bytes.
    play(&mut players, 300, || paths.iter_mut().for_each(Path::carry));
    paths.iter_mut().for_each(|path| path.bytes = [0; 2]);
    let (start, ticks) = (Instant::now(), MEASURED.as_secs() as u32 * TICKS_A_SECOND);
    play(&mut players, ticks, || paths.iter_mut().for_each(Path::carry));
    let seconds = start.elapsed().as_secs_f64();
    let rates = paths.map(|path| path.bytes.map(|bytes| bytes as f64 / seconds));
    println!("UDP payload a second, up and down, by link: {rates:.0?}");
    println!("stalls: {:?}", players.each_ref().map(|player| player.client.status().stalls));
    let most = rates.into_iter().flatten().fold(0.0, f64::max);
    report_goal("relay_idle_bytes_per_second", most, Target::AtMost(3000.0));
}

fn load_goal() {
    let readings = with_relay(|relay, trust, is_measuring| {
        let mut players = Vec::new();
        for wave in 0..MATCHES / MATCHES_A_WAVE {
            let seats = 0..4 * MATCHES_A_WAVE;
            players.extend(
                seats.map(|seat| Player::join(relay, &format!("{wave}.{}", seat / 4), trust)),
            );
            play(&mut players, 1, || {});
        }
        play(&mut players, 2 * TICKS_A_SECOND, || {});
        is_measuring.store(true, Ordering::Relaxed);
        play(&mut players, MEASURED.as_secs() as u32 * TICKS_A_SECOND, || {});
        is_measuring.store(false, Ordering::Relaxed);
        play(&mut players, 1, || {});
    });
    let [(before, cpu_before, start), (after, cpu_after, end)] = [readings[0], readings[1]];
    assert_eq!((before.matches, after.matches), (MATCHES, MATCHES));
    let ticks = (after.lateness.count() - before.lateness.count()) as f64;
    let busy = (cpu_after - cpu_before).div_duration_f64(end - start);
    let rate = ticks / (end - start).as_secs_f64();
    println!("{rate:.0} ticks a second took {:.0}% of the relay's core", 100.0 * busy);
    let punctual = |stats: RelayStats| {
        stats.lateness.buckets().find(|(bound, _)| *bound == PUNCTUAL).unwrap().1
    };
    let percent = 100.0 * (punctual(after) - punctual(before)) as f64 / ticks;
    report_goal("relay_punctual_ticks_percent", percent, Target::AtLeast(99.0));
}

fn main() {
    with_relay(|relay, trust, _| traffic_goal(relay, trust));
    load_goal();
}
