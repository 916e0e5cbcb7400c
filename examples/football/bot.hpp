// A bot that gets behind the ball and kicks it at the goal.
#pragma once

#include "simulation/football.hpp"

namespace football {

/// Updates what `player` holds, given what it sees.
inline void chase(const ss::Frame& frame, ss::Player player, Controls& held) {
    const ss::Pose* ball = frame.pose(frame.singleton<Match>()->ball);
    for (const ss::Pose& self : frame.poses()) {
        if (self.owner != player || !ball) continue;
        const ss::Vector2 here = self.current.position.xy(), there = ball->current.position.xy();
        const ss::Vector2 goal{half_pitch.x * direction_of_attack(side_of(player)), 0};
        const ss::Vector2 aim = (goal - there).with_length(1), way = (there - here).with_length(1);
        // On the wrong side of the ball it goes round, rather than score an own goal.
        const bool is_behind = way.dot(aim) > 0.8_fx;
        const ss::Vector2 flank = aim.perpendicular() * (way.dot(aim.perpendicular()) > 0 ? -1 : 1);
        const ss::Vector2 spot = way.dot(aim) > 0 ? there - aim : there - aim + flank * 1.5_fx;
        held.move =
            (is_behind ? way : (spot - here).with_length(1)) * (player <= 2 ? 0.9_fx : 0.75_fx);
        if (frame.tick() % 10 != player) return;
        // Nobody can get behind a ball at a wall, but it will bounce off that.
        const bool is_at_wall =
            !ss::Box2::around({}, half_pitch - ss::Vector2{1.5_fx, 1.5_fx}).contains(there);
        if ((is_at_wall || way.dot(aim) > 0.5_fx) && here.is_within(there, 1.9_fx)) ++held.kicks;
        if (self.previous.position.is_within(self.current.position, 0.02_fx)) ++held.jumps;
    }
}

inline void define_with_bot(ss::Builder& game) {
    define(game);
    game.bot("striker", [held = Controls()](ss::BotTurn& turn) mutable {
        chase(turn.frame(), turn.player(), held);
        turn.hold(held);
    });
}

}  // namespace football
