// Kinds of terrain, heights, movement classes and footprints, from C++.

#include <expect.h>

#include <samestep.hpp>
#include <string>
#include <vector>

namespace {

using namespace ss::rts;

constexpr ss::Entity walker{0, 1}, plane{1, 1}, house{2, 1};
constexpr ss::Ref<MovementClass> on_foot("foot");

ss::Ref<TerrainKind> kind(const char* name) { return ss::Ref<TerrainKind>(name); }

ss::Vector2 centre(int x, int y) { return {ss::Fixed(2 * x + 1) / 2, ss::Fixed(2 * y + 1) / 2}; }

void change_ground(ss::Tick& tick) {
    if (tick.tick() != 2) return;
    EXPECT(set_terrain(tick, {4, 0, 1, 3}, kind("road")));
    EXPECT(set_ground_height(tick, {0, 0, 2, 3}, 2));
    EXPECT(!set_terrain(tick, {4, 0}, kind("lava")));
    EXPECT(!set_ground_height(tick, {40, 0}, 2));
}

ss::Definition define() {
    ss::Builder game;
    install(game);
    TerrainKind road;
    road.letter[0] = 'R';
    game.row("road", road);
    MovementClass foot, air;
    foot.speeds[0] = {kind("ground"), 1};
    foot.speeds[1] = {kind("road"), 2};
    air.altitude = 6;
    UnitType man, flyer, hut;
    man.movement = game.row("foot", foot);
    flyer.movement = game.row("air", air);
    hut.footprint[0] = 1;
    hut.footprint[1] = 3;
    hut.blocks_sight = true;
    game.row("man", man);
    game.row("flyer", flyer);
    game.row("hut", hut);
    game.start_system("test.start", [](ss::Tick& tick) {
        spawn_unit(tick, 1, ss::Ref<UnitType>("man"), centre(0, 1));
        spawn_unit(tick, 1, ss::Ref<UnitType>("flyer"), centre(7, 1));
        spawn_unit(tick, 1, ss::Ref<UnitType>("hut"), centre(2, 1));
    });
    game.system("test.change", change_ground);
    return *game.freeze();
}

void files_and_arrays_agree(const ss::Definition& game) {
    ss::Setup from_files(1, 1), from_arrays(1, 1);
    const std::vector<std::uint16_t> levels{0, 0x101, 0x202, 0xffff};
    EXPECT(!set_heights(from_arrays, levels, 8));
    EXPECT(set_map_letters(from_arrays, game, 2, "R..W"));
    EXPECT(!set_heights(from_arrays, {levels.data(), 3}, 8));
    EXPECT(set_heights(from_arrays, levels, 8));

    const char* file = "height 2\nwidth 2\nmap\nR.\n.W";
    EXPECT(!set_map(from_files, file));
    EXPECT(set_map(from_files, game, file));
    EXPECT(set_height_image(from_files, std::string("\0\0\1\1\2\2\xff\xff", 8), 8));
    EXPECT(ss::Simulation::create(game, from_files)->hash() ==
           ss::Simulation::create(game, from_arrays)->hash());
}

void the_ground_is_read_and_changed(const ss::Definition& game) {
    ss::Setup setup(1, 1);
    std::vector<std::uint16_t> levels(24);
    for (std::size_t cell = 0; cell < levels.size(); ++cell)
        levels[cell] = cell % 8 > 5 ? 65535 : 0;
    EXPECT(set_map_letters(setup, game, 8, "R...T...R...T...R...T..."));
    EXPECT(set_heights(setup, levels, 4));
    auto sim = *ss::Simulation::create(game, setup);
    EXPECT(terrain_kind(sim.view(), centre(0, 0)) == kind("road"));
    EXPECT(ground_height(sim.view(), {6, 1}) == 2);
    EXPECT(speed_factor(sim.view(), on_foot, centre(4, 1)) == 0);
    EXPECT(sim.view().get<ss::Transform>(plane)->position.z == 10);
    EXPECT(sim.view().get<Obstacle>(house)->height == 3);
    EXPECT(!line_of_sight(sim.view(), centre(1, 1), centre(3, 1)));
    for (int tick = 0; tick < 3; ++tick) EXPECT(sim.step());
    EXPECT(speed_factor(sim.view(), on_foot, centre(4, 1)) == 2);
    EXPECT(speed_factor(sim.view(), {}, centre(4, 1)) == 1);
    EXPECT(sim.view().get<ss::Transform>(walker)->position.z == 2);
    EXPECT(line_of_sight(sim.view(), centre(7, 1), centre(3, 1)));
    EXPECT(!line_of_sight(sim.view(), centre(3, 1), centre(7, 1)));
}

}  // namespace

int main() {
    const ss::Definition game = define();
    files_and_arrays_agree(game);
    the_ground_is_read_and_changed(game);
}
