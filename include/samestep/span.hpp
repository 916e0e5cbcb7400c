// A borrowed array, since C++17 has no std::span.
#pragma once

#include <cstddef>
#include <initializer_list>
#include <iterator>
#include <string_view>
#include <type_traits>

#include "../samestep.h"

namespace ss {

/// Borrows consecutive values, which must outlive it.
template <class T>
class Span {
public:
    constexpr Span() = default;
    constexpr Span(T* first, std::size_t count) : data_(first), size_(count) {}
    /// From an array, a `std::vector` or the like.
    template <class Items, class = std::enable_if_t<std::is_convertible_v<
                               decltype(std::data(std::declval<Items&>())), T*>>>
    constexpr Span(Items&& items)  // NOLINT(bugprone-forwarding-reference-overload)
        : data_(std::data(items)), size_(std::size(items)) {}
    /// For an argument such as `{unit}`, which lives until the call returns.
    constexpr Span(const std::initializer_list<std::remove_const_t<T>>& items)
        : Span(std::data(items), items.size()) {}

    static Span from_c(ss_span raw) { return Span(static_cast<T*>(raw.data), raw.count); }

    constexpr T* data() const { return data_; }
    constexpr std::size_t size() const { return size_; }
    constexpr bool empty() const { return size_ == 0; }
    constexpr T* begin() const { return data_; }
    constexpr T* end() const { return data_ + size_; }
    /// The index must be below `size()`.
    constexpr T& operator[](std::size_t index) const { return data_[index]; }
    /// The element at `index`, or null past the end.
    constexpr T* get(std::size_t index) const { return index < size_ ? data_ + index : nullptr; }

private:
    T* data_ = nullptr;
    std::size_t size_ = 0;
};

namespace detail {

inline std::string_view text_of(ss_span bytes) {
    return {static_cast<const char*>(bytes.data), bytes.count};
}

}  // namespace detail
}  // namespace ss
