//! Saving, loading, resetting, inspecting and comparing.

use samestep_core::config::{Schema, Type};
use samestep_core::{
    Entity, IssuedCommand, Kind, LoadError, Player, Presence, Setup, Simulation, Subject, TickInput,
};

use crate::{Animal, Feed, Meal, ONE, animals, farm, play, played, start, through_bytes};

#[test]
fn a_match_goes_on_from_the_bytes_of_any_tick() {
    let expected = play(&mut start(&farm(|_| ()), 7), 30);
    for tick in 0..30 {
        let saved = through_bytes(&played(&farm(|_| ()), tick));
        let loaded = saved.load(&farm(|_| ())).unwrap();
        assert_eq!(loaded.report(), [""; 0]);
        let mut resumed = Simulation::from_snapshot(&loaded.snapshot);
        assert_eq!(play(&mut resumed, 30 - tick), expected[tick as usize..]);
    }
}

#[test]
fn equal_states_give_equal_bytes_whatever_their_past() {
    let game = farm(|_| ());
    let original = played(&game, 9);
    let mut other = start(&game, 99);
    other.reserve(5000);
    play(&mut other, 40);
    other.restore(&original.snapshot().unwrap()).unwrap();
    let bytes = original.save().unwrap().to_bytes();
    assert_eq!(other.save().unwrap().to_bytes(), bytes);
    assert_eq!(through_bytes(&original).to_bytes(), bytes);
}

#[test]
fn reset_returns_to_tick_zero_exactly() {
    let game = farm(|_| ());
    let mut simulation = start(&game, 7);
    let first = simulation.save().unwrap().to_bytes();
    let expected = play(&mut simulation, 20);
    simulation.submit(ONE, Feed { size: 1 }, &animals(&simulation)).unwrap();
    simulation.reset().unwrap();
    assert_eq!(simulation.save().unwrap().to_bytes(), first);
    assert_eq!(play(&mut simulation, 20), expected);

    let mut loaded = start(&game, 99);
    loaded.restore(&through_bytes(&simulation).load(&game).unwrap().snapshot).unwrap();
    loaded.reset().unwrap();
    assert_eq!(loaded.save().unwrap().to_bytes(), first);
}

#[test]
fn source_digests_and_library_revisions_are_only_reported() {
    let version = |revision, source: &'static [u8]| {
        farm(|game| {
            game.library_module("herd", revision);
            game.registry().describe_source("farm", source).unwrap();
        })
    };
    let simulation = played(&version(1, b"old"), 5);
    let loaded = through_bytes(&simulation).load(&version(2, b"new")).unwrap();
    assert_eq!(loaded.snapshot.hash(), simulation.hash());
    let report = loaded.report();
    assert_eq!(report[0], "library herd: the snapshot 1, this game 2");
    assert!(report.len() == 2 && report[1].starts_with("source farm: the snapshot "), "{report:?}");
}

#[test]
fn other_differences_are_refused_and_listed() {
    let saved = through_bytes(&played(&farm(|game| game.library_module("herd", 1)), 5));
    let patched = farm(|game| {
        game.library_module("herd", 2);
        game.set("farm.tax", "2");
        game.set("breeds.sheep.speed", "1");
    });
    let Err(error @ LoadError::Mismatch(_)) = saved.load(&patched) else { panic!("it loaded") };
    assert_eq!(
        error.to_string(),
        "the snapshot is of another game: library herd: the snapshot 1, this game 2; \
         farm.tax: the snapshot 1, this game 2; breeds.sheep.speed: the snapshot 0.5, this game 1"
    );
}

