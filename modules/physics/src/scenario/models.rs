//! `[[model]]`.

use samestep_core::math::Fixed;
use samestep_scenario::{Fault, Node, PlanDraft};

use crate::geometry::{Level, ShapeKind};
use crate::model::Model;

pub(super) fn add(entries: &Node, plan: &mut PlanDraft<'_>) -> Result<(), Fault> {
    let mut level = Level::from_setup(plan.setup());
    for (entry, file) in entries.entries()?.iter().zip(plan.files::<Model>("model")) {
        entry.allow_only(&["name", "file", "object", "scale", "up", "shape"])?;
        let mut model = match entry.get("object") {
            Some(node) => file.only(node.text()?).map_err(|error| node.fault(error.to_string()))?,
            None => file.clone(),
        };
        if let Some(node) = entry.get("scale") {
            let scale = Some(node.read()?).filter(|&scale| scale > Fixed::ZERO);
            model = model.scaled(scale.ok_or_else(|| node.fault("expected a number above 0"))?);
        }
        if choice(entry, "up", &["y", "z"])? == 1 {
            model = model.with_z_up();
        }
        let kinds = [ShapeKind::MESH, ShapeKind::HULL, ShapeKind::COMPOUND];
        let kind = kinds[choice(entry, "shape", &["mesh", "hull", "parts"])?];
        let (name, file) = (entry.require("name")?, entry.require("file")?);
        let shape =
            model.add_to(&mut level, kind).map_err(|error| file.fault(error.to_string()))?;
        level.set_name(shape, name.text()?).map_err(|error| name.fault(error.to_string()))?;
    }
    level.store(plan.setup_mut());
    Ok(())
}

/// Which of `words` an entry's `key` is. The first is the default.
fn choice(entry: &Node, key: &str, words: &[&str]) -> Result<usize, Fault> {
    let Some(node) = entry.get(key) else { return Ok(0) };
    let text = node.text()?;
    let found = words.iter().position(|word| word.eq_ignore_ascii_case(text));
    found.ok_or_else(|| node.fault(format!("expected \"{}\"", words.join("\" or \""))))
}
