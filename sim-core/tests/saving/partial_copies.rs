//! Snapshots and restores that skip what has not been edited, among several worlds.

use samestep_core::math::Random;
use samestep_core::{Builder, Definition, Entity, Setup, Simulation, System, Tick, record};

use crate::ONE;

record! {
    struct Stone = "quarry.stone" { weight: u64 }
    struct Chip = "quarry.chip" { weight: u64 }
    struct Rolling = "quarry.rolling" {}
    struct Weighed = "quarry.weighed" {}
    struct Chipped = "quarry.chipped" {}
    struct Stir = "quarry.stir" { seed: u64 }
}

/// Over two pages of rows.
const STONES: u32 = 2500;

/// Each way to write touches a few rows of its own, so that no other way hides a missed one.
fn stir(tick: &mut Tick<'_>, dice: &mut Random) {
    let all: Vec<Entity> = tick.iter::<()>().map(|(entity, ())| entity).collect();
    for _ in 0..dice.below(6) {
        let (stone, weight) = (*dice.pick(&all).unwrap(), u64::from(dice.below(100)));
        match dice.below(11) {
            0 => {
                let born = tick.spawn(ONE);
                tick.add(born, Stone { weight });
            }
            1 => drop(tick.destroy(stone)),
            2 => drop(tick.add(stone, Stone { weight })),
            3 => drop(tick.remove::<Stone>(stone)),
            4 => tick.get_mut::<Stone>(stone).into_iter().for_each(|stone| stone.weight += 1),
            5 => drop(tick.list_mut(stone).map(|mut chips| chips.push(Chip { weight }))),
            6 => drop(tick.add(stone, Rolling {})),
            7 => drop(tick.add(stone, Weighed {})),
            8 => drop(tick.add(stone, Chipped {})),
            9 => tick.for_each::<(&mut Stone, &Weighed)>(|_, (stone, _)| stone.weight += weight),
            _ => drop(tick.attempt(|tick| {
                tick.for_each::<&mut Stone>(|_, stone| stone.weight += 1);
                Err::<(), ()>(())
            })),
        }
    }
}

fn quarry() -> Definition {
    let mut game = Builder::new();
    game.component::<Weighed>();
    game.list::<Chip>();
    game.start_system("quarry.start", |tick| {
        for number in 0..STONES {
            let stone = tick.spawn(ONE);
            tick.add(stone, Stone { weight: number.into() });
            tick.list_mut(stone).unwrap().push(Chip { weight: 1 });
        }
    });
    game.on_command::<Stir>(|tick, given| stir(tick, &mut Random::derive(given.seed, &[])));
    game.parallel_system::<(&mut Stone, &Rolling)>("quarry.roll", |_, (stone, _)| {
        stone.weight += 1;
    });
    game.parallel_system::<&Chipped>(System::new("quarry.chip").edits_list::<Chip>(), |step, _| {
        step.list_mut::<Chip>().push(Chip { weight: 2 });
    });
    game.freeze().unwrap()
}

#[test]
fn a_copy_equals_its_source_whatever_either_has_been_through() {
    let game = quarry();
    for seed in 0..8 {
        let mut dice = Random::derive(seed, &[]);
        let mut worlds = [(); 3].map(|()| Simulation::new(&game, Setup::new(1, 1)).unwrap());
        let mut snapshots = [(); 4].map(|()| worlds[0].snapshot().unwrap());
        for turn in 0..400 {
            let world = &mut worlds[dice.below(3) as usize];
            let snapshot = &mut snapshots[dice.below(4) as usize];
            match dice.below(4) {
                0 => world.snapshot_into(snapshot).unwrap(),
                1 => world.restore(snapshot).unwrap(),
                _ => {
                    world.submit(ONE, Stir { seed: dice.below(u32::MAX).into() }, &[]).unwrap();
                    world.step().unwrap();
                    continue;
                }
            }
            assert_eq!(world.hash(), snapshot.hash(), "seed {seed}, turn {turn}");
        }
    }
}
