// The records of `physics`. Generated from modules/: change them there, then run
// SAMESTEP_BLESS=1 cargo test --workspace --test header
// clang-format off
//
// For each struct `NAME`, `NAME_default()` gives its default value, and `NAME_descriptor()` its
// `ss_type`. A tag has only the descriptor. A later version may add fields to the end of a struct,
// and then refuses the old one. A field that is marked `fixed` holds a 32.32 number.
#ifndef SAMESTEP_PHYSICS_H
#define SAMESTEP_PHYSICS_H

#include "../samestep.h"

// What moves a body.
typedef uint8_t ss_physics_body_kind;
// Gravity, forces, contacts and joints move it.
#define SS_PHYSICS_BODY_KIND_DYNAMIC 0
// Only its own velocity moves it. It pushes dynamic bodies, and nothing pushes it.
#define SS_PHYSICS_BODY_KIND_KINEMATIC 1
// It stays where it is put, as a collider without a body does.
#define SS_PHYSICS_BODY_KIND_FIXED 2

// Makes an entity move. Its collider's shape determines its inertia.
typedef struct ss_physics_body {
    // The velocity of its centre of mass, in metres per second.
    ss_vector velocity;
    // The angular velocity about the world's axes, in radians per second.
    ss_vector angular_velocity;
    // A force in newtons, at its centre of mass. It acts for one tick and is then cleared.
    ss_vector force;
    // A torque in newton metres. It acts for one tick and is then cleared.
    ss_vector torque;
    // In kilograms, from 0.001 to 1,000,000.
    int64_t /* fixed */ mass;
    // The factor by which gravity is multiplied for this body.
    int64_t /* fixed */ gravity_scale;
    // Its speed falls by a factor of e in 1 / `linear_damping` seconds.
    int64_t /* fixed */ linear_damping;
    // The same for its angular velocity.
    int64_t /* fixed */ angular_damping;
    // What moves it.
    ss_physics_body_kind kind;
    // Whether it cannot move along the world's X, Y and Z.
    bool lock_position[3];
    // Whether it cannot turn about the world's X, Y and Z.
    bool lock_rotation[3];
    // Whether it falls asleep when it has come to rest.
    bool can_sleep;
} ss_physics_body;

static inline const ss_type* ss_physics_body_descriptor(void) {
    static const ss_physics_body initial = {{0, 0, 0}, {0, 0, 0}, {0, 0, 0}, {0, 0, 0},
        SS_FIXED_ONE, SS_FIXED_ONE, 0, 0, 0, {false}, {false}, true};
    static const ss_field fields[] = {
        SS_FIELD(ss_physics_body, velocity, "{x: fixed, y: fixed, z: fixed}"),
        SS_FIELD(ss_physics_body, angular_velocity, "{x: fixed, y: fixed, z: fixed}"),
        SS_FIELD(ss_physics_body, force, "{x: fixed, y: fixed, z: fixed}"),
        SS_FIELD(ss_physics_body, torque, "{x: fixed, y: fixed, z: fixed}"),
        SS_FIELD(ss_physics_body, mass, "fixed"),
        SS_FIELD(ss_physics_body, gravity_scale, "fixed"),
        SS_FIELD(ss_physics_body, linear_damping, "fixed"),
        SS_FIELD(ss_physics_body, angular_damping, "fixed"),
        SS_FIELD(ss_physics_body, kind, "enum u8(dynamic=0, kinematic=1, fixed=2)"),
        SS_FIELD(ss_physics_body, lock_position, "[bool; 3]"),
        SS_FIELD(ss_physics_body, lock_rotation, "[bool; 3]"),
        SS_FIELD(ss_physics_body, can_sleep, "bool"),
    };
    static const ss_type type = {"sim.physics.body", SS_KEY_WITH_FIELDS, sizeof initial, fields,
        12, &initial};
    return &type;
}

static inline ss_physics_body ss_physics_body_default(void) {
    return *(const ss_physics_body*)ss_physics_body_descriptor()->initial;
}

// Makes an entity with a collider walk, fall and jump. The game writes `walk` and `jump`.
typedef struct ss_physics_character {
    // The velocity that it tries to reach, in metres a second. The part along `up` is ignored.
    ss_vector walk;
    // The upward speed of a jump, used if it is on the ground. It is cleared on each tick.
    int64_t /* fixed */ jump;
    // Its own velocity, without `ground_velocity`. Add to it to knock the character back.
    ss_vector velocity;
    // Its up direction. Zero means opposite to gravity.
    ss_vector up;
    // How fast its velocity approaches `walk` on the ground, in m/s².
    int64_t /* fixed */ acceleration;
    // The same in the air.
    int64_t /* fixed */ air_acceleration;
    // The factor by which gravity is multiplied for this character.
    int64_t /* fixed */ gravity_scale;
    // The fastest that it falls, in metres a second.
    int64_t /* fixed */ max_fall_speed;
    // The steepest ground that it stands on, in radians. The default is about 50°.
    int64_t /* fixed */ max_slope;
    // The highest step that it walks up, in metres.
    int64_t /* fixed */ step_height;
    // It stays on ground that drops by no more than this, in metres.
    int64_t /* fixed */ snap_distance;
    // In kilograms. It weighs on the body under it, and does not step onto lighter ones.
    int64_t /* fixed */ mass;
    // The greatest force with which it pushes a dynamic body, in newtons.
    int64_t /* fixed */ push_force;
    // Output: the normal of the ground that it stands on, or zero.
    ss_vector ground_normal;
    // Output: the velocity of the ground under it. In the air, the part of that velocity that
    // it has kept.
    ss_vector ground_velocity;
    // Output: the normal of `wall`, or zero.
    ss_vector wall_normal;
    // Output: what it stands on, or null.
    ss_entity ground;
    // Output: what stood in its way on the last tick, or null.
    ss_entity wall;
    // Output: for how many ticks it has been off the ground.
    uint32_t air_ticks;
    // Whether it cannot move along the world's X, Y and Z.
    bool lock_position[3];
    // Output: whether something has moved into it, and it has no room to give way.
    bool is_squeezed;
} ss_physics_character;

