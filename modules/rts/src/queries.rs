//! Questions about the ground, from systems and from outside the match.

use std::sync::{Mutex, PoisonError, RwLock};

use samestep_core::math::{Fixed, Vector2};
use samestep_core::{Cache, Definition, MAX_PLAYERS, Player, Ref, View};

use crate::buildings::{LastSeen, Obstacle};
use crate::ground::{Ground, Patch, Search, cells, overlap};
use crate::limits::{MAX_RADIUS, MIN_RADIUS, within_world};
use crate::map::{Surface, SurfaceMark};
use crate::navigation::bare_ground;

/// The ground that queries use. It is not movement's, whose parallel systems must find theirs as
/// the last serial system left it, whoever has asked what since.
#[derive(Default)]
pub(crate) struct Surveys {
    /// As it is, and then as each player knows it. Each is made when first asked for.
    grounds: [RwLock<Survey>; MAX_PLAYERS + 1],
    /// One for each thread that has searched at the same time as another.
    searches: Mutex<Vec<Search>>,
}

/// The ground of units without a class, as one viewer knows it.
#[derive(Default)]
struct Survey {
    /// `None` if there is neither a map nor an obstacle.
    ground: Option<Ground>,
    /// The obstacles and the terrain's digest that it was made for.
    made_for: Option<(Vec<Patch>, u64)>,
    surface: SurfaceMark,
}

impl Cache for Surveys {
    const ID: &'static str = "rts.map.surveys";
    const SURVIVES_RESTORE: bool = true;

    fn new(_: &Definition) -> Self {
        Self::default()
    }
}

/// The obstacles that the view shows, and in a player's view those that the player remembers.
fn known_obstacles<'a>(view: &'a View<'_>) -> impl Iterator<Item = Patch> + 'a {
    let remembered: &[LastSeen] = match view.limited_to() {
        Player::NOBODY => &[],
        viewer => view.list(viewer),
    };
    let shown = view.iter::<&Obstacle>().map(|(_, obstacle)| obstacle);
    shown.chain(remembered.iter().map(|thing| &thing.footprint)).map(Obstacle::patch)
}

impl Survey {
    fn is_current(&self, view: &View<'_>, terrain: u64) -> bool {
        self.made_for.as_ref().is_some_and(|(obstacles, digest)| {
            *digest == terrain && known_obstacles(view).eq(obstacles.iter().copied())
        })
    }

    fn refresh(&mut self, view: &View<'_>, surface: Option<&Surface<'_>>, terrain: u64) {
        let obstacles: Vec<_> = known_obstacles(view).collect();
        if let Some(surface) = surface {
            let (changed, gait) =
                (surface.changes_since(&mut self.surface), surface.gait(Ref::NONE));
            let ground = self.ground.get_or_insert_with(|| bare_ground(surface, Ref::NONE));
            ground.set_terrain(&changed, |first, paces| surface.fill_paces(gait, first, paces));
            ground.set_obstacles(&obstacles, &[]);
        } else {
            self.ground = Ground::open(self.ground.take(), &obstacles, &[]);
        }
        self.made_for = Some((obstacles, terrain));
    }
}

impl Surveys {
    /// Lends the ground; `None` if nothing is in the way anywhere.
    fn ask<T>(&self, view: &View<'_>, ask: impl FnOnce(Option<&Ground>) -> T) -> T {
        let lock = &self.grounds[usize::from(view.limited_to().0).min(MAX_PLAYERS)];
        let surface = Surface::of(view);
        let terrain = surface.as_ref().map_or(0, Surface::digest);
        {
            let survey = lock.read().unwrap_or_else(PoisonError::into_inner);
            if survey.is_current(view, terrain) {
                return ask(survey.ground.as_ref());
            }
        }
        let mut survey = lock.write().unwrap_or_else(PoisonError::into_inner);
        survey.refresh(view, surface.as_ref(), terrain);
        ask(survey.ground.as_ref())
    }

    fn with_search(&self, run: impl FnOnce(&mut Search) -> bool) -> bool {
        let spare = || self.searches.lock().unwrap_or_else(PoisonError::into_inner);
        let mut search = spare().pop().unwrap_or_default();
        let outcome = run(&mut search);
        spare().push(search);
        outcome
    }
}

/// Replaces `points` with the shortest way for a unit of `radius`, smoothed to straight lines.
/// Returns whether it ends at `to`.
///
/// The first point is `from`, or the nearest at which the unit fits. The last is `to`, or the
/// nearest that it can reach. There are none if no ground is wide enough. Units are not in the way.
///
/// A [player's view](View::seen_by) goes round only the obstacles that the player sees or
/// remembers. A parallel system must declare that it looks up [`Obstacle`].
pub fn find_path(
    view: &View<'_>,
    radius: Fixed,
    from: Vector2,
    to: Vector2,
    points: &mut Vec<Vector2>,
) -> bool {
    let (surveys, radius) = (view.cache::<Surveys>(), radius.clamp(MIN_RADIUS, MAX_RADIUS));
    let [start, goal] = [from, to].map(within_world);
    points.clear();
    surveys.ask(view, |ground| {
        let Some(ground) = ground else { return points.extend([start, goal]) };
        let Some(start) = ground.nearest_fit(start, radius, None) else { return };
        let region = ground.region_at(start, radius);
        let Some(goal) = ground.nearest_fit(goal, radius, region) else { return };
        if ground.is_way_clear(start, goal, radius) {
            points.extend([start, goal]);
        } else if surveys
            .with_search(|search| search.find_path(ground, radius, [start, goal], points))
        {
            points.push(start);
            points.reverse();
        }
    });
    points.dedup();
    points.last() == Some(&to)
}

/// `point` if a unit of `radius` is clear of walls and obstacles there, or else the nearest such
/// point on the grid of cells. `None` if no ground is wide enough. Otherwise as [`find_path`].
pub fn nearest_free(view: &View<'_>, radius: Fixed, point: Vector2) -> Option<Vector2> {
    let (radius, point) = (radius.clamp(MIN_RADIUS, MAX_RADIUS), within_world(point));
    view.cache::<Surveys>().ask(view, |ground| {
        ground.map_or(Some(point), |ground| ground.nearest_fit(point, radius, None))
    })
}

/// Whether a building could stand on `footprint`: it has cells, all of them walkable and none under
/// an obstacle. Units are not in the way. Otherwise as [`find_path`].
pub fn is_free(view: &View<'_>, footprint: Obstacle) -> bool {
    let patch = footprint.patch();
    let is_walkable = |map: Surface<'_>| cells(patch).all(|[x, y]| map.terrain(x, y).is_walkable());
    overlap(patch, patch).is_some()
        && Surface::of(view).is_none_or(is_walkable)
        && known_obstacles(view).all(|obstacle| overlap(obstacle, patch).is_none())
}
