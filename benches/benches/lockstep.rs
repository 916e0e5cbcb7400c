//! Stalls and bandwidth on the simulated network, and a rollback beside the steps that it repeats.

use std::time::Duration;

use samestep_benches::{Target, report_goal, seconds};
use samestep_core::math::Vector2;
use samestep_core::{Builder, Definition, Player, Setup, Simulation, fx};
use samestep_lockstep::{ClientOptions, Conditions, MatchOptions, Origin, SimulatedNetwork};
use samestep_rts::{Map, Order, StartingUnits, Unit, UnitType};

const MATCH_SECONDS: u64 = 1000;
/// Round trips in milliseconds, and losses in percent. The last is the slow one.
const LINKS: [(u64, u32); 4] = [(20, 1), (50, 1), (80, 1), (400, 10)];
const ROLLBACK_TICKS: u32 = 8;

fn network_goals() {
    let game = Builder::new().freeze().unwrap();
    let mut network = SimulatedNetwork::new(1);
    for (round_trip_ms, loss_percent) in LINKS {
        let mut options = ClientOptions::default();
        options.offer = Some(MatchOptions::new(Origin::Setup(Setup::new(7, 4))));
        network.join(&game, options, Conditions::new(round_trip_ms, loss_percent));
    }
    network.run(Duration::from_secs(MATCH_SECONDS), |_, _| {});
    assert!((0..4).all(|number| network.client(number).status().is_connected));
    let stalls = (0..3).map(|number| network.client(number).status().stalls).max().unwrap();
    let percent = 100.0 * f64::from(stalls) / f64::from(network.authority().tick());
    report_goal("lockstep_stall_percent", percent, Target::AtMost(0.1));
    let traffic = [0, 1, 2, 3].map(|number| network.traffic(number));
    let up = traffic.map(|one| one.up_bytes / MATCH_SECONDS);
    let down = traffic.map(|one| one.down_bytes / MATCH_SECONDS);
    println!("bytes a second: up {up:?}, down {down:?}");
    let most = up.into_iter().chain(down).max().unwrap();
    report_goal("lockstep_idle_bytes_per_second", most as f64, Target::AtMost(3000.0));
}

/// 10,000 units on a map with a wall across it, so that there are paths to keep.
fn army() -> (Definition, Setup) {
    let mut game = Builder::new();
    samestep_rts::install(&mut game);
    let unit =
        game.row("soldier", UnitType { radius: fx!(0.4), speed: fx!(4), ..UnitType::default() });
    let row = |y| format!("{0}{1}{0}.\n", ".".repeat(255), if y < 400 { '@' } else { '.' });
    let rows: String = (0..512).map(row).collect();
    let mut setup = Setup::new(7, 1);
    let map = Map::parse(format!("type octile\nheight 512\nwidth 512\nmap\n{rows}"));
    map.unwrap().add_to(&mut setup);
    let at = Vector2::new(fx!(100), fx!(100));
    setup.set_part(&[StartingUnits { at, unit_type: unit, count: 10_000, player: 1, group: 0 }]);
    (game.freeze().unwrap(), setup)
}

fn restore_goal() {
    let (game, setup) = army();
    let [mut unbroken, mut rolled] = [(); 2].map(|()| {
        let mut world = Simulation::new(&game, setup.clone()).unwrap();
        world.set_threads(1);
        let units: Vec<_> = world.view().iter::<&Unit>().map(|(unit, _)| unit).collect();
        let target = Vector2::new(fx!(400), fx!(100));
        world.submit(Player(1), Order::move_to(target), &units).unwrap();
        (0..40).for_each(|_| world.step().unwrap());
        world
    });
    let steps = |world: &mut Simulation| (0..ROLLBACK_TICKS).for_each(|_| world.step().unwrap());
    // Each round times the same ticks both ways, and the median ignores busy spells.
    let mut ratios = [(); 31].map(|()| {
        let snapshot = rolled.snapshot().unwrap();
        steps(&mut rolled);
        let alone = seconds(|| steps(&mut unbroken));
        let restored = seconds(|| {
            rolled.restore(&snapshot).unwrap();
            steps(&mut rolled);
        });
        assert_eq!(rolled.hash(), unbroken.hash());
        restored / alone
    });
    ratios.sort_by(f64::total_cmp);
    report_goal("lockstep_restore_ratio", ratios[ratios.len() / 2], Target::AtMost(1.2));
}

fn main() {
    network_goals();
    restore_goal();
}
