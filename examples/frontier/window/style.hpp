// The window's colours and layout.
#pragma once

#include <cstdint>

#include "geometry.hpp"

namespace frontier::window {

struct Color {
    std::uint8_t red = 0, green = 0, blue = 0, alpha = 255;

    Color mixed(Color other, float share) const {
        const auto mix = [share](std::uint8_t a, std::uint8_t b) {
            return static_cast<std::uint8_t>(real(a) + real(b - a) * std::clamp(share, 0.f, 1.f));
        };
        return {mix(red, other.red), mix(green, other.green), mix(blue, other.blue),
                mix(alpha, other.alpha)};
    }
    Color darker(float share) const { return mixed({0, 0, 0, alpha}, share); }
    Color lighter(float share) const { return mixed({255, 255, 255, alpha}, share); }
    Color faded(float opacity) const { return mixed({red, green, blue, 0}, 1 - opacity); }
};

namespace color {

inline constexpr Color night{9, 12, 18}, panel{22, 27, 36}, button{42, 51, 66}, text{232, 236, 240},
    dim{140, 151, 166}, good{110, 226, 120}, bad{255, 96, 84}, ore{255, 205, 70},
    steel{150, 158, 168}, iron{48, 53, 61}, fire{255, 170, 60}, shadow{0, 0, 0, 70};

inline Color of(ss::Player player) {
    constexpr Color sides[] = {{66, 148, 255}, {240, 74, 62}, {186, 104, 240}, {50, 205, 190}};
    return player == ss::nobody ? ore : sides[(player - 1) % 4];
}

}  // namespace color

/// In pixels of a screen that SDL scales to the window.
namespace layout {

inline constexpr Rect screen{0, 0, 1280, 800}, top_bar{0, 0, 1280, 34}, field{0, 34, 1280, 596},
    panel{0, 630, 1280, 170}, minimap{10, 639, 204, 153}, details{234, 644, 440, 146};

/// The command card has two rows of four.
inline Rect button(int slot) {
    const int column = slot % 4, row = slot / 4;
    return {666 + real(column) * 152, 640 + real(row) * 78, 146, 72};
}

}  // namespace layout
}  // namespace frontier::window
