//! Declarations, values and the comparison of manifests.

use samestep_config::{
    ConfigError, Key, Manifest, Refusal, Registry, Schema, Setting, SettingValue, Type, Value,
};

const ONE: i64 = 1 << 32;
const UNIT: &str = "{speed: fixed, weapon: {range: fixed, kind: enum u8(gun=0, beam=1)}, \
                    becomes: content(units), slots: [i16; 2], flies: bool}";

fn unit_schema() -> Schema {
    let ty: Type = UNIT.parse().unwrap();
    Schema::new("units", ty.clone(), &vec![0; ty.size()]).unwrap()
}

fn speed(text: &str) -> Value {
    Value::Table(vec![("speed".into(), text.into())])
}

fn game() -> Registry {
    let mut game = Registry::default();
    game.describe("module", "game", "1".into()).unwrap();
    let drag = Setting::new("game.drag", SettingValue::Fixed(ONE / 2)).with_range(0..=ONE);
    game.declare_setting(drag).unwrap();
    game.declare_setting(Setting::new("game.gold", SettingValue::Integer(50))).unwrap();
    game.declare_setting(Setting::new("game.motto", SettingValue::Text("go".into()))).unwrap();
    game.declare_setting(Setting::new("game.log", SettingValue::Bool(false)).local()).unwrap();
    game.declare_table(unit_schema()).unwrap();
    game.limit_field("units", "speed", ["0", "100"]).unwrap();
    game.fill_row("units", "rifle", speed("4"));
    game
}

fn edited(edit: impl FnOnce(&mut Registry)) -> Result<Manifest, ConfigError> {
    let mut game = game();
    edit(&mut game);
    game.freeze().map(|config| config.manifest().clone())
}

fn with(id: &str, value: &str) -> Result<Manifest, ConfigError> {
    edited(|game| game.set(id, value.into()))
}

fn plain() -> Manifest {
    edited(|_| ()).unwrap()
}

#[test]
fn comparison_lists_every_difference_by_name() {
    let host = edited(|game| game.describe("module", "game.cover", "2".into()).unwrap()).unwrap();
    let you = edited(|game| {
        game.set("units.rifle.speed", "4.5".into());
        game.set("game.gold", "51".into());
        game.fill_row("units", "tank", speed("3"));
    });
    assert_eq!(
        host.admit(&you.unwrap()).unwrap_err().to_string(),
        "module game.cover: missing here\n\
         game.gold: host 50, you 51\n\
         units.rifle.speed: host 4, you 4.5\n\
         units.tank: missing on the host"
    );
}

#[test]
fn spelling_of_a_number_does_not_count() {
    for four in ["4", "4.0", "4e0", " +4 ", "0.4e1"] {
        assert_eq!(with("units.rifle.speed", four).unwrap().fingerprint(), plain().fingerprint());
        assert_eq!(with("game.gold", four), with("game.gold", "4"));
    }
    assert_ne!(with("game.gold", "4").unwrap().fingerprint(), plain().fingerprint());
}

#[test]
fn the_two_numbers_next_to_a_tenth_have_different_fingerprints() {
    let [nearest, other] = ["0.8", "0.7999999998"].map(|text| with("game.drag", text).unwrap());
    assert_ne!(nearest.fingerprint(), other.fingerprint());
    assert_eq!(edited(|game| game.adopt(&other)), Ok(other));
}

#[test]
fn an_at_sign_is_no_exponent() {
    for id in ["game.gold", "units.rifle.speed"] {
        assert_eq!(with(id, "1@1").unwrap_err().cause(), "\"1@1\" is not a number");
    }
}

#[test]
fn bad_values_name_their_id_and_cause() {
    for (id, value, cause) in [
        ("game.darg", "1", "unknown setting; did you mean `game.drag`?"),
        ("drag", "1", "unknown setting; did you mean `game.drag`?"),
        ("weather", "1", "unknown setting"),
        ("game.drag", "1.5", "1.5 is out of range: 0 to 1"),
        ("game.drag", "0,5", "\"0,5\" is not a number; write the decimal mark as a point"),
        ("game.gold", "1.5", "1.5 is not a whole number"),
        ("game.log", "yes", "expected true or false, not \"yes\""),
        ("units.rifel.speed", "1", "unknown row `rifel`; did you mean `rifle`?"),
        ("units.rifle.Speed", "1", "unknown field; did you mean `speed`?"),
        ("units.rifle.speed", "101", "101 is out of range: 0 to 100"),
        ("units.rifle.slots[1]", "40000", "40000 is out of range: -32768 to 32767"),
        (
            "units.rifle.weapon.kind",
            "bean",
            "\"bean\" is not one of gun, beam; did you mean `beam`?",
        ),
        ("units.rifle.becomes", "ghost", "names no row of the content table `units`"),
    ] {
        let error = with(id, value).unwrap_err();
        assert_eq!((error.id(), error.cause()), (id, cause));
    }
    assert!(with("game.drag", "1e999999999").unwrap_err().cause().contains("out of range"));
}

