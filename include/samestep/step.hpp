// What a parallel system can do.
#pragma once

#include "list.hpp"
#include "view.hpp"

namespace ss {

namespace detail {
template <class Run, class Parameters = ParametersOf<Run>>
struct ParallelSystem;
}  // namespace detail

/// The context of a parallel system while it runs for one entity. As a view, it reads the
/// components that the system takes as `const T&`, and whatever the system declared with
/// `looks_up`.
///
/// Messages, events, spawns, additions and removals take effect after the system, in the order of
/// the entities that asked for them.
class Step : public View {
public:
    explicit Step(ss_step raw)
        : View(raw.batch->view), step_(raw), dt_(Fixed::from_raw(raw.batch->dt)) {}
    Step(const Step&) = delete;
    Step& operator=(const Step&) = delete;
    ss_step handle() const { return step_; }

    /// The entity that the system is running for.
    Entity entity() const { return Entity::from_c(ss_batch_entity(step_.batch, step_.row)); }
    using View::owner;
    /// Its owner.
    Player owner() const { return step_.batch->owners[step_.row]; }

    // The same as `View::dt`, but without a call into the library for each entity.
    Fixed dt() const { return dt_; }
    std::uint32_t tick() const { return step_.batch->tick; }
    using View::get;
    template <class T>
    T get(Setting<T> setting) const {
        Remembered& slot = settings_[setting.key % std::size(settings_)];
        if (slot.key != setting.key) slot = {setting.key, setting_value(setting.key)};
        return checked_setting<T>(slot.value);
    }

    /// This entity's own random numbers for this system and tick.
    Random& random() { return generator(0); }
    /// Like `random`, but independent of it. The stream need not be declared.
    Random& stream(Stream id) { return generator(id.key); }

    using View::list;
    /// This entity's list, which the system declared with `edits_list`.
    template <class T>
    List<T> list() {
        return List<T>(step_);
    }

    /// Sends a message to an entity, or with a null target to the handler alone.
    template <class M>
    void send(Entity target, const M& message) {
        worked(ss_step_send(step_, target.to_c(), detail::type_as<M, Role::message>(), &message));
    }
    /// Emits an event, for later systems in this tick and for the frames of players in its
    /// audience.
    template <class E>
    void emit(Subject subject, const E& event) {
        worked(ss_step_emit(step_, subject.to_c(), detail::type_as<E, Role::event>(), &event));
    }
    /// Spawns an entity with these components. It has no handle until the system has ended.
    template <class... Components>
    void spawn(Player player, const Components&... components) {
        const std::array<ss_component, sizeof...(Components)> all = {
            ss_component{detail::type_as<Components, Role::component>(), &components}...};
        worked(ss_step_spawn(step_, player, all.data(), all.size()));
    }
    /// Adds a component to any entity, or replaces it.
    template <class T>
    void add(Entity target, const T& value = {}) {
        worked(ss_step_add(step_, target.to_c(), detail::type_as<T, Role::component>(), &value));
    }
    /// Removes a component from any entity.
    template <class T>
    void remove(Entity target) {
        worked(ss_step_remove(step_, target.to_c(), detail::type_as<T, Role::component>()));
    }
    /// Destroys any entity.
    void destroy(Entity target) { worked(ss_step_destroy(step_, target.to_c())); }

    /// Tells frames not to interpolate this tick's change to this entity's transform.
    void teleport() { worked(ss_step_teleport(step_)); }
    /// Stops the match once this system returns.
    void fail(const char* message) { ss_view_fail(to_c(), message); }

private:
    template <class Run, class Parameters>
    friend struct detail::ParallelSystem;

    struct Remembered {
        std::uint64_t key;
        ss_setting_value value;
    };

    Random& generator(std::uint64_t key) {
        ss_random* found = nullptr;
        if (worked(ss_step_random(step_, key, &found))) return *reinterpret_cast<Random*>(found);
        return or_spare(nullptr, Random(0, 0));
    }

    ss_step step_;
    Fixed dt_;
    mutable Remembered settings_[16] = {};
};

namespace detail {

// The loop over a batch is compiled with the game's code, so the two can be optimised as one.
template <class Run, class First, class... Components>
struct ParallelSystem<Run, TypeList<First, Components...>> {
    static_assert(std::is_same_v<Bare<First>, Step> && std::is_lvalue_reference_v<First>,
                  "a parallel system takes `ss::Step&` first, and then its components");

    // Calls `declare` with the terms, whose types live until it returns.
    template <class Declare>
    static void with_terms(const Declare& declare) {
        (static_cast<void>(component_type<Components>()), ...);
        [&declare](const auto&... types) {
            declare(std::vector<ss_term>{
                {types.get(), static_cast<std::uint32_t>(writes<Components> ? SS_ACCESS_WRITE
                                                                            : SS_ACCESS_READ)}...});
        }(FullType(Of<Bare<Components>>{})...);
    }

    static void call(void* user, const ss_batch* batch) {
        contain(batch->view, [&] {
            over_batch(*static_cast<Run*>(user), *batch, std::index_sequence_for<Components...>{});
        });
    }

private:
    template <std::size_t... Index>
    static void over_batch(Run& run, const ss_batch& batch, std::index_sequence<Index...>) {
        [[maybe_unused]] const std::array<void*, sizeof...(Index)> columns = {
            batch.columns[Index]...};
        Step step({&batch, 0});
        for (const ss_run rows : Span<const ss_run>(batch.runs, batch.run_count)) {
            for (std::size_t row = rows.begin; row != rows.end; ++row) {
                step.step_.row = static_cast<std::uint32_t>(row);
                run(step, component_at<Components>(columns[Index], row)...);
            }
        }
    }
};

}  // namespace detail
}  // namespace ss
