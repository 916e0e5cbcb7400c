//! The colliders and bodies, copied out of their components for one tick.

use samestep_core::math::{Box3, Fixed, Transform, Vector};
use samestep_core::{Bool, Entity, Tick, View};

use super::state::{Activity, sealed};
use crate::body::{Body, BodyKind, Collider};
use crate::events::OutOfRange;
use crate::forces::MassDistribution;
use crate::geometry::narrow::{ONE, V};
use crate::geometry::{Geometry, Placement, ShapeKind};
use crate::limits::{Limit, MAX_POSITION, MAX_SPEED, RangeError, check_body};
use crate::solver::algebra::{compose, masked, mul, renormalized, rotate, scale, span, vector};
use crate::solver::{Inertia, Motion, Pace, Travel};

/// Each shape looks this far around it for contacts, besides how far it is going to move.
pub(super) const MARGIN: i64 = ONE / 100;
/// The most that turning adds to that.
const MAX_SWING: i64 = 4 * ONE;

#[derive(Clone, Default)]
pub(super) struct Object {
    pub(super) entity: Entity,
    pub(super) at: Placement,
    pub(super) activity: Activity,
    /// Whether the game has changed it, or it has been put back, since the last step.
    pub(super) is_disturbed: bool,
    pub(super) has_collider: bool,
    pub(super) has_body: bool,
    /// Whether it has been awake in this tick.
    pub(super) is_stale: bool,
    /// Half of its least thickness.
    pub(super) inner: i64,
    /// From its centre of mass to its farthest point.
    pub(super) reach: i64,
    /// From its position to its centre of mass.
    pub(super) center: V,
    /// How far it is expected to move in this step, and how far turning may move its surface.
    pub(super) way: V,
    pub(super) swing: i64,
    /// Around all that it may touch in this step.
    pub(super) bounds: Box3,
    /// How far its centre of mass moved in the last step.
    pub(super) moved: V,
    pub(super) collider: Collider,
    pub(super) body: Body,
    spread: MassDistribution,
    /// The hash of the components that it was copied from; zero once they differ.
    seal: u64,
    /// Whether its bounds are those of a sleeper with these components.
    is_at_rest: bool,
}

fn mask(locks: [Bool; 3]) -> V {
    vector(locks.map(|lock| -i64::from(!lock.get())))
}

impl Object {
    #[inline]
    pub(super) fn is_dynamic(&self) -> bool {
        self.body.kind == BodyKind::DYNAMIC
    }

    #[inline]
    pub(super) fn is_awake(&self) -> bool {
        !self.activity.is_asleep.get()
    }

    /// From its centre of mass to that of `other`.
    #[inline]
    pub(super) fn to(&self, other: &Self) -> V {
        V::from(other.at.position) - self.at.position.into() + other.center - self.center
    }

    pub(super) fn velocity(&self) -> Motion {
        if self.body.kind == BodyKind::FIXED {
            return Motion::default();
        }
        Motion {
            linear: masked(self.body.velocity.into(), mask(self.body.lock_position)),
            angular: masked(self.body.angular_velocity.into(), mask(self.body.lock_rotation)),
        }
    }

    pub(super) fn set_velocity(&mut self, velocity: Motion) {
        self.body.velocity = velocity.linear.into();
        self.body.angular_velocity = velocity.angular.into();
    }

    /// How far a turn through `angle` can move its outline.
    #[inline]
    pub(super) fn swing_of(&self, angle: V) -> i64 {
        match self.collider.shape.kind {
            ShapeKind::SPHERE => 0,
            _ => mul(span(angle).min(2 * ONE), self.reach),
        }
    }

    pub(super) fn look_ahead(&mut self, geometry: &Geometry, pace: &Pace) {
        let velocity = if self.is_awake() { self.velocity() } else { Motion::default() };
        self.way = scale(velocity.linear, pace.step_seconds);
        self.swing = self.swing_of(scale(velocity.angular, pace.step_seconds)).min(MAX_SWING);
        let Box3 { low, high } = geometry.bounds(&self.collider.shape, &self.at);
        let (way, halo) = (Vector::from(self.way), Vector::from(V::splat(MARGIN + self.swing)));
        self.bounds = Box3::new(
            low + way.component_min(Vector::ZERO) - halo,
            high + way.component_max(Vector::ZERO) + halo,
        );
    }

