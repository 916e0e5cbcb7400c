//! The scenes, in a form that both engines are built from.

use std::f64::consts::TAU;

pub(crate) type Point = [f64; 3];

pub(crate) const FRICTION: f64 = 0.6;
/// Half of a chain's link.
pub(crate) const HALF_LINK: f64 = 0.25;

pub(crate) enum Form {
    /// Its whole sides.
    Box(Point),
    Sphere(f64),
    Capsule {
        radius: f64,
        height: f64,
    },
    Hull(Vec<Point>),
    Mesh(Vec<Point>, Vec<[u32; 3]>),
}

pub(crate) struct Scene {
    pub(crate) name: &'static str,
    pub(crate) steps: u32,
    pub(crate) fixed: Vec<(Form, Point)>,
    /// Each weighs a kilogram.
    pub(crate) bodies: Vec<(Form, Point)>,
    /// Ball joints, each from a body or else the world to the end of a link.
    pub(crate) joints: Vec<(Option<usize>, usize)>,
    /// What `fault` measures.
    pub(crate) fault_name: &'static str,
    /// How unstable a step is, given where the bodies are and where their X axes point.
    pub(crate) fault: fn(&Scene, &[[Point; 2]]) -> f64,
}

fn distance(a: Point, b: Point) -> f64 {
    (0..3).map(|axis| (a[axis] - b[axis]).powi(2)).sum::<f64>().sqrt()
}

/// 1,240 boxes, each resting on four.
pub(crate) fn pyramid() -> Scene {
    let layer = |layer: u32| {
        let side = 15 - layer;
        (0..side * side).map(move |cell| {
            let across = |it: u32| 1.25 * (f64::from(it) - f64::from(side) / 2.0);
            let at = [across(cell % side), across(cell / side), f64::from(layer) + 0.5];
            (Form::Box([1.0; 3]), at)
        })
    };
    Scene {
        name: "pyramid",
        steps: 120,
        fixed: vec![(Form::Box([100.0, 100.0, 2.0]), [0.0, 0.0, -1.0])],
        bodies: (0..15).flat_map(layer).collect(),
        joints: Vec::new(),
        fault_name: "farthest that a box strays, in m",
        fault: |scene, now| {
            let strayed = scene.bodies.iter().zip(now).map(|(then, now)| distance(then.1, now[0]));
            strayed.fold(0.0, f64::max)
        },
    }
}

fn ground(x: f64, y: f64) -> f64 {
    (x / 3.0).sin() * (y / 3.0).cos() + (x * x + y * y) / 250.0
}

/// 484 boxes, spheres, capsules and hulls fall into a bumpy bowl of 2,048 triangles.
pub(crate) fn mesh() -> Scene {
    let point = |number: u32| {
        let [x, y] = [number % 33, number / 33].map(|it| 2.0 * (f64::from(it) - 16.0));
        [x, y, ground(x, y)]
    };
    let cells = (0..32 * 32).map(|cell| cell / 32 * 33 + cell % 32);
    let triangles = cells.flat_map(|low| [[low, low + 1, low + 34], [low, low + 34, low + 33]]);
    let body = |number: u32| {
        let corner = |it: u32| {
            let (sine, cosine) = (f64::from(it) * TAU / 10.0).sin_cos();
            [0.7 * cosine, 0.7 * sine, if it.is_multiple_of(2) { 0.5 } else { -0.5 }]
        };
        let form = match number / 121 {
            0 => Form::Box([1.0, 1.2, 0.8]),
            1 => Form::Sphere(0.5),
            2 => Form::Capsule { radius: 0.4, height: 1.6 },
            _ => Form::Hull((0..10).map(corner).collect()),
        };
        let [x, y] = [number % 11, number / 11 % 11].map(|it| 4.0 * (f64::from(it) - 5.0));
        let layer = f64::from(number / 121);
        (form, [x + 0.1 * layer, y, ground(x, y) + 2.0 + 2.0 * layer])
    };
    Scene {
        name: "mesh",
        steps: 400,
        fixed: vec![(Form::Mesh((0..33 * 33).map(point).collect(), triangles.collect()), [0.0; 3])],
        bodies: (0..484).map(body).collect(),
        joints: Vec::new(),
        fault_name: "bodies under the ground",
        fault: |_, now| now.iter().filter(|[[x, y, z], _]| *z < ground(*x, *y)).count() as f64,
    }
}

/// 50 chains of 20 links swing down from the level.
pub(crate) fn chains() -> Scene {
    let link = |number: usize| {
        let at = [(number % 20 * 2 + 1) as f64 * HALF_LINK, (number / 20) as f64, 0.0];
        (Form::Box([2.0 * HALF_LINK, 0.1, 0.1]), at)
    };
    Scene {
        name: "chains",
        steps: 300,
        fixed: Vec::new(),
        bodies: (0..1000).map(link).collect(),
        joints: (0..1000).map(|link| ((link % 20 > 0).then(|| link - 1), link)).collect(),
        fault_name: "widest gap in a joint, in m",
        fault: |scene, now| {
            let end = |link: usize, way: f64| {
                [0, 1, 2].map(|axis| now[link][0][axis] + way * HALF_LINK * now[link][1][axis])
            };
            let gap = |&(a, b): &(Option<usize>, usize)| {
                distance(a.map_or(scene.anchor(b), |a| end(a, 1.0)), end(b, -1.0))
            };
            scene.joints.iter().map(gap).fold(0.0, f64::max)
        },
    }
}

impl Scene {
    /// Where a link is joined at the start.
    pub(crate) fn anchor(&self, link: usize) -> Point {
        let [x, y, z] = self.bodies[link].1;
        [x - HALF_LINK, y, z]
    }
}

/// An engine with a scene in it, at 60 steps a second on one thread.
pub(crate) trait Engine {
    fn new(scene: &Scene, can_sleep: bool) -> Self;
    fn advance(&mut self);
    /// Each dynamic body's position and X axis.
    fn places(&self) -> Vec<[Point; 2]>;
}
