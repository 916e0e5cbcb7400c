//! Fits the crowd's sizes, speeds and tick rate into 16-bit lanes.
//!
//! Outside the lanes, positions are in 2^-16 m and velocities in 2^-20 m a step. Inside them the
//! units follow the largest and the fastest agent, so that nothing overflows.

use super::grid::Class;
use crate::length::scale;

/// The step rate that the gains are stated for. Slower ticks are split into several steps.
pub(super) const BASE_RATE: u32 = 20;

// Gains, in thousandths.
/// The share of the way from its velocity to the wanted one that an agent goes in a step.
const DRIVE: i32 = 160;
/// How fast a gap may close, for its size.
const CLOSING: i32 = 44;
/// How much of a closing speed beyond that is removed.
const BRAKE: i32 = 740;
/// How much of it turns the agent aside.
const SIDESTEP: i32 = 120;
/// The same when it meets others who come the opposite way.
const PASSING: i32 = 560;
/// The same for an unguided agent in a press, where it meets none.
const LEANING: i32 = 80;
/// How hard overlapping agents push apart.
const PUSH: i32 = 186;

/// Gains for one step rate, in 65536ths, such that crowds act alike at every rate.
#[derive(Clone, Copy)]
pub(super) struct Gains {
    pub(super) drive: i32,
    pub(super) brake: i32,
    pub(super) sidestep: i32,
    pub(super) passing: i32,
    pub(super) leaning: i32,
    closing: i32,
    push: i32,
}

impl Gains {
    pub(super) fn new(step_rate: u32) -> Self {
        let per_step = |gain: i32| (gain as u32 * BASE_RATE / step_rate) as i32;
        let convert = |thousandths: i32| per_step(thousandths * 65536 / 1000);
        Self {
            drive: convert(DRIVE),
            brake: convert(BRAKE),
            sidestep: convert(SIDESTEP),
            passing: convert(PASSING),
            leaning: convert(LEANING),
            closing: convert(CLOSING),
            push: per_step(convert(PUSH)),
        }
    }
}

/// The bits that positions and velocities lose on their way into lanes.
#[derive(Clone, Copy)]
pub(super) struct Shifts {
    pub(super) position: u32,
    pub(super) velocity: u32,
    /// The furthest that any agent goes in a step, in 2^-16 m.
    travel: i32,
}

impl Shifts {
    pub(super) fn new(classes: &[Class], top_speed: i32, gains: Gains) -> Self {
        let contact = classes.iter().map(|class| 2 * class.largest_radius).fold(1 << 15, i32::max);
        // Well above the closing speed that the widest gap allows, which lanes must also hold.
        let allowed_closing = scale(48 * contact, gains.closing).max(1 << 13);
        let shift_to = |value: i32, bits: u32| (value - 1).ilog2() + 1 - bits;
        Self {
            // Candidates are at most six of these spans apart, so differences never wrap.
            position: shift_to(contact.max(top_speed >> 4), 12),
            velocity: shift_to(top_speed.max(allowed_closing), 13),
            travel: top_speed >> 4,
        }
    }
}

/// How an agent of one size class reacts to neighbours of one size class.
///
/// Offsets are magnified until the largest contact distance of such a pair is nearly 2^14.
#[derive(Clone, Copy)]
pub(super) struct Pairing {
    /// Twice that contact distance: nothing further away matters. In 2^-16 m.
    pub(super) reach: i32,
    pub(super) lane_reach: i16,
    pub(super) lane_radius: i16,
    pub(super) magnify: i16,
    pub(super) reach_squared: i16,
    /// By how much less than that the square of a distance is, within which two may push in a step.
    pub(super) pushing_nearness: i16,
    pub(super) closing: i16,
    /// Each of these turns a sum over lanes into a velocity or a share, in 2^-24.
    pub(super) steering: i32,
    pub(super) pushing: i32,
    pub(super) crowding: i32,
}

impl Pairing {
    pub(super) fn new(own: &Class, other: &Class, shifts: Shifts, gains: Gains) -> Self {
        let contact = own.largest_radius + other.largest_radius;
        let lane_contact = i64::from(contact >> shifts.position);
        let magnify = 16383 / lane_contact;
        let magnified = lane_contact * magnify;
        let squared = (magnified * magnified) >> 16;
        let contact_as_velocity = i64::from(contact) << 4;
        let closing =
            i64::from(gains.closing) * (contact_as_velocity >> shifts.velocity) * magnified
                / squared;
        // The smaller of a pair gives way more. An equal share is 256.
        let share = 512 * i64::from(other.largest_radius) / i64::from(contact);
        // In 256ths of the contact distance. Agents push each other within 1.1 of that.
        let pushing_reach = (282 + 512 * i64::from(shifts.travel) / i64::from(contact)).min(512);
        Self {
            reach: 2 * contact,
            lane_reach: 2 * lane_contact as i16,
            lane_radius: (own.largest_radius >> shifts.position) as i16,
            magnify: magnify as i16,
            reach_squared: 4 * squared as i16,
            pushing_nearness: (4 * squared - ((squared * pushing_reach.pow(2)) >> 16)) as i16,
            closing: (closing >> 16) as i16,
            steering: ((share << (29 + shifts.velocity)) / (squared * squared)) as i32,
            pushing: (share * i64::from(gains.push) * contact_as_velocity / (squared * magnified))
                as i32,
            crowding: ((share << 32) / squared) as i32,
        }
    }
}
