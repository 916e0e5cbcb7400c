// Declaring a game.
#pragma once

#include <limits>
#include <string_view>

#include "bot.hpp"
#include "definition.hpp"
#include "detail/source_digest.hpp"
#include "migration.hpp"
#include "step.hpp"
#include "system.hpp"
#include "tick.hpp"

namespace ss {

/// Who is shown a component, list, singleton or event, in render frames and players' views.
enum class Audience : std::uint32_t {
    /// Hidden from frames. A player's view can read it if it belongs to that player or to nobody.
    none = SS_AUDIENCE_NONE,
    owner = SS_AUDIENCE_OWNER,
    /// Shown to its owner's team.
    allies = SS_AUDIENCE_ALLIES,
    /// Shown to every player who sees its entity.
    seen = SS_AUDIENCE_SEEN,
    /// Shown to every player, even those who cannot see its entity.
    all = SS_AUDIENCE_ALL,
};

/// Something that a visibility filter is asked about.
struct Sighting {
    Vector position;
    /// If the filter is asked about an event, this entity may already be destroyed.
    Entity entity;
    Player owner;
};

/// Extra data for a frame, such as a fog texture.
struct FrameBuffer {
    /// In texels, if it is a picture.
    std::uint32_t width = 0, height = 0;
    std::vector<std::uint8_t> bytes;
};

/// The values that a number may take, both ends included.
template <class T>
struct Range {
    T low, high;
};

namespace detail {

template <class T>
using SettingType =
    std::conditional_t<std::is_convertible_v<T, std::string_view>, std::string_view, T>;

template <class T>
constexpr Range<T> whole_range() {
    if constexpr (std::is_same_v<T, Fixed>) {
        return {Fixed::min_value(), Fixed::max_value()};
    } else if constexpr (std::is_integral_v<T>) {
        return {std::numeric_limits<T>::lowest(), (std::numeric_limits<T>::max)()};
    } else {
        return {};
    }
}

template <class T>
constexpr std::int64_t raw_number(T value) {
    static_assert(std::is_same_v<T, Fixed> || std::is_integral_v<T>,
                  "expected ss::Fixed (write 0.5_fx, not 0.5), an integer, a bool or text");
    if constexpr (std::is_same_v<T, Fixed>) {
        return value.raw();
    } else if constexpr (std::is_unsigned_v<T> && sizeof(T) == 8) {
        return value > INT64_MAX ? INT64_MAX : static_cast<std::int64_t>(value);
    } else {
        return static_cast<std::int64_t>(value);
    }
}

template <class T>
std::string decimal(T value) {
    const std::int64_t raw = raw_number(value);
    return std::is_same_v<T, Fixed> ? Fixed::from_raw(raw).to_string() : integer_text(raw);
}

template <class Item, class = void>
inline constexpr bool has_payload = false;
template <class Item>
inline constexpr bool has_payload<Item, std::void_t<typename Item::Payload>> = true;

// The `ss::Command<C>` or `ss::Message<M>` that a handler takes.
template <class Context, class Item>
Bare<Item> second_parameter(TypeList<Context, Item>);
template <class Handle>
using Handled = decltype(second_parameter(ParametersOf<Handle>{}));

}  // namespace detail

/// Collects a game's modules, settings, content, types and systems. The order of the calls does not
/// matter, except that a table must come before its rows, and a type before `present`. `freeze`
/// returns the first error.
///
/// The builder copies each callback. It may be called from any thread, and for several worlds at
/// once. It can capture handles, but must keep no state between calls.
class Builder {
public:
    /// An empty game. If this header is newer than the library, `freeze` says so.
    Builder() {
        if (const ss_status status = ss_builder_new(SS_ABI_VERSION, &raw_); status != SS_OK) {
            refusal_ = detail::last_error(status);
        }
        owned_.reset(raw_);
    }
    /// Borrows `raw`, which must outlive this object.
    explicit Builder(ss_builder* raw) : raw_(raw) {}
    ss_builder* handle() const { return raw_; }

    /// Validates the game and returns its immutable definition. The builder is empty afterwards.
    [[nodiscard]] Result<Definition> freeze() {
        if (refusal_.status != SS_OK) return refusal_;
        return detail::create<Definition, ss_definition>(ss_builder_freeze, raw_);
    }

