// Changing a world from serial code.
#pragma once

#include "list.hpp"
#include "view.hpp"

namespace ss {

/// The context of a serial system or a handler, through which it changes the world.
///
/// Pointers and references to components and singletons stay valid until it returns, whatever is
/// spawned, added, removed or destroyed.
class Tick : public View {
public:
    explicit Tick(ss_tick* raw) : View(ss_tick_view(raw)), tick_(raw) {}
    Tick(const Tick&) = delete;
    Tick& operator=(const Tick&) = delete;
    ss_tick* handle() const { return tick_; }

    /// Spawns an entity with these components, usable at once. Returns null if `player` has no
    /// seat.
    template <class... Components>
    Entity spawn(Player player, const Components&... components) {
        ss_entity spawned{};
        worked(ss_tick_spawn(tick_, player, &spawned));
        (add(Entity::from_c(spawned), components), ...);
        return Entity::from_c(spawned);
    }
    /// Destroys an entity. Loops skip it from now on, but it stays readable until the tick ends.
    bool destroy(Entity entity) { return worked(ss_tick_destroy(tick_, entity.to_c())); }
    /// Gives a live entity to another player, or to `nobody`. False if either is unknown.
    bool set_owner(Entity entity, Player player) {
        return worked(ss_tick_set_owner(tick_, entity.to_c(), player));
    }
    /// Moves a player to another team, or with 0 to none. False if the player has no seat.
    bool set_team(Player player, std::uint8_t new_team) {
        return worked(ss_tick_set_team(tick_, player, new_team));
    }

    /// Adds a component, or replaces it. Null if the entity is gone.
    template <class T>
    T* add(Entity entity, const T& value = {}) {
        void* added = nullptr;
        worked(ss_tick_add(tick_, entity.to_c(), detail::type_as<T, Role::component>(), &value,
                           &added));
        return static_cast<T*>(added);
    }
    /// Removes a component. Returns whether the entity had one.
    template <class T>
    bool remove(Entity entity) {
        return was_known(
            ss_tick_remove(tick_, entity.to_c(), detail::type_as<T, Role::component>()));
    }

    using View::cache;
    using View::each;
    using View::get;
    using View::list;
    using View::player_singleton;
    using View::singleton;

    /// An entity's component, or null. To only read it, ask for `const T`: snapshots and hashes can
    /// then skip it.
    template <class T>
    T* get(Entity entity) {
        if constexpr (std::is_const_v<T>) {
            return View::get<std::remove_const_t<T>>(entity);
        } else {
            void* found = nullptr;
            const ss_type* type = detail::type_as<T, Role::component>();
            was_known(ss_tick_get(tick_, entity.to_c(), type, &found));
            return static_cast<T*>(found);
        }
    }
    /// The list of an entity, a player or `ss::world`.
    template <class T>
    List<T> list(Subject subject) {
        return List<T>(tick_, subject);
    }
    /// The world's one `T`.
    template <class T>
    T& singleton() {
        void* found = nullptr;
        worked(ss_tick_singleton(tick_, ss_subject_world(), detail::type_as<T, Role::singleton>(),
                                 &found));
        return or_spare(found, T{});
    }
    /// A player's `T`, or null if the player has no seat.
    template <class T>
    T* player_singleton(Player player) {
        void* found = nullptr;
        worked(ss_tick_singleton(tick_, ss_subject_player(player),
                                 detail::type_as<T, Role::player_singleton>(), &found));
        return static_cast<T*>(found);
    }
    /// This world's cache, to bring it up to date.
    template <class T>
    T* cache(Cache<T> id) {
        return const_cast<T*>(View::cache(id));
    }

