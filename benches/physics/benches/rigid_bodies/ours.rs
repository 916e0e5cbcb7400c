//! A scene as a Samestep match.

use samestep_core::math::{Fixed, Transform, Vector};
use samestep_core::{Builder, Setup, Simulation};
use samestep_physics::{Body, BodyKind, Collider, Joint, JointKind, Level, Shape};
use samestep_physics::{StartingBody, StartingJoint};

use crate::scenes::{Engine, FRICTION, Form, HALF_LINK, Point, Scene};

fn vector(point: Point) -> Vector {
    let [x, y, z] = point.map(Fixed::from_f64);
    Vector::new(x, y, z)
}

fn shape(form: &Form, level: &mut Level) -> Shape {
    let vectors = |points: &[Point]| points.iter().copied().map(vector).collect::<Vec<_>>();
    match *form {
        Form::Box(sides) => Shape::cuboid(vector(sides)),
        Form::Sphere(radius) => Shape::sphere(Fixed::from_f64(radius)),
        Form::Capsule { radius, height } => {
            Shape::capsule(Fixed::from_f64(radius), Fixed::from_f64(height))
        }
        Form::Hull(ref points) => level.add_hull(&vectors(points)).unwrap(),
        Form::Mesh(ref points, ref faces) => level.add_mesh(&vectors(points), faces).unwrap(),
    }
}

impl Engine for Simulation {
    fn new(scene: &Scene, can_sleep: bool) -> Self {
        let (mut level, mut setup) = (Level::default(), Setup::new(7, 1));
        let dynamic = scene.bodies.iter().map(|it| (it, BodyKind::DYNAMIC));
        let all = dynamic.chain(scene.fixed.iter().map(|it| (it, BodyKind::FIXED)));
        let friction = Fixed::from_f64(FRICTION);
        let bodies = all.map(|((form, at), kind)| StartingBody {
            transform: Transform::at(vector(*at)),
            collider: Collider { friction, ..Collider::new(shape(form, &mut level)) },
            body: Body { kind, can_sleep: can_sleep.into(), ..Body::default() },
            ..StartingBody::default()
        });
        setup.set_part(&bodies.collect::<Vec<_>>());
        level.store(&mut setup);
        let joints = scene.joints.iter().map(|&(a, b)| StartingJoint {
            joint: Joint {
                kind: JointKind::BALL,
                anchor_a: vector(a.map_or(scene.anchor(b), |_| [HALF_LINK, 0.0, 0.0])),
                anchor_b: vector([-HALF_LINK, 0.0, 0.0]),
                ..Joint::default()
            },
            rows: [a.map_or(0, |a| a as u32 + 1), b as u32 + 1],
        });
        setup.set_part(&joints.collect::<Vec<_>>());
        let mut game = Builder::new();
        samestep_physics::install(&mut game);
        game.set("sim.tick_rate", "60");
        game.set("sim.threads", "1");
        Simulation::new(&game.freeze().unwrap(), setup).unwrap()
    }

    fn advance(&mut self) {
        self.step().unwrap();
    }

    fn places(&self) -> Vec<[Point; 2]> {
        let place = |at: &Transform| {
            let vectors = [at.position, at.rotation.rotate(Vector::X)];
            vectors.map(|it| [it.x, it.y, it.z].map(Fixed::to_f64))
        };
        self.view().iter::<(&Transform, &Body)>().map(|(_, (at, _))| place(at)).collect()
    }
}
