// One player's match: opening it, the keys, and what the title bar says.
#pragma once

#include <SDL.h>

#include <set>
#include <string>

#include "../bot.hpp"
#include "painter.hpp"

namespace football::window {

/// `words` are the program's arguments. Without a relay, bots take the other seats.
inline ss::Result<ss::Session> open_match(const std::vector<std::string>& words) {
    const std::string count = words.empty() ? "4" : words[0];
    if (count.size() != 1 || count < "1" || count > "4" ||
        (words.size() > 1 && words.size() != 4)) {
        return ss::Error{SS_INVALID_ARGUMENT,
                         "usage: football [1|2|3|4 [ADDRESS CERTIFICATE MATCH]]"};
    }
    ss::Builder builder;
    define_with_bot(builder);
    const ss::Definition game = builder.freeze().value();
    const auto players = static_cast<ss::Player>(count[0] - '0');
    const ss::Setup setup(7, players);
    if (words.size() <= 1) {
        auto session = ss::Session::local(ss::Simulation::create(game, setup));
        for (ss::Player seat = 2; session && seat <= players; ++seat)
            session->set_bot(seat, "striker");
        return session;
    }
    // Whoever arrives first is the host, so each offers a match.
    ss_client_options options = ss_client_options_default();
    options.setup = setup.handle();
    options.prediction_ticks = 12;
    return ss::Session::relay(0, game, options,
                              ss::RelayLink::connect(words[1], words[3], words[2]));
}

class App {
public:
    explicit App(ss::Session opened) : session_(std::move(opened)) {}

    ss::Session& session() { return session_; }

    void handle(const SDL_Event& event) {
        const SDL_Scancode key = event.key.keysym.scancode;
        if (event.type == SDL_KEYUP) down_.erase(key);
        if (event.type != SDL_KEYDOWN || !down_.insert(key).second) return;
        if (key == SDL_SCANCODE_SPACE) ++held_.jumps;
        if (key == SDL_SCANCODE_F || key == SDL_SCANCODE_RETURN) ++held_.kicks;
    }

    /// Plays the ticks that are due. It fails when the match cannot go on.
    ss::Result<> advance(ss::Microseconds now) {
        held_.move = {
            is_down(SDL_SCANCODE_D, SDL_SCANCODE_RIGHT) -
                is_down(SDL_SCANCODE_A, SDL_SCANCODE_LEFT),
            is_down(SDL_SCANCODE_S, SDL_SCANCODE_DOWN) - is_down(SDL_SCANCODE_W, SDL_SCANCODE_UP)};
        if (session_.frame()) session_.hold(held_);
        const ss::Progress progress = session_.advance(now);
        if (const auto* closed = progress.find(SS_MATCH_CLOSED))
            return ss::Error{SS_REFUSED, closed->message};
        if (const auto* desync = progress.find(SS_MATCH_DESYNC)) {
            return ss::Error{SS_DIVERGED, "desync on tick " + std::to_string(desync->tick)};
        }
        return std::monostate{};
    }

    /// Null until the match has begun.
    const Raster* paint() {
        if (!session_.frame()) return nullptr;
        const float fraction = session_.interpolation().to_f32();
        painter_.paint(*session_.frame(), fraction, session_.player());
        return &painter_.picture();
    }

    std::string title() const {
        if (!session_.frame()) return "Football: waiting for the other players";
        // A predicted goal may be taken back, so the words follow the confirmed world.
        const ss::View confirmed = session_.view();
        const auto goals = confirmed.singleton<Match>().goals;
        std::string score =
            "Blue " + std::to_string(goals[0]) + ", red " + std::to_string(goals[1]);
        if (!confirmed.singleton<ss::rts::Victory>().is_decided) return score;
        return score + (goals[0] > goals[1] ? ". Blue has won" : ". Red has won");
    }

private:
    int is_down(SDL_Scancode key, SDL_Scancode other) const {
        return down_.count(key) + down_.count(other) > 0 ? 1 : 0;
    }

    ss::Session session_;
    std::set<SDL_Scancode> down_;
    Controls held_;
    Painter painter_;
};

}  // namespace football::window
