// The records of `physics`. Generated from modules/: change them there, then run
// SAMESTEP_BLESS=1 cargo test --workspace --test header
// clang-format off
#pragma once

#include "../reflect.hpp"

namespace ss::physics {

/// What moves a body.
enum class BodyKind : std::uint8_t {
    /// Gravity, forces, contacts and joints move it.
    dynamic = 0,
    /// Only its own velocity moves it. It pushes dynamic bodies, and nothing pushes it.
    kinematic = 1,
    /// It stays where it is put, as a collider without a body does.
    fixed = 2,
};
SAMESTEP_ENUM(BodyKind, dynamic, kinematic, fixed);

/// Makes an entity move. Its collider's shape determines its inertia.
struct Body {
    /// The velocity of its centre of mass, in metres per second.
    Vector velocity = {};
    /// The angular velocity about the world's axes, in radians per second.
    Vector angular_velocity = {};
    /// A force in newtons, at its centre of mass. It acts for one tick and is then cleared.
    Vector force = {};
    /// A torque in newton metres. It acts for one tick and is then cleared.
    Vector torque = {};
    /// In kilograms, from 0.001 to 1,000,000.
    Fixed mass = 1;
    /// The factor by which gravity is multiplied for this body.
    Fixed gravity_scale = 1;
    /// Its speed falls by a factor of e in 1 / `linear_damping` seconds.
    Fixed linear_damping = 0;
    /// The same for its angular velocity.
    Fixed angular_damping = 0;
    /// What moves it.
    BodyKind kind = BodyKind::dynamic;
    /// Whether it cannot move along the world's X, Y and Z.
    std::array<bool, 3> lock_position = {};
    /// Whether it cannot turn about the world's X, Y and Z.
    std::array<bool, 3> lock_rotation = {};
    /// Whether it falls asleep when it has come to rest.
    bool can_sleep = true;

    /// A dynamic body of so many kilograms.
    static constexpr Body dynamic(Fixed kilograms) {
        Body body;
        body.mass = kilograms;
        return body;
    }
    /// A kinematic body.
    static constexpr Body kinematic(Vector moving_at = {}) {
        Body body{moving_at};
        body.kind = BodyKind::kinematic;
        return body;
    }
    /// Keeps it in a plane, for a 2D game. `normal` is 0, 1 or 2 for the X, Y or Z axis: the one
    /// that it cannot move along, and the only one that it turns about.
    [[nodiscard]] constexpr Body in_plane(int normal) const {
        Body body = *this;
        body.lock_position = {normal == 0, normal == 1, normal == 2};
        body.lock_rotation = {normal != 0, normal != 1, normal != 2};
        return body;
    }
};
SAMESTEP_COMPONENT(Body, "sim.physics.body", velocity, angular_velocity, force, torque, mass,
    gravity_scale, linear_damping, angular_damping, kind, lock_position, lock_rotation, can_sleep);

/// Makes an entity with a collider walk, fall and jump. The game writes `walk` and `jump`.
struct Character {
    /// The velocity that it tries to reach, in metres a second. The part along `up` is ignored.
    Vector walk = {};
    /// The upward speed of a jump, used if it is on the ground. It is cleared on each tick.
    Fixed jump = 0;
    /// Its own velocity, without `ground_velocity`. Add to it to knock the character back.
    Vector velocity = {};
    /// Its up direction. Zero means opposite to gravity.
    Vector up = {};
    /// How fast its velocity approaches `walk` on the ground, in m/s².
    Fixed acceleration = 60;
    /// The same in the air.
    Fixed air_acceleration = 15;
    /// The factor by which gravity is multiplied for this character.
    Fixed gravity_scale = 1;
    /// The fastest that it falls, in metres a second.
    Fixed max_fall_speed = 55;
    /// The steepest ground that it stands on, in radians. The default is about 50°.
    Fixed max_slope = Fixed(7) / 8;
    /// The highest step that it walks up, in metres.
    Fixed step_height = Fixed::from_raw(1503238554) /* 0.35 */;
    /// It stays on ground that drops by no more than this, in metres.
    Fixed snap_distance = Fixed::from_raw(1717986918) /* 0.4 */;
    /// In kilograms. It weighs on the body under it, and does not step onto lighter ones.
    Fixed mass = 80;
    /// The greatest force with which it pushes a dynamic body, in newtons.
    Fixed push_force = 800;
    /// Output: the normal of the ground that it stands on, or zero.
    Vector ground_normal = {};
    /// Output: the velocity of the ground under it. In the air, the part of that velocity that
    /// it has kept.
    Vector ground_velocity = {};
    /// Output: the normal of `wall`, or zero.
    Vector wall_normal = {};
    /// Output: what it stands on, or null.
    Entity ground = {};
    /// Output: what stood in its way on the last tick, or null.
    Entity wall = {};
    /// Output: for how many ticks it has been off the ground.
    std::uint32_t air_ticks = 0;
    /// Whether it cannot move along the world's X, Y and Z.
    std::array<bool, 3> lock_position = {};
    /// Output: whether something has moved into it, and it has no room to give way.
    bool is_squeezed = false;

