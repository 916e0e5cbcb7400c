// The game's state and input.
#pragma once

#include <array>
#include <cstdint>
#include <samestep.hpp>
#include <samestep/physics.hpp>

namespace football {

/// The goal lines and the side walls are this far from the centre spot.
inline constexpr ss::Vector2 half_pitch{16, 10};
inline constexpr ss::Player most_players = 4;

/// Odd players are side 0, which defends the west goal. Even ones are side 1.
constexpr std::size_t side_of(ss::Player player) { return player % 2 == 1 ? 0 : 1; }
/// Along X.
constexpr int direction_of_attack(std::size_t side) { return side == 0 ? 1 : -1; }

struct Controls {
    ss::Vector2 move;
    /// These count presses. A flag that went up and down between two ticks would be missed.
    std::uint8_t jumps = 0;
    std::uint8_t kicks = 0;
};
SAMESTEP_INPUT(Controls, "football.controls", move, jumps, kicks);

struct Footballer {
    /// The controls' counts as of the last tick. They are state, so that a rollback restores them.
    std::uint8_t jumps = 0;
    std::uint8_t kicks = 0;
};
SAMESTEP_COMPONENT(Footballer, "football.footballer", jumps, kicks);

/// What an entity is, for the window. One without it is not drawn.
enum class Piece : std::uint8_t { grass, wall, ramp, crate, ball, footballer };
SAMESTEP_ENUM(Piece, grass, wall, ramp, crate, ball, footballer);

struct Look {
    Piece piece = Piece::wall;
};
SAMESTEP_COMPONENT(Look, "football.look", piece);

struct Match {
    ss::Entity ball;
    /// The sensor that each side must get the ball into.
    std::array<ss::Entity, 2> targets = {};
    std::array<std::uint16_t, 2> goals = {};
    bool is_in_play = false;
};
SAMESTEP_SINGLETON(Match, "football.match", ball, targets, goals, is_in_play);

/// Makes the grass, walls, goals, ramps and crates.
void build_pitch(ss::Tick& tick);
void define(ss::Builder& game);

}  // namespace football
