//! Contacts and sensors, as the game hears of them.

use std::sync::{Arc, Mutex};

use samestep_core::math::{Transform, Vector};
use samestep_core::{Phase, Record, Simulation, Subject, System, Tick, View};
use samestep_physics::{
    ContactBegan, ContactEnded, SensorEntered, SensorLeft, move_character, touching,
};

use crate::support::*;

type Log<E> = Arc<Mutex<Vec<(u32, E)>>>;

#[derive(Default, Clone)]
struct Heard {
    began: Log<ContactBegan>,
    ended: Log<ContactEnded>,
    entered: Log<SensorEntered>,
    left: Log<SensorLeft>,
}

fn note<E: Record>(view: &View<'_>, log: &Log<E>) {
    for (subject, event) in view.events::<E>() {
        let Subject::Entity(subject) = subject else { panic!("{subject:?}") };
        log.lock().unwrap().push((subject.index(), event));
    }
}

fn listen(text: &str, rule: fn(&mut Tick<'_>)) -> (Simulation, Heard) {
    let heard = Heard::default();
    let logs = heard.clone();
    let scene = try_start(text, |game| {
        game.system("test.rule", rule);
        game.system(System::new("test.listen").phase(Phase::Late), move |tick| {
            note(tick, &logs.began);
            note(tick, &logs.ended);
            note(tick, &logs.entered);
            note(tick, &logs.left);
        });
    });
    (scene.unwrap(), heard)
}

fn subjects<E>(log: &Log<E>) -> Vec<u32> {
    log.lock().unwrap().iter().map(|it| it.0).collect()
}

#[test]
fn a_landing_begins_once_lasts_through_sleep_and_ends_when_the_body_is_gone() {
    let text = FLOOR.to_owned() + &body("box = [1, 1, 1]; mass = 1; at = [3, 4, 2.5]");
    let (mut scene, heard) = listen(&text, |tick| {
        if tick.tick() == 61 {
            tick.destroy(entity(1));
        }
    });
    scene.play(0.6);
    assert!(subjects(&heard.began).is_empty());
    scene.play(2.4);
    assert!(scene.is_all_asleep());
    assert_eq!((subjects(&heard.began), subjects(&heard.ended)), (vec![0, 1], vec![]));
    let landing = heard.began.lock().unwrap()[1].1;
    assert_eq!((landing.other, floats(landing.normal)), (entity(0), [0.0, 0.0, 1.0]));
    assert_near(landing.speed.to_f64(), (4.0 * GRAVITY).sqrt(), 0.2);
    floats(landing.point)
        .into_iter()
        .zip([3.0, 4.0, 0.0])
        .for_each(|(a, b)| assert_near(a, b, 0.01));
    assert_eq!(touching(&scene.view(), entity(0)).collect::<Vec<_>>(), [entity(1)]);
    scene.step().unwrap();
    assert_eq!(*heard.ended.lock().unwrap(), [(0, ContactEnded { other: entity(1) })]);
}

#[test]
fn each_bounce_begins_and_ends_for_those_who_ask() {
    let ball = body("sphere = 0.5; mass = 1; restitution = 1; at = [0, 0, 1.7]");
    let (mut scene, heard) = listen(&format!("{FLOOR}reports_contacts = false\n{ball}"), |_| {});
    scene.play(3.0);
    assert_eq!((subjects(&heard.began), subjects(&heard.ended)), (vec![1; 3], vec![1; 3]));
}

#[test]
fn a_sensor_reports_what_passes_at_any_speed_and_stops_nothing() {
    for speed in [4, 900] {
        let gate = body("box = [0.1, 2, 2]; sensor = true; at = [3, 0, 0]");
        let ball = body(&format!("sphere = 0.1; mass = 1; velocity = [{speed}, 0, 0]"));
        let post = body("box = [1, 1, 1]; at = [3, 1, 0]");
        let (mut scene, heard) = listen(&[NO_GRAVITY, &gate, &ball, &post].concat(), |_| {});
        scene.play(2.0);
        assert_eq!(*heard.entered.lock().unwrap(), [(0, SensorEntered { other: entity(1) })]);
        assert_eq!(*heard.left.lock().unwrap(), [(0, SensorLeft { other: entity(1) })]);
        assert_eq!((scene.velocity(1)[0], subjects(&heard.began)), (speed.into(), vec![]));
    }
}

#[test]
fn a_sleeper_stays_in_a_sensor_until_the_sensor_is_gone() {
    let text = FLOOR.to_owned()
        + &body("sphere = 3; sensor = true")
        + &body("sphere = 0.5; mass = 1; at = [0, 0, 0.5]");
    let (mut scene, heard) = listen(&text, |tick| {
        if tick.tick() == 41 {
            tick.get_mut::<samestep_core::math::Transform>(entity(1)).unwrap().position.x +=
                samestep_core::fx!(9);
        }
    });
    scene.play(2.0);
    assert_eq!((subjects(&heard.entered), subjects(&heard.left)), (vec![1], vec![]));
    assert_eq!(touching(&scene.view(), entity(1)).collect::<Vec<_>>(), [entity(2)]);
    scene.step().unwrap();
    assert!(subjects(&heard.left) == [1] && scene.is_all_asleep());
}

#[test]
fn layers_decide_what_meets() {
    let ball =
        |x: u32, keys: &str| body(&format!("sphere = 0.5; mass = 1; at = [{x}, 0, 1]; {keys}"));
    let balls = [
        ball(0, "layers = [1, 31]"),
        ball(2, "layers = [2]"),
        ball(4, "layers = [1]; collides_with = [1]"),
    ];
    let mut scene = start(&format!("{FLOOR}collides_with = [1]\n{}", balls.concat()));
    scene.play(1.0);
    assert_eq!([1, 2, 3].map(|it| scene.at(it)[2] > 0.0), [true, false, false]);
}

/// How often a thin sensor across X = 7 has been entered and left.
fn crossings(others: &str, rule: fn(&mut Tick<'_>)) -> [usize; 2] {
    let gate = body("box = [0.02, 9, 9]; at = [7, 0, 5]; sensor = true");
    let (mut scene, heard) = listen(&format!("{gate}{others}"), rule);
    scene.play(2.0);
    assert_eq!(touching(&scene.view(), entity(0)).count(), 0);
    [heard.entered.lock().unwrap().len(), heard.left.lock().unwrap().len()]
}

#[test]
fn a_character_trips_a_thin_sensor_once_at_any_speed() {
    for speed in [5, 13, 20, 33, 40, 47, 150, 1000] {
        let (at, velocity) = ("at = [0, 0, 0.91]", format!("[{speed}, 0, 0]"));
        let runner = character(&format!("{at}; walk = {velocity}; velocity = {velocity}"));
        assert_eq!(crossings(&format!("{FLOOR}{runner}"), |_| {}), [1, 1], "runs at {speed}");
        let cart = "box = [2, 2, 0.2]; at = [0, 0, -0.1]; kinematic = true";
        let rider = body(&format!("{cart}; velocity = {velocity}")) + &character(at);
        assert_eq!(crossings(&rider, |_| {}), [1, 1], "rides at {speed}");
    }
}

#[test]
fn a_dash_trips_a_sensor_and_a_teleport_does_not() {
    let text = format!("{FLOOR}{}", character("at = [0, 0, 0.91]"));
    fn dash(tick: &mut Tick<'_>, when: u32, length: i32) {
        if tick.tick() == when {
            move_character(tick, entity(2), Vector::X * length).unwrap();
        }
    }
    assert_eq!(crossings(&text, |tick| dash(tick, 5, 12)), [1, 1]);
    assert_eq!(crossings(&text, |tick| dash(tick, 5, 6)), [0, 0]);
    assert_eq!(
        crossings(&text, |tick| [5, 5].into_iter().for_each(|it| dash(tick, it, 7))),
        [1, 1]
    );
    assert_eq!(
        crossings(&text, |tick| [5, 9].into_iter().for_each(|it| dash(tick, it, 7))),
        [1, 1]
    );
    let teleport = |tick: &mut Tick<'_>| {
        if tick.tick() == 5 {
            tick.get_mut::<Transform>(entity(2)).unwrap().position += Vector::X * 12;
        }
    };
    assert_eq!(crossings(&text, teleport), [0, 0]);
}
