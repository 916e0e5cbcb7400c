//! Wire frames, for drawings.

use samestep_core::math::{Fixed, Vector, Vector2};

use super::convex::{Convex, Round};
use super::frame::Frame;
use super::narrow::V;
use super::shape::Shape;
use super::store::{Form, Geometry};

/// Lines in half a circle.
const ARC_LINES: i32 = 8;

fn round_edges(Round { half, radius }: Round, line: &mut dyn FnMut(V, V)) {
    let mut arc = |center: V, across: V, towards: V| {
        let at = |step: i32| {
            let Vector2 { x, y } = Vector2::from_angle(Fixed::PI * step / ARC_LINES);
            center + (across * x.raw() + towards * y.raw()) * radius
        };
        (0..ARC_LINES).for_each(|step| line(at(step), at(step + 1)));
    };
    for up in [V::Z, -V::Z] {
        arc(up * half, V::X, up);
        arc(up * half, V::Y, up);
        if half > 0 || up == V::Z {
            arc(up * half, V::X, V::Y);
            arc(up * half, V::X, -V::Y);
        }
    }
    for side in [V::X, V::Y, -V::X, -V::Y].into_iter().filter(|_| half > 0) {
        line(side * radius - V::Z * half, side * radius + V::Z * half);
    }
}

impl Geometry {
    /// Calls `line` with the ends of each line of a shape's wire frame, in its own space.
    pub fn edges(&self, shape: &Shape, line: &mut dyn FnMut(Vector, Vector)) {
        let mut draw = |convex: Convex<'_>, frame: &Frame| {
            let mut line = |from, to| line(frame.apply(from).into(), frame.apply(to).into());
            match convex {
                Convex::Round(round) => round_edges(round, &mut line),
                Convex::Flat(polytope) => {
                    let ends = polytope.edges().iter().map(|edge| polytope.ends(edge));
                    ends.for_each(|[from, to]| line(from, to));
                }
            }
        };
        match self.form(shape) {
            Form::Convex(convex) => draw(convex, &Frame::IDENTITY),
            Form::Compound(compound) => {
                compound.parts.iter().for_each(|(part, frame)| draw(self.convex(part), frame));
            }
            Form::Surface(surface) => {
                let mut edges = Vec::new();
                surface.tree.near(&surface.tree.bounds, |item| {
                    surface.in_leaf(item, |triangle| {
                        let [a, b, c] = surface.corners(triangle);
                        edges.extend([(a, b), (b, c), (c, a)].map(|(p, q)| (p.min(q), p.max(q))));
                    });
                });
                edges.sort_unstable();
                edges.dedup();
                edges.into_iter().for_each(|(from, to)| line(from.into(), to.into()));
            }
        }
    }
}
