//! Keeps the ground in step with the terrain and the obstacles, for each class and each team.

mod hindrances;
mod outlook;

use std::sync::{Mutex, PoisonError};

use samestep_core::{
    Audience, Builder, Cache, CacheMut, ChangeMark, Definition, Entity, Jobs, MAX_PLAYERS, Player,
    Ref, Tick, View,
};

#[allow(unused_imports)]
pub(crate) use self::hindrances::{forget_hindrances, report_bump, report_plug};
use self::outlook::{Outlook, Outlooks};
pub(crate) use crate::buildings::Obstacle;
use crate::ground::{Ground, Patch, mix, size_for};
use crate::map::{MovementClass, Surface, SurfaceMark};
use crate::units::{Mobility, UnitType};

pub(crate) fn install(game: &mut Builder) {
    game.component::<Obstacle>();
    game.present::<Obstacle>(Audience::Seen);
    game.cache::<Navigation>();
    game.cache::<Aside>();
    hindrances::install(game);
}

/// What decides which ground a unit is on.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Walker {
    /// Classes to which all ground is the same share a number. Units without a class have 0.
    pub(crate) class: u16,
    pub(crate) player: u8,
}

/// The ground of one class.
struct Class {
    /// A row that has it.
    row: Ref<MovementClass>,
    flies: bool,
    /// Without obstacles; `None` without a map.
    bare: Option<Ground>,
    /// For each outlook; `None` where it is bare.
    grounds: Vec<Option<Ground>>,
}

/// The ground, as of the last call of `current` or `followed`.
#[derive(Default)]
pub(crate) struct Navigation {
    /// Rises whenever any ground changes. It is not state: only other caches may compare it.
    pub(crate) version: u64,
    classes: Vec<Class>,
    /// Each row's key and its place in `classes`, by key.
    numbers: Vec<(u64, u16)>,
    outlooks: Outlooks,
    /// Working memory.
    next_outlooks: Outlooks,
    surface: SurfaceMark,
    /// The digest of the terrain.
    terrain: u64,
    stamps: [u32; MAX_PLAYERS + 1],
    has_sectors: bool,
    /// When `followed` last looked, and the version then.
    checked: (ChangeMark, u64),
}

impl Cache for Navigation {
    const ID: &'static str = "rts.map.navigation";
    const SURVIVES_RESTORE: bool = true;

    fn new(_: &Definition) -> Self {
        Self::default()
    }
}

/// A second copy, for questions that may come at any time. Movement's parallel systems must find
/// theirs as the last serial system left it, whoever has asked what since.
#[derive(Default)]
struct Aside(Mutex<Navigation>);

impl Cache for Aside {
    const ID: &'static str = "rts.map.navigation_aside";
    const SURVIVES_RESTORE: bool = true;

    fn new(_: &Definition) -> Self {
        Self::default()
    }
}

