//! Pairs a group's units with places, by rules that give the mirror image on a mirrored map.

use samestep_core::math::{Fixed, Vector2};

/// A group's own axes. They take their hand from its units, so that no tie favours left or right.
#[derive(Clone, Copy)]
pub(crate) struct Bearings {
    origin: Vector2,
    forward: [i64; 2],
    side: [i64; 2],
}

/// In 2^-12 m, rounded toward zero.
fn coarse(vector: Vector2) -> [i64; 2] {
    [vector.x, vector.y].map(|part| part.raw() / (1 << 20))
}

/// The mean of `vectors`, rounded toward zero.
pub(crate) fn mean(vectors: impl ExactSizeIterator<Item = Vector2>) -> Vector2 {
    let count = vectors.len().max(1) as i128;
    let add =
        |[x, y]: [i128; 2], it: Vector2| [x + i128::from(it.x.raw()), y + i128::from(it.y.raw())];
    let [x, y] = vectors.fold([0; 2], add).map(|sum| Fixed::from_raw((sum / count) as i64));
    Vector2::new(x, y)
}

impl Bearings {
    /// For units that go from `starts` to `goal`.
    pub(crate) fn toward(starts: &[Vector2], goal: Vector2) -> Self {
        let ways = || starts.iter().map(|&start| goal - start);
        let way = [mean(ways())].into_iter().chain(ways()).find(|&way| coarse(way) != [0; 2]);
        Self::facing(starts, goal, way.unwrap_or(Vector2::X))
    }

    /// `direction` is not zero.
    pub(crate) fn facing(starts: &[Vector2], origin: Vector2, direction: Vector2) -> Self {
        let parts = [direction.x, direction.y].map(|part| i128::from(part.raw()));
        let longest = parts[0].abs().max(parts[1].abs()).max(1);
        let [x, y] = parts.map(|part| ((part << 15) / longest) as i64);
        let bearings = Self { origin, forward: [x, y], side: [-y, x] };
        let mut sides = starts.iter().map(|&start| bearings.of(start)[1]);
        let is_left_handed = sides.find(|&side| side != 0).is_some_and(|side| side < 0);
        if is_left_handed { Self { side: [y, -x], ..bearings } } else { bearings }
    }

    /// Numbers that rise with how far ahead `point` is, and how far to one side.
    pub(crate) fn of(&self, point: Vector2) -> [i64; 2] {
        let [x, y] = coarse(point - self.origin);
        [self.forward, self.side].map(|axis| x * axis[0] + y * axis[1])
    }

    /// The direction in which the second of those rises, given the forward one.
    pub(crate) fn sideways(&self, forward: Vector2) -> Vector2 {
        let is_turned_left = self.side == [-self.forward[1], self.forward[0]];
        let left = Vector2::new(-forward.y, forward.x);
        if is_turned_left { left } else { -left }
    }

    /// The indices of `points`, rank by rank and then from side to side.
    fn rank(&self, points: &[Vector2]) -> impl Iterator<Item = usize> + use<> {
        let mut keys: Vec<_> = points.iter().map(|&point| self.of(point)).zip(0..).collect();
        keys.sort_unstable();
        for rank in keys.chunks_mut(points.len().isqrt().max(1)) {
            rank.sort_unstable_by_key(|&([ahead, aside], index)| (aside, ahead, index));
        }
        keys.into_iter().map(|(_, index)| index)
    }
}

/// How many places to find for `count` units, so that [`assign`] has the whole outer ring to choose from.
pub(crate) fn with_spares(count: usize) -> usize {
    if count > 1 { count + 8 * count.isqrt() + 8 } else { count }
}

/// The place nearest `goal` for each of `starts`, such that each unit stays where it was within its group.
pub(crate) fn assign(starts: &[Vector2], mut places: Vec<Vector2>, goal: Vector2) -> Vec<Vector2> {
    if starts.len() > 1 {
        let bearings = Bearings::toward(starts, goal);
        if places.len() > starts.len() {
            let nearness = |&place: &Vector2| (place.distance_squared(goal), bearings.of(place));
            places.select_nth_unstable_by_key(starts.len(), nearness);
        }
        // If the ground is too small for all, the rest stop when they can get no nearer.
        places.resize(starts.len(), goal);
        let found = places.clone();
        for (start, place) in bearings.rank(starts).zip(bearings.rank(&found)) {
            places[start] = found[place];
        }
    }
    places.resize(starts.len(), goal);
    places
}
