//! `[[joint]]`.

use std::collections::BTreeMap;

use samestep_core::Entity;
use samestep_core::config::Key;
use samestep_core::math::{Fixed, Vector};
use samestep_scenario::{Fault, Node, PlanDraft};

use super::read_into;
use super::shapes::vector;
use crate::body::BodyKind;
use crate::joint::{Joint, JointKind};
use crate::limits::check_joint;
use crate::start::{StartingBody, StartingJoint};

const KEYS: [&str; 12] = [
    "kind",
    "a",
    "b",
    "at",
    "to",
    "axis",
    "limits",
    "max_swing",
    "target",
    "spring",
    "motor",
    "bodies_collide",
];

pub(super) fn add(entries: &Node, plan: &mut PlanDraft<'_>) -> Result<(), Fault> {
    let bodies = plan.setup().part::<StartingBody>();
    let names = bodies.iter().zip(1..).map(|(body, row)| (body.name, row)).collect();
    let rows = entries.entries()?.iter().map(|entry| joint(entry, bodies, &names));
    let rows = rows.collect::<Result<Vec<_>, _>>()?;
    plan.setup_mut().set_part(&rows);
    Ok(())
}

fn joint(
    entry: &Node,
    bodies: &[StartingBody],
    names: &BTreeMap<u64, u32>,
) -> Result<StartingJoint, Fault> {
    entry.allow_only(&KEYS)?;
    let kind: JointKind = entry.require("kind")?.read()?;
    let unused: &[&str] = match kind {
        JointKind::FIXED => &["to", "axis", "limits", "max_swing", "target", "motor"],
        JointKind::BALL => &["to"],
        JointKind::DISTANCE => &["axis", "max_swing"],
        _ => &["to", "max_swing"],
    };
    if let Some(node) = unused.iter().find_map(|key| entry.get(key)) {
        return Err(node.fault("this kind of joint has no use for it"));
    }
    let row = |node: &Node| {
        let name = node.text()?;
        names
            .get(&Key::of(name).0)
            .copied()
            .ok_or_else(|| node.fault(format!("no [[body]] is named `{name}`")))
    };
    let rows = [entry.get("a").map_or(Ok(0), row)?, row(entry.require("b")?)?];
    let ends = rows.map(|row| bodies.get((row as usize).wrapping_sub(1)));
    if !ends.iter().flatten().any(|end| end.body.kind == BodyKind::DYNAMIC) {
        return Err(entry.key_fault("one of a joint's bodies must have a `mass`"));
    }
    let transforms = ends.map(|end| end.map(|it| it.transform).unwrap_or_default());
    let at = vector(entry.require("at")?)?;
    let to = match entry.get("to") {
        Some(to) => vector(to)?,
        None if kind == JointKind::DISTANCE => transforms[1].position,
        None => at,
    };
    let needs_axis = [JointKind::HINGE, JointKind::SLIDER].contains(&kind);
    let axis = match if needs_axis { Some(entry.require("axis")?) } else { entry.get("axis") } {
        Some(node) if vector(node)? == Vector::ZERO => {
            return Err(node.fault("it has no direction"));
        }
        Some(node) => vector(node)?,
        None => Vector::X,
    };
    let mut joint = Joint::placed(kind, transforms, [at, to], axis);
    read_drives(entry, &mut joint)?;
    let [a, b] = rows.map(|row| Entity::new(row, row.min(1)));
    check_joint(&Joint { a, b, ..joint }).map_err(|error| {
        let key = match error.field {
            "anchor" => "at",
            "min" | "max" => "limits",
            "spring_hertz" | "spring_damping" => "spring",
            "motor_speed" | "motor_force" => "motor",
            field => field,
        };
        entry.get(key).unwrap_or(entry).fault(error.to_string())
    })?;
    Ok(StartingJoint { joint, rows })
}

fn read_drives(entry: &Node, joint: &mut Joint) -> Result<(), Fault> {
    read_into(entry, "max_swing", &mut joint.max_swing)?;
    read_into(entry, "target", &mut joint.target)?;
    read_into(entry, "bodies_collide", &mut joint.bodies_collide)?;
    if let Some(limits) = entry.get("limits") {
        let [min, max]: [Fixed; 2] = limits.read()?;
        *joint = joint.with_limits(min, max);
    }
    if let Some(spring) = entry.get("spring") {
        spring.allow_only(&["hertz", "damping"])?;
        joint.spring_hertz = spring.require("hertz")?.read()?;
        read_into(spring, "damping", &mut joint.spring_damping)?;
    }
    if let Some(motor) = entry.get("motor") {
        motor.allow_only(&["speed", "force"])?;
        joint.motor_force = motor.require("force")?.read()?;
        read_into(motor, "speed", &mut joint.motor_speed)?;
    }
    let is_rod = joint.kind == JointKind::DISTANCE
        && ["limits", "motor"].iter().all(|key| entry.get(key).is_none());
    match entry.get("target") {
        Some(target) if entry.get("spring").is_none() && !is_rod => {
            Err(target.fault("it has no effect without a `spring`"))
        }
        _ => Ok(()),
    }
}