impl Navigation {
    /// The cache, brought up to date.
    pub(crate) fn current<'w>(view: &View<'w>) -> CacheMut<'w, Self> {
        let mut navigation = view.cache_mut::<Self>();
        navigation.refresh(view);
        navigation
    }

    /// [`current`](Self::current) for frequent calls: it reads the obstacles only if one has changed.
    pub(crate) fn followed<'w>(tick: &mut Tick<'w>) -> CacheMut<'w, Self> {
        let mut navigation = tick.cache_mut::<Self>();
        let terrain = Surface::digest_in(tick);
        let (mut mark, version) = navigation.checked;
        let is_same = tick.changed_since::<&Obstacle>(&mut mark).is_some_and(|it| it.count() == 0);
        if !is_same || version != navigation.version || navigation.terrain != terrain {
            navigation.refresh(tick);
        }
        navigation.checked = (mark, navigation.version);
        navigation
    }

    /// Lends a copy that is up to date, for a public query. Any view may ask.
    pub(crate) fn aside<T>(view: &View<'_>, ask: impl FnOnce(&Self) -> T) -> T {
        let aside = view.cache::<Aside>();
        let mut navigation = aside.0.lock().unwrap_or_else(PoisonError::into_inner);
        navigation.refresh(view);
        ask(&navigation)
    }

    /// A parallel system must look up [`Mobility`].
    #[inline]
    pub(crate) fn walker(&self, view: &View<'_>, unit: Entity) -> Walker {
        let mobility = if self.numbers.is_empty() { None } else { view.get::<Mobility>(unit) };
        self.walker_for(view.owner(unit), mobility.map_or(Ref::NONE, |it| it.movement))
    }

    #[inline]
    pub(crate) fn walker_for(&self, owner: Player, class: Ref<MovementClass>) -> Walker {
        let found = self.numbers.binary_search_by_key(&class.key().0, |&(key, _)| key);
        Walker { class: found.map_or(0, |found| self.numbers[found].1), player: owner.0 }
    }

    #[inline]
    pub(crate) fn flies(&self, walker: Walker) -> bool {
        self.classes.get(usize::from(walker.class)).is_some_and(|class| class.flies)
    }

    /// What a unit collides with. `None` if nothing is in its way.
    #[inline]
    pub(crate) fn ground(&self, walker: Walker) -> Option<&Ground> {
        self.ground_in(walker, self.outlooks.of(walker.player).real)
    }

    /// The same as the unit's team knows it, which is all that its decisions may depend on.
    #[inline]
    pub(crate) fn known(&self, walker: Walker) -> Option<&Ground> {
        self.ground_in(walker, self.outlooks.of(walker.player).known)
    }

    /// The same without any obstacle.
    pub(crate) fn bare(&self, walker: Walker) -> Option<&Ground> {
        self.classes.get(usize::from(walker.class))?.bare.as_ref()
    }

    /// Whether the ground of one class can differ between players.
    pub(crate) fn has_gates(&self) -> bool {
        self.outlooks.has_gates
    }

    /// The ground that all units collide with, if they have one.
    pub(crate) fn common(&self) -> Option<Option<&Ground>> {
        (self.classes.len() == 1 && !self.has_gates()).then(|| self.ground(Walker::default()))
    }

    /// A digest of what a unit's team knows of its ground, by which state can tell of a change.
    #[inline]
    pub(crate) fn stamp(&self, walker: Walker) -> u32 {
        if self.flies(walker) {
            0
        } else {
            self.stamps[usize::from(walker.player).min(MAX_PLAYERS)]
        }
    }

    #[inline]
    fn ground_in(&self, walker: Walker, outlook: u8) -> Option<&Ground> {
        let class = self.classes.get(usize::from(walker.class))?;
        class.grounds.get(usize::from(outlook)).and_then(Option::as_ref).or(class.bare.as_ref())
    }

    /// Builds the hierarchy for each type that walks, once, so that no order has to wait for it.
    pub(crate) fn build_sectors(&mut self, view: &View<'_>, jobs: &dyn Jobs) {
        if std::mem::replace(&mut self.has_sectors, true) {
            return;
        }
        let types = view.rows::<UnitType>().filter(|(_, row)| row.speed.raw() > 0);
        let kind = |(_, row): (_, &UnitType)| {
            (self.walker_for(Player::NOBODY, row.movement).class, size_for(row.radius))
        };
        let kinds: Vec<_> = types.map(kind).collect();
        for (number, class) in (0..).zip(&mut self.classes).filter(|(_, class)| !class.flies) {
            let Some(bare) = &class.bare else { continue };
            let build = |ground: &Ground| {
                let own = kinds.iter().filter(|kind| kind.0 == number);
                own.for_each(|&(_, size)| ground.build_sectors(size, jobs));
            };
            build(bare);
            // Each is copied from the last, so that they share all the sectors that they can.
            let mut last = bare;
            for (ground, outlook) in class.grounds.iter_mut().zip(self.outlooks.all()) {
                let Some(ground) = ground else { continue };
                ground.clone_from(last);
                ground.set_obstacles(&outlook.obstacles, &outlook.plugs);
                build(ground);
                last = ground;
            }
        }
    }

    fn refresh(&mut self, view: &View<'_>) {
        let (view, is_new) = (&view.unlimited(), self.version == 0);
        let surface = Surface::of(view);
        let changed = surface.as_ref().map_or(Vec::new(), |it| it.changes_since(&mut self.surface));
        if is_new {
            self.find_classes(view, surface.as_ref());
        } else if let Some(surface) = surface.as_ref().filter(|_| !changed.is_empty()) {
            self.classes.iter_mut().for_each(|class| class.follow_terrain(surface, &changed));
        }
        self.next_outlooks.read(view);
        if self.next_outlooks != self.outlooks {
            let (old, new) = (&self.outlooks, &self.next_outlooks);
            self.classes.iter_mut().for_each(|class| class.follow_obstacles(old, new));
            std::mem::swap(&mut self.outlooks, &mut self.next_outlooks);
        } else if !is_new && changed.is_empty() && self.terrain == surface_digest(&surface) {
            return;
        }
        self.version += 1;
        self.terrain = surface_digest(&surface);
        let digests: Vec<_> = self.outlooks.all().iter().map(Outlook::digest).collect();
        for (player, stamp) in (0..).zip(&mut self.stamps) {
            let obstacles = digests[usize::from(self.outlooks.of(player).known)];
            *stamp = (mix(obstacles, self.terrain) >> 32) as u32;
        }
    }

    fn find_classes(&mut self, view: &View<'_>, surface: Option<&Surface<'_>>) {
        let rows = view.rows::<MovementClass>().map(|(row, class)| (row, class.flies()));
        let mut kinds = Vec::new();
        for (row, flies) in [(Ref::NONE, false)].into_iter().chain(rows) {
            let kind = surface.map_or(flies.into(), |surface| surface.gait(row).number);
            let number = kinds.iter().position(|&other| other == kind).unwrap_or(kinds.len());
            if number == kinds.len() {
                kinds.push(kind);
                let bare = surface.map(|surface| bare_ground(surface, row));
                self.classes.push(Class { row, flies, bare, grounds: Vec::new() });
            }
            self.numbers.extend((number > 0).then_some((row.key().0, number as u16)));
        }
        self.numbers.sort_unstable();
    }
}

