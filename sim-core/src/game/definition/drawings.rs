//! Declaring debug drawings.

use samestep_config::{ConfigError, Registry};

use crate::entity::Player;
use crate::game::access::View;
use crate::game::definition::{Builder, Definition};
use crate::game::presentation::Canvas;

impl Builder {
    /// Registers a debug drawing, for the viewer, `shot` and [`Simulation::draw`]. It runs only
    /// when one of those asks, and is not part of the fingerprint.
    ///
    /// `draw` gets a view of what the player sees, or of everything for [`Player::NOBODY`].
    ///
    /// [`Simulation::draw`]: crate::Simulation::draw
    pub fn drawing(
        &mut self,
        id: &str,
        draw: impl Fn(&View<'_>, Player, &mut Canvas) + Send + Sync + 'static,
    ) {
        // A throwaway registry validates the ID without adding it to the manifest.
        self.record(Registry::default().describe("drawing", id, String::new()));
        if self.drawings.insert(id.to_owned(), Box::new(draw)).is_some() {
            self.record(Err(ConfigError::new(id, "duplicate ID: this drawing is declared twice")));
        }
    }
}

impl Definition {
    /// The IDs of its debug drawings, in ascending order.
    pub fn drawings(&self) -> impl ExactSizeIterator<Item = &str> {
        self.rules().drawings.keys().map(String::as_str)
    }
}
