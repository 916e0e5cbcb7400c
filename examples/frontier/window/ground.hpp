// The terrain under everything, and the fog over it.
#pragma once

#include "camera.hpp"
#include "canvas.hpp"
#include "scene.hpp"

namespace frontier::window {

class Ground {
public:
    /// Paints the map once.
    Ground(Canvas& canvas, const Scene& scene);

    void draw_terrain(Canvas& canvas, const Camera& camera) const;
    void draw_trees_and_rocks(Canvas& canvas, const Camera& camera) const;
    /// Takes the fog from the scene's frame, if that is new.
    void update_fog(Canvas& canvas, const Scene& scene);
    void draw_fog(Canvas& canvas, const Camera& camera) const;

private:
    rts::Terrain cell(int x, int y) const;
    Color color_at(Point point) const;

    int width_, height_;
    std::vector<rts::Terrain> cells_;
    Texture terrain_{nullptr, SDL_DestroyTexture}, fog_{nullptr, SDL_DestroyTexture};
    Rect fog_area_;
    std::uint32_t fog_tick_ = 0;
};

}  // namespace frontier::window