static inline const ss_type* ss_physics_character_descriptor(void) {
    static const ss_physics_character initial = {{0, 0, 0}, 0, {0, 0, 0}, {0, 0, 0}, 257698037760,
        64424509440, SS_FIXED_ONE, 236223201280, 3758096384, 1503238554, 1717986918, 343597383680,
        3435973836800, {0, 0, 0}, {0, 0, 0}, {0, 0, 0}, {0, 0}, {0, 0}, 0, {false}, false};
    static const ss_field fields[] = {
        SS_FIELD(ss_physics_character, walk, "{x: fixed, y: fixed, z: fixed}"),
        SS_FIELD(ss_physics_character, jump, "fixed"),
        SS_FIELD(ss_physics_character, velocity, "{x: fixed, y: fixed, z: fixed}"),
        SS_FIELD(ss_physics_character, up, "{x: fixed, y: fixed, z: fixed}"),
        SS_FIELD(ss_physics_character, acceleration, "fixed"),
        SS_FIELD(ss_physics_character, air_acceleration, "fixed"),
        SS_FIELD(ss_physics_character, gravity_scale, "fixed"),
        SS_FIELD(ss_physics_character, max_fall_speed, "fixed"),
        SS_FIELD(ss_physics_character, max_slope, "fixed"),
        SS_FIELD(ss_physics_character, step_height, "fixed"),
        SS_FIELD(ss_physics_character, snap_distance, "fixed"),
        SS_FIELD(ss_physics_character, mass, "fixed"),
        SS_FIELD(ss_physics_character, push_force, "fixed"),
        SS_FIELD(ss_physics_character, ground_normal, "{x: fixed, y: fixed, z: fixed}"),
        SS_FIELD(ss_physics_character, ground_velocity, "{x: fixed, y: fixed, z: fixed}"),
        SS_FIELD(ss_physics_character, wall_normal, "{x: fixed, y: fixed, z: fixed}"),
        SS_FIELD(ss_physics_character, ground, "handle"),
        SS_FIELD(ss_physics_character, wall, "handle"),
        SS_FIELD(ss_physics_character, air_ticks, "u32"),
        SS_FIELD(ss_physics_character, lock_position, "[bool; 3]"),
        SS_FIELD(ss_physics_character, is_squeezed, "bool"),
    };
    static const ss_type type = {"sim.physics.character", SS_KEY_WITH_FIELDS, sizeof initial,
        fields, 21, &initial};
    return &type;
}

static inline ss_physics_character ss_physics_character_default(void) {
    return *(const ss_physics_character*)ss_physics_character_descriptor()->initial;
}

// What a `Shape` is.
typedef uint32_t ss_physics_shape_kind;
// A ball.
#define SS_PHYSICS_SHAPE_KIND_SPHERE 0
// A cylinder along Z with round ends.
#define SS_PHYSICS_SHAPE_KIND_CAPSULE 1
// A box.
#define SS_PHYSICS_SHAPE_KIND_BOX 2
// The convex hull of some points.
#define SS_PHYSICS_SHAPE_KIND_HULL 3
// Several convex shapes that move as one.
#define SS_PHYSICS_SHAPE_KIND_COMPOUND 4
// Triangles, which are solid from both sides and enclose nothing.
#define SS_PHYSICS_SHAPE_KIND_MESH 5
// A grid of heights, which acts as a mesh does.
#define SS_PHYSICS_SHAPE_KIND_HEIGHT_FIELD 6

// A shape around its own origin. `Level` makes the kinds that need more
// numbers than fit here.
struct ss_physics_shape {
    // Half of each side of a box. For a capsule, `z` is half the length of the straight part.
    ss_vector half_size;
    // The radius of a sphere or a capsule.
    int64_t /* fixed */ radius;
    // What it is.
    ss_physics_shape_kind kind;
    // For the kinds that the level holds, which of its shapes this is.
    uint32_t index;
};

static inline ss_physics_shape ss_physics_shape_default(void) {
    static const ss_physics_shape initial = {{0, 0, 0}, 2147483648, 0, 0};
    return initial;
}

