// The keys that a module adds to scenarios.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "builder.hpp"

#ifdef _MSC_VER
#pragma warning(push)
#pragma warning(disable : 4702)  // See detail/callback.hpp.
#endif

namespace ss {

/// One value in a scenario, valid only during the key's `read` callback. A value of the wrong kind
/// reads as empty or as its default. The scenario is then refused, with the first such error and
/// its location.
class Node {
public:
    explicit Node(ss_node raw) : raw_(raw) {}
    ss_node to_c() const { return raw_; }

    /// Its key. The elements of a list share the list's.
    std::string_view key() const { return bytes(ss_node_key); }
    /// A string, `true` or `false`, or a number as its digits.
    std::string_view text() const { return bytes(ss_node_text); }
    /// Its value as any type that a field can have. A struct's fields that it leaves out keep their
    /// defaults.
    template <class T>
    T read() const {
        T value{};
        note(ss_node_read(raw_, detail::spell<T>().c_str(), &value, sizeof value));
        return value;
    }

    /// The tables of a `[[key]]` array, or the elements of any list.
    std::vector<Node> entries() const { return all(ss_node_entry); }
    /// The values in a table.
    std::vector<Node> members() const { return all(ss_node_member); }
    /// The member of a table that has this key.
    std::optional<Node> get(const char* name) const {
        ss_node member{};
        if (!note(ss_node_get(raw_, name, false, &member))) return std::nullopt;
        return Node(member);
    }
    /// Like `get`, for a required key.
    Node require(const char* name) const {
        ss_node member{};
        note(ss_node_get(raw_, name, true, &member));
        return Node(member);
    }
    /// Reports an error if the table has a key that is not in `names`.
    void allow_only(Span<const char* const> names) const {
        note(ss_node_allow_only(raw_, names.data(), names.size()));
    }
    /// Reports an error at this value.
    void fail(const std::string& cause) const { ss_node_fail(raw_, cause.c_str()); }

private:
    friend class PlanDraft;

    // An error in the calling code also refuses the scenario, unless the file already had one.
    bool note(ss_status status) const {
        if (status != SS_OK && status != SS_ABSENT) fail(ss_last_error());
        return status == SS_OK;
    }

    std::string_view bytes(ss_status (*find)(ss_node, ss_span*)) const {
        ss_span found{};
        note(find(raw_, &found));
        return detail::text_of(found);
    }

    std::vector<Node> all(ss_status (*find)(ss_node, std::size_t, ss_node*)) const {
        std::vector<Node> nodes;
        for (ss_node next{}; note(find(raw_, nodes.size(), &next));) nodes.emplace_back(next);
        return nodes;
    }

    ss_node raw_;
};

/// The match that a scenario is building while its keys are read.
class PlanDraft {
public:
    PlanDraft(ss_plan_draft* raw, Node value) : raw_(raw), value_(value) {}
    PlanDraft(const PlanDraft&) = delete;
    PlanDraft& operator=(const PlanDraft&) = delete;
    ss_plan_draft* handle() const { return raw_; }

    /// Players are numbered from 1 up to this.
    Player player_count() const { return ss_plan_draft_player_count(raw_); }
    /// Gives the rows of a part of the set-up, such as a `std::vector`, in place of any earlier
    /// ones.
    template <class Rows, class T = typename Rows::value_type>
    void set_part(const Rows& rows) {
        const ss_type* type = detail::type_as<T, detail::Role::setup_part>();
        value_.note(ss_plan_draft_set_part(raw_, type, std::data(rows), std::size(rows)));
    }
    /// Schedules a command. The table `entry` supplies the `player`, the `tick` and optionally a
    /// `group`, whose units become the command's actors.
    template <class C>
    void command(Node entry, const C& payload) {
        const ss_type* type = detail::type_as<C, detail::Role::command>();
        value_.note(ss_plan_draft_command(raw_, entry.to_c(), type, &payload));
    }

private:
    ss_plan_draft* raw_;
    Node value_;
};

namespace detail {

// An exception refuses the scenario, since it must not unwind into the library.
template <class Body>
void contain_key([[maybe_unused]] Node value, const Body& body) noexcept {
#if SAMESTEP_HAS_EXCEPTIONS_
    try {
        body();
    } catch (const std::exception& error) {
        value.fail(std::string("threw: ") + error.what());
    } catch (...) {
        value.fail("threw an exception");
    }
#else
    body();
#endif
}

}  // namespace detail

/// Adds a top-level key to this game's scenarios. `json_schema` describes its value, for editors.
/// Keys are read in the order of their names, after the library's.
///
/// `read(ss::Node, ss::PlanDraft&)` runs for each match, to add to its set-up or its commands.
/// `read(ss::Node, ss::Builder&)` runs before the game is frozen, to give it settings or content.
/// One object may have both.
template <class Read>
void add_scenario_key(Builder& game, const char* name, const char* json_schema, Read read) {
    constexpr bool configures = std::is_invocable_v<const Read&, Node, Builder&>;
    constexpr bool plans = std::is_invocable_v<const Read&, Node, PlanDraft&>;
    static_assert(configures || plans,
                  "a key's reader takes `ss::Node` and then `ss::PlanDraft&` or `ss::Builder&`");
    void (*configure)(void*, ss_node, ss_builder*) = nullptr;
    void (*plan)(void*, ss_node, ss_plan_draft*) = nullptr;
    if constexpr (configures) {
        configure = [](void* data, ss_node raw, ss_builder* lent) {
            const Node value(raw);
            Builder builder(lent);
            detail::contain_key(value, [&] { (*static_cast<const Read*>(data))(value, builder); });
        };
    }
    if constexpr (plans) {
        plan = [](void* data, ss_node raw, ss_plan_draft* lent) {
            const Node value(raw);
            PlanDraft draft(lent, value);
            detail::contain_key(value, [&] { (*static_cast<const Read*>(data))(value, draft); });
        };
    }
    const ss_user user = detail::own_new<Read>(std::move(read));
    ss_builder_scenario_key(game.handle(), name, json_schema, configure, plan, &user);
}

/// Adds a key whose `[NAME.row]` is short for `[content.TABLE.row]`, where the table is of `T`.
template <class T>
void add_scenario_table(Builder& game, const char* name) {
    ss_builder_scenario_table(game.handle(), name, detail::type_as<T, detail::Role::table>()->id);
}

}  // namespace ss

#ifdef _MSC_VER
#pragma warning(pop)
#endif
