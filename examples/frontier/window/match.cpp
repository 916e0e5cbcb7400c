#include "match.hpp"

#include "../bot/bot.hpp"

namespace frontier::window {
namespace {

ss::Result<ss::Session> play_here(const Options& options, ss::Plan plan) {
    auto session = ss::Session::local(plan.start(), options.watches ? ss::nobody : 1);
    if (!session) return session;
    if (options.watches) {
        session->follow(std::move(plan));
        return session;
    }
    for (ss::Player seat = 2; seat <= session->view().player_count(); ++seat) {
        session->set_bot(seat, options.bot);
    }
    return session;
}

ss::Result<ss::Session> join(const Options& options, const ss::Definition& game,
                             const ss::Setup& setup) {
    // Everyone offers the scenario's match, and the relay takes that of the first to arrive.
    ss_client_options joining = ss_client_options_default();
    joining.setup = setup.handle();
    joining.allows_spectators = options.allows_spectators;
    if (options.watches) joining.seat_count = 0;
    return ss::Session::relay(
        0, game, joining,
        ss::RelayLink::connect(options.relay, options.match, options.certificate));
}

}  // namespace

ss::Result<Match> Match::open(const Options& options) {
    const auto scenario = ss::Scenario::load(options.scenario);
    if (!scenario) return scenario.error();
    ss::Builder builder;
    define(builder);
    bot::define(builder);
    scenario->configure(builder);
    const auto game = scenario->freeze(builder);
    if (!game) return game.error();
    auto plan = scenario->plan(*game);
    if (!plan) return plan.error();
    auto session = options.relay.empty() ? play_here(options, std::move(*plan))
                                         : join(options, *game, plan->setup());
    if (!session) return session.error();
    return Match(std::move(*session), options.bot);
}

ss::Result<> Match::advance(ss::Microseconds now) {
    const ss::Progress progress = session_.advance(now);
    if (const auto* desync = progress.find(SS_MATCH_DESYNC)) desync_tick_ = desync->tick;
    if (const auto* closed = progress.find(SS_MATCH_CLOSED))
        return ss::Error{SS_REFUSED, closed->message};
    return std::monostate{};
}

std::string Match::status() const {
    if (desync_tick_) return "desynced on tick " + std::to_string(*desync_tick_);
    if (session_.is_paused()) return "paused";
    const ss::Client* client = session_.client();
    if (!client) return player() == ss::nobody ? "watching" : "against the " + bot_ + " bot";
    if (!frame()) return client->seats().empty() ? "connecting" : "waiting for the other player";
    const ss::View whole = session_.view();
    for (ss::Player seat = 1; seat <= whole.player_count(); ++seat) {
        if (whole.presence(seat) != ss::Presence::present) {
            return "player " + std::to_string(seat) + " has left";
        }
    }
    const ss_client_status figures = client->status();
    return "in step to tick " + std::to_string(figures.agreed_tick) + ", " +
           std::to_string(figures.round_trip_us / 1000) + " ms";
}

}  // namespace frontier::window
