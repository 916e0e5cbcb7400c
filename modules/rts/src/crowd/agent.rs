//! An agent as its owner has it, and in the narrow form that a step reads.

use samestep_core::math::{Fixed, Vector2};

use super::grid::Disc;
use super::role::Role;
use super::scale::{BASE_RATE, Gains};
use crate::limits::{MAX_COORDINATE, MAX_RADIUS, MAX_SPEED, MIN_RADIUS, within_world};

/// One member of a [`Crowd`](super::Crowd). Lengths are in metres and speeds in metres a second.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Agent {
    /// Its centre, which a step keeps within 8,192 m of the origin on each axis.
    pub position: Vector2,
    /// How it moved in the last step.
    pub velocity: Vector2,
    /// How it would move if it were alone. Shortened to its top speed.
    pub wanted_velocity: Vector2,
    /// Taken as 0.1 m if less and 16 m if more.
    pub radius: Fixed,
    /// Never exceeded, and taken as 250 if more. Nothing moves an agent whose top speed is zero.
    pub top_speed: Fixed,
}

impl Agent {
    /// An agent at rest.
    pub fn new(position: Vector2, radius: Fixed, top_speed: Fixed) -> Self {
        Self { position, radius, top_speed, ..Self::default() }
    }
}

/// An agent and its role. Speeds are in 2^-20 m a step.
#[derive(Clone, Copy, Default)]
// A step reads these in an order of its own, so none may straddle two cache lines.
#[repr(C, align(32))]
pub(crate) struct PackedAgent {
    pub(super) disc: Disc,
    /// Its top speed, above a byte of [`Role::standing`].
    speed_and_role: u32,
    pub(super) velocity: [i32; 2],
    pub(super) wanted: [i32; 2],
}

impl PackedAgent {
    #[inline(always)]
    pub(super) fn top_speed(&self) -> i32 {
        (self.speed_and_role >> 8) as i32
    }

    #[inline(always)]
    pub(super) fn standing(&self) -> i16 {
        (self.speed_and_role & 0xff) as i16
    }
}

/// How a tick is split into steps. It converts between metres a second and 2^-20 m a step.
#[derive(Clone, Copy)]
pub(crate) struct StepRate {
    pub(crate) steps_per_tick: u32,
    pub(super) gains: Gains,
    per_second: u32,
    /// A step's duration in 2^-32 s, rounded down.
    duration: i64,
}

impl StepRate {
    pub(crate) fn new(tick_rate: u32) -> Self {
        let steps_per_tick = BASE_RATE.div_ceil(tick_rate.max(1));
        let per_second = tick_rate.max(1) * steps_per_tick;
        let (gains, duration) = (Gains::new(per_second), (1 << 32) / i64::from(per_second));
        Self { steps_per_tick, gains, per_second, duration }
    }

    #[inline(always)]
    pub(crate) fn pack(&self, agent: &Agent, role: Role) -> PackedAgent {
        let narrow =
            |value: Fixed| (value.clamp(-MAX_COORDINATE, MAX_COORDINATE).raw() >> 16) as i32;
        let radius = (agent.radius.clamp(MIN_RADIUS, MAX_RADIUS).raw() >> 16) as i32;
        let at = [narrow(agent.position.x), narrow(agent.position.y)];
        PackedAgent {
            disc: Disc::new(at, role.girth(radius), role.layer),
            speed_and_role: (self.top_speed(agent.top_speed) as u32) << 8 | role.standing() as u32,
            velocity: self.per_step(agent.velocity),
            wanted: self.per_step(agent.wanted_velocity),
        }
    }

    /// Moves an agent by what is left of its [movement](super::Crowd::movement) after any walls.
    #[inline(always)]
    pub(crate) fn advance(&self, agent: &mut Agent, mut movement: Vector2) {
        // One that wants to stand ignores faint pushes, or a crowd would never come to rest.
        if agent.wanted_velocity == Vector2::ZERO {
            let faint =
                (i64::from(self.top_speed(agent.top_speed)) * i64::from(self.gains.drive)) >> 8;
            // Less still turns it round, or it could rattle between its neighbours for ever.
            let turn = movement.dot(agent.velocity);
            let least = if turn < Fixed::ZERO { 4 * faint } else { faint };
            if movement.x.raw().abs() + movement.y.raw().abs() < least {
                movement = Vector2::ZERO;
            } else if turn <= Fixed::ZERO {
                movement /= Fixed::from_int(2);
            }
        }
        let per_second = |part: Fixed| Fixed::from_raw(part.raw() * i64::from(self.per_second));
        agent.position = within_world(agent.position + movement);
        agent.velocity = Vector2::new(per_second(movement.x), per_second(movement.y));
    }

    /// Two units less than `speed`, which rounding can add.
    #[inline(always)]
    fn top_speed(&self, speed: Fixed) -> i32 {
        let speed = speed.raw().clamp(0, MAX_SPEED.raw()) >> 12;
        (((speed * self.duration) >> 32) as i32 - 2).max(0)
    }

    /// Gives back exactly what `advance` was given. A huge velocity keeps only its direction.
    #[inline(always)]
    fn per_step(&self, velocity: Vector2) -> [i32; 2] {
        let (x, y) = (velocity.x.raw(), velocity.y.raw());
        let biased = |part: i64| part.wrapping_add(1 << 42) as u64;
        let narrow = |part: i64| ((part * self.duration + (1 << 31)) >> 32) as i32;
        if biased(x) | biased(y) < 1 << 43 {
            return [narrow(x >> 12), narrow(y >> 12)];
        }
        let shift = 34 - (x.unsigned_abs() | y.unsigned_abs()).leading_zeros();
        [narrow(x >> shift), narrow(y >> shift)]
    }
}
