//! Some ticks of one world, sampled for a page.

use samestep_core::{Frame, SavedSnapshot, Simulation};
use serde_json::{Value, json};

use super::archive::Archive;
use super::feeds::Feeds;
use super::framing::{Camera, Framing};
use super::layers::Layers;
use super::lives::Lives;
use super::routes::{EntityChoice, Routes};
use super::scene::{Bounds, Looks, Scene};
use super::series::{SAMPLE_COST, Series, keep, pack_blocks};
use super::shots::{self, Shot};
use super::sight::{self, EventAudiences, PlayerViewers};
use super::source::{needs_its_game, resume};
use super::terrain_changes::TerrainChanges;
use super::{fields, fog, tracks, triggers};
use crate::definition::Define;
use crate::failure::Failure;

/// Bounds the memory of this program and of the page, however well scenes compress.
const MAX_FIGURES: usize = 5_400_000;
const BYTES_A_SHOT: usize = 7;
const MIN_FOG_STEP: u64 = 4;
/// Positions leave fields this much of the room, if they need it. Fields then take all that is spare.
const FIELDS_PERCENT: usize = 40;
const ROUTES_PERCENT: usize = 4;
/// About what a sample adds to the page's JSON.
const DESCRIPTION_BYTES: usize = 24;

pub(crate) struct Reel {
    first_tick: u32,
    last_tick: u32,
    /// The first state, for what every one has in common.
    pub(super) opening: SavedSnapshot,
    pub(super) camera: Camera,
    /// Whether it is of a game that this program does not have.
    is_foreign: bool,
    victory: Value,
    /// Whether some player does not see everything.
    has_sight: bool,
    player_viewers: PlayerViewers,
    /// The last tick on which the players' frames were taken.
    watched: Option<u32>,
    /// The players' teams from each sampled tick on which they have changed.
    teams: Vec<(u32, Vec<u8>)>,
    fog_area: Option<Bounds>,
    looks: Looks,
    scenes: Series<Scene>,
    states: Series<Vec<u8>>,
    fogs: Series<Vec<u8>>,
    shots: Series<Shot>,
    shots_fired: u64,
    feeds: Option<Feeds>,
    lives: Lives,
    layers: Layers,
    terrain: TerrainChanges,
    routes: Routes,
}

impl Reel {
    /// Starts at the simulation's tick, for a page of `page_bytes`. Call
    /// [`observe`](Self::observe) after each step up to `last_tick`.
    pub(crate) fn new(
        simulation: &mut Simulation,
        last_tick: u32,
        page_bytes: usize,
        framing: &Framing,
    ) -> Result<Self, Failure> {
        framing.check(simulation.definition())?;
        // Text holds three bytes in four. Scenes and states get what the other shares leave.
        let share = |percent: usize| page_bytes / 4 * 3 / 100 * percent;
        let ticks = u64::from(last_tick - simulation.tick());
        let span = Some(ticks);
        let mut reel = Self {
            last_tick,
            scenes: Series::new(MAX_FIGURES, span),
            // Halving may leave half of this, which must still be enough to fill the page.
            states: Series::new(share(180), span),
            fogs: Series::new(share(10), span),
            shots: Series::new(share(12), None),
            feeds: Some(Feeds::new(simulation.definition(), share(12))),
            lives: Lives::new(share(8)),
            layers: Layers::new(simulation.definition(), framing, share(100), ticks),
            terrain: TerrainChanges::new(share(15)),
            routes: Routes::new(last_tick - simulation.tick(), share(ROUTES_PERCENT)),
            player_viewers: PlayerViewers::of_everyone(simulation),
            ..Self::empty(simulation.save()?, framing.camera)
        };
        reel.fogs.step = MIN_FOG_STEP;
        reel.observe(simulation).map(|()| reel)
    }

    /// One tick, with its fog and drawings if this program can load it.
    pub(crate) fn still(
        state: &SavedSnapshot,
        define: Define,
        page_bytes: usize,
        framing: &Framing,
    ) -> Result<Self, Failure> {
        let mut reel = Self::empty(state.clone(), framing.camera);
        let mut frames = Vec::new();
        match resume(state, define) {
            Some(mut world) => {
                framing.check(world.definition())?;
                let player_viewers = PlayerViewers::of_everyone(&mut world);
                frames = player_viewers.take_frames(&mut world);
                reel.layers = Layers::new(world.definition(), framing, page_bytes / 4 * 3, 0);
                reel.layers.observe(&world, 0, &player_viewers.players());
                reel.routes = Routes::new(0, page_bytes / 100 * ROUTES_PERCENT);
                if framing.camera.sees_ground() {
                    reel.routes.observe(&world.view());
                }
            }
            None if framing.drawings.is_empty() => reel.is_foreign = true,
            None => return Err(needs_its_game("--draw")),
        }
        reel.sample(state, &frames);
        Ok(reel)
    }

    /// A tick without samples, for a page on which only a desync's sides are drawn.
    pub(crate) fn empty(opening: SavedSnapshot, camera: Camera) -> Self {
        Self {
            first_tick: opening.tick(),
            last_tick: opening.tick(),
            opening,
            camera,
            is_foreign: false,
            victory: Value::Null,
            has_sight: false,
            player_viewers: PlayerViewers::default(),
            watched: None,
            teams: Vec::new(),
            fog_area: None,
            looks: Looks::default(),
            scenes: Series::new(0, Some(0)),
            states: Series::new(0, Some(0)),
            fogs: Series::new(0, Some(0)),
            shots: Series::new(0, None),
            shots_fired: 0,
            feeds: None,
            lives: Lives::new(0),
            layers: Layers::default(),
            terrain: TerrainChanges::new(usize::MAX),
            routes: Routes::default(),
        }
    }

