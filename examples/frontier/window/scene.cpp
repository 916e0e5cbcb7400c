#include "scene.hpp"

namespace frontier::window {

Thing model_of(const ss::View& view, Type type, ss::Player owner) {
    Thing thing;
    thing.owner = owner;
    thing.type = type;
    const rts::UnitType& row = *view.content(type);
    thing.is_building = row.footprint[0] != 0;
    thing.radius = thing.is_building ? real(row.footprint[0]) / 2 : row.radius.to_f32();
    const rts::MovementClass* movement = view.content(row.movement);
    thing.flies = movement && movement->altitude > 0;
    return thing;
}

Scene::Scene(ss::Frame shown, ss::View known, ss::Player viewer, float blend)
    : frame(std::move(shown)),
      view(known),
      player(viewer),
      seconds((real(frame.tick()) + blend) / real(view.tick_rate())) {
    const rts::MapSize cells = rts::map_size(view).value_or(rts::MapSize{128, 128});
    map_size = {real(cells.width), real(cells.height)};

    for (const rts::LastSeen& memory : frame.list<rts::LastSeen>(player)) {
        if (frame.pose(memory.entity)) continue;
        Thing thing = model_of(view, memory.unit_type, static_cast<ss::Player>(memory.owner));
        thing.entity = memory.entity;
        thing.at = to_point(memory.position.xy());
        thing.is_remembered = true;
        things.push_back(thing);
    }

    std::vector<ss::FloatTransform> blended;
    frame.interpolate(blend, blended);
    for (std::size_t index = 0; index < blended.size(); ++index) {
        const ss::Pose& pose = frame.poses()[index];
        const ss::FloatTransform& now = blended[index];
        const Point at{now.position[0], now.position[1]};
        if (frame.get<rts::Projectile>(pose.entity)) projectiles.push_back(at);
        const auto* unit = frame.get<rts::Unit>(pose.entity);
        if (!unit) continue;
        Thing thing = model_of(view, unit->unit_type, pose.owner);
        thing.entity = pose.entity;
        thing.at = at;
        thing.heading = 2 * std::atan2(now.rotation[2], now.rotation[3]);
        things.push_back(thing);
    }
    std::stable_partition(things.begin(), things.end(), [](auto& it) { return it.is_building; });
    std::stable_partition(things.begin(), things.end(), [](auto& it) { return !it.flies; });
}

const Thing* Scene::find(ss::Entity entity) const {
    for (const Thing& thing : things) {
        if (thing.entity == entity) return &thing;
    }
    return nullptr;
}

const Thing* Scene::pick(Point at) const {
    const Thing* hit = nullptr;
    // Units are small and on the move, so a near miss counts.
    float least_gap = 0.4f;
    for (const Thing& thing : things) {
        const float gap = (thing.at - at).length() - thing.radius;
        if (thing.is_building && Rect::around(thing.at, thing.radius).contains(at)) hit = &thing;
        if (thing.is_building || gap >= least_gap) continue;
        hit = &thing;
        least_gap = gap;
    }
    return hit;
}

}  // namespace frontier::window
