//! Entities, components, lists, singletons and timers.

use samestep_core::{Entity, Player, Subject, Timer, record};

use crate::{Health, Marked, Note, ONE, TWO, first, note, notes, play, steps, unit};

#[test]
fn a_destroyed_entity_is_readable_and_keeps_its_index_until_the_tick_ends() {
    let mut simulation = play(|game| {
        game.start_system("start", |tick| _ = unit(tick, ONE, 0, 0));
        game.system("turnover", |tick| {
            if tick.tick() == 1 {
                tick.list_mut(first(0)).unwrap().push(Note { value: 1 });
                assert!(tick.destroy(first(0)) && !tick.destroy(first(0)));
                assert!(!tick.is_alive(first(0)));
                assert_eq!(tick.get(first(0)), Some(&Health { points: 100 }));
                assert_eq!(tick.iter::<&Health>().count(), 0);
                assert_eq!(tick.spawn(ONE), first(1));
            } else {
                assert_eq!(tick.spawn(TWO), Entity::new(0, 2));
            }
        });
    });
    steps(&mut simulation, 2);
    let view = simulation.view();
    for absent in [first(0), Entity::NULL, first(99)] {
        assert_eq!((view.get::<Health>(absent), view.owner(absent)), (None, Player::NOBODY));
    }
    let heir = Entity::new(0, 2);
    assert_eq!((view.owner(heir), view.has::<Health>(heir)), (TWO, false));
    assert!(view.list::<Note>(heir).is_empty());
}

#[test]
fn a_running_loop_skips_what_is_new_or_gone() {
    let mut simulation = play(|game| {
        game.start_system("start", |tick| {
            (0..5).for_each(|_| _ = unit(tick, ONE, 0, 0));
            tick.destroy(first(2));
        });
        game.system("breed", |tick| {
            tick.visit::<&Health>(|tick, entity| {
                note(tick, entity.index() as i32);
                unit(tick, ONE, 0, 0);
                tick.destroy(first(3));
                tick.remove::<Health>(first(1));
            });
        });
    });
    steps(&mut simulation, 1);
    assert_eq!(notes(&simulation), [0, 4]);
}

#[test]
fn loops_run_in_ascending_order_across_pages() {
    let simulation = play(|game| {
        game.start_system("start", |tick| {
            let units: Vec<_> = (0..3000).map(|_| unit(tick, ONE, 0, 0)).collect();
            units.iter().rev().step_by(7).for_each(|&unit| _ = tick.add(unit, Marked {}));
            let mut next = 0;
            tick.for_each::<(&mut Health, &Marked)>(|_, (health, _)| {
                health.points = next;
                next += 1;
            });
        });
    });
    let view = simulation.view();
    let found =
        view.iter::<(&Marked, &Health)>().map(|(unit, (_, health))| (unit.index(), health.points));
    assert!(found.eq((3..3000).step_by(7).zip(0..)));
}

#[test]
fn the_hash_sees_every_kind_of_state() {
    record! { struct Score = "test.score" { points: i32 } }
    let hash_after = |change: u8| {
        let simulation = play(|game| {
            game.singleton::<Score>();
            game.player_singleton::<Score>();
            game.on_message::<Note>(|_, _| ());
            let loot = game.random_stream("test.loot");
            game.start_system("start", move |tick| {
                let entity = unit(tick, ONE, 0, 0);
                match change {
                    1 => tick.get_mut::<Health>(entity).unwrap().points += 1,
                    2 => _ = tick.add(entity, Marked {}),
                    3 => _ = tick.set_owner(entity, TWO),
                    4 => tick.list_mut(entity).unwrap().push(Note::default()),
                    5 => tick.list_mut(ONE).unwrap().push(Note::default()),
                    6 => tick.singleton_mut::<Score>().points = 1,
                    7 => tick.player_singleton_mut::<Score>(TWO).unwrap().points = 1,
                    8 => _ = tick.random().next_u32(),
                    9 => _ = tick.stream(loot).unwrap().next_u32(),
                    10 => _ = tick.start_timer(entity, Note::default(), 5, 0),
                    11 => _ = tick.start_timer(entity, Note::default(), 6, 0),
                    12 => _ = tick.set_team(ONE, 3),
                    13 => {
                        let passing = tick.spawn(ONE);
                        tick.destroy(passing);
                    }
                    _ => {}
                }
            });
        });
        simulation.hash()
    };
    let hashes: std::collections::BTreeSet<_> = (0..=13).map(hash_after).collect();
    assert_eq!(hashes.len(), 14);
}

