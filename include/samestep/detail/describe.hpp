// What the macros in reflect.hpp record of a struct, and its form in the C interface.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <cstdio>
#include <string>
#include <string_view>
#include <type_traits>
#include <vector>

#include "../handles.hpp"
#include "../random.hpp"
#include "../shapes.hpp"
#include "../transform.hpp"
#include "digest.hpp"

namespace ss::detail {

// The roles that a game can declare have the values of their SS_ROLE_ constants.
enum class Role : std::uint32_t {
    component = SS_ROLE_COMPONENT,
    list = SS_ROLE_LIST,
    singleton = SS_ROLE_SINGLETON,
    player_singleton = SS_ROLE_PLAYER_SINGLETON,
    event = SS_ROLE_EVENT,
    input = SS_ROLE_INPUT,
    seat = SS_ROLE_SEAT,
    setup_part = SS_ROLE_SETUP_PART,
    table = SS_ROLE_TABLE,
    command = 1000,
    message,
    trigger_call,
    field,
};

// Lets argument-dependent lookup find `samestep_describe` in the namespace of `T`.
template <class T>
struct Of {};

template <class T>
struct Member {
    const char* name;
    std::size_t offset;
};

struct Variant {
    const char* name;
    std::int64_t value;
};

template <class T, class = void>
inline constexpr bool is_described = false;
template <class T>
inline constexpr bool is_described<T, std::void_t<decltype(samestep_describe(Of<T>{}))>> = true;

template <class T, class = void>
inline constexpr bool has_variants = false;
template <class T>
inline constexpr bool has_variants<T, std::void_t<decltype(samestep_variants(Of<T>{}))>> = true;

// Only an enum whose underlying type is stated can be list-initialised from an integer.
template <class T, class = void>
inline constexpr bool has_stated_size = false;
template <class T>
inline constexpr bool has_stated_size<T, std::void_t<decltype(T{std::underlying_type_t<T>{}})>> =
    true;

template <class T>
struct ArrayTraits {
    using Innermost = T;
    static constexpr std::size_t count = 0;
};
template <class T, std::size_t Count>
struct ArrayTraits<T[Count]> {
    using Element = T;
    using Innermost = typename ArrayTraits<T>::Innermost;
    static constexpr std::size_t count = Count;
};
template <class T, std::size_t Count>
struct ArrayTraits<std::array<T, Count>> : ArrayTraits<T[Count]> {};

template <class T>
using Innermost = typename ArrayTraits<T>::Innermost;

template <class T>
inline constexpr bool is_ref = false;
template <class T>
inline constexpr bool is_ref<Ref<T>> = true;

template <class T>
inline constexpr bool is_text_character = std::is_same_v<T, char> || std::is_same_v<T, wchar_t>;

// The name that the library knows one of its own types by, or null.
template <class T>
constexpr const char* built_in_name() {
    if (std::is_same_v<T, bool>) return "bool";
    if (std::is_same_v<T, Fixed>) return "fixed";
    if (std::is_same_v<T, Vector2>) return "vector2";
    if (std::is_same_v<T, Vector>) return "vector";
    if (std::is_same_v<T, Quaternion>) return "quaternion";
    if (std::is_same_v<T, Transform>) return "transform";
    if (std::is_same_v<T, Random>) return "random";
    if (std::is_same_v<T, Entity>) return "handle";
    if (std::is_same_v<T, Timer>) return "u64";
    return nullptr;
}

template <class T>
constexpr bool is_plain() {
    if constexpr (std::is_enum_v<T>) {
        return has_stated_size<T> && is_plain<std::underlying_type_t<T>>();
    } else if constexpr (std::is_integral_v<T>) {
        return !is_text_character<T> && sizeof(T) <= 8;
    } else {
        return built_in_name<T>() != nullptr || is_ref<T> || is_described<T>;
    }
}

// Why a type cannot be a field. Each field gets only the error message that fits it best.
enum class Flaw { none, floating, pointer, character, other };

template <class Field, class T = Innermost<Field>>
inline constexpr Flaw flaw_of = std::is_floating_point_v<T>                      ? Flaw::floating
                                : std::is_pointer_v<T> || std::is_reference_v<T> ? Flaw::pointer
                                : is_text_character<T>                           ? Flaw::character
                                : is_plain<T>() && !std::is_const_v<T>           ? Flaw::none
                                                                                 : Flaw::other;

template <class T>
std::string spell();
template <class T>
constexpr Digest digest();

// `std::to_string` has a table with a unique symbol, which would keep a plugin loaded.
inline std::string integer_text(std::int64_t number) {
    char text[24];
    static_cast<void>(std::snprintf(text, sizeof text, "%lld", static_cast<long long>(number)));
    return text;
}

template <class... Fields>
struct Description {
    Role role;
    const char* id;
    std::array<const char*, sizeof...(Fields)> names;
    std::array<std::size_t, sizeof...(Fields)> offsets;

