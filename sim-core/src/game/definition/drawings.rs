//! Declaring debug drawings.

use samestep_config::{ConfigError, Registry};

use crate::entity::Player;
use crate::game::access::View;
use crate::game::definition::{Builder, Definition};
use crate::game::presentation::Canvas;

impl Builder {
    /// Names a debug drawing, for the viewer, `shot` and [`Simulation::draw`]. It runs only when
    /// one of those asks, and is no part of the fingerprint.
    ///
    /// `draw` gets a view of what the player sees, or with [`Player::NOBODY`] of everything.
    ///
    /// [`Simulation::draw`]: crate::Simulation::draw
    pub fn drawing(
        &mut self,
        id: &str,
        draw: impl Fn(&View<'_>, Player, &mut Canvas) + Send + Sync + 'static,
    ) {
        // A registry of its own checks the ID's spelling, and keeps it out of the manifest.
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
