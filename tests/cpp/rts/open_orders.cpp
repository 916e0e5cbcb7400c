// A game's own orders, formations and effects, from C++.

#include <expect.h>

#include <samestep.hpp>

namespace {

using namespace ss::rts;

struct Log {
    std::int32_t starts = 0, done = 0, interrupted = 0, charmed = 0;
};
SAMESTEP_SINGLETON(Log, "test.log", starts, done, interrupted, charmed);

/// Walks to its target, which must be a friend.
struct Visit : OrderHandler {
    ss::Fixed distance = 2;

    static Refusal refusal(const ss::View& view, ss::Entity unit, const Order& order) {
        return view.owner(unit) == view.owner(order.target) ? Refusal::none : Refusal::target;
    }
    static void start(ss::Tick& tick, ss::Entity /*unit*/, const Order& /*order*/) {
        ++tick.singleton<Log>().starts;
    }
    Progress update(ss::Tick& tick, ss::Entity unit, Order& order) const {
        const Approach way = approach(tick, unit, order.target, order.point, distance);
        return way == Approach::there ? Progress::done : Progress::running;
    }
    static void end(ss::Tick& tick, ss::Entity /*unit*/, const Order& /*order*/, Progress outcome) {
        Log& log = tick.singleton<Log>();
        ++(outcome == Progress::done ? log.done : log.interrupted);
    }
};

constexpr ss::Entity mage{0, 1}, wagon{1, 1}, enemy{2, 1};
constexpr ss::Ref<Ability> charm("charm");
constexpr ss::Ref<CustomOrder> visit("visit");
constexpr ss::Ref<Formation> echelon("echelon");

ss::Simulation start() {
    const auto scenario = ss::Scenario::parse("a.toml", R"(players = 2
        abilities.charm = { target = "enemy", range = 20, cooldown = 10, effects = ["charm"] }
        units.mage = { speed = 4, sight = 30, health = 50, abilities = ["charm"] }
        units.wagon = { speed = 4, health = 50, transport = { capacity = 1 } }
        spawn = [{ player = 1, unit = "mage", at = [0, 0] }, { player = 1, unit = "wagon", at = [12, 0] },
                 { player = 2, unit = "wagon", at = [0, 9] }])");
    ss::Builder game;
    install(game);
    game.singleton<Log>();
    EXPECT(add_order_kind(game, "visit", {}, Visit{}) == visit);
    Formation file;
    file.width = 1;
    add_formation(
        game, "echelon", file,
        [](const ss::View&, ss::Span<const ss::Entity> units, ss::Span<ss::Vector2> offsets) {
            EXPECT(units.size() == 2);
            offsets[0] = {};
            offsets[1] = {-2, 3};
        });
    Effect row;
    row.damage = 7;
    const auto effect =
        add_effect(game, "charm", row,
                   [](ss::Tick& tick, const Impact& impact, ss::Span<const ss::Entity> units) {
                       EXPECT(units.size() == 1 && units[0] == enemy && impact.owner == 1);
                       ++tick.singleton<Log>().charmed;
                   });
    game.system("test.trap", [effect](ss::Tick& tick) {
        if (tick.tick() != 1) return;
        EXPECT(apply_effect(tick, Impact::on(effect, enemy).by(mage)));
        EXPECT(!apply_effect(tick, Impact::at(ss::Ref<Effect>("curse"), {})));
    });
    scenario->configure(game);
    return *scenario->plan(*scenario->freeze(game))->start();
}

void play(ss::Simulation& match, int ticks) {
    for (; ticks != 0; --ticks) EXPECT(match.step());
}

void a_games_order_shares_the_queue() {
    ss::Simulation match = start();
    EXPECT(match.submit(1, Order::perform(visit).on(enemy), {mage}) && match.step());
    EXPECT(!match.view().has<Task>(mage));
    EXPECT(match.submit(1, Order::perform(visit).on(wagon), {mage}));
    EXPECT(match.submit(1, Order::enter(wagon).queued(), {mage}) && match.step());
    EXPECT(queued_details(match.view(), mage)[0].order.target == wagon);
    EXPECT(match.submit(1, Order::cast(charm).on(enemy).first(), {mage}));
    play(match, 100);

    const ss::View view = match.view();
    const Log& log = view.singleton<Log>();
    EXPECT(log.starts == 2 && log.interrupted == 1 && log.done == 1 && log.charmed == 2);
    EXPECT(view.get<Health>(enemy)->points == 36 && cooldown_left(view, mage, charm) == 101);
    EXPECT(view.get<Aboard>(mage)->transport == wagon && view.list<Passenger>(wagon).size() == 1);
}

void a_formation_is_previewed_and_taken() {
    ss::Simulation match = start();
    const Order order = Order::move_to({30, 0}).in_formation(echelon).faced({1, 0});
    const auto places = preview_places(match.view().seen_by(1), {mage, {}, wagon}, order);
    EXPECT(*places[2] == ss::Vector2{30, 0} && !places[1] && *places[0] == ss::Vector2{28, 3});
    EXPECT(match.view().content(Formation::line())->ratio == 8);
    EXPECT(match.submit(1, order, {mage, wagon}));
    play(match, 300);
    EXPECT(match.view().get<ss::Transform>(mage)->position.xy().is_within(*places[0],
                                                                          ss::Fixed(1) / 4));
}

}  // namespace

int main() {
    a_games_order_shares_the_queue();
    a_formation_is_previewed_and_taken();
}
