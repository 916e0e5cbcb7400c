//! Debug drawings, as a camera sees them.

use std::f64::consts::TAU;

use samestep_core::math::{Fixed, Quaternion, Vector};
use samestep_core::{Drawing, DrawnShape};

use super::framing::Camera;

/// Of a circle that is seen at a slant.
const CIRCLE_SIDES: u8 = 24;

/// What a shape becomes, in metres.
pub(super) enum Stroke {
    Line([f64; 2], [f64; 2]),
    Ring([f64; 2], f64),
    Label([f64; 2], String),
}

/// Each with its colour.
pub(super) fn strokes(drawing: Drawing, camera: Camera) -> Vec<(Stroke, u32)> {
    let flat = |point| camera.project(metres(point));
    let mut all = Vec::with_capacity(drawing.shapes.len());
    for (shape, colour) in drawing.shapes {
        let mut add = |stroke| all.push((stroke, colour));
        match shape {
            DrawnShape::Line { from, to } => add(Stroke::Line(flat(from), flat(to))),
            DrawnShape::Circle { center, radius } if !camera.sees_ground() => {
                let ([x, y, z], radius) = (metres(center), radius.to_f64());
                let corner = |nth: u8| {
                    let (sine, cosine) = (TAU * f64::from(nth) / f64::from(CIRCLE_SIDES)).sin_cos();
                    camera.project([x + cosine * radius, y + sine * radius, z])
                };
                (0..CIRCLE_SIDES).for_each(|nth| add(Stroke::Line(corner(nth), corner(nth + 1))));
            }
            DrawnShape::Circle { center, radius } | DrawnShape::Sphere { center, radius } => {
                add(Stroke::Ring(flat(center), radius.to_f64()));
            }
            DrawnShape::Box { center, half_size, rotation } => {
                edges(center, half_size, rotation, flat).for_each(add);
            }
            DrawnShape::Label { at, text } => add(Stroke::Label(flat(at), text)),
            _ => {}
        }
    }
    all
}

fn metres(point: Vector) -> [f64; 3] {
    [point.x, point.y, point.z].map(Fixed::to_f64)
}

/// Of an upright box that is seen from the top, only the four that can be told apart.
fn edges(
    center: Vector,
    half: Vector,
    rotation: Quaternion,
    flat: impl Fn(Vector) -> [f64; 2],
) -> impl Iterator<Item = Stroke> {
    let corners: [_; 8] = std::array::from_fn(|bits| {
        let signed = |axis: usize, part: Fixed| if bits >> axis & 1 == 0 { part } else { -part };
        let offset = Vector::new(signed(0, half.x), signed(1, half.y), signed(2, half.z));
        flat(center + rotation.rotate(offset))
    });
    let count = if corners[0] == corners[4] { 4 } else { 8 };
    let pairs = (0..count).flat_map(|from| [1, 2, 4].map(|bit| (from, from | bit)));
    let pairs = pairs.filter(move |&(from, to)| from != to && to < count);
    pairs.map(move |(from, to)| Stroke::Line(corners[from], corners[to]))
}
