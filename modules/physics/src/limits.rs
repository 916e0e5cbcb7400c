//! The range of sizes, masses and speeds in which bodies and joints work.

use samestep_core::math::{Fixed, Transform, Vector};
use samestep_core::{enumeration, fx};

use crate::body::{Body, BodyKind, Collider};
use crate::geometry::Geometry;
use crate::joint::{Joint, JointKind};

/// The lightest dynamic body, in kilograms.
pub const MIN_MASS: Fixed = fx!(0.001);
/// The heaviest dynamic body, in kilograms.
pub const MAX_MASS: Fixed = fx!(1_000_000);
/// The highest speed, in metres a second.
pub const MAX_SPEED: Fixed = fx!(1000);
/// The highest angular speed, in radians a second.
pub const MAX_ANGULAR_SPEED: Fixed = fx!(500);
/// The thinnest part of a dynamic body, in metres.
pub const MIN_BODY_THICKNESS: Fixed = fx!(0.004);
/// The farthest that a dynamic body reaches from its position, in metres.
pub const MAX_BODY_REACH: Fixed = fx!(200);
/// The farthest that a collider is from the origin along each axis, in metres.
pub const MAX_POSITION: Fixed = fx!(1_000_000_000);
/// The farthest that an anchor is from its body, and the longest travel or distance of a joint.
const MAX_JOINT_LENGTH: Fixed = fx!(1000);
/// The widest that angular limits are apart. With less of a gap between them, a joint that presses
/// past one would count as being inside the other.
const MAX_LIMITED_TURN: Fixed = fx!(6.2);

enumeration! {
    /// A kind of value that has a range.
    pub struct Limit: u32 {
        /// The collider's shape, or its size.
        SHAPE = 0,
        /// The body's mass.
        MASS = 1,
        /// The position, or the lack of a transform.
        POSITION = 2,
        /// Friction or restitution.
        MATERIAL = 3,
        /// The velocity or the angular velocity.
        SPEED = 4,
        /// The body's kind, damping or gravity scale.
        BODY = 5,
        /// A field of a joint.
        JOINT = 6,
        /// A field of a character.
        CHARACTER = 7,
    }
}

/// Why a body, collider or joint cannot be used.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{message}")]
pub struct RangeError {
    pub(crate) limit: Limit,
    /// The name of the value.
    pub(crate) field: &'static str,
    message: String,
}

type Checked = Result<(), RangeError>;

impl RangeError {
    pub(crate) fn new(limit: Limit, field: &'static str, message: impl ToString) -> Self {
        Self { limit, field, message: message.to_string() }
    }

    /// Which kind of value is at fault.
    pub fn limit(&self) -> Limit {
        self.limit
    }
}

#[inline]
pub(crate) fn within(
    limit: Limit,
    field: &'static str,
    value: Fixed,
    [low, high]: [Fixed; 2],
) -> Checked {
    if (low..=high).contains(&value) {
        return Ok(());
    }
    let message = format!("{field} is {value}, but must be from {low} to {high}");
    Err(RangeError::new(limit, field, message))
}

fn check_position(field: &'static str, limit: Limit, at: Vector, most: Fixed) -> Checked {
    [at.x, at.y, at.z].into_iter().try_for_each(|it| within(limit, field, it, [-most, most]))
}

