//! Moves a group of bodies through one step, under their contacts and joints.
//!
//! The method is the soft step of Box2D 3: substeps that each correct errors with damped springs,
//! move the bodies, and then relax. It sees only differences of positions, and knows no entities.

pub(crate) mod algebra;
mod contacts;
mod friction;
mod impacts;
mod joints;
mod motion;
mod pivots;
mod rows;

use std::ops::Range;

use self::algebra::scale;
pub(crate) use self::contacts::ContactRows;
use self::impacts::{Bodies, Impacts};
pub(crate) use self::joints::SolverJoint;
pub(crate) use self::motion::{Inertia, Motion, Pace, SolverManifold, Travel};
use self::pivots::Pivot;
pub(crate) use self::rows::MAX_ROWS;
use self::rows::{Law, Row};
use crate::geometry::narrow::{ONE, V};
use crate::joint::Joint;

/// The body that stands for everything that does not move.
pub(crate) const GROUND: u32 = 0;
/// What rounding can leave of a push that has been taken back.
const UNPUSHED: i64 = 1 << 8;

/// Whether nothing holds a body.
#[inline(always)]
fn is_free(is_jointed: bool, push: &Motion) -> bool {
    !is_jointed && algebra::span(push.linear) < UNPUSHED
}

struct JointRows {
    joint: Joint,
    coupling: SolverJoint,
    rows: Range<usize>,
    shut: usize,
}

/// Between steps it keeps only its allocations.
#[derive(Default)]
pub(crate) struct Solver {
    inertias: Vec<Inertia>,
    velocities: Vec<Motion>,
    travels: Vec<Travel>,
    /// What the contacts' impulses add to each velocity in a substep. A contact's rows are the same
    /// all through a step, so this sum warm-starts a substep without a pass over the contacts.
    pushes: Vec<Motion>,
    is_jointed: Vec<bool>,
    contacts: Vec<ContactRows>,
    contact_count: usize,
    impacts: Impacts,
    joints: Vec<JointRows>,
    rows: Vec<Row>,
    pivots: Vec<Pivot>,
    /// Each pivot's round and number, and the last round that has moved each body.
    pivot_order: Vec<(u32, u32)>,
    rounds: Vec<u32>,
    /// For each joint as it was added, whether it is among the pivots.
    is_pivot: Vec<bool>,
}

impl Solver {
    pub(crate) fn clear(&mut self) {
        self.inertias.clear();
        self.velocities.clear();
        self.travels.clear();
        self.pushes.clear();
        self.is_jointed.clear();
        self.contact_count = 0;
        self.joints.clear();
        self.rows.clear();
        self.pivots.clear();
        self.is_pivot.clear();
        self.add_body(Inertia::default(), Motion::default());
    }

    pub(crate) fn add_body(&mut self, inertia: Inertia, velocity: Motion) -> u32 {
        self.inertias.push(inertia);
        self.velocities.push(velocity);
        self.travels.push(Travel::default());
        self.pushes.push(Motion::default());
        self.is_jointed.push(false);
        self.inertias.len() as u32 - 1
    }

    pub(crate) fn add_contact(&mut self, patch: &SolverManifold) {
        if self.contact_count == self.contacts.len() {
            self.contacts.push(ContactRows::default());
        }
        let [a, b] = patch.bodies.map(|body| body as usize);
        let (first, second) = (self.inertias[a].mass, self.inertias[b].mass);
        if patch.restitution != 0 {
            self.impacts.wary.extend([a, b]);
        } else if first != second && (1..=first.max(second) / 3 * 2).contains(&first.min(second)) {
            self.impacts.wary.push(if first < second { a } else { b });
        }
        let rows = &mut self.contacts[self.contact_count];
        rows.prepare(patch, &self.inertias, &self.velocities, &mut self.pushes);
        self.contact_count += 1;
    }

    pub(crate) fn add_joint(&mut self, joint: &Joint, coupling: &SolverJoint, pace: &Pace) {
        coupling.bodies.iter().for_each(|&body| self.is_jointed[body as usize] = true);
        self.is_pivot.push(joints::is_pivot(joint));
        if joints::is_pivot(joint) {
            self.pivots.push(Pivot::new(coupling, &self.inertias));
            return;
        }
        let (first, mut shut) = (self.rows.len(), 0);
        coupling.rows(
            joint,
            &self.inertias,
            &self.travels,
            pace,
            |direction, levers, law, error| {
                let impulse = coupling.impulses[self.rows.len() - first];
                self.rows.push(Row { direction, levers, law, error, impulse, ..Row::default() });
                shut += usize::from(matches!(law, Law::Shut));
            },
        );
        rows::factorize(&mut self.rows[first..], shut);
        let rows = first..self.rows.len();
        self.joints.push(JointRows { joint: *joint, coupling: *coupling, rows, shut });
    }

