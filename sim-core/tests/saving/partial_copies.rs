//! Snapshots, restores, hashes and caches that skip what has not been edited, among several worlds.

use std::sync::{Arc, Mutex};

use samestep_core::math::Random;
use samestep_core::{
    Builder, Definition, Edition, Entity, Player, RawType, Setup, Simulation, System, Tick, record,
};

use crate::ONE;

record! {
    struct Stone = "quarry.stone" { weight: u64 }
    struct Chip = "quarry.chip" { weight: u64 }
    struct Ballast = "quarry.ballast" { weight: u64 }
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
        match dice.below(13) {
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
            10 => tick.chunks_mut::<&mut Stone>().for_each(|chunk| {
                chunk.for_each_row(|entity, row| {
                    if entity == stone {
                        row.open().weight += 1;
                    }
                });
            }),
            11 => drop(tick.set_owner(stone, [ONE, Player::NOBODY][weight as usize % 2])),
            _ => drop(tick.attempt(|tick| {
                tick.for_each::<&mut Stone>(|_, stone| stone.weight += 1);
                Err::<(), ()>(())
            })),
        }
    }
}

fn quarry(more: impl FnOnce(&mut Builder)) -> Definition {
    let mut game = Builder::new();
    more(&mut game);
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
    game.batch_system::<&mut Stone>("quarry.wear", |batch| {
        batch.for_each_row::<&mut Stone>(|step, row| {
            if row.weight % 1000 == u64::from(step.tick()) && step.tick() % 4 == 0 {
                row.open().weight += 1;
            }
        });
    });
    game.freeze().unwrap()
}

/// Steps, copies and restores three worlds at random.
fn shuffle(game: &Definition, seeds: u64) {
    for seed in 0..seeds {
        let mut dice = Random::derive(seed, &[]);
        let mut worlds = [(); 3].map(|()| Simulation::new(game, Setup::new(1, 1)).unwrap());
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
                    assert_eq!(
                        world.hash(),
                        world.save().unwrap().hash(),
                        "seed {seed}, turn {turn}"
                    );
                    continue;
                }
            }
            assert_eq!(world.hash(), snapshot.hash(), "seed {seed}, turn {turn}");
        }
    }
}

#[test]
fn a_copy_equals_its_source_whatever_either_has_been_through() {
    shuffle(&quarry(|_| {}), 8);
}

#[test]
fn an_edition_always_has_the_same_contents() {
    type Contents = Vec<(Entity, Player, u64)>;
    let seen = Arc::new(Mutex::new((Vec::<(usize, Edition, Contents)>::new(), 0)));
    let notes = seen.clone();
    let note = move |tick: &mut Tick<'_>| {
        let (known, repeats) = &mut *notes.lock().unwrap();
        for (page, chunk) in tick.chunks::<&Stone>().enumerate() {
            let (Some(edition), mut contents) = (chunk.edition(), Vec::new()) else { continue };
            chunk.for_each(|entity, it| contents.push((entity, tick.owner(entity), it.weight)));
            match known.iter().find(|old| (old.0, old.1) == (page, edition)) {
                Some(old) => {
                    assert!(old.2 == contents, "page {page} has changed");
                    *repeats += 1;
                }
                None => known.push((page, edition, contents)),
            }
        }
    };
    shuffle(&quarry(|game| game.system("quarry.note", note)), 4);
    assert!(seen.lock().unwrap().1 > 100, "editions seldom last");
}

#[test]
#[allow(unsafe_code, reason = "it plants the fault of a pointer that is kept")]
fn a_write_through_a_kept_pointer_reaches_the_hash_within_sixteen_ticks() {
    let worlds = [false, true].map(|strays| {
        let game = quarry(|game| {
            game.system("quarry.stray", move |tick| {
                let stray = |_, pointers: &[*mut u8]| {
                    // SAFETY: it points at the ballast's weight, which nothing else is using.
                    unsafe { *pointers[0] ^= u8::from(strays && tick.tick() == 5) };
                    false
                };
                tick.each_raw(&[RawType::of::<Ballast>()], stray).unwrap();
            });
            game.component::<Ballast>();
            game.start_system("quarry.load", |tick| {
                let ship = tick.spawn(ONE);
                tick.add(ship, Ballast { weight: 0 });
            });
        });
        let mut world = Simulation::new(&game, Setup::new(1, 1)).unwrap();
        [(); 5 + 16].map(|()| world.step().map(|()| world.hash()).unwrap())
    });
    assert_eq!(worlds[0][3], worlds[1][3]);
    assert_ne!(worlds[0].last(), worlds[1].last());
}
