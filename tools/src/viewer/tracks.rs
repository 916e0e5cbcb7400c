//! Scenes through time, quantised and stored as changes. `page/reel.js` reads them.

use samestep_core::MAX_PLAYERS;
use serde_json::{Value, json};

use super::archive::{Archive, Block};
use super::scene::{Bounds, Figure, Looks, Scene, Shape};
use super::series::Series;

/// Each block starts from nothing, so that the page can jump into it.
const SCENES_A_BLOCK: usize = 16;
const COLUMNS: usize = 7;
/// About what a scene adds to the page's JSON, and what each owner's count does.
const DESCRIPTION_BYTES: usize = 12;
const OWNER_BYTES: usize = 5;

/// Thins `scenes` until they take at most `budget` bytes, and describes them.
pub(super) fn pack(
    scenes: &mut Series<Scene>,
    looks: &Looks,
    first_tick: u32,
    budget: usize,
    archive: &mut Archive,
) -> Value {
    let bounds = Bounds::around(scenes.values());
    let quantum = quantum(bounds, scenes.samples.len() == 1);
    let owners = looks.all.iter().map(|look| usize::from(look.owner) + 1).max().unwrap_or(0);
    let blocks = loop {
        let all: Vec<_> = scenes.values().collect();
        let blocks: Vec<_> = all.chunks(SCENES_A_BLOCK).map(|run| block(run, quantum)).collect();
        let described = all.len() * (DESCRIPTION_BYTES + OWNER_BYTES * owners);
        if blocks.iter().map(Vec::len).sum::<usize>() + described <= budget || !scenes.thin() {
            break blocks;
        }
    };
    let looks_as_json = looks.all.iter().map(|look| {
        json!({
            "owner": look.owner,
            "unitType": look.unit_type.to_string(),
            "shape": look.shape,
            "isGate": look.is_gate,
            "halfSize": look.half_size(),
        })
    });
    json!({
        "ticks": scenes.ticks(first_tick),
        "step": scenes.step,
        "quantum": quantum,
        "bounds": bounds,
        "looks": looks_as_json.collect::<Value>(),
        "census": scenes.values().map(|scene| counts_by_owner(scene, looks)).collect::<Value>(),
        "scenesABlock": SCENES_A_BLOCK,
        "blocks": blocks.iter().map(|block| archive.add(block)).collect::<Value>(),
    })
}

/// The step of positions, in metres: a power of two that lets them fit 32 bits.
fn quantum(bounds: Bounds, is_still: bool) -> f64 {
    let reach = bounds.low.iter().chain(&bounds.high).fold(1.0, |most, at| at.abs().max(most));
    let [width, height] = bounds.size();
    let enough = if is_still { 0.0 } else { (width.max(height) / 8192.0).min(1.0 / 32.0) };
    enough.max(reach / 2_f64.powi(30)).log2().ceil().exp2()
}

fn block(scenes: &[&Scene], quantum: f64) -> Vec<u8> {
    let row = |figure: &Figure| -> [i32; COLUMNS] {
        let [x, y] = figure.position.map(|metres| (metres / quantum).round() as i32);
        let Figure { generation, look, hidden_from, heading, health, .. } = *figure;
        [generation as i32, look as i32, x, y, heading.into(), health.into(), hidden_from.into()]
    };
    let (mut block, mut earlier) = (Block::default(), Vec::new());
    for scene in scenes {
        let rows: Vec<_> = scene.figures.iter().map(row).collect();
        earlier.resize(rows.len(), [0; COLUMNS]);
        block.number(rows.len() as u32);
        for column in 0..COLUMNS {
            earlier.iter().zip(&rows).for_each(|(was, is)| block.change(was[column], is[column]));
        }
        earlier = rows;
    }
    block.compress()
}

/// How many figures each owner has besides projectiles, up to the last that has any.
fn counts_by_owner(scene: &Scene, looks: &Looks) -> Value {
    let mut counts = [0_u32; MAX_PLAYERS + 1];
    for look in scene.present().map(|figure| &looks.all[figure.look as usize]) {
        counts[usize::from(look.owner)] += u32::from(look.shape != Shape::Projectile);
    }
    counts[..counts.iter().rposition(|&count| count > 0).map_or(0, |last| last + 1)].into()
}
