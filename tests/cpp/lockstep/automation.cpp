// Matches that no person plays: bots, plans, recordings and the sync check.
#include "match.hpp"

namespace {

// Pays 1, 2 and 3 coins on its first three turns, which needs a memory for each seat.
void add_bots(ss::Builder& game) {
    game.bot("miser", [turns = 0](ss::BotTurn& turn) mutable {
        EXPECT(turn.frame().tick() == turn.tick() && turn.hold(Stick{turn.player()}));
        if (++turns <= 3) EXPECT(turn.submit(Pay{turns}));
    });
    game.bot("quitter", [](ss::BotTurn& turn) { ss_view_fail(turn.to_c(), "gave up"); });
}

ss::Definition market_with_bots() {
    ss::Builder game;
    define_market(game);
    add_bots(game);
    return game.freeze().value();
}

ss::Result<ss::Plan> plan_of(const std::string& text) {
    const ss::Scenario scenario = ss::Scenario::parse("bots.toml", "players = 2\n" + text).value();
    return scenario.plan(market_with_bots());
}

std::string seat(int player, const std::string& bot) {
    return "[[seat]]\nplayer = " + std::to_string(player) + "\nbot = '" + bot + "'\n";
}

ss::Setup two_seats() { return plan_of("")->setup(); }

void bots_play_a_scenario_and_start_anew_after_a_reset() {
    const ss::Plan plan = plan_of(seat(1, "miser") + seat(2, "miser")).value();
    ss::Simulation sim = plan.start().value();
    const auto first = sim.snapshot().value();
    for (int round = 0; round < 2; ++round) {
        for (int tick = 0; tick < 5; ++tick) EXPECT(plan.submit(sim) && sim.step());
        EXPECT(sim.view().singleton<Purse>().coins == 12 && sim.view().input<Stick>(2).tilt == 2);
        EXPECT(sim.restore(first));
    }
    EXPECT(sim.play_bot(1, "nobody").error().status == SS_UNREGISTERED);
    EXPECT(sim.play_bot(1, "quitter"));
    const std::string failure = sim.step().error().message;
    EXPECT(failure.find("`bot quitter` failed on tick 1") == 0);
    EXPECT(failure.find("gave up") != std::string::npos);
    const std::string unknown = plan_of(seat(1, "misr")).error().message;
    EXPECT(unknown.find("bots.toml:4:7: ") == 0 && unknown.find("`miser`") != std::string::npos);
}

void a_bot_takes_over_a_dropped_seat() {
    const ss::Setup setup = two_seats();
    ss_client_options hosting = ss_client_options_default();
    hosting.setup = setup.handle();
    Match match;
    Peer& host = match.join(market_with_bots(), hosting);
    // Bots are no part of the fingerprint.
    Peer& guest = match.join(market());
    EXPECT(guest.client.set_bot(2, "miser").error().status == SS_UNREGISTERED);
    EXPECT(host.client.set_bot(2, "miser") && host.client.set_bot(1, "quitter"));
    match.expect_in_step(host, guest, 0);
    const ss::MatchEvent failed = last(host.events, SS_MATCH_BOT_FAILED);
    EXPECT(failed.players.at(0) == 1 && failed.message.find("gave up") != std::string::npos);
    EXPECT(guest.client.disconnect());
    match.play();
    EXPECT(host.client.take_over(2));
    match.play();
    EXPECT(host.client.view().singleton<Purse>().coins == 6);
}

}  // namespace

int main() {
    bots_play_a_scenario_and_start_anew_after_a_reset();
    a_bot_takes_over_a_dropped_seat();
}
