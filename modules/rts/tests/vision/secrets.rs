//! Walks every type of state that the library registers, so that a new one cannot leak.

use samestep_core::{Definition, Kind, Phase, RawType, Subject, System};

use super::*;

/// Whose values player 1 may read, of each public type. A type that is not here must show none.
const SHOWN: [(&str, &str); 10] = [
    ("rts.fog_grid rts.victory", "world"),
    (
        "rts.health rts.landmark rts.obstacle rts.projectile rts.unit sim.transform",
        "own ally enemy neutral",
    ),
    ("rts.aim rts.modifier rts.mover rts.sight rts.task rts.weapon", "own ally"),
    ("rts.footprint rts.gate rts.mobility rts.sight_blocker", "own ally enemy neutral"),
    ("rts.armoured rts.cloaked rts.turret rts.turret_angles", "own ally enemy neutral"),
    ("rts.energy rts.stunned rts.summoned", "own ally enemy neutral"),
    ("rts.detector rts.extra_weapons rts.ground_target", "own ally"),
    ("rts.provoked rts.too_close rts.wind_up", "own ally"),
    ("rts.aboard rts.cooldown rts.passenger rts.task_details rts.transport", "own ally"),
    ("rts.last_seen", "own"),
];
/// The same for those that a player's view has, but frames do not.
const ONLY_IN_VIEWS: [(&str, &str); 2] =
    [("rts.braced rts.hitbox", "own neutral"), ("sim.input sim.player", "own")];
const KINDS: [Kind; 4] = [Kind::Component, Kind::List, Kind::Singleton, Kind::PlayerSingleton];

fn allowed(table: &[(&str, &'static str)], id: &str) -> Option<&'static str> {
    table.iter().find(|(ids, _)| ids.split(' ').any(|known| known == id)).map(|row| row.1)
}

/// Player 1 and its ally 3, with an enemy and a neutral entity in sight, and one of each hidden.
/// Every entity has every component.
fn everything() -> Match {
    let mut bare = Builder::new();
    samestep_rts::install(&mut bare);
    samestep_rts::install_triggers(&mut bare);
    let library = bare.freeze().unwrap();
    let mut game = Match::with(None, |game| {
        samestep_rts::install(game);
        samestep_rts::install_triggers(game);
        let last = System::new("test.fill").phase(Phase::Late).after("rts.triggers.run");
        game.system(last, move |tick| fill(tick, &library));
        game.start_system("test.start", |tick| {
            for (owner, x) in [(1, 0), (3, 2), (2, 4), (0, 6), (2, 90), (0, 90)] {
                building(tick, Player(owner), [x, 0], 1);
            }
            let own = tick.iter::<()>().next().unwrap().0;
            tick.add(own, Sight { range: Fixed::from_int(10) });
            assert!(tick.set_team(ONE, 1) && tick.set_team(THREE, 1));
        });
    });
    game.0.step().unwrap();
    game
}

fn fill(tick: &mut Tick<'_>, library: &Definition) {
    let entities: Vec<_> = tick.iter::<()>().map(|(entity, ())| entity).collect();
    for schema in library.schemas(Kind::Component) {
        for &entity in &entities {
            if !tick.has_key(schema.key(), entity) {
                tick.add_bytes(schema.key(), entity, schema.default_value()).unwrap();
            }
        }
    }
    // All are cloaked now, which must not hide those that the fog shows.
    for entity in entities {
        tick.add(entity, samestep_rts::Detected { players: 1 });
    }
}

#[test]
fn a_players_view_shows_only_what_is_meant_for_that_player() {
    let game = everything();
    let entities: [_; 6] = game.entities();
    let names = ["own", "ally", "enemy", "neutral", "hidden", "hidden"];
    let mut subjects: Vec<_> = entities.map(Subject::Entity).into_iter().zip(names).collect();
    subjects.extend([(ONE.into(), "own"), (THREE.into(), "ally"), (TWO.into(), "hidden")]);
    subjects.push((Subject::World, "world"));
    let mut walked = 0;
    for (kind, schema) in
        KINDS.iter().flat_map(|&kind| game.0.definition().schemas(kind).map(move |it| (kind, it)))
    {
        let (id, ty) = (schema.id(), RawType { key: schema.key(), size: schema.size() });
        let allowed = allowed(&SHOWN, id).or(allowed(&ONLY_IN_VIEWS, id)).unwrap_or_default();
        for &(subject, name) in &subjects {
            let [exists, is_shown] =
                [game.0.view(), game.0.seen_by(ONE)].map(|view| match (kind, subject) {
                    (Kind::Component, Subject::Entity(entity)) => {
                        view.get_bytes(ty, entity).is_ok() || view.has_key(ty.key, entity)
                    }
                    (Kind::Component, _) => false,
                    (Kind::List, _) => view.list_bytes(ty, subject).is_ok(),
                    _ => view.singleton_bytes(ty, subject).is_ok(),
                });
            assert_eq!(is_shown, exists && allowed.contains(name), "{id} of {name}");
            walked += usize::from(exists);
        }
    }
    assert!(walked > 200, "{walked}");
}

#[test]
fn frames_have_only_the_public_types() {
    let game = everything();
    let audiences = game.0.definition().manifest().entries().iter();
    let shown = audiences.filter(|entry| entry.kind == "audience" && entry.value != "private");
    let mut public = Vec::from_iter(SHOWN.iter().flat_map(|(ids, _)| ids.split(' ')));
    public.retain(|id| *id != "sim.transform");
    public.sort_unstable();
    assert_eq!(Vec::from_iter(shown.map(|entry| &entry.id)), public);

    let mut game = game;
    for player in [ONE, Player::NOBODY] {
        assert!(game.frame(player).list::<samestep_rts::FogWord>(Subject::World).is_empty());
    }
}
