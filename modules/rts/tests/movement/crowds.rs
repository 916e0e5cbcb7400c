//! Many units in each other's way.

use samestep_core::math::{Fixed, Random, Vector2};
use samestep_core::{Player, fx};
use samestep_rts::{Agent, Crowd, Map, Order, spawn_unit};

use crate::{Match, SCOUT, TANK, TOWER, army, draw, gap, large_maps, point};

/// Each of some allied players' 200 scouts go from the first point to the second, and come to rest there.
#[track_caller]
fn cross(map: &Map, ways: &[[Vector2; 2]], tick_rate: u32, seconds: u32) {
    let armies: Vec<_> =
        (1..).zip(ways).map(|(player, way)| army(player, SCOUT, 200, way[0])).collect();
    let rate = tick_rate.to_string();
    let define = |game: &mut samestep_core::Builder| {
        game.set("sim.tick_rate", &rate);
        game.start_system("test.ally", |tick| _ = [1, 2].map(|it| tick.set_team(Player(it), 1)));
    };
    let mut game = Match::with(Some(map), &armies, define).unwrap();
    (1..).zip(ways).for_each(|(player, way)| game.order(player, way[1]));
    let mut overlap = Fixed::ZERO;
    game.play_until(seconds, |game| {
        if game.simulation.tick() % 8 == 0 {
            overlap = overlap.max(game.worst_overlap());
        }
        game.is_at_rest()
    });
    // Two crowds that meet at full speed between walls squash a few units for a moment.
    assert!(overlap < fx!(0.4), "units overlapped by {overlap} m at {rate} Hz");
    assert!(game.worst_overlap() < fx!(0.02), "they rest overlapping at {rate} Hz");
    for (player, way) in (1..).zip(ways) {
        let ends = game.units(player).into_iter().map(|unit| game.position(unit));
        let furthest = ends.max_by_key(|end| end.distance_squared(way[1])).unwrap();
        assert!(furthest.is_within(way[1], fx!(22)), "one stopped at {furthest:?} at {rate} Hz");
    }
}

#[test]
fn two_hundred_pass_a_three_metre_gap_at_any_tick_rate() {
    for tick_rate in [10, 15, 20, 30, 60] {
        cross(&gap(3), &[[point(20, 30), point(80, 30)]], tick_rate, 70);
    }
}

#[test]
fn two_groups_pass_in_an_eight_metre_corridor() {
    let (west, east) = (point(20, 4), point(120, 4));
    for tick_rate in [10, 20, 60] {
        cross(&draw(140, 8, |_, _| false), &[[west, east], [east, west]], tick_rate, 120);
    }
}

#[test]
fn two_groups_pass_at_right_angles() {
    let ways = [[point(14, 50), point(86, 50)], [point(50, 14), point(50, 86)]];
    cross(&draw(100, 100, |_, _| false), &ways, 20, 60);
    cross(&draw(100, 100, |x, y| !(46..54).contains(&x) && !(46..54).contains(&y)), &ways, 20, 120);
}

#[test]
fn units_on_one_point_separate() {
    let map = draw(40, 40, |_, _| false);
    for (count, at) in
        [(2, point(20, 20)), (2, point(0, 0)), (300, point(20, 20)), (50, point(0, 0))]
    {
        let mut game = Match::with(Some(&map), &[], |game| {
            game.start_system("test.pile", move |tick| {
                for index in 0..count {
                    spawn_unit(tick, Player(1), if index % 40 == 39 { TANK } else { SCOUT }, at);
                }
            });
        })
        .unwrap();
        assert!(game.worst_overlap() >= fx!(0.79));
        game.play_until(30, |game| game.worst_overlap() == Fixed::ZERO && game.is_at_rest());
    }
}

#[test]
fn idle_friends_make_way_and_fixed_ones_do_not() {
    let armies = [army(2, TOWER, 1, point(40, 0)), army(1, SCOUT, 150, point(20, 0))];
    let mut game = Match::new(None, &[armies[0], armies[1], army(1, TANK, 1, point(0, 0))]);
    let (tank, tower) = (game.units(1)[150], game.units(2)[0]);
    game.simulation.submit(Player(1), Order::move_to(point(60, 0)), &[tank]).unwrap();
    game.play_until(45, |game| {
        assert!(game.worst_overlap() < fx!(0.2), "{}", game.worst_overlap());
        game.is_at_rest()
    });
    let end = game.position(tank);
    assert!(end.is_within(point(60, 0), fx!(0.05)), "{end:?}");
    assert_eq!(game.position(tower), point(40, 0));
}

#[test]
fn mixed_armies_pass_each_other_in_a_choke() {
    let (west, east) = (point(20, 30), point(80, 30));
    let side = |player, at| [army(player, TANK, 12, at), army(player, SCOUT, 250, at)];
    let mut game = Match::new(Some(&gap(9)), [side(1, west), side(2, east)].as_flattened());
    game.order(1, east);
    game.order(2, west);
    game.play_until(90, Match::is_at_rest);
    assert_eq!([game.percent_within(1, east, 22), game.percent_within(2, west, 22)], [100; 2]);
}

