//! What is refused, and how.

use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

use samestep_core::math::{Fixed, Transform, Vector};
use samestep_core::{Builder, Phase, Player, System, Tick, fx};
use samestep_physics::{Body, Collider, Joint, Limit, OutOfRange, Shape, StartingBody, install};
use samestep_scenario::Scenario;

use crate::support::*;

#[test]
fn a_scenario_is_refused_at_the_line_of_its_mistake() {
    let mesh = "mesh = { points = [[0, 0, 0], [1, 0, 0], [0, 1, 0]], triangles = [[0, 1, 2]] }";
    let ball = body("name = 'a'; sphere = 1; mass = 1");
    let hinge = "kind = 'hinge'; b = 'a'; at = [0, 0, 0]; axis = [0, 0, 1]";
    let cases = [
        (body("at = [0, 0, 0]"), 1, "needs a shape"),
        (body("sphere = 1; box = [1, 1, 1]"), 3, "box"),
        (body("sphere = 1; mas = 1"), 3, "did you mean `mass`"),
        (body("sphere = -1"), 2, "must be from"),
        (body("box = [1, 1]"), 2, "three numbers"),
        (body("sphere = 1; mass = 0"), 3, "mass is 0, but must be from 0.001 to 1000000"),
        (body("sphere = 0.001; mass = 1"), 2, "0.004 m thick"),
        (body("sphere = 300; mass = 1"), 2, "at most 200 m"),
        (body(&format!("{mesh}; mass = 1")), 2, "cannot be dynamic"),
        (body("sphere = 1; mass = 1; velocity = [2000, 0, 0]"), 4, "velocity is 2000"),
        (body("sphere = 1; velocity = [1, 0, 0]"), 3, "a static body cannot move"),
        (body("sphere = 1; plane = 'xy'"), 3, "only a body with a `mass`"),
        (body("sphere = 1; restitution = 2"), 3, "restitution is 2"),
        (body("sphere = 1; at = [2e9, 0, 0]"), 3, "position is"),
        (ball.repeat(2), 6, "an earlier body has this name"),
        (
            ball.clone() + &joint("kind = 'ball'; b = 'c'; at = [0, 0, 0]"),
            7,
            "no [[body]] is named `c`",
        ),
        (
            ball.clone() + &joint("kind = 'ball'; a = 'a'; b = 'a'; at = [0, 0, 0]"),
            8,
            "two different",
        ),
        (
            ball.clone() + &joint("kind = 'fixed'; b = 'a'; at = [0, 0, 0]; limits = [0, 1]"),
            9,
            "no use",
        ),
        (
            ball.clone() + &joint("kind = 'ball'; b = 'a'; at = [0, 0, 0]; limits = [1, 0]"),
            9,
            "max is 0",
        ),
        (
            ball.clone() + &joint(&format!("{hinge}; limits = [-3.14, 3.14]")),
            10,
            "at most 6.2 radians",
        ),
        (ball.clone() + &joint(&format!("{hinge}; target = 1")), 10, "without a `spring`"),
        (body("sphere = 1; mass = 1; plane = 'xz'; velocity = [1, 2, 0]"), 5, "its Y must be 0"),
        (body("sphere = 1; mass = 1; plane = 'xy'; angular_velocity = [1, 0, 0]"), 5, "its X must"),
        ("[[character]]\nplane = 'xz'\nwalk = [0, 1, 0]".into(), 3, "its Y must be 0"),
    ];
    for (text, line, cause) in cases {
        let error = try_start(&text, |_| {}).err().unwrap_or_else(|| panic!("{text}"));
        assert!(
            error.contains(&format!("scene.toml:{line}:")) && error.contains(cause),
            "{text}{error}"
        );
    }
}

#[test]
fn a_match_does_not_start_with_a_body_that_is_out_of_range() {
    let error = try_start("players = 1", |game| {
        install(game);
        game.start_system("test.start", |tick| {
            let ball = tick.spawn(Player(1));
            tick.add(ball, Transform::default());
            tick.add(ball, Body::dynamic(fx!(0)));
        });
    });
    assert!(error.err().unwrap().contains("entity 0v1: mass is 0"));
}

