//! Changing a world from serial code.

use std::ffi::c_void;
use std::mem::MaybeUninit;

use samestep_core::config::Key;
use samestep_core::{AccessError, Player, Stream, Tick};

use crate::arguments::{optional_output, output, required};
use crate::math::ss_random;
use crate::status::{Error, Outcome, guard, ss_status};
use crate::types::{Named, ss_entity, ss_subject, ss_type, with_types};

/// The context of a serial system or a handler, valid until that returns. Use `ss_tick_view` to
/// read the world.
///
/// Pointers to components, singletons and generators stay valid for that long too, whatever is
/// spawned, added, removed or destroyed.
pub struct ss_tick(());

impl ss_tick {
    pub(crate) fn lend(tick: &mut Tick<'_>) -> *mut Self {
        std::ptr::from_mut(tick).cast()
    }

    /// # Safety
    /// `tick` must be null, or from [`lend`](Self::lend) during the call that it was lent for.
    #[inline]
    pub(crate) unsafe fn borrow<'a>(tick: *mut Self) -> Outcome<&'a mut Tick<'a>> {
        // SAFETY: the caller's guarantee.
        required(unsafe { tick.cast::<Tick<'a>>().as_mut() }, "tick")
    }

    /// A loop that does not hold the tick while `visit` runs, since C may use its own pointer then.
    ///
    /// # Safety
    /// As for [`borrow`](Self::borrow), and `types` must be null or point to `count` types.
    pub(crate) unsafe fn walk(
        tick: *mut Self,
        types: *const *const ss_type,
        count: usize,
        writes: bool,
        mut visit: impl FnMut(ss_entity, *const *mut c_void) -> bool,
    ) -> Outcome {
        // SAFETY: the caller's guarantee, and each borrow ends before `visit` is called.
        unsafe {
            let first = Self::borrow(tick)?;
            let mut walk = with_types(types, count, |types| first.begin_walk(types))?;
            while let Some((entity, components)) =
                Self::borrow(tick)?.next_in_walk(&mut walk, writes)
            {
                if !visit(entity.into(), components.as_ptr().cast()) {
                    break;
                }
            }
            Self::borrow(tick).map(|tick| tick.end_walk(walk))
        }
    }
}

/// A copy of a value from C, which may point into the very bytes that are about to be written.
struct Detached {
    small: [u8; 256],
    large: Vec<u8>,
    size: usize,
}

impl Detached {
    #[inline]
    fn new(value: &[u8]) -> Self {
        let mut copy = Self { small: [0; 256], large: Vec::new(), size: value.len() };
        match copy.small.get_mut(..value.len()) {
            Some(room) => room.copy_from_slice(value),
            None => copy.large = value.to_vec(),
        }
        copy
    }

    #[inline]
    fn bytes(&self) -> &[u8] {
        self.small.get(..self.size).unwrap_or(&self.large)
    }
}

fn pointer(bytes: &mut [u8]) -> *mut c_void {
    bytes.as_mut_ptr().cast()
}

fn unless(holds: bool, error: AccessError) -> Outcome {
    if holds { Ok(()) } else { Err(error.into()) }
}

pub(crate) fn has_seat_or_is_nobody(tick: &Tick<'_>, owner: u8) -> Outcome {
    unless(usize::from(owner) <= tick.players().len(), AccessError::UnknownPlayer)
}

/// A new entity without components, usable at once. `owner` is a player, or 0 for nobody.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ss_tick_spawn(
    tick: *mut ss_tick,
    owner: u8,
    entity: Option<&mut MaybeUninit<ss_entity>>,
) -> ss_status {
    guard(|| {
        // SAFETY: C passes null or the tick that it holds.
        let tick = unsafe { ss_tick::borrow(tick) }?;
        has_seat_or_is_nobody(tick, owner)?;
        output(entity, "entity", || {
            let spawned = tick.spawn(Player(owner));
            unless(
                !spawned.is_null(),
                AccessError::Limit("a world holds at most 4,194,304 entities"),
            )?;
            Ok(spawned.into())
        })
    })
}

