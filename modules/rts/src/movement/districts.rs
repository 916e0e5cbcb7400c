//! A coarse map of who moves where, which spares the survey the units that nobody could meet.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

/// Districts are 16 m wide, in 2^-16 m, and wrap round.
const BITS: u32 = 20;
const SIDE: usize = 64;
/// Standing units are noted up to so many districts away from those that move.
const NOTICE: usize = 2;
/// One unit's mark in the traffic can matter to another so many districts away.
const TRAFFIC: usize = 3;

/// The ranks of some streams: the union of their bits, then that of their complements' bits.
#[derive(Clone, Copy, Default)]
pub(super) struct Streams(u32);

impl Streams {
    /// One that queues must be minded by its own units, as if it were two.
    #[inline]
    pub(super) fn one(rank: u16, queues: bool) -> Self {
        Self(if queues { u32::MAX } else { u32::from(rank) | u32::from(!rank) << 16 })
    }

    #[inline]
    fn are_several(self) -> bool {
        self.0 & self.0 >> 16 != 0
    }
}

pub(super) struct Districts {
    /// A bit for each team that moves in a district, above its streams. Empty between uses.
    inside: Vec<AtomicU64>,
    /// The same for all that is near it.
    near: Vec<(u32, Streams)>,
    has_movers: bool,
    has_traffic: bool,
}

#[inline]
fn index(at: [i32; 2]) -> usize {
    let [x, y] = at.map(|part| (part >> BITS) as usize % SIDE);
    y * SIDE + x
}

impl Districts {
    pub(super) fn new() -> Self {
        let inside = (0..SIDE * SIDE).map(|_| AtomicU64::new(0)).collect();
        let near = vec![Default::default(); SIDE * SIDE];
        Self { inside, near, has_movers: false, has_traffic: false }
    }

    /// Workers may call it at once.
    #[inline]
    pub(super) fn note(&self, at: [i32; 2], team: u8, streams: Streams) {
        let (inside, bits) = (&self.inside[index(at)], 1 << 32 << team | u64::from(streams.0));
        if bits & !inside.load(Relaxed) != 0 {
            inside.fetch_or(bits, Relaxed);
        }
    }

    /// Makes the map from what has been noted since the last call.
    pub(super) fn draw(&mut self) {
        if std::mem::take(&mut self.has_movers) {
            self.near.fill(Default::default());
        }
        self.has_traffic = false;
        for (index, inside) in self.inside.iter_mut().enumerate() {
            if *inside.get_mut() == 0 {
                continue;
            }
            let (bits, x, y) = (std::mem::take(inside.get_mut()), index % SIDE, index / SIDE);
            for down in 0..2 * TRAFFIC + 1 {
                let row = &mut self.near[(y + SIDE + down - TRAFFIC) % SIDE * SIDE..][..SIDE];
                for right in 0..2 * TRAFFIC + 1 {
                    let (teams, streams) = &mut row[(x + SIDE + right - TRAFFIC) % SIDE];
                    let is_noticed = down.abs_diff(TRAFFIC).max(right.abs_diff(TRAFFIC)) <= NOTICE;
                    *teams |= if is_noticed { (bits >> 32) as u32 } else { 0 };
                    streams.0 |= bits as u32;
                    self.has_traffic |= streams.are_several();
                }
            }
            self.has_movers = true;
        }
    }

    pub(super) fn has_movers(&self) -> bool {
        self.has_movers
    }

    /// Whether streams may meet anywhere.
    pub(super) fn has_traffic(&self) -> bool {
        self.has_traffic
    }

    /// A stream that is alone has nothing to give way to, so it need not be in the traffic.
    #[inline]
    pub(super) fn has_traffic_near(&self, at: [i32; 2]) -> bool {
        self.near[index(at)].1.are_several()
    }

    /// A bit for each team that moves near a point.
    #[inline]
    pub(super) fn teams_near(&self, at: [i32; 2]) -> u32 {
        self.near[index(at)].0
    }
}
