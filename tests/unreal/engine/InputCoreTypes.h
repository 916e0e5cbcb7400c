#pragma once

struct FKey {
    bool operator<(FKey Other) const { return StandInNumber < Other.StandInNumber; }

    int StandInNumber;
};

struct EKeys {
    static constexpr FKey LeftMouseButton{0}, RightMouseButton{1}, LeftShift{2}, RightShift{3};
    static constexpr FKey W{4}, A{5}, S{6}, D{7};
};