#[test]
fn a_snapshot_is_inspected_without_its_game() {
    let simulation = played(&farm(|_| ()), 2);
    let (saved, animal) = (through_bytes(&simulation), animals(&simulation)[0]);
    assert_eq!((saved.tick(), saved.hash()), (2, simulation.hash()));
    assert_eq!(
        saved.entities().map(|(entity, _)| entity).collect::<Vec<_>>(),
        animals(&simulation)
    );
    let section = saved.sections().find(|section| section.id == "farm.animal").unwrap();
    assert_eq!((section.kind, section.count), (Kind::Component, saved.entity_count()));

    let mut values = Vec::new();
    saved.for_each_value(
        |subject, id| subject == Subject::Entity(animal) && id.starts_with("farm."),
        |found| values.push(format!("{} {}", found.id, found.value)),
    );
    let expected = [
        "farm.animal {breed: sheep, age: 1, fed: false, spare: [0, 0, 0]}",
        "farm.prized {}",
        "farm.meal [{size: 1}]",
    ];
    assert_eq!(values, expected);
}

#[test]
fn comparison_names_entity_component_and_field() {
    let meddling = |meddles: bool| {
        let game = farm(|game| {
            game.system("meddle", move |tick| {
                let herd: Vec<_> = tick.iter::<&Animal>().map(|(entity, _)| entity).collect();
                if meddles && tick.tick() == 2 {
                    tick.get_mut::<Animal>(herd[0]).unwrap().age = 40;
                    tick.list_mut::<Meal>(herd[0]).unwrap()[0].size = 5;
                    tick.list_mut(Player(2)).unwrap().push(Meal { size: 3 });
                    tick.set_owner(herd[0], Player(2));
                    tick.random().next_u32();
                }
            });
        });
        played(&game, 2)
    };
    let (honest, meddled) = (through_bytes(&meddling(false)), through_bytes(&meddling(true)));
    assert_eq!(honest.compare(&honest, 10).total, 0);

    let comparison = honest.compare(&meddled, 4);
    let animal = animals(&meddling(false))[0];
    let lines: Vec<_> =
        comparison.differences.iter().map(|found| found.describe("a", "b")).collect();
    let expected = [
        format!("entity {animal} owner: a 1, b 2"),
        format!("entity {animal} farm.animal.age: a 1, b 40"),
        "player 2 farm.meal: a absent, b [{size: 3}]".to_owned(),
        format!("entity {animal} farm.meal[0].size: a 1, b 5"),
    ];
    assert_eq!(lines, expected);
    assert_eq!(comparison.total, 6, "the generator's state and count differ too");
    assert_eq!((comparison.draws[0].a, comparison.draws[0].b), (2, 3));
}

#[test]
fn set_ups_and_inputs_survive_their_bytes() {
    let setup = start(&farm(|_| ()), u64::MAX).view().setup().clone();
    assert_eq!(Setup::from_bytes(&setup.to_bytes()).unwrap(), setup);

    let mut input = TickInput::default();
    let entities = [Entity::new(u32::MAX, 7), Entity::NULL, Entity::new(5, u32::MAX)];
    input.commands.push(IssuedCommand::new(&Feed { size: -1 }, &entities));
    input.held.push((Player(16), vec![1, 2, 3]));
    input.presence.push((ONE, Presence::DROPPED));
    let mut bytes = Vec::new();
    input.write_bytes(&mut bytes);
    assert_eq!(TickInput::read_bytes(&bytes).unwrap(), input);
    assert!((0..bytes.len()).all(|length| TickInput::read_bytes(&bytes[..length]).is_err()));
}

#[test]
fn a_default_seat_loads_even_if_its_enum_has_no_zero() {
    let ty: Type = "{side: enum u8(red=1, blue=2)}".parse().unwrap();
    let mut game = samestep_core::Builder::new();
    let seat = Schema::zeroed("farm.side", ty, 1).unwrap();
    game.declare(Kind::Seat, seat, None).unwrap();
    let game = game.freeze().unwrap();
    let simulation = Simulation::new(&game, Setup::new(1, 2)).unwrap();
    assert_eq!(simulation.save().unwrap().load(&game).unwrap().snapshot.hash(), simulation.hash());
}
