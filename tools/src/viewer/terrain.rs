//! The colours of the ground, for pictures and pages alike.

use samestep_rts::{Map, Terrain};

use super::canvas::{Canvas, Colour, colour, mix};

pub(super) const BACKDROP: Colour = colour(0x0e1116);
const TEXTURE_SIDE: u32 = 2048;
/// Larger maps are left plain, since mottling does not compress.
const MAX_MOTTLED_CELLS: u32 = 1 << 20;
const SHADOW_METRES: f64 = 0.5;
const RIM_METRES: f64 = 0.25;

pub(super) fn size(map: &Map) -> [f64; 2] {
    [map.width(), map.height()].map(f64::from)
}

/// The colour at a point, in metres. Edges are those of the cells, lit from the top left.
pub(super) fn paint(map: &Map, [x, y]: [f64; 2]) -> Colour {
    let [width, height] = size(map);
    if !(0.0..width).contains(&x) || !(0.0..height).contains(&y) {
        return BACKDROP;
    }
    // Truncation takes the first row and column for what lies just before them.
    let behind = |metres: f64| map.terrain((x - metres) as i32, (y - metres) as i32);
    let terrain = behind(0.0);
    let (base, roughness) = match terrain {
        Terrain::GROUND => (0x37453a, 0.008),
        Terrain::SWAMP => (0x4a4e3a, 0.02),
        Terrain::WATER => (0x1d4257, 0.008),
        Terrain::TREES => (0x1c3524, 0.025),
        _ => (0x1c2027, 0.006),
    };
    let is_mottled = map.width() * map.height() <= MAX_MOTTLED_CELLS;
    let mut light = if is_mottled { roughness * mottle(x as u32, y as u32) } else { 0.0 };
    if terrain != Terrain::GROUND && terrain != Terrain::SWAMP && behind(RIM_METRES) != terrain {
        light += 0.1;
    }
    let lit = mix(colour(base), colour(0xe8f4e8), light);
    let is_shaded = !terrain.blocks_sight() && behind(SHADOW_METRES).blocks_sight();
    if is_shaded { mix(lit, BACKDROP, 0.4) } else { lit }
}

/// 0, 1 or 2, the same for a cell every time.
fn mottle(x: u32, y: u32) -> f32 {
    let mixed = (x.wrapping_mul(0x9e37_79b1) ^ y.wrapping_mul(0x85eb_ca6b)).rotate_left(13);
    ((mixed.wrapping_mul(0xc2b2_ae35) >> 16) % 3) as f32
}

/// The whole map as a PNG.
pub(super) fn texture(map: &Map) -> Vec<u8> {
    let detail = (TEXTURE_SIDE / map.width().max(map.height())).clamp(1, 4);
    let pixels = [map.width() * detail, map.height() * detail];
    Canvas::new(pixels, |point| paint(map, point.map(|at| at / f64::from(detail)))).to_png()
}
