/* The C interface of Samestep. Generated from ffi/: change it there, then run
 * SAMESTEP_BLESS=1 cargo test -p samestep-ffi --test header
 */
/* clang-format off */

#ifndef SAMESTEP_H
#define SAMESTEP_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

// 1 as a scalar. Scalars are `int64_t` holding the value times 2^32. Overflow saturates, and an
// undefined result is 0.
#define SS_FIXED_ONE 4294967296

// Room for any scalar as text, with its terminating zero.
#define SS_FIXED_TEXT_SIZE 24

// A point or direction in the plane of the map. Scalars are 32.32: the value times 2^32.
typedef struct ss_vector2 {
    // Forward, in metres.
    int64_t x;
    // Right.
    int64_t y;
} ss_vector2;

// A point or direction in space.
typedef struct ss_vector {
    // Forward, in metres.
    int64_t x;
    // Right.
    int64_t y;
    // Up.
    int64_t z;
} ss_vector;

// A rotation, with Unreal's conventions.
typedef struct ss_quaternion {
    // The axis's X times the sine of half the angle.
    int64_t x;
    // Likewise Y.
    int64_t y;
    // Likewise Z.
    int64_t z;
    // The cosine of half the angle.
    int64_t w;
} ss_quaternion;

// A rotation as Unreal's three angles, but in radians.
typedef struct ss_pitch_yaw_roll {
    // Positive lifts the nose.
    int64_t pitch;
    // Positive turns right.
    int64_t yaw;
    // Positive lowers the right side.
    int64_t roll;
} ss_pitch_yaw_roll;

// The straight line between two points on the map, both included.
typedef struct ss_segment {
    // One end.
    struct ss_vector2 start;
    // The other.
    struct ss_vector2 end;
} ss_segment;

// A PCG32 generator. Given a null one, the `ss_random_` functions return zero.
typedef struct ss_random {
    // Advanced by each draw.
    uint64_t state;
    // Selects the stream.
    uint64_t increment;
    // How many draws have been consumed.
    uint64_t draws;
} ss_random;

// Scales, then rotates, then moves.
typedef struct ss_transform {
    // In metres.
    struct ss_vector position;
    // Of length 1.
    struct ss_quaternion rotation;
    // Along each local axis.
    struct ss_vector scale;
} ss_transform;