    /// Declares a module. Raise `revision` whenever a change to its code changes its results. If
    /// CMake's `samestep_add_module` built it, the digest of its source is added too.
    void module(const char* id, std::uint32_t revision) {
        ss_builder_module(raw_, id, revision);
        if (const char* digest = detail::SourceDigest::find(id)) source(id, digest);
    }
    /// Adds a digest of a module's source to the fingerprint, so that a peer with edited code is
    /// refused even if its revision is the same.
    void source(const char* id, std::string_view text) {
        ss_builder_source(raw_, id, text.data(), text.size());
    }
    /// Opts out of lockstep: this game cannot join a networked match.
    void local_profile() { ss_builder_local_profile(raw_); }

    /// Declares a setting of `initial`'s type: `Fixed`, an integer, `bool` or text.
    template <class T, class Value = detail::SettingType<T>>
    Setting<Value> setting(const char* id, T initial,
                           Range<detail::SettingType<T>> range = detail::whole_range<Value>(),
                           const char* description = "") {
        declare_setting<Value>(id, initial, range, description, false);
        return Setting<Value>(id ? id : "");
    }
    /// Declares a setting that stays out of the fingerprint, and that systems cannot read.
    template <class T, class Value = detail::SettingType<T>>
    LocalSetting<Value> local_setting(
        const char* id, T initial,
        Range<detail::SettingType<T>> range = detail::whole_range<Value>(),
        const char* description = "") {
        declare_setting<Value>(id, initial, range, description, true);
        return LocalSetting<Value>(id ? id : "");
    }
    /// Overrides a setting or a field of content ("units.rifle.speed"). It may be declared before
    /// or after this call.
    void set(const char* id, const char* value) { ss_builder_set(raw_, id, value); }
    /// Replaces the game's settings and content with those in a snapshot's or a replay's manifest.
    void adopt(std::string_view manifest) {
        ss_builder_adopt(raw_, manifest.data(), manifest.size());
    }

    /// Declares a content table, whose ID is that of its row type.
    template <class T>
    void table() {
        declare<T, Role::table>();
    }
    /// Adds a row to a table that has been declared.
    template <class T>
    Ref<T> row(const char* name, const T& value) {
        ss_builder_row(raw_, detail::type_as<T, Role::table>(), name, &value);
        return Ref<T>(name ? name : "");
    }
    /// Refuses any row of `T` whose `Fixed` or integer at `field` ("weapon.range") is out of range.
    /// `T` may also be a component that unit types carry.
    template <class T, class Low, class High>
    void limit(const char* field, Low low, High high) {
        ss_builder_limit(raw_, detail::type_as<T, Role::table, Role::component>()->id, field,
                         detail::decimal(low).c_str(), detail::decimal(high).c_str());
    }

    /// Declares a component. Those that a parallel system takes as parameters are declared for you.
    template <class T>
    void component(Audience audience = Audience::none) {
        declare<T, Role::component>(audience);
    }
    /// Gives every entity, every player and the world a list of `T`, at first empty.
    template <class T>
    void list(Audience audience = Audience::none) {
        declare<T, Role::list>(audience);
    }
    /// Declares a world singleton, which starts as `T{}`.
    template <class T>
    void singleton(Audience audience = Audience::none) {
        declare<T, Role::singleton>(audience);
    }
    /// Declares a singleton for each player, which starts as `T{}`.
    template <class T>
    void player_singleton(Audience audience = Audience::none) {
        declare<T, Role::player_singleton>(audience);
    }
    /// Declares an event. With `Audience::none` only systems read it.
    template <class T>
    void event(Audience audience) {
        declare<T, Role::event>(audience);
    }
    /// Makes `T` the held input, in place of `DefaultInput`.
    template <class T>
    void input() {
        declare<T, Role::input>();
    }
    /// Makes `T` what each seat chooses in the lobby, such as a faction. A game has one at most.
    template <class T>
    void seat() {
        declare<T, Role::seat>();
    }
    /// Lets the set-up carry rows of `T`, such as a map, for start systems to read.
    template <class T>
    void setup_part() {
        declare<T, Role::setup_part>();
    }
    /// Shows state that is already declared, perhaps by another module, in render frames.
    template <class T>
    void present(Audience audience) {
        ss_builder_present(raw_, detail::type_of<T>.id, static_cast<std::uint32_t>(audience));
    }
    /// Declares a stream of random numbers. Drawing from it does not affect other streams.
    Stream random_stream(const char* id) {
        ss_builder_random_stream(raw_, id);
        return Stream(id ? id : "");
    }
    /// Keeps the index that `View::find` and `View::nearest` need, rebuilt once a tick.
    void spatial_index() { ss_builder_spatial_index(raw_); }

