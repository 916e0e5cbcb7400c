#include "catalogue.hpp"

#include <cstring>

#include "text.hpp"

namespace ss::unreal {

Catalogue::Catalogue(const Definition& game) : game_(game) {
    for (const TypeInfo& type : types_of(game)) types_.emplace(key_of(type.id()), type);
}

const TypeInfo* Catalogue::find(std::uint64_t key) const {
    const auto found = types_.find(key);
    return found == types_.end() ? nullptr : &found->second;
}

Result<TypeInfo> Catalogue::named(const std::string& id) const {
    if (const TypeInfo* type = find(key_of(id))) return *type;
    std::vector<std::string> ids;
    ids.reserve(types_.size());
    for (const auto& entry : types_) ids.emplace_back(entry.second.id());
    return Error{SS_UNREGISTERED, "the game has no type `" + id + "`" + suggestion(id, ids)};
}

const TypeInfo* Catalogue::seat_type() const {
    for (const auto& entry : types_) {
        if (entry.second.kind() == "seat" && entry.second.size() != 0) return &entry.second;
    }
    return nullptr;
}

Result<> Catalogue::require_row(const std::string& table, const std::string& name) const {
    std::vector<std::string> names;
    for (const ManifestEntry& entry : game_.entries()) {
        const std::size_t dot = entry.id.rfind('.');
        if (entry.kind != "content" || !entry.field.empty() || entry.id.substr(0, dot) != table)
            continue;
        if (names.emplace_back(entry.id.substr(dot + 1)) == name) return std::monostate{};
    }
    return Error{SS_ABSENT, "`" + table + "` has no row `" + name + "`" + suggestion(name, names)};
}

Result<Value> encode(const TypeInfo& type, const Fields& fields) {
    std::vector<std::uint64_t> words(type.size() / 8 + 1);
    if (type.size() != 0) std::memcpy(words.data(), type.initial(), type.size());
    for (auto [path, text] : fields) {
        // Unreal's names ignore case, and it spells a bool "True".
        const std::string wanted = lower_cased(trimmed(path));
        for (const ss_scalar& scalar : type.scalars()) {
            if (lower_cased(scalar.path) != wanted) continue;
            path = scalar.path;
            if (scalar.kind == SS_SCALAR_BOOL) text = lower_cased(text);
        }
        const Result<> parsed = type.parse(path.c_str(), text.c_str(), words.data());
        if (!parsed) return parsed.error();
    }
    return Value{type, words};
}

Fields decode(const TypeInfo& type, const void* value) {
    Fields fields;
    for (const ss_scalar& scalar : type.scalars()) {
        const Result<std::string> text = type.format(value, scalar.path);
        fields.emplace_back(scalar.path, text ? *text : "");
    }
    return fields;
}

}  // namespace ss::unreal
