//! The scenario keys `map`, `heights`, `[terrain]` and `[movement]`.

use samestep_core::Record;
use samestep_core::math::Fixed;
use samestep_scenario::{Fault, Node, PlanDraft, ScenarioError, ScenarioKey, decode_text};

use crate::map::{
    HeightImage, Legend, MAX_GROUND_HEIGHT, Map, MapError, MovementClass, RowFault, TerrainKind,
    picture,
};

/// In the order in which they are read.
pub(crate) fn all() -> Vec<ScenarioKey> {
    let kinds = r#"{ "description": "Kinds of terrain, by name, beside the built-in ones." }"#;
    let classes = r#"{ "description": "Movement classes, by name." }"#;
    let map = ScenarioKey::new("map", include_str!("schemas/map.json"));
    let heights = ScenarioKey::new("heights", include_str!("schemas/heights.json"));
    vec![
        ScenarioKey::new("terrain", kinds).rows_of(TerrainKind::ID).on_plan(check_kinds),
        ScenarioKey::new("movement", classes).rows_of(MovementClass::ID),
        map.naming_file(read_map).on_plan(add_map),
        heights.naming_file(read_heights).with_file_in("file").on_plan(add_heights),
    ]
}

/// Points at a row's field in `rows`, or as near to it as the scenario has anything.
pub(crate) fn blame(rows: &Node, fault: &RowFault) -> Fault {
    match rows.get(&fault.row) {
        Some(row) => row.get(fault.field).unwrap_or(row).fault(&fault.cause),
        None => rows.key_fault(fault.message(rows.key())),
    }
}

fn check_kinds(rows: &Node, plan: &mut PlanDraft<'_>) -> Result<(), Fault> {
    Legend::of(plan.game()).map(drop).map_err(|fault| blame(rows, &fault))
}

enum MapFile {
    Read(Map),
    /// A path and its bytes, which may have kinds that only the game knows.
    Waiting(String, Vec<u8>),
}

fn read_map(path: &str, bytes: &[u8]) -> Result<MapFile, ScenarioError> {
    match Map::parse(bytes) {
        Ok(map) => Ok(MapFile::Read(map)),
        Err(error) if error.is_unknown_kind() => Ok(MapFile::Waiting(path.into(), bytes.into())),
        Err(error) => Err(place(path, bytes, &error)),
    }
}

fn place(path: &str, bytes: &[u8], error: &MapError) -> ScenarioError {
    let is_text = picture::require_png(bytes).is_none();
    let text = is_text.then(|| decode_text(path, bytes).ok()).flatten().unwrap_or_default();
    ScenarioError::new(path, &text, error.line, error.column, &error.message)
}

fn add_map(path: &Node, plan: &mut PlanDraft<'_>) -> Result<(), Fault> {
    match plan.file(path.key()).ok_or_else(|| path.fault("it has not been read"))? {
        MapFile::Read(map) => map.add_to(plan.setup_mut()),
        MapFile::Waiting(path, bytes) => {
            let map = Map::parse_for(plan.game(), bytes).map_err(|it| place(path, bytes, &it))?;
            map.add_to(plan.setup_mut());
        }
    }
    Ok(())
}

fn read_heights(path: &str, bytes: &[u8]) -> Result<HeightImage, ScenarioError> {
    HeightImage::parse(bytes).map_err(|error| place(path, &[], &error))
}

/// Without a map, all of the image is open ground.
fn add_heights(heights: &Node, plan: &mut PlanDraft<'_>) -> Result<(), Fault> {
    if let Some(stray) =
        heights.members()?.iter().find(|it| !["file", "metres"].contains(&it.key()))
    {
        let key = stray.key();
        return Err(stray.key_fault(format!("unknown key `{key}`; use `file` and `metres`")));
    }
    let white = heights.get("metres");
    let white = white.ok_or_else(|| heights.fault("give the height of white as `metres`"))?;
    let metres: Fixed = white.read()?;
    if !(Fixed::ZERO..=MAX_GROUND_HEIGHT).contains(&metres) {
        return Err(white.fault(format!("{metres} is out of range: 0 to {MAX_GROUND_HEIGHT}")));
    }
    let file = heights.require("file")?;
    let image: &HeightImage =
        plan.file(heights.key()).ok_or_else(|| file.fault("it has not been read"))?;
    let [width, height] = image.size;
    let open = || match &image.doubt {
        Some(doubt) => Err(doubt.clone()),
        None => Map::from_letters(plan.game(), width, &vec![b'.'; (width * height) as usize]),
    };
    let map = Map::from_setup(plan.setup()).map_or_else(open, Ok);
    let map = map.and_then(|map| image.lay_on(map, metres));
    map.map_err(|error| file.fault(error.message))?.add_to(plan.setup_mut());
    Ok(())
}