    /// Whether it stands on something.
    constexpr bool is_on_ground() const { return ground != Entity{}; }
};
SAMESTEP_COMPONENT(Character, "sim.physics.character", walk, jump, velocity, up, acceleration,
    air_acceleration, gravity_scale, max_fall_speed, max_slope, step_height, snap_distance, mass,
    push_force, ground_normal, ground_velocity, wall_normal, ground, wall, air_ticks,
    lock_position, is_squeezed);

/// What a `Shape` is.
enum class ShapeKind : std::uint32_t {
    /// A ball.
    sphere = 0,
    /// A cylinder along Z with round ends.
    capsule = 1,
    /// A box.
    box = 2,
    /// The convex hull of some points.
    hull = 3,
    /// Several convex shapes that move as one.
    compound = 4,
    /// Triangles, which are solid from both sides and enclose nothing.
    mesh = 5,
    /// A grid of heights, which acts as a mesh does.
    height_field = 6,
};
SAMESTEP_ENUM(ShapeKind, sphere, capsule, box, hull, compound, mesh, height_field);

/// A shape around its own origin. `Level` makes the kinds that need more
/// numbers than fit here.
struct Shape {
    /// Half of each side of a box. For a capsule, `z` is half the length of the straight part.
    Vector half_size = {};
    /// The radius of a sphere or a capsule.
    Fixed radius = Fixed(1) / 2;
    /// What it is.
    ShapeKind kind = ShapeKind::sphere;
    /// For the kinds that the level holds, which of its shapes this is.
    std::uint32_t index = 0;

    /// A ball.
    static constexpr Shape sphere(Fixed of_radius) { return {{}, of_radius}; }
    /// An upright capsule, centred on its origin. `height` includes both round ends.
    static constexpr Shape capsule(Fixed of_radius, Fixed height) {
        // Rounding must not make a capsule that is all ends too short.
        const Fixed straight = height - of_radius * 2;
        const bool is_round = straight.raw() >= -2 && straight.raw() <= 2;
        return {{0, 0, is_round ? Fixed(0) : straight / 2}, of_radius, ShapeKind::capsule};
    }
    /// A box with these whole sides, centred on its origin.
    static constexpr Shape cuboid(Vector sides) { return {sides / 2, 0, ShapeKind::box}; }
    /// The level's shape of this number, counted from 0, which must be of this kind.
    static constexpr Shape stored(ShapeKind of_kind, std::uint32_t number) {
        return {{}, 0, of_kind, number};
    }
};
SAMESTEP_STRUCT(Shape, half_size, radius, kind, index);

/// Gives an entity a shape, at the position and rotation of its transform. The scale is ignored.
struct Collider {
    /// Its shape and size.
    Shape shape = {};
    /// From 0 to 10. A contact uses the geometric mean of its two colliders' values.
    Fixed friction = Fixed::from_raw(2576980378) /* 0.6 */;
    /// The share of speed that a bounce keeps, from 0 to 1. A contact uses the higher value.
    Fixed restitution = 0;
    /// A bit for each layer that it is in.
    std::uint32_t layers = 1;
    /// The layers that it collides with. Two colliders collide only if each has one of the
    /// other's layers here.
    std::uint32_t collides_with = 0xffffffff;
    /// A sensor stops nothing, and reports what enters and leaves it.
    bool is_sensor = false;
    /// Whether it gets an event when a contact begins or ends.
    bool reports_contacts = true;
    /// Always zero.
    std::array<std::uint8_t, 6> spare = {};

