//! Maps and heights from files and arrays, and the mistakes in them.

use samestep_core::{Definition, Ref, Setup, fx};
use samestep_rts::{
    Map, MapLetter, MapRelief, Terrain, TerrainKind, ground_height, terrain, terrain_kind,
};

use super::*;

const KINDS: &str = "terrain.road = { letter = 'R', color = '#808080' }
terrain.hedge = { color = '#00a000', like = 'trees' }";

fn game() -> Definition {
    let mut game = Builder::new();
    samestep_rts::install(&mut game);
    game.row("road", TerrainKind::new(b'R', 0x808080, Terrain::GROUND));
    game.row("hedge", TerrainKind::new(b'h', 0x00a000, Terrain::TREES));
    game.freeze().unwrap()
}

#[test]
fn text_pictures_and_arrays_give_the_same_kinds() {
    let text = b"height 2\nwidth 2\nmap\n.R\nhW";
    let colours = [255, 255, 255, 0x80, 0x80, 0x80, 0, 0xa0, 0, 0, 0, 255];
    let picture = encode([2, 2], ColorType::Rgb, BitDepth::Eight, &colours);
    let map = Map::from_letters(&game(), 2, b"GRhW").unwrap();
    for file in [&text[..], &picture] {
        assert_eq!(Map::parse_for(&game(), file).as_ref(), Ok(&map));
        let Match { simulation, .. } = Match::new(&format!("map = 'map'\n{KINDS}"), file, b"");
        let view = simulation.view();
        assert_eq!(Map::from_setup(view.setup()).as_ref(), Some(&map));
        let kinds: Vec<_> = cells([3, 2]).map(|[x, y]| terrain_kind(&view, x, y)).collect();
        assert_eq!(kinds, ["ground", "road", "wall", "hedge", "water", "wall"].map(Ref::new));
        assert_eq!([terrain(&view, 1, 0), terrain(&view, 0, 1)], [Terrain::GROUND, Terrain::TREES]);
    }
}

#[test]
fn every_form_of_height_image_gives_the_same_heights() {
    let bytes = [0_u8, 51, 102, 255];
    let levels = bytes.map(|level| u16::from(level) * 257);
    let flat = || Map::from_letters(&game(), 2, b"....").unwrap();
    let expected = flat().with_heights(&levels, fx!(20)).unwrap();
    assert_eq!(
        cells([2, 2]).map(|[x, y]| expected.elevation(x, y)).collect::<Vec<_>>(),
        [0, 4, 8, 20].map(Fixed::from_int)
    );
    let opaque = levels.map(|it| [it, it, it, u16::MAX].map(u16::to_be_bytes));
    for file in [
        encode([2, 2], ColorType::Grayscale, BitDepth::Eight, &bytes),
        encode(
            [2, 2],
            ColorType::Grayscale,
            BitDepth::Sixteen,
            levels.map(u16::to_be_bytes).as_flattened(),
        ),
        encode([2, 2], ColorType::Rgb, BitDepth::Eight, bytes.map(|it| [it; 3]).as_flattened()),
        encode([2, 2], ColorType::Rgba, BitDepth::Sixteen, opaque.as_flattened().as_flattened()),
        levels.map(u16::to_le_bytes).concat(),
    ] {
        assert_eq!(flat().with_height_image(&file, fx!(20)).as_ref(), Ok(&expected));
        let without_map = Match::new("heights = { file = 'heights', metres = 20 }", b"", &file);
        assert_eq!(Map::from_setup(without_map.plan.setup()).as_ref(), Some(&expected));
    }
}

#[test]
fn sixteen_bits_keep_their_precision_and_corners_are_averaged() {
    let levels = [1_u16, 2, 3, 5, 6, 7].map(u16::to_be_bytes);
    let file = encode([3, 2], ColorType::Grayscale, BitDepth::Sixteen, levels.as_flattened());
    let heights = |width, letters: &[u8]| {
        let map = Map::from_letters(&game(), width, letters).unwrap();
        let map = map.with_height_image(&file, fx!(655.35)).unwrap();
        [0, 1].map(|x| (map.elevation(x, 0) * fx!(100)).round_to_int())
    };
    assert_eq!([heights(3, b"......"), heights(2, b"..")], [[1, 2], [4, 5]]);
    // A RAW file takes the shape of its map.
    let raw = levels.map(|[high, low]| [low, high]).concat();
    for (width, letters) in [(3, &b"......"[..]), (2, b"..")] {
        let map = || Map::from_letters(&game(), width, letters).unwrap();
        assert_eq!(map().with_height_image(&raw, fx!(9)), map().with_height_image(&file, fx!(9)));
        assert!(map().with_height_image(&raw[2..], fx!(9)).is_err());
    }
}

