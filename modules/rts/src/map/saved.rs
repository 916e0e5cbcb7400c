//! The terrain of a saved state, for tools that do not have its game.

use std::collections::BTreeMap;
use std::sync::Arc;

use samestep_core::config::Manifest;
use samestep_core::math::Fixed;
use samestep_core::{Kind, Record, Ref, SavedSnapshot};

use super::classes::MovementClass;
use super::edits::{Edits, Tile};
use super::heights::metres;
use super::kinds::{Legend, Terrain, TerrainKind};
use super::surface::{Rules, Surface, SurfaceMark};

/// Reads the cells of a saved state's map.
pub struct SavedTerrain<'a>(Surface<'a>);

/// How far a reader of successive states has followed the changes to their terrain.
#[derive(Clone, Default)]
pub struct TerrainMark(SurfaceMark);

impl<'a> SavedTerrain<'a> {
    /// With the changes that were made in play. `None` without a map.
    pub fn of(state: &'a SavedSnapshot) -> Option<Self> {
        Self::with(state, |size| Edits::new(&tiles(state), &tiles(state), size))
    }

    /// As the match began.
    pub fn at_start(state: &'a SavedSnapshot) -> Option<Self> {
        Self::with(state, Edits::none)
    }

    fn with(state: &'a SavedSnapshot, edits: impl FnOnce([i32; 2]) -> Edits) -> Option<Self> {
        let rules = || Arc::new(Rules::new(legend(state.manifest()), &[]));
        Surface::new(state.setup(), |size| (rules(), Arc::new(edits(size)))).map(Self)
    }

    /// Its columns and rows.
    pub fn size(&self) -> [i32; 2] {
        self.0.size()
    }

    /// Whether it has no heights.
    pub fn is_flat(&self) -> bool {
        self.0.is_flat()
    }

    /// What a cell is like, and the colour that the game has given its kind.
    pub fn cover(&self, x: i32, y: i32) -> (Terrain, Option<[u8; 3]>) {
        let kind = self.0.code(x, y).and_then(|code| self.0.rules.legend.by_code(code));
        kind.map_or((Terrain::WALL, None), |kind| (kind.like, kind.own_colour()))
    }

    /// The height of a cell's centre, or of the nearest cell's.
    pub fn elevation(&self, x: i32, y: i32) -> Fixed {
        metres(self.0.level(x, y))
    }

    /// The rectangles that may differ from the state that was last given `mark`, or at first from
    /// the start. Each is its first cell and the cell just past its last.
    pub fn changes_since(&self, mark: &mut TerrainMark) -> Vec<[[i32; 2]; 2]> {
        self.0.changes_since(&mut mark.0)
    }
}

fn tiles<T: Tile>(state: &SavedSnapshot) -> Vec<T> {
    let tiles = state.world_bytes(Kind::List, T::ID).chunks_exact(size_of::<T>());
    tiles.map(bytemuck::pod_read_unaligned).collect()
}

/// A movement class that does not walk.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Craft {
    /// It flies.
    Aircraft,
    /// It keeps to kinds of terrain that are like water.
    Ship,
}

impl Craft {
    /// Those of a game's classes, by key.
    pub fn all_in(manifest: &Manifest) -> BTreeMap<u64, Self> {
        let legend = legend(manifest).unwrap_or_default();
        let craft = |(name, class): (&str, MovementClass)| {
            let used = class.speeds.iter().filter(|speed| speed.factor > Fixed::ZERO);
            let mut kinds = used.filter_map(|speed| legend.by_row(speed.terrain)).peekable();
            let sails = kinds.peek().is_some() && kinds.all(|kind| kind.like == Terrain::WATER);
            let craft = class.flies().then_some(Self::Aircraft).or(sails.then_some(Self::Ship))?;
            Some((Ref::<MovementClass>::new(name).key().0, craft))
        };
        rows(manifest).into_iter().filter_map(craft).collect()
    }
}

fn legend(manifest: &Manifest) -> Result<Legend, super::RowFault> {
    Legend::new(rows::<TerrainKind>(manifest))
}

fn rows<T: Record + Default>(manifest: &Manifest) -> BTreeMap<&str, T> {
    let (ty, mut rows) = (T::ty(), BTreeMap::<_, T>::new());
    for entry in manifest.entries().iter().filter(|entry| entry.kind == "content") {
        if let Some(name) = entry.id.strip_prefix(T::ID).and_then(|rest| rest.strip_prefix('.'))
            && let Ok((offset, field)) = ty.locate(&entry.field)
        {
            let row = bytemuck::bytes_of_mut(rows.entry(name).or_default());
            // The entry for the row as a whole holds no value, and is passed over.
            field.write(name, &entry.value.as_str().into(), &mut row[offset..]).ok();
        }
    }
    rows
}
