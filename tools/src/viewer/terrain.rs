//! The colours of the ground, for pictures and pages alike.

use samestep_rts::{SavedTerrain, Terrain};

use super::canvas::{Canvas, Colour, colour, mix};

pub(super) const BACKDROP: Colour = colour(0x0e1116);
const HIGHLAND: Colour = colour(0xb9b58a);
const ROCK: Colour = colour(0x5e5248);
const SUNLIGHT: Colour = colour(0xe8f4e8);
const TEXTURE_SIDE: i32 = 2048;
/// Larger maps are left plain, since mottling does not compress.
const MAX_MOTTLED_CELLS: i32 = 1 << 20;
const SHADOW_METRES: f64 = 0.5;
const RIM_METRES: f64 = 0.25;
/// Lower hills do not get the whole range of tints.
const LEAST_RELIEF_METRES: f64 = 8.0;

pub(super) fn size(map: &SavedTerrain<'_>) -> [f64; 2] {
    map.size().map(f64::from)
}

/// The heights that the tints span. They are those of a match's start, so that a change in play
/// alters the look of only its own cells.
#[derive(Clone, Copy)]
pub(super) struct Relief {
    lowest: f64,
    range: f64,
    /// The height from one contour line to the next.
    interval: f64,
}

impl Relief {
    pub(super) fn of(start: &SavedTerrain<'_>) -> Self {
        let [width, height] = if start.is_flat() { [1; 2] } else { start.size() };
        let cells = (0..height).flat_map(|y| (0..width).map(move |x| [x, y]));
        let heights = cells.map(|[x, y]| start.elevation(x, y).to_f64());
        let (lowest, highest) =
            heights.fold((f64::MAX, f64::MIN), |(low, high), it| (low.min(it), high.max(it)));
        let range = (highest - lowest).max(LEAST_RELIEF_METRES);
        Self { lowest, range, interval: (range / 12.0).log2().ceil().exp2() }
    }

    /// High ground is paler, slopes are lit from the top left, and cliffs are rock.
    fn shade(&self, map: &SavedTerrain<'_>, point: [f64; 2], scale: f64, base: Colour) -> Colour {
        let [(x, across), (y, down)] =
            point.map(|at| ((at - 0.5).floor() as i32, (at - 0.5).rem_euclid(1.0)));
        let [a, b, c, d] =
            [[0, 0], [1, 0], [0, 1], [1, 1]].map(|[dx, dy]| map.elevation(x + dx, y + dy).to_f64());
        let between = |from: f64, to: f64, share: f64| from + (to - from) * share;
        let height = between(between(a, b, across), between(c, d, across), down);
        let rises = [between(b - a, d - c, down), between(c - a, d - b, across)];
        let slope = rises[0].hypot(rises[1]);

        let tint = ((height - self.lowest) / self.range).clamp(-0.4, 1.2) * 0.35;
        let tinted = mix(base, if tint < 0.0 { BACKDROP } else { HIGHLAND }, tint.abs() as f32);
        let rocky = mix(tinted, ROCK, ((slope - 0.8) * 1.5).clamp(0.0, 0.8) as f32);
        let sun = ((rises[0] + rises[1]) / slope.hypot(1.0)) as f32;
        let lit = mix(rocky, if sun < 0.0 { BACKDROP } else { SUNLIGHT }, sun.abs() * 0.2);

        // The lines lie between round heights, on which plateaus often are.
        let off_line = ((height / self.interval).rem_euclid(1.0) - 0.5).abs() * self.interval;
        let has_room = slope > 0.0 && self.interval / slope * scale > 4.0;
        let ink = if has_room { (1.0 - off_line / slope * scale).max(0.0) } else { 0.0 };
        mix(lit, BACKDROP, ink as f32 * 0.3)
    }

    /// The colour at a point in metres, at `scale` pixels a metre. Edges are those of the cells,
    /// lit from the top left.
    pub(super) fn paint(&self, map: &SavedTerrain<'_>, [x, y]: [f64; 2], scale: f64) -> Colour {
        let [width, height] = size(map);
        if !(0.0..width).contains(&x) || !(0.0..height).contains(&y) {
            return BACKDROP;
        }
        // Truncation takes the first row and column for what lies just before them.
        let behind = |metres: f64| map.cover((x - metres) as i32, (y - metres) as i32);
        let (terrain, own_colour) = behind(0.0);
        let (usual, roughness) = match terrain {
            Terrain::GROUND => (colour(0x37453a), 0.008),
            Terrain::SWAMP => (colour(0x4a4e3a), 0.02),
            Terrain::WATER => (colour(0x1d4257), 0.008),
            Terrain::TREES => (colour(0x1c3524), 0.025),
            _ => (colour(0x1c2027), 0.006),
        };
        // Dimmed, so that units stand out from it.
        let mut base = own_colour.map_or(usual, |own| mix(own.map(f32::from), BACKDROP, 0.25));
        if !map.is_flat() {
            base = self.shade(map, [x, y], scale, base);
        }
        let is_mottled = map.size().iter().product::<i32>() <= MAX_MOTTLED_CELLS;
        let mut light = if is_mottled { roughness * mottle(x as u32, y as u32) } else { 0.0 };
        if !terrain.is_walkable() && behind(RIM_METRES).0 != terrain {
            light += 0.1;
        }
        let lit = mix(base, SUNLIGHT, light);
        let is_shaded = !terrain.blocks_sight() && behind(SHADOW_METRES).0.blocks_sight();
        if is_shaded { mix(lit, BACKDROP, 0.4) } else { lit }
    }

    /// The cells from `first` to just before `end` as a PNG, in the detail that a page has.
    pub(super) fn texture(&self, map: &SavedTerrain<'_>, [first, end]: [[i32; 2]; 2]) -> Vec<u8> {
        let [width, height] = map.size();
        let detail = (TEXTURE_SIDE / width.max(height)).clamp(1, 4);
        let (pixels, scale): (_, f64) =
            ([0, 1].map(|at| ((end[at] - first[at]) * detail) as u32), detail.into());
        let place = |pixel: [f64; 2]| [0, 1].map(|at| f64::from(first[at]) + pixel[at] / scale);
        Canvas::new(pixels, |pixel| self.paint(map, place(pixel), scale)).to_png()
    }
}

/// 0, 1 or 2, the same for a cell every time.
fn mottle(x: u32, y: u32) -> f32 {
    let mixed = (x.wrapping_mul(0x9e37_79b1) ^ y.wrapping_mul(0x85eb_ca6b)).rotate_left(13);
    ((mixed.wrapping_mul(0xc2b2_ae35) >> 16) % 3) as f32
}
