#pragma once

#include "UObject/Class.h"

class IInterface_CollisionDataProvider;

class ENGINE_API UObject {
public:
    UObject() = default;
    UObject(const UObject&) = delete;
    virtual ~UObject() = default;
    static UClass* StaticClass() { return StandIn::EngineClass("UObject", nullptr); }
    virtual UClass* GetClass() const { return StaticClass(); }
    virtual UWorld* GetWorld() const { return StandInOuter ? StandInOuter->GetWorld() : nullptr; }
    UObject* GetOuter() const { return StandInOuter; }
    /** The only interface that is ever cast to. */
    virtual IInterface_CollisionDataProvider* StandInInterface() { return nullptr; }
    FString GetName() const { return TEXT("Object"); }
    template <class T>
    T* CreateDefaultSubobject(const FName& /*Name*/);
    bool Modify() { return bStandInIsModified = true; }

    UObject* StandInOuter = nullptr;
    bool bStandInIsDestroyed = false, bStandInIsModified = false;
};

namespace StandIn {
/** Objects live until the program ends. */
ENGINE_API UObject* Construct(const UClass* Class, UObject* Outer);
ENGINE_API UObject* Keep(UObject* Object, UObject* Outer);
}  // namespace StandIn

template <class T>
T* NewObject(UObject* Outer = nullptr) {
    return static_cast<T*>(StandIn::Keep(new T, Outer));
}

template <class T>
T* UObject::CreateDefaultSubobject(const FName&) {
    return NewObject<T>(this);
}

template <class T>
T* LoadObject(UObject* Outer, const TCHAR* /*Name*/) {
    return NewObject<T>(Outer);
}

template <class T>
T* Cast(UObject* Object) {
    if constexpr (std::is_same_v<T, IInterface_CollisionDataProvider>) {
        return Object ? Object->StandInInterface() : nullptr;
    } else {
        return Object && Object->GetClass()->IsChildOf(T::StaticClass()) ? static_cast<T*>(Object)
                                                                         : nullptr;
    }
}

template <class T>
T* GetMutableDefault() {
    return static_cast<T*>(T::StaticClass()->GetDefaultObject());
}

template <class T>
const T* GetDefault() {
    return GetMutableDefault<T>();
}

template <class T>
class TObjectPtr {
public:
    TObjectPtr(T* InObject = nullptr) : Object(InObject) {}
    T* Get() const { return Object; }
    operator T*() const { return Object; }
    T* operator->() const { return Object; }
    T& operator*() const { return *Object; }

private:
    T* Object;
};