    /// Calls `visit(ss::Entity, A&, const B&, ...)` for each live entity that has all those
    /// components, in ascending order. `visit` may change anything. The loop skips entities that
    /// started matching after it began, and those that have stopped matching.
    template <class Visit>
    void each(Visit visit) {
        using Loop = detail::Loop<Visit>;
        if constexpr (Loop::only_reads) {
            // Snapshots and hashes can then skip what it has visited.
            View::each(std::move(visit));
        } else {
            // The library passes back `tick_` itself, so `visit` can keep using this `Tick`.
            const auto call = [](void* user, ss_tick*, ss_entity entity, void* const* components) {
                return Loop::visit(user, entity, components);
            };
            detail::Relay<Visit> relay(visit);
            const auto types = Loop::types();
            was_known(ss_tick_each(tick_, types.data(), types.size(), call, &relay));
            relay.finish();
        }
    }

    /// Emits an event, for later systems in this tick and for the frames of players in its
    /// audience.
    template <class E>
    void emit(Subject subject, const E& event) {
        worked(ss_tick_emit(tick_, subject.to_c(), detail::type_as<E, Role::event>(), &event));
    }

    /// Delivers `message` in `delay_ticks` (at least 1), and then every `period_ticks` unless that
    /// is zero. The timer ends if `target` has been destroyed when it fires. `target` may be null.
    template <class M>
    Timer start_timer(Entity target, const M& message, std::uint32_t delay_ticks,
                      std::uint32_t period_ticks = 0) {
        Timer timer;
        worked(ss_tick_start_timer(tick_, target.to_c(), detail::type_as<M, Role::message>(),
                                   &message, delay_ticks, period_ticks, &timer.id));
        return timer;
    }
    /// Timers count ticks: convert seconds with `ticks_for`.
    template <class M, class Delay, class Period = int, detail::IfAnyFloat<Delay, Period> = 0>
    Timer start_timer(Entity target, const M& message, Delay delay, Period period = 0) = delete;
    /// Cancels a timer. Returns whether it was running.
    bool cancel_timer(Timer timer) { return worked(ss_tick_cancel_timer(tick_, timer.id)); }

    /// The world's random numbers.
    Random& random() { return generator(0); }
    /// A stream from `Builder::random_stream`.
    Random& stream(Stream id) { return generator(id.key); }

    /// Tells frames not to interpolate this tick's change to the entity's transform.
    void teleport(Entity entity) { worked(ss_tick_teleport(tick_, entity.to_c())); }
    /// Stops the match once this system returns.
    void fail(const char* message) { ss_view_fail(to_c(), message); }

private:
    Random& generator(std::uint64_t key) {
        ss_random* found = nullptr;
        if (worked(ss_tick_random(tick_, key, &found))) return *reinterpret_cast<Random*>(found);
        return or_spare(nullptr, Random(0, 0));
    }

    ss_tick* tick_;
};

/// A checked command, as its handler sees it. `->` reaches its fields.
template <class C>
class Command {
public:
    using Payload = C;
    explicit Command(ss_command* raw) : raw_(raw) {}

    const C& operator*() const { return *static_cast<const C*>(raw_->payload); }
    const C* operator->() const { return &**this; }

    /// Who issued it.
    Player player() const { return raw_->player; }
    /// Its number among that player's commands.
    std::uint32_t sequence() const { return raw_->sequence; }
    /// The acting entities: alive, owned by the issuer, distinct and in ascending order.
    Span<const Entity> entities() const {
        return Span<const Entity>::from_c({raw_->entities, raw_->entity_count});
    }

    /// Emits a `Rejected` event with the game's `code`, an integer or an enum. Nothing that the
    /// handler has changed is undone.
    template <class Code = int>
    void reject(Code code = {}) const {
        raw_->rejected = true;
        raw_->code = static_cast<std::int64_t>(code);
    }

private:
    ss_command* raw_;
};

/// A message from a parallel system or a timer, as its handler sees it. `->` reaches its fields.
template <class M>
class Message {
public:
    using Payload = M;
    explicit Message(const ss_message* raw) : raw_(raw) {}

    const M& operator*() const { return *static_cast<const M*>(raw_->payload); }
    const M* operator->() const { return &**this; }

    /// Null for a timer.
    Entity sender() const { return Entity::from_c(raw_->sender); }
    /// The live entity that it is for, or null if it was addressed to none.
    Entity target() const { return Entity::from_c(raw_->target); }

private:
    const ss_message* raw_;
};

}  // namespace ss
