// One picture's worth of the match, in floats: what the player sees, and what they remember.
#pragma once

#include <string>
#include <vector>

#include "../simulation/game.hpp"
#include "geometry.hpp"

namespace frontier::window {

/// A unit, a building or a deposit.
struct Thing {
    ss::Entity entity;
    ss::Player owner = ss::nobody;
    Type type;
    Point at;
    float heading = 0;
    /// For a building, half its side.
    float radius = 0;
    bool is_building = false;
    bool flies = false;
    /// It is out of sight, and the frame has no more on it.
    bool is_remembered = false;
};

struct Scene {
    /// `blend` is how far the last tick has been shown, from 0 to 1.
    Scene(ss::Frame shown, ss::View known, ss::Player viewer, float blend);

    const Thing* find(ss::Entity entity) const;
    /// What a click at a point of the map would hit.
    const Thing* pick(Point at) const;
    bool is_own(const Thing& thing) const { return player != ss::nobody && thing.owner == player; }
    bool is_enemy(const Thing& thing) const {
        return thing.owner != ss::nobody && !view.are_allies(player, thing.owner);
    }
    bool is_fighter(const Thing& thing) const {
        return !thing.is_building && !frame.get<Worker>(thing.entity);
    }
    bool is_idle_worker(const Thing& thing) const {
        return is_own(thing) && frame.get<Worker>(thing.entity) && is_idle(view, thing.entity);
    }

    /// The name of a row of content.
    template <class T>
    std::string name_of(ss::Ref<T> ref) const {
        for (const auto& row : view.rows<T>()) {
            if (row.ref == ref) return std::string(row.name);
        }
        return {};
    }
    std::string name_of(Product product) const {
        return product.unit ? name_of(product.unit) : name_of(product.upgrade);
    }

    ss::Frame frame;
    ss::View view;
    ss::Player player;
    /// The match's time, between ticks too.
    float seconds;
    Point map_size;
    /// Buildings first and flyers last, which is the order to draw them in.
    std::vector<Thing> things;
    /// Where shots in flight are.
    std::vector<Point> projectiles;
};

/// A thing of a type that stands nowhere yet, as for a preview or a button.
Thing model_of(const ss::View& view, Type type, ss::Player owner);

}  // namespace frontier::window