#[test]
fn what_was_added_and_removed_leaves_no_trace_in_the_hash() {
    let hash = |detour: bool| {
        let simulation = play(|game| {
            game.start_system("start", move |tick| {
                unit(tick, ONE, 0, 0);
                let entity = tick.spawn(ONE);
                if detour {
                    tick.add(entity, Health { points: 5 });
                    tick.remove::<Health>(entity);
                    let mut list = tick.list_mut(entity).unwrap();
                    list.push(Note { value: 5 });
                    list.clear();
                }
            });
        });
        simulation.hash()
    };
    assert_eq!(hash(true), hash(false));
}

#[test]
fn lists_edit_like_vectors_and_never_fail_on_an_index() {
    let simulation = play(|game| {
        game.start_system("start", |tick| {
            (1..=6).for_each(|value| note(tick, value));
            assert!(tick.list_mut::<Note>(Player(3)).is_none());
            let mut list = tick.list_mut::<Note>(Subject::World).unwrap();
            assert_eq!((list.remove(0), list.remove(50)), (Some(Note { value: 1 }), None));
            list.retain(|note| note.value != 4);
            list.insert(1, Note { value: 9 });
            list.insert(50, Note { value: 7 });
            list[0].value = 8;
        });
    });
    assert_eq!(notes(&simulation), [8, 9, 3, 5, 6, 7]);
}

#[test]
fn timers_fire_in_starting_order_until_cancelled_or_orphaned() {
    record! { struct Alarm = "test.alarm" { timer: Timer } }
    let mut simulation = play(|game| {
        game.singleton::<Alarm>();
        game.on_message::<Note>(|tick, message| {
            note(tick, tick.tick() as i32 * 10 + message.value)
        });
        game.on_message::<Alarm>(|tick, alarm| assert!(tick.cancel_timer(alarm.timer)));
        game.start_system("start", |tick| {
            let mortal = unit(tick, ONE, 0, 0);
            tick.start_timer(mortal, Note { value: 1 }, 2, 2);
            let timer = tick.start_timer(Entity::NULL, Note { value: 2 }, 0, 1);
            tick.start_timer(Entity::NULL, Alarm { timer }, 3, 0);
            tick.singleton_mut::<Alarm>().timer =
                tick.start_timer(Entity::NULL, Note { value: 3 }, 7, 0);
        });
        game.system("reap", |tick| _ = tick.tick() == 4 && tick.destroy(first(0)));
    });
    let timer = simulation.view().singleton::<Alarm>().timer;
    steps(&mut simulation, 5);
    assert_eq!(simulation.view().ticks_left(timer), Some(2));
    steps(&mut simulation, 4);
    assert_eq!(simulation.view().ticks_left(timer), None);
    assert_eq!(notes(&simulation), [12, 21, 22, 32, 41, 73]);
}

#[test]
fn later_systems_read_the_events_of_this_tick_only() {
    let mut simulation = play(|game| {
        game.event::<Note>(None);
        game.system("a", |tick| assert_eq!(tick.events::<Note>().count(), 0));
        game.system("b", |tick| tick.emit(TWO, Note { value: tick.tick() as i32 }));
        game.system("c", |tick| {
            let (subject, event) = tick.event::<Note>(0).unwrap();
            assert_eq!(subject, Subject::Player(TWO));
            note(tick, event.value);
        });
    });
    steps(&mut simulation, 2);
    assert_eq!(notes(&simulation), [1, 2]);
}
