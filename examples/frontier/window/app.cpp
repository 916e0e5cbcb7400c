#include "app.hpp"

namespace frontier::window {

ss::Result<> App::advance(ss::Microseconds now) {
    const float seconds = std::min(real(now - last_now_) / 1e6f, 0.1f);
    last_now_ = now;
    ss::Result<> advanced = match_.advance(now);
    const std::optional<ss::Frame>& frame = match_.frame();
    if (!advanced || !frame) return advanced;

    const Scene& scene = scene_.emplace(*frame, match_.view(), match_.player(), match_.blend());
    if (!controls_) controls_.emplace(match_, effects_, scene);
    effects_.update(scene);
    controls_->update(scene, seconds);
    return advanced;
}

void App::handle(const SDL_Event& event) {
    if (!scene_ || !controls_) return;
    controls_->handle(event, *scene_);
    controls_->update(*scene_, 0);
}

void App::draw() {
    canvas_.clear(color::night);
    if (scene_ && controls_) {
        if (!ground_) ground_.emplace(canvas_, *scene_);
        ground_->update_fog(canvas_, *scene_);
        const Painter painter{canvas_, *scene_, *ground_, effects_, *controls_};
        draw_field(painter);
        draw_panel(painter);
        draw_overlays(painter, match_.status());
    } else {
        canvas_.centred_text(layout::field.middle(), "frontier", color::ore, 10);
        canvas_.centred_text(layout::field.middle() + Point{0, 80}, match_.status(), color::text,
                             3);
    }
    canvas_.flush();
}

}  // namespace frontier::window
