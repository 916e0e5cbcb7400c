// Draws one picture. It only reads.
#pragma once

#include "controls.hpp"
#include "ground.hpp"

namespace frontier::window {

struct Painter {
    Canvas& canvas;
    const Scene& scene;
    const Ground& ground;
    const Effects& effects;
    const Controls& controls;
};

/// The map and all that is on it.
void draw_field(const Painter& painter);
/// The minimap, the selection's details and the command card.
void draw_panel(const Painter& painter);
/// The top bar, notices, help, and the end of the match.
void draw_overlays(const Painter& painter, const std::string& status);

}  // namespace frontier::window
