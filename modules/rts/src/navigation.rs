//! Keeps the ground in step with the map and the obstacles on it.

use samestep_core::{Audience, Builder, Cache, CacheMut, ChangeMark, Definition, Tick, View};

pub(crate) use crate::buildings::Obstacle;
use crate::ground::{Ground, Patch};
use crate::map::Map;

pub(crate) fn install(game: &mut Builder) {
    game.component::<Obstacle>();
    game.present::<Obstacle>(Audience::Seen);
    game.cache::<Navigation>();
}

fn patches(view: &View<'_>) -> impl Iterator<Item = Patch> {
    view.iter::<&Obstacle>().map(|(_, obstacle)| obstacle.patch())
}

/// The ground, as of the last call of `current`.
#[derive(Default)]
pub(crate) struct Navigation {
    /// `None` in a match without a map.
    pub(crate) ground: Option<Ground>,
    /// Rises whenever the ground changes. It is not state: only other caches may compare it.
    pub(crate) version: u64,
    obstacles: Vec<Patch>,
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

impl Navigation {
    /// The cache, brought up to date.
    pub(crate) fn current<'w>(view: &View<'w>) -> CacheMut<'w, Self> {
        let mut navigation = view.cache_mut::<Self>();
        navigation.refresh(view, || patches(view));
        navigation
    }

    /// [`current`](Self::current) for frequent calls: it reads the obstacles only if one has changed.
    pub(crate) fn followed<'w>(tick: &mut Tick<'w>) -> CacheMut<'w, Self> {
        let mut navigation = tick.cache_mut::<Self>();
        let (mut mark, version) = navigation.checked;
        let is_same = tick.changed_since::<&Obstacle>(&mut mark).is_some_and(|it| it.count() == 0);
        if !is_same || version != navigation.version {
            navigation.refresh(tick, || patches(tick));
        }
        navigation.checked = (mark, navigation.version);
        navigation
    }

    pub(crate) fn is_current(&self, obstacles: impl Iterator<Item = Patch>) -> bool {
        self.version != 0 && obstacles.eq(self.obstacles.iter().copied())
    }

    pub(crate) fn refresh<I>(&mut self, view: &View<'_>, obstacles: impl Fn() -> I)
    where
        I: Iterator<Item = Patch>,
    {
        if self.is_current(obstacles()) {
            return;
        }
        if self.version == 0 {
            self.ground = Map::from_setup(view.setup()).as_ref().map(Ground::new);
        }
        self.version += 1;
        self.obstacles.clear();
        self.obstacles.extend(obstacles());
        if let Some(ground) = &mut self.ground {
            ground.set_obstacles(&self.obstacles);
        }
    }

    /// The ground, with the layer for units of `size`.
    pub(crate) fn ground_for(&mut self, size: u8) -> Option<&Ground> {
        let ground = self.ground.as_mut()?;
        ground.prepare(size);
        Some(ground)
    }

    /// A digest of the obstacles, by which state can tell that they have changed.
    pub(crate) fn obstacle_digest(&self) -> u64 {
        let numbers = self.obstacles.as_flattened().as_flattened().iter();
        numbers.fold(0, |digest: u64, &number| {
            (digest.rotate_left(23) ^ u64::from(number as u32)).wrapping_mul(0x9e37_79b9_7f4a_7c15)
        })
    }
}
