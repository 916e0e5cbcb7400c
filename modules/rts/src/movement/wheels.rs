//! Units that need time to change their speed, or room to turn.
//!
//! Before the crowd's step, what such a unit wants is cut down to what it can do in one tick.
//! Others and walls can still stop it short or nudge it sideways, and it then steers that way.

use samestep_core::math::{Fixed, Quaternion, Transform, Vector, Vector2};
use samestep_core::{Audience, Builder, Entity, Tick, View, fx, record};

use super::journey::Journey;
use super::{Diverted, Mover};
use crate::crowd::Agent;
use crate::ground::Ground;
use crate::limits::{MAX_SPEED, within_world};
use crate::map::MovementClass;
use crate::units::class_of;

/// Within so many metres of its place a unit creeps there, whichever way it faces.
const PARKING: Fixed = fx!(0.3);
/// The share of its top speed with which it presses on when it is held back, and so can still turn.
const PRESSING: Fixed = fx!(0.25);
/// The share of its top speed at which it reverses, or takes a sharp turn.
const CAREFUL: Fixed = fx!(0.5);
/// How much a sideways nudge counts, beside where it wants to go.
const SWERVING: Fixed = fx!(8);
/// Angles in radians: less is straight ahead, and more is a sharp turn.
const ALIGNED: Fixed = fx!(0.2);
const SHARP: Fixed = fx!(0.8);
/// For a smaller turn than this, a unit needs no room.
const SLIGHT: Fixed = fx!(0.4);
/// A unit that has turned so far without facing its goal is circling it.
const CIRCLING: Fixed = fx!(5);

record! {
    /// What the wheels of a unit that is under way are doing.
    struct Wheels = "rts.wheels" {
        /// How they would move it if nothing were in the way.
        velocity: Vector2,
        /// How fast it was nudged to its left.
        slip: Fixed,
        /// Radians turned since it last faced its goal.
        turned: Fixed,
    }
}

pub(super) fn install(game: &mut Builder) {
    game.component::<Wheels>();
    game.present::<Wheels>(Audience::Private);
}

pub(super) fn has_wheels(class: &MovementClass) -> bool {
    class.acceleration > Fixed::ZERO || class.turning_radius > Fixed::ZERO
}

/// Whether a unit can turn where it stands. A parallel system must look up `Mobility`.
pub(crate) fn pivots(view: &View<'_>, unit: Entity) -> bool {
    class_of(view, unit).is_none_or(|class| class.turning_radius == Fixed::ZERO)
}

/// One unit's driving in one tick.
pub(super) struct Drive {
    pub(super) unit: Entity,
    wheels: Wheels,
    top_speed: Fixed,
    /// Where it will face, unless it turns as other units do.
    heading: Option<Vector2>,
}

impl Drive {
    /// Cuts down what `agent` wants to what the unit can do. `None` if the unit is at rest.
    pub(super) fn new(
        view: &View<'_>,
        unit: Entity,
        agent: &Agent,
        ground: Option<&Ground>,
    ) -> Option<Self> {
        let (class, at) = (class_of(view, unit)?, view.get::<Transform>(unit)?);
        let (turn_rate, top_speed) = (view.get::<Mover>(unit)?.turn_rate, agent.top_speed);
        let mut wheels = match view.get::<Wheels>(unit) {
            Some(&wheels) => wheels,
            None if agent.wanted_velocity == Vector2::ZERO => return None,
            None => Wheels::default(),
        };
        wheels.velocity = wheels.velocity.clamp_length(MAX_SPEED);
        let journey = view.get::<Journey>(unit).filter(|_| !view.has::<Diverted>(unit));
        let left = journey.map(|journey| within_world(journey.place) - agent.position);
        let mut wanted = agent.wanted_velocity.clamp_length(top_speed);
        let mut change = MAX_SPEED + MAX_SPEED;
        if class.acceleration > Fixed::ZERO {
            change = class.acceleration * view.dt();
            // It plans to brake at half of what it can, which leaves some for steering.
            let stoppable = left.map(|left| (class.acceleration * left.length()).sqrt());
            wanted = stoppable.map_or(wanted, |speed| wanted.clamp_length(speed));
        }
        let steers = class.turning_radius > Fixed::ZERO && turn_rate > Fixed::ZERO;
        let ahead = Vector::new(Fixed::ONE, Fixed::ZERO, Fixed::ZERO);
        let forward = at.rotation.rotate(ahead);
        let forward = if forward.xy() == Vector2::ZERO { ahead } else { forward };
        let mut heading = steers.then(|| forward.xy().normalized());
        let is_parking = left.is_some_and(|left| left.is_within(Vector2::ZERO, PARKING));
        match heading.as_mut().filter(|_| !is_parking && wanted != Vector2::ZERO) {
            Some(heading) => {
                let limits = Limits { class, top_speed, change, turn_rate, dt: view.dt() };
                if ground.is_some_and(|it| is_cramped(it, agent, *heading, class.turning_radius)) {
                    wheels.crawl(heading, wanted, agent.radius, &limits);
                } else {
                    wheels.steer(heading, wanted, left, &limits);
                }
            }
            None => wheels.velocity = wheels.velocity.move_towards(wanted, change),
        }
        Some(Self { unit, wheels, top_speed, heading })
    }

