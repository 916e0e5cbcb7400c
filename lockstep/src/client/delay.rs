//! Adapts the input delay. Predicted frames run this far ahead, so it must not follow jitter.

/// How long a smaller delay must have been enough before the delay falls.
const CALM_SECONDS: u32 = 2;
/// It then falls by one tick in this many, since each fall freezes the predicted picture for a
/// tick.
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
        // The player feels any delay beyond the prediction, and dropping that part does not freeze
        // the picture.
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