/// Destroys a live entity. Loops skip it from now on; it stays readable until the tick ends.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ss_tick_destroy(tick: *mut ss_tick, entity: ss_entity) -> ss_status {
    guard(|| {
        // SAFETY: C passes null or the tick that it holds.
        unless(unsafe { ss_tick::borrow(tick) }?.destroy(entity.into()), AccessError::StaleEntity)
    })
}

/// Gives a live entity to another player, or to nobody.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ss_tick_set_owner(
    tick: *mut ss_tick,
    entity: ss_entity,
    owner: u8,
) -> ss_status {
    guard(|| {
        // SAFETY: C passes null or the tick that it holds.
        let tick = unsafe { ss_tick::borrow(tick) }?;
        has_seat_or_is_nobody(tick, owner)?;
        unless(tick.set_owner(entity.into(), Player(owner)), AccessError::StaleEntity)
    })
}

/// Moves a player to another team.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ss_tick_set_team(tick: *mut ss_tick, player: u8, team: u8) -> ss_status {
    guard(|| {
        unless(
            // SAFETY: C passes null or the tick that it holds.
            unsafe { ss_tick::borrow(tick) }?.set_team(Player(player), team),
            AccessError::UnknownPlayer,
        )
    })
}

/// Adds a component, or replaces it. `added`, which may be null, gets a pointer to the stored
/// component.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ss_tick_add(
    tick: *mut ss_tick,
    entity: ss_entity,
    r#type: Option<&ss_type>,
    value: *const c_void,
    added: Option<&mut MaybeUninit<*mut c_void>>,
) -> ss_status {
    // SAFETY: C passes null, or the tick that it holds, a type and a value of it.
    guard(|| unsafe {
        let (tick, ty) = (ss_tick::borrow(tick)?, Named::new(r#type)?);
        ty.blame(tick.check_type(samestep_core::Kind::Component, ty.raw))?;
        let value = Detached::new(ty.values(value, 1, "value")?);
        optional_output(
            added,
            pointer(ty.blame(tick.add_bytes(ty.raw, entity.into(), value.bytes()))?),
        );
        Ok(())
    })
}

/// Removes a component.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ss_tick_remove(
    tick: *mut ss_tick,
    entity: ss_entity,
    r#type: Option<&ss_type>,
) -> ss_status {
    // SAFETY: C passes null, or the tick that it holds and a type.
    guard(|| unsafe {
        let (tick, ty) = (ss_tick::borrow(tick)?, Named::new(r#type)?);
        ty.blame(tick.remove_key(ty.raw, entity.into()))
    })
}

/// An entity's component, to be changed.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ss_tick_get(
    tick: *mut ss_tick,
    entity: ss_entity,
    r#type: Option<&ss_type>,
    value: Option<&mut MaybeUninit<*mut c_void>>,
) -> ss_status {
    // SAFETY: C passes null, or the tick that it holds and a type.
    guard(|| unsafe {
        let (tick, ty) = (ss_tick::borrow(tick)?, Named::new(r#type)?);
        output(value, "value", || ty.blame(tick.get_bytes_mut(ty.raw, entity.into())).map(pointer))
    })
}

/// A singleton of the world or of a player, to be changed.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ss_tick_singleton(
    tick: *mut ss_tick,
    subject: ss_subject,
    r#type: Option<&ss_type>,
    value: Option<&mut MaybeUninit<*mut c_void>>,
) -> ss_status {
    // SAFETY: C passes null, or the tick that it holds and a type.
    guard(|| unsafe {
        let (tick, ty) = (ss_tick::borrow(tick)?, Named::new(r#type)?);
        output(value, "value", || {
            ty.blame(tick.singleton_bytes_mut(ty.raw, subject.read()?)).map(pointer)
        })
    })
}

/// Like `ss_view_each`, but `visit` may change anything. The loop skips entities that started
/// matching after it began, and those that have stopped matching. `visit` is given `tick` itself,
/// and whatever came from that before the loop, such as a view, stays valid inside it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ss_tick_each(
    tick: *mut ss_tick,
    types: *const *const ss_type,
    count: usize,
    visit: Option<
        unsafe extern "C" fn(
            user: *mut c_void,
            tick: *mut ss_tick,
            entity: ss_entity,
            components: *const *mut c_void,
        ) -> bool,
    >,
    user: *mut c_void,
) -> ss_status {
    // SAFETY: C passes null, or the tick that it holds, `count` types and a callback for `user`.
    guard(|| unsafe {
        let visit = required(visit, "visit")?;
        ss_tick::walk(tick, types, count, true, |entity, components| {
            visit(user, tick, entity, components)
        })
    })
}

/// Emits an event, for later systems in this tick and for the frames of players in its audience.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ss_tick_emit(
    tick: *mut ss_tick,
    subject: ss_subject,
    r#type: Option<&ss_type>,
    event: *const c_void,
) -> ss_status {
    // SAFETY: C passes null, or the tick that it holds, a type and a value of it.
    guard(|| unsafe {
        let (tick, ty) = (ss_tick::borrow(tick)?, Named::new(r#type)?);
        ty.blame(tick.emit_bytes(ty.raw, subject.read()?, ty.values(event, 1, "event")?))
    })
}

/// Delivers `message` in `delay_ticks` ticks (at least 1), and then every `period_ticks` unless
/// that is zero. The timer ends if `target` has been destroyed when it fires. `target` may be null.
/// `timer`, which may be null, gets a handle that can be kept in a `u64` field.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ss_tick_start_timer(
    tick: *mut ss_tick,
    target: ss_entity,
    r#type: Option<&ss_type>,
    message: *const c_void,
    delay_ticks: u32,
    period_ticks: u32,
    timer: Option<&mut MaybeUninit<u64>>,
) -> ss_status {
    // SAFETY: C passes null, or the tick that it holds, a type and a value of it.
    guard(|| unsafe {
        let (tick, ty) = (ss_tick::borrow(tick)?, Named::new(r#type)?);
        let message = ty.values(message, 1, "message")?;
        let started =
            tick.start_timer_bytes(ty.raw, target.into(), message, delay_ticks, period_ticks);
        optional_output(timer, bytemuck::cast(ty.blame(started)?));
        Ok(())
    })
}

/// Stops a timer; `SS_ABSENT` if it was not running.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ss_tick_cancel_timer(tick: *mut ss_tick, timer: u64) -> ss_status {
    guard(|| {
        unless(
            // SAFETY: C passes null or the tick that it holds.
            unsafe { ss_tick::borrow(tick) }?.cancel_timer(bytemuck::cast(timer)),
            AccessError::Absent,
        )
    })
}

/// The declared stream of random numbers whose ID has the key `stream`, or with 0 the world's.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ss_tick_random(
    tick: *mut ss_tick,
    stream: u64,
    random: Option<&mut MaybeUninit<*mut ss_random>>,
) -> ss_status {
    guard(|| {
        // SAFETY: C passes null or the tick that it holds.
        let tick = unsafe { ss_tick::borrow(tick) }?;
        let found =
            if stream == 0 { Some(tick.random()) } else { tick.stream(Stream(Key(stream))) };
        let found = found.ok_or_else(|| {
            Error::about(AccessError::Unregistered, || "the random stream".into())
        })?;
        output(random, "random", || Ok(std::ptr::from_mut(found).cast()))
    })
}

/// Tells frames not to interpolate this tick's change to the entity's transform.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ss_tick_teleport(tick: *mut ss_tick, entity: ss_entity) -> ss_status {
    guard(|| {
        // SAFETY: C passes null or the tick that it holds.
        let tick = unsafe { ss_tick::borrow(tick) }?;
        unless(tick.is_alive(entity.into()), AccessError::StaleEntity)
            .map(|()| tick.teleport(entity.into()))
    })
}
