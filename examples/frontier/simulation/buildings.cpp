#include "buildings.hpp"

#include "economy.hpp"

namespace frontier {
namespace {

/// The source of the modifier that blinds a site.
constexpr std::uint64_t scaffolding = ss::key_of("frontier.scaffolding");
constexpr ss::Fixed site_health_share = 0.1_fx;
/// Repair is free, so it is slower than building.
constexpr ss::Fixed repair_pace = 0.25_fx;

/// Whether `holds(ss::Vector2)` is true of each cell's middle.
template <class Holds>
bool every_cell(const rts::Obstacle& cells, Holds holds) {
    for (std::int32_t y = cells.y; y < cells.y + cells.height; ++y) {
        for (std::int32_t x = cells.x; x < cells.x + cells.width; ++x) {
            if (!holds(ss::Vector2{x + 0.5_fx, y + 0.5_fx})) return false;
        }
    }
    return true;
}

bool holds_enemy(const ss::View& view, ss::Player player, const rts::Obstacle& cells) {
    bool found = false;
    view.each([&](ss::Entity unit, const ss::Transform& at, const rts::Unit&) {
        found |=
            bounds(cells).contains(at.position.xy()) && !view.are_allies(player, view.owner(unit));
    });
    return found;
}

/// Whether all of the cells are at one height, and so none is a ramp or a cliff.
bool is_level(const ss::View& view, const rts::Obstacle& cells) {
    const ss::Fixed height = rts::ground_height(view, bounds(cells).center());
    return every_cell(cells,
                      [&](ss::Vector2 at) { return rts::ground_height(view, at) == height; });
}

void complete(ss::Tick& tick, ss::Entity building) {
    tick.remove<Site>(building);
    rts::remove_modifiers(tick, building, scaffolding);
    if (tick.has<rts::Weapon>(building)) tick.add<rts::Aim>(building);
    tick.emit(building, Completed{type_of(tick, building)});
}

}  // namespace

rts::Obstacle footprint(const ss::View& view, Type type, ss::Vector2 at) {
    const rts::UnitType* row = view.content(type);
    const std::int32_t size = row ? row->footprint[0] : 1;
    // A command can name any point, and cells are 32-bit.
    const auto first_cell = [size](ss::Fixed middle) {
        return ss::clamp(middle - ss::Fixed(size) / 2, -10'000, 10'000).round_to_int();
    };
    return {first_cell(at.x), first_cell(at.y), size, size};
}

Refusal can_place(const ss::View& view, ss::Player player, Type type, ss::Vector2 at) {
    const auto* recipe = rts::carried_by<Recipe>(view, type);
    if (!recipe || !rts::carried_by<Building>(view, type)) return Refusal::impossible;
    const rts::Obstacle cells = footprint(view, type, at);
    // A lane stays open round every building, so that workers can reach it.
    const rts::Obstacle with_lane = grown(cells, 1);
    const auto is_seen = [&](ss::Vector2 cell) { return rts::sees_point(view, player, cell); };
    if (!every_cell(with_lane, is_seen)) return Refusal::unseen_ground;
    if (!rts::is_free(view, with_lane) || !is_level(view, with_lane) ||
        holds_enemy(view, player, cells)) {
        return Refusal::blocked_ground;
    }
    return can_afford(view, player, *recipe);
}

ss::Entity place(ss::Tick& tick, ss::Player player, Type type, ss::Vector2 at) {
    add_ore(tick, player, -rts::carried_by<Recipe>(tick, type)->ore);
    const ss::Entity site =
        rts::spawn_unit(tick, player, type, bounds(footprint(tick, type, at)).center());
    tick.add<Site>(site);
    tick.remove<rts::Aim>(site);
    if (auto* health = tick.get<rts::Health>(site)) health->points *= site_health_share;

    rts::Modifier blind;
    blind.source = scaffolding;
    blind.stat = rts::Stat::sight;
    blind.multiply = 0;
    rts::add_modifier(tick, site, blind);
    return site;
}

bool needs_work(const ss::View& view, ss::Entity building) {
    if (!view.has<Building>(building) || !view.has<Recipe>(building)) return false;
    const auto* health = view.get<rts::Health>(building);
    return view.has<Site>(building) || (health && health->points < health->maximum);
}

void work_on(ss::Tick& tick, ss::Entity building, ss::Entity worker) {
    auto* site = tick.get<Site>(building);
    const ss::Fixed pace = site ? 1 : repair_pace;
    const ss::Fixed share = pace * tick.dt() / tick.get<Recipe>(building)->seconds;
    // Healing joins the tick's damage, so it does not matter whether a shot or a worker came first.
    if (const auto* health = tick.get<rts::Health>(building)) {
        rts::deal(tick, {building, worker, type_of(tick, worker), -health->maximum * share,
                         tick.owner(worker)});
    }
    if (!site) return;
    site->progress += share;
    if (site->progress >= 1) complete(tick, building);
}

void define_buildings(ss::Builder& game) {
    carried_component<Building>(game, ss::Audience::seen);
    game.component<Site>(ss::Audience::seen);
    game.event<Completed>(ss::Audience::owner);
}

}  // namespace frontier