    /// A sensor in the first layer.
    static constexpr Collider sensor(const Shape& of_shape) {
        Collider collider{of_shape};
        collider.is_sensor = true;
        return collider;
    }
};
SAMESTEP_COMPONENT(Collider, "sim.physics.collider", shape, friction, restitution, layers,
    collides_with, is_sensor, reports_contacts, spare);

/// Where a shape is.
struct Placement {
    /// Where its origin is.
    Vector position = {};
    /// Its rotation about its origin.
    Quaternion rotation = {0, 0, 0, 1};

    /// Where a transform puts a shape. Shapes take no notice of its scale.
    static constexpr Placement of(const Transform& at) { return {at.position, at.rotation}; }
};
SAMESTEP_STRUCT(Placement, position, rotation);

/// A part of a compound.
struct CompoundPart {
    /// A sphere, a capsule, a box, or a hull that comes earlier in the level.
    Shape shape = {};
    /// Where it is in the compound's own space.
    Placement placement = {};
};
SAMESTEP_SETUP_PART(CompoundPart, "sim.physics.compound_part", shape, placement);

/// A collider has begun to touch another. Each of the two is the subject of one such event.
struct ContactBegan {
    /// What it touches.
    Entity other = {};
    /// The point of contact, in world space.
    Vector point = {};
    /// The direction in which `other` pushes it.
    Vector normal = {};
    /// How fast the two were closing, in metres a second.
    Fixed speed = 0;
};
SAMESTEP_EVENT(ContactBegan, "sim.physics.contact_began", other, point, normal, speed);

/// A collider no longer touches another, or the other is gone.
struct ContactEnded {
    /// What it touched.
    Entity other = {};
};
SAMESTEP_EVENT(ContactEnded, "sim.physics.contact_ended", other);

/// Which colliders a query finds. By default it finds all but sensors.
struct Filter {
    /// An entity to leave out, such as the one that asks.
    Entity ignore = {};
    /// It finds the colliders that are in any of these layers.
    std::uint32_t layers = 0xffffffff;
    /// Whether it finds sensors too.
    bool finds_sensors = false;
    /// Always zero.
    std::array<std::uint8_t, 3> spare = {};

    /// Finds every solid collider but that of `entity`.
    static constexpr Filter ignoring(Entity entity) { return {entity}; }
    /// Finds the solid colliders in any of these layers.
    static constexpr Filter in_layers(std::uint32_t bits) { return {{}, bits}; }
};
SAMESTEP_STRUCT(Filter, ignore, layers, finds_sensors, spare);

/// A collider that a query has found.
struct Hit {
    /// The point on the collider's surface. For a ray that starts inside, it is the start.
    Vector point = {};
    /// The unit normal, pointing out of the collider.
    Vector normal = {};
    /// For a cast, how far the ray or the shape had gone.
    Fixed distance = 0;
    /// For an overlap, how far the shape must move along the normal to be clear of that part.
    Fixed depth = 0;
    /// Whose collider it is.
    Entity entity = {};
    /// Which triangle of a mesh or a height field, or which part of a compound. Otherwise 0.
    std::uint32_t part = 0;
    /// Always zero.
    std::uint32_t spare = 0;
};
SAMESTEP_STRUCT(Hit, point, normal, distance, depth, entity, part, spare);

/// The kind of a joint, by the motion that it leaves free. Its limits, spring and motor act on
/// that motion.
enum class JointKind : std::uint8_t {
    /// No motion is free. A spring makes the whole joint soft.
    fixed = 0,
    /// All rotation is free. The limits are on the twist about the axis, and `max_swing` bounds
    /// the rest.
    ball = 1,
    /// Rotation about the axis is free.
    hinge = 2,
    /// Travel along the axis is free.
    slider = 3,
    /// Everything is free but the distance between the anchors, which is `target`. With limits,
    /// a spring or a motor, those decide the distance instead.
    distance = 4,
};
SAMESTEP_ENUM(JointKind, fixed, ball, hinge, slider, distance);

/// Joins two bodies. Any entity can hold it, and it does nothing while either body is missing.
///
/// Its angle or travel is that of `b` as seen from `a`, in radians or metres.
struct Joint {
    /// The first body, or null for the world.
    Entity a = {};
    /// The second body, or null for the world.
    Entity b = {};
    /// The anchor on `a`, in the axes of `a` and relative to its position.
    Vector anchor_a = {};
    /// The anchor on `b`, in the same way.
    Vector anchor_b = {};
    /// The joint's axes in those of `a`. X is the axis of a hinge, a slider or a twist.
    Quaternion frame_a = {};
    /// The joint's axes in those of `b`. The angle is zero where the two frames agree.
    Quaternion frame_b = {};
    /// The lowest angle, travel or distance, if it has limits.
    Fixed min = 0;
    /// The highest angle, travel or distance, if it has limits.
    Fixed max = 0;
    /// How far a ball joint's two axes may part, in radians. Zero is no limit.
    Fixed max_swing = 0;
    /// The angle, travel or distance at which the spring rests.
    Fixed target = 0;
    /// The spring's frequency. Zero is no spring.
    Fixed spring_hertz = 0;
    /// The spring's damping ratio: 0 is undamped, and 1 is critically damped.
    Fixed spring_damping = 1;
    /// The motor's target speed, in radians or metres per second.
    Fixed motor_speed = 0;
    /// The motor's greatest torque or force, in newton metres or newtons. Zero is no motor.
    Fixed motor_force = 0;
    /// What it leaves free.
    JointKind kind = JointKind::fixed;
    /// Whether `min` and `max` apply.
    bool has_limits = false;
    /// Whether its two bodies collide with each other.
    bool bodies_collide = false;
    /// Always zero.
    std::array<std::uint8_t, 5> spare = {};

