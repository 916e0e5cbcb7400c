//! From where a page or a picture sees the world, and which drawings it has.

use samestep_core::Definition;

use super::routes::EntityChoice;
use super::scene::Bounds;
use crate::failure::Failure;

/// Physics bodies have no other picture, so this drawing is shown by default.
const COLLIDERS: &str = "sim.physics.colliders";

#[derive(Clone, Copy, Default, PartialEq, Eq, clap::ValueEnum, serde::Serialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Camera {
    /// X runs to the right, and Y down
    #[default]
    Top,
    /// X runs to the right, and Z up
    Side,
    /// Y runs to the right, and Z up
    Front,
    /// From above the corner where X and Y are greatest
    Corner,
}

impl Camera {
    /// How far to the right and down a point is, in metres. There is no perspective.
    pub(super) fn project(self, [x, y, z]: [f64; 3]) -> [f64; 2] {
        match self {
            Self::Top => [x, y],
            Self::Side => [x, -z],
            Self::Front => [y, -z],
            Self::Corner => {
                // Turned by 30 degrees, so that a cube's edges do not hide each other.
                let (sine, cosine) = (0.5, 0.75_f64.sqrt());
                [x * cosine - y * sine, (x * sine + y * cosine) * sine - z * cosine]
            }
        }
    }

    /// The same for a rectangle whose second axis is Y from the top, and otherwise up.
    pub(super) fn project_area(self, Bounds { low, high }: Bounds) -> Bounds {
        match self {
            Self::Top => Bounds { low, high },
            _ => Bounds { low: [low[0], -high[1]], high: [high[0], -low[1]] },
        }
    }

    /// Whether it shows what lies flat: the map, the fog, regions, footprints, routes and shots.
    pub(super) fn sees_ground(self) -> bool {
        self == Self::Top
    }
}

#[derive(Clone, Default)]
pub(crate) struct Framing {
    pub(crate) camera: Camera,
    /// Those that `--draw` names.
    pub(crate) drawings: Vec<String>,
    /// Those that `--route` names.
    pub(crate) routes: Vec<EntityChoice>,
}

impl Framing {
    /// Whether a drawing is shown without the reader's switching it on.
    pub(super) fn shows(&self, id: &str) -> bool {
        id == COLLIDERS || self.drawings.iter().any(|it| it == id)
    }

    /// Refuses a `--draw` that names no drawing of the game, and routes that would not show.
    pub(super) fn check(&self, game: &Definition) -> Result<(), Failure> {
        if !self.routes.is_empty() && !self.camera.sees_ground() {
            return Err(Failure::new("--route needs --camera top"));
        }
        let is_unknown = |id: &&String| game.drawings().all(|known| known != *id);
        let Some(id) = self.drawings.iter().find(is_unknown) else { return Ok(()) };
        let known: Vec<_> = game.drawings().collect();
        let known = if known.is_empty() { "none".to_owned() } else { known.join(", ") };
        Err(Failure::new(format!("--draw {id}: this game has no such drawing; it has {known}")))
    }
}
