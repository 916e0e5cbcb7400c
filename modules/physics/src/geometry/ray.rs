//! Rays against each kind of shape.

use samestep_core::math::Vector;

use super::bvh::Path;
use super::cast::{Impact, MAX_CAST_DISTANCE, Strike};
use super::convex::{Convex, Polytope, Round, best};
use super::frame::Frame;
use super::narrow::{V, div, fraction, mul, root, wide};
use super::pairs::offset;
use super::shape::{Placement, Shape};
use super::store::{Form, Geometry};
use super::surface::Surface;

/// In a shape's own space.
#[derive(Clone, Copy)]
struct Ray {
    start: V,
    direction: V,
}

/// The distance to a surface and its normal, which need not have length 1.
type Entry = (i64, V);

impl Ray {
    #[inline]
    fn inside(&self, frame: &Frame) -> Self {
        Self { start: frame.unapply(self.start), direction: frame.basis.unapply(self.direction) }
    }

    fn path(&self, length: i64) -> Path {
        Path { start: self.start, half: V::ZERO, direction: self.direction, length }
    }

    fn at_start(&self) -> Option<Entry> {
        Some((0, -self.direction))
    }

    /// Against a ball at the origin.
    #[inline]
    fn ball(&self, radius: i64) -> Option<Entry> {
        if self.start.square() < wide(radius, radius) {
            return self.at_start();
        }
        let middle = -self.start.dot(self.direction);
        let nearest = self.start + self.direction * middle;
        let inside = wide(radius, radius) - nearest.square();
        (middle > 0 && inside >= 0).then(|| {
            let half_chord = root(inside);
            ((middle - half_chord).max(0), nearest - self.direction * half_chord)
        })
    }

    fn capsule(&self, Round { half, radius }: Round) -> Option<Entry> {
        let (start, across) = (V { z: 0, ..self.start }, V { z: 0, ..self.direction });
        let mut height = self.start.z;
        if start.square() >= wide(radius, radius) {
            let (distance, normal) = Self { start, direction: across.normalized() }.ball(radius)?;
            let distance = div(distance, across.length());
            height = height.saturating_add(mul(self.direction.z, distance / 2).saturating_mul(2));
            if (-half..=half).contains(&height) {
                return Some((distance, normal));
            }
        } else if height.abs() <= half {
            return self.at_start();
        }
        let end = V::new(0, 0, if height < 0 { -half } else { half });
        Self { start: self.start - end, ..*self }.ball(radius)
    }

    /// Clips the ray by each face's plane. Distances are kept as ratios, to divide only once.
    #[inline]
    fn polytope(&self, polytope: &Polytope<'_>, limit: i64) -> Option<Entry> {
        let is_less = |a: (i64, i64), b: (i64, i64)| wide(a.0, b.1) < wide(b.0, a.1);
        let (mut entry, mut exit, mut front) = ((-1, 0), (limit + 1, 1 << 32), 0);
        let mut clip = |face: usize, height: i64, speed: i64| {
            if speed < 0 {
                if is_less(entry, (height, -speed)) {
                    (entry, front) = ((height, -speed), face);
                }
            } else if is_less((-height, speed), exit) {
                exit = (-height, speed);
            }
        };
        if let Polytope::Cuboid(half) = polytope {
            let [half, start, speed] = [*half, self.start, self.direction].map(V::to_array);
            for axis in 0..3 {
                clip(axis * 2, start[axis] - half[axis], speed[axis]);
                clip(axis * 2 + 1, -start[axis] - half[axis], -speed[axis]);
            }
        } else {
            for face in 0..polytope.face_count() {
                let plane = polytope.plane(face);
                clip(face, plane.height(self.start), plane.normal.dot(self.direction));
            }
        }
        if exit.0 <= 0 || is_less(exit, entry) {
            return None;
        }
        if entry.0 < 0 {
            self.at_start()
        } else {
            Some((div(entry.0, entry.1), polytope.normal(front)))
        }
    }

    #[inline]
    fn convex(&self, convex: &Convex<'_>, limit: i64) -> Option<Entry> {
        let entry = match convex {
            Convex::Round(round) if round.half == 0 => self.ball(round.radius),
            Convex::Round(round) => self.capsule(*round),
            Convex::Flat(polytope) => {
                return self.polytope(polytope, limit).filter(|e| e.0 <= limit);
            }
        };
        entry
            .filter(|entry| entry.0 <= limit)
            .map(|(distance, normal)| (distance, normal.normalized()))
    }