// Gives an entity a shape, at the position and rotation of its transform. The scale is ignored.
typedef struct ss_physics_collider {
    // Its shape and size.
    ss_physics_shape shape;
    // From 0 to 10. A contact uses the geometric mean of its two colliders' values.
    int64_t /* fixed */ friction;
    // The share of speed that a bounce keeps, from 0 to 1. A contact uses the higher value.
    int64_t /* fixed */ restitution;
    // A bit for each layer that it is in.
    uint32_t layers;
    // The layers that it collides with. Two colliders collide only if each has one of the
    // other's layers here.
    uint32_t collides_with;
    // A sensor stops nothing, and reports what enters and leaves it.
    bool is_sensor;
    // Whether it gets an event when a contact begins or ends.
    bool reports_contacts;
    // Always zero.
    uint8_t spare[6];
} ss_physics_collider;

static inline const ss_type* ss_physics_collider_descriptor(void) {
    static const ss_physics_collider initial = {{{0, 0, 0}, 2147483648, 0, 0}, 2576980378, 0, 1,
        0xffffffff, false, true, {0}};
    static const ss_field fields[] = {
        SS_FIELD(ss_physics_collider, shape, "{half_size: {x: fixed, y: fixed, z: fixed}, radius: fixed, kind: enum u32(sphere=0, capsule=1, box=2, hull=3, compound=4, mesh=5, height_field=6), index: u32}"),
        SS_FIELD(ss_physics_collider, friction, "fixed"),
        SS_FIELD(ss_physics_collider, restitution, "fixed"),
        SS_FIELD(ss_physics_collider, layers, "u32"),
        SS_FIELD(ss_physics_collider, collides_with, "u32"),
        SS_FIELD(ss_physics_collider, is_sensor, "bool"),
        SS_FIELD(ss_physics_collider, reports_contacts, "bool"),
        SS_FIELD(ss_physics_collider, spare, "[u8; 6]"),
    };
    static const ss_type type = {"sim.physics.collider", SS_KEY_WITH_FIELDS, sizeof initial,
        fields, 8, &initial};
    return &type;
}

static inline ss_physics_collider ss_physics_collider_default(void) {
    return *(const ss_physics_collider*)ss_physics_collider_descriptor()->initial;
}

// Where a shape is.
struct ss_physics_placement {
    // Where its origin is.
    ss_vector position;
    // Its rotation about its origin.
    ss_quaternion rotation;
};

static inline ss_physics_placement ss_physics_placement_default(void) {
    static const ss_physics_placement initial = {{0, 0, 0}, {0, 0, 0, SS_FIXED_ONE}};
    return initial;
}

// A part of a compound.
struct ss_physics_compound_part {
    // A sphere, a capsule, a box, or a hull that comes earlier in the level.
    ss_physics_shape shape;
    // Where it is in the compound's own space.
    ss_physics_placement placement;
};

static inline const ss_type* ss_physics_compound_part_descriptor(void) {
    static const ss_physics_compound_part initial = {{{0, 0, 0}, 2147483648, 0, 0}, {{0, 0, 0}, {0,
        0, 0, SS_FIXED_ONE}}};
    static const ss_field fields[] = {
        SS_FIELD(ss_physics_compound_part, shape, "{half_size: {x: fixed, y: fixed, z: fixed}, radius: fixed, kind: enum u32(sphere=0, capsule=1, box=2, hull=3, compound=4, mesh=5, height_field=6), index: u32}"),
        SS_FIELD(ss_physics_compound_part, placement, "{position: {x: fixed, y: fixed, z: fixed}, rotation: {x: fixed, y: fixed, z: fixed, w: fixed}}"),
    };
    static const ss_type type = {"sim.physics.compound_part", SS_KEY_WITH_FIELDS, sizeof initial,
        fields, 2, &initial};
    return &type;
}

static inline ss_physics_compound_part ss_physics_compound_part_default(void) {
    return *(const ss_physics_compound_part*)ss_physics_compound_part_descriptor()->initial;
}

// A collider has begun to touch another. Each of the two is the subject of one such event.
typedef struct ss_physics_contact_began {
    // What it touches.
    ss_entity other;
    // The point of contact, in world space.
    ss_vector point;
    // The direction in which `other` pushes it.
    ss_vector normal;
    // How fast the two were closing, in metres a second.
    int64_t /* fixed */ speed;
} ss_physics_contact_began;

static inline const ss_type* ss_physics_contact_began_descriptor(void) {
    static const ss_physics_contact_began initial = {{0, 0}, {0, 0, 0}, {0, 0, 0}, 0};
    static const ss_field fields[] = {
        SS_FIELD(ss_physics_contact_began, other, "handle"),
        SS_FIELD(ss_physics_contact_began, point, "{x: fixed, y: fixed, z: fixed}"),
        SS_FIELD(ss_physics_contact_began, normal, "{x: fixed, y: fixed, z: fixed}"),
        SS_FIELD(ss_physics_contact_began, speed, "fixed"),
    };
    static const ss_type type = {"sim.physics.contact_began", SS_KEY_WITH_FIELDS, sizeof initial,
        fields, 4, &initial};
    return &type;
}

static inline ss_physics_contact_began ss_physics_contact_began_default(void) {
    return *(const ss_physics_contact_began*)ss_physics_contact_began_descriptor()->initial;
}

// A collider no longer touches another, or the other is gone.
typedef struct ss_physics_contact_ended {
    // What it touched.
    ss_entity other;
} ss_physics_contact_ended;

