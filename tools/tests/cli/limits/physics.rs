//! Bodies, shapes and models.

use std::error::Error;

use samestep_core::math::{Fixed, Random, Vector, Vector2};
use samestep_core::{Builder, Setup, Simulation, fx};
use samestep_physics::{Geometry, Level, LevelPoint, Model, Physics, Placement, Shape};
use samestep_scenario::Scenario;

use super::{MIB, assert_limit, assert_refused, capped};

const TRIANGLES: usize = 1 << 22;

fn start(text: &str) -> Result<Simulation, Box<dyn Error>> {
    let (scenario, mut game) =
        (Scenario::<Physics>::parse("a.toml", text.as_bytes())?, Builder::new());
    scenario.configure(&mut game)?;
    let game = game.freeze()?;
    Ok(Simulation::new(&game, scenario.plan(&game)?.setup().clone())?)
}

fn start_body(keys: &str, value: impl ToString) -> Result<Simulation, Box<dyn Error>> {
    start(&format!("body = [{{ {} }}]", keys.replace('#', &value.to_string())))
}

#[test]
fn the_largest_bodies_and_shapes() {
    let highest = [
        ("sphere = 1, mass = #", 1_000_000),
        ("sphere = #, mass = 1", 200),
        ("sphere = 1, mass = 1, velocity = [#, 0, 0]", 1000),
        ("sphere = 1, mass = 1, angular_velocity = [#, 0, 0]", 500),
        ("sphere = 1, at = [0, #, 0]", 1_000_000_000),
        ("sphere = #", 2048),
        ("box = [1, #, 1]", 4096),
        ("hull = [[0, 0, 0], [#, 0, 0], [0, 9, 0], [0, 0, 9]]", 2048),
        ("parts = [{ sphere = 1, at = [0, 0, #] }]", 2048),
        ("mesh = { points = [[0, 0, 0], [#, 0, 0], [0, 9, 0]], triangles = [[0, 1, 2]] }", 16_384),
        ("height_field = { cell = 1, rows = [[0, 0], [0, #]] }", 16_384),
        ("height_field = { cell = #, rows = [[0, 0], [0, 0]] }", 16_384),
    ];
    capped(64, || {
        for (keys, limit) in highest {
            assert_limit(limit, &format!(" {limit}"), |value| start_body(keys, value));
        }
        assert_limit(256, "over the limit of 256", |count| {
            start_body("parts = [#]", "{ sphere = 1 },".repeat(count))
        });
    });
}

#[test]
fn the_smallest_bodies_and_shapes() {
    let lowest = [
        ("sphere = 1, mass = #", "0.001", "0.0009"),
        ("box = [1, 1, #], mass = 1", "0.004", "0.0039"),
        ("sphere = #", "0.001", "0.0009"),
        ("box = [1, #, 1]", "0.001", "0.0009"),
    ];
    capped(64, || {
        for (keys, least, less) in lowest {
            start_body(keys, least).unwrap();
            assert_refused(start_body(keys, less), least);
        }
    });
}

#[test]
fn joints() {
    let joints = [
        "kind = 'ball', at = [#, 0, 0]",
        "kind = 'slider', at = [0, 0, 0], axis = [1, 0, 0], limits = [0, #]",
        "kind = 'distance', at = [0, 0, 1], limits = [0, #]",
    ];
    capped(64, || {
        for keys in joints {
            assert_limit(1000, " to 1000", |metres| {
                let keys = keys.replace('#', &metres.to_string());
                start(&format!(
                    "body = [{{ name = 'a', sphere = 1, mass = 1 }}]\njoint = [{{ b = 'a', {keys} }}]"
                ))
            });
        }
    });
}

#[test]
fn a_hull_and_a_ray() {
    capped(64, || {
        let (mut random, mut level, mut setup) =
            (Random::new(1, 0), Level::default(), Setup::new(1, 1));
        level.add_hull(&Vec::from_iter((0..129).map(|_| random.direction()))).unwrap();
        level.store(&mut setup);
        assert_eq!(setup.part::<LevelPoint>().len(), 128);

        let (geometry, ball) = (Geometry::new(&setup).unwrap(), Shape::sphere(fx!(1)));
        let is_hit = |metres: i32| {
            let (start, motion) = (Vector::X * metres, Vector::X * -200_000);
            geometry.cast_ray(start, motion, &ball, &Placement::default()).is_some()
        };
        assert_eq!([131_072, 131_074].map(is_hit), [true, false]);
    });
}

#[test]
fn meshes_and_height_fields() {
    capped(448, || {
        let (mut level, corners) = (Level::default(), [Vector::ZERO, Vector::X, Vector::Y]);
        let triangles = level.add_mesh(&corners, &vec![[0, 1, 2]; TRIANGLES + 1]);
        assert_refused(triangles, "over the limit of 4194304");
        let points = level.add_mesh(&vec![Vector::ZERO; 3 * TRIANGLES + 1], &[[0, 1, 2]]);
        assert_refused(points, "over the limit of 12582912");
        let heights = vec![Fixed::ZERO; (1 << 23) + 1];
        assert_refused(level.add_height_field(&heights, 3, Vector2::ONE), "limit of 8388608");
    });
}

/// `nodes` may use the mesh 0, which is a strip of 1,024 triangles between three points.
fn gltf(roots: usize, nodes: &str) -> Result<Model, impl Error + use<>> {
    let (roots, zeroes) = (Vec::from_iter(0..roots), "A".repeat(1026 / 3 * 4));
    let text = format!(
        r#"{{ "scenes": [{{ "nodes": {roots:?} }}], "nodes": [{nodes}],
        "meshes": [{{ "primitives": [{{ "attributes": {{ "POSITION": 0 }}, "indices": 1, "mode": 5 }}] }}],
        "accessors": [{{ "bufferView": 0, "componentType": 5126, "count": 3, "type": "VEC3" }},
            {{ "bufferView": 0, "componentType": 5121, "count": 1026, "type": "SCALAR" }}],
        "bufferViews": [{{ "buffer": 0, "byteLength": 1026 }}],
        "buffers": [{{ "uri": "data:;base64,{zeroes}" }}] }}"#
    );
    Model::parse("a.gltf", text.as_bytes())
}

#[test]
fn models() {
    const LEAF: &str = r#"{ "mesh": 0 }"#;
    capped(128, || {
        assert_limit(1024, "from 3 to 1024 corners", |count| {
            Model::parse("a.obj", format!("v 0 0 0\nf{}", " 1".repeat(count)).as_bytes())
        });
        assert_limit(256, "deeper than the limit of 256", |depth| {
            let parents = (1..depth).map(|child| format!(r#"{{ "children": [{child}] }},"#));
            gltf(1, &(parents.collect::<String>() + LEAF))
        });
        assert_limit(TRIANGLES / 1024, "the limit of 4194304 triangles", |copies| {
            gltf(copies, &vec![LEAF; copies].join(","))
        });
        let text = b"model = [{ name = 'a', file = 'a.obj' }]";
        let mut scenario = Scenario::<Physics>::parse("a.toml", text).unwrap();
        assert_refused(scenario.give_file(&vec![0; 64 * MIB + 1]), "over the limit of 64 MiB");
    });
}
