//! Matches a tick's events before and after a rollback.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use crate::entity::Subject;
use crate::game::presentation::EventType;
use crate::render::Frame;
use crate::render::frame::rank;
use samestep_config::Key;

/// How many positions to each side to search for an event's corrected form. It keeps the cost
/// linear.
const REACH: usize = 32;

/// An event's type, subject and payload.
pub(super) type Version<'a> = (Key, Subject, &'a [u8]);

/// An event's place in its tick, and its payload.
type Placed<'a> = (usize, &'a [u8]);

/// For each event in `now`, the index of its match in `before`. Only events of the same type and
/// subject are paired.
pub(super) fn pair(before: &[Version], now: &[Version], frame: &Frame) -> Vec<Option<usize>> {
    let mut partners = vec![None; now.len()];
    if before.is_empty() {
        return partners;
    }
    let mut groups = BTreeMap::<_, [Vec<Placed>; 2]>::new();
    for (side, events) in [before, now].into_iter().enumerate() {
        for (place, &(ty, subject, payload)) in events.iter().enumerate() {
            groups.entry((ty, rank(subject))).or_default()[side].push((place, payload));
        }
    }
    for ((ty, _), [before, now]) in groups {
        let mut group = Unpaired { before, now, partners: &mut partners };
        if group.before.len() > 1 || group.now.len() > 1 {
            group.pair_equal();
            frame.event_type(ty).inspect(|ty| group.pair_alike(ty));
        }
        group.take((0..group.before.len().min(group.now.len())).map(|nth| (nth, nth)));
    }
    partners
}

struct Unpaired<'a> {
    before: Vec<Placed<'a>>,
    now: Vec<Placed<'a>>,
    partners: &'a mut [Option<usize>],
}

impl Unpaired<'_> {
    /// Makes each of these pairs in turn, unless one of its halves has been taken.
    fn take(&mut self, pairs: impl IntoIterator<Item = (usize, usize)>) {
        let mut is_taken = vec![false; self.before.len()];
        for (old, new) in pairs {
            let partner = &mut self.partners[self.now[new].0];
            if partner.is_none() && !is_taken[old] {
                (*partner, is_taken[old]) = (Some(self.before[old].0), true);
            }
        }
        let mut is_taken = is_taken.into_iter();
        self.before.retain(|_| is_taken.next() == Some(false));
        self.now.retain(|(place, _)| self.partners[*place].is_none());
    }

    fn pair_equal(&mut self) {
        let mut by_payload = BTreeMap::<_, Vec<usize>>::new();
        for (old, (_, payload)) in self.before.iter().enumerate().rev() {
            by_payload.entry(*payload).or_default().push(old);
        }
        let equal = |(new, (_, payload)): (usize, &Placed)| {
            Some((by_payload.get_mut(*payload)?.pop()?, new))
        };
        let pairs: Vec<_> = self.now.iter().enumerate().filter_map(equal).collect();
        self.take(pairs);
    }

    /// Pairs the most similar events first: by their equal fields, then by how little the others
    /// differ.
    fn pair_alike(&mut self, ty: &EventType) {
        let mut pairs = Vec::new();
        for (old, (_, was)) in self.before.iter().enumerate() {
            let near = self.now.iter().enumerate().take(old + REACH + 1);
            for (new, (_, is)) in near.skip(old.saturating_sub(REACH)) {
                let gaps =
                    ty.fields.iter().map(|field| gap(&was[field.clone()], &is[field.clone()]));
                let (equal, bits) = gaps.fold((0_u32, 0), |(equal, bits), gap| {
                    (equal + u32::from(gap == 0), bits + gap.checked_ilog2().unwrap_or(0))
                });
                pairs.push((Reverse(equal), bits, old.abs_diff(new), old, new));
            }
        }
        pairs.sort_unstable();
        self.take(pairs.into_iter().map(|(.., old, new)| (old, new)));
    }
}

/// How far apart two values of one scalar are, signed or not.
fn gap(a: &[u8], b: &[u8]) -> u64 {
    let spare_bits = 64 - 8 * a.len();
    let raised = |bytes: &[u8]| {
        bytes.iter().rev().fold(0_i64, |all, byte| all << 8 | i64::from(*byte)) << spare_bits
    };
    raised(a).wrapping_sub(raised(b)).unsigned_abs() >> spare_bits
}
