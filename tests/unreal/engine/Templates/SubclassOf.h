#pragma once

#include "UObject/Object.h"

template <class T>
class TSubclassOf {
public:
    TSubclassOf(UClass* InClass = nullptr) : Class(InClass) {}
    UClass* Get() const { return Class; }

private:
    UClass* Class;
};
