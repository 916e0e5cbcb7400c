//! Running debug drawings.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::atomic::Ordering::Relaxed;

use super::Simulation;
use crate::entity::Player;
use crate::error::panic_message;
use crate::game::presentation::{Canvas, DrawError, Drawing};

impl Simulation {
    /// Runs the game's [drawing](crate::Builder::drawing) `id` on what `player` sees, or with
    /// [`Player::NOBODY`] on everything. Whatever the drawing does, the match goes on unchanged.
    pub fn draw(&self, id: &str, player: Player) -> Result<Drawing, DrawError> {
        let draw = self.definition().rules().drawings.get(id);
        let draw = draw.ok_or_else(|| DrawError::Unregistered(id.to_owned()))?;
        let view = match self.player_row(player) {
            _ if player == Player::NOBODY => self.view(),
            Ok(_) => self.seen_by(player),
            Err(_) => return Err(DrawError::UnknownPlayer(player)),
        };
        let mut canvas = Canvas(Drawing::default());
        match catch_unwind(AssertUnwindSafe(|| draw(&view, player, &mut canvas))) {
            Ok(()) => Ok(canvas.0),
            Err(panic) => {
                self.has_drawing_failed.store(true, Relaxed);
                let message = panic_message(&*panic);
                Err(DrawError::Failed { id: id.to_owned(), tick: self.tick(), message })
            }
        }
    }

    /// A drawing that failed may have left a cache half updated, which no tick may then read.
    pub(super) fn recover_from_drawings(&mut self) {
        if std::mem::take(self.has_drawing_failed.get_mut()) {
            self.environment.caches.forget(&self.environment.definition, true);
        }
    }
}
