// Errors as values, since engines build without exceptions.
#pragma once

#include <cstdio>
#include <cstdlib>
#include <memory>
#include <optional>
#include <string>
#include <type_traits>
#include <utility>
#include <variant>

#include "../samestep.h"

namespace ss {

/// Why a call failed.
struct Error {
    /// The kind of failure, for code to act on.
    ss_status status = SS_OK;
    /// The cause, for a person to read.
    std::string message;
};

/// Either a value or an error. `Result<>` is for calls that return no value.
template <class T = std::monostate>
class Result {
public:
    Result(T held) : value_(std::move(held)) {}
    Result(Error failure) : error_(std::move(failure)) {}

    /// Whether the call worked.
    bool has_value() const { return value_.has_value(); }
    /// The same as `has_value`. It is not available for `Result<bool>`, where it could be mistaken
    /// for the value.
    explicit operator bool() const {
        static_assert(!std::is_same_v<T, bool>, "test a Result<bool> with value() or has_value()");
        return has_value();
    }
    /// Empty if the call worked.
    const Error& error() const { return error_; }

    /// The value. If there is none, it prints the error and aborts.
    T& value() & { return require(), *value_; }
    const T& value() const& { return require(), *value_; }
    T value() && { return require(), std::move(*value_); }

    T& operator*() & { return value(); }
    const T& operator*() const& { return value(); }
    T operator*() && { return std::move(*this).value(); }
    T* operator->() { return &value(); }
    const T* operator->() const { return &value(); }

private:
    void require() const {
        if (value_) return;
        std::fprintf(stderr, "samestep: %s\n", error_.message.c_str());
        std::abort();
    }

    std::optional<T> value_;
    Error error_;
};

namespace detail {

inline Error last_error(ss_status status) { return {status, ss_last_error()}; }

inline Result<> result_of(ss_status status) {
    if (status != SS_OK) return last_error(status);
    return std::monostate{};
}

// Calls a function whose last argument gets a new `Raw`, and gives that to an `Owner`.
template <class Owner, class Raw, class Function, class... Arguments>
Result<Owner> create(Function function, Arguments... arguments) {
    Raw* raw = nullptr;
    const ss_status status = function(arguments..., &raw);
    if (status != SS_OK) return last_error(status);
    return Owner(raw);
}

template <auto Free>
struct Deleter {
    template <class T>
    void operator()(T* object) const {
        Free(object);
    }
};

// Owns an object of the C interface.
template <class T, auto Free>
using Owned = std::unique_ptr<T, Deleter<Free>>;

}  // namespace detail
}  // namespace ss
