//! The shapes that a group can stand in, and who stands where.

use std::collections::BTreeMap;

use samestep_core::math::{Fixed, Vector2};
use samestep_core::{Bool, Builder, Entity, Ref, View, fx, record};

use crate::ground::Disc;
use crate::movement::{Bearings, mean};
use crate::weapon::Weapon;

/// A weapon with less range than this is for close combat, in metres.
const MELEE_RANGE: Fixed = fx!(2);

record! {
    /// A row of the content table `rts.formations`: ranks, one behind another, with the shortest
    /// ranges in front and the unarmed last.
    pub struct Formation = "rts.formations" {
        /// About how many times as wide as deep it is, unless it has a `width`.
        pub ratio: Fixed = fx!(1),
        /// Metres between the edges of neighbours.
        pub gap: Fixed = fx!(1),
        /// How many stand in the first rank, or 0 to go by `ratio`.
        pub width: u32,
        /// With a `width`, how many more stand in each further rank.
        pub widening: u16,
        /// Whether the group marches in its ranks, at the speed of its slowest unit.
        pub keeps_together: Bool = Bool::TRUE,
        /// Unused.
        pub spare: u8,
    }
}

impl Formation {
    /// A wide front of few ranks.
    pub const LINE: Ref<Self> = Ref::new("line");
    /// About as deep as it is wide.
    pub const BOX: Ref<Self> = Ref::new("box");
    /// A narrow front of many ranks.
    pub const COLUMN: Ref<Self> = Ref::new("column");
}

type Layout = dyn Fn(&View<'_>, &[Entity], &mut [Vector2]) + Send + Sync;

/// By the key of the row's name.
#[derive(Default)]
struct Layouts(BTreeMap<u64, Box<Layout>>);

/// Adds a formation of any shape. `layout` gets a group's units from the front rank to the last,
/// and may change each one's offset from the order's point: `x` metres ahead and `y` to the side,
/// so that they are the world's axes for a group that faces along X.
///
/// It also runs for [previews](crate::preview_places), with a player's view.
pub fn add_formation(
    game: &mut Builder,
    name: &str,
    row: Formation,
    layout: impl Fn(&View<'_>, &[Entity], &mut [Vector2]) + Send + Sync + 'static,
) -> Ref<Formation> {
    let formation = game.row(name, row);
    game.extension::<Layouts>().0.insert(formation.key().0, Box::new(layout));
    formation
}

pub(super) fn install(game: &mut Builder) {
    game.table::<Formation>();
    game.limit::<Formation, _>("ratio", fx!(0.001)..=fx!(1000));
    game.limit::<Formation, _>("gap", fx!(0.1)..=fx!(32));
    for (name, ratio) in [("line", fx!(8)), ("box", fx!(1)), ("column", fx!(0.2))] {
        game.row(name, Formation { ratio, ..Formation::default() });
    }
}

#[derive(Clone, Copy)]
struct Member {
    /// Its position among the units that were given.
    index: usize,
    /// Close combat, ranged or unarmed.
    role: u8,
    range: Fixed,
    /// The side of the square that it takes.
    pitch: Fixed,
    /// How far ahead of the others it starts, and how far to the side.
    start: [i64; 2],
}

/// Each unit's offset from the middle of a formation that faces `forward`, which has length one.
pub(super) fn offsets(
    view: &View<'_>,
    formation: Ref<Formation>,
    units: &[Entity],
    starts: &[Disc],
    forward: Vector2,
) -> Vec<Vector2> {
    let row = view.content(formation).copied().unwrap_or_default();
    let centres: Vec<_> = starts.iter().map(|start| start.centre).collect();
    let bearings = Bearings::facing(&centres, mean(centres.iter().copied()), forward);
    let member = |index: usize| {
        let range = view.get::<Weapon>(units[index]).map(|weapon| weapon.range);
        Member {
            index,
            role: range.map_or(2, |range| u8::from(range >= MELEE_RANGE)),
            range: range.unwrap_or_default(),
            pitch: starts[index].radius * fx!(2) + row.gap,
            start: bearings.of(centres[index]),
        }
    };
    let mut members: Vec<_> = (0..units.len()).map(member).collect();
    members.sort_unstable_by_key(|&Member { index, role, range, pitch, start: [ahead, aside] }| {
        (role, range, pitch, -ahead, aside.abs(), aside, index)
    });
    let sizes = rank_sizes(&row, &members);
    let mut local = stand_in_ranks(&mut members, &sizes);
    let left = Vector2::new(-forward.y, forward.x);
    if bearings.sideways(forward) != left {
        local.iter_mut().for_each(|offset| offset.y = -offset.y);
    }
    if let Some(layout) = view.extension::<Layouts>().and_then(|it| it.0.get(&formation.key().0)) {
        let in_order: Vec<_> = members.iter().map(|member| units[member.index]).collect();
        layout(view, &in_order, &mut local);
    }
    let mut offsets = vec![Vector2::ZERO; units.len()];
    for (member, offset) in members.iter().zip(local) {
        offsets[member.index] = forward * offset.x + left * offset.y;
    }
    offsets
}

/// How many of `members` stand in each rank, from the front.
fn rank_sizes(row: &Formation, members: &[Member]) -> Vec<usize> {
    let mut sizes = Vec::new();
    if row.width != 0 {
        let mut left = members.len();
        while left != 0 {
            let size = left.min(row.width as usize + usize::from(row.widening) * sizes.len());
            sizes.push(size);
            left -= size;
        }
        return sizes;
    }
    let sum = |members: &[Member], of: fn(Fixed) -> Fixed| {
        members.iter().fold(Fixed::ZERO, |sum, member| sum + of(member.pitch))
    };
    let width = sum(members, |pitch| pitch * pitch).sqrt() * row.ratio.sqrt();
    for band in members.chunk_by(|a, b| a.role == b.role) {
        let ranks = (sum(band, |pitch| pitch) / width).round_to_int().max(1) as usize;
        let ranks = ranks.min(band.len());
        sizes.extend(
            (0..ranks).map(|rank| band.len() / ranks + usize::from(rank < band.len() % ranks)),
        );
    }
    sizes
}

/// Sorts each rank from side to side, so that no ways cross, and returns everyone's offset.
fn stand_in_ranks(mut members: &mut [Member], sizes: &[usize]) -> Vec<Vector2> {
    let (mut offsets, mut depth) = (Vec::with_capacity(members.len()), Fixed::ZERO);
    for &size in sizes {
        let rank = members.split_off_mut(..size).unwrap_or_default();
        rank.sort_unstable_by_key(|member| (member.start[1], member.start[0], member.index));
        let deepest = rank.iter().map(|member| member.pitch).max().unwrap_or_default();
        let mut edge =
            -rank.iter().fold(Fixed::ZERO, |sum, member| sum + member.pitch) * Fixed::HALF;
        for member in rank {
            offsets.push(Vector2::new(
                -depth - deepest * Fixed::HALF,
                edge + member.pitch * Fixed::HALF,
            ));
            edge += member.pitch;
        }
        depth += deepest;
    }
    offsets.iter_mut().for_each(|offset| offset.x += depth * Fixed::HALF);
    offsets
}
