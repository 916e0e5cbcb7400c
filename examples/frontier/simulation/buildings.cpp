#include "buildings.hpp"

#include "economy.hpp"

namespace frontier {
namespace {

/// The source of the modifier that blinds a site.
constexpr std::uint64_t scaffolding = ss::key_of("frontier.scaffolding");
constexpr ss::Fixed site_health_share = 0.1_fx;
/// Repair is free, so it is slower than building.
constexpr ss::Fixed repair_pace = 0.25_fx;

bool sees_every_cell(const ss::View& view, ss::Player player, const rts::Obstacle& cells) {
    for (std::int32_t y = cells.y; y < cells.y + cells.height; ++y) {
        for (std::int32_t x = cells.x; x < cells.x + cells.width; ++x) {
            if (!rts::sees_point(view, player, {x + 0.5_fx, y + 0.5_fx})) return false;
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

/// Snaps a building to the grid, and makes paths go round it.
void anchor(ss::Tick& tick, ss::Entity building, const rts::Obstacle& cells) {
    tick.add(building, cells);
    tick.add(building, ss::Transform::at(bounds(cells).center().with_z(0)));
}

void complete(ss::Tick& tick, ss::Entity building) {
    tick.remove<Site>(building);
    rts::remove_modifiers(tick, building, scaffolding);
    if (tick.has<rts::Weapon>(building)) tick.add<rts::Aim>(building);
    tick.emit(building, Completed{type_of(tick, building)});
}

void anchor_starting_buildings(ss::Tick& tick) {
    tick.each([&](ss::Entity building, const rts::Unit& unit, const Building&) {
        anchor(tick, building, footprint(tick, unit.unit_type, position_of(tick, building)));
    });
}

}  // namespace

rts::Obstacle footprint(const ss::View& view, Type type, ss::Vector2 at) {
    const auto* building = rts::carried_by<Building>(view, type);
    const std::int32_t size = building ? building->size : 1;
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
    if (!sees_every_cell(view, player, with_lane)) return Refusal::unseen_ground;
    if (!rts::is_free(view, with_lane) || holds_enemy(view, player, cells)) {
        return Refusal::blocked_ground;
    }
    return can_afford(view, player, *recipe);
}

ss::Entity place(ss::Tick& tick, ss::Player player, Type type, ss::Vector2 at) {
    add_ore(tick, player, -rts::carried_by<Recipe>(tick, type)->ore);
    const ss::Entity site = rts::spawn_unit(tick, player, type, at);
    anchor(tick, site, footprint(tick, type, at));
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
    game.limit<Building>("size", 1, 16);
    game.component<Site>(ss::Audience::seen);
    game.event<Completed>(ss::Audience::owner);
    game.start_system(ss::System("frontier.buildings.start").after("rts.units.start"),
                      anchor_starting_buildings);
}

}  // namespace frontier