    /// With limits.
    [[nodiscard]] constexpr Joint with_limits(Fixed lowest, Fixed highest) const {
        Joint joint = *this;
        joint.min = lowest;
        joint.max = highest;
        joint.has_limits = true;
        return joint;
    }
    /// With a spring.
    [[nodiscard]] constexpr Joint with_spring(Fixed hertz, Fixed damping) const {
        Joint joint = *this;
        joint.spring_hertz = hertz;
        joint.spring_damping = damping;
        return joint;
    }
    /// With a motor.
    [[nodiscard]] constexpr Joint with_motor(Fixed speed, Fixed force) const {
        Joint joint = *this;
        joint.motor_speed = speed;
        joint.motor_force = force;
        return joint;
    }
};
SAMESTEP_COMPONENT(Joint, "sim.physics.joint", a, b, anchor_a, anchor_b, frame_a, frame_b, min,
    max, max_swing, target, spring_hertz, spring_damping, motor_speed, motor_force, kind,
    has_limits, bodies_collide, spare);

/// The event for a character that has landed. The character is its subject.
struct Landed {
    /// What it stands on now.
    Entity ground = {};
    /// How fast it was falling towards that, in metres a second.
    Fixed speed = 0;
};
SAMESTEP_EVENT(Landed, "sim.physics.landed", ground, speed);

/// A point of a height field. X varies fastest.
struct LevelHeight {
    /// Its Z, or `HOLE`.
    Fixed height = 0;
};
SAMESTEP_SETUP_PART(LevelHeight, "sim.physics.level_height", height);

/// A point of a hull or a mesh.
struct LevelPoint {
    /// In the shape's own space.
    Vector at = {};
};
SAMESTEP_SETUP_PART(LevelPoint, "sim.physics.level_point", at);

/// One of the level's shapes. Its counts say how many of the next rows of each other set-up
/// part belong to it.
struct LevelShape {
    /// For a height field, the distance between its points along X and Y.
    Vector2 cell = {};
    /// The key of its name, or zero.
    std::uint64_t name = 0;
    /// A hull, a compound, a mesh or a height field.
    ShapeKind kind = ShapeKind::hull;
    /// For a hull or a mesh, how many rows of `LevelPoint` it has.
    std::uint32_t points = 0;
    /// For a mesh, how many rows of `LevelTriangle` it has.
    std::uint32_t triangles = 0;
    /// For a compound, how many rows of `CompoundPart` it has.
    std::uint32_t parts = 0;
    /// For a height field, how many rows of `LevelHeight` it has.
    std::uint32_t heights = 0;
    /// For a height field, how many points it has along X.
    std::uint32_t columns = 0;
};
SAMESTEP_SETUP_PART(LevelShape, "sim.physics.level_shape", cell, name, kind, points, triangles,
    parts, heights, columns);

/// A triangle of a mesh.
struct LevelTriangle {
    /// Three of that mesh's points, counted from 0, in either order.
    std::array<std::uint32_t, 3> corners = {};
};
SAMESTEP_SETUP_PART(LevelTriangle, "sim.physics.level_triangle", corners);

/// A kind of value that has a range.
enum class Limit : std::uint32_t {
    /// The collider's shape, or its size.
    shape = 0,
    /// The body's mass.
    mass = 1,
    /// The position, or the lack of a transform.
    position = 2,
    /// Friction or restitution.
    material = 3,
    /// The velocity or the angular velocity.
    speed = 4,
    /// The body's kind, damping or gravity scale.
    body = 5,
    /// A field of a joint.
    joint = 6,
    /// A field of a character.
    character = 7,
};
SAMESTEP_ENUM(Limit, shape, mass, position, material, speed, body, joint, character);

/// The mass properties of a shape of uniform density. They are all zero for a mesh or a height
/// field.
struct MassProperties {
    /// In cubic metres.
    Fixed volume = 0;
    /// The centre of mass, in the shape's own space.
    Vector center = {};
    /// The rows of the inertia tensor about `center` for each kilogram, in square metres.
    std::array<Vector, 3> inertia = {{{0, 0, 0}, {0, 0, 0}, {0, 0, 0}}};
};
SAMESTEP_STRUCT(MassProperties, volume, center, inertia);

/// A value of the subject is out of range. Physics ignores the entity until it is changed. If
/// it is only too fast, it is slowed to the limit instead.
struct OutOfRange {
    /// Which value.
    Limit limit = Limit::shape;
};
SAMESTEP_EVENT(OutOfRange, "sim.physics.out_of_range", limit);

/// A shape to compare with the colliders around it.
struct Overlap {
    /// The shape to test.
    Shape shape = {};
    /// Where it is.
    Placement at = {};
    /// What it can touch.
    Filter filter = {};
};
SAMESTEP_STRUCT(Overlap, shape, at, filter);

/// A line to follow until it meets a collider.
struct Ray {
    /// Where it starts.
    Vector start = {};
    /// The direction, of any length. A zero direction hits nothing.
    Vector direction = {};
    /// How far it goes, in metres, up to `MAX_CAST_DISTANCE`.
    Fixed distance = 131072;
    /// The colliders that it can hit.
    Filter filter = {};

