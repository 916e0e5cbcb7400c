//! Finds a unit somewhere to stand beside a target that others have got to first.

use samestep_core::math::{Fixed, Vector2};

use super::detour::Outlook;
use super::journey::narrow;
use super::standing::Hindrance;

/// How many of its radii a unit looks along each way round.
const FURTHEST: usize = 48;
/// A building's corner spoils fewer places in a row than this, and a wall more.
const WALL: u32 = 4;
/// How near a unit will stand to others, in percent of their radii.
const ROOM: i32 = 90;

/// What there is for a unit round its target.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Berth {
    /// The point that it looked from is free.
    AtHand,
    At(Vector2),
    /// Units that will not make way have every place.
    Taken,
    /// The ground has no place.
    Absent,
}

impl Outlook<'_> {
    /// The nearest place to `from` that is `offset` outside a target, whose `edge` gives its nearest
    /// point to any other. It prefers one from which no idle friend must be pushed.
    pub(crate) fn berth(
        &self,
        edge: impl Fn(Vector2) -> Vector2,
        offset: Fixed,
        from: Vector2,
    ) -> Berth {
        let (standing, radius) = (&self.survey.standing, self.disc.radius);
        let region = self.ground.and_then(|ground| ground.region_at(self.disc.centre, radius));
        let outward = |point: Vector2| (point - edge(point)).normalized();
        let onto_ring = |point: Vector2| edge(point) + outward(point) * offset;
        let hand = self.survey.hand * if self.body.unit.index() & 1 == 0 { 1 } else { -1 };
        let mut fronts = [hand, -hand].map(|side| (onto_ring(from), side, 0));
        let mut second_best = Berth::Absent;
        for nth in 0..FURTHEST {
            for (place, side, misses) in fronts.iter_mut().filter(|front| front.2 < WALL) {
                if self.ground.is_some_and(|ground| !ground.fits_in(*place, radius, region)) {
                    *misses += 1;
                } else if standing.is_vacant(&self.body, narrow(*place), ROOM) {
                    return if nth == 0 { Berth::AtHand } else { Berth::At(*place) };
                } else {
                    *misses = 0;
                    let yields =
                        standing.has_room(&self.body, narrow(*place), ROOM, Hindrance::Soft);
                    second_best = match second_best {
                        Berth::At(_) => second_best,
                        _ if yields => Berth::At(*place),
                        _ => Berth::Taken,
                    };
                }
                *place = onto_ring(*place + outward(*place).perpendicular() * (radius * *side));
            }
        }
        second_best
    }
}
