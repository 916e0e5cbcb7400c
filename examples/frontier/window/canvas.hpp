// Smooth shapes, text and pictures on an SDL renderer.
#pragma once

#include <SDL.h>

#include <memory>
#include <string_view>
#include <vector>

#include "style.hpp"

namespace frontier::window {

using Texture = std::unique_ptr<SDL_Texture, void (*)(SDL_Texture*)>;

/// Collects triangles, and hands them to SDL in as few calls as it can. Lengths are in pixels.
class Canvas {
public:
    explicit Canvas(SDL_Renderer* renderer) : renderer_(renderer) {}

    void clear(Color color);
    void flush();

    void fill(Rect area, Color color);
    void outline(Rect area, float thickness, Color color);
    /// A bar that is `share` full.
    void gauge(Rect area, float share, Color color);
    /// Convex, and clockwise on the screen.
    void polygon(ss::Span<const Point> corners, Color color);
    void disc(Point middle, float radius, Color color);
    void ring(Point middle, float radius, float thickness, Color color);
    void line(Point from, Point to, float thickness, Color color);

    /// `dot` is the size of one of the font's dots.
    void text(Point corner, std::string_view words, Color color, float dot = 2);
    void centred_text(Point middle, std::string_view words, Color color, float dot = 2);
    static float text_width(std::string_view words, float dot = 2);

    Texture make_texture(int width, int height, const std::vector<Color>& pixels);
    void picture(const Texture& texture, Rect area);

private:
    void vertex(Point at, Color color);

    SDL_Renderer* renderer_;
    std::vector<SDL_Vertex> vertices_;
};

}  // namespace frontier::window
