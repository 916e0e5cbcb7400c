//! Fixed-point numbers, geometry and random numbers.
//!
//! Nothing here fails: overflow saturates and an undefined result is zero, the same in every
//! build. `docs/maths.md` gives each function's error bound and edge results.

mod angle;
pub mod ascii;
mod convert;
mod cubic;
mod direction;
mod exponential;
mod fixed;
mod operators;
mod quaternion;
mod random;
mod root;
mod segment;
mod shapes;
mod squared;
mod transform;
mod trigonometry;
mod vector;
mod wide;

pub use self::convert::{ParseFixedError, ticks_for};
pub use self::fixed::Fixed;
pub use self::quaternion::{PitchYawRoll, Quaternion};
pub use self::random::Random;
pub use self::segment::Segment;
pub use self::shapes::{Box2, Box3, Circle};
pub use self::squared::Squared;
pub use self::transform::Transform;
pub use self::vector::{Vector, Vector2};
pub use crate::fx;
