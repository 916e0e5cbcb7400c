#pragma once

#include "UObject/Object.h"

class ENGINE_API FProperty {
public:
    enum class EStandInKind { Other, Bool, Numeric, Enum, Str, Name, Struct, Array, Object };

    bool HasAnyPropertyFlags(uint64 Flags) const { return (StandInFlags & Flags) != 0; }
    FString GetAuthoredName() const { return StandInName.ToString(); }
    UClass* GetOwnerClass() const { return StandInOwner; }
    template <class T>
    const T* ContainerPtrToValuePtr(const void* Container, int32 ArrayIndex = 0) const {
        return static_cast<const char*>(Container) + StandInOffset +
               StandInSize * static_cast<size_t>(ArrayIndex);
    }

    int32 ArrayDim = 1;

    EStandInKind StandInKind = EStandInKind::Other;
    FName StandInName;
    uint64 StandInFlags = 0;
    size_t StandInOffset = 0, StandInSize = 0;
    UClass* StandInOwner = nullptr;
};

template <FProperty::EStandInKind Kind>
struct TStandInProperty : FProperty {
    static constexpr EStandInKind StandInCastKind = Kind;
    TStandInProperty() { StandInKind = Kind; }
};

template <class T>
const T* CastField(const FProperty* Property) {
    return Property->StandInKind == T::StandInCastKind ? static_cast<const T*>(Property) : nullptr;
}

template <FProperty::EStandInKind Kind, class T>
struct TStandInValueProperty : TStandInProperty<Kind> {
    const T& GetPropertyValue(const void* Value) const { return *static_cast<const T*>(Value); }
};

struct FBoolProperty : TStandInValueProperty<FProperty::EStandInKind::Bool, bool> {};
struct FStrProperty : TStandInValueProperty<FProperty::EStandInKind::Str, FString> {};
struct FNameProperty : TStandInValueProperty<FProperty::EStandInKind::Name, FName> {};

struct FNumericProperty : TStandInProperty<FProperty::EStandInKind::Numeric> {
    bool IsFloatingPoint() const { return !StandInRead; }
    UEnum* GetIntPropertyEnum() const { return nullptr; }
    int64 GetSignedIntPropertyValue(const void* Value) const {
        return EXPECT(StandInRead), StandInRead(Value);
    }

    int64 (*StandInRead)(const void*) = nullptr;
};

struct FStructProperty : TStandInProperty<FProperty::EStandInKind::Struct> {
    TObjectPtr<UScriptStruct> Struct;
};

struct FArrayProperty : TStandInProperty<FProperty::EStandInKind::Array> {
    FProperty* Inner = nullptr;

    std::shared_ptr<FProperty> StandInInner;
    TArrayView<const uint8> (*StandInElements)(const void*) = nullptr;
};

struct FObjectPropertyBase : TStandInProperty<FProperty::EStandInKind::Object> {
    UObject* LoadObjectPropertyValue(const void* Value) const {
        return *static_cast<UObject* const*>(Value);
    }

    TObjectPtr<UClass> PropertyClass;
};

class FScriptArrayHelper {
public:
    FScriptArrayHelper(const FArrayProperty* Property, const void* Array)
        : Elements(Property->StandInElements(Array)), Stride(Property->Inner->StandInSize) {}
    int32 Num() const { return Elements.Num(); }
    const uint8* GetRawPtr(int32 Index) {
        return Elements.GetData() + Stride * static_cast<size_t>(Index);
    }

private:
    TArrayView<const uint8> Elements;
    size_t Stride;
};

/** A type's own properties, and then those of its bases. */
template <class T>
class TFieldIterator {
public:
    explicit TFieldIterator(const UStruct* Struct) {
        for (; Struct; Struct = Struct->StandInSuper) {
            for (const auto& Property : Struct->StandInProperties) Left.push_back(Property.get());
        }
    }
    explicit operator bool() const { return !Left.empty(); }
    void operator++() { Left.pop_front(); }
    T* operator*() const { return Left.front(); }
    T* operator->() const { return Left.front(); }

private:
    std::deque<T*> Left;
};
