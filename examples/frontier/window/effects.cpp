#include "effects.hpp"

namespace frontier::window {

const char* explain(Refusal refusal) {
    switch (refusal) {
        case Refusal::none:
            return "";
        case Refusal::too_little_ore:
            return "not enough ore";
        case Refusal::needs_building:
            return "another building must come first";
        case Refusal::unseen_ground:
            return "the ground must be in sight";
        case Refusal::blocked_ground:
            return "something is in the way";
        case Refusal::queue_full:
            return "the queue is full";
        case Refusal::already_researched:
            return "already researched";
        case Refusal::impossible:
            break;
    }
    return "that cannot be done";
}

void Effects::add(Effect effect) {
    effect.start = now_;
    effects_.push_back(std::move(effect));
}

void Effects::ping(Point at, Color color) { add({Kind::ping, 0.5f, color, at}); }

void Effects::notify(std::string text, Color color) {
    for (Effect& effect : effects_) {
        if (effect.kind == Kind::notice && effect.text == text) return void(effect.start = now_);
    }
    add({Kind::notice, 4, color, {}, {}, 0, std::move(text)});
}

void Effects::update(const Scene& scene) {
    now_ = scene.seconds;
    const auto has_faded = [&](const Effect& effect) { return age(effect) >= 1; };
    effects_.erase(std::remove_if(effects_.begin(), effects_.end(), has_faded), effects_.end());
    if (scene.frame.tick() == read_tick_) return;
    read_tick_ = scene.frame.tick();
    read_combat(scene);
    read_economy(scene);
}

void Effects::read_combat(const Scene& scene) {
    for (const auto& shot : scene.frame.events<rts::Fired>()) {
        const Thing *shooter = scene.find(shot.subject.entity()),
                    *target = scene.find(shot->target);
        if (!shooter) continue;
        const Point muzzle =
            shooter->at + to_point(shot->direction) * std::min(shooter->radius * 1.6f, 1.3f);
        add({Kind::blast, 0.12f, color::ore.lighter(0.5f), muzzle, {}, 0.3f});
        const bool flies = scene.view.content(shooter->type)->weapon.projectile_speed > 0;
        if (target && !flies)
            add({Kind::tracer, 0.14f, color::ore.lighter(0.6f), muzzle, target->at});
    }
    for (const auto& shell : scene.frame.events<rts::Landed>()) {
        add({Kind::blast,
             0.35f,
             color::fire,
             to_point(shell->at),
             {},
             shell->splash.to_f32() + 0.6f});
    }
    for (const auto& death : scene.frame.events<rts::Died>()) {
        const float radius = model_of(scene.view, death->unit_type, death.owner).radius;
        add({Kind::blast, 0.4f + radius / 3, color::fire, to_point(death->at), {}, radius * 2});
        add({Kind::scorch, 25, color::night, to_point(death->at), {}, radius * 1.2f});
    }
    for (const auto& blow : scene.frame.events<rts::Damaged>()) {
        const Thing* victim = scene.find(blow.subject.entity());
        if (!victim || !scene.is_own(*victim) || blow->amount <= 0) continue;
        if (!alarm())
            notify(scene.name_of(victim->type) + " under attack! space goes there", color::bad);
        alarm_at_ = victim->at;
        alarm_start_ = now_;
    }
}

void Effects::read_economy(const Scene& scene) {
    for (const auto& load : scene.frame.events<Delivered>()) {
        if (const Thing* worker = scene.find(load.subject.entity())) {
            add({Kind::label, 1, color::ore, worker->at, {}, 0, "+" + std::to_string(load->ore)});
        }
    }
    for (const auto& building : scene.frame.events<Completed>()) {
        notify(scene.name_of(building->type) + " completed",
               color::of(building.owner).lighter(0.5f));
    }
    for (const auto& research : scene.frame.events<Researched>()) {
        notify(scene.name_of(research->upgrade) + " researched", color::good);
    }
    for (const auto& rejected : scene.frame.events<ss::Rejected>()) {
        const bool is_ours = rejected->reason == ss::RejectReason::handler &&
                             rejected->command != ss::key_of("rts.order");
        notify(explain(is_ours ? static_cast<Refusal>(rejected->code) : Refusal::impossible),
               color::bad);
    }
}

std::optional<Point> Effects::alarm() const {
    if (now_ - alarm_start_ > 6) return std::nullopt;
    return alarm_at_;
}

void Effects::draw_scorch_marks(Canvas& canvas, const Camera& camera) const {
    for (const Effect& mark : effects_) {
        if (mark.kind != Kind::scorch) continue;
        const Color soot = mark.color.faded(0.16f * (1 - age(mark)));
        for (int blot = 0; blot < 5; ++blot) {
            const float angle = real(blot) * 1.3f + speckle(blot, static_cast<int>(mark.at.x));
            const Point at = mark.at + Point::at_angle(angle) * (mark.radius * 0.4f);
            canvas.disc(camera.to_screen(at), mark.radius * 0.6f * camera.scale, soot);
        }
    }
}

void Effects::draw_over_units(Canvas& canvas, const Camera& camera) const {
    for (const Effect& effect : effects_) {
        const float grown = age(effect);
        const Point at = camera.to_screen(effect.at);
        const Color color = effect.color.faded(1 - grown * grown);
        if (effect.kind == Kind::tracer) canvas.line(at, camera.to_screen(effect.to), 1.2f, color);
        if (effect.kind == Kind::ping) canvas.ring(at, 18 - 14 * grown, 2, color);
        if (effect.kind == Kind::label)
            canvas.centred_text(at - Point{0, 14 + 20 * grown}, effect.text, color);
        if (effect.kind != Kind::blast) continue;
        const float radius = effect.radius * camera.scale * (0.5f + grown / 2);
        canvas.disc(at, radius, color.faded(0.7f));
        canvas.disc(at, radius * 0.6f * (1 - grown), color.lighter(0.7f));
    }
}

void Effects::draw_notices(Canvas& canvas) const {
    Point corner{14, layout::panel.y - 26};
    for (const Effect& notice : effects_) {
        if (notice.kind != Kind::notice) continue;
        const float opacity = 4 * (1 - age(notice));
        const Rect area{corner.x, corner.y, Canvas::text_width(notice.text), 14};
        canvas.fill(area.grown(5), color::night.faded(0.7f).faded(opacity));
        canvas.text(corner, notice.text, notice.color.faded(opacity));
        corner.y -= 26;
    }
}

}  // namespace frontier::window