/// Returns an error for a body that physics would ignore or slow down. `geometry` is the match's or
/// the set-up's.
pub fn check_body(
    geometry: &Geometry,
    transform: &Transform,
    collider: Option<&Collider>,
    body: Option<&Body>,
) -> Checked {
    check_position("position", Limit::POSITION, transform.position, MAX_POSITION)?;
    let is_dynamic = body.is_some_and(|body| body.kind == BodyKind::DYNAMIC);
    if let Some(Collider { shape, friction, restitution, .. }) = collider {
        let refuse =
            |message: &dyn ToString| RangeError::new(Limit::SHAPE, "shape", message.to_string());
        geometry.check(shape).map_err(|error| refuse(&error))?;
        within(Limit::MATERIAL, "friction", *friction, [fx!(0), fx!(10)])?;
        within(Limit::MATERIAL, "restitution", *restitution, [fx!(0), fx!(1)])?;
        if is_dynamic {
            let extent = geometry.extent(shape);
            if shape.is_static_only() {
                return Err(refuse(&"a mesh or a height field cannot be dynamic"));
            } else if extent.inner * 2 + Fixed::from_raw(16) < MIN_BODY_THICKNESS {
                return Err(refuse(&format!(
                    "a dynamic body must be {MIN_BODY_THICKNESS} m thick"
                )));
            } else if extent.outer > MAX_BODY_REACH {
                let most = MAX_BODY_REACH;
                return Err(refuse(&format!(
                    "a dynamic body reaches at most {most} m from its position"
                )));
            }
        }
    }
    let Some(body) = body else { return Ok(()) };
    if is_dynamic {
        within(Limit::MASS, "mass", body.mass, [MIN_MASS, MAX_MASS])?;
    } else if ![BodyKind::KINEMATIC, BodyKind::FIXED].contains(&body.kind) {
        return Err(RangeError::new(Limit::BODY, "kind", "this is no kind of body"));
    }
    within(Limit::BODY, "gravity_scale", body.gravity_scale, [fx!(-100), fx!(100)])?;
    within(Limit::BODY, "linear_damping", body.linear_damping, [fx!(0), fx!(1000)])?;
    within(Limit::BODY, "angular_damping", body.angular_damping, [fx!(0), fx!(1000)])?;
    // A velocity that has been cut to the limit may be rounded to just above it.
    let speed =
        |field, velocity: Vector, most| match velocity.is_within(Vector::ZERO, most + fx!(0.001)) {
            true => Ok(()),
            false => within(Limit::SPEED, field, velocity.length(), [fx!(0), most]),
        };
    speed("velocity", body.velocity, MAX_SPEED)?;
    speed("angular_velocity", body.angular_velocity, MAX_ANGULAR_SPEED)
}

/// Returns an error for a joint that physics would ignore.
pub fn check_joint(joint: &Joint) -> Checked {
    let check = |field, value, range| within(Limit::JOINT, field, value, range);
    let (values, speed) = match joint.kind {
        JointKind::FIXED | JointKind::BALL | JointKind::HINGE => {
            ([-Fixed::PI, Fixed::PI], MAX_ANGULAR_SPEED)
        }
        JointKind::SLIDER => ([-MAX_JOINT_LENGTH, MAX_JOINT_LENGTH], MAX_SPEED),
        JointKind::DISTANCE => ([fx!(0), MAX_JOINT_LENGTH], MAX_SPEED),
        _ => return Err(RangeError::new(Limit::JOINT, "kind", "this is no kind of joint")),
    };
    if joint.a == joint.b {
        return Err(RangeError::new(Limit::JOINT, "b", "a joint needs two different bodies"));
    }
    for (body, anchor) in [(joint.a, joint.anchor_a), (joint.b, joint.anchor_b)] {
        let most = if body.is_null() { MAX_POSITION } else { MAX_JOINT_LENGTH };
        check_position("anchor", Limit::JOINT, anchor, most)?;
    }
    if joint.has_limits.get() {
        check("min", joint.min, values)?;
        check("max", joint.max, [joint.min, values[1]])?;
        let is_angle = [JointKind::BALL, JointKind::HINGE].contains(&joint.kind);
        if is_angle && joint.max - joint.min > MAX_LIMITED_TURN + fx!(0.000001) {
            let message = format!(
                "the limits must be at most {MAX_LIMITED_TURN} radians apart; \
                 a joint that turns all the way round needs none"
            );
            return Err(RangeError::new(Limit::JOINT, "max", message));
        }
    }
    check("target", joint.target, values)?;
    check("max_swing", joint.max_swing, [fx!(0), Fixed::PI])?;
    check("spring_hertz", joint.spring_hertz, [fx!(0), fx!(1000)])?;
    check("spring_damping", joint.spring_damping, [fx!(0), fx!(100)])?;
    check("motor_speed", joint.motor_speed, [-speed, speed])?;
    check("motor_force", joint.motor_force, [fx!(0), Fixed::MAX])
}
