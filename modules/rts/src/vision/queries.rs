//! Questions about the fog.

use samestep_core::math::{Fixed, Transform, Vector2};
use samestep_core::{Entity, Player, RawType, Record, Sighting, Subject, View};

use super::grid::{FogGrid, FogWord, Layout, STRIP};
use super::outskirts::{self, TILE_WORDS, Tile};
use super::rules;
use crate::cloak::{self, Cloaked};
use crate::movement::Watched;
use crate::navigation::Obstacle;

/// Every player's fog, as of the last update. Any number of threads can share one.
///
/// A parallel system that makes one must declare `looks_up::<FogWord>()`.
#[derive(Clone, Copy, Default)]
pub(crate) struct Vision<'a> {
    pub(super) layout: Layout,
    plane_len: usize,
    /// Empty while nothing is hidden.
    words: &'a [u32],
    pub(super) tiles: &'a [Tile],
}

/// One kind of one player's cells.
#[derive(Clone, Copy)]
pub(super) struct Plane<'a> {
    layout: Layout,
    pub(super) words: &'a [u32],
    tiles: &'a [Tile],
    /// 0 for the visible cells, and 1 for the explored ones.
    kind: usize,
}

impl<'a> Vision<'a> {
    /// In a game without the module, nothing is hidden.
    pub(crate) fn new(view: &'a View<'_>) -> Self {
        let words: &[u32] = bytemuck::cast_slice(view.list::<FogWord>(Subject::World));
        let grid = view.singleton_bytes(RawType::of::<FogGrid>(), Subject::World);
        let layout = grid.ok().and_then(|grid| Layout::new(bytemuck::from_bytes(grid)));
        let split = |layout: Layout| {
            let plane_len = layout.plane_len();
            let (words, rest) = words.split_at_checked(2 * plane_len * view.players().len())?;
            let tiles =
                rest.len().is_multiple_of(TILE_WORDS).then(|| bytemuck::cast_slice(rest))?;
            Some(Self { layout, plane_len, words, tiles })
        };
        layout.and_then(split).unwrap_or_default()
    }

    /// Whether the match has fog. If not, everyone sees everything.
    #[inline]
    pub(crate) fn has_fog(&self) -> bool {
        !self.words.is_empty()
    }

    /// The players who see `point`, their allies' sight included: bit 0 for player 1, and so on.
    #[inline]
    pub(crate) fn seers(&self, point: Vector2) -> u16 {
        if !self.has_fog() {
            return u16::MAX;
        }
        let Some(cell) = self.layout.covering_cell(point) else {
            return self.seers_by(|visible| visible.holds(point));
        };
        let (word, bit) = self.layout.place(cell);
        // From the last player to the first, whose word then wraps round to beyond the planes.
        let mut word = word + self.words.len() - 2 * self.plane_len;
        let (mut seers, mask) = (0, 1_u32 << bit);
        while let Some(cells) = self.words.get(word) {
            seers = 2 * seers + u64::from(cells & mask);
            word = word.wrapping_sub(2 * self.plane_len);
        }
        (seers >> bit) as u16
    }

    /// The same for any part of a building.
    pub(crate) fn seers_of_footprint(&self, footprint: &Obstacle) -> u16 {
        self.seers_by(|visible| visible.overlaps(footprint))
    }

    fn seers_by(&self, sees: impl Fn(Plane<'_>) -> bool) -> u16 {
        let planes = (1..).map_while(|player| self.planes(Player(player)));
        planes.zip(0..).map(|([visible, _], bit)| u16::from(sees(visible)) << bit).sum()
    }

    /// A player's visible cells and explored cells; `None` without fog or without a seat.
    pub(super) fn planes(&self, player: Player) -> Option<[Plane<'a>; 2]> {
        let first = usize::from(player.0).checked_sub(1).filter(|_| self.has_fog())? * 2;
        let words = self.words.get(first * self.plane_len..(first + 2) * self.plane_len)?;
        let planes: [_; 2] = words.split_at(self.plane_len).into();
        let (layout, tiles) = (self.layout, outskirts::tiles_of(self.tiles, player));
        Some([0, 1].map(|kind| Plane { layout, words: planes[kind], tiles, kind }))
    }
}

impl Plane<'_> {
    #[inline]
    fn holds(&self, point: Vector2) -> bool {
        let Some(cell) = self.layout.covering_cell(point) else {
            return outskirts::look_up(self.tiles, |tile| *tile, self.layout.distant_cell(point))
                [self.kind];
        };
        let (word, bit) = self.layout.place(cell);
        self.words[word] >> bit & 1 != 0
    }

    /// Whether it holds a thing's position, or any part of its footprint.
    pub(super) fn touches(&self, position: Vector2, footprint: Option<&Obstacle>) -> bool {
        self.holds(position) || footprint.is_some_and(|footprint| self.overlaps(footprint))
    }

