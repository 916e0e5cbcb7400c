//! Viewers, render frames and players' views.

use samestep_core::math::{Transform, Vector2};
use samestep_core::{
    Area, Audience, Entity, FloatTransform, Frame, Player, Simulation, Subject, fx, record,
};

use crate::{Health, Marked, Note, ONE, TWO, at, first, play, steps, unit};

record! {
    struct Gold = "test.gold" { amount: i32 = 50 }
    struct Shot = "test.shot" { tick: u32 }
}

/// Player 1 owns entity 0 and sees only x below 10. Player 2's entity 1 starts at x = 8, moves a
/// metre a tick, shoots twice on every tick, jumps back on tick 4 and dies on tick 5.
fn game() -> Simulation {
    play(|game| {
        game.player_singleton::<Gold>();
        game.present::<Gold>(Audience::Allies);
        game.present::<Health>(Audience::Seen);
        game.present::<Marked>(Audience::All);
        game.present::<Note>(Audience::Owner);
        game.event::<Shot>(Some(Audience::Seen));
        game.visibility("test.fog", |_, _, sightings, seen| {
            seen.iter_mut()
                .zip(sightings)
                .for_each(|(seen, thing)| *seen = thing.position.x < fx!(10));
        });
        game.frame_buffer("test.fog", |_, player, buffer| buffer.bytes = vec![player.0]);
        game.start_system("start", |tick| {
            for (owner, x) in [(ONE, 50), (TWO, 8)] {
                let unit = unit(tick, owner, x, 0);
                tick.add(unit, Marked {});
                tick.list_mut(unit).unwrap().push(Note { value: x });
            }
        });
        game.system("act", |tick| {
            let Some(place) = tick.get_mut::<Transform>(first(1)) else { return };
            place.position.x += fx!(1);
            (0..2).for_each(|_| tick.emit(first(1), Shot { tick: tick.tick() }));
            match tick.tick() {
                4 => {
                    tick.add(first(1), at(0, 0));
                    tick.teleport(first(1));
                }
                5 => _ = tick.destroy(first(1)),
                _ => {}
            }
        });
    })
}

fn frames(player: Player, ticks_a_frame: u32, count: usize) -> Vec<Frame> {
    let mut simulation = game();
    let viewer = simulation.open_viewer(player, 100).unwrap();
    let take = |_| {
        let frame = simulation.take_frame(viewer).unwrap();
        steps(&mut simulation, ticks_a_frame);
        frame
    };
    (0..count).map(take).collect()
}

#[test]
fn a_frame_says_what_appeared_was_hidden_and_was_destroyed() {
    let frames = frames(ONE, 1, 6);
    let changes: Vec<_> =
        frames.iter().map(|frame| [frame.appeared(), frame.hidden(), frame.destroyed()]).collect();
    let (none, enemy): (&[Entity], &[Entity]) = (&[], &[first(1)]);
    assert_eq!(changes[0], [&[first(0), first(1)], none, none]);
    assert_eq!(
        changes[1..],
        [[none; 3], [none, enemy, none], [none; 3], [enemy, none, none], [none, none, enemy]]
    );
}

#[test]
fn poses_interpolate_unless_they_teleported() {
    let frames = frames(Player::NOBODY, 2, 3);
    let mut floats = [FloatTransform::default(); 2];
    frames[1].interpolate(0.25, &mut floats);
    assert_eq!((floats[1].position, floats[1].rotation), ([9.25, 0.0, 0.0], [0.0, 0.0, 0.0, 1.0]));
    assert!(!frames[1].pose(first(1)).unwrap().teleported);
    let jumped = frames[2].pose(first(1)).unwrap();
    assert!(jumped.teleported && jumped.previous == at(0, 0));
    let picked = frames[1].pick(Area::Box(Vector2::default(), Vector2::new(fx!(20), fx!(1))));
    assert!(picked.map(|pose| pose.entity).eq([first(1)]));
}

#[test]
fn each_thing_reaches_only_its_audience() {
    let frames = frames(ONE, 2, 2);
    let (enemy_seen, enemy_hidden) = (&frames[0], &frames[1]);
    assert_eq!(enemy_seen.iter::<Health>().count(), 2);
    assert_eq!(enemy_hidden.get::<Health>(first(1)), None);
    assert_eq!(enemy_hidden.get(first(1)), Some(&Marked {}));
    assert_eq!(enemy_seen.list::<Note>(first(0)), [Note { value: 50 }]);
    assert_eq!(enemy_seen.list::<Note>(first(1)), []);
    assert_eq!(
        (enemy_seen.singleton(ONE), enemy_seen.singleton::<Gold>(TWO)),
        (Some(&Gold::default()), None)
    );
    assert_eq!(enemy_seen.buffer("test.fog").unwrap().bytes, [1]);
}

#[test]
fn a_players_view_hides_what_their_frame_does() {
    let mut simulation = game();
    let view = simulation.seen_by(ONE);
    assert!(view.get::<Health>(first(1)).is_some() && view.list::<Note>(first(1)).is_empty());
    assert!(view.player_singleton::<Gold>(TWO).is_none() && view.seen_by(TWO).is_none());
    steps(&mut simulation, 2);
    let view = simulation.seen_by(ONE);
    assert!(!view.is_alive(first(1)) && view.get::<Transform>(first(1)).is_none());
    assert_eq!((view.entity_count(), view.iter::<&Health>().count()), (1, 1));
    assert_eq!(view.events::<Shot>().count(), 0);
}

