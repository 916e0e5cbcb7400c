// The arena's state, input and events.
#pragma once

#include <cstdint>
#include <samestep.hpp>

namespace arena {

/// The floor reaches this far to each side of the origin.
inline constexpr ss::Vector2 half_floor{12, 7};
inline constexpr ss::Fixed fighter_radius = 0.5_fx;

/// What a player holds. Prediction assumes that the other player goes on holding the same.
struct Controls {
    ss::Vector2 move;
    ss::Fixed aim;
    bool shoot = false;
    /// Counts presses. A flag that went up and down between two ticks would be missed.
    std::uint8_t dashes = 0;
};
SAMESTEP_INPUT(Controls, "arena.controls", move, aim, shoot, dashes);

struct Fighter {
    std::int32_t health = 3;
    /// The ticks on which it can next shoot, stops dashing, and can next dash.
    std::uint32_t reloaded_at = 0;
    std::uint32_t dash_ends_at = 0;
    std::uint32_t dash_ready_at = 0;
    /// `Controls::dashes` as of the last tick. It is state, so that a rollback restores it.
    std::uint8_t dashes = 0;
};
SAMESTEP_COMPONENT(Fighter, "arena.fighter", health, reloaded_at, dash_ends_at, dash_ready_at,
                   dashes);

struct Bullet {
    ss::Vector2 velocity;
};
SAMESTEP_COMPONENT(Bullet, "arena.bullet", velocity);

struct Wall {
    ss::Vector2 half_size;

    ss::Box2 box(const ss::Transform& at) const {
        return ss::Box2::around(at.position.xy(), half_size);
    }
};
SAMESTEP_COMPONENT(Wall, "arena.wall", half_size);

struct Score {
    std::int32_t rounds = 0;
};
SAMESTEP_PLAYER_SINGLETON(Score, "arena.score", rounds);

struct Match {
    std::uint32_t round = 0;
    bool is_fighting = false;
};
SAMESTEP_SINGLETON(Match, "arena.match", round, is_fighting);

/// Its subject is the fighter who shot.
struct Shot {};
SAMESTEP_EVENT(Shot, "arena.shot");

/// Its subject is the fighter who was hit.
struct Hit {
    std::int32_t health = 0;
};
SAMESTEP_EVENT(Hit, "arena.hit", health);

/// A draw has no winner.
struct RoundOver {
    ss::Player winner = ss::nobody;
};
SAMESTEP_EVENT(RoundOver, "arena.round_over", winner);

void define(ss::Builder& game);

}  // namespace arena