    pub(super) fn inertia(&self, gravity: Vector, pace: &Pace) -> Inertia {
        let (body, seconds) = (&self.body, Fixed::from_raw(pace.substep_seconds));
        let (freedom, turning) = (mask(body.lock_position), self.spread.turning(body, &self.at));
        let linear = scale(scale(gravity.into(), body.gravity_scale.raw()), seconds.raw());
        let mut gain = Motion { linear, ..Motion::default() };
        if body.force != Vector::ZERO || body.torque != Vector::ZERO {
            let [push, twist] = [body.force, body.torque].map(|it| it * seconds / body.mass);
            gain.linear += push.clamp_length(MAX_SPEED).into();
            gain.angular = vector(turning.map(|row| Vector::from(row).dot(twist).raw()));
            gain = gain.limited();
        }
        gain.linear = masked(gain.linear, freedom);
        let drag = [body.linear_damping, body.angular_damping].map(|rate| match rate.raw() {
            0 => 0,
            _ => ONE - (-rate * seconds).exp().raw(),
        });
        Inertia { mass: body.mass.raw(), freedom, turning, reach: self.reach, gain, drag }
    }

    pub(super) fn advance(&mut self, travel: &Travel) {
        self.moved = travel.moved.linear;
        let before = self.center;
        if travel.moved.angular != V::ZERO {
            self.at.rotation =
                renormalized(renormalized(compose(travel.rotation, self.at.rotation)));
            self.center = self.turned_center();
        }
        self.at.position += (self.moved + before - self.center).into();
    }

    fn turned_center(&self) -> V {
        if self.spread.center == V::ZERO {
            V::ZERO
        } else {
            rotate(self.at.rotation, self.spread.center)
        }
    }

    /// Copies the components. Returns an error that is only about speed, having dealt with it.
    fn read(
        &mut self,
        view: &View<'_>,
        geometry: &Geometry,
        entity: Entity,
    ) -> Result<(), RangeError> {
        let (collider, body) = (view.get::<Collider>(entity), view.get::<Body>(entity));
        let lack = || RangeError::new(Limit::POSITION, "position", "it has no transform");
        let transform = view.get::<Transform>(entity).ok_or_else(lack)?;
        let checked = check_body(geometry, transform, collider, body);
        if checked.as_ref().is_err_and(|error| error.limit != Limit::SPEED) {
            return checked;
        }
        let known = std::mem::replace(&mut self.collider, collider.copied().unwrap_or_default());
        if known.shape != self.collider.shape || self.reach == 0 {
            let extent = geometry.extent(&self.collider.shape);
            self.spread = MassDistribution::of(geometry, &self.collider.shape);
            self.inner = extent.inner.raw();
            self.reach = extent.outer.raw() + self.spread.center.length();
        }
        self.body = body.copied().unwrap_or(Body { kind: BodyKind::FIXED, ..Body::default() });
        (self.entity, self.has_collider, self.has_body) =
            (entity, collider.is_some(), body.is_some());
        self.at = transform.into();
        if (self.at.rotation.dot(self.at.rotation) - Fixed::ONE).abs().raw() > 64 {
            self.at.rotation = self.at.rotation.normalized();
        }
        self.center = self.turned_center();
        if checked.is_err() {
            self.set_velocity(self.velocity().limited());
        }
        checked
    }
}

/// Why the entity's collider or body is out of range, if it is.
pub(super) fn fault(view: &View<'_>, geometry: &Geometry, entity: Entity) -> Option<RangeError> {
    Object::default().read(view, geometry, entity).err()
}

/// Every entity that has a collider or a body, with its seal, the hash of its components.
#[derive(Default)]
pub(super) struct Census {
    pub(super) seals: Vec<Seal>,
}

#[derive(Clone, Copy)]
pub(super) struct Seal {
    pub(super) entity: Entity,
    /// The hash of the components that physics never writes.
    base: u64,
    whole: u64,
}

impl Seal {
    #[inline]
    fn with(self, transform: Option<&Transform>, body: Option<&Body>) -> u64 {
        sealed(sealed(self.base, transform), body) | 1
    }
}