#[test]
fn a_value_that_leaves_its_range_in_play_is_reported_once() {
    type Change = fn(&mut Tick<'_>);
    fn ball<'a>(tick: &'a mut Tick<'_>) -> &'a mut Body {
        tick.get_mut(entity(0)).unwrap()
    }
    let cases: [(Limit, Change, bool); 7] = [
        (Limit::MASS, |tick| ball(tick).mass = fx!(-1), false),
        (Limit::BODY, |tick| ball(tick).linear_damping = Fixed::MIN, false),
        (Limit::SPEED, |tick| ball(tick).velocity = Vector::ONE * Fixed::MAX, true),
        (Limit::SHAPE, |tick| _ = tick.add(entity(0), Collider::new(Shape::sphere(fx!(0)))), false),
        (
            Limit::POSITION,
            |tick| _ = tick.add(entity(0), Transform::at(Vector::X * Fixed::MIN)),
            false,
        ),
        (Limit::JOINT, |tick| _ = tick.add(entity(0), Joint::default()), true),
        (
            Limit::MATERIAL,
            |tick| tick.get_mut::<Collider>(entity(0)).unwrap().friction = fx!(-1),
            false,
        ),
    ];
    for (limit, change, moves_on) in cases {
        static REPORTS: AtomicU32 = AtomicU32::new(0);
        let mut scene = try_start(&body("sphere = 1; mass = 1"), |game| {
            game.system("test.change", move |tick| {
                if tick.tick() == 2 {
                    change(tick);
                }
            });
            game.system(System::new("test.listen").phase(Phase::Late), move |tick| {
                for (_, event) in tick.events::<OutOfRange>() {
                    assert_eq!(event.limit, limit);
                    REPORTS.fetch_add(1, Relaxed);
                }
            });
        })
        .unwrap();
        scene.play(0.1);
        let before = scene.at(0);
        scene.play(1.0);
        assert_eq!((REPORTS.swap(0, Relaxed), scene.at(0) != before), (1, moves_on), "{limit:?}");
        assert!(scene.body(0).velocity.length() < fx!(1000.001));
    }
}

/// Tests run with overflow checks, so this shows that no build differs from another.
#[test]
fn the_wildest_scenes_within_the_limits_play_on() {
    for seed in 0..size(40, 2000) {
        let mut random = samestep_core::math::Random::new(seed, 0);
        let mut pick =
            |choices: &[&'static str]| choices[random.below(choices.len() as u32) as usize];
        let mut text =
            format!("settings.sim.physics.gravity_z = {}\n{FLOOR}", pick(&["-9.81", "-1000"]));
        for number in 0..8 {
            let shape = pick(&[
                "sphere = 0.002",
                "sphere = 200",
                "box = [0.004, 0.004, 390]",
                "box = [1, 1, 1]",
                "box = [200, 200, 0.004]",
            ]);
            let mass = pick(&["0.001", "1", "1000000"]);
            let (speed, spin) = (pick(&["0", "-570"]), pick(&["0", "280"]));
            text += &body(&format!(
                "name = 'n{number}'; {shape}; mass = {mass}; at = [0.{number}, 0, {}]; velocity = [{speed}, {speed}, {speed}]; \
                 angular_velocity = [{spin}, {spin}, {spin}]; {}",
                pick(&["0", "1", "300"]),
                pick(&["", "restitution = 1; friction = 10", "player = 1", "gravity_scale = 100"]),
            ));
        }
        for number in 0..5 {
            let kind = pick(&[
                "'ball'",
                "'distance'",
                "'hinge'; axis = [1, 2, 3]",
                "'slider'; axis = [1, 2, 3]",
            ]);
            let drive = pick(&[
                "",
                "limits = [0, 0]",
                "spring.hertz = 1000",
                "motor = { speed = 500, force = 2e9 }",
            ]);
            let at = pick(&["0", "600"]);
            text += &joint(&format!(
                "kind = {kind}; a = 'n{number}'; b = 'n{}'; at = [{at}, 0, 0]; {drive}",
                number + 1
            ));
        }
        // A scenario would refuse these velocities on locked axes, but a game can write them.
        let mut scene = start_with(&text, |tick| {
            tick.visit::<&Body>(|tick, it| {
                if tick.tick() == 1 && tick.owner(it) == Player(1) {
                    let body = tick.get_mut::<Body>(it).unwrap();
                    *body = body.in_plane(1);
                }
            });
        });
        (0..20).for_each(|_| scene.step().unwrap_or_else(|error| panic!("seed {seed}: {error}")));
        assert!((1..9).all(|it| scene.body(it).velocity.length() < fx!(1000.001)));
        scene
            .save()
            .unwrap()
            .load(scene.definition())
            .unwrap_or_else(|error| panic!("seed {seed}: {error}"));
    }
}

#[test]
fn a_scenario_without_physics_in_its_library_has_bodies_only_in_a_game_that_installs_it() {
    let text = body("sphere = 1; mass = 1");
    let scenario = <Scenario>::parse("scene.toml", text.as_bytes()).unwrap();
    let mut game = Builder::new();
    assert!(scenario.configure(&mut game).unwrap_err().to_string().contains("unknown key `body`"));
    install(&mut game);
    scenario.configure(&mut game).unwrap();
    let plan = scenario.plan(&game.freeze().unwrap()).unwrap();
    assert_eq!(plan.setup().part::<StartingBody>().len(), 1);
}
