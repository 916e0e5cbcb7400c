#include "controls.hpp"

namespace frontier::window {

Controls::Controls(Match& match, Effects& effects, const Scene& scene)
    : match_(match), effects_(effects) {
    camera_.focus = scene.map_size * 0.5f;
    shows_help_ = scene.player != ss::nobody;
    go_home(scene);
}

void Controls::handle(const SDL_Event& event, const Scene& scene) {
    if (event.type == SDL_KEYDOWN || event.type == SDL_KEYUP) modifiers_ = event.key.keysym.mod;
    if (event.type == SDL_KEYDOWN && !event.key.repeat) press_key(event.key.keysym.sym, scene);
    if (event.type == SDL_MOUSEMOTION)
        move_mouse({real(event.motion.x), real(event.motion.y)}, scene);
    if (event.type == SDL_MOUSEWHEEL) camera_.zoom(mouse_, std::pow(1.12f, real(event.wheel.y)));
    if (event.type == SDL_MOUSEBUTTONDOWN) press_button(event.button.button, scene);
    if (event.type == SDL_MOUSEBUTTONUP) release_button(event.button, scene);
    camera_.keep_within(scene.map_size);
}

void Controls::update(const Scene& scene, float seconds) {
    selection_.prune(scene);
    if (selection_.entities().empty()) pending_.reset();

    constexpr float edge = 6, pixels_a_second = 1100;
    const Uint8* keys = SDL_GetKeyboardState(nullptr);
    const bool has_mouse = SDL_GetMouseFocus() != nullptr && drag_ != Drag::minimap;
    const auto pull = [&](SDL_Scancode key, float gap) {
        return real(keys[key] || (has_mouse && gap < edge));
    };
    const Point heading{pull(SDL_SCANCODE_RIGHT, layout::screen.width - mouse_.x) -
                            pull(SDL_SCANCODE_LEFT, mouse_.x),
                        pull(SDL_SCANCODE_DOWN, layout::screen.height - mouse_.y) -
                            pull(SDL_SCANCODE_UP, mouse_.y)};
    camera_.focus = camera_.focus + heading * (pixels_a_second * seconds / camera_.scale);
    camera_.keep_within(scene.map_size);
}

void Controls::press_key(SDL_Keycode key, const Scene& scene) {
    if (key >= SDLK_0 && key <= SDLK_9) {
        const auto number = static_cast<std::size_t>(key - SDLK_0);
        if (modifiers_ & KMOD_CTRL) return selection_.save_group(number);
        pending_.reset();
        return selection_.recall_group(number);
    }
    switch (key) {
        case SDLK_ESCAPE:
            shows_help_ = false;
            return pending_.reset();
        case SDLK_F1:
            shows_help_ = !shows_help_;
            return;
        case SDLK_F2:
            pending_.reset();
            return selection_.select(scene, holds_shift(), [&](const Thing& thing) {
                return scene.is_own(thing) && scene.is_fighter(thing);
            });
        case SDLK_F3:
            return find_idle_worker(scene);
        case SDLK_F10:
            return match_.toggle_pause();
        case SDLK_SPACE:
            if (const auto alarm = effects_.alarm()) return void(camera_.focus = *alarm);
            return go_home(scene);
        default:
            for (const Action& action : actions_for(scene, selection_.own(scene))) {
                if (action.key == key) trigger(action, scene);
            }
    }
}

void Controls::press_button(Uint8 button, const Scene& scene) {
    const bool is_on_minimap = layout::minimap.contains(mouse_);
    if (!is_on_minimap && !layout::field.contains(mouse_)) {
        for (const Action& action : actions_for(scene, selection_.own(scene))) {
            if (layout::button(action.slot).contains(mouse_)) trigger(action, scene);
        }
        return;
    }
    const Point place = pointed_place(scene);
    if (button == SDL_BUTTON_RIGHT) {
        if (!pending_) commander(scene).point_at(place);
        pending_.reset();
    } else if (button == SDL_BUTTON_LEFT && pending_) {
        if (commander(scene).perform(*pending_, place) && !holds_shift()) pending_.reset();
    } else if (is_on_minimap) {
        drag_ = Drag::minimap;
        camera_.focus = place;
    } else {
        drag_ = button == SDL_BUTTON_LEFT ? Drag::box : Drag::ground;
        drag_start_ = place;
    }
}

void Controls::release_button(const SDL_MouseButtonEvent& event, const Scene& scene) {
    if (event.button == SDL_BUTTON_RIGHT) return;
    const Point place = camera_.to_map(mouse_);
    const Thing* hit = scene.pick(place);
    if (dragged_box()) {
        selection_.box(scene, Rect::between(drag_start_, place), holds_shift());
    } else if (drag_ == Drag::box && hit && event.clicks == 2) {
        selection_.select(scene, holds_shift(), [&](const Thing& thing) {
            return thing.type == hit->type && thing.owner == hit->owner &&
                   camera_.sight().contains(thing.at);
        });
    } else if (drag_ == Drag::box) {
        selection_.click(scene, place, holds_shift());
    }
    drag_ = Drag::none;
}

void Controls::move_mouse(Point to, const Scene& scene) {
    mouse_ = to;
    if (drag_ == Drag::ground) camera_.focus = camera_.focus + drag_start_ - camera_.to_map(to);
    if (drag_ == Drag::minimap)
        camera_.focus = Camera::fitting(scene.map_size, layout::minimap).to_map(to);
}

void Controls::trigger(const Action& action, const Scene& scene) {
    shows_help_ = false;
    pending_.reset();
    if (action.refusal != Refusal::none)
        return effects_.notify(explain(action.refusal), color::bad);
    if (action.needs_place()) {
        pending_ = action;
    } else {
        commander(scene).perform(action);
    }
}

void Controls::go_home(const Scene& scene) {
    for (const Thing& thing : scene.things) {
        if (!scene.is_own(thing) || !scene.frame.get<Depot>(thing.entity)) continue;
        camera_.focus = thing.at;
        break;
    }
    camera_.keep_within(scene.map_size);
}

void Controls::find_idle_worker(const Scene& scene) {
    for (const Thing& thing : scene.things) {
        if (!scene.is_idle_worker(thing)) continue;
        selection_.select(scene, false, [&](const Thing& other) { return &other == &thing; });
        camera_.focus = thing.at;
        return;
    }
}

std::optional<Rect> Controls::dragged_box() const {
    const Point start = camera_.to_screen(drag_start_);
    if (drag_ != Drag::box || (start - mouse_).length() < 6) return std::nullopt;
    return Rect::between(start, mouse_);
}

Point Controls::pointed_place(const Scene& scene) const {
    if (!layout::minimap.contains(mouse_)) return camera_.to_map(mouse_);
    return Camera::fitting(scene.map_size, layout::minimap).to_map(mouse_);
}

Commander Controls::commander(const Scene& scene) const {
    const auto queueing = holds_shift() ? rts::Queueing::append : rts::Queueing::replace;
    return {match_, scene, effects_, selection_.own(scene), queueing};
}

}  // namespace frontier::window
