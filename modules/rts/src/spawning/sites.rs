//! Finds room for units that have a footprint.

use std::collections::BTreeMap;

use samestep_core::math::{Box2, Vector2};
use samestep_core::{Cache, CacheMut, ChangeMark, Definition, Entity, Tick, View};

use crate::buildings::Obstacle;
use crate::limits::{MAX_COORDINATE, within_world};
use crate::map::{self, Surface};
use crate::units::UnitType;

/// How many cells from its point a building may be put.
const REACH: i32 = 256;
/// Obstacles are listed by squares of 2 to this power cells.
const SQUARE_BITS: u32 = 5;

/// The world's obstacles by place. It follows their changes, so a wall costs only its own pieces.
#[derive(Default)]
pub(super) struct Sites {
    /// An obstacle that moves or goes leaves a harmless entry behind.
    squares: BTreeMap<[i32; 2], Vec<Entity>>,
    mark: ChangeMark,
}

impl Cache for Sites {
    const ID: &'static str = "rts.units.sites";

    fn new(_: &Definition) -> Self {
        Self::default()
    }
}

fn squares(obstacle: &Obstacle) -> impl Iterator<Item = [i32; 2]> + use<> {
    let far = MAX_COORDINATE.floor_to_int() + 2 * REACH;
    let [[left, top], [right, bottom]] =
        obstacle.patch().map(|corner| corner.map(|at| at.clamp(-far, far) >> SQUARE_BITS));
    (top..=bottom).flat_map(move |y| (left..=right).map(move |x| [x, y]))
}

impl Sites {
    fn current<'w>(view: &View<'w>) -> CacheMut<'w, Self> {
        let mut sites = view.cache_mut::<Self>();
        let changed = view.changed_since::<&Obstacle>(&mut sites.mark).map(Vec::from_iter);
        let changed = changed.unwrap_or_else(|| {
            sites.squares.clear();
            view.iter::<&Obstacle>().map(|(entity, _)| entity).collect()
        });
        for entity in changed {
            for square in view.get(entity).into_iter().flat_map(squares) {
                sites.squares.entry(square).or_default().push(entity);
            }
        }
        sites
    }

    fn is_taken(&self, view: &View<'_>, site: &Obstacle) -> bool {
        let near = squares(site).filter_map(|square| self.squares.get(&square)).flatten();
        let mut near = near.filter(|&&entity| view.is_alive(entity)).filter_map(|&it| view.get(it));
        near.any(|other: &Obstacle| {
            let ([low, high], [first, end]) = (site.patch(), other.patch());
            (0..2).all(|axis| low[axis].max(first[axis]) < high[axis].min(end[axis]))
        })
    }
}

/// Has `build` put up to `count` buildings of this `size` at the sites nearest `at`, until it fails.
///
/// The site that was asked for needs only to overlap no obstacle, and to have its middle where the
/// type can stand: so a gate may reach into its wall. Any other must be wholly on such ground.
pub(super) fn build(
    tick: &mut Tick<'_>,
    (row, size): (&UnitType, [i32; 2]),
    at: Vector2,
    count: usize,
    mut build: impl FnMut(&mut Tick<'_>, Vector2) -> Entity,
) -> Vec<Entity> {
    let (setup, surface, mut built) = (tick.setup(), Surface::of(tick), Vec::new());
    let bounds = map::bounds(setup);
    let at = bounds.map_or(within_world(at), |map| map.closest_point(at));
    let (asked, middle) = (Obstacle::around(at, size, setup), bounds.map(Box2::center));
    let has_ground = |site: &Obstacle| {
        let Some(surface) = &surface else { return true };
        let (gait, [[left, top], [right, bottom]]) = (surface.gait(row.movement), site.patch());
        let [columns, rows] = [left..right, top..bottom].map(|all| match *site == asked {
            true => (all.start + all.end - 1) >> 1..((all.start + all.end) >> 1) + 1,
            false => all,
        });
        rows.into_iter().all(|y| columns.clone().all(|x| surface.pace(gait, x, y) != 0))
    };
    let sites = (0..=REACH).flat_map(|ring| {
        let step = move |y: i32| if y.abs() == ring { 1 } else { 2 * ring as usize };
        let offsets =
            (-ring..=ring).flat_map(|y| (-ring..=ring).step_by(step(y)).map(move |x| [x, y]));
        let sites = offsets.map(|[x, y]| Obstacle { x: asked.x + x, y: asked.y + y, ..asked });
        let mut sites: Vec<_> = sites.filter(has_ground).collect();
        // Of two that are equally near, the one nearer the map's middle favours no side.
        sites.sort_by_cached_key(|site| {
            [at, middle.unwrap_or_default()].map(|to| site.area().center().distance(to))
        });
        sites
    });
    for site in sites.take_while(|_| count > 0) {
        if !Sites::current(tick).is_taken(tick, &site) {
            let building = build(tick, site.area().center());
            built.extend((!building.is_null()).then_some(building));
            if building.is_null() || built.len() == count {
                break;
            }
        }
    }
    built
}
