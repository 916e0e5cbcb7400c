//! The random number generator.

use std::ffi::c_void;
use std::mem::MaybeUninit;
use std::{ptr, slice};

use samestep_core::math::{Box2, Box3, Circle, Fixed, Random};

use super::{ss_random, ss_vector, ss_vector2};

/// Calls `draw` with the generator, or gives zero without one.
fn with<T: Default>(random: Option<&mut ss_random>, draw: impl FnOnce(&mut Random) -> T) -> T {
    random.map(bytemuck::cast_mut).map(draw).unwrap_or_default()
}

/// # Safety
/// `first` is null or points to `count` items that outlive the result.
unsafe fn items_or_none<'a, T>(first: *const T, count: usize) -> &'a [T] {
    // SAFETY: not null, and the caller vouches for the rest.
    if first.is_null() { &[] } else { unsafe { slice::from_raw_parts(first, count) } }
}

/// Seeded as PCG's reference generator is.
#[unsafe(no_mangle)]
pub extern "C" fn ss_random_new(seed: u64, stream: u64) -> ss_random {
    Random::new(seed, stream).into()
}

/// An independent generator for each `path` under `seed`.
///
/// # Safety
/// `path` is null, which counts as empty, or points to `count` words.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ss_random_derive(seed: u64, path: *const u64, count: usize) -> ss_random {
    // SAFETY: the caller vouches for the path.
    Random::derive(seed, unsafe { items_or_none(path, count) }).into()
}

/// An independent generator for each `id`, derived from the present state. No draws.
#[unsafe(no_mangle)]
pub extern "C" fn ss_random_substream(random: ss_random, id: u64) -> ss_random {
    Random::from(random).substream(id).into()
}

/// 32 random bits. One draw.
#[unsafe(no_mangle)]
pub extern "C" fn ss_random_next_u32(random: Option<&mut ss_random>) -> u32 {
    with(random, Random::next_u32)
}

/// An integer from 0 up to but excluding `count`, or 0 if `count` is 0. One draw.
#[unsafe(no_mangle)]
pub extern "C" fn ss_random_below(random: Option<&mut ss_random>, count: u32) -> u32 {
    with(random, |random| random.below(count))
}

/// An integer from `low` to `high`, both included, in either order. One draw.
#[unsafe(no_mangle)]
pub extern "C" fn ss_random_range(random: Option<&mut ss_random>, low: i32, high: i32) -> i32 {
    with(random, |random| random.range(low, high))
}

/// A scalar from the lower of `a` and `b` up to but excluding the higher. Two draws.
#[unsafe(no_mangle)]
pub extern "C" fn ss_random_fixed_range(random: Option<&mut ss_random>, a: i64, b: i64) -> i64 {
    with(random, |random| random.fixed_range(Fixed::from_raw(a), Fixed::from_raw(b))).raw()
}

/// True with this probability, a scalar. One draw.
#[unsafe(no_mangle)]
pub extern "C" fn ss_random_chance(random: Option<&mut ss_random>, probability: i64) -> bool {
    with(random, |random| random.chance(Fixed::from_raw(probability)))
}

/// An index, with a chance in proportion to its weight, or `count` if there is none. Two draws.
///
/// # Safety
/// `weights` is null, which counts as all zero, or points to `count` weights.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ss_random_pick_weighted(
    random: Option<&mut ss_random>,
    weights: *const u32,
    count: usize,
) -> usize {
    // SAFETY: the caller vouches for the weights.
    let weights = unsafe { items_or_none(weights, count) };
    with(random, |random| random.pick_weighted(weights).unwrap_or(count))
}

/// Moves `wanted` different items, or all if there are fewer, to the front in random order and
/// returns how many. One draw for each. Asking for all of them shuffles.
///
/// # Safety
/// `items` is null, which counts as none, or points to `count` items of `item_size` bytes.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ss_random_pick_n(
    random: Option<&mut ss_random>,
    items: *mut c_void,
    count: usize,
    item_size: usize,
    wanted: usize,
) -> usize {
    let count = if items.is_null() { 0 } else { u32::try_from(count).unwrap_or(u32::MAX) };
    with(random, |random| {
        let picked = wanted.min(count as usize);
        for place in 0..picked {
            let offset = random.below(count - place as u32) as usize;
            if offset > 0 {
                // SAFETY: two different items, both among those for which the caller vouches.
                unsafe {
                    let first = items.cast::<MaybeUninit<u8>>().add(place * item_size);
                    ptr::swap_nonoverlapping(first, first.add(offset * item_size), item_size);
                }
            }
        }
        picked
    })
}

/// A uniformly distributed point in the box from `low` to `high`. Four draws.
#[unsafe(no_mangle)]
pub extern "C" fn ss_random_point_in_box2(
    random: Option<&mut ss_random>,
    low: ss_vector2,
    high: ss_vector2,
) -> ss_vector2 {
    with(random, |random| random.point_in_box2(Box2::new(low.into(), high.into()))).into()
}

/// A uniformly distributed point in the box from `low` to `high`. Six draws.
#[unsafe(no_mangle)]
pub extern "C" fn ss_random_point_in_box3(
    random: Option<&mut ss_random>,
    low: ss_vector,
    high: ss_vector,
) -> ss_vector {
    with(random, |random| random.point_in_box3(Box3::new(low.into(), high.into()))).into()
}

/// A uniformly distributed point in a circle. Two draws.
#[unsafe(no_mangle)]
pub extern "C" fn ss_random_point_in_circle(
    random: Option<&mut ss_random>,
    center: ss_vector2,
    radius: i64,
) -> ss_vector2 {
    let circle = Circle::new(center.into(), Fixed::from_raw(radius));
    with(random, |random| random.point_in_circle(circle)).into()
}

/// A unit vector in the plane. One draw.
#[unsafe(no_mangle)]
pub extern "C" fn ss_random_direction2(random: Option<&mut ss_random>) -> ss_vector2 {
    with(random, Random::direction2).into()
}

/// A uniformly distributed unit vector in 3D. Two draws.
#[unsafe(no_mangle)]
pub extern "C" fn ss_random_direction(random: Option<&mut ss_random>) -> ss_vector {
    with(random, Random::direction).into()
}
