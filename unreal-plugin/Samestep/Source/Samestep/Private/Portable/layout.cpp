#include "layout.hpp"

#include "text.hpp"

namespace ss::unreal {
namespace {

constexpr std::pair<std::string_view, std::string_view> shorthands[] = {
    {"vector2", "{x: fixed, y: fixed}"},
    {"vector", "{x: fixed, y: fixed, z: fixed}"},
    {"quaternion", "{x: fixed, y: fixed, z: fixed, w: fixed}"},
    {"transform", "{position: vector, rotation: quaternion, scale: vector}"},
    {"random", "{state: u64, increment: u64, draws: u64}"},
};

void align_end(Layout& layout, std::size_t alignment) {
    layout.size = (layout.size + alignment - 1) / alignment * alignment;
}

void append_member(Layout& whole, const std::string& name, const Layout& member) {
    align_end(whole, member.alignment);
    for (Leaf leaf : member.leaves) {
        const bool needs_dot = !leaf.path.empty() && leaf.path[0] != '[';
        leaf.path.insert(0, needs_dot ? name + "." : name);
        leaf.offset += whole.size;
        whole.leaves.push_back(std::move(leaf));
    }
    whole.size += member.size;
    if (member.alignment > whole.alignment) whole.alignment = member.alignment;
}

class TypeReader {
public:
    explicit TypeReader(std::string_view spelling) : rest_(spelling) {}

    std::optional<Layout> type() {
        if (skip("{")) return structure();
        if (skip("[")) return array();
        const std::string name = word();
        for (const auto& [shorthand, spelling] : shorthands) {
            if (name == shorthand) return parse_layout(spelling);
        }
        Leaf leaf;
        if (!scalar(name, leaf)) return std::nullopt;
        return Layout{leaf.size, leaf.kind == Leaf::Kind::handle ? 4 : leaf.size, {leaf}};
    }

private:
    std::optional<Layout> structure() {
        Layout whole;
        for (; !skip("}"); skip(", ")) {
            const std::string name = word();
            const std::optional<Layout> member = skip(": ") ? type() : std::nullopt;
            if (!member) return std::nullopt;
            append_member(whole, name, *member);
        }
        align_end(whole, whole.alignment);
        return whole;
    }

    std::optional<Layout> array() {
        const std::optional<Layout> element = type();
        const auto count = skip("; ") ? parse_integer<std::uint32_t>(word()) : std::nullopt;
        if (!element || !count || !skip("]")) return std::nullopt;
        Layout whole;
        for (std::uint32_t index = 0; index != *count; ++index) {
            append_member(whole, "[" + std::to_string(index) + "]", *element);
        }
        return whole;
    }

    bool scalar(const std::string& name, Leaf& leaf) {
        if (name == "enum") return skip(" ") && integer(word(), leaf) && variants(leaf);
        if (name == "content") {
            leaf.kind = Leaf::Kind::content;
            leaf.table = skip("(") ? word() : "";
            return skip(")");
        }
        if (name == "bool") {
            leaf.kind = Leaf::Kind::boolean;
            leaf.size = 1;
        }
        if (name == "fixed") leaf.kind = Leaf::Kind::fixed;
        if (name == "handle") leaf.kind = Leaf::Kind::handle;
        return leaf.kind != Leaf::Kind::integer || integer(name, leaf);
    }

    static bool integer(const std::string& name, Leaf& leaf) {
        for (const std::size_t bits : {8U, 16U, 32U, 64U}) {
            leaf.size = bits / 8;
            leaf.is_signed = name == "i" + std::to_string(bits);
            if (leaf.is_signed || name == "u" + std::to_string(bits)) return true;
        }
        return false;
    }

    bool variants(Leaf& leaf) {
        if (!skip("(")) return false;
        for (; !skip(")"); skip(", ")) {
            const std::string name = word();
            const auto value = skip("=") ? parse_integer<std::int64_t>(word()) : std::nullopt;
            if (!value) return false;
            leaf.variants.emplace_back(name, *value);
        }
        return true;
    }

    bool skip(std::string_view token) {
        if (rest_.substr(0, token.size()) != token) return false;
        rest_.remove_prefix(token.size());
        return true;
    }

    std::string word() {
        const std::string_view found = rest_.substr(0, rest_.find_first_of(" ,:;=(){}[]"));
        rest_.remove_prefix(found.size());
        return std::string(found);
    }

    std::string_view rest_;
};

}  // namespace

std::optional<Layout> parse_layout(std::string_view spelling) {
    return TypeReader(spelling).type();
}

}  // namespace ss::unreal
