//! Changes to the terrain, as pictures that `page/ground.js` lays over the map.

use samestep_core::SavedSnapshot;
use samestep_rts::{SavedTerrain, TerrainMark};
use serde_json::{Value, json};

use super::archive::Archive;
use super::series::SAMPLE_COST;
use super::terrain::Relief;

struct Change {
    tick: u32,
    /// The cell at its top left.
    first: [i32; 2],
    png: Vec<u8>,
}

pub(super) struct TerrainChanges {
    all: Vec<Change>,
    mark: TerrainMark,
    relief: Option<Relief>,
    /// The bytes that are left.
    room: usize,
    /// The tick whose changes were the first that did not fit.
    cut_at: Option<u32>,
}

impl TerrainChanges {
    pub(super) fn new(room: usize) -> Self {
        Self { all: Vec::new(), mark: TerrainMark::default(), relief: None, room, cut_at: None }
    }

    /// Notes what has changed since the last state, or at first since the match began.
    pub(super) fn observe(&mut self, state: &SavedSnapshot) {
        let Some(map) = SavedTerrain::of(state).filter(|_| self.cut_at.is_none()) else { return };
        for [first, end] in map.changes_since(&mut self.mark) {
            let of_start = || SavedTerrain::at_start(state).map(|start| Relief::of(&start));
            self.relief = self.relief.or_else(of_start);
            let Some(relief) = self.relief else { return };
            // Shadows and rims fall on the next cells.
            let area = [first, [0, 1].map(|axis| (end[axis] + 1).min(map.size()[axis]))];
            let png = relief.texture(&map, area);
            let Some(room) = self.room.checked_sub(png.len() + SAMPLE_COST) else {
                return self.cut_at = Some(state.tick());
            };
            self.room = room;
            self.all.push(Change { tick: state.tick(), first, png });
        }
    }

    pub(super) fn warning(&self) -> Option<String> {
        let mend = "raise --megabytes, or start later with --from";
        Some(format!(
            "The page lacks the changes to the terrain from tick {}; {mend}.",
            self.cut_at?
        ))
    }

    pub(super) fn pack(&self, archive: &mut Archive) -> Value {
        let pack = |Change { tick, first, png }: &Change| json!({ "tick": tick, "first": first, "png": archive.add(png) });
        self.all.iter().map(pack).collect()
    }
}
