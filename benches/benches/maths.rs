//! The scalar functions beside `fixed`, `fixed_analytics`, `cordic` and `f64`, on one thread.
//!
//! Every contender maps the same everyday inputs to an array of results, in its own number type.

use std::hint::black_box;
use std::ops::Range;

use fixed::types::I32F32;
use samestep_benches::{Target, race, report_goal};
use samestep_core::math::{
    Box2, Circle, Fixed, Quaternion, Random, Segment, Transform, Vector, Vector2,
};

/// Too many for the branch predictor to learn, few enough to stay in the second-level cache.
const INPUTS: usize = 8192;
const ROUNDS: usize = 200;

type Inputs = Vec<(Fixed, Fixed)>;

fn inputs(first: Range<i32>, second: Range<i32>) -> Inputs {
    let mut random = Random::new(1, 1);
    let mut draw = |range: &Range<i32>| random.fixed_range(range.start.into(), range.end.into());
    (0..INPUTS).map(|_| (draw(&first), draw(&second))).collect()
}

fn contender<T: Copy + 'static, R: Copy + Default + 'static>(
    inputs: &Inputs,
    convert: impl Fn(Fixed) -> T,
    function: impl Fn(T, T) -> R + 'static,
) -> Box<dyn FnMut()> {
    let inputs: Vec<_> = inputs.iter().map(|&(a, b)| (convert(a), convert(b))).collect();
    let mut results = vec![R::default(); INPUTS];
    Box::new(move || {
        for (result, &(a, b)) in results.iter_mut().zip(black_box(&inputs)) {
            *result = function(a, b);
        }
        black_box(&mut results);
    })
}

/// Nanoseconds a call.
struct Times {
    name: &'static str,
    ours: f64,
    peer: f64,
    float: f64,
}

/// Races the three, and `cordic` if it has the function, and prints their times.
fn measure(
    name: &'static str,
    inputs: &Inputs,
    ours: impl Fn(Fixed, Fixed) -> Fixed + 'static,
    peer: impl Fn(I32F32, I32F32) -> I32F32 + 'static,
    float: impl Fn(f64, f64) -> f64 + 'static,
    cordic: Option<fn(I32F32, I32F32) -> I32F32>,
) -> Times {
    let mut ours = contender(inputs, |value| value, ours);
    let mut peer = contender(inputs, to_peer, peer);
    let mut float = contender(inputs, Fixed::to_f64, float);
    let [ours, peer, float] = race(ROUNDS, [&mut ours, &mut peer, &mut float]).map(per_call);
    let cordic = cordic.map_or("-".into(), |function| {
        format!("{:.2}", per_call(race(ROUNDS / 4, [&mut contender(inputs, to_peer, function)])[0]))
    });
    println!("{name:<8}{ours:>10.2}{peer:>10.2}{cordic:>10}{float:>10.2}");
    Times { name, ours, peer, float }
}

fn per_call(seconds: f64) -> f64 {
    seconds * 1e9 / INPUTS as f64
}

/// Closures, so that each contender is inlined into its loop.
macro_rules! unary {
    ($function:ident, $inputs:expr, $peer:expr, $cordic:expr) => {
        measure(
            stringify!($function),
            $inputs,
            |x, _| x.$function(),
            |x, _| $peer(x),
            |x, _| x.$function(),
            $cordic,
        )
    };
}

/// Multiplies by each factor and then its reciprocal, so every product waits for the last.
fn chain<T: Copy + 'static>(
    convert: impl Fn(Fixed) -> T,
    multiply: impl Fn(T, T) -> T + 'static,
) -> Box<dyn FnMut()> {
    let pairs = inputs(-100..100, 0..1).into_iter().take(INPUTS / 2);
    let factors: Vec<T> = pairs.flat_map(|(x, _)| [x, Fixed::ONE / x]).map(convert).collect();
    Box::new(move || {
        black_box(black_box(&factors).iter().copied().reduce(&multiply));
    })
}

