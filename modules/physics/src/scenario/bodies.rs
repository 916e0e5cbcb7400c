//! `[[body]]`.

use std::collections::BTreeSet;

use samestep_core::Bool;
use samestep_core::config::Key;
use samestep_core::math::{Transform, Vector};
use samestep_scenario::{Fault, Node, PlanDraft};

use super::read_into;
use super::shapes::{SHAPES, placement, shape, vector};
use crate::body::{Body, BodyKind, Collider};
use crate::geometry::{Geometry, Level, Shape};
use crate::limits::check_body;
use crate::start::StartingBody;

const ANY: [&str; 14] = [
    "name",
    "player",
    "at",
    "rotation",
    "mass",
    "kinematic",
    "velocity",
    "angular_velocity",
    "friction",
    "restitution",
    "layers",
    "collides_with",
    "sensor",
    "reports_contacts",
];
const DYNAMIC_ONLY: [&str; 7] = [
    "gravity_scale",
    "linear_damping",
    "angular_damping",
    "plane",
    "lock_position",
    "lock_rotation",
    "can_sleep",
];

pub(super) fn add(entries: &Node, plan: &mut PlanDraft<'_>) -> Result<(), Fault> {
    let (mut level, mut names) = (Level::from_setup(plan.setup()), BTreeSet::new());
    let (keys, mut rows) = ([&SHAPES[..], &ANY, &DYNAMIC_ONLY].concat(), Vec::new());
    let mut shapes = Vec::new();
    for entry in entries.entries()? {
        entry.allow_only(&keys)?;
        let mut name = 0;
        if let Some(node) = entry.get("name") {
            name = Key::of(node.text()?).0;
            if !names.insert(name) {
                return Err(node.fault("an earlier body has this name"));
            }
        }
        let (at, (shape, node)) = (placement(entry)?, shape(entry, &SHAPES, &mut level)?);
        let player = entry.get("player").map(|_| entry.player(0, plan.players())).transpose()?;
        shapes.push(node);
        rows.push(StartingBody {
            transform: Transform { rotation: at.rotation, ..Transform::at(at.position) },
            collider: collider(entry, shape)?,
            body: body(entry)?,
            name,
            player: player.map_or(0, |player| player.0.into()),
        });
    }
    level.store(plan.setup_mut());
    let geometry = Geometry::new(plan.setup()).map_err(|error| entries.fault(error.to_string()))?;
    for ((row, entry), shape) in rows.iter().zip(entries.entries()?).zip(shapes) {
        check_body(&geometry, &row.transform, Some(&row.collider), Some(&row.body)).map_err(
            |error| {
                let key = if error.field == "position" { "at" } else { error.field };
                entry.get(key).unwrap_or(shape).fault(error.to_string())
            },
        )?;
    }
    plan.setup_mut().set_part(&rows);
    Ok(())
}

pub(super) fn collider(entry: &Node, shape: Shape) -> Result<Collider, Fault> {
    let mut collider = Collider::new(shape);
    read_into(entry, "friction", &mut collider.friction)?;
    read_into(entry, "restitution", &mut collider.restitution)?;
    read_into(entry, "sensor", &mut collider.is_sensor)?;
    read_into(entry, "reports_contacts", &mut collider.reports_contacts)?;
    for (key, bits) in
        [("layers", &mut collider.layers), ("collides_with", &mut collider.collides_with)]
    {
        if let Some(layers) = entry.get(key) {
            let add = |bits, layer: &Node| Ok::<_, Fault>(bits | 1 << layer.whole(0..=31)?);
            let refuse = |_| layers.fault("expected a list of layers, as in [0, 3]");
            *bits = layers.entries().map_err(refuse)?.iter().try_fold(0, add)?;
        }
    }
    Ok(collider)
}

/// Letters such as `"xz"`.
pub(super) fn axes(node: &Node) -> Result<[Bool; 3], Fault> {
    let letters = node.text()?.to_ascii_lowercase();
    match letters.chars().all(|letter| "xyz".contains(letter)) {
        true => Ok(['x', 'y', 'z'].map(|axis| letters.contains(axis).into())),
        false => Err(node.fault("expected some of the letters x, y and z, as in \"xz\"")),
    }
}

/// The axis that is not in a plane such as `"xz"`.
pub(super) fn normal_of(plane: &Node) -> Result<usize, Fault> {
    let normal =
        ["yz", "xz", "xy"].iter().position(|&it| plane.text().is_ok_and(|text| text == it));
    normal.ok_or_else(|| plane.fault("expected \"xy\", \"xz\" or \"yz\""))
}

/// Refuses a velocity that has a part on a locked axis, as a 2D scene in the wrong plane does.
pub(super) fn refuse_locked(entry: &Node, key: &str, locks: [Bool; 3]) -> Result<(), Fault> {
    let Some(node) = entry.get(key) else { return Ok(()) };
    let Vector { x, y, z } = vector(node)?;
    let mut parts = [("X", x), ("Y", y), ("Z", z)].into_iter().zip(locks);
    match parts.find(|((_, part), lock)| lock.get() && part.raw() != 0) {
        Some(((axis, _), _)) => {
            Err(node.fault(format!("its {axis} must be 0, as that axis is locked")))
        }
        None => Ok(()),
    }
}

fn body(entry: &Node) -> Result<Body, Fault> {
    let (mut body, mut is_kinematic) = (Body::default(), Bool::FALSE);
    read_into(entry, "kinematic", &mut is_kinematic)?;
    body.kind = match (entry.get("mass"), is_kinematic.get()) {
        (Some(mass), true) => return Err(mass.fault("a kinematic body has no mass")),
        (Some(_), false) => BodyKind::DYNAMIC,
        (None, true) => BodyKind::KINEMATIC,
        (None, false) => BodyKind::FIXED,
    };
    for (key, velocity) in
        [("velocity", &mut body.velocity), ("angular_velocity", &mut body.angular_velocity)]
    {
        let Some(node) = entry.get(key) else { continue };
        *velocity = vector(node)?;
        if body.kind == BodyKind::FIXED && *velocity != Vector::ZERO {
            return Err(
                node.fault("a static body cannot move: give it a `mass`, or `kinematic = true`")
            );
        }
    }
    let misplaced = DYNAMIC_ONLY.iter().find_map(|key| entry.get(key));
    if let Some(node) = misplaced.filter(|_| body.kind != BodyKind::DYNAMIC) {
        return Err(node.fault("only a body with a `mass` can have this"));
    }
    read_into(entry, "mass", &mut body.mass)?;
    read_into(entry, "gravity_scale", &mut body.gravity_scale)?;
    read_into(entry, "linear_damping", &mut body.linear_damping)?;
    read_into(entry, "angular_damping", &mut body.angular_damping)?;
    read_into(entry, "can_sleep", &mut body.can_sleep)?;
    if let Some(plane) = entry.get("plane") {
        body = body.in_plane(normal_of(plane)?);
    }
    for (key, locks) in
        [("lock_position", &mut body.lock_position), ("lock_rotation", &mut body.lock_rotation)]
    {
        let more = entry.get(key).map(axes).transpose()?.unwrap_or_default();
        *locks = [0, 1, 2].map(|axis| (locks[axis].get() || more[axis].get()).into());
    }
    refuse_locked(entry, "velocity", body.lock_position)?;
    refuse_locked(entry, "angular_velocity", body.lock_rotation)?;
    Ok(body)
}
