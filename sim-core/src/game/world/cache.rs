//! Derived data that a module keeps beside each world.

use std::any::Any;
use std::marker::PhantomData;
use std::ops::{Deref, DerefMut};
use std::sync::atomic::{AtomicU32, Ordering};
use std::sync::{Mutex, PoisonError, RwLock, RwLockReadGuard, RwLockWriteGuard, TryLockError};

use samestep_config::Key;

use super::lock;
use crate::game::definition::Definition;

/// Data derived from state, such as a grid or a flow field. It is neither hashed nor saved.
///
/// Whether it is warm or cold must change no result, nor the tick on which one arrives.
pub trait Cache: Any + Send + Sync {
    /// The stable ID.
    const ID: &'static str;

    /// Whether it survives when the world is restored to another moment of the same match. Set this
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

struct Slot {
    key: Key,
    cache: RwLock<AnyCache>,
    /// The thread that holds each [`Loan`], so that a thread can panic instead of deadlocking on
    /// itself.
    holders: Mutex<Vec<usize>>,
}

pub(crate) struct Caches {
    all: Vec<Slot>,
    /// How often a cache has been borrowed by code that may change it. Only a probe reads this.
    loans: AtomicU32,
}

impl Caches {
    pub(crate) fn new(definition: &Definition) -> Self {
        let recipes = definition.rules().caches.iter();
        let all = recipes.map(|recipe| Slot {
            key: recipe.key,
            cache: RwLock::new((recipe.create)(definition)),
            holders: Mutex::new(Vec::with_capacity(4)),
        });
        Self { all: all.collect(), loans: AtomicU32::new(0) }
    }

    pub(crate) fn count_loan(&self) {
        self.loans.fetch_add(1, Ordering::Relaxed);
    }

    pub(crate) fn loans(&self) -> u32 {
        self.loans.load(Ordering::Relaxed)
    }

    pub(crate) fn forget(&mut self, definition: &Definition, even_survivors: bool) {
        for (Slot { cache, .. }, recipe) in self.all.iter_mut().zip(&definition.rules().caches) {
            if even_survivors || !recipe.survives_restore {
                *cache = RwLock::new((recipe.create)(definition));
            }
        }
    }

    /// Like [`forget`](Self::forget), but within a tick, so it skips caches that are borrowed.
    pub(crate) fn forget_idle(&self, definition: &Definition) {
        for (slot, recipe) in self.all.iter().zip(&definition.rules().caches) {
            if let Some(mut cache) =
                slot.cache.try_write().ok().filter(|_| !recipe.survives_restore)
            {
                *cache = (recipe.create)(definition);
            }
        }
    }

    fn find(&self, key: Key) -> Option<&Slot> {
        self.all.iter().find(|slot| slot.key == key)
    }

    /// Nothing writes while a parallel system runs, so its threads need no record of their loans.
    pub(crate) fn read<C: Any>(&self, key: Key, is_in_parallel: bool) -> Option<CacheRef<'_, C>> {
        let slot = self.find(key)?;
        let guard = slot.take(slot.cache.try_read());
        let guard =
            guard.unwrap_or_else(|| slot.cache.read().unwrap_or_else(PoisonError::into_inner));
        let _loan = (!is_in_parallel).then(|| Loan::new(slot));
        guard.is::<C>().then_some(CacheRef { guard, _loan, cache: PhantomData })
    }

    pub(crate) fn write<C: Any>(&self, key: Key) -> Option<CacheMut<'_, C>> {
        let slot = self.find(key)?;
        self.count_loan();
        // A writer that waited inside the lock would block a thread that reads the cache twice.
        let guard = loop {
            match slot.take(slot.cache.try_write()) {
                Some(guard) => break guard,
                None => std::thread::yield_now(),
            }
        };
        guard.is::<C>().then_some(CacheMut { guard, _loan: Loan::new(slot), cache: PhantomData })
    }
}

impl Slot {
    /// `None` if another thread holds the lock.
    fn take<G>(&self, attempt: Result<G, TryLockError<G>>) -> Option<G> {
        match attempt {
            Ok(guard) => Some(guard),
            Err(TryLockError::Poisoned(poisoned)) => Some(poisoned.into_inner()),
            Err(TryLockError::WouldBlock) => {
                let is_held_here = lock(&self.holders).contains(&this_thread());
                assert!(!is_held_here, "this code already holds that cache");
                None
            }
        }
    }
}

/// `thread::current` would leave a destructor behind, which outlives an unloaded plugin.
fn this_thread() -> usize {
    thread_local!(static MARK: u8 = const { 0 });
    MARK.with(|mark| std::ptr::from_ref(mark).addr())
}

/// Records that a thread has borrowed a cache. It is stored with the lock's guard, so it stays on
/// that thread.
struct Loan<'w>(&'w Slot);

impl<'w> Loan<'w> {
    fn new(slot: &'w Slot) -> Self {
        lock(&slot.holders).push(this_thread());
        Self(slot)
    }
}

impl Drop for Loan<'_> {
    fn drop(&mut self) {
        let mut holders = lock(&self.0.holders);
        if let Some(place) = holders.iter().position(|&holder| holder == this_thread()) {
            holders.swap_remove(place);
        }
    }
}

/// A cache held for reading. It does not borrow the tick.
pub struct CacheRef<'w, C> {
    guard: RwLockReadGuard<'w, AnyCache>,
    _loan: Option<Loan<'w>>,
    cache: PhantomData<C>,
}

/// A cache held for writing. It does not borrow the tick.
pub struct CacheMut<'w, C> {
    guard: RwLockWriteGuard<'w, AnyCache>,
    _loan: Loan<'w>,
    cache: PhantomData<C>,
}

const CHECKED: &str = "the type was checked when the cache was taken";

impl<C: Any> Deref for CacheRef<'_, C> {
    type Target = C;

    fn deref(&self) -> &C {
        self.guard.downcast_ref().expect(CHECKED)
    }
}

impl<C: Any> Deref for CacheMut<'_, C> {
    type Target = C;

    fn deref(&self) -> &C {
        self.guard.downcast_ref().expect(CHECKED)
    }
}

impl<C: Any> DerefMut for CacheMut<'_, C> {
    fn deref_mut(&mut self) -> &mut C {
        self.guard.downcast_mut().expect(CHECKED)
    }
}
