// The mouse and the keyboard.
#pragma once

#include "commander.hpp"
#include "selection.hpp"

namespace frontier::window {

class Controls {
public:
    /// Begins at the player's base.
    Controls(Match& match, Effects& effects, const Scene& scene);

    void handle(const SDL_Event& event, const Scene& scene);
    /// Scrolls, and forgets what is no longer there.
    void update(const Scene& scene, float seconds);

    const Camera& camera() const { return camera_; }
    const Selection& selection() const { return selection_; }
    Point mouse() const { return mouse_; }
    /// The action that waits for a click on the map.
    const std::optional<Action>& pending() const { return pending_; }
    /// The box that is being dragged, on the screen.
    std::optional<Rect> dragged_box() const;
    bool shows_help() const { return shows_help_; }

private:
    enum class Drag : std::uint8_t { none, box, minimap, ground };

    void press_key(SDL_Keycode key, const Scene& scene);
    void press_button(Uint8 button, const Scene& scene);
    void release_button(const SDL_MouseButtonEvent& event, const Scene& scene);
    void move_mouse(Point to, const Scene& scene);
    void trigger(const Action& action, const Scene& scene);
    void go_home(const Scene& scene);
    void find_idle_worker(const Scene& scene);
    /// The point of the map under the mouse, in the field or the minimap.
    Point pointed_place(const Scene& scene) const;
    Commander commander(const Scene& scene) const;
    bool holds_shift() const { return (modifiers_ & KMOD_SHIFT) != 0; }

    Match& match_;
    Effects& effects_;
    Camera camera_{layout::field, {}, 24};
    Selection selection_;
    std::optional<Action> pending_;
    Point mouse_ = layout::field.middle();
    Drag drag_ = Drag::none;
    /// On the map, so that it stays put while the camera moves.
    Point drag_start_;
    Uint16 modifiers_ = 0;
    bool shows_help_ = true;
};

}  // namespace frontier::window
