// Splitting a serial system's work among the world's worker threads.
#pragma once

#include "tick.hpp"

namespace ss {

/// Calls `work(const ss::View&, std::size_t part)` once for each part below `count`, on any threads
/// and in any order, and returns when all are done. Each call may read through its view, and write
/// to memory that is its own, such as one element of a vector. None may use `tick`.
template <class Work>
void for_each_part(Tick& tick, std::size_t count, Work work) {
    const auto call = [](void* data, ss_view view, std::size_t part) {
        detail::contain(view, [&] { (*static_cast<const Work*>(data))(View(view), part); });
    };
    detail::worked(tick, ss_tick_for_each_part(tick.handle(), count, call, &work));
}

}  // namespace ss
