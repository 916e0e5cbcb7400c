#include "canvas.hpp"

#include "font.hpp"

namespace frontier::window {
namespace {

std::vector<Point> circle(Point middle, float radius) {
    const int sides = std::clamp(static_cast<int>(radius) + 6, 8, 40);
    std::vector<Point> corners(static_cast<std::size_t>(sides));
    for (std::size_t side = 0; side < corners.size(); ++side) {
        corners[side] = middle + Point::at_angle(full_turn * real(side) / real(sides)) * radius;
    }
    return corners;
}

}  // namespace

void Canvas::clear(Color color) {
    SDL_SetRenderDrawBlendMode(renderer_, SDL_BLENDMODE_BLEND);
    SDL_SetRenderDrawColor(renderer_, color.red, color.green, color.blue, color.alpha);
    SDL_RenderClear(renderer_);
}

void Canvas::flush() {
    if (vertices_.empty()) return;
    const auto count = static_cast<int>(vertices_.size());
    SDL_RenderGeometry(renderer_, nullptr, vertices_.data(), count, nullptr, 0);
    vertices_.clear();
}

void Canvas::vertex(Point at, Color color) {
    vertices_.push_back({{at.x, at.y}, {color.red, color.green, color.blue, color.alpha}, {}});
}

void Canvas::fill(Rect area, Color color) {
    const Point low = area.corner(), high = low + Point{area.width, area.height};
    for (const Point at : {low, {high.x, low.y}, high, low, high, {low.x, high.y}}) {
        vertex(at, color);
    }
}

void Canvas::outline(Rect area, float thickness, Color color) {
    const auto [x, y, width, height] = area;
    fill({x, y, width, thickness}, color);
    fill({x, y + height - thickness, width, thickness}, color);
    fill({x, y, thickness, height}, color);
    fill({x + width - thickness, y, thickness, height}, color);
}

void Canvas::gauge(Rect area, float share, Color color) {
    fill(area.grown(1), color::night.faded(0.8f));
    fill({area.x, area.y, area.width * std::clamp(share, 0.f, 1.f), area.height}, color);
}

// The edge is a fringe, one pixel wide, that fades to nothing.
void Canvas::polygon(ss::Span<const Point> corners, Color color) {
    const std::size_t count = corners.size();
    const auto outward = [&](std::size_t corner) {
        const Point before = corners[(corner + count - 1) % count], at = corners[corner % count];
        const Point after = corners[(corner + 1) % count];
        const Point along = (before - at).normalized() + (at - after).normalized();
        return along.normalized().perpendicular() * 0.6f;
    };
    const Point first = corners[0] - outward(0);
    const Color nothing = color.faded(0);
    Point out_a = outward(0);
    for (std::size_t corner = 0; corner < count; ++corner) {
        const Point a = corners[corner], b = corners[(corner + 1) % count];
        const Point out_b = outward(corner + 1);
        for (const Point at : {first, a - out_a, b - out_b, a - out_a, b - out_b})
            vertex(at, color);
        for (const Point at : {b + out_b, b + out_b, a + out_a}) vertex(at, nothing);
        vertex(a - out_a, color);
        out_a = out_b;
    }
}

void Canvas::disc(Point middle, float radius, Color color) {
    polygon(circle(middle, radius), color);
}

void Canvas::ring(Point middle, float radius, float thickness, Color color) {
    const std::vector<Point> corners = circle(middle, radius);
    for (std::size_t corner = 0; corner < corners.size(); ++corner) {
        line(corners[corner], corners[(corner + 1) % corners.size()], thickness, color);
    }
}

void Canvas::line(Point from, Point to, float thickness, Color color) {
    const Point side = (to - from).normalized().perpendicular() * (thickness / 2);
    polygon({from - side, to - side, to + side, from + side}, color);
}

void Canvas::text(Point corner, std::string_view words, Color color, float dot) {
    Point pen{std::round(corner.x), std::round(corner.y)};
    for (const char letter : words) {
        for (std::size_t row = 0; row < font::height; ++row) {
            const std::string_view dots = font::row_of(letter, row);
            for (std::size_t column = 0; column < dots.size(); ++column) {
                if (dots[column] != '#') continue;
                fill({pen.x + real(column) * dot, pen.y + real(row) * dot, dot, dot}, color);
            }
        }
        pen.x += real(font::width + 1) * dot;
    }
}

void Canvas::centred_text(Point middle, std::string_view words, Color color, float dot) {
    text(middle - Point{text_width(words, dot), real(font::height) * dot} * 0.5f, words, color,
         dot);
}

float Canvas::text_width(std::string_view words, float dot) {
    return real(words.size() * (font::width + 1)) * dot - dot;
}

Texture Canvas::make_texture(int width, int height, const std::vector<Color>& pixels) {
    Texture texture(SDL_CreateTexture(renderer_, SDL_PIXELFORMAT_RGBA32, SDL_TEXTUREACCESS_STATIC,
                                      width, height),
                    SDL_DestroyTexture);
    SDL_UpdateTexture(texture.get(), nullptr, pixels.data(), width * int{sizeof(Color)});
    SDL_SetTextureBlendMode(texture.get(), SDL_BLENDMODE_BLEND);
    SDL_SetTextureScaleMode(texture.get(), SDL_ScaleModeLinear);
    return texture;
}

void Canvas::picture(const Texture& texture, Rect area) {
    flush();
    const SDL_FRect target{area.x, area.y, area.width, area.height};
    if (texture) SDL_RenderCopyF(renderer_, texture.get(), nullptr, &target);
}

}  // namespace frontier::window
