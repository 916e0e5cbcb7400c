//! Debug drawings of colliders and joints.

use samestep_core::math::{Transform, Vector};
use samestep_core::{Builder, Canvas, Entity, Player, View, fx};

use crate::body::{Body, BodyKind, Collider};
use crate::geometry::{Geometry, ShapeKind};
use crate::joint::{Joint, JointKind};
use crate::world::is_asleep;

const STATIC: u32 = 0x9aa4b0;
const KINEMATIC: u32 = 0x4fe3e8;
const AWAKE: u32 = 0xffb454;
const ASLEEP: u32 = 0x6f9bff;
const SENSOR: u32 = 0x7dff8a;
const JOINT: u32 = 0xff6ad5;

pub(crate) fn install(game: &mut Builder) {
    game.drawing("sim.physics.colliders", colliders);
    game.drawing("sim.physics.joints", joints);
}

fn colliders(view: &View<'_>, _: Player, canvas: &mut Canvas) {
    let geometry = Geometry::of(view);
    for (entity, (at, collider)) in view.iter::<(&Transform, &Collider)>() {
        let (shape, rotation) = (&collider.shape, at.rotation.normalized());
        let color = match view.get::<Body>(entity).map(|body| body.kind) {
            _ if collider.is_sensor.get() => SENSOR,
            Some(BodyKind::DYNAMIC) if is_asleep(view, entity) => ASLEEP,
            Some(BodyKind::DYNAMIC) => AWAKE,
            Some(BodyKind::KINEMATIC) => KINEMATIC,
            _ => STATIC,
        };
        let place = |point| at.position + rotation.rotate(point);
        match shape.kind {
            _ if geometry.check(shape).is_err() => canvas.label(at.position, "bad shape", JOINT),
            ShapeKind::BOX => canvas.wire_box(at.position, shape.half_size, rotation, color),
            ShapeKind::SPHERE => {
                canvas.sphere(at.position, shape.radius, color);
                // A spoke shows it rolling.
                canvas.line(at.position, place(Vector::X * shape.radius), color);
            }
            _ => geometry.edges(shape, &mut |from, to| canvas.line(place(from), place(to), color)),
        }
    }
}

/// A line from each body to its anchor and between the anchors, and the axis.
fn joints(view: &View<'_>, _: Player, canvas: &mut Canvas) {
    for (_, joint) in view.iter::<&Joint>() {
        let end = |body: Entity, anchor| match view.get::<Transform>(body) {
            Some(at) => Some((at.position, at.position + at.rotation.rotate(anchor), at.rotation)),
            None => body.is_null().then_some((anchor, anchor, Default::default())),
        };
        let (Some(a), Some(b)) = (end(joint.a, joint.anchor_a), end(joint.b, joint.anchor_b))
        else {
            continue;
        };
        canvas.polyline([a.0, a.1, b.1, b.0], JOINT);
        canvas.sphere(a.1, fx!(0.05), JOINT);
        if [JointKind::HINGE, JointKind::SLIDER].contains(&joint.kind) {
            let axis = (a.2 * joint.frame_a).rotate(Vector::X / 4);
            canvas.line(a.1 - axis, a.1 + axis, JOINT);
        }
    }
}
