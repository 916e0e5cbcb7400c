//! Packets into a live match: the fuzzer plays one client of an authority, or the authority of a
//! client. Its script starts as the transcript of a sound one.

pub mod resume;
mod table;
mod tap;

use std::sync::LazyLock;
use std::time::Duration;

use samestep_lockstep::Client;

use self::table::{Rules, Table, act, run_frame};
use self::tap::{LIVE, Puppet, RELIABLE, Tap};
use crate::choices::{Choices, push_piece};

/// The other pieces of a script.
const WAIT: u8 = 4;
const ACT: u8 = 5;
const RECONNECT: u8 = 6;

const FRAME: Duration = Duration::from_millis(50);
/// Taken from a client, so that it has the protocol's present version.
static GREETING: LazyLock<Vec<u8>> = LazyLock::new(|| {
    let packets = run_frame(&mut Rules(0).client(Duration::ZERO, 0), Duration::ZERO);
    packets.into_iter().find(|it| it.bytes.starts_with(b"samestep")).expect("it greets").bytes
});
const MOST_PIECES: usize = 200;
/// The frame on which each place is taken.
const ARRIVALS: [u32; 3] = [0, 0, 9];

pub fn seeds() -> Vec<Vec<u8>> {
    let kinds = [0, 0x08, 0x10, 0x20, 0x80, 0x58];
    let all = (0..6).flat_map(|role| kinds.map(|kind| Rules(kind | role)));
    all.zip(0..).map(|(rules, number)| transcript(rules, number)).collect()
}

fn transcript(rules: Rules, variation: u8) -> Vec<u8> {
    let (mut table, mut tap, mut script) = (Table::new(), Tap::default(), vec![rules.0]);
    push_piece(&mut script, RELIABLE, &GREETING);
    for frame in 0..16 {
        let now = FRAME * frame;
        seat_arrivals(&mut table, rules, frame, None);
        let action = match frame {
            3 => 6,
            12 => 3 + variation % 9,
            _ => frame as u8 % 3,
        };
        if let Some((_, Some(client))) = table.places.get_mut(rules.place()) {
            act(client, action);
        }
        if rules.fuzzes_client() {
            push_piece(&mut script, ACT, &[action]);
            push_piece(&mut script, WAIT, &[]);
        }
        table.run(now, |place, is_up, packet| {
            if place == rules.place() && is_up != rules.fuzzes_client() {
                tap.hear(packet);
            }
        });
        tap.transcribe(&mut script);
        if !rules.fuzzes_client() {
            push_piece(&mut script, WAIT, &[]);
        }
    }
    if rules.fuzzes_client() {
        // A sound match has no verdicts, so here are the messages that follow one.
        for message in [&[7, 4][..], &[4, 4, 1, 1, 0, 1, 0], &[5, 0, 4], &[8, 4], &[9, 3]] {
            push_piece(&mut script, LIVE, message);
        }
    }
    script
}

fn seat_arrivals(table: &mut Table, rules: Rules, frame: u32, puppet: Option<usize>) {
    while ARRIVALS.get(table.places.len()).is_some_and(|&arrival| arrival <= frame) {
        let (place, now) = (table.places.len(), FRAME * frame);
        let client = (Some(place) != puppet).then(|| rules.client(now, place));
        table.places.push((table.authority.connect(now), client));
    }
}

pub fn run(bytes: &[u8]) {
    let mut script = Choices(bytes);
    let rules = Rules(script.byte());
    let pieces = std::iter::from_fn(|| script.piece()).take(MOST_PIECES);
    let pieces = pieces.map(|(kind, bytes)| (kind % 7, bytes));
    if rules.fuzzes_client() { play_authority(rules, pieces) } else { play_client(rules, pieces) }
}

/// A frame, and as long again as the piece says: up to 13 seconds, which is past the timeout.
fn pause(bytes: &[u8]) -> Duration {
    FRAME * (1 + u32::from(Choices(bytes).byte()))
}

fn play_client<'a>(rules: Rules, pieces: impl Iterator<Item = (u8, &'a [u8])>) {
    let (mut table, mut puppet, own) = (Table::new(), Puppet::default(), rules.place());
    let (mut now, mut frame, mut unsent) = (Duration::ZERO, 0, Vec::new());
    for (kind, bytes) in pieces {
        seat_arrivals(&mut table, rules, frame, Some(own));
        match kind {
            WAIT => unsent.push(puppet.datagram(&[])),
            ACT | RECONNECT => {
                let [place, action] = Choices(bytes).array();
                let place = usize::from(place) % table.places.len();
                let (connection, client) = &mut table.places[place];
                match (kind, client) {
                    (ACT, client) => client.iter_mut().for_each(|client| act(client, action)),
                    (_, Some(client)) => {
                        *connection = table.authority.connect(now);
                        client.reconnect(now);
                    }
                    (_, None) => {
                        (*connection, puppet) = (table.authority.connect(now), Puppet::default());
                    }
                }
            }
            _ => unsent.push(puppet.wrap(kind, bytes)),
        }
        if let Some(&(connection, _)) = table.places.get(own) {
            for (channel, packet) in unsent.drain(..) {
                table.authority.receive(now, connection, channel, &packet);
            }
        }
        if kind == WAIT {
            table.run(now, |place, _, packet| {
                if place == own {
                    puppet.heard.hear(packet);
                }
            });
            (now, frame) = (now + pause(bytes), frame + 1);
        }
    }
}

fn play_authority<'a>(rules: Rules, pieces: impl Iterator<Item = (u8, &'a [u8])>) {
    let (mut now, mut puppet) = (Duration::ZERO, Puppet::default());
    let mut client: Client = rules.client(now, rules.place());
    for (kind, bytes) in pieces {
        let (channel, packet) = match kind {
            WAIT => {
                now += pause(bytes);
                run_frame(&mut client, now).iter().for_each(|packet| puppet.heard.hear(packet));
                puppet.datagram(&[])
            }
            ACT => {
                act(&mut client, Choices(bytes).byte());
                continue;
            }
            RECONNECT => {
                client.reconnect(now);
                puppet = Puppet::default();
                puppet.wrap(RELIABLE, &GREETING)
            }
            _ => puppet.wrap(kind, bytes),
        };
        client.receive(now, channel, &packet);
    }
    run_frame(&mut client, now + FRAME);
    act(&mut client, 2);
}