    /// Declares a command and what it does: `handle(ss::Tick&, ss::Command<C>)`.
    template <class Handle>
    void on_command(Handle handler) {
        add_handler<Role::command, ss_command>(ss_builder_on_command, std::move(handler));
    }
    /// Declares a message and what it does: `handle(ss::Tick&, ss::Message<M>)`.
    template <class Handle>
    void on_message(Handle handler) {
        add_handler<Role::message, const ss_message>(ss_builder_on_message, std::move(handler));
    }

    /// Adds a serial system, `run(ss::Tick&)`, which may read and write any state.
    template <class Run>
    void system(const System& declared, Run run) {
        static_assert(std::is_invocable_v<Run&, Tick&>,
                      "a serial system takes only `ss::Tick&`: loop over components with "
                      "`tick.each`, or make it a `parallel_system`");
        const auto call = [](void* data, ss_tick* raw) {
            Tick tick(raw);
            detail::contain(tick.to_c(), [&] { (*static_cast<Run*>(data))(tick); });
        };
        declared.with_options({}, [&](const ss_system_options* options) {
            const ss_user user = detail::own_game_code(std::move(run));
            ss_builder_system(raw_, options, call, &user);
        });
    }
    /// Adds a serial system that runs once, to produce tick 0.
    template <class Run>
    void start_system(System declared, Run run) {
        system(declared.phase(Phase::start), std::move(run));
    }
    /// Adds a system, `run(ss::Step&, A&, const B&, ...)`, that runs on any thread for each entity
    /// with all those components.
    template <class Run>
    void parallel_system(const System& declared, Run run) {
        using Parallel = detail::ParallelSystem<Run>;
        Parallel::with_terms([&](std::vector<ss_term> terms) {
            declared.with_options(std::move(terms), [&](const ss_system_options* options) {
                const ss_user user = detail::own_game_code(std::move(run));
                ss_builder_parallel_system(raw_, options, Parallel::call, &user);
            });
        });
    }

    /// Registers a bot, `think(ss::BotTurn&)`, under a name that scenarios and `Client::set_bot`
    /// can use. Each seat gets its own copy, which may be `mutable` and keep state. Bots only
    /// submit input, so they need not be deterministic, and are not part of the fingerprint.
    template <class Think>
    void bot(const char* name, Think think) {
        const auto create = [](void* data) noexcept {
            return detail::own_new<Think>(*static_cast<const Think*>(data));
        };
        const auto call = [](void* data, ss_bot_turn* raw, ss_view view, Player player) {
            BotTurn turn(raw, view, player);
            detail::contain(view, [&] { (*static_cast<Think*>(data))(turn); });
        };
        const ss_user user = detail::own_new<Think>(std::move(think));
        ss_builder_bot(raw_, name, create, call, &user);
    }

    /// Gives each world a cache of derived data. `T` is constructed from a `const ss::Definition&`
    /// if it has such a constructor. A cache is neither hashed nor saved, so no result may depend
    /// on whether it is warm or cold.
    ///
    /// Restoring a snapshot resets the cache. Pass `survives_restore` to keep it, but only if it
    /// checks each entry against the state before using it.
    template <class T>
    Cache<T> cache(const char* id, bool survives_restore = false) {
        const auto create = [](void*, [[maybe_unused]] const ss_definition* definition) noexcept {
            if constexpr (std::is_constructible_v<T, const Definition&>) {
                return detail::own_new<T>(Definition::borrow(definition));
            } else {
                return detail::own_new<T>();
            }
        };
        ss_builder_cache(raw_, id, survives_restore, create, nullptr);
        return Cache<T>(id ? id : "");
    }

