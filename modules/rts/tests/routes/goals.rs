//! Gates, ways that open and close, and what a team knows of them.

use samestep_core::math::{Fixed, Transform, Vector2};
use samestep_core::{Player, Simulation};
use samestep_rts::{Mover, Task, destination, route};

use crate::ground::{Match, centre, map_file, position, unit};

const CONTENT: &str = "
players = 3
seat = [{ player = 1, team = 1 }, { player = 2, team = 1 }, { player = 3, team = 2 }]
units.walker = { radius = 0.4, speed = 6, sight = 8 }
units.blind = { radius = 0.4, speed = 6 }
units.door = { footprint = [1, 5], gate = true, health = 10, sight = 1 }
units.block = { footprint = [1, 5], health = 10, sight = 1 }
units.keep = { footprint = [9, 9], health = 10, sight = 1 }
";

/// A wall in column 30, with a gap in rows 8 to 12 and perhaps another far to the south.
fn wall(has_way_round: bool) -> Vec<u8> {
    let is_gap = |y| (8..13).contains(&y) || has_way_round && (40..46).contains(&y);
    map_file([60, 48], |x, y| if x == 30 && !is_gap(y) { '@' } else { '.' })
}

/// A player's units are sent east through the gap, in which `building` of `owner` stands.
fn siege((player, kind, count): (u8, &str, u32), (owner, building): (u8, &str)) -> String {
    format!(
        "map = 'map'{CONTENT}
        order = [{{ tick = 2, player = {player}, group = 'army', move = [52.5, 10.5] }}]
        spawn = [
            {{ player = {player}, unit = '{kind}', at = [6.5, 10.5], count = {count}, group = 'army' }},
            {{ player = {owner}, unit = '{building}', at = [30.5, 10.5] }},
        ]\n"
    )
}

fn walkers(simulation: &Simulation) -> Vec<Vector2> {
    let view = simulation.view();
    let all = view.iter::<(&Transform, &Mover)>().filter(|(_, (_, it))| it.speed > Fixed::ZERO);
    all.map(|(_, (at, _))| at.position.xy()).collect()
}

fn arrivals(simulation: &Simulation) -> u32 {
    let has_arrived = |at: &&Vector2| at.is_within(centre(52, 10), Fixed::from_int(7));
    walkers(simulation).iter().filter(has_arrived).count() as u32
}

#[test]
fn a_gate_lets_only_its_owners_team_through() {
    for (player, count) in [(1, 1), (2, 30), (3, 1), (3, 30)] {
        let mut game =
            Match::new(&siege((player, "walker", count), (1, "door")), &wall(false), &[]);
        game.play_to(130);
        game.watch_to(400, |simulation| {
            assert!(player != 3 || walkers(simulation).iter().all(|at| at.x.floor_to_int() < 30));
        });
        assert_eq!(arrivals(&game.simulation), if player == 3 { 0 } else { count }, "{player}");
    }
}

#[test]
fn units_that_have_stopped_at_a_building_go_on_when_it_falls() {
    for count in [1, 8, 40] {
        let text = siege((1, "walker", count), (3, "block"))
            + "trigger = [{ name = 'fall', on = 'tick 300', do = 'remove units of block' }]";
        let mut game = Match::new(&text, &wall(false), &[]);
        game.watch_to(290, |_| {});
        assert!(walkers(&game.simulation).iter().all(|at| (20..30).contains(&at.x.floor_to_int())));
        game.play_to(320);
        game.watch_to(600, |_| {});
        assert_eq!(arrivals(&game.simulation), count);
    }
}

#[test]
fn a_unit_that_was_told_to_stop_does_not_go_on() {
    let text = siege((1, "walker", 1), (3, "block"))
        .replace("10.5] }]\n", "10.5] }, { tick = 200, player = 1, stop = true }]\n")
        + "trigger = [{ name = 'fall', on = 'tick 220', do = 'remove units of block' }]";
    let mut game = Match::new(&text, &wall(false), &[]);
    game.watch_to(400, |_| {});
    assert_eq!(position(&game.simulation, 0).x.floor_to_int(), 29);
}

