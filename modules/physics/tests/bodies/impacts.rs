//! Impacts among several bodies, at seams, and by characters.

use crate::support::*;

#[test]
fn a_heavy_box_does_not_bounce_off_a_light_one() {
    for mass in [2, 10, 100] {
        // The light one lies on the floor, or they fall together.
        for low in [0.5, 2.5] {
            let light = body(&format!("box = [1, 1, 1]; mass = 1; at = [0, 0, {low}]"));
            let heavy = body(&format!("box = [1, 1, 1]; mass = {mass}; at = [0, 0, 3.5]"));
            let mut scene = start(&[SIXTY_HERTZ, FLOOR, &light, &heavy].concat());
            scene.play(0.65);
            for _ in 0..120 {
                scene.step().unwrap();
                let height = scene.at(2)[2];
                assert!((height - 1.5).abs() < 0.03, "{mass} kg, {low}: {height}");
            }
        }
    }
}

#[test]
fn a_ram_stops_at_a_crate_by_a_wall() {
    for (crate_at, ram_at) in [(9.8, 0.0), (9.7, 0.0), (9.7, 0.06), (9.7, 0.12), (9.0, 0.0)] {
        let wall = body("box = [0.1, 20, 20]; at = [10, 0, 0]");
        let light = body(&format!("box = [0.3, 0.3, 0.3]; mass = 10; at = [{crate_at}, 0, 0]"));
        let ram = body(&format!(
            "box = [2, 2, 2]; mass = 1000; at = [{ram_at}, 0, 0]; velocity = [10, 0, 0]"
        ));
        let mut scene = start(&[NO_GRAVITY, &wall, &light, &ram].concat());
        scene.play(2.0);
        let speed = scene.velocity(2)[0];
        assert!(speed.abs() < 0.5 && scene.at(1)[0] < 9.81, "{crate_at} {ram_at}: {speed}");
    }
}

#[test]
fn a_blow_passes_along_a_row_of_elastic_balls() {
    for gap in [0.0, 0.002, 0.01, 0.03] {
        let ball = |x: f64, speed| {
            body(&format!(
                "sphere = 0.028; mass = 0.17; restitution = 1; at = [{x}, 0, 0]; velocity = [{speed}, 0, 0]"
            ))
        };
        let row = [ball(-0.5, 4), ball(0.0, 0), ball(0.056 + gap, 0)];
        let mut scene = start(&(NO_GRAVITY.to_owned() + &row.concat()));
        scene.play(1.0);
        let speeds = [0, 1, 2].map(|it| scene.velocity(it)[0]);
        let is_right = speeds.iter().zip([0.0, 0.0, 4.0]).all(|(a, b)| (a - b).abs() < 0.04);
        assert!(is_right, "{gap}: {speeds:?}");
    }
}

#[test]
fn a_heap_of_mixed_masses_and_bounces_comes_to_rest() {
    let cube = |it: usize| {
        let (mass, restitution) = ([1, 30, 4, 10, 2][it % 5], [0.0, 0.3, 0.6][it % 3]);
        let at = [0.6 * (it % 2) as f64, 0.07 * (it % 7) as f64, 0.5 + 0.7 * it as f64];
        body(&format!(
            "box = [0.7, 0.6, 0.5]; mass = {mass}; restitution = {restitution}; at = {at:.2?}"
        ))
    };
    let mut scene = start(&(FLOOR.to_owned() + &(0..20).map(cube).collect::<String>()));
    scene.play(20.0);
    assert!(scene.is_all_asleep());
    assert!((1..=20).all(|it| scene.at(it)[2] > 0.24));
}

#[test]
fn a_seam_does_not_deflect_a_ball() {
    let tiles = body("box = [9, 9, 1]; at = [-4.5, 0, -0.5]")
        + &body("box = [9, 9, 1]; at = [4.5, 0, -0.5]");
    for case in 0..360 {
        let (along, down) = ([0.0, 1.0, -6.0][case % 3], [2.0, 7.0][case / 3 % 2]);
        let (restitution, place) = ([0.0, 1.0][case / 6 % 2], (case / 12) as f64);
        let height = 0.3 + 0.013 * place;
        let x = 0.007 * place - 0.1 - along * height / down;
        let keys = format!(
            "sphere = 0.1; mass = 1; friction = 0; restitution = {restitution}; \
             at = [{x}, 0, {}]; velocity = [{along}, 0, -{down}]",
            height + 0.1
        );
        let mut scene = start(&[NO_GRAVITY, &tiles, &body(&keys)].concat());
        scene.play(0.5);
        let [x, _, z] = scene.velocity(2);
        assert!((x - along).hypot(z - restitution * down) < 0.05, "{keys}: {x} {z}");
    }
}

#[test]
fn a_ball_that_is_dropped_beside_a_seam_stays_there() {
    let tiles =
        body("box = [2, 2, 1]; at = [-1, 0, -0.5]") + &body("box = [2, 2, 1]; at = [1, 0, -0.5]");
    for x in [-0.08, -0.01, 0.0, 0.003, 0.03] {
        let ball =
            body(&format!("sphere = 0.11; mass = 0.43; restitution = 0.7; at = [{x}, 0, 2]"));
        let mut scene = start(&format!("{tiles}{ball}"));
        scene.play(6.0);
        assert_near(scene.at(2)[0], x, 0.001);
        assert_near(scene.at(2)[2], 0.11, 0.001);
    }
}

#[test]
fn a_pinned_crate_and_its_pusher_have_no_speed() {
    let text = [
        FLOOR,
        &body("box = [1, 1, 1]; mass = 5; at = [2, 0, 0.5]"),
        &body("box = [0.1, 9, 3]; at = [5, 0, 1.5]"),
        "[[character]]\nat = [0, 0, 0.91]\nwalk = [5, 0, 0]\n",
    ];
    let mut scene = start(&text.concat());
    scene.play(3.0);
    for _ in 0..20 {
        scene.step().unwrap();
        let pusher = *scene.view().get::<samestep_physics::Character>(entity(3)).unwrap();
        assert_near(pusher.velocity.length().to_f64(), 0.0, 0.05);
        assert_near(scene.velocity(1)[0], 0.0, 0.05);
        assert_near(scene.at(1)[0], 4.45, 0.01);
    }
}

#[test]
fn a_walking_character_is_not_asleep() {
    let text = FLOOR.to_owned()
        + "[[character]]\nat = [0, 0, 0.91]\nwalk = [5, 0, 0]\n[[trigger]]\nname = 'stop'\n\
           on = 'every 1'\nif = 'sim.physics.asleep(body: 2) == 1'\n\
           do = 'call sim.physics.walk(body: 2)'\n";
    let mut scene = start(&text);
    scene.play(2.0);
    assert!(scene.at(1)[0] > 8.0, "{:?}", scene.at(1));
}

#[test]
fn a_value_that_should_be_a_list_is_called_so() {
    for keys in ["sphere = 1; layers = 1", "sphere = 1; collides_with = 1", "hull = 1"] {
        let error = try_start(&body(keys), |_| {}).err().unwrap();
        assert!(error.contains("expected a list"), "{error}");
    }
}

#[test]
fn an_error_names_the_flat_object_of_a_model() {
    use samestep_physics::{Level, Model, ShapeKind};
    let model = Model::parse("a.obj", b"o Floor\nv 0 0 0\nv 9 0 0\nv 9 0 9\nf 1 2 3").unwrap();
    let error = model.add_to(&mut Level::default(), ShapeKind::COMPOUND).unwrap_err();
    assert!(error.to_string().contains("object `Floor`"), "{error}");
}
