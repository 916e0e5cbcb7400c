//! What there is to draw on one tick.

use std::cell::OnceCell;
use std::collections::BTreeMap;
use std::f64::consts::TAU;

use samestep_core::config::Type;
use samestep_core::math::Transform;
use samestep_core::{Frame, Kind, Record, SavedSnapshot, Subject};
use samestep_rts::{Craft, Gate, Health, Mobility, Mover, Obstacle, Projectile, Unit};

use super::framing::Camera;
use super::numbers::Number;
use super::sight::{self, bit};
use crate::loading::is_library_id;

pub(super) const HEADINGS: u8 = 64;
pub(super) const FULL_HEALTH: u8 = 16;
const PROJECTILE_METRES: f64 = 0.2;
const SIZE_STEPS_A_METRE: f64 = 64.0;

/// By owner, with nobody first.
pub(super) const PLAYER_COLOURS: [u32; 17] = [
    0xc3c9d1, 0x55aaff, 0xff6e4f, 0xffd54d, 0xc490ff, 0x5fe39a, 0x4fe3e8, 0xff8fc0, 0xc6f05a,
    0xffa63d, 0x8c93ff, 0xf3e9d2, 0x2fb7a3, 0xd9455f, 0xb98a5e, 0xa9d6ff, 0x9aa83a,
];

/// A paler form of a player's colour.
pub(super) const fn tracer_colour(colour: u32) -> u32 {
    (colour >> 1 & 0x7f7f7f) + 0x808080
}

#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, serde::Serialize)]
#[serde(rename_all = "lowercase")]
pub(super) enum Shape {
    /// An entity of unknown size, drawn alike at any scale.
    #[default]
    Marker,
    Disc,
    Block,
    Projectile,
    Aircraft,
    Ship,
}

impl Shape {
    /// The corners of one that is drawn as a polygon, in radii, as it heads along x.
    pub(super) fn outline(self) -> &'static [[f64; 2]] {
        match self {
            Self::Aircraft => &[[1.2, 0.0], [-0.9, 1.0], [-0.4, 0.0], [-0.9, -1.0]],
            Self::Ship => &[[1.2, 0.0], [0.5, 0.6], [-1.0, 0.5], [-1.0, -0.5], [0.5, -0.6]],
            _ => &[],
        }
    }
}

/// What many figures have in common.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Look {
    pub(super) owner: u8,
    /// The key of its row in the table `units`, or zero.
    pub(super) unit_type: u64,
    pub(super) shape: Shape,
    pub(super) is_gate: bool,
    half_size: [u32; 2],
}

impl Look {
    /// In metres.
    pub(super) fn half_size(&self) -> [f64; 2] {
        self.half_size.map(|steps| f64::from(steps) / SIZE_STEPS_A_METRE)
    }

    fn set_shape(&mut self, shape: Shape, metres: [f64; 2]) {
        self.shape = shape;
        self.half_size = metres.map(|metres| (metres * SIZE_STEPS_A_METRE).round() as u32);
    }
}

/// Every look met so far, numbered in that order.
#[derive(Default)]
pub(super) struct Looks {
    pub(super) all: Vec<Look>,
    numbers: BTreeMap<Look, u32>,
    /// By the key of their movement class. It is read from the first state that needs it.
    crafts: OnceCell<BTreeMap<u64, Craft>>,
}

impl Looks {
    fn number(&mut self, look: Look) -> u32 {
        *self.numbers.entry(look).or_insert_with(|| {
            self.all.push(look);
            self.all.len() as u32 - 1
        })
    }
}

/// An entity that has a place.
#[derive(Clone, Copy, Default)]
pub(super) struct Figure {
    pub(super) position: [f64; 2],
    /// Zero where there is none.
    pub(super) generation: u32,
    pub(super) look: u32,
    /// A bit for each player who does not see it, from the lowest for player 1.
    pub(super) hidden_from: u16,
    pub(super) heading: u8,
    /// Rounded up, to at most [`FULL_HEALTH`]. Zero if it has none.
    pub(super) health: u8,
}

pub(super) struct Scene {
    /// By entity index.
    pub(super) figures: Vec<Figure>,
}

