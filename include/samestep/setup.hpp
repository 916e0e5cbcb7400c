// What a match starts from.
#pragma once

#include <cstdint>

#include "detail/describe.hpp"
#include "result.hpp"
#include "span.hpp"

namespace ss {

/// What a lobby chooses: the seed, the seats, and parts such as the map.
class Setup {
public:
    /// A match of at most 16 players, without teams.
    Setup(std::uint64_t seed, Player players) {
        ss_setup* raw = nullptr;
        ss_setup_new(seed, players, &raw);
        raw_.reset(raw);
    }
    /// Takes ownership.
    explicit Setup(ss_setup* raw) : raw_(raw) {}
    ss_setup* handle() const { return raw_.get(); }

    /// Changes the seed of every random stream.
    void set_seed(std::uint64_t seed) { ss_setup_set_seed(handle(), seed); }
    /// Players with the same team are allies. Zero is no team.
    Result<> set_team(Player player, std::uint8_t team) {
        return detail::result_of(ss_setup_set_team(handle(), player, team));
    }
    /// Gives a player a value of the game's seat type. It fails for a player without a seat.
    template <class T>
    Result<> set_seat(Player player, const T& value) {
        const ss_type* type = detail::type_as<T, detail::Role::seat>();
        return detail::result_of(ss_setup_set_typed_seat(handle(), player, type, &value));
    }
    /// Sets the rows of a part, replacing any earlier ones. They are checked when the match starts.
    template <class T>
    void set_part(Span<const T> rows) {
        ss_setup_set_part(handle(), detail::type_as<T, detail::Role::setup_part>(), rows.data(),
                          rows.size());
    }
    /// The same for a `std::vector` or the like, whose type need not be named.
    template <class Rows, class T = typename Rows::value_type>
    void set_part(const Rows& rows) {
        set_part(Span<const T>(rows));
    }

private:
    detail::Owned<ss_setup, ss_setup_free> raw_;
};

}  // namespace ss
