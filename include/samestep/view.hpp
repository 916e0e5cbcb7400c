// Reading a world.
#pragma once

#include <optional>

#include "detail/callback.hpp"
#include "queries.hpp"
#include "reflect.hpp"
#include "span.hpp"

namespace ss {

class View;

namespace detail {

inline bool worked(const View& view, ss_status status);

}  // namespace detail

/// Reads a world, or only what one player sees of it. `Tick` and `Step` are views too, so a
/// function that takes `const ss::View&` serves a preview, a bot and a command's handler alike.
///
/// What is missing reads as null, empty or zero. Inside a system, a mistake in the code (such as an
/// undeclared lookup) stops the match with a message. Pointers are valid until the system returns,
/// or between ticks until the next step or restore.
class View {
public:
    explicit View(ss_view raw) : view_(raw) {}
    ss_view to_c() const { return view_; }

    /// The same world, limited to what `player` sees. Not for parallel systems.
    View seen_by(Player player) const { return View(ss_view_seen_by(view_, player)); }

    /// The tick that is running, or that ran last.
    std::uint32_t tick() const { return ss_view_tick(view_); }
    /// Ticks in a second.
    std::uint32_t tick_rate() const { return ss_view_tick_rate(view_); }
    /// Seconds in a tick.
    Fixed dt() const { return Fixed::from_raw(ss_view_dt(view_)); }

    /// Players are numbered from 1 up to this.
    Player player_count() const { return ss_view_player_count(view_); }
    /// A player's team; zero for none.
    std::uint8_t team(Player player) const { return ss_view_team(view_, player); }
    /// Whether two players are the same player, or on the same team.
    bool are_allies(Player a, Player b) const {
        return a == b || (team(a) != 0 && team(a) == team(b));
    }
    /// Whether a player is taking part. One without a seat counts as dropped.
    Presence presence(Player player) const { return Presence{ss_view_presence(view_, player)}; }

    /// A player's held input.
    template <class T = DefaultInput>
    T input(Player player) const {
        const void* held = nullptr;
        worked(ss_view_singleton(view_, ss_subject_player(player),
                                 detail::type_as<T, Role::input>(), &held));
        return held ? *static_cast<const T*>(held) : T{};
    }
    /// What a player chose in the lobby.
    template <class T>
    T seat(Player player) const {
        T chosen{};
        worked(ss_view_seat(view_, player, detail::type_as<T, Role::seat>(), &chosen));
        return chosen;
    }
    /// The rows of a part of the set-up.
    template <class T>
    Span<const T> setup_part() const {
        ss_span found{};
        worked(ss_view_setup_part(view_, detail::type_as<T, Role::setup_part>(), &found));
        return Span<const T>::from_c(found);
    }

    /// The value of a setting.
    template <class T>
    T get(Setting<T> setting) const {
        return checked_setting<T>(setting_value(setting.key));
    }
    /// A row of content, or null.
    template <class T>
    const T* content(Ref<T> row) const {
        const void* found = nullptr;
        worked(ss_view_content(view_, row.key, detail::type_as<T, Role::table>(), &found));
        return static_cast<const T*>(found);
    }
    /// The name of a row of content; empty if there is no such row. It lives as long as the match.
    template <class T>
    std::string_view content_name(Ref<T> row) const {
        ss_span name{};
        worked(ss_view_content_name(view_, row.key, detail::type_as<T, Role::table>(), &name));
        return detail::text_of(name);
    }

    /// A range of every `Row<T>` of a content table, by ascending name.
    template <class T>
    auto rows() const {
        return detail::sequence<Row<T>>([view = *this](std::size_t& next, Row<T>& row) {
            ss_span name{};
            const ss_type* type = detail::type_as<T, Role::table>();
            if (!view.worked(ss_view_row_name(view.view_, next++, type, &name, &row.ref.key)))
                return false;
            row.name = detail::text_of(name);
            row.value = view.content(row.ref);
            return true;
        });
    }

    /// How many live entities this view shows.
    std::size_t entity_count() const { return ss_view_entity_count(view_); }
    /// Whether the entity exists and has not been destroyed, even in this tick.
    bool is_alive(Entity entity) const { return ss_view_is_alive(view_, entity.to_c()); }
    /// Who owns the entity; `nobody` if it is absent.
    Player owner(Entity entity) const { return ss_view_owner(view_, entity.to_c()); }

    /// Whether an entity has a component. Parallel systems need not declare this.
    template <class T>
    bool has(Entity entity) const {
        return ss_view_has(view_, entity.to_c(), detail::type_as<T, Role::component>());
    }
    /// An entity's component, or null. A destroyed entity's components stay readable until the tick
    /// ends.
    template <class T>
    const T* get(Entity entity) const {
        const void* found = nullptr;
        was_known(ss_view_get(view_, entity.to_c(), detail::type_as<T, Role::component>(), &found));
        return static_cast<const T*>(found);
    }
    /// The list of an entity, a player or `ss::world`.
    template <class T>
    Span<const T> list(Subject subject) const {
        ss_span found{};
        was_known(ss_view_list(view_, subject.to_c(), detail::type_as<T, Role::list>(), &found));
        return Span<const T>::from_c(found);
    }
    /// The world's singleton `T`, or a default value if this view may not see it.
    template <class T>
    const T& singleton() const {
        const void* found = &detail::initial_value<T>();
        worked(ss_view_singleton(view_, ss_subject_world(), detail::type_as<T, Role::singleton>(),
                                 &found));
        return *static_cast<const T*>(found);
    }
    /// A player's `T`, or null.
    template <class T>
    const T* player_singleton(Player player) const {
        const void* found = nullptr;
        was_known(ss_view_singleton(view_, ss_subject_player(player),
                                    detail::type_as<T, Role::player_singleton>(), &found));
        return static_cast<const T*>(found);
    }

