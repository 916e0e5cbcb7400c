//! Keeps a marching unit from razing a wall piece by piece. Lengths here are in 2^-16 m.

use samestep_core::Entity;

use super::choice::Chooser;
use super::marks::{Building, Mark, narrow_point};
use crate::buildings::{Gate, remembered};
use crate::movement;
use crate::weapon::Weapon;

/// A building that is so many times as long as it is thick is a wall by itself.
const SLENDER: i32 = 3;
/// A march ends at a wall if its goal is within this of the unit's radius from it. That is a little
/// more than half a metre, at which a unit stands before the piece that it is to break.
const BESIDE: i32 = 36_000;

impl Building {
    /// The lesser first.
    fn sides(&self) -> [i32; 2] {
        let [x, y] = [0, 1].map(|axis| self.corners[1][axis] - self.corners[0][axis]);
        [x.min(y), x.max(y)]
    }
}

impl Chooser<'_> {
    /// Whether the unit is on its way elsewhere, and building `number` is only a piece of a wall.
    #[inline(never)]
    pub(super) fn passes_by(&self, target: Entity, number: usize) -> bool {
        let (view, shooter) = (self.view, self.hunter.shooter);
        let Some(goal) = movement::goal_of(view, shooter.entity) else { return false };
        let building = &self.targets.buildings[number];
        building.distance_to([narrow_point(goal); 2]) > shooter.radius + BESIDE
            && !view.has::<Weapon>(target)
            && !view.has::<Gate>(target)
            && self.is_wall(building)
    }

    /// Whether it is slender, or touches a building of its own size that the unit's player knows of.
    fn is_wall(&self, building: &Building) -> bool {
        let ([thickness, length], [low, high]) = (building.sides(), building.corners);
        let owner = self.hunter.shooter.owner;
        let mut is_wall = length / SLENDER >= thickness;
        let continues = |mark: &Mark| {
            let other = mark.building().map(|number| &self.targets.buildings[number]);
            other.is_some_and(|other| {
                other.entity != building.entity
                    && other.sides() == [thickness, length]
                    && building.distance_to(other.corners) == 0
                    && (mark.is_seen_by(owner)
                        || remembered(self.view, owner, other.entity).is_some())
            })
        };
        if !is_wall {
            let centre = [0, 1].map(|axis| low[axis].midpoint(high[axis]));
            let reach = building.radius_about(centre);
            self.targets.around(centre, reach, |_, mark| is_wall |= continues(mark));
        }
        is_wall
    }
}
