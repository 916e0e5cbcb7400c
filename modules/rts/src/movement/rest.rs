//! Leaves out of the crowd's step the units that rest far from all that stir.
//!
//! Whether a unit rests is state. It is checked against the unit's fields whenever a system has had
//! those for writing, so a game need not wake a unit that it changes.

use std::sync::atomic::{AtomicU8, Ordering::Relaxed};

use samestep_core::math::{Fixed, Transform, Vector2};
use samestep_core::parallel::for_each_part;
use samestep_core::{Chunk, Edition, Entity, Query, Tick, record};

use super::journey::Journey;
use super::tags::Tags;
use super::{Braced, Diverted, Firm, Mover};
use crate::buildings::Obstacle;
use crate::crowd::{Bounds, Layer, PackedAgent};
use crate::limits::{MAX_RADIUS, MAX_SPEED, within_world};
use crate::prefetch::look_ahead;
use crate::units::Mobility;

/// Sorting out those who rest pays only when they are so many, and one in `LEAST_SHARE`.
const FEWEST: usize = 512;
const LEAST_SHARE: usize = 8;
/// The grid of districts wraps round after this many.
const SIDE: usize = 256;
/// Districts are at least 2 to this power metres wide.
const LEAST_BITS: u32 = 2;

record! {
    /// Every unit in the crowd has one.
    pub(super) struct Rest = "rts.rest" {
        /// Of all that kept it where it is in the last tick; 0 if it moved, or wanted to.
        digest: u32,
    }
}

pub(super) type Units<'a> = (&'a Transform, &'a Mover, &'a Rest);
/// All the components that decide whether a unit rests.
type Causes<'a> = (Units<'a>, &'a Braced, &'a Firm, &'a Diverted, &'a Mobility, &'a Obstacle);

impl Rest {
    /// That of a unit which has not moved in a tick.
    #[inline]
    pub(super) fn of(at: &Transform, mover: &Mover, tags: Tags) -> Self {
        const ODD: u64 = 0x9e37_79b9_7f4a_7c15;
        let Mover { velocity, wanted_velocity: wanted, radius, speed, .. } = *mover;
        if velocity.x.raw() | velocity.y.raw() | wanted.x.raw() | wanted.y.raw() != 0 {
            return Self::default();
        }
        let parts = [at.position.x, at.position.y, radius, speed].map(|part| part.raw() as u64);
        let mix = |sum: u64, part: u64| (sum.rotate_left(29) ^ part).wrapping_mul(ODD);
        Self { digest: (parts.into_iter().fold(tags.code().into(), mix) >> 32) as u32 | 1 }
    }
}

/// Gives each new member of the crowd a [`Rest`], and takes it from those who have left.
pub(super) fn enrol(tick: &mut Tick<'_>, changed: &mut Vec<Entity>) {
    fn strangers<Q: Query>(
        members: Chunk<'_, Units>,
        all: Chunk<'_, Q>,
        mut found: impl FnMut(Entity),
    ) {
        if all.count() != members.count() {
            all.for_each(|unit, _| found(unit));
        }
    }
    let all = tick.chunks::<(&Transform, &Mover)>().zip(tick.chunks::<Units>());
    all.for_each(|(all, members)| {
        strangers(members, all, |unit| changed.extend((!tick.has::<Rest>(unit)).then_some(unit)));
    });
    changed.drain(..).for_each(|unit| _ = tick.add(unit, Rest::default()));
    let is_member = |unit| tick.has::<Mover>(unit) && tick.has::<Transform>(unit);
    tick.chunks::<&Rest>().zip(tick.chunks::<Units>()).for_each(|(all, members)| {
        strangers(members, all, |unit| changed.extend((!is_member(unit)).then_some(unit)));
    });
    changed.drain(..).for_each(|unit| _ = tick.remove::<Rest>(unit));
}

/// A unit's part in a step.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
#[repr(u8)]
pub(super) enum Part {
    #[default]
    Absent,
    /// It stays as it is, and is there for its neighbours' sake.
    Prop,
    Mobile,
}

