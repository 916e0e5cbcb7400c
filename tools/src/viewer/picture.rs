//! One tick as a PNG.

use std::f64::consts::TAU;

use samestep_core::{Frame, Player, SavedSnapshot, Simulation};
use samestep_rts::{FogTexture, SavedTerrain};

use super::Playback;
use super::canvas::{Canvas, Colour, colour, mix};
use super::fog;
use super::framing::{Camera, Framing};
use super::routes::{ROUTE_COLOUR, route_of};
use super::scene::{
    Bounds, FULL_HEALTH, Figure, HEADINGS, Look, Looks, PLAYER_COLOURS, Scene, Shape, tracer_colour,
};
use super::shots::{self, AFTERGLOW_TICKS, Shot};
use super::sight::{EventAudiences, PlayerViewers, bit};
use super::source::{needs_its_game, resume};
use super::strokes::{Stroke, strokes};
use super::terrain::{self, BACKDROP, Relief};
use super::triggers::{self, Region};
use crate::definition::Define;
use crate::failure::Failure;
use crate::progress;

pub(crate) const MAX_PICTURE_SIDE: u32 = 8192;
const FLASH: Colour = colour(0xffe2a0);
const MARKER_PIXELS: f64 = 4.0;
const MIN_RADIUS_PIXELS: f64 = 1.1;
/// From this radius on, a unit shows its heading and health.
const DETAIL_PIXELS: f64 = 3.5;
/// From this radius on, an aircraft or a ship is more than a dot.
const OUTLINE_PIXELS: f64 = 2.0;

pub(crate) struct Picture {
    state: SavedSnapshot,
    /// That of the player whose view it is, if the game hides anything.
    frames: Vec<Frame>,
    shots: Vec<Shot>,
    /// Those of the debug drawings, with their colours.
    strokes: Vec<(Stroke, u32)>,
    camera: Camera,
}

impl Picture {
    /// How many ticks to play before the one that is shown, to find the shots that still glow.
    pub(crate) const LEAD_TICKS: u32 = AFTERGLOW_TICKS;

    pub(crate) fn by_playing(
        mut playback: Playback<'_>,
        tick: u32,
        player: Option<Player>,
        framing: &Framing,
    ) -> Result<Self, Failure> {
        let player_viewers = PlayerViewers::open(&mut playback.simulation, player.into_iter());
        let mut shots = Vec::new();
        while playback.simulation.tick() < tick {
            playback.step()?;
            shots.extend(shots::fired(&playback.simulation));
        }
        playback.warn();
        if let Some((_, cause)) = playback.first_departure {
            return Err(Failure::new(cause));
        }
        let frames = player_viewers.take_frames(&mut playback.simulation);
        if let [frame] = &frames[..] {
            let audiences = EventAudiences::new(&frames);
            shots.iter_mut().for_each(|shot| shot.note_audiences(&audiences));
            shots.retain(|shot| shot.seen_by & bit(frame.player()) != 0);
        }
        let strokes = draw(&playback.simulation, framing, player)?;
        shots.retain(|_| framing.camera.sees_ground());
        Ok(Self {
            state: playback.simulation.save()?,
            frames,
            shots,
            strokes,
            camera: framing.camera,
        })
    }

    pub(crate) fn of_state(
        state: SavedSnapshot,
        player: Option<Player>,
        framing: &Framing,
        define: Define,
    ) -> Result<Self, Failure> {
        let (mut frames, mut strokes) = (Vec::new(), Vec::new());
        match resume(&state, define) {
            Some(mut simulation) => {
                let player_viewers = PlayerViewers::open(&mut simulation, player.into_iter());
                frames = player_viewers.take_frames(&mut simulation);
                strokes = draw(&simulation, framing, player)?;
            }
            None if player.is_some() => return Err(needs_its_game("--fog")),
            None if !framing.drawings.is_empty() => return Err(needs_its_game("--draw")),
            None if !framing.routes.is_empty() => return Err(needs_its_game("--route")),
            None => {}
        }
        Ok(Self { state, frames, shots: Vec::new(), strokes, camera: framing.camera })
    }

