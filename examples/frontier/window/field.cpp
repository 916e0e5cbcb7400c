// The map and all that is on it.

#include "figures.hpp"
#include "painter.hpp"

namespace frontier::window {
namespace {

/// A selected thing's ring, and the way through its orders.
void draw_marks(Canvas& canvas, const Camera& camera, const Scene& scene, const Thing& thing,
                ss::Entity leader) {
    Point from = camera.to_screen(thing.at);
    const Color side = scene.is_own(thing) ? color::good : color::text;
    if (thing.is_building) {
        canvas.outline(Rect::around(from, thing.radius * camera.scale + 4), 2, side);
    } else {
        canvas.ring(from, thing.radius * camera.scale * 1.3f + 3, 1.6f, side);
    }

    // A line from each unit of an army would hide the battle, so only one of them gets any.
    const bool shows_lines = thing.is_building || thing.entity == leader;
    const auto leg = [&](ss::Vector2 place, Color color) {
        const Point to = camera.to_screen(to_point(place));
        if (shows_lines) canvas.line(from, to, 1.2f, color.faded(0.4f));
        canvas.disc(to, 3, color);
        from = to;
    };
    const auto task_leg = [&](const rts::Task& task) {
        if (task.kind == rts::OrderKind::custom) return leg(task.goal, color::ore);
        leg(task.place, task.kind == rts::OrderKind::move ? color::good : color::bad);
    };
    if (!scene.is_own(thing)) return;
    if (const auto* rally = scene.frame.get<RallyPoint>(thing.entity)) leg(rally->at, color::text);
    if (const auto* task = scene.frame.get<rts::Task>(thing.entity)) task_leg(*task);
    for (const rts::Task& task : rts::queued_tasks(scene.view, thing.entity)) task_leg(task);
}

void draw_gauges(Canvas& canvas, const Camera& camera, const Scene& scene, const Thing& thing,
                 bool is_selected) {
    const Point at = camera.to_screen(thing.at);
    const float reach = thing.radius * camera.scale;
    Rect bar{std::round(at.x - reach), std::round(at.y - reach) - 9, std::round(2 * reach), 3};
    const auto stack = [&](ss::Fixed share, Color color) {
        canvas.gauge(bar, share.to_f32(), color);
        bar.y -= 6;
    };
    const auto* health = scene.frame.get<rts::Health>(thing.entity);
    if (health && (is_selected || health->points < health->maximum)) {
        const ss::Fixed share = health->points / health->maximum;
        stack(share, share > 0.6_fx ? color::good : share > 0.3_fx ? color::ore : color::bad);
    }
    if (const auto* site = scene.frame.get<Site>(thing.entity)) stack(site->progress, color::text);
    if (const Job* job = scene.frame.list<Job>(thing.entity).get(0)) {
        stack(job->seconds_spent / recipe_of(scene.view, job->product)->seconds, color::text);
    }
    const auto* veteran = scene.frame.get<Veteran>(thing.entity);
    for (int pip = 0; veteran && pip < veteran->rank(); ++pip) {
        canvas.disc(at + Point{real(pip) * 6 - 6, reach + 6}, 2.2f, color::ore);
    }
}

void draw_preview(Canvas& canvas, const Camera& camera, const Scene& scene, Type type,
                  Point mouse) {
    const ss::Vector2 place = to_exact(camera.to_map(mouse));
    const Refusal refusal = can_place(scene.view, scene.player, type, place);
    const Color verdict = refusal == Refusal::none ? color::good : color::bad;
    const Thing model = model_of(scene.view, type, scene.player);
    const Point at =
        camera.to_screen(to_point(bounds(footprint(scene.view, type, place)).center()));
    const Rect area = Rect::around(at, model.radius * camera.scale);

    draw_figure(canvas, scene, model, at, camera.scale, 0.6f);
    canvas.fill(area, verdict.faded(0.3f));
    canvas.outline(area.grown(camera.scale), 2, verdict.faded(0.7f));
    if (const float range = scene.view.content(type)->weapon.range.to_f32(); range > 0) {
        canvas.ring(at, (range + model.radius) * camera.scale, 1.2f, color::text.faded(0.5f));
    }
    canvas.centred_text({at.x, area.y - camera.scale - 14}, explain(refusal), color::text);
}

void draw_pointer(const Painter& painter) {
    const auto& [canvas, scene, ground, effects, controls] = painter;
    if (const auto box = controls.dragged_box()) {
        canvas.fill(*box, color::good.faded(0.12f));
        canvas.outline(*box, 1, color::good);
    }
    const std::optional<Action>& action = controls.pending();
    if (!action) return;
    if (action->kind == Action::Kind::build) {
        return draw_preview(canvas, controls.camera(), scene, action->product.unit,
                            controls.mouse());
    }
    canvas.ring(controls.mouse(), 12, 2, color::bad);
    canvas.text(controls.mouse() + Point{20, -7}, action->label, color::text);
}

}  // namespace

void draw_field(const Painter& painter) {
    const auto& [canvas, scene, ground, effects, controls] = painter;
    const Camera& camera = controls.camera();
    const Rect sight = camera.sight().grown(4);
    ground.draw_terrain(canvas, camera);
    effects.draw_scorch_marks(canvas, camera);
    ground.draw_trees_and_rocks(canvas, camera);
    for (const Thing& thing : scene.things) {
        if (!sight.contains(thing.at)) continue;
        const auto* site = scene.frame.get<Site>(thing.entity);
        const float opacity = site ? 0.25f + site->progress.to_f32() * 0.45f : 1;
        draw_figure(canvas, scene, thing, camera.to_screen(thing.at), camera.scale, opacity);
    }
    for (const Point shot : scene.projectiles) {
        canvas.disc(camera.to_screen(shot), camera.scale * 0.26f, color::fire.faded(0.6f));
        canvas.disc(camera.to_screen(shot), camera.scale * 0.12f, color::text);
    }
    ground.draw_fog(canvas, camera);

    for (const Thing& thing : scene.things) {
        const bool is_selected = controls.selection().contains(thing.entity);
        if (is_selected)
            draw_marks(canvas, camera, scene, thing, controls.selection().entities()[0]);
        if (sight.contains(thing.at)) draw_gauges(canvas, camera, scene, thing, is_selected);
    }
    effects.draw_over_units(canvas, camera);
    draw_pointer(painter);
}

}  // namespace frontier::window