#[test]
fn units_go_round_a_building_once_they_see_it_or_run_into_it() {
    for (kind, count) in [("walker", 1), ("walker", 30), ("blind", 1), ("blind", 30)] {
        let mut game = Match::new(&siege((1, kind, count), (3, "block")), &wall(true), &[]);
        game.play_to(110);
        assert!(walkers(&game.simulation).iter().any(|at| at.x.floor_to_int() >= 21));
        game.watch_to(800, |_| {});
        assert_eq!(arrivals(&game.simulation), count, "{kind}");
    }
}

/// Everything that player 1 can tell of where its units are and where they are going.
fn shown(simulation: &Simulation) -> Vec<Vec<Vector2>> {
    let view = simulation.view();
    let own = view.seen_by(Player(1)).unwrap();
    let units = own.iter::<(&Transform, &Task)>().map(|(unit, (at, task))| {
        let mut points = Vec::new();
        route(&own, unit, &mut points);
        points.extend([at.position.xy(), task.place, task.goal]);
        points.extend(destination(&own, unit));
        points
    });
    units.collect()
}

#[test]
fn nothing_shows_a_building_that_the_team_has_not_seen() {
    // One closes the gap, and one stands on the goal. The decoy is in a far corner.
    for (count, building, at) in
        [(1, "block", "30.5, 10.5"), (30, "block", "30.5, 10.5"), (30, "keep", "52.5, 10.5")]
    {
        let [mut hidden, mut decoy] = [at, "52.5, 40.5"].map(|at| {
            let text = siege((1, "walker", count), (3, building)).replace("30.5, 10.5", at);
            Match::new(&text, &wall(true), &[])
        });
        let first_difference = (1..200).find(|&tick| {
            hidden.watch_to(tick, |_| {});
            decoy.watch_to(tick, |_| {});
            shown(&hidden.simulation) != shown(&decoy.simulation)
        });
        let view = hidden.simulation.view();
        assert!(first_difference.is_some_and(|tick| tick > 30), "{first_difference:?}");
        assert!(view.seen_by(Player(1)).unwrap().is_alive(unit(count)), "{first_difference:?}");
    }
}

#[test]
fn a_team_goes_round_a_building_that_fell_out_of_its_sight() {
    let text = siege((1, "walker", 1), (3, "block"))
        + "trigger = [{ name = 'fall', on = 'tick 120', do = 'remove units of block' }]";
    let mut game = Match::new(&text, &wall(true), &[]);
    let mut went_round = false;
    game.watch_to(500, |simulation| went_round |= position(simulation, 0).y.floor_to_int() >= 40);
    assert!(went_round && arrivals(&game.simulation) == 1);
}

#[test]
fn buildings_are_in_the_way_without_a_map() {
    for count in [1, 30] {
        let text = siege((1, "walker", count), (1, "keep")).replace("map = 'map'", "");
        let mut game = Match::new(&text, &[], &[]);
        game.play_to(40);
        game.watch_to(400, |simulation| {
            let is_inside = |at: &Vector2| {
                (26..35).contains(&at.x.floor_to_int()) && (6..15).contains(&at.y.floor_to_int())
            };
            assert!(!walkers(simulation).iter().any(is_inside));
        });
        assert_eq!(arrivals(&game.simulation), count);
    }
}

#[test]
fn a_route_is_shown_only_to_its_owner() {
    let mut game = Match::new(&siege((1, "walker", 1), (1, "block")), &wall(true), &[]);
    game.watch_to(5, |_| {});
    let (view, mut points) = (game.simulation.view(), Vec::new());
    route(&view, unit(0), &mut points);
    assert_eq!(points[0], position(&game.simulation, 0).xy());
    assert_eq!(points.last(), Some(&centre(52, 10)));
    assert!(points.iter().any(|at| at.y.floor_to_int() >= 40), "{points:?}");
    route(&view.seen_by(Player(3)).unwrap(), unit(0), &mut points);
    assert_eq!(points, []);
}