    /// Decides what players see: `bool sees(const ss::View&, ss::Player, const ss::Sighting&)`.
    /// Players always see their own entities. Without a filter they see everything.
    template <class Sees>
    void visibility(const char* id, Sees sees) {
        const auto call = [](void* data, ss_view view, Player player, const ss_sighting* all,
                             bool* seen, std::size_t count) {
            detail::contain(view, [&] {
                for (const ss_sighting& raw : Span<const ss_sighting>(all, count)) {
                    const Sighting sighting{Vector::from_c(raw.position),
                                            Entity::from_c(raw.entity), raw.owner};
                    *seen++ = (*static_cast<Sees*>(data))(View(view), player, sighting);
                }
            });
        };
        const ss_user user = detail::own_game_code(std::move(sees));
        ss_builder_visibility(raw_, id, call, &user);
    }
    /// Adds a buffer to every frame: `fill(const ss::View&, ss::Player, ss::FrameBuffer&)`. It must
    /// write only what that player may know. The player is `nobody` for an observer.
    template <class Fill>
    void frame_buffer(const char* id, Fill fill) {
        const auto call = [](void* data, ss_view view, Player player, ss_frame_buffer* raw) {
            detail::contain(view, [&] {
                FrameBuffer buffer;
                (*static_cast<Fill*>(data))(View(view), player, buffer);
                ss_frame_buffer_set(raw, buffer.width, buffer.height, buffer.bytes.data(),
                                    buffer.bytes.size());
            });
        };
        const ss_user user = detail::own_game_code(std::move(fill));
        ss_builder_frame_buffer(raw_, id, call, &user);
    }
    /// Registers a debug drawing, `draw(const ss::View&, ss::Player, ss::Canvas&)`. Its view shows
    /// what that player sees, or everything if the player is `nobody`. Drawings are not part of the
    /// fingerprint.
    template <class Draw>
    void drawing(const char* id, Draw draw) {
        detail::add_drawing(raw_, id, std::move(draw));
    }

    /// Calls `check(const ss::View&)` on every snapshot that is loaded or migrated, before any
    /// migration runs. It returns empty text to accept the snapshot, or the reason to refuse it.
    template <class Check>
    void check_on_load(Check check) {
        detail::add_load_check(raw_, std::move(check));
    }
    /// Calls `migrate(ss::Tick&, const ss::Migration&)` on each snapshot from another version of
    /// the game, after its values are converted to the current types. Migrations run in the order
    /// of their IDs. Call `Tick::fail` to refuse the snapshot.
    template <class Migrate>
    void on_migrate(const char* id, Migrate migrate) {
        detail::add_migration(raw_, id, std::move(migrate));
    }
    /// Declares that the type `new_id` used to be `old_id`, so that a migration keeps its saved
    /// values.
    void renamed_type(const char* old_id, const char* new_id) {
        ss_builder_renamed_type(raw_, old_id, new_id);
    }
    /// The same for a field, such as "weapon.reach". `id` is the current ID of its type.
    void renamed_field(const char* id, const char* old_path, const char* new_path) {
        ss_builder_renamed_field(raw_, id, old_path, new_path);
    }

private:
    using Role = detail::Role;

    template <class T, Role As>
    void declare(Audience audience = Audience::none) {
        static_cast<void>(detail::type_as<T, As>());
        const detail::FullType type{detail::Of<T>{}};
        ss_builder_declare(raw_, type.get(), static_cast<std::uint32_t>(As),
                           static_cast<std::uint32_t>(audience));
    }

    template <Role As, class Raw, class Add, class Handle>
    void add_handler(Add add, Handle handler) {
        using Item = detail::Handled<Handle>;
        static_assert(detail::has_payload<Item>,
                      "a handler takes `ss::Tick&` and then `ss::Command<C>` or `ss::Message<M>`");
        static_cast<void>(detail::type_as<typename Item::Payload, As>());
        const auto call = [](void* data, ss_tick* raw_tick, Raw* raw) {
            Tick tick(raw_tick);
            Item item(raw);
            detail::contain(tick.to_c(), [&] { (*static_cast<Handle*>(data))(tick, item); });
        };
        const detail::FullType type{detail::Of<typename Item::Payload>{}};
        const ss_user user = detail::own_game_code(std::move(handler));
        add(raw_, type.get(), call, &user);
    }

    template <class T>
    void declare_setting(const char* id, T initial, [[maybe_unused]] Range<T> range,
                         const char* description, bool local) {
        ss_setting_options options = ss_setting_options_default(id, detail::setting_kind<T>, 0);
        std::string text;
        if constexpr (std::is_same_v<T, std::string_view>) {
            options.initial_text = text.assign(initial).c_str();
        } else {
            options.initial = detail::raw_number(initial);
            options.low = detail::raw_number(range.low);
            options.high = detail::raw_number(range.high);
        }
        options.description = description;
        options.local = local;
        ss_builder_setting(raw_, &options);
    }

    ss_builder* raw_ = nullptr;
    detail::Owned<ss_builder, ss_builder_free> owned_;
    Error refusal_;
};

}  // namespace ss
