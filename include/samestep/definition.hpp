// A frozen game, its manifest, and the comparison that decides who may join.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "drawing.hpp"
#include "queries.hpp"
#include "result.hpp"

namespace ss {

/// One thing that two sides disagree on.
struct Difference {
    /// "module", "setting", "content", "component", "system", "profile" and so on.
    std::string kind;
    /// The stable ID, down to the field.
    std::string id;
    /// The host's value and the joining side's; empty where that side lacks it.
    std::optional<std::string> a, b;
    /// A line for the joining player: "units.rifle.speed: host 4, you 4.5".
    std::string text;
};

/// One line of a manifest. Its text lives as long as the definition.
struct ManifestEntry {
    /// "module", "setting", "content", "component", "system" and so on.
    std::string_view kind;
    /// The stable ID. For content it is the table's, a dot, and the row's name.
    std::string_view id;
    /// The path of a scalar in a row of content; otherwise empty.
    std::string_view field;
    /// The revision, value, field list or place in the order.
    std::string_view value;
};

namespace detail {

// Frees `list`.
inline std::vector<Difference> take_differences(ss_differences* list) {
    const Owned<ss_differences, ss_differences_free> owned(list);
    const auto side = [](const char* value) {
        return value ? std::optional<std::string>(value) : std::nullopt;
    };
    std::vector<Difference> differences;
    for (ss_difference raw{}; ss_differences_get(list, differences.size(), &raw) == SS_OK;) {
        differences.push_back({raw.kind, raw.id, side(raw.a), side(raw.b), raw.text});
    }
    return differences;
}

}  // namespace detail

/// Lists every difference that stops the game with the manifest `joiner` from playing with `host`.
/// The list is empty if they are compatible. A local profile on either side counts as a difference.
/// Fails if either is not a valid manifest.
inline Result<std::vector<Difference>> compare_manifests(std::string_view host,
                                                         std::string_view joiner) {
    ss_differences* list = nullptr;
    const ss_status status =
        ss_manifest_compare(host.data(), host.size(), joiner.data(), joiner.size(), &list);
    if (status != SS_OK) return detail::last_error(status);
    return detail::take_differences(list);
}

/// A frozen game, from which any number of simulations can be made. Copies share it.
class Definition {
public:
    /// Takes ownership.
    explicit Definition(ss_definition* raw) : raw_(raw, ss_definition_free) {}
    /// Borrows `raw`, which must outlive the result and its copies.
    static Definition borrow(const ss_definition* raw) {
        Definition borrowed(nullptr);
        borrowed.raw_ = std::shared_ptr<const ss_definition>(borrowed.raw_, raw);
        return borrowed;
    }
    const ss_definition* handle() const { return raw_.get(); }

    /// The bytes to send to a peer, which are lines of text. They live as long as the definition.
    std::string_view manifest() const {
        ss_span bytes{};
        ss_definition_manifest(handle(), &bytes);
        return detail::text_of(bytes);
    }
    /// The manifest's lines, parsed.
    std::vector<ManifestEntry> entries() const {
        using detail::text_of;
        std::vector<ManifestEntry> all;
        for (ss_manifest_entry raw{}; ss_definition_entry(handle(), all.size(), &raw) == SS_OK;) {
            all.push_back(
                {text_of(raw.kind), text_of(raw.id), text_of(raw.field), text_of(raw.value)});
        }
        return all;
    }
    /// The manifest's BLAKE3 hash, as 64 hex digits.
    std::string fingerprint() const {
        ss_fingerprint hash{};
        ss_manifest_fingerprint(manifest().data(), manifest().size(), &hash);
        std::string hex;
        for (const std::uint8_t byte : hash.bytes) {
            for (const int digit : {byte >> 4, byte & 15}) hex += "0123456789abcdef"[digit];
        }
        return hex;
    }

    /// The IDs of its debug drawings, in ascending order. They live as long as the definition.
    std::vector<std::string_view> drawings() const { return detail::drawings_of(handle()); }

    /// The value of a setting; zero if the game has not declared it with this type.
    template <class T>
    T get(Setting<T> setting) const {
        return detail::setting_as<T>(setting_value(setting.key));
    }
    /// The same for a local setting.
    template <class T>
    T get(LocalSetting<T> setting) const {
        return detail::setting_as<T>(setting_value(setting.key));
    }

private:
    ss_setting_value setting_value(std::uint64_t key) const {
        ss_setting_value value{};
        ss_definition_setting(handle(), key, &value);
        return value;
    }

    std::shared_ptr<const ss_definition> raw_;
};

}  // namespace ss