#[test]
fn a_players_view_hides_other_players_state_that_has_no_audience() {
    let simulation = play(|game| {
        game.player_singleton::<Gold>();
        game.start_system("start", |tick| {
            for owner in [ONE, TWO, Player::NOBODY] {
                let unit = unit(tick, owner, 0, 0);
                for holder in [Subject::Entity(unit), Subject::World, ONE.into(), TWO.into()] {
                    tick.list_mut(holder).unwrap().push(Note { value: 1 });
                }
            }
        });
    });
    let (view, units) = (simulation.seen_by(ONE), [0, 1, 2].map(first));
    assert!(units.iter().all(|&unit| view.is_alive(unit) && view.has::<Transform>(unit)));
    assert_eq!((view.entity_count(), view.owner(units[1])), (3, TWO));
    assert_eq!(units.map(|unit| view.get::<Health>(unit).is_some()), [true, false, true]);
    assert_eq!(units.map(|unit| view.list::<Note>(unit).len()), [1, 0, 1]);
    assert_eq!(view.iter::<(&Transform, &Health)>().count(), 2);
    let holders = [Subject::World, ONE.into(), TWO.into()];
    assert_eq!(holders.map(|holder| view.list::<Note>(holder).len()), [3, 3, 0]);
    assert_eq!(
        [ONE, TWO].map(|owner| view.player_singleton::<Gold>(owner).is_some()),
        [true, false]
    );
}

#[test]
fn seen_events_arrive_once_with_the_same_keys_at_any_frame_rate() {
    let shots = |frames: Vec<Frame>| -> Vec<(u32, u64)> {
        let shots = frames.iter().flat_map(Frame::events::<Shot>);
        shots
            .inspect(|(event, _)| assert_eq!(event.subject, Subject::Entity(first(1))))
            .map(|(event, shot)| (shot.tick, event.key))
            .collect()
    };
    let every_tick = shots(frames(ONE, 1, 8));
    assert!(every_tick.iter().map(|shot| shot.0).eq([1, 1, 5, 5]));
    assert_ne!(every_tick[0], every_tick[1]);
    assert_eq!(shots(frames(ONE, 10, 3)), every_tick);
}

#[test]
fn a_full_queue_reports_what_it_dropped() {
    let mut simulation = game();
    let viewer = simulation.open_viewer(TWO, 3).unwrap();
    steps(&mut simulation, 4);
    let frame = simulation.take_frame(viewer).unwrap();
    assert_eq!((frame.all_events().len(), frame.dropped_events()), (3, 5));
    assert_eq!(simulation.take_frame(viewer).unwrap().dropped_events(), 0);
    assert!(simulation.close_viewer(viewer) && simulation.take_frame(viewer).is_none());
}

#[test]
fn a_frame_is_read_on_another_thread_while_ticks_run() {
    let mut simulation = game();
    let viewer = simulation.open_viewer(ONE, 0).unwrap();
    let frame = simulation.take_frame(viewer).unwrap();
    std::thread::scope(|scope| {
        scope.spawn(|| assert_eq!(frame.pose(first(1)).unwrap().current, at(8, 0)));
        steps(&mut simulation, 6);
    });
    assert_eq!(frame.poses().len(), 2);
}

#[test]
fn a_death_out_of_sight_is_not_revealed() {
    let mut simulation = play(|game| {
        game.visibility("test.fog", |_, _, sightings, seen| {
            seen.fill(sightings.iter().all(|thing| thing.position.x < fx!(10)))
        });
        game.start_system("start", |tick| _ = unit(tick, TWO, 0, 0));
        game.system("flee", |tick| match tick.tick() {
            1 => _ = tick.add(first(0), at(50, 0)),
            _ => _ = tick.destroy(first(0)),
        });
    });
    let viewer = simulation.open_viewer(ONE, 0).unwrap();
    simulation.take_frame(viewer).unwrap();
    steps(&mut simulation, 3);
    let frame = simulation.take_frame(viewer).unwrap();
    assert!(frame.hidden() == [first(0)] && frame.destroyed().is_empty());
}

#[test]
fn a_restore_takes_back_the_queued_events_of_later_ticks() {
    let mut simulation = game();
    let viewer = simulation.open_viewer(TWO, 100).unwrap();
    steps(&mut simulation, 1);
    let snapshot = simulation.snapshot().unwrap();
    steps(&mut simulation, 2);
    simulation.restore(&snapshot).unwrap();
    steps(&mut simulation, 1);
    let frame = simulation.take_frame(viewer).unwrap();
    assert!(frame.all_events().iter().map(|event| event.tick).eq([1, 1, 2, 2]));
}

#[test]
fn a_filter_that_panics_fails_the_step() {
    let mut simulation = play(|game| {
        game.visibility("test.fog", |_, _, _, _| panic!("blind"));
        game.event::<Shot>(Some(Audience::Seen));
        game.system("shoot", |tick| {
            let shooter = unit(tick, TWO, 0, 0);
            tick.emit(shooter, Shot::default());
        });
    });
    simulation.open_viewer(ONE, 10).unwrap();
    let error = simulation.step().unwrap_err();
    assert_eq!(error.to_string(), "`visibility` failed on tick 1: panicked: blind");
    assert_eq!(simulation.step(), Err(error));
}

#[test]
fn a_player_sees_only_what_every_filter_shows() {
    let mut simulation = play(|game| {
        for (id, divisor) in [("test.even", 2), ("test.third", 3)] {
            game.visibility(id, move |_, _, sightings, seen| {
                for (seen, thing) in seen.iter_mut().zip(sightings) {
                    *seen = thing.entity.index().is_multiple_of(divisor);
                }
            });
        }
        game.start_system("start", |tick| (0..600).for_each(|x| _ = unit(tick, TWO, x, 0)));
    });
    for (player, count) in [(ONE, 100), (TWO, 600)] {
        let viewer = simulation.open_viewer(player, 0).unwrap();
        assert_eq!(simulation.take_frame(viewer).unwrap().poses().len(), count);
    }
}
