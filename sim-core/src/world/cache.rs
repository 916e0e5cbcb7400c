//! Derived data that a module keeps beside each world.

use std::any::Any;
use std::marker::PhantomData;
use std::ops::{Deref, DerefMut};
use std::sync::atomic::{AtomicU32, Ordering};
use std::sync::{PoisonError, RwLock, RwLockReadGuard, RwLockWriteGuard, TryLockError};

use samestep_config::Key;

use crate::Definition;

/// Data derived from state, such as a grid or a flow field. It is neither hashed nor saved.
///
/// Whether it is warm or cold must change no result, nor the tick on which one arrives.
pub trait Cache: Any + Send + Sync {
    /// The stable ID.
    const ID: &'static str;

    /// Whether it survives when the world is restored to another moment of the same match. Say so
    /// only if it checks each entry against the state before using it.
    const SURVIVES_RESTORE: bool = false;

    /// A cold cache. This is the place to read local settings.
    fn new(definition: &Definition) -> Self;
}

pub(crate) type AnyCache = Box<dyn Any + Send + Sync>;

pub(crate) struct CacheRecipe {
    pub(crate) key: Key,
    pub(crate) survives_restore: bool,
    pub(crate) create: Box<dyn Fn(&Definition) -> AnyCache + Send + Sync>,
}

pub(crate) struct Caches {
    all: Vec<(Key, RwLock<AnyCache>)>,
    /// How often one has been lent to code that may change it. Only a probe reads it.
    loans: AtomicU32,
}

impl Caches {
    pub(crate) fn new(definition: &Definition) -> Self {
        let recipes = definition.rules().caches.iter();
        let all = recipes.map(|recipe| (recipe.key, RwLock::new((recipe.create)(definition))));
        Self { all: all.collect(), loans: AtomicU32::new(0) }
    }

    pub(crate) fn count_loan(&self) {
        self.loans.fetch_add(1, Ordering::Relaxed);
    }

    pub(crate) fn loans(&self) -> u32 {
        self.loans.load(Ordering::Relaxed)
    }

    pub(crate) fn forget(&mut self, definition: &Definition, even_survivors: bool) {
        for ((_, cache), recipe) in self.all.iter_mut().zip(&definition.rules().caches) {
            if even_survivors || !recipe.survives_restore {
                *cache = RwLock::new((recipe.create)(definition));
            }
        }
    }

    fn find(&self, key: Key) -> Option<&RwLock<AnyCache>> {
        self.all.iter().find(|(candidate, _)| *candidate == key).map(|(_, cache)| cache)
    }

    /// When `alone`, no other thread can be holding the lock, so waiting would never end.
    pub(crate) fn read<C: Any>(&self, key: Key, alone: bool) -> Option<CacheRef<'_, C>> {
        let cache = self.find(key)?;
        let guard = take(cache.try_read(), alone)
            .unwrap_or_else(|| cache.read().unwrap_or_else(PoisonError::into_inner));
        guard.is::<C>().then_some(CacheRef(guard, PhantomData))
    }

    pub(crate) fn write<C: Any>(&self, key: Key, alone: bool) -> Option<CacheMut<'_, C>> {
        let cache = self.find(key)?;
        self.count_loan();
        let guard = take(cache.try_write(), alone)
            .unwrap_or_else(|| cache.write().unwrap_or_else(PoisonError::into_inner));
        guard.is::<C>().then_some(CacheMut(guard, PhantomData))
    }
}

fn take<G>(attempt: Result<G, TryLockError<G>>, alone: bool) -> Option<G> {
    match attempt {
        Ok(guard) => Some(guard),
        Err(TryLockError::Poisoned(poisoned)) => Some(poisoned.into_inner()),
        Err(TryLockError::WouldBlock) if alone => panic!("this system already holds that cache"),
        Err(TryLockError::WouldBlock) => None,
    }
}

/// A cache held for reading. It does not borrow the tick.
pub struct CacheRef<'w, C>(RwLockReadGuard<'w, AnyCache>, PhantomData<C>);

/// A cache held for writing. It does not borrow the tick.
pub struct CacheMut<'w, C>(RwLockWriteGuard<'w, AnyCache>, PhantomData<C>);

const CHECKED: &str = "the type was checked when the cache was taken";

impl<C: Any> Deref for CacheRef<'_, C> {
    type Target = C;

    fn deref(&self) -> &C {
        self.0.downcast_ref().expect(CHECKED)
    }
}

impl<C: Any> Deref for CacheMut<'_, C> {
    type Target = C;

    fn deref(&self) -> &C {
        self.0.downcast_ref().expect(CHECKED)
    }
}

impl<C: Any> DerefMut for CacheMut<'_, C> {
    fn deref_mut(&mut self) -> &mut C {
        self.0.downcast_mut().expect(CHECKED)
    }
}
