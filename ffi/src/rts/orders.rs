//! The game's own kinds of order, formations and effects.

use std::ffi::{c_char, c_void};
use std::mem::MaybeUninit;
use std::ptr::{from_mut, from_ref};

use samestep_core::math::{Fixed, Vector2};
use samestep_core::{Entity, Kind, Record, Tick, View};
use samestep_rts::{Impact, Order, OrderHandler, Progress, Refusal};

use super::units::{module_value, strategy_tick};
use crate::arguments::{User, output, required, slice, slice_mut, ss_user, text};
use crate::builder::{declare, ss_builder};
use crate::math::ss_vector2;
use crate::status::ss_status::*;
use crate::status::{Error, Outcome, guard, ss_status};
use crate::tick::ss_tick;
use crate::types::ss_entity;
use crate::view::{lend_view, ss_view};

/// The row at `row`, or the table's defaults if that is null.
///
/// # Safety
/// `row` must be null or point to `size` bytes.
unsafe fn row_or_default<T: Record>(row: *const c_void, size: usize) -> Outcome<T> {
    if row.is_null() {
        return Ok(T::initial());
    }
    // SAFETY: the caller's guarantee.
    let bytes = unsafe { slice::<u8>(row.cast(), size, "row") }?;
    let misfit = |_| Error::new(SS_INVALID_ARGUMENT, format!("`size` is not that of {}", T::ID));
    bytemuck::try_pod_read_unaligned(bytes).map_err(misfit)
}

struct Callbacks {
    refusal: Option<unsafe extern "C" fn(*mut c_void, ss_view, ss_entity, *const c_void) -> u64>,
    start: Option<unsafe extern "C" fn(*mut c_void, *mut ss_tick, ss_entity, *const c_void)>,
    update: unsafe extern "C" fn(*mut c_void, *mut ss_tick, ss_entity, *mut c_void) -> u32,
    end: Option<unsafe extern "C" fn(*mut c_void, *mut ss_tick, ss_entity, *const c_void, u32)>,
    user: User,
}

impl OrderHandler for Callbacks {
    fn refusal(&self, view: &View<'_>, unit: Entity, order: &Order) -> Refusal {
        let mut code = 0;
        if let Some(refusal) = self.refusal {
            // SAFETY: C gave this callback for this data, and the arguments outlive the call.
            lend_view(view, |view| unsafe {
                code = refusal(self.user.data(), view, unit.into(), from_ref(order).cast());
            });
        }
        let is_named = code <= bytemuck::cast::<_, u64>(Refusal::UNREACHABLE);
        if is_named { bytemuck::cast(code) } else { Refusal::UNABLE }
    }

    fn start(&self, tick: &mut Tick<'_>, unit: Entity, order: &Order) {
        if let Some(start) = self.start {
            // SAFETY: as above.
            unsafe {
                start(self.user.data(), ss_tick::lend(tick), unit.into(), from_ref(order).cast())
            }
        }
    }

    fn update(&self, tick: &mut Tick<'_>, unit: Entity, order: &mut Order) -> Progress {
        let (tick, order) = (ss_tick::lend(tick), from_mut(order).cast());
        // SAFETY: as above; and any bytes are an order.
        bytemuck::cast(unsafe { (self.update)(self.user.data(), tick, unit.into(), order) })
    }

    fn end(&self, tick: &mut Tick<'_>, unit: Entity, order: &Order, outcome: Progress) {
        if let Some(end) = self.end {
            let (tick, order) = (ss_tick::lend(tick), from_ref(order).cast());
            // SAFETY: as above.
            unsafe { end(self.user.data(), tick, unit.into(), order, bytemuck::cast(outcome)) }
        }
    }
}

/// Adds a kind of order. It goes in the same queue as a unit's other orders. An `rts.order` of the
/// kind `custom` names it by `ss_key(name)`. `row` is null, or `size` bytes of the type
/// `rts.custom_orders`.
///
/// Each callback's `order` is an `rts.order`, and only `update` is required. `refusal` returns an
/// `SS_RTS_REFUSAL_`, and for a player's command has that player's view. `update` runs on each tick,
/// may change the order's target, point and distance, and returns an `SS_RTS_PROGRESS_`. Each
/// `start` is followed by one `end`, which is told the last progress.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ss_builder_order_kind(
    builder: Option<&mut ss_builder>,
    name: *const c_char,
    row: *const c_void,
    size: usize,
    refusal: Option<
        unsafe extern "C" fn(
            user: *mut c_void,
            view: ss_view,
            unit: ss_entity,
            order: *const c_void,
        ) -> u64,
    >,
    start: Option<
        unsafe extern "C" fn(
            user: *mut c_void,
            tick: *mut ss_tick,
            unit: ss_entity,
            order: *const c_void,
        ),
    >,
    update: Option<
        unsafe extern "C" fn(
            user: *mut c_void,
            tick: *mut ss_tick,
            unit: ss_entity,
            order: *mut c_void,
        ) -> u32,
    >,
    end: Option<
        unsafe extern "C" fn(
            user: *mut c_void,
            tick: *mut ss_tick,
            unit: ss_entity,
            order: *const c_void,
            outcome: u32,
        ),
    >,
    user: Option<&ss_user>,
) -> ss_status {
    let user = User::new(user);
    declare(builder, |game| {
        // SAFETY: C passes null, or a string and `size` bytes.
        let (name, row) = unsafe { (text(name, "name")?, row_or_default(row, size)?) };
        let update = required(update, "update")?;
        samestep_rts::add_order_kind(
            game,
            name,
            row,
            Callbacks { refusal, start, update, end, user },
        );
        Ok(())
    })
}

