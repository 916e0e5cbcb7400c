//! What a game can declare, and what its systems can do.

use std::ffi::{CStr, CString};
use std::mem::MaybeUninit;

use samestep_core::config::{ConfigError, Key, Manifest, Schema, Type};
use samestep_core::math::{Transform, Vector};
use samestep_core::{
    Builder, DefaultInput, Definition, DrawnShape, Entity, Kind, Player, RawType, Setup, SimError,
    Simulation, Subject, Tick, record,
};

use super::{MIB, assert_limit, assert_refused, capped};

record! { struct Byte = "test.byte" { value: u8 } }

fn freeze(define: impl FnOnce(&mut Builder)) -> Result<Definition, ConfigError> {
    let mut game = Builder::new();
    define(&mut game);
    game.freeze()
}

pub(super) fn bytes_type(id: &str, size: usize) -> Result<Schema, ConfigError> {
    Schema::new(id, format!("{{bytes: [u8; {size}]}}").parse()?, &vec![0; size])
}

fn start(
    define: impl FnOnce(&mut Builder),
    system: impl Fn(&mut Tick<'_>) + Send + Sync + 'static,
) -> Result<Simulation, SimError> {
    let game = freeze(|game| {
        define(game);
        game.start_system("test.start", system);
    });
    Simulation::new(&game.unwrap(), Setup::new(1, 1))
}

#[test]
fn types() {
    capped(64, || {
        assert_limit(65_536, "over the limit of 65536", |size| bytes_type("test.a", size));
        assert_limit(4096, "a component's limit of 4096", |size| {
            Builder::new().declare(Kind::Component, bytes_type("test.a", size)?, None)
        });
        assert_limit(256, "held input's limit of 256", |size| {
            Builder::new().declare_input(bytes_type("test.a", size)?)
        });
        assert_limit(16, "nest at most 16 deep", |depth| {
            format!("{}bool{}", "{a: ".repeat(depth), "}".repeat(depth)).parse::<Type>()
        });
        assert_limit(16, "nest at most 16 deep", |depth| {
            let nested = (0..depth).fold(Type::Bool, |inner, _| Type::structure([("a", inner)]));
            Schema::new("test.a", nested, &[0])
        });
    });
}

#[test]
fn settings_and_content() {
    capped(128, || {
        assert_limit(128, "at most 128 bytes", |size| {
            freeze(|game| game.module(&"a".repeat(size), 1))
        });
        assert_limit(65_536, "over the limit of 65536", |size| {
            freeze(|game| _ = game.text_setting("test.text", &"a".repeat(size), ""))
        });
        for (id, highest) in [("sim.tick_rate", 1000), ("sim.threads", 256)] {
            assert_limit(highest, "is out of range", |value| {
                freeze(|game| game.set(id, &value.to_string()))
            });
        }
        let rows = freeze(|game| {
            game.table::<Byte>();
            (0..=65_536).for_each(|row| _ = game.row(&row.to_string(), Byte::default()));
        });
        assert_refused(rows, "65537 rows is over the limit of 65536");
        assert_refused(Manifest::from_bytes(&vec![0; 64 * MIB + 1]), "over the limit of 67108864");
    });
}

#[test]
fn players_and_entities() {
    capped(128, || {
        let game = freeze(|game| game.on_command::<Byte>(|_, _| {})).unwrap();
        let with_players = |count| Simulation::new(&game, Setup::new(1, count as u8));
        assert_limit(16, "17 is over the limit of 16", with_players);
        assert_limit(262_144, "262,144", |count| {
            with_players(1).unwrap().submit(Player(1), Byte::default(), &vec![Entity::NULL; count])
        });
        let fill = |tick: &mut Tick<'_>| {
            let spawned = (0..=1 << 22).take_while(|_| !tick.spawn(Player(1)).is_null());
            assert_eq!(spawned.count(), 4_194_304);
        };
        assert_eq!(start(|_| {}, fill).unwrap().view().entity_count(), 4_194_304);
    });
}

