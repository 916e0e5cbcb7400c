//! The rows of a contact: one for each point, and friction at their middle.

use std::array::from_fn;

use samestep_core::fx;

use super::algebra::{Sum, add_blend, cross, mass_of, mul, scale};
use super::friction::Friction;
use super::motion::{End, Inertia, Mobility, Motion, Pace, SolverManifold, Travel};
use crate::geometry::narrow::{ONE, V};

/// The speed at which overlapping bodies are pushed apart, at most.
const MAX_PUSH: i64 = fx!(3).raw();
/// A smaller gap counts as closed.
const CLOSED: i64 = ONE / 8192;
/// A larger change of impulse is an impact, whose points are balanced against each other at once.
const IMPACT: i64 = ONE / 64;
/// A stack of small bodies rocks until its changes count as impacts, so the threshold is lower for
/// them, down to this.
const LEAST_IMPACT: i64 = ONE / 16384;
const MAX_SWEEPS: usize = 12;

/// Fields that are used together lie together.
#[derive(Clone, Copy, Default)]
#[repr(C)]
pub(crate) struct ContactRows {
    /// How fast each point was closing when the step began, unless it rests.
    pub(crate) approach: [i64; 4],
    /// Whether it has pushed in this step.
    pub(crate) has_pushed: bool,
    bodies: [u32; 2],
    count: usize,
    /// The change of impulse that is an impact for bodies of this size.
    impact: u64,
    normal: V,
    mobility: Mobility,
    pub(crate) gaps: [i64; 4],
    pub(crate) impulses: [i64; 4],
    masses: [i64; 4],
    /// What a unit of impulse at one point adds to the speed at another.
    coupling: [[i64; 4]; 4],
    /// Each point's lever on the first body. The lever on the second is `shift` minus this.
    arms: [V; 4],
    shift: V,
    /// What a unit of impulse at each point adds to each body's angular velocity.
    spins: [[V; 4]; 2],
    first_gaps: [i64; 4],
    friction: Friction,
    pub(super) restitution: i64,
}

/// Runs the form of a method that is unrolled for the number of points.
macro_rules! unrolled {
    ($rows:ident.$method:ident($($argument:expr),*)) => {
        match $rows.count {
            1 => $rows.$method::<1>($($argument),*),
            2 => $rows.$method::<2>($($argument),*),
            3 => $rows.$method::<3>($($argument),*),
            _ => $rows.$method::<4>($($argument),*),
        }
    };
}

mod strikes;

impl ContactRows {
    /// Builds the rows, and adds what the last step's impulses do in a substep to `pushes`.
    pub(super) fn prepare(
        &mut self,
        patch: &SolverManifold,
        inertias: &[Inertia],
        velocities: &[Motion],
        pushes: &mut [Motion],
    ) {
        (self.bodies, self.count, self.restitution) =
            (patch.bodies, patch.count, patch.restitution);
        (self.gaps, self.first_gaps, self.impulses) = (patch.gaps, patch.gaps, patch.impulses);
        self.has_pushed = false;
        let [a, b] = patch.bodies.map(|body| &inertias[body as usize]);
        let (ends, lighter) = End::pair(a, b);
        self.impact = (mul(lighter.reach, lighter.reach) / 4).clamp(LEAST_IMPACT, IMPACT) as u64;
        unrolled!(self.build(patch, ends, velocities, pushes));
    }

    fn build<const N: usize>(
        &mut self,
        patch: &SolverManifold,
        ends: [End<'_>; 2],
        velocities: &[Motion],
        pushes: &mut [Motion],
    ) {
        let normal = patch.normal;
        (self.normal, self.mobility) = (normal, Mobility::new(ends));
        self.shift = cross(normal, patch.between);
        let linear = Sum::ZERO.plus_dot(normal, self.mobility.parted(normal));
        for point in 0..N {
            let arm = cross(normal, patch.points[point]);
            let (a, b) = (ends[0].spun(arm), ends[1].spun(self.shift - arm));
            (self.arms[point], self.spins[0][point], self.spins[1][point]) = (arm, a, b);
            let common = linear.plus_dot(self.shift, b);
            for other in 0..=point {
                let coupling = common.plus_dot(self.arms[other], a - b).round();
                (self.coupling[point][other], self.coupling[other][point]) = (coupling, coupling);
            }
            self.masses[point] = mass_of(self.coupling[point][point]);
        }
        self.approach = [0; 4];
        if self.impulses == [0; 4] {
            let [a, b] = self.bodies;
            let speeds = self.speeds::<N>(&velocities[a as usize], &velocities[b as usize]);
            self.approach.iter_mut().zip(speeds).for_each(|(it, speed)| *it = speed.wrapping_neg());
        }
        self.friction.build::<N>(patch, ends, &self.mobility);

        let Some([a, b]) = self.pair(pushes) else { return };
        self.push::<N>(a, b, &from_fn(|point| self.impulses[point]));
        self.friction.warm_start(a, b, &self.mobility);
    }

    /// Its two bodies, which always differ.
    #[inline(always)]
    fn pair<'a>(&self, all: &'a mut [Motion]) -> Option<[&'a mut Motion; 2]> {
        all.get_disjoint_mut([self.bodies[0] as usize, self.bodies[1] as usize]).ok()
    }

    #[inline(always)]
    fn speeds<const N: usize>(&self, a: &Motion, b: &Motion) -> [i64; N] {
        let linear = Sum::ZERO.plus_dot(self.normal, b.linear - a.linear);
        let (common, turn) = (linear.plus_dot(self.shift, b.angular), a.angular - b.angular);
        let mut speeds = [0; N];
        for (speed, &arm) in speeds.iter_mut().zip(&self.arms) {
            *speed = common.plus_dot(arm, turn).round();
        }
        speeds
    }

