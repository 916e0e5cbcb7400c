//! A world with one character, which a test steers.

use samestep_core::math::{Fixed, Quaternion, Transform, Vector};
use samestep_core::{Builder, Entity, Player, Simulation, fx, record};
use samestep_physics::{Body, Character, Collider, Level, Placement, Shape};

use crate::scenes::{Mesh, add_block, grid, play, put, v};

record! {
    struct Steer = "test.steer" { walk: Vector, jump: Fixed }
}

/// The height of its position over level ground.
pub(crate) const STANDING: Fixed = fx!(0.91);

pub(crate) fn person() -> Shape {
    Shape::capsule(fx!(0.35), fx!(1.8))
}

pub(crate) fn degrees(angle: i32) -> Fixed {
    Fixed::PI * angle / 180
}

/// The sides and place of a block whose top goes up along X from `start`.
pub(crate) fn ramp(start: Vector, angle: i32, length: Fixed) -> (Vector, Placement) {
    let turn = Quaternion::from_pitch_yaw_roll(degrees(angle), fx!(0), fx!(0));
    let center = start + turn.rotate(Vector::new(length / 2, fx!(0), fx!(-0.05)));
    (Vector::new(length, fx!(8), fx!(0.1)), Placement::new(center, turn))
}

/// The same for one that stands on the floor, from `x` for `length`.
pub(crate) fn block(x: Fixed, length: Fixed, height: Fixed) -> (Vector, Placement) {
    (
        Vector::new(length, fx!(8), height),
        Placement::at(Vector::new(x + length / 2, fx!(0), height / 2)),
    )
}

#[derive(Clone)]
pub(crate) struct Plan {
    pub(crate) shape: Shape,
    pub(crate) character: Character,
    pub(crate) start: Vector,
    /// The floor, at first.
    pub(crate) mesh: Mesh,
    pub(crate) others: Vec<(Shape, Placement, Option<Body>)>,
    pub(crate) origin: Vector,
    pub(crate) rate: i32,
}

impl Plan {
    pub(crate) fn new() -> Self {
        let (mesh, others) = (grid(40, fx!(1), |_, _| fx!(0)), Vec::new());
        let (shape, character) = (person(), Character::default());
        Self {
            shape,
            character,
            start: Vector::Z * STANDING,
            mesh,
            others,
            origin: Vector::ZERO,
            rate: 60,
        }
    }

    /// With these blocks as boxes and as triangles, each for a capsule and for a box.
    pub(crate) fn each_with(blocks: &[(Vector, Placement)]) -> impl Iterator<Item = Self> {
        let (mut boxes, mut triangles) = (Self::new(), Self::new());
        for &(sides, at) in blocks {
            boxes.others.push((Shape::cuboid(sides), at, None));
            add_block(&mut triangles.mesh, sides, at);
        }
        let square = |plan: &Self| Self { shape: Shape::cuboid(v!(0.7, 0.7, 1.8)), ..plan.clone() };
        [square(&boxes), square(&triangles), boxes, triangles].into_iter()
    }

    pub(crate) fn with(mut self, shape: Shape, at: Vector, body: Body) -> Self {
        self.others.push((shape, Placement::at(at), Some(body)));
        self
    }

    pub(crate) fn start(&self) -> Yard {
        self.start_with(|_| {})
    }

    /// The character is entity 0, the mesh is 1, and the others follow.
    pub(crate) fn start_with(&self, add: impl FnOnce(&mut Builder)) -> Yard {
        let (mut level, plan) = (Level::default(), self.clone());
        let mesh = level.add_mesh(&self.mesh.0, &self.mesh.1).unwrap();
        let simulation = play(&level, |game| {
            game.set("sim.tick_rate", &self.rate.to_string());
            game.on_command::<Steer>(|tick, steer| {
                tick.for_each::<&mut Character>(|_, it| {
                    (it.walk, it.jump) = (steer.walk, steer.jump)
                });
            });
            game.start_system("test.start", move |tick| {
                let hero =
                    put(tick, Collider::new(plan.shape), Placement::at(plan.origin + plan.start));
                tick.add(hero, plan.character);
                put(tick, Collider::new(mesh), Placement::at(plan.origin));
                for &(shape, at, body) in &plan.others {
                    let other = put(
                        tick,
                        Collider::new(shape),
                        Placement { position: at.position + plan.origin, ..at },
                    );
                    body.into_iter().for_each(|body| _ = tick.add(other, body));
                }
            });
            add(game);
        });
        let entities = simulation.view().iter::<&Collider>().map(|(entity, _)| entity).collect();
        Yard { simulation, entities, origin: self.origin, rate: self.rate }
    }
}

pub(crate) struct Yard {
    pub(crate) simulation: Simulation,
    pub(crate) entities: Vec<Entity>,
    origin: Vector,
    rate: i32,
}

impl Yard {
    pub(crate) fn transform(&self, number: usize) -> Transform {
        let transform = *self.simulation.view().get::<Transform>(self.entities[number]).unwrap();
        Transform { position: transform.position - self.origin, ..transform }
    }

    pub(crate) fn at(&self) -> Vector {
        self.transform(0).position
    }

    pub(crate) fn character(&self) -> Character {
        *self.simulation.view().get(self.entities[0]).unwrap()
    }

    pub(crate) fn steer(&mut self, walk: Vector, jump: Fixed) {
        self.simulation.submit(Player(1), Steer { walk, jump }, &[]).unwrap();
    }

    pub(crate) fn step(&mut self) {
        self.simulation.step().unwrap();
    }

    /// Calls `watch` after each tick.
    pub(crate) fn watch(
        &mut self,
        walk: Vector,
        seconds: Fixed,
        mut watch: impl FnMut(&Self),
    ) -> Vector {
        self.steer(walk, fx!(0));
        for _ in 0..((seconds * self.rate + fx!(0.5)).raw() >> 32) {
            self.step();
            watch(self);
        }
        self.at()
    }

    pub(crate) fn walk(&mut self, walk: Vector, seconds: Fixed) -> Vector {
        self.watch(walk, seconds, |_| {})
    }

    /// As `walk`, but it must never leave the ground.
    pub(crate) fn tread(&mut self, walk: Vector, seconds: Fixed) -> Vector {
        self.watch(walk, seconds, |it| {
            assert!(it.character().is_on_ground(), "in the air at {:?}", it.at())
        })
    }
}
