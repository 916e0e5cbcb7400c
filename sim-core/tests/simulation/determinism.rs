//! One busy game, whose hashes must not depend on how it is run.

use std::sync::Arc;

use samestep_core::math::{Fixed, Transform, Vector2};
use samestep_core::{
    Area, Audience, Builder, Entity, Jobs, Neighbor, Phase, Player, Setup, Simulation, Stream,
    System, fx, record,
};

use crate::{Health, Marked, Note, ONE, play, unit};

record! { struct Hurt = "test.hurt" { points: i32 } }

const TICKS: usize = 30;

/// Uses everything that a parallel system can do, in ways where order shows.
fn brawl(game: &mut Builder) {
    game.spatial_index();
    game.event::<Hurt>(Some(Audience::All));
    game.start_system("start", |tick| {
        for number in 0..1500 {
            let (x, y) = (tick.random().range(0, 90), tick.random().range(0, 90));
            unit(tick, Player(number as u8 % 2 + 1), x, y);
        }
    });
    let wander = System::new("wander").edits_list::<Note>().without::<Marked>();
    game.parallel_system::<&mut Transform>(wander, |step, at| {
        at.position.x += step.random().fixed_range(fx!(-1), fx!(1));
        at.position.y += step.random().fixed_range(fx!(-1), fx!(1));
        let value = step.stream(Stream::new("test.notes")).range(0, 3);
        let mut notes = step.list_mut();
        if value == 0 { notes.clear() } else { notes.push(Note { value }) }
    });
    let aura = System::new("aura").looks_up::<Note>();
    game.parallel_system::<(&Transform, &Health)>(aura, |step, (at, health)| {
        let mut found = [Neighbor::default(); 64];
        let count = step.find_into(Area::Circle(at.position.xy(), fx!(2)), &mut found).unwrap();
        for other in &found[..count] {
            step.send(other.entity, Hurt { points: step.list::<Note>(other.entity).len() as i32 });
        }
        if health.points < 20 {
            step.destroy(step.entity());
            step.spawn(step.owner(step.entity())).with(*at).with(Health { points: 100 });
        } else if health.points % 16 == 0 {
            step.add(step.entity(), Marked {});
        } else {
            step.remove::<Marked>(step.entity());
        }
    });
    game.on_message::<Hurt>(|tick, hurt| {
        let roll = tick.random().range(0, 2);
        tick.get_mut::<Health>(hurt.target()).unwrap().points -= hurt.points * roll;
        if hurt.points == 5 {
            tick.emit(hurt.target(), *hurt);
            tick.start_timer(hurt.target(), Hurt { points: 1 }, 2, 3);
        }
    });
    game.system(System::new("tally").phase(Phase::Late), |tick| {
        if let Some((samestep_core::Subject::Entity(victim), _)) = tick.event::<Hurt>(0) {
            crate::note(tick, victim.index() as i32);
        }
    });
}

fn hashes(mut simulation: Simulation, mut between_ticks: impl FnMut(&mut Simulation)) -> Vec<u64> {
    let step = |_| {
        between_ticks(&mut simulation);
        simulation.step().unwrap();
        simulation.hash()
    };
    let hashes = (0..TICKS).map(step).collect();
    let view = simulation.view();
    assert!(view.iter::<()>().any(|(entity, ())| entity.generation() > 1), "nobody was replaced");
    hashes
}

fn reference() -> Vec<u64> {
    hashes(play(brawl), |_| ())
}

#[test]
fn threads_and_splits_do_not_show() {
    let reference = reference();
    for (threads, job_size) in [(2, None), (3, Some(1)), (8, Some(37)), (32, Some(1000))] {
        let mut simulation = play(brawl);
        simulation.set_threads(threads);
        simulation.set_job_size(job_size);
        assert_eq!(hashes(simulation, |_| ()), reference, "{threads} threads");
    }
}

#[test]
fn an_engines_jobs_may_run_in_any_order() {
    struct Backwards;
    impl Jobs for Backwards {
        fn workers(&self) -> usize {
            4
        }

        fn run(&self, count: usize, job: &(dyn Fn(usize) + Sync)) {
            (0..count).rev().for_each(job);
        }
    }
    let mut simulation = play(brawl);
    simulation.set_jobs(Arc::new(Backwards));
    assert_eq!(hashes(simulation, |_| ()), reference());
}

#[test]
fn capacity_frames_and_queries_do_not_show() {
    let mut simulation = play(brawl);
    simulation.reserve(20_000);
    let viewer = simulation.open_viewer(ONE, 100).unwrap();
    let meddle = |simulation: &mut Simulation| {
        simulation.take_frame(viewer).unwrap();
        assert!(simulation.view().nearest(Vector2::default(), Fixed::MAX, |_| true).is_some());
    };
    assert_eq!(hashes(simulation, meddle), reference());
}

#[test]
fn restoring_into_a_world_with_another_past_does_not_show() {
    let move_house = |simulation: &mut Simulation| {
        let mut other = Simulation::new(simulation.definition(), Setup::new(99, 3)).unwrap();
        crate::steps(&mut other, 2);
        other.restore(&simulation.snapshot().unwrap()).unwrap();
        assert_eq!(other.hash(), simulation.hash());
        *simulation = other;
    };
    assert_eq!(hashes(play(brawl), move_house), reference());
}

#[test]
fn rolling_back_does_not_show() {
    let roll_back = |simulation: &mut Simulation| {
        let snapshot = simulation.snapshot().unwrap();
        crate::steps(simulation, 3);
        simulation.restore(&snapshot).unwrap();
    };
    assert_eq!(hashes(play(brawl), roll_back), reference());
}

#[test]
fn another_seed_shows() {
    let other = Simulation::new(play(brawl).definition(), Setup::new(8, 2)).unwrap();
    assert_ne!(
        other.view().get::<Transform>(Entity::new(0, 1)),
        play(brawl).view().get(Entity::new(0, 1))
    );
    assert!(hashes(other, |_| ()).iter().zip(reference()).all(|(a, b)| *a != b));
}
