//! A scene in Rapier, with its default solver.

use rapier3d::prelude::*;

use crate::scenes::{Engine, FRICTION, Form, HALF_LINK, Point, Scene};

pub(crate) struct Rapier {
    pub(crate) world: PhysicsWorld,
    bodies: Vec<RigidBodyHandle>,
}

fn vector(point: Point) -> Vector {
    Vector::from_array(point.map(|it| it as f32))
}

fn collider(form: &Form) -> ColliderBuilder {
    let vectors = |points: &[Point]| points.iter().copied().map(vector).collect::<Vec<_>>();
    let collider = match *form {
        Form::Box(sides) => {
            let half = vector(sides) / 2.0;
            ColliderBuilder::cuboid(half.x, half.y, half.z)
        }
        Form::Sphere(radius) => ColliderBuilder::ball(radius as f32),
        Form::Capsule { radius, height } => {
            ColliderBuilder::capsule_z((height / 2.0 - radius) as f32, radius as f32)
        }
        Form::Hull(ref points) => ColliderBuilder::convex_hull(&vectors(points)).unwrap(),
        // Samestep always hides a mesh's inner edges.
        Form::Mesh(ref points, ref faces) => {
            let flags = TriMeshFlags::FIX_INTERNAL_EDGES;
            ColliderBuilder::trimesh_with_flags(vectors(points), faces.clone(), flags).unwrap()
        }
    };
    collider.friction(FRICTION as f32)
}

impl Engine for Rapier {
    fn new(scene: &Scene, can_sleep: bool) -> Self {
        let (mut world, mut bodies) = (PhysicsWorld::new(), Vec::new());
        world.gravity = Vector::Z * -9.81;
        for (form, at) in &scene.bodies {
            let body = RigidBodyBuilder::dynamic().translation(vector(*at)).can_sleep(can_sleep);
            bodies.push(world.insert(body, collider(form).mass(1.0)).0);
        }
        for (form, at) in &scene.fixed {
            world.insert_collider(collider(form).translation(vector(*at)), None);
        }
        let (ground, half) = (world.insert_body(RigidBodyBuilder::fixed()), HALF_LINK as f32);
        for &(a, b) in &scene.joints {
            let joint = SphericalJointBuilder::new()
                .local_anchor1(a.map_or(vector(scene.anchor(b)), |_| Vector::X * half))
                .local_anchor2(Vector::X * -half)
                .contacts_enabled(false);
            world.insert_impulse_joint(a.map_or(ground, |a| bodies[a]), bodies[b], joint);
        }
        Self { world, bodies }
    }

    fn advance(&mut self) {
        self.world.step();
    }

    fn places(&self) -> Vec<[Point; 2]> {
        let place = |body: &RigidBody| {
            [body.translation(), *body.rotation() * Vector::X]
                .map(|it| it.to_array().map(f64::from))
        };
        self.bodies.iter().map(|&body| place(&self.world.bodies[body])).collect()
    }
}