    /// Calls `visit(ss::Entity, const A&, const B&, ...)` for each live entity that has all those
    /// components, in ascending order.
    template <class Visit>
    void each(Visit visit) const {
        using Loop = detail::Loop<Visit>;
        static_assert(Loop::only_reads,
                      "a view only reads, so take `const T&`: state changes only through the "
                      "ss::Tick of a system or a command's handler");
        detail::Relay<Visit> relay(visit);
        const auto types = Loop::types();
        was_known(ss_view_each(view_, types.data(), types.size(), Loop::visit, &relay));
        relay.finish();
    }

    /// A range of this tick's `Emitted<E>` so far, in order. A player's view has none.
    template <class E>
    auto events() const {
        return detail::sequence<Emitted<E>>([view = *this](std::size_t& next, Emitted<E>& event) {
            ss_subject subject{};
            const ss_type* type = detail::type_as<E, Role::event>();
            const ss_status status =
                ss_view_event(view.view_, next++, type, &event.value, &subject);
            event.subject = Subject::from_c(subject);
            return view.was_known(status);
        });
    }

    /// The ticks until a timer fires; empty once it has finished or been cancelled.
    std::optional<std::uint32_t> ticks_left(Timer timer) const {
        std::uint32_t ticks = 0;
        if (!worked(ss_view_ticks_left(view_, timer.id, &ticks))) return std::nullopt;
        return ticks;
    }

    /// The live entities that stood in an area when the tick began. Needs `Builder::spatial_index`.
    Neighbors find(Circle area) const {
        Neighbors found;
        worked(found.fill([&](auto... room) {
            return ss_view_find_in_circle(view_, area.center.to_c(), area.radius.raw(), room...);
        }));
        return found;
    }
    /// The same for a box, with its edges.
    Neighbors find(Box2 area) const {
        Neighbors found;
        worked(found.fill([&](auto... room) {
            return ss_view_find_in_box(view_, area.low.to_c(), area.high.to_c(), room...);
        }));
        return found;
    }
    /// The nearest entity within `radius` for which `accept(const ss::Neighbor&)` is true. If
    /// several are equally near, the lowest entity wins. Needs `Builder::spatial_index`. `accept`
    /// must not spawn.
    template <class Accept>
    std::optional<Neighbor> nearest(Vector2 center, Fixed radius, Accept accept) const {
        const auto ask = [](void* user, const ss_neighbor* candidate) {
            return detail::Relay<Accept>::run(
                user, [&](Accept& body) -> bool { return body(neighbor(*candidate)); });
        };
        detail::Relay<Accept> relay(accept);
        ss_neighbor found{};
        const bool exists =
            worked(ss_view_nearest(view_, center.to_c(), radius.raw(), ask, &relay, &found));
        relay.finish();
        if (!exists) return std::nullopt;
        return neighbor(found);
    }

    /// This world's cache, or null if it has not been declared.
    template <class T>
    const T* cache(Cache<T> handle) const {
        void* found = nullptr;
        worked(ss_view_cache(view_, handle.key, &found));
        return static_cast<const T*>(found);
    }

private:
    friend class Step;
    friend class Tick;

    using Role = detail::Role;

    bool worked(ss_status status) const { return detail::worked(*this, status); }

    // For reads: a type from a module that is not installed is simply absent.
    bool was_known(ss_status status) const { return status != SS_UNREGISTERED && worked(status); }

    ss_setting_value setting_value(std::uint64_t key) const {
        ss_setting_value value{};
        worked(ss_view_setting(view_, key, &value));
        return value;
    }

    template <class T>
    T checked_setting(const ss_setting_value& value) const {
        if (value.kind != detail::setting_kind<T>) {
            ss_view_fail(view_, "a setting was read as another type than it was declared with");
        }
        return detail::setting_as<T>(value);
    }

    // A placeholder to return after a failed call. The match is stopping, so nothing reads it.
    template <class T>
    SAMESTEP_LOCAL_ static T& or_spare(void* found, const T& initial) {
        if (found) return *static_cast<T*>(found);
        thread_local T spare = initial;
        return spare;
    }

    static Neighbor neighbor(const ss_neighbor& raw) {
        return {Entity::from_c(raw.entity), Vector2::from_c(raw.position)};
    }

    ss_view view_;
};

// Absence is an ordinary answer. Any other error is a mistake, and fails the running system.
inline bool detail::worked(const View& view, ss_status status) {
    if (status > SS_UNKNOWN_PLAYER) ss_view_fail(view.to_c(), ss_last_error());
    return status == SS_OK;
}

}  // namespace ss
