// A game's types, for code that was not compiled with them: editors, debuggers and bindings.
#pragma once

#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "definition.hpp"
#include "tick.hpp"

namespace ss {

/// A type as its game declared it. Whatever it returns stays valid while it lives.
class TypeInfo {
public:
    /// Describes the struct `T` without a game. Its `kind` is empty, and it cannot name rows of
    /// content.
    template <class T>
    static Result<TypeInfo> of() {
        const detail::FullType type{detail::Of<T>{}};
        ss_types* raw = nullptr;
        const ss_status status = ss_type_describe(type.get(), &raw);
        if (status != SS_OK) return detail::last_error(status);
        return list(raw).front();
    }

    /// The stable ID.
    std::string_view id() const { return info_->id; }
    /// "component", "list", "singleton", "player-singleton", "command", "event", "message",
    /// "setup-part", "seat", "input" or "table".
    std::string_view kind() const { return info_->kind; }
    /// The size of one value, in bytes; zero for a tag.
    std::size_t size() const { return info_->size; }
    /// Its members, in order.
    Span<const ss_field> fields() const { return {info_->fields, info_->field_count}; }
    /// Its fields with nested structs and arrays flattened, and with the names of enums' values.
    Span<const ss_scalar> scalars() const { return {info_->scalars, info_->scalar_count}; }
    /// The default value.
    const void* initial() const { return info_->initial; }

    /// An entity's component of this type, or null.
    const void* get(const View& view, Entity entity) const {
        const void* value = nullptr;
        detail::worked(view, ss_view_get(view.to_c(), entity.to_c(), to_c(), &value));
        return value;
    }
    /// The same, for writing.
    void* get(Tick& tick, Entity entity) const {
        void* value = nullptr;
        detail::worked(tick, ss_tick_get(tick.handle(), entity.to_c(), to_c(), &value));
        return value;
    }

    /// Formats the field at a path such as "weapon.range", or the whole value, as exact text.
    Result<std::string> format(const void* value, const char* path = "") const {
        std::string text;
        std::size_t length = 0;
        ss_status status = ss_types_format(types_.get(), to_c(), value, path, nullptr, 0, &length);
        if (status == SS_OK) {
            text.resize(length);
            status = ss_types_format(types_.get(), to_c(), value, path, text.data(), length + 1,
                                     nullptr);
        }
        if (status != SS_OK) return detail::last_error(status);
        return text;
    }
    /// Sets one scalar of a value from text such as `format` gives. On failure the value is
    /// unchanged.
    [[nodiscard]] Result<> parse(const char* path, const char* text, void* value) const {
        return detail::result_of(ss_types_parse(types_.get(), to_c(), path, text, value));
    }

    /// The handle to pass to the C interface, such as `ss_view_list` or `ss_sim_submit`.
    const ss_type* to_c() const { return info_->type; }

private:
    friend std::vector<TypeInfo> types_of(const Definition& game);

    TypeInfo(std::shared_ptr<const ss_types> types, const ss_type_info* info)
        : types_(std::move(types)), info_(info) {}

    // Takes ownership.
    static std::vector<TypeInfo> list(ss_types* raw) {
        const std::shared_ptr<const ss_types> owned(raw, ss_types_free);
        ss_span infos{};
        ss_types_all(raw, &infos);
        std::vector<TypeInfo> all;
        for (const ss_type_info& info : Span<const ss_type_info>::from_c(infos)) {
            all.push_back(TypeInfo(owned, &info));
        }
        return all;
    }

    std::shared_ptr<const ss_types> types_;
    const ss_type_info* info_;
};

/// Every type of a game, including its modules' private ones. They are grouped by kind, and sorted
/// by ID within each group. A type that has several kinds is listed once for each.
inline std::vector<TypeInfo> types_of(const Definition& game) {
    ss_types* raw = nullptr;
    ss_definition_types(game.handle(), &raw);
    return TypeInfo::list(raw);
}

}  // namespace ss
