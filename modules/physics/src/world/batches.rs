//! Hands the islands that are awake to the solver, on the world's workers, and takes the results.

use samestep_core::math::{Fixed, Vector};
use samestep_core::{Jobs, parallel};

use super::islands::Islands;
use super::links::Links;
use super::objects::Object;
use super::state::Contact;
use crate::geometry::narrow::V;
use crate::solver::algebra::{cross, mul, span};
use crate::solver::{ContactRows, GROUND, Inertia, Motion, Pace, Solver, SolverManifold};

/// Islands are put together until a batch has this many bodies. They do not affect each other.
const BODIES_A_BATCH: usize = 64;

/// What a contact did in a step.
#[derive(Clone, Copy, Default)]
pub(super) struct Outcome {
    pub(super) has_pushed: bool,
    /// How fast it was closing at the start.
    pub(super) approach: i64,
}

/// Places of objects, contacts and ties, each in ascending order.
#[derive(Default)]
struct Batch {
    objects: Vec<usize>,
    contacts: Vec<usize>,
    ties: Vec<usize>,
    /// The solver's bodies for each contact.
    bodies: Vec<[u32; 2]>,
    solver: Solver,
}

#[derive(Default)]
pub(super) struct Batches {
    all: Vec<Batch>,
    count: usize,
    /// For each dynamic object that is awake, its batch and its number in the solver.
    homes: Vec<(usize, u32)>,
    sizes: Vec<usize>,
    /// Solves the kinematic bodies, which need only be moved.
    kinematic: Solver,
    pub(super) outcomes: Vec<Outcome>,
}

/// What a step works on.
pub(super) struct Scene<'a> {
    pub(super) objects: &'a mut [Object],
    pub(super) contacts: &'a mut [Contact],
    /// The objects of each contact.
    pub(super) places: &'a [[usize; 2]],
    pub(super) links: &'a mut Links,
    pub(super) gravity: Vector,
    pub(super) pace: &'a Pace,
}

fn is_solved(object: &Object) -> bool {
    object.is_dynamic() && object.is_awake()
}

impl Batches {
    pub(super) fn step(&mut self, scene: &mut Scene<'_>, islands: &mut Islands, jobs: &dyn Jobs) {
        islands.reset(scene.objects.len());
        scene.places.iter().for_each(|pair| islands.join(scene.objects, pair.map(Some), false));
        for tie in &scene.links.ties {
            let is_driven =
                tie.joint.motor_speed != Fixed::ZERO && tie.joint.motor_force > Fixed::ZERO;
            islands.join(scene.objects, tie.ends, is_driven);
        }
        self.share_out(scene, islands);
        let (homes, shared) = (&self.homes, &*scene);
        parallel::for_each_part(jobs, self.all[..self.count].iter_mut(), |batch| {
            batch.solve(shared, homes);
        });
        self.outcomes.clear();
        self.outcomes.resize(scene.contacts.len(), Outcome::default());
        self.all[..self.count].iter().for_each(|batch| batch.finish(scene, &mut self.outcomes));
        for object in scene.objects.iter_mut().filter(|it| it.is_awake() && !it.is_dynamic()) {
            self.kinematic.clear();
            let body = self.kinematic.add_body(Inertia::default(), object.velocity());
            self.kinematic.step(scene.pace);
            object.advance(self.kinematic.travel(body));
        }
    }

    fn share_out(&mut self, scene: &Scene<'_>, islands: &mut Islands) {
        let solved = || (0..scene.objects.len()).filter(|&place| is_solved(&scene.objects[place]));
        self.sizes.clear();
        self.sizes.resize(scene.objects.len(), 0);
        self.homes.resize(scene.objects.len(), (0, 0));
        solved().for_each(|place| self.sizes[islands.root(place)] += 1);
        let mut filled = BODIES_A_BATCH;
        self.count = 0;
        for place in solved() {
            let root = islands.root(place);
            if root == place {
                if filled >= BODIES_A_BATCH {
                    (self.count, filled) = (self.count + 1, 0);
                    self.all.resize_with(self.all.len().max(self.count), Batch::default);
                    let Batch { objects, contacts, ties, .. } = &mut self.all[self.count - 1];
                    [objects, contacts, ties].into_iter().for_each(Vec::clear);
                }
                filled += self.sizes[root];
                self.homes[root].0 = self.count - 1;
            }
            let batch = self.homes[root].0;
            self.all[batch].objects.push(place);
            self.homes[place] = (batch, self.all[batch].objects.len() as u32);
        }
        let home = |places: [Option<usize>; 2]| {
            let place = places.into_iter().flatten().find(|&it| is_solved(&scene.objects[it]))?;
            Some(self.homes[place].0)
        };
        for (contact, places) in scene.places.iter().enumerate() {
            home(places.map(Some)).into_iter().for_each(|it| self.all[it].contacts.push(contact));
        }
        for (number, tie) in scene.links.ties.iter().enumerate() {
            home(tie.ends).into_iter().for_each(|it| self.all[it].ties.push(number));
        }
    }
}