#[test]
fn duplicate_ids_are_refused() {
    let error = game().describe("module", "game", "1".into()).unwrap_err();
    assert_eq!(error.to_string(), "game: duplicate ID: this module is declared twice");
    let again = Setting::new("game.gold", SettingValue::Integer(1));
    assert_eq!(game().declare_setting(again).unwrap_err().id(), "game.gold");
    assert_eq!(game().declare_table(unit_schema()).unwrap_err().id(), "units");
    assert!(game().describe("module", "two words", "1".into()).is_err());
}

#[test]
fn ids_that_differ_only_in_case_give_one_error_in_either_order() {
    for [first, second] in [["Units", "units"], ["units", "Units"]] {
        let mut registry = Registry::default();
        registry.describe("module", first, "1".into()).unwrap();
        let error = registry.describe("component", second, "{}".into()).unwrap_err();
        assert_eq!(error.to_string(), "Units: differs only in case from `units`; rename one");
    }
    let error = edited(|game| game.fill_row("units", "Rifle", speed("1"))).unwrap_err();
    assert_eq!(error.id(), "units.Rifle");
}

#[test]
fn order_of_declaration_does_not_count() {
    let manifest = |names: [&str; 3]| {
        edited(|game| {
            for name in names {
                game.describe("module", name, "1".into()).unwrap();
                game.fill_row("units", name, speed("1"));
            }
        })
    };
    assert_eq!(manifest(["a", "b", "c"]).unwrap(), manifest(["c", "a", "b"]).unwrap());
}

#[test]
fn local_settings_stay_out_and_the_local_profile_is_refused() {
    assert_eq!(plain().admit(&with("game.log", "true").unwrap()), Ok(()));
    let local = edited(Registry::use_local_profile).unwrap();
    assert_eq!(local.admit(&local), Err(Refusal::LocalProfile));
    assert_eq!(plain().admit(&local), Err(Refusal::LocalProfile));
}

#[test]
fn a_source_digest_sees_edits_but_not_line_ends() {
    let of = |source: &[u8]| edited(|game| game.describe_source("game", source).unwrap()).unwrap();
    assert_eq!(of(b"a\n\nb\n"), of(b"\xef\xbb\xbfa\r\n\r\nb\r\n"));
    assert_eq!(of(b"a\n\nb\n"), of(b"a\r\rb\r"));
    assert_eq!(of(b"a\nb\n").compare(&of(b"a\nc\n"))[0].kind, "source");
}

#[test]
fn a_manifest_survives_as_bytes_and_every_cut_is_refused() {
    let manifest = with("game.motto", "two\nlines \\ = \u{1b}é").unwrap();
    let bytes = manifest.as_bytes();
    assert_eq!(Manifest::from_bytes(bytes).unwrap(), manifest);
    assert!(!bytes.contains(&0x1b));
    assert!((0..bytes.len()).all(|end| Manifest::from_bytes(&bytes[..end]).is_err()));
    let newer = Manifest::from_bytes(b"samestep manifest 2\nend\n").unwrap_err();
    assert!(newer.cause().contains("format is \"2\""));
    assert!(
        Manifest::from_bytes(b"samestep manifest 1\nmodule b = 1\nmodule a = 1\nend\n").is_err()
    );
}

#[test]
fn adopting_a_manifest_reproduces_it() {
    let original = edited(|game| {
        game.set("game.drag", "0.3".into());
        game.fill_row("units", "tank", speed("0.1"));
        game.set("units.tank.becomes", "rifle".into());
        game.set("units.tank.weapon.kind", "beam".into());
        game.set("units.tank.slots", Value::List(vec!["-1".into(), "2".into()]));
    });
    let original = original.unwrap();
    let adopted = edited(|game| {
        game.fill_row("units", "extra", speed("1"));
        game.adopt(&original);
    });
    assert_eq!(adopted.unwrap(), original);
}

#[test]
fn padding_in_a_row_does_not_count() {
    let schema = unit_schema();
    let mut dirty = vec![0xaa; schema.size()];
    schema.ty().leaves().iter().for_each(|leaf| dirty[leaf.span()].fill(0));
    let mut game = game();
    game.add_row("units", "tank", &dirty).unwrap();
    let config = game.freeze().unwrap();
    let row = config.table(Key::of("units")).unwrap().row(Key::of("tank"));
    assert!(dirty.contains(&0xaa));
    assert_eq!(row, Some(schema.default_value()));
}

#[test]
fn a_field_list_must_account_for_every_byte() {
    let Ok(Type::Struct(mut fields)) = "{a: i32, b: i32, c: i32}".parse() else { panic!() };
    fields.remove(1);
    let gap = Schema::new("game.gap", Type::Struct(fields), &[0; 12]).unwrap_err();
    assert_eq!(gap.id(), "game.gap.c");
    let tail = Schema::new("game.tail", "{a: i32}".parse().unwrap(), &[0; 8]).unwrap_err();
    assert!(tail.cause().contains("list every field"));
}

#[test]
fn types_round_trip_as_text_within_their_limits() {
    assert_eq!(UNIT.parse::<Type>().unwrap().to_string(), UNIT);
    let huge = "{a: [[u64; 4000000000]; 4000000000], b: u64}";
    for refused in
        [&"[".repeat(100_000), "[u8; 65537]", huge, "{a: f32}", "{a: u8, A: u8}", "{a: {}}"]
    {
        assert!(refused.parse::<Type>().is_err());
    }
}