#[test]
fn a_list() {
    capped(320, || {
        let overfill = |tick: &mut Tick<'_>| {
            let mut list = tick.list_bytes_mut(RawType::of::<Byte>(), Subject::World).unwrap();
            list.splice(0..0, &[0]).unwrap();
            list.splice(0..0, &vec![0; 256 * MIB]).unwrap();
        };
        assert_refused(start(Builder::list::<Byte>, overfill), "a list holds at most 256 MiB");
    });
}

#[test]
fn components_in_a_loop() {
    let id = |number| format!("test.c{number}");
    let declare = |game: &mut Builder| {
        for number in 0..17 {
            game.declare(Kind::Component, bytes_type(&id(number), 1).unwrap(), None).unwrap();
        }
    };
    capped(64, || {
        assert_limit(16, "a loop takes at most 16 components", |count| {
            let types = (0..count).map(|number| RawType { key: Key::of(&id(number)), size: 1 });
            let types: Vec<_> = types.map(Into::into).collect();
            start(declare, move |tick| tick.end_walk(tick.begin_walk(&types).unwrap()))
        });
    });
}

#[test]
fn streams_of_an_entity() {
    let draw_from = |count: usize| {
        let define = |game: &mut Builder| {
            let streams = (0..count).map(|number| game.random_stream(&format!("test.s{number}")));
            let streams: Vec<_> = streams.collect();
            game.parallel_system::<&Transform>("test.draw", move |step, _| {
                streams.iter().for_each(|&stream| _ = step.stream(stream).next_u32());
            });
        };
        let spawn = |tick: &mut Tick<'_>| {
            let entity = tick.spawn(Player(1));
            tick.add(entity, Transform::default());
        };
        start(define, spawn)?.step()
    };
    capped(64, || assert_limit(16, "at most 16 random streams", draw_from));
}

#[test]
fn a_drawing() {
    capped(192, || {
        let much = |game: &mut Builder| {
            game.drawing("test.much", |_, _, canvas| {
                canvas.label(Vector::ZERO, &"a".repeat(257), 0);
                (0..524_288).for_each(|_| canvas.line(Vector::ZERO, Vector::X, 0));
            });
        };
        let drawing = start(much, |_| {}).unwrap().draw("test.much", Player::NOBODY).unwrap();
        assert_eq!((drawing.shapes.len(), drawing.dropped), (524_288, 1));
        assert_eq!(
            drawing.shapes[0].0,
            DrawnShape::Label { at: Vector::ZERO, text: "a".repeat(256) }
        );
    });
}

#[test]
fn quick_changes_of_held_input() {
    capped(64, || {
        let ticks_down = |changes: u32| {
            let mut simulation = start(|_| {}, |_| {}).unwrap();
            for change in 1..=changes {
                simulation.hold(Player(1), DefaultInput { bits: change % 2 }).unwrap();
            }
            let step = |_| {
                simulation.step().unwrap();
                simulation.view().input::<DefaultInput>(Player(1)).bits
            };
            (0..64).map(step).sum::<u32>()
        };
        // The next tick shows one change, and 32 more may wait.
        assert_eq!([30, 32, 34, 80].map(ticks_down), [15, 16, 16, 16]);
    });
}

#[test]
#[allow(unsafe_code, reason = "the message is one of the C interface")]
fn the_last_error() {
    capped(64, || {
        let (path, mut scenario) = (CString::new("x".repeat(4097)).unwrap(), MaybeUninit::uninit());
        // SAFETY: the path is a string, the text has one byte, and the message lasts until the next call.
        let message = unsafe {
            samestep_ffi::ss_scenario_parse(
                path.as_ptr(),
                c"=".as_ptr().cast(),
                1,
                Some(&mut scenario),
            );
            CStr::from_ptr(samestep_ffi::ss_last_error()).to_str().unwrap()
        };
        let cause = message.strip_suffix(" (ss_scenario_parse)").unwrap();
        assert!(cause.len() == 4096 && cause.ends_with("..."), "{message}");
    });
}
