// Pushing bodies, joining them, and asking how they move.
//
// A push wakes the body. Pushing an entity that has no dynamic body does nothing.
#pragma once

#include "../tick.hpp"
#include "queries.hpp"

namespace ss::physics {

/// Applies an impulse at a body's centre of mass, in newton seconds.
inline void apply_impulse(Tick& tick, Entity entity, Vector impulse) {
    detail::worked(tick, ss_tick_apply_impulse(tick.handle(), entity.to_c(), impulse.to_c()));
}

/// Applies an angular impulse, in newton metre seconds about the world's axes.
inline void apply_angular_impulse(Tick& tick, Entity entity, Vector impulse) {
    detail::worked(tick,
                   ss_tick_apply_angular_impulse(tick.handle(), entity.to_c(), impulse.to_c()));
}

/// Applies an impulse at a point in world space.
inline void apply_impulse_at(Tick& tick, Entity entity, Vector impulse, Vector point) {
    detail::worked(
        tick, ss_tick_apply_impulse_at(tick.handle(), entity.to_c(), impulse.to_c(), point.to_c()));
}

/// Adds to a body's `force` and `torque` a force that acts at a point in the world.
inline void apply_force_at(Tick& tick, Entity entity, Vector force, Vector point) {
    detail::worked(
        tick, ss_tick_apply_force_at(tick.handle(), entity.to_c(), force.to_c(), point.to_c()));
}

/// Sets the velocities that take a body to `target` in one tick. A kinematic body that is moved
/// this way carries and pushes others. One that is moved by writing its transform does not.
/// The body keeps these velocities, so call this on every tick, even to hold it still.
inline void move_to(Tick& tick, Entity entity, const Placement& target) {
    const auto* raw = reinterpret_cast<const ss_physics_placement*>(&target);
    detail::worked(tick, ss_tick_move_body_to(tick.handle(), entity.to_c(), raw));
}

/// Wakes a body, and everything that it rests on or is joined to. Changing the body wakes it too.
inline void wake(Tick& tick, Entity entity) {
    detail::worked(tick, ss_tick_wake(tick.handle(), entity.to_c()));
}

/// The game's gravity, in metres per second squared.
inline Vector gravity(const View& view) {
    ss_vector found{};
    detail::worked(view, ss_view_gravity(view.to_c(), &found));
    return Vector::from_c(found);
}

/// Where an entity's centre of mass is in the world.
inline Vector center_of_mass(const View& view, Entity entity) {
    ss_vector found{};
    detail::worked(view, ss_view_center_of_mass(view.to_c(), entity.to_c(), &found));
    return Vector::from_c(found);
}

/// The velocity of the part of a body that is at `point`; zero if it is static.
inline Vector velocity_at(const View& view, Entity entity, Vector point) {
    ss_vector found{};
    detail::worked(view, ss_view_velocity_at(view.to_c(), entity.to_c(), point.to_c(), &found));
    return Vector::from_c(found);
}

/// Whether a body has come to rest, and costs almost nothing until something disturbs it.
inline bool is_asleep(const View& view, Entity entity) {
    bool answer = false;
    detail::worked(view, ss_view_is_asleep(view.to_c(), entity.to_c(), &answer));
    return answer;
}

/// The colliders that touch this one, or that are inside this sensor, in ascending order. A
/// player's view has none.
inline std::vector<Entity> touching(const View& view, Entity entity) {
    return detail::collect<Entity, ss_entity>(
        view, [&](auto... room) { return ss_view_touching(view.to_c(), entity.to_c(), room...); });
}

/// Makes a joint that holds `a` and `b` in their current poses. A null entity means the world.
/// `anchor` and `axis` are in world space. A distance joint goes from `anchor` on `a` to the
/// position of `b`.
inline Joint joint_between(const View& view, JointKind kind, Entity a, Entity b, Vector anchor,
                           Vector axis = {0, 0, 1}) {
    Joint joint;
    detail::worked(
        view, ss_view_joint_between(view.to_c(), static_cast<std::uint8_t>(kind), a.to_c(),
                                    b.to_c(), anchor.to_c(), axis.to_c(), &joint, sizeof joint));
    return joint;
}

/// Returns an error for a body that physics would ignore or slow down. `collider` and `body` may be
/// null.
inline Result<> check_body(const View& view, const Transform& at, const Collider* collider,
                           const Body* body) {
    return detail::result_of(ss_view_check_body(view.to_c(),
                                                reinterpret_cast<const ss_transform*>(&at),
                                                collider, sizeof(Collider), body, sizeof(Body)));
}

/// Returns an error for a joint that physics would ignore.
inline Result<> check_joint(const Joint& joint) {
    return detail::result_of(ss_joint_check(&joint, sizeof joint));
}

}  // namespace ss::physics
