//! Reading a world.

use samestep_config::{Key, SettingValue, Table};

use super::{TypeClaim, if_known, misuse};
use crate::entity::{Entity, Player, Subject};
use crate::error::AccessError;
use crate::game::definition::{Access, Kind, Rules, Setting, SettingType, TextSetting};
use crate::game::presentation::Audience;
use crate::game::setup::Setup;
use crate::game::world::cache::{Cache, CacheMut, CacheRef};
use crate::game::world::state::{PlayerState, State};
use crate::game::world::timers::Timer;
use crate::game::world::{Environment, World};
use crate::input::Presence;
use crate::math::Fixed;
use crate::reflect::{Record, Ref};

pub(crate) enum Hold<'w> {
    Shared(&'w World),
    Exclusive(&'w mut World),
}

#[derive(Clone, Copy)]
pub(crate) enum Scope<'w> {
    Everything,
    SeenBy(Player),
    Declared(&'w Access),
}

/// Reads a world, or only what one player sees of it.
///
/// The engine gets one from its simulation, and systems' contexts dereference to one, so a
/// function that takes `&View` serves a preview, a bot and a command's handler alike.
pub struct View<'w> {
    pub(crate) environment: &'w Environment,
    pub(crate) rules: &'w Rules,
    pub(crate) hold: Hold<'w>,
    pub(crate) scope: Scope<'w>,
}

impl<'w> View<'w> {
    pub(crate) fn new(environment: &'w Environment, hold: Hold<'w>, scope: Scope<'w>) -> Self {
        Self { environment, rules: environment.definition.rules(), hold, scope }
    }

    #[inline]
    pub(crate) fn world(&self) -> &World {
        match &self.hold {
            Hold::Shared(world) => world,
            Hold::Exclusive(world) => world,
        }
    }

    #[inline]
    pub(crate) fn state(&self) -> &State {
        &self.world().state
    }

    pub(crate) fn with_scope<'a>(&'a self, scope: Scope<'a>) -> View<'a> {
        View::new(self.environment, Hold::Shared(self.world()), scope)
    }

