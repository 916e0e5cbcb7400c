//! Sound clients that lose their connections and their authority, and return to either of two.
//! Each link passes whole messages, which the fuzzer may alter.

use std::time::Duration;

use samestep_lockstep::{
    Authority, AuthorityEvent, Client, Connection, LinkOptions, Packet, Reason,
};

use super::table::{Rules, act, run_frame};
use super::tap::{Puppet, RELIABLE};
use super::{FRAME, GREETING};
use crate::choices::Choices;
use crate::envelope::encode;

const PLACES: usize = 3;
const MOST_STEPS: usize = 64;

/// The steps of a script. Each is followed by a place, and by one more byte.
const PLAY: u8 = 0;
const WAIT: u8 = 1;
const ACT: u8 = 2;
const CUT: u8 = 3;
const RETURN: u8 = 4;
const LOSE_AUTHORITY: u8 = 5;
const MOVE_EVERYONE: u8 = 6;
const ALTER: u8 = 7;

pub fn seeds() -> Vec<Vec<u8>> {
    let opening = [[ACT, 0, 6], [ACT, 1, 6], [PLAY, 0, 7], [ACT, 0, 0], [ACT, 1, 0], [PLAY, 0, 3]];
    let onward = [[PLAY, 0, 7], [ACT, 1, 0], [WAIT, 0, 40], [PLAY, 0, 7]];
    let stories: [&[[u8; 3]]; 5] = [
        &[[LOSE_AUTHORITY, 0, 0], [MOVE_EVERYONE, 0, 0]],
        &[[CUT, 1, 0], [ACT, 1, 0], [PLAY, 0, 3], [MOVE_EVERYONE, 0, 1]],
        &[[CUT, 0, 0], [PLAY, 0, 3], [RETURN, 0, 0], [PLAY, 0, 3], [MOVE_EVERYONE, 0, 1]],
        &[[RETURN, 1, 1], [WAIT, 0, 120], [WAIT, 0, 120], [PLAY, 0, 7], [RETURN, 0, 1]],
        &[[RETURN, 2, 1], [PLAY, 0, 2], [ACT, 0, 3], [PLAY, 0, 2], [MOVE_EVERYONE, 0, 1]],
    ];
    let mut seeds = Vec::new();
    for (rules, story) in [0, 0x08, 0x10, 0x80].iter().flat_map(|it| stories.map(|one| (it, one))) {
        let [opening, story, onward] = [&opening[..], story, &onward].map(<[_]>::as_flattened);
        let sound = [&[*rules][..], opening, story, onward].concat();
        assert!(play(&sound) > 0, "this seed resumes no match: {sound:?}");
        let alteration = [ALTER, 1, 0, 0, 5, 1, 3, 9];
        seeds.extend([sound, [&[*rules][..], opening, &alteration, story, onward].concat()]);
    }
    seeds
}

pub fn run(bytes: &[u8]) {
    play(bytes);
}

/// Returns how often an authority resumed the match.
fn play(bytes: &[u8]) -> u32 {
    let mut script = Choices(bytes);
    let mut network = Network::new(Rules(script.byte()));
    for _ in 0..MOST_STEPS {
        if script.is_spent() {
            break;
        }
        let [step, place, value] = script.array();
        let (place, host) = (usize::from(place) % PLACES, usize::from(value % 2));
        match step % 8 {
            PLAY => (0..=value % 8).for_each(|_| network.run(FRAME)),
            WAIT => network.run(FRAME * u32::from(value)),
            ACT => act(&mut network.places[place].client, value),
            CUT => network.places[place].line = None,
            RETURN => network.reconnect(place, host),
            LOSE_AUTHORITY => network.replace(host),
            MOVE_EVERYONE => (0..PLACES).for_each(|place| network.reconnect(place, host)),
            _ => {
                network.is_sound = false;
                network.places[place].alterations[host].push(Alteration::read(value, &mut script));
            }
        }
    }
    network.resumptions
}

/// A change to one of the coming messages in one direction.
struct Alteration {
    messages_before: u8,
    /// Counted from the end, since a client's account follows its long manifest.
    place: usize,
    removed: usize,
    inserted: Vec<u8>,
}

impl Alteration {
    fn read(value: u8, script: &mut Choices<'_>) -> Self {
        let (place, form) = (script.below(1024), script.byte());
        let inserted = match form / 4 % 4 {
            0 => script.take(1).to_vec(),
            1 => encode(script.number(0, 4) as u32),
            2 => encode(script.number(0, 8)),
            _ => script.take(usize::from(form / 16)).to_vec(),
        };
        Self { messages_before: value / 2 % 32, place, removed: usize::from(form % 4), inserted }
    }

