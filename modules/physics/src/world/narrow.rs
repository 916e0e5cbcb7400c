//! The narrow phase: the contacts of each pair, with the impulses that they had in the last step.

use std::ops::Range;

use samestep_core::math::{Fixed, Vector};
use samestep_core::{Jobs, parallel};

use super::objects::{MARGIN, Object, Objects};
use super::seams::{self, Foot};
use super::state::Contact;
use crate::geometry::narrow::{ONE, V};
use crate::geometry::{Geometry, Manifold, Placement, Shape, ShapeKind};
use crate::solver::algebra::{dot, scale, span};

/// A path that would go no deeper than this into a shape passes it by. So a box slides over the
/// seam between two others.
const GRAZE: i64 = ONE / 512;
/// A pair's contacts are reused until it has moved this far, or by a 64th of the thinner body's
/// thickness.
const MAX_DRIFT: i64 = MARGIN;
/// A worker takes this many pairs at a time.
const PAIRS_A_PART: usize = 128;

struct Task {
    places: [usize; 2],
    /// Its contacts in the last step.
    old: Range<usize>,
}

#[derive(Default)]
struct Part {
    contacts: Vec<Contact>,
    places: Vec<[usize; 2]>,
    manifolds: Vec<Manifold>,
    /// One for each of `manifolds`, if the pair is a round body and a tile.
    pair_feet: Vec<Foot>,
    feet: Vec<Foot>,
}

#[derive(Default)]
pub(super) struct NarrowPhase {
    tasks: Vec<Task>,
    parts: Vec<Part>,
    whole: Part,
}

impl NarrowPhase {
    /// The contacts, and the places of each one's objects.
    pub(super) fn found(&mut self) -> (&mut [Contact], &[[usize; 2]]) {
        (&mut self.whole.contacts, &self.whole.places)
    }

    /// Drops the contacts for whose places and normal `is_dropped` is true.
    pub(super) fn drop_where(&mut self, is_dropped: impl Fn([usize; 2], Vector) -> bool) {
        let Part { contacts, places, .. } = &self.whole;
        let dropped = (0..places.len()).filter(|&it| is_dropped(places[it], contacts[it].normal));
        self.whole.drop_contacts(dropped.collect());
    }

    /// Finds the contacts of `pairs`, which are in ascending order, and keeps those of sleepers.
    pub(super) fn run(
        &mut self,
        (geometry, jobs): (&Geometry, &dyn Jobs),
        objects: &Objects,
        pairs: &[[usize; 2]],
        old: &[Contact],
    ) {
        self.list_tasks(objects, pairs, old);
        let fill = |(tasks, part): (&[Task], &mut Part)| {
            part.contacts.clear();
            part.places.clear();
            part.feet.clear();
            for task in tasks {
                let [a, b] = task.places.map(|place| &objects.all[place]);
                part.add_pair(geometry, a, b, &old[task.old.clone()]);
                part.places.resize(part.contacts.len(), task.places);
            }
        };
        if jobs.workers() == 1 {
            fill((&self.tasks, &mut self.whole));
            return self.whole.drop_seams();
        }
        let chunks = self.tasks.chunks(PAIRS_A_PART);
        let count = chunks.len();
        self.parts.resize_with(self.parts.len().max(count), Part::default);
        parallel::for_each_part(jobs, chunks.zip(&mut self.parts), fill);
        fill((&[], &mut self.whole));
        for part in &self.parts[..count] {
            let first = self.whole.contacts.len();
            let feet = part.feet.iter().map(|&it| Foot { contact: first + it.contact, ..it });
            self.whole.feet.extend(feet);
            self.whole.contacts.extend_from_slice(&part.contacts);
            self.whole.places.extend_from_slice(&part.places);
        }
        self.whole.drop_seams();
    }

    fn list_tasks(&mut self, objects: &Objects, pairs: &[[usize; 2]], old: &[Contact]) {
        self.tasks.clear();
        let (mut pairs, mut end) = (pairs.iter().copied().peekable(), 0);
        for group in old.chunk_by(|one, next| (one.a, one.b) == (next.a, next.b)) {
            let old = end..end + group.len();
            end = old.end;
            let (Some(a), Some(b)) = (objects.place(group[0].a), objects.place(group[0].b)) else {
                continue;
            };
            while let Some(places) = pairs.next_if(|&places| places < [a, b]) {
                self.tasks.push(Task { places, old: 0..0 });
            }
            let is_asleep = || !objects.all[a].is_awake() && !objects.all[b].is_awake();
            if pairs.next_if_eq(&[a, b]).is_some() || is_asleep() {
                self.tasks.push(Task { places: [a, b], old });
            }
        }
        self.tasks.extend(pairs.map(|places| Task { places, old: 0..0 }));
    }
}

/// The shape shrunk by a thin layer, if its kind allows that.
fn shrunk(shape: &Shape) -> Shape {
    let less = |size: Fixed| size - Fixed::from_raw(GRAZE).min(size / 4);
    let Vector { x, y, z } = shape.half_size;
    match shape.kind {
        ShapeKind::SPHERE | ShapeKind::CAPSULE => Shape { radius: less(shape.radius), ..*shape },
        ShapeKind::BOX => Shape { half_size: Vector::new(less(x), less(y), less(z)), ..*shape },
        _ => *shape,
    }
}

