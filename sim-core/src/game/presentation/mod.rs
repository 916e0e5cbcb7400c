//! What a game declares about being shown: audiences, drawings, frame buffers and events.

mod audience;
mod drawing;

use std::ops::Range;

use samestep_config::{Leaf, Schema};

pub use audience::{Audience, Sighting};
pub(crate) use drawing::Drawer;
pub use drawing::{Canvas, DrawError, Drawing, DrawnShape, MAX_DRAWN_SHAPES, MAX_LABEL_BYTES};

use crate::entity::Player;
use crate::game::access::{TypeClaim, View};

pub(crate) type Visibility = dyn Fn(&View<'_>, Player, &[Sighting], &mut [bool]) + Send + Sync;
pub(crate) type BufferFiller = Box<dyn Fn(&View<'_>, Player, &mut FrameBuffer) + Send + Sync>;

/// Extra data that a module adds to frames, such as a fog texture.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct FrameBuffer {
    /// In texels, if it is a picture.
    pub width: u32,
    /// In texels, if it is a picture.
    pub height: u32,
    /// Row after row.
    pub bytes: Vec<u8>,
}

/// What frames know of a type of event.
#[derive(Debug)]
pub(crate) struct EventType {
    pub(crate) ty: TypeClaim,
    /// Where each scalar lies in a payload.
    pub(crate) fields: Vec<Range<usize>>,
    /// Where each entity's handle starts.
    pub(crate) handles: Vec<usize>,
}

impl EventType {
    pub(crate) fn new(schema: &Schema) -> Self {
        let fields = schema.ty().leaves().iter().map(Leaf::span).collect();
        Self { ty: schema.into(), fields, handles: schema.handle_offsets().to_vec() }
    }
}
