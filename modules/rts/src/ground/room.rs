//! How far each cell of a grid is from the nearest closed one.

use super::Patch;

/// Lowers each entry of a patch to one more than its lowest neighbour, in a sweep down and a sweep
/// up. `room` has a border of one entry, which coordinates do not count.
pub(crate) fn measure_room(room: &mut [u8], stride: usize, patch: Patch) {
    let [[left, top], [right, bottom]] = patch.map(|corner| corner.map(|part| part as usize));
    let lower = |row: &mut [u8], beside: &[u8]| {
        for (entry, three) in row[left + 1..].iter_mut().zip(beside[left..right + 2].windows(3)) {
            *entry = (*entry).min(three[0].min(three[1]).min(three[2]) + 1);
        }
    };
    let carry = |before: u8, entry: &mut u8| {
        *entry = (*entry).min(before + 1);
        *entry
    };
    for y in top..bottom {
        let (above, row) = room[y * stride..][..2 * stride].split_at_mut(stride);
        lower(row, above);
        let before = row[left];
        row[left + 1..=right].iter_mut().fold(before, carry);
    }
    for y in (top..bottom).rev() {
        let (row, below) = room[(y + 1) * stride..][..2 * stride].split_at_mut(stride);
        lower(row, below);
        let after = row[right + 1];
        row[left + 1..=right].iter_mut().rev().fold(after, carry);
    }
}