static inline const ss_type* ss_physics_contact_ended_descriptor(void) {
    static const ss_physics_contact_ended initial = {{0, 0}};
    static const ss_field fields[] = {
        SS_FIELD(ss_physics_contact_ended, other, "handle"),
    };
    static const ss_type type = {"sim.physics.contact_ended", SS_KEY_WITH_FIELDS, sizeof initial,
        fields, 1, &initial};
    return &type;
}

static inline ss_physics_contact_ended ss_physics_contact_ended_default(void) {
    return *(const ss_physics_contact_ended*)ss_physics_contact_ended_descriptor()->initial;
}

// Which colliders a query finds. By default it finds all but sensors.
typedef struct ss_physics_filter {
    // An entity to leave out, such as the one that asks.
    ss_entity ignore;
    // It finds the colliders that are in any of these layers.
    uint32_t layers;
    // Whether it finds sensors too.
    bool finds_sensors;
    // Always zero.
    uint8_t spare[3];
} ss_physics_filter;

static inline ss_physics_filter ss_physics_filter_default(void) {
    static const ss_physics_filter initial = {{0, 0}, 0xffffffff, false, {0}};
    return initial;
}

// A collider that a query has found.
struct ss_physics_hit {
    // The point on the collider's surface. For a ray that starts inside, it is the start.
    ss_vector point;
    // The unit normal, pointing out of the collider.
    ss_vector normal;
    // For a cast, how far the ray or the shape had gone.
    int64_t /* fixed */ distance;
    // For an overlap, how far the shape must move along the normal to be clear of that part.
    int64_t /* fixed */ depth;
    // Whose collider it is.
    ss_entity entity;
    // Which triangle of a mesh or a height field, or which part of a compound. Otherwise 0.
    uint32_t part;
    // Always zero.
    uint32_t spare;
};

static inline ss_physics_hit ss_physics_hit_default(void) {
    static const ss_physics_hit initial = {{0, 0, 0}, {0, 0, 0}, 0, 0, {0, 0}, 0, 0};
    return initial;
}

// The kind of a joint, by the motion that it leaves free. Its limits, spring and motor act on
// that motion.
typedef uint8_t ss_physics_joint_kind;
// No motion is free. A spring makes the whole joint soft.
#define SS_PHYSICS_JOINT_KIND_FIXED 0
// All rotation is free. The limits are on the twist about the axis, and `max_swing` bounds
// the rest.
#define SS_PHYSICS_JOINT_KIND_BALL 1
// Rotation about the axis is free.
#define SS_PHYSICS_JOINT_KIND_HINGE 2
// Travel along the axis is free.
#define SS_PHYSICS_JOINT_KIND_SLIDER 3
// Everything is free but the distance between the anchors, which is `target`. With limits,
// a spring or a motor, those decide the distance instead.
#define SS_PHYSICS_JOINT_KIND_DISTANCE 4

// Joins two bodies. Any entity can hold it, and it does nothing while either body is missing.
//
// Its angle or travel is that of `b` as seen from `a`, in radians or metres.
typedef struct ss_physics_joint {
    // The first body, or null for the world.
    ss_entity a;
    // The second body, or null for the world.
    ss_entity b;
    // The anchor on `a`, in the axes of `a` and relative to its position.
    ss_vector anchor_a;
    // The anchor on `b`, in the same way.
    ss_vector anchor_b;
    // The joint's axes in those of `a`. X is the axis of a hinge, a slider or a twist.
    ss_quaternion frame_a;
    // The joint's axes in those of `b`. The angle is zero where the two frames agree.
    ss_quaternion frame_b;
    // The lowest angle, travel or distance, if it has limits.
    int64_t /* fixed */ min;
    // The highest angle, travel or distance, if it has limits.
    int64_t /* fixed */ max;
    // How far a ball joint's two axes may part, in radians. Zero is no limit.
    int64_t /* fixed */ max_swing;
    // The angle, travel or distance at which the spring rests.
    int64_t /* fixed */ target;
    // The spring's frequency. Zero is no spring.
    int64_t /* fixed */ spring_hertz;
    // The spring's damping ratio: 0 is undamped, and 1 is critically damped.
    int64_t /* fixed */ spring_damping;
    // The motor's target speed, in radians or metres per second.
    int64_t /* fixed */ motor_speed;
    // The motor's greatest torque or force, in newton metres or newtons. Zero is no motor.
    int64_t /* fixed */ motor_force;
    // What it leaves free.
    ss_physics_joint_kind kind;
    // Whether `min` and `max` apply.
    bool has_limits;
    // Whether its two bodies collide with each other.
    bool bodies_collide;
    // Always zero.
    uint8_t spare[5];
} ss_physics_joint;