/// Each unit's part in this tick's step.
#[derive(Default)]
pub(super) struct Cast {
    /// Whether all are mobile, so that the rest of this is stale.
    pub(super) is_whole: bool,
    /// Of all who rest.
    pub(super) bounds: Bounds,
    /// These two are by entity index. A place is in whole metres.
    parts: Vec<Part>,
    places: Vec<[i16; 2]>,
    /// Whether anybody stirs in each district.
    stirs: Vec<AtomicU8>,
    /// The part of those who rest in each.
    districts: Vec<Part>,
    /// How many of each chunk have a part.
    pub(super) counts: Vec<usize>,
    /// One for each chunk, and the version of the ground that they were made on.
    findings: Vec<Finding>,
    ground_version: u64,
}

/// What is known of one chunk's units.
#[derive(Clone, Default)]
struct Finding {
    /// The chunk's edition, if all of them rested. They need no checking while that lasts.
    all_rest_in: Option<Edition>,
    /// Of those who rest.
    bounds: Bounds,
    largest_radius: Fixed,
    /// Of those who do not.
    top_speed: Fixed,
}

/// Pairs each chunk with its share of a list that is by entity index.
fn by_index<'a, 'c, T: Send>(
    tick: &'c Tick<'_>,
    mut rows: &'a mut [T],
) -> impl ExactSizeIterator<Item = (Chunk<'c, Units<'c>>, &'a mut [T])> + Send {
    tick.chunks::<Units>().map(move |chunk| {
        let own = rows.split_off_mut(..chunk.indices().len()).unwrap_or_default();
        (chunk, own)
    })
}

#[inline]
fn district(place: [i16; 2], bits: u32) -> usize {
    let [x, y] = place.map(|part| (part >> bits) as usize % SIDE);
    y * SIDE + x
}

impl Cast {
    #[inline]
    pub(super) fn part(&self, unit: Entity) -> Part {
        if self.is_whole { Part::Mobile } else { self.parts[unit.index() as usize] }
    }

    /// `at_rest` gives a unit's agent, unless it must step out of a wall.
    pub(super) fn choose(
        &mut self,
        tick: &Tick<'_>,
        tags: &[Tags],
        ground_version: u64,
        at_rest: impl Fn(Entity, &Transform, &Mover, Tags) -> Option<PackedAgent> + Sync,
    ) {
        self.counts.clear();
        self.counts.extend(tick.chunks::<Units>().map(|chunk| chunk.count()));
        let mut resting = 0;
        for chunk in tick.chunks::<&Rest>() {
            chunk.for_each(|_, rest| resting += usize::from(rest.digest != 0));
        }
        if resting >= FEWEST {
            // Those who wait for a route are about to stir.
            for chunk in tick.chunks::<(&Rest, &Journey)>() {
                chunk.for_each(|_, (rest, _)| resting -= usize::from(rest.digest != 0));
            }
        }
        self.is_whole = resting < FEWEST.max(self.counts.iter().sum::<usize>() / LEAST_SHARE);
        if !self.is_whole {
            if std::mem::replace(&mut self.ground_version, ground_version) != ground_version {
                self.findings.clear();
            }
            let reach = self.find_stirring(tick, tags, at_rest);
            let bits = (reach.ceil_to_int() as u32).next_power_of_two().ilog2().max(LEAST_BITS);
            self.wake_districts(tick, bits);
            self.wake_units(tick, bits);
        }
    }