fn is_round(it: &Object) -> bool {
    it.is_dynamic() && matches!(it.collider.shape.kind, ShapeKind::SPHERE | ShapeKind::CAPSULE)
}

/// Whether it may be one of many that make a floor or a wall. A mesh hides its own seams.
fn is_tile(it: &Object) -> bool {
    !it.is_dynamic() && !it.collider.shape.is_static_only()
}

fn is_round_on_tile(a: &Object, b: &Object) -> bool {
    (is_round(a) && is_tile(b)) || (is_round(b) && is_tile(a))
}

/// `manifold` was found with `a` moved by `moved`.
fn foot(a: &Object, moved: V, b: &Object, manifold: &Manifold) -> Foot {
    let (body, origin) = if a.is_dynamic() { (a, moved) } else { (b, V::ZERO) };
    let normal = V::from(manifold.normal).negated_if(a.is_dynamic());
    let points = [0, usize::from(manifold.count) - 1].map(|nth| {
        let point = &manifold.points[nth];
        let middle = V::from(a.at.position) + origin + point.offset.into();
        middle - scale(normal, point.separation.raw() / 2)
    });
    Foot { body: body.entity.index(), contact: 0, normal, points }
}

fn least_gap(manifold: &Manifold) -> i64 {
    manifold.points().iter().fold(i64::MAX, |least, point| least.min(point.separation.raw()))
}

/// How far `a` goes along `way` before it is well inside `b`.
fn strike(geometry: &Geometry, a: &Object, way: V, b: &Object) -> Option<i64> {
    // It looks a little farther, to make up for the layers that are taken off.
    let far = way + way.normalized() * (4 * GRAZE);
    let (first, second) = (shrunk(&a.collider.shape), shrunk(&b.collider.shape));
    let impact = geometry.cast(&first, &a.at, far.into(), &second, &b.at)?;
    Some(impact.fraction.raw())
}

impl Part {
    fn drop_seams(&mut self) {
        let hidden = seams::hidden(&mut self.feet);
        self.drop_contacts(hidden);
    }

    /// `hidden` is in ascending order.
    fn drop_contacts(&mut self, hidden: Vec<usize>) {
        let Some(&first) = hidden.first() else { return };
        let (mut hidden, mut kept) = (hidden.into_iter().peekable(), first);
        for contact in first..self.contacts.len() {
            if hidden.next_if_eq(&contact).is_none() {
                (self.contacts[kept], self.places[kept]) =
                    (self.contacts[contact], self.places[contact]);
                kept += 1;
            }
        }
        self.contacts.truncate(kept);
        self.places.truncate(kept);
    }

    fn forget_manifolds(&mut self) {
        self.manifolds.clear();
        self.pair_feet.clear();
    }

    fn add_pair(&mut self, geometry: &Geometry, a: &Object, b: &Object, old: &[Contact]) {
        let (way, swing) = (a.way - b.way, a.swing + b.swing);
        let inner = |object: &Object| if object.is_dynamic() { object.inner } else { i64::MAX };
        let inner = inner(a).min(inner(b));
        let is_fresh = |contact: &Contact| {
            // A round shape would roll off a point that is kept.
            let drift = contact.drift.raw().saturating_add(span(way) + swing);
            drift < (inner / 32).min(MAX_DRIFT)
                && !(a.is_disturbed || b.is_disturbed || is_round(a) || is_round(b))
        };
        if (!a.is_awake() && !b.is_awake()) || old.first().is_some_and(is_fresh) {
            return self.contacts.extend_from_slice(old);
        }
        self.forget_manifolds();
        let (margin, speed) = (2 * MARGIN + swing, way.length());
        if speed > (inner / 2).max(MARGIN) {
            self.collide(geometry, a, V::ZERO, b, margin);
            self.drop_grazes(geometry, a, b, old);
            self.collide_ahead(geometry, a, b, margin);
        } else {
            self.collide(geometry, a, V::ZERO, b, margin + speed);
            if self.drop_grazes(geometry, a, b, old) {
                self.collide_ahead(geometry, a, b, margin);
            }
        }
        let first = self.contacts.len();
        let feet = self.pair_feet.iter().zip(first..);
        self.feet.extend(feet.map(|(&foot, contact)| Foot { contact, ..foot }));
        self.contacts.extend(self.manifolds.iter().map(|manifold| contact(a, b, manifold)));
        inherit(&mut self.contacts[first..], old, inner / 8);
    }

