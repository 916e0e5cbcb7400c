//! Choosing which modules a game has.

use std::ops::BitOr;

use samestep_core::Builder;
use samestep_core::config::ConfigError;

use crate::{
    abilities, buildings, combat, footing, map, migration, modifiers, movement, navigation, orders,
    queries, spawning, triggers, units, vision,
};

const IDS: [(Modules, &str); 5] = [
    (Modules(Modules::MOVEMENT.0 | Modules::ORDERS.0), movement::MODULE),
    (Modules::ORDERS, orders::MODULE),
    (Modules::VISION, vision::MODULE),
    (Modules::COMBAT, combat::MODULE),
    (Modules::MODIFIERS, modifiers::MODULE),
];

/// A set of the optional modules. `rts.map` and `rts.units` come with any set.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Modules(u32);

impl Modules {
    /// Only maps and unit types.
    pub const NONE: Self = Self(0);
    /// `rts.movement`: crowds that avoid each other and walls.
    pub const MOVEMENT: Self = Self(1);
    /// `rts.orders`: move, attack, patrol and the rest. It brings `rts.movement`.
    pub const ORDERS: Self = Self(2);
    /// `rts.vision`: fog of war.
    pub const VISION: Self = Self(4);
    /// `rts.combat`: health and weapons.
    pub const COMBAT: Self = Self(8);
    /// `rts.modifiers`: upgrades and effects.
    pub const MODIFIERS: Self = Self(16);
    /// All of the above.
    pub const ALL: Self = Self(31);

    /// The set with these bits, as the C interface passes it; `None` if one is unknown.
    pub const fn from_bits(bits: u32) -> Option<Self> {
        if bits & !Self::ALL.0 == 0 { Some(Self(bits)) } else { None }
    }

    fn has(self, module: Self) -> bool {
        self.0 & module.0 != 0
    }
}

impl BitOr for Modules {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

/// Adds [all the modules](Modules::ALL), as [`install_only`] does.
pub fn install(game: &mut Builder) {
    install_only(game, Modules::ALL);
}

/// Adds some of the modules. Their systems are ordered by each other, so a later call with another
/// set is a mistake, which the freeze returns.
pub fn install_only(game: &mut Builder, modules: Modules) {
    if game.has_module(units::MODULE) {
        if let Some((_, id)) =
            IDS.iter().find(|(bits, id)| modules.has(*bits) != game.has_module(id))
        {
            let first = if game.has_module(id) { "added it" } else { "left it out" };
            let cause = format!(
                "the strategy modules are installed twice, and only the first call {first}; \
                 choose them in one call, before any scenario"
            );
            game.record(Err(ConfigError::new(*id, cause)));
        }
        return;
    }
    map::install(game);
    navigation::install(game);
    game.cache::<queries::Surveys>();
    units::install(game);
    buildings::install(game);
    spawning::install(game);
    migration::install(game);
    triggers::install(game);
    crate::ground_triggers::install(game);
    if modules.has(Modules::MOVEMENT | Modules::ORDERS) {
        movement::install(game);
    }
    footing::install(game);
    if modules.has(Modules::VISION) {
        vision::install(game);
    }
    if modules.has(Modules::COMBAT) {
        combat::install(game);
    }
    if modules.has(Modules::ORDERS) {
        orders::install(game);
    }
    if modules.has(Modules::MODIFIERS) {
        modifiers::install(game);
    }
    if [Modules::ORDERS, Modules::COMBAT, Modules::MODIFIERS].into_iter().all(|it| modules.has(it))
    {
        abilities::install(game);
    }
    crate::drawings::install(game);
}
