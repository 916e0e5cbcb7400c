//! Changes that are taken back.

use samestep_core::math::{Random, Transform, Vector, Vector2};
use samestep_core::{
    Area, Builder, Cache, Definition, Entity, IssuedCommand, Player, RejectReason, Setup,
    Simulation, Subject, Tick, Timer, fx, record,
};

record! {
    struct Count = "game.count" { value: u64 }
    struct Entry = "game.entry" { value: u64 }
    struct Total = "game.total" { value: u64, timer: Timer }
    struct Purse = "game.purse" { value: u64 }
    struct Bell = "game.bell" { value: u64 }
    struct Alarm = "game.alarm" { value: u64 }
    struct Pay = "game.pay" { value: u64 }
}

/// The number of entities when it was first asked.
struct Census(Option<usize>);

impl Cache for Census {
    const ID: &'static str = "game.census";

    fn new(_: &Definition) -> Self {
        Self(None)
    }
}

fn game(system: impl Fn(&mut Tick<'_>) + Send + Sync + 'static) -> Simulation {
    let mut game = Builder::new();
    game.component::<Count>();
    game.list::<Entry>();
    game.singleton::<Total>();
    game.player_singleton::<Purse>();
    game.event::<Bell>(None);
    game.cache::<Census>();
    game.spatial_index();
    game.on_message::<Alarm>(|tick, alarm| tick.singleton_mut::<Total>().value += alarm.value);
    game.on_command::<Pay>(|tick, pay| match pay.value {
        0 => pay.reject(7),
        value => tick.player_singleton_mut::<Purse>(pay.player()).unwrap().value += value,
    });
    game.system("game.play", system);
    Simulation::new(&game.freeze().unwrap(), Setup::new(1, 2)).unwrap()
}

/// Makes changes of every kind.
fn stir(tick: &mut Tick<'_>, dice: &mut Random, changes: u32) {
    for _ in 0..changes {
        let all: Vec<_> = tick.iter::<()>().map(|(entity, ())| entity).collect();
        let entity = dice.pick(&all).copied().unwrap_or(Entity::NULL);
        let (value, player) = (u64::from(dice.below(100)), Player(1 + dice.below(2) as u8));
        match dice.below(17) {
            0..3 => {
                let (born, x) = (tick.spawn(player), dice.fixed_range(fx!(-9), fx!(9)));
                tick.add(born, Transform { position: Vector::X * x, ..Transform::default() });
            }
            3 => drop(tick.destroy(entity)),
            4 => drop(tick.add(entity, Count { value })),
            5 => drop(tick.remove::<Count>(entity)),
            6 => tick.get_mut::<Count>(entity).into_iter().for_each(|count| count.value += 1),
            7 => tick.for_each::<&mut Count>(|_, count| count.value += value),
            8 => drop(tick.list_mut(entity).map(|mut list| list.push(Entry { value }))),
            9 => tick.list_mut(Subject::World).unwrap().push(Entry { value }),
            10 => tick.singleton_mut::<Total>().value += u64::from(tick.random().below(9)),
            11 => tick.player_singleton_mut::<Purse>(player).unwrap().value += value,
            12 => {
                tick.singleton_mut::<Total>().timer =
                    tick.start_timer(entity, Alarm { value }, 3, 0)
            }
            13 => drop(tick.cancel_timer(tick.singleton::<Total>().timer)),
            14 => tick.emit(entity, Bell { value }),
            15 => drop(tick.set_owner(entity, player)),
            _ => drop(tick.set_team(player, value as u8)),
        }
    }
}

/// Puts into the state what lasts only for a tick.
fn note_the_passing(tick: &mut Tick<'_>) {
    let mut near = Vec::new();
    tick.find(Area::Circle(Vector2::ZERO, fx!(5)), &mut near);
    let bells: u64 = tick.events::<Bell>().map(|(_, bell)| bell.value + 1).sum();
    tick.singleton_mut::<Total>().value += bells + near.len() as u64 * 1000;
}

#[test]
fn a_failed_attempt_leaves_no_trace_and_one_that_succeeds_is_as_plain_code() {
    let dice = |tick: &Tick<'_>, stream| Random::new(tick.tick().into(), stream);
    let mut plain = game(move |tick| {
        stir(tick, &mut dice(tick, 1), 24);
        note_the_passing(tick);
    });
    let mut trying = game(move |tick| {
        let (mut kept, mut lost) = (dice(tick, 1), dice(tick, 2));
        let mut fail = |tick: &mut Tick<'_>| {
            let failed = tick.attempt(|tick| {
                stir(tick, &mut lost, 10);
                tick.attempt(|tick| {
                    stir(tick, &mut lost, 10);
                    Ok::<_, ()>(())
                })?;
                stir(tick, &mut lost, 10);
                Err::<(), _>(())
            });
            assert!(failed.is_err());
        };
        stir(tick, &mut kept, 8);
        fail(tick);
        let outer = tick.attempt(|tick| {
            stir(tick, &mut kept, 8);
            fail(tick);
            stir(tick, &mut kept, 8);
            Ok::<_, ()>(())
        });
        assert!(outer.is_ok());
        note_the_passing(tick);
    });
    for tick in 1..=150 {
        plain.step().unwrap();
        trying.step().unwrap();
        assert_eq!(plain.hash(), trying.hash(), "tick {tick}");
    }
}

#[test]
fn a_cache_forgets_what_a_failed_attempt_showed_it() {
    let census = |tick: &Tick<'_>| *tick.cache_mut::<Census>().0.get_or_insert(tick.entity_count());
    let mut simulation = game(move |tick| {
        let failed = tick.attempt(|tick| {
            tick.spawn(Player(1));
            Err::<(), _>(census(tick))
        });
        assert_eq!((failed, census(tick)), (Err(1), 0));
    });
    simulation.step().unwrap();
}

#[test]
fn a_system_applies_a_command_with_the_usual_checks() {
    let mut simulation = game(|tick| {
        let theirs = tick.spawn(Player(2));
        let mut pay = |value, entities: &[Entity]| {
            let mut command = IssuedCommand::new(&Pay { value }, entities);
            command.player = Player(1);
            tick.apply_command(&command).map_err(|refusal| (refusal.reason, refusal.code))
        };
        assert_eq!(pay(5, &[]), Ok(()));
        assert_eq!(pay(0, &[]), Err((RejectReason::HANDLER, 7)));
        assert_eq!(pay(5, &[theirs]), Err((RejectReason::NOT_OWNER, 0)));
    });
    simulation.step().unwrap();
    assert_eq!(simulation.view().player_singleton::<Purse>(Player(1)).unwrap().value, 5);
}

#[test]
fn the_hash_follows_every_change_to_a_large_list() {
    let mut simulation = game(|tick| match tick.tick() {
        1 => tick.list_mut(Subject::World).unwrap().splice(0..0, &vec![Entry::default(); 50_000]),
        3 => tick.list_mut::<Entry>(Subject::World).unwrap()[7].value = 1,
        _ => {}
    });
    let start = simulation.snapshot().unwrap();
    for _ in 0..2 {
        for _ in 0..4 {
            simulation.step().unwrap();
            let hash = simulation.hash();
            // Loading hashes the state afresh, and refuses one that differs from its claim.
            let loaded = simulation.save().unwrap().load(simulation.definition()).unwrap();
            assert_eq!(loaded.snapshot.hash(), hash);
        }
        simulation.restore(&start).unwrap();
    }
}
