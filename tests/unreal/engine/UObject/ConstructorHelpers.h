#pragma once

#include "UObject/Object.h"

struct ConstructorHelpers {
    template <class T>
    struct FObjectFinder {
        explicit FObjectFinder(const TCHAR* Name) : Object(LoadObject<T>(nullptr, Name)) {}
        T* Object;
    };
};
