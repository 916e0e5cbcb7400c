// What the player has selected. It is this window's alone, and no part of the match.
#pragma once

#include <array>

#include "scene.hpp"

namespace frontier::window {

class Selection {
public:
    const std::vector<ss::Entity>& entities() const { return entities_; }
    bool contains(ss::Entity entity) const {
        return std::find(entities_.begin(), entities_.end(), entity) != entities_.end();
    }
    /// Those that take the player's commands. Another's unit can be selected only to look at it.
    std::vector<ss::Entity> own(const Scene& scene) const;

    /// Selects the things that `accept` likes.
    template <class Accept>
    void select(const Scene& scene, bool adds, Accept accept) {
        if (!adds) entities_.clear();
        for (const Thing& thing : scene.things) {
            if (accept(thing) && !contains(thing.entity)) entities_.push_back(thing.entity);
        }
    }
    /// With `adds`, a click on what is selected takes it out.
    void click(const Scene& scene, Point at, bool adds);
    /// Own units in a box of the map, or failing those own buildings.
    void box(const Scene& scene, Rect area, bool adds);

    void save_group(std::size_t number) { groups_[number] = entities_; }
    void recall_group(std::size_t number) { entities_ = groups_[number]; }
    /// Drops whatever has died or left sight.
    void prune(const Scene& scene);

private:
    std::vector<ss::Entity> entities_;
    std::array<std::vector<ss::Entity>, 10> groups_;
};

}  // namespace frontier::window
