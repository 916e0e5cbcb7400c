// Code that plays a seat from outside the simulation, as a person does.
#pragma once

#include "frame.hpp"
#include "view.hpp"

namespace ss {

/// What a bot can see and do between two ticks. As a view, it shows what its player sees.
class BotTurn : public View {
public:
    BotTurn(ss_bot_turn* raw, ss_view view, Player seat) : View(view), raw_(raw), player_(seat) {}
    BotTurn(const BotTurn&) = delete;
    BotTurn& operator=(const BotTurn&) = delete;
    ss_bot_turn* handle() const { return raw_; }

    /// The player that the bot controls.
    Player player() const { return player_; }
    /// What the bot's player sees, with the events since the last turn that called this. The frame
    /// is built only on request. A copy of it can be kept.
    const Frame& frame() {
        if (!frame_) {
            ss_frame* taken = nullptr;
            ss_bot_turn_take_frame(raw_, &taken);
            frame_.emplace(taken);
        }
        return *frame_;
    }
    /// Submits a command for the bot's player.
    template <class C>
    Result<> submit(const C& command, Span<const Entity> actors = {}) {
        return detail::result_of(
            ss_bot_turn_submit(raw_, detail::type_as<C, detail::Role::command>(), &command,
                               reinterpret_cast<const ss_entity*>(actors.data()), actors.size()));
    }
    /// Sets the seat's held input.
    template <class Input>
    Result<> hold(const Input& held) {
        return detail::result_of(
            ss_bot_turn_hold(raw_, detail::type_as<Input, detail::Role::input>(), &held));
    }

private:
    ss_bot_turn* raw_;
    Player player_;
    std::optional<Frame> frame_;
};

}  // namespace ss
