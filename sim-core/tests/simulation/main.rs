//! Matches played through the public interface.

mod attempts;
mod commands;
mod corrections;
mod definition;
mod determinism;
mod drawings;
mod failures;
mod frames;
mod held;
mod other_matches;
mod shared_ids;
mod spatial;
mod state;

use samestep_core::math::{Fixed, Transform, Vector};
use samestep_core::{Builder, Entity, Player, Setup, Simulation, Tick, record};

record! {
    struct Health = "test.health" { points: i32 }
    struct Marked = "test.marked" {}
    struct Note = "test.note" { value: i32 }
}

const ONE: Player = Player(1);
const TWO: Player = Player(2);

/// A two-player match of a game with the types above, and whatever `define` adds.
fn play(define: impl FnOnce(&mut Builder)) -> Simulation {
    let mut game = Builder::new();
    game.component::<Health>();
    game.component::<Marked>();
    game.list::<Note>();
    define(&mut game);
    Simulation::new(&game.freeze().unwrap(), Setup::new(7, 2)).unwrap()
}

fn steps(simulation: &mut Simulation, ticks: u32) {
    (0..ticks).for_each(|_| simulation.step().unwrap());
}

fn at(x: i32, y: i32) -> Transform {
    Transform::at(Vector::new(Fixed::from_int(x), Fixed::from_int(y), Fixed::ZERO))
}

fn unit(tick: &mut Tick<'_>, owner: Player, x: i32, y: i32) -> Entity {
    let unit = tick.spawn(owner);
    tick.add(unit, at(x, y));
    tick.add(unit, Health { points: 100 });
    unit
}

/// The first entity ever to have this index.
fn first(index: u32) -> Entity {
    Entity::new(index, 1)
}

/// Appends to the world's list of notes, which tests use as a log.
fn note(tick: &mut Tick<'_>, value: i32) {
    tick.list_mut(samestep_core::Subject::World).unwrap().push(Note { value });
}

fn notes(simulation: &Simulation) -> Vec<i32> {
    let view = simulation.view();
    view.list::<Note>(samestep_core::Subject::World).iter().map(|note| note.value).collect()
}