impl Scene {
    /// `frames` has one for each player whose sight is limited.
    pub(super) fn new(
        state: &SavedSnapshot,
        frames: &[Frame],
        camera: Camera,
        looks: &mut Looks,
    ) -> Self {
        let slots = state.entities().last().map_or(0, |(entity, _)| entity.index() as usize + 1);
        let mut drafts = vec![Draft::default(); slots];
        add_places(state, &mut drafts);
        add_own_shapes(state, &mut drafts);
        add_strategy_shapes(state, looks, &mut drafts);
        add_unit_facts(state, &mut drafts);
        if !camera.sees_ground() {
            project(state, camera, &mut drafts);
        }
        let mut figures = vec![Figure::default(); slots];
        let player_viewers = frames.iter().fold(0, |all, frame| all | bit(frame.player()));
        let teams = sight::teams(state);
        for (entity, owner) in state.entities() {
            let Draft { figure, look, has_transform, is_placed, .. } =
                drafts[entity.index() as usize];
            if has_transform || is_placed {
                let seen_by =
                    if has_transform { 0 } else { sight::unplaced_seen_by(owner, &teams) };
                figures[entity.index() as usize] = Figure {
                    generation: entity.generation(),
                    look: looks.number(Look { owner: owner.0, ..look }),
                    hidden_from: player_viewers & !seen_by,
                    ..figure
                };
            }
        }
        for frame in frames {
            for pose in frame.poses() {
                figures[pose.entity.index() as usize].hidden_from &= !bit(frame.player());
            }
        }
        Self { figures }
    }

    pub(super) fn present(&self) -> impl Iterator<Item = &Figure> {
        self.figures.iter().filter(|figure| figure.generation != 0)
    }
}

#[derive(Clone, Default)]
struct Draft {
    figure: Figure,
    look: Look,
    height: f64,
    has_transform: bool,
    /// Whether its shape gives it a place.
    is_placed: bool,
}

impl Draft {
    /// A transform's position comes first, since a shape beside one may be relative to it.
    fn place_shape(&mut self, shape: Shape, middle: [f64; 2], half_size: [f64; 2]) {
        self.look.set_shape(shape, half_size);
        if !self.has_transform {
            (self.figure.position, self.is_placed) = (middle, true);
        }
    }
}

/// Calls `visit` for each entity that has the component `id`, if that has all these fields.
fn each<const N: usize>(
    state: &SavedSnapshot,
    (id, paths): (&str, [&str; N]),
    drafts: &mut [Draft],
    visit: impl Fn(&mut Draft, &[Number; N], &[u8]),
) {
    let Some((ty, values)) = state.value_bytes(Kind::Component, id) else { return };
    let Some(numbers) = Number::find(ty, paths) else { return };
    for (subject, value) in values {
        if let Subject::Entity(entity) = subject {
            visit(&mut drafts[entity.index() as usize], &numbers, value);
        }
    }
}

fn add_places(state: &SavedSnapshot, drafts: &mut [Draft]) {
    let pose = ["position.x", "position.y", "rotation.x", "rotation.y", "rotation.z", "rotation.w"];
    each(state, (Transform::ID, pose), drafts, |draft, numbers, value| {
        let [east, south, x, y, z, w] = Number::read_all(numbers, value);
        let yaw = (2.0 * (w * z + x * y)).atan2(1.0 - 2.0 * (y * y + z * z));
        draft.figure.heading = heading(yaw);
        draft.figure.position = [east, south];
        draft.has_transform = true;
    });
}

/// Moves what has been placed as from the top. A block has no height, so it becomes a marker.
fn project(state: &SavedSnapshot, camera: Camera, drafts: &mut [Draft]) {
    each(state, (Transform::ID, ["position.z"]), drafts, |draft, [z], value| {
        draft.height = z.read(value);
    });
    for Draft { figure, look, height, .. } in drafts {
        let [x, y] = figure.position;
        let (sine, cosine) = (f64::from(figure.heading) / f64::from(HEADINGS) * TAU).sin_cos();
        let [right, down] = camera.project([cosine, sine, 0.0]);
        figure.position = camera.project([x, y, *height]);
        figure.heading = heading(down.atan2(right));
        if look.shape == Shape::Block {
            look.set_shape(Shape::Marker, [0.0; 2]);
        }
    }
}

fn heading(radians: f64) -> u8 {
    let headings = f64::from(HEADINGS);
    (radians / TAU * headings).round().rem_euclid(headings) as u8
}

