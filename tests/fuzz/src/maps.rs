//! Moving AI maps, PNGs, height images and `.scen` files, and paths on whatever is accepted.

use std::sync::LazyLock;

use samestep_core::{Builder, Definition, Setup, fx};
use samestep_rts::{Map, PathProblem, Pathfinder, Terrain, TerrainKind};

use crate::assert_printable;
use crate::games::SKIRMISH_MAP;
use crate::scenarios::{HILLS_MAP, HILLS_PICTURE};

const MOST_SEARCHED_CELLS: u32 = 4096;

static SKIRMISH: LazyLock<Map> = LazyLock::new(|| Map::parse(SKIRMISH_MAP).unwrap());

/// A game with kinds of terrain of its own.
static GAME: LazyLock<Definition> = LazyLock::new(|| {
    let mut game = Builder::new();
    samestep_rts::install(&mut game);
    game.row("road", TerrainKind::new(b'R', 0x80_8080, Terrain::GROUND));
    game.row("lava", TerrainKind::new(b'L', 0xff_0000, Terrain::WATER));
    game.freeze().unwrap()
});

/// What heights are laid on. The small pictures fit the cells of one, and the corners of the next.
static FLAT: LazyLock<[Map; 3]> = LazyLock::new(|| {
    let small = |width, letters| Map::from_letters(&GAME, width, letters).unwrap();
    [small(2, &b".R.L.."[..]), small(1, &b".."[..]), Map::parse_for(&GAME, HILLS_MAP).unwrap()]
});

pub fn seeds() -> Vec<Vec<u8>> {
    let wide = SKIRMISH_MAP.encode_utf16().flat_map(u16::to_le_bytes).collect();
    let problems = "version 1\n0\tskirmish.map\t24\t14\t1\t2\t19\t12\t7.41\n";
    let mut seeds = vec![SKIRMISH_MAP.into(), wide, problems.into()];
    seeds.extend([HILLS_MAP.into(), HILLS_PICTURE.into(), vec![7; 12], vec![9; 24]]);
    use png::{BitDepth, ColorType};
    seeds.push(picture(ColorType::Rgb, BitDepth::Eight, &[255, 255, 0, 0, 0, 255]));
    seeds.push(picture(ColorType::Rgba, BitDepth::Sixteen, &[255; 16]));
    seeds.push(picture(ColorType::GrayscaleAlpha, BitDepth::Eight, &[0, 255, 255, 255]));
    seeds.push(picture(ColorType::Grayscale, BitDepth::One, &[0x80]));
    seeds.push(picture(ColorType::Indexed, BitDepth::Four, &[0x01]));
    seeds.push(picture(ColorType::Grayscale, BitDepth::Sixteen, &[0, 1, 128, 128]));
    seeds.push(picture(ColorType::Rgb, BitDepth::Eight, &[255, 0, 0, 128, 128, 128]));
    seeds
}

/// Two columns and three rows. The `png` crate ignores checksums when it is built for fuzzing.
fn picture(colour: png::ColorType, depth: png::BitDepth, row: &[u8]) -> Vec<u8> {
    let mut file = Vec::new();
    let mut encoder = png::Encoder::new(&mut file, 2, 3);
    encoder.set_color(colour);
    encoder.set_depth(depth);
    encoder.set_compression(png::Compression::NoCompression);
    if colour == png::ColorType::Indexed {
        encoder.set_palette(&[255, 255, 255, 0, 255, 0][..]);
        encoder.set_trns(&[255][..]);
    }
    encoder.write_header().unwrap().write_image_data(&row.repeat(3)).unwrap();
    file
}

pub fn run(bytes: &[u8]) {
    match Map::parse_for(&GAME, bytes) {
        Ok(map) if map.width() * map.height() <= MOST_SEARCHED_CELLS => {
            let mut setup = Setup::new(0, 1);
            map.add_to(&mut setup);
            assert_eq!(Map::from_setup(&setup).as_ref(), Some(&map));
            cross(&map, [0, 0], [map.width() as i32 - 1, map.height() as i32 - 1]);
        }
        Ok(_) => {}
        Err(error) => assert_printable(&error),
    }
    for flat in FLAT.iter() {
        match flat.clone().with_height_image(bytes, fx!(4096)) {
            Ok(map) => {
                let mut setup = Setup::new(0, 1);
                map.add_to(&mut setup);
                assert_eq!(Map::from_setup(&setup).as_ref(), Some(&map));
                assert!((fx!(0)..=fx!(4096)).contains(&map.elevation(1, 1)));
            }
            Err(error) => assert_printable(&error),
        }
    }
    match PathProblem::parse_all(bytes, &SKIRMISH) {
        Ok(problems) => problems.iter().take(2).for_each(|it| cross(&SKIRMISH, it.from, it.to)),
        Err(error) => assert_printable(&error),
    }
}

fn cross(map: &Map, from: [i32; 2], to: [i32; 2]) {
    let mut paths = Pathfinder::new(map);
    assert_eq!(paths.distance(from, to), paths.distance(to, from));
}