static inline const ss_type* ss_physics_joint_descriptor(void) {
    static const ss_physics_joint initial = {{0, 0}, {0, 0}, {0, 0, 0}, {0, 0, 0}, {0, 0, 0,
        SS_FIXED_ONE}, {0, 0, 0, SS_FIXED_ONE}, 0, 0, 0, 0, 0, SS_FIXED_ONE, 0, 0, 0, false, false,
        {0}};
    static const ss_field fields[] = {
        SS_FIELD(ss_physics_joint, a, "handle"),
        SS_FIELD(ss_physics_joint, b, "handle"),
        SS_FIELD(ss_physics_joint, anchor_a, "{x: fixed, y: fixed, z: fixed}"),
        SS_FIELD(ss_physics_joint, anchor_b, "{x: fixed, y: fixed, z: fixed}"),
        SS_FIELD(ss_physics_joint, frame_a, "{x: fixed, y: fixed, z: fixed, w: fixed}"),
        SS_FIELD(ss_physics_joint, frame_b, "{x: fixed, y: fixed, z: fixed, w: fixed}"),
        SS_FIELD(ss_physics_joint, min, "fixed"),
        SS_FIELD(ss_physics_joint, max, "fixed"),
        SS_FIELD(ss_physics_joint, max_swing, "fixed"),
        SS_FIELD(ss_physics_joint, target, "fixed"),
        SS_FIELD(ss_physics_joint, spring_hertz, "fixed"),
        SS_FIELD(ss_physics_joint, spring_damping, "fixed"),
        SS_FIELD(ss_physics_joint, motor_speed, "fixed"),
        SS_FIELD(ss_physics_joint, motor_force, "fixed"),
        SS_FIELD(ss_physics_joint, kind, "enum u8(fixed=0, ball=1, hinge=2, slider=3, distance=4)"),
        SS_FIELD(ss_physics_joint, has_limits, "bool"),
        SS_FIELD(ss_physics_joint, bodies_collide, "bool"),
        SS_FIELD(ss_physics_joint, spare, "[u8; 5]"),
    };
    static const ss_type type = {"sim.physics.joint", SS_KEY_WITH_FIELDS, sizeof initial, fields,
        18, &initial};
    return &type;
}

static inline ss_physics_joint ss_physics_joint_default(void) {
    return *(const ss_physics_joint*)ss_physics_joint_descriptor()->initial;
}

// The event for a character that has landed. The character is its subject.
typedef struct ss_physics_landed {
    // What it stands on now.
    ss_entity ground;
    // How fast it was falling towards that, in metres a second.
    int64_t /* fixed */ speed;
} ss_physics_landed;

static inline const ss_type* ss_physics_landed_descriptor(void) {
    static const ss_physics_landed initial = {{0, 0}, 0};
    static const ss_field fields[] = {
        SS_FIELD(ss_physics_landed, ground, "handle"),
        SS_FIELD(ss_physics_landed, speed, "fixed"),
    };
    static const ss_type type = {"sim.physics.landed", SS_KEY_WITH_FIELDS, sizeof initial, fields,
        2, &initial};
    return &type;
}

static inline ss_physics_landed ss_physics_landed_default(void) {
    return *(const ss_physics_landed*)ss_physics_landed_descriptor()->initial;
}

// A point of a height field. X varies fastest.
typedef struct ss_physics_level_height {
    // Its Z, or `HOLE`.
    int64_t /* fixed */ height;
} ss_physics_level_height;

static inline const ss_type* ss_physics_level_height_descriptor(void) {
    static const ss_physics_level_height initial = {0};
    static const ss_field fields[] = {
        SS_FIELD(ss_physics_level_height, height, "fixed"),
    };
    static const ss_type type = {"sim.physics.level_height", SS_KEY_WITH_FIELDS, sizeof initial,
        fields, 1, &initial};
    return &type;
}

static inline ss_physics_level_height ss_physics_level_height_default(void) {
    return *(const ss_physics_level_height*)ss_physics_level_height_descriptor()->initial;
}

// A point of a hull or a mesh.
typedef struct ss_physics_level_point {
    // In the shape's own space.
    ss_vector at;
} ss_physics_level_point;

static inline const ss_type* ss_physics_level_point_descriptor(void) {
    static const ss_physics_level_point initial = {{0, 0, 0}};
    static const ss_field fields[] = {
        SS_FIELD(ss_physics_level_point, at, "{x: fixed, y: fixed, z: fixed}"),
    };
    static const ss_type type = {"sim.physics.level_point", SS_KEY_WITH_FIELDS, sizeof initial,
        fields, 1, &initial};
    return &type;
}

static inline ss_physics_level_point ss_physics_level_point_default(void) {
    return *(const ss_physics_level_point*)ss_physics_level_point_descriptor()->initial;
}

// One of the level's shapes. Its counts say how many of the next rows of each other set-up
// part belong to it.
typedef struct ss_physics_level_shape {
    // For a height field, the distance between its points along X and Y.
    ss_vector2 cell;
    // The key of its name, or zero.
    uint64_t name;
    // A hull, a compound, a mesh or a height field.
    ss_physics_shape_kind kind;
    // For a hull or a mesh, how many rows of `LevelPoint` it has.
    uint32_t points;
    // For a mesh, how many rows of `LevelTriangle` it has.
    uint32_t triangles;
    // For a compound, how many rows of `CompoundPart` it has.
    uint32_t parts;
    // For a height field, how many rows of `LevelHeight` it has.
    uint32_t heights;
    // For a height field, how many points it has along X.
    uint32_t columns;
} ss_physics_level_shape;

