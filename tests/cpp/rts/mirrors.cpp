// Each struct in rts.hpp has the role, fields and defaults that the library registers.

#include <expect.h>

#include <samestep.hpp>
#include <string>

namespace {

struct ShortOrder {
    ss::Fixed target;
};
SAMESTEP_COMMAND(ShortOrder, "rts.order", target);

struct WideObstacle {
    std::int32_t x = 0, y = 0, width = 2, height = 1;
};
SAMESTEP_COMPONENT(WideObstacle, "rts.obstacle", x, y, width, height);

struct Shapes {
    ss::Box2 area;
    ss::Box3 volume;
    ss::Circle circle;
    ss::Segment segment;
};
SAMESTEP_COMPONENT(Shapes, "test.shapes", area, volume, circle, segment);

bool shapes_are_fields() {
    ss::Builder game;
    game.component<Shapes>();
    const std::string xy = "{x: fixed, y: fixed}", xyz = "{x: fixed, y: fixed, z: fixed}";
    const std::string fields = "{area: {low: " + xy + ", high: " + xy + "}, volume: {low: " + xyz +
                               ", high: " + xyz + "}, circle: {center: " + xy +
                               ", radius: fixed}, segment: {start: " + xy + ", end: " + xy + "}}";
    return game.freeze()->manifest().find(fields) != std::string_view::npos;
}

// One ID means one type, so a second role is accepted only for an exact copy.
template <class T>
bool is_mirror(const std::string& kind) {
    ss::Builder game;
    ss::rts::install(game);
    const ss::detail::FullType type{ss::detail::Of<T>{}};
    const auto role = static_cast<std::uint32_t>(ss::detail::Role::singleton);
    ss_builder_declare(game.handle(), type.get(), role, SS_AUDIENCE_NONE);
    const auto frozen = game.freeze();
    const std::string line = "\n" + kind + " " + type.get()->id + " = ";
    return frozen && frozen->manifest().find(line) != std::string_view::npos;
}

}  // namespace

int main() {
    using namespace ss::rts;
    EXPECT(is_mirror<MapSize>("setup-part"));
    EXPECT(is_mirror<MapCell>("setup-part"));
    EXPECT(is_mirror<StartingUnits>("setup-part"));
    EXPECT(is_mirror<UnitType>("table"));
    EXPECT(is_mirror<Obstacle>("component"));
    EXPECT(is_mirror<Unit>("component"));
    EXPECT(is_mirror<Mover>("component"));
    EXPECT(is_mirror<Sight>("component"));
    EXPECT(is_mirror<Landmark>("component"));
    EXPECT(is_mirror<LastSeen>("list"));
    EXPECT(is_mirror<FogWord>("list"));
    EXPECT(is_mirror<Order>("command"));
    EXPECT(is_mirror<Braced>("component"));
    EXPECT(is_mirror<Task>("component"));
    EXPECT(is_mirror<Weapon>("component"));
    EXPECT(is_mirror<Health>("component"));
    EXPECT(is_mirror<Hitbox>("component"));
    EXPECT(is_mirror<Aim>("component"));
    EXPECT(is_mirror<Projectile>("component"));
    EXPECT(is_mirror<Task>("list"));
    EXPECT(is_mirror<Damage>("list"));
    EXPECT(is_mirror<Modifier>("list"));
    EXPECT(is_mirror<Damage>("message"));
    EXPECT(is_mirror<Arrived>("event"));
    EXPECT(is_mirror<Fired>("event"));
    EXPECT(is_mirror<Landed>("event"));
    EXPECT(is_mirror<Damaged>("event"));
    EXPECT(is_mirror<Died>("event"));

    EXPECT(shapes_are_fields());
    EXPECT(!is_mirror<ShortOrder>("command"));
    EXPECT(!is_mirror<WideObstacle>("component"));
    EXPECT(!is_mirror<Order>("event"));
}
