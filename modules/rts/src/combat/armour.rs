//! How much of a blow gets through armour.

use samestep_core::math::Fixed;
use samestep_core::{Entity, Ref, View, record};

use crate::weapon::{ArmourKind, DamageKind};

record! {
    /// Gives an entity with [`Health`](crate::Health) an armour. Systems may change it.
    pub struct Armoured = "rts.armoured" {
        /// Its row of the table `rts.armour`.
        pub armour: Ref<ArmourKind>,
    }
}

impl DamageKind {
    fn factor(&self, armour: Ref<ArmourKind>) -> Fixed {
        let matchup = self.against.iter().find(|it| it.armour == armour && armour != Ref::NONE);
        matchup.map_or(Fixed::ONE, |matchup| matchup.factor)
    }

    pub(super) fn can_hurt(&self, view: &View<'_>, target: Entity) -> bool {
        view.get::<Armoured>(target).is_none_or(|it| self.factor(it.armour) > Fixed::ZERO)
    }
}

/// What `target` takes of a blow. Healing obeys the factors too, but is not reduced.
pub(super) fn taken(
    view: &View<'_>,
    target: Entity,
    amount: Fixed,
    kind: Ref<DamageKind>,
) -> Fixed {
    let Some(&Armoured { armour }) = view.get(target) else { return amount };
    let kind = view.content(kind);
    let amount = kind.map_or(amount, |kind| amount * kind.factor(armour));
    match view.content(armour).filter(|_| kind.is_none_or(|kind| !kind.pierces.get())) {
        Some(armour) => (amount - armour.reduction).max(amount.min(Fixed::ONE)),
        None => amount,
    }
}
