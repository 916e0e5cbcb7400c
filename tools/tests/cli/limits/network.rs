//! What a peer can send. Its bytes are spelt as `docs/formats.md` gives them.

use std::time::Duration;

use samestep_core::{Builder, Definition, Entity, Player, Setup, record};
use samestep_lockstep::quic::{TicketSigner, TicketVerifier};
use samestep_lockstep::{
    Authority, AuthorityEvent, Channel, ClientOptions, Conditions, Connection, LinkOptions,
    MatchOptions, Origin, SimulatedNetwork, SyncOptions,
};

use super::{MIB, assert_limit, assert_refused, capped};
use crate::specification::{blob, var};

record! {
    struct Wave = "test.wave" {}
    struct Crate = "test.crate" { goods: [u64; 64] }
}

const PIECE_BYTES: usize = 60_000;
const SEAT_ONE: &[u8] = &[1, 0, 0];

fn game() -> Definition {
    let mut game = Builder::new();
    game.on_command::<Wave>(|_, _| {});
    game.freeze().unwrap()
}

/// A count, then that many zeroes: a blob, or a list of `false`.
fn zeroes(count: usize) -> Vec<u8> {
    blob(&vec![0; count])
}

fn hello(claims: &[&[u8]]) -> Vec<u8> {
    let manifest = blob(b"samestep manifest 1\nend\n");
    [&[1], &manifest[..], &[0; 32], &var(claims.len()), &claims.concat(), &[1, 0, 0]].concat()
}

/// A scheduled match at 20 Hz that starts when it is full, and allows spectators.
fn offer(first_tick: usize, [seats, idle_input, origin]: [usize; 3]) -> Vec<u8> {
    let seats = [var(seats), vec![0; 3 * seats]].concat();
    let parts =
        [vec![2, 20], var(first_tick), vec![0, 1, 0, 0], seats, zeroes(idle_input), vec![3, 1, 0]];
    let mut message = [&parts.concat()[..], &var(origin)].concat();
    message.resize(message.len() + origin, 0);
    message
}

/// Seat one's, of exactly `size` bytes.
fn command(sequence: usize, size: usize) -> Vec<u8> {
    let head = [&[1], &var(sequence)[..], &[0; 8]].concat();
    let payload = zeroes(size - head.len() - var(size).len() - 1);
    [vec![2], blob(&[vec![0, 0, 1], head, payload, vec![0]].concat()), vec![0]].concat()
}

/// Seat one's, for the first 262,144 entities.
fn command_to_many(sequence: usize) -> Vec<u8> {
    let gamma =
        |number: usize| format!("{:01$b}", number + 1, 2 * (number + 1).ilog2() as usize + 1);
    let digits = [0, 1 << 18, 0, (1 << 18) - 1, 0, (1 << 18) - 1].map(gamma).concat();
    let byte = |digits: &[u8]| digits.iter().rfold(0, |byte, digit| byte << 1 | (digit - b'0'));
    let mut message = command(sequence, 16);
    message.pop();
    [message, vec![1, 0], blob(&Vec::from_iter(digits.as_bytes().chunks(8).map(byte)))].concat()
}

/// An authority, and its latest connection. Each step fails with the reason for closing one.
struct Peer {
    authority: Authority,
    connection: Connection,
    now: Duration,
    live_offset: usize,
    control_received: usize,
}

type Outcome = Result<Peer, String>;

impl Peer {
    fn new() -> Self {
        let mut patient = LinkOptions::default();
        patient.timeout = Duration::from_secs(3600);
        let mut authority = Authority::new([0; 32], patient);
        let connection = authority.connect(Duration::ZERO);
        Self { authority, connection, now: Duration::ZERO, live_offset: 0, control_received: 0 }
            .greet()
            .unwrap()
    }

    fn offering() -> Self {
        Self::new().control(&hello(&[SEAT_ONE])).unwrap()
    }

    /// It has given the first hash of a match of its own.
    fn playing() -> Self {
        let lobby = Self::offering().control(&offer(0, [1, 0, 0])).unwrap();
        let answer = [&[0, 0], &var(lobby.control_received)[..], &[0, 0, 0]].concat();
        lobby.packet(Channel::Unreliable, &answer).unwrap().live(&[0; 9]).unwrap()
    }

    fn greet(self) -> Outcome {
        self.packet(Channel::Reliable, b"samestep\x02\0")
    }

    fn another(mut self) -> Outcome {
        self.connection = self.authority.connect(self.now);
        self.greet()
    }

    fn wait(mut self, milliseconds: u64) -> Outcome {
        self.now += Duration::from_millis(milliseconds);
        self.authority.update(self.now);
        while let Some((_, packet)) = self.authority.poll_packet() {
            if let (Channel::Reliable, [0, piece @ ..]) = (packet.channel, &packet.bytes[..]) {
                self.control_received += piece.len();
            }
        }
        while let Some(event) = self.authority.poll_event() {
            if let AuthorityEvent::Closed(_, reason) = event {
                return Err(reason.to_string());
            }
        }
        Ok(self)
    }

