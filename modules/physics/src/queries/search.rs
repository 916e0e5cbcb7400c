//! Trying a ray or a shape against the colliders that the index offers.

use samestep_core::Entity;
use samestep_core::math::{Fixed, Vector};

use super::index::{Entry, Index};
use super::records::{Filter, Hit, Ray, ShapeCast};
use crate::geometry::narrow::{ONE, V};
use crate::geometry::{
    Bounds, MAX_CAST_DISTANCE, Path, Placement, Shape, ShapeError, Strike, Sweep, Touch,
};

/// Covers the gap at which a cast stops, and the rounding of a turned shape's bounds.
const TOLERANCE: i64 = ONE >> 12;

pub(super) fn order(hit: &Hit) -> (Fixed, u32) {
    (hit.distance, hit.entity.index())
}

/// Keeps the first hit. Like every collector, it returns whether farther hits can be skipped.
pub(super) fn first(first: &mut Option<Hit>) -> impl FnMut(Hit) -> bool {
    |hit| {
        if first.is_none_or(|known| order(&hit) < order(&known)) {
            *first = Some(hit);
        }
        true
    }
}

pub(super) fn all(hits: &mut Vec<Hit>) -> impl FnMut(Hit) -> bool {
    |hit| {
        hits.push(hit);
        false
    }
}

/// `None` if it goes nowhere.
#[inline]
fn sweep(direction: Vector, distance: Fixed) -> Option<Sweep> {
    let (direction, length) =
        (direction.normalized().into(), distance.min(MAX_CAST_DISTANCE).raw());
    (direction != V::ZERO && length >= 0).then_some(Sweep::new(direction, length))
}

impl Filter {
    #[inline]
    pub(super) fn accepts(&self, entry: &Entry) -> bool {
        entry.collider.layers & self.layers != 0
            && entry.entity != self.ignore
            && (self.finds_sensors.get() || !entry.collider.is_sensor.get())
    }
}

impl Entry {
    #[inline]
    fn hit(&self, start: Vector, strike: Strike) -> Hit {
        Hit {
            point: start + strike.offset.into(),
            normal: strike.normal.into(),
            distance: Fixed::from_raw(strike.distance),
            entity: self.entity,
            part: strike.part,
            ..Hit::default()
        }
    }
}

impl Index {
    pub(super) fn first_on_ray(&self, ray: &Ray) -> Option<Hit> {
        let mut hit = None;
        self.on_ray(ray, first(&mut hit));
        hit
    }

    #[inline]
    pub(super) fn on_ray(&self, ray: &Ray, mut collect: impl FnMut(Hit) -> bool) {
        let Some(Sweep { direction, length, .. }) = sweep(ray.direction, ray.distance) else {
            return;
        };
        let path = Path { start: ray.start.into(), half: V::splat(TOLERANCE), direction, length };
        self.along(&path, |entry, limit| {
            let target = (&entry.collider.shape, &entry.at);
            if ray.filter.accepts(entry)
                && let Some(strike) = self.geometry.trace(ray.start, direction, limit, target)
                && collect(entry.hit(ray.start, strike))
            {
                return strike.distance;
            }
            limit
        });
    }

    pub(super) fn on_cast(
        &self,
        cast: &ShapeCast,
        collect: impl FnMut(Hit) -> bool,
    ) -> Result<(), ShapeError> {
        self.geometry.check(&cast.shape)?;
        if let Some(sweep) = sweep(cast.direction, cast.distance) {
            let accepts = |entry: &Entry| cast.filter.accepts(entry);
            self.on_sweep(&cast.shape, &cast.start.normalized(), sweep, accepts, collect);
        }
        Ok(())
    }

    fn room(&self, shape: &Shape, at: &Placement, margin: i64) -> Bounds {
        Bounds::from(self.geometry.bounds(shape, at)).grown(V::splat(margin + TOLERANCE))
    }

    pub(crate) fn on_sweep(
        &self,
        shape: &Shape,
        at: &Placement,
        sweep: Sweep,
        accepts: impl Fn(&Entry) -> bool,
        mut collect: impl FnMut(Hit) -> bool,
    ) {
        let (room, Sweep { direction, length, .. }) = (self.room(shape, at, sweep.skin), sweep);
        let path = Path { start: room.center(), half: room.half(), direction, length };
        self.along(&path, |entry, limit| {
            let target = (&entry.collider.shape, &entry.at);
            if accepts(entry)
                && let Some(strike) = self.geometry.sweep((shape, at), target, sweep, limit)
                && collect(entry.hit(at.position, strike))
            {
                return strike.distance;
            }
            limit
        });
    }

    pub(crate) fn first_on_sweep(
        &self,
        shape: &Shape,
        at: &Placement,
        sweep: Sweep,
        accepts: impl Fn(&Entry) -> bool,
    ) -> Option<Hit> {
        let mut hit = None;
        self.on_sweep(shape, at, sweep, accepts, first(&mut hit));
        hit
    }

    /// A ray with a unit direction against one collider.
    pub(crate) fn ray_on(
        &self,
        entity: Entity,
        start: Vector,
        direction: Vector,
        distance: Fixed,
    ) -> Option<Hit> {
        let entry = self.entry_of(entity)?;
        let target = (&entry.collider.shape, &entry.at);
        Some(
            entry.hit(start, self.geometry.trace(start, direction.into(), distance.raw(), target)?),
        )
    }

    /// Visits the colliders that may be within `margin` of a shape, in no particular order.
    pub(crate) fn near_shape(
        &self,
        shape: &Shape,
        at: &Placement,
        margin: i64,
        visit: impl FnMut(&Entry),
    ) {
        self.near(self.room(shape, at, margin), visit);
    }

    /// Visits the colliders that touch a shape, in no particular order.
    pub(crate) fn touching(
        &self,
        shape: &Shape,
        at: &Placement,
        accepts: impl Fn(&Entry) -> bool,
        mut visit: impl FnMut(Hit),
    ) {
        self.near_shape(shape, at, 0, |entry| {
            let (other, margin) = (&entry.collider.shape, Fixed::ZERO);
            if accepts(entry)
                && let Some(touch) = self.geometry.touch(shape, at, other, &entry.at, margin)
            {
                let Touch { point, normal, depth, part } = touch;
                visit(Hit { point, normal, depth, entity: entry.entity, part, ..Hit::default() });
            }
        });
    }
}
