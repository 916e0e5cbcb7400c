//! A PNG serves as a map.

use png::{BitDepth, ColorType, Encoder};
use samestep_core::{Builder, Simulation};
use samestep_rts::{Map, Scenario, ScenarioError};

const TEXT: &str = "type octile\nheight 2\nwidth 3\nmap\n.SW\nT@.\n";
const PIXELS: [[u8; 3]; 6] =
    [[255, 255, 255], [255, 255, 0], [0, 0, 255], [0, 255, 0], [0, 0, 0], [255, 255, 255]];

fn encode([width, height]: [u32; 2], colour: ColorType, depth: BitDepth, data: &[u8]) -> Vec<u8> {
    let mut file = Vec::new();
    let mut encoder = Encoder::new(&mut file, width, height);
    encoder.set_color(colour);
    encoder.set_depth(depth);
    if colour == ColorType::Indexed {
        encoder.set_palette(PIXELS.as_flattened());
    }
    encoder.write_header().unwrap().write_image_data(data).unwrap();
    file
}

fn rgb(pixels: [[u8; 3]; 6]) -> Vec<u8> {
    encode([3, 2], ColorType::Rgb, BitDepth::Eight, pixels.as_flattened())
}

fn rgba(alpha: u8) -> Vec<u8> {
    let pixels = PIXELS.map(|[red, green, blue]| [red, green, blue, alpha]);
    encode([3, 2], ColorType::Rgba, BitDepth::Eight, pixels.as_flattened())
}

/// The fingerprint, and the hash of tick 0.
fn start(name: &str, map: &[u8]) -> Result<(String, u64), ScenarioError> {
    let mut scenario = Scenario::parse("a.toml", format!("map = '{name}'").as_bytes())?;
    scenario.give_file(map)?;
    let mut game = Builder::new();
    scenario.configure(&mut game)?;
    let game = game.freeze().unwrap();
    let simulation = Simulation::new(&game, scenario.plan(&game)?.setup().clone()).unwrap();
    Ok((game.manifest().fingerprint().to_string(), simulation.hash()))
}

#[test]
fn every_kind_of_png_gives_the_map_that_the_text_gives() {
    let deep: Vec<_> = PIXELS.as_flattened().iter().flat_map(|&sample| [sample; 2]).collect();
    for file in [
        rgb(PIXELS),
        rgba(255),
        encode([3, 2], ColorType::Rgb, BitDepth::Sixteen, &deep),
        encode([3, 2], ColorType::Indexed, BitDepth::Four, &[0x01, 0x20, 0x34, 0x50]),
    ] {
        assert_eq!(Map::parse(&file), Ok(Map::parse(TEXT).unwrap()));
    }
    let walls = Ok(Map::parse("height 1\nwidth 3\nmap\n.@.").unwrap());
    assert_eq!(Map::parse(encode([3, 1], ColorType::Grayscale, BitDepth::One, &[0xa0])), walls);
    let grey = [255, 255, 0, 255, 255, 255];
    assert_eq!(
        Map::parse(encode([3, 1], ColorType::GrayscaleAlpha, BitDepth::Eight, &grey)),
        walls
    );
}

#[test]
fn a_match_has_the_same_fingerprint_and_hash_with_either() {
    let from_text = start("a.map", TEXT.as_bytes()).unwrap();
    assert_eq!(start("a.png", &rgb(PIXELS)).unwrap(), from_text);
    let mut other = PIXELS;
    other.swap(0, 1);
    assert_ne!(start("a.png", &rgb(other)).unwrap().1, from_text.1);
}

#[test]
fn a_bad_picture_is_refused_with_its_pixel_and_a_mend() {
    let mut smudged = PIXELS;
    smudged[5] = [254, 255, 16];
    for (file, expected) in [
        (
            rgb(smudged),
            "a.png:2:3: pixel (2, 1) has the unknown colour #FEFF10; use #FFFFFF (ground)",
        ),
        (rgba(128), "a.png:1:1: pixel (0, 0) has alpha 128 of 255; flatten"),
        (
            encode([4097, 1], ColorType::Grayscale, BitDepth::One, &[0; 513]),
            "a.png:1:1: the picture is 4097 by 1 pixels; each side must be from 1 to 4096",
        ),
        (b"\xff\xd8\xff\xe0\0\x10JFIF".to_vec(), "a.png:1:1: this looks like a JPEG picture; save"),
        (b"II*\0\x08\0\0\0".to_vec(), "a.png:1:1: this looks like a TIFF picture; save"),
    ] {
        let error = start("a.png", &file).unwrap_err().to_string();
        assert!(error.starts_with(expected), "{error}");
    }
}

#[test]
fn damage_never_gives_another_map() {
    let (file, map) = (rgb(PIXELS), Map::parse(TEXT).unwrap());
    for place in 0..file.len() {
        let mut flipped = file.clone();
        flipped[place] ^= 0x10;
        for damaged in [&flipped, &file[..place]] {
            assert!(Map::parse(damaged).ok().is_none_or(|read| read == map), "byte {place}");
        }
    }
    assert!(Map::parse(&file[..50]).unwrap_err().message.starts_with("the PNG is damaged"));
}

#[test]
fn a_palette_of_an_impossible_size_is_refused() {
    for bytes in [4, 5, 3 * 257] {
        let mut file = Vec::new();
        let mut encoder = Encoder::new(&mut file, 1, 1);
        encoder.set_color(ColorType::Indexed);
        encoder.set_palette(vec![255; bytes]);
        encoder.write_header().unwrap().write_image_data(&[0]).unwrap();
        let message = Map::parse(&file).unwrap_err().message;
        assert!(message.starts_with("the PNG is damaged"), "{bytes}: {message}");
    }
}
