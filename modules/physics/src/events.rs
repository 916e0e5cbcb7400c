//! The events that physics emits.

use samestep_core::math::{Fixed, Vector};
use samestep_core::{Audience, Builder, Entity, record};

use crate::limits::Limit;

record! {
    /// A collider has begun to touch another. Each of the two is the subject of one such event.
    pub struct ContactBegan = "sim.physics.contact_began" {
        /// What it touches.
        pub other: Entity,
        /// The point of contact, in world space.
        pub point: Vector,
        /// The direction in which `other` pushes it.
        pub normal: Vector,
        /// How fast the two were closing, in metres a second.
        pub speed: Fixed,
    }

    /// A collider no longer touches another, or the other is gone.
    pub struct ContactEnded = "sim.physics.contact_ended" {
        /// What it touched.
        pub other: Entity,
    }

    /// A collider has entered the sensor that is the subject.
    pub struct SensorEntered = "sim.physics.sensor_entered" {
        /// What has entered.
        pub other: Entity,
    }

    /// A collider has left the sensor that is the subject, or is gone.
    pub struct SensorLeft = "sim.physics.sensor_left" {
        /// What has left.
        pub other: Entity,
    }

    /// A value of the subject is out of range. Physics ignores the entity until it is changed. If
    /// it is only too fast, it is slowed to the limit instead.
    pub struct OutOfRange = "sim.physics.out_of_range" {
        /// Which value.
        pub limit: Limit,
    }
}

pub(crate) fn install(game: &mut Builder) {
    game.event::<ContactBegan>(Some(Audience::Seen));
    game.event::<ContactEnded>(Some(Audience::Seen));
    game.event::<SensorEntered>(Some(Audience::Seen));
    game.event::<SensorLeft>(Some(Audience::Seen));
    game.event::<OutOfRange>(Some(Audience::Seen));
}