    /// Shows `area`, by default the map or else every entity, with `side` pixels on its longer side.
    pub(crate) fn to_png(&self, area: Option<Bounds>, side: u32) -> (Vec<u8>, [u32; 2]) {
        let mut looks = Looks::default();
        let mut scene = Scene::new(&self.state, &self.frames, self.camera, &mut looks);
        // Not even the picture's edges may depend on what is hidden.
        scene.figures.retain(|figure| figure.hidden_from == 0);
        let sees_ground = self.camera.sees_ground();
        let map = SavedTerrain::of(&self.state).filter(|_| sees_ground);
        let relief = SavedTerrain::at_start(&self.state).map(|start| Relief::of(&start));
        let area = area.map(|area| self.camera.project_area(area));
        let whole = map.as_ref().map(|map| Bounds { low: [0.0; 2], high: terrain::size(map) });
        let area = area.or(whole).unwrap_or_else(|| Bounds::around([&scene].into_iter()));
        let [width, height] = area.size();
        let scale = f64::from(side) / width.max(height);
        let size = [width, height].map(|metres| ((metres * scale).round() as u32).max(1));

        let fog = self.frames.first().and_then(FogTexture::of).filter(|_| sees_ground);
        let canvas = Canvas::new(size, |[x, y]| {
            let point = [area.low[0] + x / scale, area.low[1] + y / scale];
            let ground = match map.as_ref().zip(relief) {
                Some((map, relief)) => relief.paint(map, point, scale),
                None => grid(point, scale),
            };
            mix(ground, BACKDROP, fog::shade(fog.as_ref(), point))
        });
        let mut painter = Painter { canvas, origin: area.low, scale };
        let regions = triggers::regions(&self.state).into_iter().filter(|_| sees_ground);
        for Region { middle, half_size, is_round, .. } in regions {
            let (middle, half) = (painter.place(middle), half_size.map(|metres| metres * scale));
            painter.canvas.outline(middle, half, is_round, (FLASH, 0.5));
        }
        let mut bodies: Vec<_> =
            scene.present().map(|it| (it, &looks.all[it.look as usize])).collect();
        // A block may be a floor.
        bodies.sort_by_key(|(_, look)| (look.shape != Shape::Block, look.shape == Shape::Aircraft));
        bodies.into_iter().for_each(|(figure, look)| painter.body(figure, look));
        self.shots.iter().for_each(|shot| painter.shot(shot, self.state.tick() - shot.tick));
        scene.present().for_each(|figure| painter.health(figure, &looks.all[figure.look as usize]));
        let (labels, lines): (Vec<_>, _) =
            self.strokes.iter().partition(|(stroke, _)| matches!(stroke, Stroke::Label(..)));
        lines.into_iter().chain(labels).for_each(|(stroke, ink)| painter.stroke(stroke, *ink));
        (painter.canvas.to_png(), size)
    }
}

fn draw(
    simulation: &Simulation,
    framing: &Framing,
    player: Option<Player>,
) -> Result<Vec<(Stroke, u32)>, Failure> {
    framing.check(simulation.definition())?;
    let mut all = Vec::new();
    for id in simulation.definition().drawings().filter(|id| framing.shows(id)) {
        let drawing =
            simulation.draw(id, player.unwrap_or(Player::NOBODY)).map_err(Failure::new)?;
        if let dropped @ 1.. = drawing.dropped {
            progress::tell(format_args!("warning: `{id}` has {dropped} shapes too many to draw"));
        }
        all.extend(strokes(drawing, framing.camera));
    }
    for &choice @ (index, _) in &framing.routes {
        let view = player.map_or_else(|| simulation.view(), |player| simulation.seen_by(player));
        let absent = || Failure::new(format!("--route {index}: the picture has no such entity"));
        let points = route_of(&view, choice).ok_or_else(absent)?;
        if points.is_empty() {
            progress::tell(format_args!("warning: entity {index} has no route to show"));
        }
        let legs = points.windows(2).map(|ends| Stroke::Line(ends[0], ends[1]));
        let end = points.last().map(|&end| Stroke::Ring(end, 0.4));
        all.extend(legs.chain(end).map(|stroke| (stroke, ROUTE_COLOUR)));
    }
    Ok(all)
}

/// Open ground, with a line at each multiple of a power of ten.
fn grid(point: [f64; 2], scale: f64) -> Colour {
    let spacing = 10_f64.powf((24.0 / scale).log10().ceil());
    let is_line = point.iter().any(|at| at.rem_euclid(spacing) * scale < 1.0);
    colour(if is_line { 0x2a323c } else { 0x1a2028 })
}

struct Painter {
    canvas: Canvas,
    origin: [f64; 2],
    /// Pixels a metre.
    scale: f64,
}