/// Walks a unit that has an order until its edge is within `distance` of `target`, or else of `point`,
/// without changing its queue. Call it on each tick. `progress` gets an `SS_RTS_APPROACH_`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ss_tick_approach(
    tick: *mut ss_tick,
    unit: ss_entity,
    target: ss_entity,
    point: ss_vector2,
    distance: i64,
    progress: Option<&mut MaybeUninit<u32>>,
) -> ss_status {
    guard(|| {
        // SAFETY: C passes null or the tick that it holds.
        let tick = unsafe { strategy_tick(tick) }?;
        module_value::<Order>(tick, Kind::Command, bytemuck::bytes_of(&Order::stop()))?;
        let (point, distance) = (point.into(), Fixed::from_raw(distance));
        output(progress, "progress", || {
            Ok(bytemuck::cast(samestep_rts::approach(
                tick,
                unit.into(),
                target.into(),
                point,
                distance,
            )))
        })
    })
}

/// Adds a formation of any shape. `row` is null, or `size` bytes of the type `rts.formations`.
/// `layout` gets a group's units from the front rank to the last, and may change each one's offset
/// from the order's point: `x` metres ahead and `y` to the side.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ss_builder_formation(
    builder: Option<&mut ss_builder>,
    name: *const c_char,
    row: *const c_void,
    size: usize,
    layout: Option<
        unsafe extern "C" fn(
            user: *mut c_void,
            view: ss_view,
            units: *const ss_entity,
            offsets: *mut ss_vector2,
            count: usize,
        ),
    >,
    user: Option<&ss_user>,
) -> ss_status {
    let user = User::new(user);
    declare(builder, |game| {
        // SAFETY: C passes null, or a string and `size` bytes.
        let (name, row) = unsafe { (text(name, "name")?, row_or_default(row, size)?) };
        let layout = required(layout, "layout")?;
        samestep_rts::add_formation(game, name, row, move |view, units, offsets| {
            // SAFETY: C gave this callback for this data, and both arrays have the same length.
            lend_view(view, |view| unsafe {
                layout(
                    user.data(),
                    view,
                    units.as_ptr().cast(),
                    offsets.as_mut_ptr().cast(),
                    units.len(),
                );
            });
        });
        Ok(())
    })
}

/// Where each of `count` units would go if it were given `order`, which is `size` bytes of the type
/// `rts.order`. `has_place` tells for each unit whether `places` has one for it; it may be null.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ss_view_preview_places(
    view: ss_view,
    order: *const c_void,
    size: usize,
    units: *const ss_entity,
    count: usize,
    places: *mut ss_vector2,
    has_place: *mut bool,
) -> ss_status {
    // SAFETY: C passes a view that is still valid, `size` bytes, and null or arrays of `count`.
    guard(|| unsafe {
        let (order, units) =
            (slice(order.cast(), size, "order")?, slice::<Entity>(units.cast(), count, "units")?);
        let places = slice_mut(places.cast::<MaybeUninit<Vector2>>(), count, "places")?;
        let flag_count = if has_place.is_null() { 0 } else { count };
        let flags = slice_mut(has_place.cast::<MaybeUninit<bool>>(), flag_count, "has_place")?;
        let found = view.read(|view| {
            let order = module_value::<Order>(view, Kind::Command, order)?;
            let parallel =
                || Error::new(SS_INVALID_ARGUMENT, "a parallel system cannot preview places");
            view.seen_by(view.limited_to()).ok_or_else(parallel)?;
            Ok(samestep_rts::preview_places(view, units, order))
        })?;
        places
            .iter_mut()
            .zip(&found)
            .for_each(|(to, place)| _ = to.write(place.unwrap_or_default()));
        flags.iter_mut().zip(&found).for_each(|(to, place)| _ = to.write(place.is_some()));
        Ok(())
    })
}

/// Adds an effect with code of the game's own. `row` is null, or `size` bytes of the type
/// `rts.effects`. `handler` runs after the effect that `row` describes, and gets an `rts.effect`
/// and the affected units.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ss_builder_effect(
    builder: Option<&mut ss_builder>,
    name: *const c_char,
    row: *const c_void,
    size: usize,
    handler: Option<
        unsafe extern "C" fn(
            user: *mut c_void,
            tick: *mut ss_tick,
            impact: *const c_void,
            units: *const ss_entity,
            unit_count: usize,
        ),
    >,
    user: Option<&ss_user>,
) -> ss_status {
    let user = User::new(user);
    declare(builder, |game| {
        // SAFETY: C passes null, or a string and `size` bytes.
        let (name, row) = unsafe { (text(name, "name")?, row_or_default(row, size)?) };
        let handler = required(handler, "handler")?;
        // SAFETY: C gave this callback for this data, and the arguments outlive the call.
        samestep_rts::add_effect(game, name, row, move |tick, impact, units| unsafe {
            let (tick, impact) = (ss_tick::lend(tick), from_ref(impact).cast());
            handler(user.data(), tick, impact, units.as_ptr().cast(), units.len());
        });
        Ok(())
    })
}

/// Applies an effect without an ability. `impact` points to `size` bytes of the type `rts.effect`.
/// Gives `SS_ABSENT` if the table `rts.effects` has no such row.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ss_tick_apply_effect(
    tick: *mut ss_tick,
    impact: *const c_void,
    size: usize,
) -> ss_status {
    guard(|| {
        // SAFETY: C passes null, or the tick that it holds and `size` bytes.
        let (tick, bytes) =
            unsafe { (strategy_tick(tick)?, slice(impact.cast(), size, "impact")?) };
        let impact = module_value::<Impact>(tick, Kind::List, bytes)?;
        let unknown = || Error::new(SS_ABSENT, "the table `rts.effects` has no such row");
        samestep_rts::apply_effect(tick, impact).then_some(()).ok_or_else(unknown)
    })
}