    fn packet(mut self, channel: Channel, bytes: &[u8]) -> Outcome {
        self.authority.receive(self.now, self.connection, channel, bytes);
        self.wait(0)
    }

    fn control_bytes(self, bytes: &[u8]) -> Outcome {
        let mut pieces = bytes.chunks(PIECE_BYTES);
        pieces.try_fold(self, |peer, piece| peer.packet(Channel::Reliable, &[&[0], piece].concat()))
    }

    fn control(self, message: &[u8]) -> Outcome {
        self.control_bytes(&var(message.len()))?.control_bytes(message)
    }

    fn live_bytes(self, bytes: &[u8]) -> Outcome {
        bytes.chunks(PIECE_BYTES).try_fold(self, |mut peer, piece| {
            let packet = [&[0; 5], &var(peer.live_offset)[..], piece].concat();
            peer.live_offset += piece.len();
            peer.packet(Channel::Unreliable, &packet)
        })
    }

    fn live(self, message: &[u8]) -> Outcome {
        self.live_bytes(&blob(message))
    }
}

#[test]
fn joining() {
    capped(64, || {
        assert_limit(65_000, "the bytes in a packet (65000)", |size| {
            // It leaves a gap, so that it is not read yet.
            Peer::new().packet(
                Channel::Unreliable,
                &[&[0, 0, 0, 0, 0, 1][..], &vec![0; size - 6]].concat(),
            )
        });
        assert_limit(4 * MIB, "the bytes in a message (4194304)", |size| {
            Peer::new().control_bytes(&var(size))
        });
        assert_limit(16, "seats (16)", |count| Peer::new().control(&hello(&vec![SEAT_ONE; count])));
        assert_limit(4096, "the bytes in a seat (4096)", |size| {
            let claim = [&[1, 0, 1, 0], &zeroes(size)[..]].concat();
            Peer::new().control(&hello(&[&claim]))?.control(&offer(0, [1, 0, 0]))
        });
        assert_limit(128, "the match is full", |count| {
            (1..count).try_fold(Peer::new(), |peer, _| peer.another())
        });
        assert_limit(64, "the match is full", |spectators| {
            let lobby = Peer::offering().control(&offer(0, [2, 0, 0]))?;
            (0..spectators).try_fold(lobby, |peer, _| peer.another()?.control(&hello(&[])))
        });
    });
}

#[test]
fn offering() {
    let offering = |first_tick, sizes| Peer::offering().control(&offer(first_tick, sizes));
    capped(64, || {
        assert_limit(16, "1 to 16 seats", |seats| offering(0, [seats, 0, 0]));
        assert_limit(4096, "the bytes in a held input (4096)", |size| offering(0, [1, size, 0]));
        assert_limit(36_000, "ticks of delay for spectators (36000)", |ticks| {
            let terms = offer(0, [1, 0, 0]);
            Peer::offering().control(&[&terms[..terms.len() - 2], &var(ticks), &[0]].concat())
        });
        assert_limit(i32::MAX as usize, "the first tick", |tick| offering(tick, [1, 0, 0]));
        assert_limit(120_000, "not finished in time", |time| Peer::offering().wait(time as u64));
        assert_limit(65 * MIB, "the bytes in a message", |size| {
            Peer::offering().control_bytes(&var(size))
        });
    });
}

#[test]
fn a_state() {
    capped(448, || {
        let offered = Peer::offering().control(&offer(0, [1, 0, 64 * MIB + 1]));
        assert_refused(offered, "the bytes in a set-up or snapshot (67108864)");
    });
}

#[test]
fn playing() {
    let send = |head: &[u8], tail: Vec<u8>| Peer::playing().live(&[head, &tail].concat());
    capped(64, || {
        assert_limit(4096, "the bytes in a held input (4096)", |size| {
            send(&[3, 1, 0, 0], zeroes(size))
        });
        assert_limit(1600, "an impossible speed", |percent| send(&[5, 3], var(percent)));
        assert_refused(send(&[5, 3], var(9)), "an impossible speed");
        assert_limit(64, "ticks of input delay (64)", |ticks| {
            let peer = Peer::playing();
            let ready = var(peer.authority.tick() as usize + ticks);
            peer.live(&[&[1], &ready[..]].concat())
        });
        assert_limit(2 * 20, "requests a second (20)", |count| {
            Peer::playing().live_bytes(&blob(&[5, 2, 0]).repeat(count))
        });
        let ping = |peer: Peer, _| peer.packet(Channel::Unreliable, &[0; 6]);
        assert_refused((0..=2 * 5000).try_fold(Peer::new(), ping), "packets a second (5000)");
    });
}

