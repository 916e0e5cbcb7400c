// What the tools archive holds of a C++ game.
#pragma once

#include <cstdint>

struct ss_builder;

namespace ss::tools::detail {

// A call with its type erased, so that the archive needs none of the game's headers.
class Game {
public:
    using Define = const char* (*)(const void* closure, ss_builder* builder);

    Game(Define call, const void* closure, std::uint32_t header_version)
        : abi_version_(header_version), call_(call), closure_(closure) {}

    std::uint32_t abi_version() const { return abi_version_; }
    // Null, or why the game could not be declared.
    const char* define(ss_builder* builder) const { return call_(closure_, builder); }

private:
    std::uint32_t abi_version_;
    Define call_;
    const void* closure_;
};

}  // namespace ss::tools::detail
