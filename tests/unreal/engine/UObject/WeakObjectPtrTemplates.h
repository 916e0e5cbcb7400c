#pragma once

#include "UObject/Object.h"

template <class T>
class TWeakObjectPtr {
public:
    TWeakObjectPtr(T* InObject = nullptr) : Object(InObject) {}
    bool IsValid() const { return Object && !Object->bStandInIsDestroyed; }
    T* Get() const { return IsValid() ? Object : nullptr; }
    T* operator->() const { return EXPECT(IsValid()), Object; }

private:
    T* Object;
};
