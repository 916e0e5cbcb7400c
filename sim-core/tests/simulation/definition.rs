//! Freezing a game, and starting a match of it.

use samestep_core::math::{Fixed, Transform};
use samestep_core::{Builder, Phase, Player, Ref, Setup, Simulation, System, fx, record};

use crate::{Health, Marked, Note, TWO, note, notes, play, steps};

record! {
    struct Tech = "techs" { cost: Fixed = fx!(5), needs: Ref<Tech> }
    struct Faction = "test.faction" { number: u16 = 9 }
}

fn refusal(define: impl FnOnce(&mut Builder)) -> String {
    let mut game = Builder::new();
    define(&mut game);
    game.freeze().unwrap_err().to_string()
}

#[test]
fn systems_run_by_phase_then_constraints_then_id_however_they_are_registered() {
    let systems = [
        System::new("z").phase(Phase::Early),
        System::new("b"),
        System::new("y").before("a"),
        System::new("a").after("z"),
        System::new("A0").phase(Phase::Late),
    ];
    let manifests = [0, 1, 2, 3, 4].map(|rotation| {
        let mut simulation = play(|game| {
            for (number, system) in (0..5).zip(&systems).cycle().skip(rotation).take(systems.len())
            {
                game.system(system.clone(), move |tick| note(tick, number));
            }
        });
        steps(&mut simulation, 1);
        assert_eq!(notes(&simulation), [0, 1, 2, 3, 4]);
        (simulation.definition().manifest().clone(), simulation.hash())
    });
    assert!(manifests.iter().all(|other| *other == manifests[0]));
}

#[test]
fn an_impossible_order_names_the_systems() {
    let order = |systems: [System; 2]| {
        refusal(|game| systems.into_iter().for_each(|system| game.system(system, |_| ())))
    };
    assert_eq!(
        order([System::new("a").after("b"), System::new("b").after("a")]),
        "a: its order is a cycle: a after b after a"
    );
    assert_eq!(
        order([System::new("game.move"), System::new("a").after("game.mvoe")]),
        "a: cannot run after `game.mvoe`, which is not a system; did you mean `game.move`?"
    );
    assert_eq!(
        order([System::new("a").phase(Phase::Late), System::new("b").after("a")]),
        "b: cannot run after `a`, whose phase is Late"
    );
    assert!(order(["a".into(), "a".into()]).starts_with("a: duplicate ID"));
}

#[test]
fn one_id_means_one_type_declared_once() {
    record! { struct Impostor = "test.health" { points: i64 } }
    let twice = refusal(|game| (0..2).for_each(|_| game.component::<Health>()));
    assert_eq!(twice, "test.health: duplicate ID: this component is declared twice");
    let clash = refusal(|game| {
        game.component::<Health>();
        game.parallel_system::<&Impostor>("read", |_, _| ());
    });
    assert!(clash.starts_with("test.health: duplicate ID: two types use it"), "{clash}");
}

#[test]
fn a_parallel_system_that_could_race_is_refused() {
    let race = refusal(|game| {
        game.parallel_system::<&mut Transform>(
            System::new("flock").looks_up::<Transform>(),
            |_, _| (),
        );
    });
    assert!(race.starts_with("flock: `sim.transform` is both written and looked up"), "{race}");
    let alias = refusal(|game| game.parallel_system::<(&mut Health, &Health)>("both", |_, _| ()));
    assert!(alias.contains("each once"), "{alias}");
}

#[test]
fn the_manifest_covers_schemas_audiences_and_system_order() {
    let host = play(|game| game.system("a", |_| ()));
    let you = play(|game| {
        game.event::<Marked>(None);
        game.present::<Health>(samestep_core::Audience::Owner);
        game.system(System::new("a").phase(Phase::Late), |_| ());
        game.set("sim.tick_rate", "30");
        game.set("sim.threads", "2");
    });
    let refusal = host.definition().manifest().admit(you.definition().manifest()).unwrap_err();
    assert_eq!(
        refusal.to_string(),
        "sim.tick_rate: host 20, you 30\n\
         event test.marked: missing on the host\n\
         audience test.health: missing on the host\n\
         system a: host update, first, you late, first"
    );
}

#[test]
fn systems_read_settings_content_and_the_setup() {
    let mut game = Builder::new();
    game.set("test.bonus", "2");
    game.set("techs.steel.cost", "30");
    let bonus = game.setting("test.bonus", 1, 0..=5, "Added to every cost");
    game.table::<Tech>();
    let steel = game.row("steel", Tech { needs: Ref::new("fire"), ..Tech::default() });
    game.row("fire", Tech::default());
    game.list::<Note>();
    game.setup_part::<Note>();
    game.seat::<Faction>();
    game.start_system("start", move |tick| {
        let steel = tick.content(steel).unwrap();
        note(tick, steel.cost.trunc_to_int() + tick.setting(bonus) as i32);
        note(tick, tick.content(steel.needs).unwrap().cost.trunc_to_int());
        tick.setup().part::<Note>().iter().for_each(|row| note(tick, row.value));
        for player in tick.players() {
            note(tick, tick.seat::<Faction>(player).unwrap().number.into());
        }
    });
    let mut setup = Setup::new(1, 2);
    setup.set_part(&[Note { value: 77 }]);
    setup.seats_mut()[1].data = 4_u16.to_le_bytes().into();
    setup.seats_mut().iter_mut().for_each(|seat| seat.team = 1);
    let simulation = Simulation::new(&game.freeze().unwrap(), setup).unwrap();
    assert_eq!(notes(&simulation), [32, 5, 77, 9, 4]);
    assert!(simulation.view().are_allies(Player(1), TWO));
}

#[test]
fn the_setup_is_checked_hashed_and_compared() {
    let game = play(|game| game.setup_part::<Note>()).definition().clone();
    let with_notes = |values: &[i32]| {
        let mut setup = Setup::new(1, 2);
        setup.set_part(&values.iter().map(|&value| Note { value }).collect::<Vec<_>>());
        setup
    };
    let hash = |setup| Simulation::new(&game, setup).unwrap().hash();
    assert_ne!(hash(with_notes(&[1, 2])), hash(with_notes(&[1, 3])));
    let differences = with_notes(&[1, 2]).compare(&with_notes(&[1, 3]), &game);
    assert_eq!(differences[0].to_string(), "set-up test.note[1]: host {value: 2}, you {value: 3}");

    let error = |setup| Simulation::new(&game, setup).err().unwrap().to_string();
    assert_eq!(error(Setup::new(1, 17)), "set-up players: 17 is over the limit of 16");
    let mut cut = Setup::new(1, 2);
    cut.set_part_bytes("test.note", &[0; 6]);
    assert!(error(cut).starts_with("set-up test.note[1]: not a valid"));
}

#[test]
fn a_limit_is_read_as_its_field_is() {
    let refusal = refusal(|game| {
        game.table::<Tech>();
        game.limit::<Tech, i64>("cost", 0..=4);
        game.row("fire", Tech::default());
    });
    assert_eq!(refusal, "techs.fire.cost: 5 is out of range: 0 to 4");
}

#[test]
fn a_serial_system_takes_no_filter() {
    let refusal = refusal(|game| game.system(System::new("a").without::<Health>(), |_| ()));
    assert!(refusal.starts_with("a: only a parallel system"), "{refusal}");
}
