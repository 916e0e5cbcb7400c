//! A desync that is large, and in which the sides disagree on who exists.

use samestep_core::math::{Fixed, Transform, Vector};
use samestep_core::{Builder, Entity, Player, Setup, Simulation, Tick, record};

use crate::Folder;

const BIRDS: i32 = 700;

record! {
    struct Bird = "flock.bird" { hunger: i32, fear: i32, age: i32, weight: i32 }
    struct Feather = "flock.feather" { length: i32 }
}

fn hatch(tick: &mut Tick<'_>, owner: u8, x: i32, y: i32) -> Entity {
    let bird = tick.spawn(Player(owner));
    let [x, y] = [x, y].map(Fixed::from_int);
    tick.add(bird, Transform::at(Vector::new(x, y, Fixed::ZERO)));
    tick.add(bird, Bird::default());
    bird
}

/// Birds stand 4 m apart in rows of 30, and the first has 100 feathers.
///
/// - On side `b` all their fields differ, as does feather 35. Bird 119 is replaced by one of player
///   2's at (60, -20), and a further one hatches far away at (200, 50).
/// - On side `c` the first has 30 feathers, the second is no `Bird`, and the third is gone.
fn define(game: &mut Builder, side: char) {
    game.component::<Bird>();
    game.list::<Feather>();
    game.start_system("flock.hatch", |tick| {
        let birds: Vec<_> = (0..BIRDS).map(|at| hatch(tick, 1, at % 30 * 4, at / 30 * 4)).collect();
        (0..100).for_each(|_| tick.list_mut(birds[0]).unwrap().push(Feather::default()));
    });
    game.system("flock.stray", move |tick| {
        let birds: Vec<_> = tick.iter::<&Bird>().map(|(bird, _)| bird).collect();
        match (side, tick.tick()) {
            ('b', 1) => {
                for &bird in &birds {
                    *tick.get_mut(bird).unwrap() = Bird { hunger: 1, fear: 2, age: 3, weight: 4 };
                }
                tick.list_mut::<Feather>(birds[0]).unwrap()[35].length = 9;
                tick.destroy(birds[119]);
            }
            ('b', 2) => _ = [hatch(tick, 2, 60, -20), hatch(tick, 2, 200, 50)],
            ('c', 1) => {
                tick.list_mut::<Feather>(birds[0]).unwrap().truncate(30);
                tick.remove::<Bird>(birds[1]);
                tick.destroy(birds[2]);
            }
            _ => {}
        }
    });
}

impl Folder {
    /// Writes `a.flock`, `b.flock` and `c.flock`, which are snapshots of tick 2.
    pub(crate) fn save_flocks(&self) {
        for side in ['a', 'b', 'c'] {
            let mut game = Builder::new();
            define(&mut game, side);
            let mut flock = Simulation::new(&game.freeze().unwrap(), Setup::new(1, 2)).unwrap();
            (0..2).for_each(|_| flock.step().unwrap());
            self.write(&format!("{side}.flock"), flock.save().unwrap().to_bytes());
        }
    }
}

#[test]
fn diff_names_each_entity_by_the_handle_that_its_own_side_has() {
    let folder = Folder::new();
    folder.save_flocks();
    let lines = |arguments: &str, index: &str| -> Vec<String> {
        let output = folder.samestep(&format!("diff {arguments} --limit 9999")).output;
        let wanted = output.lines().filter(|line| line.starts_with(&format!("  entity {index}v")));
        // A component's value is left out, and only the side that lacks it is kept.
        let brief = |line: &str| match (line.split_once(": "), line.contains('{')) {
            (Some((place, values)), true) => {
                let lacking = values.split(", ").find(|value| value.ends_with("absent"));
                format!("{place}: {}", lacking.unwrap_or("neither"))
            }
            _ => line.to_owned(),
        };
        wanted.map(|line| brief(line.trim())).collect()
    };
    assert_eq!(
        lines("a.flock b.flock", "119"),
        [
            "entity 119v1 alive: a.flock true, b.flock false",
            "entity 119v2 alive: a.flock false, b.flock true",
            "entity 119v1 flock.bird: b.flock absent",
            "entity 119v2 flock.bird: a.flock absent",
            "entity 119v1 sim.transform: b.flock absent",
            "entity 119v2 sim.transform: a.flock absent",
        ]
    );
}

/// The index 0 is used so many times, and the last to have it may stay.
fn reuse(times: u32, stays: bool) -> samestep_core::SavedSnapshot {
    let mut game = Builder::new();
    game.system("flock.reuse", move |tick| {
        if tick.tick() <= times {
            let bird = tick.spawn(Player(1));
            if tick.tick() < times || !stays {
                tick.destroy(bird);
            }
        }
    });
    let mut world = Simulation::new(&game.freeze().unwrap(), Setup::new(1, 1)).unwrap();
    (0..3).for_each(|_| world.step().unwrap());
    world.save().unwrap()
}

#[test]
fn a_dead_entity_is_never_named_as_alive() {
    for (other, line) in [
        (reuse(2, true), "entity 0v2 alive: a false, b true"),
        (reuse(2, false), "entity 0 generation: a 1, b 2"),
        (reuse(0, false), "entity 0 generation: a 1, b absent"),
    ] {
        let differences = reuse(1, false).compare(&other, 9).differences;
        assert_eq!(differences.iter().map(|it| it.describe("a", "b")).collect::<Vec<_>>(), [line]);
    }
}
