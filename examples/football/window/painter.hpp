// Draws a frame, from a camera above the south wall.
#pragma once

#include "../simulation/football.hpp"
#include "raster.hpp"

namespace football::window {

inline constexpr std::array<std::uint32_t, 2> side_colors{0x55aaff, 0xff6e4f};

class Painter {
public:
    const Raster& picture() const { return raster_; }

    /// `fraction` is how far through the frame's tick to draw it.
    void paint(const ss::Frame& frame, float fraction, ss::Player viewer) {
        raster_.clear(0x141a22);
        // These transforms have the jumps of corrections smoothed out.
        frame.interpolate(fraction, transforms_);
        for (std::size_t nth = 0; nth < transforms_.size(); ++nth) {
            const ss::Pose& pose = frame.poses()[nth];
            at_ = transforms_[nth];
            if (const Look* look = frame.get<Look>(pose.entity)) {
                thing(look->piece, frame.get<ss::physics::Collider>(pose.entity)->shape, pose.owner,
                      viewer);
            }
        }
        const Match& match = *frame.singleton<Match>();
        for (std::size_t side = 0; side < 2; ++side) {
            const float step = side == 0 ? -30 : 30, middle = Raster::width / 2.F - 11;
            for (int goal = 1; goal <= match.goals[side]; ++goal) {
                raster_.rectangle(middle + step * static_cast<float>(goal), 24, 22, 22,
                                  side_colors[side]);
            }
        }
        raster_.rectangle(Raster::width / 2.F - 2, 18, 4, 34, chalk);
    }

private:
    static constexpr std::uint32_t chalk = 0xf2f4ec;
    static constexpr float full_turn = 6.2831853F;

    static float real(ss::Fixed number) { return number.to_f32(); }

    void thing(Piece piece, const ss::physics::Shape& shape, ss::Player owner, ss::Player viewer) {
        const Point half{real(shape.half_size.x), real(shape.half_size.y), real(shape.half_size.z)};
        const float radius = real(shape.radius);
        switch (piece) {
            case Piece::grass:
                return grass(half);
            case Piece::wall:
                return box({}, half, 0x8d97a5);
            case Piece::ramp:
                return box({}, half, 0xc9cf9a);
            case Piece::crate:
                return box({}, half, 0xc98f4e);
            case Piece::ball:
                return capsule(radius, 0, {chalk, 0x30343a});
            case Piece::footballer:
                capsule(radius, half.z, {side_colors[side_of(owner)], side_colors[side_of(owner)]});
                box({radius * 0.6F, 0, half.z}, {0.22F, 0.3F, 0.1F}, chalk);
                if (owner == viewer) box({0, 0, half.z + 0.9F}, {0.14F, 0.14F, 0.14F}, 0xffe14d);
        }
    }

    // In the place of the floor's box.
    void grass(Point half) {
        const auto strip = [&](float from, float to, float reach, float z, std::uint32_t color) {
            flat({{{from, -reach, z}, {to, -reach, z}, {to, reach, z}, {from, reach, z}}}, color);
        };
        const float line = real(half_pitch.x);
        strip(-half.x, half.x, half.y, 0, 0x3f8f4a);
        for (int nth = -4; nth < 4; ++nth) {
            const float from = line / 4 * static_cast<float>(nth);
            strip(from, from + line / 8, half.y, 0.005F, 0x479a52);
        }
        strip(-half.x, -line, half.y, 0.005F, side_colors[0]);
        strip(line, half.x, half.y, 0.005F, side_colors[1]);
        for (const float x : {-line, 0.F, line}) strip(x - 0.06F, x + 0.06F, half.y, 0.01F, chalk);
    }

    void box(Point middle, Point half, std::uint32_t color) {
        const std::array<Point, 3> axes{{{half.x, 0, 0}, {0, half.y, 0}, {0, 0, half.z}}};
        for (std::size_t axis = 0; axis < 3; ++axis) {
            for (const float sign : {-1.F, 1.F}) {
                const Point center = middle + axes[axis] * sign;
                const Point u = axes[(axis + 1) % 3] * sign, v = axes[(axis + 2) % 3];
                face({center - u - v, center + u - v, center + u + v, center - u + v}, color);
            }
        }
    }

    // In patches of two colours, which show a ball's spin.
    void capsule(float radius, float half_length, std::array<std::uint32_t, 2> colors) {
        constexpr int sides = 16, rings = 8;
        const auto corner = [&](int side, int ring) {
            const bool is_low = ring <= rings / 2;
            const float round = full_turn * static_cast<float>(side) / sides;
            const float up = full_turn / 2 * static_cast<float>(is_low ? ring : ring - 1) / rings;
            const Point out{std::sin(up) * std::cos(round), std::sin(up) * std::sin(round),
                            -std::cos(up)};
            return out * radius + Point{0, 0, is_low ? -half_length : half_length};
        };
        for (int ring = 0; ring <= rings; ++ring) {
            for (int side = 0; side < sides; ++side) {
                face({corner(side, ring), corner(side + 1, ring), corner(side + 1, ring + 1),
                      corner(side, ring + 1)},
                     colors[side % 4 < 2 && (ring / 2 + side / 4) % 2 == 1 ? 1 : 0]);
            }
        }
    }

    // A lit face of the present entity, and its shadow on the grass.
    void face(std::array<Point, 4> corners, std::uint32_t color) {
        const Point to_sun{-0.35F, 0.25F, 0.9F},
            axis{at_.rotation[0], at_.rotation[1], at_.rotation[2]};
        for (Point& corner : corners) {
            corner = corner + axis.cross(axis.cross(corner) + corner * at_.rotation[3]) * 2 +
                     Point{at_.position[0], at_.position[1], at_.position[2]};
        }
        const Point normal = (corners[2] - corners[0]).cross(corners[3] - corners[1]);
        const float light = normal.dot(to_sun) / std::sqrt(normal.dot(normal) + 1e-12F);
        const auto level = static_cast<std::uint32_t>(170 + 85 * light);
        flat(corners,
             (((color & 0xff00ff) * level & 0xff00ff00) | ((color & 0xff00) * level & 0xff0000)) >>
                 8);
        // What is sunk in the grass would cast the shadow of its hidden part.
        const auto is_sunk = [](Point corner) { return corner.z < -0.1F; };
        if (light <= 0 || std::any_of(corners.begin(), corners.end(), is_sunk)) return;
        for (Point& corner : corners) {
            corner = corner - to_sun * (std::max(corner.z, 0.F) / to_sun.z);
            corner.z = 0.015F;
        }
        flat(corners, 0x24512e);
    }

    void flat(std::array<Point, 4> corners, std::uint32_t color) {
        const Point eye{0, 25, 24}, ahead{0, -0.707F, -0.707F}, down{0, 0.707F, -0.707F};
        for (Point& corner : corners) {
            const Point way = corner - eye;
            const float nearness = 1 / std::max(way.dot(ahead), 1.F), scale = 880 * nearness;
            corner = {Raster::width / 2.F + way.x * scale,
                      Raster::height / 2.F + way.dot(down) * scale, nearness};
        }
        raster_.triangle({corners[0], corners[1], corners[2]}, color);
        raster_.triangle({corners[0], corners[2], corners[3]}, color);
    }

    Raster raster_;
    std::vector<ss::FloatTransform> transforms_;
    ss::FloatTransform at_{};
};

}  // namespace football::window