impl Painter {
    fn place(&self, point: [f64; 2]) -> [f64; 2] {
        [0, 1].map(|axis| (point[axis] - self.origin[axis]) * self.scale)
    }

    fn radius(&self, look: &Look) -> f64 {
        match look.shape {
            Shape::Marker => MARKER_PIXELS,
            _ => (look.half_size()[0] * self.scale).max(MIN_RADIUS_PIXELS),
        }
    }

    fn body(&mut self, figure: &Figure, look: &Look) {
        let (at, radius) = (self.place(figure.position), self.radius(look));
        let ink = colour(PLAYER_COLOURS[usize::from(look.owner)]);
        if look.shape == Shape::Projectile {
            return self.canvas.stroke([at; 2], radius, (FLASH, 1.0));
        } else if look.shape == Shape::Block {
            let half = look.half_size().map(|metres| metres * self.scale);
            if look.is_gate {
                self.canvas.outline(at, half, false, (ink, 1.0));
            }
            let opacity = if look.is_gate { 0.35 } else { 1.0 };
            return self.canvas.rectangle(at, half, (mix(ink, BACKDROP, 0.35), opacity));
        }
        let (sine, cosine) = (f64::from(figure.heading) / f64::from(HEADINGS) * TAU).sin_cos();
        if radius >= OUTLINE_PIXELS && !look.shape.outline().is_empty() {
            let turn = |&[x, y]: &[f64; 2]| [x * cosine - y * sine, x * sine + y * cosine];
            let corners = look.shape.outline().iter().map(|it| turn(it).map(|part| part * radius));
            let corners: Vec<_> = corners.collect();
            if look.shape == Shape::Aircraft {
                self.canvas.polygon(
                    at.map(|it| it + radius * 0.8),
                    &corners,
                    0.0,
                    (BACKDROP, 0.45),
                );
            }
            self.canvas.polygon(at, &corners, 0.8, (BACKDROP, 0.6));
            return self.canvas.polygon(at, &corners, 0.0, (ink, 1.0));
        }
        self.canvas.stroke([at; 2], radius + 0.8, (BACKDROP, 0.6));
        self.canvas.stroke([at; 2], radius, (ink, 1.0));
        if radius >= DETAIL_PIXELS {
            let nose = [at[0] + cosine * radius * 0.8, at[1] + sine * radius * 0.8];
            self.canvas.stroke([at, nose], radius / 6.0, (BACKDROP, 0.7));
        }
    }

    fn health(&mut self, figure: &Figure, look: &Look) {
        let ([x, y], radius) = (self.place(figure.position), self.radius(look));
        if radius >= DETAIL_PIXELS && (1..FULL_HEALTH).contains(&figure.health) {
            let (left, y) = (f64::from(figure.health) / f64::from(FULL_HEALTH), y - radius - 2.5);
            let ink = mix(colour(0xff4040), colour(0x7dff8a), left as f32);
            self.canvas.rectangle([x, y], [radius + 0.5, 1.5], (BACKDROP, 0.8));
            self.canvas.rectangle([x - radius * (1.0 - left), y], [radius * left, 1.0], (ink, 1.0));
        }
    }

    fn stroke(&mut self, stroke: &Stroke, ink: u32) {
        let ink = (colour(ink), 1.0);
        match *stroke {
            Stroke::Line(from, to) => {
                self.canvas.hairline([from, to].map(|it| self.place(it)), ink)
            }
            Stroke::Ring(at, radius) => self.canvas.ring(self.place(at), radius * self.scale, ink),
            Stroke::Label(at, ref text) => {
                let [x, y] = self.place(at);
                self.canvas.text([x + 1.0, y + 1.0], text, (BACKDROP, 1.0));
                self.canvas.text([x, y], text, ink);
            }
        }
    }

    fn shot(&mut self, shot: &Shot, age_ticks: u32) {
        let (from, to) = (self.place(shot.from), self.place(shot.to));
        let age = f64::from(age_ticks) / f64::from(AFTERGLOW_TICKS);
        let glow = 0.8 * (1.0 - age) as f32;
        if shot.is_blast {
            self.canvas.stroke([from; 2], (to[0] - from[0]).max(1.5), (FLASH, glow));
        } else {
            let tail = [0, 1].map(|axis| from[axis] + (to[axis] - from[axis]) * age);
            let ink = tracer_colour(PLAYER_COLOURS[usize::from(shot.owner.0)]);
            self.canvas.stroke([tail, to], 0.5, (colour(ink), glow));
        }
    }
}
