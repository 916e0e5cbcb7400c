//! Characters on, under and joined to dynamic bodies.

use samestep_core::math::Vector;
use samestep_core::{Phase, Simulation, System, Tick, fx};
use samestep_physics::{Character, Joint, JointKind, Landed};

use crate::support::*;

const RATES: [&str; 2] = ["", SIXTY_HERTZ];

fn legs(scene: &Simulation) -> Character {
    *scene.view().iter::<&Character>().next().unwrap().1
}

fn jump_after_a_second(tick: &mut Tick<'_>) {
    if tick.tick() == tick.tick_rate() {
        tick.for_each::<&mut Character>(|_, it| it.jump = fx!(5));
    }
}

/// Calls `watch` after each tick.
fn watch(scene: &mut Simulation, seconds: u32, mut watch: impl FnMut(&Simulation)) {
    for _ in 0..seconds * scene.view().tick_rate() {
        scene.step().unwrap();
        watch(scene);
    }
}

/// Sixteen planks from X = 0 to 8, two banks, 17 hinges, and the character, which is entity 35.
fn bridge(shape: &str) -> String {
    let (mut planks, mut hinges) = (String::new(), String::new());
    for number in 0..=16 {
        let x = f64::from(number) / 2.0;
        let ends = match number {
            0 => "b = '0'".into(),
            16 => "b = '15'".into(),
            _ => format!("a = '{}'; b = '{number}'", number - 1),
        };
        hinges +=
            &joint(&format!("kind = 'hinge'; {ends}; at = [{x}, 0, -0.05]; axis = [0, 1, 0]"));
        if number < 16 {
            let place = format!("name = '{number}'; at = [{}, 0, -0.05]", x + 0.25);
            planks += &body(&format!("{place}; box = [0.48, 1.5, 0.1]; mass = 8"));
        }
    }
    let banks = [-10, 18].map(|x| body(&format!("box = [20, 2, 1]; at = [{x}, 0, -0.5]")));
    planks + &banks.concat() + &hinges + &character(&format!("at = [-1, 0, 0.91]; {shape}"))
}

/// It stands in the middle from 2.5 to 10 seconds.
fn cross_with_a_rest(tick: &mut Tick<'_>) {
    let speed = if (5..20).contains(&(2 * tick.tick() / tick.tick_rate())) { 0 } else { 2 };
    tick.for_each::<&mut Character>(|_, it| it.walk = Vector::X * speed);
}

#[test]
fn a_rope_bridge_stays_calm_under_a_character() {
    for rate in RATES {
        for shape in ["", "box = [0.7, 0.7, 1.8]"] {
            let mut scene = start_with(&(rate.to_owned() + &bridge(shape)), cross_with_a_rest);
            let (mut fastest, mut lowest) = (0.0_f64, 0.0_f64);
            watch(&mut scene, 14, |scene| {
                assert!(legs(scene).is_on_ground(), "{rate}{shape} {:?}", scene.at(35));
                for plank in 0..16 {
                    fastest = fastest.max(scene.body(plank).velocity.length().to_f64());
                    lowest = lowest.min(scene.at(plank)[2]);
                }
            });
            // The bridge starts level, and reaches 3.7 m/s as it sags under its own weight.
            assert!(fastest < 5.0 && lowest > -1.0, "{rate}{shape}: {fastest} m/s, {lowest} m");
            assert!(scene.at(35)[0] > 11.0, "{:?}", scene.at(35));
        }
    }
}

#[test]
fn a_crossing_of_the_bridge_restores_on_every_tick() {
    let mut scene = start_with(&bridge(""), |tick| {
        cross_with_a_rest(tick);
        jump_after_a_second(tick);
    });
    for _ in 0..60 {
        let mut cold = Simulation::from_snapshot(&scene.snapshot().unwrap());
        scene.step().and(cold.step()).unwrap();
        assert_eq!(scene.hash(), cold.hash(), "tick {}", scene.tick());
    }
}

#[test]
fn a_motor_lifts_a_character_at_its_full_speed_even_through_a_jump() {
    for rate in RATES {
        for speed in [1.0, 6.0] {
            let drive = format!("axis = [0, 0, 1]; motor = {{ speed = {speed}, force = 50000 }}");
            let text = [
                rate.into(),
                body("name = 'lift'; box = [2, 2, 0.2]; mass = 200"),
                joint(&format!("kind = 'slider'; b = 'lift'; at = [0, 0, 0]; {drive}")),
                character("at = [0, 0, 1.01]"),
            ];
            let mut scene = start_with(&text.concat(), jump_after_a_second);
            scene.play(0.2);
            watch(&mut scene, 3, |scene| assert_within_1_percent(scene.velocity(0)[2], speed));
            assert_near(scene.at(2)[2] - scene.at(0)[2], 1.01, 0.001);
        }
    }
}