static inline const ss_type* ss_physics_level_shape_descriptor(void) {
    static const ss_physics_level_shape initial = {{0, 0}, 0, 3, 0, 0, 0, 0, 0};
    static const ss_field fields[] = {
        SS_FIELD(ss_physics_level_shape, cell, "{x: fixed, y: fixed}"),
        SS_FIELD(ss_physics_level_shape, name, "u64"),
        SS_FIELD(ss_physics_level_shape, kind, "enum u32(sphere=0, capsule=1, box=2, hull=3, compound=4, mesh=5, height_field=6)"),
        SS_FIELD(ss_physics_level_shape, points, "u32"),
        SS_FIELD(ss_physics_level_shape, triangles, "u32"),
        SS_FIELD(ss_physics_level_shape, parts, "u32"),
        SS_FIELD(ss_physics_level_shape, heights, "u32"),
        SS_FIELD(ss_physics_level_shape, columns, "u32"),
    };
    static const ss_type type = {"sim.physics.level_shape", SS_KEY_WITH_FIELDS, sizeof initial,
        fields, 8, &initial};
    return &type;
}

static inline ss_physics_level_shape ss_physics_level_shape_default(void) {
    return *(const ss_physics_level_shape*)ss_physics_level_shape_descriptor()->initial;
}

// A triangle of a mesh.
typedef struct ss_physics_level_triangle {
    // Three of that mesh's points, counted from 0, in either order.
    uint32_t corners[3];
} ss_physics_level_triangle;

static inline const ss_type* ss_physics_level_triangle_descriptor(void) {
    static const ss_physics_level_triangle initial = {{0}};
    static const ss_field fields[] = {
        SS_FIELD(ss_physics_level_triangle, corners, "[u32; 3]"),
    };
    static const ss_type type = {"sim.physics.level_triangle", SS_KEY_WITH_FIELDS, sizeof initial,
        fields, 1, &initial};
    return &type;
}

static inline ss_physics_level_triangle ss_physics_level_triangle_default(void) {
    return *(const ss_physics_level_triangle*)ss_physics_level_triangle_descriptor()->initial;
}

// A kind of value that has a range.
typedef uint32_t ss_physics_limit;
// The collider's shape, or its size.
#define SS_PHYSICS_LIMIT_SHAPE 0
// The body's mass.
#define SS_PHYSICS_LIMIT_MASS 1
// The position, or the lack of a transform.
#define SS_PHYSICS_LIMIT_POSITION 2
// Friction or restitution.
#define SS_PHYSICS_LIMIT_MATERIAL 3
// The velocity or the angular velocity.
#define SS_PHYSICS_LIMIT_SPEED 4
// The body's kind, damping or gravity scale.
#define SS_PHYSICS_LIMIT_BODY 5
// A field of a joint.
#define SS_PHYSICS_LIMIT_JOINT 6
// A field of a character.
#define SS_PHYSICS_LIMIT_CHARACTER 7

// The mass properties of a shape of uniform density. They are all zero for a mesh or a height
// field.
struct ss_physics_mass_properties {
    // In cubic metres.
    int64_t /* fixed */ volume;
    // The centre of mass, in the shape's own space.
    ss_vector center;
    // The rows of the inertia tensor about `center` for each kilogram, in square metres.
    ss_vector inertia[3];
};

static inline ss_physics_mass_properties ss_physics_mass_properties_default(void) {
    static const ss_physics_mass_properties initial = {0, {0, 0, 0}, {{0, 0, 0}}};
    return initial;
}

// A value of the subject is out of range. Physics ignores the entity until it is changed. If
// it is only too fast, it is slowed to the limit instead.
typedef struct ss_physics_out_of_range {
    // Which value.
    ss_physics_limit limit;
} ss_physics_out_of_range;

static inline const ss_type* ss_physics_out_of_range_descriptor(void) {
    static const ss_physics_out_of_range initial = {0};
    static const ss_field fields[] = {
        SS_FIELD(ss_physics_out_of_range, limit, "enum u32(shape=0, mass=1, position=2, material=3, speed=4, body=5, joint=6, character=7)"),
    };
    static const ss_type type = {"sim.physics.out_of_range", SS_KEY_WITH_FIELDS, sizeof initial,
        fields, 1, &initial};
    return &type;
}

static inline ss_physics_out_of_range ss_physics_out_of_range_default(void) {
    return *(const ss_physics_out_of_range*)ss_physics_out_of_range_descriptor()->initial;
}

// A shape to compare with the colliders around it.
struct ss_physics_overlap {
    // The shape to test.
    ss_physics_shape shape;
    // Where it is.
    ss_physics_placement at;
    // What it can touch.
    ss_physics_filter filter;
};

static inline ss_physics_overlap ss_physics_overlap_default(void) {
    static const ss_physics_overlap initial = {{{0, 0, 0}, 2147483648, 0, 0}, {{0, 0, 0}, {0, 0, 0,
        SS_FIXED_ONE}}, {{0, 0}, 0xffffffff, false, {0}}};
    return initial;
}

// A line to follow until it meets a collider.
struct ss_physics_ray {
    // Where it starts.
    ss_vector start;
    // The direction, of any length. A zero direction hits nothing.
    ss_vector direction;
    // How far it goes, in metres, up to `MAX_CAST_DISTANCE`.
    int64_t /* fixed */ distance;
    // The colliders that it can hit.
    ss_physics_filter filter;
};

static inline ss_physics_ray ss_physics_ray_default(void) {
    static const ss_physics_ray initial = {{0, 0, 0}, {0, 0, 0}, 562949953421312, {{0, 0},
        0xffffffff, false, {0}}};
    return initial;
}

