//! Equal armies on maps whose halves mirror each other.

use samestep_core::math::{Fixed, Random, Vector2};
use samestep_core::{Builder, Player, Ref, Setup, Simulation};
use samestep_rts::{Map, Order, Scenario, StartingUnits, Unit};

use crate::{UNITS, draw, is_whole_sweep, point};

const SIDE: i32 = 48;

/// How many of the matches each player wins. A wall with `passes` lies along the mirror, which is
/// across the first axis unless it is `turned`.
fn wins(passes: &[[i32; 2]], turned: bool, seeds: u64) -> [u64; 2] {
    let is_wall = |along: i32, across: i32| {
        (21..27).contains(&along) && !passes.iter().any(|&[from, to]| (from..to).contains(&across))
    };
    let map = draw(SIDE, SIDE, |x, y| if turned { is_wall(y, x) } else { is_wall(x, y) });
    let (map, mut game) = (Map::parse(map).unwrap(), Builder::new());
    samestep_rts::install(&mut game);
    let text = format!("players = 2\n{UNITS}");
    Scenario::parse("a.toml", text.as_bytes()).unwrap().configure(&mut game).unwrap();
    let game = game.freeze().unwrap();
    let for_player = |player: u8, at: Vector2| {
        let along = if player == 1 { at.x } else { Fixed::from_int(SIDE) - at.x };
        if turned { Vector2::new(at.y, along) } else { Vector2::new(along, at.y) }
    };
    let mut wins = [0; 2];
    for seed in 0..seeds {
        let (mut setup, mut random) = (Setup::new(seed, 2), Random::new(seed, 1));
        let camp = point(10, 10 + random.below(28) as i32);
        let mut rows = Vec::new();
        for index in 0..12 {
            let mut jitter = || Fixed::from_ratio(random.below(100).into(), 200);
            let at = camp
                + point(index % 3, index / 3) * Fixed::from_ratio(3, 2)
                + Vector2::new(jitter(), jitter());
            let unit_type = Ref::new(if index % 3 == 2 { "sword" } else { "bow" });
            rows.push([1, 2].map(|player| {
                let (at, player) = (for_player(player, at), player.into());
                StartingUnits { at, unit_type, count: 1, player, group: 0 }
            }));
        }
        rows.as_flattened_mut().sort_by_key(|row| row.player);
        map.add_to(&mut setup);
        setup.set_part(rows.as_flattened());
        let mut simulation = Simulation::new(&game, setup).unwrap();
        let army = |simulation: &Simulation, player| -> Vec<_> {
            let view = simulation.view();
            let units = view.iter::<&Unit>().map(|(unit, _)| unit);
            units.filter(|&unit| view.owner(unit) == Player(player)).collect()
        };
        for player in [1, 2] {
            let (order, units) =
                (Order::attack_move(for_player(3 - player, camp)), army(&simulation, player));
            simulation.submit(Player(player), order, &units).unwrap();
        }
        let mut left = [1; 2];
        while !left.contains(&0) && simulation.tick() < 1200 {
            (0..10).for_each(|_| simulation.step().unwrap());
            left = [1, 2].map(|player| army(&simulation, player).len());
        }
        wins[0] += u64::from(left[0] > left[1]);
        wins[1] += u64::from(left[1] > left[0]);
    }
    wins
}

fn assert_fair(passes: &[[i32; 2]]) {
    // A fair coin is about as likely to leave either range.
    let (seeds, fair) = if is_whole_sweep() { (200, 80..=120) } else { (24, 5..=19) };
    let results = [false, true].map(|turned| wins(passes, turned, seeds));
    eprintln!("wins of {seeds} with {} passes, by mirror: {results:?}", passes.len());
    assert!(results.as_flattened().iter().all(|wins| fair.contains(wins)), "{results:?}");
}

#[test]
fn neither_side_is_favoured_by_one_pass() {
    assert_fair(&[[20, 28]]);
}

#[test]
fn neither_side_is_favoured_by_three_passes() {
    assert_fair(&[[6, 10], [21, 27], [37, 42]]);
}
