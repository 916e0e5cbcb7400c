// The minimap, the selection's details and the command card.

#include "figures.hpp"
#include "painter.hpp"

namespace frontier::window {
namespace {

std::string whole(ss::Fixed number) { return std::to_string(number.round_to_int()); }

void draw_minimap(const Painter& painter) {
    const auto& [canvas, scene, ground, effects, controls] = painter;
    const Camera map = Camera::fitting(scene.map_size, layout::minimap);
    canvas.fill(layout::minimap.grown(2), color::button);
    ground.draw_terrain(canvas, map);
    ground.draw_fog(canvas, map);
    for (const Thing& thing : scene.things) {
        const float reach = std::max(thing.radius * map.scale, 1.5f);
        canvas.fill(Rect::around(map.to_screen(thing.at), reach), color::of(thing.owner));
    }
    if (const auto alarm = effects.alarm()) {
        canvas.ring(map.to_screen(*alarm), 4 + 8 * std::fmod(scene.seconds, 1.f), 1.5f, color::bad);
    }
    canvas.outline(map.to_screen(controls.camera().sight()), 1, color::text);
}

/// Its numbers as they are now. Of another's unit a frame shows only the health.
std::string describe(const Scene& scene, const Thing& thing) {
    std::string text = thing.is_remembered ? "out of sight" : "";
    const auto add = [&](const char* name, ss::Fixed value) { text += name + whole(value) + "  "; };
    if (const auto* deposit = scene.frame.get<Deposit>(thing.entity))
        add("ore left ", deposit->ore);
    if (const auto* weapon = scene.frame.get<rts::Weapon>(thing.entity))
        add("damage ", weapon->damage);
    if (const auto* armour = scene.frame.get<Armour>(thing.entity)) add("armour ", armour->points);
    if (const auto* veteran = scene.frame.get<Veteran>(thing.entity)) add("kills ", veteran->kills);
    return text;
}

void draw_product(Canvas& canvas, const Scene& scene, Product product, Rect square) {
    if (product.unit) return draw_icon(canvas, scene, product.unit, scene.player, square);
    for (const float drop : {-0.2f, 0.08f}) {
        const Point tip = square.middle() + Point{0, square.height * drop};
        for (const float side : {-0.3f, 0.3f}) {
            canvas.line(tip, tip + Point{side, 0.22f} * square.width, 4, color::good);
        }
    }
}

void draw_one(Canvas& canvas, const Scene& scene, const Thing& thing) {
    const Point corner = layout::details.corner();
    draw_icon(canvas, scene, thing.type, thing.owner, {corner.x, corner.y, 72, 72});
    canvas.text(corner + Point{88, 0}, scene.name_of(thing.type), color::text, 3);
    canvas.text(corner + Point{88, 56}, describe(scene, thing), color::dim);
    if (const auto* health = scene.frame.get<rts::Health>(thing.entity)) {
        const float share = (health->points / health->maximum).to_f32();
        canvas.gauge({corner.x + 88, corner.y + 34, 150, 10}, share, color::good);
        const std::string points = whole(health->points) + "/" + whole(health->maximum);
        canvas.text(corner + Point{250, 32}, points, color::text);
    }
    Rect square{corner.x, corner.y + 88, 50, 50};
    for (const Job& job : scene.frame.list<Job>(thing.entity)) {
        const ss::Fixed share = job.seconds_spent / recipe_of(scene.view, job.product)->seconds;
        canvas.fill(square, color::button);
        draw_product(canvas, scene, job.product, square);
        canvas.gauge({square.x + 1, square.y + 45, 48, 4}, share.to_f32(), color::text);
        square.x += 56;
    }
}

void draw_many(Canvas& canvas, const Scene& scene, const std::vector<ss::Entity>& entities) {
    constexpr std::size_t columns = 11, rows = 3;
    const Point corner = layout::details.corner();
    canvas.text(corner, std::to_string(entities.size()) + " selected", color::text);
    for (std::size_t index = 0; index < std::min(entities.size(), columns * rows); ++index) {
        const Thing& thing = *scene.find(entities[index]);
        const std::size_t column = index % columns, row = index / columns;
        const Rect square{corner.x + real(column) * 38, corner.y + 24 + real(row) * 41, 35, 35};
        canvas.fill(square, color::button);
        draw_icon(canvas, scene, thing.type, thing.owner, square);
        if (const auto* health = scene.frame.get<rts::Health>(thing.entity)) {
            const float share = (health->points / health->maximum).to_f32();
            canvas.gauge({square.x + 1, square.y + 33, 33, 3}, share, color::good);
        }
    }
}

/// What a button gives, and what it waits for.
std::string tooltip(const Scene& scene, Product product) {
    constexpr const char* stats[] = {"speed", "sight", "range", "cooldown", "damage", "health"};
    const Recipe& recipe = *recipe_of(scene.view, product);
    std::string text = scene.name_of(product) + ": " + whole(recipe.seconds) + " s";
    if (const Upgrade* upgrade = scene.view.content(product.upgrade)) {
        text += ", +" + whole(upgrade->increase * 100) + "% " + stats[std::size_t(upgrade->stat)];
        text += " for " + (upgrade->improves ? "each " + scene.name_of(upgrade->improves) : "all");
    }
    return recipe.needs ? text + ", needs " + scene.name_of(recipe.needs) : text;
}

void draw_button(const Painter& painter, const Action& action) {
    const auto& [canvas, scene, ground, effects, controls] = painter;
    const Rect area = layout::button(action.slot);
    const bool is_pointed_at = area.contains(controls.mouse());
    canvas.fill(area, color::button.lighter(is_pointed_at ? 0.1f : 0));
    canvas.text(area.corner() + Point{10, 11}, std::string(1, action.key), color::text, 3);
    canvas.centred_text({area.middle().x, area.y + 57}, action.label, color::text);
    if (const Recipe* recipe = recipe_of(scene.view, action.product)) {
        draw_product(canvas, scene, action.product, {area.x + 46, area.y + 5, 38, 38});
        const Color price = action.refusal == Refusal::too_little_ore ? color::bad : color::ore;
        canvas.text(area.corner() + Point{98, 16}, std::to_string(recipe->ore), price);
        if (is_pointed_at) {
            const std::string text = tooltip(scene, action.product);
            const float width = Canvas::text_width(text);
            const Rect line{layout::panel.width - width - 14, layout::panel.y - 26, width, 14};
            canvas.fill(line.grown(6), color::panel);
            canvas.text(line.corner(), text, color::text);
        }
    }
    if (action.refusal != Refusal::none) canvas.fill(area, color::panel.faded(0.55f));
    if (controls.pending() && controls.pending()->slot == action.slot) {
        canvas.outline(area, 2, color::good);
    }
}

}  // namespace

void draw_panel(const Painter& painter) {
    const auto& [canvas, scene, ground, effects, controls] = painter;
    canvas.fill(layout::panel, color::panel);
    canvas.fill({0, layout::panel.y, layout::panel.width, 2}, color::button);
    draw_minimap(painter);

    const std::vector<ss::Entity>& selected = controls.selection().entities();
    if (selected.size() == 1) draw_one(canvas, scene, *scene.find(selected[0]));
    if (selected.size() > 1) draw_many(canvas, scene, selected);
    for (int slot = 0; slot < 8; ++slot)
        canvas.fill(layout::button(slot), color::panel.darker(0.25f));
    for (const Action& action : actions_for(scene, controls.selection().own(scene))) {
        draw_button(painter, action);
    }
}

}  // namespace frontier::window
