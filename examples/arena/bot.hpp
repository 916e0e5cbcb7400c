// A bot that closes in, strafes, stands to shoot, and dashes when a bullet is near.
#pragma once

#include "simulation/arena.hpp"

namespace arena {

class Duellist {
public:
    /// What it holds, given what it sees.
    Controls think(const ss::Frame& frame, ss::Player player) {
        const ss::Pose* self = nullptr;
        const ss::Pose* enemy = nullptr;
        for (const ss::Pose& pose : frame.poses()) {
            if (frame.get<Fighter>(pose.entity)) (pose.owner == player ? self : enemy) = &pose;
        }
        if (!self || !enemy) return held_;

        const ss::Vector2 here = self->current.position.xy();
        const ss::Vector2 towards = enemy->current.position.xy() - here;
        const std::uint32_t beat = frame.tick() / (17U + (6U * player));
        held_.aim = towards.angle();
        held_.shoot = beat % 3 != 0;
        held_.move = towards.with_length(towards.length() > 7 ? 1 : 0);
        if (held_.shoot) return held_;

        held_.move += towards.perpendicular().with_length(beat % 4 < 2 ? 1 : -1);
        for (const ss::Pose& pose : frame.poses()) {
            if (pose.owner == player || !frame.get<Bullet>(pose.entity)) continue;
            if (here.is_within(pose.current.position.xy(), 3)) ++held_.dashes;
        }
        return held_;
    }

private:
    Controls held_;
};

}  // namespace arena
