//! Levels from glTF and OBJ files, and the scenario keys for models and characters.
#![allow(clippy::disallowed_types, reason = "glTF holds floats")]

use base64::Engine;
use samestep_core::math::{Box3, Random, Transform, Vector};
use samestep_core::{Builder, Simulation, fx};
use samestep_physics::{Character, Geometry, Level, Model, Physics, Placement, ShapeKind};
use samestep_scenario::{Scenario, ScenarioError};

use crate::scenes::{assert_at, assert_near, geometry, v};

/// An L-shaped floor, as one face that starts beside its inner corner, and two pyramids.
const OBJ: &str = "# A yard\r\nmtllib yard.mtl\r\no Floor\r\nv 8 0 4\r\nv 4 0 4\r\nv 4 0 8\r\nv -2 0 8\r\n\
    v -2 0 -2\r\nv 8e0 0 -2 1\r\nvn 0 1 0\r\nf 1//1 2//1 3//1 \\\r\n 4//1 5//1 6//1\r\n\
    o Rocks\r\ng left\r\nv 0 0 6\r\nv 1 0 6\r\nv 0 0 7\r\nv 0 1 6\r\nf -4 -3 -2\r\nf -4 -3 -1\r\nf -3 -2 -1\r\n\
    g right\r\nv 2 0 6\r\nv 3 0 6\r\nv 2 0 7\r\nv 2 2 6\r\nf -4 -3 -2\r\nf -4 -3 -1\r\nf -3 -2 -1";

/// A unit square, whose points are interleaved with other data, under two nodes.
fn gltf(uri: &str) -> String {
    format!(
        r#"{{ "asset": {{ "version": "2.0" }}, "scenes": [{{ "nodes": [0, 2] }}],
        "nodes": [{{ "name": "deck", "translation": [10, 3, 0], "rotation": [0, 0.7071068, 0, 0.7071068], "children": [1] }},
            {{ "mesh": 0, "scale": [4, 1, 2] }},
            {{ "name": "tile", "mesh": 0, "matrix": [1,0,0,0, 0,1,0,0, 0,0,1,0, 0,-1,5,1] }}],
        "meshes": [{{ "primitives": [{{ "attributes": {{ "POSITION": 0 }}, "indices": 1 }}] }}],
        "accessors": [{{ "bufferView": 0, "byteOffset": 4, "componentType": 5126, "count": 4, "type": "VEC3" }},
            {{ "bufferView": 1, "componentType": 5123, "count": 6, "type": "SCALAR" }}],
        "bufferViews": [{{ "buffer": 0, "byteLength": 64, "byteStride": 16 }}, {{ "buffer": 0, "byteOffset": 64, "byteLength": 12 }}],
        "buffers": [{{ {uri} "byteLength": 76 }}] }}"#
    )
}

fn buffer() -> Vec<u8> {
    let points = [[9_f32, 0., 0., 0.], [9., 1., 0., 0.], [9., 1., 0., 1.], [9., 0., 0., 1.]];
    [bytemuck::bytes_of(&points), bytemuck::bytes_of(&[0_u16, 1, 2, 0, 2, 3])].concat()
}

fn glb(json: &str) -> Vec<u8> {
    let json = format!("{json:0$}", json.len().next_multiple_of(4));
    let [whole, first, second] =
        [json.len() + 104, json.len(), 76].map(|size| (size as u32).to_le_bytes());
    [b"glTF\x02\0\0\0", &whole[..], &first, b"JSON", json.as_bytes(), &second, b"BIN\0", &buffer()]
        .concat()
}

#[track_caller]
fn assert_spans(model: &Model, low: Vector, high: Vector) {
    let mut level = Level::default();
    let shape = model.add_to(&mut level, ShapeKind::MESH).unwrap();
    let Box3 { low: a, high: b } = geometry(&level).bounds(&shape, &Placement::default());
    assert_at(a, low, fx!(0.00001));
    assert_at(b, high, fx!(0.00001));
}

