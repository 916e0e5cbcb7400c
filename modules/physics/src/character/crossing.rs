//! The sensors that a character passes right through between two physics steps.

use samestep_core::math::{Fixed, Vector};
use samestep_core::{Entity, Tick};

use crate::body::Collider;
use crate::events::{SensorEntered, SensorLeft};
use crate::geometry::{Geometry, MAX_CAST_DISTANCE, Placement, Sweep};
use crate::queries::{Entry, with_index};
use crate::world::touching;

/// Reports each sensor that lies between `from` and `to`, and that no step will find it in.
pub(super) fn report_crossings(
    tick: &mut Tick<'_>,
    geometry: &Geometry,
    (entity, collider): (Entity, &Collider),
    from: Placement,
    to: Vector,
) {
    let (shape, motion) = (&collider.shape, to - from.position);
    if motion.is_within(Vector::ZERO, geometry.extent(shape).inner / 2) {
        return;
    }
    let end = Placement { position: to, ..from };
    let is_passed = |it: &Entry| {
        it.collider.is_sensor.get()
            && collider.meets(&it.collider)
            && geometry.touch(shape, &end, &it.collider.shape, &it.at, Fixed::ZERO).is_none()
    };
    let sweep =
        Sweep::new(motion.normalized().into(), motion.length().min(MAX_CAST_DISTANCE).raw());
    let mut crossed = Vec::new();
    with_index(tick, 1, |index| {
        index.touching(shape, &from, is_passed, |hit| crossed.push(hit.entity));
        index.on_sweep(shape, &from, sweep, is_passed, |hit| {
            crossed.push(hit.entity);
            false
        });
    });
    crossed.sort_unstable();
    crossed.dedup();
    for sensor in crossed {
        // The next step reports that it has left a sensor that it is known to be in.
        if !touching(tick, sensor).any(|it| it == entity) {
            tick.emit(sensor, SensorEntered { other: entity });
            tick.emit(sensor, SensorLeft { other: entity });
        }
    }
}
