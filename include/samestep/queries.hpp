// The results of a view's queries.
#pragma once

#include <cstddef>
#include <string_view>
#include <vector>

#include "detail/describe.hpp"
#include "span.hpp"

namespace ss {

/// An entity that a spatial query found.
struct Neighbor {
    Entity entity;
    /// Where it stood when the tick began, or where it was put if it is newer than that.
    Vector2 position;
};
static_assert(sizeof(Neighbor) == sizeof(ss_neighbor));

/// What a spatial query found, in ascending order. Up to 32 need no allocation.
class Neighbors {
public:
    const Neighbor* begin() const { return many_.empty() ? few_ : many_.data(); }
    const Neighbor* end() const { return begin() + size_; }
    std::size_t size() const { return size_; }
    bool empty() const { return size_ == 0; }
    const Neighbor& operator[](std::size_t index) const { return begin()[index]; }

private:
    friend class View;

    template <class Find>
    ss_status fill(const Find& find) {
        const ss_status status =
            find(reinterpret_cast<ss_neighbor*>(few_), std::size(few_), &size_);
        if (size_ <= std::size(few_)) return status;
        many_.resize(size_);
        return find(reinterpret_cast<ss_neighbor*>(many_.data()), many_.size(), &size_);
    }

    Neighbor few_[32];
    std::vector<Neighbor> many_;
    std::size_t size_ = 0;
};

/// An event of this tick. `->` reaches its fields.
template <class E>
struct Emitted {
    Subject subject;
    E value;

    const E* operator->() const { return &value; }
};

/// A row of a content table. `->` reaches its fields.
template <class T>
struct Row {
    std::string_view name;
    Ref<T> ref;
    const T* value = nullptr;

    const T* operator->() const { return value; }
};

namespace detail {

// A range whose items are fetched one by one, until `fetch(position, item)` returns false. It holds
// no pointer into the library, so the loop's body may add to what it is reading.
template <class Item, class Fetch>
class Sequence {
public:
    struct End {};

    class Iterator {
    public:
        explicit Iterator(const Fetch& fetch) : fetch_(fetch) { ++*this; }
        const Item& operator*() const { return item_; }
        bool operator!=(End) const { return has_item_; }
        Iterator& operator++() {
            has_item_ = fetch_(position_, item_);
            return *this;
        }

    private:
        Fetch fetch_;
        Item item_{};
        std::size_t position_ = 0;
        bool has_item_ = false;
    };

    explicit Sequence(Fetch fetch) : fetch_(fetch) {}
    Iterator begin() const { return Iterator(fetch_); }
    End end() const { return {}; }

private:
    Fetch fetch_;
};

template <class Item, class Fetch>
Sequence<Item, Fetch> sequence(Fetch fetch) {
    return Sequence<Item, Fetch>(fetch);
}

template <class T>
inline constexpr std::uint32_t setting_kind =
    std::is_same_v<T, Fixed>              ? SS_SETTING_FIXED
    : std::is_same_v<T, bool>             ? SS_SETTING_BOOL
    : std::is_same_v<T, std::string_view> ? SS_SETTING_TEXT
                                          : SS_SETTING_INTEGER;

template <class T>
T setting_as(const ss_setting_value& value) {
    if (value.kind != setting_kind<T>) return T{};
    if constexpr (std::is_same_v<T, Fixed>) {
        return Fixed::from_raw(value.number);
    } else if constexpr (std::is_same_v<T, std::string_view>) {
        return text_of(value.text);
    } else {
        return static_cast<T>(value.number);
    }
}

}  // namespace detail
}  // namespace ss
