//! Joints, as a game reads and writes them.

use samestep_core::math::{Fixed, Quaternion, Transform, Vector};
use samestep_core::{Bool, Entity, View, enumeration, fx, record};

enumeration! {
    /// The kind of a joint, by the motion that it leaves free. Its limits, spring and motor act on
    /// that motion.
    pub struct JointKind: u8 {
        /// No motion is free. A spring makes the whole joint soft.
        FIXED = 0,
        /// All rotation is free. The limits are on the twist about the axis, and `max_swing` bounds
        /// the rest.
        BALL = 1,
        /// Rotation about the axis is free.
        HINGE = 2,
        /// Travel along the axis is free.
        SLIDER = 3,
        /// Everything is free but the distance between the anchors, which is `target`. With limits,
        /// a spring or a motor, those decide the distance instead.
        DISTANCE = 4,
    }
}

record! {
    /// Joins two bodies. Any entity can hold it, and it does nothing while either body is missing.
    ///
    /// Its angle or travel is that of `b` as seen from `a`, in radians or metres.
    pub struct Joint = "sim.physics.joint" {
        /// The first body, or null for the world.
        pub a: Entity,
        /// The second body, or null for the world.
        pub b: Entity,
        /// The anchor on `a`, in the axes of `a` and relative to its position.
        pub anchor_a: Vector,
        /// The anchor on `b`, in the same way.
        pub anchor_b: Vector,
        /// The joint's axes in those of `a`. X is the axis of a hinge, a slider or a twist.
        pub frame_a: Quaternion,
        /// The joint's axes in those of `b`. The angle is zero where the two frames agree.
        pub frame_b: Quaternion,
        /// The lowest angle, travel or distance, if it has limits.
        pub min: Fixed,
        /// The highest angle, travel or distance, if it has limits.
        pub max: Fixed,
        /// How far a ball joint's two axes may part, in radians. Zero is no limit.
        pub max_swing: Fixed,
        /// The angle, travel or distance at which the spring rests.
        pub target: Fixed,
        /// The spring's frequency. Zero is no spring.
        pub spring_hertz: Fixed,
        /// The spring's damping ratio: 0 is undamped, and 1 is critically damped.
        pub spring_damping: Fixed = fx!(1),
        /// The motor's target speed, in radians or metres per second.
        pub motor_speed: Fixed,
        /// The motor's greatest torque or force, in newton metres or newtons. Zero is no motor.
        pub motor_force: Fixed,
        /// What it leaves free.
        pub kind: JointKind,
        /// Whether `min` and `max` apply.
        pub has_limits: Bool,
        /// Whether its two bodies collide with each other.
        pub bodies_collide: Bool,
        /// Always zero.
        pub spare: [u8; 5],
    }
}

impl Joint {
    /// Makes a joint that holds `a` and `b` in their current poses. `anchor` and `axis` are in
    /// world space. A distance joint goes from `anchor` on `a` to the position of `b`.
    pub fn between(
        view: &View<'_>,
        kind: JointKind,
        [a, b]: [Entity; 2],
        anchor: Vector,
        axis: Vector,
    ) -> Self {
        let [at_a, at_b] = [a, b].map(|it| view.get::<Transform>(it).copied().unwrap_or_default());
        let end = if kind == JointKind::DISTANCE { at_b.position } else { anchor };
        Self { a, b, ..Self::placed(kind, [at_a, at_b], [anchor, end], axis) }
    }

    /// The same for bodies that do not exist yet, with an anchor on each.
    pub(crate) fn placed(
        kind: JointKind,
        bodies: [Transform; 2],
        anchors: [Vector; 2],
        axis: Vector,
    ) -> Self {
        let frame = Quaternion::look_at(axis, Vector::Z);
        let [(anchor_a, frame_a), (anchor_b, frame_b)] = [0, 1].map(|end| {
            let back = bodies[end].rotation.normalized().inverse();
            (back.rotate(anchors[end] - bodies[end].position), (back * frame).normalized())
        });
        let target = anchors[0].distance(anchors[1]);
        Self { anchor_a, anchor_b, frame_a, frame_b, target, kind, ..Self::default() }
    }

    /// With limits.
    pub fn with_limits(self, min: Fixed, max: Fixed) -> Self {
        Self { min, max, has_limits: Bool::TRUE, ..self }
    }

    /// With a spring.
    pub fn with_spring(self, spring_hertz: Fixed, spring_damping: Fixed) -> Self {
        Self { spring_hertz, spring_damping, ..self }
    }

    /// With a motor.
    pub fn with_motor(self, motor_speed: Fixed, motor_force: Fixed) -> Self {
        Self { motor_speed, motor_force, ..self }
    }
}
