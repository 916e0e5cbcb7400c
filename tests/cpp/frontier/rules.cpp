// Frontier's rules, and through them what the strategy modules open to a C++ game. It prints the
// hash of the bots' duel.

#include <expect.h>

#include <cinttypes>

#include "../../../examples/frontier/bot/bot.hpp"

namespace {

using namespace frontier;
using bot::barracks, bot::factory, bot::headquarters, bot::tank, bot::trooper, bot::turret,
    bot::worker;

constexpr Type ore("ore");
constexpr ss::Ref<Upgrade> ammunition("ammunition"), plating("plating");

struct Duel {
    ss::Definition game;
    ss::Plan plan;
    std::uint32_t ticks;

    explicit Duel(const char* starting_ore)
        : Duel(*ss::Scenario::load("examples/frontier/duel.toml"), starting_ore) {}

private:
    Duel(const ss::Scenario& scenario, const char* starting_ore)
        : game(freeze(scenario, starting_ore)),
          plan(*scenario.plan(game)),
          ticks(scenario.ticks().value_or(0)) {}

    static ss::Definition freeze(const ss::Scenario& scenario, const char* starting_ore) {
        ss::Builder builder;
        define(builder);
        bot::define(builder);
        scenario.configure(builder);
        if (starting_ore) builder.set("frontier.starting_ore", starting_ore);
        return *scenario.freeze(builder);
    }
};

/// The duel's map with two headquarters and these units, and no bots.
class Table {
public:
    struct Spawn {
        ss::Player player;
        Type type;
        ss::Vector2 at;
        std::uint32_t count = 1;
    };

    explicit Table(std::vector<Spawn> spawns, const char* starting_ore = "1000")
        : match_(start(std::move(spawns), starting_ore)), viewer_(*match_.open_viewer(1)) {}

    ss::View view() const { return match_.view(); }
    ss::Simulation& match() { return match_; }

    std::vector<ss::Entity> all(ss::Player player, Type type) const {
        std::vector<ss::Entity> found;
        view().each([&](ss::Entity entity, const rts::Unit& unit) {
            if (unit.unit_type == type && view().owner(entity) == player) found.push_back(entity);
        });
        return found;
    }
    ss::Entity first(ss::Player player, Type type) const {
        EXPECT(!all(player, type).empty());
        return all(player, type)[0];
    }
    template <class T>
    T of(ss::Entity entity) const {
        EXPECT(view().has<T>(entity));
        return *view().get<T>(entity);
    }

    /// Runs one of player 1's commands.
    template <class Command>
    Refusal command(const Command& given, ss::Span<const ss::Entity> units) {
        EXPECT(match_.submit(1, given, units) && match_.step());
        for (const auto& rejected : viewer_.take_frame()->events<ss::Rejected>()) {
            return static_cast<Refusal>(rejected->code);
        }
        return Refusal::none;
    }
    /// Whether it came true within so many seconds.
    template <class Condition>
    bool until(std::uint32_t seconds, Condition holds) {
        for (std::uint32_t left = seconds * view().tick_rate(); !holds(); --left) {
            if (left == 0) return false;
            EXPECT(match_.step());
        }
        return true;
    }

private:
    static ss::Simulation start(std::vector<Spawn> spawns, const char* starting_ore) {
        spawns.insert(spawns.begin(), {{1, headquarters, {15.5_fx, 56.5_fx}},
                                       {2, headquarters, {80.5_fx, 15.5_fx}}});
        std::vector<rts::StartingUnits> rows;
        rows.reserve(spawns.size());
        for (const Spawn& it : spawns) rows.push_back({it.at, it.type, 0, it.count, it.player});
        const Duel duel(starting_ore);
        ss::Setup setup = duel.plan.setup();
        setup.set_part(rows);
        return *ss::Simulation::create(duel.game, setup);
    }

