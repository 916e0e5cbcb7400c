//! Shots, from the events of the combat module.

use std::collections::BTreeMap;

use samestep_core::math::{Fixed, Transform, Vector2};
use samestep_core::{Entity, Player, RawType, Simulation, fx};
use samestep_rts::{Died, Fired, Landed, Weapon};
use serde_json::{Value, json};

use super::archive::{Archive, Block};
use super::feeds::entity_events;
use super::series::Series;
use super::sight::{EventAudiences, bit};

/// How long a shot stays in sight.
pub(super) const AFTERGLOW_TICKS: u32 = 4;
const FLASH_METRES: Fixed = fx!(2);
const STEPS_A_METRE: f64 = 8.0;

/// A line of fire, or a blast at `from` that reaches `to`.
pub(super) struct Shot {
    pub(super) tick: u32,
    pub(super) from: [f64; 2],
    pub(super) to: [f64; 2],
    pub(super) is_blast: bool,
    pub(super) owner: Player,
    /// The shooter, or the projectile that landed.
    source: Entity,
    /// Its target, if that died on this tick.
    victim: Option<Entity>,
    /// The players who see it. Call [`note_audiences`](Self::note_audiences) first.
    pub(super) seen_by: u16,
}

impl Shot {
    /// Hides it from the players who were not shown its event, or the death at its end.
    pub(super) fn note_audiences(&mut self, audiences: &EventAudiences) {
        let of = |ty: RawType, entity: Entity| audiences.of(self.tick, ty.key, entity.into());
        let ty = if self.is_blast { RawType::of::<Landed>() } else { RawType::of::<Fired>() };
        let death = self.victim.map_or(u16::MAX, |victim| of(RawType::of::<Died>(), victim));
        self.seen_by &= of(ty, self.source) & death;
    }
}

/// The shots of the last tick.
pub(super) fn fired(simulation: &Simulation) -> Vec<Shot> {
    let view = simulation.view();
    let dead: BTreeMap<Entity, Died> = entity_events(&view).collect();
    let shot = |source, [from, to]: [Vector2; 2], is_blast| {
        let [from, to] = [from, to].map(|point| [point.x.to_f64(), point.y.to_f64()]);
        let owner = dead.get(&source).map_or(view.owner(source), |it| Player(it.owner as u8));
        let (tick, victim, seen_by) = (view.tick(), None, u16::MAX);
        Shot { tick, from, to, is_blast, owner, source, victim, seen_by }
    };
    let lines =
        entity_events::<Fired>(&view).map(|(shooter, Fired { target, from, direction, .. })| {
            // A projectile is an entity, and is drawn as one.
            let flies =
                view.get::<Weapon>(shooter).is_some_and(|it| it.projectile_speed > Fixed::ZERO);
            let living = view.get::<Transform>(target).map(|at| at.position.xy());
            let mark = living.or(dead.get(&target).map(|died| died.at)).filter(|_| !flies);
            let mut line =
                shot(shooter, [from, mark.unwrap_or(from + direction * FLASH_METRES)], false);
            // A line would give its target away to whoever sees only the shooter.
            if mark.is_some() && living.is_some() {
                let sees = |&player: &Player| simulation.seen_by(player).is_alive(target);
                line.seen_by = view.players().filter(sees).fold(0, |all, player| all | bit(player));
            } else if mark.is_some() {
                line.victim = Some(target);
            }
            line
        });
    let blasts = entity_events::<Landed>(&view).map(|(projectile, Landed { at, splash, .. })| {
        shot(projectile, [at, at + Vector2::new(splash, Fixed::ZERO)], true)
    });
    lines.chain(blasts).collect()
}

pub(super) fn pack(shots: &Series<Shot>, archive: &mut Archive) -> Value {
    let row = |shot: &Shot| {
        let [[x, y], [to_x, to_y]] =
            [shot.from, shot.to].map(|point| point.map(|at| (at * STEPS_A_METRE).round() as i32));
        let [dx, dy] = [to_x.wrapping_sub(x), to_y.wrapping_sub(y)];
        let Shot { tick, is_blast, owner, seen_by, .. } = *shot;
        [tick as i32, x, y, dx, dy, is_blast.into(), owner.0.into(), seen_by.into()]
    };
    let rows: Vec<_> = shots.values().map(row).collect();
    json!({
        "count": rows.len(),
        "step": shots.step,
        "quantum": 1.0 / STEPS_A_METRE,
        "afterglowTicks": AFTERGLOW_TICKS,
        "block": archive.add(&Block::of_columns(&rows).compress()),
    })
}
