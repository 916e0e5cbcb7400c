//! A large crowd at rest is left out of the step, and nothing shows it.

use samestep_core::{Phase, System, Tick};
use samestep_rts::Obstacle;

use super::*;

const MEDDLING_TICK: u32 = 60;

/// A crowd that is large enough to be left out, and a scout of its own 40 m away. `meddle` gets two
/// neighbours in the crowd, once that has come to rest.
fn camp(meddle: fn(&mut Tick<'_>, [Entity; 2])) -> Match {
    let armies = [army(1, SCOUT, 900, point(0, 400)), army(1, SCOUT, 1, point(-40, 400))];
    let mut game = Match::with(None, &armies, |game| {
        game.system(System::new("test.meddle").phase(Phase::Early), move |tick| {
            if tick.tick() == MEDDLING_TICK {
                let mut units: Vec<_> = tick.iter::<&Mover>().map(|(unit, _)| unit).collect();
                units.sort_by_key(|&unit| place(tick, unit).distance(point(0, 400)));
                meddle(tick, [units[0], units[1]]);
            }
        });
    })
    .unwrap();
    (1..MEDDLING_TICK).for_each(|_| game.step());
    assert!(game.is_at_rest(), "{}", game.describe_restless());
    game
}

fn place(tick: &Tick<'_>, unit: Entity) -> Vector2 {
    tick.get::<Transform>(unit).unwrap().position.xy()
}

#[test]
fn whatever_a_game_writes_acts_in_that_tick() {
    let changes: [fn(&mut Tick<'_>, [Entity; 2]); 4] = [
        |tick, [unit, other]| {
            let beside = place(tick, other) + Vector2::new(fx!(0.2), fx!(0));
            tick.get_mut::<Transform>(unit).unwrap().position = beside.with_z(fx!(0));
        },
        |tick, [unit, _]| tick.get_mut::<Mover>(unit).unwrap().radius = fx!(1.5),
        |tick, [unit, _]| tick.get_mut::<Mover>(unit).unwrap().wanted_velocity = point(4, 0),
        |tick, [unit, _]| tick.get_mut::<Mover>(unit).unwrap().velocity = point(4, 0),
    ];
    for (number, change) in changes.into_iter().enumerate() {
        let mut game = camp(change);
        game.simulation.step().unwrap();
        assert!(!game.is_at_rest(), "change {number} did nothing");
    }
}

#[test]
fn a_unit_that_is_built_on_steps_out() {
    let mut game = camp(|tick, _| {
        let wall = tick.spawn(Player::NOBODY);
        tick.add(wall, Obstacle { x: -1, y: 399, width: 2, height: 2 });
    });
    let inside = |game: &Match| {
        game.bodies().iter().filter(|(at, _)| at.is_within(point(0, 400), fx!(1))).count()
    };
    assert!(inside(&game) > 0);
    game.simulation.step().unwrap();
    assert_eq!(inside(&game), 0);
}

#[test]
fn it_makes_way_for_a_friend_and_a_restored_world_plays_the_same() {
    let (mut game, mut twin) = (camp(|_, _| {}), camp(|_, _| {}));
    let scout = *game.units(1).last().unwrap();
    game.simulation.submit(Player(1), Order::move_to(point(40, 400)), &[scout]).unwrap();
    game.step();
    twin.simulation.set_threads(2);
    let (mut overlap, mut stirred) = (Fixed::ZERO, 0);
    while !game.is_at_rest() {
        assert!(game.simulation.tick() < 1500, "{}", game.describe_restless());
        twin.simulation.restore(&game.simulation.snapshot().unwrap()).unwrap();
        (0..5).for_each(|_| game.step());
        (0..5).for_each(|_| twin.step());
        assert_eq!(game.simulation.hash(), twin.simulation.hash());
        // This leaves its working memory out of step with the next restore.
        twin.step();
        (overlap, stirred) =
            (overlap.max(game.worst_overlap()), stirred.max(game.restless().len()));
    }
    assert!(game.position(scout).is_within(point(40, 400), fx!(1)));
    assert!(stirred > 3 && overlap < fx!(0.3), "{stirred} stirred; an overlap of {overlap}");
}
