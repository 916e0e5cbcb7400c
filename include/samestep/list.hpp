// Editing a list.
#pragma once

#include <cstddef>
#include <cstdint>

#include "view.hpp"

namespace ss {

/// A list opened for editing, valid until the system returns. An index past the end means the end.
/// The list of an absent entity stays empty.
///
/// Changing its length invalidates pointers to its elements and other views of this one list.
template <class T>
class List {
public:
    T* data() const { return items_.data(); }
    std::size_t size() const { return items_.size(); }
    bool empty() const { return items_.empty(); }
    T* begin() const { return items_.begin(); }
    T* end() const { return items_.end(); }
    /// The index must be below `size()`.
    T& operator[](std::size_t index) const { return items_[index]; }
    /// The element at `index`, or null past the end.
    T* get(std::size_t index) const { return items_.get(index); }

    /// Replaces `count` elements from `index` on.
    void splice(std::size_t index, std::size_t count, Span<const T> elements) {
        ss_list result{items_.data(), items_.size()};
        const ss_splice change{index, count, elements.data(), elements.size()};
        const ss_type* type = detail::type_as<T, detail::Role::list>();
        detail::worked(view_, tick_
                                  ? ss_tick_edit_list(tick_, subject_.to_c(), type, change, &result)
                                  : ss_step_edit_list(step_, type, change, &result));
        items_ = Span<T>(static_cast<T*>(result.data), result.count);
    }
    /// Adds an element at the end.
    void push(const T& element) { insert(SIZE_MAX, element); }
    /// Adds an element before the one at `index`.
    void insert(std::size_t index, const T& element) {
        splice(index, 0, Span<const T>(&element, 1));
    }
    /// Removes the element at `index`, keeping the order of the others.
    void remove(std::size_t index) { splice(index, 1, {}); }
    /// Keeps only the first `count` elements.
    void truncate(std::size_t count) { splice(count, SIZE_MAX, {}); }
    void clear() { truncate(0); }
    /// Keeps only the elements for which `keep` is true, in their order.
    template <class Keep>
    void retain(Keep keep) {
        std::size_t kept = 0;
        for (const T& element : items_) {
            if (keep(element)) items_[kept++] = element;
        }
        truncate(kept);
    }

private:
    friend class Step;
    friend class Tick;

    List(ss_tick* tick, Subject subject)
        : view_(ss_tick_view(tick)), tick_(tick), subject_(subject) {
        splice(0, 0, {});
    }
    explicit List(ss_step step) : view_(step.batch->view), step_(step) { splice(0, 0, {}); }

    View view_;
    ss_tick* tick_ = nullptr;
    Subject subject_;
    ss_step step_{};
    Span<T> items_;
};

}  // namespace ss
