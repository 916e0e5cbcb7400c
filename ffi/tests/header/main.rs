//! Keeps the generated headers in step with this crate, and with the modules' records.

mod c;
mod cpp;
mod declarations;
mod records;

use std::path::{Path, PathBuf};
use std::{env, fs};

use samestep_core::{Builder, Definition, Record};
use samestep_ffi::ss_status::SS_OK;
use samestep_ffi::*;

use self::records::{Argument, Library};

const BLESS: &str = "SAMESTEP_BLESS=1 cargo test --workspace --test header";

fn in_repository(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("..").join(path)
}

fn assert_current(file: &str, generated: &str) {
    let path = in_repository(file);
    let committed = fs::read_to_string(&path).unwrap_or_default().replace("\r\n", "\n");
    if committed == generated {
        return;
    }
    if env::var_os("SAMESTEP_BLESS").is_some_and(|value| value == "1") {
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        return fs::write(&path, generated).unwrap();
    }
    let same_lines = committed.lines().zip(generated.lines()).take_while(|(a, b)| a == b).count();
    panic!("{file} is stale from line {}. Rewrite it with\n    {BLESS}", same_lines + 1);
}

fn c_header() -> String {
    let config = cbindgen::Config::from_file(in_repository("ffi/cbindgen.toml")).unwrap();
    let builder = cbindgen::Builder::new().with_config(config);
    let mut generated = Vec::new();
    builder.with_src(in_repository("ffi/src/lib.rs")).generate().unwrap().write(&mut generated);
    String::from_utf8(generated).unwrap()
}

/// Knows each record's kind, layout and default.
fn game_with_every_module() -> Definition {
    let mut game = ss_builder(Builder::new());
    assert_eq!(ss_builder_install_rts(Some(&mut game), SS_RTS_ALL), SS_OK);
    assert_eq!(ss_builder_install_triggers(Some(&mut game)), SS_OK);
    assert_eq!(ss_builder_install_physics(Some(&mut game)), SS_OK);
    // Its module leaves that to the games that want it.
    game.0.event::<samestep_rts::Ordered>(None);
    game.0.freeze().unwrap()
}

fn arguments(namespace: &str) -> Vec<Argument> {
    use samestep_physics::{Hit, MassProperties, Overlap, Ray, ShapeCast};
    match namespace {
        "physics" => vec![
            Argument::of::<Hit>(),
            Argument::of::<MassProperties>(),
            Argument::of::<Overlap>(),
            Argument::of::<Ray>(),
            Argument::of::<ShapeCast>(),
        ],
        _ => Vec::new(),
    }
}

#[test]
fn the_committed_headers_are_current() {
    let c_header = c_header();
    assert_current("include/samestep.h", &c_header);
    let (game, modules) = (game_with_every_module(), declarations::scan(&in_repository("modules")));
    assert!(modules.contains_key("rts"));
    for (name, items) in &modules {
        let arguments = arguments(name);
        let library = Library::new(items, &game, &arguments, &c_header);
        assert_current(&format!("include/samestep/{name}.h"), &c::header(&library, name));
        let records = cpp::header(&library, name);
        assert_current(&format!("include/samestep/{name}/records.hpp"), &records);
        for file in fs::read_dir(in_repository(cpp::MEMBERS).join(name)).into_iter().flatten() {
            let path = file.unwrap().path();
            let is_used = items.iter().any(|item| path.file_stem().unwrap() == item.name.as_str());
            assert!(is_used, "{} belongs to no record", path.display());
        }
    }
}

samestep_core::enumeration! {
    struct Mood: i8 { GLAD = 1, SAD = -2 }
}

samestep_core::record! {
    struct Step { mood: Mood, height: i8 = -3 }

    struct Ladder = "test.ladder" {
        foot: samestep_core::math::Vector2 = samestep_core::math::Vector2::Y,
        lean: samestep_core::math::Fixed = samestep_core::fx!(0.1),
        steps: [Step; 4],
    }
}

#[test]
fn a_new_record_needs_only_its_declaration() {
    let source = r#"
        record! {
            /// For [climbing](crate::climb) a [`Wall`].
            pub struct Ladder = "test.ladder" {
                pub foot: Vector2 = Vector2::Y,
                pub lean: Fixed = fx!(0.1),
                pub steps: [Step; COUNT],
            }
            pub struct Step { pub mood: Mood, height: i8 = -3 }
            pub(crate) struct Secret = "test.secret" {}
        }
        enumeration! { pub struct Mood: i8 { GLAD = 1, SAD = -2 } }
    "#;
    let mut game = Builder::new();
    game.singleton::<Ladder>();
    let (game, items) = (game.freeze().unwrap(), declarations::parse(source, "test"));
    let library = Library::new(&items, &game, &[], "");
    let both = cpp::header(&library, "test") + &c::header(&library, "test");
    for expected in [
        "/// For climbing a `Wall`.\nstruct Ladder {",
        "    Vector2 foot = {0, 1};",
        "    Fixed lean = Fixed::from_raw(429496730) /* 0.1 */;",
        "    std::array<Step, 4> steps = {{{Mood::glad, -3}, ",
        "    /// The library's own.\n    std::int8_t height = -3;",
        "SAMESTEP_STRUCT(Step, mood, height);",
        &format!("SAMESTEP_SINGLETON(Ladder, {:?}, foot, lean, steps);", Ladder::ID),
        "#define SS_TEST_MOOD_SAD (-2)",
        "    ss_test_step steps[4];",
        "{{0, SS_FIXED_ONE}, 429496730, {{1, -3}, ",
    ] {
        assert!(both.contains(expected), "{expected}\n{both}");
    }
    assert!(!both.contains("Secret") && both.find("struct Step") < both.find("struct Ladder"));
}
