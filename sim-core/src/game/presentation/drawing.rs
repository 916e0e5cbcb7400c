//! Debug drawings: lines, shapes and labels that a game makes from a view.

use crate::entity::Player;
use crate::game::access::View;
use crate::math::{Fixed, Quaternion, Vector};

/// The most shapes that one drawing keeps. Each piece of a polyline is one.
pub const MAX_DRAWN_SHAPES: usize = 1 << 19;
/// The most bytes that a label keeps.
pub const MAX_LABEL_BYTES: usize = 256;

pub(crate) type Drawer = Box<dyn Fn(&View<'_>, Player, &mut Canvas) + Send + Sync>;

/// An outline or a label, in the world's metres. No radius or size is negative.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum DrawnShape {
    /// A straight line.
    Line {
        /// One end.
        from: Vector,
        /// The other.
        to: Vector,
    },
    /// A horizontal circle.
    Circle {
        /// Its centre.
        center: Vector,
        /// Its radius.
        radius: Fixed,
    },
    /// A sphere.
    Sphere {
        /// Its centre.
        center: Vector,
        /// Its radius.
        radius: Fixed,
    },
    /// A box.
    Box {
        /// Its centre.
        center: Vector,
        /// Half the length of each side, before rotation.
        half_size: Vector,
        /// Its rotation about its centre.
        rotation: Quaternion,
    },
    /// One line of plain text.
    Label {
        /// Its position.
        at: Vector,
        /// The text, without control characters.
        text: String,
    },
}

/// What a [drawing](crate::Builder::drawing) gave for one player on one tick.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Drawing {
    /// Each shape with its colour, as `0xRRGGBB`, in the order in which they were drawn.
    pub shapes: Vec<(DrawnShape, u32)>,
    /// How many shapes were dropped because of [`MAX_DRAWN_SHAPES`].
    pub dropped: u64,
}

/// Why [`Simulation::draw`](crate::Simulation::draw) failed. The match is not affected.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum DrawError {
    /// No drawing has this ID.
    #[error("this game has no drawing `{0}`")]
    Unregistered(String),
    /// The player has no seat.
    #[error("this match has no player {}", .0.0)]
    UnknownPlayer(Player),
    /// The drawing's code panicked, threw or failed its view.
    #[error("the drawing `{id}` failed on tick {tick}: {message}")]
    Failed {
        /// Which drawing.
        id: String,
        /// The tick that it was to show.
        tick: u32,
        /// The code's error message.
        message: String,
    },
}

/// What a [drawing](crate::Builder::drawing) draws on. Colours are `0xRRGGBB`, and a negative
/// radius or size counts as zero.
#[derive(Debug)]
pub struct Canvas(pub(crate) Drawing);

impl Canvas {
    fn add(&mut self, color: u32, shape: impl FnOnce() -> DrawnShape) {
        match self.0.shapes.len() < MAX_DRAWN_SHAPES {
            true => self.0.shapes.push((shape(), color & 0xff_ffff)),
            false => self.0.dropped += 1,
        }
    }

    /// A straight line.
    pub fn line(&mut self, from: Vector, to: Vector, color: u32) {
        self.add(color, || DrawnShape::Line { from, to });
    }

    /// A line from each point to the next.
    pub fn polyline(&mut self, points: impl IntoIterator<Item = Vector>, color: u32) {
        points.into_iter().reduce(|from, to| {
            self.line(from, to, color);
            to
        });
    }

    /// A horizontal circle.
    pub fn circle(&mut self, center: Vector, radius: Fixed, color: u32) {
        self.add(color, || DrawnShape::Circle { center, radius: radius.max(Fixed::ZERO) });
    }

    /// The outline of a sphere.
    pub fn sphere(&mut self, center: Vector, radius: Fixed, color: u32) {
        self.add(color, || DrawnShape::Sphere { center, radius: radius.max(Fixed::ZERO) });
    }

    /// The edges of a box, rotated about its centre.
    pub fn wire_box(
        &mut self,
        center: Vector,
        half_size: Vector,
        rotation: Quaternion,
        color: u32,
    ) {
        let [x, y, z] = [half_size.x, half_size.y, half_size.z].map(|it| it.max(Fixed::ZERO));
        self.add(color, || DrawnShape::Box { center, half_size: Vector::new(x, y, z), rotation });
    }

    /// One line of text. It is cut to [`MAX_LABEL_BYTES`], and control characters become spaces.
    pub fn label(&mut self, at: Vector, text: &str, color: u32) {
        let kept = &text[..text.floor_char_boundary(MAX_LABEL_BYTES)];
        self.add(color, || DrawnShape::Label { at, text: kept.replace(char::is_control, " ") });
    }
}
