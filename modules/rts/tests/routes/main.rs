//! The routes that units take: by class, through gates, with what their team knows, and how good.

mod cases;
mod classes;
mod goals;
#[path = "../support/ground.rs"]
mod ground;
mod mirrors;
mod quality;

use samestep_core::math::{Fixed, Transform, Vector2};
use samestep_core::{Entity, Simulation};
use samestep_rts::{Mobility, Mover, speed_factor};

use crate::ground::Match;

impl Match {
    /// Plays to `tick` without restores, and shows `watch` each tick.
    fn watch_to(&mut self, tick: u32, mut watch: impl FnMut(&Simulation)) {
        while self.simulation.tick() < tick {
            self.plan.submit(&mut self.simulation).unwrap();
            self.simulation.step().unwrap();
            assert_all_can_stand(&self.simulation);
            watch(&self.simulation);
        }
    }
}

/// The first unit whose body is over a cell that its class cannot stand on.
fn misplaced(simulation: &Simulation) -> Option<(Entity, Vector2)> {
    let view = simulation.view();
    view.iter::<(&Transform, &Mover, &Mobility)>().find_map(|(unit, (at, mover, mobility))| {
        let span =
            |at: Fixed| (at - mover.radius).floor_to_int()..(at + mover.radius).ceil_to_int();
        let is_closed =
            |x, y| speed_factor(&view, mobility.movement, ground::centre(x, y)) == Fixed::ZERO;
        let at = at.position.xy();
        span(at.x).any(|x| span(at.y).any(|y| is_closed(x, y))).then_some((unit, at))
    })
}

fn assert_all_can_stand(simulation: &Simulation) {
    assert_eq!(misplaced(simulation), None, "on tick {}", simulation.tick());
}
