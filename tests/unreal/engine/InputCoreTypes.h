#pragma once

struct FKey {};

struct EKeys {
    static constexpr FKey LeftMouseButton{};
};
