// Joins a match to a screen. It is handed its events and its time, so a test can play it too.
#pragma once

#include "painter.hpp"

namespace frontier::window {

class App {
public:
    /// Both must outlive it.
    App(Match& match, SDL_Renderer* renderer) : match_(match), canvas_(renderer) {}

    /// Runs the ticks that are due.
    [[nodiscard]] ss::Result<> advance(ss::Microseconds now);
    void handle(const SDL_Event& event);
    void draw();

    /// Null until the match has begun.
    const Scene* scene() const { return scene_ ? &*scene_ : nullptr; }
    const Controls* controls() const { return controls_ ? &*controls_ : nullptr; }

private:
    Match& match_;
    Canvas canvas_;
    Effects effects_;
    std::optional<Scene> scene_;
    std::optional<Ground> ground_;
    std::optional<Controls> controls_;
    ss::Microseconds last_now_ = 0;
};

}  // namespace frontier::window
