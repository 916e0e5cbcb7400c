//! Where the fog lies on the map. It is here so that modules below `rts.vision` can ask for it.

use samestep_core::math::{Fixed, Vector2};
use samestep_core::{RawType, Subject, View, record};

record! {
    /// Where the fog's cells lie. All is zero while the match has no fog.
    pub struct FogGrid = "rts.fog_grid" {
        /// The lowest corner of the first cell.
        pub origin: Vector2,
        /// The side of a cell, in metres.
        pub cell_size: Fixed,
        /// The number of columns.
        pub width: u32,
        /// The number of rows.
        pub height: u32,
    }
}

impl FogGrid {
    /// Whether the match has fog.
    pub(crate) fn is_laid(view: &View<'_>) -> bool {
        let grid = view.singleton_bytes(RawType::of::<Self>(), Subject::World);
        grid.is_ok_and(|grid| bytemuck::from_bytes::<Self>(grid).width != 0)
    }
}
