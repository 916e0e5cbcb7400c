//! Redraws what has changed of every team's sight, one job for each team.

use samestep_core::math::{Fixed, Transform};
use samestep_core::parallel::for_each_part;
use samestep_core::{Cache, Definition, MAX_PLAYERS, Player, Subject, Tick, View};

use super::blockers::Patch;
use super::eyes::{Eye, Eyes, Kind, Staleness};
use super::grid::{FogGrid, FogWord, Layout, STRIP};
use super::memory::Recollection;
use super::outskirts::{Outskirts, Tile};
use super::scenery::{Scenery, Survey};
use super::shadows::{Beams, columns};
use super::stamps::Stamps;
use super::{HAS_FOG, Sight, Vision};
use crate::map::Surface;
use crate::units::flies;

/// The most that one list holds.
const MAX_FOG_BYTES: usize = 256 << 20;

/// Working memory, and what follows from the scenery.
#[derive(Default)]
pub(super) struct Workspace {
    layout: Layout,
    survey: Survey,
    eyes: Eyes,
    /// One for each player. A team uses that of its first.
    teams: Vec<Team>,
    tiles: Vec<Tile>,
    recollection: Recollection,
}

struct Team {
    /// By radius.
    stamps: Vec<Option<Box<Stamps>>>,
    beams: Beams,
    outskirts: Outskirts,
    stale: Staleness,
    /// Whether its player was the first of a team at the last update.
    has_led: bool,
}

impl Cache for Workspace {
    const ID: &'static str = "rts.vision.workspace";
    const SURVIVES_RESTORE: bool = true;

    fn new(_: &Definition) -> Self {
        Self::default()
    }
}

pub(super) fn run(tick: &mut Tick<'_>) {
    if !tick.setting(HAS_FOG) {
        return remove_fog(tick);
    }
    let grid = FogGrid::of_match(tick);
    let Some(layout) = Layout::new(&grid) else { return };
    if *tick.singleton::<FogGrid>() != grid || !Vision::new(tick).has_fog() {
        if !has_eyes(tick) {
            return remove_fog(tick);
        }
        lay_fog(tick, grid, 2 * layout.plane_len() * tick.players().len());
    }
    let mut workspace = tick.cache_mut::<Workspace>();
    let surface = Surface::of(tick);
    let has_scenery_changed = workspace.prepare(tick, surface.as_ref(), layout);
    let leaders = leaders(tick);
    workspace.eyes.gather(tick, &layout, &leaders);
    workspace.find_stale(tick, &leaders, has_scenery_changed);
    workspace.sort_eyes(tick, &leaders);
    let jobs = tick.jobs();
    let (players, planes_len) = (tick.players(), 2 * layout.plane_len() * tick.players().len());
    let Workspace { survey, teams, tiles, .. } = &mut *workspace;
    let scenery = survey.scenery(tick, surface.as_ref(), layout);
    let mut fits = true;
    if let Some(mut list) = tick.list_mut::<FogWord>(Subject::World) {
        let (words, old_tiles) =
            bytemuck::cast_slice_mut::<_, u32>(&mut list).split_at_mut(planes_len);
        let parts =
            words.chunks_exact_mut(2 * layout.plane_len()).zip(&mut *teams).zip(0..MAX_PLAYERS);
        for_each_part(jobs, parts, |((planes, team), row)| {
            let (visible, explored) = planes.split_at_mut(layout.plane_len());
            if leaders[row] == row {
                team.draw(visible, &layout, scenery.as_ref(), &survey.screens);
                explore(explored, visible);
            }
        });
        share_with_allies(words, layout.plane_len(), &leaders);
        tiles.clear();
        for (player, leader) in players.zip(leaders) {
            teams[leader].outskirts.merge(player, bytemuck::cast_slice(old_tiles), tiles);
        }
        fits = (planes_len * size_of::<u32>() + size_of_val(&tiles[..])) <= MAX_FOG_BYTES;
        if fits {
            list.splice(planes_len..usize::MAX, bytemuck::cast_slice(tiles));
        }
    }
    if !fits {
        let mend = "raise `rts.vision.cell_size`";
        tick.fail(format!("the fog is over its limit of {} MiB; {mend}", MAX_FOG_BYTES >> 20));
    }
    workspace.recollection.update(tick);
}

fn has_eyes(view: &View<'_>) -> bool {
    let mut eyes = view.iter::<(&Transform, &Sight)>();
    eyes.any(|(entity, (_, sight))| {
        sight.range > Fixed::ZERO && view.owner(entity) != Player::NOBODY
    })
}

fn lay_fog(tick: &mut Tick<'_>, grid: FogGrid, words: usize) {
    *tick.singleton_mut() = grid;
    if let Some(mut list) = tick.list_mut(Subject::World) {
        list.splice(0..usize::MAX, &vec![FogWord::default(); words]);
    }
}

/// It is there only if the state was saved under other settings.
fn remove_fog(tick: &mut Tick<'_>) {
    if !tick.list::<FogWord>(Subject::World).is_empty() {
        lay_fog(tick, FogGrid::default(), 0);
    }
}

/// For each player, counted from 0, the first player of the team.
fn leaders(view: &View<'_>) -> [usize; MAX_PLAYERS] {
    std::array::from_fn(|row| {
        let player = Player(row as u8 + 1);
        view.players().position(|other| view.are_allies(player, other)).unwrap_or(row)
    })
}

fn explore(explored: &mut [u32], visible: &[u32]) {
    explored.iter_mut().zip(visible).for_each(|(explored, visible)| *explored |= visible);
}

