//! The input delay. A predicted frame is this far ahead, so it must not follow every wobble.

/// For how long less would have done, before the delay falls.
const CALM_SECONDS: u32 = 2;
/// It then falls by one in so many ticks, since each fall stops a predicted picture for a tick.
const TICKS_A_FALL: u32 = 8;

#[derive(Default)]
pub(super) struct InputDelay {
    /// `None` until a tick has run.
    pub(super) ticks: Option<u32>,
    calm_ticks: u32,
}

impl InputDelay {
    /// Call it after each tick. The delay rises at once, and falls late and slowly through the
    /// ticks that are predicted.
    pub(super) fn follow(&mut self, needed_ticks: u32, prediction_ticks: u32, tick_rate: u32) {
        let ticks = self.ticks.get_or_insert(needed_ticks);
        // The rest of it is felt by the player, and does not move the picture.
        *ticks = (*ticks).min(prediction_ticks);
        if needed_ticks >= *ticks {
            (*ticks, self.calm_ticks) = (needed_ticks, 0);
            return;
        }
        self.calm_ticks += 1;
        if self.calm_ticks >= CALM_SECONDS * tick_rate {
            *ticks -= 1;
            self.calm_ticks = self.calm_ticks.saturating_sub(TICKS_A_FALL);
        }
    }
}