    pub(super) fn velocity(&self) -> Vector2 {
        self.wheels.velocity
    }

    /// Notes how the unit did move, and undoes any turn that it cannot make.
    pub(super) fn finish(&self, tick: &mut Tick<'_>) {
        let Self { unit, mut wheels, top_speed, heading } = *self;
        let Some(&Mover { velocity, wanted_velocity, .. }) = tick.get(unit) else { return };
        let (speed, direction) = (wheels.velocity.length(), wheels.velocity.normalized());
        let made = velocity.dot(direction).max(Fixed::ZERO);
        wheels.velocity = wheels.velocity.clamp_length(made + top_speed * PRESSING);
        if let Some((heading, at)) = heading.zip(tick.get_mut::<Transform>(unit)) {
            wheels.slip = heading.cross(velocity);
            let up = Vector::new(Fixed::ZERO, Fixed::ZERO, Fixed::ONE);
            at.rotation = Quaternion::from_axis_angle(up, heading.y.atan2(heading.x));
        }
        // Turning round, or gathering speed, is no jam. But one that manoeuvred among its group's
        // places would scatter those who have arrived, so there it soon settles.
        let position = tick.get::<Transform>(unit).map(|at| at.position.xy()).unwrap_or_default();
        if let Some(journey) = tick.get_mut::<Journey>(unit).filter(|_| made + made > speed)
            && (wheels.turned == Fixed::ZERO
                || journey.place == journey.goal
                || !position
                    .is_within(journey.goal, Fixed::from_int(i32::from(journey.spread) + 2)))
        {
            journey.stalled = journey.stalled.saturating_sub(2);
        }
        if speed == Fixed::ZERO && wanted_velocity == Vector2::ZERO {
            tick.remove::<Wheels>(unit);
        } else {
            tick.add(unit, wheels);
        }
    }
}

fn angle_between(heading: Vector2, way: Vector2) -> Fixed {
    heading.cross(way).atan2(heading.dot(way))
}

/// Whether a wall is in the way of the turn that would bring an agent to face where it wants to go.
fn is_cramped(ground: &Ground, agent: &Agent, heading: Vector2, turning_radius: Fixed) -> bool {
    let angle = angle_between(heading, agent.wanted_velocity);
    let side = if angle < Fixed::ZERO { -turning_radius } else { turning_radius };
    let inward = heading.perpendicular() * side;
    let along = |quarters: i32| agent.position + inward - inward.rotated(angle * quarters / 4);
    angle.abs() > SLIGHT && (1..=4).any(|quarters| !ground.fits(along(quarters), agent.radius))
}

struct Limits<'a> {
    class: &'a MovementClass,
    top_speed: Fixed,
    /// By how much the speed can change in this tick.
    change: Fixed,
    turn_rate: Fixed,
    dt: Fixed,
}

impl Wheels {
    /// Stands in for shunting to and fro, which would lose the way through a narrow gap.
    fn crawl(
        &mut self,
        heading: &mut Vector2,
        wanted: Vector2,
        radius: Fixed,
        limits: &Limits<'_>,
    ) {
        let pace = limits.top_speed * PRESSING;
        let most = (pace / radius).min(limits.turn_rate) * limits.dt;
        *heading = heading.rotated(angle_between(*heading, wanted).clamp(-most, most));
        self.velocity = self.velocity.move_towards(wanted.clamp_length(pace), limits.change);
        self.turned = Fixed::ZERO;
    }

    /// `left` is the way to its place.
    fn steer(
        &mut self,
        heading: &mut Vector2,
        wanted: Vector2,
        left: Option<Vector2>,
        &Limits { class, top_speed, change, turn_rate, dt }: &Limits<'_>,
    ) {
        let (speed, radius) = (self.velocity.dot(*heading), class.turning_radius);
        let (pace, is_reversing) = (wanted.length(), speed < Fixed::ZERO);
        let angle = angle_between(*heading, wanted);
        let swerve = (self.slip.clamp(-MAX_SPEED, MAX_SPEED) * SWERVING).clamp(-pace, pace);
        let steering = angle_between(*heading, wanted + heading.perpendicular() * swerve);
        // A place inside its turning circle can be faced only by backing away on the other lock.
        let is_inside = |left: Vector2| {
            let diameter = radius * if is_reversing { fx!(2.6) } else { fx!(2.05) };
            left.is_within(Vector2::ZERO, diameter)
                && left.dot(left) < diameter * heading.cross(left).abs()
                && left.cross(wanted).abs() * fx!(4) < left.dot(wanted)
        };
        let goal = if self.turned > CIRCLING || left.is_some_and(is_inside) {
            -pace.min(top_speed * CAREFUL)
        } else if angle.abs() > SHARP {
            pace.min(top_speed * CAREFUL)
        } else {
            pace
        };
        let speed = speed + (goal - speed).clamp(-change, change);
        let most = (speed.abs() / radius.max(fx!(0.001))).min(turn_rate) * dt;
        let turn = if angle.abs() > SHARP { angle } else { steering }.clamp(-most, most);
        self.turned = if angle.abs() < ALIGNED { Fixed::ZERO } else { self.turned + turn.abs() };
        *heading = *heading * turn.cos() + heading.perpendicular() * turn.sin();
        self.velocity = *heading * speed;
    }
}