#[test]
fn commands() {
    let queue = |sizes: &[usize]| {
        let commands = (1..).zip(sizes).map(|(sequence, &size)| blob(&command(sequence, size)));
        Peer::playing().live_bytes(&commands.collect::<Vec<_>>().concat())
    };
    capped(96, || {
        assert_limit(8192, "queued commands (8192)", |count| queue(&vec![16; count]));
        assert_limit(MIB, "queued bytes (8388608)", |last| {
            queue(&[&[MIB; 7][..], &[last]].concat())
        });
        assert_limit(2 * MIB, "the bytes in a command (2097152)", |size| queue(&[size]));
        assert_refused(queue(&[2 * MIB + 32]), "the bytes in a message");
        assert_limit(8_000_000 >> 18, "entities in commands a second (4000000)", |count| {
            // A player who has surrendered has no queue to fill.
            let peer = Peer::playing().live(&[5, 4, 1])?;
            (1..=count).try_fold(peer, |peer, sequence| peer.live(&command_to_many(sequence)))
        });
    });
}

#[test]
fn falling_behind() {
    capped(192, || {
        let idle = (0..=6000).try_fold(Peer::playing(), |peer, _| peer.wait(50));
        assert_refused(idle, "ticks behind (6000)");
        let busy = |peer: Peer, sequence| peer.live(&command(sequence, 2 * MIB))?.wait(50);
        assert_refused((1..=65).try_fold(Peer::playing(), busy), "bytes behind (134217728)");
    });
}

#[test]
fn unread_events() {
    capped(64, || {
        let mut authority = Authority::new([0; 32], LinkOptions::default());
        for _ in 0..=4096 {
            let connection = authority.connect(Duration::ZERO);
            authority.disconnect(connection);
        }
        assert_eq!(std::iter::from_fn(|| authority.poll_event()).count(), 4096);
    });
}

#[test]
fn a_clients_own_commands() {
    capped(64, || {
        let (mut network, mut options) = (SimulatedNetwork::new(1), ClientOptions::default());
        options.offer = Some(MatchOptions::new(Origin::Setup(Setup::new(1, 1))));
        network.join(&game(), options, Conditions::new(0, 0));
        network.run(Duration::from_secs(1), |_, _| {});
        let army = Vec::from_iter((0..9000).map(|index| Entity::new(index, 1)));
        assert!(
            (0..3).all(|_| network.client(0).submit(Player(1), Wave {}, &army).is_ok()),
            "18 kB each"
        );
        let far_apart = (0..262_144).map(|number| Entity::new(number << 13, u32::MAX));
        let large = network.client(0).submit(Player(1), Wave {}, &far_apart.collect::<Vec<_>>());
        assert_refused(large, "a command takes at most 2 MiB");

        let mut counts = Vec::new();
        network.run(Duration::from_secs(1), |_, client| {
            counts.push(client.simulation().unwrap().last_input().commands.len());
        });
        counts.retain(|&count| count > 0);
        assert_eq!(counts, [2, 1], "a tick takes no more once it has 32 KiB");
    });
}

#[test]
fn a_client_whose_peer_lags() {
    capped(160, || {
        let mut game = Builder::new();
        game.component::<Crate>();
        game.start_system("test.stock", |tick| {
            for _ in 0..10_000 {
                let stock = tick.spawn(Player(1));
                tick.add(stock, Crate::default());
            }
        });
        let (game, mut network) = (game.freeze().unwrap(), SimulatedNetwork::new(1));
        let mut options = ClientOptions::default();
        options.offer = Some(MatchOptions::new(Origin::Setup(Setup::new(1, 2))));
        // A state has 5 MB, so the 32 that may be kept would not fit.
        options.kept_bytes = 32 * MIB;
        (0..2).for_each(|_| _ = network.join(&game, options.clone(), Conditions::new(0, 0)));
        network.stop_at(1, 5);
        network.run(Duration::from_secs(15), |_, _| {});
        network.stop_at(1, u32::MAX);
        network.run(Duration::from_secs(1), |_, _| {});
        assert!(network.client(0).status().agreed_tick > Some(300));
    });
}

#[test]
fn a_sync_check() {
    capped(64, || {
        assert_limit(32, "from 2 to 32 clients", |count| {
            let mut options = SyncOptions::default();
            options.clients = vec![Conditions::new(0, 0); count];
            options.mistake(&game(), &Setup::new(1, 1)).map_or(Ok(()), Err)
        });
    });
}

#[test]
fn a_half_life_and_a_ticket() {
    capped(64, || {
        assert_limit(10_000, "half-life (10000)", |milliseconds| {
            let mut options = ClientOptions::default();
            options.correction_half_life = Duration::from_millis(milliseconds as u64);
            options.check()
        });
        let signer = TicketSigner::from_pem(&TicketSigner::generate_pem().unwrap()).unwrap();
        let verifier = TicketVerifier::from_pem(&signer.public_pem()).unwrap();
        assert_refused(verifier.verify(&"a".repeat(2048)), "is no JSON Web Token");
        assert_refused(verifier.verify(&"a".repeat(2049)), "over the limit of 2048 bytes");
    });
}
