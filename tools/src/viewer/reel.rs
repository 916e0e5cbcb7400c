//! Some ticks of one world, sampled for a page.

use samestep_core::{Frame, SavedSnapshot, Simulation};
use serde_json::{Value, json};

use super::archive::{Archive, Block};
use super::feeds::Feeds;
use super::scene::{Bounds, Looks, Scene};
use super::series::Series;
use super::shots::{self, Shot};
use super::source::resume;
use super::{fields, fog, tracks, triggers};
use crate::Define;
use crate::failure::Failure;

/// Bounds the memory of this program and of the page, however well scenes compress.
const MAX_FIGURES: usize = 5_400_000;
/// What a sample costs besides its contents, so that an empty world is thinned too.
const SAMPLE_COST: usize = 200;
const BYTES_A_SHOT: usize = 7;
const MIN_FOG_STEP: u64 = 4;

pub(crate) struct Reel {
    first_tick: u32,
    last_tick: u32,
    /// The first state, for what every one has in common.
    pub(super) opening: SavedSnapshot,
    /// Whether it is of a game that this program does not have.
    is_foreign: bool,
    victory: Value,
    /// Whether some player does not see everything.
    has_sight: bool,
    fog_area: Option<Bounds>,
    looks: Looks,
    scenes: Series<Scene>,
    states: Series<Vec<u8>>,
    fogs: Series<Vec<u8>>,
    shots: Series<Shot>,
    shots_fired: u64,
    feeds: Option<Feeds>,
}

impl Reel {
    /// Starts at the simulation's tick, for a page of `page_bytes`. Call
    /// [`observe`](Self::observe) after each step up to `last_tick`.
    pub(crate) fn new(
        simulation: &mut Simulation,
        last_tick: u32,
        page_bytes: usize,
    ) -> Result<Self, Failure> {
        // Text holds three bytes in four. Scenes get what these shares leave.
        let share = |percent: usize| page_bytes / 4 * 3 / 100 * percent;
        let span = Some(u64::from(last_tick - simulation.tick()));
        let mut reel = Self {
            last_tick,
            scenes: Series::new(MAX_FIGURES, span),
            states: Series::new(share(38), span),
            fogs: Series::new(share(10), span),
            shots: Series::new(share(12), None),
            feeds: Some(Feeds::new(simulation.definition(), share(12))),
            ..Self::empty(simulation.save()?)
        };
        reel.fogs.step = MIN_FOG_STEP;
        reel.observe(simulation).map(|()| reel)
    }

    /// One tick, with its fog if this program can load it.
    pub(crate) fn still(state: &SavedSnapshot, define: Define) -> Self {
        let mut reel = Self::empty(state.clone());
        let frames = resume(state, define).as_mut().map(all_frames);
        reel.is_foreign = frames.is_none();
        reel.sample(state, &frames.unwrap_or_default());
        reel
    }

    /// A tick without samples, for a page on which only a desync's sides are drawn.
    pub(crate) fn empty(opening: SavedSnapshot) -> Self {
        Self {
            first_tick: opening.tick(),
            last_tick: opening.tick(),
            opening,
            is_foreign: false,
            victory: Value::Null,
            has_sight: false,
            fog_area: None,
            looks: Looks::default(),
            scenes: Series::new(0, Some(0)),
            states: Series::new(0, Some(0)),
            fogs: Series::new(0, Some(0)),
            shots: Series::new(0, None),
            shots_fired: 0,
            feeds: None,
        }
    }

    pub(crate) fn observe(&mut self, simulation: &mut Simulation) -> Result<(), Failure> {
        self.last_tick = simulation.tick();
        self.feeds.iter_mut().for_each(|feeds| feeds.observe(simulation));
        for shot in shots::fired(simulation) {
            if self.shots.wants(self.shots_fired) {
                self.shots.push(self.shots_fired, BYTES_A_SHOT, shot);
            }
            self.shots_fired += 1;
        }
        let at = u64::from(self.last_tick - self.first_tick);
        if self.scenes.wants(at) || self.states.wants(at) || self.fogs.wants(at) {
            self.sample(&simulation.save()?, &all_frames(simulation));
        }
        Ok(())
    }

    fn sample(&mut self, state: &SavedSnapshot, frames: &[Frame]) {
        let at = u64::from(state.tick() - self.first_tick);

        if self.scenes.wants(at) {
            let scene = Scene::new(state, frames, &mut self.looks);
            self.has_sight |= scene.present().any(|figure| figure.hidden_from != 0);
            self.scenes.push(at, scene.figures.len() + SAMPLE_COST, scene);
        }
        if self.states.wants(at) {
            self.victory = triggers::victory(state);
            keep(&mut self.states, at, &fields::pack(state), 24);
        }
        if let Some(block) = self.fogs.wants(at).then(|| fog::pack(frames)).flatten() {
            (self.has_sight, self.fog_area) = (true, fog::area(state));
            keep(&mut self.fogs, at, &block, 128);
        }
    }

    /// Describes it, and adds its bytes to `archive`, which should then have at most `limit`.
    pub(super) fn pack(mut self, archive: &mut Archive, limit: usize) -> Value {
        let mut blocks = |series: &Series<Vec<u8>>| {
            let blocks: Value = series.values().map(|block| archive.add(block)).collect();
            json!({ "ticks": series.ticks(self.first_tick), "step": series.step, "blocks": blocks })
        };
        let mut reel = json!({
            "firstTick": self.first_tick,
            "lastTick": self.last_tick,
            "hasSight": self.has_sight,
            "isForeign": self.is_foreign,
            "victory": self.victory,
            "sections": fields::describe_sections(&self.opening),
            "states": blocks(&self.states),
            "fogs": blocks(&self.fogs),
            "fogArea": self.fog_area,
            "shots": shots::pack(&self.shots, archive),
            "feeds": self.feeds.map_or(json!([]), |feeds| feeds.pack(archive)),
        });
        let budget = limit.saturating_sub(archive.bytes.len());
        reel["scenes"] =
            tracks::pack(&mut self.scenes, &self.looks, self.first_tick, budget, archive);
        reel
    }
}

fn all_frames(simulation: &mut Simulation) -> Vec<Frame> {
    let players = simulation.view().players();
    fog::frames(simulation, players)
}

/// Compression beyond `best_ratio` earns no more samples, since each still takes time.
fn keep(series: &mut Series<Vec<u8>>, at: u64, block: &Block, best_ratio: usize) {
    let compressed = block.compress();
    series.push(at, compressed.len().max(block.bytes.len() / best_ratio) + SAMPLE_COST, compressed);
}
