// A field list as one number, so that each use of a struct can be compared with its declaration.
#pragma once

#include <cstdint>
#include <string_view>

namespace ss::detail {

// A copy of the library's `Digest`. The two must give the same numbers.
struct Digest {
    std::uint64_t value = 1;

    constexpr Digest then(std::uint64_t next) const {
        return {((value << 23 | value >> 41) ^ next) * 0x9e3779b97f4a7c15};
    }
    static constexpr Digest word(std::string_view text) {
        Digest digest;
        for (const char letter : text) {
            const int lower = letter >= 'A' && letter <= 'Z' ? letter - 'A' + 'a' : letter;
            digest = digest.then(static_cast<unsigned char>(lower));
        }
        return digest;
    }
    constexpr Digest field(std::string_view name, Digest type) const {
        return then(word(name).value).then(type.value);
    }
};

}  // namespace ss::detail