    fn surface(&self, surface: &Surface, limit: i64) -> Option<(Entry, u32)> {
        let (mut shear, mut first) = (None, (limit, u32::MAX));
        surface.tree.along(&self.path(limit), |item| {
            let shear = shear.get_or_insert_with(|| Shear::new(self));
            surface.in_leaf(item, |triangle| {
                if let Some(distance) = shear.distance(surface.corners(triangle)) {
                    first = first.min((distance, triangle));
                }
            });
            first.0
        });
        let (distance, triangle) = first;
        (triangle != u32::MAX).then(|| {
            let normal = surface.triangle(triangle, surface.corners(triangle)).normal;
            ((distance, normal.negated_if(normal.wide_dot(self.direction) > 0)), triangle)
        })
    }
}

/// Projects points along a ray. Each corner is rounded alone and the rest is exact, so no ray
/// passes between triangles that share an edge or a corner.
struct Shear {
    start: V,
    /// The ray runs mostly along the last.
    axes: [usize; 3],
    slopes: [i64; 2],
    speed: i64,
}

impl Shear {
    fn new(ray: &Ray) -> Self {
        let direction = ray.direction.to_array();
        let (main, _) = best(3, |axis| direction[axis].abs());
        let (axes, speed) = ([(main + 1) % 3, (main + 2) % 3, main], direction[main]);
        let slopes = [div(direction[axes[0]], speed), div(direction[axes[1]], speed)];
        Self { start: ray.start, axes, slopes, speed }
    }

    #[inline]
    fn distance(&self, corners: [V; 3]) -> Option<i64> {
        let project = |corner: V| {
            let at = (corner - self.start).to_array();
            let z = at[self.axes[2]];
            let aside = |nth: usize| at[self.axes[nth]].wrapping_sub(mul(z, self.slopes[nth]));
            V::new(aside(0), aside(1), z)
        };
        let [a, b, c] = [project(corners[0]), project(corners[1]), project(corners[2])];
        let area = |p: V, q: V| wide(p.x, q.y).wrapping_sub(wide(p.y, q.x));
        let (u, v, w) = (area(b, c), area(c, a), area(a, b));
        if ((u < 0) | (v < 0) | (w < 0)) == ((u > 0) | (v > 0) | (w > 0)) {
            return None;
        }
        let whole = (u + v + w).abs();
        let share = |weight: i128, corner: V| mul(corner.z - a.z, fraction(weight.abs(), whole));
        Some(div(a.z + share(v, b) + share(w, c), self.speed)).filter(|&distance| distance >= 0)
    }
}

impl Geometry {
    /// Where the line from `start` to `start + motion` first meets a shape. A line that starts
    /// inside a solid meets it at once, with a normal against the motion.
    pub fn cast_ray(
        &self,
        start: Vector,
        motion: Vector,
        shape: &Shape,
        at: &Placement,
    ) -> Option<Impact> {
        let length = Some(motion.length().min(MAX_CAST_DISTANCE).raw()).filter(|&raw| raw > 0)?;
        Some(
            self.trace(start, motion.normalized().into(), length, (shape, at))?
                .to_impact(start, motion),
        )
    }

    #[inline]
    pub(crate) fn trace(
        &self,
        start: Vector,
        direction: V,
        limit: i64,
        (shape, at): (&Shape, &Placement),
    ) -> Option<Strike> {
        let frame = &Frame::new(offset(start, at.position)?, at.rotation);
        let ray = Ray { start: V::ZERO, direction }.inside(frame);
        let ((distance, normal), part) = match self.form(shape) {
            Form::Convex(convex) => (ray.convex(&convex, limit)?, 0),
            Form::Surface(surface) => ray.surface(surface, limit)?,
            Form::Compound(compound) => {
                let mut first = ((limit, V::ZERO), u32::MAX);
                compound.tree.along(&ray.path(limit), |part| {
                    let (shape, inner) = &compound.parts[part as usize];
                    if let Some((distance, normal)) =
                        ray.inside(inner).convex(&self.convex(shape), limit)
                        && (distance, part) < (first.0.0, first.1)
                    {
                        first = ((distance, inner.basis.apply(normal)), part);
                    }
                    first.0.0
                });
                Some(first).filter(|first| first.1 != u32::MAX)?
            }
        };
        Some(Strike {
            distance,
            offset: direction * distance,
            normal: frame.basis.apply(normal),
            part,
        })
    }
}
