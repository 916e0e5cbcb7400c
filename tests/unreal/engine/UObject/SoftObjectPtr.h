#pragma once

#include "UObject/Object.h"

/** A destroyed object stands for an asset that cannot be loaded. */
template <class T>
class TSoftObjectPtr {
public:
    TSoftObjectPtr(T* InObject = nullptr) : Object(InObject) {}
    bool IsNull() const { return !Object; }
    T* LoadSynchronous() const { return Object && !Object->bStandInIsDestroyed ? Object : nullptr; }
    FString ToString() const { return Object ? TEXT("/Game/Asset") : TEXT(""); }

private:
    T* Object;
};

template <class T>
class TSoftClassPtr {
public:
    TSoftClassPtr(UClass* InClass = nullptr) : Class(InClass) {}
    UClass* LoadSynchronous() const { return Class; }
    FString ToString() const { return Class ? TEXT("/Script/Class") : TEXT(""); }

private:
    UClass* Class;
};
