//! A patched game loads its old saves.

use samestep_core::math::Fixed;
use samestep_core::{
    Builder, Definition, Entity, Player, Ref, Setup, Simulation, Subject, enumeration, fx, record,
};

use crate::{Breed, ONE, through_bytes};

mod old {
    use super::*;

    enumeration! { pub(super) struct Mood: u8 { CALM = 0, ANGRY = 1, SAD = 2 } }
    record! {
        pub(super) struct Unit = "game.unit" {
            pub(super) breed: Ref<Breed>,
            pub(super) health: i32,
            pub(super) gold: u16,
            pub(super) mood: Mood,
            pub(super) luck: u8,
        }
        pub(super) struct Gone = "game.gone" {}
        pub(super) struct Note = "game.note" { pub(super) value: u8 }
    }
}

mod new {
    use super::*;

    enumeration! { pub(super) struct Mood: u8 { CALM = 0, ANGRY = 5 } }
    record! {
        pub(super) struct Unit = "game.unit" {
            pub(super) health: Fixed,
            pub(super) breed: Ref<Breed>,
            pub(super) armour: [u8; 6] = [3; 6],
            pub(super) gold: u8 = 9,
            pub(super) mood: Mood,
        }
        pub(super) struct Note = "game.note" { pub(super) extra: i64 = 4, pub(super) value: i64 }
    }
}

fn old_match() -> Simulation {
    let mut game = Builder::new();
    game.table::<Breed>();
    let breed = game.row("dodo", Breed::default());
    game.component::<old::Unit>();
    game.component::<old::Gone>();
    game.list::<old::Note>();
    game.player_singleton::<old::Note>();
    game.seat::<old::Note>();
    game.setup_part::<old::Note>();
    game.on_message::<old::Note>(|_, _| ());
    game.start_system("start", move |tick| {
        for (gold, mood) in [(200, old::Mood::ANGRY), (300, old::Mood::SAD)] {
            let unit = tick.spawn(ONE);
            tick.add(unit, old::Unit { breed, health: -7, gold, mood, luck: 1 });
            tick.add(unit, old::Gone {});
            tick.list_mut(unit).unwrap().push(old::Note { value: 11 });
        }
        tick.player_singleton_mut::<old::Note>(ONE).unwrap().value = 12;
        tick.start_timer(Entity::NULL, old::Note { value: 13 }, 1, 0);
    });
    let mut setup = Setup::new(1, 2);
    setup.seats_mut()[1].data = vec![14];
    setup.set_part(&[old::Note { value: 15 }]);
    Simulation::new(&game.freeze().unwrap(), setup).unwrap()
}

fn new_game() -> Definition {
    let mut game = Builder::new();
    game.table::<Breed>();
    game.component::<new::Unit>();
    game.list::<new::Note>();
    game.singleton::<new::Note>();
    game.player_singleton::<new::Note>();
    game.seat::<new::Note>();
    game.setup_part::<new::Note>();
    game.on_message::<new::Note>(|tick, note| tick.list_mut(Subject::World).unwrap().push(*note));
    game.freeze().unwrap()
}

#[test]
fn values_move_by_id_and_field_name() {
    let saved = through_bytes(&old_match());
    assert!(saved.load(&new_game()).is_err());
    let mut simulation = Simulation::from_snapshot(&saved.migrate(&new_game()).unwrap().snapshot);
    simulation.step().unwrap();

    let view = simulation.view();
    let unit = |index| *view.get::<new::Unit>(Entity::new(index, 1)).unwrap();
    let expected = new::Unit { health: fx!(-7), breed: Ref::new("dodo"), ..Default::default() };
    assert_eq!(unit(0), new::Unit { gold: 200, mood: new::Mood::ANGRY, ..expected });
    assert_eq!(unit(1), expected, "what does not fit takes the default");
    let note = |value| new::Note { extra: 4, value };
    assert_eq!(view.list::<new::Note>(Entity::new(1, 1)), [note(11)]);
    assert_eq!(view.player_singleton(ONE), Some(&note(12)));
    assert_eq!(view.list::<new::Note>(Subject::World), [note(13)], "the timer fired");
    assert_eq!(view.seat(Player(2)), Some(note(14)));
    assert_eq!(view.setup().part::<new::Note>(), [note(15)]);
    assert!(through_bytes(&simulation).load(&new_game()).is_ok());
}

#[test]
fn whatever_is_lost_or_made_up_is_reported() {
    let changes = through_bytes(&old_match()).migrate(&new_game()).unwrap().changes;
    for expected in [
        "component game.gone: dropped, with 2 values",
        "component game.unit.luck: dropped",
        "component game.unit.armour[0]: new, so it takes its default",
        "component game.unit.gold: 1 values do not fit `u8`, so they take the default",
        "component game.unit.breed: 2 values name content that this game lacks",
        "singleton game.note: new",
    ] {
        assert!(changes.iter().any(|change| change == expected), "{expected} in {changes:#?}");
    }
}

#[test]
fn a_later_library_migrates_its_own_types_unasked() {
    let mut game = Builder::new();
    game.library_module("game.notes", 1);
    game.singleton::<old::Note>();
    game.start_system("start", |tick| tick.singleton_mut::<old::Note>().value = 8);
    game.system("mine", |_| ());
    let saved = through_bytes(&Simulation::new(&game.freeze().unwrap(), Setup::new(1, 1)).unwrap());

    let later = |revision| {
        let mut game = Builder::new();
        game.library_module("game.notes", revision);
        game.singleton::<new::Note>();
        game.setting("game.fresh", 1, .., "A setting that the library has gained");
        game.start_system("start", |_| ());
        game.system("game.sweep", |_| ());
        game.system("mine", |_| ());
        game.freeze().unwrap()
    };
    let simulation = Simulation::from_snapshot(&saved.load(&later(2)).unwrap().snapshot);
    assert_eq!(*simulation.view().singleton::<new::Note>(), new::Note { extra: 4, value: 8 });
    assert!(saved.load(&later(1)).is_err(), "without a new revision these are the game's changes");
}