    fn overlaps(&self, &Obstacle { x, y, width, height }: &Obstacle) -> bool {
        if width <= 0 || height <= 0 {
            return false;
        }
        let corners = [[x, y], [x.saturating_add(width - 1), y.saturating_add(height - 1)]];
        let [first, last] = corners.map(|corner| {
            let [x, y] = corner.map(|cell| Fixed::from_int(cell) + Fixed::HALF);
            self.layout.distant_cell(Vector2::new(x, y))
        });
        match self.overlaps_on_grid(first, last) {
            Some(overlaps) if overlaps || self.layout.is_walled => overlaps,
            _ => outskirts::any_within(self.tiles, self.kind, first, last),
        }
    }

    /// `None` if these cells all lie beyond the grid.
    fn overlaps_on_grid(&self, first: [i64; 2], last: [i64; 2]) -> Option<bool> {
        let sides = [self.layout.width, self.layout.height].map(|side| side as i64);
        if (0..2).any(|axis| last[axis] < 0 || first[axis] >= sides[axis]) {
            return None;
        }
        let [[left, top], [right, bottom]] = [first, last]
            .map(|cell| [0, 1].map(|axis| cell[axis].clamp(0, sides[axis] - 1) as usize));
        Some((left / STRIP..=right / STRIP).any(|strip| {
            let columns = super::shadows::columns(strip, [left as i32, right as i32]);
            let rows = &self.words[strip * self.layout.height..][top..=bottom];
            rows.iter().any(|cells| cells & columns != 0)
        }))
    }
}

/// Fog that does not fit its grid would hide nothing.
pub(super) fn check_fog(view: &View<'_>) -> Result<(), String> {
    if view.list::<FogWord>(Subject::World).is_empty() || Vision::new(view).has_fog() {
        return Ok(());
    }
    Err(format!("{}: it does not fit `{}`", FogWord::ID, FogGrid::ID))
}

/// The visibility filter of the fog and of cloaks.
pub(super) fn filter(view: &View<'_>, player: Player, sightings: &[Sighting], seen: &mut [bool]) {
    let vision = Vision::new(view);
    let visible = vision.planes(player).map(|[visible, _]| visible);
    for (&Sighting { position, entity, owner, .. }, seen) in sightings.iter().zip(seen) {
        let is_in_sight = visible.map_or(!vision.has_fog(), |visible| {
            visible.holds(position.xy())
                || view.are_allies(player, owner)
                || view.get(entity).is_some_and(|footprint| visible.overlaps(footprint))
        });
        *seen = is_in_sight && !cloak::hides(view, player, entity);
    }
}

/// Takes from each unit's onlookers those from whom the fog, a cloak or the game hides it.
pub(super) fn blindfold(view: &View<'_>, units: &mut [Watched]) {
    let vision = Vision::new(view);
    let has_rules = rules::has_game_rules(view) || view.iter::<&Cloaked>().next().is_some();
    for Watched { unit, at, onlookers } in units {
        let [x, y] = at.map(|part| Fixed::from_raw(i64::from(part) << 16));
        *onlookers &= u32::from(vision.seers(Vector2::new(x, y))) << 1 | 1;
        if has_rules && let Some(at) = view.get::<Transform>(*unit) {
            for player in view.players() {
                let bit = 1 << player.0;
                if *onlookers & bit != 0 && rules::conceal(view, player, *unit, at.position) {
                    *onlookers ^= bit;
                }
            }
        }
    }
}

/// Asks about one of a player's planes, unless the view is that of someone outside the team.
fn ask(view: &View<'_>, player: Player, question: impl FnOnce([Plane<'_>; 2]) -> bool) -> bool {
    let whole = view.unlimited();
    let vision = Vision::new(&whole);
    if player == Player::NOBODY || !vision.has_fog() {
        return true;
    }
    let may_know =
        view.limited_to() == Player::NOBODY || view.are_allies(view.limited_to(), player);
    may_know && vision.planes(player).is_some_and(question)
}

/// Whether `player`'s team sees `point`. Observers see all, as does everyone without fog.
///
/// A [player's view](View::seen_by) answers false for other teams.
pub fn sees_point(view: &View<'_>, player: Player, point: Vector2) -> bool {
    ask(view, player, |[visible, _]| visible.holds(point))
}

/// Whether `player` has ever seen `point`. Otherwise as [`sees_point`].
pub fn has_explored(view: &View<'_>, player: Player, point: Vector2) -> bool {
    ask(view, player, |[_, explored]| explored.holds(point))
}

/// Whether a live entity is shown to `player`: it is an ally's, or its position or any part of its
/// [`Obstacle`] is seen, and neither a cloak nor the game's visibility filters hide it.
///
/// Otherwise as [`sees_point`]. A parallel system must also be able to read [`Transform`],
/// [`Obstacle`], whatever those filters do and, in a game with cloaks, [`Detected`](crate::Detected).
pub fn sees_entity(view: &View<'_>, player: Player, entity: Entity) -> bool {
    let owner = view.owner(entity);
    let at = view.get::<Transform>(entity);
    view.is_alive(entity)
        && ask(view, player, |[visible, _]| {
            view.are_allies(player, owner)
                || at.map_or(owner == Player::NOBODY, |at| {
                    visible.touches(at.position.xy(), view.get(entity))
                })
        })
        && !at.is_some_and(|at| rules::conceal(view, player, entity, at.position))
}
