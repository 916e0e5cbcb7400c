//! What triggers can ask of the ground, and do to it.

use samestep_core::math::{Fixed, Transform, Vector2};
use samestep_core::{Builder, Ref, record};
use samestep_scenario::{
    MemberValue, add_trigger_action, add_trigger_function, add_trigger_member,
};

use crate::map::{
    MAX_GROUND_HEIGHT, MapArea, TerrainKind, ground_height, set_ground_height, set_terrain,
    terrain_kind,
};

record! {
    struct SetTerrain = "rts.set_terrain" {
        kind: Ref<TerrainKind>,
        at: Vector2,
        width: i32 = 1,
        height: i32 = 1,
    }

    struct SetHeight = "rts.set_ground_height" {
        metres: Fixed,
        at: Vector2,
        width: i32 = 1,
        height: i32 = 1,
    }

    struct HeightAt = "rts.ground_height" { at: Vector2 }

    struct IsTerrain = "rts.is_terrain" { kind: Ref<TerrainKind>, at: Vector2 }
}

fn area(at: Vector2, width: i32, height: i32) -> MapArea {
    MapArea { x: at.x.floor_to_int(), y: at.y.floor_to_int(), width, height }
}

pub(crate) fn install(game: &mut Builder) {
    add_trigger_action(game, |tick, &SetTerrain { kind, at, width, height }, _| {
        let kind = if kind == Ref::NONE { Ref::new("ground") } else { kind };
        _ = set_terrain(tick, area(at, width, height), kind);
    });
    add_trigger_action(game, |tick, &SetHeight { metres, at, width, height }, _| {
        _ = set_ground_height(
            tick,
            area(at, width, height),
            metres.clamp(-MAX_GROUND_HEIGHT, MAX_GROUND_HEIGHT),
        );
    });
    add_trigger_function(game, |view, &HeightAt { at }| ground_height(view, at));
    add_trigger_function(game, |view, &IsTerrain { kind, at }| {
        let found = terrain_kind(view, at.x.floor_to_int(), at.y.floor_to_int());
        Fixed::from_int((found == kind).into())
    });
    let elevation = MemberValue::Number(|view, unit| {
        view.get::<Transform>(unit).map_or(Fixed::ZERO, |at| at.position.z)
    });
    add_trigger_member(game, "elevation", elevation);
}
