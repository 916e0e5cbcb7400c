#include "selection.hpp"

namespace frontier::window {

std::vector<ss::Entity> Selection::own(const Scene& scene) const {
    std::vector<ss::Entity> owned;
    for (const Thing& thing : scene.things) {
        if (scene.is_own(thing) && contains(thing.entity)) owned.push_back(thing.entity);
    }
    return owned;
}

void Selection::click(const Scene& scene, Point at, bool adds) {
    const Thing* hit = scene.pick(at);
    if (hit && adds && contains(hit->entity)) {
        entities_.erase(std::find(entities_.begin(), entities_.end(), hit->entity));
    } else {
        select(scene, adds, [&](const Thing& thing) { return &thing == hit; });
    }
}

void Selection::box(const Scene& scene, Rect area, bool adds) {
    const auto is_inside = [&](const Thing& thing) {
        return scene.is_own(thing) && area.grown(thing.radius).contains(thing.at);
    };
    const auto is_unit = [&](const Thing& thing) { return is_inside(thing) && !thing.is_building; };
    if (std::any_of(scene.things.begin(), scene.things.end(), is_unit)) {
        select(scene, adds, is_unit);
    } else {
        select(scene, adds, is_inside);
    }
}

void Selection::prune(const Scene& scene) {
    const auto is_gone = [&](ss::Entity entity) { return !scene.find(entity); };
    entities_.erase(std::remove_if(entities_.begin(), entities_.end(), is_gone), entities_.end());
}

}  // namespace frontier::window