fn to_peer(value: Fixed) -> I32F32 {
    I32F32::from_bits(value.raw())
}

fn against_fixed() -> Vec<(String, f64, Target)> {
    println!("{:<8}{:>10}{:>10}{:>10}{:>10}", "ns", "samestep", "fixed", "cordic", "f64");
    let (signed, positive) = (inputs(-1000..1000, -1000..1000), inputs(0..10_000, 0..1));
    measure("mul", &signed, |a, b| a * b, I32F32::wrapping_mul, |a, b| a * b, None);
    let (mut ours, mut peer) = (chain(|x| x, |a, b| a * b), chain(to_peer, I32F32::wrapping_mul));
    let [chain_ours, chain_peer] = race(ROUNDS, [&mut ours, &mut peer]).map(per_call);
    println!("{:<8}{chain_ours:>10.2}{chain_peer:>10.2}", "chained");
    let div = measure("div", &signed, |a, b| a / b, I32F32::wrapping_div, |a, b| a / b, None);
    let sqrt = unary!(sqrt, &positive, I32F32::sqrt, Some(|x, _| cordic::sqrt(x)));
    let hypot = measure("hypot", &signed, Fixed::hypot, I32F32::hypot, f64::hypot, None);
    vec![
        ("div_time_vs_fixed".into(), div.ours / div.peer, Target::AtMost(1.0)),
        ("sqrt_speed_vs_fixed".into(), sqrt.peer / sqrt.ours, Target::AtLeast(4.0)),
        ("hypot_speed_vs_fixed".into(), hypot.peer / hypot.ours, Target::AtLeast(10.0)),
    ]
}

fn against_fixed_analytics() -> Vec<(String, f64, Target)> {
    use fixed_analytics as peer;
    println!("{:<8}{:>10}{:>10}{:>10}{:>10}", "ns", "samestep", "analytics", "cordic", "f64");
    let (angles, units) = (inputs(-7..7, 0..1), inputs(-1..1, 0..1));
    let (points, powers) = (inputs(-1000..1000, -1000..1000), inputs(0..100, -4..4));
    let sin = unary!(sin, &angles, peer::sin, Some(|x, _| cordic::sin(x)));
    let cos = unary!(cos, &angles, peer::cos, Some(|x, _| cordic::cos(x)));
    let tan = unary!(tan, &angles, peer::tan, Some(|x, _| cordic::tan(x)));
    let asin = unary!(asin, &units, |x| peer::asin(x).unwrap(), Some(|x, _| cordic::asin(x)));
    let acos = unary!(acos, &units, |x| peer::acos(x).unwrap(), Some(|x, _| cordic::acos(x)));
    let atan2 =
        measure("atan2", &points, Fixed::atan2, peer::atan2, f64::atan2, Some(cordic::atan2));
    let exp = unary!(exp, &inputs(-10..10, 0..1), peer::exp, Some(|x, _| cordic::exp(x)));
    let ln = unary!(ln, &inputs(0..10_000, 0..1), |x| peer::ln(x).unwrap(), None);
    let pow = measure("pow", &powers, Fixed::pow, |x, y| peer::pow(x, y).unwrap(), f64::powf, None);

    let mut goals = Vec::new();
    let groups = [
        (8.0, vec![&sin, &cos, &atan2, &exp, &ln]),
        (4.0, vec![&asin, &acos, &tan]),
        (2.0, vec![&pow]),
    ];
    for (factor, group) in groups {
        for times in group {
            let name = format!("{}_speed_vs_fixed_analytics", times.name);
            goals.push((name, times.peer / times.ours, Target::AtLeast(factor)));
        }
    }
    for times in [sin, atan2] {
        let name = format!("{}_speed_vs_f64", times.name);
        goals.push((name, times.float / times.ours, Target::AtLeast(1.0)));
    }
    goals
}

