//! What few units have, collected once a tick so that no unit has to be asked for it.

use samestep_core::{Entity, Tick};

use super::survey::layer_of;
use super::wheels::has_wheels;
use super::{Braced, Diverted, Firm};
use crate::buildings::Obstacle;
use crate::crowd::{Layer, Role};
use crate::units::{Mobility, class_of};

#[derive(Clone, Copy, Default)]
pub(super) struct Tags {
    pub(super) role: Role,
    pub(super) is_braced: bool,
    pub(super) has_wheels: bool,
}

impl Tags {
    /// Fills a list by entity index, up to the last entity that is not plain. Returns whether any
    /// unit has wheels.
    pub(super) fn collect(tags: &mut Vec<Self>, tick: &Tick<'_>) -> bool {
        fn of(tags: &mut Vec<Tags>, entity: Entity) -> &mut Tags {
            let index = entity.index() as usize;
            if tags.len() <= index {
                tags.resize(index + 1, Tags::default());
            }
            &mut tags[index]
        }
        let mut any_wheels = false;
        tags.clear();
        tags.reserve(tick.entity_count());
        tick.iter::<&Braced>().for_each(|(unit, _)| of(tags, unit).is_braced = true);
        tick.iter::<&Firm>().for_each(|(unit, _)| of(tags, unit).role.is_firm = true);
        tick.iter::<&Diverted>().for_each(|(unit, _)| of(tags, unit).role.is_fighting = true);
        for (unit, _) in tick.iter::<&Mobility>() {
            let (class, tags) = (class_of(tick, unit), of(tags, unit));
            (tags.role.layer, tags.has_wheels) = (layer_of(class), class.is_some_and(has_wheels));
            any_wheels |= tags.has_wheels;
        }
        // A building is a wall to others, and not also a disc.
        tick.iter::<&Obstacle>().for_each(|(unit, _)| of(tags, unit).role.layer = Layer::Apart);
        any_wheels
    }

    #[inline]
    pub(super) fn of(tags: &[Self], unit: Entity) -> Self {
        tags.get(unit.index() as usize).copied().unwrap_or_default()
    }

    /// Differs whenever units that stand would push this one differently.
    #[inline]
    pub(super) fn code(self) -> u8 {
        (self.role.layer as u8) << 2
            | u8::from(self.role.is_fighting) << 1
            | u8::from(self.is_braced)
    }
}