// A collider has entered the sensor that is the subject.
typedef struct ss_physics_sensor_entered {
    // What has entered.
    ss_entity other;
} ss_physics_sensor_entered;

static inline const ss_type* ss_physics_sensor_entered_descriptor(void) {
    static const ss_physics_sensor_entered initial = {{0, 0}};
    static const ss_field fields[] = {
        SS_FIELD(ss_physics_sensor_entered, other, "handle"),
    };
    static const ss_type type = {"sim.physics.sensor_entered", SS_KEY_WITH_FIELDS, sizeof initial,
        fields, 1, &initial};
    return &type;
}

static inline ss_physics_sensor_entered ss_physics_sensor_entered_default(void) {
    return *(const ss_physics_sensor_entered*)ss_physics_sensor_entered_descriptor()->initial;
}

// A collider has left the sensor that is the subject, or is gone.
typedef struct ss_physics_sensor_left {
    // What has left.
    ss_entity other;
} ss_physics_sensor_left;

static inline const ss_type* ss_physics_sensor_left_descriptor(void) {
    static const ss_physics_sensor_left initial = {{0, 0}};
    static const ss_field fields[] = {
        SS_FIELD(ss_physics_sensor_left, other, "handle"),
    };
    static const ss_type type = {"sim.physics.sensor_left", SS_KEY_WITH_FIELDS, sizeof initial,
        fields, 1, &initial};
    return &type;
}

static inline ss_physics_sensor_left ss_physics_sensor_left_default(void) {
    return *(const ss_physics_sensor_left*)ss_physics_sensor_left_descriptor()->initial;
}

// A shape to move until it meets a collider.
struct ss_physics_shape_cast {
    // What moves.
    ss_physics_shape shape;
    // Where it starts.
    ss_physics_placement start;
    // The direction, of any length. A zero direction hits nothing.
    ss_vector direction;
    // How far it goes, in metres, up to `MAX_CAST_DISTANCE`.
    int64_t /* fixed */ distance;
    // The colliders that it can hit.
    ss_physics_filter filter;
};

static inline ss_physics_shape_cast ss_physics_shape_cast_default(void) {
    static const ss_physics_shape_cast initial = {{{0, 0, 0}, 2147483648, 0, 0}, {{0, 0, 0}, {0, 0,
        0, SS_FIXED_ONE}}, {0, 0, 0}, 562949953421312, {{0, 0}, 0xffffffff, false, {0}}};
    return initial;
}

// A row of the set-up that becomes an entity. Entities are made in the order of the rows.
typedef struct ss_physics_starting_body {
    // Where it is.
    ss_transform transform;
    // Its shape and material.
    ss_physics_collider collider;
    // How it moves. A static one gets no such component.
    ss_physics_body body;
    // The key of its name in a scenario, or zero.
    uint64_t name;
    // Its owner, or zero for nobody.
    uint64_t player;
} ss_physics_starting_body;

static inline const ss_type* ss_physics_starting_body_descriptor(void) {
    static const ss_physics_starting_body initial = {{{0, 0, 0}, {0, 0, 0, SS_FIXED_ONE},
        {SS_FIXED_ONE, SS_FIXED_ONE, SS_FIXED_ONE}}, {{{0, 0, 0}, 2147483648, 0, 0}, 2576980378, 0,
        1, 0xffffffff, false, true, {0}}, {{0, 0, 0}, {0, 0, 0}, {0, 0, 0}, {0, 0, 0},
        SS_FIXED_ONE, SS_FIXED_ONE, 0, 0, 0, {false}, {false}, true}, 0, 0};
    static const ss_field fields[] = {
        SS_FIELD(ss_physics_starting_body, transform, "{position: {x: fixed, y: fixed, z: fixed}, rotation: {x: fixed, y: fixed, z: fixed, w: fixed}, scale: {x: fixed, y: fixed, z: fixed}}"),
        SS_FIELD(ss_physics_starting_body, collider, "{shape: {half_size: {x: fixed, y: fixed, z: fixed}, radius: fixed, kind: enum u32(sphere=0, capsule=1, box=2, hull=3, compound=4, mesh=5, height_field=6), index: u32}, friction: fixed, restitution: fixed, layers: u32, collides_with: u32, is_sensor: bool, reports_contacts: bool, spare: [u8; 6]}"),
        SS_FIELD(ss_physics_starting_body, body, "{velocity: {x: fixed, y: fixed, z: fixed}, angular_velocity: {x: fixed, y: fixed, z: fixed}, force: {x: fixed, y: fixed, z: fixed}, torque: {x: fixed, y: fixed, z: fixed}, mass: fixed, gravity_scale: fixed, linear_damping: fixed, angular_damping: fixed, kind: enum u8(dynamic=0, kinematic=1, fixed=2), lock_position: [bool; 3], lock_rotation: [bool; 3], can_sleep: bool}"),
        SS_FIELD(ss_physics_starting_body, name, "u64"),
        SS_FIELD(ss_physics_starting_body, player, "u64"),
    };
    static const ss_type type = {"sim.physics.starting_body", SS_KEY_WITH_FIELDS, sizeof initial,
        fields, 5, &initial};
    return &type;
}

