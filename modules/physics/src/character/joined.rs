//! The bodies that a joint keeps from colliding with a character, such as one that it carries.

use samestep_core::{Entity, View};

use super::records::{Character, dynamic_mass};
use crate::joint::Joint;
use crate::limits::check_joint;

/// Pairs of a character and such a body, in ascending order.
pub(super) struct Joined(Vec<[Entity; 2]>);

impl Joined {
    pub(super) fn find(view: &View<'_>) -> Self {
        let mut pairs = Vec::new();
        for (_, joint) in view.iter::<&Joint>().filter(|(_, it)| !it.bodies_collide.get()) {
            for pair @ [character, body] in [[joint.a, joint.b], [joint.b, joint.a]] {
                if view.has::<Character>(character)
                    && dynamic_mass(view, body).is_some()
                    && check_joint(joint).is_ok()
                {
                    pairs.push(pair);
                }
            }
        }
        pairs.sort_unstable();
        Self(pairs)
    }

    pub(super) fn contains(&self, character: Entity, body: Entity) -> bool {
        self.0.binary_search(&[character, body]).is_ok()
    }
}
