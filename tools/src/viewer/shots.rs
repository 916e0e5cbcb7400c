//! Shots, from the events of the combat module.

use std::collections::BTreeMap;

use samestep_core::math::{Fixed, Transform, Vector2};
use samestep_core::{Entity, Player, Record, Simulation, Subject, View, fx};
use samestep_rts::{Died, Fired, Landed, Weapon};
use serde_json::{Value, json};

use super::archive::{Archive, Block};

use super::series::Series;

/// How long a shot stays in sight.
pub(super) const AFTERGLOW_TICKS: u32 = 4;
const FLASH_METRES: Fixed = fx!(2);
const STEPS_A_METRE: f64 = 8.0;
const COLUMNS: usize = 7;

/// A line of fire, or a blast at `from` that reaches `to`.
pub(super) struct Shot {
    pub(super) tick: u32,
    pub(super) from: [f64; 2],
    pub(super) to: [f64; 2],
    pub(super) is_blast: bool,

    pub(super) owner: Player,
}

/// The shots of the last tick.
pub(super) fn fired(simulation: &Simulation) -> Vec<Shot> {
    let view = simulation.view();
    let dead: BTreeMap<Entity, Died> = events(&view).collect();
    let shot = |entity, [from, to]: [Vector2; 2], is_blast| {
        let [from, to] = [from, to].map(|point| [point.x.to_f64(), point.y.to_f64()]);
        let owner = dead.get(&entity).map_or(view.owner(entity), |it| Player(it.owner as u8));
        Shot { tick: view.tick(), from, to, is_blast, owner }
    };
    let lines = events::<Fired>(&view).map(|(shooter, Fired { target, from, direction, .. })| {
        // A projectile is an entity, and is drawn as one.
        let flies = view.get::<Weapon>(shooter).is_some_and(|it| it.projectile_speed > Fixed::ZERO);
        let living = view.get::<Transform>(target).map(|at| at.position.xy());
        let mark = living.or(dead.get(&target).map(|died| died.at)).filter(|_| !flies);
        shot(shooter, [from, mark.unwrap_or(from + direction * FLASH_METRES)], false)
    });
    let blasts = events::<Landed>(&view).map(|(projectile, Landed { at, splash, .. })| {
        shot(projectile, [at, at + Vector2::new(splash, Fixed::ZERO)], true)
    });
    lines.chain(blasts).collect()
}

fn events<'a, E: Record>(view: &'a View<'_>) -> impl Iterator<Item = (Entity, E)> + 'a {
    view.events().filter_map(|(subject, event)| match subject {
        Subject::Entity(entity) => Some((entity, event)),
        _ => None,
    })
}

/// Column after column, each as changes from the shot before.
pub(super) fn pack(shots: &Series<Shot>, archive: &mut Archive) -> Value {
    let row = |shot: &Shot| -> [i32; COLUMNS] {
        let [[x, y], [to_x, to_y]] =
            [shot.from, shot.to].map(|point| point.map(|at| (at * STEPS_A_METRE).round() as i32));
        let [dx, dy] = [to_x.wrapping_sub(x), to_y.wrapping_sub(y)];
        [shot.tick as i32, x, y, dx, dy, shot.is_blast.into(), shot.owner.0.into()]
    };
    let rows: Vec<_> = shots.values().map(row).collect();
    let mut block = Block::default();
    for column in 0..COLUMNS {
        let mut earlier = 0;
        for row in &rows {
            block.change(std::mem::replace(&mut earlier, row[column]), row[column]);
        }
    }
    json!({
        "count": rows.len(),
        "step": shots.step,
        "quantum": 1.0 / STEPS_A_METRE,
        "afterglowTicks": AFTERGLOW_TICKS,
        "block": archive.add(&block.compress()),
    })
}