fn surface_digest(surface: &Option<Surface<'_>>) -> u64 {
    surface.as_ref().map_or(0, Surface::digest)
}

/// A map's ground for a class, without obstacles.
pub(crate) fn bare_ground(surface: &Surface<'_>, class: Ref<MovementClass>) -> Ground {
    let gait = surface.gait(class);
    let mut ground = Ground::closed(surface.size(), gait.fastest, gait.is_uniform);
    ground.set_terrain(&[ground.bounds()], |first, paces| surface.fill_paces(gait, first, paces));
    ground
}

impl Class {
    fn follow_terrain(&mut self, surface: &Surface<'_>, changed: &[Patch]) {
        let Some(bare) = self.bare.as_mut().filter(|_| !self.flies) else { return };
        let gait = surface.gait(self.row);
        bare.set_terrain(changed, |first, paces| surface.fill_paces(gait, first, paces));
        self.grounds.iter_mut().flatten().for_each(|ground| ground.share_terrain(bare, changed));
    }

    /// Makes each new outlook's ground by mending the one that its first player had.
    fn follow_obstacles(&mut self, old: &Outlooks, new: &Outlooks) {
        if self.flies {
            return;
        }
        let sources: Vec<_> = (0..new.all().len()).map(|index| new.source(index, old)).collect();
        let mut earlier = std::mem::take(&mut self.grounds);
        for (index, Outlook { obstacles, plugs }) in new.all().iter().enumerate() {
            let is_needed_again = sources[index + 1..].contains(&sources[index]);
            let source = earlier.get_mut(sources[index]);
            let source = source.and_then(|it| if is_needed_again { it.clone() } else { it.take() });
            self.grounds.push(match &self.bare {
                None => Ground::open(source, obstacles, plugs),
                Some(_) if obstacles.is_empty() && plugs.is_empty() => None,
                Some(bare) => {
                    let mut ground = source.unwrap_or_else(|| bare.clone());
                    ground.set_obstacles(obstacles, plugs);
                    Some(ground)
                }
            });
        }
    }
}