#[test]
fn agents_of_every_size_and_speed_keep_apart_with_the_same_bits_on_both_paths() {
    for seed in 0..24 {
        let mut random = Random::new(seed, 0);
        let tick_rate = [10, 20, 33, 60][seed as usize % 4];
        let smallest = [fx!(0.1), fx!(0.3), fx!(1), fx!(4)][seed as usize / 4 % 4];
        let agent = |index: i32| {
            let at = point(index % 10 - 5, index / 10 - 5) * (smallest * fx!(10));
            let radius = random.fixed_range(smallest, smallest * fx!(4));
            Agent::new(at, radius, random.fixed_range(smallest * fx!(2), smallest * fx!(8)))
        };
        let mut agents: [Vec<_>; 2] = std::array::repeat((0..100).map(agent).collect());
        let mut crowds = [Crowd::new(), Crowd::new()];
        crowds[1].allow_simd(false);
        for _ in 0..10 * tick_rate {
            for (crowd, agents) in crowds.iter_mut().zip(&mut agents) {
                agents.iter_mut().for_each(|agent| agent.wanted_velocity = -agent.position);
                crowd.step(agents, tick_rate);
            }
        }
        assert_eq!(agents[0], agents[1], "seed {seed}");
        for (index, a) in agents[0].iter().enumerate() {
            for b in &agents[0][..index] {
                let near = (a.radius + b.radius) * fx!(0.75);
                assert!(!a.position.is_within(b.position, near), "seed {seed}: {a:?} in {b:?}");
            }
        }
    }
}

#[test]
fn extreme_agents_overflow_nothing() {
    let values = [Fixed::MIN, fx!(-1), Fixed::ZERO, fx!(0.2), fx!(3), fx!(250), Fixed::MAX];
    let mut random = Random::new(1, 0);
    let mut any = || values[random.below(values.len() as u32) as usize];
    for tick_rate in [0, 1, 20, 1000] {
        let agent = |_| {
            let mut agent = Agent::new(Vector2::new(any(), any()), any(), any());
            agent.velocity = Vector2::new(any(), any());
            agent.wanted_velocity = Vector2::new(any(), any());
            agent
        };
        let mut agents: Vec<_> = (0..2000).map(agent).collect();
        Crowd::new().step(&mut agents, tick_rate);
        for agent in agents {
            assert!(
                agent.velocity.length() <= agent.top_speed.clamp(fx!(0), fx!(250)),
                "{agent:?}"
            );
        }
    }
}

#[test]
fn a_steady_tick_allocates_nothing() {
    let armies = [army(1, TANK, 20, point(20, 30)), army(1, SCOUT, 1500, point(20, 30))];
    let mut game = Match::new(Some(&gap(9)), &armies);
    let ordering = allocation_counter::measure(|| {
        game.order(1, point(95, 30));
        (0..10).for_each(|_| game.simulation.step().unwrap());
    });
    let marching =
        allocation_counter::measure(|| (0..60).for_each(|_| game.simulation.step().unwrap()));
    assert!(ordering.count_total > 0 && !game.is_at_rest());
    assert_eq!(marching.count_total, 0);
}

fn march(map: &samestep_rts::Map, players: u8, seconds: u32) {
    let ends = samestep_benches::maps::MARCH_ENDS.map(|[x, y]| point(x, y));
    let armies = [army(1, SCOUT, 5000, ends[0]), army(2, SCOUT, 5000, ends[1])];
    let mut game = Match::new(Some(map), &armies[..players.into()]);
    game.simulation.set_threads(players.into());
    let goal = |player: u8| ends[usize::from(player) % 2];
    (1..=players).for_each(|player| game.order(player, goal(player)));
    while (1..=players).any(|player| game.percent_within(player, goal(player), 60) < 95) {
        assert!(game.simulation.tick() < seconds * 20, "not there after {seconds} s");
        (0..49).for_each(|_| game.simulation.step().unwrap());
        game.step();
    }
    eprintln!("95% of {players} armies arrived by tick {}", game.simulation.tick());
}

#[test]
fn an_army_of_five_thousand_crosses_a_large_map() {
    large_maps().for_each(|map| march(&map, 1, 450));
}

#[test]
fn two_such_armies_pass_head_on() {
    large_maps().for_each(|map| march(&map, 2, 600));
}

#[test]
fn paths_and_flow_fields_take_no_more_memory_for_more_goals() {
    const GROUPS: usize = 20;
    let mut game =
        Match::new(Some(&gap(9)), &[army(1, SCOUT, 24 * GROUPS as u32 + 1, point(20, 30))]);
    let units = game.units(1);
    // Each round gives more groups than there are fields, and a lone unit, a new goal beyond the wall.
    let mut goals = (0..).map(|number| point(54 + number % 44, 2 + number / 44));
    let mut bytes_gained = |rounds| {
        let round = |_| {
            for (group, goal) in units.chunks(24).zip(&mut goals) {
                game.simulation.submit(Player(1), Order::move_to(goal), group).unwrap();
                let (view, mut path) = (game.simulation.view(), Vec::new());
                assert!(samestep_rts::find_path(&view, fx!(0.4), point(5, 5), goal, &mut path));
            }
            (0..GROUPS).for_each(|_| game.simulation.step().unwrap());
        };
        allocation_counter::measure(|| (0..rounds).for_each(round)).bytes_current
    };
    let field_bytes = 2 * 100 * 60;
    let (warming, later) = (bytes_gained(4), bytes_gained(12));
    assert!(warming > 16 * field_bytes && later < field_bytes, "{warming}, then {later}");
}