    /// Returns whether it still waits for its message.
    fn offer(&mut self, message: &mut Vec<u8>) -> bool {
        if let Some(fewer) = self.messages_before.checked_sub(1) {
            self.messages_before = fewer;
            return true;
        }
        let end = message.len() - self.place % (message.len() + 1);
        message.splice(end.saturating_sub(self.removed)..end, self.inserted.drain(..));
        false
    }
}

struct Line {
    host: usize,
    connection: Connection,
    /// The ends that face the authority and the client.
    ends: [Puppet; 2],
}

struct Place {
    client: Client,
    line: Option<Line>,
    /// Of messages to the authority, and of those from it.
    alterations: [Vec<Alteration>; 2],
}

impl Place {
    /// Hears packets at one end, and returns those that leave by the end `to`.
    fn pass(
        &mut self,
        packets: &[Packet],
        to: usize,
    ) -> Vec<(samestep_lockstep::Channel, Vec<u8>)> {
        let Some(Line { ends, .. }) = &mut self.line else { return Vec::new() };
        packets.iter().for_each(|packet| ends[1 - to].heard.hear(packet));
        let mut passed = Vec::new();
        for (kind, mut message) in ends[1 - to].heard.take_messages() {
            self.alterations[to].retain_mut(|alteration| alteration.offer(&mut message));
            passed.push(ends[to].wrap(kind, &message));
        }
        passed.push(ends[to].datagram(&[]));
        passed
    }
}

struct Network {
    now: Duration,
    hosts: [Authority; 2],
    places: Vec<Place>,
    secrets_used: u8,
    /// Whether no message has been altered.
    is_sound: bool,
    resumptions: u32,
}

fn authority(secret: u8) -> Authority {
    let mut authority = Authority::new([secret; 32], LinkOptions::default());
    authority.record();
    authority
}

impl Network {
    fn new(rules: Rules) -> Self {
        let now = Duration::ZERO;
        let place = |place| Place {
            client: rules.client(now, place),
            line: None,
            alterations: Default::default(),
        };
        let (hosts, places) = ([0, 1].map(authority), (0..PLACES).map(place).collect());
        let mut network =
            Self { now, hosts, places, secrets_used: 1, is_sound: true, resumptions: 0 };
        (0..PLACES).for_each(|place| network.connect(place, 0));
        (0..3).for_each(|_| network.run(FRAME));
        network
    }

    fn connect(&mut self, place: usize, host: usize) {
        let connection = self.hosts[host].connect(self.now);
        let (channel, greeting) = Puppet::default().wrap(RELIABLE, &GREETING);
        self.hosts[host].receive(self.now, connection, channel, &greeting);
        self.places[place].client.receive(self.now, channel, &greeting);
        self.places[place].line = Some(Line { host, connection, ends: Default::default() });
    }

    fn reconnect(&mut self, place: usize, host: usize) {
        self.places[place].client.reconnect(self.now);
        self.connect(place, host);
    }

    fn replace(&mut self, host: usize) {
        self.secrets_used += 1;
        self.hosts[host] = authority(self.secrets_used);
        for place in &mut self.places {
            place.line.take_if(|line| line.host == host);
        }
    }

    fn run(&mut self, pause: Duration) {
        self.now += pause;
        for place in &mut self.places {
            let packets = run_frame(&mut place.client, self.now);
            for (channel, bytes) in place.pass(&packets, 0) {
                let Some(line) = &place.line else { break };
                self.hosts[line.host].receive(self.now, line.connection, channel, &bytes);
            }
        }
        (0..self.hosts.len()).for_each(|host| self.serve(host));
    }

    fn serve(&mut self, host: usize) {
        let authority = &mut self.hosts[host];
        authority.update(self.now);
        authority.next_update();
        let sent = Vec::from_iter(std::iter::from_fn(|| authority.poll_packet()));
        for place in &mut self.places {
            let Some(line) = place.line.as_ref().filter(|line| line.host == host) else { continue };
            let own = sent.iter().filter(|(to, _)| *to == line.connection);
            let own = Vec::from_iter(own.map(|(_, packet)| packet.clone()));
            for (channel, bytes) in place.pass(&own, 1) {
                place.client.receive(self.now, channel, &bytes);
            }
        }
        while authority.poll_recorded().is_some() {}
        while let Some(event) = authority.poll_event() {
            self.resumptions += u32::from(matches!(event, AuthorityEvent::Resumed(_)));
            let is_blame = matches!(
                event,
                AuthorityEvent::Desync(_) | AuthorityEvent::Closed(_, Reason::Malformed(_))
            );
            assert!(!(is_blame && self.is_sound), "among sound peers: {event:?}");
        }
    }
}
