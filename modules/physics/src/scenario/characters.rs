//! `[[character]]`.

use samestep_core::fx;
use samestep_core::math::Transform;
use samestep_scenario::{Fault, Node, PlanDraft};

use super::bodies::{axes, collider, normal_of, refuse_locked};
use super::read_into;
use super::shapes::{placement, shape, vector};
use crate::character::{Character, StartingCharacter, check_character};
use crate::geometry::{Geometry, Level, Shape};

const SHAPES: [&str; 6] = ["capsule", "box", "sphere", "hull", "parts", "model"];
const OTHERS: [&str; 7] =
    ["player", "at", "rotation", "layers", "collides_with", "plane", "lock_position"];

pub(super) fn add(entries: &Node, plan: &mut PlanDraft<'_>) -> Result<(), Fault> {
    let (mut level, mut rows) = (Level::from_setup(plan.setup()), Vec::new());
    for entry in entries.entries()? {
        let character = character(entry)?;
        let shape = match entry.one_of(&SHAPES)? {
            Some(_) => shape(entry, &SHAPES, &mut level)?.0,
            None => Shape::capsule(fx!(0.35), fx!(1.8)),
        };
        let at = placement(entry)?;
        let player = entry.get("player").map(|_| entry.player(0, plan.players())).transpose()?;
        rows.push(StartingCharacter {
            transform: Transform { rotation: at.rotation, ..Transform::at(at.position) },
            collider: collider(entry, shape)?,
            character,
            player: player.map_or(0, |player| player.0.into()),
        });
    }
    level.store(plan.setup_mut());
    let geometry = Geometry::new(plan.setup()).map_err(|error| entries.fault(error.to_string()))?;
    for (row, entry) in rows.iter().zip(entries.entries()?) {
        if let Err(error) =
            check_character(&geometry, &row.transform, &row.collider, &row.character)
        {
            let key = if error.field == "position" { "at" } else { error.field };
            return Err(entry
                .get(key)
                .or(entry.one_of(&SHAPES)?)
                .unwrap_or(entry)
                .fault(error.to_string()));
        }
    }
    plan.setup_mut().set_part(&rows);
    Ok(())
}

fn character(entry: &Node) -> Result<Character, Fault> {
    let mut it = Character::default();
    let vectors = [("walk", &mut it.walk), ("velocity", &mut it.velocity), ("up", &mut it.up)];
    let numbers = [
        ("acceleration", &mut it.acceleration),
        ("air_acceleration", &mut it.air_acceleration),
        ("gravity_scale", &mut it.gravity_scale),
        ("max_fall_speed", &mut it.max_fall_speed),
        ("max_slope", &mut it.max_slope),
        ("step_height", &mut it.step_height),
        ("snap_distance", &mut it.snap_distance),
        ("mass", &mut it.mass),
        ("push_force", &mut it.push_force),
    ];
    let own = vectors.iter().map(|it| it.0).chain(numbers.iter().map(|it| it.0));
    entry.allow_only(&own.chain(OTHERS).chain(SHAPES).collect::<Vec<_>>())?;
    for (key, value) in vectors {
        *value = entry.get(key).map(vector).transpose()?.unwrap_or_default();
    }
    numbers.into_iter().try_for_each(|(key, value)| read_into(entry, key, value))?;
    it.lock_position = entry.get("lock_position").map(axes).transpose()?.unwrap_or_default();
    if let Some(plane) = entry.get("plane") {
        it.lock_position[normal_of(plane)?] = true.into();
    }
    ["walk", "velocity"]
        .into_iter()
        .try_for_each(|key| refuse_locked(entry, key, it.lock_position))?;
    Ok(it)
}
