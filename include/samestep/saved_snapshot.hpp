// Snapshots as bytes and files.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "result.hpp"
#include "span.hpp"

namespace ss {
namespace detail {

// Frees `bytes`.
template <class Container>
Container take_bytes(ss_bytes* bytes) {
    const Owned<ss_bytes, ss_bytes_free> owned(bytes);
    ss_span raw{};
    ss_bytes_span(bytes, &raw);
    const auto span = Span<const typename Container::value_type>::from_c(raw);
    return Container(span.begin(), span.end());
}

}  // namespace detail

/// A snapshot that describes itself, for files and for peers. Any thread may use it.
/// `Simulation::save` makes one, and `Simulation::load` takes one.
class SavedSnapshot {
public:
    /// Reads and validates a snapshot from bytes, which may be untrusted.
    [[nodiscard]] static Result<SavedSnapshot> from_bytes(Span<const std::uint8_t> bytes) {
        return detail::create<SavedSnapshot, ss_saved_snapshot>(ss_saved_snapshot_from_bytes,
                                                                bytes.data(), bytes.size());
    }
    /// `from_bytes` for a file. One that cannot be read gives `SS_IO`.
    [[nodiscard]] static Result<SavedSnapshot> read_file(const char* path) {
        return detail::create<SavedSnapshot, ss_saved_snapshot>(ss_saved_snapshot_read_file, path);
    }
    /// Takes ownership.
    explicit SavedSnapshot(ss_saved_snapshot* raw) : raw_(raw) {}
    const ss_saved_snapshot* handle() const { return raw_.get(); }

    /// Compressed and checksummed. Equal states give equal bytes, on every machine.
    std::vector<std::uint8_t> to_bytes() const {
        ss_bytes* bytes = nullptr;
        ss_saved_snapshot_to_bytes(handle(), &bytes);
        return detail::take_bytes<std::vector<std::uint8_t>>(bytes);
    }
    /// Writes the file atomically, even if the process or the machine dies meanwhile.
    [[nodiscard]] Result<> write_file(const char* path) const {
        return detail::result_of(ss_saved_snapshot_write_file(handle(), path));
    }

    /// The tick after which it was taken.
    std::uint32_t tick() const { return ss_saved_snapshot_tick(handle()); }
    /// The manifest of the game that saved it, for `Builder::adopt`.
    std::string_view manifest() const {
        ss_span bytes{};
        ss_saved_snapshot_manifest(handle(), &bytes);
        return detail::text_of(bytes);
    }

private:
    detail::Owned<ss_saved_snapshot, ss_saved_snapshot_free> raw_;
};

}  // namespace ss
