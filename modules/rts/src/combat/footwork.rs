//! Which targets a unit can walk to, for all that its team knows. Lengths here are in 2^-16 m.

use samestep_core::View;
use samestep_core::math::{Fixed, Transform};

use super::hunter::Hunter;
use super::marks::{Mark, widen, widen_point};
use super::targets::{CELL_BITS, Targets};
use crate::ground::Ground;
use crate::movement::Mover;
use crate::navigation::Navigation;

/// A weapon of a unit that can move.
pub(super) struct Footwork<'a> {
    targets: &'a Targets,
    hunter: &'a Hunter<'a>,
    /// `None` if nothing is in its way.
    ground: Option<&'a Ground>,
    radius: Fixed,
}

impl<'a> Footwork<'a> {
    /// `None` if the unit cannot move.
    pub(super) fn new(
        view: &View<'_>,
        navigation: &'a Navigation,
        targets: &'a Targets,
        hunter: &'a Hunter<'a>,
    ) -> Option<Self> {
        let unit = hunter.shooter.entity;
        let mover = view.get::<Mover>(unit).filter(|mover| mover.speed > Fixed::ZERO)?;
        let walker = navigation.walker(view, unit);
        let ground = navigation.known(walker).filter(|_| !navigation.flies(walker));
        Some(Self { targets, hunter, ground, radius: mover.disc(&Transform::default()).radius })
    }

    /// Whether it has a way to within range of a target.
    pub(super) fn can_reach(&self, mark: &Mark) -> bool {
        let (nearest, reach) = self.goal(mark);
        // A building's nearest side may be on a shore or a cliff, and another side open.
        let sides = mark.building().into_iter().flat_map(|number| {
            let [low, high] = self.targets.buildings[number].corners;
            let [xs, ys] =
                [0, 1].map(|axis| [low[axis], low[axis].midpoint(high[axis]), high[axis]]);
            xs.into_iter().flat_map(move |x| ys.map(|y| [x, y]))
        });
        [nearest].into_iter().chain(sides).any(|point| self.can_come_within(point, reach))
    }

    /// Whether it can walk straight to within range of a target.
    pub(super) fn has_open_way(&self, mark: &Mark) -> bool {
        let (point, reach) = self.goal(mark);
        let (from, to) = (widen_point(self.hunter.shooter.at), widen_point(point));
        let place = to.move_towards(from, widen(reach));
        self.ground.is_none_or(|ground| ground.is_way_clear(from, place, self.radius))
    }

    /// Whether it might reach a disc in a cell of the targets' grid. One such test spares many when
    /// an army stands across a river.
    pub(super) fn may_reach_cell(&self, cell: [i32; 2]) -> bool {
        /// A little more than from a cell's centre to its corner.
        const CORNER: i32 = 3 << (CELL_BITS - 2);
        let centre = cell.map(|part| (part << CELL_BITS) + (1 << (CELL_BITS - 1)));
        self.can_come_within(centre, CORNER + self.reach(self.targets.largest_radius))
    }

    /// The point that it shoots at, and from how far away it can.
    fn goal(&self, mark: &Mark) -> ([i32; 2], i32) {
        (self.targets.aim_point(mark, self.hunter.shooter.at), self.reach(mark.radius()))
    }

    /// From its centre to that of a target of this radius.
    fn reach(&self, radius: i32) -> i32 {
        self.hunter.shooter.reach(self.hunter.weapon, radius) + radius
    }

    fn can_come_within(&self, point: [i32; 2], distance: i32) -> bool {
        let (from, point) = (widen_point(self.hunter.shooter.at), widen_point(point));
        self.ground.is_none_or(|it| it.can_reach(from, self.radius, point, widen(distance)))
    }
}
