// Turns lambdas into C callbacks, and keeps exceptions out of the library.
#pragma once

#include <exception>
#include <string>
#include <type_traits>
#include <utility>

#include "describe.hpp"

#if defined(__cpp_exceptions) || defined(_CPPUNWIND)
#define SAMESTEP_HAS_EXCEPTIONS_ 1
#else
#define SAMESTEP_HAS_EXCEPTIONS_ 0
#endif

// MSVC assumes that C functions never throw, so it may warn that a `catch` is unreachable. Unreal
// treats that warning as an error.
#ifdef _MSC_VER
#pragma warning(push)
#pragma warning(disable : 4702)
#endif

namespace ss::detail {

template <class... Types>
struct TypeList {};

// The parameter types of a lambda, a function object or a function.
template <class Function, class = void>
struct Signature {
    static_assert(sizeof(Function) == 0, "name each parameter's type: `auto` cannot be read");
};
template <class Function>
struct Signature<Function, std::void_t<decltype(&Function::operator())>>
    : Signature<decltype(&Function::operator())> {};
template <class Return, class... Arguments>
struct Signature<Return (*)(Arguments...)> {
    using Parameters = TypeList<Arguments...>;
    static constexpr bool is_mutable = false;
};
template <class Return, class... Arguments>
struct Signature<Return (*)(Arguments...) noexcept> : Signature<Return (*)(Arguments...)> {};
template <class Return, class Class, bool NoExcept, class... Arguments>
struct Signature<Return (Class::*)(Arguments...) const noexcept(NoExcept)>
    : Signature<Return (*)(Arguments...)> {};
template <class Return, class Class, bool NoExcept, class... Arguments>
struct Signature<Return (Class::*)(Arguments...) noexcept(NoExcept)>
    : Signature<Return (*)(Arguments...)> {
    static constexpr bool is_mutable = true;
};

template <class Function>
using ParametersOf = typename Signature<std::decay_t<Function>>::Parameters;

template <class Parameter>
using Bare = std::remove_cv_t<std::remove_reference_t<Parameter>>;

template <class Parameter>
inline constexpr bool writes = !std::is_const_v<std::remove_reference_t<Parameter>>;

template <class Parameter>
constexpr const ss_type* component_type() {
    static_assert(std::is_lvalue_reference_v<Parameter>,
                  "take a component as `T&` or `const T&`: changes to a copy would be lost");
    return type_as<Bare<Parameter>, Role::component>();
}

// Row `row` of a column. All rows of a tag are the same byte.
template <class Parameter>
Bare<Parameter>& component_at(const void* column, std::size_t row) {
    using T = Bare<Parameter>;
    return static_cast<T*>(const_cast<void*>(column))[std::is_empty_v<T> ? 0 : row];
}

// Makes an object for the library to own.
template <class T, class... Arguments>
ss_user own_new(Arguments&&... arguments) {
    return {new T(std::forward<Arguments>(arguments)...),
            [](void* data) { delete static_cast<T*>(data); }};
}

template <class Function>
ss_user own_game_code(Function function) {
    static_assert(!Signature<Function>::is_mutable,
                  "game code cannot be `mutable`: what it remembered would be neither hashed nor "
                  "saved. Keep it in a component or a singleton");
    return own_new<Function>(std::move(function));
}

// Runs game code for the library. An exception is reported as a failure on the view, since it must
// not unwind into the library.
template <class Body>
void contain([[maybe_unused]] ss_view view, const Body& body) noexcept {
#if SAMESTEP_HAS_EXCEPTIONS_
    try {
        body();
    } catch (const std::exception& error) {
        ss_view_fail(view, (std::string("threw: ") + error.what()).c_str());
    } catch (...) {
        ss_view_fail(view, "threw an exception");
    }
#else
    body();
#endif
}

// Catches an exception from a loop's body, and rethrows it once the library has returned.
template <class Body>
class Relay {
public:
    explicit Relay(Body& body) : body_(body) {}

    // What `call` returns; false once anything has been thrown.
    template <class Call>
    static bool run(void* user, const Call& call) noexcept {
        Relay& relay = *static_cast<Relay*>(user);
#if SAMESTEP_HAS_EXCEPTIONS_
        try {
            return !relay.thrown_ && call(relay.body_);
        } catch (...) {
            relay.thrown_ = std::current_exception();
            return false;
        }
#else
        return call(relay.body_);
#endif
    }

    void finish() const {
#if SAMESTEP_HAS_EXCEPTIONS_
        if (thrown_) std::rethrow_exception(thrown_);
#endif
    }

private:
    Body& body_;
    std::exception_ptr thrown_;
};

// A loop whose body takes an entity and then components.
template <class Body, class Parameters = ParametersOf<Body>>
struct Loop;
template <class Body, class First, class... Components>
struct Loop<Body, TypeList<First, Components...>> {
    static_assert(std::is_same_v<Bare<First>, Entity>,
                  "a loop's body takes ss::Entity first, and then its components");

    static constexpr bool only_reads = (!writes<Components> && ...);
    static constexpr std::array<const ss_type*, sizeof...(Components)> types() {
        return {component_type<Components>()...};
    }

    static bool visit(void* relay, ss_entity entity, const void* const* components) {
        return Relay<Body>::run(relay, [&](Body& body) {
            call(body, Entity::from_c(entity), components,
                 std::index_sequence_for<Components...>{});
            return true;
        });
    }

private:
    template <std::size_t... Index>
    static void call(Body& body, Entity entity, [[maybe_unused]] const void* const* components,
                     std::index_sequence<Index...>) {
        body(entity, component_at<Components>(components[Index], 0)...);
    }
};

}  // namespace ss::detail

#ifdef _MSC_VER
#pragma warning(pop)
#endif