    fn collide(&mut self, geometry: &Geometry, a: &Object, moved: V, b: &Object, margin: i64) {
        let at = Placement { position: a.at.position + moved.into(), ..a.at };
        let (first, second) = (&a.collider.shape, &b.collider.shape);
        let known = self.manifolds.len();
        geometry.collide(first, &at, second, &b.at, Fixed::from_raw(margin), &mut self.manifolds);
        if is_round_on_tile(a, b) {
            self.pair_feet.extend(self.manifolds[known..].iter().map(|it| foot(a, moved, b, it)));
        }
        // The points go with the smaller body, whose levers matter more, so they lie on its surface.
        for Manifold { normal, points, count, .. } in &mut self.manifolds[known..] {
            let way = V::from(*normal).negated_if(a.reach <= b.reach);
            for point in &mut points[..usize::from(*count)] {
                point.offset += scale(way, point.separation.raw() / 2).into();
            }
        }
    }

    /// A contact's plane has no edges, so it would also stop a body that only passes by. Returns
    /// whether the contact is to be found again where the two meet.
    fn drop_grazes(
        &mut self,
        geometry: &Geometry,
        a: &Object,
        b: &Object,
        old: &[Contact],
    ) -> bool {
        let ([manifold], way) = (&self.manifolds[..], a.way - b.way) else { return false };
        let (gap, normal) = (least_gap(manifold), V::from(manifold.normal));
        let is_due =
            gap > 0 && dot(way, normal) > gap.max(GRAZE) && 4 * (a.swing + b.swing) < span(way);
        // The nearest point may be on an edge that it flies over.
        let is_early = is_due && is_round_on_tile(a, b);
        let passes_by = || is_due && strike(geometry, a, way, b).is_none();
        // A body that rests on one tile has sunk a little below the rim of the next.
        let is_rim = || {
            manifold.count > 1
                && (is_tile(a) || is_tile(b))
                && strike(geometry, a, scale(normal, gap.max(0) + GRAZE), b).is_none()
        };
        if gap > -GRAZE
            && old.iter().all(|contact| contact.impulses == [Fixed::ZERO; 4])
            && (is_early || passes_by() || is_rim())
        {
            self.forget_manifolds();
            return is_early;
        }
        false
    }

    /// Adds the contacts that a fast pair will have where it first meets, with the gaps until then.
    fn collide_ahead(&mut self, geometry: &Geometry, a: &Object, b: &Object, margin: i64) {
        let (mut way, known) = (a.way - b.way, self.manifolds.len());
        for manifold in &self.manifolds {
            let normal = manifold.normal.into();
            way -= scale(normal, (dot(way, normal) - least_gap(manifold).max(0)).max(0));
        }
        let Some(fraction) = strike(geometry, a, way, b) else { return };
        let moved = scale(way, fraction);
        self.collide(geometry, a, moved, b, margin);
        let shift = if a.reach <= b.reach { V::ZERO } else { moved };
        for ahead in (known..self.manifolds.len()).rev() {
            let normal = V::from(self.manifolds[ahead].normal);
            let is_known = |it: &Manifold| dot(it.normal.into(), normal) > ONE - ONE / 1024;
            if self.manifolds[..known].iter().any(is_known) {
                self.manifolds.remove(ahead);
                if !self.pair_feet.is_empty() {
                    self.pair_feet.remove(ahead);
                }
                continue;
            }
            for point in &mut self.manifolds[ahead].points {
                point.separation += Fixed::from_raw(dot(moved, normal));
                point.offset += shift.into();
            }
        }
    }
}

fn contact(a: &Object, b: &Object, manifold: &Manifold) -> Contact {
    let (normal, count) = (manifold.normal, manifold.count.into());
    let mut contact = Contact { a: a.entity, b: b.entity, normal, count, ..Contact::default() };
    for (at, point) in manifold.points().iter().enumerate() {
        contact.points[at] = (V::from(point.offset) - a.center).into();
        (contact.gaps[at], contact.ids[at]) = (point.separation, point.id);
    }
    contact
}

/// Gives each point the impulse of the old one with its ID, or else of one within `near` of it.
fn inherit(contacts: &mut [Contact], old: &[Contact], near: i64) {
    for (number, old) in old.iter().enumerate() {
        let mut has_given_friction = false;
        for from in (0..old.count as usize).filter(|&it| old.impulses[it] != Fixed::ZERO) {
            // Both lists are in the order of the shapes' parts, so the search starts nearby.
            let nearby =
                number.saturating_sub(8).min(contacts.len())..(number + 8).min(contacts.len());
            let points =
                nearby.flat_map(|it| (0..contacts[it].count as usize).map(move |to| (it, to)));
            let mut free = points.filter(|&(it, to)| {
                contacts[it].impulses[to] == Fixed::ZERO
                    && dot(contacts[it].normal.into(), old.normal.into()) > ONE / 2
            });
            let is_near = |&(it, to): &(usize, usize)| {
                (V::from(contacts[it].points[to]) - old.points[from].into()).largest() < near
            };
            let same = free.clone().find(|&(it, to)| contacts[it].ids[to] == old.ids[from]);
            let Some((heir, to)) = same.or_else(|| free.find(is_near)) else { continue };
            let heir = &mut contacts[heir];
            heir.impulses[to] = old.impulses[from];
            if !std::mem::replace(&mut has_given_friction, true) {
                heir.friction_impulse += old.friction_impulse;
                heir.twist_impulse += old.twist_impulse;
            }
        }
    }
}
