//! A contact's part in an [impact](crate::solver::impacts).

use std::array::from_fn;

use super::{CLOSED, ContactRows};
use crate::geometry::narrow::{ONE, V, div};
use crate::solver::algebra::{dot, mul};
use crate::solver::motion::{Motion, Pace, Travel};

impl ContactRows {
    pub(in crate::solver) fn bodies(&self) -> [usize; 2] {
        self.bodies.map(|body| body as usize)
    }

    fn point_speeds(&self, velocities: &[Motion]) -> [i64; 4] {
        let [a, b] = self.bodies();
        self.speeds::<4>(&velocities[a], &velocities[b])
    }

    pub(in crate::solver) fn measure_gaps(&mut self, travels: &[Travel]) {
        let [a, b] = self.bodies();
        let moved = self.speeds::<4>(&travels[a].moved, &travels[b].moved);
        for (point, moved) in moved.into_iter().enumerate().take(self.count) {
            self.gaps[point] = self.first_gaps[point].wrapping_add(moved);
        }
    }

    /// The share of a substep after which a point first closes faster than `least`, and its speed.
    /// `fall` is what the first body gains on the second in a substep.
    pub(in crate::solver) fn next_strike(
        &self,
        velocities: &[Motion],
        fall: V,
        least: i64,
        pace: &Pace,
    ) -> Option<(i64, i64)> {
        let (speeds, fall) = (self.point_speeds(velocities), dot(self.normal, fall));
        let strike = |point: usize| {
            let speed = speeds[point].wrapping_neg();
            let needed = self.gaps[point].max(0).saturating_mul(pace.substep_rate);
            // Relaxing would stop a point that ends the substep all but closed.
            let reach = speed.saturating_add(fall.max(0) + 2 * CLOSED * pace.substep_rate);
            (speed >= least && needed < reach).then(|| {
                let when = div(needed, speed.saturating_add(fall / 2).max(least)).min(ONE);
                (when, speed.saturating_add(mul(fall, when)))
            })
        };
        (0..self.count).filter_map(strike).min()
    }

    pub(in crate::solver) fn note_strike(&mut self, speed: i64) {
        self.approach[0] = self.approach[0].max(speed);
    }

    /// A copy without impulses, in which only the points that are closed after `seconds` can push.
    /// Also says whether there are any. If it `is_struck`, its nearest point counts as closed.
    pub(in crate::solver) fn for_impact(
        &self,
        velocities: &[Motion],
        seconds: i64,
        is_struck: bool,
    ) -> (Self, bool) {
        let speeds = self.point_speeds(velocities);
        let gaps: [i64; 4] = from_fn(|it| self.gaps[it].wrapping_add(mul(speeds[it], seconds)));
        let nearest = gaps[..self.count].iter().fold(i64::MAX, |least, &gap| least.min(gap));
        let closed = if is_struck { nearest.max(0) } else { 0 }.saturating_add(8 * CLOSED);
        let masses =
            from_fn(|it| if it < self.count && gaps[it] <= closed { self.masses[it] } else { 0 });
        let friction = self.friction.idle();
        (Self { masses, impulses: [0; 4], friction, ..*self }, masses != [0; 4])
    }

    /// Keeps its points from closing. Returns the largest change of an impulse.
    pub(in crate::solver) fn stop(&mut self, velocities: &mut [Motion]) -> i64 {
        let before = self.impulses;
        unrolled!(self.stop_points(velocities));
        self.apply_friction(velocities);
        (0..4).map(|it| self.impulses[it].wrapping_sub(before[it]).wrapping_abs()).fold(0, i64::max)
    }

    fn stop_points<const N: usize>(&mut self, velocities: &mut [Motion]) {
        let Some([a, b]) = self.pair(velocities) else { return };
        self.balance::<N>(a, b, |rows, point, speed, _| {
            mul(rows.masses[point], speed.wrapping_neg())
        });
    }

    /// Applies a share of its impulses again, for restitution.
    pub(in crate::solver) fn rebound(&mut self, velocities: &mut [Motion], share: i64) {
        let Some([a, b]) = self.pair(velocities) else { return };
        let added = self.impulses.map(|impulse| mul(impulse, share));
        self.push::<4>(a, b, &added);
        self.impulses = from_fn(|point| self.impulses[point].wrapping_add(added[point]));
    }

    pub(in crate::solver) fn apply_friction(&mut self, velocities: &mut [Motion]) {
        unrolled!(self.apply_friction_points(velocities));
    }

    fn apply_friction_points<const N: usize>(&mut self, velocities: &mut [Motion]) {
        let Some([a, b]) = self.pair(velocities) else { return };
        self.friction.solve::<N>(a, b, self.normal, &self.mobility, &self.impulses);
    }
}