#[test]
fn heights_are_interpolated_and_go_on_beyond_the_edge() {
    let heights = height_file([3, 2], |x, y| 10 * x + 40 * y);
    let game = Match::new(HILLS, &map_file([3, 2], |_, _| '.'), &heights);
    for (x, y, metres) in [
        (fx!(1), fx!(0.5), fx!(0.5)),
        (fx!(2.25), fx!(1), fx!(3.75)),
        (Fixed::MAX, Fixed::MIN, fx!(2)),
    ] {
        let found = ground_height(&game.simulation.view(), Vector2::new(x, y));
        assert!((found - metres).abs() < fx!(0.0001), "{found} at {x}, {y}");
    }
}

#[test]
fn mistakes_in_the_keys_are_placed() {
    let (map, heights) = (map_file([4, 4], |_, _| '.'), height_file([4, 3], |_, _| 0));
    for (marked, cause) in [
        ("terrain.road.letter = §'S'", "stands for `swamp`"),
        ("terrain.road.letter = §' '", "one ASCII letter"),
        ("terrain.road.letter = §'RR'", "1 fit"),
        ("terrain.road.color = §'grey'", "#808080"),
        ("terrain.road.color = §'#0000ff'", "stands for `water`"),
        ("terrain.water.like = §'ground'", "built in"),
        ("terrain = { river = {}, road = §{} }", "give `road` another `letter`"),
        ("movement.foot.§speeds = { raod = 1 }", "names no row"),
        ("movement.foot.§speeds = { ground = 17 }", "16"),
        ("movement.foot.speeds = { ground = §'fast' }", "not a number"),
        ("units.scout.movement = §'fot'", "names no row"),
        ("units.hut = { footprint = [2, 2], speed = §1 }", "cannot move"),
        ("units.hut.footprint = §[2]", "columns and rows"),
        ("units.hut.gate = §true", "needs a `footprint`"),
        ("heights = §'heights'", "expected a table"),
        ("heights = §{ file = 'heights' }", "`metres`"),
        ("heights = { file = 'heights', §meters = 1 }", "unknown key"),
        ("heights = { file = 'heights', metres = §-1 }", "out of range"),
        (
            "map = 'map'\nheights = { file = §'heights', metres = 1 }",
            "4 by 3 pixels, but the map is 4 by 4",
        ),
    ] {
        assert_refused(marked, [&map, &heights], cause);
    }
}

#[test]
fn mistakes_in_the_files_are_placed_there() {
    let refusal = |map: &[u8], heights: &[u8]| {
        let outcome = Match::with(&format!("{HILLS}{KINDS}"), [map, heights], |_| {});
        outcome.err().unwrap().to_string()
    };
    let (map, heights) = (b"height 1\nwidth 2\nmap\nR.", height_file([2, 1], |_, _| 0));
    let unknown = refusal(b"height 1\nwidth 2\nmap\nRx", &heights);
    assert!(
        unknown.starts_with("map:4:2: unknown terrain `x`") && unknown.contains("`R` (road)"),
        "{unknown}"
    );
    let coloured = encode([2, 1], ColorType::Rgb, BitDepth::Eight, &[1, 1, 1, 1, 2, 1]);
    assert!(refusal(map, &coloured).starts_with("heights:1:2: pixel (1, 0) is not grey"));
    let clear = encode([2, 1], ColorType::GrayscaleAlpha, BitDepth::Eight, &[9, 0, 9, 255]);
    assert!(refusal(map, &clear).starts_with("heights:1:1: pixel (0, 0) is not opaque"));
    assert!(refusal(map, b"words").contains("no height image"));
    for length in 8..heights.len() - 12 {
        refusal(map, &heights[..length]);
    }
}

#[test]
fn a_set_up_whose_parts_disagree_is_refused() {
    let refusal = |spoil: fn(&mut Setup)| {
        let mut setup = Setup::new(0, 1);
        Map::from_letters(&game(), 2, b"..").unwrap().add_to(&mut setup);
        spoil(&mut setup);
        Simulation::new(&game(), setup).err().unwrap().to_string()
    };
    assert!(refusal(|it| it.set_part(&[MapRelief { metres: fx!(1) }])).contains("0 heights"));
    assert!(refusal(|it| it.set_part(&[MapLetter { letter: b'R' }])).contains("1 rows"));
    assert!(
        refusal(|it| it.set_part(&[MapLetter { letter: b'x' }; 2])).contains("unknown terrain `x`")
    );
    assert!(
        Map::from_letters(&game(), 2, b"...").is_err()
            && Map::from_letters(&game(), 0, b"").is_err()
    );
}
