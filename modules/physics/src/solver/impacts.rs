//! Impacts that bounce, or that squeeze a light body with a heavy one.
//!
//! A contact is warm-started: it applies its impulse again in the next substep. That suits a
//! resting weight, but after such an impact it would throw the heavy body back. So these impacts
//! are solved separately, before each substep and in the order in which they happen, and their
//! impulses are not kept.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::algebra::{mul, scale};
use super::contacts::ContactRows;
use super::motion::{Inertia, Motion, Pace, Travel};
use crate::geometry::narrow::{ONE, V};

/// Slower impacts are left to the contacts.
const MIN_SPEED: i64 = ONE / 4;
/// Slower impacts do not bounce, so that a ball comes to rest.
const MIN_BOUNCE: i64 = ONE / 2;
/// An impact is shared among at most this many contacts.
const MAX_GROUP: usize = 16;
/// The limit on how many times those contacts are solved, in total.
const MAX_SOLVES: usize = 4096;
/// How often a contact can be struck in a substep.
const MAX_STRIKES: u8 = 8;

/// What impacts read and change.
pub(super) struct Bodies<'a> {
    pub(super) inertias: &'a [Inertia],
    pub(super) velocities: &'a mut [Motion],
    pub(super) travels: &'a mut [Travel],
    pub(super) contacts: &'a mut [ContactRows],
    /// What a body gains in a substep if nothing holds it, and otherwise zero.
    pub(super) fall: &'a dyn Fn(usize) -> V,
    pub(super) pace: &'a Pace,
}

impl Bodies<'_> {
    /// The share of the substep after which a contact is struck, and the speed.
    fn strike(&self, contact: usize) -> Option<(i64, i64)> {
        let rows = &self.contacts[contact];
        let [a, b] = rows.bodies();
        let fall = (self.fall)(a) - (self.fall)(b);
        rows.next_strike(self.velocities, fall, MIN_SPEED, self.pace)
    }
}

#[derive(Default)]
pub(super) struct Impacts {
    /// The bodies whose contacts are watched. One may be listed many times.
    pub(super) wary: Vec<usize>,
    watched: Vec<usize>,
    is_wary: Vec<bool>,
    /// Each dynamic body with each of its contacts, ascending. It is filled at a step's first impact.
    ends: Vec<(usize, usize)>,
    queue: BinaryHeap<Reverse<(i64, usize)>>,
    strikes: Vec<u8>,
    /// The contacts that share an impact, and their rows for it.
    group: Vec<usize>,
    rows: Vec<ContactRows>,
    /// The dynamic bodies of those, with their velocities before it.
    members: Vec<(usize, Motion)>,
}

fn contacts_of(ends: &[(usize, usize)], body: usize) -> impl Iterator<Item = usize> {
    let first = ends.partition_point(|it| it.0 < body);
    ends[first..].iter().take_while(move |it| it.0 == body).map(|it| it.1)
}

impl Impacts {
    /// Begins a step.
    pub(super) fn watch(&mut self, inertias: &[Inertia], contacts: &[ContactRows]) {
        self.watched.clear();
        self.ends.clear();
        if self.wary.is_empty() {
            return;
        }
        self.is_wary.clear();
        self.is_wary.resize(inertias.len(), false);
        self.wary.drain(..).for_each(|body| self.is_wary[body] = inertias[body].mass != 0);
        let is_watched = |&it: &usize| contacts[it].bodies().iter().any(|&it| self.is_wary[it]);
        self.watched.extend((0..contacts.len()).filter(is_watched));
    }