    // Whether the offsets and `size` follow from the list alone, as they must on every compiler.
    constexpr bool accounts_for(std::size_t size) const {
        constexpr std::array<std::size_t, sizeof...(Fields)> sizes = {sizeof(Fields)...};
        constexpr std::array<std::size_t, sizeof...(Fields)> alignments = {
            alignment<Innermost<Fields>>()...};
        std::size_t end = 0, widest = 1;
        for (std::size_t field = 0; field != sizes.size(); ++field) {
            if (offsets[field] != round_up(end, alignments[field])) return false;
            end = offsets[field] + sizes[field];
            if (alignments[field] > widest) widest = alignments[field];
        }
        return size == round_up(end, widest);
    }

    static std::vector<std::string> spellings() { return {spell<Fields>()...}; }

    constexpr Digest field_digest() const {
        Digest all = Digest::word("struct");
        [[maybe_unused]] std::size_t field = 0;
        static_cast<void>(((all = all.field(names[field++], digest<Fields>())), ...));
        return all;
    }

private:
    template <class T>
    static constexpr std::size_t alignment() {
        if constexpr (std::is_scalar_v<T>) return sizeof(T);
        return alignof(T);
    }
    static constexpr std::size_t round_up(std::size_t size, std::size_t step) {
        return (size + step - 1) / step * step;
    }
};

template <class... Fields>
constexpr Description<Fields...> describe(Role role, const char* id, Member<Fields>... members) {
    return {role, id, {members.name...}, {members.offset...}};
}

// How many names follow the ID in the text of a macro's arguments.
constexpr std::size_t count_names(std::string_view arguments) {
    std::size_t commas = 0;
    for (const char symbol : arguments) commas += symbol == ',' ? 1 : 0;
    return commas;
}

template <class... Variants>
constexpr std::array<Variant, sizeof...(Variants)> variants(Variants... all) {
    return {all...};
}

constexpr auto samestep_describe(Of<Transform>) {
    return describe(Role::component, "sim.transform",
                    Member<Vector>{"position", offsetof(Transform, position)},
                    Member<Quaternion>{"rotation", offsetof(Transform, rotation)},
                    Member<Vector>{"scale", offsetof(Transform, scale)});
}

template <class Point>
constexpr auto samestep_describe(Of<AlignedBox<Point>>) {
    return describe(Role::field, "", Member<Point>{"low", offsetof(AlignedBox<Point>, low)},
                    Member<Point>{"high", offsetof(AlignedBox<Point>, high)});
}

constexpr auto samestep_describe(Of<Circle>) {
    return describe(Role::field, "", Member<Vector2>{"center", offsetof(Circle, center)},
                    Member<Fixed>{"radius", offsetof(Circle, radius)});
}

constexpr auto samestep_describe(Of<Segment>) {
    return describe(Role::field, "", Member<Vector2>{"start", offsetof(Segment, start)},
                    Member<Vector2>{"end", offsetof(Segment, end)});
}

template <class T>
constexpr auto description_of() {
    static_assert(is_described<T>,
                  "this type has no field list: put SAMESTEP_COMPONENT, SAMESTEP_COMMAND or one "
                  "of their kin after its definition, in the same namespace");
    if constexpr (is_described<T>) {
        return samestep_describe(Of<T>{});
    } else {
        return describe(Role::field, "");
    }
}

// An undescribed type passes, so that it causes only the error above.
template <class T, Role... Roles>
inline constexpr bool has_role = !is_described<T> || ((description_of<T>().role == Roles) || ...);

template <class T>
inline constexpr std::size_t stored_size = std::is_empty_v<T> ? 0 : sizeof(T);

// It takes a value, since Clang would not evaluate a `digest` named before that is defined.
template <class... Names>
constexpr Digest digest_of_struct(Digest scalar, Names... names) {
    Digest all = Digest::word("struct");
    static_cast<void>(((all = all.field(names, scalar)), ...));
    return all;
}

template <class T>
constexpr Digest digest() {
    if constexpr (ArrayTraits<T>::count > 0) {
        const Digest element = digest<typename ArrayTraits<T>::Element>();
        return Digest::word("array").then(element.value).then(ArrayTraits<T>::count);
    } else if constexpr (is_described<T>) {
        return description_of<T>().field_digest();
    } else if constexpr (std::is_same_v<T, Vector2>) {
        return digest_of_struct(Digest::word("fixed"), "x", "y");
    } else if constexpr (std::is_same_v<T, Vector>) {
        return digest_of_struct(Digest::word("fixed"), "x", "y", "z");
    } else if constexpr (std::is_same_v<T, Quaternion>) {
        return digest_of_struct(Digest::word("fixed"), "x", "y", "z", "w");
    } else if constexpr (std::is_same_v<T, Random>) {
        return digest_of_struct(Digest::word("u").then(8), "state", "increment", "draws");
    } else if constexpr (std::is_same_v<T, Timer>) {
        return Digest::word("u").then(8);
    } else if constexpr (built_in_name<T>() != nullptr) {
        return Digest::word(built_in_name<T>());
    } else if constexpr (std::is_enum_v<T>) {
        Digest all = digest<std::underlying_type_t<T>>();
        if constexpr (has_variants<T>) {
            for (const Variant& variant : samestep_variants(Of<T>{}))
                all = all.field(variant.name, {static_cast<std::uint64_t>(variant.value)});
        }
        return all;
    } else if constexpr (is_ref<T>) {
        return Digest::word("content");
    } else {
        return Digest::word(std::is_signed_v<T> ? "i" : "u").then(sizeof(T));
    }
}

template <class T>
SAMESTEP_LOCAL_ inline constexpr std::uint64_t digest_of = digest<T>().value;

// Enough to use a type once it is declared. The key comes from the ID, so every DLL agrees on it.
template <class T>
SAMESTEP_LOCAL_ inline constexpr ss_type type_of = {
    description_of<T>().id, key_of(description_of<T>().id),
    stored_size<T>,         nullptr,
    SS_FIELDS_BY_DIGEST,    &digest_of<T>};

// Static, so that its padding is zero.
template <class T>
SAMESTEP_LOCAL_ const T& initial_value() {
    static const T initial{};
    return initial;
}

template <class T, Role... Roles>
constexpr const ss_type* type_as() {
    constexpr bool is_input_for_command =
        ((Roles == Role::command) || ...) && is_described<T> && has_role<T, Role::input>;
    static_assert(!is_input_for_command,
                  "this type is a held input: give it with `hold`, not `submit`");
    static_assert(has_role<T, Roles...> || is_input_for_command,
                  "this type was described for another use: a component needs SAMESTEP_COMPONENT, "
                  "an event SAMESTEP_EVENT, a message SAMESTEP_MESSAGE, and so on");
    return &type_of<T>;
}

template <class T>
std::string id_of_table(Ref<T>) {
    return type_as<T, Role::table>()->id;
}

template <class T>
std::string spell() {
    std::string text;
    if constexpr (ArrayTraits<T>::count > 0) {
        return "[" + spell<typename ArrayTraits<T>::Element>() + "; " +
               integer_text(std::int64_t{ArrayTraits<T>::count}) + "]";
    } else if constexpr (built_in_name<T>() != nullptr) {
        return built_in_name<T>();
    } else if constexpr (std::is_integral_v<T>) {
        return (std::is_signed_v<T> ? "i" : "u") + integer_text(std::int64_t{sizeof(T) * 8});
    } else if constexpr (is_ref<T>) {
        return "content(" + id_of_table(T{}) + ")";
    } else if constexpr (has_variants<T>) {
        for (const Variant& variant : samestep_variants(Of<T>{})) {
            text.append(text.empty() ? "" : ", ").append(variant.name).append("=");
            text.append(integer_text(variant.value));
        }
        return "enum " + spell<std::underlying_type_t<T>>() + "(" + text + ")";
    } else if constexpr (std::is_enum_v<T>) {
        return spell<std::underlying_type_t<T>>();
    } else if constexpr (is_described<T>) {
        constexpr auto description = description_of<T>();
        const std::vector<std::string> spellings = description.spellings();
        for (std::size_t field = 0; field != spellings.size(); ++field) {
            text.append(text.empty() ? "" : ", ").append(description.names[field]).append(": ");
            text.append(spellings[field]);
        }
        return "{" + text + "}";
    } else {
        return text;  // The macro has already refused this field.
    }
}

// A type with its fields and default value, as the builder needs it.
class FullType {
public:
    template <class T>
    explicit FullType(Of<T>) : type_(type_of<T>), spellings_(description_of<T>().spellings()) {
        constexpr auto description = description_of<T>();
        for (std::size_t field = 0; field != spellings_.size(); ++field) {
            fields_.push_back(
                {description.names[field], spellings_[field].c_str(), description.offsets[field]});
        }
        type_.fields = fields_.data();
        type_.field_count = fields_.size();
        type_.initial = &initial_value<T>();
    }
    FullType(const FullType&) = delete;
    FullType& operator=(const FullType&) = delete;

    const ss_type* get() const { return &type_; }

private:
    ss_type type_;
    std::vector<std::string> spellings_;
    std::vector<ss_field> fields_;
};

}  // namespace ss::detail
