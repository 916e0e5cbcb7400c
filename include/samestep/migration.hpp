// What a module does when a snapshot is loaded: check it, and bring it up to date.
#pragma once

#include <optional>
#include <string>

#include "tick.hpp"

namespace ss {

/// What a migration knows of the game that saved its snapshot.
class Migration {
public:
    Migration(const ss_migration* raw, const View& view) : raw_(raw), view_(view) {}
    Migration(const Migration&) = delete;
    Migration& operator=(const Migration&) = delete;
    const ss_migration* handle() const { return raw_; }

    /// The revision that a module had in that game; empty if it lacked the module.
    std::optional<std::uint32_t> saved_revision(const char* module) const {
        std::uint32_t revision = 0;
        if (!worked(ss_migration_saved_revision(raw_, module, &revision))) return std::nullopt;
        return revision;
    }
    /// Whether any row of content differs between the two games.
    bool has_content_changed() const { return ss_migration_has_content_changed(raw_); }
    /// A row of content as that game had it, converted to the table's current layout. A new field
    /// takes its default.
    template <class T>
    std::optional<T> saved_row(const char* name) const {
        T row{};
        const ss_type* type = detail::type_as<T, Role::table, Role::component>();
        if (!worked(ss_migration_saved_row(raw_, type, name, &row))) return std::nullopt;
        return row;
    }
    /// Reads a type's values as they were saved. Calls `visit(ss::Subject, ss::Span<const Old>)`
    /// for each subject that had the type, with its one value or its list. Declare `Old` with the
    /// saved role, ID and fields; it need not be one of this game's types. If its fields differ
    /// from the saved ones, the snapshot is refused.
    template <class Old, class Visit>
    void each_saved(Visit visit) const {
        using Relay = detail::Relay<Visit>;
        const auto call = [](void* relay, ss_subject holder, ss_span values) {
            Relay::run(relay, [&](Visit& body) {
                body(Subject::from_c(holder), Span<const Old>::from_c(values));
                return true;
            });
        };
        const detail::FullType type{detail::Of<Old>{}};
        const auto role = static_cast<std::uint32_t>(detail::description_of<Old>().role);
        Relay relay(visit);
        worked(ss_migration_each_saved(raw_, type.get(), role, call, &relay));
        relay.finish();
    }
    /// Adds a line to the report that `Simulation::migrate` gives.
    void note(const std::string& line) const { worked(ss_migration_note(raw_, line.c_str())); }

private:
    using Role = detail::Role;

    bool worked(ss_status status) const { return detail::worked(view_, status); }

    const ss_migration* raw_;
    View view_;
};

namespace detail {

template <class Check>
void add_load_check(ss_builder* builder, Check check) {
    const auto call = [](void* data, ss_view view) {
        contain(view, [&] {
            const std::string cause = (*static_cast<Check*>(data))(View(view));
            if (!cause.empty()) ss_view_fail(view, cause.c_str());
        });
    };
    const ss_user user = own_game_code(std::move(check));
    ss_builder_check_on_load(builder, call, &user);
}

template <class Migrate>
void add_migration(ss_builder* builder, const char* id, Migrate migrate) {
    const auto call = [](void* data, ss_tick* raw_tick, const ss_migration* raw) {
        Tick tick(raw_tick);
        contain(tick.to_c(), [&] { (*static_cast<Migrate*>(data))(tick, Migration(raw, tick)); });
    };
    const ss_user user = own_game_code(std::move(migrate));
    ss_builder_on_migrate(builder, id, call, &user);
}

}  // namespace detail

}  // namespace ss
