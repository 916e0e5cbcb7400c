//! The fog of war: what each player sees, has explored and remembers.
//!
//! All three are state, which one system rewrites on every tick. So a query never computes sight,
//! and gives the same answer wherever it is asked.

mod blockers;
mod coverage;
mod elevations;
mod eyes;
mod grid;
mod hulls;
mod long_range;
mod memory;
mod outskirts;
mod queries;
mod rules;
mod scenery;
mod shadows;
mod sight_line;
mod silhouettes;
mod stamping;
mod stamps;
mod texture;
mod update;

use samestep_core::math::Fixed;
use samestep_core::{Audience, Builder, Setting, System, record};

pub(crate) use self::grid::FogGrid;
pub use self::grid::*;
pub(crate) use self::queries::Vision;
pub use self::queries::{has_explored, sees_entity, sees_point};
pub(crate) use self::rules::{apply_game_rules, has_game_rules};
pub use self::sight_line::line_of_sight;
pub use self::texture::*;
pub(crate) use crate::buildings::{Landmark, LastSeen};
use crate::footing::{FIRST_SETTLE_SYSTEM, SETTLE_SYSTEM};
use crate::units::{UnitStage, on_new_unit};
use crate::{cloak, movement};

pub(crate) const MODULE: &str = "rts.vision";
const REVISION: u32 = 2;
pub(crate) const UPDATE_SYSTEM: &str = "rts.vision.update";

const HAS_FOG: Setting<bool> = Setting::new("rts.vision.fog");
const CELL_SIZE: Setting<i64> = Setting::new("rts.vision.cell_size");
const EXTENT: Setting<i64> = Setting::new("rts.vision.extent");

record! {
    /// Lets an entity with a transform see for its owner's team. Systems may change it.
    pub struct Sight = "rts.sight" {
        /// In metres, rounded to whole cells of the fog and taken as 256 if more. With 0 it is
        /// blind.
        pub range: Fixed,
    }
}

/// Needs `rts.map` and `rts.units`.
pub(crate) fn install(game: &mut Builder) {
    game.library_module(MODULE, REVISION);
    game.setting(
        "rts.vision.fog",
        true,
        ..,
        "Whether players see only what their team's sight reaches",
    );
    game.setting("rts.vision.cell_size", 1, 1..=16, "The side of a cell of the fog, in metres");
    let extent =
        "Without a map, how far the fog's texture reaches from the origin on each axis, in metres";
    game.setting("rts.vision.extent", 512, 1..=8192, extent);
    game.component::<Sight>();
    game.present::<Sight>(Audience::Allies);
    game.singleton::<FogGrid>();
    game.present::<FogGrid>(Audience::All);
    game.list::<FogWord>();
    game.present::<FogWord>(Audience::Private);
    game.component::<Landmark>();
    game.present::<Landmark>(Audience::Seen);
    game.list::<LastSeen>();
    game.present::<LastSeen>(Audience::Owner);
    game.cache::<update::Workspace>();
    game.check_on_load(queries::check_fog);
    on_new_unit(game, MODULE, UnitStage::Equip, |tick, unit, row| {
        if row.sight > Fixed::ZERO {
            tick.add(unit, Sight { range: row.sight });
        }
    });
    game.visibility(rules::FOG_FILTER, queries::filter);
    movement::hide_units_by(game, queries::blindfold);
    game.frame_buffer(FogTexture::ID, texture::fill);
    game.frame_buffer(texture::OUTSKIRTS_ID, texture::fill_outskirts);

    // What players remember depends on what they detect.
    cloak::install(game, System::new(cloak::SYSTEM).after(SETTLE_SYSTEM));
    game.start_system(
        System::new("rts.vision.start")
            .last()
            .after(cloak::START_SYSTEM)
            .after(FIRST_SETTLE_SYSTEM),
        update::run,
    );
    game.system(System::new(UPDATE_SYSTEM).after(cloak::SYSTEM), update::run);
}
