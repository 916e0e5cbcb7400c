//! Footprints, and where units start.

use samestep_core::{Phase, System, fx};
use samestep_rts::{Gate, Mobility, Obstacle, SightBlocker};

use super::*;

fn obstacles(simulation: &Simulation) -> Vec<[i32; 4]> {
    let view = simulation.view();
    view.iter::<&Obstacle>().map(|(_, it)| [it.x, it.y, it.width, it.height]).collect()
}

#[test]
fn a_footprint_is_an_obstacle_centred_on_its_unit_with_or_without_a_map() {
    let text = r#"
        units.door = { footprint = [1, 3], gate = true, radius = 1.5 }
        units.house = { footprint = [4, 2], blocks_sight = true }
        spawn = [{ player = 1, unit = "door", at = [10.5, 5.5] }, { player = 0, unit = "house", at = [4.3, 3.8] }]
        trigger = [{ name = "build", on = "tick 2", do = "spawn 1 house for 1 at (16, 2)" }]"#;
    let wall = map_file([20, 12], |x, y| if x == 10 && !(5..7).contains(&y) { '@' } else { '.' });
    for map in ["", "map = 'map'"] {
        let mut game = Match::new(&format!("{map}{text}"), &wall, b"");
        game.play_to(3);
        assert_eq!(obstacles(&game.simulation), [[10, 4, 1, 3], [2, 3, 4, 2], [14, 1, 4, 2]]);
        assert_eq!(position(&game.simulation, 1).xy(), Vector2::new(fx!(4), fx!(4)));
        let view = game.simulation.view();
        let tags =
            [0, 1].map(|it| (view.has::<Gate>(unit(it)), view.has::<SightBlocker>(unit(it))));
        assert_eq!(tags, [(true, false), (false, true)]);
    }
}

#[test]
fn buildings_and_units_start_clear_of_each_other_in_the_order_of_their_rows() {
    let text = r#"map = "map"
        units = { man.speed = 1, hut.footprint = [3, 2] }
        spawn = [
            { player = 1, unit = "man", at = [12, 10], count = 20 },
            { player = 1, unit = "hut", at = [12, 10], count = 3 },
            { player = 1, unit = "hut", at = [2, 10] },
        ]"#;
    let game = Match::new(text, &map_file([30, 20], |x, _| if x < 6 { 'W' } else { '.' }), b"");
    let view = game.simulation.view();
    let huts = [20, 21, 22, 23].map(|it| view.get::<Obstacle>(unit(it)).unwrap().area());
    assert_eq!([huts[0].low.y, huts[3].low.x], [fx!(9), fx!(6)]);
    for (nth, hut) in huts.iter().enumerate() {
        let inner =
            samestep_core::math::Box2::around(hut.center(), Vector2::new(fx!(1.4), fx!(0.9)));
        assert!(huts[..nth].iter().all(|other| !other.overlaps(inner)));
        let men = (0..20).map(|it| position(&game.simulation, it).xy());
        assert!(men.into_iter().all(|at| hut.closest_point(at).distance(at) >= fx!(0.5)));
    }
    let text = "map = 'map'\nunits.hut.footprint = [3, 2]\nspawn = [{ player = 1, unit = 'hut', at = [2, 1], count = §3 }]";
    assert_refused(text, [&map_file([7, 2], |_, _| '.'), b""], "only 2 of 3");
}

#[test]
fn mirrored_points_give_mirrored_footprints() {
    let text = r#"map = "map"
        units.hut.footprint = [3, 2]
        spawn = [{ player = 1, unit = "hut", at = [5, 3.5] }, { player = 1, unit = "hut", at = [25, 16.5] }]"#;
    let game = Match::new(text, &map_file([30, 20], |_, _| '.'), b"");
    assert_eq!(obstacles(&game.simulation), [[4, 3, 3, 2], [23, 15, 3, 2]]);
}

#[test]
fn the_obstacle_follows_a_building_that_is_moved() {
    let text =
        "units.hut.footprint = [3, 2]\nspawn = [{ player = 1, unit = 'hut', at = [5.5, 3] }]";
    let carry = |game: &mut Builder| {
        game.system(System::new("game.carry").phase(Phase::Early), |tick| {
            tick.get_mut::<Transform>(unit(0)).unwrap().position.x += fx!(2);
        });
    };
    let mut game = Match::with(text, [b""; 2], carry).unwrap();
    game.play_to(2);
    assert_eq!(obstacles(&game.simulation), [[8, 2, 3, 2]]);
}

#[test]
fn living_units_follow_a_patch_to_their_footprint_and_class() {
    let with = |hut: &str, man: &str| {
        let spawn = "spawn = [{ player = 1, unit = 'hut', at = [6, 6] }, { player = 1, unit = 'man', at = [20, 6] }]";
        Match::new(&format!("movement.air.altitude = 3\nunits.hut = {{ {hut} }}\nunits.man = {{ {man} }}\n{spawn}"), b"", b"").simulation
    };
    let versions = [
        with("", ""),
        with("footprint = [2, 2]", ""),
        with("footprint = [4, 2], gate = true", "movement = 'air'"),
    ];
    for (old, new) in versions.iter().flat_map(|old| versions.iter().map(move |new| (old, new))) {
        let patched = Simulation::from_snapshot(
            &old.save().unwrap().migrate(new.definition()).unwrap().snapshot,
        );
        let kit = |it: &Simulation| {
            (
                obstacles(it),
                it.view().has::<Gate>(unit(0)),
                it.view().get::<Mobility>(unit(1)).copied(),
            )
        };
        assert_eq!(kit(&patched), kit(new));
    }
}
