//! Shapes and placements, as scenarios write them.

use samestep_core::math::{Fixed, Quaternion, Vector, Vector2};
use samestep_scenario::{Fault, Node};

use super::read_into;
use crate::geometry::{CompoundPart, Level, Placement, Shape};

/// The first four are convex.
pub(super) const SHAPES: [&str; 8] =
    ["box", "sphere", "capsule", "hull", "parts", "mesh", "height_field", "model"];

/// A vector, written `[x, y, z]`.
pub(super) fn vector(node: &Node) -> Result<Vector, Fault> {
    match node.entries() {
        Ok([x, y, z]) => Ok(Vector::new(x.read()?, y.read()?, z.read()?)),
        _ => Err(node.fault("expected three numbers, as in [0, 0, 1]")),
    }
}

fn list<T>(node: &Node, read: impl FnMut(&Node) -> Result<T, Fault>) -> Result<Vec<T>, Fault> {
    let entries = node.entries().map_err(|_| node.fault("expected a list in square brackets"))?;
    entries.iter().map(read).collect()
}

/// An entry's `at` and `rotation`.
pub(super) fn placement(entry: &Node) -> Result<Placement, Fault> {
    const ANGLES: [&str; 3] = ["pitch", "yaw", "roll"];
    let mut angles = [Fixed::ZERO; 3];
    if let Some(rotation) = entry.get("rotation") {
        rotation.allow_only(&ANGLES)?;
        ANGLES.iter().zip(&mut angles).try_for_each(|(key, it)| read_into(rotation, key, it))?;
    }
    let position = entry.get("at").map(vector).transpose()?.unwrap_or_default();
    let [pitch, yaw, roll] = angles;
    Ok(Placement::new(position, Quaternion::from_pitch_yaw_roll(pitch, yaw, roll)))
}

/// The one shape among `kinds` that an entry has, and the node that defines it.
pub(super) fn shape<'a>(
    entry: &'a Node,
    kinds: &[&str],
    level: &mut Level,
) -> Result<(Shape, &'a Node), Fault> {
    let Some(node) = entry.one_of(kinds)? else {
        return Err(entry.key_fault(format!("this needs a shape: one of {}", kinds.join(", "))));
    };
    let shape = match node.key() {
        "box" => Ok(Shape::cuboid(vector(node)?)),
        "sphere" => Ok(Shape::sphere(node.read()?)),
        "capsule" => {
            node.allow_only(&["radius", "height"])?;
            Ok(Shape::capsule(node.require("radius")?.read()?, node.require("height")?.read()?))
        }
        "model" => {
            let name = node.text()?;
            Ok(level
                .named(name)
                .ok_or_else(|| node.fault(format!("no [[model]] is named `{name}`")))?)
        }
        "hull" => level.add_hull(&list(node, vector)?),
        "parts" => {
            let parts = list(node, |part| {
                part.allow_only(&[&SHAPES[..4], &["at", "rotation"]].concat())?;
                let shape = shape(part, &SHAPES[..4], level)?.0;
                Ok(CompoundPart { shape, placement: placement(part)? })
            })?;
            level.add_compound(&parts)
        }
        "mesh" => {
            node.allow_only(&["points", "triangles"])?;
            let triangles = list(node.require("triangles")?, Node::read::<[u32; 3]>)?;
            level.add_mesh(&list(node.require("points")?, vector)?, &triangles)
        }
        _ => {
            node.allow_only(&["rows", "cell"])?;
            let given = node.require("rows")?;
            let rows = list(given, |row| list(row, Node::read::<Fixed>))?;
            let columns = rows.first().map_or(0, Vec::len);
            if let Some(odd) = rows.iter().position(|row| row.len() != columns) {
                return Err(given.entries()?[odd].fault(format!("expected {columns} heights")));
            }
            let cell = node.require("cell")?.read()?;
            level.add_height_field(&rows.concat(), columns as u32, Vector2::new(cell, cell))
        }
    };
    Ok((shape.map_err(|error| node.fault(error.to_string()))?, node))
}