impl Census {
    /// Returns the sum of the seals. A new `salt` changes them all.
    pub(super) fn take(&mut self, view: &View<'_>, salt: u64) -> u64 {
        let seal = |entity: Entity, collider: Option<&Collider>, body| {
            let base = sealed(salt ^ bytemuck::cast::<_, u64>(entity), collider);
            let seal = Seal { entity, base, whole: 0 };
            Seal { whole: seal.with(view.get(entity), body), ..seal }
        };
        self.seals.clear();
        let (mut bodies, seals) = (view.iter::<&Body>().peekable(), &mut self.seals);
        for (entity, collider) in view.iter::<&Collider>() {
            while let Some((bare, body)) = bodies.next_if(|it| it.0 < entity) {
                seals.push(seal(bare, None, Some(body)));
            }
            let body = bodies.next_if(|it| it.0 == entity).map(|it| it.1);
            seals.push(seal(entity, Some(collider), body));
        }
        seals.extend(bodies.map(|(bare, body)| seal(bare, None, Some(body))));
        seals.iter().fold(0, |sum, seal| sum.wrapping_add(seal.whole))
    }
}

/// Those that are in range, by ascending entity.
#[derive(Default)]
pub(super) struct Objects {
    pub(super) all: Vec<Object>,
    /// For each entity index, its place in `all`. It may be out of date.
    places: Vec<u32>,
}

impl Objects {
    #[inline]
    pub(super) fn place(&self, entity: Entity) -> Option<usize> {
        let place = *self.places.get(entity.index() as usize)? as usize;
        (self.all.get(place)?.entity == entity).then_some(place)
    }

    /// The place of an entity index that is known to be an object's.
    #[inline]
    pub(super) fn place_of_index(&self, index: u32) -> usize {
        self.places[index as usize] as usize
    }

    pub(super) fn load(
        &mut self,
        tick: &mut Tick<'_>,
        census: &Census,
        geometry: &Geometry,
        pace: &Pace,
    ) {
        let mut count = 0;
        for &Seal { entity, whole: seal, .. } in &census.seals {
            if count == self.all.len() {
                self.all.push(Object::default());
            }
            let (object, activity) = (&mut self.all[count], tick.get::<Activity>(entity).copied());
            object.activity = activity.unwrap_or_default();
            object.is_disturbed = object.activity.seal != seal;
            if object.seal != seal || object.entity != entity || object.is_disturbed {
                (object.seal, object.is_at_rest) = (0, false);
                if let Err(RangeError { limit, .. }) = object.read(tick, geometry, entity) {
                    if object.is_disturbed || object.is_awake() {
                        tick.emit(entity, OutOfRange { limit });
                    }
                    if limit != Limit::SPEED {
                        tick.add(
                            entity,
                            Activity { seal, is_asleep: Bool::TRUE, ..Activity::default() },
                        );
                        continue;
                    }
                }
            }
            if !object.is_disturbed && !object.is_awake() && !object.is_at_rest {
                object.look_ahead(geometry, pace);
                (object.seal, object.is_at_rest) = (seal, true);
            }
            (object.is_stale, object.moved) = (false, V::ZERO);
            let index = entity.index() as usize;
            self.places.resize(self.places.len().max(index + 1), 0);
            self.places[index] = count as u32;
            count += 1;
        }
        self.all.truncate(count);
    }

    /// Writes back what has been awake. Returns by how much the sum of the seals has changed.
    pub(super) fn store(&mut self, tick: &mut Tick<'_>, census: &Census) -> u64 {
        let (mut change, mut seals) = (0_u64, census.seals.iter());
        for object in self.all.iter_mut().filter(|object| object.is_stale) {
            let Object { entity, at, .. } = *object;
            (object.body.force, object.body.torque) = (Vector::ZERO, Vector::ZERO);
            if let Some(body) = tick.get_mut::<Body>(entity) {
                *body = object.body;
            }
            let Some(before) = seals.find(|it| it.entity == entity) else { continue };
            let Some(transform) = tick.get_mut::<Transform>(entity) else { continue };
            if object.body.kind != BodyKind::FIXED {
                (transform.position, transform.rotation) = (at.position, at.rotation);
            }
            let seal = before.with(Some(transform), object.has_body.then_some(&object.body));
            change = change.wrapping_add(seal).wrapping_sub(before.whole);
            tick.add(entity, Activity { seal, ..object.activity });
            // Only its position can have left its range, so it need not be read again.
            let is_in_range = V::from(at.position).largest() <= MAX_POSITION.raw();
            (object.seal, object.is_at_rest) = (if is_in_range { seal } else { 0 }, false);
        }
        change
    }
}