    ss::Simulation match_;
    ss::Viewer viewer_;
};

void workers_bring_home_every_deposit_and_then_rest() {
    Table table({{0, ore, {7, 55}}, {0, ore, {8, 61}}, {1, worker, {10, 58}, 6}}, "0");
    const std::int32_t in_ground = 2 * table.of<Deposit>(table.first(0, ore)).ore;
    const auto is_done = [&] { return ore_of(table.view(), 1) == in_ground; };
    EXPECT(table.until(300, is_done) && table.all(0, ore).empty());
    EXPECT(!table.until(3, [&] { return !is_done(); }));
    for (const ss::Entity unit : table.all(1, worker)) EXPECT(is_idle(table.view(), unit));
    EXPECT(table.view().player_singleton<Score>(1)->harvested == in_ground);
}

void an_order_ends_a_chore_unless_it_is_queued() {
    Table table({{0, ore, {7, 55}}, {1, worker, {10, 58}}}, "0");
    const ss::Entity unit = table.first(1, worker);
    const ss::Vector2 goal{24, 48};
    const auto is_there = [&] { return position_of(table.view(), unit).is_within(goal, 0.1_fx); };
    EXPECT(table.command(rts::Order::move_to(goal), {unit}) == Refusal::none);
    EXPECT(table.until(10, is_there) && ore_of(table.view(), 1) == 0);

    EXPECT(table.command(*chore_at(table.view(), 1, table.first(0, ore)), {unit}) == Refusal::none);
    EXPECT(table.command(rts::Order::move_to(goal).queued(), {unit}) == Refusal::none);
    EXPECT(table.until(20, [&] { return ore_of(table.view(), 1) == 10; }));
    EXPECT(table.until(10, is_there) && ore_of(table.view(), 1) == 10);
}

void a_worker_gives_up_on_what_it_cannot_reach() {
    std::vector<Table::Spawn> spawns{{0, ore, {22, 48}}, {1, worker, {15, 48}}};
    for (const ss::Vector2 offset : {ss::Vector2{3, 0}, {-3, 0}, {0, 3}, {0, -3}}) {
        spawns.push_back({1, barracks, ss::Vector2{22, 48} + offset * 4 / 3});
    }
    Table table(spawns);
    const ss::Entity unit = table.first(1, worker);
    EXPECT(!is_idle(table.view(), unit));
    EXPECT(table.until(20, [&] { return is_idle(table.view(), unit); }));
    EXPECT(table.of<Cargo>(unit).mined_seconds == 0);
}

void the_preview_and_the_handler_agree() {
    Table table({{1, worker, {22, 50}}, {2, worker, {26, 46}}}, "200");
    const ss::Entity unit = table.first(1, worker);
    const std::pair<Build, Refusal> cases[] = {
        {{barracks, {17, 58}}, Refusal::blocked_ground},
        {{barracks, {26, 46}}, Refusal::blocked_ground},
        {{barracks, {70, 50}}, Refusal::unseen_ground},
        {{barracks, {ss::Fixed::max_value(), ss::Fixed::min_value()}}, Refusal::blocked_ground},
        {{turret, {24, 56}}, Refusal::needs_building},
        {{headquarters, {24, 56}}, Refusal::too_little_ore},
        {{tank, {24, 56}}, Refusal::impossible},
        {{Type("castle"), {24, 56}}, Refusal::impossible},
        {{barracks, {24, 56}}, Refusal::none},
        {{barracks, {24, 56}}, Refusal::blocked_ground},
    };
    for (const auto& [build, expected] : cases) {
        const Refusal shown = can_place(table.view().seen_by(1), 1, build.type, build.at);
        const bool is_off_map = build.at.x > 1000;
        EXPECT(is_off_map ? shown != Refusal::none : shown == expected);
        EXPECT(table.command(build, {unit}) == shown);
    }
    EXPECT(ore_of(table.view(), 1) == 50);
}

void a_site_is_blind_and_unarmed_until_it_is_built() {
    Table table({{1, barracks, {15, 48}}, {1, worker, {22, 50}}});
    EXPECT(table.command(Build{turret, {24, 56}}, table.all(1, worker)) == Refusal::none);
    const ss::Entity site = table.first(1, turret);
    EXPECT(table.of<rts::Sight>(site).range == 0 && !table.view().has<rts::Aim>(site));
    EXPECT(table.of<rts::Health>(site).points < 40 && !rts::is_free(table.view(), {24, 56}));

    EXPECT(!table.until(12, [&] { return !table.view().has<Site>(site); }));
    EXPECT(table.until(3, [&] { return !table.view().has<Site>(site); }));
    EXPECT(table.of<rts::Sight>(site).range == 13 && table.view().has<rts::Aim>(site));
    // Its health came as negative damage.
    EXPECT(table.of<rts::Health>(site).points == 320);
}

void a_queue_is_paid_for_bounded_and_sent_to_the_rally_point() {
    Table table({{1, barracks, {24, 56}}});
    const auto building = table.all(1, barracks);
    const Produce one_trooper{{trooper, {}}};
    EXPECT(table.command(Rally{{{24, 46}, {}}}, building) == Refusal::none);
    for (int job = 0; job < 5; ++job) EXPECT(table.command(one_trooper, building) == Refusal::none);
    EXPECT(table.command(one_trooper, building) == Refusal::queue_full);
    EXPECT(table.command(Produce{{tank, {}}}, building) == Refusal::impossible);
    EXPECT(table.command(Produce{{barracks, {}}}, building) == Refusal::impossible);
    EXPECT(table.command(Cancel{}, building) == Refusal::none && ore_of(table.view(), 1) == 800);

    EXPECT(!table.until(30, [&] { return table.all(1, trooper).size() > 4; }));
    EXPECT(table.all(1, trooper).size() == 4);
    for (const ss::Entity unit : table.all(1, trooper)) {
        EXPECT(position_of(table.view(), unit).is_within({24, 46}, 4));
    }
}

void upgrades_reach_one_player_and_one_type() {
    Table table({{1, barracks, {24, 56}},
                 {1, factory, {24, 48}},
                 {1, trooper, {15, 48}},
                 {2, tank, {70, 15}}});
    const auto labs = {table.first(1, barracks), table.first(1, factory)};
    EXPECT(table.command(Produce{{{}, ammunition}}, labs) == Refusal::none);
    EXPECT(table.command(Produce{{{}, ammunition}}, labs) == Refusal::already_researched);
    EXPECT(table.command(Produce{{{}, plating}}, labs) == Refusal::none);
    EXPECT(table.command(Produce{{tank, {}}}, labs) == Refusal::none);
    EXPECT(table.until(40, [&] { return !table.all(1, tank).empty(); }));
    EXPECT(can_produce(table.view().seen_by(1), 1, {{}, plating}) == Refusal::already_researched);

    const auto numbers = [&](ss::Player player, Type type) {
        const ss::Entity unit = table.first(player, type);
        return std::pair(table.of<rts::Weapon>(unit).damage,
                         table.of<rts::Health>(unit).maximum.round_to_int());
    };
    EXPECT(numbers(1, trooper) == std::pair(8.75_fx, 60));
    EXPECT(numbers(1, tank) == std::pair(30_fx, 297));
    EXPECT(numbers(2, tank) == std::pair(24_fx, 220));
}

void armour_lessens_every_blow() {
    Table table({{1, trooper, {65, 55}}, {2, factory, {71, 55}}});
    const ss::Entity target = table.first(2, factory);
    EXPECT(table.until(5, [&] { return table.of<rts::Health>(target).points < 750; }));
    EXPECT(table.of<rts::Health>(target).points == 750 - (7 - 2));
}

void kills_promote_the_killer_alone() {
    Table table({{1, trooper, {65, 55}}, {1, trooper, {20, 48}}, {2, worker, {70, 55}, 4}});
    const auto troopers = table.all(1, trooper);
    // Idle workers would run from the fire.
    EXPECT(table.match().submit(2, rts::Order::hold(), table.all(2, worker)));
    EXPECT(table.until(40, [&] { return table.all(2, worker).empty(); }));
    EXPECT(table.of<Veteran>(troopers[0]).rank() == 2 && !table.view().has<Veteran>(troopers[1]));
    EXPECT(table.of<rts::Health>(troopers[0]).maximum.round_to_int() == 72);
    EXPECT(table.of<rts::Health>(troopers[1]).maximum == 60);
    EXPECT(table.view().player_singleton<Score>(1)->kills == 4);
    EXPECT(table.view().player_singleton<Score>(2)->losses == 4);
}

void the_last_headquarters_or_a_surrender_ends_the_match() {
    Table siege({{1, tank, {62, 26}, 6}});
    const auto attack = rts::Order::attack(siege.first(2, headquarters));
    EXPECT(siege.command(attack, siege.all(1, tank)) == Refusal::impossible);
    EXPECT(siege.command(rts::Order::move_to({70, 19}), siege.all(1, tank)) == Refusal::none);
    EXPECT(siege.until(9, [&] { return rts::sees_entity(siege.view(), 1, attack.target); }));
    EXPECT(siege.command(attack, siege.all(1, tank)) == Refusal::none);
    EXPECT(siege.until(60, [&] { return siege.view().singleton<Outcome>().is_over(); }));
    EXPECT(siege.view().singleton<Outcome>().winner == 1 && siege.all(2, headquarters).empty());

    Table truce({});
    EXPECT(truce.match().set_presence(1, ss::Presence::surrendered) && truce.match().step());
    EXPECT(truce.view().singleton<Outcome>().winner == 2);
}

void a_gate_keeps_a_hill_for_its_owner_and_only_a_drone_sees_it_from_below() {
    const ss::Vector2 hilltop{32, 35}, their_hilltop{64, 37};
    Table table({{1, bot::gate, {31.5_fx, 40.5_fx}},
                 {2, bot::gate, {64.5_fx, 31.5_fx}},
                 {1, worker, {31, 48}},
                 {1, worker, {64, 23}},
                 {1, bot::drone, {50, 55}}});
    const auto workers = table.all(1, worker);
    const auto sees_theirs = [&] { return rts::sees_point(table.view(), 1, their_hilltop); };
    EXPECT(table.command(rts::Order::move_to(hilltop), {workers[0]}) == Refusal::none);
    EXPECT(table.command(rts::Order::move_to(their_hilltop), {workers[1]}) == Refusal::none);
    EXPECT(!table.until(15, sees_theirs));
    EXPECT(table.of<ss::Transform>(workers[0]).position.z > 2.9_fx);
    EXPECT(table.of<ss::Transform>(workers[1]).position.z < 2);
    EXPECT(can_place(table.view(), 1, barracks, {36, 35}) != Refusal::none);

    EXPECT(table.command(rts::Order::move_to({60, 44}), table.all(1, bot::drone)) == Refusal::none);
    EXPECT(table.until(5, sees_theirs));
}

void print_the_duel_hash() {
    const Duel duel(nullptr);
    auto match = *duel.plan.start();
    while (match.tick() < duel.ticks) EXPECT(duel.plan.submit(match) && match.step());
    std::printf("%016" PRIx64 "\n", match.hash());
}

}  // namespace

int main() {
    workers_bring_home_every_deposit_and_then_rest();
    an_order_ends_a_chore_unless_it_is_queued();
    a_worker_gives_up_on_what_it_cannot_reach();
    the_preview_and_the_handler_agree();
    a_site_is_blind_and_unarmed_until_it_is_built();
    a_queue_is_paid_for_bounded_and_sent_to_the_rally_point();
    upgrades_reach_one_player_and_one_type();
    armour_lessens_every_blow();
    kills_promote_the_killer_alone();
    the_last_headquarters_or_a_surrender_ends_the_match();
    a_gate_keeps_a_hill_for_its_owner_and_only_a_drone_sees_it_from_below();
    print_the_duel_hash();
}