#[test]
fn an_obj_keeps_its_concave_faces_and_its_objects() {
    let (model, mut level) = (Model::parse("yard.OBJ", OBJ.as_bytes()).unwrap(), Level::default());
    assert_eq!(model.objects().collect::<Vec<_>>(), ["Floor", "Rocks", "left", "right"]);
    assert_spans(&model.only("left").unwrap(), v!(0, 6, 0), v!(1, 7, 1));
    assert_spans(
        &model.only("right").unwrap().with_z_up().scaled(fx!(2)),
        v!(4, -4, 12),
        v!(6, 0, 14),
    );
    let floor = model.only("Floor").unwrap().add_to(&mut level, ShapeKind::MESH).unwrap();
    let rocks = model.only("Rocks").unwrap().add_to(&mut level, ShapeKind::COMPOUND).unwrap();
    let geometry = geometry(&level);
    assert_near(geometry.mass(&rocks).volume, fx!(0.5), fx!(0.00001));
    for (x, y) in (-2..8).flat_map(|x| (-2..8).map(move |y| (x, y))) {
        let start = v!(0.5, 0.4, 1) + Vector::X * x + Vector::Y * y;
        let hit = geometry.cast_ray(start, v!(0, 0, -2), &floor, &Placement::default());
        assert_eq!(hit.is_some(), x < 4 || y < 4, "{x}, {y}");
    }
}

