//! OBJ and glTF files, and bodies on the shapes that they make.

use std::sync::LazyLock;

use base64::Engine;
use samestep_core::math::{Transform, Vector};
use samestep_core::{Builder, Definition, Setup, Simulation, fx};
use samestep_physics::{
    Body, BodyKind, Collider, Level, Model, Ray, Shape, ShapeKind, StartingBody,
};

use crate::choices::{Choices, push_piece};
use crate::{assert_printable, edits, in_mode};

pub(crate) const YARD: &str = include_str!("../seeds/yard.obj");
pub(crate) const DECK: &str = include_str!("../seeds/deck.gltf");

const OBJ: u8 = 0;
/// With or without the container of a `.glb`.
const GLTF: u8 = 1;
/// The two chunks of a `.glb`, whose lengths the harness writes.
const CHUNKS: u8 = 2;
const EDITED_OBJ: u8 = 3;
const EDITED_GLTF: u8 = 4;

static WORDS: LazyLock<Vec<&str>> = LazyLock::new(|| edits::words([YARD, DECK]));

static GAME: LazyLock<Definition> = LazyLock::new(|| {
    let mut game = Builder::new();
    samestep_physics::install(&mut game);
    game.freeze().unwrap()
});

pub fn seeds() -> Vec<Vec<u8>> {
    let (head, data) = DECK.split_once(r#", "uri""#).unwrap();
    let data = data.split([',', '"']).nth(2).unwrap();
    let binary = base64::engine::general_purpose::STANDARD.decode(data).unwrap();
    let (json, mut chunks) = (format!("{head} }}] }}"), Vec::new());
    push_piece(&mut chunks, 0, &binary);
    let whole = glb(json.as_bytes(), &binary);
    assert_eq!(Model::parse("a.glb", &whole), Ok(Model::parse("a.gltf", DECK.as_bytes()).unwrap()));
    vec![
        in_mode(OBJ, YARD),
        in_mode(GLTF, DECK),
        in_mode(GLTF, whole),
        in_mode(CHUNKS, [chunks, json.into()].concat()),
        in_mode(EDITED_OBJ, [0, 1, 2]),
        in_mode(EDITED_GLTF, [0, 4, 2]),
    ]
}

fn glb(json: &[u8], binary: &[u8]) -> Vec<u8> {
    let sizes = [28 + json.len() + binary.len(), json.len(), binary.len()];
    let [whole, first, second] = sizes.map(|size| (size as u32).to_le_bytes());
    [b"glTF\x02\0\0\0", &whole[..], &first, b"JSON", json, &second, b"BIN\0", binary].concat()
}

pub fn run(bytes: &[u8]) {
    let mut choices = Choices(bytes);
    let mode = choices.byte();
    let read = match mode % 5 {
        OBJ => Model::parse("a.obj", choices.0),
        GLTF => Model::parse("a.gltf", choices.0),
        CHUNKS => {
            let (_, binary) = choices.piece().unwrap_or_default();
            Model::parse("a.glb", &glb(choices.0, binary))
        }
        EDITED_OBJ => Model::parse("a.obj", edits::apply(YARD, &WORDS, choices).as_bytes()),
        _ => Model::parse("a.gltf", edits::apply(DECK, &WORDS, choices).as_bytes()),
    };
    let model = match read {
        Ok(model) if mode & 0x80 != 0 => model.with_z_up().scaled(fx!(0.01)),
        Ok(model) => model,
        Err(error) => return assert_printable(&error),
    };
    let last = model.objects().last().map(|name| model.only(name).expect("it lists this object"));
    let parts = [(&model, ShapeKind::MESH), (&model, ShapeKind::COMPOUND)];
    for (model, kind) in
        parts.into_iter().chain([(last.as_ref().unwrap_or(&model), ShapeKind::HULL)])
    {
        let mut level = Level::default();
        match model.add_to(&mut level, kind) {
            Ok(shape) => collide(&level, shape),
            Err(error) => assert_printable(&error),
        }
    }
}

fn collide(level: &Level, shape: Shape) {
    let mut setup = Setup::new(0, 1);
    level.store(&mut setup);
    let body = Body { kind: BodyKind::FIXED, ..Body::default() };
    let ground = StartingBody { collider: Collider::new(shape), body, ..StartingBody::default() };
    let falling = |shape, position| StartingBody {
        transform: Transform::at(position),
        collider: Collider::new(shape),
        body: Body::dynamic(fx!(5)),
        ..ground
    };
    let block = falling(Shape::cuboid(Vector::new(fx!(3), fx!(3), fx!(1))), Vector::Y * 5);
    setup.set_part(&[ground, block]);
    let mut simulation = Simulation::new(&GAME, setup.clone()).expect("a stored shape starts");
    simulation.step().unwrap();
    let ray = Ray::new(Vector::new(fx!(0.2), fx!(6.2), fx!(50)), -Vector::Z, fx!(100));
    samestep_physics::cast_ray(&simulation.view(), &ray);
    // Not every shape may have a mass.
    setup.set_part(&[ground, falling(shape, Vector::Z / 4)]);
    if let Ok(mut simulation) = Simulation::new(&GAME, setup) {
        simulation.step().unwrap();
    }
}