/// Prints the time of a function that has no goal.
fn time_alone<T: Copy + 'static, R: Copy + Default + 'static>(
    name: &str,
    convert: impl Fn(Fixed) -> T,
    function: impl Fn(T, T) -> R + 'static,
) {
    let [seconds] =
        race(ROUNDS, [&mut contender(&inputs(-1000..1000, -1000..1000), convert, function)]);
    println!("{name:<28}{:>10.2}", per_call(seconds));
}

fn generator(seed: Fixed) -> Random {
    Random::derive(seed.raw() as u64, &[])
}

fn vector(seed: Fixed) -> Vector {
    generator(seed).direction() * seed
}

fn vector2(seed: Fixed) -> Vector2 {
    vector(seed).xy()
}

fn rotation(seed: Fixed) -> Quaternion {
    Quaternion::from_axis_angle(vector(seed), seed)
}

fn geometry() {
    println!("{:<28}{:>10}", "ns", "samestep");
    time_alone("sin_cos", |angle| angle, |angle, _| angle.sin_cos());
    time_alone("Vector2::is_within", vector2, |a, b| a.is_within(b, Fixed::from_int(500)));
    time_alone("Vector2::distance", vector2, Vector2::distance);
    time_alone("Vector2::normalized", vector2, |a, _| a.normalized());
    time_alone("Vector2::rotated", vector2, |a, b| a.rotated(b.x));
    time_alone("Vector::dot", vector, Vector::dot);
    time_alone("Vector::normalized", vector, |a, _| a.normalized());
    time_alone("Quaternion::mul", rotation, |a, b| a * b);
    time_alone("Quaternion::rotate", rotation, |a, b| a.rotate(Vector::new(b.x, b.y, b.z)));
    time_alone("Quaternion::nlerp", rotation, |a, b| a.nlerp(b, Fixed::HALF));
    time_alone("Quaternion::slerp", rotation, |a, b| a.slerp(b, Fixed::HALF));
    let transform = |seed| Transform { rotation: rotation(seed), ..Transform::at(vector(seed)) };
    time_alone("Transform::transform_point", transform, |a, b| a.transform_point(b.position));
    time_alone("Transform::then", transform, Transform::then);
    time_alone("Transform::inverse", transform, |a, _| a.inverse());
    time_alone("Transform::interpolate", transform, |a, b| a.interpolate(b, Fixed::HALF));
}

fn shapes() {
    let segment = |seed| Segment::new(vector2(seed), vector2(-seed));
    let circle = |at: Segment| Circle::new(at.start, Fixed::from_int(300));
    let area = |seed| Box2::from_corners(vector2(seed), vector2(-seed));
    time_alone("Box2::overlaps", area, Box2::overlaps);
    time_alone("Circle::overlaps", |seed| circle(segment(seed)), Circle::overlaps);
    time_alone("Segment::overlaps", segment, Segment::overlaps);
    time_alone("Segment::closest_point", segment, |a, b| a.closest_point(b.start));
    time_alone("Segment::first_hit_circle", segment, move |a, b| a.first_hit_circle(circle(b)));
}

fn random_and_text() {
    let circle = Circle::new(Vector2::ZERO, Fixed::from_int(10));
    time_alone("Random::range", generator, |mut a, _| a.range(1, 6));
    time_alone("Random::fixed_range", generator, |mut a, _| a.fixed_range(Fixed::HALF, Fixed::ONE));
    time_alone("Random::point_in_circle", generator, move |mut a, _| a.point_in_circle(circle));
    time_alone("Random::direction", generator, |mut a, _| a.direction());
    time_alone("Fixed::to_string", |number| number, |a, _| a.to_string().len());
    time_alone(
        "Fixed::from_str",
        |number| &*number.to_string().leak(),
        |a, _| a.parse::<Fixed>().ok(),
    );
}

fn main() {
    let goals = [against_fixed(), against_fixed_analytics()];
    geometry();
    shapes();
    random_and_text();
    for (name, measured, target) in goals.into_iter().flatten() {
        report_goal(&format!("maths.{name}"), measured, target);
    }
}
