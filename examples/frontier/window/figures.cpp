#include "figures.hpp"

namespace frontier::window {
namespace {

/// Draws in a figure's own space: x is forward, and 1 is its radius.
struct Pen {
    Canvas& canvas;
    Point origin, forward;
    Color side;
    float opacity;

    Point place(Point p) const { return origin + forward * p.x + forward.perpendicular() * p.y; }
    void disc(Point middle, float radius, Color color) const {
        canvas.disc(place(middle), radius * forward.length(), color.faded(opacity));
    }
    void bar(Point from, Point to, float thickness, Color color) const {
        canvas.line(place(from), place(to), thickness * forward.length(), color.faded(opacity));
    }
    void square(Point middle, float reach, Color color) const {
        bar(middle - Point{reach, 0}, middle + Point{reach, 0}, 2 * reach, color);
    }
    Pen turned(float heading) const {
        return {canvas, origin, Point::at_angle(heading) * forward.length(), side, opacity};
    }
};

void draw_worker(const Pen& pen, const Scene& scene, const Thing& thing) {
    const auto* worker = scene.frame.get<Worker>(thing.entity);
    const float swing = worker && worker->is_toiling ? std::sin(scene.seconds * 16) * 0.3f : 0;
    pen.bar({0, -0.6f}, {1.4f + swing, -0.5f}, 0.35f, color::steel);
    pen.bar({0, 0.6f}, {1.4f - swing, 0.5f}, 0.35f, color::steel);
    pen.square({}, 0.95f, color::iron);
    pen.square({}, 0.75f, pen.side.lighter(0.15f));
    const auto* cargo = scene.frame.get<Cargo>(thing.entity);
    pen.disc({-0.1f, 0}, 0.45f, cargo && cargo->ore > 0 ? color::ore : pen.side.darker(0.4f));
}

void draw_soldier(const Pen& pen, bool has_launcher) {
    if (!has_launcher) pen.bar({0, 0.4f}, {1.8f, 0.25f}, 0.34f, color::night);
    pen.disc({}, 1.05f, color::night);
    pen.disc({}, 0.88f, has_launcher ? pen.side.darker(0.25f) : pen.side);
    pen.disc({0.1f, 0}, 0.45f, pen.side.lighter(0.6f));
    if (!has_launcher) return;
    pen.bar({-1.2f, 0.7f}, {1.3f, 0.7f}, 0.55f, color::text);
    pen.disc({1.4f, 0.7f}, 0.38f, color::fire);
}

void draw_gun(const Pen& pen, float size) {
    pen.bar({}, {size * 2.7f, 0}, size * 0.5f, color::night);
    pen.disc({}, size * 1.15f, color::night);
    pen.disc({}, size, pen.side.lighter(0.25f));
    pen.disc({-size * 0.2f, 0}, size * 0.4f, pen.side.darker(0.3f));
}

void draw_tank(const Pen& pen) {
    pen.bar({-1, 0}, {1, 0}, 1.7f, color::iron.darker(0.3f));
    pen.bar({-0.9f, 0}, {0.9f, 0}, 1.15f, pen.side.darker(0.15f));
    draw_gun(pen, 0.48f);
}

void draw_drone(const Pen& pen, const Scene& scene) {
    for (const Point arm : {Point{-1, -1}, {1, -1}, {1, 1}, {-1, 1}}) {
        const Point hub = arm * 0.75f, blade = Point::at_angle(scene.seconds * 30) * 0.5f;
        pen.bar({}, hub, 0.22f, color::night);
        pen.disc(hub, 0.5f, pen.side.lighter(0.5f).faded(0.45f));
        pen.bar(hub - blade, hub + blade, 0.1f, color::text);
    }
    draw_gun(pen, 0.42f);
}

void draw_ore(const Pen& pen, const Scene& scene, const Thing& thing) {
    const auto* left = scene.frame.get<Deposit>(thing.entity);
    const float whole = real(rts::carried_by<Deposit>(scene.view, thing.type)->ore);
    const float size = 0.5f + 0.5f * (left ? real(left->ore) / whole : 1);
    pen.disc({}, 1.05f, Color{84, 70, 52});
    for (int shard = 0; shard < 6; ++shard) {
        const float chance = speckle(static_cast<int>(thing.entity.index), shard);
        const Pen ray = pen.turned(real(shard) * 1.05f + chance);
        const float tip = (0.8f + chance * 0.45f) * size, wide = 0.3f * size;
        const Color shade = color::ore.darker(chance * 0.35f).faded(pen.opacity);
        pen.canvas.polygon({ray.place({}), ray.place({tip * 0.6f, -wide}), ray.place({tip, 0}),
                            ray.place({tip * 0.6f, wide})},
                           shade);
    }
    pen.disc({}, 0.25f * size, color::ore.lighter(0.5f));
}

void draw_building(const Pen& pen, const Thing& thing) {
    pen.square({0.07f, 0.09f}, 0.98f, color::shadow);
    pen.square({}, 0.98f, color::iron);
    pen.square({}, 0.9f, color::steel.darker(0.25f));
    if (thing.type == Type("headquarters")) {
        for (const Point corner : {Point{-1, -1}, {1, -1}, {1, 1}, {-1, 1}}) {
            pen.square(corner * 0.68f, 0.24f, pen.side.darker(0.2f));
        }
        pen.disc({}, 0.72f, color::iron);
        pen.disc({}, 0.64f, pen.side);
        pen.disc({}, 0.46f, color::steel.lighter(0.3f));
        draw_gun(pen.turned(thing.heading), 0.2f);
    } else if (thing.type == Type("barracks")) {
        for (const float row : {-0.44f, 0.44f}) {
            pen.bar({-0.8f, row}, {0.8f, row}, 0.7f, pen.side.darker(0.3f));
            pen.bar({-0.8f, row - 0.175f}, {0.8f, row - 0.175f}, 0.35f, pen.side);
            pen.square({0.45f, row}, 0.1f, color::text);
        }
    } else if (thing.type == Type("factory")) {
        for (const float bay : {-0.6f, -0.2f, 0.2f}) {
            pen.bar({bay, -0.8f}, {bay, 0.5f}, 0.4f, pen.side.darker(0.35f));
            pen.bar({bay - 0.08f, -0.8f}, {bay - 0.08f, 0.5f}, 0.24f, pen.side);
        }
        pen.bar({-0.7f, 0.72f}, {0.3f, 0.72f}, 0.22f, color::ore.darker(0.2f));
        for (const float chimney : {-0.55f, 0.f}) {
            pen.disc({0.65f, chimney}, 0.21f, color::steel.lighter(0.4f));
            pen.disc({0.65f, chimney}, 0.13f, color::night);
        }
    } else if (thing.type == Type("gate")) {
        for (const float across : {-0.7f, -0.35f, 0.f, 0.35f, 0.7f}) {
            pen.bar({across, -0.8f}, {across, 0.8f}, 0.18f, pen.side);
        }
        pen.bar({-0.9f, 0}, {0.9f, 0}, 0.25f, color::iron);
    } else {
        draw_gun(pen.turned(thing.heading), 0.55f);
    }
}

}  // namespace

void draw_figure(Canvas& canvas, const Scene& scene, const Thing& thing, Point at, float scale,
                 float opacity) {
    const Pen upright{canvas, at, {thing.radius * scale, 0}, color::of(thing.owner), opacity};
    if (rts::carried_by<Deposit>(scene.view, thing.type)) return draw_ore(upright, scene, thing);
    if (thing.is_building) return draw_building(upright, thing);

    upright.disc(Point{0.25f, 0.3f} * (thing.flies ? 5.f : 1.f), 1.1f, color::shadow);
    const Pen pen = upright.turned(thing.heading);
    if (thing.flies) return draw_drone(pen, scene);
    if (thing.type == Type("tank")) return draw_tank(pen);
    if (rts::carried_by<Worker>(scene.view, thing.type)) return draw_worker(pen, scene, thing);
    draw_soldier(pen, thing.type == Type("rocketeer"));
}

void draw_icon(Canvas& canvas, const Scene& scene, Type type, ss::Player owner, Rect square) {
    Thing model = model_of(scene.view, type, owner);
    const float share = model.is_building ? 0.46f : 0.3f;
    draw_figure(canvas, scene, model, square.middle(), square.width * share / model.radius);
}

}  // namespace frontier::window