    /// Makes those mobile who do not rest. Returns how far one unit can affect another in a tick.
    fn find_stirring(
        &mut self,
        tick: &Tick<'_>,
        tags: &[Tags],
        at_rest: impl Fn(Entity, &Transform, &Mover, Tags) -> Option<PackedAgent> + Sync,
    ) -> Fixed {
        let count = tick.chunks::<Units>().last().map_or(0, |chunk| chunk.indices().end);
        self.parts.resize(count, Part::Absent);
        self.places.resize(count, [0; 2]);
        self.findings.resize(self.counts.len(), Finding::default());
        let editions = tick.chunks::<Causes>().map(|chunk| chunk.edition());
        let places = by_index(tick, &mut self.places).map(|(_, places)| places);
        let chunks = by_index(tick, &mut self.parts).zip(places);
        let chunks = chunks.zip(self.findings.iter_mut().zip(editions));
        for_each_part(tick.jobs(), chunks, |(((chunk, parts), places), (finding, edition))| {
            parts.fill(Part::Absent);
            if edition.is_some() && finding.all_rest_in == edition {
                return;
            }
            *finding = Finding { all_rest_in: edition, ..Finding::default() };
            let first = chunk.indices().start;
            chunk.for_each(|unit, (at, mover, rest)| {
                look_ahead(at);
                look_ahead(mover);
                let (row, tags) = (unit.index() as usize - first, Tags::of(tags, unit));
                let Vector2 { x, y } = within_world(at.position.xy());
                places[row] = [x, y].map(|part| (part.raw() >> 32) as i16);
                let is_same = rest.digest != 0 && *rest == Rest::of(at, mover, tags);
                match if is_same { at_rest(unit, at, mover, tags) } else { None } {
                    Some(agent) => finding.bounds.add(&agent),
                    None => {
                        (parts[row], finding.all_rest_in) = (Part::Mobile, None);
                        finding.top_speed = finding.top_speed.max(mover.speed);
                    }
                }
                if tags.role.layer != Layer::Apart {
                    finding.largest_radius = finding.largest_radius.max(mover.radius);
                }
            });
        });
        let (mut radius, mut speed) = (Fixed::ZERO, Fixed::ZERO);
        self.bounds = Bounds::default();
        for finding in &self.findings {
            self.bounds.include(&finding.bounds);
            (radius, speed) = (radius.max(finding.largest_radius), speed.max(finding.top_speed));
        }
        radius.min(MAX_RADIUS) * 4 + speed.min(MAX_SPEED) * tick.dt()
    }

    fn wake_districts(&mut self, tick: &Tick<'_>, bits: u32) {
        let Self { parts, places, stirs, districts, .. } = self;
        stirs.resize_with(SIDE * SIDE, AtomicU8::default);
        for_each_part(
            tick.jobs(),
            parts.chunks(4096).zip(places.chunks(4096)),
            |(parts, places)| {
                for (_, &place) in
                    parts.iter().zip(places).filter(|(part, _)| **part == Part::Mobile)
                {
                    stirs[district(place, bits)].store(1, Relaxed);
                }
            },
        );
        districts.clear();
        districts.resize(SIDE * SIDE, Part::Absent);
        let mut wake = |x: usize, y: usize| {
            for (right, down) in (0..25).map(|step| (step % 5, step / 5)) {
                let part = &mut districts
                    [(y + SIDE + down - 2) % SIDE * SIDE + (x + SIDE + right - 2) % SIDE];
                if right % 4 != 0 && down % 4 != 0 {
                    *part = Part::Mobile;
                } else if *part == Part::Absent {
                    *part = Part::Prop;
                }
            }
        };
        // Each row is woken in turn, in case somebody was held in place by one who has vanished.
        (0..SIDE).step_by(2).for_each(|x| wake(x, tick.tick() as usize % SIDE));
        for (y, row) in stirs.chunks_mut(SIDE).enumerate() {
            if row.iter_mut().fold(0, |any, stirs| any | *stirs.get_mut()) != 0 {
                let stirred = row.iter_mut().map(|stirs| std::mem::take(stirs.get_mut()));
                stirred.enumerate().filter(|&(_, stirs)| stirs != 0).for_each(|(x, _)| wake(x, y));
            }
        }
    }

    fn wake_units(&mut self, tick: &Tick<'_>, bits: u32) {
        let Self { parts, places, districts, counts, .. } = self;
        for_each_part(tick.jobs(), by_index(tick, parts).zip(counts), |((chunk, parts), count)| {
            let (first, mut present) = (chunk.indices().start, 0);
            chunk.for_each(|unit, _| {
                let index = unit.index() as usize;
                parts[index - first] = districts[district(places[index], bits)];
                present += usize::from(parts[index - first] != Part::Absent);
            });
            *count = present;
        });
    }
}
