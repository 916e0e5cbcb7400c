//! Emits events when colliders start and stop touching, and when they enter and leave a sensor.

use samestep_core::math::Fixed;
use samestep_core::{Bool, Entity, Subject, Tick};

use super::batches::Outcome;
use super::objects::{Object, Objects};
use super::state::{Contact, Meeting, replace_list};
use super::tunnelling::{is_fast, start};
use crate::body::Collider;
use crate::events::{ContactBegan, ContactEnded, SensorEntered, SensorLeft};
use crate::geometry::Geometry;
use crate::geometry::narrow::{ONE, V};

/// Two colliders begin to touch when they push, or are this near.
const TOUCHING: i64 = ONE / 4096;
/// They stop touching when they are this far apart, so that a resting pair does not flicker.
const PARTED: i64 = ONE / 256;

struct Candidate {
    meeting: Meeting,
    /// If false, the pair can only continue a touch that has already begun.
    can_begin: bool,
    /// Its hardest contact, for solid colliders.
    contact: usize,
}

#[derive(Default)]
pub(super) struct ContactEvents {
    candidates: Vec<Candidate>,
    old: Vec<Meeting>,
    new: Vec<Meeting>,
}

fn meeting(a: &Object, b: &Object) -> Meeting {
    let is_sensor = [a, b].map(|it| it.collider.is_sensor.get().into());
    Meeting { a: a.entity, b: b.entity, is_sensor, ..Meeting::default() }
}

fn least_gap(contact: &Contact) -> (Fixed, usize) {
    contact.gaps.into_iter().zip(0..contact.count as usize).min().unwrap_or_default()
}

impl ContactEvents {
    /// Begins a step's report with the contacts, each with the places of its objects.
    pub(super) fn note_contacts(
        &mut self,
        objects: &[Object],
        (contacts, places): (&[Contact], &[[usize; 2]]),
        outcomes: &[Outcome],
    ) {
        self.candidates.clear();
        for (number, (contact, outcome)) in contacts.iter().zip(outcomes).enumerate() {
            let [a, b] = places[number].map(|place| &objects[place]);
            let gap = if outcome.has_pushed { 0 } else { least_gap(contact).0.raw() };
            if gap > PARTED || (!a.is_awake() && !b.is_awake()) {
                continue;
            }
            let found =
                Candidate { meeting: meeting(a, b), can_begin: gap <= TOUCHING, contact: number };
            let force = |it: &Candidate| (it.can_begin, outcomes[it.contact].approach);
            match self.candidates.last_mut().filter(|last| last.meeting == found.meeting) {
                Some(last) if force(last) < force(&found) => *last = found,
                Some(_) => {}
                None => self.candidates.push(found),
            }
        }
    }

    /// `pairs` each have one sensor.
    pub(super) fn note_sensors(
        &mut self,
        objects: &[Object],
        pairs: &[[usize; 2]],
        geometry: &Geometry,
    ) {
        for [a, b] in pairs.iter().map(|pair| pair.map(|place| &objects[place])) {
            let (first, second) = (&a.collider.shape, &b.collider.shape);
            let has_crossed = || {
                let impact =
                    geometry.cast(first, &start(a), (a.moved - b.moved).into(), second, &start(b));
                impact.is_some_and(|impact| impact.fraction > Fixed::ZERO)
            };
            if geometry.touch(first, &a.at, second, &b.at, Fixed::ZERO).is_some()
                || ((is_fast(a) || is_fast(b)) && has_crossed())
            {
                self.candidates.push(Candidate {
                    meeting: meeting(a, b),
                    can_begin: true,
                    contact: 0,
                });
            }
        }
        if !pairs.is_empty() {
            self.candidates.sort_by_key(|it| (it.meeting.a, it.meeting.b));
        }
    }

    /// Emits what has changed since the last step, in the order of the pairs.
    pub(super) fn report(
        &mut self,
        tick: &mut Tick<'_>,
        objects: &Objects,
        contacts: &[Contact],
        outcomes: &[Outcome],
    ) {
        let Self { candidates, old, new } = self;
        old.clear();
        old.extend_from_slice(tick.list(Subject::World));
        new.clear();
        let mut known = old.iter().peekable();
        let keep_or_end = |tick: &mut Tick<'_>, new: &mut Vec<_>, meeting: &Meeting| {
            let is_asleep = |it| objects.place(it).is_some_and(|it| !objects.all[it].is_awake());
            match is_asleep(meeting.a) && is_asleep(meeting.b) {
                true => new.push(*meeting),
                false => end(tick, meeting),
            }
        };
        for &Candidate { meeting, can_begin, contact } in &*candidates {
            let is_passed =
                |it: &&Meeting| (it.a, it.b) <= (meeting.a, meeting.b) && **it != meeting;
            while let Some(passed) = known.next_if(is_passed) {
                keep_or_end(tick, new, passed);
            }
            if known.next_if_eq(&&meeting).is_none() {
                match meeting.is_sensor.map(Bool::get) {
                    _ if !can_begin => continue,
                    [true, _] => tick.emit(meeting.a, SensorEntered { other: meeting.b }),
                    [_, true] => tick.emit(meeting.b, SensorEntered { other: meeting.a }),
                    _ => begin(tick, objects, &contacts[contact], outcomes[contact]),
                }
            }
            new.push(meeting);
        }
        known.for_each(|passed| keep_or_end(tick, new, passed));
        replace_list(tick, new);
    }
}

fn reports(tick: &Tick<'_>, entity: Entity) -> bool {
    tick.is_alive(entity)
        && tick.get::<Collider>(entity).is_none_or(|collider| collider.reports_contacts.get())
}

fn begin(tick: &mut Tick<'_>, objects: &Objects, contact: &Contact, outcome: Outcome) {
    let Some(a) = objects.place(contact.a).map(|place| &objects.all[place]) else { return };
    let points = &contact.points[..contact.count as usize];
    let near = least_gap(contact).0 + Fixed::from_raw(PARTED);
    let points = points.iter().zip(contact.gaps).filter(|(_, gap)| *gap <= near);
    let (sum, count) =
        points.fold((V::ZERO, 0), |(sum, count), (&it, _)| (sum + it.into(), count + 1));
    let point = a.at.position + (a.center + sum.map(|it| it / count)).into();
    let speed = Fixed::from_raw(outcome.approach);
    let sides = [(contact.a, contact.b, -contact.normal), (contact.b, contact.a, contact.normal)];
    for (subject, other, normal) in sides {
        if reports(tick, subject) {
            tick.emit(subject, ContactBegan { other, point, normal, speed });
        }
    }
}

fn end(tick: &mut Tick<'_>, &Meeting { a, b, is_sensor, .. }: &Meeting) {
    match is_sensor.map(Bool::get) {
        [true, _] => tick.emit(a, SensorLeft { other: b }),
        [_, true] => tick.emit(b, SensorLeft { other: a }),
        _ => {
            for (subject, other) in [(a, b), (b, a)] {
                if reports(tick, subject) {
                    tick.emit(subject, ContactEnded { other });
                }
            }
        }
    }
}
