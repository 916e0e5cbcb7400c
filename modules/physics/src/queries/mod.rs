//! Ray casts, shape casts and overlaps against the colliders of a world, as they are at the call.

mod index;
mod records;
mod search;

use samestep_core::{Builder, View};

pub(crate) use self::index::{Entry, Index, with_index};
pub use self::records::{Filter, Hit, Overlap, Ray, ShapeCast};
use crate::geometry::ShapeError;

pub(crate) fn install(game: &mut Builder) {
    game.cache::<index::Kept>();
}

/// The first collider along a ray. If several are equally near, the lowest entity wins.
///
/// Any system or view may ask. A parallel system must declare that it looks up `Transform` and
/// [`Collider`](crate::Collider), as for the other queries.
pub fn cast_ray(view: &View<'_>, ray: &Ray) -> Option<Hit> {
    with_index(view, 1, |index| index.first_on_ray(ray))
}

/// [`cast_ray`] for each of many rays, which is faster. A miss gives the default hit, whose entity
/// is null.
///
/// # Panics
/// If there are not as many hits as rays.
pub fn cast_rays(view: &View<'_>, rays: &[Ray], hits: &mut [Hit]) {
    assert_eq!(rays.len(), hits.len(), "each ray needs one hit");
    with_index(view, rays.len(), |index| {
        for (ray, hit) in rays.iter().zip(hits) {
            *hit = index.first_on_ray(ray).unwrap_or_default();
        }
    });
}

/// Replaces `hits` with the first hit on each collider along a ray, by distance and then entity.
pub fn cast_ray_all(view: &View<'_>, ray: &Ray, hits: &mut Vec<Hit>) {
    hits.clear();
    with_index(view, 1, |index| index.on_ray(ray, search::all(hits)));
    hits.sort_unstable_by_key(search::order);
}

/// The first collider that a shape hits as it moves without rotating.
///
/// A collider that it touches at the start counts only if it moves further in.
pub fn cast_shape(view: &View<'_>, cast: &ShapeCast) -> Result<Option<Hit>, ShapeError> {
    let mut first = None;
    with_index(view, 1, |index| index.on_cast(cast, search::first(&mut first)))?;
    Ok(first)
}

/// Replaces `hits` with the first hit on each collider that a moving shape meets, by distance and
/// then entity.
pub fn cast_shape_all(
    view: &View<'_>,
    cast: &ShapeCast,
    hits: &mut Vec<Hit>,
) -> Result<(), ShapeError> {
    hits.clear();
    with_index(view, 1, |index| index.on_cast(cast, search::all(hits)))?;
    hits.sort_unstable_by_key(search::order);
    Ok(())
}

/// Replaces `hits` with the deepest point of each collider that touches a shape, by entity.
pub fn overlap(view: &View<'_>, overlap: &Overlap, hits: &mut Vec<Hit>) -> Result<(), ShapeError> {
    hits.clear();
    with_index(view, 1, |index| {
        let Overlap { shape, at, filter } = overlap;
        index.geometry.check(shape)?;
        let accepts = |entry: &Entry| filter.accepts(entry);
        index.touching(shape, &at.normalized(), accepts, |hit| hits.push(hit));
        Ok(())
    })?;
    hits.sort_unstable_by_key(search::order);
    Ok(())
}