static inline ss_physics_starting_body ss_physics_starting_body_default(void) {
    return *(const ss_physics_starting_body*)ss_physics_starting_body_descriptor()->initial;
}

// A row of the set-up that becomes a character, after the starting bodies and joints.
typedef struct ss_physics_starting_character {
    // Where it is.
    ss_transform transform;
    // Its shape and layers.
    ss_physics_collider collider;
    // How it moves.
    ss_physics_character character;
    // Its owner, or zero for nobody.
    uint64_t player;
} ss_physics_starting_character;

static inline const ss_type* ss_physics_starting_character_descriptor(void) {
    static const ss_physics_starting_character initial = {{{0, 0, 0}, {0, 0, 0, SS_FIXED_ONE},
        {SS_FIXED_ONE, SS_FIXED_ONE, SS_FIXED_ONE}}, {{{0, 0, 0}, 2147483648, 0, 0}, 2576980378, 0,
        1, 0xffffffff, false, true, {0}}, {{0, 0, 0}, 0, {0, 0, 0}, {0, 0, 0}, 257698037760,
        64424509440, SS_FIXED_ONE, 236223201280, 3758096384, 1503238554, 1717986918, 343597383680,
        3435973836800, {0, 0, 0}, {0, 0, 0}, {0, 0, 0}, {0, 0}, {0, 0}, 0, {false}, false}, 0};
    static const ss_field fields[] = {
        SS_FIELD(ss_physics_starting_character, transform, "{position: {x: fixed, y: fixed, z: fixed}, rotation: {x: fixed, y: fixed, z: fixed, w: fixed}, scale: {x: fixed, y: fixed, z: fixed}}"),
        SS_FIELD(ss_physics_starting_character, collider, "{shape: {half_size: {x: fixed, y: fixed, z: fixed}, radius: fixed, kind: enum u32(sphere=0, capsule=1, box=2, hull=3, compound=4, mesh=5, height_field=6), index: u32}, friction: fixed, restitution: fixed, layers: u32, collides_with: u32, is_sensor: bool, reports_contacts: bool, spare: [u8; 6]}"),
        SS_FIELD(ss_physics_starting_character, character, "{walk: {x: fixed, y: fixed, z: fixed}, jump: fixed, velocity: {x: fixed, y: fixed, z: fixed}, up: {x: fixed, y: fixed, z: fixed}, acceleration: fixed, air_acceleration: fixed, gravity_scale: fixed, max_fall_speed: fixed, max_slope: fixed, step_height: fixed, snap_distance: fixed, mass: fixed, push_force: fixed, ground_normal: {x: fixed, y: fixed, z: fixed}, ground_velocity: {x: fixed, y: fixed, z: fixed}, wall_normal: {x: fixed, y: fixed, z: fixed}, ground: handle, wall: handle, air_ticks: u32, lock_position: [bool; 3], is_squeezed: bool}"),
        SS_FIELD(ss_physics_starting_character, player, "u64"),
    };
    static const ss_type type = {"sim.physics.starting_character", SS_KEY_WITH_FIELDS,
        sizeof initial, fields, 4, &initial};
    return &type;
}

static inline ss_physics_starting_character ss_physics_starting_character_default(void) {
    return *(const ss_physics_starting_character*)ss_physics_starting_character_descriptor()->initial;
}

// A row of the set-up that joins two starting bodies.
typedef struct ss_physics_starting_joint {
    // Its `a` and `b` are filled in from `rows`.
    ss_physics_joint joint;
    // The rows of its bodies, counted from 1. Zero is the world.
    uint32_t rows[2];
} ss_physics_starting_joint;

static inline const ss_type* ss_physics_starting_joint_descriptor(void) {
    static const ss_physics_starting_joint initial = {{{0, 0}, {0, 0}, {0, 0, 0}, {0, 0, 0}, {0, 0,
        0, SS_FIXED_ONE}, {0, 0, 0, SS_FIXED_ONE}, 0, 0, 0, 0, 0, SS_FIXED_ONE, 0, 0, 0, false,
        false, {0}}, {0}};
    static const ss_field fields[] = {
        SS_FIELD(ss_physics_starting_joint, joint, "{a: handle, b: handle, anchor_a: {x: fixed, y: fixed, z: fixed}, anchor_b: {x: fixed, y: fixed, z: fixed}, frame_a: {x: fixed, y: fixed, z: fixed, w: fixed}, frame_b: {x: fixed, y: fixed, z: fixed, w: fixed}, min: fixed, max: fixed, max_swing: fixed, target: fixed, spring_hertz: fixed, spring_damping: fixed, motor_speed: fixed, motor_force: fixed, kind: enum u8(fixed=0, ball=1, hinge=2, slider=3, distance=4), has_limits: bool, bodies_collide: bool, spare: [u8; 5]}"),
        SS_FIELD(ss_physics_starting_joint, rows, "[u32; 2]"),
    };
    static const ss_type type = {"sim.physics.starting_joint", SS_KEY_WITH_FIELDS, sizeof initial,
        fields, 2, &initial};
    return &type;
}

static inline ss_physics_starting_joint ss_physics_starting_joint_default(void) {
    return *(const ss_physics_starting_joint*)ss_physics_starting_joint_descriptor()->initial;
}

#endif
