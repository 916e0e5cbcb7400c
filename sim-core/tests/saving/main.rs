//! Snapshots, replays and probes, through the public interface.

mod damage;
mod desync_cases;
mod migration;
mod partial_copies;
mod probes;
mod replays;
mod snapshots;

use samestep_core::math::{Fixed, Transform};
use samestep_core::{
    Bool, Builder, Definition, Entity, Player, Ref, SavedSnapshot, Setup, Simulation, Subject,
    System, fx, record,
};

record! {
    struct Breed = "breeds" { speed: Fixed }
    struct Animal = "farm.animal" { breed: Ref<Breed>, age: i32, fed: Bool, spare: [u8; 3] }
    struct Prized = "farm.prized" {}
    struct Meal = "farm.meal" { size: i32 }
    struct Weather = "farm.weather" { rain: i32 }
    struct Purse = "farm.purse" { coins: i32 }
    struct Colour = "farm.colour" { hue: u16 }
    struct Field = "farm.field" { animals: u32 }
    struct Feed = "farm.feed" { size: i32 }
    struct Birthday = "farm.birthday" { years: i32 }
}

const ONE: Player = Player(1);

/// Has state of every kind, and keeps spawning and destroying.
fn farm(extra: impl FnOnce(&mut Builder)) -> Definition {
    let mut game = Builder::new();
    game.table::<Breed>();
    let sheep = game.row("sheep", Breed { speed: fx!(0.5) });
    game.setting("farm.tax", 1, 0..=9, "Coins a tick");
    game.component::<Prized>();
    game.list::<Meal>();
    game.singleton::<Weather>();
    game.player_singleton::<Purse>();
    game.seat::<Colour>();
    game.setup_part::<Field>();
    let rear = move |tick: &mut samestep_core::Tick<'_>| {
        let animal = tick.spawn(ONE);
        tick.add(animal, Transform::default());
        tick.add(animal, Animal { breed: sheep, ..Animal::default() });
        tick.start_timer(animal, Birthday { years: 1 }, 2, 2);
    };
    game.start_system("farm.start", move |tick| {
        (0..tick.setup().part::<Field>()[0].animals).for_each(|_| rear(tick));
        tick.list_mut(Subject::World).unwrap().push(Meal { size: 9 });
    });
    game.on_command::<Feed>(|tick, feed| {
        for &animal in feed.entities() {
            tick.list_mut(animal).unwrap().push(Meal { size: feed.size });
            tick.add(animal, Prized {});
        }
    });
    game.on_message::<Birthday>(|tick, birthday| {
        tick.get_mut::<Animal>(birthday.target()).unwrap().age += birthday.years;
    });
    game.parallel_system::<(&mut Transform, &Animal)>("farm.graze", |step, (at, animal)| {
        at.position.x += step.content(animal.breed).map_or(Fixed::ZERO, |breed| breed.speed);
        if step.random().below(12) == 0 {
            step.destroy(step.entity());
        }
    });
    game.system(System::new("farm.season").after("farm.graze"), move |tick| {
        tick.singleton_mut::<Weather>().rain = tick.random().range(0, 99);
        let held = tick.input::<samestep_core::DefaultInput>(ONE).bits;
        tick.player_singleton_mut::<Purse>(ONE).unwrap().coins += held as i32;
        if tick.tick() % 2 == 0 {
            rear(tick);
        }
    });
    extra(&mut game);
    game.freeze().unwrap()
}

fn start(game: &Definition, seed: u64) -> Simulation {
    let mut setup = Setup::new(seed, 2);
    setup.set_part(&[Field { animals: 6 }]);
    setup.seats_mut()[1].team = 2;
    setup.seats_mut()[1].data = vec![7, 0];
    Simulation::new(game, setup).unwrap()
}

fn animals(simulation: &Simulation) -> Vec<Entity> {
    simulation.view().iter::<&Animal>().map(|(entity, _)| entity).collect()
}

/// Plays on with a command and a held input now and then, and returns the hashes.
fn play(simulation: &mut Simulation, ticks: u32) -> Vec<u64> {
    let step = |_| {
        let tick = simulation.tick();
        if tick % 3 == 1 {
            simulation.submit(ONE, Feed { size: tick as i32 }, &animals(simulation)).unwrap();
            simulation.hold(ONE, samestep_core::DefaultInput { bits: tick }).unwrap();
        }
        simulation.step().unwrap();
        simulation.hash()
    };
    (0..ticks).map(step).collect()
}

fn played(game: &Definition, ticks: u32) -> Simulation {
    let mut simulation = start(game, 7);
    play(&mut simulation, ticks);
    simulation
}

fn through_bytes(simulation: &Simulation) -> SavedSnapshot {
    SavedSnapshot::from_bytes(&simulation.save().unwrap().to_bytes()).unwrap()
}
