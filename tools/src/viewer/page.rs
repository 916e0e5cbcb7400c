//! The web page: its source files, a description in JSON, and the archive in Base64.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use base64::prelude::{BASE64_STANDARD, Engine};
use samestep_core::config::Manifest;
use samestep_rts::SavedTerrain;
use serde_json::{Value, json};

use super::archive::Archive;
use super::scene::{FULL_HEALTH, HEADINGS, PLAYER_COLOURS, Shape, tracer_colour};
use super::{Desync, Reel, fields, fog, terrain, triggers};

const TEMPLATE: &str = include_str!("page/index.html");
const STYLE: &str = include_str!("page/style.css");
/// They become one module, in this order.
const SCRIPTS: [&str; 22] = [
    include_str!("page/elements.js"),
    include_str!("page/patch.js"),
    include_str!("page/archive.js"),
    include_str!("page/values.js"),
    include_str!("page/lives.js"),
    include_str!("page/routes.js"),
    include_str!("page/reel.js"),
    include_str!("page/sight.js"),
    include_str!("page/camera.js"),
    include_str!("page/ground.js"),
    include_str!("page/dots.js"),
    include_str!("page/stage.js"),
    include_str!("page/rings.js"),
    include_str!("page/layers.js"),
    include_str!("page/timeline.js"),
    include_str!("page/folders.js"),
    include_str!("page/inspector.js"),
    include_str!("page/log.js"),
    include_str!("page/desync.js"),
    include_str!("page/about.js"),
    include_str!("page/controls.js"),
    include_str!("page/viewer.js"),
];
const DEMO_GENERATOR: &str = "samestep demo";

pub(crate) struct Page {
    pub(crate) title: String,
    pub(crate) is_demo: bool,
    pub(crate) reel: Reel,
    pub(crate) desync: Option<Desync>,
    /// One for each side of the desync.
    pub(crate) sides: Vec<Reel>,
    /// What the reader must know to trust what is shown.
    pub(crate) warnings: Vec<String>,
    /// The names of groups, which only a scenario has.
    pub(crate) groups: Vec<String>,
}

impl Page {
    pub(crate) fn new(title: String, reel: Reel) -> Self {
        Self {
            title,
            is_demo: false,
            reel,
            desync: None,
            sides: Vec::new(),
            warnings: Vec::new(),
            groups: Vec::new(),
        }
    }

    /// The page, in at most `limit` bytes unless what cannot be thinned takes more; and its
    /// description.
    pub(crate) fn into_html(self, limit: usize) -> (String, Value) {
        let mut archive = Archive::default();
        let (setup, manifest) = (self.reel.opening.setup(), self.reel.opening.manifest());
        let sees_ground = self.reel.camera.sees_ground();
        let map = SavedTerrain::at_start(&self.reel.opening).filter(|_| sees_ground).map(|map| {
            let png = terrain::Relief::of(&map).texture(&map, [[0; 2], map.size()]);
            json!({ "size": map.size(), "png": archive.add(&png) })
        });
        let mut description = json!({
            "title": self.title,
            "warnings": self.warnings,
            "seed": setup.seed().to_string(),
            "fingerprint": manifest.fingerprint().to_string(),
            "tickRate": tick_rate(manifest),
            "players": setup.seats().len(),
            "colours": PLAYER_COLOURS.map(|colour| format!("#{colour:06x}")),
            "tracerColours": PLAYER_COLOURS.map(|colour| format!("#{:06x}", tracer_colour(colour))),
            "fogShades": fog::SHADES,
            "headings": HEADINGS,
            "outlines": { "aircraft": Shape::Aircraft.outline(), "ship": Shape::Ship.outline() },
            "fullHealth": FULL_HEALTH,
            "content": fields::describe_content(manifest, &self.groups),
            "map": map,
            "camera": self.reel.camera,
            "regions": if sees_ground { triggers::regions(&self.reel.opening) } else { Vec::new() },
            "desync": self.desync.map(|desync| desync.pack(self.sides, &mut archive)),
        });
        // A fiftieth is left for what the reel can only estimate.
        let frame = fill(self.is_demo, &description, &[]).len();
        let room = (limit - limit / 50).saturating_sub(frame);
        description["reel"] = self.reel.pack(&mut archive, room / 4 * 3);
        (fill(self.is_demo, &description, &archive.bytes), description)
    }
}

fn tick_rate(manifest: &Manifest) -> Option<u32> {
    let mut settings = manifest.entries().iter().filter(|entry| entry.kind == "setting");
    settings.find(|entry| entry.id == "sim.tick_rate")?.value.parse().ok().filter(|&rate| rate > 0)
}

/// One pass over the template, so that nothing put into it is taken for a slot.
fn fill(is_demo: bool, description: &Value, archive: &[u8]) -> String {
    let pieces = TEMPLATE.split('%').map(|piece| match piece {
        "GENERATOR" => if is_demo { DEMO_GENERATOR } else { "samestep view" }.to_owned(),
        "STYLE" => STYLE.to_owned(),
        "SCRIPT" => SCRIPTS.join("\n"),
        // Without a `<`, no name can end the element that holds it.
        "DESCRIPTION" => description.to_string().replace('<', "\\u003c"),
        "ARCHIVE" => BASE64_STANDARD.encode(archive),
        text => text.to_owned(),
    });
    pieces.collect()
}

/// Whether `demo` wrote this file.
pub(crate) fn is_demo_page(path: &Path) -> bool {
    let mut head = Vec::new();
    let mark = format!(r#"<meta name="generator" content="{DEMO_GENERATOR}">"#);
    path.is_file()
        && File::open(path).and_then(|file| file.take(256).read_to_end(&mut head)).is_ok()
        && String::from_utf8_lossy(&head).contains(&mark)
}
