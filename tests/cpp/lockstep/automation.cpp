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

const char* const payments = R"(
[[command]]
tick = 1
player = 1
type = "market.pay"
fields = { coins = 100 }

[[input]]
tick = 30
player = 1
fields = { tilt = 9 }
)";

void a_plan_feeds_clients_and_one_records_the_match() {
    const ss::Definition game = market_with_bots();
    const ss::Plan plan = plan_of(seat(2, "miser") + payments).value();
    const ss::Setup setup = plan.setup();
    const Faction faction{9};
    const ss_seat_choice choice{&faction, sizeof faction, 5};
    ss_client_options options = ss_client_options_default();
    options.setup = setup.handle();
    Match match;
    Peer& host = match.join(game, options);
    const auto discard = [](ss::Span<const std::uint8_t>) { return true; };
    EXPECT(ss::Recorder::create(host.client, discard).error().status == SS_ABSENT);
    options.choices = &choice;
    Peer& guest = match.join(game, options);
    EXPECT(host.client.view().team(2) == 5 && host.client.view().seat<Faction>(2).banner == 9);
    EXPECT(host.client.input_tick() > host.client.view().tick());

    std::vector<std::uint8_t> bytes;
    auto recorder = ss::Recorder::create(host.client, [&](ss::Span<const std::uint8_t> more) {
        bytes.insert(bytes.end(), more.begin(), more.end());
        return true;
    });
    host.after_tick = [&](ss::Client& client) {
        EXPECT(recorder->record(client) && plan.feed(client));
    };
    guest.after_tick = [&](ss::Client& client) { EXPECT(plan.feed(client)); };
    EXPECT(plan.set_bots(host.client) && plan.set_bots(guest.client));
    match.expect_in_step(host, guest, 106);
    EXPECT(guest.client.view().input<Stick>(1).tilt == 9 && recorder->finish_with(host.client));
    const ss::Replay replay = ss::Replay::from_bytes(bytes).value();
    EXPECT(replay.checkpoint(replay.last_tick())->tick() == replay.last_tick());
    EXPECT(replay.last_tick() == host.client.view().tick() && replay.verify_with(market()));
}

void a_client_runs_on_the_engines_jobs_and_profiler() {
    ss::Builder builder;
    builder.start_system("crowd.spawn", [](ss::Tick& tick) {
        for (int unit = 0; unit < 20000; ++unit) tick.add(tick.spawn(1), ss::Transform{});
    });
    builder.parallel_system("crowd.walk",
                            [](ss::Step& step, ss::Transform& at) { at.position.x += step.dt(); });
    const ss::Setup setup(7, 1);
    ss_client_options options = ss_client_options_default();
    options.setup = setup.handle();
    options.starts_when_full = false;
    Match match;
    Peer& host = match.join(builder.freeze().value(), options);
    std::uint32_t jobs = 0, ticks = 0;
    EXPECT(host.client.set_threads(999).error().status == SS_LIMIT && host.client.set_threads(2));
    EXPECT(host.client.set_jobs(4, [&](std::size_t count, ss::Job job) {
        for (std::size_t number = 0; number < count; ++number, ++jobs) job(number);
    }));
    const auto enter = [&](ss::StageKind kind, const char*) {
        ticks += kind == ss::StageKind::tick;
    };
    EXPECT(host.client.set_profiler(enter, [](ss::StageKind, const char*) {}) &&
           host.client.start());
    match.play();
    EXPECT(jobs > 0 && ticks > 0 && ticks == host.client.view().tick());
}

// Its handler numbers each payment from a counter that is no part of the world.
ss::Definition leaky_market() {
    ss::Builder game;
    game.singleton<Purse>();
    game.input<Stick>();
    game.seat<Faction>();
    game.on_command([](ss::Tick& tick, ss::Command<Pay>) {
        static std::int64_t receipts = 0;
        tick.singleton<Purse>().coins = ++receipts;
    });
    add_bots(game);
    return game.freeze().value();
}

void the_sync_check_finds_a_planted_fault() {
    const ss::Plan plan = plan_of(payments).value();
    const ss_conditions clients[] = {{40000, 10000, 8000, 0, 0, 0},
                                     {250000, 60000, 33000, 20, 5, 10}};
    ss_sync_options options = ss_sync_options_default();
    EXPECT(ss::sync_check(market(), options).error().status == SS_NULL_POINTER);
    options.plan = plan.handle();
    options.clients = clients;
    options.client_count = 2;
    options.prediction_ticks = 8;
    options.seed = 5;
    const ss::SyncReport sound = ss::sync_check(market(), options).value();
    EXPECT(sound.ok && sound.ticks == 200 && !sound.diverged_at && sound.stalls.size() == 2);

    const ss::SyncReport found = ss::sync_check(leaky_market(), options).value();
    EXPECT(!found.ok && found.diverged_at == found.ticks + 1 && found.ticks < 20);
    EXPECT(found.text.find("world market.purse.coins: one client ") != std::string::npos);

    const ss::Setup setup = two_seats();
    const char* bots[] = {nullptr, "miser"};
    options = ss_sync_options_default();
    options.setup = setup.handle();
    EXPECT(ss::sync_check(leaky_market(), options)->stalls.size() == 3);
    EXPECT(ss::sync_check(leaky_market(), options)->ok);
    options.bots = bots;
    options.bot_count = 2;
    EXPECT(ss::sync_check(leaky_market(), options)->diverged_at.has_value());
    EXPECT(ss::sync_check(market(), options).error().status == SS_INVALID_ARGUMENT);
}

}  // namespace

int main() {
    bots_play_a_scenario_and_start_anew_after_a_reset();
    a_bot_takes_over_a_dropped_seat();
    a_plan_feeds_clients_and_one_records_the_match();
    a_client_runs_on_the_engines_jobs_and_profiler();
    the_sync_check_finds_a_planted_fault();
}
