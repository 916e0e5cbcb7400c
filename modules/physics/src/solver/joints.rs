//! The rows of each kind of joint, for where its bodies are in a substep.

use samestep_core::math::{Fixed, Quaternion, Vector};

use super::algebra::{axes, axis_of, compose, cross, dot, mul, rotate, scale};
use super::motion::{Direction, End, Inertia, Levers, Pace, Softness, Travel};
use super::rows::{Law, MAX_ROWS};
use crate::geometry::narrow::{ONE, V, div};
use crate::joint::{Joint, JointKind};

/// The anchors of a joint that is broken open count as no farther apart than this, on each axis.
pub(super) const MAX_OFFSET: i64 = 10_000 * ONE;

/// A joint in the solver's form, in the world's axes at the start of the step.
#[derive(Clone, Copy)]
pub(crate) struct SolverJoint {
    pub(crate) bodies: [u32; 2],
    /// From each centre of mass to its anchor.
    pub(crate) arms: [V; 2],
    /// From the first centre of mass to the second.
    pub(crate) between: V,
    pub(crate) frames: [Quaternion; 2],
    pub(crate) impulses: [i64; MAX_ROWS],
}

/// What a row measures, and its present value.
#[derive(Clone, Copy)]
struct Measure {
    direction: Direction,
    levers: Levers,
    value: i64,
    /// Angles are multiplied by the size of a body, so that all rows have masses of like size.
    unit: i64,
}

struct Writer<'a, F> {
    joint: &'a Joint,
    pace: &'a Pace,
    ends: [End<'a>; 2],
    lighter: &'a Inertia,
    write: F,
}

impl SolverJoint {
    /// Gives its rows to `write`: always the same ones, with the equality rows first.
    #[inline]
    pub(super) fn rows(
        &self,
        joint: &Joint,
        inertias: &[Inertia],
        travels: &[Travel],
        pace: &Pace,
        write: impl FnMut(Direction, Levers, Law, i64),
    ) {
        let [a, b] = self.bodies.map(|body| body as usize);
        let (ends, lighter) = End::pair(&inertias[a], &inertias[b]);
        let (a, b) = (&travels[a], &travels[b]);
        let mut rows = Writer { joint, pace, ends, lighter, write };
        let arms = [rotate(a.rotation, self.arms[0]), rotate(b.rotation, self.arms[1])];
        let apart = self.between + b.moved.linear - a.moved.linear + arms[1] - arms[0];
        let apart = apart.map(|it| it.clamp(-MAX_OFFSET, MAX_OFFSET));
        let frames = || [compose(a.rotation, self.frames[0]), compose(b.rotation, self.frames[1])];
        match joint.kind {
            JointKind::DISTANCE => rows.distance(arms, apart),
            JointKind::SLIDER => rows.slider([arms[0] + apart, arms[1]], apart, frames()),
            kind => {
                let law = if kind == JointKind::FIXED { rows.spring() } else { None };
                let law = law.unwrap_or(Law::Shut);
                for (axis, error) in V::AXES.into_iter().zip(apart.to_array()) {
                    let levers = Levers::at(ends, arms, axis);
                    (rows.write)(Direction::new(ends, axis), levers, law, error);
                }
                match kind {
                    JointKind::FIXED => rows.align(frames(), law),
                    JointKind::HINGE => rows.hinge(frames()),
                    _ => rows.ball(frames()),
                }
            }
        }
    }
}

/// Whether it only holds two points together.
pub(super) fn is_pivot(joint: &Joint) -> bool {
    joint.kind == JointKind::BALL && !is_driven(joint) && joint.max_swing == Fixed::ZERO
}

fn is_driven(joint: &Joint) -> bool {
    joint.spring_hertz > Fixed::ZERO || joint.motor_force > Fixed::ZERO || joint.has_limits.get()
}

/// The rotation from the first frame to the second, in the first one's axes, the short way.
fn relative([a, b]: [Quaternion; 2]) -> Quaternion {
    let turn = compose(a.inverse(), b);
    if turn.w < Fixed::ZERO { Quaternion::new(-turn.x, -turn.y, -turn.z, -turn.w) } else { turn }
}

fn twist(frames: [Quaternion; 2]) -> i64 {
    let turn = relative(frames);
    2 * turn.x.atan2(turn.w).raw()
}

