#include "match.hpp"

#include "../bot/bot.hpp"

namespace frontier::window {

template <class Kind>
ss::Result<Match> Match::from(ss::Result<Kind> opened) {
    if (!opened) return opened.error();
    return Match(std::move(*opened));
}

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
    if (options.relay.empty()) return from(LocalMatch::open(options, std::move(*plan)));
    return from(RelayMatch::open(options, *game, *plan));
}

}  // namespace frontier::window