    /// The ray that ends at `to`.
    static Ray between(Vector from, Vector to) { return {from, to - from, from.distance(to)}; }
};
SAMESTEP_STRUCT(Ray, start, direction, distance, filter);

/// A collider has entered the sensor that is the subject.
struct SensorEntered {
    /// What has entered.
    Entity other = {};
};
SAMESTEP_EVENT(SensorEntered, "sim.physics.sensor_entered", other);

/// A collider has left the sensor that is the subject, or is gone.
struct SensorLeft {
    /// What has left.
    Entity other = {};
};
SAMESTEP_EVENT(SensorLeft, "sim.physics.sensor_left", other);

/// A shape to move until it meets a collider.
struct ShapeCast {
    /// What moves.
    Shape shape = {};
    /// Where it starts.
    Placement start = {};
    /// The direction, of any length. A zero direction hits nothing.
    Vector direction = {};
    /// How far it goes, in metres, up to `MAX_CAST_DISTANCE`.
    Fixed distance = 131072;
    /// The colliders that it can hit.
    Filter filter = {};
};
SAMESTEP_STRUCT(ShapeCast, shape, start, direction, distance, filter);

/// A row of the set-up that becomes an entity. Entities are made in the order of the rows.
struct StartingBody {
    /// Where it is.
    Transform transform = {};
    /// Its shape and material.
    Collider collider = {};
    /// How it moves. A static one gets no such component.
    Body body = {};
    /// The key of its name in a scenario, or zero.
    std::uint64_t name = 0;
    /// Its owner, or zero for nobody.
    std::uint64_t player = 0;
};
SAMESTEP_SETUP_PART(StartingBody, "sim.physics.starting_body", transform, collider, body, name,
    player);

/// A row of the set-up that becomes a character, after the starting bodies and joints.
struct StartingCharacter {
    /// Where it is.
    Transform transform = {};
    /// Its shape and layers.
    Collider collider = {};
    /// How it moves.
    Character character = {};
    /// Its owner, or zero for nobody.
    std::uint64_t player = 0;
};
SAMESTEP_SETUP_PART(StartingCharacter, "sim.physics.starting_character", transform, collider,
    character, player);

/// A row of the set-up that joins two starting bodies.
struct StartingJoint {
    /// Its `a` and `b` are filled in from `rows`.
    Joint joint = {};
    /// The rows of its bodies, counted from 1. Zero is the world.
    std::array<std::uint32_t, 2> rows = {};
};
SAMESTEP_SETUP_PART(StartingJoint, "sim.physics.starting_joint", joint, rows);

}  // namespace ss::physics
