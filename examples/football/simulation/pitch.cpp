// What stands on the pitch.
#include "football.hpp"

namespace football {
namespace {

using ss::physics::Body;
using ss::physics::Collider;
using ss::physics::Shape;

constexpr ss::Fixed half_goal = 3, goal_depth = 2.5_fx, roof = 12;

ss::Entity block(ss::Tick& tick, ss::Vector at, ss::Vector sides) {
    return tick.spawn(ss::nobody, ss::Transform::at(at), Collider{Shape::cuboid(sides)});
}

// Only its foot is drawn, so that the camera can see over it.
void wall(ss::Tick& tick, ss::Vector2 at, ss::Vector2 sides) {
    tick.add(block(tick, at.with_z(0.3_fx), sides.with_z(0.6_fx)), Look{Piece::wall});
    block(tick, at.with_z(0.6_fx + roof / 2), sides.with_z(roof));
}

void goal_end(ss::Tick& tick, std::size_t attackers) {
    const int sign = direction_of_attack(attackers);
    const ss::Fixed wing = half_pitch.y - half_goal, middle = half_pitch.x + goal_depth / 2;
    for (const int flank : {-1, 1}) {
        wall(tick, {middle * sign, (half_goal + wing / 2) * flank}, {goal_depth, wing});
    }
    wall(tick, {(half_pitch.x + goal_depth + 0.25_fx) * sign, 0}, {0.5_fx, half_pitch.y * 2});
    // The whole ball must be over the line before it reaches the sensor.
    const ss::Transform at = ss::Transform::at({(middle + 0.9_fx) * sign, 0, roof / 2});
    const Shape net = Shape::cuboid({goal_depth, half_goal * 2, roof});
    tick.singleton<Match>().targets[attackers] = tick.spawn(ss::nobody, at, Collider::sensor(net));
}

// A slab that is tilted and half sunk, and rises towards the nearer goal.
void ramp(ss::Tick& tick, int sign) {
    ss::Transform at = ss::Transform::at({7 * sign, -7 * sign, -0.3_fx});
    at.rotation = ss::Quaternion::from_axis_angle({0, 1, 0}, -0.3_fx * sign);
    tick.spawn(ss::nobody, at, Collider{Shape::cuboid({6, 3.5_fx, 1.9_fx})}, Look{Piece::ramp});
}

void crates(ss::Tick& tick, ss::Vector2 foot) {
    for (int level = 0; level < 3; ++level) {
        for (int place = level; place < 3; ++place) {
            const ss::Fixed along = (place - 1 - ss::Fixed(level) / 2) * 1.05_fx;
            const ss::Entity crate =
                block(tick, {foot.x + along, foot.y, level + 0.5_fx}, {1, 1, 1});
            tick.add(crate, Body::dynamic(6));
            tick.add(crate, Look{Piece::crate});
        }
    }
}

}  // namespace

void build_pitch(ss::Tick& tick) {
    const ss::Vector2 whole{(half_pitch.x + goal_depth + 0.5_fx) * 2, half_pitch.y * 2};
    tick.add(block(tick, {0, 0, -0.5_fx}, whole.with_z(1)), Look{Piece::grass});
    block(tick, {0, 0, roof + 0.5_fx}, whole.with_z(1));
    for (std::size_t side = 0; side < 2; ++side) {
        const int sign = direction_of_attack(side);
        wall(tick, {0, (half_pitch.y + 0.25_fx) * sign}, {whole.x, 0.5_fx});
        goal_end(tick, side);
        ramp(tick, sign);
        crates(tick, {6 * sign, 5.5_fx * sign});
    }
}

}  // namespace football
