//! A game's debug drawings, sampled for a page. `page/layers.js` reads them.

use std::collections::BTreeMap;

use samestep_core::{Definition, Player, Simulation};
use serde_json::{Value, json};

use super::archive::{Archive, Block};
use super::framing::{Camera, Framing};
use super::series::{Series, keep, pack_blocks};
use super::strokes::{Stroke, strokes};

/// Of a page, for all drawings together: by default, and when some are switched on.
const PERCENTS: [usize; 2] = [8, 40];
/// Positions are rounded to 2 to the power of this many metres, unless some are too far out.
const FINEST_POWER: i32 = -7;
const BEST_RATIO: usize = 4;

struct Layer {
    id: String,
    /// Each has the observer's drawing, and then each player's if the game hides anything.
    samples: Series<Vec<u8>>,
    /// Why it failed for a player, or for nobody. It is not run for them again.
    failures: BTreeMap<Player, String>,
    has_room: bool,
    is_on: bool,
}

#[derive(Default)]
pub(super) struct Layers {
    all: Vec<Layer>,
    camera: Camera,
    /// The bytes that each may take.
    share: usize,
}

impl Layers {
    /// The drawings that were chosen, or else all, for `span` ticks of a page of `room` bytes.
    pub(super) fn new(game: &Definition, framing: &Framing, room: usize, span: u64) -> Self {
        let is_wanted = |id: &&str| framing.drawings.is_empty() || framing.shows(id);
        let ids: Vec<_> = game.drawings().filter(is_wanted).collect();
        let is_any_on = ids.iter().any(|id| framing.shows(id));
        let share = room / 100 * PERCENTS[usize::from(is_any_on)] / ids.len().max(1);
        let layer = |id: &str| Layer {
            id: id.to_owned(),
            samples: Series::new(share, Some(span)),
            failures: BTreeMap::new(),
            has_room: true,
            is_on: framing.shows(id),
        };
        Self { all: ids.into_iter().map(layer).collect(), camera: framing.camera, share }
    }

    pub(super) fn is_any_on(&self) -> bool {
        self.all.iter().any(|layer| layer.is_on)
    }

    /// Samples the tick that is `at` after the first, for an observer and for `players`.
    pub(super) fn observe(&mut self, simulation: &Simulation, at: u64, players: &[Player]) {
        for layer in self.all.iter_mut().filter(|it| it.has_room && it.samples.wants(at)) {
            let mut block = Block::default();
            for &player in [Player::NOBODY].iter().chain(players) {
                layer.draw(simulation, player, self.camera, &mut block);
            }
            keep(&mut layer.samples, at, &block, BEST_RATIO);
            // A series keeps its first and last samples whatever they cost, but a drawing is not
            // worth that.
            if layer.samples.values().map(Vec::len).sum::<usize>() > self.share {
                (layer.has_room, layer.samples) = (false, Series::new(0, None));
            }
        }
    }

    /// One for each drawing that has failed, or that is on and did not fit.
    pub(super) fn warnings(&self) -> impl Iterator<Item = String> {
        self.all.iter().filter_map(|layer| {
            let lack = || format!("The page has no room for `{}`; raise --megabytes.", layer.id);
            let failure = layer.failures.values().next();
            let failure = failure.map(|cause| format!("A layer ends early: {cause}"));
            failure.or_else(|| (layer.is_on && !layer.has_room).then(lack))
        })
    }

    pub(super) fn pack(&self, first_tick: u32, archive: &mut Archive) -> Value {
        let pack = |layer: &Layer| {
            let mut packed = pack_blocks(&layer.samples, first_tick, archive);
            (packed["id"], packed["isChosen"]) = (json!(layer.id), json!(layer.is_on));
            packed
        };
        self.all.iter().map(pack).collect()
    }
}

impl Layer {
    fn draw(&mut self, simulation: &Simulation, player: Player, camera: Camera, block: &mut Block) {
        let outcome = match self.failures.contains_key(&player) {
            true => None,
            false => simulation
                .draw(&self.id, player)
                .map_err(|error| self.failures.insert(player, error.to_string()))
                .ok(),
        };
        block.number(outcome.is_none().into());
        let drawing = outcome.unwrap_or_default();
        block.number(u32::try_from(drawing.dropped).unwrap_or(u32::MAX));
        write(&strokes(drawing, camera), block);
    }
}

/// The count, the power of two that is the unit of length, the columns, and the labels' texts.
fn write(strokes: &[(Stroke, u32)], block: &mut Block) {
    let parts = |stroke: &Stroke| match *stroke {
        Stroke::Line([x, y], [to_x, to_y]) => (0, [x, y, to_x - x, to_y - y]),
        Stroke::Ring([x, y], radius) => (1, [x, y, radius, 0.0]),
        Stroke::Label([x, y], _) => (2, [x, y, 0.0, 0.0]),
    };
    let lengths = strokes.iter().flat_map(|(stroke, _)| parts(stroke).1);
    let furthest = lengths.fold(1.0, |most, metres| metres.abs().max(most));
    let power = (furthest.log2().ceil() as i32 - 30).max(FINEST_POWER);
    let row = |(stroke, colour): &(Stroke, u32)| {
        let (kind, lengths) = parts(stroke);
        let [x, y, across, down] = lengths.map(|it| (it / 2_f64.powi(power)).round() as i32);
        [kind, *colour as i32, x, y, across, down]
    };
    block.number(strokes.len() as u32);
    block.change(0, power);
    block.bytes.extend(Block::of_columns(&strokes.iter().map(row).collect::<Vec<_>>()).bytes);
    for (stroke, _) in strokes {
        if let Stroke::Label(_, text) = stroke {
            block.number(text.len() as u32);
            block.bytes.extend(text.as_bytes());
        }
    }
}