#[test]
fn a_jump_at_the_back_wall_of_a_fast_cart_disturbs_neither() {
    let parts = "parts = [{ box = [4, 2, 0.2] }, { box = [0.1, 2, 5], at = [-0.5, 0, 2.5] }]";
    for rate in RATES {
        for kind in ["kinematic = true", "mass = 500; lock_position = 'z'; lock_rotation = 'xyz'"] {
            let cart = body(&format!("{parts}; {kind}; velocity = [20, 0, 0]"));
            let text = format!("{rate}{cart}{}", character("at = [0, 0, 1.01]"));
            let mut scene = start_with(&text, jump_after_a_second);
            let mut highest = 0.0_f64;
            watch(&mut scene, 3, |scene| {
                assert_near(scene.velocity(0)[0], 20.0, 0.001);
                assert_near(scene.at(1)[0] - scene.at(0)[0], 0.0, 0.01);
                highest = highest.max(scene.at(1)[2]);
            });
            assert!(highest > 2.2 && legs(&scene).is_on_ground());
        }
    }
}

/// How high it jumps under a body that floats 0.4 m over its head, and where that body ends.
fn header(keys: &str) -> (f64, f64) {
    let ball = body(&format!("sphere = 0.11; at = [0, 0, 2.32]; gravity_scale = 0; {keys}"));
    let text = format!("{SIXTY_HERTZ}{FLOOR}{ball}{}", character("at = [0, 0, 0.91]"));
    let (mut scene, mut highest) = (start_with(&text, jump_after_a_second), 0.0_f64);
    scene.play(0.6);
    watch(&mut scene, 1, |scene| highest = highest.max(scene.at(2)[2] - 0.91));
    assert!(highest > 1.0 || legs(&scene).is_on_ground(), "it hangs under the body");
    (highest, scene.at(1)[2])
}

#[test]
fn a_jump_knocks_a_ball_away_and_is_stopped_by_what_will_not_move() {
    let (height, ball) = header("mass = 0.43");
    assert!(height > 1.2 && ball > 4.0, "{height} {ball}");
    for keys in ["mass = 5000", "mass = 0.43; lock_position = 'z'"] {
        assert_near(header(keys).0, 0.39, 0.01);
    }
}

#[test]
fn a_character_is_not_blocked_by_a_body_that_it_is_joined_to() {
    for bodies_collide in [false, true] {
        let load = body("box = [0.4, 0.4, 0.4]; mass = 3; at = [0.57, 0, 1]");
        let text = format!("{SIXTY_HERTZ}{FLOOR}{load}{}", character("at = [0, 0, 0.91]"));
        let mut scene = start_with(&text, move |tick| {
            if tick.tick() == 2 {
                let ends = [entity(2), entity(1)];
                let joint = Joint::between(tick, JointKind::FIXED, ends, Vector::Z, Vector::Z);
                tick.add(entity(1), Joint { bodies_collide: bodies_collide.into(), ..joint });
                tick.for_each::<&mut Character>(|_, it| it.walk = Vector::X * 3);
            }
        });
        scene.play(2.0);
        assert_eq!(scene.at(2)[0] > 5.7, !bodies_collide, "{:?}", scene.at(2));
        assert_near(scene.at(1)[0] - scene.at(2)[0], 0.57, 0.06);
    }
}

#[test]
fn a_character_that_starts_on_the_ground_has_not_landed_and_can_jump_at_once() {
    for (height, jump) in [(0.91, 0), (0.91, 5), (0.9, 5)] {
        let text = format!("{FLOOR}{}", character(&format!("at = [0, 0, {height}]")));
        let mut scene = try_start(&text, |game| {
            game.system("test.jump", move |tick| {
                tick.for_each::<&mut Character>(|_, it| it.jump = jump.into());
            });
            game.system(System::new("test.listen").phase(Phase::Late), |tick| {
                assert_eq!(tick.events::<Landed>().count(), 0);
            });
        })
        .unwrap();
        scene.play(0.5);
        assert_near(
            scene.at(1)[2],
            if jump == 0 { 0.91 } else { 0.91 + 2.5 - GRAVITY / 8.0 },
            0.001,
        );
    }
}
