//! The joints and the characters' footings, copied out of their components for one tick.

use samestep_core::math::{Fixed, Quaternion, Vector};
use samestep_core::{Entity, Subject, Tick, View};

use super::objects::{Object, Objects};
use super::state::{Link, sealed};
use crate::events::OutOfRange;
use crate::footing::Footing;
use crate::geometry::narrow::V;
use crate::joint::Joint;
use crate::limits::{Limit, check_joint};
use crate::solver::SolverJoint;
use crate::solver::algebra::{compose, rotate};

/// A joint that is in range and has both of its bodies, of which one is dynamic.
pub(super) struct ActiveJoint {
    pub(super) joint: Joint,
    /// Its place among the links.
    pub(super) link: usize,
    /// The places of its objects. The world has none.
    pub(super) ends: [Option<usize>; 2],
}

#[derive(Default)]
pub(super) struct Links {
    pub(super) all: Vec<Link>,
    pub(super) ties: Vec<ActiveJoint>,
    /// Each with its character's place, in ascending order.
    pub(super) footings: Vec<(usize, Footing)>,
    /// The places of the pairs that a joint or a footing keeps from colliding, in ascending order.
    apart: Vec<[usize; 2]>,
    seals: Vec<u64>,
}

fn layout(joint: &Joint) -> u64 {
    let is_set =
        [joint.spring_hertz, joint.motor_force, joint.max_swing].map(|it| it > Fixed::ZERO);
    let [spring, motor, swing] = is_set.map(u8::from);
    let kind = bytemuck::cast(joint.kind);
    u64::from_le_bytes([kind, joint.has_limits.get().into(), spring, motor, swing, 0, 0, 0])
}

impl Links {
    /// Hashes each joint, and returns the sum of the hashes.
    pub(super) fn census(&mut self, view: &View<'_>) -> u64 {
        let seal = |(holder, joint): (Entity, &Joint)| sealed(bytemuck::cast(holder), Some(joint));
        self.seals.clear();
        self.seals.extend(view.iter::<&Joint>().map(seal));
        self.seals.iter().fold(0, |sum, &seal| sum.wrapping_add(seal))
    }

    /// Also disturbs the bodies of each joint that is new, changed or gone, or has lost a body.
    pub(super) fn load(&mut self, tick: &mut Tick<'_>, objects: &mut Objects) {
        self.all.clear();
        self.ties.clear();
        self.apart.clear();
        let (mut refused, mut disturbed) = (Vec::new(), Vec::new());
        let mut known = tick.list::<Link>(Subject::World).iter().peekable();
        for ((holder, joint), &seal) in tick.iter::<&Joint>().zip(&self.seals) {
            while let Some(gone) = known.next_if(|link| link.holder < holder) {
                disturbed.extend(gone.bodies);
            }
            let old = known.next_if(|link| link.holder == holder).copied().unwrap_or_default();
            let bodies = [joint.a, joint.b];
            let ends = bodies.map(|body| objects.place(body));
            let is_sound = check_joint(joint).is_ok();
            let is_tied = is_sound
                && (0..2).all(|end| ends[end].is_some() || bodies[end].is_null())
                && ends.iter().flatten().any(|&place| objects.all[place].is_dynamic());
            let layout = layout(joint) | u64::from(is_tied) << 63;
            let mut link = Link { holder, bodies, seal, layout, ..old };
            if (old.seal, old.layout) != (seal, layout) {
                disturbed.extend(old.bodies.into_iter().chain(bodies));
                refused.extend((!is_sound).then_some(holder));
            }
            if (old.bodies, old.layout) != (bodies, layout) {
                link.impulses = Default::default();
            }
            if is_tied {
                self.ties.push(ActiveJoint { joint: *joint, link: self.all.len(), ends });
                if let ([Some(a), Some(b)], false) = (ends, joint.bodies_collide.get()) {
                    self.apart.push([a.min(b), a.max(b)]);
                }
            }
            self.all.push(link);
        }
        disturbed.extend(known.flat_map(|gone| gone.bodies));
        self.load_footings(tick, objects);
        self.apart.sort_unstable();
        for ActiveJoint { joint, .. } in &mut self.ties {
            for frame in [&mut joint.frame_a, &mut joint.frame_b] {
                if *frame != Quaternion::IDENTITY {
                    *frame = frame.normalized();
                }
            }
        }
        for body in disturbed {
            let place = objects.place(body).filter(|&place| objects.all[place].is_dynamic());
            place.into_iter().for_each(|place| objects.all[place].is_disturbed = true);
        }
        refused.into_iter().for_each(|it| tick.emit(it, OutOfRange { limit: Limit::JOINT }));
    }

    fn load_footings(&mut self, view: &View<'_>, objects: &Objects) {
        self.footings.clear();
        for (character, footing) in view.iter::<&Footing>() {
            let place = objects.place(character).filter(|&it| !objects.all[it].is_dynamic());
            let Some(place) = place else { continue };
            self.footings.push((place, *footing));
            self.apart
                .extend(objects.place(footing.carrier).map(|it| [it.min(place), it.max(place)]));
        }
    }

    /// Whether a contact is that of a body which lifts a character. `normal` is from `a` to `b`.
    pub(super) fn is_underfoot(
        &self,
        objects: &[Object],
        [a, b]: [usize; 2],
        normal: Vector,
    ) -> bool {
        [(a, b, -normal), (b, a, normal)].into_iter().any(|(character, body, normal)| {
            let found = self.footings.binary_search_by_key(&character, |it| it.0);
            found.is_ok_and(|it| self.footings[it].1.yields_to(objects[body].body.mass, normal))
        })
    }

    /// Whether two objects are kept from colliding. The lower place comes first.
    #[inline]
    pub(super) fn keeps_apart(&self, pair: [usize; 2]) -> bool {
        self.apart.binary_search(&pair).is_ok()
    }

    /// `bodies` are the numbers that the solver has given to its ends.
    #[inline]
    pub(super) fn coupling(
        &self,
        tie: &ActiveJoint,
        objects: &[Object],
        bodies: [u32; 2],
    ) -> SolverJoint {
        let end = |place: Option<usize>, anchor: V, frame| match place.map(|it| &objects[it]) {
            Some(Object { at, center, .. }) => (
                V::from(at.position) + *center,
                rotate(at.rotation, anchor) - *center,
                if frame == Quaternion::IDENTITY {
                    at.rotation
                } else {
                    compose(at.rotation, frame)
                },
            ),
            None => (anchor, V::ZERO, frame),
        };
        let &ActiveJoint { ref joint, link, ends } = tie;
        let a = end(ends[0], joint.anchor_a.into(), joint.frame_a);
        let b = end(ends[1], joint.anchor_b.into(), joint.frame_b);
        let impulses = self.all[link].impulses.map(Fixed::raw);
        SolverJoint { bodies, arms: [a.1, b.1], between: b.0 - a.0, frames: [a.2, b.2], impulses }
    }
}