    /// The same world, limited to what `player` sees. It hides entities that the player does not
    /// see, state whose audience excludes the player, and other players' state that has no
    /// audience.
    ///
    /// Returns `None` in a parallel system, and in a view that is another player's.
    pub fn seen_by(&self, player: Player) -> Option<View<'_>> {
        match self.scope {
            Scope::Declared(_) => None,
            Scope::SeenBy(viewer) if viewer != player => None,
            _ => Some(self.with_scope(Scope::SeenBy(player))),
        }
    }

    /// The player whose sight this view is limited to, or nobody. A module's queries must not tell
    /// such a view more than that player knows.
    pub fn limited_to(&self) -> Player {
        if let Scope::SeenBy(viewer) = self.scope { viewer } else { Player::NOBODY }
    }

    /// The tick that is running, or that ran last.
    #[inline]
    pub fn tick(&self) -> u32 {
        self.state().header.tick
    }

    /// Ticks in a second.
    #[inline]
    pub fn tick_rate(&self) -> u32 {
        self.rules.tick_rate
    }

    /// Seconds in a tick.
    #[inline]
    pub fn dt(&self) -> Fixed {
        self.rules.dt
    }

    /// What the lobby chose.
    #[inline]
    pub fn setup(&self) -> &'w Setup {
        &self.environment.setup
    }

    /// The value of a setting.
    #[inline]
    pub fn setting<T: SettingType>(&self, setting: Setting<T>) -> T {
        setting.read(&self.rules.config, false)
    }

    /// The value of a text setting.
    pub fn text(&self, setting: TextSetting) -> &'w str {
        match self.setting_value(setting.0) {
            Ok(SettingValue::Text(text)) => text,
            _ => "",
        }
    }

    /// A row of content.
    #[inline]
    pub fn content<T: Record>(&self, row: Ref<T>) -> Option<&'w T> {
        self.rules.content(row)
    }

    /// The name of a row of content.
    pub fn content_name<T: Record>(&self, row: Ref<T>) -> Option<&'w str> {
        self.rules.config.table(T::KEY)?.name(row.key())
    }

    /// Every row of the content table `T` with its reference, by ascending name.
    pub fn rows<T: Record>(&self) -> impl Iterator<Item = (Ref<T>, &'w T)> + use<'w, T> {
        let rules = self.rules;
        let names = rules.config.table(T::KEY).map(Table::names).unwrap_or_default();
        names.iter().map(|name| Ref::new(name)).filter_map(|row| Some((row, rules.content(row)?)))
    }

    /// The players, in ascending order.
    pub fn players(&self) -> impl ExactSizeIterator<Item = Player> + use<> {
        (1..self.state().header.players as u8 + 1).map(Player)
    }

    #[inline]
    fn player_state(&self, player: Player) -> Option<&PlayerState> {
        self.state().players(self.rules).get(player.row()?)
    }

    /// A player's team; zero for none.
    #[inline]
    pub fn team(&self, player: Player) -> u8 {
        self.player_state(player).map_or(0, |state| state.team)
    }

    /// Whether two players are the same player, or on the same team.
    #[inline]
    pub fn are_allies(&self, a: Player, b: Player) -> bool {
        a == b || self.team(a) != 0 && self.team(a) == self.team(b)
    }

    /// Whether a player is taking part. One without a seat counts as dropped.
    pub fn presence(&self, player: Player) -> Presence {
        self.player_state(player).map_or(Presence::DROPPED, |state| state.presence)
    }

    /// What a player chose in the lobby.
    pub fn seat<T: Record>(&self, player: Player) -> Option<T> {
        if_known::<T, _>(self.seat_bytes(TypeClaim::of::<T>(), player))
            .map(bytemuck::pod_read_unaligned)
    }

    /// A player's held input; the default for one without a seat.
    pub fn input<T: Record>(&self, player: Player) -> T {
        let held = self.singleton_bytes(TypeClaim::of::<T>(), player.into());
        super::if_present::<T, _>(held).map_or_else(T::initial, |held| *bytemuck::from_bytes(held))
    }

    /// How many live entities this view shows.
    pub fn entity_count(&self) -> usize {
        match self.scope {
            Scope::SeenBy(_) => self.iter::<()>().count(),
            _ => self.state().entities.count(),
        }
    }

    /// Whether the entity exists and has not been destroyed, even in this tick.
    #[inline]
    pub fn is_alive(&self, entity: Entity) -> bool {
        let index = self.state().entities.live_index(entity);
        index.is_some_and(|index| self.shows(index, Some(Audience::Seen)))
    }

    /// Who owns the entity; nobody if it is absent.
    #[inline]
    pub fn owner(&self, entity: Entity) -> Player {
        let is_hidden = matches!(self.scope, Scope::SeenBy(_))
            && self.shown_index(entity, Some(Audience::Seen)).is_err();
        if is_hidden { Player::NOBODY } else { self.state().owner(entity) }
    }

    /// An entity's component. A destroyed entity's components stay readable until the tick ends.
    #[inline]
    pub fn get<T: Record>(&self, entity: Entity) -> Option<&T> {
        if_known::<T, _>(self.get_bytes(TypeClaim::of::<T>(), entity)).map(bytemuck::from_bytes)
    }

    /// Whether an entity has a component. Parallel systems need not declare this.
    #[inline]
    pub fn has<T: Record>(&self, entity: Entity) -> bool {
        if_known::<T, _>(self.has_type(TypeClaim::of::<T>(), entity)) == Some(true)
    }

    /// The list of an entity, a player or the world; empty if absent.
    pub fn list<T: Record>(&self, subject: impl Into<Subject>) -> &[T] {
        let list = self.list_bytes(TypeClaim::of::<T>(), subject.into());
        if_known::<T, _>(list).map_or(&[], bytemuck::cast_slice)
    }

    /// The world's one `T`.
    ///
    /// # Panics
    /// If it has not been declared, or this view's player is not in its audience.
    pub fn singleton<T: Record>(&self) -> &T {
        let singleton = self.singleton_bytes(TypeClaim::of::<T>(), Subject::World);
        bytemuck::from_bytes(singleton.unwrap_or_else(|error| misuse(T::ID, error)))
    }

    /// A player's `T`.
    pub fn player_singleton<T: Record>(&self, player: Player) -> Option<&T> {
        let singleton = self.singleton_bytes(TypeClaim::of::<T>(), player.into());
        if_known::<T, _>(singleton).map(bytemuck::from_bytes)
    }

    /// The events of one type so far in this tick, in order. A player's view has none.
    pub fn events<E: Record>(&self) -> impl Iterator<Item = (Subject, E)> {
        (0..).map_while(|nth| self.event(nth))
    }

    /// One of [`events`](Self::events), for loops that change the world as they go.
    pub fn event<E: Record>(&self, nth: usize) -> Option<(Subject, E)> {
        let (subject, payload) = if_known::<E, _>(self.event_bytes(TypeClaim::of::<E>(), nth))?;
        Some((subject, *bytemuck::from_bytes(payload)))
    }

    /// The ticks until a timer fires; `None` once it has finished or been cancelled.
    pub fn ticks_left(&self, timer: Timer) -> Option<u32> {
        let timers = &self.state().timers;
        Some(timers.head(timers.find(timer)?).due_tick.saturating_sub(self.tick()))
    }

    /// This world's cache, for reading.
    ///
    /// # Panics
    /// If it has not been declared, or this thread is holding it for writing.
    pub fn cache<C: Cache>(&self) -> CacheRef<'w, C> {
        let cache = self.environment.caches.read(const { Key::of(C::ID) }, self.is_in_parallel());
        cache.unwrap_or_else(|| misuse(C::ID, AccessError::Unregistered))
    }

    /// This world's cache, to bring it up to date.
    ///
    /// # Panics
    /// If it has not been declared, if this thread is already holding it, or in a parallel system.
    pub fn cache_mut<C: Cache>(&self) -> CacheMut<'w, C> {
        assert!(!self.is_in_parallel(), "{}: a parallel system can only read a cache", C::ID);
        let cache = self.environment.caches.write(const { Key::of(C::ID) });
        cache.unwrap_or_else(|| misuse(C::ID, AccessError::Unregistered))
    }

    pub(crate) fn is_in_parallel(&self) -> bool {
        matches!(self.scope, Scope::Declared(_))
    }

    pub(crate) fn is_alone(&self) -> bool {
        matches!(self.hold, Hold::Exclusive(_))
    }

    /// The slot of a type, if this view may read it.
    #[inline(always)]
    pub(crate) fn readable_slot(&self, kind: Kind, ty: TypeClaim) -> Result<usize, AccessError> {
        let slot = self.rules.catalogue(kind).checked_slot(ty)?;
        let is_declared = match (self.scope, kind) {
            (Scope::Declared(access), Kind::Component) => access.readable_columns[slot],
            (Scope::Declared(access), Kind::List) => access.readable_lists[slot],
            _ => true,
        };
        if is_declared { Ok(slot) } else { Err(AccessError::Undeclared) }
    }
}
