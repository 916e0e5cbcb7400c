//! Matches on the simulated network, through the public interface.

mod automation;
mod desyncs;
mod lobby;
mod play;
mod prediction;
mod seeded;
mod strain;

use std::time::Duration;

use samestep_core::{Audience, BotTurn, Builder, Definition, Player, Setup, Subject, record};
use samestep_lockstep::*;

record! {
    struct Order = "test.order" { number: u32 }
    struct Ran = "test.ran" { player: u32, number: u32 }
    struct Level = "test.level" { value: u32 }
}

/// It logs every order. With a fault, one field goes wrong on that tick.
fn game(fault: Option<u32>) -> Definition {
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
        if tick.tick() == fault.unwrap_or(0) {
            let unit = tick.spawn(Player(1));
            tick.add(unit, Level { value: 1 });
        }
    });
    game.bot("clicker", || {
        |turn: &BotTurn<'_>| turn.submit(Order { number: turn.take_frame().tick() }, &[]).unwrap()
    });
    game.freeze().unwrap()
}

fn options(players: u8, pacing: Pacing, seat: u8) -> ClientOptions {
    let mut offer = MatchOptions::new(Origin::Setup(Setup::new(7, players)));
    offer.pacing = pacing;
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
