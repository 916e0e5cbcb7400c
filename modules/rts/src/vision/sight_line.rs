//! Whether anything stands between two points.

use samestep_core::math::{Box2, Vector2};
use samestep_core::{Player, Subject, View};

use super::blockers::{Patch, holds};
use crate::buildings::{Screen, remembered};
use crate::limits::within_world;
use crate::map::{Surface, eye_height, metres};

const METRE: i128 = 1 << 32;

/// Whether someone on the ground at `from` has a clear line to `to`. It may touch, even at a corner,
/// no cell that [blocks sight](crate::Terrain::blocks_sight), is under a
/// [`SightBlocker`](crate::SightBlocker), or is higher than their eyes.
///
/// Trees, walls and buildings with either point in them do not count, so they can be seen. Nor does
/// a cell that the line only starts or ends on. It is exact, and on flat ground the same both ways.
/// In a player's view, only the buildings that the player is shown or remembers count.
pub fn line_of_sight(view: &View<'_>, from: Vector2, to: Vector2) -> bool {
    let (from, to) = (within_world(from), within_world(to));
    let (surface, screens) = (Surface::of(view), screens_between(view, from, to));
    if surface.is_none() && screens.is_empty() {
        return true;
    }
    let relief = surface.as_ref().filter(|surface| !surface.is_flat());
    let relief = relief.map(|it| (it, it.height_at(from) + metres(eye_height(view))));
    let mut ends = [from, to].map(|end| [end.x, end.y].map(|part| i128::from(part.raw())));
    ends.sort_unstable_by_key(|&[x, y]| (y, x));
    let [[x0, y0], [x1, y1]] = ends;
    let holds_an_end = |x: i128, y: i128| {
        let is_inside = |part: i128, cell| cell * METRE < part && part < (cell + 1) * METRE;
        ends.iter().any(|end| is_inside(end[0], x) && is_inside(end[1], y))
    };
    let own_cell = [from.x, from.y].map(|part| part.floor_to_int());
    let blocks = |cell @ [x, y]: [i32; 2]| {
        let is_opaque = surface.as_ref().is_some_and(|it| it.terrain(x, y).blocks_sight());
        is_opaque && !holds_an_end(x.into(), y.into())
            || relief.is_some_and(|(it, eye)| metres(it.level(x, y)) > eye && cell != own_cell)
            || screens.iter().any(|&screen| holds(screen, cell))
    };
    // Along the line, x is kept as a multiple of 1 / `rise`.
    let (run, rise) = (x1 - x0, (y1 - y0).max(1));
    let edge = |y: i128, end: [i128; 2], is_past: bool| match is_past {
        true => (end[0] * rise, run != 0),
        false => (x0 * rise + run * (y - y0), false),
    };
    from == to
        || touched([(y0, y0 != y1), (y1, y0 != y1)], METRE).all(|y| {
            let (top, bottom) = (y * METRE, (y + 1) * METRE);
            let mut span = [edge(top, ends[0], top <= y0), edge(bottom, ends[1], bottom >= y1)];
            span.sort_unstable();
            touched(span, METRE * rise).all(|x| !blocks([x as i32, y as i32]))
        })
}

/// The buildings that may be in the way.
fn screens_between(view: &View<'_>, from: Vector2, to: Vector2) -> Vec<Patch> {
    let (player, whole) = (view.limited_to(), view.unlimited());
    let is_known = |screen: &Screen| {
        player == Player::NOBODY
            || view.is_alive(screen.entity)
            || remembered(view, player, screen.entity).is_some()
    };
    let screens = whole.list::<Screen>(Subject::World).iter().filter(|screen| {
        let area = screen.obstacle.area();
        area.overlaps(Box2::from_corners(from, to))
            && !area.contains(from)
            && !area.contains(to)
            && is_known(screen)
    });
    screens.map(|screen| screen.obstacle.patch()).collect()
}

/// The cells, with their edges, that an interval meets. Each bound says whether it is left out.
fn touched([low, high]: [(i128, bool); 2], cell: i128) -> std::ops::RangeInclusive<i128> {
    (low.0 - i128::from(!low.1)).div_euclid(cell)..=(high.0 - i128::from(high.1)).div_euclid(cell)
}
