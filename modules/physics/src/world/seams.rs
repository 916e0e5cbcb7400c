//! Where two colliders lie flush, a round body must not meet the edge that their seam hides.

use crate::geometry::narrow::{ONE, V};
use crate::solver::algebra::dot;

/// An edge that stands out no more than this is flush.
const FLUSH: i64 = ONE / 4096;
/// A contact is compared with this many of its body's contacts on either side, which bounds the
/// cost.
const COMPARED_WITH: usize = 16;

/// Where a round body meets something that is not dynamic.
#[derive(Clone, Copy)]
pub(super) struct Foot {
    /// The round body's index.
    pub(super) body: u32,
    pub(super) contact: usize,
    /// Towards the round body.
    pub(super) normal: V,
    /// In the world, on the other's surface. They are the same for a single point.
    pub(super) points: [V; 2],
}

impl Foot {
    fn height_over(&self, other: &Self) -> i64 {
        let [first, last] = self.points.map(|point| dot(point - other.points[0], other.normal));
        first.max(last)
    }

    /// Whether it lies in or behind the plane of `other`, which the body therefore meets first.
    fn is_hidden_by(&self, other: &Self) -> bool {
        let height = self.height_over(other);
        (ONE / 4..ONE - (ONE >> 20)).contains(&dot(self.normal, other.normal))
            && height <= FLUSH
            && other.height_over(self) > height.max(0)
    }
}

/// The contacts that are hidden, in ascending order.
pub(super) fn hidden(feet: &mut [Foot]) -> Vec<usize> {
    feet.sort_unstable_by_key(|foot| (foot.body, foot.contact));
    let mut found = Vec::new();
    for feet in feet.chunk_by(|one, next| one.body == next.body) {
        for (nth, foot) in feet.iter().enumerate() {
            let mut near =
                feet.iter().take(nth + COMPARED_WITH).skip(nth.saturating_sub(COMPARED_WITH));
            if near.any(|other| foot.is_hidden_by(other)) {
                found.push(foot.contact);
            }
        }
    }
    found.sort_unstable();
    found
}
