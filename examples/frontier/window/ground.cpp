#include "ground.hpp"

namespace frontier::window {
namespace {

constexpr Color grass{88, 124, 66}, dry_grass{124, 138, 76}, sand{184, 168, 120},
    water{38, 92, 138}, shallows{104, 158, 166}, undergrowth{36, 68, 42}, scree{92, 92, 88},
    leaves{44, 96, 54}, rock{128, 128, 126};

/// Blends the values of the four cells whose middles surround a point.
template <class Value>
float blend_cells(Point point, Value value) {
    const float left = std::floor(point.x - 0.5f), top = std::floor(point.y - 0.5f);
    const float across = point.x - 0.5f - left, down = point.y - 0.5f - top;
    const int x = static_cast<int>(left), y = static_cast<int>(top);
    const auto along = [&](int row) {
        return value(x, row) * (1 - across) + value(x + 1, row) * across;
    };
    return along(y) * (1 - down) + along(y + 1) * down;
}

/// High ground is paler, and cliffs are bare rock, lit from the top left.
Color with_relief(Color flat, const ss::View& view, Point point) {
    const auto height = [&](Point at) { return rts::ground_height(view, to_exact(at)).to_f32(); };
    const auto rise = [&](Point step) { return height(point + step) - height(point - step); };
    const Point slope{rise({0.5f, 0}), rise({0, 0.5f})};
    const Color shade = scree.darker(0.4f).mixed(rock, 0.5f + (slope.x + slope.y) * 0.17f);
    return flat.mixed(sand, height(point) * 0.11f).mixed(shade, slope.length() * 0.7f - 0.2f);
}

/// The mean of a cell and its neighbours, which rounds off the grid's steps.
Color fog_color(const rts::FogTexture& fog, int x, int y) {
    const int width = int(fog.grid.width), height = int(fog.grid.height);
    int darkness = 0;
    for (int row = y - 1; row <= y + 1; ++row) {
        for (int column = x - 1; column <= x + 1; ++column) {
            const int place =
                std::clamp(row, 0, height - 1) * width + std::clamp(column, 0, width - 1);
            const rts::Fog known{fog.texels[static_cast<std::size_t>(place)]};
            darkness += known == rts::Fog::visible ? 0 : known == rts::Fog::explored ? 105 : 185;
        }
    }
    return {color::night.red, color::night.green, color::night.blue, std::uint8_t(darkness / 9)};
}

}  // namespace

Ground::Ground(Canvas& canvas, const Scene& scene)
    : width_(static_cast<int>(scene.map_size.x)), height_(static_cast<int>(scene.map_size.y)) {
    for (int y = 0; y < height_; ++y) {
        for (int x = 0; x < width_; ++x) cells_.push_back(rts::terrain(scene.view, {x, y}));
    }
    const int density = std::clamp(640 / std::max(width_, height_), 1, 6);
    std::vector<Color> pixels;
    for (int y = 0; y < height_ * density; ++y) {
        for (int x = 0; x < width_ * density; ++x) {
            const Point point = Point{real(x) + 0.5f, real(y) + 0.5f} * (1 / real(density));
            pixels.push_back(
                with_relief(color_at(point), scene.view, point).darker(speckle(x, y) * 0.06f));
        }
    }
    terrain_ = canvas.make_texture(width_ * density, height_ * density, pixels);
}

rts::Terrain Ground::cell(int x, int y) const {
    const int place = std::clamp(y, 0, height_ - 1) * width_ + std::clamp(x, 0, width_ - 1);
    return cells_[static_cast<std::size_t>(place)];
}

Color Ground::color_at(Point point) const {
    // A wobble keeps shores off the grid's straight lines.
    const Point wobble{blend_cells(point * 0.8f, speckle) - 0.5f,
                       blend_cells(point.perpendicular() * 0.8f, speckle) - 0.5f};
    const auto share_of = [&](rts::Terrain kind) {
        return blend_cells(point + wobble * 0.6f,
                           [&](int x, int y) { return real(cell(x, y) == kind); });
    };
    const float deep = share_of(rts::Terrain::water), wet = deep + share_of(rts::Terrain::swamp);
    const float dryness =
        blend_cells(point * 0.13f, speckle) + blend_cells(point * 0.6f, speckle) / 3;
    return grass.mixed(dry_grass, dryness - 0.3f)
        .mixed(undergrowth, share_of(rts::Terrain::trees) * 1.4f)
        .mixed(scree, share_of(rts::Terrain::wall) * 1.6f)
        .mixed(sand, wet * 5)
        .mixed(shallows, wet * 5 - 2)
        .mixed(water, deep * 2 - 1);
}

void Ground::draw_terrain(Canvas& canvas, const Camera& camera) const {
    canvas.picture(terrain_, camera.to_screen(Rect{0, 0, real(width_), real(height_)}));
}

void Ground::draw_trees_and_rocks(Canvas& canvas, const Camera& camera) const {
    const Rect sight = camera.sight().grown(1);
    for (int y = std::max(0, int(sight.y)); y < height_ && real(y) < sight.y + sight.height; ++y) {
        for (int x = std::max(0, int(sight.x)); x < width_ && real(x) < sight.x + sight.width;
             ++x) {
            const bool is_tree = cell(x, y) == rts::Terrain::trees;
            if (!is_tree && cell(x, y) != rts::Terrain::wall) continue;
            const Point offset =
                Point{speckle(x, y), speckle(y, x + 99)} * 0.4f + Point{0.3f, 0.3f};
            const Point at = camera.to_screen(Point{real(x), real(y)} + offset);
            const float size = (0.55f + speckle(x + 7, y) * 0.25f) * camera.scale;
            const Color shade = (is_tree ? leaves : rock).darker(speckle(x, y + 7) * 0.3f);
            canvas.disc(at, size, shade.darker(0.2f));
            canvas.disc(at - Point{size, size} * 0.2f, size * 0.62f, shade.lighter(0.07f));
        }
    }
}

void Ground::update_fog(Canvas& canvas, const Scene& scene) {
    const auto fog = rts::fog_texture(scene.frame);
    if (!fog || (fog_ && fog_tick_ == scene.frame.tick())) return;
    fog_tick_ = scene.frame.tick();
    std::vector<Color> pixels;
    pixels.reserve(fog->texels.size());
    const rts::FogGrid& grid = fog->grid;
    for (int y = 0; y < int(grid.height); ++y) {
        for (int x = 0; x < int(grid.width); ++x) pixels.push_back(fog_color(*fog, x, y));
    }
    fog_ = canvas.make_texture(int(grid.width), int(grid.height), pixels);
    const ss::Vector2 size = ss::Vector2{grid.width, grid.height} * grid.cell_size;
    fog_area_ = Rect::between(to_point(grid.origin), to_point(grid.origin + size));
}

void Ground::draw_fog(Canvas& canvas, const Camera& camera) const {
    canvas.picture(fog_, camera.to_screen(fog_area_));
}

}  // namespace frontier::window
