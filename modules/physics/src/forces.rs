//! Pushing bodies, and asking how they move.
//!
//! A call that changes a body wakes it, as any write does. A call for an entity that has no dynamic
//! body does nothing.

use samestep_core::math::{Transform, Vector};
use samestep_core::{Builder, Entity, Setting, Tick, View, fx};

use crate::body::{Body, BodyKind, Collider};
use crate::geometry::narrow::V;
use crate::geometry::{Geometry, Placement, Shape};
use crate::solver::algebra::{axes, inverse, turned};

const GRAVITY: [&str; 3] =
    ["sim.physics.gravity_x", "sim.physics.gravity_y", "sim.physics.gravity_z"];

pub(crate) fn install(game: &mut Builder) {
    for (id, default) in GRAVITY.into_iter().zip([fx!(0), fx!(0), fx!(-9.81)]) {
        game.setting(id, default, fx!(-1000)..=fx!(1000), "Gravity along this axis, in m/s²");
    }
}

/// The game's gravity, in m/s².
pub fn gravity(view: &View<'_>) -> Vector {
    let [x, y, z] = GRAVITY.map(|id| view.setting(Setting::new(id)));
    Vector::new(x, y, z)
}

/// A body's mass distribution, per kilogram and in its own axes.
#[derive(Clone, Copy, Default)]
pub(crate) struct MassDistribution {
    pub(crate) center: V,
    inertia: [V; 3],
    inverse: [V; 3],
}

impl MassDistribution {
    pub(crate) fn of(geometry: &Geometry, shape: &Shape) -> Self {
        if shape.is_static_only() {
            return Self::default();
        }
        let mass = geometry.mass(shape);
        let [mut x, mut y, mut z] = mass.inertia.map(V::from);
        // This keeps a needle from spinning up without bound about its length.
        let least = ((x.x + y.y + z.z) >> 13).max(1);
        (x.x, y.y, z.z) = (x.x + least, y.y + least, z.z + least);
        let inertia = [x, y, z];
        Self { center: mass.center.into(), inertia, inverse: inverse(inertia, [true; 3]) }
    }

    /// The inverse inertia in the world's axes, about those that are not locked.
    pub(crate) fn turning(&self, body: &Body, at: &Placement) -> [V; 3] {
        match body.lock_rotation.map(|lock| !lock.get()) {
            [true, true, true] => turned(&self.inverse, &axes(at.rotation)),
            [false, false, false] => [V::ZERO; 3],
            is_free => inverse(turned(&self.inertia, &axes(at.rotation)), is_free),
        }
    }
}

/// A body without a valid collider turns as the default sphere does.
fn spread(view: &View<'_>, entity: Entity) -> (MassDistribution, Placement) {
    let geometry = Geometry::of(view);
    let shape = view.get::<Collider>(entity).map(|collider| collider.shape);
    let shape = shape.filter(|shape| geometry.check(shape).is_ok()).unwrap_or_default();
    let at = view.get::<Transform>(entity).copied().unwrap_or_default();
    (MassDistribution::of(&geometry, &shape), Placement::new(at.position, at.rotation.normalized()))
}

/// From the centre of mass to `point`.
fn arm(view: &View<'_>, entity: Entity, point: Vector) -> Vector {
    let (spread, at) = spread(view, entity);
    point - at.position - at.rotation.rotate(spread.center.into())
}

fn change(tick: &mut Tick<'_>, entity: Entity, change: impl FnOnce(&mut Body)) {
    if let Some(body) = tick.get_mut::<Body>(entity).filter(|it| it.kind == BodyKind::DYNAMIC) {
        change(body);
    }
}

/// Where an entity's centre of mass is in the world.
pub fn center_of_mass(view: &View<'_>, entity: Entity) -> Vector {
    -arm(view, entity, Vector::ZERO)
}

/// The velocity of the part of a body that is at `point`; zero if it is static.
pub fn velocity_at(view: &View<'_>, entity: Entity, point: Vector) -> Vector {
    match view.get::<Body>(entity).filter(|body| body.kind != BodyKind::FIXED) {
        Some(body) if body.angular_velocity == Vector::ZERO => body.velocity,
        Some(body) => body.velocity + body.angular_velocity.cross(arm(view, entity, point)),
        None => Vector::ZERO,
    }
}

/// Applies an impulse at a body's centre of mass, in newton seconds.
pub fn apply_impulse(tick: &mut Tick<'_>, entity: Entity, impulse: Vector) {
    change(tick, entity, |body| {
        let free = body.lock_position.map(|lock| i32::from(!lock.get()));
        let Vector { x, y, z } = impulse / body.mass;
        body.velocity += Vector::new(x * free[0], y * free[1], z * free[2]);
    });
}

/// Applies an angular impulse, in newton metre seconds about the world's axes.
pub fn apply_angular_impulse(tick: &mut Tick<'_>, entity: Entity, impulse: Vector) {
    let (spread, at) = spread(tick, entity);
    change(tick, entity, |body| {
        let [x, y, z] =
            spread.turning(body, &at).map(|row| Vector::from(row).dot(impulse / body.mass));
        body.angular_velocity += Vector::new(x, y, z);
    });
}

/// Applies an impulse at a point in world space.
pub fn apply_impulse_at(tick: &mut Tick<'_>, entity: Entity, impulse: Vector, point: Vector) {
    apply_angular_impulse(tick, entity, arm(tick, entity, point).cross(impulse));
    apply_impulse(tick, entity, impulse);
}

/// Adds to a body's `force` and `torque` a force that acts at a point in the world.
pub fn apply_force_at(tick: &mut Tick<'_>, entity: Entity, force: Vector, point: Vector) {
    let torque = arm(tick, entity, point).cross(force);
    change(tick, entity, |body| {
        (body.force, body.torque) = (body.force + force, body.torque + torque)
    });
}

/// Sets the velocities that take a body to `target` in one tick. A kinematic body that is moved
/// this way carries and pushes others. One that is moved by writing its transform does not.
///
/// The body keeps these velocities, so call this on every tick, even to hold it still.
pub fn move_to(tick: &mut Tick<'_>, entity: Entity, target: Placement) {
    let ((spread, at), rate) = (spread(tick, entity), tick.tick_rate() as i32);
    let (rotation, center) = (target.rotation.normalized(), Vector::from(spread.center));
    let way = target.position - at.position + rotation.rotate(center) - at.rotation.rotate(center);
    let (axis, angle) = (rotation * at.rotation.inverse()).to_axis_angle();
    if let Some(body) = tick.get_mut::<Body>(entity) {
        (body.velocity, body.angular_velocity) = (way * rate, axis * angle * rate);
    }
}
