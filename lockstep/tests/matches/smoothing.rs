//! What a player sees of another who keeps changing direction.

use samestep_core::math::{Fixed, Quaternion, Transform, Vector};
use samestep_core::{Bool, fx};

use crate::*;

const FRAME: Duration = Duration::from_millis(4);

record! { struct Stick = "test.stick" { push: i8, blinks: Bool } }

/// Player 2's runner goes 6 m/s along X and turns as it goes, or teleports 20 m along Y.
fn watch(half_life_ms: u64) -> SimulatedNetwork {
    let mut game = Builder::new();
    game.set("sim.tick_rate", "60");
    game.input::<Stick>();
    game.start_system("test.spawn", |tick| {
        let runner = tick.spawn(Player(2));
        tick.add(runner, Transform::default());
    });
    game.parallel_system::<&mut Transform>("test.run", |step, at| {
        let Stick { push, blinks } = step.input(Player(2));
        at.position.x += Fixed::from_int(6 * i32::from(push)) * step.dt();
        at.rotation = Quaternion::from_axis_angle(Vector::Z, at.position.x);
        if blinks.get() && at.position.y == Fixed::ZERO {
            at.position.y = fx!(20);
            step.teleport();
        }
    });
    let (game, mut network) = (game.freeze().unwrap(), SimulatedNetwork::new(1));
    for seat in 1..=2 {
        let (mut options, mut link) =
            (options(2, Pacing::Scheduled, seat), Conditions::new(100, 0));
        options.prediction_ticks = 32;
        (options.correction_half_life, link.frame) = (Duration::from_millis(half_life_ms), FRAME);
        network.join(&game, options, link);
    }
    wait(&mut network, 2);
    network
}

fn hold(network: &mut SimulatedNetwork, push: i8, blinks: bool) {
    network.client(1).hold(Player(2), Stick { push, blinks: blinks.into() }).unwrap();
}

/// The runner as player 1 draws it a frame later, and how far corrections have just moved it.
fn draw(network: &mut SimulatedNetwork) -> (Transform, Vec<Fixed>) {
    network.run(FRAME, |_, _| {});
    let (now, client) = (network.now(), network.client(0));
    let frame = client.take_frame(Player(1)).unwrap();
    let (pose, blend) =
        (frame.smoothed_pose(frame.poses()[0].entity).unwrap(), client.interpolation(now));
    let mut floats = [Default::default()];
    frame.interpolate(blend.to_f32(), &mut floats);
    assert_eq!(floats, [pose.interpolate(blend.to_f32())]);
    let moves = frame.corrections().iter().map(|correction| correction.movement.x);
    (pose.previous.interpolate(pose.current, blend), moves.collect())
}

/// The longest step and the widest turn from one frame to the next, and the corrections.
fn zigzag(half_life_ms: u64) -> (Fixed, Fixed, Vec<Fixed>) {
    let mut network = watch(half_life_ms);
    let (mut last, mut corrections) = draw(&mut network);
    let (mut step, mut turn) = (Fixed::ZERO, Fixed::ZERO);
    for push in [1, -1, 1, 0, -1, 0] {
        hold(&mut network, push, false);
        for _ in 0..if push == 0 { 400 } else { 101 } {
            let (drawn, moves) = draw(&mut network);
            step = step.max(drawn.position.distance(last.position));
            turn = turn.max(drawn.rotation.angle_between(last.rotation));
            last = drawn;
            corrections.extend(moves);
        }
    }
    let view = network.client(0).simulation().unwrap().view();
    assert_eq!(last.position, view.iter::<&Transform>().next().unwrap().1.position);
    (step, turn, corrections)
}

#[test]
fn corrections_are_reported_once_and_spread_over_time() {
    let (jump, twist, corrections) = zigzag(0);
    assert!(jump > fx!(1) && twist > fx!(1), "{jump} {twist}");
    let signs: Vec<_> = corrections.iter().map(|movement| movement.raw().signum()).collect();
    assert_eq!(signs, [1, -1, 1, -1, -1, 1]);

    let (step, turn, reported) = zigzag(75);
    assert!(step < fx!(0.1) && turn < fx!(0.1), "{step} {turn}");
    assert_eq!(reported, corrections);
}

#[test]
fn a_teleport_that_was_not_foreseen_is_not_smoothed() {
    let mut network = watch(75);
    draw(&mut network);
    hold(&mut network, 0, true);
    let mut places: Vec<_> = (0..200).map(|_| draw(&mut network).0.position.y).collect();
    places.dedup();
    assert_eq!(places, [fx!(0), fx!(20)]);
}

#[test]
fn a_half_life_over_the_limit_is_refused() {
    let mut options = ClientOptions::default();
    options.correction_half_life = Duration::from_secs(11);
    assert!(options.check().unwrap_err().to_string().contains("half-life"));
}
