//! Matches on the simulated network, through the public interface.

mod automation;
mod desyncs;
mod held;
mod lobby;
mod manners;
mod orders;
mod play;
mod prediction;
mod resuming;
mod seeded;
mod smoothing;
mod strain;
mod transfers;
mod verdicts;

use std::sync::{Arc, Mutex};
use std::time::Duration;

use samestep_core::{Audience, BotTurn, Builder, Definition, Player, Setup, Subject, record};
use samestep_lockstep::*;

record! {
    struct Order = "test.order" { number: u32 }
    struct Ran = "test.ran" { player: u32, number: u32 }
    struct Level = "test.level" { value: u32 }
}

/// The ticks on which one machine goes wrong, each with whether it does so every time.
#[derive(Clone, Default)]
struct Faults(Arc<Mutex<Vec<(u32, bool)>>>);

impl Faults {
    fn plant(&self, tick: u32, repeats: bool) {
        self.0.lock().unwrap().push((tick, repeats));
    }

    /// Call it after each confirmed tick, since a predicted world may have run it before.
    fn pass(&self, client: &Client) {
        self.0.lock().unwrap().retain(|&(at, repeats)| repeats || at != tick(client));
    }
}

/// It logs every order. With a fault, one field goes wrong on that tick.
fn game(fault: Option<u32>) -> Definition {
    let faults = Faults::default();
    fault.into_iter().for_each(|tick| faults.plant(tick, true));
    faulty_game(1, faults)
}

/// Machines that go wrong do so by `amount`.
fn faulty_game(amount: u32, faults: Faults) -> Definition {
    let mut game = Builder::new();
    game.list::<Ran>();
    game.component::<Level>();
    game.event::<Ran>(Some(Audience::All));
    game.on_command::<Order>(|tick, order| {
        let ran = Ran { player: order.player().0.into(), number: order.number };
        tick.list_mut(Subject::World).unwrap().push(ran);
        tick.emit(Subject::World, ran);
    });
    game.system("test.level", move |tick| {
        if faults.0.lock().unwrap().iter().any(|(at, _)| *at == tick.tick()) {
            let unit = tick.spawn(Player(1));
            tick.add(unit, Level { value: amount });
        }
    });
    game.bot("clicker", || {
        |turn: &BotTurn<'_>| turn.submit(Order { number: turn.take_frame().tick() }, &[]).unwrap()
    });
    game.freeze().unwrap()
}

fn options(players: u8, pacing: Pacing, seat: u8) -> ClientOptions {
    let mut offer = MatchOptions::new(Origin::Setup(Setup::new(7, players)));
    (offer.pacing, offer.allows_spectators) = (pacing, true);
    let mut options = ClientOptions::default();
    options.offer = Some(offer);
    options.seats = (seat > 0).then(|| SeatClaim::new(Player(seat))).into_iter().collect();
    options
}

fn wait(network: &mut SimulatedNetwork, seconds: u64) {
    network.run(Duration::from_secs(seconds), |_, _| {});
}

fn events(network: &mut SimulatedNetwork, client: usize) -> Vec<ClientEvent> {
    std::iter::from_fn(|| network.client(client).poll_event()).collect()
}

fn token(network: &mut SimulatedNetwork, client: usize) -> Option<Token> {
    events(network, client).into_iter().find_map(|event| match event {
        ClientEvent::Seated(_, token) => token,
        _ => None,
    })
}

fn orders_of(client: &Client, player: u32) -> Vec<u32> {
    let view = client.simulation().unwrap().view();
    let all = view.list::<Ran>(Subject::World).iter();
    all.filter(|ran| ran.player == player).map(|ran| ran.number).collect()
}

fn tick(client: &Client) -> u32 {
    client.simulation().unwrap().tick()
}

fn closure(network: &mut SimulatedNetwork, client: usize) -> Option<Reason> {
    events(network, client).into_iter().find_map(|event| match event {
        ClientEvent::Closed(reason) => Some(reason),
        _ => None,
    })
}

/// A match of so many players, each on a machine of its own, a few seconds after its start.
fn match_of(players: u8, round_trip_ms: u64) -> SimulatedNetwork {
    let (game, mut network) = (game(None), SimulatedNetwork::new(1));
    for seat in 1..=players {
        let options = options(players, Pacing::Scheduled, seat);
        network.join(&game, options, Conditions::new(round_trip_ms, 0));
        network.run(Duration::from_millis(round_trip_ms / 2), |_, _| {});
    }
    wait(&mut network, 4);
    network
}

/// Stops these clients on one tick, and gives their hashes of it once it has been compared.
fn last_hashes(network: &mut SimulatedNetwork, clients: &[usize]) -> Vec<u64> {
    let last = network.authority().tick() + 1;
    clients.iter().for_each(|client| network.stop_at(*client, last));
    wait(network, 5);
    let hash = |number: &usize| {
        let client = network.client(*number);
        assert_eq!(client.status().agreed_tick, Some(last), "client {number}");
        client.simulation().unwrap().hash()
    };
    clients.iter().map(hash).collect()
}

fn assert_in_step(network: &mut SimulatedNetwork, clients: &[usize]) {
    let hashes = last_hashes(network, clients);
    assert!(hashes.iter().all(|hash| *hash == hashes[0]), "{hashes:x?}");
}