    // Kernels that are inlined into one another run out of registers.
    #[inline(never)]
    fn push<const N: usize>(&self, a: &mut Motion, b: &mut Motion, impulses: &[i64; N]) {
        add_blend(&mut a.angular, &self.spins[0], impulses);
        add_blend(&mut b.angular, &self.spins[1], impulses);
        let total = impulses.iter().fold(0, |sum: i64, &it| sum.wrapping_add(it));
        self.mobility.push(a, b, scale(self.normal, total));
    }

    /// Settles the points against each other. `change` is given a point, its speed and its impulse.
    /// Returns whether there was an impact.
    #[inline(always)]
    fn balance<const N: usize>(
        &mut self,
        a: &mut Motion,
        b: &mut Motion,
        change: impl Fn(&Self, usize, i64, i64) -> i64,
    ) -> bool {
        let (speeds, mut added) = (self.speeds::<N>(a, b), [0_i64; N]);
        let mut largest = 0;
        for point in 0..N {
            let coupled = (0..point)
                .fold(Sum::ZERO, |sum, other| sum.plus(self.coupling[point][other], added[other]));
            let (speed, impulse) =
                (speeds[point].wrapping_add(coupled.round()), self.impulses[point]);
            added[point] = change(self, point, speed, impulse).max(impulse.wrapping_neg());
            largest |= added[point].unsigned_abs();
        }
        let is_impact = largest >= self.impact;
        if is_impact && N > 1 {
            added = self.sweep(speeds, added, change);
        }
        for (impulse, added) in self.impulses.iter_mut().zip(added) {
            *impulse = impulse.wrapping_add(added);
        }
        if largest != 0 {
            self.push(a, b, &added);
        }
        is_impact
    }

    #[inline(never)]
    fn sweep<const N: usize>(
        &self,
        speeds: [i64; N],
        mut added: [i64; N],
        change: impl Fn(&Self, usize, i64, i64) -> i64,
    ) -> [i64; N] {
        for _ in 1..MAX_SWEEPS {
            let mut largest = 0;
            for point in 0..N {
                let coupled = (0..N).fold(Sum::ZERO, |sum, other| {
                    sum.plus(self.coupling[point][other], added[other])
                });
                let speed = speeds[point].wrapping_add(coupled.round());
                let impulse = self.impulses[point].wrapping_add(added[point]);
                let more = change(self, point, speed, impulse).max(impulse.wrapping_neg());
                added[point] = added[point].wrapping_add(more);
                largest |= more.unsigned_abs();
            }
            if largest < self.impact / 16 {
                break;
            }
        }
        added
    }

    /// Before the bodies move: keeps gaps from closing too far, and pushes overlaps apart.
    #[inline]
    pub(super) fn solve(&mut self, velocities: &mut [Motion], pace: &Pace) {
        unrolled!(self.solve_points(velocities, pace));
    }

    fn solve_points<const N: usize>(&mut self, velocities: &mut [Motion], pace: &Pace) {
        let Some([a, b]) = self.pair(velocities) else { return };
        let is_impact = self.balance::<N>(a, b, |rows, point, speed, impulse| {
            let (gap, mass) = (rows.gaps[point], rows.masses[point]);
            if gap > 0 {
                return mul(mass, gap.wrapping_mul(-pace.substep_rate).wrapping_sub(speed));
            }
            let bias = mul(gap, pace.contact.stiffness).max(-MAX_PUSH);
            pace.contact.change(mass, speed, bias, impulse)
        });
        self.has_pushed |= self.impulses != [0; 4];
        // Otherwise the last substep's friction, which has been applied again, is near enough.
        if is_impact {
            self.friction.solve::<N>(a, b, self.normal, &self.mobility, &self.impulses);
        }
    }

    /// After the bodies have moved: removes the speed that pushed them apart, and applies friction.
    #[inline]
    pub(super) fn relax(&mut self, velocities: &mut [Motion], travels: &[Travel], pace: &Pace) {
        unrolled!(self.relax_points(velocities, travels, pace));
    }

    fn relax_points<const N: usize>(
        &mut self,
        velocities: &mut [Motion],
        travels: &[Travel],
        pace: &Pace,
    ) {
        let [a, b] = self.bodies;
        let moved = self.speeds::<N>(&travels[a as usize].moved, &travels[b as usize].moved);
        let mut is_open = self.impulses == [0; 4] && self.friction.is_idle();
        for (point, moved) in moved.into_iter().enumerate() {
            self.gaps[point] = self.first_gaps[point].wrapping_add(moved);
            is_open &= self.gaps[point] > CLOSED;
        }
        if is_open {
            return;
        }
        let Some([a, b]) = self.pair(velocities) else { return };
        self.balance::<N>(a, b, |rows, point, speed, impulse| {
            let gap = rows.gaps[point];
            // Slowing a body before it arrives would hide the speed of its impact.
            if gap > CLOSED && impulse == 0 {
                return 0;
            }
            let allowed = gap.max(0).wrapping_mul(-pace.substep_rate);
            mul(rows.masses[point], allowed.wrapping_sub(speed))
        });
        self.has_pushed |= self.impulses != [0; 4];
        self.friction.solve::<N>(a, b, self.normal, &self.mobility, &self.impulses);
    }

    /// The impulse of sliding friction, and that of twisting friction.
    pub(crate) fn friction_impulses(&self) -> (V, i64) {
        self.friction.impulses()
    }
}
