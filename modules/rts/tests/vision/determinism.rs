//! Fog is the same with any threads and caches, and from wherever it is asked about.

use samestep_core::{Phase, System, View};
use samestep_rts::{FogWord, has_explored, sees_entity, sees_point};

use super::*;

record! {
    struct Answers = "test.answers" { digest: u64 }
    struct Ask = "test.ask" {}
}

fn answers(view: &View<'_>) -> u64 {
    let points = (0..400).map(|cell| point(cell % 20 * 5, cell / 20 * 4));
    let points = points.flat_map(|at| [sees_point(view, ONE, at), has_explored(view, TWO, at)]);
    let entities = view.iter::<()>().map(|(entity, ())| sees_entity(view, THREE, entity));
    points
        .chain(entities)
        .fold(0, |digest: u64, yes| digest.wrapping_mul(31).wrapping_add(yes.into()))
}

/// Eyes that jump about, so that pictures are pushed out of the cache all the time.
fn wanderers() -> Match {
    Match::with(Some(&rubble(100, 80, 4, &mut Random::new(1, 1))), |game| {
        game.start_system("test.start", |tick| {
            for number in 0..90 {
                watcher(tick, Player(number % 3 + 1), point(50, 40), 3 + i32::from(number % 2));
            }
            building(tick, ONE, [50, 50], 3);
            let asker = tick.spawn(ONE);
            tick.add(asker, Answers::default());
        });
        game.singleton::<Answers>();
        game.on_command::<Ask>(|tick, _| tick.singleton_mut::<Answers>().digest = answers(tick));
        let ask = System::new("test.ask").phase(Phase::Early).looks_up::<FogWord>();
        let ask = ask.looks_up::<Transform>().looks_up::<Obstacle>();
        game.parallel_system::<&mut Answers>(ask, |step, own| own.digest = answers(step));
        let jump = System::new("test.jump").before("rts.vision.update").without::<Obstacle>();
        game.parallel_system::<&mut Transform>(jump, |step, at| {
            let [x, y] = [100, 80].map(|side| step.random().range(0, side));
            at.position = point(x, y).with_z(Fixed::ZERO);
        });
    })
}

#[test]
fn threads_restores_and_cold_caches_change_no_hash_and_no_answer() {
    let (mut warm, mut rewound) = (wanderers().0, wanderers().0);
    rewound.set_threads(3);
    for _ in 0..40 {
        let (before, snapshot) = (answers(&warm.view()), warm.snapshot().unwrap());
        rewound.step().unwrap();
        rewound.restore(&snapshot).unwrap();
        let mut cold = Simulation::from_snapshot(&snapshot);
        for simulation in [&mut warm, &mut rewound, &mut cold] {
            assert_eq!(answers(&simulation.view()), before);
            simulation.submit(ONE, Ask {}, &[]).unwrap();
            simulation.step().unwrap();
            let view = simulation.view();
            assert_eq!(view.singleton::<Answers>().digest, before);
            assert_eq!(view.iter::<&Answers>().next().unwrap().1.digest, before);
            assert_ne!(answers(&view), before);
        }
        assert_eq!([rewound.hash(), cold.hash()], [warm.hash(); 2]);
    }
}

/// Most eyes stand still. On each tick a few step aside, change their range, die or are born.
fn sentries(map: Option<&Map>) -> Match {
    Match::with(map, |game| {
        let spawn = |tick: &mut Tick<'_>| {
            let [x, y, owner] = [299, 199, 2].map(|most| tick.random().range(0, most));
            let range = [3, 9, 9, 9, 20, 40][tick.random().below(6) as usize];
            watcher(tick, Player(owner as u8 + 1), point(x, y), range);
        };
        game.set("rts.vision.extent", "320");
        game.start_system("test.start", move |tick| (0..120).for_each(|_| spawn(tick)));
        game.system(System::new("test.stir").before("rts.vision.update"), move |tick| {
            for _ in 0..tick.random().below(4) {
                let [nth, deed, by] = [99, 5, 8].map(|most| tick.random().range(0, most));
                let (eye, &at) = tick.iter::<&Transform>().nth(nth as usize).unwrap();
                let aside = point(by % 3 - 1, by / 3 - 1).with_z(Fixed::ZERO);
                match deed {
                    0 => spawn(tick),
                    1 => _ = tick.destroy(eye),
                    2 => _ = tick.add(eye, Sight { range: Fixed::from_int(2 * by) }),
                    _ => _ = tick.add(eye, Transform::at(at.position + aside)),
                }
            }
        });
    })
}

#[test]
fn fog_that_is_redrawn_in_part_is_the_same_as_fog_drawn_anew() {
    for map in [Some(&rubble(300, 200, 3, &mut Random::new(1, 1))), None] {
        let mut warm = sentries(map).0;
        let first = warm.snapshot().unwrap();
        for round in 0..80 {
            if round == 60 {
                warm.restore(&first).unwrap();
            }
            let mut cold = Simulation::from_snapshot(&warm.snapshot().unwrap());
            for simulation in [&mut warm, &mut cold] {
                if round == 20 || round == 40 {
                    simulation.submit(TWO, Ally { team: round / 20 }, &[]).unwrap();
                }
                simulation.step().unwrap();
            }
            assert_eq!(warm.hash(), cold.hash(), "round {round}");
        }
    }
}

#[test]
fn a_far_sighted_crowd_sees_the_same_with_warm_caches_as_with_none() {
    let map = rubble(200, 150, 1, &mut Random::new(2, 1));
    let Match(mut warm) = Match::with(Some(&map), |game| {
        game.start_system("test.start", |tick| {
            (0..400)
                .for_each(|eye| _ = watcher(tick, ONE, centre(90 + eye % 20, 60 + eye / 20), 60));
        });
        let jostle = System::new("test.jostle").before("rts.vision.update");
        game.parallel_system::<&mut Transform>(jostle, |step, at| {
            let [x, y] = [(); 2].map(|()| step.random().range(-1, 1));
            at.position += point(x, y).with_z(Fixed::ZERO);
        });
    });
    for round in 0..12 {
        let mut cold = Simulation::from_snapshot(&warm.snapshot().unwrap());
        [&mut warm, &mut cold].into_iter().for_each(|simulation| simulation.step().unwrap());
        assert_eq!(warm.hash(), cold.hash(), "round {round}");
    }
}

#[test]
fn a_steady_tick_allocates_nothing() {
    let mut simulation = wanderers().0;
    let mut play = || (0..30).for_each(|_| simulation.step().unwrap());
    play();
    assert_eq!(allocation_counter::measure(play).count_total, 0);
}

#[test]
fn far_sighted_eyes_keep_only_the_edges_of_their_shadows() {
    let mut kept = None;
    let start = |tick: &mut Tick<'_>| {
        (0..1500).for_each(|eye| _ = watcher(tick, ONE, centre(eye % 60, eye / 60), 100));
    };
    let heap = allocation_counter::measure(|| kept = Some(Match::new(Some(&divided()), start)));
    // Their whole pictures would take 8 MiB.
    assert!(heap.bytes_current < 3 << 20, "{heap:?}");
}