#ifdef __cplusplus
extern "C" {
#endif // __cplusplus

// `a + b`.
int64_t ss_fixed_add(int64_t a, int64_t b);

// `a - b`.
int64_t ss_fixed_sub(int64_t a, int64_t b);

// `a * b`, rounded to nearest, ties away from zero.
int64_t ss_fixed_mul(int64_t a, int64_t b);

// `a / b`, rounded to nearest, ties away from zero; 0 if `b` is.
int64_t ss_fixed_div(int64_t a, int64_t b);

// The remainder of `a / b`, with the sign of `a`; 0 if `b` is.
int64_t ss_fixed_rem(int64_t a, int64_t b);

// The magnitude.
int64_t ss_fixed_abs(int64_t x);

// -1, 0 or 1.
int64_t ss_fixed_sign(int64_t x);

// The lower of the two.
int64_t ss_fixed_min(int64_t a, int64_t b);

// The higher of the two.
int64_t ss_fixed_max(int64_t a, int64_t b);

// The nearest value from `low` to `high`; `high` if they are the wrong way round.
int64_t ss_fixed_clamp(int64_t x, int64_t low, int64_t high);

// The whole number at or below.
int64_t ss_fixed_floor(int64_t x);

// The whole number at or above.
int64_t ss_fixed_ceil(int64_t x);

// The nearest whole number; halves go up.
int64_t ss_fixed_round(int64_t x);

// The whole number towards zero.
int64_t ss_fixed_trunc(int64_t x);

// `x - floor(x)`.
int64_t ss_fixed_fract(int64_t x);

// `from` at `t` = 0 and `to` at `t` = 1.
int64_t ss_fixed_lerp(int64_t from, int64_t to, int64_t t);

// Moves by at most `max_step`, stopping exactly at `target`.
int64_t ss_fixed_move_towards(int64_t from, int64_t target, int64_t max_step);

// The square root, correctly rounded; 0 for a negative number.
int64_t ss_fixed_sqrt(int64_t x);

// The length of (`x`, `y`), correctly rounded.
int64_t ss_fixed_hypot(int64_t x, int64_t y);

// The sine of an angle in radians.
int64_t ss_fixed_sin(int64_t angle);

// The cosine of an angle in radians.
int64_t ss_fixed_cos(int64_t angle);

// The tangent of an angle in radians.
int64_t ss_fixed_tan(int64_t angle);

// The arcsine; `x` is clamped to -1..1.
int64_t ss_fixed_asin(int64_t x);

// The arccosine; `x` is clamped to -1..1.
int64_t ss_fixed_acos(int64_t x);

// The arctangent.
int64_t ss_fixed_atan(int64_t x);

// The angle of the point (`x`, `y`). Due west is +pi, and the origin gives 0.
int64_t ss_fixed_atan2(int64_t y, int64_t x);

// e to the power `x`.
int64_t ss_fixed_exp(int64_t x);

// The natural logarithm; 0 for zero or less.
int64_t ss_fixed_ln(int64_t x);

// `base` to the power `exponent`.
int64_t ss_fixed_pow(int64_t base, int64_t exponent);

// Degrees in radians.
int64_t ss_fixed_to_radians(int64_t degrees);

// Radians in degrees.
int64_t ss_fixed_to_degrees(int64_t radians);

// The same direction as an angle above -pi and up to pi.
int64_t ss_fixed_wrap_angle(int64_t angle);

// The shortest turn between two angles, above -pi and up to pi.
int64_t ss_fixed_angle_to(int64_t from, int64_t target);

// Turns the short way by at most `max_step`, stopping exactly at `target`, and wraps.
int64_t ss_fixed_turn_towards(int64_t from, int64_t target, int64_t max_step);

// The nearest scalar, for building commands and content. NaN gives 0.
int64_t ss_fixed_from_f64(double value);

// The nearest `double`, for presentation.
double ss_fixed_to_f64(int64_t x);

// How many ticks last at least `seconds`. A decimal counts as typed: 0.1 s at 20 Hz is 2.
uint32_t ss_ticks_for(int64_t seconds, uint32_t ticks_per_second);

// Reads a decimal such as `-12.5` or `1.5e3` exactly, whatever the locale. Returns false, and
// leaves `value` alone, if it is malformed or out of range or a pointer is null.
//
// # Safety
// `text` is null or points to `length` bytes.
bool ss_fixed_parse(const char *text, size_t length, int64_t *value);

// Writes the shortest decimal that parses back to `x`, with a terminating zero, and returns its
// length. If `capacity` is not more than that, it writes an empty text.
//
// # Safety
// `buffer` is null or has room for `capacity` bytes.
size_t ss_fixed_format(int64_t x, char *buffer, size_t capacity);

// The distance between two points, correctly rounded.
int64_t ss_vector2_distance(struct ss_vector2 a, struct ss_vector2 b);

// The same direction with this length. Zero stays zero.
struct ss_vector2 ss_vector2_with_length(struct ss_vector2 vector, int64_t length);

// Moves by at most `max_step`, stopping exactly at `target`.
struct ss_vector2 ss_vector2_move_towards(struct ss_vector2 from,
                                          struct ss_vector2 target,
                                          int64_t max_step);

// The part of `vector` along `direction`, which may have any length.
struct ss_vector2 ss_vector2_project_onto(struct ss_vector2 vector, struct ss_vector2 direction);

// `vector` bounced off a surface whose `normal` may have any length.
struct ss_vector2 ss_vector2_reflect(struct ss_vector2 vector, struct ss_vector2 normal);

// The cosine and sine of `angle`, as X and Y.
struct ss_vector2 ss_vector2_from_angle(int64_t angle);

// The shortest turn from one direction to another, from -pi to pi.
int64_t ss_vector2_angle_to(struct ss_vector2 from, struct ss_vector2 to);

// The distance between two points, correctly rounded.
int64_t ss_vector_distance(struct ss_vector a, struct ss_vector b);

// The same direction with this length. Zero stays zero.
struct ss_vector ss_vector_with_length(struct ss_vector vector, int64_t length);

// Moves by at most `max_step`, stopping exactly at `target`.
struct ss_vector ss_vector_move_towards(struct ss_vector from,
                                        struct ss_vector target,
                                        int64_t max_step);

// The part of `vector` along `direction`, which may have any length.
struct ss_vector ss_vector_project_onto(struct ss_vector vector, struct ss_vector direction);

// `vector` bounced off a surface whose `normal` may have any length.
struct ss_vector ss_vector_reflect(struct ss_vector vector, struct ss_vector normal);

// The angle between two directions, from 0 to pi.
int64_t ss_vector_angle_between(struct ss_vector a, struct ss_vector b);

// Scaled to length 1. Zero gives the identity.
struct ss_quaternion ss_quaternion_normalized(struct ss_quaternion rotation);

// A turn by `angle` about `axis`, which may have any length.
struct ss_quaternion ss_quaternion_from_axis_angle(struct ss_vector axis, int64_t angle);

// Returns the angle, from 0 to pi, and stores the unit axis unless `axis` is null.
int64_t ss_quaternion_to_axis_angle(struct ss_quaternion rotation, struct ss_vector *axis);

// The rotation with Unreal's three angles, in radians.
struct ss_quaternion ss_quaternion_from_pitch_yaw_roll(int64_t pitch, int64_t yaw, int64_t roll);

// Unreal's three angles. Straight up or down, roll is zero.
struct ss_pitch_yaw_roll ss_quaternion_to_pitch_yaw_roll(struct ss_quaternion rotation);

// Turns X to `direction`, and Z as near to `up` as it can.
struct ss_quaternion ss_quaternion_look_at(struct ss_vector direction, struct ss_vector up);

// The angle of the shortest turn between two rotations, from 0 to pi.
int64_t ss_quaternion_angle_between(struct ss_quaternion a, struct ss_quaternion b);

// Blends the short way and normalises.
struct ss_quaternion ss_quaternion_nlerp(struct ss_quaternion from,
                                         struct ss_quaternion to,
                                         int64_t t);

// Turns the short way at an even speed.
struct ss_quaternion ss_quaternion_slerp(struct ss_quaternion from,
                                         struct ss_quaternion to,
                                         int64_t t);

// Turns the short way by at most `max_angle`, stopping exactly at `target`.
struct ss_quaternion ss_quaternion_rotate_towards(struct ss_quaternion from,
                                                  struct ss_quaternion target,
                                                  int64_t max_angle);

// The point of the segment nearest to `point`.
struct ss_vector2 ss_segment_closest_point(struct ss_segment segment, struct ss_vector2 point);

// Whether two segments cross or touch, exactly.
bool ss_segment_overlaps(struct ss_segment a, struct ss_segment b);

// Whether a segment has a point in common with the box from `low` to `high`, exactly.
bool ss_segment_overlaps_box(struct ss_segment segment,
                             struct ss_vector2 low,
                             struct ss_vector2 high);

// Seeded as PCG's reference generator is.
struct ss_random ss_random_new(uint64_t seed, uint64_t stream);

// An independent generator for each `path` under `seed`.
//
// # Safety
// `path` is null, which counts as empty, or points to `count` words.
struct ss_random ss_random_derive(uint64_t seed, const uint64_t *path, size_t count);

// An independent generator for each `id`, derived from the present state. No draws.
struct ss_random ss_random_substream(struct ss_random random, uint64_t id);

// 32 random bits. One draw.
uint32_t ss_random_next_u32(struct ss_random *random);

// An integer from 0 up to but excluding `count`, or 0 if that is. One draw.
uint32_t ss_random_below(struct ss_random *random, uint32_t count);

// An integer from `low` to `high`, both included, in either order. One draw.
int32_t ss_random_range(struct ss_random *random, int32_t low, int32_t high);

// A scalar from the lower of `a` and `b` up to but excluding the higher. Two draws.
int64_t ss_random_fixed_range(struct ss_random *random, int64_t a, int64_t b);

// True with this probability, a scalar. One draw.
bool ss_random_chance(struct ss_random *random, int64_t probability);

// An index, with a chance in proportion to its weight, or `count` if there is none. Two draws.
//
// # Safety
// `weights` is null, which counts as all zero, or points to `count` weights.
size_t ss_random_pick_weighted(struct ss_random *random, const uint32_t *weights, size_t count);

// Moves `wanted` different items, or all if there are fewer, to the front in random order and
// returns how many. One draw for each. Asking for all of them shuffles.
//
// # Safety
// `items` is null, which counts as none, or points to `count` items of `item_size` bytes.
size_t ss_random_pick_n(struct ss_random *random,
                        void *items,
                        size_t count,
                        size_t item_size,
                        size_t wanted);

// A point spread evenly over the box from `low` to `high`. Four draws.
struct ss_vector2 ss_random_point_in_box2(struct ss_random *random,
                                          struct ss_vector2 low,
                                          struct ss_vector2 high);

// A point spread evenly through the box from `low` to `high`. Six draws.
struct ss_vector ss_random_point_in_box3(struct ss_random *random,
                                         struct ss_vector low,
                                         struct ss_vector high);

// A point spread evenly over a circle. Two draws.
struct ss_vector2 ss_random_point_in_circle(struct ss_random *random,
                                            struct ss_vector2 center,
                                            int64_t radius);

// A unit vector in the plane. One draw.
struct ss_vector2 ss_random_direction2(struct ss_random *random);

// A unit vector spread evenly over the sphere. Two draws.
struct ss_vector ss_random_direction(struct ss_random *random);

#ifdef __cplusplus
}  // extern "C"
#endif  // __cplusplus

#endif  /* SAMESTEP_H */