    pub(crate) fn observe(&mut self, simulation: &mut Simulation) -> Result<(), Failure> {
        self.last_tick = simulation.tick();
        self.feeds.iter_mut().for_each(|feeds| feeds.observe(simulation));
        self.lives.observe(&simulation.view());
        if self.camera.sees_ground() {
            self.routes.observe(&simulation.view());
        }
        for shot in shots::fired(simulation).into_iter().filter(|_| self.camera.sees_ground()) {
            if self.shots.wants(self.shots_fired) {
                self.shots.push(self.shots_fired, BYTES_A_SHOT, shot);
            }
            self.shots_fired += 1;
        }
        let at = u64::from(self.last_tick - self.first_tick);
        self.layers.observe(simulation, at, &self.player_viewers.players());
        if self.scenes.wants(at) || self.states.wants(at) || self.fogs.wants(at) {
            // A sample of fields alone needs no frames, which cost about as much again.
            let needs_frames = self.scenes.wants(at) || self.fogs.wants(at);
            let frames = if needs_frames { self.watch(simulation) } else { Vec::new() };
            self.sample(&simulation.save()?, &frames);
        }
        Ok(())
    }

    /// From its first tick, it has the routes of these units alone, and in full.
    pub(crate) fn choose_routes(&mut self, simulation: &Simulation, chosen: &[EntityChoice]) {
        self.routes.choose(chosen);
        self.routes.observe(&simulation.view());
    }

    /// What the reader must know of its drawings and its terrain.
    pub(crate) fn warnings(&self) -> impl Iterator<Item = String> {
        self.layers.warnings().chain(self.terrain.warning())
    }

    /// Takes each player's frame, and notes who was shown what has happened since the last.
    fn watch(&mut self, simulation: &mut Simulation) -> Vec<Frame> {
        let frames = self.player_viewers.take_frames(simulation);
        let (audiences, earlier) =
            (EventAudiences::new(&frames), self.watched.replace(self.last_tick));
        self.feeds.iter_mut().for_each(|feeds| feeds.note_audiences(&audiences, earlier));
        let shots = self.shots.latest_mut().take_while(|shot| Some(shot.tick) > earlier);
        shots.for_each(|shot| shot.note_audiences(&audiences));
        frames
    }

    fn sample(&mut self, state: &SavedSnapshot, frames: &[Frame]) {
        let at = u64::from(state.tick() - self.first_tick);
        let teams = sight::teams(state);
        if self.teams.last().is_none_or(|(_, earlier)| *earlier != teams) {
            self.teams.push((state.tick(), teams));
        }
        if self.scenes.wants(at) {
            if self.camera.sees_ground() {
                self.terrain.observe(state);
            }
            let scene = Scene::new(state, frames, self.camera, &mut self.looks);
            self.has_sight |= scene.present().any(|figure| figure.hidden_from != 0);
            self.scenes.push(at, scene.figures.len() + SAMPLE_COST, scene);
        }
        if self.states.wants(at) {
            self.victory = triggers::victory(state);
            keep(&mut self.states, at, &fields::pack(state), 24);
        }
        let wants_fog = self.fogs.wants(at) && self.camera.sees_ground();
        if let Some(block) = wants_fog.then(|| fog::pack(frames)).flatten() {
            (self.has_sight, self.fog_area) = (true, fog::area(state));
            keep(&mut self.fogs, at, &block, 128);
        }
    }

    /// Describes it, and adds its bytes to `archive`, which should then have at most `limit`.
    pub(super) fn pack(mut self, archive: &mut Archive, limit: usize) -> Value {
        // If play ends early, the last shots have not been checked for visibility.
        let unasked = self.shots.latest_mut().take_while(|shot| Some(shot.tick) > self.watched);
        unasked.for_each(|shot| shot.seen_by = 0);
        let mut reel = json!({
            "firstTick": self.first_tick,
            "lastTick": self.last_tick,
            "hasSight": self.has_sight,
            "isForeign": self.is_foreign,
            "victory": self.victory,
            "sections": fields::describe_sections(&self.opening),
            "teams": self.teams,
            "lives": self.lives.pack(archive),
            "fogs": pack_blocks(&self.fogs, self.first_tick, archive),
            "terrain": self.terrain.pack(archive),
            "routes": self.routes.pack(archive),
            "fogArea": self.fog_area,
            "shots": shots::pack(&self.shots, archive),
            "feeds": self.feeds.map_or(json!([]), |feeds| feeds.pack(archive)),
        });
        let size = |block: &Vec<u8>| block.len() + DESCRIPTION_BYTES;
        // Drawings that nobody chose take their room from fields, and not from positions.
        let before_layers = archive.bytes.len();
        reel["layers"] = self.layers.pack(self.first_tick, archive);
        let unchosen =
            if self.layers.is_any_on() { 0 } else { archive.bytes.len() - before_layers };
        let for_fields = (limit / 100 * FIELDS_PERCENT).saturating_sub(unchosen);
        let reserved = for_fields.min(self.states.values().map(size).sum());
        let budget = limit.saturating_sub(archive.bytes.len() + reserved);
        reel["scenes"] =
            tracks::pack(&mut self.scenes, &self.looks, self.first_tick, budget, archive);
        let described = reel.to_string().len() / 4 * 3;
        self.states.fit(limit.saturating_sub(archive.bytes.len() + described), size);
        reel["states"] = pack_blocks(&self.states, self.first_tick, archive);
        reel
    }
}