#[test]
fn a_gltf_is_placed_by_its_nodes() {
    let data = base64::engine::general_purpose::STANDARD.encode(buffer());
    let text = gltf(&format!(r#""uri": "data:application/octet-stream;base64,{data}","#));
    let model = Model::parse("deck.gltf", text.as_bytes()).unwrap();
    assert_eq!(model, Model::parse("deck.glb", &glb(&gltf(""))).unwrap());
    let decimals = text.replace("\"mesh\": 0", "\"mesh\": 0.0").replace("5126", "5.126e3");
    assert_eq!(model, Model::parse("deck.gltf", decimals.as_bytes()).unwrap());
    assert_spans(&model.only("deck").unwrap(), v!(10, -4, 3), v!(12, 0, 3));
    assert_spans(&model.only("tile").unwrap(), v!(0, 5, -1), v!(1, 6, -1));
}

#[test]
fn bad_models_are_refused_with_their_cause() {
    let edited = |from, to| glb(&gltf("").replace(from, to));
    for (path, bytes, cause) in [
        ("a.fbx", vec![], "must be a .glb"),
        ("a.obj", b"v 0 0 0".to_vec(), "no faces"),
        ("a.obj", b"v 0 0 0\nv 1,5 0 0".to_vec(), "a.obj:2:3: expected a number"),
        ("a.obj", b"v 0 0 nan".to_vec(), "a.obj:1:7: expected a number"),
        ("a.obj", b"v 0 0 0\n\nf 1 1 2".to_vec(), "a.obj:3:7: expected the number of a point"),
        ("a.obj", format!("v 0 0 0\nf{}", " 1".repeat(1025)).into(), "3 to 1024 corners"),
        ("a.gltf", b"{\n \"nodes\": 3 }".to_vec(), "a.gltf:2:11: this is not glTF"),
        ("a.gltf", gltf(r#""uri": "a.bin","#).into(), "export the model as one .glb"),
        ("a.glb", glb(&gltf(""))[..200].to_vec(), "cut short"),
        ("a.glb", edited("\"children\": [1]", "\"children\": [0]"), "its own ancestor"),
        ("a.glb", edited("\"count\": 4", "\"count\": 4000000000"), "accessors[0] does not fit"),
        ("a.glb", edited("\"count\": 4", "\"count\": 3"), "has point 3"),
        ("a.glb", edited("\"count\": 4", "\"count\": 3.5"), "expected a whole number"),
        ("a.glb", edited("\"mesh\": 0", "\"mesh\": -1"), "expected a whole number"),
        (
            "a.glb",
            edited(
                "\"scenes\"",
                "\"extensionsRequired\": [\"KHR_draco_mesh_compression\"], \"scenes\"",
            ),
            "KHR_draco",
        ),
    ] {
        let error = Model::parse(path, &bytes).unwrap_err().to_string();
        assert!(error.contains(cause), "{error}");
    }
}

#[test]
fn a_damaged_model_is_read_or_refused() {
    let mut read = 0;
    for seed in 0..3_000 {
        let (path, mut bytes) =
            if seed % 2 == 0 { ("a.obj", OBJ.into()) } else { ("a.glb", glb(&gltf(""))) };
        let random = &mut Random::new(seed, 0);
        let at = random.below(bytes.len() as u32) as usize;
        bytes[at] = b"0123456789-e\n\xff"[random.below(14) as usize];
        if let Ok(model) = Model::parse(path, &bytes) {
            read += [ShapeKind::MESH, ShapeKind::COMPOUND]
                .iter()
                .filter(|&&kind| model.add_to(&mut Level::default(), kind).is_ok())
                .count();
        }
    }
    assert!(read > 300, "{read}");
}

fn start(text: &str) -> Result<Simulation, ScenarioError> {
    let mut scenario = Scenario::<Physics>::parse("yard.toml", text.as_bytes())?;
    while let Some(path) = scenario.needed_file() {
        assert_eq!(path, "yard.obj");
        scenario.give_file(OBJ.as_bytes())?;
    }
    let mut game = Builder::new();
    scenario.configure(&mut game)?;
    let game = game.freeze().unwrap();
    Ok(Simulation::new(&game, scenario.plan(&game)?.setup().clone()).unwrap())
}

const YARD: &str = r#"
model = [{ name = "yard", file = "yard.obj" }, { name = "rock", file = "yard.obj", object = "left", shape = "hull" }]
body = [{ model = "yard" }, { model = "rock", mass = 9, at = [5, -5, 1] }]
character = [{ at = [0, 0, 1], walk = [1, 0, 0], player = 1, step_height = 0.2 }]
"#;

#[test]
fn a_scenario_has_models_and_characters() {
    let mut simulation = start(YARD).unwrap();
    (0..simulation.view().tick_rate() * 2).for_each(|_| simulation.step().unwrap());
    let view = simulation.view();
    let (_, (at, character)) = view.iter::<(&Transform, &Character)>().next().unwrap();
    assert_at(at.position, v!(2, 0, 0.91), fx!(0.05));
    assert_eq!((character.ground.index(), character.step_height), (0, fx!(0.2)));
    assert_eq!(Geometry::of(&view).named("rock").unwrap().kind, ShapeKind::HULL);
}

#[test]
fn triggers_steer_a_character() {
    let triggers = r#"trigger = [
        { name = "leap", on = "tick 20", do = "call sim.physics.jump(body: 3, speed: 5)" },
        { name = "turn", on = "tick 22", if = "sim.physics.on_ground(body: 3) == 0", do = "call sim.physics.walk(body: 3, y: 2)" },
    ]"#;
    let mut simulation = start(&format!("{YARD}{triggers}")).unwrap();
    (0..28).for_each(|_| simulation.step().unwrap());
    let view = simulation.view();
    let (_, (at, character)) = view.iter::<(&Transform, &Character)>().next().unwrap();
    assert!(at.position.z > fx!(1.4) && character.walk == v!(0, 2, 0), "{character:?}");
}

#[test]
fn a_scenarios_slips_are_placed() {
    for (from, to, cause) in [
        (
            "\"left\"",
            "\"lefts\"",
            ":2:93: object: the model has no object `lefts` with faces; did you mean `left`?",
        ),
        ("name = \"rock\"", "name = \"yard\"", "an earlier shape has this name"),
        ("model = \"rock\"", "model = \"stone\"", "no [[model]] is named `stone`"),
        ("\"hull\"", "\"mesh\"", "cannot be dynamic"),
        ("\"left\"", "\"Floor\"", "file: "),
        (
            "step_height = 0.2",
            "max_slope = 45",
            ":4:74: max_slope: max_slope is 45, but must be from 0 to 1.5",
        ),
        ("step_height = 0.2", "model = \"yard\"", "a character cannot be a mesh"),
        ("step_height", "step_hieght", "did you mean `step_height`"),
    ] {
        let error = start(&YARD.replace(from, to)).err().unwrap().to_string();
        assert!(error.contains(cause), "{error}");
    }
}
