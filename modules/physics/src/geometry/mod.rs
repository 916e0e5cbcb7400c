//! Shapes.

use samestep_core::math::{Fixed, Vector};
use samestep_core::record;

record! {
    /// A box with rounded corners.
    pub struct Shape {
        /// Half of each side.
        pub half_size: Vector,
        /// Of the corners.
        pub radius: Fixed,
        /// Always zero.
        pub spare: u64,
    }
}
