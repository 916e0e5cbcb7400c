//! What is well formed, but can never happen in this match.

use samestep_core::math::{Box2, Fixed, Vector2};

use super::{Checker, declared_region};
use crate::Map;
use crate::triggers::program::Event;
use crate::triggers::syntax::Checked;
use crate::triggers::value::Region;

impl Checker<'_> {
    /// Refuses a region that has no point on the map.
    pub(crate) fn require_regions_on(&self, map: &Map) -> Checked<()> {
        let (width, height) = (map.width(), map.height());
        let corner = Vector2::new(Fixed::from_int(width as i32), Fixed::from_int(height as i32));
        let ground = Box2::new(Vector2::ZERO, corner);
        for declaration in self.outline.regions {
            let (name, region) = declared_region(declaration)?;
            let touches = match region {
                Region::Circle(circle) => circle.overlaps_box(ground),
                Region::Box(area) => area.overlaps(ground),
            };
            if !touches {
                let text = name.name()?;
                return name
                    .refuse(format!("`{text}` is outside the map, which is {width} by {height}"));
            }
        }
        Ok(())
    }

    /// Refuses a trigger that waits for a tick after `last_tick`, among those written before the
    /// place `end`.
    pub(crate) fn require_ticks_within(&self, last_tick: u32, end: usize) -> Checked<()> {
        for (declaration, trigger) in self.outline.triggers.iter().zip(&self.program.triggers) {
            if let Event::Tick(tick) = trigger.event
                && tick > last_tick
                && declaration.at < end
            {
                let cause = format!("{tick} is after the match ends, as `ticks` is {last_tick}");
                return declaration.children[1].children[0].refuse(format!("tick {cause}"));
            }
        }
        Ok(())
    }
}
