//! Spatial queries.

use super::View;
use crate::error::AccessError;
use crate::game::world::spatial::{CELL_SIZE, Grid, Neighbor};
use crate::math::{Fixed, Vector2};

/// A part of the XY plane, edges included.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Area {
    /// A centre and a radius.
    Circle(Vector2, Fixed),
    /// The lowest corner and the highest.
    Box(Vector2, Vector2),
}

impl Area {
    fn bounds(self) -> (Vector2, Vector2) {
        match self {
            Self::Circle(center, radius) => {
                let reach = Vector2::new(radius, radius);
                (center - reach, center + reach)
            }
            Self::Box(min, max) => (min, max),
        }
    }

    #[inline]
    pub(crate) fn contains(self, at: Vector2) -> bool {
        match self {
            Self::Circle(center, radius) => center.is_within(at, radius),
            Self::Box(min, max) => {
                (min.x..=max.x).contains(&at.x) && (min.y..=max.y).contains(&at.y)
            }
        }
    }
}

/// These need [`Builder::spatial_index`](crate::Builder::spatial_index), and panic without it.
///
/// They find live entities by where their [`Transform`](crate::math::Transform) stood when the
/// tick began. So every system in a tick gets the same answer, and a parallel system can move its
/// own entity while it looks at others.
impl View<'_> {
    /// Replaces `found` with the entities in `area`, in ascending order.
    pub fn find(&self, area: Area, found: &mut Vec<Neighbor>) {
        found.clear();
        self.visit(self.required_grid(), area, |neighbor| found.push(*neighbor));
        found.sort_unstable_by_key(|neighbor| neighbor.entity);
    }

    /// [`find`](Self::find) into a fixed buffer. Returns how many there are; if they do not all
    /// fit, what the buffer holds is unspecified.
    pub fn find_into(&self, area: Area, found: &mut [Neighbor]) -> Result<usize, AccessError> {
        let mut count = 0;
        self.visit(self.grid()?, area, |neighbor| {
            if let Some(place) = found.get_mut(count) {
                *place = *neighbor;
            }
            count += 1;
        });
        found.get_mut(..count).unwrap_or_default().sort_unstable_by_key(|neighbor| neighbor.entity);
        Ok(count)
    }

    /// The nearest entity within `radius` that `accept` accepts. If several are equally near, the
    /// lowest entity wins.
    pub fn nearest(
        &self,
        center: Vector2,
        radius: Fixed,
        mut accept: impl FnMut(&Neighbor) -> bool,
    ) -> Option<Neighbor> {
        let grid = self.required_grid();
        let _search = (!self.is_in_parallel()).then(|| grid.search());
        let rank =
            |neighbor: &Neighbor| (center.distance_squared(neighbor.position), neighbor.entity);
        let mut best: Option<Neighbor> = None;
        let (mut searched, mut reach) = (-Fixed::ONE, CELL_SIZE.min(radius));
        loop {
            let saw_all = self.visit(grid, Area::Circle(center, reach), |neighbor| {
                let is_new = !Area::Circle(center, searched).contains(neighbor.position);
                if is_new
                    && best.is_none_or(|best| rank(neighbor) < rank(&best))
                    && accept(neighbor)
                {
                    best = Some(*neighbor);
                }
            });
            if best.is_some() || reach == radius {
                return best;
            }
            searched = reach;
            reach = if saw_all { radius } else { (reach + reach).min(radius) };
        }
    }

    /// Whether the game keeps the index that these queries need.
    pub fn has_spatial_index(&self) -> bool {
        self.rules.has_spatial_index
    }

    fn grid(&self) -> Result<&Grid, AccessError> {
        if !self.has_spatial_index() {
            return Err(AccessError::Unregistered);
        }
        Ok(self.world().spatial.grid(self.state(), self.rules))
    }

    fn required_grid(&self) -> &Grid {
        self.grid().expect("spatial queries need Builder::spatial_index")
    }

    #[inline]
    fn visit(&self, grid: &Grid, area: Area, mut visit: impl FnMut(&Neighbor)) -> bool {
        let (min, max) = area.bounds();
        let placed = self.state().columns[self.rules.transform_slot].present();
        grid.visit(min, max, |neighbor| {
            if area.contains(neighbor.position)
                && self.is_alive(neighbor.entity)
                && placed.contains(neighbor.entity.index() as usize)
            {
                visit(neighbor);
            }
        })
    }
}