impl<F: FnMut(Direction, Levers, Law, i64)> Writer<'_, F> {
    fn travel(&self, arms: [V; 2], axis: V, value: i64) -> Measure {
        let levers = Levers::at(self.ends, arms, axis);
        Measure { direction: Direction::new(self.ends, axis), levers, value, unit: ONE }
    }

    fn angle(&self, axis: V, value: i64) -> Measure {
        let unit = self.lighter.reach;
        let arm = scale(axis, unit);
        let levers = Levers::new(self.ends, [-arm, arm]);
        Measure { direction: Direction::default(), levers, value, unit }
    }

    fn add(&mut self, measure: Measure, law: Law) {
        (self.write)(measure.direction, measure.levers, law, mul(measure.value, measure.unit));
    }

    fn spring(&self) -> Option<Law> {
        let Joint { spring_hertz, spring_damping, .. } = *self.joint;
        let seconds = Fixed::from_raw(self.pace.substep_seconds);
        let soft = || Softness::new(spring_hertz, spring_damping, seconds);
        (spring_hertz > Fixed::ZERO).then(|| Law::Spring(soft()))
    }

    fn motor(&mut self, measure: Measure, speed: Fixed) {
        if self.joint.motor_force > Fixed::ZERO {
            let impulse = mul(self.joint.motor_force.raw(), self.pace.substep_seconds);
            let max_impulse = div(div(impulse, self.lighter.mass), measure.unit);
            self.add(measure, Law::Motor { speed: mul(speed.raw(), measure.unit), max_impulse });
        }
    }

    /// `offset` gives the distance from one value to another.
    fn limits(&mut self, measure: Measure, offset: fn(i64, i64) -> i64) {
        if self.joint.has_limits.get() {
            let (min, range) = (self.joint.min.raw(), (self.joint.max - self.joint.min).raw());
            let value = offset(min + range / 2, measure.value) + range / 2;
            self.add(Measure { value, ..measure }, Law::Limits { range: mul(range, measure.unit) });
        }
    }

    /// The spring, the motor and the limits of a joint that leaves one thing free.
    fn drive(&mut self, measure: Measure, offset: fn(i64, i64) -> i64) {
        if let Some(spring) = self.spring() {
            let value = offset(self.joint.target.raw(), measure.value);
            self.add(Measure { value, ..measure }, spring);
        }
        self.motor(measure, self.joint.motor_speed);
        self.limits(measure, offset);
    }

    fn align(&mut self, frames: [Quaternion; 2], law: Law) {
        for (axis, sine) in axes(frames[0]).into_iter().zip(axis_of(relative(frames)).to_array()) {
            self.add(self.angle(axis, 2 * sine), law);
        }
    }

    fn distance(&mut self, arms: [V; 2], apart: V) {
        let axis = if apart == V::ZERO { V::Z } else { apart.normalized() };
        let measure = self.travel(arms, axis, dot(axis, apart));
        match is_driven(self.joint) {
            true => self.drive(measure, straight),
            false => {
                let value = measure.value - self.joint.target.raw();
                self.add(Measure { value, ..measure }, Law::Shut);
            }
        }
    }

    fn slider(&mut self, arms: [V; 2], apart: V, frames: [Quaternion; 2]) {
        let [x, y, z] = axes(frames[0]);
        self.align(frames, Law::Shut);
        for axis in [y, z] {
            self.add(self.travel(arms, axis, dot(axis, apart)), Law::Shut);
        }
        if is_driven(self.joint) {
            self.drive(self.travel(arms, x, dot(x, apart)), straight);
        }
    }

    fn hinge(&mut self, frames: [Quaternion; 2]) {
        let [x, y, z] = axes(frames[0]);
        let tilt = cross(x, rotate(frames[1], V::X));
        for axis in [y, z] {
            self.add(self.angle(axis, dot(axis, tilt)), Law::Shut);
        }
        if is_driven(self.joint) {
            self.drive(self.angle(x, twist(frames)), round);
        }
    }

    fn ball(&mut self, frames: [Quaternion; 2]) {
        let ([x, y, z], other) = (axes(frames[0]), rotate(frames[1], V::X));
        if let Some(spring) = self.spring() {
            let rest = Quaternion::from_axis_angle(Vector::X, self.joint.target);
            self.align([compose(frames[0], rest), frames[1]], spring);
        }
        for (axis, speed) in [(x, self.joint.motor_speed), (y, Fixed::ZERO), (z, Fixed::ZERO)] {
            self.motor(self.angle(axis, 0), speed);
        }
        let (across, cosine) = (cross(x, other), dot(x, other));
        if self.joint.has_limits.get() {
            // Twist has no meaning when the axes are opposite, so its rate is bounded there.
            let axis = scale(x + other, div(ONE, (ONE + cosine).max(ONE / 16)));
            self.limits(self.angle(axis, twist(frames)), round);
        }
        if self.joint.max_swing > Fixed::ZERO {
            let swing = Fixed::from_raw(across.length()).atan2(Fixed::from_raw(cosine));
            let axis = -across.normalized();
            let room = self.angle(axis, (self.joint.max_swing - swing).raw());
            self.add(room, Law::Limits { range: MAX_OFFSET });
        }
    }
}

fn straight(from: i64, to: i64) -> i64 {
    to - from
}

fn round(from: i64, to: i64) -> i64 {
    Fixed::from_raw(to - from).wrap_angle().raw()
}
