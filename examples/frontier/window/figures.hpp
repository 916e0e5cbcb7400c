// What each type of thing looks like.
#pragma once

#include "canvas.hpp"
#include "scene.hpp"

namespace frontier::window {

/// Draws a thing around a point of the screen, with `scale` pixels in a metre.
void draw_figure(Canvas& canvas, const Scene& scene, const Thing& thing, Point at, float scale,
                 float opacity = 1);

/// Draws one of a type so that it fills a square.
void draw_icon(Canvas& canvas, const Scene& scene, Type type, ss::Player owner, Rect square);

}  // namespace frontier::window
