//! Notes everything that can be hit, and who sees it.

use samestep_core::math::Transform;
use samestep_core::parallel::for_each_part;
use samestep_core::{Builder, Entity, MAX_PLAYERS, Sighting, System, Tick, View};

use super::damage::Health;
use super::marks::{Building, Hitbox, IN_AIR, Mark, ON_GROUND, bit, narrow_point};
use super::targets::Targets;
use crate::buildings::Obstacle;
use crate::cloak::{self, Cloaked};
use crate::prefetch::look_ahead;
use crate::units::{self, Mobility};
use crate::vision::{self, Vision};

pub(crate) const SYSTEM: &str = "rts.combat.survey";

pub(super) fn install(game: &mut Builder, system: System) {
    game.component::<Hitbox>();
    game.cache::<Targets>();
    game.system(system, |tick| {
        let targets = &mut *tick.cache_mut::<Targets>();
        mark_all(&mut targets.marks, tick);
        mark_buildings(targets, tick);
        mark_aircraft(&mut targets.marks, tick);
        hide(&mut targets.marks, tick);
        targets.sort(tick);
    });
}

/// For nobody and then each player, a bit for each enemy. What nobody owns has none.
fn enemies(view: &View<'_>) -> [u16; MAX_PLAYERS + 1] {
    let mut enemies = [0; MAX_PLAYERS + 1];
    for player in view.players() {
        let others = view.players().filter(|&other| !view.are_allies(player, other));
        enemies[usize::from(player.0)] = others.map(bit).sum();
    }
    enemies
}

fn mark_all(marks: &mut Vec<Mark>, tick: &Tick<'_>) {
    let chunks = || tick.chunks::<(&Transform, &Hitbox, &Health)>();
    let (enemies, vision) = (enemies(tick), Vision::new(tick));
    let count = chunks().last().map_or(0, |chunk| chunk.indices().end);
    if marks.capacity() < count {
        // Doubling would waste megabytes as soon as the first projectile flies.
        marks.reserve_exact(count + count / 16 - marks.len());
    }
    marks.resize(count, Mark::default());
    let mut rest = &mut marks[..];
    let parts = chunks()
        .map(|chunk| (rest.split_off_mut(..chunk.indices().len()).unwrap_or_default(), chunk));
    for_each_part(tick.jobs(), parts, |(marks, chunk)| {
        if chunk.count() < marks.len() {
            marks.fill(Mark::default());
        }
        let first = chunk.indices().start;
        chunk.for_each(|entity, (at, hitbox, _)| {
            look_ahead(at);
            let seen_by = vision.seers(at.position.xy());
            marks[entity.index() as usize - first] = Mark {
                at: narrow_point(at.position.xy()),
                generation: entity.generation(),
                next: 0,
                traits: Mark::traits_of(hitbox, at.position.z),
                seen_by,
                prey_of: seen_by & enemies[usize::from(tick.owner(entity).0)],
            };
        });
    });
}

fn mark_of(marks: &mut [Mark], entity: Entity) -> Option<&mut Mark> {
    marks.get_mut(entity.index() as usize).filter(|mark| mark.generation != 0)
}

fn mark_buildings(Targets { marks, buildings, .. }: &mut Targets, view: &View<'_>) {
    let (enemies, vision) = (enemies(view), Vision::new(view));
    buildings.clear();
    for (entity, (footprint, _)) in view.iter::<(&Obstacle, &Hitbox)>() {
        let both = mark_of(marks, entity).zip(Building::new(entity, footprint));
        let Some((mark, building)) = both else { continue };
        mark.make_building(buildings.len());
        buildings.push(building);
        mark.seen_by |= vision.seers_of_footprint(footprint);
        mark.prey_of = mark.seen_by & enemies[usize::from(view.owner(entity).0)];
    }
}

fn mark_aircraft(marks: &mut [Mark], view: &View<'_>) {
    for (unit, _) in view.iter::<&Mobility>().filter(|(unit, _)| units::flies(view, *unit)) {
        if let Some(mark) = mark_of(marks, unit) {
            mark.traits = mark.traits & !ON_GROUND | IN_AIR;
        }
    }
}

/// Takes from what the fog shows whatever a cloak or the game's own rules hide.
fn hide(marks: &mut [Mark], view: &View<'_>) {
    for (unit, _) in view.iter::<&Cloaked>() {
        if let Some(mark) = mark_of(marks, unit) {
            let players = view.players().filter(|&player| !cloak::hides(view, player, unit));
            mark.seen_by &= players.map(bit).sum::<u16>();
            mark.prey_of &= mark.seen_by;
        }
    }
    if !vision::has_game_rules(view) {
        return;
    }
    let (mut sightings, mut seen) = (Vec::new(), Vec::new());
    for player in view.players() {
        sightings.clear();
        for (entity, (at, _)) in view.iter::<(&Transform, &Hitbox)>() {
            if mark_of(marks, entity).is_some_and(|mark| mark.is_seen_by(player)) {
                sightings.push(Sighting::new(entity, view.owner(entity), at.position));
            }
        }
        seen.clear();
        seen.resize(sightings.len(), true);
        vision::apply_game_rules(view, player, &sightings, &mut seen);
        for (hidden, _) in sightings.iter().zip(&seen).filter(|(_, seen)| !**seen) {
            let mark = &mut marks[hidden.entity.index() as usize];
            mark.seen_by &= !bit(player);
            mark.prey_of &= mark.seen_by;
        }
    }
}