/// A game's own components give a size by a box or a circle, or by a field's name.
fn add_own_shapes(state: &SavedSnapshot, drafts: &mut [Draft]) {
    for id in state.sections().filter(|it| it.kind == Kind::Component).map(|it| it.id) {
        let found = state.value_bytes(Kind::Component, id).filter(|_| !is_library_id(id));
        let Some((Type::Struct(fields), _)) = found else { continue };
        each(state, (id, ["radius"]), drafts, |draft, [radius], value| {
            draft.look.set_shape(Shape::Disc, [radius.read(value); 2]);
        });
        each(state, (id, ["half_size.x", "half_size.y"]), drafts, |draft, numbers, value| {
            draft.look.set_shape(Shape::Block, Number::read_all(numbers, value));
        });
        for field in fields.iter().filter(|field| matches!(field.ty, Type::Struct(_))) {
            let path = |inner: &str| format!("{}.{inner}", field.name);
            let circle = ["center.x", "center.y", "radius"].map(path);
            each(
                state,
                (id, circle.each_ref().map(|it| &**it)),
                drafts,
                |draft, numbers, value| {
                    let [x, y, radius] = Number::read_all(numbers, value);
                    draft.place_shape(Shape::Disc, [x, y], [radius; 2]);
                },
            );
            let area = ["low.x", "low.y", "high.x", "high.y"].map(path);
            each(state, (id, area.each_ref().map(|it| &**it)), drafts, |draft, numbers, value| {
                let [left, top, right, bottom] = Number::read_all(numbers, value);
                let half = [(right - left) / 2.0, (bottom - top) / 2.0];
                draft.place_shape(Shape::Block, [left + half[0], top + half[1]], half);
            });
        }
    }
}

fn add_strategy_shapes(state: &SavedSnapshot, looks: &Looks, drafts: &mut [Draft]) {
    each(state, (Mover::ID, ["radius"]), drafts, |draft, [radius], value| {
        draft.look.set_shape(Shape::Disc, [radius.read(value); 2]);
    });
    each(state, (Mobility::ID, ["movement"]), drafts, |draft, [class], value| {
        let crafts = looks.crafts.get_or_init(|| Craft::all_in(state.manifest()));
        match crafts.get(&class.bits(value)).filter(|_| draft.look.shape == Shape::Disc) {
            Some(Craft::Aircraft) => draft.look.shape = Shape::Aircraft,
            Some(Craft::Ship) => draft.look.shape = Shape::Ship,
            None => {}
        }
    });
    each(state, (Gate::ID, []), drafts, |draft, [], _| draft.look.is_gate = true);
    each(state, (Projectile::ID, []), drafts, |draft, [], _| {
        draft.look.set_shape(Shape::Projectile, [PROJECTILE_METRES; 2]);
    });
    each(state, (Obstacle::ID, ["x", "y", "width", "height"]), drafts, |draft, numbers, value| {
        let [x, y, width, height] = Number::read_all(numbers, value);
        (draft.figure.position, draft.is_placed) = ([x + width / 2.0, y + height / 2.0], true);
        draft.look.set_shape(Shape::Block, [width / 2.0, height / 2.0]);
    });
}

fn add_unit_facts(state: &SavedSnapshot, drafts: &mut [Draft]) {
    each(state, (Unit::ID, ["unit_type"]), drafts, |draft, [unit_type], value| {
        draft.look.unit_type = unit_type.bits(value);
    });
    each(state, (Health::ID, ["points", "maximum"]), drafts, |draft, numbers, value| {
        let [points, maximum] = Number::read_all(numbers, value);
        let steps = (points / maximum * f64::from(FULL_HEALTH)).ceil() as u8;
        draft.figure.health = if maximum > 0.0 { steps.clamp(1, FULL_HEALTH) } else { 0 };
    });
}

/// A rectangle of the world, in metres.
#[derive(Clone, Copy, Debug, serde::Serialize)]
pub(crate) struct Bounds {
    pub(crate) low: [f64; 2],
    pub(crate) high: [f64; 2],
}

impl Bounds {
    /// Round every figure, with a margin.
    pub(super) fn around<'a>(scenes: impl Iterator<Item = &'a Scene>) -> Self {
        let mut points = scenes.flat_map(Scene::present).map(|figure| figure.position);
        let first = points.next().unwrap_or_default();
        let tight = points.fold(Self { low: first, high: first }, |Self { low, high }, [x, y]| {
            Self { low: [low[0].min(x), low[1].min(y)], high: [high[0].max(x), high[1].max(y)] }
        });
        let [width, height] = tight.size();
        let margin = (width.max(height) / 10.0).max(2.0);
        Self { low: tight.low.map(|at| at - margin), high: tight.high.map(|at| at + margin) }
    }

    pub(super) fn size(&self) -> [f64; 2] {
        [0, 1].map(|axis| self.high[axis] - self.low[axis])
    }
}