impl Batch {
    fn solve(&mut self, scene: &Scene<'_>, homes: &[(usize, u32)]) {
        let Self { solver, bodies, .. } = self;
        solver.clear();
        bodies.clear();
        for object in self.objects.iter().map(|&place| &scene.objects[place]) {
            solver.add_body(object.inertia(scene.gravity, scene.pace), object.velocity());
        }
        // A kinematic body may touch many islands, so each contact or joint has a copy of it.
        let body = |solver: &mut Solver, place: usize| match &scene.objects[place] {
            object if is_solved(object) => homes[place].1,
            object if !object.is_awake() || object.velocity() == Motion::default() => GROUND,
            object => solver.add_body(Inertia::default(), object.velocity()),
        };
        for &contact in &self.contacts {
            let [a, b] = scene.places[contact];
            let pair = [body(solver, a), body(solver, b)];
            solver.add_contact(&patch(
                &scene.contacts[contact],
                &scene.objects[a],
                &scene.objects[b],
                pair,
            ));
            bodies.push(pair);
        }
        for tie in self.ties.iter().map(|&tie| &scene.links.ties[tie]) {
            let pair = tie.ends.map(|end| end.map_or(GROUND, |place| body(solver, place)));
            solver.add_joint(
                &tie.joint,
                &scene.links.coupling(tie, scene.objects, pair),
                scene.pace,
            );
        }
        solver.step(scene.pace);
    }

    fn finish(&self, scene: &mut Scene<'_>, outcomes: &mut [Outcome]) {
        let contacts = self.contacts.iter().zip(self.solver.contacts()).zip(&self.bodies);
        for ((&number, rows), bodies) in contacts {
            let [a, b] = scene.places[number].map(|place| &scene.objects[place]);
            let moved = bodies.map(|body| self.solver.travel(body).moved);
            follow(&mut scene.contacts[number], rows, [a, b], moved);
            let approach = rows.approach.into_iter().fold(0, i64::max);
            outcomes[number] = Outcome { has_pushed: rows.has_pushed, approach };
        }
        for (&tie, impulses) in self.ties.iter().zip(self.solver.joint_impulses()) {
            scene.links.all[scene.links.ties[tie].link].impulses = impulses.map(Fixed::from_raw);
        }
        for (body, &place) in (1..).zip(&self.objects) {
            scene.objects[place].set_velocity(self.solver.velocity(body));
            scene.objects[place].advance(self.solver.travel(body));
        }
    }
}

#[inline]
fn patch(contact: &Contact, a: &Object, b: &Object, bodies: [u32; 2]) -> SolverManifold {
    let (first, second) = (a.collider.friction, b.collider.friction);
    let friction = if first == second {
        first
    } else {
        Fixed::from_raw(mul(first.raw(), second.raw())).sqrt()
    };
    SolverManifold {
        bodies,
        normal: contact.normal.into(),
        count: contact.count as usize,
        points: contact.points.map(V::from),
        between: a.to(b),
        gaps: contact.gaps.map(Fixed::raw),
        impulses: contact.impulses.map(Fixed::raw),
        friction_impulse: contact.friction_impulse.into(),
        twist_impulse: contact.twist_impulse.raw(),
        friction: friction.raw(),
        restitution: a.collider.restitution.max(b.collider.restitution).raw(),
    }
}

/// Brings a contact up to the end of the step, so that the next may use it as it is.
#[inline]
fn follow(contact: &mut Contact, rows: &ContactRows, [a, b]: [&Object; 2], moved: [Motion; 2]) {
    let (friction, twist) = rows.friction_impulses();
    (contact.friction_impulse, contact.twist_impulse) = (friction.into(), Fixed::from_raw(twist));
    contact.impulses = rows.impulses.map(Fixed::from_raw);
    contact.gaps = rows.gaps.map(Fixed::from_raw);
    let slid = moved[1].linear - moved[0].linear;
    let drift = span(slid) + a.swing_of(moved[0].angular) + b.swing_of(moved[1].angular);
    contact.drift += Fixed::from_raw(drift);
    // The points go with the smaller body.
    let (turn, shift) = match a.reach <= b.reach {
        true => (moved[0].angular, V::ZERO),
        false => (moved[1].angular, slid - cross(moved[1].angular, a.to(b))),
    };
    for point in &mut contact.points[..contact.count as usize] {
        *point = (V::from(*point) + shift + cross(turn, (*point).into())).into();
    }
}