    pub(crate) fn step(&mut self, pace: &Pace) {
        self.interleave_pivots();
        self.pivots.iter_mut().for_each(|pivot| pivot.follow(&self.inertias, &self.travels));
        self.impacts.watch(&self.inertias, &self.contacts[..self.contact_count]);
        for substep in 1..=pace.substeps {
            self.settle_impacts(pace);
            self.accelerate();
            for pivot in self.pivot_order.iter().map(|&(_, it)| &self.pivots[it as usize]) {
                pivot.push(&mut self.velocities, pivot.impulse);
            }
            self.each_joint(|rows, _, pair| rows::warm_start(rows, pair));
            for &(_, pivot) in &self.pivot_order {
                self.pivots[pivot as usize].solve(&mut self.velocities, Some(pace.joint));
            }
            self.each_joint(|rows, shut, pair| rows::solve(rows, shut, pair, pace, false));
            self.each_contact(|contact, velocities, _| contact.solve(velocities, pace));
            self.advance(pace, substep == pace.substeps);
            self.pivots.iter_mut().for_each(|pivot| pivot.follow(&self.inertias, &self.travels));
            for &(_, pivot) in &self.pivot_order {
                self.pivots[pivot as usize].solve(&mut self.velocities, None);
            }
            self.follow_joints(pace);
            self.each_joint(|rows, shut, pair| rows::solve(rows, shut, pair, pace, true));
            self.each_contact(|contact, velocities, travels| {
                contact.relax(velocities, travels, pace);
            });
        }
    }

    fn settle_impacts(&mut self, pace: &Pace) {
        let Self { inertias, velocities, travels, pushes, is_jointed, .. } = self;
        let fall = |body: usize| match is_free(is_jointed[body], &pushes[body]) {
            true => inertias[body].gain.linear,
            false => V::ZERO,
        };
        let contacts = &mut self.contacts[..self.contact_count];
        let mut all = Bodies { inertias, velocities, travels, contacts, fall: &fall, pace };
        self.impacts.settle(&mut all);
    }

    /// Takes one link of each chain in turn, so that the processor need not wait for the last
    /// result. Pivots that share a body keep their order, so no result changes.
    fn interleave_pivots(&mut self) {
        self.rounds.clear();
        self.rounds.resize(self.inertias.len(), 0);
        self.pivot_order.clear();
        for (&Pivot { bodies: [a, b], .. }, number) in self.pivots.iter().zip(0..) {
            let round = self.rounds[a].max(self.rounds[b]) + 1;
            (self.rounds[a], self.rounds[b], self.rounds[GROUND as usize]) = (round, round, 0);
            self.pivot_order.push((round, number));
        }
        self.pivot_order.sort_unstable();
    }

    fn accelerate(&mut self) {
        let bodies = self.velocities.iter_mut().zip(&self.inertias).zip(&self.pushes);
        for ((velocity, inertia), &push) in bodies {
            if inertia.drag != [0; 2] {
                let linear = scale(velocity.linear, inertia.drag[0]);
                let angular = scale(velocity.angular, inertia.drag[1]);
                *velocity = *velocity - Motion { linear, angular };
            }
            *velocity = *velocity + inertia.gain + push;
        }
    }

    fn advance(&mut self, pace: &Pace, is_last: bool) {
        for (body, travel) in self.travels.iter_mut().enumerate().skip(1) {
            self.velocities[body].limit();
            let mut velocity = self.velocities[body];
            // With the mean velocity of the substep, a body in free flight follows its exact parabola.
            if is_free(self.is_jointed[body], &self.pushes[body]) {
                velocity.linear -= scale(self.inertias[body].gain.linear, ONE / 2);
            }
            travel.advance(velocity, pace.substep_seconds, is_last || self.is_jointed[body]);
        }
    }

    fn follow_joints(&mut self, pace: &Pace) {
        for joint in &self.joints {
            let (rows, mut next) = (&mut self.rows[joint.rows.clone()], 0);
            let write = |direction, levers, _, error| {
                let row = &mut rows[next];
                (row.direction, row.levers, row.error) = (direction, levers, error);
                next += 1;
            };
            joint.coupling.rows(&joint.joint, &self.inertias, &self.travels, pace, write);
            rows::factorize(rows, joint.shut);
        }
    }

    #[inline]
    fn each_joint(&mut self, visit: impl Fn(&mut [Row], usize, &mut [Motion; 2])) {
        for joint in &self.joints {
            let [a, b] = joint.coupling.bodies.map(|body| body as usize);
            let mut pair = [self.velocities[a], self.velocities[b]];
            visit(&mut self.rows[joint.rows.clone()], joint.shut, &mut pair);
            [self.velocities[a], self.velocities[b]] = pair;
        }
    }

    #[inline]
    fn each_contact(&mut self, visit: impl Fn(&mut ContactRows, &mut [Motion], &[Travel])) {
        if self.contact_count == 0 {
            return;
        }
        self.pushes.iter_mut().zip(&self.velocities).for_each(|(push, &it)| *push = *push - it);
        for contact in &mut self.contacts[..self.contact_count] {
            visit(contact, &mut self.velocities, &self.travels);
        }
        self.pushes.iter_mut().zip(&self.velocities).for_each(|(push, &it)| *push = *push + it);
    }

    pub(crate) fn velocity(&self, body: u32) -> Motion {
        self.velocities[body as usize].limited()
    }

    pub(crate) fn travel(&self, body: u32) -> &Travel {
        &self.travels[body as usize]
    }

    pub(crate) fn contacts(&self) -> &[ContactRows] {
        &self.contacts[..self.contact_count]
    }

    /// The impulses of each joint's rows.
    pub(crate) fn joint_impulses(&self) -> impl Iterator<Item = [i64; MAX_ROWS]> {
        let (mut pivots, mut joints) = (self.pivots.iter(), self.joints.iter());
        self.is_pivot.iter().filter_map(move |&is_pivot| {
            let mut impulses = [0; MAX_ROWS];
            if is_pivot {
                impulses[..3].copy_from_slice(&pivots.next()?.impulse.to_array());
            } else {
                let rows = &self.rows[joints.next()?.rows.clone()];
                impulses.iter_mut().zip(rows).for_each(|(impulse, row)| *impulse = row.impulse);
            }
            Some(impulses)
        })
    }
}
