//! What comes out of a simulation: render frames, each limited to what its viewer may see.

mod capture;
mod events;
mod frame;
mod interpolate;
mod reconcile;
mod smoothing;
mod spawns;
mod viewer;

pub use frame::{EventStatus, Frame, FrameEvent, Pose};
pub use interpolate::FloatTransform;
pub use reconcile::Reconciler;
pub use smoothing::{Correction, Smoother};
pub use viewer::Viewer;
pub(crate) use viewer::Viewers;