fn share_with_allies(words: &mut [u32], plane_len: usize, leaders: &[usize]) {
    let players = leaders.iter().enumerate().take(words.len() / (2 * plane_len));
    for (row, &leader) in players.filter(|(row, leader)| row != *leader) {
        let (earlier, own) = words.split_at_mut(2 * plane_len * row);
        let (visible, explored) = own[..2 * plane_len].split_at_mut(plane_len);
        visible.copy_from_slice(&earlier[2 * plane_len * leader..][..plane_len]);
        explore(explored, visible);
    }
}

impl Workspace {
    /// Returns whether the scenery has changed.
    fn prepare(&mut self, view: &View<'_>, surface: Option<&Surface<'_>>, layout: Layout) -> bool {
        if self.layout != layout {
            self.layout = layout;
            (self.survey, self.eyes) = Default::default();
            self.teams = view.players().map(|_| Team::new()).collect();
        }
        let changed = self.survey.update(view, surface, layout);
        if !changed.is_empty() {
            let stamps = self.teams.iter_mut().flat_map(|team| &mut team.stamps).flatten();
            stamps.for_each(|stamps| stamps.forget(&changed));
        }
        !changed.is_empty()
    }

    fn find_stale(&mut self, view: &View<'_>, leaders: &[usize], has_scenery_changed: bool) {
        let (Self { layout, teams, eyes, .. }, vision) = (self, Vision::new(view));
        let mut calm = 0_u32;
        for (row, team) in teams.iter_mut().enumerate() {
            if leaders[row] == row {
                (calm, team.has_led) = (calm | 1 << row, true);
            } else if team.has_led {
                *team = Team::new();
            }
            team.stale.reset(layout, team.stamps.iter().flatten().map(|it| it.count).sum());
        }
        eyes.compare(|eye| {
            if calm >> eye.team & 1 != 0 {
                let stale = &mut teams[usize::from(eye.team)].stale;
                stale.note(layout, eye);
                calm ^= u32::from(stale.is_busy()) << eye.team;
            }
            calm != 0
        });
        for ((row, team), player) in teams.iter_mut().enumerate().zip(view.players()) {
            if let Some([visible, _]) = vision.planes(player).filter(|_| leaders[row] == row) {
                team.stale.settle(visible.words, has_scenery_changed);
            }
        }
    }

    /// Hands each team the eyes that it must draw, by radius.
    fn sort_eyes(&mut self, view: &View<'_>, leaders: &[usize]) {
        let Self { layout, teams, eyes, .. } = self;
        let (mut changing, mut has_outliers) = (0_u32, false);
        for (row, team) in teams.iter_mut().enumerate() {
            if leaders[row] == row && !team.stale.is_none() {
                changing |= 1 << row;
                team.stamps.iter_mut().flatten().for_each(|stamps| stamps.count = 0);
            }
        }
        for &Eye { cell, radius, team, kind } in if changing == 0 { &[] } else { &eyes.now[..] } {
            has_outliers |= kind == Kind::Outlying;
            if matches!(kind, Kind::Grounded | Kind::Flying) && changing >> team & 1 != 0 {
                let (team, radius) = (&mut teams[usize::from(team)], usize::from(radius));
                let is_stale =
                    team.stale.is_total || team.stale.tiles.meets_square(layout, cell, radius);
                let stamps = team.stamps(radius);
                stamps.count += 1;
                if is_stale {
                    if kind == Kind::Flying { &mut stamps.flyers } else { &mut stamps.eyes }
                        .push(cell);
                }
            }
        }
        for (entity, at) in view.iter::<&Transform>().take_while(|_| has_outliers) {
            let eye = eyes.now.get(entity.index() as usize);
            if let Some(&Eye { radius, team, kind: Kind::Outlying, .. }) = eye {
                let eye =
                    (layout.distant_cell(at.position.xy()), radius.into(), flies(view, entity));
                teams[usize::from(team)].outskirts.eyes.push(eye);
            }
        }
    }
}

impl Team {
    fn new() -> Self {
        let (stamps, outskirts, stale) = Default::default();
        Self { stamps, beams: Beams::new(), outskirts, stale, has_led: false }
    }

    #[inline(always)]
    fn stamps(&mut self, radius: usize) -> &mut Stamps {
        if self.stamps.len() <= radius {
            self.stamps.resize_with(radius + 1, || None);
        }
        self.stamps[radius].get_or_insert_with(|| Box::new(Stamps::new(radius)))
    }

    fn draw(
        &mut self,
        visible: &mut [u32],
        layout: &Layout,
        scenery: Option<&Scenery<'_>>,
        screens: &[Patch],
    ) {
        if self.stale.is_none() {
            return;
        } else if self.stale.is_total {
            visible.fill(0);
        } else {
            self.stale.tiles.erase(visible, layout);
        }
        for entry in &mut self.stamps {
            // A radius that is out of use gives its memory back.
            entry.take_if(|stamps| stamps.count == 0);
            if let Some(stamps) = entry {
                stamps.draw(visible, layout, scenery, &mut self.beams);
            }
        }
        // An aircraft's disc may reach past the last column, unless the disc is skipped.
        let (last, all) = ((layout.width - 1) / STRIP, [0, layout.width as i32 - 1]);
        visible[last * layout.height..].iter_mut().for_each(|cells| *cells &= columns(last, all));
        self.outskirts.draw(visible, layout, screens, &mut self.beams);
        self.stale.remember(visible);
    }
}