    /// Solves the impacts of the next substep.
    pub(super) fn settle(&mut self, all: &mut Bodies<'_>) {
        let due = |&contact: &usize| Some(Reverse((all.strike(contact)?.0, contact)));
        self.queue.extend(self.watched.iter().filter_map(due));
        if self.queue.is_empty() {
            return;
        }
        if self.ends.is_empty() {
            for (contact, rows) in all.contacts.iter().enumerate() {
                let dynamic = rows.bodies().into_iter().filter(|&it| all.inertias[it].mass != 0);
                self.ends.extend(dynamic.map(|body| (body, contact)));
            }
            self.ends.sort_unstable();
        }
        self.strikes.clear();
        self.strikes.resize(all.contacts.len(), 0);
        while let Some(Reverse((when, contact))) = self.queue.pop() {
            // Another impact may have changed it since it was queued.
            if let Some((_, speed)) = all.strike(contact).filter(|now| now.0 == when)
                && self.strikes[contact] < MAX_STRIKES
            {
                self.strikes[contact] += 1;
                all.contacts[contact].note_strike(speed);
                self.gather(all, contact, when);
                self.exchange(all, when, speed);
                self.pass_on(all);
            }
        }
    }

    /// Finds the closed contacts that back up the one that is struck. One that bounces is struck in
    /// its own turn first, which sends a blow along a row of balls.
    fn gather(&mut self, all: &Bodies<'_>, struck: usize, when: i64) {
        let Self { group, rows, members, ends, strikes, .. } = self;
        let seconds = mul(when, all.pace.substep_seconds);
        group.clear();
        rows.clear();
        members.clear();
        group.push(struck);
        rows.push(all.contacts[struck].for_impact(all.velocities, seconds, true).0);
        let mut next = 0;
        while let Some(&contact) = group.get(next) {
            next += 1;
            for body in all.contacts[contact].bodies() {
                if all.inertias[body].mass == 0 || members.iter().any(|it| it.0 == body) {
                    continue;
                }
                members.push((body, all.velocities[body]));
                for other in contacts_of(ends, body) {
                    let waits = all.contacts[other].restitution != 0 && strikes[other] == 0;
                    if group.len() < MAX_GROUP
                        && !waits
                        && !group.contains(&other)
                        && let (copy, true) =
                            all.contacts[other].for_impact(all.velocities, seconds, false)
                    {
                        group.push(other);
                        rows.push(copy);
                    }
                }
            }
        }
    }

    /// Stops the group's contacts from closing, and then gives a share of those impulses again.
    fn exchange(&mut self, all: &mut Bodies<'_>, when: i64, speed: i64) {
        let fallen = |body| Motion { linear: scale((all.fall)(body), when), angular: V::ZERO };
        for &(body, before) in &self.members {
            all.velocities[body] = before + fallen(body);
        }
        // Each sweep takes from a heavy body only the momentum that a light one can carry.
        let masses = self.members.iter().map(|it| all.inertias[it.0].mass);
        let ratio = masses.clone().max().unwrap_or(1) / masses.min().unwrap_or(1);
        for _ in 0..(8 * ratio as usize).min(MAX_SOLVES / self.rows.len()) {
            let changes = self.rows.iter_mut().map(|rows| rows.stop(all.velocities));
            if changes.fold(0, i64::max) < speed / 1024 {
                break;
            }
        }
        let restitution = self.rows[0].restitution;
        if restitution != 0 && speed >= MIN_BOUNCE {
            self.rows.iter_mut().for_each(|rows| rows.rebound(all.velocities, restitution));
            self.rows.iter_mut().for_each(|rows| rows.apply_friction(all.velocities));
        }
        for (&contact, rows) in self.group.iter().zip(&self.rows) {
            all.contacts[contact].has_pushed |= rows.impulses != [0; 4];
        }
        // The substep will move each body at its new velocity, though it had the old one till now.
        let seconds = mul(when, all.pace.substep_seconds);
        for &(body, before) in &self.members {
            all.velocities[body] = (all.velocities[body] - fallen(body)).limited();
            // The difference of the two could be too large a turn to make at once.
            all.travels[body].advance(before.limited(), seconds, false);
            all.travels[body].advance(all.velocities[body], -seconds, false);
        }
    }

    /// Queues the impacts that follow from the last.
    fn pass_on(&mut self, all: &mut Bodies<'_>) {
        for contact in self.members.iter().flat_map(|it| contacts_of(&self.ends, it.0)) {
            all.contacts[contact].measure_gaps(all.travels);
            self.queue.extend(all.strike(contact).map(|(when, _)| Reverse((when, contact))));
        }
    }
}
